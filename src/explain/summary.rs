//! The plan as a whole.

use super::{Jump, Section, memory_verdict};
use crate::index::{StageIndex, StepNumber};
use crate::study::{Selection, Study};
use crate::words::{self, count, plural};

/// Stages, bytes and cycles in a line.
pub fn headline(Study { program, cost, .. }: &Study) -> String {
    let size = if program.is_ranking() {
        plural(program.swaps().count(), "round")
    } else {
        plural(program.stages.len(), "stage")
    };
    let time = words::duration(program.target.chip.seconds(cost.cycles()));
    format!("{size} · {} moved · ≈{} (≈{time})", cost.exchanged(), cost.cycles())
}

pub fn stage_table(study: &Study) -> Section {
    let Study { program, cost, .. } = study;
    let mut section = Section::new("Stages");
    let row = |stages: std::ops::Range<StageIndex>| {
        let steps = program.steps_of(stages.clone());
        let tiles = cost.of_steps(steps.clone()).iter().zip(&program.steps[steps.start.0 - 1..]);
        // A cast counts only where the stage does nothing else.
        let tiles = tiles
            .filter(|(_, step)| !step.action.is_exchange())
            .map(|(cost, step)| (!step.action.is_cast(), cost.tiles_busy()))
            .max();
        let cells = vec![
            program.stage(stages.start).title.clone(),
            count(tiles.map_or(0, |(_, tiles)| tiles)),
            count(cost.exchanged_in(steps.clone()).0),
            count(cost.cycles_of(steps.clone()).0),
        ];
        (cells, Some(Jump::step(steps.start.min(study.last_step()))))
    };
    let start = (
        vec!["Start-up".into(), String::new(), String::new(), count(crate::cost::START.0)],
        Some(Jump::step(StepNumber::START)),
    );
    section.table(
        &["stage", "tiles", "bytes", "≈ cycles"],
        [start].into_iter().chain(program.phases().into_iter().map(row)),
    );
    section.note(memory_verdict(study).1);
    section
}

/// The choices behind some stages, with the figures that they compared.
pub fn decisions(study: &Study, stages: std::ops::Range<StageIndex>) -> Section {
    let mut section = Section::new("The planner's choices");
    for stage in &study.program.stages[stages.start.0..stages.end.0] {
        section.heading(&stage.title);
        for decision in &stage.decisions {
            section.text(&decision.outcome);
            let figures = decision
                .figures
                .iter()
                .map(|(name, figure)| format!("{name} {}", words::value(*figure, 4)));
            let figures = if decision.figures.is_empty() {
                String::new()
            } else {
                format!(" ({})", words::join(figures, "; "))
            };
            section.note(format!("Rule: {}{figures}.", decision.rule));
        }
    }
    section
}

/// What the pictures show of a step. Neighbouring tiles with equal figures share a row.
pub fn tile_table(Study { program, cost, .. }: &Study, step: StepNumber) -> Section {
    const MOST_ROWS: usize = 200;
    let memory = cost.footprint.at(program, step);
    let figures = |tile: crate::ipu::Tile| {
        let [sent, received, cycles] = cost.step(step).map_or([0; 3], |own| {
            [own.traffic.sent(tile).0, own.traffic.received(tile).0, own.busy(tile).0]
        });
        (tile, [sent, received, cycles, memory[tile.index()].0])
    };
    let tiles: Vec<_> = program.target.each_tile().map(figures).collect();
    let runs = || tiles.chunk_by(|a, b| a.1 == b.1);
    let mut section = Section::new(format!("Every tile at step {step}"));
    let rows = runs().take(MOST_ROWS).map(|run| {
        let (first, figures) = run[0];
        let name = words::range(&(first.index()..first.index() + run.len()));
        (
            [name].into_iter().chain(figures.map(count)).collect(),
            Some(Jump::select(Selection::Tile(first))),
        )
    });
    section.table(&["tiles", "bytes sent", "received", "≈ cycles", "≈ bytes held"], rows);
    section.note_rest(MOST_ROWS, runs().count());
    section
}
