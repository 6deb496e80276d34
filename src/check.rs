//! Proves a program's dataflow from the program alone, by running it on symbols.
//!
//! Reading a cell uses it up. So if every output ends up with as many inputs as its column has, all from
//! that column, then each input reached its own output exactly once.

use crate::explain;
use crate::index::ShardOffset;
use crate::ipu::Op;
use crate::program::{
    Action, Cell, Fold, Goal, Kernel, Memory, Program, Ranking, Swap, Transfer, Vertex,
};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Symbol {
    /// Written, and not yet read.
    held: bool,
    /// A reduction's column, or a network's batch row.
    label: u32,
    inputs: u32,
    squarings: u8,
    scalings: u8,
    old_values: u8,
}

type Verdict<T = ()> = Result<T, String>;

/// Says what is wrong with the dataflow, if anything is.
pub fn check(program: &Program) -> Verdict {
    let mut checker = Checker { program, memory: Memory::new(program) };
    for (index, port) in program.inputs.iter().enumerate() {
        let symbol = |seen: usize| {
            let (label, old) = match &program.goal {
                Goal::Fold(Fold { matrix, .. }) if index == 0 => {
                    (matrix.seen_to_column().at(seen), false)
                }
                Goal::Fold(_) => (seen, true),
                Goal::Ranking(Ranking { n, .. }) => (seen / n, false),
            };
            Symbol {
                held: true,
                label: label as u32,
                inputs: (!old).into(),
                old_values: old.into(),
                ..Symbol::default()
            }
        };
        checker.memory.load(program, port, &Rc::new((0..port.elements()).map(symbol).collect()));
    }
    for (number, step) in program.numbered_steps() {
        checker.memory.free_before(program, number);
        checker.step(&step.action).map_err(|cause| format!("step {number}: {cause}"))?;
    }
    checker.outputs()
}

struct Checker<'a> {
    program: &'a Program,
    memory: Memory<Symbol>,
}

impl Checker<'_> {
    fn name(&self, cell: Cell) -> String {
        format!(
            "{} [{}] on {}",
            explain::variable_name(self.program, cell.var),
            cell.offset,
            cell.tile
        )
    }

    fn take(&mut self, cell: Cell) -> Verdict<Symbol> {
        let symbol = self.memory.get(self.program, cell).filter(|symbol| symbol.held);
        let symbol = symbol.ok_or_else(|| {
            format!("{} is read, but is not there or was read before", self.name(cell))
        })?;
        self.memory.set(self.program, cell, Symbol::default());
        Ok(symbol)
    }

    fn put(&mut self, cell: Cell, symbol: Symbol) -> Verdict {
        match self.memory.shard_mut(self.program, cell.var, cell.tile).get_mut(cell.offset.0) {
            Some(place) if !place.held => *place = symbol,
            _ => {
                return Err(format!(
                    "{} is written, but is not there or is still in use",
                    self.name(cell)
                ));
            }
        }
        Ok(())
    }

    fn step(&mut self, action: &Action) -> Verdict {
        for work in action.works() {
            work.transfers
                .iter()
                .try_for_each(|transfer| self.transfer(transfer, action.is_exchange()))?;
            work.vertices.iter().try_for_each(|vertex| self.vertex(vertex))?;
        }
        if let Action::Swap(swap) = action { self.swap(swap) } else { Ok(()) }
    }

    fn transfer(&mut self, transfer: &Transfer, in_exchange: bool) -> Verdict {
        let mut verdict = Ok(());
        transfer.moves.for_each(|moved| {
            if moved.is_message() && !in_exchange {
                verdict =
                    Err(format!("{} reads from {} outside an exchange", moved.to, moved.from));
            }
            if verdict.is_ok() {
                let mut cells = transfer.lanes.iter().flat_map(|&lane| moved.cells(lane));
                verdict = cells.try_for_each(|(from, to)| {
                    self.take(from).and_then(|symbol| self.put(to, symbol))
                });
            }
        });
        verdict
    }

    fn vertex(&mut self, vertex: &Vertex) -> Verdict {
        let Kernel { op, scale, update, .. } = vertex.kernel;
        for job in &vertex.jobs {
            let mut totals: Vec<Option<Symbol>> = vec![None; job.width()];
            for (place, cell) in job.input_cells(vertex.tile) {
                let mut symbol = self.take(cell)?;
                if self.program.variable(cell.var).element != vertex.kernel.input {
                    return Err(format!("{} is read as the wrong type", self.name(cell)));
                }
                if op == Op::SquareAdd && symbol.inputs > 1 {
                    return Err(format!("{} is squared, but is already a sum", self.name(cell)));
                }
                symbol.squarings += u8::from(op == Op::SquareAdd);
                totals[place] =
                    Some(totals[place].map_or(Ok(symbol), |total| self.join(total, symbol, cell))?);
            }
            for (total, cell) in totals.into_iter().zip(job.output_cells(vertex.tile)) {
                let mut total = total.unwrap_or(Symbol { held: true, ..Symbol::default() });
                if scale.is_some() && total.old_values > 0 {
                    return Err(format!("the old value in {} is scaled", self.name(cell)));
                }
                total.scalings += u8::from(scale.is_some());
                if update {
                    let old = self.take(cell)?;
                    total = self.join(
                        total,
                        Symbol { squarings: total.squarings, scalings: total.scalings, ..old },
                        cell,
                    )?;
                }
                self.put(cell, total)?;
            }
        }
        Ok(())
    }

    fn join(&self, total: Symbol, next: Symbol, cell: Cell) -> Verdict<Symbol> {
        if total.label != next.label {
            return Err(format!(
                "{} is of column {}, but joins column {}",
                self.name(cell),
                next.label,
                total.label
            ));
        }
        if (total.squarings, total.scalings) != (next.squarings, next.scalings) {
            return Err(format!(
                "{} is not squared and scaled like the values that it joins",
                self.name(cell)
            ));
        }
        Ok(Symbol {
            inputs: total.inputs + next.inputs,
            old_values: total.old_values + next.old_values,
            ..total
        })
    }

    /// The worklists must make exactly the round's comparisons, each on two keys of one row that the tile holds.
    fn swap(&mut self, swap: &Swap) -> Verdict {
        let (round, places) = (swap.round, swap.round.arrangement.mapping());
        for (tile, mut own) in round.arrangement.comparing_tiles() {
            let mut stretches = Vec::new();
            round.for_each_worklist(own.clone(), |list| {
                list.for_each_stretch(round.flip, |each| stretches.push(each))
            });
            for (stretch, left) in stretches
                .iter()
                .flat_map(|each| (each.left..each.left + each.len).map(move |at| (each, at)))
            {
                let comparison =
                    own.next().ok_or_else(|| format!("{tile} makes too many comparisons"))?;
                let position = round.arrangement.left_position(comparison);
                let pair = [position, position + round.arrangement.distance]
                    .map(|position| places.locate(position));
                let walked = [left, left + stretch.distance];
                if pair.map(|run| (run.tile, run.offset)) != walked.map(|offset| (tile, offset))
                    || stretch.ascending != round.ascends(comparison)
                {
                    return Err(format!("a worklist on {tile} gets comparison {comparison} wrong"));
                }
                for var in swap.lanes() {
                    let [a, b] = walked.map(|offset| {
                        self.memory
                            .get(self.program, Cell { var, tile, offset: ShardOffset(offset) })
                    });
                    if a != b || !a.is_some_and(|symbol| symbol.held) {
                        return Err(format!(
                            "comparison {comparison} on {tile} lacks two keys of one row"
                        ));
                    }
                }
            }
            if !own.is_empty() {
                return Err(format!("{tile} leaves out comparison {}", own.start));
            }
        }
        Ok(())
    }

    fn outputs(&self) -> Verdict {
        let expected = |index: usize| match &self.program.goal {
            Goal::Fold(Fold { matrix, op, scale, update }) => Symbol {
                held: true,
                label: if matrix.rows > 0 || *update { index as u32 } else { 0 },
                inputs: matrix.rows as u32,
                squarings: (matrix.rows > 0 && *op == Op::SquareAdd).into(),
                scalings: (matrix.rows > 0 && scale.is_some()).into(),
                old_values: (*update).into(),
            },
            Goal::Ranking(Ranking { k, .. }) => {
                Symbol { held: true, label: (index / k) as u32, inputs: 1, ..Symbol::default() }
            }
        };
        for port in &self.program.outputs {
            for (index, &symbol) in self.memory.read(self.program, port).iter().enumerate() {
                if symbol != expected(index) {
                    return Err(format!(
                        "output {index} should be {:?}, but is {symbol:?}",
                        expected(index)
                    ));
                }
            }
        }
        Ok(())
    }
}
