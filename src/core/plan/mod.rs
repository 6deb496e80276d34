//! The planners: each makes the choices that PopLibs 3.4 makes, and records why.

mod call;
pub mod conv;
mod fill;
mod many;
mod map;
mod operand;
mod reduce;
mod refusal;
mod spread;
mod top_k;
mod top_k_layout;
mod workload;

pub use top_k_layout::top_k_mapping;
pub use workload::plan_workload;

use crate::core::program::Allowance;
use crate::core::scenario::limits;
use operand::{Input, Operand};
use refusal::Refusal;

/// The stated limits, and the usual cache.
pub const USUAL_ALLOWANCE: Allowance = Allowance {
    ranges: limits::PLAN_RANGES,
    padded_ranges: limits::MAPPING_RANGES,
    tile_entries: limits::TILE_ENTRIES,
    kept_entries: limits::KEPT_ENTRIES,
    trial_entries: None,
};

/// For one of the many scenarios of a search or a sweep, which is given up past `most_entries`.
pub fn trial_allowance(most_entries: usize) -> Allowance {
    Allowance { kept_entries: most_entries, trial_entries: Some(most_entries), ..USUAL_ALLOWANCE }
}
