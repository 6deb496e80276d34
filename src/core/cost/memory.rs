//! What each tile holds at each step, and whether it has room.

use super::CallCost;
use super::allocations::{Allocation, allocations};
use super::bookkeeping::Bookkeeping;
use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Target, Tile};
use crate::core::named::named;
use crate::core::program::{Program, Role, Variable};
use itertools::Itertools;

/// The stack and control code of even an empty program.
pub const NEVER_AVAILABLE: Bytes = Bytes(6_000);
/// Alignment gaps and vertex code, which are not modelled, can take up this much.
pub const DOUBTFUL: Bytes = Bytes(48 * 1024);

#[derive(Clone, Debug)]
pub struct Footprint {
    pub target: Target,
    allocations: Vec<Allocation>,
    bookkeeping: Bookkeeping,
    /// For each tile, the part of its bytes that is the same at every step.
    throughout: Vec<Bytes>,
    /// One for each tile.
    pub peaks: Vec<Peak>,
    pub worst: Peak,
    /// For each call, the most data that any tile holds during its steps. The code of the whole
    /// program is left out, as in a model it would hide the differences between the calls.
    pub call_peaks: Vec<Bytes>,
    /// The first step of each call.
    call_starts: Vec<StepNumber>,
    /// `None` if the plan fits.
    pub shortage: Option<Shortage>,
}

named! {
    /// Whether the worst tile has room for the plan.
    pub enum Verdict {
        Fits = "fits",
        /// It fits only by using memory that a real program may not have.
        Tight = "tight",
        Over = "over",
    }
}

/// The most that a tile holds, and when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Peak {
    pub tile: Tile,
    pub step: StepNumber,
    pub bytes: Bytes,
}

/// The tiles that are over, or if none is, those that are tight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortage {
    pub tiles: usize,
    /// The first step at which any of them is.
    pub first_step: StepNumber,
    /// The first step by which all of them have been.
    pub all_by: StepNumber,
}

/// What memory is held for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryUse {
    Inputs,
    Partials,
    Received,
    Outputs,
    VertexState,
    ExchangeCode,
}

impl MemoryUse {
    pub const ALL: [Self; 6] = [
        Self::Inputs,
        Self::Partials,
        Self::Received,
        Self::Outputs,
        Self::VertexState,
        Self::ExchangeCode,
    ];

    pub fn is_estimate(self) -> bool {
        matches!(self, Self::VertexState | Self::ExchangeCode)
    }
}

impl Footprint {
    pub fn of<'a>(program: &Program, calls: impl Iterator<Item = &'a CallCost>) -> Self {
        let target = program.target;
        let allocations = allocations(program);
        let mut bookkeeping = Bookkeeping::none(target.tiles);
        calls.for_each(|call| bookkeeping.add(&call.bookkeeping));
        let mut throughout =
            target.each_tile().map(|tile| bookkeeping.total_on(tile)).collect_vec();
        for kept in allocations.iter().filter(|allocation| allocation.is_kept) {
            for (tile, total) in target.each_tile().zip(&mut throughout) {
                *total += kept.variable.bytes_on(tile);
            }
        }
        let mut footprint = Self {
            target,
            allocations,
            bookkeeping,
            throughout,
            peaks: Vec::new(),
            worst: Peak::default(),
            call_peaks: Vec::new(),
            call_starts: program.calls.iter().map(|call| call.steps.start).collect(),
            shortage: None,
        };
        footprint.find_peaks();
        footprint.shortage = match footprint.verdict() {
            Verdict::Fits => None,
            Verdict::Tight => footprint.shortage_past(footprint.safe()),
            Verdict::Over => footprint.shortage_past(footprint.available()),
        };
        footprint
    }

    fn find_peaks(&mut self) {
        let start = |tile| Peak { tile, ..Peak::default() };
        let mut peaks = self.target.each_tile().map(start).collect_vec();
        let code =
            self.target.each_tile().map(|tile| self.bookkeeping.total_on(tile)).collect_vec();
        let mut call_peaks = vec![Bytes(0); self.call_starts.len()];
        self.for_each_growth(|step, held| {
            let begun = self.call_starts.partition_point(|&start| start <= step);
            if let Some(peak) = call_peaks[..begun].last_mut() {
                let data = held.iter().zip(&code).map(|(bytes, &code)| bytes.beyond(code));
                *peak = data.fold(*peak, Bytes::max);
            }
            for (&bytes, peak) in held.iter().zip(&mut peaks) {
                if bytes > peak.bytes {
                    *peak = Peak { step, bytes, ..*peak };
                }
            }
        });
        self.peaks = peaks;
        self.call_peaks = call_peaks;
        // Of equals, the last is the maximum, so going backwards finds the lowest tile.
        let worst = self.peaks.iter().rev().max_by_key(|peak| peak.bytes);
        self.worst = worst.copied().unwrap_or_default();
    }

    fn shortage_past(&self, limit: Bytes) -> Option<Shortage> {
        let mut first_steps = vec![None; self.target.tiles];
        self.for_each_growth(|step, held| {
            for (&bytes, first) in held.iter().zip(&mut first_steps) {
                if bytes > limit {
                    first.get_or_insert(step);
                }
            }
        });
        let short = first_steps.into_iter().flatten();
        let (first_step, all_by) = short.clone().minmax().into_option()?;
        Some(Shortage { tiles: short.count(), first_step, all_by })
    }

    /// Visits every tile's bytes at the start, as each call begins, and at each step at which a
    /// variable comes to life. Memory grows at no other.
    fn for_each_growth(&self, mut visit: impl FnMut(StepNumber, &[Bytes])) {
        let passing = || self.passing().filter(|it| *it.live.start() != StepNumber::NEVER);
        let births = passing().map(|variable| *variable.live.start());
        let mut unborn = passing().sorted_by_key(|variable| variable.live.start()).peekable();
        let mut undying = passing().sorted_by_key(|variable| variable.live.end()).peekable();
        let mut held = self.throughout.clone();
        let starts = self.call_starts.iter().copied().chain([StepNumber::START]);
        for step in births.chain(starts).sorted().dedup() {
            while let Some(born) = unborn.next_if(|variable| *variable.live.start() <= step) {
                for (tile, total) in self.target.each_tile().zip(&mut held) {
                    *total += born.bytes_on(tile);
                }
            }
            while let Some(dead) = undying.next_if(|variable| *variable.live.end() < step) {
                for (tile, total) in self.target.each_tile().zip(&mut held) {
                    *total = total.beyond(dead.bytes_on(tile));
                }
            }
            visit(step, &held);
        }
    }

    /// Every tile's bytes during a step.
    pub fn at(&self, step: StepNumber) -> Vec<Bytes> {
        let mut totals = self.throughout.clone();
        for variable in self.passing() {
            if variable.live.contains(&step) {
                for (tile, total) in self.target.each_tile().zip(&mut totals) {
                    *total += variable.bytes_on(tile);
                }
            }
        }
        totals
    }

    /// One tile's bytes during a step, for each of [`MemoryUse::ALL`] in turn.
    pub fn breakdown(&self, tile: Tile, step: StepNumber) -> [(MemoryUse, Bytes); 6] {
        let held_as = |role: Role| -> Bytes {
            let variables = self.held(step).filter(|variable| variable.role == role);
            variables.map(|variable| variable.bytes_on(tile)).sum()
        };
        MemoryUse::ALL.map(|part| {
            let bytes = match part {
                MemoryUse::Inputs => held_as(Role::Input),
                MemoryUse::Partials => held_as(Role::Partials),
                MemoryUse::Received => held_as(Role::Received),
                MemoryUse::Outputs => held_as(Role::Output),
                MemoryUse::VertexState => self.bookkeeping.on(tile).vertex_state,
                MemoryUse::ExchangeCode => self.bookkeeping.on(tile).exchange_code,
            };
            (part, bytes)
        })
    }

    /// The verdict if the caller freed each input once it had been read.
    pub fn verdict_if_freed(&self) -> Verdict {
        let mut freed = self.clone();
        for allocation in &mut freed.allocations {
            if allocation.is_kept && allocation.variable.role == Role::Input {
                allocation.is_kept = false;
                for (tile, total) in self.target.each_tile().zip(&mut freed.throughout) {
                    *total = total.beyond(allocation.variable.bytes_on(tile));
                }
            }
        }
        freed.find_peaks();
        freed.verdict()
    }

    /// The most that the plan can have on a tile.
    pub fn available(&self) -> Bytes {
        self.target.chip.tile_memory().beyond(NEVER_AVAILABLE + self.target.reserved)
    }

    /// The most that the plan can safely count on.
    pub fn safe(&self) -> Bytes {
        self.target.chip.tile_memory().beyond(DOUBTFUL + self.target.reserved)
    }

    pub fn verdict(&self) -> Verdict {
        if self.worst.bytes > self.available() {
            Verdict::Over
        } else if self.worst.bytes > self.safe() {
            Verdict::Tight
        } else {
            Verdict::Fits
        }
    }

    /// By how much the worst tile is over what is available, if it is.
    #[cfg(feature = "internals")]
    pub fn excess(&self) -> Option<Bytes> {
        let available = self.available();
        (self.worst.bytes > available).then(|| self.worst.bytes.beyond(available))
    }

    /// The variables that take up memory only during their live steps.
    fn passing(&self) -> impl Iterator<Item = &Variable> {
        self.allocations.iter().filter(|it| !it.is_kept).map(|it| &it.variable)
    }

    fn held(&self, step: StepNumber) -> impl Iterator<Item = &Variable> {
        let is_held = move |it: &&Allocation| it.is_kept || it.variable.live.contains(&step);
        self.allocations.iter().filter(is_held).map(|it| &it.variable)
    }
}
