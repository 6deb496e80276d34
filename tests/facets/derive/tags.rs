//! Running a reduction on tags in place of values, to learn what each vertex really reads.

use std::collections::BTreeSet;
use std::rc::Rc;
use tilescope::internals::index::StageIndex;
use tilescope::internals::ipu::Tile;
use tilescope::internals::program::{Fold, Goal, Job, Memory, Routine, VariableName, Vertex};

/// What a cell holds.
#[derive(Clone, Copy, Default)]
struct Tag {
    column: u32,
    /// Its row among the partials that its stage reads.
    row: u32,
    /// The tile on which its stage finds it.
    home: Tile,
}

/// One job of a vertex, as the tags show it.
pub struct Followed {
    pub outputs: Vec<Made>,
    /// The rows that its first output takes, in order.
    pub rows: Vec<u32>,
}

/// One output of a job.
#[derive(Default)]
pub struct Made {
    pub column: usize,
    /// The tiles on which the stage found its inputs.
    pub homes: BTreeSet<Tile>,
}

/// `visit` is shown each job, and says which row of partials it makes.
pub fn follow(routine: &Routine, mut visit: impl FnMut(StageIndex, &Vertex, &Followed) -> u32) {
    let Goal::Fold(fold) = &routine.goal else { return };
    let mut memory = tag_input(routine, fold);
    for step in &routine.steps {
        for work in step.action.works() {
            for transfer in &work.transfers {
                memory.transfer(routine, transfer);
            }
            for vertex in &work.vertices {
                for job in &vertex.jobs {
                    let followed = read(routine, &memory, vertex.tile, job);
                    let row = visit(step.stage, vertex, &followed);
                    memory.write_outputs(routine, vertex.tile, job, |places, tags| {
                        for (output, tag) in followed.outputs[places].iter().zip(tags) {
                            *tag = Tag { column: output.column as u32, row, home: vertex.tile };
                        }
                    });
                }
            }
        }
    }
}

fn tag_input(routine: &Routine, Fold { matrix, .. }: &Fold) -> Memory<Tag> {
    let input = &routine.inputs[0];
    let tag = |seen| Tag {
        column: matrix.seen_to_column().at(seen) as u32,
        row: (seen / matrix.columns) as u32,
        home: Tile::default(),
    };
    let mut memory = Memory::new(routine);
    memory.load(routine, input, &Rc::new((0..input.elements()).map(tag).collect()));
    for tile in routine.target.each_tile() {
        for tag in memory.shard_mut(routine, input.var, tile) {
            tag.home = tile;
        }
    }
    memory
}

fn read(routine: &Routine, memory: &Memory<Tag>, tile: Tile, job: &Job) -> Followed {
    let mut outputs: Vec<_> = job.output_cells(tile).map(|_| Made::default()).collect();
    if job.inputs.is_empty() {
        // A fill has no tags to go by, but it writes the output itself.
        for (made, cell) in outputs.iter_mut().zip(job.output_cells(tile)) {
            made.column = routine.outputs[0].element_in(cell).expect("a fill writes the output").0;
        }
    }
    let mut rows = Vec::new();
    for (place, cell) in job.input_cells(tile) {
        let tag = memory.get(routine, cell).expect("a vertex reads what its tile holds");
        outputs[place].column = tag.column as usize;
        // A worker's result stands for inputs of the stage whose homes are counted already.
        if routine.variable(cell.var).name != VariableName::WorkerPartials {
            outputs[place].homes.insert(tag.home);
        }
        if place == 0 {
            rows.push(tag.row);
        }
    }
    Followed { outputs, rows }
}
