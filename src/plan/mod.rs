//! The planners: each makes the choices that PopLibs 3.4 makes, and records why.

pub mod conv;
mod reduce;
mod top_k;

use crate::problem::Result;
use crate::program::{Budget, Graph, Port, Program, Role};
use crate::scenario::{Operation, Scenario, Tensor, limits};
use std::rc::Rc;

pub fn plan(scenario: &Scenario) -> Result<Program> {
    plan_with_progress(scenario, &mut |_| {})
}

/// `progress` hears only of a plan that is slow to make.
pub fn plan_with_progress(scenario: &Scenario, progress: &mut dyn FnMut(f32)) -> Result<Program> {
    plan_on(
        scenario,
        Budget::sparing(limits::PLAN_PIECES, limits::TILE_PIECES, limits::KEPT_PIECES),
        progress,
    )
}

/// Plans one of the many scenarios of a search or a sweep, giving up past `most_pieces`.
pub fn plan_trial(scenario: &Scenario, most_pieces: usize) -> Result<Program> {
    plan_on(scenario, Budget::keeping_all(most_pieces), &mut |_| {})
}

pub fn plan_on(
    scenario: &Scenario,
    budget: Budget,
    progress: &mut dyn FnMut(f32),
) -> Result<Program> {
    let graph = Graph::new(scenario.target(), budget, progress);
    let program = match scenario.operation() {
        Operation::Reduce(reduce) => {
            reduce::plan(graph, reduce).map_err(|problem| problem.under("reduce"))
        }
        Operation::Conv(conv) => {
            conv::plan(graph, conv).map_err(|problem| problem.under("conv_reduce"))
        }
        Operation::TopK(top_k) => {
            top_k::plan(graph, top_k).map_err(|problem| problem.under("top_k"))
        }
    }?;
    Ok(Program { frees_input: scenario.tensor().freed, ..program })
}

/// Declares the caller's tensor, which the scenario holds under `key`.
fn add_input(graph: &mut Graph, key: &str, tensor: &Tensor) -> Result<Port> {
    let mapping =
        Rc::new(tensor.tile_mapping(graph.target.tiles).map_err(|problem| problem.under(key))?);
    let var = graph.add_mapped(key, Role::Input, tensor.element, mapping.clone());
    Ok(Port { var, shape: tensor.shape.clone(), view: tensor.view(), mapping })
}
