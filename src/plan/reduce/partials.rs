//! The state between stages: at most one partial of a column on a tile.

use super::column_runs::ColumnRuns;
use super::store::{Held, Store};
use crate::ipu::{ElementType, Op};
use crate::layout::Span;
use crate::problem::Result;
use crate::program::{Budget, Decision, Graph, Role};
use crate::words::{self, count};
use std::ops::Range;

/// More partials a column than this are worth another stage.
pub const STAGE_THRESHOLD: usize = 64;

pub struct Partials {
    pub store: Store,
    pub element: ElementType,
    pub column_runs: ColumnRuns,
    /// What remains to be done to them.
    pub op: Op,
    /// The type from which the last stage takes its grain.
    pub grain_type: ElementType,
    /// Choices made before any stage began.
    pub pending: Vec<Decision>,
}

impl Partials {
    pub fn new(graph: &Graph, store: Store, op: Op, grain_type: ElementType) -> Result<Self> {
        let column_runs =
            ColumnRuns::of(&store.columns_by_tile(graph.target.tiles), graph.budget.afresh())?;
        Ok(Self {
            element: graph.element(store.var),
            store,
            column_runs,
            op,
            grain_type,
            pending: Vec::new(),
        })
    }

    pub fn columns(&self) -> usize {
        self.column_runs.columns()
    }

    pub fn count(&self) -> usize {
        self.store.held.iter().map(Held::count).sum()
    }

    /// These rows of these columns, row by row. Row `i` of a column is its partial on the `i`th of its tiles.
    pub fn spans(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        budget: &mut Budget,
    ) -> Result<Vec<Span>> {
        let column_runs: Vec<_> = self.column_runs.within(columns).collect();
        let mut spans = Vec::with_capacity(rows.len());
        for row in rows {
            for (part, tiles) in &column_runs {
                self.store.for_each_span(tiles[row], part.clone(), &mut |span| spans.push(span));
                budget.foresee(spans.len())?;
            }
        }
        budget.spend(spans.len())?;
        Ok(spans)
    }

    pub fn needs_another_stage(&self, tiles: usize) -> (bool, Decision) {
        let deepest = self.column_runs.all().map(|(_, tiles)| tiles.len()).max().unwrap_or(0);
        let (partials, columns, used) = (self.count(), self.columns(), self.store.held.len());
        let figures = [
            ("partials", partials),
            ("columns", columns),
            ("most partials of a column", deepest),
            ("tiles with partials", used),
            ("tiles", tiles),
        ];
        let each = partials as f64 / columns as f64;
        let another = partials as u64 > (columns as u64 * STAGE_THRESHOLD as u64);
        if another && deepest * deepest < 4 * tiles && used > tiles * 3 / 4 {
            let why = format!(
                "Partials already cover {} of {} tiles and no column has more than {deepest}, so one exchange finishes the job.",
                count(used),
                count(tiles)
            );
            return (
                false,
                Decision::new(
                    "Finish if over 3/4 of the tiles hold partials and each column has fewer than 2√tiles",
                    &figures,
                    why,
                ),
            );
        }
        let verdict = if another { "over" } else { "within" };
        let so = if another {
            "they are first reduced in groups"
        } else {
            "one exchange finishes the job"
        };
        let why = format!(
            "{} partials a column is {verdict} the limit of {STAGE_THRESHOLD}, so {so}.",
            words::value(each, 3)
        );
        (
            another,
            Decision::new("Add a stage while columns average more than 64 partials", &figures, why),
        )
    }

    /// Why lone halves would be exchanged, if they would. `lone_output` is the last stage's extra reason.
    pub fn reason_to_cast(&self, lone_output: bool) -> Option<Decision> {
        let lone = self.store.held.iter().filter(|own| own.count() == 1).count();
        let cause = if lone > 0 {
            format!("{} would send a single half", words::plural(lone, "tile"))
        } else {
            "A tile has a single output, so it would receive single halves".to_owned()
        };
        let why = format!(
            "{cause}, but the exchange moves 4-byte words, so the partials are cast to float first."
        );
        let applies =
            self.element == ElementType::Half && self.op.accumulates() && (lone > 0 || lone_output);
        applies.then(|| {
            Decision::new(
                "Cast half partials of a sum to float if any would travel alone",
                &[("tiles with one partial", lone)],
                why,
            )
        })
    }

    pub fn cast_to_float(&mut self, graph: &mut Graph, why: Decision) {
        let floats =
            graph.add_like(self.store.var, "cast partials", Role::Partials, ElementType::Float);
        graph.decide(why);
        graph.cast(&[(self.store.var, floats)]);
        (self.store.var, self.element, self.grain_type) =
            (floats, ElementType::Float, ElementType::Float);
    }
}
