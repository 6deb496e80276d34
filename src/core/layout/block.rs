//! Memory as a reduction reads it: runs of columns that repeat.

use std::ops::Range;

/// A stretch of memory in which a run of columns repeats end to end.
///
/// ```text
/// a a b b c c a a b b c c     pulse 2, three columns, repeats 2
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnBlock {
    pub start: usize,
    /// The columns' memory numbers.
    pub numbers: Range<usize>,
    /// How many values of one column lie together.
    pub pulse: usize,
    /// Always 1 for a single column, whose values are all one pulse.
    pub repeats: usize,
}

impl ColumnBlock {
    pub fn period(&self) -> usize {
        self.pulse * self.numbers.len()
    }

    pub fn end(&self) -> usize {
        self.start + self.period() * self.repeats
    }
}

/// Appends the block that comes next in memory. If it begins with the column that the last one
/// ended with, those two pulses are really one, which becomes a block of its own.
///
/// ```text
/// a b a b + b c b c     gives     a b | a | b b | c | b c
/// ```
pub fn push_block(blocks: &mut Vec<ColumnBlock>, next: ColumnBlock) {
    let shared = next.numbers.start;
    let Some(last) = blocks.pop_if(|last| last.numbers.end == shared + 1) else {
        return blocks.push(next);
    };
    let mut start = last.start;
    let mut push = |numbers, pulse, repeats| {
        let part = ColumnBlock { start, numbers, pulse, repeats };
        if part.end() > start {
            start = part.end();
            blocks.push(part);
        }
    };
    push(last.numbers.clone(), last.pulse, last.repeats - 1);
    push(last.numbers.start..shared, last.pulse, 1);
    push(shared..shared + 1, last.pulse + next.pulse, 1);
    push(shared + 1..next.numbers.end, next.pulse, 1);
    push(next.numbers, next.pulse, next.repeats - 1);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Joins blocks, given as columns, pulse and repeats, and spells out the result.
    fn joined(given: &[(Range<usize>, usize, usize)]) -> String {
        let mut blocks = Vec::new();
        for (numbers, pulse, repeats) in given.iter().cloned() {
            let start = blocks.last().map_or(0, ColumnBlock::end);
            push_block(&mut blocks, ColumnBlock { start, numbers, pulse, repeats });
        }
        assert!(blocks.windows(2).all(|pair| pair[0].end() == pair[1].start));
        let spelt = |block: &ColumnBlock| {
            let pulses = block.numbers.clone().map(|number| number.to_string().repeat(block.pulse));
            pulses.collect::<String>().repeat(block.repeats)
        };
        blocks.iter().map(spelt).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn pulses_of_one_column_that_touch_become_one() {
        assert_eq!(joined(&[(0..2, 1, 2), (1..3, 1, 2)]), "01 0 11 2 12");
        assert_eq!(joined(&[(4..5, 2, 1), (4..5, 1, 1), (4..6, 2, 1)]), "44444 55");
    }

    #[test]
    fn other_blocks_are_left_whole() {
        assert_eq!(joined(&[(0..2, 1, 2), (0..2, 2, 1)]), "0101 0011");
    }
}
