use std::ops::Range;

/// Reads an index as digits, and weighs each digit by a stride.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexMap {
    /// `(size, stride)`, innermost first, with neighbours joined wherever they count as one.
    axes: Vec<(usize, usize)>,
}

impl IndexMap {
    /// Takes `(size, stride)` pairs, innermost first.
    pub fn new(axes: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut joined: Vec<(usize, usize)> = Vec::new();
        for (size, stride) in axes.into_iter().filter(|&(size, _)| size > 1) {
            match joined.last_mut() {
                Some(inner) if inner.0 * inner.1 == stride => inner.0 *= size,
                _ => joined.push((size, stride)),
            }
        }
        Self { axes: joined }
    }

    pub fn axes(&self) -> &[(usize, usize)] {
        &self.axes
    }

    pub fn is_identity(&self) -> bool {
        matches!(self.axes[..], [] | [(_, 1)])
    }

    pub fn at(&self, mut index: usize) -> usize {
        let mut mapped = 0;
        for &(size, stride) in &self.axes {
            mapped += index % size * stride;
            index /= size;
        }
        mapped
    }

    /// The image of `range` in order, as `(first, step, count)` progressions.
    pub fn progressions(&self, range: Range<usize>) -> impl Iterator<Item = (usize, usize, usize)> {
        let (size, step) = self.axes.first().copied().unwrap_or((1, 1));
        let mut at = range.start;
        std::iter::from_fn(move || {
            let count = (size - at % size).min(range.end.checked_sub(at).filter(|&left| left > 0)?);
            at += count;
            Some((self.at(at - count), step, count))
        })
    }

    /// The image of `range` in order, as runs of consecutive indices.
    pub fn runs(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.progressions(range).flat_map(|(first, step, count)| {
            let (runs, len) = if step == 1 { (1, count) } else { (count, 1) };
            (0..runs).map(move |i| first + i * step..first + i * step + len)
        })
    }

    /// The permutation that undoes this one.
    pub fn inverse(&self) -> Self {
        let mut axes = vec![(0, 0); self.axes.len()];
        let mut place = 1;
        for &(size, stride) in &self.axes {
            axes[self.axes.iter().filter(|other| other.1 < stride).count()] = (size, place);
            place *= size;
        }
        Self::new(axes)
    }

    /// This permutation and then `next`, if their digits nest so that one map can do both.
    pub fn then(&self, next: &Self) -> Option<Self> {
        let mut axes = Vec::new();
        for &(size, stride) in &self.axes {
            let (low, high) = (stride, stride * size);
            let mut place = 1;
            for &(next_size, next_stride) in &next.axes {
                let (from, to) = (low.max(place), high.min(place * next_size));
                if from < to {
                    if from % low != 0 || to % from != 0 || high % to != 0 || from % place != 0 {
                        return None;
                    }
                    axes.push((to / from, from / place * next_stride));
                }
                place *= next_size;
            }
        }
        Some(Self::new(axes))
    }
}
