//! The stated limits. Input past one is refused before memory is spent on it.

use crate::core::words::count;
use std::fmt;
use std::ops::RangeInclusive;

/// Above the 940 million one-byte elements that fill a Mk2, and safe for 32-bit offsets.
pub const ELEMENTS: usize = 1 << 30;
pub const RANK: usize = 16;
pub const IPUS: usize = 16;
/// Ranges in a mapping that must list them.
pub const MAPPING_RANGES: usize = 5_000_000;
/// Listed ranges in all operations together: enough for one operation's input, copy and output.
pub const LISTED_RANGES: usize = 3 * MAPPING_RANGES;
/// The ranges in which all operations together find their tensors, whatever the kind of mapping.
/// Planning takes as long as there are ranges. A Mk2 that is full of halves, each in a range of
/// its own, has about 350 million beside their results.
pub const TENSOR_RANGES: usize = 400_000_000;
/// Ranges in the mappings of a plan's partials and output. With its data and its vertex or
/// message, a range takes about 15 bytes of the chip at the least, so this many fill it.
pub const PLAN_RANGES: usize = 64_000_000;
/// The entries in any one tile's work.
pub const TILE_ENTRIES: usize = 7_000_000;
/// Past this, a tile's vertices and messages are not kept, but worked out again when they are needed.
pub const KEPT_ENTRIES: usize = 2_000_000;
/// Wide enough for any chip, and narrow enough to catch a clock given in MHz or Hz.
pub const CLOCK_GHZ: RangeInclusive<f64> = 0.01..=10.0;
pub const TITLE_CHARACTERS: usize = 200;
pub const NOTE_CHARACTERS: usize = 2000;
pub const NAME_CHARACTERS: usize = 100;
/// Operations in all of a workload's calls, and likewise its named tensors. A large model's
/// gradient clipping has about 1,000.
pub const OPERATIONS: usize = 2048;
/// The different shapes and layouts among a workload's tensors, times its tiles: enough for every
/// one of its operations to have its own on one IPU.
pub const LAYOUT_TILES: usize = OPERATIONS * 1472;
/// The steps of a workload's groups, times its tiles, where like calls count once. The costs of
/// each take about 20 bytes.
pub const PLANNED_TILE_STEPS: usize = 24_000_000;
/// All of a program's steps, times its tiles. Following memory through them takes a few seconds.
pub const TILE_STEPS: usize = 600_000_000;

pub const TEXT_FILE_BYTES: usize = 192 << 20;
pub const NPY_FILE_BYTES: usize = 272 << 20;
/// Up to this many values are copied out of an archive, into the browser's storage or a saved
/// scenario. More than that stay in the archive, and are read from it as they are needed.
pub const COPIED_ARRAY_ELEMENTS: u64 = 1 << 25;
/// A link's fragment as written, and after inflating.
pub const LINK_CHARACTERS: usize = 32_000;
pub const LINK_INFLATED_BYTES: usize = 4 << 20;

/// Past these, a plan is shown without values.
pub const SIMULATED_REDUCTION_ELEMENTS: usize = 1 << 25;
pub const SIMULATED_TOP_K_ELEMENTS: usize = 1 << 23;
pub const SIMULATED_PLAN_RANGES: usize = 7_000_000;
/// Past this, values are computed but not traced one by one, nor compared stage by stage.
pub const TRACED_ELEMENTS: usize = 1 << 23;

/// Why there is no room to simulate a plan's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    Elements {
        elements: usize,
        limit: usize,
    },
    /// Past [`SIMULATED_PLAN_RANGES`].
    Ranges(usize),
}

/// The cause of a refusal.
impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (amount, limit) = match *self {
            Self::Elements { elements, limit } => (format!("{} elements", count(elements)), limit),
            Self::Ranges(ranges) => {
                (format!("its {} separate ranges", count(ranges)), SIMULATED_PLAN_RANGES)
            }
        };
        write!(f, "{amount} are over the limit of {} for simulating values", count(limit))
    }
}
