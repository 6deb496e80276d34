//! Maps from one index space to another, such as a `dimShuffle`, held as strides and not as lists.

use super::mask::Mask;
use std::ops::Range;
use std::sync::Arc;

/// Reads an index as digits, and weighs each digit by a stride.
///
/// ```text
/// axes (size 2, stride 3), (size 3, stride 1): a transposition of 3 rows of 2
///
/// index    0 1 2 3 4 5
/// mapped   0 3 1 4 2 5
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexMap {
    /// `(size, stride)`, innermost first, with neighbours joined wherever they count as one.
    axes: Vec<(usize, usize)>,
    /// If there are any, it has no axes of its own, but is made of these maps.
    pieces: Option<Pieces>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Pieces {
    EndToEnd(Arc<[JoinedMap]>),
    /// The second maps the image of the first.
    Chain(Arc<[IndexMap; 2]>),
    /// From a kept index's rank to its image.
    FromRank(Arc<Masked>),
    /// From the image of a kept index to that index's rank.
    ToRank(Arc<Masked>),
}

/// A map of the indices that a mask keeps, and its inverse.
#[derive(Debug, PartialEq, Eq)]
struct Masked {
    mask: Arc<Mask>,
    to_image: IndexMap,
    from_image: IndexMap,
}

/// Equally spaced indices, as `(first, step, count)`.
type Progression = (usize, usize, usize);

/// One of several maps that are to lie end to end.
pub struct MapPart {
    /// How many indices it takes.
    pub len: usize,
    /// How far its image is from that of the next.
    pub image_len: usize,
    pub map: IndexMap,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct JoinedMap {
    start: usize,
    image_start: usize,
    map: IndexMap,
}

impl IndexMap {
    /// Takes `(size, stride)` pairs, innermost first.
    pub fn new(axes: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut joined: Vec<(usize, usize)> = Vec::new();
        for (size, stride) in axes.into_iter().filter(|&(size, _)| size > 1) {
            match joined.last_mut() {
                Some((inner_size, inner_stride)) if *inner_size * *inner_stride == stride => {
                    *inner_size *= size;
                }
                _ => joined.push((size, stride)),
            }
        }
        Self { axes: joined, pieces: None }
    }

    /// From an element of `full` to the element of `part` that NumPy's broadcasting gives it.
    pub fn broadcast(full: &[usize], part: &[usize]) -> Self {
        let own = part.iter().zip(super::shape::strides(part)).rev();
        let strides = own.map(|(&size, stride)| if size == 1 { 0 } else { stride });
        Self::new(full.iter().rev().copied().zip(strides.chain(std::iter::repeat(0))))
    }

    /// Each part maps its own stretch of indices into its own stretch of the image.
    pub fn end_to_end(parts: impl IntoIterator<Item = MapPart>) -> Self {
        let mut sections = Vec::new();
        let mut start = 0;
        let mut image_start = 0;
        for MapPart { len, image_len, map } in parts {
            sections.push(JoinedMap { start, image_start, map });
            start += len;
            image_start += image_len;
        }
        Self::of(Pieces::EndToEnd(sections.into()))
    }

    /// This map and then `next`, as two steps. Unlike [`Self::then`], it suits any two maps.
    pub fn chain(&self, next: &Self) -> Self {
        Self::of(Pieces::Chain(Arc::new([self.clone(), next.clone()])))
    }

    /// The permutation that takes `n` to the image of the `n`th index that a mask keeps.
    pub(super) fn of_kept(mask: Arc<Mask>, to_image: Self, from_image: Self) -> Self {
        Self::of(Pieces::FromRank(Arc::new(Masked { mask, to_image, from_image })))
    }

    fn of(pieces: Pieces) -> Self {
        Self { axes: Vec::new(), pieces: Some(pieces) }
    }

    pub fn axes(&self) -> &[(usize, usize)] {
        &self.axes
    }

    /// How many indices make a whole turn of each axis but the outermost. It is `None` for a map
    /// that is made of other maps.
    pub fn periods(&self) -> Option<Vec<usize>> {
        let period = |turned: usize| self.axes[..turned].iter().map(|&(size, _)| size).product();
        self.pieces.is_none().then(|| (1..self.axes.len()).map(period).collect())
    }

    pub fn is_identity(&self) -> bool {
        let stays =
            |section: &JoinedMap| section.start == section.image_start && section.map.is_identity();
        match &self.pieces {
            None => matches!(self.axes[..], [] | [(_, 1)]),
            Some(Pieces::EndToEnd(sections)) => sections.iter().all(stays),
            Some(_) => false,
        }
    }

    pub fn at(&self, mut index: usize) -> usize {
        if self.pieces.is_some() {
            let (mapped, ..) = self.leading_image((index, 1, 1));
            return mapped;
        }
        let mut mapped = 0;
        for &(size, stride) in &self.axes {
            mapped += index % size * stride;
            index /= size;
        }
        mapped
    }

    /// The image of `range` in order, as `(first, step, count)` progressions: one for each turn of
    /// the innermost axis.
    pub fn progressions(&self, range: Range<usize>) -> impl Iterator<Item = Progression> {
        let mut rest = range;
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let (first, step, count) = self.leading_image((rest.start, 1, rest.len()));
            rest.start += count;
            Some((first, step, count))
        })
    }

    /// The image of as many of a progression's first indices as stay equally spaced.
    fn leading_image(&self, indices: Progression) -> Progression {
        let (first, step, count) = indices;
        match &self.pieces {
            None => self.leading_image_along_axis(indices),
            Some(Pieces::Chain(maps)) => maps[1].leading_image(maps[0].leading_image(indices)),
            Some(Pieces::FromRank(masked)) => {
                let start = masked.mask.select(first);
                let together = if step == 1 { masked.mask.next_padding(start) - start } else { 1 };
                masked.to_image.leading_image((start, 1, together.min(count)))
            }
            Some(Pieces::ToRank(masked)) => {
                let (start, step, count) = masked.from_image.leading_image(indices);
                (masked.mask.rank(start), 1, if step == 1 { count } else { 1 })
            }
            Some(Pieces::EndToEnd(sections)) => {
                let later = sections.partition_point(|section| section.start <= first);
                let JoinedMap { start, image_start, map } = &sections[later - 1];
                let (mapped, step, count) = map.leading_image((first - start, step, count));
                (image_start + mapped, step, count)
            }
        }
    }

    /// Indices stay equally spaced while only one of their digits changes.
    fn leading_image_along_axis(&self, (first, step, count): Progression) -> Progression {
        let mapped = self.at(first);
        if step == 0 {
            return (mapped, 0, count);
        }
        let mut worth = 1;
        for &(size, stride) in &self.axes {
            let digits = step / worth;
            if (1..size).contains(&digits) && step.is_multiple_of(worth) {
                let left_in_turn = (size - first / worth % size).div_ceil(digits);
                return (mapped, digits * stride, left_in_turn.min(count));
            }
            worth *= size;
        }
        (mapped, 1, 1)
    }

    /// The image of `range` in order, as runs of consecutive indices.
    pub fn runs(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.progressions(range).flat_map(|(first, step, count)| {
            let (runs, len) = if step == 1 { (1, count) } else { (count, 1) };
            (0..runs).map(move |run| {
                let start = first + run * step;
                start..start + len
            })
        })
    }

    /// The length of the first run of indices that stay consecutive when they are mapped.
    pub fn run_length(&self) -> usize {
        self.runs(0..usize::MAX).next().map_or(1, |run| run.len())
    }

    /// The permutation that undoes this one.
    pub fn inverse(&self) -> Self {
        let inverse = |section: &JoinedMap| JoinedMap { map: section.map.inverse(), ..*section };
        match &self.pieces {
            Some(Pieces::EndToEnd(sections)) => {
                return Self::of(Pieces::EndToEnd(sections.iter().map(inverse).collect()));
            }
            Some(Pieces::Chain(maps)) => return maps[1].inverse().chain(&maps[0].inverse()),
            Some(Pieces::FromRank(masked)) => return Self::of(Pieces::ToRank(masked.clone())),
            Some(Pieces::ToRank(masked)) => return Self::of(Pieces::FromRank(masked.clone())),
            None => {}
        }
        // The inverse reads its digits in order of this map's strides, and weighs each by what
        // that digit is worth in this map's own index.
        let mut axes = vec![(0, 0); self.axes.len()];
        let mut worth = 1;
        for &(size, stride) in &self.axes {
            let axes_within = self.axes.iter().filter(|&&(_, other)| other < stride).count();
            axes[axes_within] = (size, worth);
            worth *= size;
        }
        Self::new(axes)
    }

    /// This map and then `next`, if their digits nest so that one map can do both.
    ///
    /// Between the two maps, a digit covers the weights from its own up to that times its size.
    /// Each overlap of a digit that this map writes with one that `next` reads is a digit of the
    /// result, so long as it divides both evenly.
    pub fn then(&self, next: &Self) -> Option<Self> {
        if self.pieces.is_some() || next.pieces.is_some() {
            return None;
        }
        let mut axes = Vec::new();
        for &(size, stride) in &self.axes {
            if stride == 0 {
                axes.push((size, 0));
                continue;
            }
            let written = stride..stride * size;
            let mut worth = 1;
            for &(next_size, next_stride) in &next.axes {
                let read = worth..worth * next_size;
                worth = read.end;
                let shared = super::ranges::overlap(&written, &read);
                if shared.is_empty() {
                    continue;
                }
                let nests = shared.start.is_multiple_of(written.start)
                    && shared.start.is_multiple_of(read.start)
                    && shared.end.is_multiple_of(shared.start)
                    && written.end.is_multiple_of(shared.end);
                if !nests {
                    return None;
                }
                axes.push((shared.end / shared.start, shared.start / read.start * next_stride));
            }
        }
        Some(Self::new(axes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_end_to_end_keep_to_their_own_stretches() {
        let transposed = MapPart { len: 6, image_len: 6, map: IndexMap::new([(2, 3), (3, 1)]) };
        let plain = |len| MapPart { len, image_len: len, map: IndexMap::new([(len, 1)]) };
        let joined = IndexMap::end_to_end([plain(1), transposed, plain(3)]);
        let images: Vec<_> = joined.runs(0..10).flatten().collect();
        assert_eq!(images, [0, 1, 4, 2, 5, 3, 6, 7, 8, 9]);
        assert!((0..10).all(|index| joined.inverse().at(joined.at(index)) == index));
        assert!(!joined.is_identity());
    }
    use crate::core::layout::StorageView;
    use itertools::{Itertools, iproduct};

    const ELEMENTS: usize = 24;

    fn image(map: &IndexMap) -> Vec<usize> {
        (0..ELEMENTS).map(|index| map.at(index)).collect()
    }

    /// Every shuffle of several shapes.
    fn permutations() -> Vec<IndexMap> {
        let shapes = [[2, 3, 4], [4, 1, 6], [3, 8, 1], [2, 2, 6]];
        let shuffles = iproduct!(shapes, (0..3).permutations(3));
        shuffles.map(|(shape, shuffle)| StorageView::new(&shape, &shuffle).to_stored).collect()
    }

    #[test]
    fn the_diagram_is_a_transposition() {
        let map = IndexMap::new([(2, 3), (3, 1)]);
        assert_eq!(map.runs(0..6).flatten().collect_vec(), [0, 3, 1, 4, 2, 5]);
        assert_eq!(map.progressions(1..5).collect_vec(), [(3, 3, 1), (1, 3, 2), (2, 3, 1)]);
    }

    #[test]
    fn axes_that_count_as_one_are_joined() {
        assert!(IndexMap::new([(2, 1), (1, 7), (3, 2)]).is_identity());
    }

    #[test]
    fn runs_and_inverses_agree_with_mapping_each_index() {
        for map in permutations() {
            assert_eq!(map.runs(5..19).flatten().collect_vec(), image(&map)[5..19]);
            let inverse = map.inverse();
            assert!(image(&map).into_iter().map(|index| inverse.at(index)).eq(0..ELEMENTS));
        }
    }

    #[test]
    fn two_maps_become_one_only_where_that_is_the_same() {
        let mut refused = 0;
        for (first, next) in iproduct!(permutations(), permutations()) {
            let in_turn = image(&first).into_iter().map(|index| next.at(index)).collect_vec();
            assert_eq!(first.chain(&next).runs(0..ELEMENTS).flatten().collect_vec(), in_turn);
            match first.then(&next) {
                Some(both) => assert_eq!(image(&both), in_turn, "{first:?} then {next:?}"),
                None => refused += 1,
            }
            assert!(first.then(&first.inverse()).is_some_and(|both| both.is_identity()));
        }
        assert!(refused > 0);
    }
}
