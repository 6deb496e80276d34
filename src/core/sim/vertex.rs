//! Runs reduce, cast, map and fill vertices over a tile's memory.

use super::KernelRule;
use super::arithmetic::{Arithmetic, float_word};
use crate::core::ipu::{ElementType, Op, Tile, Word};
use crate::core::program::{Job, Memory, Routine, Vertex};

/// A `log_add` that ends further than this above its start has lost all trace of it.
const REACH_OF_START: f32 = 32.0;

/// Keeps its totals between vertices, which are many and small.
#[derive(Default)]
pub struct Runner {
    /// The rules that have swayed a value so far.
    pub rules: Vec<KernelRule>,
    floats: Vec<f32>,
    totals: Vec<Word>,
}

/// One job, in the memory of its tile.
struct Task<'a> {
    routine: &'a Routine,
    memory: &'a mut Memory<Word>,
    tile: Tile,
    job: &'a Job,
}

impl Runner {
    pub fn run(&mut self, routine: &Routine, memory: &mut Memory<Word>, vertex: &Vertex) {
        let arithmetic = Arithmetic::of(vertex, routine.target.kernels);
        for job in &vertex.jobs {
            let mut task = Task { routine, memory, tile: vertex.tile, job };
            self.reduce(&mut task, &arithmetic);
            if arithmetic.half_tail(job) > 0 {
                self.sum_tail_in_half(&mut task, &arithmetic);
            }
            if let Some(start) = arithmetic.finite_start() {
                self.note_start(&mut task, &arithmetic, start);
            }
            if vertex.kernel.op == Op::LogAdd {
                self.note_log_add(&mut task, &arithmetic);
            }
            if vertex.kernel.update {
                memory.require_outputs(routine, vertex.tile, job);
            }
            let is_unchanged = arithmetic.stores_totals_unchanged();
            memory.write_outputs(routine, vertex.tile, job, |places, cells| {
                let totals = &self.totals[places];
                if is_unchanged {
                    return cells.copy_from_slice(totals);
                }
                for (cell, &total) in cells.iter_mut().zip(totals) {
                    *cell = arithmetic.finish(total, *cell, &mut unwatched);
                }
            });
        }
    }

    pub fn note(&mut self, rule: KernelRule) {
        if !self.rules.contains(&rule) {
            self.rules.push(rule);
        }
    }

    /// Leaves the job's results in `totals`, in the working type.
    fn reduce(&mut self, task: &mut Task, arithmetic: &Arithmetic) {
        let take = |total, x| arithmetic.take(total, x, &mut unwatched);
        let Some(start) = arithmetic.start() else {
            let totals = task.folded(None, |total, x| Some(total.map_or(x, |sum| take(sum, x))));
            self.totals = totals.into_iter().map(Option::unwrap_or_default).collect();
            return;
        };
        // The commonest cases of `take` have loops of their own, which the compiler can make fast.
        let float = f32::from_bits;
        match (arithmetic.kernel.op, arithmetic.working) {
            _ if arithmetic.is_elementwise() => task.fold(&mut self.totals, start, take),
            (Op::Add, ElementType::Int) => task.fold(&mut self.totals, start, Word::wrapping_add),
            (Op::Add, ElementType::Float) => self.fold_floats(task, start, |sum, x| sum + float(x)),
            (Op::SquareAdd, ElementType::Float) => {
                self.fold_floats(task, start, |sum, x| sum + float(x) * float(x));
            }
            (Op::Max, ElementType::Half | ElementType::Float) => {
                self.fold_floats(task, start, |max, x| if float(x) > max { float(x) } else { max });
            }
            (Op::Min, ElementType::Half | ElementType::Float) => {
                self.fold_floats(task, start, |min, x| if float(x) < min { float(x) } else { min });
            }
            _ => task.fold(&mut self.totals, start, take),
        }
    }

    fn fold_floats(&mut self, task: &mut Task, start: Word, add: impl Fn(f32, Word) -> f32) {
        task.fold(&mut self.floats, f32::from_bits(start), add);
        self.totals.clear();
        self.totals.extend(self.floats.iter().map(|&total| float_word(total)));
    }

    fn sum_tail_in_half(&mut self, task: &mut Task, arithmetic: &Arithmetic) {
        let in_half = arithmetic.in_half();
        let stored = |total| arithmetic.finish(total, 0, &mut unwatched);
        let width = self.totals.len();
        for place in width - arithmetic.half_tail(task.job)..width {
            let sum = task.column(place).fold(0, |sum, x| in_half.take(sum, x, &mut unwatched));
            if stored(sum) != stored(self.totals[place]) {
                self.note(KernelRule::HalfTail);
            }
            self.totals[place] = sum;
        }
    }

    /// Notes the finite start if a total would have been otherwise without it.
    fn note_start(&mut self, task: &mut Task, arithmetic: &Arithmetic, start: f32) {
        let op = arithmetic.kernel.op;
        let rule = KernelRule::FiniteStart { op, start };
        let is_near = |&total: &Word| (f32::from_bits(total) - start).abs() < REACH_OF_START;
        if self.rules.contains(&rule) || !self.totals.iter().any(is_near) {
            return;
        }
        let exact =
            task.folded(op.identity(), |total, x| op.exactly(total, f32::from_bits(x).into()));
        let differs = |(total, exact): (&Word, f64)| *total != arithmetic.working.encode(exact);
        if self.totals.iter().zip(exact).any(|pair| is_near(pair.0) && differs(pair)) {
            self.note(rule);
        }
    }

    fn note_log_add(&mut self, task: &mut Task, arithmetic: &Arithmetic) {
        self.note(KernelRule::LogAdd { working: arithmetic.working });
        let is_nan = |word: Word| f32::from_bits(word).is_nan();
        if self.totals.iter().any(|&total| is_nan(total)) {
            let given_nan = task.folded(false, |any, x| any || is_nan(x));
            if self.totals.iter().zip(given_nan).any(|(&total, given)| is_nan(total) && !given) {
                self.note(KernelRule::LogAddOfInfinities);
            }
        }
    }
}

impl Task<'_> {
    fn fold<A: Copy>(&mut self, totals: &mut Vec<A>, start: A, add: impl Fn(A, Word) -> A) {
        totals.clear();
        totals.resize(self.job.width(), start);
        self.memory.fold(self.routine, self.tile, self.job, totals, add);
    }

    fn folded<A: Copy>(&mut self, start: A, add: impl Fn(A, Word) -> A) -> Vec<A> {
        let mut totals = Vec::new();
        self.fold(&mut totals, start, add);
        totals
    }

    /// The inputs of one output. The job has been folded once, so any that is missing is noted.
    fn column(&self, place: usize) -> impl Iterator<Item = Word> {
        let cells = self.job.operands(self.tile, place);
        cells.filter_map(|cell| self.memory.get(self.routine, cell))
    }
}

fn unwatched(_: f64, _: ElementType) {}
