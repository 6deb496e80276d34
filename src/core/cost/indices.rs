//! The price of the indices that `topKWithPermutation` makes before its network starts.

use super::SYNC;
use super::compute::LAUNCH;
use super::crossing::sync_across_ipus;
use super::step::Load;
use super::traffic::wire_cycles;
use crate::core::ipu::{Cycles, ElementType, WORKERS};
use crate::core::program::{Lane, Port, Routine, VariableName};

/// The indices among a routine's inputs, if PopLibs makes any.
fn made_indices(routine: &Routine) -> Option<&Port> {
    let name = VariableName::Lane(Lane::Indices);
    routine.inputs.iter().find(|port| routine.variable(port.var).name == name)
}

/// One row is counted out by `iota` where it lies. A batch is broadcast from a constant row, whose
/// senders multicast, so the tile that receives most sets the time.
pub fn index_cycles(routine: &Routine) -> Cycles {
    let shards = made_indices(routine).map_or(&[][..], |indices| indices.mapping.sizes());
    let largest = shards.iter().copied().max().unwrap_or(0);
    if largest == 0 {
        Cycles(0)
    } else if routine.batch() == 1 {
        Cycles(LAUNCH + WORKERS as u64 * iota_cycles(largest))
    } else {
        let is_on_first_ipu =
            shards.iter().skip(routine.target.tiles_per_ipu()).all(|&len| len == 0);
        let sync =
            if is_on_first_ipu { Cycles(SYNC) } else { sync_across_ipus(routine.target.chip) };
        let load = Load {
            on_the_wire: wire_cycles(ElementType::Unsigned.bytes(largest)),
            ..Load::default()
        };
        sync + Cycles(load.cycles(Cycles(0)))
    }
}

/// PopLibs' estimate for the busiest worker on a tile that makes this many indices.
fn iota_cycles(indices: usize) -> u64 {
    const SET_UP: u64 = 14;
    const PER_VECTOR: u64 = 3;
    const FEWEST_VECTORS_PER_WORKER: usize = 2;
    let vectors = indices.div_ceil(ElementType::Unsigned.vector_width());
    let busiest = vectors.div_ceil(WORKERS).max(FEWEST_VECTORS_PER_WORKER).min(vectors);
    SET_UP + PER_VECTOR * busiest as u64
}
