//! Lists of half-open ranges.

use crate::ipu::Tile;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Appends a range, extending the last one if the two touch.
pub fn push(ranges: &mut Vec<Range<usize>>, range: Range<usize>) {
    match ranges.last_mut() {
        _ if range.is_empty() => {}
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

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

/// Undoes a shuffle: for each range by ascending start, where it lies once they are joined in the given order.
pub fn unshuffling(ranges: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut end = 0;
    let mut joined: Vec<_> = ranges
        .iter()
        .map(|range| {
            end += range.len();
            (range.start, end - range.len()..end)
        })
        .collect();
    joined.sort_by_key(|&(start, _)| start);
    joined.into_iter().map(|(_, place)| place).collect()
}

/// The longest ranges over which the same tiles take part, in order, each with its tiles in order.
/// `held` has each tile's ranges, from tile 0, sorted and merged.
pub fn coverage(held: &[Vec<Range<usize>>]) -> impl Iterator<Item = (Range<usize>, Vec<Tile>)> {
    // Only each tile's next edge waits in the heap, so memory does not grow with the ranges.
    let edge = |tile: usize, passed: usize| {
        let range = held[tile].get(passed / 2)?;
        Some(Reverse(([range.start, range.end][passed % 2], tile)))
    };
    let mut edges = BinaryHeap::new();
    (0..held.len()).filter_map(|tile| edge(tile, 0)).for_each(|first| edges.push(first));
    let (mut passed, mut open) = (vec![0; held.len()], Vec::new());
    std::iter::from_fn(move || {
        loop {
            let (at, tile) = edges.pop()?.0;
            match open.binary_search(&Tile::new(tile)) {
                Ok(place) => drop(open.remove(place)),
                Err(place) => open.insert(place, Tile::new(tile)),
            }
            passed[tile] += 1;
            edge(tile, passed[tile]).into_iter().for_each(|next| edges.push(next));
            let (next, _) = edges.peek()?.0;
            if next > at && !open.is_empty() {
                return Some((at..next, open.clone()));
            }
        }
    })
}
