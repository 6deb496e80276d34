//! A program's figures, counted afresh from its moves and vertices and not from its summaries.

use std::collections::{BTreeMap, BTreeSet};
use tilescope::internals::index::SeenIndex;
use tilescope::internals::ipu::Tile;
use tilescope::internals::program::{Action, Cell, Fold, Routine};

/// What one step moves between tiles, and what its vertices read and write.
#[derive(Default)]
pub struct StepCount {
    pub bytes: usize,
    pub bytes_between_ipus: usize,
    pub senders: BTreeSet<Tile>,
    pub senders_by_receiver: BTreeMap<Tile, BTreeSet<Tile>>,
    pub messages_by_receiver: BTreeMap<Tile, usize>,
    pub computing_tiles: BTreeSet<Tile>,
    pub values_read: usize,
    pub values_written: usize,
}

impl StepCount {
    pub fn of(routine: &Routine, action: &Action) -> Self {
        let mut count = Self::default();
        for work in action.works() {
            for transfer in &work.transfers {
                let sizes =
                    transfer.lanes.iter().map(|lane| routine.variable(lane.0).element.size());
                let size: usize = sizes.sum();
                transfer.moves.for_each(|moved| {
                    if moved.from != moved.to {
                        count.bytes += size * moved.elements();
                        if routine.target.ipu_of(moved.from) != routine.target.ipu_of(moved.to) {
                            count.bytes_between_ipus += size * moved.elements();
                        }
                        count.senders.insert(moved.from);
                        count.senders_by_receiver.entry(moved.to).or_default().insert(moved.from);
                        *count.messages_by_receiver.entry(moved.to).or_default() += moved.rows;
                    }
                });
            }
            for vertex in &work.vertices {
                count.computing_tiles.insert(vertex.tile);
                count.values_read += vertex.inputs();
                count.values_written += vertex.outputs();
            }
        }
        count
    }
}

/// How many values each output has at the start, and then after each stage.
pub fn depths(routine: &Routine, fold: &Fold) -> Vec<Vec<usize>> {
    let mut columns = Columns::of_input(routine, fold);
    let mut after_stage = vec![vec![fold.matrix.rows; fold.matrix.columns]];
    for steps in routine.steps.chunk_by(|a, b| a.stage == b.stage) {
        let mut depths = after_stage[after_stage.len() - 1].clone();
        for work in steps.iter().flat_map(|step| step.action.works()) {
            for transfer in &work.transfers {
                transfer.moves.for_each(|moved| {
                    for (from, to) in moved.cells(transfer.lanes[0]) {
                        *columns.of(to) = *columns.of(from);
                    }
                });
            }
            for vertex in &work.vertices {
                for job in vertex.jobs.iter().filter(|job| !job.inputs.is_empty()) {
                    let outputs: Vec<_> = job.output_cells(vertex.tile).collect();
                    for (place, cell) in job.input_cells(vertex.tile) {
                        let column = *columns.of(cell);
                        *columns.of(outputs[place]) = column;
                        depths[column as usize] -= 1;
                    }
                    for cell in outputs {
                        depths[*columns.of(cell) as usize] += 1;
                    }
                }
            }
        }
        after_stage.push(depths);
    }
    after_stage
}

/// The output that each cell's value is part of.
struct Columns<'a> {
    routine: &'a Routine,
    by_variable: Vec<Vec<u32>>,
}

impl<'a> Columns<'a> {
    fn of_input(routine: &'a Routine, fold: &Fold) -> Self {
        let unknown = routine.variables.iter().map(|variable| vec![u32::MAX; variable.elements()]);
        let mut columns = Self { routine, by_variable: unknown.collect() };
        let input = &routine.inputs[0];
        for seen in 0..input.elements() {
            *columns.of(input.cell(SeenIndex(seen))) = fold.matrix.seen_to_column().at(seen) as u32;
        }
        columns
    }

    fn of(&mut self, cell: Cell) -> &mut u32 {
        let shard = self.routine.variable(cell.var).shard(cell.tile);
        &mut self.by_variable[cell.var.0][shard][cell.offset.0]
    }
}
