//! Values for tensors that bring none: small whole numbers where a reader can follow them, and
//! values that keep the result in range where nobody could.

use super::seeded_for::SeededFor;
use super::{Dim, Tensor, Workload};
use crate::core::ipu::{ElementType, Op, Word};
use crate::core::layout::{BatchRows, shape};
use half::f16;
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// A tensor up to this size gets single digits.
const READABLE_ELEMENTS: usize = 1024;
/// A product of up to this many values from 1 to 3 fits any type.
const SHORT_PRODUCT: usize = 8;
/// A rare value is no rarer than one in this many.
const LONGEST_ODDS: usize = 1 << 20;
/// A half holds every whole number up to this.
const WHOLE_HALVES: usize = 2048;

impl SeededFor {
    /// The values of a valid tensor, flat and row-major.
    pub(super) fn values(&self, tensor: &Tensor) -> Vec<Word> {
        let dims = Dim::indices(self.dims(), tensor.shape.len());
        match self {
            Self::Reduce { op, .. } => {
                let outputs = shape::elements(&shape::without(&tensor.shape, &dims));
                let rows = tensor.elements() / outputs.max(1);
                for_reduction(tensor.element, op.planned(), tensor.elements(), rows, tensor.seed)
            }
            Self::TopK { .. } => {
                let rows = BatchRows::along(&tensor.shape, dims[0]);
                let keys = for_sorting(tensor.element, rows.count(), rows.row_len(), tensor.seed);
                rows.into_tensor_order(keys)
            }
            Self::Exponent => {
                let faces =
                    if is_readable(tensor) { whole(0..=4) } else { fractions(-128..=128, 32) };
                roll(tensor.element, faces, tensor.elements(), tensor.seed)
            }
            Self::Positive => {
                let faces =
                    if is_readable(tensor) { whole(1..=9) } else { fractions(32..=256, 64) };
                // A divisor would otherwise equal a dividend of the same shape and seed.
                roll(tensor.element, faces, tensor.elements(), !tensor.seed)
            }
        }
    }
}

/// What the readers of a tensor mean for its seeded values.
#[derive(Clone)]
struct Readers {
    /// What suits the first of them.
    suited: SeededFor,
    are_several: bool,
}

impl Workload {
    /// Follows an edit of `before`. If that changed which operation first reads a tensor that
    /// several share, the tensor keeps its seeded values, so that no other call's answer changes.
    pub fn keep_seeded_values(&mut self, before: &Self) {
        let old_tensors = before.tensors.iter().zip(before.readers_by_tensor());
        let by_name: BTreeMap<_, _> = old_tensors
            .filter_map(|(tensor, readers)| Some((tensor.name.as_ref()?, (tensor, readers?))))
            .collect();
        let new_readers = self.readers_by_tensor();
        for (tensor, readers) in self.tensors.iter_mut().zip(new_readers) {
            let known = tensor.name.as_ref().and_then(|name| by_name.get(name));
            let (Some((old_tensor, old)), Some(new)) = (known, readers) else { continue };
            if old.suited == new.suited || old_tensor.seeded_for != tensor.seeded_for {
                continue;
            }
            let kept = tensor.seeded_for.take().unwrap_or_else(|| old.suited.clone());
            let is_shared = old.are_several || new.are_several;
            if is_shared && tensor.is_seeded() && kept != new.suited && kept.suits(&tensor.shape) {
                tensor.seeded_for = Some(kept);
            }
        }
    }

    fn readers_by_tensor(&self) -> Vec<Option<Readers>> {
        let mut all: Vec<Option<Readers>> = vec![None; self.tensors.len()];
        for (_, operation) in self.operations() {
            for input in operation.inputs() {
                match &mut all[input.0] {
                    Some(readers) => readers.are_several = true,
                    unread => {
                        let suited = operation.seeded_for(self, input);
                        *unread = Some(Readers { suited, are_several: false });
                    }
                }
            }
        }
        all
    }
}

/// `elements` values, of which each output will combine `rows`.
fn for_reduction(
    element: ElementType,
    op: Op,
    elements: usize,
    rows: usize,
    seed: u32,
) -> Vec<Word> {
    // About one input of each output is the rare value.
    let mostly = |usual, rare| [vec![usual; rows.clamp(1, LONGEST_ODDS)], vec![rare]].concat();
    let faces = match (element, op) {
        (ElementType::Bool, Op::LogicalAnd) => mostly(1.0, 0.0),
        (ElementType::Bool, _) => mostly(0.0, 1.0),
        (_, Op::Mul) if rows <= SHORT_PRODUCT => whole(1..=3),
        (_, Op::Mul) => mostly(1.0, 2.0),
        _ if elements <= READABLE_ELEMENTS => whole(1..=9),
        (_, Op::Min | Op::Max) => whole(1..=2000),
        _ if !element.is_floating() => whole(1..=9),
        _ => fractions(-255..=255, 256),
    };
    roll(element, faces, elements, seed)
}

/// Whether a tensor gets small whole numbers.
fn is_readable(tensor: &Tensor) -> bool {
    tensor.elements() <= READABLE_ELEMENTS || !tensor.element.is_floating()
}

fn whole(range: RangeInclusive<i32>) -> Vec<f64> {
    fractions(range, 1)
}

fn fractions(numerators: RangeInclusive<i32>, denominator: i32) -> Vec<f64> {
    numerators.map(|numerator| f64::from(numerator) / f64::from(denominator)).collect()
}

/// Throws a die with these faces once for each element.
fn roll(element: ElementType, faces: Vec<f64>, elements: usize, seed: u32) -> Vec<Word> {
    let faces: Box<[_]> = faces.into_iter().map(|face| element.encode(face)).collect();
    let mut dice = Dice::new(seed);
    (0..elements).map(|_| faces[dice.below(faces.len())]).collect()
}

/// What an output holds before an update, unlike the input of the same seed.
pub fn for_old_output(element: ElementType, elements: usize, input_seed: u32) -> Vec<Word> {
    let op = if element == ElementType::Bool { Op::LogicalAnd } else { Op::Add };
    for_reduction(element, op, elements, 1, !input_seed)
}

/// Each row is a shuffle of the same `n` keys: 1 to `n`, unless the type cannot tell those apart.
fn for_sorting(element: ElementType, batch: usize, n: usize, seed: u32) -> Vec<Word> {
    // With no keys, the other dimension may be of any size.
    if batch == 0 || n == 0 {
        return Vec::new();
    }
    let row: Vec<_> = if element == ElementType::Half && n > WHOLE_HALVES {
        many_halves(n).into_iter().map(|key| key.to_f32().to_bits()).collect()
    } else {
        (1..=n).map(|key| element.encode(key as f64)).collect()
    };
    let mut keys = row.repeat(batch);
    let mut dice = Dice::new(seed);
    for row in keys.chunks_mut(n) {
        for last in (1..n).rev() {
            row.swap(last, dice.below(last + 1));
        }
    }
    keys
}

/// Consecutive halves, from 1 upward if there are enough of those. Where there are too few in all,
/// only those in the middle repeat, so that the largest and the smallest are still distinct.
fn many_halves(n: usize) -> Vec<f16> {
    let positive = (1..=f16::MAX.to_bits()).map(f16::from_bits);
    let negative = positive.clone().rev().map(|key| -key);
    let all: Vec<_> = negative.chain([f16::ZERO]).chain(positive).collect();
    let one = all.partition_point(|&key| key < f16::ONE);
    let first = one.min(all.len().saturating_sub(n));
    let middle = &all[all.len() / 4..all.len() * 3 / 4];
    all[first..].iter().chain(middle.iter().cycle()).take(n).copied().collect()
}

struct Dice(Xoshiro128PlusPlus);

impl Dice {
    fn new(seed: u32) -> Self {
        Self(Xoshiro128PlusPlus::seed_from_u64(seed.into()))
    }

    fn below(&mut self, sides: usize) -> usize {
        ((u64::from(self.0.next_u32()) * sides as u64) >> u32::BITS) as usize
    }
}
