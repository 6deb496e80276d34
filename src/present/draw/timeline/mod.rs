//! Every tile's time: start-up, sync, exchange, compute and waiting.

mod bars;
mod rows;
mod strips;
mod tips;

use super::builder::{Choice, Key, SceneBuilder, whole_ticks};
use super::geometry::RectExt;
use super::sizes::{NARROW, Space, TextSize, Weight};
use super::theme::Theme;
use super::{Colour, Grid, GridOf, Opacity, Pane, PaneId, Shape, Subject, ViewOption};
use crate::core::cost::{Cost, StepCost};
use crate::core::index::StepNumber;
use crate::core::ipu::Cycles;
use crate::core::study::Study;
use crate::core::words::{compact, count, duration, plural};
use kurbo::{BezPath, Point, Rect, Vec2};
use rows::{Line, Rows};
use std::ops::Range;

const STRIP_HEIGHT: f64 = 22.0;
const TALLEST_ROW: f64 = 150.0;
/// The height of a row at full zoom, and the steps that then fill the width.
const CLOSEST_ROW: f64 = 24.0;
const CLOSEST_STEPS: f64 = 6.0;

pub(super) fn draw(builder: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let study = subject.whole;
    let mut rows =
        if builder.state.group_tiles { Rows::alike(study) } else { Rows::each_tile(study) };
    builder.landmark(super::Landmark::Timeline, area);
    draw_heading(builder, study, &mut area);
    let mut room = builder.legend_room(&mut area);
    if study.program.target.has_several_ipus() {
        room = room.union(area.cut_bottom(1.5 * TextSize::LABEL));
    }
    let gutter = area.cut_left(gutter_width(&rows, area.width()));
    let titles = area.cut_top(STRIP_HEIGHT);
    let numbers = area.cut_top(STRIP_HEIGHT - Space::HAIR);
    let plot =
        area.with_height((area.height() - STRIP_HEIGHT).min(TALLEST_ROW * rows.count as f64));
    let axis = Rect::at(plot.x0, plot.y1, plot.width(), STRIP_HEIGHT);

    let most_zoom = (
        study.last_step().0 as f64 / CLOSEST_STEPS,
        CLOSEST_ROW * rows.count as f64 / plot.height(),
    );
    let pane = builder.pane(PaneId::Timeline, plot, most_zoom);
    let frame = Frame::new(&study.cost, pane, builder.least_time, rows.count);
    let frame = frame.following(builder, subject.step);
    rows.fit(study.program.target, frame.pane.visible_rows(rows.count), plot.height());

    builder.in_pane(frame.pane, |builder| {
        if !rows.is_grouped {
            builder.layer.grid = Some(Grid { rows: rows.count, columns: 1, of: GridOf::Tiles });
        }
        bars::draw(builder, subject, &frame, &rows);
        tips::add(builder, subject, &frame, &rows);
        if builder.marks_step {
            draw_playhead(builder, subject, &frame, &rows);
        }
    });
    strips::draw_phases(builder, study, &frame, titles);
    strips::draw_step_numbers(builder, subject, &frame, numbers);
    strips::draw_row_names(
        builder,
        study.program.target,
        &frame,
        &rows,
        Rect { y0: plot.y0, y1: plot.y1, ..gutter },
    );
    let corner = builder.quiet(TextSize::SMALL).at_end();
    let beside = |strip: Rect| Rect::new(gutter.x0, strip.y0, gutter.x1 - Space::SMALL, strip.y1);
    builder.label(beside(numbers), &["step"], corner);
    builder.label(beside(axis), &["≈ cycles", "cycles"], corner);
    let view = frame.pane.view();
    let ticks =
        whole_ticks(view.x0 * frame.span..view.x1 * frame.span, (plot.width() / 70.0) as usize);
    builder.x_labels(
        axis,
        ticks.into_iter().map(|tick| (frame.x(Cycles(tick as u64)), compact(tick))),
    );
    builder.legend(room, &keys(builder.theme, study, &rows));
}

fn draw_heading(builder: &mut SceneBuilder, study: &Study, area: &mut Rect) {
    let mut line = area.cut_top(SceneBuilder::CAPTION_HEIGHT);
    area.cut_top(Space::SMALL);
    let is_grouped = builder.state.group_tiles;
    let choices = [("each tile", false), ("like tiles grouped", true)].map(|(label, groups)| {
        Choice { label, option: ViewOption::GroupTiles(groups), is_chosen: groups == is_grouped }
    });
    builder.switch(&mut line, &choices);
    let cycles = study.cost.cycles();
    let time = duration(study.program.target.clock.seconds(cycles));
    let remarks =
        [format!("≈{time}; a step ends only when its slowest tile does"), format!("≈{time}")];
    builder.heading(&mut line, &format!("≈{cycles}"), &remarks);
}

fn gutter_width(rows: &Rows, width: f64) -> f64 {
    match (rows.is_grouped, width < NARROW) {
        (true, true) => 72.0,
        (true, false) => 150.0,
        (false, true) => 46.0,
        (false, false) => 62.0,
    }
}

/// From cycles and rows to the screen.
struct Frame {
    pane: Pane,
    /// The cycles across the whole content.
    span: f64,
    rows: usize,
    /// When each step begins, from step 0, and then when the last ends.
    edges: Vec<Cycles>,
    /// The top left of the content on the screen, and its size there.
    content: Rect,
}

impl Frame {
    fn new(cost: &Cost, pane: Pane, least_time: Cycles, rows: usize) -> Self {
        let mut edges = vec![Cycles(0), cost.start_up()];
        for step in &cost.steps {
            edges.push(edges[edges.len() - 1] + step.cycles());
        }
        let span = cost.cycles().max(least_time).0 as f64;
        Self { pane, span, rows, edges, content: Rect::ZERO }.under(pane)
    }

    fn under(self, pane: Pane) -> Self {
        let content = pane.content_to_screen().transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        Self { pane, content, ..self }
    }

    /// A zoomed view moves along with the step, and keeps to its rows.
    fn following(self, builder: &SceneBuilder, step: StepNumber) -> Self {
        let middle = (self.begins(step) + self.begins(step + 1)).0 as f64 / 2.0;
        let centre = Point::new(middle / self.span, self.pane.view().center().y);
        let pane = builder.following(self.pane, centre);
        self.under(pane)
    }

    fn begins(&self, step: StepNumber) -> Cycles {
        self.edges[step.0]
    }

    fn x(&self, time: Cycles) -> f64 {
        self.content.x0 + self.content.width() * time.0 as f64 / self.span
    }

    fn y(&self, row: f64) -> f64 {
        self.content.y0 + self.content.height() * row / self.rows as f64
    }

    fn row_height(&self) -> f64 {
        self.content.height() / self.rows as f64
    }

    fn across(&self, steps: Range<StepNumber>) -> Range<f64> {
        self.x(self.begins(steps.start))..self.x(self.begins(steps.end))
    }

    /// A step's stretch of some rows.
    fn block(&self, step: StepNumber, rows: &Range<usize>) -> Rect {
        let across = self.across(step.alone());
        Rect::new(across.start, self.y(rows.start as f64), across.end, self.y(rows.end as f64))
    }

    fn shows(&self, step: StepNumber) -> bool {
        let across = self.across(step.alone());
        across.end >= self.pane.rect.x0 && across.start <= self.pane.rect.x1
    }
}

fn draw_playhead(builder: &mut SceneBuilder, subject: &Subject, frame: &Frame, rows: &Rows) {
    let plot = frame.pane.rect;
    let now = frame.across(subject.whole_step.alone());
    let line = Rect::at(now.end - Weight::BOLD, plot.y0, Weight::BOLD, plot.height());
    let playhead = Shape::Rects { rects: vec![line], fill: builder.theme.ink };
    builder.slide(vec![playhead], Vec2::new(now.start - now.end, 0.0), 0.0..1.0, Opacity::SOLID);

    let selected = subject.study.tiles_of(&subject.focus, subject.step).first().copied();
    let slowest = subject.whole.cost.step(subject.whole_step).map(|cost| cost.slowest);
    let row = selected.or(slowest).map_or(0, |tile| rows.row_of(tile));
    builder.aim_at((now.start.midpoint(now.end), frame.y(row as f64 + 0.5)));
}

/// The mark of the tile that the others wait for, in every view.
pub(super) fn diamond(theme: Theme, centre: Point, radius: f64) -> Shape {
    let mut path = BezPath::new();
    path.move_to(centre - Vec2::new(0.0, radius));
    path.line_to(centre + Vec2::new(radius, 0.0));
    path.line_to(centre + Vec2::new(0.0, radius));
    path.line_to(centre - Vec2::new(radius, 0.0));
    path.close_path();
    Shape::Path { path, fill: Some(theme.ink), stroke: theme.paper.stroke(Weight::THIN) }
}

/// What the slowest tiles of some steps spend their time on.
#[derive(Default)]
pub(super) struct TimeSpent {
    pub start_up: Cycles,
    pub sync: Cycles,
    pub sync_across_ipus: Cycles,
    pub exchange: Cycles,
    pub exchange_between_ipus: Cycles,
    pub compute: Cycles,
}

/// One kind of time.
pub(super) struct Spending {
    pub name: &'static str,
    pub colour: Colour,
    pub cycles: Cycles,
}

impl TimeSpent {
    pub fn of(study: &Study, steps: Range<StepNumber>) -> Self {
        let mut spent = Self::default();
        for number in StepNumber::each(steps) {
            let Some(cost) = study.cost.step(number) else {
                spent.start_up = study.cost.start_up();
                continue;
            };
            let crossing = &cost.traffic.crossing;
            let sync =
                if crossing.is_empty() { &mut spent.sync } else { &mut spent.sync_across_ipus };
            *sync += cost.sync;
            let work = if crossing.uses_links(cost.slowest) {
                &mut spent.exchange_between_ipus
            } else if cost.is_exchange {
                &mut spent.exchange
            } else {
                &mut spent.compute
            };
            *work += cost.busy(cost.slowest);
        }
        spent
    }

    /// The kinds that take any time, in the order in which a stage meets them.
    pub fn kinds(&self, theme: Theme) -> Vec<Spending> {
        let mut kinds = vec![
            Spending { name: "start-up", colour: theme.start_up, cycles: self.start_up },
            Spending { name: "sync", colour: theme.sync, cycles: self.sync },
            Spending {
                name: "sync across IPUs (assumed)",
                colour: theme.sync_across_ipus(),
                cycles: self.sync_across_ipus,
            },
            Spending { name: "exchange", colour: theme.exchange, cycles: self.exchange },
            Spending {
                name: "exchange between IPUs (assumed)",
                colour: theme.between_ipus,
                cycles: self.exchange_between_ipus,
            },
            Spending { name: "compute", colour: theme.compute, cycles: self.compute },
        ];
        kinds.retain(|kind| kind.cycles > Cycles(0));
        kinds
    }

    /// A key for each kind, with its total over the whole plan.
    pub fn keys(theme: Theme, study: &Study) -> Vec<Key> {
        let kinds = Self::of(study, StepNumber::START..study.last_step() + 1).kinds(theme);
        let key = |kind: Spending| {
            Key::Swatch(kind.colour, format!("{} ≈{}", kind.name, count(kind.cycles.0)))
        };
        kinds.into_iter().map(key).collect()
    }
}

fn keys(theme: Theme, study: &Study, rows: &Rows) -> Vec<Key> {
    let mut keys = TimeSpent::keys(theme, study);
    let has_plain_exchange =
        keys.iter().any(|key| matches!(key, Key::Swatch(colour, _) if *colour == theme.exchange));
    let stays_on_its_ipu = |cost: &StepCost| {
        let is_local =
            |tile| cost.busy(tile) > Cycles(0) && !cost.traffic.crossing.uses_links(tile);
        !cost.traffic.crossing.is_empty() && study.program.target.each_tile().any(is_local)
    };
    if !has_plain_exchange && study.cost.steps.iter().any(|cost| stays_on_its_ipu(cost)) {
        keys.push(Key::Swatch(theme.exchange, "exchange within an IPU".into()));
    }
    keys.push(Key::Swatch(theme.waiting, "waiting".into()));
    if study.program.target.tiles > 1 {
        keys.push(Key::Remark("a diamond marks the tile that the rest wait for".into()));
    }
    if rows.is_grouped {
        let differ = |line: &Line| {
            study.cost.steps.iter().map(|step| line.busy(step)).any(|busy| busy.least < busy.most)
        };
        if rows.lines.iter().any(differ) {
            keys.push(Key::Remark("paler where only some of a group still work".into()));
        }
    } else if rows.per_line > 1 {
        keys.push(Key::Remark(format!(
            "a line is the slowest of {}",
            plural(rows.per_line, "tile")
        )));
    }
    keys
}
