//! The plan as JSON. `docs/formats.md` describes the keys.

use crate::cost::{StepCost, Verdict};
use crate::explain::{self, Choice, Figure, Text};
use crate::index::{StageIndex, StepNumber};
use crate::layout::ranges;
use crate::program::{Group, Port, Program, Step};
use crate::scenario::{Number, limits};
use crate::study::Study;
use json::{Value, json};
use std::ops::Range;

const PLAN_FORMAT_VERSION: u32 = 1;

pub fn plan_json(study: &Study) -> Value {
    let Study { program, cost, .. } = study;
    let stages = StageIndex::each(program.all_stages()).map(|stage| stage_json(program, stage));
    let steps = program.numbered_steps().zip(&cost.steps);
    let steps = steps.map(|((number, step), cost)| step_json(study, number, step, cost));
    let worst = cost.footprint.worst;
    let verdict = cost.footprint.verdict(program);
    let outputs: Vec<_> =
        study.workload.entries().map(|(it, _)| &study.member(it).output.alone).collect();
    let mut plan = json!({
        "version": PLAN_FORMAT_VERSION,
        "description": study.workload.describe(),
        "is_poplibs_plan": program.planner.is_poplibs(),
        "chip": program.target.chip,
        "ipus": program.target.ipus,
        "tiles": program.target.tiles,
        "cycles": cost.cycles(),
        "startup_cycles": cost.start_up(),
        "seconds": program.target.clock.seconds(cost.cycles()),
        "exchange_bytes": cost.exchanged(),
        "exchange_bytes_between_ipus": cost.exchanged_between_ipus(),
        "worst_tile": worst.tile,
        "worst_tile_step": worst.step,
        "worst_tile_bytes": worst.bytes,
        "fits": verdict == Verdict::Fits,
        "memory": verdict,
        "stages": stages.collect::<Value>(),
        "steps": steps.collect::<Value>(),
        "output_shape": outputs[0].shape,
        "output_mapping": mapping_json(outputs[0]),
        "caveats": explain::caveats(program).iter().map(Text::to_string).collect::<Value>(),
    });
    if let Some(schedule) = program.schedule() {
        let output = |port: &Port| json!({"shape": port.shape, "mapping": mapping_json(port)});
        plan["compute_sets"] = schedule.compute_sets().into();
        plan["groups"] = schedule.groups.iter().map(group_json).collect();
        plan["outputs"] = outputs.into_iter().map(output).collect();
    }
    plan
}

fn group_json(Group { call, program, grouping }: &Group) -> Value {
    let stage = |stage| {
        let mut json = stage_json(program, stage);
        json["steps"] =
            program.steps.iter().filter(|it| it.stage == stage).map(|it| it.number.0).collect();
        json
    };
    json!({
        "call": call,
        "operations": program.members.iter().map(|member| member.operation.0).collect::<Value>(),
        "workers": grouping.and_then(|grouping| grouping.share.workers()),
        "stages": StageIndex::each(program.all_stages()).map(stage).collect::<Value>(),
    })
}

fn stage_json(program: &Program, index: StageIndex) -> Value {
    let stage = program.stage(index);
    let decisions: Value = explain::choices(program, index).into_iter().map(choice_json).collect();
    json!({
        "kind": stage.kind,
        "title": explain::stage_title(program, index),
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
    let busy = study.program.target.each_tile().filter(|&tile| cost.busy(tile).0 > 0);
    json!({
        "step": number,
        "stage": step.stage,
        "kind": if step.action.is_exchange() { "exchange" } else { "compute" },
        "summary": explain::narrate(study, number).what,
        "cycles": cost.cycles(),
        "exchange_bytes": cost.traffic.total,
        "exchange_bytes_between_ipus": cost.traffic.crossing.total(),
        "messages": cost.traffic.messages,
        "tiles": ranges_json(&ranges::of_tiles(busy)),
        "slowest_tile": cost.slowest,
    })
}

/// Null if it is too fine to list.
fn mapping_json(port: &Port) -> Value {
    let Some(mapping) = port.seen_mapping(limits::TRACED_ELEMENTS) else { return Value::Null };
    mapping.by_tile().iter().map(|own| ranges_json(own)).collect()
}

fn ranges_json(ranges: &[Range<usize>]) -> Value {
    ranges.iter().map(|range| json!([range.start, range.end])).collect()
}
