//! The bars of a timeline, with the slowest tile of each step and the selection marked.

use super::rows::{Busy, Line, Rows};
use super::{Frame, diamond};
use crate::core::cost::StepCost;
use crate::core::index::StepNumber;
use crate::core::ipu::Cycles;
use crate::core::study::{Focus, Study};
use crate::core::words::count;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Shape, Subject};
use itertools::Itertools;
use kurbo::{Point, Rect};
use std::ops::Range;

/// The least height of a bar that has words in it.
const LABELLED_FROM: f64 = 15.0;
/// The radius of the slowest tile's mark, in a wide step and in a narrow one.
const MARK: f64 = 6.5;
const SMALL_MARK: f64 = 2.75;

/// One line's time of one kind.
struct Bar {
    step: StepNumber,
    rect: Rect,
    colour: Colour,
    name: &'static str,
    /// Nothing if its tiles differ.
    cycles: Option<Cycles>,
}

pub fn draw(builder: &mut SceneBuilder, subject: &Subject, frame: &Frame, rows: &Rows) {
    let theme = builder.theme;
    let study = subject.whole;
    let whole = frame.across(StepNumber::START..study.last_step() + 1);
    let lanes = rows.lines.iter().map(|line| lane(frame, line));
    let grounds = lanes.map(|lane| Rect { x0: whole.start, x1: whole.end, ..lane });
    let rects = grounds.coalesce(stacked).collect();
    builder.push(Shape::Rects { rects, fill: theme.waiting });

    let mut bars = Vec::new();
    for number in StepNumber::each(StepNumber::START..study.last_step() + 1) {
        if frame.shows(number) {
            bars.extend(step_bars(theme, study, frame, rows, number));
        }
    }
    builder.fill_all(bars.iter().map(|bar| (bar.rect, bar.colour)));
    let mut labelled: Vec<_> =
        bars.iter().filter(|bar| bar.rect.size().min_side() >= LABELLED_FROM).collect();
    if frame.row_height() < LABELLED_FROM {
        // Where rows run together, only the tallest of each kind in a step is named.
        labelled.sort_by(|a, b| b.rect.height().total_cmp(&a.rect.height()));
        labelled = labelled.into_iter().unique_by(|bar| (bar.step, bar.name)).collect();
    }
    for bar in labelled {
        label(builder, frame, bar);
    }
    mark_selection(builder, subject, frame, rows);
    if study.program.target.tiles > 1 {
        for (number, cost) in StepNumber::each(study.program.all_steps()).zip(&study.cost.steps) {
            mark_slowest(builder, frame, rows, number, cost);
        }
    }
}

/// Joins a rectangle to one of the same width that it lies on.
fn stacked(above: Rect, below: Rect) -> Result<Rect, (Rect, Rect)> {
    let is_flush =
        above.x0 == below.x0 && above.x1 == below.x1 && (below.y0 - above.y1).abs() < 0.01;
    if is_flush { Ok(above.union(below)) } else { Err((above, below)) }
}

/// A line's rows, less the gaps that part it from its neighbours.
fn lane(frame: &Frame, line: &Line) -> Rect {
    let gap = (frame.row_height() / 12.0).round().min(Space::SMALL);
    let mut lane = frame.block(StepNumber::START, &line.rows).inflate(0.0, -gap);
    if line.ends_ipu && gap == 0.0 {
        lane.cut_bottom(Space::HAIR);
    }
    lane
}

/// Lines that touch and take the same time share their bars.
fn step_bars(
    theme: Theme,
    study: &Study,
    frame: &Frame,
    rows: &Rows,
    number: StepNumber,
) -> Vec<Bar> {
    let mut bars = Vec::new();
    let mut add = |lane: Rect, during: Range<Cycles>, colour, name, is_common: bool| {
        if during.start < during.end {
            let rect = Rect { x0: frame.x(during.start), x1: frame.x(during.end), ..lane };
            let cycles = is_common.then(|| during.end.beyond(during.start));
            bars.push(Bar { step: number, rect, colour, name, cycles });
        }
    };
    let lanes = || rows.lines.iter().map(|line| lane(frame, line));
    let begins = frame.begins(number);
    let ends = frame.begins(number + 1);
    let Some(cost) = study.cost.step(number) else {
        for lane in lanes().coalesce(stacked) {
            add(lane, begins..ends, theme.start_up, "start-up", true);
        }
        return bars;
    };
    let starts = begins + cost.sync;
    let crossing = &cost.traffic.crossing;
    let sync_colour = if crossing.is_empty() { theme.sync } else { theme.sync_across_ipus() };
    for lane in lanes().coalesce(stacked) {
        add(lane, begins..starts, sync_colour, "sync", true);
    }

    let is_exchange = cost.is_exchange;
    let hue = if is_exchange { theme.exchange } else { theme.compute };
    let name = if is_exchange { "exchange" } else { "compute" };
    let shown = |line: &Line| match line.busy(cost) {
        busy if rows.is_grouped => busy,
        Busy { most, .. } => Busy { least: most, most },
    };
    let uses_links = |line: &Line| {
        !crossing.is_empty() && line.tiles.iter().any(|&tile| crossing.uses_links(tile))
    };
    let colour = |line: &Line| if uses_links(line) { theme.between_ipus } else { hue };
    let timed = lanes().zip(rows.lines.iter().map(|line| (shown(line), colour(line))));
    let merged = timed.coalesce(|above, below| match stacked(above.0, below.0) {
        Ok(both) if above.1 == below.1 => Ok((both, above.1)),
        _ => Err((above, below)),
    });
    for (lane, (Busy { least, most }, hue)) in merged {
        add(lane, starts..starts + least, hue, name, least == most);
        add(lane, starts + least..starts + most, hue.mix(theme.waiting, 0.5), "", false);
        if lane.height() >= LABELLED_FROM {
            add(lane, starts + most..ends, theme.waiting, "waiting", least == most);
        }
    }
    bars
}

/// A tall bar has its name above its cycles. A thin one has only the cycles.
fn label(builder: &mut SceneBuilder, frame: &Frame, bar: &Bar) {
    let is_waiting = bar.colour == builder.theme.waiting;
    let ink = if is_waiting { builder.theme.muted } else { bar.colour.ink() };
    let room = bar.rect.intersect(frame.pane.rect).inflate(-Space::TIGHT, 0.0);
    let figure = bar.cycles.map(|cycles| format!("≈{}", count(cycles.0)));
    let style = builder.style(TextSize::LABEL).centred().coloured(ink);
    if room.height() >= 3.0 * style.line_height() && style.bold().width(bar.name) <= room.width() {
        let mut lines = Rect::around(room.center(), room.width(), 2.0 * style.line_height());
        builder.label(lines.cut_top(style.line_height()), &[bar.name], style.bold());
        builder.label(lines, figure.as_slice(), style);
    } else if !is_waiting {
        builder.label(
            room,
            figure.as_slice(),
            builder.style(TextSize::SMALL).centred().coloured(ink),
        );
    }
}

fn mark_slowest(
    builder: &mut SceneBuilder,
    frame: &Frame,
    rows: &Rows,
    number: StepNumber,
    cost: &StepCost,
) {
    let longest = cost.busy(cost.slowest);
    if longest == Cycles(0) || !frame.shows(number) {
        return;
    }
    let across = frame.across(number.alone());
    let is_roomy = across.end - across.start >= Space::SECTION;
    let radius = if is_roomy { MARK } else { SMALL_MARK };
    // Where each row can be told apart, all that tie are marked. If every row does, none waits.
    let mut marked = vec![rows.row_of(cost.slowest)];
    if frame.row_height() >= LABELLED_FROM && is_roomy {
        let tied = rows.lines.iter().filter(|line| line.busy(cost).most == longest);
        marked = tied.map(|line| line.rows.start).collect();
        if marked.len() == rows.count
            && rows.lines.iter().all(|line| line.busy(cost).least == longest)
        {
            return;
        }
    }
    for row in marked {
        // In a tall row it keeps above the words.
        let middle = frame.y(row as f64 + 0.5);
        let y = middle.min(
            frame.y(row as f64)
                + (frame.row_height() / 12.0).min(Space::SMALL)
                + radius
                + Space::HAIR,
        );
        // It stays whole at the edges of the content.
        let y = y.max(frame.content.y0 + radius).min(frame.content.y1 - radius);
        let centre = Point::new(across.end - radius - Weight::THIN, y);
        builder.push(diamond(builder.theme, centre, radius));
    }
}

fn mark_selection(builder: &mut SceneBuilder, subject: &Subject, frame: &Frame, rows: &Rows) {
    let plot = frame.pane.rect;
    let tiles = subject.study.tiles_of(&subject.focus, subject.step);
    for row in tiles.into_iter().map(|tile| rows.row_of(tile)).dedup() {
        let block = frame.block(StepNumber::START, &(row..row + 1));
        let strip = Rect { x0: plot.x0, x1: plot.x1, ..block };
        if matches!(*subject.focus, Focus::Value { .. }) {
            // A trace may touch most rows, so each has only a tick.
            let tick = strip.with_width(Space::SMALL).with_height(strip.height().max(Weight::THIN));
            builder.fill(tick.inflate(Weight::THIN, 0.0), builder.theme.paper);
            builder.fill(tick.with_width(Space::TIGHT + Space::HAIR), builder.theme.followed);
        } else {
            builder.ring(strip.shrunk(Weight::BOLD));
        }
    }
}
