//! One output of an element-wise step, and the way by which each of its inputs reaches its tile.

use super::GroupStudy;
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::program::{Cell, Elementwise, PastWrite, Provenance};
use crate::core::sim::Derivation;

/// What one output of a map reads.
pub struct MapReads {
    pub output: SeenIndex,
    pub tile: Tile,
    /// One for each input.
    pub arguments: Vec<ElementRead>,
}

pub struct ElementRead {
    pub element: SeenIndex,
    /// Its moves between tiles, in order. There are none if it lies where it is read.
    pub moves: Vec<Delivery>,
}

#[derive(Clone, Copy)]
pub struct Delivery {
    pub step: StepNumber,
    pub from: Tile,
    pub to: Tile,
}

impl MapReads {
    /// The first input that is sent in a step, by its place among the inputs, and its move.
    pub fn delivery_in(&self, step: StepNumber) -> Option<(usize, Delivery)> {
        self.arguments.iter().enumerate().find_map(|(place, argument)| {
            Some((place, *argument.moves.iter().find(|delivery| delivery.step == step)?))
        })
    }
}

impl GroupStudy {
    /// `goal` is this group's.
    pub fn reading(&self, goal: &Elementwise, output: SeenIndex) -> MapReads {
        let routine = &self.routine;
        let cell = routine.outputs[0].cell(output);
        let provenance = Provenance::new(routine);
        let made = provenance.last_write(cell, routine.last_step());
        let argument = |place: usize| {
            let source =
                |made: &PastWrite| provenance.write_before(made.sources().nth(place)?, made.time);
            let line = provenance.line_from(made.as_ref().and_then(source));
            let copies = line.map_while(|copy| {
                let from = copy.copied_from()?.tile;
                Some(Delivery { step: copy.time.step, from, to: copy.cell().tile })
            });
            let mut moves: Vec<_> = copies.filter(|copy| copy.from != copy.to).collect();
            moves.reverse();
            ElementRead { element: SeenIndex(goal.sources[place].at(output.0)), moves }
        };
        MapReads {
            output,
            tile: cell.tile,
            arguments: (0..goal.sources.len()).map(argument).collect(),
        }
    }

    /// The input that a cell holds or is a copy of, by its place among the inputs, and the element.
    /// It is `None` for a cell that a vertex has made, and for an output.
    pub fn input_behind(&self, cell: Cell) -> Option<(usize, SeenIndex)> {
        let routine = &self.routine;
        let origin = Derivation::of(routine, cell, self.last_step()).err()?;
        let mut inputs = routine.inputs.iter().enumerate();
        let found = inputs.find_map(|(place, input)| Some((place, input.element_in(origin)?)));
        found.filter(|_| cell.var != routine.outputs[0].var)
    }
}
