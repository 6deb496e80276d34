//! The chips.

use super::{Bytes, Clock};
use crate::core::named::named;

/// Worker threads on a tile. They take turns, so one worker cycle lasts this many tile cycles.
pub const WORKERS: usize = 6;
pub const EXCHANGE_BYTES_PER_CYCLE: usize = 4;
/// The smallest store that a tile makes atomically.
pub const WORD_BYTES: usize = 4;

named! {
    #[derive(Default)]
    pub enum Chip {
        Mk1 = "mk1" | "gc2" | "ipu1",
        #[default]
        Mk2 = "mk2" | "gc200" | "ipu2",
        Bow = "bow",
        C600 = "c600",
    }
}

impl Chip {
    pub fn tiles(self) -> usize {
        if self == Self::Mk1 { 1216 } else { 1472 }
    }

    pub fn tile_memory(self) -> Bytes {
        Bytes(if self == Self::Mk1 { 262_144 } else { 638_976 })
    }

    pub fn clock(self) -> Clock {
        Clock::from_ghz(match self {
            Self::Mk1 => 1.6,
            Self::Mk2 => 1.33,
            Self::Bow => 1.85,
            Self::C600 => 1.5,
        })
    }

    /// The most entries in a vertex's list of partials, and the most repeats of a hardware loop.
    pub fn largest_count(self) -> usize {
        if self == Self::Mk1 { 4095 } else { 65_535 }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Mk1 => "Mk1",
            Self::Mk2 => "Mk2",
            Self::Bow => "Bow",
            Self::C600 => "C600",
        }
    }
}

named! {
    /// Which of PopLibs' two sets of vertices does the arithmetic.
    #[derive(Default)]
    pub enum Kernels {
        /// The hand-written ones that hardware runs.
        #[default]
        Chip = "chip",
        /// The C++ ones, as on the IPU Model.
        Portable = "portable",
    }
}
