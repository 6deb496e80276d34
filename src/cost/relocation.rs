//! The price of copying a tensor into another layout.

use super::{SYNC, exchange_cycles};
use crate::ipu::{Bytes, Cycles, ElementType};
use crate::program::Port;

/// One exchange. Sub-word shuffling, which a transposition would add, is left out.
pub fn relocation_cycles(from: &Port, to: &Port, element: ElementType) -> Cycles {
    let (old, new) = (&from.mapping, &to.mapping);
    let mut tiles = vec![[Bytes(0); 3]; old.tiles().max(new.tiles())];
    for run in old.runs() {
        let (same, moved) =
            if from.view == to.view { (Some(run.range()), 0..0) } else { (None, run.range()) };
        let moved = from.view.to_seen.runs(moved).flat_map(|seen| to.view.to_stored.runs(seen));
        for piece in same.into_iter().chain(moved).flat_map(|stored| new.pieces(stored)) {
            let bytes = element.bytes(piece.len);
            if piece.tile != run.tile {
                tiles[run.tile.index()][0] += bytes;
                tiles[piece.tile.index()][1] += bytes;
            } else {
                tiles[run.tile.index()][2] += bytes;
            }
        }
    }
    Cycles(
        SYNC + tiles
            .into_iter()
            .map(|[sent, received, kept]| exchange_cycles(sent, received, kept))
            .max()
            .unwrap_or(0),
    )
}
