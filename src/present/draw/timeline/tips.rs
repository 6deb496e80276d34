//! What the timeline says under the pointer: a tile's own time, beside that of its step.

use super::Frame;
use super::rows::{Busy, Rows};
use crate::core::cost::StepCost;
use crate::core::index::StepNumber;
use crate::core::ipu::{Cycles, Tile};
use crate::core::study::{Selection, Study};
use crate::core::words::{count, plural};
use crate::present::draw::Subject;
use crate::present::draw::builder::SceneBuilder;
use crate::present::explain::Jump;
use itertools::Itertools;

/// More tips than this make a scene slow to send. The present step always has its own.
const MOST_TIPS: usize = 1000;

pub fn add(builder: &mut SceneBuilder, subject: &Subject, frame: &Frame, rows: &Rows) {
    let study = subject.whole;
    let all_rows = 0..rows.count;
    let start_up = format!("start-up: ≈{} on every tile, paid once", study.cost.start_up());
    let jump = Jump::step(StepNumber::START);
    builder.hit(frame.block(StepNumber::START, &all_rows), start_up, Some(jump));

    let steps = StepNumber::each(study.program.all_steps()).zip(&study.cost.steps);
    let steps = steps.filter(|&(number, _)| frame.shows(number));
    let mut spare = MOST_TIPS;
    for (number, cost) in steps.sorted_by_key(|(number, _)| number.0.abs_diff(subject.whole_step.0))
    {
        let jump = Jump::step(number);
        if spare == 0 {
            let tip =
                format!("{}. Click for this tile's own time", step_words(study, number, cost));
            builder.hit(frame.block(number, &all_rows), tip, Some(jump));
            continue;
        }
        let before = builder.layer.hits.len();
        if rows.is_grouped {
            for line in &rows.lines {
                let own = own_words(line.busy(cost), cost);
                let who = plural(line.tiles.len(), "tile");
                let tip = format!("{who} · {own}. {}", step_words(study, number, cost));
                let slowest = line.tiles.iter().rev().max_by_key(|&&tile| cost.busy(tile));
                let selection = slowest.copied().map(Selection::Tile);
                builder.hit(frame.block(number, &line.rows), tip, Some(Jump { selection, ..jump }));
            }
        } else {
            add_for_each_tile(builder, study, frame, number, cost);
        }
        spare = spare.saturating_sub(builder.layer.hits.len() - before);
    }
}

/// Neighbours that take the same time share a tip, which the grid opens with the tile's name.
fn add_for_each_tile(
    builder: &mut SceneBuilder,
    study: &Study,
    frame: &Frame,
    number: StepNumber,
    cost: &StepCost,
) {
    let step = step_words(study, number, cost);
    let visible = frame.pane.visible_rows(frame.rows);
    let mut first = visible.start;
    for (tiles, busy) in visible.map(|tile| cost.busy(Tile::new(tile))).dedup_with_count() {
        let own = own_words(Busy { least: busy, most: busy }, cost);
        let block = frame.block(number, &(first..first + tiles));
        builder.hit(block, format!("{own}. {step}"), Some(Jump::step(number)));
        first += tiles;
    }
}

fn own_words(Busy { least, most }: Busy, cost: &StepCost) -> String {
    let waited = cost.busy(cost.slowest).beyond(most);
    if most == Cycles(0) {
        "no work".into()
    } else if least < most {
        format!("≈{} to {most} of work", count(least.0))
    } else if waited == Cycles(0) {
        format!("≈{most} of work")
    } else {
        format!("≈{most} of work, then ≈{} waiting", count(waited.0))
    }
}

fn step_words(study: &Study, number: StepNumber, cost: &StepCost) -> String {
    let is_exchange = study.program.is_exchange(number);
    let kind = if is_exchange { "exchange" } else { "compute" };
    let slowest = cost.slowest;
    let whole = format!("Step {number} takes ≈{}", cost.cycles());
    match cost.sync {
        Cycles(0) => format!("{whole} of {kind} on the slowest, {slowest}"),
        Cycles(sync) => {
            let work = count(cost.busy(slowest).0);
            let reach =
                if cost.traffic.crossing.is_empty() { "" } else { " across IPUs (assumed)" };
            format!(
                "{whole}: ≈{sync} of sync{reach}, then ≈{work} of {kind} on the slowest, {slowest}"
            )
        }
    }
}
