//! Reductions with at most one row, which need no reducing.

use super::ReduceCall;
use crate::core::ipu::Op;
use crate::core::layout::{Linear, Mapping, Shards, Span, TensorLayout, push_span};
use crate::core::plan::fill::fill;
use crate::core::problem::{Result, refuse};
use crate::core::program::{
    ComputeSet, Graph, Kernel, Phase, Placed, Port, ReduceDecision, TileBuilder, TileTask, Vertex,
    VertexKind,
};
use std::collections::BTreeMap;
use std::rc::Rc;

pub fn plan(graph: &mut Graph, call: &ReduceCall, given: Option<Port>) -> Result<Port> {
    let kernel = call.kernel;
    let rows = call.matrix.rows;
    let columns = call.matrix.columns;
    if kernel.op == Op::LogAdd && columns > 0 {
        refuse!(
            "op",
            "PopLibs' log_add needs at least two values for each output, and here each has {rows}"
        );
    }
    let (phase, why) = if columns == 0 {
        (Phase::Empty, ReduceDecision::NoOutputs { rows })
    } else if rows == 1 {
        (Phase::Map, ReduceDecision::OneRow { columns })
    } else if kernel.update {
        (Phase::Empty, ReduceDecision::KeepOldOutput { columns })
    } else {
        (Phase::Fill, ReduceDecision::FillOutput { columns })
    };
    graph.begin_stage(phase, kernel.input, kernel.output);
    graph.decide(why);

    if phase == Phase::Map && given.is_none() {
        return map_in_place(graph, call);
    }
    let output = given.unwrap_or_else(|| add_linear_output(graph, call));
    match phase {
        Phase::Map => map_to_output(graph, call, &output)?,
        Phase::Fill => fill(graph, &output, Kernel { scale: None, ..kernel })?,
        _ => {}
    }
    Ok(output)
}

fn add_linear_output(graph: &mut Graph, call: &ReduceCall) -> Port {
    let element = call.kernel.output;
    let linear = Linear::for_type(element);
    let mapping = Rc::new(Mapping::linear(call.matrix.columns, graph.target.tiles, linear));
    let var = graph.add_output(element, mapping.clone());
    Port::plain(var, call.output_shape.clone(), mapping)
}

/// The output is laid out as the input is, so nothing is exchanged.
fn map_in_place(graph: &mut Graph, call: &ReduceCall) -> Result<Port> {
    let kernel = call.kernel;
    let input = call.input.var;
    let mapping = &call.count_along_memory(graph);
    let output = graph.add_output(kernel.output, mapping.clone());

    // Tiles whose shards are of one size do just the same.
    let shards = Shards::of(mapping);
    let mut tasks = TileTask::all(shards.tiles());
    let mut first_of_size = BTreeMap::new();
    for task in &mut tasks {
        let size = mapping.sizes()[task.tile.index()];
        task.like = first_of_size.get(&size).copied();
        first_of_size.entry(size).or_insert(task.tile);
    }
    let place = move |builder: &mut TileBuilder| {
        let mut inputs = Vec::new();
        let mut outputs = Vec::new();
        for run in shards.on(builder.tile) {
            builder.budget.spend(1)?;
            inputs.push(Span::new(input, run.clone()));
            outputs.push(Span::new(output, run));
        }
        place_map(builder, kernel, inputs, outputs)
    };
    graph.compute(&tasks, Box::new(place))?;
    Ok(Port::new(
        output,
        TensorLayout { shape: call.output_shape.clone(), ..TensorLayout::clone(&call.input) },
    ))
}

/// Each element is mapped on the tile where the caller's output has it.
fn map_to_output(graph: &mut Graph, call: &ReduceCall, output: &Port) -> Result<()> {
    let kernel = call.kernel;
    let input = call.input.clone();
    let shards = Shards::of(&output.mapping);
    let output = output.var;
    let tasks = TileTask::all(shards.tiles());
    let place = move |builder: &mut TileBuilder| {
        let mut inputs = Vec::new();
        let mut outputs = Vec::new();
        for run in shards.on(builder.tile) {
            builder.budget.spend(1)?;
            for stored in input.view.to_stored.runs(run.clone()) {
                builder.budget.spend(1)?;
                push_span(&mut inputs, Span::new(input.var, stored));
            }
            outputs.push(Span::new(output, run));
        }
        place_map(builder, kernel, inputs, outputs)
    };
    graph.compute(&tasks, Box::new(place))
}

fn place_map(
    builder: &mut TileBuilder,
    kernel: Kernel,
    inputs: Vec<Span>,
    outputs: Vec<Span>,
) -> Result<()> {
    let vertex = Vertex::elementwise(builder.tile, VertexKind::Map, kernel, inputs, outputs);
    builder.place(ComputeSet::First, Placed { vertex, gather: false })
}
