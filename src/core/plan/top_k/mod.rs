//! `popops::topK` and its relatives: a bitonic network, with a rearranging copy before each round.

mod rounds;
mod schedule;

use super::Input;
use super::top_k_layout::top_k_layout;
use crate::core::layout::Mapping;
use crate::core::problem::Result;
use crate::core::program::{
    CastLane, Caveat, Goal, Graph, Lane, NetworkDecision, Phase, Port, Ranking, Role, Routine,
    Ties, VariableName,
};
use crate::core::scenario::{Carry, Order, TopK};
use rounds::{Network, NetworkPass};
use schedule::RowGoal;
use std::rc::Rc;

/// The keys as the caller gave them, or what they carry.
struct LaneInput {
    lane: Lane,
    port: Port,
}

/// `is_top_k_input` says that `createTopKInput` laid the keys out.
pub fn plan(
    graph: &mut Graph,
    settings: &TopK,
    keys: Input,
    is_top_k_input: bool,
) -> Result<Routine> {
    if settings.n(&keys.port.shape) == 0 && (is_top_k_input || settings.carry == Carry::Indices) {
        graph.caveats.note(Caveat::EmptyRow);
    }
    let inputs = lanes(graph, settings, keys);
    let keys = &inputs[0].port;
    // Costing the first rearrangement walks every run of the keys' mapping.
    graph.usage.foresee_time(keys.mapping.rough_runs().saturating_mul(2))?;
    let shape = &keys.shape;
    let ranking = Ranking {
        batch: settings.rows(shape).count(),
        n: settings.n(shape),
        k: settings.k(shape),
        largest: settings.largest,
        ascending: match settings.order {
            Order::Ascending => Some(true),
            Order::Descending => Some(false),
            Order::None => None,
        },
        dim: settings.ranked_dim(shape),
        input_rows: settings.rows(shape),
    };
    let Ranking { batch, n, k, ascending, .. } = ranking;
    let outputs = if batch * k == 0 {
        add_empty_outputs(graph, settings, &inputs)
    } else if n == 1 || (k == n && ascending.is_none()) {
        copy(graph, settings, &inputs)
    } else {
        let mut network = Network::new(graph, ranking.input_rows, &inputs);
        for pass in passes(settings, ranking) {
            network.run(pass);
        }
        network.outputs(settings.output_shape(shape), ranking.output_rows())
    };
    let inputs = inputs.into_iter().map(|input| input.port).collect();
    Ok(graph.finish(Goal::Ranking(ranking), inputs, outputs))
}

/// One pass, or two for some stable results.
fn passes(settings: &TopK, Ranking { n, k, largest, ascending, .. }: Ranking) -> Vec<NetworkPass> {
    // Given no order, PopLibs sorts ascending.
    let goal = RowGoal { n, k, largest, ascending: ascending.unwrap_or(true) };
    let first = |ties| NetworkPass { goal, ties, is_second: false };
    let carry = if settings.stable { settings.carry } else { Carry::Nothing };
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
                passes.push(NetworkPass { goal: RowGoal { n: k, ..goal }, ties, is_second: true });
            }
            passes
        }
    }
}

/// The rule that leaves equal keys in order of index, in a run that faces this way.
fn earliest_at_front(ascending: bool) -> Ties {
    if ascending { Ties::ByValue } else { Ties::ByValueReversed }
}

/// The keys, and then anything that they carry.
fn lanes(graph: &mut Graph, settings: &TopK, keys: Input) -> Vec<LaneInput> {
    let Input { original, port } = keys;
    let keys = LaneInput { lane: Lane::Keys, port };
    let Some(element) = settings.carried_type() else { return vec![keys] };
    let carried = if settings.carry == Carry::Indices {
        let shape = &original.shape;
        let layout = top_k_layout(shape, settings.rows(shape), graph.target.tiles);
        let name = VariableName::Lane(Lane::Indices);
        let var = graph.add_mapped(name, Role::Input, element, layout.mapping.clone());
        LaneInput { lane: Lane::Indices, port: Port::new(var, layout) }
    } else {
        // Carried values are another tensor, which stays where the caller's keys are.
        let var =
            graph.add_like(original.var, VariableName::Lane(Lane::Values), Role::Input, element);
        LaneInput { lane: Lane::Values, port: original.in_variable(var) }
    };
    vec![keys, carried]
}

fn add_empty_outputs(graph: &mut Graph, settings: &TopK, inputs: &[LaneInput]) -> Vec<Port> {
    let Port { var, layout } = &inputs[0].port;
    let shape = &layout.shape;
    graph.begin_stage(Phase::Empty, graph.element(*var), graph.element(*var));
    graph.decide(NetworkDecision::EmptyResult { n: settings.n(shape), k: settings.k(shape) });
    let mapping = Rc::new(Mapping::empty(graph.target.tiles));
    let mut outputs = Vec::new();
    for LaneInput { lane, port } in inputs {
        let element = graph.element(port.var);
        let var =
            graph.add_mapped(VariableName::Lane(*lane), Role::Output, element, mapping.clone());
        outputs.push(Port::plain(var, settings.output_shape(shape), mapping.clone()));
    }
    outputs
}

fn copy(graph: &mut Graph, settings: &TopK, inputs: &[LaneInput]) -> Vec<Port> {
    let Port { var, layout } = &inputs[0].port;
    let shape = &layout.shape;
    graph.begin_stage(Phase::Copy, graph.element(*var), graph.element(*var));
    graph.decide(NetworkDecision::OnlyCopy { n: settings.n(shape), k: settings.k(shape) });
    let mut outputs = Vec::new();
    let mut copies = Vec::new();
    for LaneInput { lane, port } in inputs {
        let from = port.var;
        let to = graph.add_like(from, VariableName::Lane(*lane), Role::Output, graph.element(from));
        outputs.push(port.in_variable(to));
        copies.push(CastLane { from, to });
    }
    graph.cast(&copies);
    outputs
}
