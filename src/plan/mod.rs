//! The planners: each makes the choices that PopLibs 3.4 makes, and records why.

pub mod conv;
mod copy;
mod fill;
mod reduce;
mod top_k;

pub use reduce::MOST_PARTIALS_PER_COLUMN;

use crate::layout::Regions;
use crate::problem::{Problem, Result};
use crate::program::{Allowance, Graph, Port, Program, Role, VariableName};
use crate::scenario::{Operation, Scenario, Tensor, limits};
use std::rc::Rc;

/// The stated limits, and the usual cache.
pub const USUAL_ALLOWANCE: Allowance = Allowance {
    ranges: limits::PLAN_RANGES,
    tile_entries: limits::TILE_ENTRIES,
    kept_entries: limits::KEPT_ENTRIES,
    trial_entries: None,
};

pub fn plan(scenario: &Scenario) -> Result<Program> {
    plan_with_progress(scenario, &mut |_| {})
}

/// `progress` hears only of a plan that is slow to make.
pub fn plan_with_progress(scenario: &Scenario, progress: &mut dyn FnMut(f32)) -> Result<Program> {
    plan_within(scenario, USUAL_ALLOWANCE, progress)
}

/// Plans one of the many scenarios of a search or a sweep, giving up past `most_entries`.
pub fn plan_trial(scenario: &Scenario, most_entries: usize) -> Result<Program> {
    let allowance = Allowance {
        kept_entries: most_entries,
        trial_entries: Some(most_entries),
        ..USUAL_ALLOWANCE
    };
    plan_within(scenario, allowance, &mut |_| {})
}

pub fn plan_within(
    scenario: &Scenario,
    allowance: Allowance,
    progress: &mut dyn FnMut(f32),
) -> Result<Program> {
    let graph = Graph::new(scenario.target(), allowance, progress);
    let (key, planned) = match scenario.operation() {
        Operation::Reduce(reduce) => ("reduce", reduce::plan(graph, reduce)),
        Operation::Conv(conv) => ("conv_reduce", conv::plan(graph, conv)),
        Operation::TopK(top_k) => ("top_k", top_k::plan(graph, top_k)),
    };
    let program = planned.map_err(|problem| problem.under(key))?;
    Ok(Program { frees_input: scenario.tensor().freed, ..program })
}

/// Declares the caller's tensor, which the scenario holds under `key`. Returns what the operation
/// is to read, which is a copy if the tensor asks for one.
fn add_input(graph: &mut Graph, key: &str, name: VariableName, tensor: &Tensor) -> Result<Port> {
    Ok(add_input_with_regions(graph, key, name, tensor)?.port)
}

struct Input {
    port: Port,
    /// Nothing if it is the whole of one variable.
    regions: Option<Rc<Regions>>,
}

/// The same, for a planner that cares which elements are neighbours in memory.
fn add_input_with_regions(
    graph: &mut Graph,
    key: &str,
    name: VariableName,
    tensor: &Tensor,
) -> Result<Input> {
    let original = add_original(graph, key, name, tensor)?;
    let copy =
        copy::add_copy(graph, &original.port, tensor).map_err(|problem| problem.under(key))?;
    Ok(copy.map_or(original, |port| Input { port, regions: None }))
}

/// The caller's tensor as it lies.
fn add_original(
    graph: &mut Graph,
    key: &str,
    name: VariableName,
    tensor: &Tensor,
) -> Result<Input> {
    let tiles = graph.target.tiles;
    let under_key = |problem: Problem| problem.under(key);
    let regions = tensor.regions(tiles).map_err(under_key)?;
    let mapping = Rc::new(match &regions {
        Some(regions) => regions.mapping(),
        None => tensor.stored_mapping(tiles).map_err(under_key)?,
    });
    let var = graph.add_mapped(name, Role::Input, tensor.element, mapping.clone());
    let port = Port { var, shape: tensor.shape.clone(), view: tensor.view(), mapping };
    Ok(Input { port, regions: regions.map(Rc::new) })
}
