//! A reduction's values in their tiles: they travel in an exchange, and fold together in a compute step.

use super::arrows::draw_elbows;
use super::writes::{Copied, Write, Writes};
use super::{BufferBox, CardLayout, draw_arrows, draw_frame, draw_label};
use crate::core::layout::VarId;
use crate::core::program::{Cell, Role};
use crate::core::study::{Focus, Selection};
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::chip::grid::TileGrid;
use crate::present::draw::chip::status::Status;
use crate::present::draw::chip::token::{self, Contents, Lettering};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Opacity, Shape, Subject};
use crate::present::explain::{self, Jump};
use itertools::Itertools;
use kurbo::Rect;
use std::collections::HashMap;

/// More moving numbers than this cannot be repainted at every frame.
const MOST_MOVING: usize = 240;
/// As fractions of a step: from a buffer's first fold to its last, and the length of each.
const FOLDS_SPREAD: f64 = 0.65;
const FOLD_LASTS: f64 = 0.3;

/// The cells on show, with what they hold.
struct Cells<'a> {
    subject: &'a Subject<'a>,
    grid: &'a TileGrid,
    layout: &'a CardLayout,
    theme: Theme,
    writes: Writes,
    values: HashMap<Cell, f64>,
    lettering: HashMap<VarId, Lettering>,
}

pub fn draw_values(
    builder: &mut SceneBuilder,
    subject: &Subject,
    status: &Status,
    grid: &TileGrid,
    layout: &CardLayout,
) -> Vec<Key> {
    for &tile in &grid.visible {
        draw_frame(builder, subject, status, tile, layout.card(grid, tile));
    }
    let cells = Cells::new(subject, grid, layout, builder.theme);
    let arrows = draw_arrows(builder, subject, status, grid, layout);
    if grid.is_one_row() {
        draw_elbows(builder, subject, grid, layout, &cells.writes.copies);
    }
    cells.draw_folding(builder);
    for buffer in layout.buffers() {
        cells.draw_buffer(builder, buffer);
    }
    cells.name_gaps(builder);
    let mut keys = cells.keys();
    keys.extend(arrows);
    keys
}

impl<'a> Cells<'a> {
    fn new(subject: &'a Subject, grid: &'a TileGrid, layout: &'a CardLayout, theme: Theme) -> Self {
        let routine = &subject.study.routine;
        let mut values = HashMap::new();
        let mut lettering = HashMap::new();
        for (var, buffers) in layout.buffers().into_group_map_by(|buffer| buffer.var) {
            let variable = routine.variable(var);
            // A variable that has been freed is shown as it last was.
            let step = subject.step.min(*variable.live.end());
            let snapshot = subject.study.simulation.as_ref().map(|run| run.snapshot(step));
            let mut group = Vec::new();
            for cell in buffers.iter().flat_map(|buffer| buffer.cells()) {
                if let Some(value) = snapshot.as_ref().and_then(|snapshot| snapshot.value(cell)) {
                    values.insert(cell, value);
                    group.push(Contents::plain(Some(value)));
                }
            }
            lettering
                .insert(var, Lettering::fit(&group, &[variable.element], buffers[0].cell_size()));
        }
        let writes = Writes::of(subject, layout, &grid.visible);
        Self { subject, grid, layout, theme, writes, values, lettering }
    }

    fn is_written(&self, cell: Cell) -> bool {
        let mut inputs = self.subject.study.routine.inputs.iter();
        inputs.any(|port| port.var == cell.var) || self.writes.latest(cell).is_some()
    }

    fn written_now(&self, cell: Cell) -> Option<Write> {
        self.writes.latest(cell).filter(|write| write.step == self.subject.step)
    }

    fn is_spent(&self, var: VarId) -> bool {
        *self.subject.study.routine.variable(var).live.end() < self.subject.step
    }

    fn contents(&self, cell: Cell) -> Contents {
        Contents::plain(self.values.get(&cell).copied())
    }

    /// A received copy keeps the colour of the tile that sent it.
    fn colour(&self, cell: Cell) -> Colour {
        let routine = &self.subject.study.routine;
        let source = self.writes.latest(cell).and_then(|write| write.source);
        let maker = match source {
            Some(source) if routine.variable(cell.var).role == Role::Received => source.tile,
            _ => cell.tile,
        };
        let colour = self.theme.tile_colour(maker, routine.target.tiles);
        let is_pale = match &*self.subject.focus {
            Focus::Value { trace, .. } => trace.marks().get(routine, cell) != Some(true),
            _ => self.is_spent(cell.var),
        };
        if is_pale { token::spent(self.theme, colour) } else { colour }
    }

    /// What a cell holds, drawn in some rectangle.
    fn token(&self, cell: Cell, rect: Rect) -> Vec<Shape> {
        self.lettering[&cell.var].token(self.theme, rect, self.colour(cell), self.contents(cell))
    }

    /// An exchange leaves gaps for what the receiver already holds, which would otherwise be a puzzle.
    fn name_gaps(&self, builder: &mut SceneBuilder) {
        let is_awaited =
            |copy: &&Copied| copy.step > self.subject.step && copy.from.tile == copy.to.tile;
        let awaited = self.writes.copies.iter().filter(is_awaited);
        for (_, gap) in &awaited.chunk_by(|copy| (copy.to.tile, copy.to.var)) {
            let rects: Vec<_> = gap.filter_map(|copy| self.layout.rect(copy.to)).collect();
            let Some(room) = rects.iter().copied().reduce(|a, b| a.union(b)) else { continue };
            let is_one_run = rects.windows(2).all(|pair| {
                pair[0].y0 == pair[1].y0 && (0.0..Space::TIGHT).contains(&(pair[1].x0 - pair[0].x1))
            });
            let style = builder.quiet(TextSize::LABEL).centred();
            let forms = ["for this tile's own values", "its own"];
            if let (true, Some(form)) = (is_one_run, style.first_fitting(room.width(), &forms)) {
                builder.fill(room, self.theme.card);
                builder.push(token::empty(room, self.unwritten_colour()));
                builder.label(room, &[form], style);
            }
        }
    }

    /// Whether this step's messages or vertices wrote a cell, rather than a copy within the tile.
    fn is_fresh(&self, cell: Cell) -> bool {
        self.written_now(cell).is_some_and(|write| self.is_exchange() || write.source.is_none())
    }

    /// How far through its buffer a cell is, from 0 to 1.
    fn order(&self, cell: Cell) -> f64 {
        let buffer = self.layout.buffers_on(cell.tile).iter().find(|own| own.var == cell.var);
        buffer.map_or(0.0, |buffer| cell.offset.0 as f64 / buffer.shown as f64)
    }

    /// The inputs of one result after another slide into it, and it then appears.
    fn draw_folding(&self, builder: &mut SceneBuilder) {
        let folds = &self.writes.folds;
        if folds.len() > MOST_MOVING {
            return;
        }
        for fold in folds {
            let ends = self.layout.rect(fold.input).zip(self.layout.rect(fold.output));
            let Some((from, to)) = ends else { continue };
            let start = FOLDS_SPREAD * self.order(fold.output);
            let way = from.center() - to.center();
            let shapes = self.token(fold.input, to);
            builder.slide(shapes, way, start..start + FOLD_LASTS, Opacity::VANISHES);
        }
    }

    fn draw_buffer(&self, builder: &mut SceneBuilder, buffer: &BufferBox) {
        let routine = &self.subject.study.routine;
        let name = explain::variable_name(routine, buffer.var);
        draw_label(builder, buffer, &name, routine.variable(buffer.var).element);
        let mut fresh: Option<Rect> = None;
        for cell in buffer.cells() {
            let Some(rect) = buffer.rect(cell.offset) else { continue };
            if !rect.meets(self.grid.view) {
                continue;
            }
            let place = format!("{name} [{}] on {}", cell.offset, cell.tile);
            let jump = Some(Jump::select(Selection::Cell(cell)));
            if !self.is_written(cell) {
                builder.push(token::empty(rect, self.unwritten_colour()));
                builder.hit(rect, format!("{place}: not written yet"), jump);
                continue;
            }
            builder.hit(rect, place + &self.contents(cell).suffix(), jump);
            self.draw_value(builder, cell, rect);
            if self.is_fresh(cell) {
                fresh = Some(fresh.map_or(rect, |so_far| so_far.union(rect)));
            }
        }
        if let Some(fresh) = fresh {
            let stroke = self.step_colour().stroke(Weight::BOLD);
            builder.boxed(
                fresh.inflate(Weight::BOLD, Weight::BOLD),
                Radius::CARD - 1.0,
                None,
                stroke,
            );
        }
    }

    fn draw_value(&self, builder: &mut SceneBuilder, cell: Cell, rect: Rect) {
        let order = self.order(cell);
        let mut shapes = self.token(cell, rect);
        if matches!(*self.subject.focus, Focus::Value { cell: chosen, .. } if chosen == cell) {
            shapes.extend(builder.ring_shapes(rect));
        }
        let write = self.written_now(cell).filter(|_| builder.layer.actors.len() < 2 * MOST_MOVING);
        let Some(write) = write else { return builder.extend(shapes) };
        builder.push(token::empty(rect, self.unwritten_colour()));
        match write.source {
            Some(source) => {
                let from =
                    self.layout.rect(source).unwrap_or(self.layout.card(self.grid, source.tile));
                if self.is_exchange() && self.grid.is_one_row() {
                    // Messages to one tile keep clear of each other if each follows its own arrow.
                    return builder.turn(shapes, from.center() - rect.center(), 0.0..0.95);
                }
                // A copy within the tile comes first, as the vertices then read it.
                let during = match self.is_exchange() {
                    true => 0.25 * order..0.25 * order + 0.7,
                    false => 0.0..0.1,
                };
                builder.travel(shapes, from.center(), rect.center(), during, Opacity::SOLID);
            }
            None => {
                let folded = FOLDS_SPREAD * order + FOLD_LASTS;
                builder.fade(shapes, folded - 0.08..folded + 0.04, Opacity::APPEARS);
            }
        }
    }

    fn unwritten_colour(&self) -> Colour {
        self.theme.line.mix(self.theme.muted, 0.2)
    }

    fn is_exchange(&self) -> bool {
        let step = self.subject.study.routine.step(self.subject.step);
        step.is_some_and(|step| step.action.is_exchange())
    }

    fn step_colour(&self) -> Colour {
        if self.is_exchange() { self.theme.exchange } else { self.theme.compute }
    }

    fn keys(&self) -> Vec<Key> {
        let cells = || self.layout.buffers().flat_map(BufferBox::cells);
        let pale = token::spent(self.theme, self.theme.tile_colour(Default::default(), 1));
        let mut keys = vec![Key::Remark("a value has the colour of the tile that made it".into())];
        if matches!(*self.subject.focus, Focus::Value { .. }) {
            keys.push(Key::Swatch(pale, "outside the trace".into()));
        } else if self.layout.shows_all_steps() && cells().any(|cell| self.is_spent(cell.var)) {
            keys.push(Key::Swatch(pale, "already used".into()));
        }
        if cells().any(|cell| !self.is_written(cell)) {
            keys.push(Key::Outline(self.unwritten_colour(), "not written yet".into()));
        }
        if cells().any(|cell| self.is_fresh(cell)) {
            let label = if self.is_exchange() { "just arrived" } else { "just computed" };
            keys.push(Key::Outline(self.step_colour(), label.into()));
        }
        keys
    }
}
