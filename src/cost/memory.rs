//! What each tile holds at each step: variables while they are live, and bookkeeping throughout.

use super::StepCost;
use crate::index::StepNumber;
use crate::ipu::{Bytes, Tile, WORKERS};
use crate::named::named;
use crate::program::{Action, Program, Role, Variable, VertexKind, VertexStats};

/// The stack and control code of even an empty program.
const NEVER_AVAILABLE: Bytes = Bytes(6_000);
/// Alignment gaps and vertex code, which are not modelled, can take up this much.
const DOUBTFUL: Bytes = Bytes(48 * 1024);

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

#[derive(Clone, Debug)]
pub struct Footprint {
    /// For each tile, estimated.
    vertex_state: Vec<Bytes>,
    exchange_code: Vec<Bytes>,
    pub peaks: Vec<Peak>,
    pub worst: Peak,
}

impl Footprint {
    pub const PARTS: [&str; 6] = [
        "inputs",
        "partials",
        "received copies",
        "outputs",
        "vertex state (estimated)",
        "exchange code (estimated)",
    ];

    pub fn of(program: &Program, steps: &[StepCost]) -> Self {
        let tiles = program.target.each_tile();
        let mut vertex_state = vec![Bytes(0); program.target.tiles];
        for step in &program.steps {
            for tile_step in step.action.tile_steps() {
                vertex_state[tile_step.tile.index()] +=
                    tile_step.vertex_stats.iter().map(state).sum();
            }
            if let Action::Swap(swap) = &step.action {
                // Three pointers, and for each worker a list of seven 16-bit words and its place.
                let state = |pairs: usize| Bytes(12 + 18 * pairs.min(WORKERS) as u64);
                swap.round.arrangement.comparing_tiles().for_each(|(tile, comparisons)| {
                    vertex_state[tile.index()] += state(comparisons.len())
                });
            }
        }
        let mut exchange_code = vec![Bytes(0); program.target.tiles];
        for traffic in steps.iter().map(|step| &step.traffic).filter(|traffic| traffic.messages > 0)
        {
            tiles.clone().for_each(|tile| exchange_code[tile.index()] += traffic.code(tile));
        }
        let mut footprint =
            Self { vertex_state, exchange_code, peaks: Vec::new(), worst: Peak::default() };
        footprint.peaks = tiles.map(|tile| Peak { tile, ..Peak::default() }).collect();
        // Memory grows only when a variable comes to life.
        let mut births: Vec<_> =
            program.variables.iter().map(|variable| *variable.live.start()).collect();
        births.retain(|&step| step <= program.last_step());
        births.sort_unstable();
        births.dedup();
        for step in births {
            for (bytes, peak) in footprint.at(program, step).into_iter().zip(&mut footprint.peaks) {
                if bytes > peak.bytes {
                    (peak.step, peak.bytes) = (step, bytes);
                }
            }
        }
        footprint.worst =
            footprint.peaks.iter().rev().copied().max_by_key(|peak| peak.bytes).unwrap_or_default();
        footprint
    }

    /// Every tile's bytes during a step.
    pub fn at(&self, program: &Program, step: StepNumber) -> Vec<Bytes> {
        let mut bytes: Vec<_> =
            self.vertex_state.iter().zip(&self.exchange_code).map(|(&a, &b)| a + b).collect();
        for variable in live(program, step) {
            for (tile, bytes) in bytes.iter_mut().enumerate() {
                *bytes += variable.bytes_on(Tile::new(tile));
            }
        }
        bytes
    }

    /// One tile's bytes during a step, in the order of [`Self::PARTS`].
    pub fn parts(&self, program: &Program, tile: Tile, step: StepNumber) -> [Bytes; 6] {
        let mut parts = [Bytes(0); 6];
        live(program, step)
            .for_each(|variable| parts[variable.role as usize] += variable.bytes_on(tile));
        parts[Role::ALL.len()..]
            .copy_from_slice(&[self.vertex_state[tile.index()], self.exchange_code[tile.index()]]);
        parts
    }

    /// The most that the plan can have on a tile.
    pub fn available(program: &Program) -> Bytes {
        program.target.chip.tile_memory().beyond(NEVER_AVAILABLE + program.target.reserved)
    }

    /// The most that the plan can safely count on.
    pub fn safe(program: &Program) -> Bytes {
        program.target.chip.tile_memory().beyond(DOUBTFUL + program.target.reserved)
    }

    pub fn verdict(&self, program: &Program) -> Verdict {
        if self.worst.bytes > Self::available(program) {
            Verdict::Over
        } else if self.worst.bytes > Self::safe(program) {
            Verdict::Tight
        } else {
            Verdict::Fits
        }
    }

    /// By how much the worst tile is over its memory, if it is.
    pub fn excess(&self, program: &Program) -> Option<Bytes> {
        Some(self.worst.bytes.beyond(Self::available(program))).filter(|over| over.0 > 0)
    }
}

fn live(program: &Program, step: StepNumber) -> impl Iterator<Item = &Variable> {
    program.variables.iter().filter(move |variable| variable.live.contains(&step))
}

/// Pointers and counts. The listing vertices also keep an entry for each piece of their inputs.
fn state(stats: &VertexStats) -> Bytes {
    let listed = matches!(
        stats.kind,
        VertexKind::General | VertexKind::ScalarOutputs | VertexKind::ConvGeneral
    );
    let [count, jobs, pieces] =
        [stats.count, stats.jobs, stats.input_pieces].map(|figure| figure as u64);
    Bytes(if listed { 20 * count + 8 * jobs + 4 * pieces } else { 12 * count })
}
