//! Placing one value for each channel of a tensor on the tiles that hold that channel, as
//! `poputil::createBroadcastOperand` does.

use crate::core::ipu::Tile;
use crate::core::layout::{Mapping, Matrix, Shards, Split, TensorLayout, ranges};
use crate::core::problem::Result;
use crate::core::program::Graph;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The channels are the columns of `matrix`, which reads `tensor`. The mapping is then rotated by
/// `rotation` tiles.
pub fn spread(
    graph: &mut Graph,
    tensor: &TensorLayout,
    matrix: &Matrix,
    grain: usize,
    rotation: usize,
) -> Result<Mapping> {
    let tiles = graph.target.tiles;
    let mut pools = BTreeMap::<Vec<Tile>, Vec<Range<usize>>>::new();
    for Block { channels, holders } in blocks(edges(graph, tensor, matrix)?) {
        pools.entry(holders.into_iter().collect()).or_default().push(channels);
    }
    if pools.is_empty() {
        // An empty tensor has no tiles to follow.
        pools.insert(
            graph.target.each_tile().collect(),
            std::iter::once(0..matrix.columns).collect(),
        );
    }
    let mut placed = Vec::new();
    for (holders, channels) in pools {
        let parts = Split::new(grain, holders.len()).regions(&channels);
        for (holder, part) in holders.into_iter().zip(parts) {
            let tile = Tile::new((holder.index() + rotation) % tiles);
            placed.extend(part.into_iter().map(|range| (range, tile)));
        }
    }
    Ok(Mapping::from_ranges(tiles, placed))
}

/// A channel at which a tile begins to hold channels, or ceases to.
#[derive(Clone, Copy)]
struct Edge {
    channel: usize,
    begins: bool,
    tile: Tile,
}

/// In order of channel.
fn edges(graph: &mut Graph, tensor: &TensorLayout, matrix: &Matrix) -> Result<Vec<Edge>> {
    let shards = Shards::of(&tensor.mapping);
    let to_channels = matrix.numbering();
    let mut budget = graph.usage.passing_ranges_budget();
    let mut edges = Vec::new();
    let classes = shards.alike(matrix.periods());
    let padded_ranges_per_tile =
        tensor.mapping.padded_ranges() / tensor.mapping.tiles_used().max(1);
    graph.usage.foresee_padded_ranges(classes.len() * padded_ranges_per_tile)?;
    let origin = |tile| matrix.first_number(shards.on(tile).next().unwrap_or_default());
    for tiles in classes {
        // The tiles of a class hold the same memory numbers, less that of their first element.
        let blocks = shards.on(tiles[0]).flat_map(|stored| matrix.blocks(stored));
        let numbers = ranges::merged(blocks.map(|block| block.numbers).dedup().collect());
        let from = origin(tiles[0]);
        for tile in tiles {
            let to = origin(tile);
            let own = numbers.iter().map(|run| run.start + to - from..run.end + to - from);
            for held in ranges::merged(own.flat_map(|run| to_channels.runs(run)).collect()) {
                budget.spend(1)?;
                edges.push(Edge { channel: held.start, begins: true, tile });
                edges.push(Edge { channel: held.end, begins: false, tile });
            }
        }
    }
    edges.sort_by_key(|edge| edge.channel);
    Ok(edges)
}

/// Consecutive channels, and all the tiles that hold any of them.
struct Block {
    channels: Range<usize>,
    holders: BTreeSet<Tile>,
}

/// A block goes on while the next channel shares a tile with any channel of it.
fn blocks(edges: Vec<Edge>) -> Vec<Block> {
    let mut blocks = Vec::<Block>::new();
    let mut holding = 0;
    for at_channel in edges.chunk_by(|a, b| a.channel == b.channel) {
        let channel = at_channel[0].channel;
        let newcomers =
            at_channel.iter().filter(|edge| edge.begins).map(|edge| edge.tile).collect_vec();
        let staying = holding - (at_channel.len() - newcomers.len());
        holding = staying + newcomers.len();
        if let Some(open) = blocks.last_mut() {
            open.channels.end = channel;
            if staying > 0 || newcomers.iter().any(|tile| open.holders.contains(tile)) {
                open.holders.extend(newcomers);
                continue;
            }
        }
        if !newcomers.is_empty() {
            blocks.push(Block {
                channels: channel..channel,
                holders: newcomers.into_iter().collect(),
            });
        }
    }
    blocks
}
