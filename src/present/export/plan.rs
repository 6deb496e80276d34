//! The plan as JSON. `docs/formats.md` describes the keys.

use crate::core::cost::{StepCost, Verdict};
use crate::core::index::{OperationIndex, StageIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::{Shards, ranges};
use crate::core::program::{Group, Port, Routine, Step};
use crate::core::scenario::{Number, limits};
use crate::core::study::Study;
use crate::present::explain::{self, Choice, Figure, Text};
use json::{Value, json};
use serde::{Serialize, Serializer};
use std::ops::Range;

const PLAN_FORMAT_VERSION: u32 = 1;

/// An output's mapping can have millions of ranges, so those are found only as they are written.
#[derive(Serialize)]
struct PlanJson<'a> {
    #[serde(flatten)]
    figures: Value,
    output_shape: &'a [usize],
    output_mapping: MappingJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outputs: Option<Vec<OutputJson<'a>>>,
}

#[derive(Serialize)]
struct OutputJson<'a> {
    shape: &'a [usize],
    mapping: MappingJson<'a>,
}

/// Each tile's ranges of a tensor as seen, or null if they are too many to list.
struct MappingJson<'a>(&'a Port);

pub fn plan_json(study: &Study) -> impl Serialize {
    let port = |operation| &study.member(operation).output.alone;
    let output = |(operation, _)| {
        let port = port(operation);
        OutputJson { shape: &port.shape, mapping: MappingJson(port) }
    };
    let first = port(OperationIndex(0));
    PlanJson {
        figures: figures_json(study),
        output_shape: &first.shape,
        output_mapping: MappingJson(first),
        outputs: study
            .routine
            .schedule()
            .map(|_| study.workload.operations().map(output).collect()),
    }
}

fn figures_json(study: &Study) -> Value {
    let Study { routine, cost, .. } = study;
    let stages = StageIndex::each(routine.all_stages()).map(|stage| stage_json(routine, stage));
    let steps = routine.numbered_steps().zip(&cost.steps);
    let steps = steps.map(|((number, step), cost)| step_json(study, number, step, cost));
    let worst = cost.footprint.worst;
    let verdict = cost.footprint.verdict(routine);
    let mut plan = json!({
        "version": PLAN_FORMAT_VERSION,
        "description": study.workload.describe(),
        "is_poplibs_plan": routine.planner.is_poplibs(),
        "chip": routine.target.chip,
        "ipus": routine.target.ipus,
        "tiles": routine.target.tiles,
        "cycles": cost.cycles(),
        "startup_cycles": cost.start_up(),
        "seconds": routine.target.clock.seconds(cost.cycles()),
        "exchange_bytes": cost.exchanged(),
        "exchange_bytes_between_ipus": cost.exchanged_between_ipus(),
        "worst_tile": worst.tile,
        "worst_tile_step": worst.step,
        "worst_tile_bytes": worst.bytes,
        "fits": verdict == Verdict::Fits,
        "memory": verdict,
        "stages": stages.collect::<Value>(),
        "steps": steps.collect::<Value>(),
        "caveats": explain::caveats(routine).iter().map(Text::to_string).collect::<Value>(),
    });
    if let Some(schedule) = routine.schedule() {
        plan["compute_sets"] = schedule.compute_sets().into();
        plan["groups"] = schedule.groups.iter().map(group_json).collect();
    }
    plan
}

fn group_json(Group { call, routine, grouping }: &Group) -> Value {
    let stage = |stage| {
        let mut json = stage_json(routine, stage);
        json["steps"] =
            routine.steps.iter().filter(|it| it.stage == stage).map(|it| it.number.0).collect();
        json
    };
    json!({
        "call": call,
        "operations": routine.members.iter().map(|member| member.operation.0).collect::<Value>(),
        "workers": grouping.and_then(|grouping| grouping.share.workers()),
        "stages": StageIndex::each(routine.all_stages()).map(stage).collect::<Value>(),
    })
}

fn stage_json(routine: &Routine, index: StageIndex) -> Value {
    let stage = routine.stage(index);
    let decisions: Value = explain::choices(routine, index).into_iter().map(choice_json).collect();
    json!({
        "kind": stage.kind,
        "title": explain::stage_title(routine, index),
        "input_type": stage.input,
        "output_type": stage.output,
        "decisions": decisions,
    })
}

fn choice_json(Choice { rule, figures, outcome, .. }: Choice) -> Value {
    let entry = |Figure { name, value }| (name, json!(Number(value)));
    let figures: Value = figures.into_iter().map(entry).collect();
    json!({"rule": rule, "figures": figures, "outcome": outcome.to_string()})
}

fn step_json(study: &Study, number: StepNumber, step: &Step, cost: &StepCost) -> Value {
    let busy = study.routine.target.each_tile().filter(|&tile| cost.busy(tile).0 > 0);
    json!({
        "step": number,
        "stage": step.stage,
        "kind": if step.action.is_exchange() { "exchange" } else { "compute" },
        "summary": explain::narrate(study, number).what,
        "cycles": cost.cycles(),
        "exchange_bytes": cost.traffic.total,
        "exchange_bytes_between_ipus": cost.traffic.crossing.total(),
        "messages": cost.traffic.messages,
        "tiles": pairs(ranges::of_tiles(busy)),
        "slowest_tile": cost.slowest,
    })
}

impl Serialize for MappingJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Port { mapping, view, .. } = self.0;
        let mut all = mapping.runs().flat_map(|run| view.to_seen.runs(run.range()));
        if all.nth(limits::TRACED_ELEMENTS).is_some() {
            return serializer.serialize_none();
        }
        let shards = Shards::of(mapping);
        let on_tile = |tile| {
            let seen = shards.on(Tile::new(tile)).flat_map(|stored| view.to_seen.runs(stored));
            pairs(ranges::merged(seen.collect()))
        };
        let listed_tiles = shards.tiles().last().map_or(0, |last| last.index() + 1);
        serializer.collect_seq((0..listed_tiles).map(on_tile))
    }
}

fn pairs(ranges: Vec<Range<usize>>) -> Vec<[usize; 2]> {
    ranges.into_iter().map(|range| [range.start, range.end]).collect()
}
