use super::*;
use crate::core::layout::Span;
use crate::core::program::{Job, Move, Moves, Transfer};
use crate::core::scenario::Workload;

const TILE_0: usize = 0;
const TILE_1: usize = 1;

/// A program whose input and output each have twelve cells on each of two tiles. The input is
/// loaded with its indices, and the output is unwritten.
struct Bench {
    routine: Routine,
    memory: Memory<u32>,
    input: VarId,
    output: VarId,
}

impl Bench {
    fn new() -> Self {
        let text = r#"{"version": 1, "target": {"tiles": 2}, "reduce":
            {"input": {"shape": [24], "mapping": {"kind": "grid", "split": [2]}}, "dims": []}}"#;
        let routine = crate::core::study::Study::plan(Workload::parse(text).unwrap())
            .unwrap()
            .program
            .routine(Default::default());
        let mut memory = Memory::new(&routine);
        memory.load(&routine, &routine.inputs[0], &Rc::new((0..24).collect()));
        Self { input: routine.inputs[0].var, output: routine.outputs[0].var, routine, memory }
    }

    /// Sends two rows of two cells, five apart, from tile 1 to tile 0.
    fn send(&mut self, lane: (VarId, VarId), from_offset: usize, to_offset: usize) {
        let from = Tile::new(TILE_1);
        let to = Tile::new(TILE_0);
        let moved = Move { from, from_offset, to, to_offset, len: 2, stride: 5, rows: 2 };
        let transfer = Transfer { lanes: vec![lane], moves: Moves::Listed(vec![moved]) };
        self.memory.transfer(&self.routine, &transfer);
    }

    /// Adds spans of tile 0 into two totals.
    fn sums(&mut self, inputs: Vec<Span>, inner: usize) -> [u32; 2] {
        let job = Job { inputs, outputs: vec![Span::new(self.output, 0..2)], inner };
        let mut totals = [0; 2];
        self.memory.fold(&self.routine, Tile::new(TILE_0), &job, &mut totals, |sum, x| sum + x);
        totals
    }

    fn outputs(&self, offsets: Range<usize>) -> Vec<Option<u32>> {
        let get = |offset| self.memory.get(&self.routine, cell(self.output, TILE_0, offset));
        offsets.map(get).collect()
    }
}

fn cell(var: VarId, tile: usize, offset: usize) -> Cell {
    Cell { var, tile: Tile::new(tile), offset: ShardOffset(offset) }
}

#[test]
fn strided_rows_land_end_to_end_and_their_neighbours_stay_unwritten() {
    let mut bench = Bench::new();
    bench.send((bench.input, bench.output), 1, 3);
    bench.memory.settle();
    assert_eq!(bench.outputs(2..8), [None, Some(13), Some(14), Some(18), Some(19), None]);
    assert_eq!(bench.memory.fault(), None);
}

#[test]
fn a_clone_does_not_see_later_writes() {
    let mut bench = Bench::new();
    bench.send((bench.input, bench.output), 0, 0);
    let checkpoint = bench.memory.clone();
    bench.send((bench.input, bench.output), 3, 2);
    bench.memory = checkpoint;
    assert_eq!(bench.outputs(3..5), [Some(18), None]);
}

#[test]
fn a_fold_carries_its_turn_across_spans() {
    let mut bench = Bench::new();
    let spans = vec![Span::new(bench.input, 0..3), Span::new(bench.input, 7..12)];
    assert_eq!(bench.sums(spans.clone(), 1), [2 + 8 + 10, 1 + 7 + 9 + 11]);
    assert_eq!(bench.sums(spans, 2), [1 + 8 + 9, 2 + 7 + 10 + 11]);
}

#[test]
fn reading_an_unwritten_cell_is_a_fault() {
    let mut bench = Bench::new();
    bench.sums(vec![Span::new(bench.output, 1..3)], 1);
    assert_eq!(bench.memory.fault(), Some(MemoryFault::Unwritten(cell(bench.output, TILE_0, 1))));

    let mut bench = Bench::new();
    bench.send((bench.input, bench.output), 0, 0);
    bench.sums(vec![Span::new(bench.output, 0..6)], 1);
    assert_eq!(bench.memory.fault(), Some(MemoryFault::Unwritten(cell(bench.output, TILE_0, 4))));
}

#[test]
fn sending_from_a_freed_variable_is_a_fault() {
    let mut bench = Bench::new();
    bench.memory.free_before(&bench.routine, bench.routine.last_step() + 1);
    bench.send((bench.input, bench.output), 2, 0);
    assert_eq!(bench.memory.fault(), Some(MemoryFault::Unwritten(cell(bench.input, TILE_1, 2))));
}

#[test]
fn no_access_runs_on_into_the_next_tiles_shard() {
    let mut bench = Bench::new();
    bench.send((bench.input, bench.output), 0, 9);
    let past_the_output = cell(bench.output, TILE_0, 12);
    assert_eq!(bench.memory.fault(), Some(MemoryFault::OutOfBounds(past_the_output)));

    let mut bench = Bench::new();
    bench.sums(vec![Span::new(bench.input, 11..13)], 1);
    let past_the_input = cell(bench.input, TILE_0, 12);
    assert_eq!(bench.memory.fault(), Some(MemoryFault::OutOfBounds(past_the_input)));
}

#[test]
fn a_partly_written_variable_is_not_whole() {
    let mut bench = Bench::new();
    assert!(bench.memory.require_whole(&bench.routine, bench.input));
    bench.send((bench.input, bench.output), 0, 0);
    assert!(!bench.memory.require_whole(&bench.routine, bench.output));
    assert_eq!(bench.memory.fault(), Some(MemoryFault::Unwritten(cell(bench.output, TILE_0, 4))));
}
