//! The words that tell a worker which pairs to compare.

use super::Round;
use crate::ipu::WORKERS;
use std::ops::Range;

const HEADER_WORDS: usize = 5;
/// A tile's comparisons are a head, whole blocks and a tail, and a worker may touch all three.
const MOST_ENTRIES: usize = 3;

/// In order: the entries less one; the first left element's offset on the tile; the low and high halves of
/// twice the comparisons already made in this direction, plus one if it ascends; the comparisons in the first
/// block; then each entry's distance and comparisons.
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

impl Worklist {
    pub fn words(&self) -> &[u32] {
        &self.words[..HEADER_WORDS + 2 * (self.words[0] as usize + 1)]
    }

    pub fn offset(&self) -> usize {
        self.words[1] as usize
    }

    pub fn ascending(&self) -> bool {
        self.words[2] & 1 == 1
    }

    /// Comparisons made since the direction last reversed.
    pub fn since_flip(&self) -> usize {
        ((self.words[2] | self.words[3] << 16) >> 1) as usize
    }

    pub fn first_block(&self) -> usize {
        self.words[4] as usize
    }

    /// `(distance, comparisons)` pairs.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (usize, usize)> {
        (0..self.words[0] as usize + 1).map(|entry| self.entry(entry))
    }

    fn entry(&self, entry: usize) -> (usize, usize) {
        (
            self.words[HEADER_WORDS + 2 * entry] as usize,
            self.words[HEADER_WORDS + 2 * entry + 1] as usize,
        )
    }

    /// Walks the list as a worker does.
    #[inline(always)]
    pub fn for_each_stretch(&self, flip: usize, mut visit: impl FnMut(Stretch)) {
        let (mut left, mut ascending, mut until_flip) =
            (self.offset(), self.ascending(), flip - self.since_flip());
        let mut block = self.first_block();
        for entry in 0..self.words[0] as usize + 1 {
            let (distance, mut remaining) = self.entry(entry);
            while remaining > 0 {
                let len = block.min(distance).min(remaining);
                visit(Stretch { left, len, distance, ascending });
                (left, remaining, until_flip, block) =
                    (left + len + distance, remaining - len, until_flip - len, usize::MAX);
                if until_flip == 0 {
                    (ascending, until_flip) = (!ascending, flip);
                }
            }
        }
    }
}

impl Round {
    /// The worklist of each worker that has work, on the tile that makes these comparisons.
    #[inline(always)]
    pub fn for_each_worklist(&self, own: Range<usize>, mut visit: impl FnMut(&Worklist)) {
        // 32-bit division is much the faster, and every count here fits.
        let (distance, flip) = (self.arrangement.distance as u32, self.flip as u32);
        let (first, all) = (own.start as u32, own.len() as u32);
        let head = (distance - first % distance).min(all);
        let tail = (all - head) % distance;
        // Each run's end, and its distance on the tile.
        let runs = [(head, head), (all - tail, distance), (all, tail)];
        let each = all.div_ceil(WORKERS as u32);
        let (mut list, mut done, mut run, mut run_start) = (Worklist::default(), 0, 0, 0);
        while done < all {
            let end = (done + each).min(all);
            let mut entries = 0;
            while done < end {
                while runs[run].0 <= done {
                    (run_start, run) = (runs[run].0, run + 1);
                }
                let (run_end, local_distance) = runs[run];
                let comparisons = run_end.min(end) - done;
                if entries == 0 {
                    let in_block = (done - run_start) % local_distance;
                    let (flips, since_flip) = ((first + done) / flip, (first + done) % flip);
                    let packed = since_flip << 1 | (u32::from(self.ascending) ^ flips & 1);
                    let [_, offset, low, high, first_block, ..] = &mut list.words;
                    (*offset, *low, *high) = (2 * done - in_block, packed & 0xffff, packed >> 16);
                    *first_block = (local_distance - in_block).min(comparisons);
                }
                list.words[0] = entries as u32;
                list.words[HEADER_WORDS + 2 * entries] = local_distance;
                list.words[HEADER_WORDS + 2 * entries + 1] = comparisons;
                entries += 1;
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
