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
        let mut most = grains.div_ceil(self.max_parts).min(self.max_per_part / self.grain);
        if self.min_per_part > 0 {
            most =
                most.max(grains.div_ceil((grains / self.min_per_part.div_ceil(self.grain)).max(1)));
        }
        let parts = grains.div_ceil(most.max(1));
        let edge = move |part| even_cut(grains, part, parts).saturating_mul(self.grain).min(total);
        (0..parts).map(move |part| edge(part)..edge(part + 1))
    }

    /// For each part, the pieces that it takes of items with these sizes: `(item, range within it)`.
    pub fn items(self, sizes: &[usize]) -> Vec<Vec<(usize, Range<usize>)>> {
        let longest = self.max_per_region / self.grain * self.grain;
        let (mut item, mut used) = (0, 0);
        let take = |chunk: Range<usize>| {
            let (mut pieces, mut wanted) = (Vec::new(), chunk.len());
            while wanted > 0 {
                if used == sizes[item] {
                    (item, used) = (item + 1, 0);
                }
                let len = wanted.min(longest).min(sizes[item] - used);
                pieces.push((item, used..used + len));
                used += len;
                wanted -= len;
            }
            pieces
        };
        self.chunks(sizes.iter().sum()).map(take).collect()
    }

    /// For each part, its pieces of `regions`. Touching regions are not joined.
    pub fn regions(self, regions: &[Range<usize>]) -> Vec<Vec<Range<usize>>> {
        let sizes: Vec<_> = regions.iter().map(Range::len).collect();
        let place = |(item, piece): (usize, Range<usize>)| {
            regions[item].start + piece.start..regions[item].start + piece.end
        };
        self.items(&sizes).into_iter().map(|part| part.into_iter().map(place).collect()).collect()
    }
}
