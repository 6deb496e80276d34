//! Which elements of a stored variable belong to a tensor, and which are padding.

use std::ops::Range;
use std::sync::Arc;

/// Runs of *kept* elements and repeats of smaller masks, with padding between them. A mask is
/// built from left to right, and its size does not depend on how often anything repeats.
///
/// ```text
/// x x x x x x x . x . x .     a run of 6, and then the mask `x .` three times
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mask {
    len: usize,
    kept: usize,
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Part {
    range: Range<usize>,
    kept_before: usize,
    /// The mask that repeats over the range, or `None` if the whole range is kept.
    pattern: Option<Arc<Mask>>,
}

impl Mask {
    pub fn push_padding(&mut self, len: usize) {
        self.len += len;
    }

    pub fn push_kept(&mut self, len: usize) {
        self.push_part(len, len, None);
    }

    pub fn push_repeated(&mut self, pattern: Arc<Self>, repeats: usize) {
        let len = pattern.len * repeats;
        let kept = pattern.kept * repeats;
        match &pattern.parts[..] {
            [] => self.push_padding(len),
            [only] if only.range.len() == pattern.len => {
                self.push_part(len, kept, only.pattern.clone());
            }
            _ => self.push_part(len, kept, Some(pattern)),
        }
    }

    fn push_part(&mut self, len: usize, kept: usize, pattern: Option<Arc<Self>>) {
        let range = self.len..self.len + len;
        match self.parts.last_mut() {
            _ if len == 0 => {}
            Some(last) if last.range.end == range.start && last.pattern == pattern => {
                last.range.end = range.end;
            }
            _ => self.parts.push(Part { range, kept_before: self.kept, pattern }),
        }
        self.len += len;
        self.kept += kept;
    }

    /// The elements of the stored variable, padding included.
    pub fn stored_len(&self) -> usize {
        self.len
    }

    /// How many runs of kept elements there are, at most.
    pub fn rough_runs(&self) -> usize {
        let runs = |part: &Part| match &part.pattern {
            Some(pattern) => part.range.len() / pattern.len * pattern.rough_runs(),
            None => 1,
        };
        self.parts.iter().map(runs).sum()
    }

    /// The place in `parts` of the last one that starts at or before an index.
    fn part_reaching(&self, index: usize) -> Option<usize> {
        self.parts.partition_point(|part| part.range.start <= index).checked_sub(1)
    }

    /// How many kept elements come before an index.
    pub fn rank(&self, index: usize) -> usize {
        let Some(place) = self.part_reaching(index) else { return 0 };
        let Part { range, kept_before, pattern } = &self.parts[place];
        let within = index.min(range.end) - range.start;
        let Some(pattern) = pattern else { return kept_before + within };
        kept_before + within / pattern.len * pattern.kept + pattern.rank(within % pattern.len)
    }

    /// The index of the kept element that has this rank.
    pub fn select(&self, rank: usize) -> usize {
        let later = self.parts.partition_point(|part| part.kept_before <= rank);
        let Part { range, kept_before, pattern } = &self.parts[later - 1];
        let within = rank - kept_before;
        let Some(pattern) = pattern else { return range.start + within };
        range.start + within / pattern.kept * pattern.len + pattern.select(within % pattern.kept)
    }

    /// The first index from `index` on that is kept, or else the end.
    pub fn next_kept(&self, index: usize) -> usize {
        let rank = self.rank(index);
        if rank < self.kept { self.select(rank) } else { self.len }
    }

    /// The first index from `index` on that is padding, or else the end.
    pub fn next_padding(&self, mut index: usize) -> usize {
        while let Some(place) = self.part_reaching(index)
            && let Part { range, pattern, .. } = &self.parts[place]
            && index < range.end
        {
            let Some(pattern) = pattern else {
                index = range.end;
                continue;
            };
            let within = (index - range.start) % pattern.len;
            let padding = pattern.next_padding(within);
            index += padding - within;
            if padding < pattern.len {
                break;
            }
        }
        index
    }

    /// Ranges of one length that have the same phase have their padding in the same places.
    ///
    /// A phase names the parts that hold the whole range, from the outermost in. It ends with the
    /// range's start in the innermost mask.
    pub fn phase(&self, range: Range<usize>) -> Vec<usize> {
        /// Stands for the start of a range that is all kept, where it makes no difference.
        const ANYWHERE: usize = usize::MAX;
        let holds_range = |&place: &usize| range.end <= self.parts[place].range.end;
        let Some(place) = self.part_reaching(range.start).filter(holds_range) else {
            return vec![range.start];
        };
        let part = &self.parts[place];
        let Some(pattern) = &part.pattern else { return vec![ANYWHERE] };
        let start = (range.start - part.range.start) % pattern.len;
        [vec![place], pattern.phase(start..start + range.len())].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_diagram_is_counted_both_ways() {
        let mut pair = Mask::default();
        pair.push_kept(1);
        pair.push_padding(1);
        let mut mask = Mask::default();
        mask.push_kept(6);
        mask.push_repeated(Arc::new(pair), 3);

        assert_eq!([0, 6, 7, 8, 9, 12].map(|index| mask.rank(index)), [0, 6, 7, 7, 8, 9]);
        assert_eq!([5, 6, 7, 8].map(|rank| mask.select(rank)), [5, 6, 8, 10]);
        assert_eq!([0, 7, 8].map(|index| mask.next_padding(index)), [7, 7, 9]);
        assert_eq!([0, 7, 11].map(|index| mask.next_kept(index)), [0, 8, 12]);
        assert_eq!(mask.phase(0..3), mask.phase(2..5));
        assert_eq!(mask.phase(6..9), mask.phase(8..11));
        assert_ne!(mask.phase(6..9), mask.phase(7..10));
    }
}
