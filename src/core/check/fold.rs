//! The symbols of a reduction or a convolution's sum.
//!
//! A symbol counts the inputs behind a value, and only symbols of one column may be joined. No cell
//! is read twice, so if every output ends up with as many inputs as its column has, then each input
//! reached its own output exactly once.

use super::ledger::Ledger;
use super::symbol::{Makeup, Packing, Symbol};
use super::{Symbols, Violation};
use crate::core::index::{SeenIndex, ShardOffset, StepNumber};
use crate::core::ipu::{Op, Tile};
use crate::core::program::{Cell, Fold, Job, Kernel, Routine, Swap, Transfer, Vertex};
use std::rc::Rc;

pub struct Folding {
    fold: Fold,
    packing: Packing,
    ledger: Ledger<Symbol>,
    /// One for each output of the job in hand.
    totals: Vec<Option<Symbol>>,
}

impl Folding {
    pub fn load(routine: &Routine, fold: &Fold) -> Self {
        let packing = Packing::of(&fold.matrix).expect("only what can be simulated is checked");
        let mut ledger = Ledger::new(routine);
        let input = &routine.inputs[0];
        let mut symbols = Vec::with_capacity(input.elements());
        for (first, step, count) in fold.matrix.seen_to_column().progressions(0..input.elements()) {
            symbols.extend((0..count as u32).map(|along| {
                let column = first as u32 + along * step as u32;
                packing.pack(Makeup { column, inputs: 1, ..Makeup::default() })
            }));
        }
        ledger.memory.load(routine, input, &Rc::new(symbols));
        if let Some(old_output) = routine.inputs.get(1) {
            let old = |column| packing.pack(Makeup { column, updated: true, ..Makeup::default() });
            let symbols = (0..old_output.elements() as u32).map(old).collect();
            ledger.memory.load(routine, old_output, &Rc::new(symbols));
        }
        Self { fold: fold.clone(), packing, ledger, totals: Vec::new() }
    }

    fn read_inputs(
        &mut self,
        routine: &Routine,
        vertex: &Vertex,
        job: &Job,
    ) -> Result<(), Violation> {
        let packing = self.packing;
        self.totals.clear();
        self.totals.resize(job.width(), Some(Symbol::UNBEGUN));
        let join = |total, cell| packing.join(total, cell);
        self.ledger.memory.fold(routine, vertex.tile, job, &mut self.totals, join);
        if self.totals.contains(&None) || self.may_square_sums(vertex, job) {
            self.inspect_inputs(routine, vertex, job)?;
        }
        for &span in &job.inputs {
            self.ledger.use_up(routine, vertex.tile, span)?;
            if routine.variable(span.var).element != vertex.kernel.input {
                let offset = ShardOffset(span.offset);
                return Err(Violation::WrongType(Cell {
                    var: span.var,
                    tile: vertex.tile,
                    offset,
                }));
            }
        }
        Ok(())
    }

    /// If each cell that is squared is one bare input, each total has as many inputs as cells.
    fn may_square_sums(&self, vertex: &Vertex, job: &Job) -> bool {
        if vertex.kernel.op != Op::SquareAdd {
            return false;
        }
        let depth = job.depth() as u32;
        let mut totals = self.totals.iter().flatten().map(|&total| self.packing.unpack(total));
        totals.any(|total| total.inputs != depth || total.updated)
    }

    /// Goes through a job's inputs one by one, to name the first that is wrong.
    #[cold]
    fn inspect_inputs(
        &self,
        routine: &Routine,
        vertex: &Vertex,
        job: &Job,
    ) -> Result<(), Violation> {
        let mut firsts = vec![None; job.width()];
        for (place, cell) in job.input_cells(vertex.tile) {
            let makeup = self.packing.unpack(self.ledger.peek(routine, cell)?);
            if vertex.kernel.op == Op::SquareAdd && makeup.inputs > 1 {
                return Err(Violation::SquaresSum(cell));
            }
            require_alike(*firsts[place].get_or_insert(makeup), makeup, cell)?;
        }
        Ok(())
    }

    /// Squares, scales and updates the totals, as the vertex does its own.
    fn finish_totals(
        &mut self,
        routine: &Routine,
        vertex: &Vertex,
        job: &Job,
    ) -> Result<(), Violation> {
        let Kernel { op, scale, update, .. } = vertex.kernel;
        let reads_nothing = job.inputs.is_empty();
        let squares = op == Op::SquareAdd && !reads_nothing;
        if !(reads_nothing || squares || scale.is_some() || update) {
            return Ok(());
        }
        let packing = self.packing;
        for (symbol, cell) in self.totals.iter_mut().zip(job.output_cells(vertex.tile)) {
            let mut total = packing.unpack(symbol.ok_or(Violation::ReadsNothing(cell))?);
            total.squarings += u8::from(squares);
            if scale.is_some() {
                if total.updated {
                    return Err(Violation::ScalesOldValue(cell));
                }
                total.scalings += 1;
            }
            *symbol = packing.pack(total);
            if update {
                // The old value is added as it is, so it need not be squared or scaled to match.
                let old = packing.unpack(self.ledger.take(routine, cell)?);
                let old = Makeup { squarings: total.squarings, scalings: total.scalings, ..old };
                require_alike(total, old, cell)?;
                *symbol = packing.join(*symbol, packing.pack(old));
            }
        }
        Ok(())
    }

    fn write_outputs(&mut self, routine: &Routine, tile: Tile, job: &Job) -> Result<(), Violation> {
        let mut rest = self.totals.as_slice();
        for &span in &job.outputs {
            let totals;
            (totals, rest) = rest.split_at(span.elements());
            self.ledger.put_all(routine, tile, span, totals)?;
        }
        Ok(())
    }

    fn expected(&self, column: u32) -> Makeup {
        let Fold { ref matrix, op, scale, update, .. } = self.fold;
        if matrix.rows == 0 {
            // A fill reads nothing, so its results belong to no column in particular.
            let column = if update { column } else { 0 };
            return Makeup { column, updated: update, ..Makeup::default() };
        }
        Makeup {
            column,
            inputs: matrix.rows as u32,
            squarings: (op == Op::SquareAdd).into(),
            scalings: scale.is_some().into(),
            updated: update,
        }
    }
}

impl Symbols for Folding {
    fn free_before(&mut self, routine: &Routine, step: StepNumber) {
        self.ledger.memory.free_before(routine, step);
    }

    fn transfer(&mut self, routine: &Routine, transfer: &Transfer) -> Result<(), Violation> {
        self.ledger.transfer(routine, transfer)
    }

    fn vertex(&mut self, routine: &Routine, vertex: &Vertex) -> Result<(), Violation> {
        for job in &vertex.jobs {
            self.read_inputs(routine, vertex, job)?;
            self.finish_totals(routine, vertex, job)?;
            self.write_outputs(routine, vertex.tile, job)?;
        }
        Ok(())
    }

    fn swap(&mut self, _: &Routine, _: &Swap) -> Result<(), Violation> {
        Err(Violation::ForeignVertex)
    }

    fn outputs(&self, routine: &Routine) -> Result<(), Violation> {
        let port = &routine.outputs[0];
        for (index, &symbol) in self.ledger.memory.read(routine, port).iter().enumerate() {
            let output = SeenIndex(index);
            let symbol = symbol.ok_or_else(|| Violation::ReadsNothing(port.cell(output)))?;
            let found = self.packing.unpack(symbol);
            let expected = self.expected(index as u32);
            if found != expected {
                return Err(Violation::WrongOutput { output, expected, found });
            }
        }
        Ok(())
    }
}

fn require_alike(total: Makeup, next: Makeup, cell: Cell) -> Result<(), Violation> {
    if total.column != next.column {
        return Err(Violation::JoinsOtherColumn {
            cell,
            column: next.column,
            joined: total.column,
        });
    }
    if total.squarings != next.squarings || total.scalings != next.scalings {
        return Err(Violation::JoinsUnlike(cell));
    }
    Ok(())
}
