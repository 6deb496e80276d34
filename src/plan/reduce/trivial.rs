//! Reductions with at most one row, which need no reducing.

use super::ReduceCall;
use crate::ipu::Op;
use crate::layout::{Linear, Mapping, Regions, Span, push_span};
use crate::problem::{Result, refuse};
use crate::program::{
    Decision, Graph, Kernel, Placed, Port, Role, StageKind, TileBuilder, TileTask, Vertex,
    VertexKind,
};
use std::collections::BTreeMap;
use std::rc::Rc;

pub fn plan(graph: &mut Graph, request: &ReduceCall, given: Option<Port>) -> Result<Port> {
    let ReduceCall { kernel, input, matrix, .. } = request;
    if kernel.op == Op::LogAdd && matrix.columns > 0 {
        refuse!(
            "op",
            "PopLibs' log_add needs at least two values for each output, and here each has {}",
            matrix.rows
        );
    }
    let (kind, title, why) = match (matrix.columns, matrix.rows) {
        (0, _) => (StageKind::Empty, "Nothing to do", "The output has no elements."),
        (_, 0) if kernel.update => (
            StageKind::Empty,
            "Nothing to do",
            "The input is empty, so the output keeps its old values.",
        ),
        (_, 0) => (
            StageKind::Fill,
            "Fill the output",
            "The input is empty, so each output is the operation's starting value.",
        ),
        _ => (
            StageKind::Map,
            "Map each element",
            "Each output has exactly one input, so an element-wise map does the work.",
        ),
    };
    graph.begin_stage(kind, title, kernel.input, kernel.output);
    graph.decide(Decision::new(
        "Only two or more rows need reducing",
        &[("rows", matrix.rows), ("columns", matrix.columns)],
        why,
    ));

    let follows_input = given.is_none() && kind == StageKind::Map;
    let output = given.unwrap_or_else(|| {
        let shape = request.scenario.output_shape();
        let linear = || {
            Rc::new(Mapping::linear(
                matrix.columns,
                graph.target.tiles,
                Linear::for_type(kernel.output),
            ))
        };
        let mapping = if follows_input { input.mapping.clone() } else { linear() };
        let port = Port::plain(
            graph.add_mapped("output", Role::Output, kernel.output, mapping.clone()),
            shape,
            mapping,
        );
        if follows_input { Port { view: input.view.clone(), ..port } } else { port }
    });
    if kind == StageKind::Empty {
        return Ok(output);
    }

    let (regions, input, var, kernel) =
        (Regions::of(&output.mapping), input.clone(), output.var, *kernel);
    let mut tasks = TileTask::all(regions.tiles());
    if follows_input {
        let mut models = BTreeMap::new();
        for task in &mut tasks {
            let model =
                *models.entry(output.mapping.sizes()[task.tile.index()]).or_insert(task.tile);
            task.like = Some(model).filter(|&model| model != task.tile);
        }
    }
    let place = move |builder: &mut TileBuilder| {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for run in regions.on(builder.tile) {
            builder.budget.spend(1)?;
            if follows_input {
                inputs.push(Span::new(input.var, run.clone()));
            } else if kind == StageKind::Map {
                for stored in input.view.to_stored.runs(run.clone()) {
                    builder.budget.spend(1)?;
                    push_span(&mut inputs, Span::new(input.var, stored));
                }
            }
            outputs.push(Span::new(var, run));
        }
        let (kind, kernel) = if kind == StageKind::Map {
            (VertexKind::Map, kernel)
        } else {
            (VertexKind::Fill, Kernel { scale: None, ..kernel })
        };
        builder.place(
            0,
            Placed {
                vertex: Vertex::elementwise(builder.tile, kind, kernel, inputs, outputs),
                gather: false,
            },
        )
    };
    graph.compute(&tasks, Box::new(place))?;
    Ok(output)
}
