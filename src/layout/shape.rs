//! Row-major shapes.

/// The element count. Validation has bounded it, so it cannot overflow.
pub fn elements(shape: &[usize]) -> usize {
    shape.iter().product()
}

pub fn strides(shape: &[usize]) -> Vec<usize> {
    (0..shape.len()).map(|dim| elements(&shape[dim + 1..])).collect()
}

pub fn unflatten_index(shape: &[usize], flat: usize) -> Vec<usize> {
    strides(shape).iter().zip(shape).map(|(stride, size)| flat / stride % size).collect()
}

/// An element's index as a reader writes it: `[2, 0]`.
pub fn position(shape: &[usize], flat: usize) -> String {
    crate::words::shape(&unflatten_index(shape, flat))
}

/// The shape left by reducing `dims`.
pub fn without(shape: &[usize], dims: &[usize]) -> Vec<usize> {
    shape.iter().enumerate().filter(|(dim, _)| !dims.contains(dim)).map(|(_, &size)| size).collect()
}

/// A reshape followed by a `dimShuffle`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Regrouping {
    pub reshaped: Vec<usize>,
    pub shuffle: Vec<usize>,
}

impl Regrouping {
    pub fn shape(&self) -> Vec<usize> {
        self.shuffle.iter().map(|&dim| self.reshaped[dim]).collect()
    }
}

/// Splits each dimension from `start` by its factor, and puts the factors after all the quotients:
/// `[N, C, H]` with factors `[16, 1]` from 1 becomes `[N, C/16, H, 16, 1]`.
pub fn factor_dims(shape: &[usize], factors: &[usize], start: usize) -> Regrouping {
    let end = start + factors.len();
    let split =
        shape[start..end].iter().zip(factors).flat_map(|(size, &factor)| [size / factor, factor]);
    let reshaped: Vec<_> =
        shape[..start].iter().copied().chain(split).chain(shape[end..].iter().copied()).collect();
    let after = end + factors.len();
    let shuffle = (0..start)
        .chain((start..after).step_by(2))
        .chain((start + 1..after).step_by(2))
        .chain(after..reshaped.len())
        .collect();
    Regrouping { reshaped, shuffle }
}

/// The `dimShuffle` that undoes [`factor_dims`] of `dims` dimensions, given the factored rank.
pub fn unfactor_dims(rank: usize, dims: usize, start: usize) -> Vec<usize> {
    let paired = (start..start + dims).flat_map(|dim| [dim, dim + dims]);
    (0..start).chain(paired).chain(start + 2 * dims..rank).collect()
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
