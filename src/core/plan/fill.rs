//! Filling an output with an operation's identity, when there is nothing to reduce.

use crate::core::layout::{Shards, Span};
use crate::core::problem::Result;
use crate::core::program::{
    ComputeSet, Graph, Kernel, Placed, Port, TileBuilder, TileTask, Vertex, VertexKind,
};

/// Each tile fills its own shard.
pub fn fill(graph: &mut Graph, output: &Port, kernel: Kernel) -> Result<()> {
    let var = output.var;
    let shards = Shards::of(&output.mapping);
    let tasks = TileTask::all(shards.tiles());
    let place = move |builder: &mut TileBuilder| {
        let tile = builder.tile;
        let mut outputs = Vec::new();
        for run in shards.on(tile) {
            builder.budget.spend(1)?;
            outputs.push(Span::new(var, run));
        }
        let vertex = Vertex::elementwise(tile, VertexKind::Fill, kernel, Vec::new(), outputs);
        builder.place(ComputeSet::First, Placed { vertex, gather: false })
    };
    graph.compute(&tasks, Box::new(place))
}
