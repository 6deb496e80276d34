//! The words that tell a worker which pairs to compare.

use super::Round;
use crate::core::ipu::WORKERS;
use std::ops::Range;

// Where each field of the header is.
/// The number of entries, less one.
const LAST_ENTRY: usize = 0;
/// The first left element's offset on the tile.
const OFFSET: usize = 1;
/// Two halves of a word: twice the comparisons already made in this direction, plus one if it ascends.
const DIRECTION_LOW: usize = 2;
const DIRECTION_HIGH: usize = 3;
/// The comparisons in the first block, which the worker may enter part of the way through.
const FIRST_BLOCK: usize = 4;
const HEADER_WORDS: usize = 5;

/// A tile's comparisons are a head, whole blocks and a tail, and a worker may touch all three.
const MOST_ENTRIES: usize = 3;

/// A header, and then each entry's distance and comparisons.
///
/// PopLibs' words are 16 bits. These are wider, so that one that would overflow is seen rather than cut.
#[derive(Clone, Copy, Debug, Default)]
pub struct Worklist {
    words: [u32; HEADER_WORDS + 2 * MOST_ENTRIES],
}

/// Consecutive left elements on a tile, each compared with the one `distance` later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub left: usize,
    pub len: usize,
    pub distance: usize,
    pub ascending: bool,
}

/// Some of a tile's comparisons, all with their partners equally far away in its memory.
#[derive(Clone, Copy)]
struct Part {
    /// Counted from the tile's first comparison.
    end: u32,
    distance: u32,
}

impl Worklist {
    pub fn words(&self) -> &[u32] {
        &self.words[..HEADER_WORDS + 2 * self.entry_count()]
    }

    pub fn offset(&self) -> usize {
        self.words[OFFSET] as usize
    }

    pub fn ascending(&self) -> bool {
        self.words[DIRECTION_LOW] & 1 == 1
    }

    /// Comparisons made since the direction last reversed.
    pub fn since_flip(&self) -> usize {
        let direction = self.words[DIRECTION_HIGH] << u16::BITS | self.words[DIRECTION_LOW];
        (direction >> 1) as usize
    }

    pub fn first_block(&self) -> usize {
        self.words[FIRST_BLOCK] as usize
    }

    /// `(distance, comparisons)` pairs.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (usize, usize)> {
        (0..self.entry_count()).map(|entry| self.entry(entry))
    }

    fn entry_count(&self) -> usize {
        self.words[LAST_ENTRY] as usize + 1
    }

    fn entry(&self, entry: usize) -> (usize, usize) {
        let at = HEADER_WORDS + 2 * entry;
        (self.words[at] as usize, self.words[at + 1] as usize)
    }

    /// Writes an entry, and makes it the last.
    fn end_with(&mut self, entry: usize, distance: u32, comparisons: u32) {
        let at = HEADER_WORDS + 2 * entry;
        self.words[LAST_ENTRY] = entry as u32;
        self.words[at] = distance;
        self.words[at + 1] = comparisons;
    }

    fn set_direction(&mut self, ascending: bool, since_flip: u32) {
        let direction = since_flip << 1 | u32::from(ascending);
        self.words[DIRECTION_LOW] = direction & u32::from(u16::MAX);
        self.words[DIRECTION_HIGH] = direction >> u16::BITS;
    }

    /// Walks the list as a worker does.
    pub fn for_each_stretch(&self, flip: usize, mut visit: impl FnMut(Stretch)) {
        let mut left = self.offset();
        let mut ascending = self.ascending();
        let mut until_flip = flip - self.since_flip();
        // Only the first block has a limit of its own.
        let mut limit = self.first_block();
        for entry in 0..self.entry_count() {
            let (distance, mut remaining) = self.entry(entry);
            while remaining > 0 {
                let len = limit.min(distance).min(remaining);
                visit(Stretch { left, len, distance, ascending });
                left += len + distance;
                remaining -= len;
                limit = usize::MAX;
                until_flip -= len;
                if until_flip == 0 {
                    ascending = !ascending;
                    until_flip = flip;
                }
            }
        }
    }
}

impl Round {
    /// The worklist of each worker that has work, on the tile that makes these comparisons.
    pub fn for_each_worklist(&self, own: Range<usize>, mut visit: impl FnMut(&Worklist)) {
        // 32-bit division is much the faster, and every count here fits.
        let distance = self.arrangement.distance as u32;
        let flip = self.flip as u32;
        let first = own.start as u32;
        let all = own.len() as u32;

        // A tile holds only its own share of a block that is cut, so there partners lie closer.
        let head = (distance - first % distance).min(all);
        let tail = (all - head) % distance;
        let parts = [
            Part { end: head, distance: head },
            Part { end: all - tail, distance },
            Part { end: all, distance: tail },
        ];

        let per_worker = all.div_ceil(WORKERS as u32);
        let mut list = Worklist::default();
        let mut done = 0;
        let mut part = 0;
        let mut part_start = 0;
        while done < all {
            let worker_end = (done + per_worker).min(all);
            let mut entry = 0;
            while done < worker_end {
                while parts[part].end <= done {
                    part_start = parts[part].end;
                    part += 1;
                }
                let Part { end, distance } = parts[part];
                let comparisons = end.min(worker_end) - done;
                if entry == 0 {
                    let into_block = (done - part_start) % distance;
                    let is_reversed = (first + done) / flip % 2 == 1;
                    list.set_direction(self.ascending != is_reversed, (first + done) % flip);
                    list.words[OFFSET] = 2 * done - into_block;
                    list.words[FIRST_BLOCK] = (distance - into_block).min(comparisons);
                }
                list.end_with(entry, distance, comparisons);
                entry += 1;
                done += comparisons;
            }
            visit(&list);
        }
    }

    pub fn worklists(&self, own: Range<usize>) -> Vec<Worklist> {
        let mut lists = Vec::new();
        self.for_each_worklist(own, |list| lists.push(*list));
        lists
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::index::{ShardOffset, StoredIndex};
    use crate::core::program::{Arrangement, Discard};
    use itertools::{Itertools, iproduct};

    #[test]
    fn the_workers_make_each_comparison_once_and_the_right_way_round() {
        for (live, distance, tiles) in iproduct!([9, 16, 45, 100, 333], [1, 2, 6, 8], [1, 3, 7]) {
            let arrangement = Arrangement { live, active: live, distance, tiles };
            let discard = Discard::Nothing;
            let round =
                Round { arrangement, flip: 2 * distance, ascending: true, discard, pass: 0 };
            let mapping = arrangement.mapping();

            let mut made = Vec::new();
            for (tile, own) in arrangement.comparing_tiles() {
                let position = |offset| mapping.element_at(tile, ShardOffset(offset)).unwrap();
                for list in round.worklists(own) {
                    list.for_each_stretch(
                        round.flip,
                        |Stretch { left, len, distance, ascending }| {
                            let pair = |at| (position(at), position(at + distance), ascending);
                            made.extend((left..left + len).map(pair));
                        },
                    );
                }
            }
            let planned = (0..arrangement.comparisons()).map(|comparison| {
                let left = StoredIndex(arrangement.left_position(comparison));
                (left, left + distance, round.ascends(comparison))
            });
            assert_eq!(made, planned.collect_vec(), "{arrangement:?}");
        }
    }

    #[test]
    fn a_long_count_since_the_flip_spans_two_words() {
        let mut list = Worklist::default();
        list.set_direction(true, 100_000);
        assert_eq!(list.words()[DIRECTION_LOW..=DIRECTION_HIGH], [3393, 3]);
        assert_eq!((list.ascending(), list.since_flip()), (true, 100_000));
    }
}
