//! Looks for a better layout, with the real planner and cost model.

use super::candidates::{InputLayout, seeds};
use crate::cost::{self, Cost, Verdict, rough_copy_cycles};
use crate::ipu::{Bytes, Cycles};
use crate::layout::Mapping;
use crate::plan::{plan, plan_trial};
use crate::problem::Result;
use crate::program::Port;
use crate::scenario::{Scenario, StorageOrder};
use serde::{Deserialize, Serialize};

const OFFERED: usize = 4;
/// Suggestions differ in cost by more than this.
const DISTINCT_PERCENT: u64 = 2;
/// Rounds of small changes, each to the shortlist and to this many of the very best.
const REFINEMENTS: usize = 6;
const BEST_REFINED: usize = 3;
/// The fraction of the search that the first, broad round is taken to be.
const BROAD_ROUND: f32 = 0.8;
/// A trial that has more entries than this is slow to plan, and would be slow to run.
const TRIAL_ENTRIES: usize = 600_000;
/// No vertex reads faster, which bounds what a few tiles can do.
const MOST_BYTES_PER_CYCLE: u64 = 8;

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

/// Suggestions, best first. Each fits without being tight, and is estimated to be faster.
pub fn search(scenario: &Scenario, progress: &mut dyn FnMut(f32)) -> Result<Vec<Suggestion>> {
    let present = plan(scenario)?;
    if scenario.tensor().elements() == 0 {
        return Ok(Vec::new());
    }
    let mut search = Search {
        scenario: scenario.without_values(),
        to_beat: Cost::of(&present).cycles(),
        tried: vec![InputLayout::of(scenario)],
        better: Vec::new(),
    };
    let seeds = seeds(&search.scenario);
    for (done, layout) in seeds.iter().enumerate() {
        search.attempt(layout);
        progress(BROAD_ROUND * done as f32 / seeds.len() as f32);
    }
    for round in 1..=REFINEMENTS {
        search.refine();
        progress(BROAD_ROUND + (1.0 - BROAD_ROUND) * round as f32 / REFINEMENTS as f32);
    }
    let shortlist = search.shortlist().into_iter();
    shortlist.map(|trial| suggest(scenario, &present.inputs[0], trial)).collect()
}

struct Search {
    /// Without its values, which no trial needs.
    scenario: Scenario,
    to_beat: Cycles,
    tried: Vec<InputLayout>,
    /// Those that fit and beat the present layout, best first.
    better: Vec<Trial>,
}

#[derive(PartialEq)]
struct Trial {
    layout: InputLayout,
    cycles: Cycles,
    worst_tile_bytes: Bytes,
}

impl Search {
    fn attempt(&mut self, layout: &InputLayout) {
        if self.tried.contains(layout) || self.is_hopeless(layout) {
            return;
        }
        self.tried.push(layout.clone());
        let changed = layout.applied_to(&self.scenario);
        let planned = changed.validate().and_then(|()| plan_trial(&changed, TRIAL_ENTRIES));
        let Ok(program) = planned else { return };
        let cost = Cost::of(&program);
        let cycles = cost.cycles();
        let fits = cost.footprint.verdict(&program) == Verdict::Fits;
        // Where PopLibs itself would go wrong, a layout is no help to its user.
        if cycles < self.to_beat && fits && program.caveats.is_empty() {
            let worst_tile_bytes = cost.footprint.worst.bytes;
            let place = self.better.partition_point(|trial| trial.cycles <= cycles);
            self.better.insert(place, Trial { layout: layout.clone(), cycles, worst_tile_bytes });
        }
    }

    fn refine(&mut self) {
        let leaders = self.shortlist().into_iter().chain(self.better.iter().take(BEST_REFINED));
        let near: Vec<_> =
            leaders.flat_map(|trial| trial.layout.neighbours(&self.scenario)).collect();
        for layout in &near {
            self.attempt(layout);
        }
    }

    /// Whether it has too many ranges to try, or too few tiles to beat the best of its kind.
    fn is_hopeless(&self, layout: &InputLayout) -> bool {
        let mut tiles = layout.tiles;
        if let Some(split) = layout.split() {
            let stored = layout.stored_shape(&self.scenario);
            if Mapping::grid_ranges(stored, layout.tiles, split) > TRIAL_ENTRIES / 2 {
                return true;
            }
            tiles = split.iter().fold(1, |blocks: usize, &parts| blocks.saturating_mul(parts));
        }
        let tensor = self.scenario.tensor();
        let shard = tensor.element.bytes(tensor.elements() / tiles);
        let least = cost::START + Cycles(shard.0 / MOST_BYTES_PER_CYCLE);
        let rival =
            if self.keeps_order(layout) { self.best_in_same_order() } else { self.better.first() };
        least > rival.map_or(self.to_beat, |trial| trial.cycles)
    }

    fn keeps_order(&self, layout: &InputLayout) -> bool {
        layout.keeps_order_of(&self.scenario)
    }

    fn best_in_same_order(&self) -> Option<&Trial> {
        self.better.iter().find(|trial| self.keeps_order(&trial.layout))
    }

    /// The best few that differ in cost, always with the best that keeps the storage order.
    fn shortlist(&self) -> Vec<&Trial> {
        let mut list: Vec<_> = self.better.iter().collect();
        list.sort_by_key(|trial| (trial.cycles, !self.keeps_order(&trial.layout)));
        list.dedup_by(|next, kept| next.cycles.0 * 100 <= kept.cycles.0 * (100 + DISTINCT_PERCENT));
        list.truncate(OFFERED);
        if let Some(same_order) = self.best_in_same_order()
            && !list.contains(&same_order)
        {
            list.truncate(OFFERED - 1);
            let place = list.partition_point(|trial| trial.cycles <= same_order.cycles);
            list.insert(place, same_order);
        }
        list
    }
}

fn suggest(scenario: &Scenario, present: &Port, trial: &Trial) -> Result<Suggestion> {
    let changed = trial.layout.applied_to(scenario);
    let input = plan(&changed)?.inputs.swap_remove(0);
    let stays = !scenario.tensor().lists_regions()
        && present.view == input.view
        && present.mapping.runs().eq(input.mapping.runs());
    let copy = if stays {
        Cycles(0)
    } else {
        let relocation = crate::program::Relocation { original: present.clone(), copy: input };
        rough_copy_cycles(scenario.target(), &relocation, scenario.tensor().element)
    };
    Ok(Suggestion {
        description: describe(scenario, &trial.layout),
        scenario: changed.to_json(),
        cycles: trial.cycles,
        cycles_with_copy: trial.cycles + copy,
        worst_tile_bytes: trial.worst_tile_bytes,
    })
}

fn describe(scenario: &Scenario, layout: &InputLayout) -> String {
    let mut text = match &layout.mapping {
        Some(mapping) => mapping.describe(),
        None if scenario.top_k.is_some() && layout.view.is_none() => {
            "createTopKInput's layout".into()
        }
        None => "linear".into(),
    };
    let shape = &scenario.tensor().shape;
    if !layout.keeps_order_of(scenario)
        && let Some(order) = StorageOrder::of(shape, layout.view.as_ref())
    {
        text += &format!(", stored {}", order.name(shape));
    }
    if layout.tiles != scenario.target().tiles {
        text += &format!(", on {}", layout.applied_to(scenario).target().size_in_words());
    }
    text
}
