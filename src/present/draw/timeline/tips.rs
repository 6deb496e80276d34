//! What the timeline says under the pointer: a tile's own time, beside that of its step.

use super::frame::TimelineFrame;
use super::rows::{Busy, TimelineRows};
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::core::study::Selection;
use crate::present::draw::Subject;
use crate::present::draw::builder::SceneBuilder;
use crate::present::explain::Jump;
use crate::present::explain::captions::timeline as words;
use itertools::Itertools;

/// More tips than this make a scene slow to send, so only the steps near the present one tell of
/// single tiles.
const MOST_TIPS: usize = 1000;

pub fn add(
    builder: &mut SceneBuilder,
    subject: &Subject,
    frame: &TimelineFrame,
    rows: &TimelineRows,
) {
    let study = subject.whole;
    let all_rows = 0..rows.count;
    let start = StepNumber::START;
    builder.hit(
        frame.block(start.alone(), &all_rows),
        words::start_up_tip(study),
        Some(Jump::step(start)),
    );

    let distance = |number: StepNumber| number.0.abs_diff(subject.whole_step.0);
    for steps in frame.columns().into_iter().sorted_by_key(|steps| distance(steps.start)) {
        let Some(cost) = study.cost.step(steps.start) else { continue };
        let step = words::step_tip(steps.start, cost);
        let jump = Jump::step(steps.start);
        if builder.layer.hits.len() > MOST_TIPS {
            builder.hit(frame.block(steps, &all_rows), step, Some(jump));
        } else if rows.is_grouped {
            for line in &rows.lines {
                let Busy { least, most } = line.busy(cost);
                let tip = format!("{}. {step}", words::own_time(least, most, cost));
                let jump = Jump::to(steps.start, Selection::Tile(line.slowest(cost)));
                builder.hit(frame.block(steps.clone(), &line.rows), tip, Some(jump));
            }
        } else {
            // Neighbours that take the same time share a tip, which the grid opens with the tile's name.
            let visible = frame.pane.visible_rows(rows.count);
            let mut first = visible.start;
            for (tiles, busy) in visible.map(|tile| cost.busy(Tile::new(tile))).dedup_with_count() {
                let tip = format!("{}. {step}", words::own_time(busy, busy, cost));
                builder.hit(frame.block(steps.clone(), &(first..first + tiles)), tip, Some(jump));
                first += tiles;
            }
        }
    }
}
