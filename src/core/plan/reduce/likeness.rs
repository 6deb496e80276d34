//! Which tiles hold their parts of the input in the same way, so that one plan serves them all.

use crate::core::layout::{Matrix, Shards, TensorLayout};
use std::collections::BTreeMap;
use std::rc::Rc;

/// What is known of a tile from the tensors that have been read so far.
#[derive(Clone, Copy, Default)]
struct Likeness {
    /// Every tile starts in class 0, and moves to another with each tensor that it holds part of.
    class: usize,
    /// The memory number of its first element's column, in the first tensor that it holds.
    origin: Option<usize>,
}

/// A class for each tile. Tiles of one class differ only by a shift in all of their columns' memory
/// numbers. `tensors` are those that lie side by side in the matrix.
pub fn classes(tensors: &[Rc<TensorLayout>], matrix: &Matrix, tiles: usize) -> Vec<usize> {
    let mut by_tile = vec![Likeness::default(); tiles];
    let mut last_class = 0;
    for (tensor, matrix) in tensors.iter().zip(matrix.parts()) {
        let periods = matrix.periods().filter(|_| !tensor.has_listed_regions());
        let shards = Shards::of(&tensor.mapping);
        let mut known = BTreeMap::new();
        for tile in shards.tiles() {
            let own = &mut by_tile[tile.index()];
            last_class += 1;
            let Some(signature) = periods.and_then(|periods| shards.signature(tile, periods))
            else {
                own.class = last_class;
                continue;
            };
            let origin = matrix.first_number(shards.on(tile).next().unwrap_or_default());
            let shift = origin.wrapping_sub(*own.origin.get_or_insert(origin));
            own.class = *known.entry((own.class, signature, shift)).or_insert(last_class);
        }
    }
    by_tile.iter().map(|own| own.class).collect()
}
