//! The plan as a whole.

use super::{Choice, Figure, Jump, Row, Section, choices, memory_verdict, stage_title};
use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::{Bytes, Cycles, Tile};
use crate::core::program::{Goal, StepReason};
use crate::core::study::{Selection, Study};
use crate::core::words::{self, count, plural};
use std::ops::Range;

/// Stages, bytes and cycles in a line.
pub fn headline(Study { routine, cost, .. }: &Study) -> String {
    let size = match &routine.goal {
        Goal::Fold(_) => plural(routine.stages.len(), "stage"),
        Goal::Ranking(_) => plural(routine.swaps().count(), "round"),
        Goal::Several(schedule) => plural(schedule.compute_sets(), "compute set"),
    };
    let time = words::duration(routine.target.clock.seconds(cost.cycles()));
    let mut moved = format!("{} moved", cost.exchanged());
    if routine.target.has_several_ipus() {
        moved += &format!(", {} between IPUs", count(cost.exchanged_between_ipus().0));
    }
    format!("{size} · {moved} · ≈{} (≈{time})", cost.cycles())
}

pub fn stage_table(study: &Study) -> Section {
    let Study { routine, cost, .. } = study;
    let start_up = vec!["Start-up".into(), String::new(), String::new(), count(cost.start_up().0)];
    let mut rows = vec![(start_up, Some(Jump::step(StepNumber::START)))];
    for stages in routine.phases() {
        let steps = routine.steps_of(stages.clone());
        let cells = vec![
            stage_title(routine, stages.start),
            count(working_tiles(study, steps.clone())),
            count(cost.exchanged_in(steps.clone()).0),
            count(cost.cycles_of(steps.clone()).0),
        ];
        rows.push((cells, Some(Jump::step(steps.start.min(study.last_step())))));
    }
    let mut section = Section::new("Stages");
    section.table(&["stage", "tiles", "bytes", "≈ cycles"], rows);
    let (_, memory_in_full) = memory_verdict(study);
    section.note(memory_in_full);
    section
}

/// The most tiles that compute in any of these steps. A cast counts only if there is nothing else.
fn working_tiles(study: &Study, steps: Range<StepNumber>) -> usize {
    let mut casting = 0;
    let mut working = 0;
    for number in StepNumber::each(steps) {
        let (Some(step), Some(cost)) = (study.routine.step(number), study.cost.step(number)) else {
            continue;
        };
        match step.reason {
            StepReason::Cast => casting = cost.tiles_busy(),
            StepReason::CopyBetweenTiles | StepReason::CopyWithinTiles => {
                working = study.routine.operand().mapping.tiles_used();
            }
            StepReason::Run(_) | StepReason::Compare => working = working.max(cost.tiles_busy()),
            StepReason::Fetch(_) | StepReason::Deliver | StepReason::Rearrange => {}
        }
    }
    if working > 0 { working } else { casting }
}

/// The choices behind some stages, with the figures that they went by.
pub fn decisions(study: &Study, stages: Range<StageIndex>) -> Section {
    let mut section = Section::new("The planner's choices");
    for stage in StageIndex::each(stages) {
        section.heading(stage_title(&study.routine, stage));
        for Choice { rule, figures, outcome, thresholds } in choices(&study.routine, stage) {
            section.text(outcome);
            if figures.is_empty() {
                section.note(format!("Rule: {rule}."));
            } else {
                let shown = |Figure { name, value }| format!("{name} {}", words::value(value, 4));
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
pub fn tile_table(Study { routine, cost, .. }: &Study, step: StepNumber) -> Section {
    let mut by_tile = Vec::with_capacity(routine.target.tiles);
    for (tile, held) in routine.target.each_tile().zip(cost.footprint.at(routine, step)) {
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
