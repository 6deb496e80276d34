//! What a program costs: bytes, which are exact, and cycles and memory, which are estimates.
//! `docs/cost-model.md` gives the model.

mod bookkeeping;
mod compute;
mod crossing;
mod elementwise;
mod indices;
mod memory;
mod relocation;
mod sub_word;
mod swap;
mod traffic;

pub use compute::{Turn, schedule};
pub use crossing::{Crossing, link_bytes_per_cycle};
pub use memory::{DOUBTFUL, Footprint, NEVER_AVAILABLE, Part, Peak, Shortage, Verdict};
pub use relocation::rough_copy_cycles;
pub use swap::swap_cycles;
pub use traffic::{PairTraffic, Traffic, links};

use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Cycles, EXCHANGE_BYTES_PER_CYCLE, Target, Tile};
use crate::core::program::{Action, Routine, Step, StepReason};
use std::ops::Range;

/// Fitted: entering the program and leaving it, paid once.
pub const START: Cycles = Cycles(550);
/// A barrier across the chip, as one of PopLibs' own planners charges it.
const SYNC: u64 = 90;
/// From the barrier until the first word lands, from the same planner.
const EXCHANGE_LATENCY: u64 = 100;
/// Within a tile, a copy moves a load's width.
const COPY_BYTES_PER_CYCLE: u64 = 8;

#[derive(Clone, Debug)]
pub struct Cost {
    /// Making a top-k's indices. They are in place before step 1, so this is part of the start-up.
    pub indices: Cycles,
    /// One for each step, from step 1.
    pub steps: Vec<StepCost>,
    pub footprint: Footprint,
}

impl Cost {
    pub fn of(routine: &Routine) -> Self {
        let steps: Vec<_> = routine.steps.iter().map(|step| StepCost::of(routine, step)).collect();
        Self {
            indices: indices::index_cycles(routine),
            footprint: Footprint::of(routine, &steps),
            steps,
        }
    }

    /// All that comes before step 1.
    pub fn start_up(&self) -> Cycles {
        START + self.indices
    }

    pub fn step(&self, number: StepNumber) -> Option<&StepCost> {
        self.of_steps(number.alone()).first()
    }

    pub fn of_steps(&self, numbers: Range<StepNumber>) -> &[StepCost] {
        let before = |number| self.steps.partition_point(|step| step.number < number);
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
            self.start_up() + self.cycles_of(StepNumber::FIRST..number)
        }
    }

    pub fn cycles_of(&self, numbers: Range<StepNumber>) -> Cycles {
        self.of_steps(numbers).iter().map(StepCost::cycles).sum()
    }

    pub fn exchanged_in(&self, numbers: Range<StepNumber>) -> Bytes {
        self.of_steps(numbers).iter().map(|step| step.traffic.total).sum()
    }

    /// One tile's figure, added over all the steps.
    pub fn tile_total(&self, figure: impl Fn(&StepCost) -> u64) -> u64 {
        self.steps.iter().map(figure).sum()
    }

    pub fn exchanged(&self) -> Bytes {
        self.exchanged_in(self.all_steps())
    }

    pub fn exchanged_between_ipus(&self) -> Bytes {
        self.steps.iter().map(|step| step.traffic.crossing.total()).sum()
    }
}

#[derive(Clone, Debug)]
pub struct StepCost {
    number: StepNumber,
    /// What every tile waits before it can start.
    pub sync: Cycles,
    /// How long each tile then works.
    busy: Vec<u64>,
    /// How much of that goes on parts of words. It is empty where none does.
    sub_word: Vec<u64>,
    pub slowest: Tile,
    pub traffic: Traffic,
}

impl StepCost {
    #[inline(never)]
    fn of(routine: &Routine, step: &Step) -> Self {
        let action = &step.action;
        let traffic = Traffic::of(routine, action);
        let tiles = routine.target.each_tile();
        let mut busy: Vec<u64> = match action {
            Action::Exchange(_) => {
                let exchanging = |tile| {
                    Load::of(&traffic, tile).cycles(traffic.crossing.wait(routine.target, tile))
                };
                tiles.map(exchanging).collect()
            }
            Action::Compute(_) if step.reason == StepReason::CopyWithinTiles => {
                relocation::rearranging_cycles(action, routine.target.tiles)
            }
            Action::Compute(_) => {
                let computing = |tile| {
                    copy_cycles(traffic.copied(tile))
                        + compute::tile_cycles(action.vertex_stats_on(tile))
                };
                tiles.map(computing).collect()
            }
            Action::Swap(swap) => {
                swap::tile_cycles(routine, swap).map(|cycles| compute::LAUNCH + cycles).collect()
            }
        };
        busy.resize(routine.target.tiles, 0);
        let sub_word = sub_word_cycles(routine, step);
        for (own, more) in busy.iter_mut().zip(&sub_word) {
            *own += more;
        }
        let sync = if traffic.total > Bytes(0) {
            traffic.crossing.sync(routine.target)
        } else {
            Cycles(0)
        };
        // Of equals, the last is the maximum, so going backwards finds the lowest tile.
        let slowest = (0..busy.len()).rev().max_by_key(|&tile| busy[tile]).unwrap_or(0);
        Self { number: step.number, sync, busy, sub_word, slowest: Tile::new(slowest), traffic }
    }

    pub fn busy(&self, tile: Tile) -> Cycles {
        Cycles(self.busy[tile.index()])
    }

    /// A step lasts as long as its slowest tile.
    pub fn cycles(&self) -> Cycles {
        self.sync + self.busy(self.slowest)
    }

    /// How long the links between IPUs take, if that is longer than any tile's own bytes do.
    pub fn held_by_links(&self, target: Target) -> Option<Cycles> {
        let traffic = &self.traffic;
        let on_links = traffic.crossing.link_cycles(target, traffic.crossing.busiest()?);
        let own = target.each_tile().map(|tile| traffic.sent(tile).max(traffic.received(tile)));
        (on_links > wire_cycles(own.max()?)).then_some(on_links)
    }

    /// How much longer it takes than the same exchange would on one chip.
    pub fn added_by_crossing(&self, target: Target) -> Cycles {
        if self.traffic.crossing.is_empty() {
            return Cycles(0);
        }
        let on_one_chip = |tile: Tile| {
            let sub_word = self.sub_word.get(tile.index()).copied().unwrap_or(0);
            Load::of(&self.traffic, tile).cycles(Cycles(0)) + sub_word
        };
        let own = target.each_tile().map(on_one_chip);
        self.cycles().beyond(Cycles(SYNC + own.max().unwrap_or(0)))
    }

    pub fn tiles_busy(&self) -> usize {
        self.busy.iter().filter(|&&cycles| cycles > 0).count()
    }

    pub fn all_tiles_cycles(&self) -> Cycles {
        Cycles(self.busy.iter().sum())
    }
}

/// One tile's part in an exchange.
#[derive(Clone, Copy, Default)]
struct Load {
    sent: Bytes,
    received: Bytes,
    copied: Bytes,
}

impl Load {
    fn of(traffic: &Traffic, tile: Tile) -> Self {
        Self {
            sent: traffic.sent(tile),
            received: traffic.received(tile),
            copied: traffic.copied(tile),
        }
    }

    /// A tile sends and receives at once, while its IPU's links work. Then it makes its own copies.
    fn cycles(self, on_links: Cycles) -> u64 {
        let on_the_wire = wire_cycles(self.sent.max(self.received)).max(on_links).0;
        let latency = if on_the_wire > 0 { EXCHANGE_LATENCY } else { 0 };
        latency + on_the_wire + copy_cycles(self.copied)
    }
}

fn wire_cycles(bytes: Bytes) -> Cycles {
    Cycles(bytes.0.div_ceil(EXCHANGE_BYTES_PER_CYCLE as u64))
}

/// What each tile adds to a step for parts of words. It is empty where that is not modelled.
fn sub_word_cycles(routine: &Routine, step: &Step) -> Vec<u64> {
    let tiles = routine.target.tiles;
    match step.reason {
        StepReason::CopyBetweenTiles => relocation::slack_cycles(&step.action, tiles).collect(),
        StepReason::Deliver => sub_word::landing_cycles(&step.action, tiles).collect(),
        StepReason::Run(_) => sub_word::writing_cycles(routine, step.number),
        _ => Vec::new(),
    }
}

fn copy_cycles(bytes: Bytes) -> u64 {
    bytes.0.div_ceil(COPY_BYTES_PER_CYCLE)
}
