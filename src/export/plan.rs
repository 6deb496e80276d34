//! The plan as JSON. `docs/formats.md` describes the keys.

use crate::cost::{StepCost, Verdict};
use crate::explain::narrate;
use crate::index::StepNumber;
use crate::layout::{Mapping, ranges};
use crate::program::{Decision, Step};
use crate::scenario::{Number, limits};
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
        let figures: Value =
            decision.figures.iter().map(|&(name, figure)| (name, json!(Number(figure)))).collect();
        json!({"rule": decision.rule, "figures": figures, "outcome": decision.outcome})
    };
    let stages = program.stages.iter().map(|stage| {
        json!({"kind": stage.kind, "title": stage.title, "input_type": stage.input, "output_type": stage.output,
               "decisions": stage.decisions.iter().map(decision).collect::<Value>()})
    });
    let step = |((number, step), cost): ((StepNumber, &Step), &StepCost)| {
        let busy =
            ranges::of_tiles(program.target.each_tile().filter(|&tile| cost.busy(tile).0 > 0));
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
        "fits": cost.footprint.verdict(program) == Verdict::Fits,
        "memory": cost.footprint.verdict(program),
        "stages": stages.collect::<Value>(),
        "steps": program.numbered_steps().zip(&cost.steps).map(step).collect::<Value>(),
        "output_shape": output.shape,
        "output_mapping": output.seen_mapping(limits::TRACED_ELEMENTS).as_ref().map(mapping),
        "caveats": program.caveats,
    })
}
