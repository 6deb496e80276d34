//! The recorded facets, derived from the program that the simulator runs.

mod conv;
mod frame;
mod layers;
mod many;
mod reduce;
mod tags;
mod top_k;

use json::{Value, json};
use std::ops::Range;
use tilescope::internals::cost::Traffic;
use tilescope::internals::index::{GroupIndex, OperationIndex, StageIndex};
use tilescope::internals::ipu::{Bytes, Kernels, Tile};
use tilescope::internals::layout::{Mapping, ranges};
use tilescope::internals::problem::Result;
use tilescope::internals::program::{Action, Port, Purpose, Routine, TileStep};
use tilescope::internals::scenario::{Operation, Workload};
use tilescope::internals::study::Study;

pub fn facets(text: &str) -> Value {
    derive(text).unwrap_or_else(|problem| json!({"refused": problem.to_string()}))
}

fn derive(text: &str) -> Result<Value> {
    let mut workload = Workload::parse(text)?;
    // The recordings were made with the C++ kernels.
    workload.target.kernels = Kernels::Portable;
    let study = Study::plan(workload)?;
    if json::from_str::<Value>(text).is_ok_and(|scenario| scenario.get("calls").is_some()) {
        return Ok(layers::facets(&study));
    }
    if study.only_group().is_none() {
        return Ok(many::facets(&study));
    }
    let routine = study.program.routine(GroupIndex(0));
    match study.workload.operation(OperationIndex(0)) {
        Operation::Reduce(_) => Ok(reduce::facets(&routine)),
        Operation::Conv(_) => Ok(conv::facets(&routine)),
        Operation::TopK(_) => top_k::facets(study),
        Operation::Map(_) | Operation::Layer(_) => Ok(layers::facets(&study)),
    }
}

/// A facet with an entry for each stage.
fn by_stage(routine: &Routine, entry: impl Fn(StageIndex) -> Value) -> Value {
    StageIndex::each(routine.all_stages()).map(entry).collect()
}

fn actions(routine: &Routine, stage: StageIndex) -> impl Iterator<Item = &Action> {
    routine.steps.iter().filter(move |step| step.stage == stage).map(|step| &step.action)
}

fn pairs(ranges: &[Range<usize>]) -> Value {
    ranges.iter().map(|range| json!([range.start, range.end])).collect()
}

fn ranges_of(indices: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    ranges::merged(indices.into_iter().map(|index| index..index + 1).collect())
}

fn mapping(mapping: &Mapping) -> Value {
    mapping.by_tile().iter().map(|own| pairs(own)).collect()
}

fn seen_mapping(port: &Port) -> Value {
    mapping(&port.seen_mapping(port.elements()).expect("no more ranges than elements"))
}

/// The bytes of a stage's exchanges that have this purpose.
fn exchanged(routine: &Routine, stage: StageIndex, purpose: Purpose) -> Value {
    let is_wanted =
        |action: &&Action| matches!(action, Action::Exchange(it) if it.purpose == purpose);
    let exchanges = actions(routine, stage).filter(is_wanted);
    let all: Vec<_> = exchanges.map(|action| Traffic::of(routine, action)).collect();
    let by_tile = |figure: fn(&Traffic, Tile) -> Bytes| {
        let total = |tile| all.iter().map(|traffic| figure(traffic, tile).0).sum();
        routine.target.each_tile().map(total).collect::<Vec<u64>>()
    };
    let sent = by_tile(Traffic::sent);
    json!({
        "total": sent.iter().sum::<u64>(),
        "max_sent": sent.iter().max(),
        "max_received": by_tile(Traffic::received).iter().max(),
    })
}

fn cycles(by_tile: impl Iterator<Item = u64>) -> Value {
    let by_tile: Vec<_> = by_tile.collect();
    json!({"max": by_tile.iter().max().unwrap_or(&0), "total": by_tile.iter().sum::<u64>()})
}

/// PopLibs' estimates for a tile's vertices, added up.
fn estimates(tile_step: &TileStep) -> u64 {
    tile_step.vertex_stats.iter().map(|stats| stats.count as u64 * stats.estimate).sum()
}

fn vertex_count(tile_step: &TileStep) -> usize {
    tile_step.vertex_stats.iter().map(|stats| stats.count).sum()
}
