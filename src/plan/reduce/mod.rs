//! `popops::reduce`: the input is a matrix, and each column is reduced to one value.
//!
//! `patterns` finds how columns lie in a tile's memory, `survey` in every tile's, and `column_order` renumbers them.
//! `local` reduces within tiles, `intermediate` exchanges into fewer `partials`, and `last` makes the output.
//! In every stage, `workers` divides a tile's reductions and `vertices` picks the code that runs them.

mod column_order;
mod column_runs;
mod estimate;
mod intermediate;
mod last;
mod local;
mod output;
mod partials;
mod patterns;
mod reduction;
mod store;
mod survey;
mod trivial;
mod vertex_kind;
mod vertices;
mod workers;

use crate::ipu::{ElementType, Op};
use crate::layout::Matrix;
use crate::problem::Result;
use crate::program::{Fold, Goal, Graph, Kernel, Port, Program, Role};
use crate::scenario::Reduce;
use column_order::ColumnOrder;
use local::Local;
use output::Output;
use std::rc::Rc;
use survey::Survey;

/// What the caller asked for, with the types settled.
struct ReduceCall<'a> {
    scenario: &'a Reduce,
    input: Port,
    matrix: Matrix,
    /// The caller's operation, from the input's type to the output's.
    kernel: Kernel,
    in_vertex: ElementType,
    inter_tile: ElementType,
}

pub fn plan(mut graph: Graph, scenario: &Reduce) -> Result<Program> {
    let input = super::add_input(&mut graph, "input", &scenario.input)?;
    let (op, output_type) = (scenario.op, scenario.output_type());
    let kernel = Kernel {
        op,
        input: scenario.input.element,
        output: output_type,
        scale: scenario.scale.map(|scale| scale as f32),
        update: scenario.update,
    };
    let gains_from_float =
        output_type == ElementType::Half && (op.allows_scale_and_update() || op == Op::Mul);
    let working_type = |option: Option<ElementType>| match option {
        Some(chosen) if chosen.size() >= output_type.size() => chosen,
        None if gains_from_float => ElementType::Float,
        _ => output_type,
    };
    let matrix = Matrix::new(&input.shape, &scenario.dims, &input.view);
    let request = ReduceCall {
        scenario,
        input,
        matrix,
        kernel,
        in_vertex: working_type(scenario.in_vertex_type),
        inter_tile: working_type(scenario.inter_tile_type),
    };

    let given = scenario
        .output_mapping
        .as_ref()
        .map(|spec| spec.build(&scenario.output_shape(), output_type, graph.target.tiles));
    let given = given.transpose().map_err(|problem| problem.under("output_mapping"))?.map(Rc::new);
    let given = given.map(|mapping| {
        Port::plain(
            graph.add_mapped("output", Role::Output, output_type, mapping.clone()),
            scenario.output_shape(),
            mapping,
        )
    });
    let output = if request.matrix.rows < 2 {
        trivial::plan(&mut graph, &request, given)
    } else {
        reduce(&mut graph, &request, given)
    }?;

    let inputs =
        [request.input].into_iter().chain(scenario.update.then(|| output.clone())).collect();
    let goal =
        Goal::Fold(Fold { matrix: request.matrix, op, scale: kernel.scale, update: kernel.update });
    Ok(graph.finish(goal, inputs, vec![output]))
}

fn reduce(graph: &mut Graph, request: &ReduceCall, given: Option<Port>) -> Result<Port> {
    let survey = Rc::new(Survey::of(graph, &request.matrix, &request.input.mapping)?);
    let order = Rc::new(ColumnOrder::follow_memory(graph, &survey, &request.matrix)?);
    let (given, held) = (given.map(|port| Output::given(port, &order)), survey.held);
    let local = Local { request, survey, order: order.clone() };
    if held == request.matrix.columns {
        return local.reduce_to_output(graph, given);
    }
    let mut partials = if held < request.input.elements() {
        local.reduce_to_partials(graph)
    } else {
        local.input_as_partials(graph)
    }?;
    drop(local);
    let mut number = 0;
    loop {
        let (goes_on, why) = partials.needs_another_stage(graph.target.tiles);
        if !goes_on {
            return last::plan(graph, request, partials, why, &order, given);
        }
        partials = intermediate::plan(graph, request, partials, why, number)?;
        number += 1;
    }
}

/// The grain in which a type's columns are shared out.
fn grain(element: ElementType, op: Op) -> usize {
    element.vector_width() * if op.accumulates() { 2 } else { 1 }
}

/// Picks a tile from a hash, so that the reductions of a large model spread over the chip.
/// This is Boost 1.74's 64-bit `hash_combine`.
fn hashed_tile(values: impl IntoIterator<Item = usize>, tiles: usize) -> usize {
    const MULTIPLIER: u64 = 0xc6a4_a793_5bd1_e995;
    let hash = values.into_iter().fold(0x9e37_79b9_u64, |hash, value| {
        let mixed = (value as u64).wrapping_mul(MULTIPLIER);
        (hash ^ (mixed ^ mixed >> 47).wrapping_mul(MULTIPLIER))
            .wrapping_mul(MULTIPLIER)
            .wrapping_add(0xe654_6b64)
    });
    (hash % tiles as u64) as usize
}
