//! What the table shows, in sentences.

use super::columns::error_words;
use super::{HalfRuns, OperationRow, OperationTable, TableColumn, ValueSource};
use crate::core::index::OperationIndex;
use crate::core::study::HalfRun;
use crate::core::words::{capitalised, count, counted, percent, plural};
use crate::present::explain::{Jump, JumpLink, Text, text};
use itertools::Itertools;
use std::collections::BTreeMap;

impl OperationTable {
    /// Where the cycles go and, as far as `runs` can tell, whether anything overflows in half.
    pub fn headline(&self, runs: &HalfRuns) -> String {
        let overflowing = finished(runs).filter(|(_, run)| run.overflows > 0).count();
        let all = self.rows.len();
        let is_whole = finished(runs).count() == all;
        let is_real = self.rows.iter().all(|row| row.values == ValueSource::Given);
        let verb = if overflowing == 1 { "overflows" } else { "overflow" };
        let half = match overflowing {
            0 if is_whole && is_real => ", and nothing overflows in half".into(),
            0 => String::new(),
            _ if is_whole => {
                format!(
                    ", and {} of {} {verb} in half",
                    count(overflowing),
                    plural(all, "operation")
                )
            }
            _ => format!(", and at least {} {verb} in half", plural(overflowing, "operation")),
        };
        self.costliest() + &half
    }

    /// The costliest kind of operation or, if there is only one kind, its costliest shape.
    fn costliest(&self) -> String {
        let is_one_kind = self.rows.iter().map(|row| &row.kind).all_equal();
        let name = |row: &OperationRow| match is_one_kind {
            true => format!("{} of {}", row.kind, row.shape_words()),
            false => row.kind.clone(),
        };
        let mut totals = BTreeMap::<_, u64>::new();
        for row in &self.rows {
            *totals.entry(name(row)).or_default() += row.cycles.0;
        }
        let is_alone = totals.len() == 1;
        let (name, cycles) = totals.into_iter().max_by_key(|it| it.1).unwrap_or_default();
        let name = capitalised(&name);
        if is_alone {
            let times = counted(self.rows.len(), "time", "times");
            format!("{name} runs {times}, in ≈{}", self.cycles)
        } else {
            format!("{name} takes {} of the cycles", percent(cycles, self.cycles.0))
        }
    }

    /// The operation that half hurts most, and any that could not be tried.
    pub fn about_half(&self, runs: &HalfRuns) -> Text {
        let wanted = self.with_values().count();
        if wanted == 0 {
            return "No values are given, so errors and overflows in half are unknown.".into();
        }
        let mut sentences = Vec::from_iter(self.worst(runs, runs.len() >= wanted));
        if sentences.is_empty() && runs.len() < wanted {
            sentences.push("Each operation is being tried in half.".into());
        }
        if self.rows.iter().any(|row| row.values == ValueSource::Seeded) {
            sentences.push("Tensors without data have seeded values.".into());
        }
        if wanted < self.rows.len() {
            let missing = counted(self.rows.len() - wanted, "operation has", "operations have");
            sentences.push(format!("{missing} no values to try in half.").into());
        }
        let mut refused = runs.iter().filter_map(|(&it, run)| Some((it, run.as_ref().err()?)));
        if let Some((first, problem)) = refused.next() {
            let others = match refused.count() {
                0 => String::new(),
                more => format!(" and {} more", count(more)),
            };
            let cause = format!(" could not be tried in half: {}.", problem.cause);
            sentences.push(text![self.link(first), others, cause]);
        }
        sentences.into_iter().reduce(|before, next| text![before, " ", next]).unwrap_or_default()
    }

    fn worst(&self, runs: &HalfRuns, is_complete: bool) -> Option<Text> {
        if let Some((first, _)) = finished(runs).find(|(_, run)| run.overflows > 0) {
            return Some(text!["The first to overflow is ", self.link(first), "."]);
        }
        if let Some((first, _)) = finished(runs).find(|(_, run)| run.misplaced > 0) {
            return Some(text!["Rounding to half changes what ", self.link(first), " picks."]);
        }
        let by_error = |a: &HalfRun, b: &HalfRun| a.relative_error.total_cmp(&b.relative_error);
        let (worst, run) = finished(runs).max_by(|a, b| by_error(&a.1, &b.1))?;
        is_complete.then(|| match run.relative_error {
            0.0 => "Every result is exact in half.".into(),
            _ => text![
                "The largest error in half is ",
                error_words(run),
                ", in ",
                self.link(worst),
                "."
            ],
        })
    }

    fn link(&self, operation: OperationIndex) -> JumpLink {
        JumpLink { label: self.row(operation).name.clone(), jump: Jump::choose(operation) }
    }

    /// What the cycles leave out, and what they take for granted.
    pub fn assumptions(&self) -> String {
        let mut text = "Matrix multiplications and convolutions are not counted".to_owned();
        if self.has_conv_partials {
            text += ", apart from the sums of their partials";
        }
        if self.assumes_linear {
            text += ", and a linear mapping is assumed where none is given";
        }
        text + "."
    }

    /// The meaning of each of these columns that needs one.
    pub fn terms(&self, columns: &[TableColumn]) -> Vec<(&'static str, &'static str)> {
        let meaning = |column| match column {
            TableColumn::Cycles if self.has_reduce_many => {
                Some("the reductions of a reduceMany run together, and divide its cycles")
            }
            TableColumn::Memory => Some("the most data on any one tile, not counting code"),
            TableColumn::Error => Some(
                "the worst difference from 64-bit arithmetic on the data as given, relative to the \
                 largest result",
            ),
            TableColumn::Overflows => Some("the results that an overflow spoils"),
            TableColumn::Headroom => {
                Some("65,504, the largest 16-bit float, divided by the largest value held in half")
            }
            _ => None,
        };
        columns.iter().filter_map(|&column| Some((column.heading(), meaning(column)?))).collect()
    }

    /// What half does to one operation, for above its picture.
    pub fn about_run(run: HalfRun) -> String {
        match run {
            HalfRun { overflows: 1.., .. } => {
                format!("In half, an overflow spoils {}.", plural(run.overflows, "result"))
            }
            HalfRun { misplaced: 1.., .. } => format!("In half, it makes {}.", error_words(run)),
            HalfRun { relative_error: 0.0, .. } => "In half, it is exact.".into(),
            _ => format!("In half, its error is {}.", error_words(run)),
        }
    }
}

fn finished(runs: &HalfRuns) -> impl Iterator<Item = (OperationIndex, HalfRun)> {
    runs.iter().filter_map(|(&operation, run)| Some((operation, *run.as_ref().ok()?)))
}
