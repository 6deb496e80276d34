//! Where PopLibs 3.4 would go wrong, and a program does not follow it.

use crate::core::ipu::Tile;
use std::mem::discriminant;

/// A fault of PopLibs', with the first tile on which the plan meets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// A continuous vertex's partials per output overflow their 16-bit field.
    ContinuousPartials { tile: Tile, partials: usize },
    /// So do its outputs.
    ContinuousOutputs { tile: Tile, outputs: usize },
    /// A strided vertex's rows overflow their 16-bit field.
    StridedRows { tile: Tile, rows: usize },
    /// A general or scalar-outputs vertex lists more entries than the chip can count.
    ListLength { tile: Tile, entries: usize, limit: usize },
    /// Several groups of columns become one strided vertex, which is connected only for the first.
    MergedStrided { tile: Tile, groups: usize },
    /// Several rows of a few bool columns are read as one, and only two are then combined.
    DroppedRows { tile: Tile, columns: usize, rows_at_once: usize },
    /// More reductions are given a worker each than there are workers.
    TooManyWorkers { tile: Tile, reductions: usize, list_limit: usize },
    /// A general or scalar-outputs vertex multiplies a `log_add` by its scale, and should add it.
    LogAddScale { tile: Tile },
    /// One adds a `log_add` to the old output, and should `log_add` the two.
    LogAddUpdate { tile: Tile },

    /// A `reduceMany` writes this many types, and joins tensors of more than one.
    MixedTypes { types: usize },
    /// Two of its reductions that merge read the same tensor.
    MergedWithItself,
    /// One of its reductions takes the unset number of an empty input's scale.
    UnsetScale,
    /// A convolution's partials have a depth of 0.
    NoDepth,
    /// A vertex adds more of their rows than a hardware loop can count.
    RepeatCount { tile: Tile, rows: usize, limit: usize },
    /// A vertex's columns of them overflow their 16-bit field.
    ElementCount { tile: Tile, columns: usize },

    /// A network's rows have no keys.
    EmptyRow,
    /// A worklist needs a number that its 16-bit words cannot hold.
    WorklistOverflow { tile: Tile, word: u32 },
}

/// The first caveat of each kind, in the order in which they were met.
#[derive(Debug, Default)]
pub struct Caveats(pub(super) Vec<Caveat>);

impl Caveats {
    pub fn note(&mut self, caveat: Caveat) {
        let is_known = self.0.iter().any(|known| discriminant(known) == discriminant(&caveat));
        if !is_known {
            self.0.push(caveat);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_of_each_kind_is_kept() {
        let on = |tile| Caveat::LogAddScale { tile: Tile::new(tile) };
        let mut caveats = Caveats::default();
        for caveat in [on(3), Caveat::NoDepth, on(4)] {
            caveats.note(caveat);
        }
        assert_eq!(caveats.0, [on(3), Caveat::NoDepth]);
    }
}
