//! Row-major shapes.

use itertools::{Itertools, chain};

/// The element count. Validation has bounded it, so it cannot overflow.
pub fn elements(shape: &[usize]) -> usize {
    shape.iter().product()
}

/// The elements that one step along each dimension passes.
pub fn strides(shape: &[usize]) -> Vec<usize> {
    (0..shape.len()).map(|dim| elements(&shape[dim + 1..])).collect()
}

/// An element's index along each dimension.
pub fn unflatten_index(shape: &[usize], flat: usize) -> Vec<usize> {
    strides(shape).iter().zip(shape).map(|(stride, size)| flat / stride % size).collect()
}

/// An element's index as a reader writes it: `[2, 0]`.
pub fn position(shape: &[usize], flat: usize) -> String {
    crate::core::words::shape(&unflatten_index(shape, flat))
}

/// The shape left by reducing `dims`.
pub fn without(shape: &[usize], dims: &[usize]) -> Vec<usize> {
    (0..shape.len()).filter(|dim| !dims.contains(dim)).map(|dim| shape[dim]).collect()
}

/// The shape that two shapes broadcast to as in NumPy, or `None` if they do not.
pub fn broadcast(one: &[usize], other: &[usize]) -> Option<Vec<usize>> {
    let from_last = one.iter().rev().zip_longest(other.iter().rev());
    let sizes = from_last.map(|pair| match pair.or(&1, &1) {
        (&size, 1) | (1, &size) => Some(size),
        (&size, &other) => (size == other).then_some(size),
    });
    sizes.rev().collect()
}

/// The element of a tensor that a broadcast to a larger shape puts at a flat index of that shape.
pub fn before_broadcast(own: &[usize], larger: &[usize], flat: usize) -> usize {
    let index = unflatten_index(larger, flat);
    let along = own.iter().zip(&index[larger.len() - own.len()..]);
    along.fold(0, |flat, (size, at)| flat * size + at % size)
}

/// A reshape followed by a `dimShuffle`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Regrouping {
    pub reshaped: Vec<usize>,
    pub shuffle: Vec<usize>,
}

impl Regrouping {
    #[cfg(feature = "internals")]
    pub fn shape(&self) -> Vec<usize> {
        self.shuffle.iter().map(|&dim| self.reshaped[dim]).collect()
    }
}

/// Splits each dimension from `start` by its factor, and puts the factors after all the quotients:
/// `[N, C, H]` with factors `[16, 1]` from 1 becomes `[N, C/16, H, 16, 1]`.
pub fn factor_dims(shape: &[usize], factors: &[usize], start: usize) -> Regrouping {
    let end = start + factors.len();
    let mut reshaped = shape[..start].to_vec();
    let mut quotient_dims = Vec::new();
    let mut factor_dims = Vec::new();
    for (size, &factor) in shape[start..end].iter().zip(factors) {
        quotient_dims.push(reshaped.len());
        reshaped.push(size / factor);
        factor_dims.push(reshaped.len());
        reshaped.push(factor);
    }
    let first_later_dim = reshaped.len();
    reshaped.extend(&shape[end..]);
    let later_dims = first_later_dim..reshaped.len();
    let shuffle = chain!(0..start, quotient_dims, factor_dims, later_dims).collect();
    Regrouping { reshaped, shuffle }
}

/// The `dimShuffle` that undoes [`factor_dims`] of `dims` dimensions, given the factored rank.
#[cfg(feature = "internals")]
pub fn unfactor_dims(rank: usize, dims: usize, start: usize) -> Vec<usize> {
    let paired = (start..start + dims).flat_map(|dim| [dim, dim + dims]);
    chain!(0..start, paired, start + 2 * dims..rank).collect()
}

/// The `dimShuffle` that moves one dimension last, and keeps the others in order.
pub fn moving_last(dim: usize, rank: usize) -> Vec<usize> {
    (0..rank).filter(|&other| other != dim).chain([dim]).collect()
}

/// The permutation that undoes `order`.
pub fn inverse(order: &[usize]) -> Vec<usize> {
    let mut inverse = vec![0; order.len()];
    for (place, &item) in order.iter().enumerate() {
        inverse[item] = place;
    }
    inverse
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_is_read_from_the_outermost_dimension() {
        assert_eq!(strides(&[2, 3, 4]), [12, 4, 1]);
        assert_eq!(unflatten_index(&[2, 3, 4], 21), [1, 2, 1]);
    }

    #[test]
    fn factors_go_after_the_quotients_and_can_be_put_back() {
        let factored = factor_dims(&[2, 32, 6, 7], &[16, 3], 1);
        assert_eq!(factored.reshaped, [2, 2, 16, 2, 3, 7]);
        assert_eq!(factored.shape(), [2, 2, 2, 16, 3, 7]);
        assert_eq!(unfactor_dims(6, 2, 1), inverse(&factored.shuffle));
    }
}
