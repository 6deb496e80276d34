//! The answer worked out plainly in 64 bits, with no tiles and no plan.

use crate::program::{Fold, Goal, Ranking};
use crate::scenario::Values;

/// A reduction's reference is worked out this many outputs at a time, as the whole can outweigh the simulation.
pub const REFERENCE_BLOCK: usize = 1 << 22;

/// One list for each of the program's outputs, from `start`, which begins a block. A ranking is one block.
/// Equal keys keep their order, as in a stable sort.
pub fn reference(goal: &Goal, inputs: &[Values], start: usize) -> Vec<Vec<f64>> {
    match *goal {
        Goal::Fold(Fold { ref matrix, op, scale, update }) => {
            let block = start..(start + REFERENCE_BLOCK).min(matrix.columns);
            let mut totals = vec![op.identity(); block.len()].into_boxed_slice();
            let (element, words, mut at) = (inputs[0].element, inputs[0].words.as_slice(), 0);
            for (first, step, count) in
                matrix.seen_to_column().progressions(0..inputs[0].words.len())
            {
                // Along the last dimension the column either stays or goes up by one.
                let wanted = match step {
                    0 => 0..if block.contains(&first) { count } else { 0 },
                    _ => {
                        block.start.saturating_sub(first)
                            ..block.end.saturating_sub(first).min(count)
                    }
                };
                for i in wanted {
                    let total = &mut totals[first + i * step - start];
                    *total = op.exactly(*total, element.decode(words[at + i]));
                }
                at += count;
            }
            for (column, total) in block.zip(totals.iter_mut()) {
                if let Some(scale) = scale {
                    *total = op.scaling().exactly(*total, scale.into());
                }
                if update {
                    *total = op.on_partials().exactly(inputs[1].at(column), *total);
                }
            }
            vec![totals.into()]
        }
        Goal::Ranking(Ranking { batch, n, k, largest, ascending }) => {
            let sort = |indices: &mut [usize], descending: bool| {
                // Adding zero makes the two zeros equal, as they are to the network.
                let key = |index: usize| inputs[0].at(index) + 0.0;
                indices.sort_by(|&a, &b| {
                    if descending { key(b).total_cmp(&key(a)) } else { key(a).total_cmp(&key(b)) }
                });
            };
            let mut chosen = Vec::with_capacity(batch * k);
            for row in (0..batch).filter(|_| k > 0) {
                let mut indices: Vec<_> = (row * n..(row + 1) * n).collect();
                if k < n {
                    sort(&mut indices, largest);
                }
                if k < n || ascending.is_some() {
                    sort(&mut indices[..k], ascending == Some(false));
                }
                chosen.extend_from_slice(&indices[..k]);
            }
            inputs.iter().map(|lane| chosen.iter().map(|&index| lane.at(index)).collect()).collect()
        }
    }
}
