//! Renumbering columns so that neighbours in memory are neighbours in the plan.

use super::patterns::TileLayout;
use crate::layout::{Columns, ranges, shape};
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

    /// Finds the order, and renumbers the tiles' columns to it.
    pub fn follow_memory(tiles: &mut [TileLayout], columns: usize, budget: &mut Budget) -> Result<Self> {
        let unchanged = Self::new(&std::iter::once(0..columns).collect());
        let groups = || tiles.iter().flat_map(|tile| &tile.groups);
        if groups().all(|group| group.columns.runs().len() == 1) {
            return Ok(unchanged);
        }
        budget.spend(groups().map(|group| group.columns.len()).sum::<usize>() / 8 + columns / 2)?;
        let mut chains = Chains { next: vec![None; columns], follows: vec![false; columns] };
        for group in groups() {
            group
                .columns
                .iter()
                .zip(group.columns.iter().skip(1))
                .for_each(|(column, next)| chains.link(column.index(), next.index()));
        }
        let order = chains.order();
        if order.iter().enumerate().all(|(place, &column)| place == column) {
            return Ok(unchanged);
        }
        let places = shape::inverse(&order);
        for tile in tiles {
            for group in &mut tile.groups {
                group.columns =
                    group.columns.iter().map(|column| places[column.index()]).map(|place| place..place + 1).collect();
            }
            tile.sort_groups();
        }
        Ok(Self::new(&order.into_iter().map(|column| column..column + 1).collect()))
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

/// Which column follows which. The first link seen at either end stands.
struct Chains {
    next: Vec<Option<u32>>,
    follows: Vec<bool>,
}

impl Chains {
    fn link(&mut self, column: usize, next: usize) {
        if self.next[column].is_none() && !self.follows[next] {
            self.next[column] = Some(next as u32);
            self.follows[next] = true;
        }
    }

    /// The chains end to end, by first column. A loop is opened at its lowest column.
    fn order(mut self) -> Vec<usize> {
        let mut visited = vec![false; self.next.len()];
        for start in 0..self.next.len() {
            let mut at = start;
            while !std::mem::replace(&mut visited[at], true) {
                match self.next[at] {
                    Some(next) if next as usize == start => (self.next[at], self.follows[start]) = (None, false),
                    Some(next) => at = next as usize,
                    None => {}
                }
            }
        }
        let heads = (0..self.next.len()).filter(|&column| !self.follows[column]);
        heads
            .flat_map(|head| std::iter::successors(Some(head), |&at| self.next[at].map(|next| next as usize)))
            .collect()
    }
}
