//! The values in the close-up, and how they are written.

use super::layout::Layout;
use crate::core::funnel::{Strand, Written};
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::program::Cell;
use crate::core::study::Study;
use crate::present::draw::numbers::CellNumbers;
use crate::present::draw::{Colour, Shape};
use itertools::Itertools;
use kurbo::{Rect, Size};
use std::collections::HashMap;

/// A value, and the way to write it that its neighbours share.
#[derive(Clone, Copy)]
pub struct Figure {
    value: f64,
    numbers: CellNumbers,
}

impl Figure {
    pub fn text(self) -> String {
        self.numbers.text(self.value)
    }

    /// The close-up's title says if any are rounded, as a mark on each would crowd the figures.
    pub fn shape(self, cell: Rect, ink: Colour) -> Shape {
        Shape::text(cell.center(), self.numbers.unmarked(self.value), self.numbers.style(ink))
    }
}

/// What each cell that is shown holds once it has been written. It is for the drawing to keep a
/// value back until then.
#[derive(Default)]
pub struct Values(HashMap<Cell, Figure>);

/// A cell, and a step at which memory holds its value.
#[derive(Clone, Copy)]
struct Reading {
    cell: Cell,
    step: StepNumber,
}

impl Values {
    pub fn of(study: &Study, layout: &Layout) -> Self {
        let mut values = Self::default();
        let Some(first) = layout.columns().next() else { return values };
        let mut operands = Vec::new();
        for column in layout.columns() {
            let step = column.shown.strand.made.step;
            let rows = column.shown.rows.iter().filter_map(|row| row.item());
            operands.extend(rows.map(|operand| Reading { cell: operand.cell, step }));
        }
        let written = |pick: fn(&Strand) -> Written| {
            let all = layout.columns().map(|column| pick(&column.shown.strand));
            all.map(|Written { cell, step, .. }| Reading { cell, step }).collect_vec()
        };
        let row = Size::new(first.made.width(), layout.row_height.min(first.made.height()));
        values.read(study, &operands, row);
        values.read(study, &written(|strand| strand.made), first.made.size());
        if layout.has_second_pass {
            values.read(study, &written(|strand| strand.result), first.made.size());
        }
        values
    }

    fn read(&mut self, study: &Study, readings: &[Reading], room: Size) {
        let Some(simulation) = &study.simulation else { return };
        let mut found = Vec::new();
        for step in readings.iter().map(|reading| reading.step).unique() {
            let snapshot = simulation.snapshot(step);
            for reading in readings.iter().filter(|reading| reading.step == step) {
                found.extend(snapshot.value(reading.cell).map(|value| (reading.cell, value)));
            }
        }
        let element_of = |cell: &Cell| study.routine.variable(cell.var).element;
        for alike in found.chunk_by(|(a, _), (b, _)| element_of(a) == element_of(b)) {
            let all = alike.iter().map(|&(_, value)| value).collect_vec();
            let Some(numbers) = CellNumbers::fit_briefly(&all, element_of(&alike[0].0), room)
            else {
                continue;
            };
            self.0.extend(alike.iter().map(|&(cell, value)| (cell, Figure { value, numbers })));
        }
    }

    pub fn are_rounded(&self) -> bool {
        self.0.values().any(|figure| figure.text() != figure.numbers.unmarked(figure.value))
    }

    pub fn get(&self, cell: Cell) -> Option<Figure> {
        self.0.get(&cell).copied()
    }
}

/// What an output held before an update.
pub fn old_output(study: &Study, SeenIndex(output): SeenIndex) -> Option<Figure> {
    const ROOMY: Size = Size::new(120.0, 20.0);
    let old = study.simulation.as_ref()?.inputs.get(1)?;
    let value = old.at(output);
    Some(Figure { value, numbers: CellNumbers::fit_briefly(&[value], old.element, ROOMY)? })
}
