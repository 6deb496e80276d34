//! Which outputs each tile holds values of, before and after the input is copied.

use super::ColumnOrder;
use crate::core::index::{SeenIndex, ShardOffset, StoredIndex};
use crate::core::ipu::Tile;
use crate::core::layout::{Matrix, Shards};
use crate::core::program::{Port, Relocation};

/// A tile with more values than this is sampled.
const SAMPLES: usize = 32;

/// One for each tile. Both are empty if there is no copy.
#[derive(Default)]
pub struct Holdings {
    pub before: Vec<Holding>,
    pub after: Vec<Holding>,
}

pub struct Holding {
    pub values: usize,
    /// The column of each value, or of a sample of them, in order.
    pub columns: Vec<usize>,
}

impl Holdings {
    pub(super) fn of(relocation: &Relocation, matrix: &Matrix, order: &ColumnOrder) -> Self {
        let holdings = |port: &Port| {
            let shards = Shards::of(&port.mapping);
            let column_of = |stored| {
                let SeenIndex(seen) = port.view.seen(stored);
                order.column(SeenIndex(matrix.seen_to_column().at(seen)))
            };
            let holding = |(tile, &values): (usize, &usize)| {
                let sample = sample(port, &shards, Tile::new(tile));
                let mut columns: Vec<_> = sample.into_iter().map(column_of).collect();
                columns.sort_unstable();
                Holding { values, columns }
            };
            port.mapping.sizes().iter().enumerate().map(holding).collect()
        };
        Self { before: holdings(&relocation.original), after: holdings(&relocation.copy) }
    }
}

/// Some of a tile's elements. They are not evenly spaced, which could keep time with the rows.
fn sample(port: &Port, shards: &Shards, tile: Tile) -> Vec<StoredIndex> {
    const GOLDEN: f64 = 0.618_033_988_75;
    let values = port.mapping.sizes()[tile.index()];
    let mut offsets: Vec<_> = match values {
        0..=SAMPLES => (0..values).collect(),
        _ => (0..SAMPLES)
            .map(|nth| ((nth as f64 * GOLDEN).fract() * values as f64) as usize)
            .collect(),
    };
    if port.mapping.is_even() {
        let element_at = |offset| port.mapping.element_at(tile, ShardOffset(offset));
        return offsets.into_iter().filter_map(element_at).collect();
    }
    offsets.sort_unstable();
    let mut offsets = offsets.into_iter().peekable();
    let mut elements = Vec::new();
    let mut passed = 0;
    for range in shards.on(tile) {
        while let Some(offset) = offsets.next_if(|&offset| offset < passed + range.len()) {
            elements.push(StoredIndex(range.start + offset - passed));
        }
        passed += range.len();
    }
    elements
}
