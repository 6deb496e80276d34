//! The facets of a top-k. The recordings call each round a stage.

use super::{cycles, exchanged, mapping, seen_mapping};
use json::{Value, json};
use tilescope::internals::cost::swap_cycles;
use tilescope::internals::index::{GroupIndex, OperationIndex};
use tilescope::internals::problem::Result;
use tilescope::internals::program::{Purpose, Round, Routine, Swap};
use tilescope::internals::scenario::{Number, Values};
use tilescope::internals::study::Study;

pub fn facets(mut study: Study) -> Result<Value> {
    let routine = study.program.routine(GroupIndex(0));
    let by_round = |entry: &dyn Fn(&Swap) -> Value| -> Value {
        routine.swaps().map(|(_, swap)| entry(swap)).collect()
    };
    let swap_steps = routine.swaps().filter_map(|(number, _)| routine.step(number));
    let exchanges = swap_steps.map(|step| exchanged(&routine, step.stage, Purpose::Rearrange));
    let mut facets = json!({
        "stages": by_round(&|swap| stage(&swap.round)),
        "placement": by_round(&|swap| mapping(&swap.round.arrangement.mapping())),
        "exchange": exchanges.collect::<Value>(),
        "vertices": by_round(&|swap| vertices(&routine, swap)),
        "cycles": by_round(&|swap| cycles(cycles_by_tile(&routine, swap))),
        "output_mapping": by_lane(routine.outputs.iter().map(seen_mapping)),
    });
    if study.workload.tensors[0].data.is_some() {
        study.simulate([], &mut |_| {})?;
        let outcomes = study.outcomes(OperationIndex(0));
        let numbers = |values: &Values| values.iter().map(|value| json!(Number(value))).collect();
        facets["result"] = by_lane(outcomes.iter().flat_map(|it| &it.values).map(numbers));
    }
    Ok(facets)
}

fn by_lane(values: impl Iterator<Item = Value>) -> Value {
    ["keys", "carried"].into_iter().zip(values).collect()
}

fn stage(round: &Round) -> Value {
    json!({
        "pass": round.pass,
        "live": round.arrangement.live,
        "active": round.arrangement.active,
        "distance": round.arrangement.distance,
        "comparisons": round.arrangement.comparisons(),
        "flip": round.flip,
        "ascending": round.ascending,
        "tiles": round.arrangement.comparing_tiles().len(),
    })
}

fn cycles_by_tile(routine: &Routine, swap: &Swap) -> impl Iterator<Item = u64> {
    let tiles = swap.round.arrangement.comparing_tiles();
    tiles.map(|(_, comparisons)| swap_cycles(routine, swap, comparisons))
}

fn vertices(routine: &Routine, swap: &Swap) -> Value {
    let mut vertices = Vec::new();
    for (_, comparisons) in swap.round.arrangement.comparing_tiles() {
        let lists = swap.round.worklists(comparisons.clone());
        let words: Value = lists.iter().map(|list| json!(list.words())).collect();
        vertices
            .push(json!({"cycles": swap_cycles(routine, swap, comparisons), "worklists": words}));
    }
    vertices.into()
}
