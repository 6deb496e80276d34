//! `popops::topK` and its relatives: a bitonic network, with a rearranging copy before each round.

mod rounds;
mod schedule;

use super::copy::{add_copy, copy_into};
use crate::core::ipu::ElementType;
use crate::core::layout::Mapping;
use crate::core::problem::Result;
use crate::core::program::{
    Arrangement, CastLane, Caveat, Goal, Graph, Lane, NetworkDecision, Phase, Port, Ranking, Role,
    Routine, Ties, VariableName,
};
use crate::core::scenario::{Carry, Order, TopK};
use rounds::{Network, Pass};
use schedule::RowGoal;
use std::rc::Rc;

/// The keys as the caller gave them, or what they carry.
struct Input {
    lane: Lane,
    port: Port,
}

pub fn plan(mut graph: Graph, scenario: &TopK) -> Result<Routine> {
    let ranking = Ranking {
        batch: scenario.batch(),
        n: scenario.n(),
        k: scenario.k(),
        largest: scenario.largest(),
        ascending: match scenario.order {
            Order::Ascending => Some(true),
            Order::Descending => Some(false),
            Order::None => None,
        },
        dim: scenario.ranked_dim(),
        input_rows: scenario.rows(),
    };
    let Ranking { batch, n, k, ascending, .. } = ranking;
    let inputs = add_inputs(&mut graph, scenario)?;
    let outputs = if batch * k == 0 {
        add_empty_outputs(&mut graph, scenario, &inputs)
    } else if n == 1 || (k == n && ascending.is_none()) {
        copy(&mut graph, scenario, &inputs)
    } else {
        let mut network = Network::new(&mut graph, ranking.input_rows, &inputs);
        for pass in passes(scenario, ranking) {
            network.run(pass);
        }
        network.outputs(scenario.output_shape(), ranking.output_rows())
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

fn add_inputs(graph: &mut Graph, scenario: &TopK) -> Result<Vec<Input>> {
    if scenario.n() == 0 && (scenario.has_own_layout() || scenario.carry == Carry::Indices) {
        graph.caveats.note(Caveat::EmptyRow);
    }
    let keys = if scenario.has_own_layout() {
        add_with_own_layout(graph, scenario, Lane::Keys, scenario.keys.element)
    } else {
        let name = VariableName::Lane(Lane::Keys);
        let port = super::add_original(graph, "keys", name, &scenario.keys)?.port;
        Input { lane: Lane::Keys, port }
    };
    // Carried values are another tensor, which stays where the caller's keys are.
    let original = keys.port.clone();
    let copy = copy_keys(graph, scenario, &original).map_err(|problem| problem.under("keys"))?;
    let keys = copy.map_or(keys, |port| Input { lane: Lane::Keys, port });
    // Costing the first rearrangement walks every run of the keys' mapping.
    graph.usage.foresee_time(keys.port.mapping.rough_runs().saturating_mul(2))?;

    let Some(element) = scenario.carried_type() else { return Ok(vec![keys]) };
    let carried = if scenario.carry == Carry::Indices {
        add_with_own_layout(graph, scenario, Lane::Indices, element)
    } else {
        let name = VariableName::Lane(Lane::Values);
        let var = graph.add_like(original.var, name, Role::Input, element);
        Input { lane: Lane::Values, port: Port { var, ..original } }
    };
    Ok(vec![keys, carried])
}

/// Nothing if the keys are not to be copied.
fn copy_keys(graph: &mut Graph, top_k: &TopK, keys: &Port) -> Result<Option<Port>> {
    if !top_k.copies_to_own_layout() {
        return add_copy(graph, keys, &top_k.keys);
    }
    let mapping = own_mapping(keys.elements(), graph.target.tiles);
    copy_into(graph, keys, top_k.rows().interleaved(), mapping)
}

/// What `createTopKInput` makes: the layout of a first round in which everything takes part.
pub fn own_mapping(keys: usize, tiles: usize) -> Mapping {
    Arrangement { live: keys, active: keys, distance: 1, tiles }.mapping()
}

fn add_with_own_layout(graph: &mut Graph, top_k: &TopK, lane: Lane, element: ElementType) -> Input {
    let mapping = Rc::new(own_mapping(top_k.keys.elements(), graph.target.tiles));
    let var = graph.add_mapped(VariableName::Lane(lane), Role::Input, element, mapping.clone());
    let view = top_k.rows().interleaved();
    Input { lane, port: Port { var, shape: top_k.keys.shape.clone(), view, mapping } }
}

fn add_empty_outputs(graph: &mut Graph, scenario: &TopK, inputs: &[Input]) -> Vec<Port> {
    graph.begin_stage(Phase::Empty, scenario.keys.element, scenario.keys.element);
    graph.decide(NetworkDecision::EmptyResult { n: scenario.n(), k: scenario.k() });
    let mapping = Rc::new(Mapping::empty(graph.target.tiles));
    let mut outputs = Vec::new();
    for Input { lane, port } in inputs {
        let element = graph.element(port.var);
        let var =
            graph.add_mapped(VariableName::Lane(*lane), Role::Output, element, mapping.clone());
        outputs.push(Port::plain(var, scenario.output_shape(), mapping.clone()));
    }
    outputs
}

fn copy(graph: &mut Graph, scenario: &TopK, inputs: &[Input]) -> Vec<Port> {
    graph.begin_stage(Phase::Copy, scenario.keys.element, scenario.keys.element);
    graph.decide(NetworkDecision::OnlyCopy { n: scenario.n(), k: scenario.k() });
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
