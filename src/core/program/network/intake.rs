//! How the keys get from the caller's tensor to their places for a network's first round.
//!
//! The network interleaves the rows, so neighbours in the caller's memory are mostly parted, and
//! each key is a move of its own. The keys are taken a line at a time, so that adding their moves
//! up takes as long as there are pairs of tiles, and not keys.

use super::Arrangement;
use crate::core::ipu::Tile;
use crate::core::layout::{BatchRows, IndexMap, Line, Lines, Mapping, Span};
use crate::core::program::{Move, Port};

pub struct Intake<'a> {
    keys: &'a Port,
    /// From the keys' order of storage to the order that `lines` maps to positions.
    to_lines: IndexMap,
    lines: Lines,
    to: Arrangement,
    /// Where each position lands.
    targets: Mapping,
}

impl<'a> Intake<'a> {
    pub fn new(keys: &'a Port, rows: BatchRows, to: Arrangement) -> Self {
        let seen_to_position = rows.interleaved().to_stored;
        // Where one map cannot go from memory to positions, they go by way of the tensor as seen.
        let (to_lines, to_position) = match keys.view.stored_through(&seen_to_position) {
            Some(both) => (IndexMap::new([(keys.mapping.end(), 1)]), both),
            None => (keys.view.to_seen.clone(), seen_to_position),
        };
        let usual_run = keys.elements() / keys.mapping.rough_runs().max(1);
        let lines = Lines::new(to_position, usual_run, 2 * to.per_tile());
        Self { keys, to_lines, lines, to, targets: to.mapping() }
    }

    pub fn for_each_move(&self, visit: &mut dyn FnMut(&Move)) {
        self.for_each_line(&mut |from, line| {
            self.for_each_part(from, line, &mut |first, count| {
                for nth in 0..count {
                    let from_offset = first.from_offset + nth * line.step;
                    let to_offset = first.to_offset + nth * line.image_step;
                    visit(&Move { from_offset, to_offset, ..*first });
                }
            });
        });
    }

    /// Visits moves that differ only in their offsets, as any such move and their count.
    pub fn for_each_alike(&self, visit: &mut dyn FnMut(&Move, usize)) {
        self.for_each_line(&mut |from, line| {
            let is_along_row = line.len == 1 && line.image_step == self.to.distance;
            if !is_along_row {
                return self.for_each_part(from, line, visit);
            }
            self.to.for_each_tile_along(line.image_start, line.count, |to, count| {
                let key =
                    Move { from, from_offset: 0, to, to_offset: 0, len: 1, stride: 0, rows: 1 };
                visit(&key, count);
            });
        });
    }

    /// Visits lines that go from offsets in a tile's shard to positions.
    fn for_each_line(&self, visit: &mut dyn FnMut(Tile, Line)) {
        for run in self.keys.mapping.runs() {
            let mut offset = run.offset;
            for range in self.to_lines.runs(run.range()) {
                self.lines.for_each(range.clone(), |line| {
                    visit(run.tile, Line { start: offset + (line.start - range.start), ..line });
                });
                offset += range.len();
            }
        }
    }

    /// Cuts a line where it lands in another run. Visits each part's first move, and their count.
    fn for_each_part(&self, from: Tile, line: Line, visit: &mut dyn FnMut(&Move, usize)) {
        let Line { start, step, image_start, image_step, len, count } = line;
        let positions =
            Span { var: self.keys.var, offset: image_start, len, stride: image_step, rows: count };
        let mut runs_done = 0;
        for (target, count) in self.targets.parts_of(positions) {
            let into_run = target.start - (image_start + runs_done * image_step);
            let first = Move {
                from,
                from_offset: start + runs_done * step + into_run,
                to: target.tile,
                to_offset: target.offset,
                len: target.len,
                stride: 0,
                rows: 1,
            };
            visit(&first, count);
            if into_run + target.len == len {
                runs_done += count;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::index::{SeenIndex, StoredIndex};
    use crate::core::layout::{StorageView, VarId};
    use itertools::{Itertools, iproduct};
    use std::rc::Rc;

    const SHAPE: [usize; 3] = [4, 9, 2];
    const KEYS: usize = 72;
    const TILES: usize = 5;

    fn layouts() -> impl Iterator<Item = Port> {
        let views = [
            StorageView::identity(KEYS),
            StorageView::new(&[9, 4, 2], &[1, 0, 2]),
            StorageView::new(&[2, 9, 4], &[2, 1, 0]),
            // This one cuts across the dimensions.
            StorageView::new(&[3, 24], &[1, 0]),
        ];
        iproduct!(views, [1, 7, 20, KEYS]).map(|(view, grain)| {
            let mapping = Rc::new(Mapping::cyclic(KEYS, TILES, grain));
            Port::new(VarId(0), crate::core::layout::TensorLayout::new(SHAPE.into(), view, mapping))
        })
    }

    #[test]
    fn each_key_moves_to_its_position_and_the_counts_are_of_those_moves() {
        for (keys, dim, resting) in iproduct!(layouts(), 0..SHAPE.len(), 0..2) {
            let rows = BatchRows::along(&SHAPE, dim);
            let distance = rows.count();
            let active = KEYS - resting * distance;
            let to = Arrangement { live: KEYS, active, distance, tiles: TILES };
            let intake = Intake::new(&keys, rows, to);
            let mut moves = Vec::new();
            intake.for_each_move(&mut |moved| moves.push(*moved));

            let cells = moves.iter().flat_map(|moved| moved.cells((keys.var, VarId(1))));
            let found = cells.map(|(from, landing)| {
                (keys.element_in(from), intake.targets.element_at(landing.tile, landing.offset))
            });
            let position = |key| -> StoredIndex { rows.interleaved().stored(key) };
            let expected = (0..KEYS).map(SeenIndex).map(|key| (Some(key), Some(position(key))));
            assert_eq!(found.sorted().collect_vec(), expected.collect_vec());

            let kind = |moved: &Move| (moved.from, moved.to, moved.len);
            let mut counted = Vec::new();
            intake.for_each_alike(&mut |moved, count| counted.extend(vec![kind(moved); count]));
            counted.sort();
            assert_eq!(counted, moves.iter().map(kind).sorted().collect_vec());
        }
    }
}
