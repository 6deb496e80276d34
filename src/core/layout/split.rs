//! How PopLibs deals elements out to tiles or workers.

use std::ops::Range;

/// Where part `part` of `parts` begins when `total` things are cut as evenly as rounding down allows.
pub fn even_cut(total: usize, part: usize, parts: usize) -> usize {
    (total as u64 * part as u64 / parts as u64) as usize
}

/// Sizes that differ by at most one, larger first.
pub fn balanced_partition(total: usize, parts: usize) -> impl Iterator<Item = usize> {
    (0..parts).map(move |part| total / parts + usize::from(part < total % parts))
}

/// Deals work out in whole grains, to as few parts as keep the largest part smallest (`splitRegions`).
#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub grain: usize,
    pub max_parts: usize,
    /// Overrides both `max_parts` and `max_per_part`.
    pub min_per_part: usize,
    /// Overrides `max_parts`.
    pub max_per_part: usize,
    pub max_per_region: usize,
}

impl Split {
    pub fn new(grain: usize, max_parts: usize) -> Self {
        Self {
            grain,
            max_parts,
            min_per_part: 0,
            max_per_part: usize::MAX,
            max_per_region: usize::MAX,
        }
    }

    pub fn at_least(self, min_per_part: usize) -> Self {
        Self { min_per_part, ..self }
    }

    /// The chunk of `total` joined elements that each part gets.
    pub fn chunks(self, total: usize) -> impl Iterator<Item = Range<usize>> {
        let grains = total.div_ceil(self.grain);
        let parts = self.parts(grains);
        let edge = move |part| even_cut(grains, part, parts).saturating_mul(self.grain).min(total);
        (0..parts).map(move |part| edge(part)..edge(part + 1))
    }

    /// How many parts this many grains are dealt to.
    fn parts(self, grains: usize) -> usize {
        let over_all_parts = grains.div_ceil(self.max_parts);
        let mut grains_per_part = over_all_parts.min(self.max_per_part / self.grain);
        if self.min_per_part > 0 {
            let fewest_grains = self.min_per_part.div_ceil(self.grain);
            let parts_filled = (grains / fewest_grains).max(1);
            grains_per_part = grains_per_part.max(grains.div_ceil(parts_filled));
        }
        grains.div_ceil(grains_per_part.max(1))
    }

    /// For each part, what it takes of items with these sizes: `(item, range within it)`.
    pub fn items(self, sizes: &[usize]) -> Vec<Vec<(usize, Range<usize>)>> {
        let longest = self.max_per_region / self.grain * self.grain;
        let mut parts = Vec::new();
        let mut item = 0;
        // How much of that item has been dealt.
        let mut dealt = 0;
        for chunk in self.chunks(sizes.iter().sum()) {
            let mut taken = Vec::new();
            let mut wanted = chunk.len();
            while wanted > 0 {
                if dealt == sizes[item] {
                    item += 1;
                    dealt = 0;
                }
                let len = wanted.min(longest).min(sizes[item] - dealt);
                taken.push((item, dealt..dealt + len));
                dealt += len;
                wanted -= len;
            }
            parts.push(taken);
        }
        parts
    }

    /// For each part, what it takes of `regions`. Touching regions are not joined.
    pub fn regions(self, regions: &[Range<usize>]) -> Vec<Vec<Range<usize>>> {
        let sizes: Vec<_> = regions.iter().map(Range::len).collect();
        let in_region = |(item, within): (usize, Range<usize>)| {
            let start = regions[item].start;
            start + within.start..start + within.end
        };
        let parts = self.items(&sizes).into_iter();
        parts.map(|taken| taken.into_iter().map(in_region).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(split: Split, total: usize) -> Vec<usize> {
        split.chunks(total).map(|chunk| chunk.len()).collect()
    }

    #[test]
    fn a_part_that_would_not_shrink_the_largest_goes_unused() {
        assert_eq!(sizes(Split::new(1, 4), 9), [3, 3, 3]);
        assert_eq!(sizes(Split::new(4, 3), 18), [4, 8, 6]);
        assert!(sizes(Split::new(4, 3), 0).is_empty());
    }

    #[test]
    fn the_minimum_overrides_the_maximum_which_overrides_the_parts() {
        let capped = Split { max_per_part: 3, ..Split::new(1, 2) };
        assert_eq!(sizes(capped, 12), [3, 3, 3, 3]);
        assert_eq!(sizes(capped.at_least(4), 12), [4, 4, 4]);
    }

    #[test]
    fn a_part_may_take_from_several_regions() {
        let parts = Split::new(1, 2).regions(&[0..3, 3..4, 10..14]);
        assert_eq!(parts[0], [0..3, 3..4]);
        assert_eq!(parts[1].iter().cloned().flatten().collect::<Vec<_>>(), [10, 11, 12, 13]);
    }
}
