//! The recorded facets, derived from the program that the simulator runs.

mod reduction;
mod top_k;

use json::{Value, json};
use std::ops::Range;
use tilescope::cost::Traffic;
use tilescope::ipu::Kernels;
use tilescope::layout::Mapping;
use tilescope::problem::Result;
use tilescope::program::{Action, Port, Program};
use tilescope::scenario::{Operation, Scenario};

pub fn facets(text: &str) -> Value {
    derive(text).unwrap_or_else(|problem| json!({"refused": problem.to_string()}))
}

fn derive(text: &str) -> Result<Value> {
    let mut scenario = Scenario::parse(text)?;
    // The recordings were made with the C++ kernels.
    scenario.target.kernels = Kernels::Portable;
    let program = tilescope::plan::plan(&scenario)?;
    match scenario.operation() {
        Operation::Reduce(_) => Ok(reduction::reduce(&program)),
        Operation::Conv(_) => Ok(reduction::conv(&program)),
        Operation::TopK(_) => top_k::facets(&scenario, program),
    }
}

fn pairs(ranges: &[Range<usize>]) -> Value {
    ranges.iter().map(|range| json!([range.start, range.end])).collect()
}

fn mapping(mapping: &Mapping) -> Value {
    mapping.by_tile().iter().map(|own| pairs(own)).collect()
}

fn seen_mapping(port: &Port) -> Value {
    mapping(&port.seen_mapping(port.elements()).expect("no more pieces than elements"))
}

fn exchange<'a>(program: &Program, actions: impl Iterator<Item = &'a Action>) -> Value {
    let all: Vec<_> = actions.map(|action| Traffic::of(program, action)).collect();
    let by_tile = |figure: fn(&Traffic, _) -> tilescope::ipu::Bytes| {
        program
            .target
            .each_tile()
            .map(|tile| all.iter().map(|each| figure(each, tile).0).sum())
            .collect::<Vec<u64>>()
    };
    let (sent, received) = (by_tile(Traffic::sent), by_tile(Traffic::received));
    json!({"total": sent.iter().sum::<u64>(), "max_sent": sent.iter().max(), "max_received": received.iter().max()})
}

fn cycles(by_tile: impl Iterator<Item = u64>) -> Value {
    let (max, total) =
        by_tile.fold((0, 0), |(max, total), cycles| (cycles.max(max), total + cycles));
    json!({"max": max, "total": total})
}
