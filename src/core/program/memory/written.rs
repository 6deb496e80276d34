//! Which cells of a variable have been written.

use std::ops::Range;

const BITS: usize = u64::BITS as usize;

/// A bit for each cell.
#[derive(Clone, Debug)]
pub struct Written {
    words: Vec<u64>,
}

impl Written {
    pub fn none_of(cells: usize) -> Self {
        Self { words: vec![0; cells.div_ceil(BITS)] }
    }

    pub fn mark(&mut self, mut cells: Range<usize>) {
        while cells.start < cells.end {
            let word = cells.start / BITS;
            self.words[word] |= first_word_of(&cells);
            cells.start = (word + 1) * BITS;
        }
    }

    /// The first of these cells that has not been written.
    pub fn first_gap(&self, mut cells: Range<usize>) -> Option<usize> {
        while cells.start < cells.end {
            let word = cells.start / BITS;
            let gaps = !self.words[word] & first_word_of(&cells);
            if gaps != 0 {
                return Some(word * BITS + gaps.trailing_zeros() as usize);
            }
            cells.start = (word + 1) * BITS;
        }
        None
    }
}

/// The bits of those cells that share a word with the first. There must be at least one.
fn first_word_of(cells: &Range<usize>) -> u64 {
    let count = (cells.end - cells.start).min(BITS);
    u64::MAX >> (BITS - count) << (cells.start % BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_marked_cells_are_written() {
        const CELLS: usize = 200;
        for start in 0..CELLS {
            for end in start..=CELLS {
                let mut written = Written::none_of(CELLS);
                written.mark(start..end);
                assert_eq!(written.first_gap(start..end), None);
                assert_eq!(written.first_gap(start..CELLS), (end < CELLS).then_some(end));
                let marked = written.words.iter().map(|word| word.count_ones() as usize);
                assert_eq!(marked.sum::<usize>(), end - start);
            }
        }
    }
}
