//! A network's plan diagram: a row for each phase, with the keys that survive it and what it costs.

use crate::core::funnel::{self, PhaseFigures};
use crate::core::index::StepNumber;
use crate::core::ipu::Bytes;
use crate::core::program::{Goal, Ranking};
use crate::core::study::GroupStudy;
use crate::core::words::{compact, count};
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::theme::key_ramp;
use crate::present::draw::{Colour, Shape, TextStyle};
use crate::present::explain::{self, Jump};
use kurbo::{Point, Rect};

const ROW: f64 = 30.0;
const LOWEST_ROW: f64 = 14.0;
const HEADER: f64 = 22.0;
/// The header, the totals and the legend.
const AROUND_ROWS: f64 = 2.0 * HEADER + 30.0;
const REASONS_FROM: f64 = 900.0;
/// The room for a figure, before its bar.
const FIGURE: f64 = 62.0;
const BARS_FROM: f64 = 560.0;

/// The room that it needs in a figure.
pub fn height(study: &GroupStudy, ranking: &Ranking, width: f64) -> f64 {
    const PLAIN_ROW: f64 = 20.0;
    let row = if width < REASONS_FROM { PLAIN_ROW } else { ROW };
    AROUND_ROWS + row * funnel::phases(&study.routine, ranking, &study.cost).len() as f64
}

/// The parts of a row.
struct Columns {
    title: Rect,
    keys: Rect,
    rounds: Rect,
    bytes: Rect,
    cycles: Rect,
    reason: Rect,
}

impl Columns {
    fn of(mut row: Rect) -> Self {
        let width = row.width();
        let reason = row.cut_right(if width < REASONS_FROM { 0.0 } else { 0.27 * width });
        let figure = if width < BARS_FROM { FIGURE } else { 0.19 * row.width() };
        let mut take = |width: f64| {
            row.cut_right(Space::SMALL);
            row.cut_right(width)
        };
        let cycles = take(figure);
        let bytes = take(figure);
        let rounds = take(42.0);
        let title = row.cut_left(0.52 * row.width());
        Self { title, keys: row, rounds, bytes, cycles, reason: reason.inflate(-Space::TIGHT, 0.0) }
    }
}

/// Consecutive phases that share a row. There are several only if the rows would not all fit.
struct Row<'a>(&'a [PhaseFigures]);

impl Row<'_> {
    fn first(&self) -> &PhaseFigures {
        &self.0[0]
    }

    fn last(&self) -> &PhaseFigures {
        &self.0[self.0.len() - 1]
    }

    fn total(&self, figure: impl Fn(&PhaseFigures) -> u64) -> u64 {
        self.0.iter().map(figure).sum()
    }

    fn bytes(&self) -> u64 {
        self.total(|phase| phase.exchanged.0)
    }

    fn cycles(&self) -> u64 {
        self.total(|phase| phase.cycles.0)
    }
}

/// `now` is the step to mark, if any.
pub fn draw(
    builder: &mut SceneBuilder,
    study: &GroupStudy,
    now: Option<StepNumber>,
    mut area: Rect,
) {
    let Goal::Ranking(ranking) = &study.routine.goal else { return };
    let phases = funnel::phases(&study.routine, ranking, &study.cost);
    if phases.is_empty() {
        return;
    }
    let theme = builder.theme;
    let mut keys = vec![
        Key::Swatch(survivors(), "keys in play, on a logarithmic scale".into()),
        Key::Swatch(theme.exchange, "bytes".into()),
        Key::Swatch(theme.compute, "cycles".into()),
    ];
    if area.width() < BARS_FROM {
        keys.truncate(1);
    }
    builder.legend_below(&mut area, &keys);
    header(builder, ranking, area.cut_top(HEADER));
    let room = area.height() - HEADER;
    if room < LOWEST_ROW {
        return;
    }
    let rows: Vec<_> =
        phases.chunks(phases.len().div_ceil((room / LOWEST_ROW) as usize)).map(Row).collect();
    let height = (room / rows.len() as f64).min(ROW).floor();
    let most_bytes = rows.iter().map(Row::bytes).max().unwrap_or(0);
    let most_cycles = rows.iter().map(Row::cycles).max().unwrap_or(0);
    for row in &rows {
        let rect = area.cut_top(height);
        let steps = row.first().steps.start..row.last().steps.end;
        if now.is_some_and(|now| steps.contains(&now)) {
            builder.boxed(rect, Radius::CELL, Some(theme.wash(theme.followed)), None);
        }
        builder.fill(rect.with_height(Weight::HAIR), theme.line);
        let columns = Columns::of(rect);
        words(builder, study, row, &columns);
        builder.hit(
            rect,
            explain::stage_reason(&study.routine, row.first().stage),
            Some(Jump::step(steps.start)),
        );
        funnel_slice(builder, ranking, row, columns.keys);
        bar(builder, columns.bytes, row.bytes() as f64 / most_bytes.max(1) as f64, theme.exchange);
        bar(
            builder,
            columns.cycles,
            row.cycles() as f64 / most_cycles.max(1) as f64,
            theme.compute,
        );
        figures(builder, row, &columns, builder.style(TextSize::SMALL));
    }
    let totals = area.cut_top(HEADER);
    let bold = builder.style(TextSize::SMALL).bold();
    builder.fill(totals.with_height(Weight::THIN), theme.muted);
    builder.label(Columns::of(totals).title, &["In all, after the start-up", "In all"], bold);
    figures(builder, &Row(&phases), &Columns::of(totals), bold);
}

fn survivors() -> Colour {
    key_ramp(0.55).mix(Colour::WHITE, 0.45)
}

fn header(builder: &mut SceneBuilder, ranking: &Ranking, line: Rect) {
    let columns = Columns::of(line);
    let style = builder.quiet(TextSize::SMALL).bold();
    let keys = if ranking.batch == 1 { "Keys left" } else { "Keys left per row" };
    builder.label(columns.title, &["Phase"], style);
    builder.label(columns.keys, &[keys, "Keys"], style.centred());
    builder.label(columns.rounds, &["Rounds"], style.at_end());
    builder.label(columns.bytes.with_width(FIGURE), &["Exchanged", "Sent"], style.at_end());
    builder.label(columns.cycles.with_width(FIGURE), &["Cycles"], style.at_end());
    builder.label(columns.reason, &["Why"], style);
}

fn words(builder: &mut SceneBuilder, study: &GroupStudy, row: &Row, columns: &Columns) {
    let routine = &study.routine;
    let mut titles = explain::stage_titles(routine, row.first().stage);
    let style =
        builder.style(if columns.title.height() < ROW { TextSize::SMALL } else { TextSize::LABEL });
    if row.0.len() > 1 {
        for title in &mut titles {
            *title += &format!(", and {} more", row.0.len() - 1);
        }
    }
    builder.label(columns.title, &titles, style);
    let quiet = builder.quiet(TextSize::SMALL);
    let reason = explain::stage_reason(routine, row.first().stage);
    let most = (columns.reason.height() / quiet.line_height()) as usize;
    let lines = quiet.wrapped(columns.reason.width(), &reason, most).len();
    let mut room = Rect::around(
        columns.reason.center(),
        columns.reason.width(),
        lines as f64 * quiet.line_height(),
    );
    builder.paragraph(&mut room, &reason, quiet, lines);
}

/// The rows' slices join into a funnel that narrows at each discard.
fn funnel_slice(builder: &mut SceneBuilder, ranking: &Ranking, row: &Row, room: Rect) {
    const NARROWEST: f64 = 16.0;
    let half_width = |keys: usize| {
        let fraction = libm::log(keys.max(1) as f64) / libm::log(ranking.n.max(2) as f64);
        (NARROWEST + (room.width() - NARROWEST).max(0.0) * fraction) / 2.0
    };
    let middle = room.center().x;
    let top = half_width(row.first().keys_before);
    let bottom = half_width(row.last().keys_after);
    let corners = [
        Point::new(middle - top, room.y0),
        Point::new(middle + top, room.y0),
        Point::new(middle + bottom, room.y1),
        Point::new(middle - bottom, room.y1),
    ];
    builder.push(Shape::polygon(&corners, survivors()));
    let style = builder.style(TextSize::SMALL).centred().coloured(survivors().ink());
    builder.label(
        Rect::around(room.center(), top + bottom, room.height()),
        &[count(row.last().keys_after)],
        style,
    );
}

fn bar(builder: &mut SceneBuilder, mut room: Rect, fraction: f64, colour: Colour) {
    room.cut_left(FIGURE + Space::TIGHT);
    let bar = Rect::around(room.center(), room.width(), room.height().min(Space::SECTION) / 2.0);
    builder.fill(bar.with_width(bar.width() * fraction), colour);
}

fn figures(builder: &mut SceneBuilder, row: &Row, columns: &Columns, style: TextStyle) {
    let rounds = row.total(|phase| phase.rounds as u64);
    if rounds > 0 {
        builder.label(columns.rounds, &[count(rounds)], style.at_end());
    }
    builder.label(columns.bytes.with_width(FIGURE), &[Bytes(row.bytes()).short()], style.at_end());
    let cycles =
        [count(row.cycles()), compact(row.cycles() as f64)].map(|cycles| format!("≈{cycles}"));
    builder.label(columns.cycles.with_width(FIGURE), &cycles, style.at_end());
}
