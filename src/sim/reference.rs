//! The answer worked out plainly in 64 bits, with no tiles and no plan.

use crate::index::BatchRow;
use crate::ipu::ElementType;
use crate::program::{Fold, Goal, Program, Ranking};
use crate::scenario::Values;
use std::ops::Range;

/// A reduction's reference is worked out this many outputs at a time, as the whole can outweigh
/// the simulation.
pub const REFERENCE_BLOCK: usize = 1 << 22;

/// One list for each of the program's outputs, from `start`, which begins a block. A ranking is one
/// block, in which equal keys keep their order, as in a stable sort.
pub fn reference(program: &Program, inputs: &[Values], start: usize) -> Vec<Vec<f64>> {
    match &program.goal {
        Goal::Fold(fold) => {
            let block = start..(start + REFERENCE_BLOCK).min(fold.matrix.columns);
            let output = program.variable(program.outputs[0].var).element;
            vec![fold_block(fold, inputs, output, block)]
        }
        Goal::Ranking(ranking) => {
            let chosen = choose(ranking, &inputs[0]);
            let pick = |lane: &Values| chosen.iter().map(|&index| lane.at(index)).collect();
            inputs.iter().map(pick).collect()
        }
        Goal::Several(_) => Vec::new(),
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
    match fold.matrix.rows {
        0 => totals.fill(output.decode(op.identity_in(output))),
        1 => fold_columns(fold, &inputs[0], &block, &mut totals, |_, x| op.of_one(x)),
        _ => fold_columns(fold, &inputs[0], &block, &mut totals, |total, x| op.exactly(total, x)),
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

/// Takes each input that belongs to a block of columns into its column's total.
fn fold_columns(
    fold: &Fold,
    input: &Values,
    block: &Range<usize>,
    totals: &mut [f64],
    take: impl Fn(f64, f64) -> f64,
) {
    let mut rest = input.words.as_slice();
    for (first, step, count) in fold.matrix.seen_to_column().progressions(0..rest.len()) {
        let words;
        (words, rest) = rest.split_at(count);
        // Along the last dimension the column either stays or goes up by one.
        let wanted = match step {
            0 if block.contains(&first) => 0..count,
            0 => continue,
            _ => block.start.saturating_sub(first)..block.end.saturating_sub(first).min(count),
        };
        for along in wanted {
            let total = &mut totals[first + along * step - block.start];
            *total = take(*total, input.element.decode(words[along]));
        }
    }
}

/// The indices of the keys that a stable sort would give, row-major over the result.
fn choose(ranking: &Ranking, keys: &Values) -> Vec<usize> {
    let Ranking { batch, n, k, largest, ascending, .. } = *ranking;
    if k == 0 {
        return Vec::new();
    }
    // Adding zero makes the two zeros equal, as they are to the network.
    let key = |index: usize| keys.at(index) + 0.0;
    let rising = |a: &usize, b: &usize| key(*a).total_cmp(&key(*b));
    let falling = |a: &usize, b: &usize| rising(b, a);
    let mut chosen = Vec::with_capacity(batch * k);
    for row in 0..batch {
        let mut indices: Vec<_> =
            ranking.input_rows.elements_of(BatchRow(row)).map(|key| key.0).collect();
        if k < n {
            if largest {
                indices.sort_by(falling)
            } else {
                indices.sort_by(rising)
            }
            indices.truncate(k);
        }
        match ascending {
            Some(false) => indices.sort_by(falling),
            None if k == n => {}
            // Where some keys are left out, PopLibs takes no order to mean ascending.
            Some(true) | None => indices.sort_by(rising),
        }
        chosen.extend(indices);
    }
    ranking.output_rows().into_tensor_order(chosen)
}
