//! The hash by which PopLibs keeps its calls from all starting on tile 0.

use crate::core::ipu::Tile;

/// Picks a tile from a hash, so that the reductions of a large model spread over the chip.
/// This is Boost 1.74's 64-bit `hash_combine`.
pub fn hashed_tile(values: impl IntoIterator<Item = usize>, tiles: usize) -> Tile {
    const SEED: u64 = 0x9e37_79b9;
    const MULTIPLIER: u64 = 0xc6a4_a793_5bd1_e995;
    const SHIFT: u32 = 47;
    const INCREMENT: u64 = 0xe654_6b64;
    let mut hash = SEED;
    for value in values {
        let mut mixed = (value as u64).wrapping_mul(MULTIPLIER);
        mixed ^= mixed >> SHIFT;
        hash ^= mixed.wrapping_mul(MULTIPLIER);
        hash = hash.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
    }
    Tile::new((hash % tiles as u64) as usize)
}
