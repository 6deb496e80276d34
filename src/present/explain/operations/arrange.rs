//! The lines of the table, once its rows have been filtered, folded and sorted.

use super::{HalfRuns, OperationRow, OperationTable, TableColumn, ValueSource};
use crate::core::index::OperationIndex;
use crate::core::ipu::{Bytes, Cycles};
use crate::core::study::HalfRun;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A table with more rows than this starts folded.
const MOST_UNFOLDED_ROWS: usize = 16;

/// How the reader has asked to see the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TableOptions {
    /// `None` leaves the operations in the order in which they run.
    pub order: Option<SortOrder>,
    /// Words that must all be in a row's name, kind or shape.
    pub filter: String,
    pub only_overflows: bool,
    /// Whether like operations share a line. `None` leaves that to the table's length.
    pub folds: Option<bool>,
    /// The families whose operations are listed under their shared line.
    pub open: BTreeSet<OperationIndex>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SortOrder {
    pub column: TableColumn,
    /// The column's own order, which has the costliest or the worst first, is turned round.
    pub is_reversed: bool,
}

/// One change to an [`TableOptions`].
#[derive(Clone, Debug)]
pub enum Rearrangement {
    /// Sorts by a column or, if that is the order already, turns the order round.
    Sort(TableColumn),
    Filter(String),
    OnlyOverflows(bool),
    Folds(bool),
    /// Lists a family's operations under their shared line, or hides them again.
    Toggle(OperationIndex),
}

impl TableOptions {
    pub fn change(&mut self, change: Rearrangement) {
        match change {
            Rearrangement::Sort(column) => {
                let is_reversed = self.order == Some(SortOrder { column, is_reversed: false });
                self.order = Some(SortOrder { column, is_reversed });
            }
            Rearrangement::Filter(filter) => self.filter = filter,
            Rearrangement::OnlyOverflows(only) => self.only_overflows = only,
            Rearrangement::Folds(folds) => self.folds = Some(folds),
            Rearrangement::Toggle(family) => {
                if !self.open.remove(&family) {
                    self.open.insert(family);
                }
            }
        }
    }
}

/// One operation, or several like ones together.
#[derive(Clone, Debug, PartialEq)]
pub struct TableLine {
    pub kind: LineKind,
    pub first: OperationIndex,
    pub last: OperationIndex,
    pub count: usize,
    pub cycles: Cycles,
    pub peak: Bytes,
    /// The worst of its operations' runs. It is `None` if none has one.
    pub half: Option<HalfRun>,
    /// How many of its operations overflow.
    pub overflowing: usize,
    /// Some of its operations are still to be tried in half.
    pub is_pending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Alone,
    /// It stands for several operations.
    Fold {
        is_open: bool,
    },
    /// It is one of those of the fold above it.
    Folded,
}

impl OperationTable {
    pub fn is_folded(&self, arrangement: &TableOptions) -> bool {
        // Someone who filters is looking for particular operations.
        let is_filtered = arrangement.only_overflows || !arrangement.filter.trim().is_empty();
        arrangement.folds.unwrap_or(self.rows.len() > MOST_UNFOLDED_ROWS && !is_filtered)
    }

    /// Whether any two operations are alike.
    pub fn can_fold(&self) -> bool {
        self.rows.iter().enumerate().any(|(index, row)| row.family.0 != index)
    }

    pub fn lines(&self, runs: &HalfRuns, arrangement: &TableOptions) -> Vec<TableLine> {
        let filter = arrangement.filter.to_lowercase();
        let is_wanted = |line: &TableLine| {
            (line.overflowing > 0 || !arrangement.only_overflows)
                && mentions(self.row(line.first), &filter)
        };
        let is_folded = self.is_folded(arrangement);
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for line in self.each_line(runs).filter(is_wanted) {
            let family = if is_folded { self.row(line.first).family } else { line.first };
            families.entry(family).or_default().push(line);
        }

        let with_heading = |(family, members): (_, Vec<TableLine>)| {
            let is_open = arrangement.open.contains(&family);
            let heading = members.iter().cloned().reduce(|a, b| a.and(&b, is_open))?;
            let is_listed = is_open && members.len() > 1;
            Some((heading, if is_listed { members } else { Vec::new() }))
        };
        let mut families = families.into_iter().filter_map(with_heading).collect_vec();
        let compare = |a: &TableLine, b: &TableLine| self.compare(a, b, arrangement.order);
        families.sort_by(|(a, _), (b, _)| compare(a, b));
        let mut lines = Vec::new();
        for (heading, members) in families {
            lines.push(heading);
            let members = members.into_iter().sorted_by(compare);
            lines.extend(members.map(|line| TableLine { kind: LineKind::Folded, ..line }));
        }
        lines
    }

    /// A line for each operation, in the order in which they run.
    pub fn each_line(&self, runs: &HalfRuns) -> impl Iterator<Item = TableLine> {
        self.rows.iter().zip((0..).map(OperationIndex)).map(|(row, operation)| {
            let run = runs.get(&operation);
            let half = run.and_then(|run| run.as_ref().ok()).copied();
            TableLine {
                kind: LineKind::Alone,
                first: operation,
                last: operation,
                count: 1,
                cycles: row.cycles,
                peak: row.peak,
                half,
                overflowing: usize::from(half.is_some_and(|run| run.overflows > 0)),
                is_pending: run.is_none() && row.values != ValueSource::Missing,
            }
        })
    }
}

impl TableLine {
    /// The fold of this line's operations and a later line's.
    fn and(self, later: &Self, is_open: bool) -> Self {
        Self {
            kind: LineKind::Fold { is_open },
            first: self.first,
            last: later.last,
            count: self.count + later.count,
            cycles: self.cycles + later.cycles,
            peak: self.peak.max(later.peak),
            half: self.half.into_iter().chain(later.half).reduce(HalfRun::and),
            overflowing: self.overflowing + later.overflowing,
            is_pending: self.is_pending || later.is_pending,
        }
    }
}

/// Whether a row has every word of a filter, which is in lower case.
fn mentions(row: &OperationRow, filter: &str) -> bool {
    if filter.is_empty() {
        return true;
    }
    let text = format!("{} {} {}", row.name, row.kind, row.shape_words()).to_lowercase();
    filter.split_whitespace().all(|word| text.contains(word))
}
