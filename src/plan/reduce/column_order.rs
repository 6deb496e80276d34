//! Renumbering columns so that neighbours in memory are neighbours in the plan.

use super::patterns::TileLayout;
use crate::layout::{Columns, IndexMap, Matrix, ranges};
use crate::order::{sort_and_dedup, sort_by_number};
use crate::problem::Result;
use crate::program::Budget;
use std::ops::Range;

/// The caller's columns in the planner's order.
#[derive(Clone, Debug)]
pub struct ColumnOrder {
    runs: Vec<Range<usize>>,
    /// Where each run begins in the planner's numbering.
    starts: Vec<usize>,
}

impl ColumnOrder {
    fn new(columns: &Columns) -> Self {
        let starts = columns.runs().iter().scan(0, |at, run| Some(std::mem::replace(at, *at + run.len())));
        Self { starts: starts.collect(), runs: columns.runs().to_vec() }
    }

    /// Finds the order, and turns the tiles' memory numbers into places in it.
    pub fn follow_memory(tiles: &mut [TileLayout], matrix: &Matrix, budget: &mut Budget) -> Result<Self> {
        let numbering = matrix.numbering();
        let groups = || tiles.iter().flat_map(|tile| &tile.groups);
        if numbering.is_identity() && groups().all(|group| group.columns.runs().len() == 1) {
            return Ok(Self::new(&std::iter::once(0..matrix.columns).collect()));
        }
        let stretches = Stretches::new(groups().flat_map(|group| group.columns.runs()), &numbering);
        let count = stretches.edges.len() - 1;
        let mut chains = Chains { next: vec![None; count], follows: vec![false; count] };
        for group in groups() {
            let own: Vec<_> = group.columns.runs().iter().flat_map(|run| stretches.within(run)).collect();
            budget.spend(own.len())?;
            own.windows(2).for_each(|pair| chains.link(pair[0], pair[1]));
        }
        let mut by_column: Vec<_> = (0..count).collect();
        sort_by_number(&mut by_column, |&stretch| numbering.at(stretches.edges[stretch]) as u64);
        let (mut order, mut places) = (Columns::default(), vec![0..0; count]);
        for stretch in chains.order(&by_column) {
            let start = order.len();
            for run in numbering.runs(stretches.numbers(stretch)) {
                budget.spend(2)?;
                order.push(run);
            }
            places[stretch] = start..order.len();
        }
        for tile in tiles {
            for group in &mut tile.groups {
                let own = group.columns.runs().iter().flat_map(|run| stretches.within(run));
                group.columns = own.map(|stretch| places[stretch].clone()).collect();
            }
            tile.sort_groups(|place| place);
        }
        Ok(Self::new(&order))
    }

    /// The order, unless it is the caller's own.
    pub fn runs(&self) -> Option<&[Range<usize>]> {
        (self.runs.len() > 1).then_some(&self.runs)
    }

    /// The caller's numbers for some of the planner's columns.
    pub fn callers(&self, planners: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self.starts.partition_point(|&start| start <= planners.start) - 1;
        let parts = self.starts[first..].iter().zip(&self.runs[first..]).map(move |(&start, run)| {
            let part = ranges::overlap(&(start..start + run.len()), &planners);
            run.start + (part.start - start)..run.start + (part.end - start)
        });
        parts.take_while(|part| !part.is_empty())
    }

    /// The planner's numbers for the caller's columns from 0.
    pub fn undone(&self) -> Vec<Range<usize>> {
        ranges::unshuffling(&self.runs)
    }
}

/// Memory numbers, cut wherever a group's run starts or ends. Columns within a stretch always stay together.
struct Stretches {
    edges: Vec<usize>,
}

impl Stretches {
    fn new<'a>(runs: impl Iterator<Item = &'a Range<usize>>, numbering: &IndexMap) -> Self {
        let mut edges: Vec<_> = runs.flat_map(|run| [run.start, run.end]).collect();
        sort_and_dedup(&mut edges);
        // A loop is opened at its lowest column, so that must begin a stretch too.
        for at in 1..edges.len() {
            let (mut number, mut lowest) = (edges[at - 1], (usize::MAX, 0));
            for (column, _, count) in numbering.progressions(number..edges[at]) {
                lowest = lowest.min((column, number));
                number += count;
            }
            edges.push(lowest.1);
        }
        sort_and_dedup(&mut edges);
        Self { edges }
    }

    fn numbers(&self, stretch: usize) -> Range<usize> {
        self.edges[stretch]..self.edges[stretch + 1]
    }

    fn within(&self, run: &Range<usize>) -> Range<usize> {
        let [first, end] = [run.start, run.end].map(|number| self.edges.partition_point(|&edge| edge < number));
        first..end
    }
}

/// Which stretch follows which. The first link seen at either end stands.
struct Chains {
    next: Vec<Option<usize>>,
    follows: Vec<bool>,
}

impl Chains {
    fn link(&mut self, stretch: usize, next: usize) {
        if self.next[stretch].is_none() && !self.follows[next] {
            (self.next[stretch], self.follows[next]) = (Some(next), true);
        }
    }

    /// The chains end to end, by first column. A loop is opened at its lowest column.
    fn order(mut self, by_column: &[usize]) -> Vec<usize> {
        let mut visited = vec![false; self.next.len()];
        for &start in by_column {
            let mut at = start;
            while !std::mem::replace(&mut visited[at], true) {
                match self.next[at] {
                    Some(next) if next == start => (self.next[at], self.follows[start]) = (None, false),
                    Some(next) => at = next,
                    None => {}
                }
            }
        }
        let heads = by_column.iter().filter(|&&stretch| !self.follows[stretch]);
        heads.flat_map(|&head| std::iter::successors(Some(head), |&at| self.next[at])).collect()
    }
}
