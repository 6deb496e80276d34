//! The moves of a step: listed, or given by the rule of a network's round.

use super::network::{Intake, StridedRun};
use super::strided_move::Move;
use super::{Arrangement, Discard, Port};
use crate::core::layout::{BatchRows, VarId};

/// A set of moves, which is made once for each lane, from the lane's first variable to its second.
#[derive(Clone, Debug)]
pub struct Transfer {
    pub lanes: Vec<(VarId, VarId)>,
    pub moves: Moves,
}

#[derive(Clone, Debug)]
pub enum Moves {
    Listed(Vec<Move>),
    Rule(Rearrangement),
}

impl Moves {
    pub fn for_each(&self, mut visit: impl FnMut(&Move)) {
        match self {
            Self::Listed(moves) => moves.iter().for_each(visit),
            Self::Rule(Rearrangement { from: Origin::Tensor { port, rows }, to }) => {
                Intake::new(port, *rows, *to).for_each_move(&mut visit);
            }
            Self::Rule(Rearrangement { from: Origin::Round(from, discard), to }) => {
                pour(*from, *discard, *to, visit);
            }
        }
    }

    /// Visits moves of equal size and tiles as one move and a count, for callers that need no offsets.
    pub(super) fn for_each_alike(&self, mut visit: impl FnMut(&Move, usize)) {
        match self {
            Self::Rule(Rearrangement { from: Origin::Tensor { port, rows }, to }) => {
                Intake::new(port, *rows, *to).for_each_alike(&mut visit);
            }
            _ => self.for_each(|moved| visit(moved, 1)),
        }
    }
}

/// Where a network's positions lie before a rearrangement.
#[derive(Clone, Debug)]
pub enum Origin {
    /// In the caller's tensor, which has these rows.
    Tensor { port: Port, rows: BatchRows },
    /// As the round before left them, less those discarded.
    Round(Arrangement, Discard),
}

/// Every position of a network moves to its place for the next round.
#[derive(Clone, Debug)]
pub struct Rearrangement {
    pub from: Origin,
    pub to: Arrangement,
}

/// The moves from one round to the next. Both list the positions in order, so this pours the one
/// list into the other.
fn pour(from: Arrangement, discard: Discard, to: Arrangement, mut visit: impl FnMut(&Move)) {
    let mut targets = to.runs();
    let targets = targets.as_mut_slice();
    let mut filled = 0;
    from.for_each_kept(discard, |StridedRun { first, stride, rows: mut rows_left }| {
        let mut row_offset = first.offset;
        // How much of the present row has gone already.
        let mut taken = 0;
        while rows_left > 0 {
            let target = &mut targets[filled];
            let len = (first.len - taken).min(target.len);
            let takes_whole_rows = rows_left > 1 && len == first.len;
            let rows = if takes_whole_rows { rows_left.min(target.len / len) } else { 1 };
            visit(&Move {
                from: first.tile,
                from_offset: row_offset + taken,
                to: target.tile,
                to_offset: target.offset,
                len,
                stride,
                rows,
            });
            target.offset += len * rows;
            target.len -= len * rows;
            filled += usize::from(target.len == 0);
            taken += len;
            if taken == first.len {
                taken = 0;
                row_offset += rows * stride;
                rows_left -= rows;
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::index::ShardOffset;
    use crate::core::layout::TileRun;
    use crate::core::program::Cell;
    use itertools::{Itertools, iproduct};

    /// The cell of each position.
    fn cells(arrangement: Arrangement, var: VarId) -> Vec<Cell> {
        let of_run = |TileRun { tile, offset, len, .. }| {
            (offset..offset + len).map(move |at| Cell { var, tile, offset: ShardOffset(at) })
        };
        arrangement.runs().into_iter().flat_map(of_run).collect()
    }

    #[test]
    fn a_rearrangement_takes_each_survivor_to_its_new_position() {
        let discards = [
            Discard::Nothing,
            Discard::UpperHalves { keep: 2 },
            Discard::Stretch { start: 4, len: 2 },
        ];
        let lane = (VarId(0), VarId(1));
        for (live, tiles, discard) in iproduct!(8..40, [1, 3, 16], discards) {
            let from = Arrangement { live, active: live, distance: 2, tiles };
            let left = discard.survivors(live);
            let to = Arrangement { live: left, active: left, distance: 1, tiles };
            let mut moved = Vec::new();
            let rule = Rearrangement { from: Origin::Round(from, discard), to };
            Moves::Rule(rule).for_each(|each| moved.extend(each.cells(lane)));

            let sources = cells(from, VarId(0));
            let survivors = (0..left).map(|position| sources[discard.before(position)]);
            assert_eq!(moved, survivors.zip(cells(to, VarId(1))).collect_vec());
        }
    }
}
