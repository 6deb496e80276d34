//! The symbols of a reduction or a convolution's sum.
//!
//! A symbol counts the inputs behind a value, and only symbols of one column may be joined. No cell
//! is read twice, so if every output ends up with as many inputs as its column has, then each input
//! reached its own output exactly once.

use super::ledger::Ledger;
use super::{Mistake, Symbols};
use crate::index::{SeenIndex, StepNumber};
use crate::ipu::Op;
use crate::program::{Cell, Fold, Job, Kernel, Program, Swap, Transfer, Vertex};
use std::rc::Rc;

/// What went into a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Makeup {
    pub column: u32,
    pub inputs: u32,
    pub squarings: u8,
    pub scalings: u8,
    /// The output's old value is in it.
    pub updated: bool,
}

pub struct Folding {
    fold: Fold,
    ledger: Ledger<Makeup>,
    /// One for each output of the job in hand.
    totals: Vec<Option<Makeup>>,
}

impl Folding {
    pub fn load(program: &Program, fold: &Fold) -> Self {
        let mut ledger = Ledger::new(program);
        let input = &program.inputs[0];
        let mut symbols = Vec::with_capacity(input.elements());
        for (first, step, count) in fold.matrix.seen_to_column().progressions(0..input.elements()) {
            symbols.extend((0..count).map(|along| {
                let column = (first + along * step) as u32;
                Some(Makeup { column, inputs: 1, ..Makeup::default() })
            }));
        }
        ledger.memory.load(program, input, &Rc::new(symbols));
        if let Some(old_output) = program.inputs.get(1) {
            let old = |column| Some(Makeup { column, updated: true, ..Makeup::default() });
            let symbols = (0..old_output.elements() as u32).map(old).collect();
            ledger.memory.load(program, old_output, &Rc::new(symbols));
        }
        Self { fold: fold.clone(), ledger, totals: Vec::new() }
    }

    fn read_inputs(
        &mut self,
        program: &Program,
        vertex: &Vertex,
        job: &Job,
    ) -> Result<(), Mistake> {
        let totals = &mut self.totals;
        totals.clear();
        totals.resize(job.width(), None);
        let squares = vertex.kernel.op == Op::SquareAdd;
        let mut place = 0;
        let mut taken = 0;
        for &span in &job.inputs {
            let is_right_type = program.variable(span.var).element == vertex.kernel.input;
            self.ledger.take_each(program, vertex.tile, span, |cell, mut symbol| {
                if !is_right_type {
                    return Err(Mistake::WrongType(cell));
                }
                if squares && symbol.inputs > 1 {
                    return Err(Mistake::SquaresSum(cell));
                }
                symbol.squarings += u8::from(squares);
                totals[place] = Some(match totals[place] {
                    Some(total) => join(total, symbol, cell)?,
                    None => symbol,
                });
                taken += 1;
                if taken == job.inner {
                    taken = 0;
                    place = if place + 1 == totals.len() { 0 } else { place + 1 };
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn write_outputs(
        &mut self,
        program: &Program,
        vertex: &Vertex,
        job: &Job,
    ) -> Result<(), Mistake> {
        let Kernel { scale, update, .. } = vertex.kernel;
        for (total, cell) in self.totals.iter().zip(job.output_cells(vertex.tile)) {
            let mut total = total.unwrap_or_default();
            if scale.is_some() {
                if total.updated {
                    return Err(Mistake::ScalesOldValue(cell));
                }
                total.scalings += 1;
            }
            if update {
                // The old value is added as it is, so it need not be squared or scaled to match.
                let old = self.ledger.take(program, cell)?;
                let old = Makeup { squarings: total.squarings, scalings: total.scalings, ..old };
                total = join(total, old, cell)?;
            }
            self.ledger.put(program, cell, total)?;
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
    fn free_before(&mut self, program: &Program, step: StepNumber) {
        self.ledger.memory.free_before(program, step);
    }

    fn transfer(&mut self, program: &Program, transfer: &Transfer) -> Result<usize, Mistake> {
        self.ledger.transfer(program, transfer)
    }

    fn vertex(&mut self, program: &Program, vertex: &Vertex) -> Result<(), Mistake> {
        for job in &vertex.jobs {
            self.read_inputs(program, vertex, job)?;
            self.write_outputs(program, vertex, job)?;
        }
        Ok(())
    }

    fn swap(&mut self, _: &Program, _: &Swap) -> Result<(), Mistake> {
        Err(Mistake::ForeignVertex)
    }

    fn outputs(&self, program: &Program) -> Result<(), Mistake> {
        let port = &program.outputs[0];
        for (index, &symbol) in self.ledger.memory.read(program, port).iter().enumerate() {
            let output = SeenIndex(index);
            let found = symbol.ok_or_else(|| Mistake::ReadsNothing(port.cell(output)))?;
            let expected = self.expected(index as u32);
            if found != expected {
                return Err(Mistake::WrongOutput { output, expected, found });
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn join(total: Makeup, next: Makeup, cell: Cell) -> Result<Makeup, Mistake> {
    if total.column != next.column {
        return Err(Mistake::JoinsOtherColumn { cell, column: next.column, joined: total.column });
    }
    if total.squarings != next.squarings || total.scalings != next.scalings {
        return Err(Mistake::JoinsUnlike(cell));
    }
    // A column has one old value and no cell is read twice, so at most one of the two holds it.
    let updated = total.updated || next.updated;
    Ok(Makeup { inputs: total.inputs + next.inputs, updated, ..total })
}
