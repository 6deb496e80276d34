//! Renumbering columns so that neighbours in memory are neighbours in the plan.
//!
//! A column has three numbers: the caller's, which is its index in the output; its *memory number*,
//! which counts columns as the stored variable first meets them; and its *place* in the plan.

use super::chains::chain_memory_numbers;
use super::patterns::TileLayout;
use super::survey::Survey;
use crate::core::layout::{Columns, IndexMap, Matrix, StorageView, ranges};
use crate::core::problem::Result;
use crate::core::program::{Budget, Graph, ReduceDecision};
use std::ops::Range;
use std::rc::Rc;

/// The planner's order of columns. It is stored relative to memory numbers, which it mostly follows.
pub struct ColumnOrder {
    places_to_numbers: Permutation,
    numbers_to_places: Permutation,
    numbers_to_callers: IndexMap,
    columns: usize,
}

impl ColumnOrder {
    pub fn follow_memory(graph: &mut Graph, survey: &Survey, matrix: &Matrix) -> Result<Self> {
        let numbers_to_callers = matrix.numbering();
        let numbers: Columns = if survey.may_reorder {
            chain_memory_numbers(graph, survey, &numbers_to_callers)?
        } else {
            std::iter::once(0..matrix.columns).collect()
        };
        Ok(Self {
            places_to_numbers: Permutation::new(numbers.runs().to_vec()),
            numbers_to_places: Permutation::new(ranges::unshuffling(numbers.runs())),
            numbers_to_callers,
            columns: matrix.columns,
        })
    }

    /// Whether places are memory numbers.
    pub fn is_memory_order(&self) -> bool {
        self.places_to_numbers.runs.len() == 1
    }

    /// The places of some memory numbers.
    pub fn places(&self, numbers: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.numbers_to_places.apply(numbers)
    }

    /// The caller's numbers for some places.
    pub fn callers(&self, places: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let numbers = self.places_to_numbers.apply(places);
        numbers.flat_map(|numbers| self.numbers_to_callers.runs(numbers))
    }

    /// The places of some of the caller's columns, sorted and merged.
    pub fn places_of_callers(
        &self,
        callers: impl Iterator<Item = Range<usize>>,
        budget: &mut Budget,
    ) -> Result<Vec<Range<usize>>> {
        let callers_to_numbers = self.numbers_to_callers.inverse();
        let mut places = Vec::new();
        for numbers in callers.flat_map(|run| callers_to_numbers.runs(run)) {
            for run in self.places(numbers) {
                budget.spend(1)?;
                places.push(run);
            }
        }
        Ok(ranges::merged(places))
    }

    /// How the caller sees a variable that is stored by memory number.
    pub fn view(&self) -> StorageView {
        StorageView::permuted(self.numbers_to_callers.clone())
    }

    /// Turns a tile's memory numbers into places.
    pub fn renumber(&self, mut layout: Rc<TileLayout>) -> Rc<TileLayout> {
        if self.is_memory_order() && self.numbers_to_callers.is_identity() {
            return layout;
        }
        let own = Rc::make_mut(&mut layout);
        for group in &mut own.groups {
            let numbers = group.columns.runs().iter().cloned();
            group.columns = numbers.flat_map(|numbers| self.places(numbers)).collect();
        }
        own.sort_groups(|place| place);
        layout
    }

    /// Records how the order begins, unless it is the caller's own.
    pub fn decision(&self) -> Option<ReduceDecision> {
        const RECORDED_RUNS: usize = 6;
        let mut first_runs = Vec::new();
        for run in self.callers(0..self.columns) {
            ranges::push(&mut first_runs, run);
            // A run is known to be whole only once the next has begun.
            if first_runs.len() > RECORDED_RUNS {
                first_runs.pop();
                break;
            }
        }
        let is_reordered = first_runs.len() > 1;
        is_reordered.then_some(ReduceDecision::Renumber { columns: self.columns, first_runs })
    }
}

/// A permutation, as the runs that it lists.
struct Permutation {
    runs: Vec<Range<usize>>,
    /// Where each run begins in the list.
    starts: Vec<usize>,
}

impl Permutation {
    fn new(runs: Vec<Range<usize>>) -> Self {
        let mut starts = Vec::with_capacity(runs.len());
        let mut start = 0;
        for run in &runs {
            starts.push(start);
            start += run.len();
        }
        Self { runs, starts }
    }

    /// What the list has at these indices.
    fn apply(&self, indices: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self.starts.partition_point(|&start| start <= indices.start) - 1;
        let later_runs = self.starts[first..].iter().zip(&self.runs[first..]);
        let parts = later_runs.map(move |(&start, run)| {
            let part = ranges::overlap(&(start..start + run.len()), &indices);
            run.start + (part.start - start)..run.start + (part.end - start)
        });
        parts.take_while(|part| !part.is_empty())
    }
}
