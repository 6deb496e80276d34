use super::{cycles, exchange, mapping};
use json::{Value, json};
use std::rc::Rc;
use tilescope::cost::swap_cycles;
use tilescope::index::StepNumber;
use tilescope::problem::Result;
use tilescope::program::{Program, Swap};
use tilescope::scenario::{Number, Scenario};
use tilescope::sim::Simulation;

pub fn facets(scenario: &Scenario, program: Program) -> Result<Value> {
    let program = Rc::new(program);
    let each = |facet: &dyn Fn(StepNumber, &Swap) -> Value| {
        program.swaps().map(|(step, swap)| facet(step, swap)).collect::<Value>()
    };
    let lanes = |values: Vec<Value>| ["keys", "carried"].into_iter().zip(values).collect::<Value>();
    let vertex = |swap: &Swap, own: std::ops::Range<usize>| {
        let lists: Value =
            swap.round.worklists(own.clone()).iter().map(|list| json!(list.words())).collect();
        json!({"cycles": swap_cycles(&program, swap, own), "worklists": lists})
    };
    let mut facets = json!({
        "stages": each(&|_, Swap { round, .. }| json!({
            "pass": round.pass,
            "live": round.arrangement.live,
            "active": round.arrangement.active,
            "distance": round.arrangement.distance,
            "comparisons": round.arrangement.comparisons(),
            "flip": round.flip,
            "ascending": round.ascending,
            "tiles": round.arrangement.comparing_tiles().len(),
        })),
        "placement": each(&|_, swap| mapping(&swap.round.arrangement.mapping())),
        "exchange": each(&|step, _| exchange(&program, program.step(step - 1).map(|step| &step.action).into_iter())),
        "vertices": each(&|_, swap| swap.round.arrangement.comparing_tiles().map(|(_, own)| vertex(swap, own)).collect()),
        "cycles": each(&|_, swap| cycles(swap.round.arrangement.comparing_tiles().map(|(_, own)| swap_cycles(&program, swap, own)))),
        "output_mapping": lanes(program.outputs.iter().map(super::seen_mapping).collect()),
    });
    if scenario.tensor().data.is_some() {
        let outputs =
            Simulation::run(program.clone(), scenario.inputs(None)?.tensors, &mut |_| {}).outputs;
        facets["result"] = lanes(
            outputs
                .iter()
                .map(|values| json!(values.iter().map(Number).collect::<Vec<_>>()))
                .collect(),
        );
    }
    Ok(facets)
}
