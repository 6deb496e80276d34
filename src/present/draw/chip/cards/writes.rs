//! How each cell on show came by its value. This needs no values.

use super::CardLayout;
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::core::program::{Action, Cell, Transfer};
use crate::present::draw::Subject;
use itertools::Itertools;
use std::collections::HashMap;

/// Folding is followed through no more inputs than this in a job.
const MOST_FOLDED: usize = 4096;

#[derive(Default)]
pub struct Writes {
    /// For each cell that has been written by now, the latest write.
    latest: HashMap<Cell, Write>,
    /// The cells that an exchange or a gather fills, whether or not that has happened yet.
    pub copies: Vec<Copied>,
    /// The inputs that this step's vertices read.
    pub folds: Vec<Folding>,
}

#[derive(Clone, Copy)]
pub struct Write {
    pub step: StepNumber,
    /// The original, if it is a copy.
    pub source: Option<Cell>,
}

#[derive(Clone, Copy)]
pub struct Copied {
    pub step: StepNumber,
    pub from: Cell,
    pub to: Cell,
}

pub struct Folding {
    pub input: Cell,
    pub output: Cell,
}

impl Writes {
    pub fn of(subject: &Subject, layout: &CardLayout, visible: &[Tile]) -> Self {
        let routine = &subject.study.routine;
        let shown: Vec<_> = layout.buffers().map(|buffer| buffer.var).unique().collect();
        let mut writes = Self::default();
        let is_input = |var| routine.inputs.iter().any(|port| port.var == var);
        let is_visible = |tile| visible.binary_search(&tile).is_ok();
        let last = if layout.shows_all_steps() { routine.last_step() } else { subject.step };
        for (number, step) in routine.numbered_steps().take(last.0) {
            let may_write = |&var| routine.variable(var).live.contains(&number) && !is_input(var);
            if number < subject.step && !shown.iter().any(may_write) {
                continue;
            }
            let known = writes.copies.len();
            step.action.for_each_transfer(&is_visible, &mut |transfer| {
                writes.note_copies(layout, transfer, number);
            });
            if number > subject.step {
                continue;
            }
            for copy in &writes.copies[known..] {
                writes.latest.insert(copy.to, Write { step: number, source: Some(copy.from) });
            }
            writes.folds.clear();
            for &tile in visible {
                writes.note_vertices(layout, &step.action, tile, number);
            }
        }
        writes
    }

    pub fn latest(&self, cell: Cell) -> Option<Write> {
        self.latest.get(&cell).copied()
    }

    fn note_copies(&mut self, layout: &CardLayout, transfer: &Transfer, step: StepNumber) {
        transfer.moves.for_each(|moved| {
            let cells = moved.cells(transfer.lanes[0]);
            for (from, to) in cells.take_while(|&(_, to)| layout.rect(to).is_some()) {
                self.copies.push(Copied { step, from, to });
            }
        });
    }

    fn note_vertices(
        &mut self,
        layout: &CardLayout,
        action: &Action,
        tile: Tile,
        step: StepNumber,
    ) {
        let Some(work) = action.work_on(tile) else { return };
        let is_shown = |cell: Cell| layout.rect(cell).is_some();
        for job in work.vertices.iter().flat_map(|vertex| &vertex.jobs) {
            let outputs: Vec<_> = job.output_cells(tile).collect();
            for &output in outputs.iter().filter(|&&output| is_shown(output)) {
                self.latest.insert(output, Write { step, source: None });
            }
            for (place, input) in job.input_cells(tile).take(MOST_FOLDED) {
                if is_shown(input) && is_shown(outputs[place]) {
                    self.folds.push(Folding { input, output: outputs[place] });
                }
            }
        }
    }
}
