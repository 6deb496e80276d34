//! The storage orders that people use, as views.

use super::ViewSpec;
use crate::layout::shape;
use crate::words;

impl ViewSpec {
    /// Stores the dimensions in this order, outermost first.
    pub fn ordered(seen: &[usize], order: &[usize]) -> Self {
        Self {
            stored_shape: order.iter().map(|&dim| seen[dim]).collect(),
            shuffle: shape::inverse(order),
        }
    }

    /// Stores dimension 1 in groups, with the channels of a group innermost, as convolutions leave it.
    pub fn channel_grouped(seen: &[usize], group: usize) -> Self {
        let mut factors = vec![1; seen.len() - 1];
        factors[0] = group;
        let stored_shape = shape::factor_dims(seen, &factors, 1).shape();
        let shuffle = shape::unfactor_dims(stored_shape.len(), factors.len(), 1);
        // Only the channels were really factored: drop the trailing dimensions of size 1.
        let rank = seen.len() + 1;
        Self {
            stored_shape: stored_shape[..rank].to_vec(),
            shuffle: shuffle.into_iter().filter(|&dim| dim < rank).collect(),
        }
    }
}

/// Named storage orders for a shape, starting with plain row-major.
pub fn storage_orders(seen: &[usize]) -> Vec<(String, Option<ViewSpec>)> {
    let rank = seen.len();
    let mut orders =
        vec![(if rank == 4 { "NCHW (row-major)" } else { "row-major" }.to_owned(), None)];
    for inner in (0..rank.saturating_sub(1)).rev() {
        let order: Vec<_> = (0..rank).filter(|&dim| dim != inner).chain([inner]).collect();
        let name = match (rank, inner) {
            (2, _) => "transposed".to_owned(),
            (4, 1) => "NHWC (channels last)".to_owned(),
            _ => format!("dimension order {}", words::join(&order, ", ")),
        };
        orders.push((name, Some(ViewSpec::ordered(seen, &order))));
    }
    for group in [8, 16] {
        if rank > 2 && seen[1] > group && seen[1].is_multiple_of(group) {
            orders.push((
                format!("channels in groups of {group}"),
                Some(ViewSpec::channel_grouped(seen, group)),
            ));
        }
    }
    orders
}
