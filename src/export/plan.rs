//! The plan and its results as JSON. `docs/formats.md` describes the keys.

use crate::cost::StepCost;
use crate::layout::{Mapping, ranges};
use crate::program::{Decision, Port, Step};
use crate::report::narrate;
use crate::scenario::{Number, Values, limits};
use crate::study::Study;
use json::{Value, json};
use std::ops::Range;

const PLAN_FORMAT_VERSION: u32 = 1;

fn pairs(ranges: &[Range<usize>]) -> Value {
    ranges.iter().map(|range| Value::from(vec![range.start, range.end])).collect()
}

fn mapping(mapping: &Mapping) -> Value {
    mapping.by_tile().iter().map(|own| pairs(own)).collect()
}

pub fn plan_json(study: &Study) -> Value {
    let Study { program, cost, .. } = study;
    let decision = |decision: &Decision| {
        let figures: Value = decision.figures.iter().map(|&(name, figure)| (name, json!(Number(figure)))).collect();
        json!({"rule": decision.rule, "figures": figures, "outcome": decision.outcome})
    };
    let stages = program.stages.iter().map(|stage| {
        json!({"kind": stage.kind, "title": stage.title, "input_type": stage.input, "output_type": stage.output,
               "decisions": stage.decisions.iter().map(decision).collect::<Value>()})
    });
    let step = |((number, step), cost): ((usize, &Step), &StepCost)| {
        let busy = ranges::of_tiles(program.target.each_tile().filter(|&tile| cost.busy(tile).0 > 0));
        json!({"step": number, "stage": step.stage, "kind": if step.action.is_exchange() { "exchange" } else { "compute" },
               "summary": narrate(study, number).what, "cycles": cost.cycles(), "exchange_bytes": cost.traffic.total,
               "messages": cost.traffic.messages, "tiles": pairs(&busy), "slowest_tile": cost.slowest})
    };
    let (worst, output) = (cost.footprint.worst, &program.outputs[0]);
    json!({
        "version": PLAN_FORMAT_VERSION,
        "description": study.scenario.describe(),
        "chip": program.target.chip,
        "tiles": program.target.tiles,
        "cycles": cost.cycles(),
        "seconds": program.target.chip.seconds(cost.cycles()),
        "exchange_bytes": cost.exchanged(),
        "worst_tile": worst.tile,
        "worst_tile_step": worst.step,
        "worst_tile_bytes": worst.bytes,
        "fits": cost.footprint.excess(program).is_none(),
        "stages": stages.collect::<Value>(),
        "steps": program.numbered_steps().zip(&cost.steps).map(step).collect::<Value>(),
        "output_shape": output.shape,
        "output_mapping": output.seen_mapping(limits::TRACED_ELEMENTS).as_ref().map(mapping),
        "caveats": program.caveats,
    })
}

/// The simulated outputs, if there are any.
pub fn result_json(study: &Study) -> Option<Value> {
    let tensor = |(port, values): (&Port, &Values)| json!({"shape": port.shape, "type": values.element, "values": values.iter().map(|x| json!(Number(x))).collect::<Value>()});
    let tensors = study.program.outputs.iter().zip(&study.simulation.as_ref()?.outputs).map(tensor);
    let mut result: Value = ["output", "carried"].into_iter().zip(tensors).collect();
    result["max_error"] = json!(Number(study.error()?.absolute));
    result["notices"] = study.notices.iter().chain(&study.program.caveats).cloned().collect();
    Some(result)
}
