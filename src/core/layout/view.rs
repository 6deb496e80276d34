//! How a tensor as the caller sees it relates to the variable as it is stored.

use super::{IndexMap, MapPart, shape};
use crate::core::index::{SeenIndex, StoredIndex};

/// A permutation of indices, and its inverse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StorageView {
    pub to_stored: IndexMap,
    pub to_seen: IndexMap,
}

impl StorageView {
    /// The variable is stored row-major as `stored_shape`, and seen through `dimShuffle(shuffle)`.
    pub fn new(stored_shape: &[usize], shuffle: &[usize]) -> Self {
        let seen_shape: Vec<_> = shuffle.iter().map(|&dim| stored_shape[dim]).collect();
        let map = |order: &[usize], target: &[usize]| {
            let strides = shape::strides(target);
            IndexMap::new(order.iter().rev().map(|&dim| (target[dim], strides[dim])))
        };
        Self {
            to_stored: map(shuffle, stored_shape),
            to_seen: map(&shape::inverse(shuffle), &seen_shape),
        }
    }

    /// Several tensors as one, given the elements and the view of each.
    pub fn end_to_end<'a>(views: impl Iterator<Item = (usize, &'a Self)>) -> Self {
        let part = |(len, view): (usize, &Self)| MapPart {
            len,
            image_len: len,
            map: view.to_seen.clone(),
        };
        let to_seen = IndexMap::end_to_end(views.map(part));
        Self { to_stored: to_seen.inverse(), to_seen }
    }

    pub fn identity(elements: usize) -> Self {
        Self::new(&[elements], &[0])
    }

    pub fn stored(&self, seen: SeenIndex) -> StoredIndex {
        StoredIndex(self.to_stored.at(seen.0))
    }

    pub fn seen(&self, stored: StoredIndex) -> SeenIndex {
        SeenIndex(self.to_seen.at(stored.0))
    }

    /// How many elements at a time are consecutive both as stored and as seen.
    pub fn run_length(&self) -> usize {
        self.to_seen.run_length()
    }

    /// The same, for two orders in which one tensor is stored.
    pub fn run_length_in(&self, other: &Self) -> usize {
        match self.to_seen.then(&other.to_stored) {
            Some(to_other) => to_other.run_length(),
            None => self.run_length().min(other.run_length()),
        }
    }

    pub fn is_identity(&self) -> bool {
        self.to_stored.is_identity()
    }
}
