//! The plan as a whole.

use super::{
    Choice, Jump, NamedNumber, Period, Row, Section, choices, memory_verdict, phases, stage_title,
};
use crate::core::cost::StepCost;
use crate::core::index::{OperationIndex, StageIndex, StepNumber};
use crate::core::ipu::{Bytes, Cycles, Tile};
use crate::core::program::VertexKind;
use crate::core::study::{GroupStudy, Selection, Study};
use crate::core::words::{self, count, plural};
use std::ops::Range;

/// Stages, bytes and cycles in a line.
pub fn headline(study: &Study) -> String {
    let Study { program, cost, .. } = study;
    let size = match study.only_group() {
        Some(only) if only.routine.is_ranking() => plural(only.routine.swaps().count(), "round"),
        Some(only) => plural(only.routine.stages.len(), "stage"),
        None => plural(program.compute_sets(), "compute set"),
    };
    let time = words::duration(program.target.clock.seconds(cost.cycles()));
    let mut moved = format!("{} moved", cost.exchanged());
    if program.target.has_several_ipus() {
        moved += &format!(", {} between IPUs", count(cost.exchanged_between_ipus().0));
    }
    format!("{size} · {moved} · ≈{} (≈{time})", cost.cycles())
}

/// The stages of the whole program or, in a long list of calls, of the chosen operation.
pub fn stage_table(study: &Study, chosen: OperationIndex) -> Section {
    let cost = &study.cost;
    let start_up = vec!["Start-up".into(), String::new(), String::new(), count(cost.start_up().0)];
    let mut rows = vec![(start_up, Some(Jump::step(StepNumber::START)))];
    let mut title = "Stages".to_owned();
    let mut periods = phases(study);
    if study.is_long_list {
        let own = study.steps_of(study.workload.nearest(chosen));
        periods.retain(|period| own.contains(&period.steps.start));
        rows.clear();
        title += &format!(" of {}", study.workload.operation_name(chosen));
    }
    for Period { mut titles, steps, .. } in periods {
        let cells = vec![
            titles.remove(0),
            count(working_tiles(study, steps.clone())),
            count(cost.exchanged_in(steps.clone()).0),
            count(cost.cycles_of(steps.clone()).0),
        ];
        rows.push((cells, Some(Jump::step(steps.start.min(study.last_step())))));
    }
    let mut section = Section::new(title);
    section.table(&["stage", "tiles", "bytes", "≈ cycles"], rows);
    let (_, memory_in_full) = memory_verdict(study);
    section.note(memory_in_full);
    section
}

/// The most tiles that compute in any of these steps. A cast counts only if there is nothing else,
/// and failing that, as in some copies, the tiles that receive.
fn working_tiles(study: &Study, steps: Range<StepNumber>) -> usize {
    let is_cast =
        |cost: &StepCost| cost.slowest_vertices.iter().any(|it| it.kind == VertexKind::Cast);
    let costs = study.cost.of_steps(steps);
    let most = |counts: &dyn Fn(&StepCost) -> bool| {
        costs.iter().filter(|cost| counts(cost)).map(|cost| cost.tiles_busy()).max()
    };
    let working = most(&|cost| !cost.is_exchange && !is_cast(cost));
    let receiving = costs.iter().map(|cost| cost.traffic.receivers()).max();
    working.or_else(|| most(&is_cast)).or(receiving).unwrap_or(0)
}

/// The choices behind some stages, with the figures that they went by.
pub fn decisions(study: &GroupStudy, stages: Range<StageIndex>) -> Section {
    let mut section = Section::new("The planner's choices");
    for stage in StageIndex::each(stages) {
        section.heading(stage_title(&study.routine, stage));
        for Choice { rule, figures, outcome, thresholds } in choices(&study.routine, stage) {
            section.text(outcome);
            if figures.is_empty() {
                section.note(format!("Rule: {rule}."));
            } else {
                let shown =
                    |NamedNumber { name, value }| format!("{name} {}", words::value(value, 4));
                let figures = words::join(figures.into_iter().map(shown), "; ");
                section.note(format!("Rule: {rule} ({figures})."));
            }
            section.thresholds(study.routine.planner, thresholds);
        }
    }
    section
}

/// One tile's figures at a step.
#[derive(Clone, Copy, Default, PartialEq)]
struct TileFigures {
    sent: Bytes,
    received: Bytes,
    busy: Cycles,
    held: Bytes,
}

/// What the pictures show of a step. Neighbouring tiles with equal figures have one row.
pub fn tile_table(Study { program, cost, footprint, .. }: &Study, step: StepNumber) -> Section {
    let mut by_tile = Vec::with_capacity(program.target.tiles);
    for (tile, held) in program.target.each_tile().zip(footprint.at(step)) {
        by_tile.push(match cost.step(step) {
            Some(cost) => TileFigures {
                sent: cost.traffic.sent(tile),
                received: cost.traffic.received(tile),
                busy: cost.busy(tile),
                held,
            },
            None => TileFigures { held, ..TileFigures::default() },
        });
    }

    let mut rows = Vec::new();
    let mut first = 0;
    for alike in by_tile.chunk_by(|a, b| a == b) {
        let TileFigures { sent, received, busy, held } = alike[0];
        let mut cells = vec![words::range(&(first..first + alike.len()))];
        let figures = vec![first as u64, sent.0, received.0, busy.0, held.0];
        cells.extend(figures[1..].iter().map(count));
        let jump = Some(Jump::select(Selection::Tile(Tile::new(first))));
        rows.push(Row { cells, jump, figures });
        first += alike.len();
    }
    let mut section = Section::new(format!("Every tile at step {step}"));
    section.table_of_rows(&["tiles", "bytes sent", "received", "≈ cycles", "≈ bytes held"], rows);
    section
}
