//! The symbols of an element-wise step.
//!
//! A symbol names the element of each input that is behind a value. Many outputs may read one
//! value, so reading does not use it up. The proof is that every output is written once, from just
//! the elements that broadcasting gives it.

use super::{Symbols, Violation};
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::program::{Elementwise, Memory, MemoryFault, Routine, Swap, Transfer, Vertex};
use std::rc::Rc;

/// For each input, the element that a value comes from.
type Symbol = [Option<u32>; 2];

pub struct Applying<'a> {
    goal: &'a Elementwise,
    memory: Memory<Symbol>,
}

impl<'a> Applying<'a> {
    pub fn load(routine: &Routine, goal: &'a Elementwise) -> Self {
        let mut memory = Memory::new(routine);
        for (input, port) in routine.inputs.iter().enumerate() {
            let symbol = |element| std::array::from_fn(|own| (own == input).then_some(element));
            memory.load(routine, port, &Rc::new((0..port.elements() as u32).map(symbol).collect()));
        }
        Self { goal, memory }
    }

    fn verdict(&self) -> Result<(), Violation> {
        match self.memory.fault() {
            Some(MemoryFault::Unwritten(cell)) => Err(Violation::ReadsNothing(cell)),
            Some(MemoryFault::OutOfBounds(cell)) => Err(Violation::Overwrites(cell)),
            None => Ok(()),
        }
    }
}

impl Symbols for Applying<'_> {
    fn free_before(&mut self, routine: &Routine, step: StepNumber) {
        self.memory.free_before(routine, step);
    }

    fn transfer(&mut self, routine: &Routine, transfer: &Transfer) -> Result<(), Violation> {
        self.memory.transfer(routine, transfer);
        self.verdict()
    }

    fn vertex(&mut self, routine: &Routine, vertex: &Vertex) -> Result<(), Violation> {
        for job in &vertex.jobs {
            if !vertex.kind.applies_formula() || job.depth() != self.goal.sources.len() {
                return Err(Violation::ForeignVertex);
            }
            let mut outputs = job.output_cells(vertex.tile);
            if let Some(cell) = outputs.find(|&cell| self.memory.get(routine, cell).is_some()) {
                return Err(Violation::Overwrites(cell));
            }
            let operands = self.memory.gather(routine, vertex.tile, job);
            self.verdict()?;
            let (first, second) = operands.split_at(job.width());
            self.memory.write_outputs(routine, vertex.tile, job, |places, cells| {
                for (place, cell) in places.zip(cells) {
                    *cell = [first[place][0], second.get(place).and_then(|symbol| symbol[1])];
                }
            });
        }
        self.verdict()
    }

    fn swap(&mut self, _: &Routine, _: &Swap) -> Result<(), Violation> {
        Err(Violation::ForeignVertex)
    }

    fn outputs(&self, routine: &Routine) -> Result<(), Violation> {
        for (index, found) in self.memory.read(routine, &routine.outputs[0]).iter().enumerate() {
            let source = |input: usize| Some(self.goal.sources.get(input)?.at(index) as u32);
            if *found != [source(0), source(1)] {
                return Err(Violation::WrongOperands { output: SeenIndex(index) });
            }
        }
        Ok(())
    }
}
