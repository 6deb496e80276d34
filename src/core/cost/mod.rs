//! What a program costs: bytes, which are exact, and cycles and memory, which are estimates.
//! `docs/cost-model.md` gives the model.

mod allocations;
mod bookkeeping;
mod call;
mod compute;
mod crossing;
mod elementwise;
mod inbox;
mod indices;
mod memory;
mod multicast;
mod relocation;
mod repeats;
mod share;
mod step;
mod sub_word;
mod swap;
mod tile_time;
mod traffic;

pub use call::CallCost;
pub use compute::{WorkerTurn, schedule};
pub use crossing::{Crossing, LinkLoad};
pub use inbox::Inbox;
pub use memory::{DOUBTFUL, Footprint, MemoryUse, NEVER_AVAILABLE, Peak, Shortage, Verdict};
pub use relocation::high_rearranging_cycles;
pub use step::StepCost;
#[cfg(feature = "internals")]
pub use swap::swap_cycles;
pub use tile_time::{Activity, TileTime};
pub use traffic::{PairTraffic, Traffic, all_links};

use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Cycles};
use std::ops::Range;
use std::rc::Rc;

/// Fitted: entering the program and leaving it, paid once.
pub const START: Cycles = Cycles(550);
/// A barrier across the chip, as one of PopLibs' own planners charges it.
const SYNC: u64 = 90;
/// From the barrier until the first word lands, from the same planner.
const EXCHANGE_LATENCY: u64 = 100;
/// Within a tile, a copy moves a load's width.
const COPY_BYTES_PER_CYCLE: u64 = 8;

/// The time that some steps take: a whole program's, or one group's as if it ran alone.
#[derive(Clone, Debug)]
pub struct Cost {
    /// Making a top-k's indices. They are in place before step 1, so this is part of the start-up.
    pub indices: Cycles,
    pub steps: Vec<Rc<StepCost>>,
    /// Each step's number in the program.
    numbers: Vec<StepNumber>,
    /// The cycles of all the steps before each, and last of them all.
    elapsed: Vec<Cycles>,
}

impl Cost {
    pub fn new(indices: Cycles, numbers: Vec<StepNumber>, steps: Vec<Rc<StepCost>>) -> Self {
        let mut elapsed = vec![Cycles(0)];
        for step in &steps {
            elapsed.push(elapsed[elapsed.len() - 1] + step.cycles());
        }
        Self { indices, steps, numbers, elapsed }
    }

    /// All that comes before step 1.
    pub fn start_up(&self) -> Cycles {
        START + self.indices
    }

    pub fn step(&self, number: StepNumber) -> Option<&StepCost> {
        self.of_steps(number.alone()).first().map(Rc::as_ref)
    }

    pub fn numbered_steps(&self) -> impl DoubleEndedIterator<Item = (StepNumber, &StepCost)> {
        self.numbers.iter().copied().zip(self.steps.iter().map(Rc::as_ref))
    }

    pub fn of_steps(&self, numbers: Range<StepNumber>) -> &[Rc<StepCost>] {
        let before = |number| self.numbers.partition_point(|&own| own < number);
        &self.steps[before(numbers.start)..before(numbers.end)]
    }

    fn all_steps(&self) -> Range<StepNumber> {
        StepNumber::FIRST..StepNumber::NEVER
    }

    pub fn cycles(&self) -> Cycles {
        self.begins(self.all_steps().end)
    }

    /// When a step begins. The start-up is the whole of step 0.
    pub fn begins(&self, number: StepNumber) -> Cycles {
        if number == StepNumber::START {
            Cycles(0)
        } else {
            self.start_up() + self.elapsed[self.numbers.partition_point(|&own| own < number)]
        }
    }

    pub fn cycles_of(&self, numbers: Range<StepNumber>) -> Cycles {
        self.of_steps(numbers).iter().map(|step| step.cycles()).sum()
    }

    pub fn exchanged_in(&self, numbers: Range<StepNumber>) -> Bytes {
        self.of_steps(numbers).iter().map(|step| step.traffic.total).sum()
    }

    /// One tile's figure, added over all the steps.
    pub fn tile_total(&self, figure: impl Fn(&StepCost) -> u64) -> u64 {
        self.steps.iter().map(|step| figure(step)).sum()
    }

    pub fn exchanged(&self) -> Bytes {
        self.exchanged_in(self.all_steps())
    }

    pub fn exchanged_between_ipus(&self) -> Bytes {
        self.steps.iter().map(|step| step.traffic.crossing.total()).sum()
    }
}
