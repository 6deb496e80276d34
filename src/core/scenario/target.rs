//! The chips that a workload runs on, as a file gives them.

use super::{is_default, limits};
use crate::core::ipu::{Bytes, Chip, Clock, Kernels, Target};
use crate::core::problem::{Result, refuse};
use crate::core::words::{count, plural};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with chip and tiles")]
pub struct TargetSpec {
    #[serde(default)]
    pub chip: Chip,
    /// How many chips there are; by default, 1. Tiles are numbered IPU after IPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ipus: Option<usize>,
    /// Tiles in use on each IPU; by default, the whole chip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<usize>,
    /// Whether ties and rounding follow the kernels that hardware runs, or the portable C++ ones.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kernels: Kernels,
    /// What the rest of the program holds on each tile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reserved_bytes: u32,
    /// The clock in GHz; by default, the chip's. It changes times, and never cycles or the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_ghz: Option<f64>,
}

impl TargetSpec {
    /// The target with every default filled in.
    pub fn resolved(self) -> Target {
        let Self { chip, ipus, tiles, kernels, reserved_bytes, clock_ghz } = self;
        let reserved = Bytes(reserved_bytes.into());
        let clock = clock_ghz.map_or(chip.clock(), Clock::from_ghz);
        let ipus = ipus.unwrap_or(1);
        let tiles = tiles.unwrap_or(chip.tiles()).saturating_mul(ipus);
        Target { chip, ipus, tiles, kernels, reserved, clock }
    }

    /// Keeps this many tiles or a few more, on the fewest of the present IPUs that have them.
    pub fn shrink(&mut self, tiles: usize) {
        let present = self.resolved();
        let ipus = tiles.div_ceil(present.tiles_per_ipu());
        if ipus < present.ipus {
            self.ipus = Some(ipus);
        }
        self.tiles = Some(tiles.div_ceil(ipus));
    }

    /// `on 4 tiles of a Mk2`.
    pub fn describe(self) -> String {
        let target = self.resolved();
        let tiles = plural(target.tiles_per_ipu(), "tile");
        let chips = match target.ipus {
            1 => format!("a {}", target.chip.title()),
            ipus => format!("each of {ipus} {} IPUs", target.chip.title()),
        };
        let clock = match self.clock_ghz {
            Some(_) => format!(" at {}", target.clock),
            None => String::new(),
        };
        format!("on {tiles} of {chips}{clock}")
    }

    pub(super) fn validate(self) -> Result<()> {
        let Self { chip, ipus, tiles, reserved_bytes, clock_ghz, .. } = self;
        let title = chip.title();
        if ipus.is_some_and(|ipus| !(1..=limits::IPUS).contains(&ipus)) {
            refuse!("ipus", "must be from 1 to {}", limits::IPUS);
        }
        if let Some(tiles) = tiles.filter(|tiles| !(1..=chip.tiles()).contains(tiles)) {
            let hint = match tiles {
                0 => "",
                _ => "; it counts those of one IPU, and ipus says how many there are",
            };
            refuse!(
                "tiles",
                "must be from 1 to {}, the tiles of a {title}{hint}",
                count(chip.tiles())
            );
        }
        if Bytes(reserved_bytes.into()) > chip.tile_memory() {
            let most = count(chip.tile_memory().0);
            refuse!("reserved_bytes", "must be from 0 to {most}, the bytes per tile of a {title}");
        }
        let allowed = limits::CLOCK_GHZ;
        if clock_ghz.is_some_and(|ghz| !allowed.contains(&ghz)) {
            refuse!("clock_ghz", "must be from {} to {}, in GHz", allowed.start(), allowed.end());
        }
        Ok(())
    }
}
