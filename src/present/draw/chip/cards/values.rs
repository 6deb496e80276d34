//! A fold's values on their cards: they travel in an exchange, and fold together in a compute step.

use super::arrows;
use super::layout::{BufferBox, Card, CardLayout};
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::core::program::{Cell, PastWrite, Provenance, Role, Routine};
use crate::core::study::{Focus, Selection};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::followed::Followed;
use crate::present::draw::parts::{Arrow, Lettering, TileCard, empty_cell, trail_mark};
use crate::present::draw::sizes::TextSize;
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Hit, Opacity, Pick, Shape, tiles};
use crate::present::explain::captions::cards as words;
use itertools::Itertools;
use kurbo::Rect;
use std::collections::HashSet;

/// More moving numbers than this cannot be repainted at every frame.
const MOST_MOVING: usize = 240;
/// Only this many of a result's operands are seen to move into it.
const MOST_SOURCES: usize = 32;

struct Cards<'t, 'a> {
    followed: &'t Followed<'a>,
    routine: &'a Routine,
    now: StepNumber,
    theme: Theme,
    layout: &'t CardLayout,
    provenance: Provenance,
    lettering: Lettering,
    /// The cells that hold the followed value or its total in this stage, and in earlier ones.
    present: HashSet<Cell>,
    past: HashSet<Cell>,
}

/// Cards on a zoomed map have no heading of their own, so `marks_rounding` marks each rounded value.
pub fn draw(
    builder: &mut SceneBuilder,
    followed: &Followed,
    layout: &CardLayout,
    marks_rounding: bool,
) {
    let subject = &followed.subject;
    let routine = &*subject.study.routine;
    let cells =
        layout.cards.iter().flat_map(|card| card.buffers.iter().flat_map(|it| card.cells(it)));
    let values = cells.filter_map(|cell| value(followed, cell));
    let cards = Cards {
        followed,
        routine,
        now: subject.step,
        theme: subject.medium.theme,
        layout,
        provenance: Provenance::new(&subject.study.routine),
        lettering: match marks_rounding {
            true => Lettering::fit_marked(subject.medium, values, layout.face()),
            false => Lettering::fit(subject.medium, values, layout.face()),
        },
        present: followed.trail(followed.place..followed.place + 1),
        past: followed.trail(0..followed.place),
    };
    let short = tiles::shortage(subject);
    for card in &layout.cards {
        let warning = short.as_ref().filter(|(tiles, _)| tiles.contains(&card.tile));
        let activity =
            warning.map(|(_, words)| (*words, cards.theme.danger)).or(cards.activity(card.tile));
        TileCard { target: routine.target, tile: card.tile, activity }.draw(
            builder,
            &subject.focus,
            card.rect,
        );
    }
    for card in &layout.cards {
        for buffer in &card.buffers {
            cards.draw_buffer(builder, card, buffer);
        }
    }
    arrows::draw(builder, followed, layout, &cards.provenance);
}

/// A variable that has been freed is shown as it last was.
fn value(followed: &Followed, cell: Cell) -> Option<f64> {
    let last_held = *followed.subject.study.routine.variable(cell.var).live.end();
    followed.value(cell, followed.subject.step.min(last_held))
}

impl Cards<'_, '_> {
    fn activity(&self, tile: Tile) -> Option<(&'static str, Colour)> {
        let step = self.routine.step(self.now)?;
        let cost = self.followed.subject.study.cost.step(self.now)?;
        let words = if step.action.is_exchange() {
            words::exchanging(cost.traffic.sent(tile).0 > 0, cost.traffic.received(tile).0 > 0)
        } else {
            (cost.busy(tile).0 > 0).then(|| words::computing(self.followed.fold, step))
        };
        Some(
            words.map_or((words::WAITS, self.theme.muted), |words| {
                (words, self.theme.of_step(step))
            }),
        )
    }

    fn is_written(&self, cell: Cell) -> bool {
        let is_input = self.routine.inputs.iter().any(|port| port.var == cell.var);
        is_input || self.provenance.last_write(cell, self.now).is_some()
    }

    /// A received copy keeps the colour of the tile that sent it.
    fn fill(&self, cell: Cell) -> Colour {
        if self.present.contains(&cell) {
            return self.theme.followed;
        }
        let variable = self.routine.variable(cell.var);
        let original = self.original(cell).filter(|_| variable.role == Role::Received);
        let tint = self.theme.tile_tint(original.unwrap_or(cell).tile, self.routine.target.tiles);
        let is_aside = match &*self.followed.subject.focus {
            Focus::Value { trace, .. } => trace.marks().get(self.routine, cell) != Some(true),
            _ => *variable.live.end() < self.now,
        };
        if is_aside { tint.mix(self.theme.paper, 0.6) } else { tint }
    }

    /// What a cell holds, drawn in some rectangle.
    fn shapes(&self, cell: Cell, rect: Rect) -> Vec<Shape> {
        let mut shapes = self.lettering.cell(rect, self.fill(cell), value(self.followed, cell));
        shapes.extend(self.past.contains(&cell).then(|| trail_mark(rect, self.theme)));
        shapes
    }

    fn draw_buffer(&self, builder: &mut SceneBuilder, card: &Card, buffer: &BufferBox) {
        let names =
            words::buffer(self.routine, self.followed.fold, buffer.var, buffer.shown, buffer.len);
        let is_new = |cell| self.present_write(cell).is_some();
        let size = if buffer.label.width() < 130.0 { TextSize::SMALL } else { TextSize::LABEL };
        let style = match self.routine.step(self.now) {
            Some(step) if card.cells(buffer).any(is_new) && self.is_made_by_step(buffer) => {
                self.theme.text(size).bold().coloured(self.theme.legible(self.theme.of_step(step)))
            }
            _ => self.theme.quiet(size),
        };
        builder.label(buffer.label, &names, style);
        for (nth, cell) in card.cells(buffer).enumerate() {
            let Some(rect) = self.layout.rect(cell) else { continue };
            let is_written = self.is_written(cell);
            let tip = words::tip(self.routine, cell, is_written, value(self.followed, cell));
            builder.add_hit(Hit::new(rect, tip).picking(Pick::select(Selection::Cell(cell))));
            if !is_written || is_new(cell) {
                builder.push(empty_cell(rect, self.theme.line));
            }
            if is_written {
                self.draw_value(builder, cell, rect, nth as f64 / buffer.shown as f64);
            }
        }
        self.name_gap(builder, card, buffer);
    }

    /// A compute step also gathers a tile's own values beside those received, which is no news.
    fn is_made_by_step(&self, buffer: &BufferBox) -> bool {
        self.is_exchange() || self.routine.variable(buffer.var).role != Role::Received
    }

    fn is_exchange(&self) -> bool {
        self.routine.step(self.now).is_some_and(|step| step.action.is_exchange())
    }

    /// The write that fills a cell in the present step, if there is one.
    fn present_write(&self, cell: Cell) -> Option<PastWrite> {
        self.provenance.last_write(cell, self.now).filter(|write| write.time.step == self.now)
    }

    /// The original that is copied into a cell, if that is how the cell is first filled.
    fn original(&self, cell: Cell) -> Option<Cell> {
        self.provenance.first_write(cell)?.copied_from()
    }

    /// `order` says how far through its buffer the cell is, from 0 to 1.
    fn draw_value(&self, builder: &mut SceneBuilder, cell: Cell, rect: Rect, order: f64) {
        let shapes = self.shapes(cell, rect);
        let write = self.present_write(cell);
        let Some(write) = write.filter(|_| builder.layer.actors.len() < MOST_MOVING) else {
            return builder.extend(shapes);
        };
        let mut sources = write
            .sources()
            .take(MOST_SOURCES)
            .filter_map(|source| Some((source, self.layout.rect(source)?)));
        if write.job().is_some() {
            // The operands of one result after another slide into it, and it then appears.
            let start = 0.15 + 0.35 * order;
            for (source, from) in sources {
                let way = Arrow::straight(from.center(), rect.center());
                builder.act(way.carrying(
                    self.shapes(source, rect),
                    start..start + 0.3,
                    Opacity::VANISHES,
                ));
            }
            return builder.fade(shapes, start + 0.22..start + 0.32, Opacity::APPEARS);
        }
        // A copy within the tile comes first, as the vertices then read it.
        let during = if self.is_exchange() { 0.0..0.9 } else { 0.0..0.15 };
        match sources.next() {
            Some((source, from)) => {
                let way = arrows::way(self.layout, source.tile, from.center(), rect.center());
                builder.act(way.carrying(shapes, during, Opacity::SOLID));
            }
            None => builder.fade(shapes, during, Opacity::APPEARS),
        }
    }

    /// An exchange leaves a gap for what the receiver already holds, which would otherwise be a puzzle.
    fn name_gap(&self, builder: &mut SceneBuilder, card: &Card, buffer: &BufferBox) {
        let is_awaited = |&cell: &Cell| {
            !self.is_written(cell) && self.original(cell).is_some_and(|it| it.tile == cell.tile)
        };
        let gap = card
            .cells(buffer)
            .filter(is_awaited)
            .filter_map(|cell| self.layout.rect(cell))
            .collect_vec();
        let Some(room) = gap.iter().copied().reduce(|a, b| a.union(b)) else { return };
        let is_one_run = room.height() < self.layout.cell.height
            && room.width() < gap.len() as f64 * self.layout.cell.width;
        let style = self.theme.quiet(TextSize::LABEL).centred();
        if self.is_exchange()
            && is_one_run
            && style.first_fitting(room.width(), &words::OWN_VALUES).is_some()
        {
            builder.fill(room, self.theme.paper);
            builder.push(empty_cell(room, self.theme.line));
            builder.label(room, &words::OWN_VALUES, style);
        }
    }
}
