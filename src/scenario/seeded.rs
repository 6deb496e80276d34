//! Values for tensors that bring none: small whole numbers where a reader can follow them, and
//! values that keep the result in range where nobody could.

use crate::ipu::{ElementType, Op, Word};
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

struct Dice(Xoshiro128PlusPlus);

impl Dice {
    fn new(seed: u32) -> Self {
        Self(Xoshiro128PlusPlus::seed_from_u64(seed.into()))
    }

    #[inline(always)]
    fn below(&mut self, sides: usize) -> usize {
        ((u64::from(self.0.next_u32()) * sides as u64) >> 32) as usize
    }
}

/// `elements` values, of which each output will combine `rows`. Only products and bool depend on that.
pub fn for_reduction(
    element: ElementType,
    op: Op,
    elements: usize,
    rows: usize,
    seed: u32,
) -> Vec<Word> {
    let spread = |low: i32, high: i32, unit: f64| {
        (low..=high).map(|i| f64::from(i) * unit).collect::<Vec<_>>()
    };
    let mostly = |usual: f64, rare: f64| [vec![usual; rows.clamp(1, 1 << 20)], vec![rare]].concat();
    let faces = match (element, op) {
        (ElementType::Bool, Op::LogicalAnd) => mostly(1.0, 0.0),
        (ElementType::Bool, _) => mostly(0.0, 1.0),
        (_, Op::Mul) if rows <= 8 => spread(1, 3, 1.0),
        (_, Op::Mul) => mostly(1.0, 2.0),
        _ if elements <= 1024 => spread(1, 9, 1.0),
        (_, Op::Min | Op::Max) => spread(1, 2000, 1.0),
        _ if !element.is_floating() => spread(1, 9, 1.0),
        _ => spread(-255, 255, 1.0 / 256.0),
    };
    let faces: Box<[_]> = faces.into_iter().map(|face| element.encode(face)).collect();
    let mut dice = Dice::new(seed);
    (0..elements).map(|_| faces[dice.below(faces.len())]).collect()
}

/// Each row is a shuffle of 1 to `n`, wrapping at the largest run of whole numbers that the type holds.
pub fn for_sorting(element: ElementType, batch: usize, n: usize, seed: u32) -> Vec<Word> {
    let distinct = if element == ElementType::Half { 2048 } else { 1 << 24 };
    let sorted: Vec<_> = (0..n).map(|i| element.encode((i % distinct + 1) as f64)).collect();
    let mut keys = sorted.repeat(batch);
    let mut dice = Dice::new(seed);
    for row in keys.chunks_mut(n.max(1)) {
        (1..n).rev().for_each(|i| row.swap(i, dice.below(i + 1)));
    }
    keys
}
