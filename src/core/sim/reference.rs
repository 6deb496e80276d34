//! The answer worked out plainly in 64 bits, with no tiles and no plan.

use crate::core::index::BatchRow;
use crate::core::ipu::{ElementType, Op, Word};
use crate::core::layout::{Keyed, ranges};
use crate::core::program::{Fold, Goal, Ranking, Routine};
use crate::core::scenario::Values;
use std::ops::Range;

/// A reduction's reference is worked out this many outputs at a time, as the whole can outweigh
/// the simulation.
pub const REFERENCE_BLOCK: usize = 1 << 22;

/// The reference of some neighbouring outputs.
pub struct ReferenceBlock {
    pub outputs: Range<usize>,
    /// One list for each of the program's results.
    pub values: Vec<Vec<f64>>,
}

impl ReferenceBlock {
    /// The reference of one of its outputs, in the program's first result.
    pub fn at(&self, output: usize) -> f64 {
        self.values[0][output - self.outputs.start]
    }
}

/// The block that holds an output. A ranking is one block, in which equal keys keep their order, as
/// in a stable sort.
pub fn reference(routine: &Routine, inputs: &[Values], output: usize) -> ReferenceBlock {
    match &routine.goal {
        Goal::Fold(fold) => {
            let start = output - output % REFERENCE_BLOCK;
            let outputs = start..(start + REFERENCE_BLOCK).min(fold.matrix.columns);
            let element = routine.variable(routine.outputs[0].var).element;
            let totals = fold_block(fold, inputs, element, outputs.clone());
            ReferenceBlock { outputs, values: vec![totals] }
        }
        Goal::Ranking(ranking) => {
            let chosen = choose(ranking, &inputs[0]);
            let pick = |lane: &Values| chosen.iter().map(|&index| lane.at(index)).collect();
            ReferenceBlock { outputs: 0..chosen.len(), values: inputs.iter().map(pick).collect() }
        }
        Goal::Several(_) => ReferenceBlock { outputs: 0..0, values: Vec::new() },
    }
}

/// Making a number a bool asks whether it is zero. That is not rounding, so it is no error.
pub fn as_stored(exact: f64, output: ElementType) -> f64 {
    if output == ElementType::Bool { f64::from(exact != 0.0) } else { exact }
}

fn fold_block(
    fold: &Fold,
    inputs: &[Values],
    output: ElementType,
    block: Range<usize>,
) -> Vec<f64> {
    let Fold { op, scale, mean, update, .. } = *fold;
    let mut totals = vec![op.identity(); block.len()];
    let element = inputs[0].element;
    let mut columns = Columns { fold, words: &inputs[0].words, block: &block, totals: &mut totals };
    match fold.matrix.rows {
        0 => totals.fill(output.decode(op.identity_in(output))),
        1 => columns.take_all(|_, word| op.of_one(element.decode(word))),
        // The commonest case has a loop of its own, which the compiler can make fast.
        _ if op == Op::Add && element.is_floating() => {
            columns.take_all(|total, word| Op::Add.exactly(total, ElementType::Float.decode(word)));
        }
        _ => columns.take_all(|total, word| op.exactly(total, element.decode(word))),
    }
    for (column, total) in block.zip(&mut totals) {
        if let Some(mean) = mean {
            // The vertices' scale has been rounded to a float, and that is part of their error.
            *total = *total / fold.matrix.rows as f64 * mean.scale.map_or(1.0, f64::from);
        } else if let Some(scale) = scale {
            *total = op.scaling().exactly(*total, scale.into());
        }
        if update {
            *total = op.on_partials().exactly(inputs[1].at(column), *total);
        }
        *total = as_stored(*total, output);
    }
    totals
}

/// A block of columns, with a total for each.
struct Columns<'a> {
    fold: &'a Fold,
    /// The whole input.
    words: &'a [Word],
    block: &'a Range<usize>,
    totals: &'a mut [f64],
}

impl Columns<'_> {
    /// Takes each input that belongs to the block into its column's total.
    fn take_all(&mut self, take: impl Fn(f64, Word) -> f64) {
        let mut rest = self.words;
        for (first, step, count) in self.fold.matrix.seen_to_column().progressions(0..rest.len()) {
            let words;
            (words, rest) = rest.split_at(count);
            // Along the last dimension the column either stays or goes up by one.
            let stays = step == 0;
            let columns =
                ranges::overlap(&(first..first + if stays { 1 } else { count }), self.block);
            if columns.is_empty() {
                continue;
            }
            let totals = &mut self.totals[columns.start - self.block.start..];
            if stays {
                totals[0] = words.iter().fold(totals[0], |total, &word| take(total, word));
                continue;
            }
            for (total, &word) in totals.iter_mut().zip(&words[columns.start - first..]) {
                *total = take(*total, word);
            }
        }
    }
}

/// The indices of the keys that a stable sort would give, row-major over the result.
fn choose(ranking: &Ranking, keys: &Values) -> Vec<usize> {
    let Ranking { batch, n, k, largest, ascending, input_rows, .. } = *ranking;
    if k == 0 {
        return Vec::new();
    }
    let entry = |index: usize, rising: bool| {
        let rank = rank(keys.element, keys.words[index]);
        Keyed::new(if rising { rank } else { !rank }, index)
    };
    let mut chosen = Vec::with_capacity(batch * k);
    let mut entries = Vec::with_capacity(n);
    for row in (0..batch).map(BatchRow) {
        entries.clear();
        entries.extend(input_rows.elements_of(row).map(|key| entry(key.0, !largest)));
        if k < n {
            entries.select_nth_unstable(k);
            entries.truncate(k);
        }
        // Where some keys are left out, PopLibs takes no order to mean ascending.
        if k < n || ascending.is_some() {
            for kept in &mut entries {
                *kept = entry(kept.index(), ascending.unwrap_or(true));
            }
            entries.sort_unstable();
        }
        chosen.extend(entries.iter().copied().map(Keyed::index));
    }
    ranking.output_rows().into_tensor_order(chosen)
}

/// A number that orders keys as their values do.
fn rank(element: ElementType, key: Word) -> u32 {
    const SIGN: u32 = 1 << 31;
    match element {
        ElementType::Half | ElementType::Float => {
            // Adding zero makes the two zeros equal, as they are to the network.
            let bits = (f32::from_bits(key) + 0.0).to_bits();
            if bits & SIGN == 0 { bits | SIGN } else { !bits }
        }
        ElementType::Int => key ^ SIGN,
        ElementType::Unsigned | ElementType::Bool => key,
    }
}
