//! Lists of half-open ranges.

use crate::core::ipu::Tile;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;

/// Appends a range, extending the last one if the two touch.
pub fn push(ranges: &mut Vec<Range<usize>>, range: Range<usize>) {
    if range.is_empty() {
        return;
    }
    match ranges.last_mut() {
        Some(last) if last.end == range.start => last.end = range.end,
        _ => ranges.push(range),
    }
}

/// Sorted, with touching or overlapping ranges joined and empty ones dropped.
pub fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    ranges
}

pub fn of_tiles(tiles: impl IntoIterator<Item = Tile>) -> Vec<Range<usize>> {
    merged(tiles.into_iter().map(|tile| tile.index()..tile.index() + 1).collect())
}

pub fn total(ranges: &[Range<usize>]) -> usize {
    ranges.iter().map(Range::len).sum()
}

/// What two ranges share. If that is nothing, it is an empty range at the later start.
pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

/// Undoes a shuffle: for each range by ascending start, where it lies once they are joined in the
/// given order.
pub fn unshuffling(ranges: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut places_by_start = Vec::with_capacity(ranges.len());
    let mut joined = 0;
    for range in ranges {
        places_by_start.push((range.start, joined..joined + range.len()));
        joined += range.len();
    }
    places_by_start.sort_by_key(|&(start, _)| start);
    places_by_start.into_iter().map(|(_, places)| places).collect()
}

/// The longest ranges over which the same tiles take part, in order, each with its tiles in order.
/// `held` has each tile's ranges, from tile 0, sorted and merged.
///
/// ```text
/// tile 0    x x x x . . . .
/// tile 1    . . x x x . . x      0..2 [0], 2..4 [0, 1], 4..5 [1], 7..8 [1]
/// ```
pub fn coverage(held: &[Vec<Range<usize>>]) -> impl Iterator<Item = (Range<usize>, Vec<Tile>)> {
    let first_edge =
        |(tile, own): (usize, &Vec<Range<usize>>)| Some(edge(own.first()?.start, tile));
    EdgeScan {
        held,
        ranges_passed: vec![0; held.len()],
        edges: held.iter().enumerate().filter_map(first_edge).collect(),
        holders: Vec::new(),
    }
}

/// Passes the starts and ends of every tile's ranges, from the lowest up.
struct EdgeScan<'a> {
    held: &'a [Vec<Range<usize>>],
    /// By tile.
    ranges_passed: Vec<usize>,
    /// Only each tile's next edge waits here, so memory does not grow with the ranges.
    edges: BinaryHeap<Reverse<Edge>>,
    /// The tiles that are within one of their ranges, in order.
    holders: Vec<Tile>,
}

/// Where one of a tile's ranges starts or ends.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    at: usize,
    tile: usize,
}

fn edge(at: usize, tile: usize) -> Reverse<Edge> {
    Reverse(Edge { at, tile })
}

impl EdgeScan<'_> {
    fn next_edge(&self) -> Option<usize> {
        self.edges.peek().map(|Reverse(edge)| edge.at)
    }

    /// Passes the lowest edge, and puts its tile's next edge in its place.
    fn pass_edge(&mut self) {
        let Some(mut lowest) = self.edges.peek_mut() else { return };
        let tile = lowest.0.tile;
        let passed = &mut self.ranges_passed[tile];
        match self.holders.binary_search(&Tile::new(tile)) {
            Ok(place) => {
                self.holders.remove(place);
                *passed += 1;
                match self.held[tile].get(*passed) {
                    Some(next) => *lowest = edge(next.start, tile),
                    None => _ = PeekMut::pop(lowest),
                }
            }
            Err(place) => {
                self.holders.insert(place, Tile::new(tile));
                *lowest = edge(self.held[tile][*passed].end, tile);
            }
        }
    }
}

impl Iterator for EdgeScan<'_> {
    type Item = (Range<usize>, Vec<Tile>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.next_edge()?;
            self.pass_edge();
            let end = self.next_edge()?;
            if end > start && !self.holders.is_empty() {
                return Some((start..end, self.holders.clone()));
            }
        }
    }
}

/// From the start of the first of some sorted ranges to the end of the last.
pub fn extent(sorted: &[Range<usize>]) -> Range<usize> {
    sorted.first().zip(sorted.last()).map_or(0..0, |(first, last)| first.start..last.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_joins_what_touches_or_overlaps() {
        assert_eq!(merged(vec![7..9, 3..3, 0..4, 1..2, 4..5]), [0..5, 7..9]);
    }

    #[test]
    fn unshuffling_finds_where_each_range_went() {
        assert_eq!(unshuffling(&[5..7, 0..1, 1..5]), [2..3, 3..7, 0..2]);
    }

    #[test]
    fn coverage_is_cut_wherever_a_tile_comes_or_goes() {
        let held = [vec![0..4, 8..9], vec![2..5, 7..8], vec![]];
        let numbers = |tiles: Vec<Tile>| tiles.into_iter().map(Tile::index).collect::<Vec<_>>();
        let found: Vec<_> = coverage(&held).map(|(range, tiles)| (range, numbers(tiles))).collect();
        let expected = [
            (0..2, vec![0]),
            (2..4, vec![0, 1]),
            (4..5, vec![1]),
            (7..8, vec![1]),
            (8..9, vec![0]),
        ];
        assert_eq!(found, expected);
    }
}
