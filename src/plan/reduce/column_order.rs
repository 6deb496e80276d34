//! Renumbering columns so that neighbours in memory are neighbours in the plan.

use super::patterns::TileLayout;
use super::survey::Survey;
use crate::layout::{Columns, IndexMap, Matrix, StorageView, ranges};
use crate::problem::Result;
use crate::program::{Budget, Decision, Graph};
use crate::words;
use std::ops::Range;
use std::rc::Rc;

/// The planner's order of columns. It is held against memory numbers, with which it mostly runs.
pub struct ColumnOrder {
    to_numbers: Shuffle,
    to_places: Shuffle,
    numbering: IndexMap,
    columns: usize,
}

/// A permutation, as the runs that it lists.
struct Shuffle {
    runs: Vec<Range<usize>>,
    /// Where each run begins in the list.
    starts: Vec<usize>,
}

impl Shuffle {
    fn new(runs: Vec<Range<usize>>) -> Self {
        let starts = runs.iter().scan(0, |at, run| Some(std::mem::replace(at, *at + run.len())));
        Self { starts: starts.collect(), runs }
    }

    fn at(&self, listed: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self.starts.partition_point(|&start| start <= listed.start) - 1;
        let parts =
            self.starts[first..].iter().zip(&self.runs[first..]).map(move |(&start, run)| {
                let part = ranges::overlap(&(start..start + run.len()), &listed);
                run.start + (part.start - start)..run.start + (part.end - start)
            });
        parts.take_while(|part| !part.is_empty())
    }
}

impl ColumnOrder {
    pub fn follow_memory(graph: &mut Graph, survey: &Survey, matrix: &Matrix) -> Result<Self> {
        let (numbering, columns) = (matrix.numbering(), matrix.columns);
        let numbers: Columns = match survey.may_reorder {
            true => chain_stretches(graph, survey, &numbering)?,
            false => std::iter::once(0..columns).collect(),
        };
        let to_places = Shuffle::new(ranges::unshuffling(numbers.runs()));
        Ok(Self {
            to_numbers: Shuffle::new(numbers.runs().to_vec()),
            to_places,
            numbering,
            columns,
        })
    }

    /// Whether places in the order are memory numbers.
    pub fn is_memory_order(&self) -> bool {
        self.to_numbers.runs.len() == 1
    }

    fn is_callers_order(&self) -> bool {
        self.is_memory_order() && self.numbering.is_identity()
    }

    /// The places in the order of some memory numbers.
    pub fn places(&self, numbers: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.to_places.at(numbers)
    }

    /// The caller's numbers for some of the planner's columns.
    pub fn callers(&self, places: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.to_numbers.at(places).flat_map(|numbers| self.numbering.runs(numbers))
    }

    /// The places of some of the caller's columns, sorted and merged.
    pub fn places_of_callers(
        &self,
        callers: &mut dyn Iterator<Item = Range<usize>>,
        budget: &mut Budget,
    ) -> Result<Vec<Range<usize>>> {
        let (to_numbers, mut places) = (self.numbering.inverse(), Vec::new());
        for run in
            callers.flat_map(|run| to_numbers.runs(run)).flat_map(|numbers| self.places(numbers))
        {
            budget.spend(1)?;
            places.push(run);
        }
        Ok(ranges::merged(places))
    }

    /// How the caller sees a variable that is stored by memory number.
    pub fn view(&self) -> StorageView {
        StorageView { to_stored: self.numbering.inverse(), to_seen: self.numbering.clone() }
    }

    /// Turns a tile's memory numbers into places in the order.
    pub fn renumber(&self, mut layout: Rc<TileLayout>) -> Rc<TileLayout> {
        if !self.is_callers_order() {
            let own = Rc::make_mut(&mut layout);
            for group in &mut own.groups {
                group.columns =
                    group.columns.runs().iter().flat_map(|run| self.places(run.clone())).collect();
            }
            own.sort_groups(|place| place);
        }
        layout
    }

    /// Says what the order is, unless it is the caller's own.
    pub fn decision(&self) -> Option<Decision> {
        const SHOWN: usize = 6;
        let mut runs = Vec::new();
        for run in self.callers(0..self.columns) {
            ranges::push(&mut runs, run);
            if runs.len() > SHOWN {
                runs[SHOWN] = ranges::total(&runs[..SHOWN])..self.columns;
                break;
            }
        }
        let outcome = format!(
            "Columns lie out of order in memory, so the planner renumbers them to follow it: {}.",
            words::ranges(&runs, SHOWN)
        );
        let rule = "Columns that are neighbours in memory are made neighbours in the plan";
        (runs.len() > 1).then(|| Decision::new(rule, &[("columns", self.columns)], outcome))
    }
}

/// Memory numbers, in the order in which the tiles' groups chain them.
fn chain_stretches(graph: &mut Graph, survey: &Survey, numbering: &IndexMap) -> Result<Columns> {
    let (mut edges, mut distinct) = (Vec::new(), 0);
    survey.for_each_layout(graph, &mut |graph, _, layout| {
        let runs = layout.groups.iter().flat_map(|group| group.columns.runs());
        edges.extend(runs.flat_map(|run| [run.start, run.end]));
        if edges.len() > 2 * distinct + (1 << 16) {
            edges.sort_unstable();
            edges.dedup();
            distinct = edges.len();
        }
        graph.budget.foresee(distinct)
    })?;
    let stretches = Stretches::new(edges, numbering);
    let count = stretches.edges.len() - 1;
    let mut chains = Chains { next: vec![None; count], follows: vec![false; count] };
    survey.for_each_layout(graph, &mut |_, _, layout| {
        for group in &layout.groups {
            let mut before = None;
            for stretch in group.columns.runs().iter().flat_map(|run| stretches.within(run)) {
                before.replace(stretch).into_iter().for_each(|before| chains.link(before, stretch));
            }
        }
        Ok(())
    })?;
    let mut by_column: Vec<_> = (0..count).collect();
    by_column.sort_by_key(|&stretch| numbering.at(stretches.edges[stretch]));
    let order: Columns =
        chains.order(&by_column).into_iter().map(|stretch| stretches.numbers(stretch)).collect();
    graph.budget.spend(order.runs().len())?;
    Ok(order)
}

/// Memory numbers, cut wherever a group's run starts or ends. Columns within a stretch always stay together.
struct Stretches {
    edges: Vec<usize>,
}

impl Stretches {
    fn new(mut edges: Vec<usize>, numbering: &IndexMap) -> Self {
        edges.sort_unstable();
        edges.dedup();
        // A loop is opened at its lowest column, so that must begin a stretch too.
        for at in 1..edges.len() {
            let (mut number, mut lowest) = (edges[at - 1], (usize::MAX, 0));
            for (column, _, count) in numbering.progressions(number..edges[at]) {
                lowest = lowest.min((column, number));
                number += count;
            }
            edges.push(lowest.1);
        }
        edges.sort_unstable();
        edges.dedup();
        Self { edges }
    }

    fn numbers(&self, stretch: usize) -> Range<usize> {
        self.edges[stretch]..self.edges[stretch + 1]
    }

    fn within(&self, run: &Range<usize>) -> Range<usize> {
        let [first, end] =
            [run.start, run.end].map(|number| self.edges.partition_point(|&edge| edge < number));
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
                    Some(next) if next == start => {
                        (self.next[at], self.follows[start]) = (None, false)
                    }
                    Some(next) => at = next,
                    None => {}
                }
            }
        }
        let heads = by_column.iter().filter(|&&stretch| !self.follows[stretch]);
        heads.flat_map(|&head| std::iter::successors(Some(head), |&at| self.next[at])).collect()
    }
}
