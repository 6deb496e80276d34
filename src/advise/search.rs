//! Looks for a better layout, with the real planner and cost model.

use super::candidates::{InputLayout, seeds};
use crate::cost::{self, Cost, Verdict, relocation_cycles};
use crate::ipu::{Bytes, Cycles};
use crate::plan::{plan, plan_trial};
use crate::problem::Result;
use crate::scenario::{Scenario, storage_orders};
use crate::words::plural;
use serde::{Deserialize, Serialize};

const OFFERED: usize = 4;
/// Suggestions differ in cost by more than this.
const DISTINCT_PERCENT: u64 = 2;
const REFINEMENTS: usize = 6;
/// A trial that breaks into more pieces than this is slow to plan, and would be slow to run.
const TRIAL_PIECES: usize = 600_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub description: String,
    /// The whole scenario as JSON, changed only in its layout.
    pub scenario: String,
    /// If the tensor is created this way.
    pub cycles: Cycles,
    /// If it must first be copied there from where it is now.
    pub cycles_with_copy: Cycles,
    pub worst_tile_bytes: Bytes,
}

struct Search {
    scenario: Scenario,
    tried: Vec<InputLayout>,
    /// Those that fit and beat the present layout, best first.
    better: Vec<(Cycles, Bytes, InputLayout)>,
    to_beat: Cycles,
}

/// Suggestions, best first. Each fits in memory and is estimated to be faster than the scenario.
pub fn search(scenario: &Scenario, progress: &mut dyn FnMut(f32)) -> Result<Vec<Suggestion>> {
    let present = plan(scenario)?;
    if scenario.tensor().elements() == 0 {
        return Ok(Vec::new());
    }
    let (bare, to_beat) = (scenario.without_values(), Cost::of(&present).cycles());
    let mut search =
        Search { tried: vec![InputLayout::of(&bare)], scenario: bare, better: Vec::new(), to_beat };
    let seeds = seeds(&search.scenario);
    for (done, layout) in seeds.iter().enumerate() {
        search.attempt(layout);
        progress(0.8 * done as f32 / seeds.len() as f32);
    }
    for round in 1..=REFINEMENTS {
        let near: Vec<_> = search
            .shortlist()
            .into_iter()
            .chain(search.better.iter().take(3))
            .flat_map(|(.., layout)| layout.neighbours(&search.scenario))
            .collect();
        near.iter().for_each(|layout| search.attempt(layout));
        progress(0.8 + 0.2 * round as f32 / REFINEMENTS as f32);
    }
    let suggest = |(cycles, worst_tile_bytes, layout): &(Cycles, Bytes, InputLayout)| {
        let changed = layout.applied_to(scenario);
        let input = plan(&changed)?.inputs.swap_remove(0);
        let old = &present.inputs[0];
        let stays = old.view == input.view && old.mapping.runs().eq(input.mapping.runs());
        let copy = if stays {
            Cycles(0)
        } else {
            relocation_cycles(old, &input, scenario.tensor().element)
        };
        Ok(Suggestion {
            description: describe(scenario, layout),
            scenario: changed.to_json(),
            cycles: *cycles,
            cycles_with_copy: *cycles + copy,
            worst_tile_bytes: *worst_tile_bytes,
        })
    };
    search.shortlist().into_iter().map(suggest).collect()
}

impl Search {
    fn attempt(&mut self, layout: &InputLayout) {
        if self.tried.contains(layout) || self.is_hopeless(layout) {
            return;
        }
        self.tried.push(layout.clone());
        let trial = layout.applied_to(&self.scenario);
        let Ok(program) = trial.validate().and_then(|()| plan_trial(&trial, TRIAL_PIECES)) else {
            return;
        };
        let cost = Cost::of(&program);
        // Where PopLibs itself would go wrong, a layout is no help to its user.
        if cost.cycles() < self.to_beat
            && cost.footprint.verdict(&program) == Verdict::Fits
            && program.caveats.is_empty()
        {
            let place = self.better.partition_point(|known| known.0 <= cost.cycles());
            self.better.insert(place, (cost.cycles(), cost.footprint.worst.bytes, layout.clone()));
        }
    }

    /// No vertex reads more than 8 bytes a cycle, which bounds what a few tiles can do.
    fn is_hopeless(&self, layout: &InputLayout) -> bool {
        let tensor = self.scenario.tensor();
        let split = layout.mapping.as_ref().and_then(|mapping| mapping.split.as_ref());
        let stored = layout.view.as_ref().map_or(&tensor.shape, |view| &view.stored_shape);
        let tiles = split.map_or(layout.tiles, |split| {
            split.iter().fold(1, |blocks: usize, &parts| blocks.saturating_mul(parts))
        });
        let least = cost::START + Cycles(tensor.element.bytes(tensor.elements() / tiles).0 / 8);
        let keeps_order = layout.view == tensor.view;
        let best = self
            .better
            .iter()
            .find(|known| !keeps_order || known.2.view == tensor.view)
            .map_or(self.to_beat, |known| known.0);
        least > best
            || split.is_some_and(|split| {
                crate::layout::Mapping::grid_ranges(stored, layout.tiles, split) > TRIAL_PIECES / 2
            })
    }

    /// The best few that differ in cost, always with the best that keeps the storage order.
    fn shortlist(&self) -> Vec<&(Cycles, Bytes, InputLayout)> {
        let keeps_order =
            |known: &&(Cycles, Bytes, InputLayout)| known.2.view == self.scenario.tensor().view;
        let mut list: Vec<_> = self.better.iter().collect();
        list.sort_by_key(|known| (known.0, !keeps_order(known)));
        let unmoved = list.iter().copied().find(keeps_order);
        list.dedup_by(|next, kept| next.0.0 * 100 <= kept.0.0 * (100 + DISTINCT_PERCENT));
        list.truncate(OFFERED);
        if let Some(unmoved) = unmoved.filter(|unmoved| !list.contains(unmoved)) {
            list.truncate(OFFERED - 1);
            list.insert(list.partition_point(|known| known.0 <= unmoved.0), unmoved);
        }
        list
    }
}

fn describe(scenario: &Scenario, layout: &InputLayout) -> String {
    let usual = if scenario.top_k.is_some() && layout.view.is_none() {
        "createTopKInput's layout"
    } else {
        "linear"
    };
    let mut text = layout.mapping.as_ref().map_or(usual.into(), |mapping| mapping.describe());
    if layout.view != scenario.tensor().view {
        let named = storage_orders(&scenario.tensor().shape)
            .into_iter()
            .find(|(_, view)| *view == layout.view);
        text.extend(named.map(|(name, _)| format!(", stored {name}")));
    }
    if layout.tiles != scenario.target().tiles {
        text += &format!(", on {}", plural(layout.tiles, "tile"));
    }
    text
}
