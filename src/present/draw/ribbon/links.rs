//! Each call as a link of the chain: the tensors that it is drawn from, and those that it makes.

use crate::core::index::{CallIndex, StepNumber};
use crate::core::study::{Site, Study};
use itertools::Itertools;
use std::cmp::Reverse;
use std::ops::Range;

pub struct Link<'a> {
    pub call: CallIndex,
    pub steps: Range<StepNumber>,
    /// The chief input of each of its operations.
    pub from: Vec<Site<'a>>,
    pub results: Vec<Site<'a>>,
    /// Whether the call before has made those inputs, so that they need not be drawn again.
    pub is_joined: bool,
}

impl Link<'_> {
    /// How many columns of tensors it adds to the link before it.
    fn columns(&self) -> usize {
        if self.is_joined { 1 } else { 2 }
    }
}

pub fn links(study: &Study, calls: Range<CallIndex>) -> Vec<Link<'_>> {
    let program = &study.program;
    let mut links: Vec<Link> = Vec::new();
    for call in (calls.start.0..calls.end.0).map(CallIndex) {
        let made = program.groups_of(call).flat_map(|(group, _)| study.results_of(group));
        let (copies, others): (Vec<_>, Vec<_>) = made.partition(|result| result.is_copy());
        let results = if others.is_empty() { copies } else { others };
        let before = links.last().map_or(&[][..], |link| &link.results);
        let is_at_hand = |input: Site| before.iter().any(|it| it.tensor() == input.tensor());
        let from = results.iter().map(|&result| chief_input(result, is_at_hand));
        let from = from.unique_by(|input| input.tensor()).collect_vec();
        let is_joined = from.iter().all(|&input| is_at_hand(input));
        links.push(Link {
            call,
            steps: program.call(call).steps.clone(),
            from,
            results,
            is_joined,
        });
    }
    links
}

/// The smallest input that an earlier call has made, because that is what must be sent back out.
/// If all the inputs are given, it is the largest.
fn chief_input<'a>(result: Site<'a>, is_at_hand: impl Fn(Site) -> bool) -> Site<'a> {
    let made = result.inputs().filter(|input| !input.is_given());
    let smallest = made.min_by_key(|&input| (input.elements(), !is_at_hand(input)));
    let largest = || result.inputs().min_by_key(|input| Reverse(input.elements()));
    smallest.or_else(largest).unwrap_or(result.input(0))
}

/// The run of links that holds a call, if a run may have only so many columns of tensors.
pub fn page(links: &[Link], call: CallIndex, most_columns: usize) -> Range<usize> {
    let mut start = 0;
    let mut columns = 0;
    for (index, link) in links.iter().enumerate() {
        columns += if index > start { link.columns() } else { 2 };
        if columns > most_columns && index > start {
            if link.call > call {
                return start..index;
            }
            start = index;
            columns = 2;
        }
    }
    // The last page reaches back as far as there is room.
    let width = |first: usize| 2 + links[first + 1..].iter().map(Link::columns).sum::<usize>();
    let fitting = (0..start).rev().take_while(|&first| width(first) <= most_columns);
    fitting.last().unwrap_or(start)..links.len()
}

/// How long a row is, from 0 for one value to 1 for the longest, on a logarithmic scale.
pub fn fullness(len: usize, longest: usize) -> f64 {
    libm::log(len.max(1) as f64) / libm::log(longest.max(2) as f64)
}
