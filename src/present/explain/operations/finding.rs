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
    /// The chief finding: how many operations overflow or, if none is known to, where the cycles go.
    pub fn headline(&self, runs: &HalfRuns) -> String {
        let overflowing = overflowing(runs).count();
        let verb = if overflowing == 1 { "overflows" } else { "overflow" };
        let subject = if overflowing == 0 {
            return self.costliest();
        } else if finished(runs).count() == self.rows.len() {
            format!("{} of {}", count(overflowing), plural(self.rows.len(), "operation"))
        } else {
            format!("At least {}", plural(overflowing, "operation"))
        };
        format!("{subject} {verb} in half precision")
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
            format!("{name} takes {} of the cycles counted here", percent(cycles, self.cycles.0))
        }
    }

    /// What the headline leaves out: the operation that half hurts most, and any that were not tried.
    pub fn other_findings(&self, runs: &HalfRuns) -> Text {
        let wanted = self.with_values().count();
        if wanted == 0 {
            return "No values are given, so the errors and overflows of half precision are unknown.".into();
        }
        let mut sentences = Vec::from_iter(self.worst(runs, runs.len() >= wanted));
        if sentences.is_empty() && runs.len() < wanted {
            sentences.push("Each operation is being tried in half precision.".into());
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
        let mut overflowing = overflowing(runs);
        if let Some(first) = overflowing.next() {
            let which = if overflowing.next().is_some() { "The first is" } else { "It is" };
            let kind = format!("{which} the {} named ", self.row(first).kind);
            return Some(text![kind, self.link(first), ". ", self.costliest(), "."]);
        }
        let by_error = |a: &HalfRun, b: &HalfRun| a.relative_error.total_cmp(&b.relative_error);
        let (worst, run) = finished(runs).max_by(|a, b| by_error(&a.1, &b.1))?;
        let misplacing = finished(runs).find(|(_, run)| run.misplaced > 0);
        let harm = match (misplacing, run.relative_error) {
            (Some((first, _)), _) => {
                text!["but rounding changes what ", self.link(first), " picks."]
            }
            (None, 0.0) => "and every result is exact.".into(),
            _ => {
                text!["and the largest error is ", error_words(run), ", in ", self.link(worst), "."]
            }
        };
        let is_whole = finished(runs).count() == self.rows.len();
        let subject = if is_whole { "Nothing" } else { "Nothing that was tried" };
        is_complete.then(|| text![subject, " overflows in half precision, ", harm])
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
    pub fn terms(&self, columns: &[TableColumn]) -> Vec<(&'static str, String)> {
        let shared = "; the reductions of a reduceMany run together, and divide its cycles";
        let shared = if self.has_reduce_many { shared } else { "" };
        let meaning = |column| match column {
            TableColumn::Cycles => {
                Some(format!("estimated, without ≈{} of start-up{shared}", count(self.start_up.0)))
            }
            TableColumn::Memory => {
                Some(format!("the most data in one tile's {}", self.tile_memory.short()))
            }
            TableColumn::Error => Some(
                "the worst error against the data as given, relative to the largest result".into(),
            ),
            TableColumn::Headroom => {
                Some("65,504, the largest 16-bit float, divided by the largest value held".into())
            }
            _ => None,
        };
        columns.iter().filter_map(|&column| Some((column.heading(), meaning(column)?))).collect()
    }

    /// What half does to one operation, for above its picture.
    pub fn about_run(run: HalfRun) -> String {
        match run {
            HalfRun { overflows: 1.., .. } => {
                format!(
                    "In half precision, an overflow spoils {}.",
                    plural(run.overflows, "result")
                )
            }
            HalfRun { misplaced: 1.., .. } => {
                format!("In half precision, it makes {}.", error_words(run))
            }
            HalfRun { relative_error: 0.0, .. } => "In half precision, it is exact.".into(),
            _ => format!("In half precision, its error is {}.", error_words(run)),
        }
    }
}

fn overflowing(runs: &HalfRuns) -> impl Iterator<Item = OperationIndex> {
    finished(runs).filter(|(_, run)| run.overflows > 0).map(|(operation, _)| operation)
}

fn finished(runs: &HalfRuns) -> impl Iterator<Item = (OperationIndex, HalfRun)> {
    runs.iter().filter_map(|(&operation, run)| Some((operation, *run.as_ref().ok()?)))
}
