//! The plan as JSON. `docs/formats.md` describes the keys.

use crate::core::cost::{StepCost, Verdict};
use crate::core::index::{CallIndex, GroupIndex, OperationIndex, StageIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::{Shards, TensorLayout, ranges};
use crate::core::program::{Port, Program, Routine};
use crate::core::scenario::Operation;
use crate::core::scenario::{Number, limits};
use crate::core::study::Study;
use crate::present::explain::{self, Choice, NamedNumber, Period, PeriodKind, Text};
use json::{Value, json};
use serde::{Serialize, Serializer};
use std::ops::Range;

const PLAN_FORMAT_VERSION: u32 = 1;

/// An output's mapping can have millions of ranges, so those are found only as they are written.
#[derive(Serialize)]
struct PlanJson<'a> {
    #[serde(flatten)]
    figures: Value,
    output_shape: Vec<usize>,
    output_mapping: MappingJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outputs: Option<Vec<OutputJson<'a>>>,
}

#[derive(Serialize)]
struct OutputJson<'a> {
    shape: Vec<usize>,
    mapping: MappingJson<'a>,
}

/// Each tile's ranges of a tensor as seen, or null if they are too many to list.
struct MappingJson<'a>(&'a Port);

pub fn plan_json(study: &Study) -> impl Serialize {
    let output = |(index, operation): (_, Operation)| OutputJson {
        shape: operation.result(study.workload.as_ref()).shape,
        mapping: MappingJson(&study.member(index).output.alone),
    };
    let first = output((OperationIndex(0), study.workload.operation(OperationIndex(0))));
    PlanJson {
        figures: figures_json(study),
        output_shape: first.shape,
        output_mapping: first.mapping,
        outputs: study
            .only_group()
            .is_none()
            .then(|| study.workload.operations().map(output).collect()),
    }
}

fn figures_json(study: &Study) -> Value {
    let Study { program, cost, footprint, .. } = study;
    let stages = explain::stages(study);
    let mut steps = Vec::new();
    let mut groups = Vec::new();
    // A long program has only one call's routines at a time, so each call is gone through once.
    for (index, call) in program.calls.iter().enumerate() {
        for number in StepNumber::each(call.steps.clone()) {
            let stage = stages.partition_point(|stage| stage.steps.end <= number);
            steps.extend(cost.step(number).map(|cost| step_json(study, number, stage, cost)));
        }
        groups.extend(program.groups_of(CallIndex(index)).map(|(it, _)| group_json(program, it)));
    }
    let operation = |(index, _)| json!({"name": study.workload.operation_name(index), "cycles": study.cycles_of(index)});
    let worst = footprint.worst;
    let verdict = footprint.verdict();
    let mut plan = json!({
        "version": PLAN_FORMAT_VERSION,
        "description": study.workload.describe(),
        "is_poplibs_plan": program.planner.is_poplibs(),
        "chip": program.target.chip,
        "ipus": program.target.ipus,
        "tiles": program.target.tiles,
        "cycles": cost.cycles(),
        "cycles_high": study.cycles_high(),
        "startup_cycles": cost.start_up(),
        "seconds": program.target.clock.seconds(cost.cycles()),
        "exchange_bytes": cost.exchanged(),
        "exchange_bytes_between_ipus": cost.exchanged_between_ipus(),
        "worst_tile": worst.tile,
        "worst_tile_step": worst.step,
        "worst_tile_bytes": worst.bytes,
        "fits": verdict == Verdict::Fits,
        "memory": verdict,
        "stages": stages.iter().map(|stage| period_json(study, stage)).collect::<Value>(),
        "steps": steps,
        "operations": study.workload.operations().map(operation).collect::<Value>(),
        "caveats": explain::caveats(program).iter().map(Text::to_string).collect::<Value>(),
    });
    if study.only_group().is_none() {
        plan["compute_sets"] = program.compute_sets().into();
        plan["groups"] = groups.into();
    }
    plan
}

fn period_json(study: &Study, period: &Period) -> Value {
    let (kind, call) = match period.kind {
        PeriodKind::Stage(stage) => return stage_json(&study.group(GroupIndex(0)).routine, stage),
        PeriodKind::Call(call) => ("call", call),
        PeriodKind::ComputeSet(call) => ("compute_set", call),
    };
    let first = &study.program.call(call).plan.groups[0];
    json!({
        "kind": kind,
        "title": period.titles[0],
        "input_type": first.variable(&first.inputs[0]).element,
        "output_type": first.variable(&first.outputs[0]).element,
        "decisions": [],
    })
}

fn group_json(program: &Program, index: GroupIndex) -> Value {
    let group = program.group(index);
    let routine = &program.routine(index);
    let stage = |stage| {
        let mut json = stage_json(routine, stage);
        json["steps"] =
            routine.steps.iter().filter(|it| it.stage == stage).map(|it| it.number.0).collect();
        json
    };
    json!({
        "call": group.call,
        "operations": routine.members.iter().map(|member| member.operation.0).collect::<Value>(),
        "workers": group.plan().grouping.and_then(|grouping| grouping.share.workers()),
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
    let entry = |NamedNumber { name, value }| (name, json!(Number(value)));
    let figures: Value = figures.into_iter().map(entry).collect();
    json!({"rule": rule, "figures": figures, "outcome": outcome.to_string()})
}

fn step_json(study: &Study, number: StepNumber, stage: usize, cost: &StepCost) -> Value {
    let busy = study.program.target.each_tile().filter(|&tile| cost.busy(tile).0 > 0);
    json!({
        "step": number,
        "stage": stage,
        "kind": if cost.is_exchange { "exchange" } else { "compute" },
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
        let TensorLayout { mapping, view, .. } = &*self.0.layout;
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
