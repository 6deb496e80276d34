//! The bars of a timeline. The present step's are in full colour.

use super::frame::TimelineFrame;
use super::rows::{Busy, TimelineRow, TimelineRows};
use crate::core::cost::{Activity, StepCost};
use crate::core::index::StepNumber;
use crate::core::ipu::Cycles;
use crate::core::study::Focus;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Opacity, Shape, Subject, TextStyle};
use crate::present::explain::captions::timeline as words;
use itertools::Itertools;
use kurbo::{Rect, Vec2};
use std::ops::Range;

/// The least height and width of a bar that has words in it.
pub const LABELLED_FROM: f64 = 15.0;

/// Some lines' time on one activity.
struct Bar {
    step: StepNumber,
    rect: Rect,
    activity: Activity,
    /// `None` if only some of its tiles are still at work.
    cycles: Option<Cycles>,
}

pub fn colour(theme: Theme, activity: Activity, is_present: bool) -> Colour {
    let softened = |hue: Colour| if is_present { hue } else { hue.mix(theme.paper, 0.5) };
    match activity {
        Activity::StartUp => theme.solid,
        Activity::Sync => theme.line,
        Activity::SyncAcrossIpus => theme.line.mix(theme.between_ipus, 0.25),
        Activity::Exchange => softened(theme.exchange),
        Activity::ExchangeBetweenIpus => softened(theme.between_ipus),
        Activity::Compute => softened(theme.compute),
        Activity::Waiting => theme.card,
    }
}

/// The names of large bars keep clear of the height `taken`, where the followed value's words are.
pub fn draw(
    builder: &mut SceneBuilder,
    subject: &Subject,
    frame: &TimelineFrame,
    rows: &TimelineRows,
    taken: Option<f64>,
) {
    let theme = builder.theme;
    let study = subject.whole;
    let lanes = |steps: Range<StepNumber>| {
        rows.lines.iter().map(move |line| lane(frame, line, steps.clone())).coalesce(stacked)
    };
    let rects = lanes(StepNumber::START..study.last_step() + 1).collect();
    builder.push(Shape::Rects { rects, fill: colour(theme, Activity::Waiting, false) });

    let step = StepNumber::START;
    let cycles = Some(study.cost.start_up());
    let start_up = |rect| Bar { step, rect, activity: Activity::StartUp, cycles };
    let mut bars = lanes(step.alone()).map(start_up).collect_vec();
    for steps in frame.columns() {
        // The longest of several steps stands for them all.
        let costs = StepNumber::each(steps.clone()).zip(study.cost.of_steps(steps.clone()));
        if let Some((step, cost)) = costs.max_by_key(|(_, cost)| cost.cycles()) {
            bars.extend(step_bars(frame, rows, steps, step, cost));
        }
    }
    let fill = |bar: &Bar| {
        let is_present = subject.medium.marks_step && bar.step == subject.whole_step;
        let full = colour(theme, bar.activity, is_present);
        if bar.cycles.is_some() { full } else { full.mix(theme.card, 0.5) }
    };
    builder.fill_all(bars.iter().map(|bar| (bar.rect, fill(bar))));

    let has_room = |bar: &&Bar| bar.rect.size().min_side() >= LABELLED_FROM;
    let mut labelled = bars.iter().filter(has_room).collect_vec();
    if frame.row_height() < LABELLED_FROM {
        // Where rows run together, only the largest bar of each kind is named.
        labelled.sort_by(|a, b| b.rect.area().total_cmp(&a.rect.area()));
        labelled = labelled.into_iter().unique_by(|bar| bar.activity).collect();
    }
    let finished = finished_corner(frame, &bars).filter(|_| frame.row_height() < LABELLED_FROM);
    if let Some(corner) = finished {
        let style = theme.quiet(TextSize::HEADING).bold().centred();
        if builder.label(clear_of(corner, taken), &words::FINISHED, style).is_some() {
            labelled.retain(|bar| !bar.rect.meets(corner));
        }
    }
    for bar in labelled {
        label(builder, frame, bar, fill(bar), taken);
    }
}

/// The largest block at the bottom right in which no tile works, if it is a good part of the whole.
fn finished_corner(frame: &TimelineFrame, bars: &[Bar]) -> Option<Rect> {
    const NOTABLE: f64 = 0.15;
    let plot = frame.pane.rect;
    let end = bars.iter().map(|bar| bar.rect.x1).fold(plot.x0, f64::max).min(plot.x1);
    let is_work = |bar: &&Bar| {
        !matches!(bar.activity, Activity::Waiting | Activity::Sync | Activity::SyncAcrossIpus)
    };
    let mut lowest = plot.y0;
    let corners = bars.iter().rev().filter(is_work).map(|bar| {
        let corner = Rect::new(bar.rect.x1, lowest, end, plot.y1).intersect(plot);
        lowest = lowest.max(bar.rect.y1);
        corner
    });
    let largest = corners.max_by(|a, b| a.area().total_cmp(&b.area()))?;
    (!frame.pane.is_zoomed() && largest.area() >= NOTABLE * plot.area()).then_some(largest)
}

/// Joins a rectangle to one of the same width that it lies on.
fn stacked(above: Rect, below: Rect) -> Result<Rect, (Rect, Rect)> {
    let is_flush = (below.y0 - above.y1).abs() < 0.01;
    if is_flush { Ok(above.union(below)) } else { Err((above, below)) }
}

/// A line's rows in some steps, less the gaps that part it from its neighbours.
fn lane(frame: &TimelineFrame, line: &TimelineRow, steps: Range<StepNumber>) -> Rect {
    let gap = (frame.row_height() / 12.0).round().min(Space::SMALL);
    let block = frame.block(steps, &line.rows);
    // Lanes meet on whole pixels, or a seam would show between them.
    let mut lane = Rect { y0: block.y0.round(), y1: block.y1.round(), ..block }.inflate(0.0, -gap);
    if line.ends_ipu && gap == 0.0 {
        lane.cut_bottom(Space::HAIR);
    }
    lane
}

/// One step's bars, stretched over a column. Lines that touch and look the same share theirs.
fn step_bars(
    frame: &TimelineFrame,
    rows: &TimelineRows,
    column: Range<StepNumber>,
    step: StepNumber,
    cost: &StepCost,
) -> Vec<Bar> {
    let mut bars = Vec::new();
    let mut add = |lane: Rect, during: Range<Cycles>, activity, is_common: bool| {
        if during.start < during.end {
            let x = |time: Cycles| lane.x0 + lane.width() * time.0 as f64 / cost.cycles().0 as f64;
            let rect = Rect { x0: x(during.start), x1: x(during.end), ..lane };
            let cycles = is_common.then(|| during.end.beyond(during.start));
            bars.push(Bar { step, rect, activity, cycles });
        }
    };
    let lanes = || rows.lines.iter().map(|line| lane(frame, line, column.clone()));
    // In a narrow step the sync of tiles that have no work would only be a stripe.
    let is_wide = frame.block(column.clone(), &(0..0)).width() >= LABELLED_FROM;
    let is_shown = |line: &TimelineRow| is_wide || cost.busy(line.slowest(cost)) > Cycles(0);
    let synced = lanes().zip(&rows.lines).filter_map(|(lane, line)| is_shown(line).then_some(lane));
    for lane in synced.coalesce(stacked) {
        add(lane, Cycles(0)..cost.sync, Activity::of_sync(cost), true);
    }
    let work = |line: &TimelineRow| {
        let slowest = line.slowest(cost);
        let most = cost.busy(slowest);
        let busy = if rows.is_grouped { line.busy(cost) } else { Busy { least: most, most } };
        (busy, Activity::of_work(cost, slowest))
    };
    // Bars that end within a pixel of each other are drawn as one.
    let pixel = cost.cycles().0 as f64 / frame.block(column.clone(), &(0..0)).width();
    let look_alike = |above: (Busy, Activity), below: (Busy, Activity)| {
        let is_close = (above.0.most.0.abs_diff(below.0.most.0) as f64) < pixel;
        let are_working = above.0.most.min(below.0.most) > Cycles(0);
        above == below || !rows.is_grouped && above.1 == below.1 && is_close && are_working
    };
    let merged = lanes().zip(rows.lines.iter().map(work)).coalesce(|above, below| {
        match stacked(above.0, below.0) {
            Ok(both) if look_alike(above.1, below.1) => Ok((both, above.1)),
            _ => Err((above, below)),
        }
    });
    for (lane, (Busy { least, most }, activity)) in merged {
        add(lane, cost.sync..cost.sync + least, activity, true);
        add(lane, cost.sync + least..cost.sync + most, activity, false);
        if lane.size().min_side() >= LABELLED_FROM {
            add(lane, cost.sync + most..cost.cycles(), Activity::Waiting, true);
        }
    }
    bars
}

/// A tall bar has its name above its cycles, and a thin one has only its name.
fn label(
    builder: &mut SceneBuilder,
    frame: &TimelineFrame,
    bar: &Bar,
    fill: Colour,
    taken: Option<f64>,
) {
    let Some(cycles) = bar.cycles else { return };
    let ink = if bar.activity == Activity::Waiting { builder.theme.muted } else { fill.ink() };
    let room = bar.rect.intersect(frame.pane.rect).inflate(-Space::HAIR, 0.0);
    let style = builder.theme.text(TextSize::LABEL).centred().coloured(ink);
    let name = [words::activity(bar.activity)];
    if frame.row_height() < LABELLED_FROM {
        // The name stands for every bar of its kind, so it has no cycles.
        let style = TextStyle { size: TextSize::BODY, ..style.bold() };
        builder.label(clear_of(room, taken), &words::in_plain_words(bar.activity), style);
        return;
    }
    if room.height() < 2.5 * style.line_height() {
        builder.label(room, &name, style);
        return;
    }
    let mut lines = Rect::around(room.center(), room.width(), 2.0 * style.line_height());
    if builder.label(lines.cut_top(style.line_height()), &name, style.bold()).is_some() {
        builder.label(lines, &[words::estimate(cycles)], style);
    }
}

/// The larger part of a room that lies above or below a line of words at the height `taken`.
fn clear_of(room: Rect, taken: Option<f64>) -> Rect {
    match taken.filter(|y| (y - room.center().y).abs() < Space::SECTION) {
        Some(y) if y > room.center().y => Rect { y1: (y - Space::LARGE).max(room.y0), ..room },
        Some(y) => Rect { y0: (y + Space::LARGE).min(room.y1), ..room },
        None => room,
    }
}

/// A line sweeps across the present step, and the selected tile is ringed.
pub fn mark_present(
    builder: &mut SceneBuilder,
    subject: &Subject,
    frame: &TimelineFrame,
    rows: &TimelineRows,
) {
    if !subject.medium.marks_step {
        return;
    }
    let plot = frame.pane.rect;
    let now = frame.block(subject.whole_step.alone(), &(0..rows.count));
    let line = Rect::new(now.x1 - Weight::MEDIUM, plot.y0, now.x1, plot.y1);
    let playhead = Shape::Rects { rects: vec![line], fill: builder.theme.ink };
    builder.slide(vec![playhead], Vec2::new(-now.width(), 0.0), 0.0..1.0, Opacity::SOLID);

    let mut aim =
        subject.whole.cost.step(subject.whole_step).map_or(0, |it| rows.row_of(it.slowest));
    if let Focus::Tile(tile) = *subject.focus {
        aim = rows.row_of(tile);
        let row = frame.block(subject.whole_step.alone(), &(aim..aim + 1));
        builder.ring(Rect { x0: plot.x0, x1: plot.x1, ..row }.shrunk(Weight::BOLD));
    }
    builder.aim_at((now.center().x, frame.y(aim as f64 + 0.5)));
}
