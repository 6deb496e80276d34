//! Tile cycles for each family of element-wise vertices, after PopLibs' own estimators.

use crate::core::ipu::{ElementType, Function, WORKERS};
use crate::core::layout::Split;

#[derive(Clone, Copy)]
pub struct Timing {
    pub function: Function,
    /// The type of the first input.
    pub element: ElementType,
    pub in_place: bool,
}

/// Runs of `run` equal values, in which `period` different values come round `repeats` times.
#[derive(Clone, Copy)]
pub struct BroadcastPattern {
    pub run: usize,
    pub period: usize,
    pub repeats: usize,
}

pub struct Scalar {
    pub cycles: u64,
    /// The workers would each take many short pieces, so PopLibs looks for another family.
    pub is_fragmented: bool,
}

/// Workers take turns, so each of a worker's cycles takes the tile this many.
const TURNS: usize = WORKERS;

/// The lengths of the pieces that each worker takes of some regions.
fn pieces(lens: &[usize], grain: usize) -> Vec<Vec<usize>> {
    let by_worker = Split::new(grain, WORKERS).at_least(2 * grain).items(lens);
    by_worker.iter().map(|own| own.iter().map(|(_, piece)| piece.len()).collect()).collect()
}

const USUAL_GRAIN: usize = 4;

/// The tile cycles of the busiest worker, which has a set-up and then a cost for each piece.
fn busiest(by_worker: &[Vec<usize>], set_up: usize, piece: impl Fn(usize) -> usize) -> usize {
    let work = |own: &Vec<usize>| own.iter().map(|&len| piece(len)).sum::<usize>();
    TURNS * (set_up + by_worker.iter().map(work).max().unwrap_or(0))
}

impl Timing {
    fn width(self) -> usize {
        self.element.vector_width()
    }

    /// Whether a run is too short to be worth dividing among the workers.
    pub fn is_short(self, run: usize) -> bool {
        run < WORKERS * self.width()
    }

    fn is_half(self) -> bool {
        self.element == ElementType::Half
    }

    /// Worker cycles for each vector of a plain vertex.
    fn per_vector(self) -> usize {
        let (half, float) = match self.function {
            Function::Div => (21, 10),
            Function::Exp => (4, 6),
            Function::Log | Function::LogCast if self.in_place => (6, 14),
            Function::Log | Function::LogCast => (4, 12),
            Function::Inv => (15, 6),
            Function::Sqrt => (23, 10),
            Function::Rsqrt => (19, 8),
            Function::Square => (2, 2),
            Function::Add
            | Function::Sub
            | Function::Mul
            | Function::Cast
            | Function::InvStdDev => (3, 3),
        };
        if self.is_half() { half } else { float }
    }

    /// A vertex that reads every input at the output's size. `regions` are the lengths of the tile's.
    pub fn plain(self, regions: &[usize]) -> u64 {
        let width = self.width();
        let is_binary =
            matches!(self.function, Function::Add | Function::Sub | Function::Mul | Function::Div);
        let cycles = match (self.function, regions) {
            (Function::InvStdDev, _) => {
                busiest(&pieces(regions, width), 6, |len| 4 + 5 * len.div_ceil(2))
            }
            (Function::Cast, &[len @ ..=12]) => TURNS * (26 + len / 2),
            (Function::Cast, &[len]) => 246 + len / 2,
            (Function::Cast, _) => busiest(&pieces(regions, USUAL_GRAIN), 5, |len| 32 + len / 2),
            (_, &[len]) => {
                let (supervisor, set_up) = match (is_binary, self.in_place) {
                    (true, true) => (11, 58),
                    (true, false) => (11, if self.is_half() { 26 } else { 29 }),
                    (false, true) => (20, 55),
                    (false, false) => (20, if self.function == Function::Exp { 33 } else { 17 }),
                };
                supervisor + TURNS * (set_up + self.per_vector() * len.div_ceil(WORKERS * width))
            }
            _ => {
                let set_up = if is_binary && !self.in_place { 5 } else { 20 };
                busiest(&pieces(regions, USUAL_GRAIN), set_up, |len| {
                    self.per_vector() * len.div_ceil(width)
                })
            }
        };
        cycles as u64
    }

    /// Either a vertex for each run, which all the workers share, or a vertex for each worker with
    /// a list of pieces. `runs` are their lengths.
    pub fn scalar(self, runs: &[usize], reads_one_value: bool) -> Scalar {
        const SHORT_PIECE: usize = 8;
        let width = self.width();
        let listed_rate = if reads_one_value { 2 } else { 5 };
        let shared = |width, rate| -> usize {
            runs.iter().map(|len| 131 + TURNS * rate * len.div_ceil(WORKERS * width)).sum()
        };
        let listed = |by_worker: &[Vec<usize>], width, rate| {
            busiest(by_worker, 20, |len| 28 + rate * len.div_ceil(width))
        };
        let by_worker = pieces(runs, USUAL_GRAIN);
        // PopLibs compares the two by the worker with most pieces, and by the rates of an addition.
        let most = by_worker.iter().rev().max_by_key(|own| own.len()).cloned().unwrap_or_default();
        let is_shared = shared(width, 2) < listed(std::slice::from_ref(&most), width, listed_rate);

        let (width, shared_rate, listed_rate) = match self.function {
            Function::Div if self.is_half() => (2, 8, 8),
            Function::Div => (2, 6, 6),
            _ => (width, 2, listed_rate),
        };
        let cycles = if is_shared {
            shared(width, shared_rate)
        } else {
            listed(&by_worker, width, listed_rate)
        };
        let all_pieces = by_worker.concat();
        let are_short = all_pieces.iter().sum::<usize>() < SHORT_PIECE * all_pieces.len();
        Scalar {
            cycles: cycles as u64,
            is_fragmented: !is_shared && all_pieces.len() > WORKERS && are_short,
        }
    }

    pub fn outer(self, patterns: &[BroadcastPattern]) -> u64 {
        let width = self.width();
        let cycles = |&BroadcastPattern { run, period, repeats }: &BroadcastPattern| {
            let runs = period * repeats;
            let (rows, len) = if self.is_short(run) {
                (runs.div_ceil(WORKERS), run)
            } else {
                (runs, run.div_ceil(WORKERS))
            };
            let set_up = if run.is_multiple_of(width) { 7 } else { 25 };
            101 + TURNS * rows * (set_up + 2 * (len + width - 1) / width)
        };
        patterns.iter().map(cycles).sum::<usize>() as u64
    }

    pub fn inner(self, patterns: &[BroadcastPattern]) -> u64 {
        let (set_up, per_column, per_row) = match self.function {
            Function::Mul if self.in_place => (48, 7, 2),
            Function::Mul => (48, 9, 1),
            Function::Div => (24, 10, if self.is_half() { 16 } else { 12 }),
            _ => (24, 8, 1),
        };
        let work = |pattern: &BroadcastPattern| {
            13 + pattern.period * (per_column + per_row * pattern.repeats.div_ceil(WORKERS)) / 4
        };
        (TURNS * (set_up + patterns.iter().map(work).sum::<usize>())) as u64
    }
}
