//! The names along a timeline's edges: phases, steps and rows.

use super::Frame;
use super::rows::Rows;
use crate::core::index::StepNumber;
use crate::core::ipu::Target;
use crate::core::layout::ranges;
use crate::core::study::Study;
use crate::core::words::{self, plural};
use crate::present::draw::Subject;
use crate::present::draw::builder::{SceneBuilder, whole_ticks};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::explain::{self, Jump};
use kurbo::Rect;
use std::ops::Range;

pub fn draw_phases(builder: &mut SceneBuilder, study: &Study, frame: &Frame, strip: Rect) {
    let start = StepNumber::START;
    titled(builder, strip, frame.across(start.alone()), &["Start-up", "Start"], start);
    for explain::Period { titles, steps, .. } in explain::phases(study) {
        titled(builder, strip, frame.across(steps.clone()), &titles, steps.start);
    }
}

/// A titled stretch of a strip, which leads to its first step.
/// `titles` run from the fullest to the shortest.
fn titled(
    builder: &mut SceneBuilder,
    strip: Rect,
    stretch: Range<f64>,
    titles: &[impl AsRef<str>],
    step: StepNumber,
) {
    let rect = within(strip, stretch);
    if rect.width() < Weight::THIN {
        return;
    }
    builder.boxed(rect, Radius::CELL, Some(builder.theme.card), None);
    builder.label(
        rect.inflate(-Space::HAIR, 0.0),
        titles,
        builder.style(TextSize::SMALL).centred(),
    );
    let fullest = titles.first().map_or("", AsRef::as_ref);
    builder.hit(rect, fullest.into(), Some(Jump::step(step)));
}

/// The part of a strip that a stretch covers, less a gap.
fn within(strip: Rect, stretch: Range<f64>) -> Rect {
    let left = stretch.start.max(strip.x0) + Weight::HAIR;
    let right = stretch.end.min(strip.x1) - Weight::HAIR;
    Rect::at(left, strip.y0, right - left, strip.height() - Space::HAIR)
}

/// The present step is in a pill. Where steps are narrow, only round numbers are written.
pub fn draw_step_numbers(
    builder: &mut SceneBuilder,
    subject: &Subject,
    frame: &Frame,
    strip: Rect,
) {
    let theme = builder.theme;
    let style = builder.quiet(TextSize::SMALL).centred();
    let last = subject.whole.last_step();
    let place = |step: StepNumber| {
        let own = within(strip, frame.across(step.alone()));
        let width = (style.bold().width(&step.to_string()) + Space::SMALL).min(strip.width());
        let x = own.center().x.min(strip.x1 - width / 2.0).max(strip.x0 + width / 2.0);
        Rect::around((x, own.center().y), width, own.height())
    };
    let mut present = None;
    if builder.marks_step && frame.shows(subject.whole_step) {
        let pill = place(subject.whole_step)
            .union(within(strip, frame.across(subject.whole_step.alone())));
        builder.boxed(pill, Radius::CELL, Some(theme.ink), None);
        builder.label(pill, &[subject.whole_step.to_string()], style.bold().coloured(theme.paper));
        present = Some(pill);
    }
    let typical = frame.content.width() / (last.0 + 1) as f64;
    let intervals = [1, 2, 5, 10, 20, 50, 100, 200];
    let every = intervals.into_iter().find(|&every| every as f64 * typical >= 2.0 * Space::LARGE);
    let mut free_from = strip.x0 - Weight::THIN;
    for step in StepNumber::each(StepNumber::START..last + 1).step_by(every.unwrap_or(500)) {
        let room = place(step);
        if frame.shows(step)
            && room.x0 >= free_from
            && !present.is_some_and(|pill| pill.meets(room))
        {
            builder.label(room, &[step.to_string()], style);
            free_from = room.x1;
        }
    }
}

/// Each IPU is named halfway down those of its rows that are in view.
fn draw_ipu_names(builder: &mut SceneBuilder, target: Target, frame: &Frame, mut gutter: Rect) {
    gutter.cut_right(Space::SMALL);
    for ipu in target.each_ipu() {
        let block = frame.block(StepNumber::START, &target.tiles_of(ipu));
        let room = Rect { x0: gutter.x0, x1: gutter.x1, ..block }.intersect(gutter);
        builder.label(room, &[ipu.to_string()], builder.style(TextSize::LABEL).at_end());
    }
}

pub fn draw_row_names(
    builder: &mut SceneBuilder,
    target: Target,
    frame: &Frame,
    rows: &Rows,
    mut gutter: Rect,
) {
    let style = builder.style(TextSize::LABEL).at_end();
    if frame.row_height() < style.size && !rows.is_grouped {
        let visible = frame.pane.visible_rows(rows.count);
        if visible.len() > target.tiles_per_ipu() {
            return draw_ipu_names(builder, target, frame, gutter);
        }
        let most = (gutter.height() / (2.0 * Space::SECTION)) as usize;
        let ticks = whole_ticks(visible.start as f64..visible.end as f64 - 1.0, most);
        let longest = format!("tile {:04}", target.tiles);
        let is_roomy =
            gutter.width() > builder.quiet(TextSize::SMALL).width(&longest) + Space::TIGHT;
        let name = |tile: f64| if is_roomy { format!("tile {tile}") } else { tile.to_string() };
        // The first name is kept clear of the strip above.
        let y = |tile: f64| frame.y(tile + 0.5).max(frame.content.y0 + Space::TIGHT);
        gutter.cut_bottom(Space::TIGHT);
        return builder.y_labels(gutter, ticks.into_iter().map(|tile| (y(tile), name(tile))));
    }
    gutter.cut_right(Space::SMALL);
    for line in &rows.lines {
        let block = frame.block(StepNumber::START, &line.rows);
        let room = Rect { x0: gutter.x0, x1: gutter.x1, ..block }.intersect(gutter);
        if let [tile] = line.tiles[..] {
            builder.label(room, &[tile.to_string(), tile.index().to_string()], style);
            continue;
        }
        let runs = ranges::of_tiles(line.tiles.iter().copied());
        let how_many = [plural(line.tiles.len(), "tile")];
        let which = [3, 2, 1].map(|most| words::ranges(&runs, most));
        builder.hit(room, format!("tiles {}", words::ranges(&runs, 12)), None);
        if room.height() < 2.0 * style.line_height() {
            builder.label(room, &how_many, style);
            continue;
        }
        let mut lines = Rect::around(room.center(), room.width(), 2.0 * style.line_height());
        builder.label(lines.cut_top(style.line_height()), &how_many, style.bold());
        builder.label(lines, &which, builder.quiet(TextSize::SMALL).at_end());
    }
}
