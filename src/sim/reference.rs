//! The answer worked out plainly in 64 bits, with no tiles and no plan.

use crate::program::Goal;
use crate::scenario::Values;

/// One list for each of the program's outputs. Equal keys keep their order, as in a stable sort.
pub fn reference(goal: &Goal, inputs: &[Values]) -> Vec<Vec<f64>> {
    match *goal {
        Goal::Reduction { ref matrix, op, scale, update } => {
            let mut totals = vec![op.identity(); matrix.columns];
            let mut values = inputs[0].iter();
            for (first, step, count) in matrix.seen_to_column().progressions(0..inputs[0].words.len()) {
                for (i, x) in values.by_ref().take(count).enumerate() {
                    totals[first + i * step] = op.exactly(totals[first + i * step], x);
                }
            }
            for (column, total) in totals.iter_mut().enumerate() {
                if let Some(scale) = scale {
                    *total = op.scaling().exactly(*total, scale.into());
                }
                if update {
                    *total = op.on_partials().exactly(inputs[1].at(column), *total);
                }
            }
            vec![totals]
        }
        Goal::Ranking { batch, n, k, largest, ascending } => {
            let by_key = |descending: bool| {
                move |a: &(f64, usize), b: &(f64, usize)| {
                    let order = (a.0 + 0.0).total_cmp(&(b.0 + 0.0));
                    if descending { order.reverse() } else { order }.then(a.1.cmp(&b.1))
                }
            };
            let mut chosen = Vec::with_capacity(batch * k);
            for row in (0..batch).filter(|_| k > 0) {
                let mut keys: Vec<_> = (row * n..(row + 1) * n).map(|index| (inputs[0].at(index), index)).collect();
                if k < n || ascending.is_some() {
                    keys.select_nth_unstable_by(k - 1, by_key(largest));
                    keys.truncate(k);
                    keys.sort_unstable_by(by_key(ascending == Some(false)));
                }
                chosen.extend(keys.into_iter().map(|(_, index)| index));
            }
            inputs.iter().map(|lane| chosen.iter().map(|&index| lane.at(index)).collect()).collect()
        }
    }
}
