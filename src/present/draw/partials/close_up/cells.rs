//! The close-up's values, and how they move while a step plays.

use super::excerpt::Shown;
use super::layout::{Column, ResultCell, Table};
use super::{Card, Followed};
use crate::core::funnel::{Destination, Operand, Written};
use crate::core::program::Cell;
use crate::core::study::Selection;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Weight};
use crate::present::draw::{Colour, Groups, Hit, Opacity, Pick, Shape};
use crate::present::explain::Jump;
use kurbo::{Point, Rect, Vec2};
use std::cmp::Ordering;
use std::ops::Range;

/// How much paper is mixed into the colour of a value that is read, rather than made.
const OPERAND: f64 = 0.66;
/// Each value moves for this fraction of a step, and rows set off one after another.
const FLIGHT: f64 = 0.4;
/// Values have all been folded by this fraction of a step, and then their result shows.
const FOLDED: f64 = 0.8;
/// Rows have all arrived by this fraction of a step.
const LANDED: f64 = 0.9;
/// A row comes into view from this long before its parcel lands, to this long after.
const SHOWING: f64 = 0.08;
const PARCEL: f64 = 7.0;

impl Card<'_> {
    pub(super) fn cells(&self, sheet: &mut SceneBuilder) {
        for table in self.layout.lanes.iter().flat_map(|lane| &lane.tables) {
            for column in &table.columns {
                for (line, row) in column.shown.rows.iter().enumerate() {
                    if let Shown::Item(operand) = row {
                        self.operand(sheet, table, column, line, *operand);
                    }
                }
            }
        }
        if self.layout.has_second_pass {
            for column in self.layout.columns() {
                self.accumulator(sheet, column);
            }
        }
        for result in &self.layout.results {
            self.written(sheet, result.strand.result, result.strand.column, result.rect);
            self.delivery(sheet, result);
        }
    }

    fn operand(
        &self,
        sheet: &mut SceneBuilder,
        table: &Table,
        column: &Column,
        line: usize,
        operand: Operand,
    ) {
        let theme = sheet.theme;
        let strand = column.shown.strand;
        let rect = self.layout.cell(column.heading, line);
        let fill = self.moment.colour(strand.column).mix(theme.paper, OPERAND);
        let turn = line as f64 / column.shown.rows.len() as f64;
        let is_folding = self.moment.step == strand.made.step;
        let sender = operand.origin.tile;
        // What another tile holds is fetched in the step before the one that reads it.
        let arrival = if sender == operand.cell.tile {
            Ordering::Greater
        } else {
            (self.moment.step + 1).cmp(&strand.made.step)
        };
        let shapes = self.filled(operand.cell, rect, fill, theme.ink);
        let with_sender =
            self.values.get(operand.cell).map(|figure| figure.shape(rect, theme.muted));
        match arrival {
            Ordering::Less => {
                self.empty(sheet, rect);
                sheet.extend(with_sender);
            }
            Ordering::Equal => {
                self.empty(sheet, rect);
                // A row has one sender, so one parcel brings it all.
                let during = flight(turn, LANDED);
                let landing = during.end - SHOWING..during.end + SHOWING;
                sheet.fade(Vec::from_iter(with_sender), landing.clone(), Opacity::VANISHES);
                sheet.fade(shapes, landing, Opacity::APPEARS);
                if column.heading == table.columns[0].heading {
                    let parcel = parcel(sheet, rect.center(), theme.exchange);
                    let from = self.chip.point(sender);
                    sheet.travel(parcel, from, rect.center(), during, Opacity::PASSES);
                }
            }
            Ordering::Greater => sheet.extend(shapes),
        }
        if is_folding {
            // Parcels fall down the column's edge, clear of its figures.
            let landing = Point::new(rect.x1 - PARCEL, column.made.center().y);
            let from = Vec2::new(0.0, rect.center().y - landing.y);
            let parcel = parcel(sheet, landing, theme.compute);
            sheet.slide(parcel, from, flight(1.0 - turn, FOLDED), Opacity::PASSES);
        }
        let tip = format!("a value for output {} from {sender}", strand.output);
        sheet.add_hit(
            Hit::new(rect, tip).picking(trace(operand.origin)).lighting(Groups::tile(sender)),
        );
    }

    /// What a worker makes, where the results have a row of their own.
    fn accumulator(&self, sheet: &mut SceneBuilder, column: &Column) {
        let strand = column.shown.strand;
        self.written(sheet, strand.made, strand.column, column.made);
        if strand.made != strand.result
            && self.moment.step == strand.result.step
            && let Some(result) =
                self.layout.results.iter().find(|result| result.strand.result == strand.result)
        {
            let fill = self.moment.colour(strand.column);
            let shapes = self.filled(strand.made.cell, result.rect, fill, fill.ink());
            sheet.slide(
                shapes,
                column.made.center() - result.rect.center(),
                0.0..FOLDED,
                Opacity::VANISHES,
            );
        }
    }

    /// A cell that is empty until the step that writes it.
    fn written(&self, sheet: &mut SceneBuilder, written: Written, column: usize, rect: Rect) {
        let fill = self.moment.colour(column);
        let shapes = self.filled(written.cell, rect, fill, fill.ink());
        self.empty(sheet, rect);
        match self.moment.step.cmp(&written.step) {
            Ordering::Less => {}
            Ordering::Equal => sheet.fade(shapes, 0.75 * FOLDED..FOLDED + 0.1, Opacity::APPEARS),
            Ordering::Greater => sheet.extend(shapes),
        }
        let tip = super::wording::made_by(written, self.moment.funnel.order.output(column));
        sheet.add_hit(Hit::new(rect, tip).picking(trace(written.cell)));
    }

    fn delivery(&self, sheet: &mut SceneBuilder, result: &ResultCell) {
        let strand = result.strand;
        if self.moment.step == strand.result.step + 1
            && let Destination::Delivered { tile, .. } = self.close_up.destination(&strand)
        {
            let fill = self.moment.colour(strand.column);
            let home = self.chip.point(tile);
            let there = Rect::around(home, result.rect.width(), result.rect.height());
            let shapes = self.filled(strand.result.cell, there, fill, fill.ink());
            sheet.travel(shapes, result.rect.center(), home, 0.1..0.9, Opacity::VANISHES);
        }
    }

    /// Marks the followed value and the result that it goes into.
    pub(super) fn ring(&self, sheet: &mut SceneBuilder, followed: Followed) {
        let strand = followed.column.shown.strand;
        let value = followed.line.map(|line| self.layout.cell(followed.column.heading, line));
        let result =
            self.layout.results.iter().find(|result| result.strand.result == strand.result);
        for rect in value.into_iter().chain(result.map(|result| result.rect)) {
            let stroke = sheet.theme.selection.stroke(Weight::MEDIUM);
            // Actors are painted over still shapes, so a ring around one must be an actor too.
            let ring = Shape::Box { rect: inside(rect), radius: Radius::CELL, fill: None, stroke };
            sheet.fade(vec![ring], 0.0..1.0, Opacity::SOLID);
        }
    }

    fn empty(&self, sheet: &mut SceneBuilder, rect: Rect) {
        let theme = sheet.theme;
        sheet.boxed(
            inside(rect).shrunk(Weight::HAIR),
            Radius::CELL,
            Some(theme.paper),
            theme.line.stroke(Weight::THIN),
        );
    }

    fn filled(&self, cell: Cell, rect: Rect, fill: Colour, ink: Colour) -> Vec<Shape> {
        let ground =
            Shape::Box { rect: inside(rect), radius: Radius::CELL, fill: Some(fill), stroke: None };
        let figure = self.values.get(cell).map(|figure| figure.shape(rect, ink));
        [ground].into_iter().chain(figure).collect()
    }
}

/// Stands for values on their way. Their figures would pile up and cover the ones that they pass.
fn parcel(sheet: &SceneBuilder, at: Point, fill: Colour) -> Vec<Shape> {
    let side = PARCEL + 2.0 * Weight::THIN;
    let stroke = sheet.theme.paper.stroke(Weight::THIN);
    let rect = Rect::around(at, side, side);
    vec![Shape::Box { rect, radius: side / 2.0, fill: Some(fill), stroke }]
}

/// What is painted of a cell, so that a gap shows between neighbours.
fn inside(cell: Rect) -> Rect {
    cell.shrunk(Weight::THIN)
}

/// When a row moves, if it is this fraction of the way through those that must all be done by `end`.
fn flight(turn: f64, end: f64) -> Range<f64> {
    let start = turn * (end - FLIGHT);
    start..start + FLIGHT
}

fn trace(cell: Cell) -> Pick {
    Pick::Jump(Jump::select(Selection::Cell(cell)))
}
