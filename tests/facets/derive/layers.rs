//! The facets of a scenario that lists its calls: maps, layers, and the reductions among them.

use super::frame::Frame;
use super::{mapping, reduce, seen_mapping};
use itertools::Itertools;
use json::{Value, json};
use std::rc::Rc;
use tilescope::internals::index::{CallIndex, OperationIndex, StageIndex};
use tilescope::internals::ipu::Tile;
use tilescope::internals::program::{Elementwise, Fold, Goal, Routine, Step, StepReason, TileStep};
use tilescope::internals::study::{GroupStudy, Study};

pub fn facets(study: &Study) -> Value {
    let calls = (0..study.program.calls.len()).flat_map(|call| entries(study, CallIndex(call)));
    let results = study.workload.operations().map(|(operation, _)| result(study, operation));
    let maps = study.groups().filter(|group| matches!(group.routine.goal, Goal::Map(_)));
    json!({
        "calls": calls.collect::<Value>(),
        "results": results.collect::<Value>(),
        "map_cycles": maps.map(|group| slowest_tile(&group.routine)).collect::<Value>(),
    })
}

fn result(study: &Study, operation: OperationIndex) -> Value {
    let outcome = study.outcomes(operation).remove(0);
    json!({"shape": outcome.shape, "type": outcome.element, "mapping": seen_mapping(&study.member(operation).output.alone)})
}

/// The recordings list a copy as a call of its own, before the call that reads it.
fn entries(study: &Study, call: CallIndex) -> Vec<Value> {
    let groups = study.program.groups_of(call).map(|(index, _)| study.group(index));
    let groups = groups.filter(|group| !study.program.group(group.index).plan().is_only_a_copy());
    let groups = groups.collect_vec();
    let described = |group: &Rc<GroupStudy>| match &group.routine.goal {
        Goal::Fold(fold) => reduction(group, fold),
        Goal::Map(goal) => map(group, goal),
        Goal::Ranking(_) => json!({"call": "top_k"}),
    };
    if study.program.call(call).plan.is_many() {
        let groups: Value = groups.iter().map(described).collect();
        return vec![json!({"call": "reduce_many", "groups": groups})];
    }
    let group = &groups[0];
    let mut entry = described(group);
    if matches!(group.routine.goal, Goal::Fold(_)) {
        entry["call"] = json!("reduce");
    }
    let copies = (0..group.routine.relocations.len()).map(|stage| copy(group, StageIndex(stage)));
    copies.chain([entry]).collect()
}

fn reduction(group: &GroupStudy, fold: &Fold) -> Value {
    let routine = &group.routine;
    let frame = Frame::of(group);
    let output = &routine.outputs[0];
    let mut entry = reduce::placed(routine, |column| frame.called_column(column));
    let own = json!({
        "op": fold.op.name(),
        "scale": u8::from(fold.scale.is_some()),
        "given_output": u8::from(group.operation().output_mapping().is_some()),
        "shape": frame.shape,
        "dims": frame.dims,
        "in_type": routine.variable(routine.inputs[0].var).element,
        "out_type": routine.variable(output.var).element,
        "output_shape": frame.output_shape(),
        "output_mapping": mapping(&frame.output_mapping(output)),
    });
    for (key, value) in own.as_object().into_iter().flatten() {
        entry[key] = value.clone();
    }
    entry
}

fn map(group: &GroupStudy, goal: &Elementwise) -> Value {
    let routine = &group.routine;
    let output = &routine.outputs[0];
    let (shape, placed) = match Frame::of_statistic(group, output) {
        Some(frame) => (frame.output_shape(), mapping(&frame.output_mapping(output))),
        None => (output.shape.clone(), seen_mapping(output)),
    };
    let fetches = routine.steps.iter().filter(|step| matches!(step.reason, StepReason::Fetch(_)));
    json!({
        "call": "map",
        "op": goal.formula.function.name(),
        "in_place": u8::from(goal.in_place),
        "out_type": routine.variable(output.var).element,
        "output_shape": shape,
        "output_mapping": placed,
        "elements": without_trailing_zeros(output.mapping.sizes().iter().map(|&it| it as u64)),
        "exchange": exchange(routine, fetches),
    })
}

/// A routine begins with a stage for each of its copies.
fn copy(group: &GroupStudy, stage: StageIndex) -> Value {
    let routine = &group.routine;
    let port = &routine.relocations[stage.0].copy;
    let placed = match Frame::of_statistic(group, port) {
        Some(frame) => mapping(&frame.output_mapping(port)),
        None => seen_mapping(port),
    };
    let steps = routine.steps.iter().filter(|step| step.stage == stage);
    json!({"call": "copy", "output_mapping": placed, "exchange": exchange(routine, steps)})
}

/// The recordings count a value that is multicast once for each tile that reads it.
fn exchange<'a>(routine: &Routine, steps: impl Iterator<Item = &'a Step>) -> Value {
    let mut sent = vec![0; routine.target.tiles];
    let mut received = sent.clone();
    let add = |by_tile: &mut [u64], tile: Tile, bytes: u64| by_tile[tile.index()] += bytes;
    for step in steps {
        routine.for_each_transfer_stats(&step.action, |stats| {
            if stats.from != stats.to {
                add(&mut sent, stats.from, stats.bytes.0);
                add(&mut received, stats.to, stats.bytes.0);
            }
        });
    }
    json!({
        "total": sent.iter().sum::<u64>(),
        "max_sent": sent.iter().max(),
        "max_received": received.iter().max(),
        "received": without_trailing_zeros(received.iter().copied()),
    })
}

fn without_trailing_zeros(by_tile: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut by_tile = by_tile.collect_vec();
    by_tile.truncate(by_tile.iter().rposition(|&it| it > 0).map_or(0, |last| last + 1));
    by_tile
}

/// The estimate for a map's vertices on the tile that takes longest.
fn slowest_tile(routine: &Routine) -> u64 {
    let runs = routine.steps.iter().filter(|step| matches!(step.reason, StepReason::Run(_)));
    let tile_steps = runs.flat_map(|step| step.action.tile_steps());
    tile_steps.map(|own: &TileStep| super::estimates(own)).max().unwrap_or(0)
}
