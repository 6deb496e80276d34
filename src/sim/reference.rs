//! The answer worked out plainly in 64 bits, with no tiles and no plan.

use crate::order::{real, sort_by_number};
use crate::program::Goal;
use crate::scenario::Values;

/// One list for each of the program's outputs. Equal keys keep their order, as in a stable sort.
pub fn reference(goal: &Goal, inputs: &[Values]) -> Vec<Vec<f64>> {
    match *goal {
        Goal::Reduction { ref matrix, op, scale, update } => {
            let mut totals = vec![op.identity(); matrix.columns].into_boxed_slice();
            let (element, words, mut at) = (inputs[0].element, inputs[0].words.as_slice(), 0);
            for (first, step, count) in matrix.seen_to_column().progressions(0..inputs[0].words.len()) {
                for i in 0..count {
                    let total = &mut totals[first + i * step];
                    *total = op.exactly(*total, element.decode(words[at + i]));
                }
                at += count;
            }
            for (column, total) in totals.iter_mut().enumerate() {
                if let Some(scale) = scale {
                    *total = op.scaling().exactly(*total, scale.into());
                }
                if update {
                    *total = op.on_partials().exactly(inputs[1].at(column), *total);
                }
            }
            vec![totals.into()]
        }
        Goal::Ranking { batch, n, k, largest, ascending } => {
            let sort = |indices: &mut [usize], descending: bool| {
                sort_by_number(indices, |&index| {
                    real(if descending { -inputs[0].at(index) } else { inputs[0].at(index) })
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
