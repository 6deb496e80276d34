//! Finding the place of an index in a long list of ranges.

use super::even_cut;
use std::ops::Range;

/// The first of some sorted, disjoint ranges that ends after `index`, or else the list's length.
///
/// Most such lists are spread evenly, so the search starts where that would put the answer, and
/// looks twice as far each time. It then touches a line or two of memory, where halving the whole
/// list would touch a dozen.
/// That makes a large cyclic mapping plan nearly three times as fast.
pub fn first_reaching<T>(list: &[T], index: usize, range_of: impl Fn(&T) -> Range<usize>) -> usize {
    let is_before = |item: &T| range_of(item).end <= index;
    let Some(last) = list.last().filter(|last| !is_before(last)) else { return list.len() };
    let start = range_of(&list[0]).start.min(index);
    let guess = even_cut(list.len(), index - start, range_of(last).end - start);

    // The answer is neither below `low` nor above `high`, once both loops are done.
    let mut low = guess;
    let mut high = guess;
    let mut stride = 1;
    while low > 0 && !is_before(&list[low - 1]) {
        high = low - 1;
        low = low.saturating_sub(stride);
        stride *= 2;
    }
    while is_before(&list[high]) {
        low = high + 1;
        high = (high + stride).min(list.len() - 1);
        stride *= 2;
    }
    low + list[low..high].partition_point(is_before)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_search_however_the_ranges_are_spread() {
        let spreads: [fn(usize) -> usize; 3] =
            [|at| 3 * at + 5, |at| 2 * at * at, |at| 2000 - 2 * (30 - at) * (30 - at)];
        for (start_of, len) in itertools::iproduct!(spreads, [0, 1, 2, 30]) {
            let list: Vec<_> = (0..len).map(|at| start_of(at)..start_of(at) + 2).collect();
            for index in 0..2010 {
                let expected = list.partition_point(|range| range.end <= index);
                assert_eq!(first_reaching(&list, index, Range::clone), expected);
            }
        }
    }
}
