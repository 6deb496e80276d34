//! Finding the planner's order of columns: wherever one column follows another in a tile's group,
//! the two are linked, and the chains that the links make are laid end to end.
//!
//! There can be millions of columns, so links are made between *segments*: runs of memory numbers
//! that no group's run starts or ends within, and which therefore always stay together.

use super::survey::Survey;
use crate::core::layout::{Columns, IndexMap};
use crate::core::problem::Result;
use crate::core::program::Graph;
use itertools::Itertools;
use std::ops::Range;

/// Memory numbers, in the order in which the tiles' groups chain them.
pub fn chain_memory_numbers(
    graph: &mut Graph,
    survey: &Survey,
    numbers_to_callers: &IndexMap,
) -> Result<Columns> {
    let segments = Segments::new(edges_of_runs(graph, survey)?, numbers_to_callers);
    let mut chains = Chains::unlinked(segments.len());
    survey.for_each_layout(graph, &mut |_, _, layout| {
        for group in &layout.groups {
            let in_order = group.columns.runs().iter().flat_map(|run| segments.within(run));
            for (segment, next) in in_order.tuple_windows() {
                chains.link(segment, next);
            }
        }
        Ok(())
    })?;

    let mut by_column: Vec<_> = (0..segments.len()).collect();
    by_column.sort_by_key(|&segment| numbers_to_callers.at(segments.numbers(segment).start));
    chains.open_loops(&by_column);
    let order: Columns = chains.in_order(&by_column).map(|each| segments.numbers(each)).collect();
    graph.usage.spend_ranges(order.runs().len())?;
    Ok(order)
}

/// The memory numbers at which any group's runs start or end, in no order and with some repeats.
fn edges_of_runs(graph: &mut Graph, survey: &Survey) -> Result<Vec<usize>> {
    /// Repeats are weeded out whenever the list has doubled, and grown by this much besides.
    const SLACK: usize = 1 << 16;
    let mut edges = Vec::new();
    let mut distinct = 0;
    survey.for_each_layout(graph, &mut |graph, _, layout| {
        let runs = layout.groups.iter().flat_map(|group| group.columns.runs());
        edges.extend(runs.flat_map(|run| [run.start, run.end]));
        if edges.len() > 2 * distinct + SLACK {
            sort_distinct(&mut edges);
            distinct = edges.len();
        }
        graph.usage.foresee_ranges(distinct)
    })?;
    Ok(edges)
}

fn sort_distinct(numbers: &mut Vec<usize>) {
    numbers.sort_unstable();
    numbers.dedup();
}

struct Segments {
    /// Where each begins, and where the last ends.
    edges: Vec<usize>,
}

impl Segments {
    fn new(mut edges: Vec<usize>, numbers_to_callers: &IndexMap) -> Self {
        sort_distinct(&mut edges);
        // A loop is opened at its lowest column, so that must begin a segment too.
        for end in 1..edges.len() {
            edges.push(number_of_lowest_column(edges[end - 1]..edges[end], numbers_to_callers));
        }
        sort_distinct(&mut edges);
        Self { edges }
    }

    fn len(&self) -> usize {
        self.edges.len() - 1
    }

    fn numbers(&self, segment: usize) -> Range<usize> {
        self.edges[segment]..self.edges[segment + 1]
    }

    /// The segments that make up a run.
    fn within(&self, run: &Range<usize>) -> Range<usize> {
        let starting_at = |number| self.edges.partition_point(|&edge| edge < number);
        starting_at(run.start)..starting_at(run.end)
    }
}

fn number_of_lowest_column(numbers: Range<usize>, numbers_to_callers: &IndexMap) -> usize {
    let mut lowest_column = usize::MAX;
    let mut lowest_number = numbers.start;
    let mut number = numbers.start;
    // Progressions rise, so only the first column of each can be the lowest.
    for (first_column, _, count) in numbers_to_callers.progressions(numbers) {
        if first_column < lowest_column {
            lowest_column = first_column;
            lowest_number = number;
        }
        number += count;
    }
    lowest_number
}

/// Which segment follows which.
struct Chains {
    next: Vec<Option<usize>>,
    follows_another: Vec<bool>,
}

impl Chains {
    fn unlinked(segments: usize) -> Self {
        Self { next: vec![None; segments], follows_another: vec![false; segments] }
    }

    /// The first link seen at either end stands.
    fn link(&mut self, segment: usize, next: usize) {
        if self.next[segment].is_none() && !self.follows_another[next] {
            self.next[segment] = Some(next);
            self.follows_another[next] = true;
        }
    }

    /// Cuts each loop just before its lowest column.
    fn open_loops(&mut self, by_column: &[usize]) {
        let mut visited = vec![false; self.next.len()];
        for &start in by_column {
            let mut at = start;
            while !visited[at] {
                visited[at] = true;
                match self.next[at] {
                    Some(next) if next == start => {
                        self.next[at] = None;
                        self.follows_another[start] = false;
                    }
                    Some(next) => at = next,
                    None => {}
                }
            }
        }
    }

    /// The chains end to end, by first column.
    fn in_order(&self, by_column: &[usize]) -> impl Iterator<Item = usize> {
        let heads = by_column.iter().filter(|&&segment| !self.follows_another[segment]);
        heads.flat_map(|&head| std::iter::successors(Some(head), |&at| self.next[at]))
    }
}
