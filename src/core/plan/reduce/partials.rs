//! The state between stages: at most one partial of a column on a tile.

use super::column_runs::ColumnRuns;
use super::store::{Held, PartialsStore};
use crate::core::ipu::{ElementType, Op, Target};
use crate::core::layout::{Mapping, Span};
use crate::core::problem::Result;
use crate::core::program::{
    Budget, CastLane, Census, Graph, Phase, ReduceDecision, Role, VariableName,
};
use crate::core::thresholds::{PlannerOptions, Threshold};
use std::ops::Range;

pub struct Partials {
    pub store: PartialsStore,
    pub element: ElementType,
    pub column_runs: ColumnRuns,
    /// What remains to be done to them.
    pub op: Op,
    /// The type from which the last stage takes its grain.
    pub grain_type: ElementType,
    /// Choices that were made before any stage began, for the first stage to record.
    pub pending: Vec<ReduceDecision>,
}

impl Partials {
    pub fn new(
        graph: &Graph,
        store: PartialsStore,
        op: Op,
        grain_type: ElementType,
    ) -> Result<Self> {
        let columns_by_tile = store.columns_by_tile(graph.target.tiles);
        Ok(Self {
            element: graph.element(store.var),
            column_runs: ColumnRuns::of(&columns_by_tile, graph.usage.passing_ranges_budget())?,
            store,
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

    /// These rows of these columns, row by row.
    pub fn spans(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        budget: &mut Budget,
    ) -> Result<Vec<Span>> {
        let runs: Vec<_> = self.column_runs.within(columns).collect();
        let mut spans = Vec::with_capacity(rows.len());
        for row in rows {
            for run in &runs {
                self.store.for_each_span(run.tiles[row], &run.columns, |span| spans.push(span));
                budget.foresee(spans.len())?;
            }
        }
        budget.spend(spans.len())?;
        Ok(spans)
    }

    /// Chooses between a middle stage and the last. Only here does the planner know of IPUs: it
    /// judges the spread of partials by the tiles of one.
    pub fn choose_next_stage(&self, target: Target, planner: PlannerOptions) -> ReduceDecision {
        let tiles_per_ipu = target.tiles_per_ipu();
        let census = Census {
            partials: self.count(),
            columns: self.columns(),
            deepest: self.column_runs.depths.most,
            tiles_with_partials: self.store.held.len(),
            tiles: target.tiles,
            tiles_per_ipu,
            limit: planner.get(Threshold::MaxPartialsPerColumn),
        };
        let is_within_limit = census.partials as u64 <= census.columns as u64 * census.limit as u64;
        let percent = planner.get(Threshold::ShortcutTilesPercent);
        let covers_most_tiles = census.tiles_with_partials > tiles_per_ipu * percent / 100;
        let factor = planner.get(Threshold::ShortcutDepthFactor);
        let is_shallow = census.deepest.pow(2) < factor.pow(2) * tiles_per_ipu;
        if is_within_limit {
            ReduceDecision::FinishWithinLimit(census)
        } else if covers_most_tiles && is_shallow {
            ReduceDecision::FinishWellSpread(census)
        } else {
            ReduceDecision::MiddleStage(census)
        }
    }

    /// Opens the stage that reduces these partials.
    pub fn begin_stage(
        &mut self,
        graph: &mut Graph,
        phase: Phase,
        result_type: ElementType,
        why: ReduceDecision,
    ) {
        graph.begin_stage(phase, self.element, result_type);
        graph.decide(why);
        for decision in self.pending.drain(..) {
            graph.decide(decision);
        }
    }

    /// The exchange moves whole words, so a sum's halves become floats if any would travel alone.
    /// The last stage also looks at the caller's output.
    pub fn reason_to_cast(&self, given_output: Option<&Mapping>) -> Option<ReduceDecision> {
        if self.element != ElementType::Half || !self.op.accumulates() {
            return None;
        }
        let tiles = self.store.held.iter().filter(|held| held.count() == 1).count();
        if tiles > 0 {
            Some(ReduceDecision::CastLonePartials { tiles })
        } else if given_output.is_some_and(|mapping| mapping.sizes().contains(&1)) {
            Some(ReduceDecision::CastForLoneOutput)
        } else {
            None
        }
    }

    pub fn cast_to_float(&mut self, graph: &mut Graph, why: ReduceDecision) {
        let from = self.store.var;
        let to =
            graph.add_like(from, VariableName::CastPartials, Role::Partials, ElementType::Float);
        graph.decide(why);
        graph.cast(&[CastLane { from, to }]);
        self.store.var = to;
        self.element = ElementType::Float;
        self.grain_type = ElementType::Float;
    }
}
