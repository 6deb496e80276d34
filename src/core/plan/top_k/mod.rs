//! `popops::topK` and its relatives: a bitonic network, with a rearranging copy before each round.

mod rounds;
mod schedule;

use super::copy::{add_copy, copy_into};
use crate::core::ipu::ElementType;
use crate::core::layout::{Mapping, shape};
use crate::core::problem::Result;
use crate::core::program::{
    Arrangement, CastLane, Caveat, Goal, Graph, Lane, NetworkDecision, Phase, Port, Ranking, Role,
    Routine, Ties, VariableName,
};
use crate::core::scenario::{Carry, CopyTo, Order, Tensor, TopK};
use rounds::{Network, Pass};
use schedule::RowGoal;
use std::rc::Rc;

/// The keys as the caller gave them, or what they carry.
pub struct Input {
    lane: Lane,
    port: Port,
}

pub fn plan(mut graph: Graph, scenario: &TopK, inputs: Vec<Input>) -> Result<Routine> {
    let keys = &inputs[0].port;
    // Costing the first rearrangement walks every run of the keys' mapping.
    graph.usage.foresee_time(keys.mapping.rough_runs().saturating_mul(2))?;
    let shape = &keys.shape;
    let ranking = Ranking {
        batch: scenario.rows(shape).count(),
        n: scenario.n(shape),
        k: scenario.k(shape),
        largest: scenario.largest,
        ascending: match scenario.order {
            Order::Ascending => Some(true),
            Order::Descending => Some(false),
            Order::None => None,
        },
        dim: scenario.ranked_dim(shape),
        input_rows: scenario.rows(shape),
    };
    let Ranking { batch, n, k, ascending, .. } = ranking;
    let outputs = if batch * k == 0 {
        add_empty_outputs(&mut graph, scenario, &inputs)
    } else if n == 1 || (k == n && ascending.is_none()) {
        copy(&mut graph, scenario, &inputs)
    } else {
        let mut network = Network::new(&mut graph, ranking.input_rows, &inputs);
        for pass in passes(scenario, ranking) {
            network.run(pass);
        }
        network.outputs(scenario.output_shape(shape), ranking.output_rows())
    };
    let inputs = inputs.into_iter().map(|input| input.port).collect();
    Ok(graph.finish(Goal::Ranking(ranking), inputs, outputs))
}

/// One pass, or two for some stable results.
fn passes(scenario: &TopK, Ranking { n, k, largest, ascending, .. }: Ranking) -> Vec<Pass> {
    // Given no order, PopLibs sorts ascending.
    let goal = RowGoal { n, k, largest, ascending: ascending.unwrap_or(true) };
    let first = |ties| Pass { goal, ties, is_second: false };
    let carry = if scenario.stable { scenario.carry } else { Carry::Nothing };
    match carry {
        Carry::Nothing => vec![first(Ties::Unbroken)],
        Carry::Values => vec![first(Ties::ByValue)],
        Carry::Indices if k == n => vec![first(earliest_at_front(goal.ascending))],
        Carry::Indices => {
            // The earliest of equal keys must be the ones kept, so they go towards the winners.
            let mut passes = vec![first(earliest_at_front(!largest))];
            let winners_come_last = goal.ascending == largest;
            if k > 1 && winners_come_last {
                let ties = earliest_at_front(goal.ascending);
                passes.push(Pass { goal: RowGoal { n: k, ..goal }, ties, is_second: true });
            }
            passes
        }
    }
}

/// The rule that leaves equal keys in order of index, in a run that faces this way.
fn earliest_at_front(ascending: bool) -> Ties {
    if ascending { Ties::ByValue } else { Ties::ByValueReversed }
}

/// Declares the keys and what they carry. If `is_only_ranked`, keys or a copy that state no layout
/// get `createTopKInput`'s.
pub fn add_inputs(
    graph: &mut Graph,
    scenario: &TopK,
    tensor: &Tensor,
    is_only_ranked: bool,
) -> Result<Vec<Input>> {
    let shape = &tensor.shape;
    let has_own_layout = is_only_ranked && !tensor.states_layout();
    if scenario.n(shape) == 0 && (has_own_layout || scenario.carry == Carry::Indices) {
        graph.caveats.note(Caveat::EmptyRow);
    }
    let keys = if has_own_layout {
        add_with_own_layout(graph, scenario, shape, Lane::Keys, tensor.element)
    } else {
        let port = super::add_original(graph, VariableName::Lane(Lane::Keys), tensor)?.port;
        Input { lane: Lane::Keys, port }
    };
    // Carried values are another tensor, which stays where the caller's keys are.
    let original = keys.port.clone();
    let copy = if is_only_ranked && tensor.copy_to == Some(CopyTo::default()) {
        let mapping = own_mapping(tensor.elements(), graph.target.tiles);
        copy_into(graph, &original, scenario.rows(shape).interleaved(), mapping)?
    } else {
        add_copy(graph, &original, tensor)?
    };
    let keys = copy.map_or(keys, |port| Input { lane: Lane::Keys, port });

    let Some(element) = scenario.carried_type() else { return Ok(vec![keys]) };
    let carried = if scenario.carry == Carry::Indices {
        add_with_own_layout(graph, scenario, shape, Lane::Indices, element)
    } else {
        let name = VariableName::Lane(Lane::Values);
        let var = graph.add_like(original.var, name, Role::Input, element);
        Input { lane: Lane::Values, port: Port { var, ..original } }
    };
    Ok(vec![keys, carried])
}

/// What `createTopKInput` makes: the layout of a first round in which everything takes part.
pub fn own_mapping(keys: usize, tiles: usize) -> Mapping {
    Arrangement { live: keys, active: keys, distance: 1, tiles }.mapping()
}

fn add_with_own_layout(
    graph: &mut Graph,
    top_k: &TopK,
    shape: &[usize],
    lane: Lane,
    element: ElementType,
) -> Input {
    let mapping = Rc::new(own_mapping(shape::elements(shape), graph.target.tiles));
    let var = graph.add_mapped(VariableName::Lane(lane), Role::Input, element, mapping.clone());
    let view = top_k.rows(shape).interleaved();
    Input { lane, port: Port { var, shape: shape.to_vec(), view, mapping } }
}

fn add_empty_outputs(graph: &mut Graph, scenario: &TopK, inputs: &[Input]) -> Vec<Port> {
    let Port { var, shape, .. } = &inputs[0].port;
    graph.begin_stage(Phase::Empty, graph.element(*var), graph.element(*var));
    graph.decide(NetworkDecision::EmptyResult { n: scenario.n(shape), k: scenario.k(shape) });
    let mapping = Rc::new(Mapping::empty(graph.target.tiles));
    let mut outputs = Vec::new();
    for Input { lane, port } in inputs {
        let element = graph.element(port.var);
        let var =
            graph.add_mapped(VariableName::Lane(*lane), Role::Output, element, mapping.clone());
        outputs.push(Port::plain(var, scenario.output_shape(shape), mapping.clone()));
    }
    outputs
}

fn copy(graph: &mut Graph, scenario: &TopK, inputs: &[Input]) -> Vec<Port> {
    let Port { var, shape, .. } = &inputs[0].port;
    graph.begin_stage(Phase::Copy, graph.element(*var), graph.element(*var));
    graph.decide(NetworkDecision::OnlyCopy { n: scenario.n(shape), k: scenario.k(shape) });
    let mut outputs = Vec::new();
    let mut copies = Vec::new();
    for Input { lane, port } in inputs {
        let from = port.var;
        let to = graph.add_like(from, VariableName::Lane(*lane), Role::Output, graph.element(from));
        outputs.push(Port { var: to, ..port.clone() });
        copies.push(CastLane { from, to });
    }
    graph.cast(&copies);
    outputs
}
