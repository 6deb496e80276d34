//! How a tensor as the caller sees it relates to the variable as it is stored.

use super::{IndexMap, MapPart, Slice, shape};
use crate::core::index::{SeenIndex, StoredIndex};

/// Where several variables count as one, this many indices after each are left unused, so that no
/// run of memory passes from one variable into the next.
pub const VARIABLE_GAP: usize = 1;

/// A permutation of indices, and its inverse. Where the variable has padding, `to_stored` never
/// gives an index of that, and `to_seen` must not be asked about one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StorageView {
    pub to_stored: IndexMap,
    pub to_seen: IndexMap,
    /// `None` unless the tensor is cut from one variable that has padding.
    pub slice: Option<Slice>,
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
            slice: None,
        }
    }

    /// The view in which a permutation takes stored indices to seen ones.
    pub fn permuted(to_seen: IndexMap) -> Self {
        Self { to_stored: to_seen.inverse(), to_seen, slice: None }
    }

    pub fn sliced(slice: Slice) -> Self {
        let to_stored = slice.seen_to_stored();
        Self { to_stored, to_seen: slice.stored_to_seen(), slice: Some(slice) }
    }

    /// Several tensors as one, given the elements and the view of each.
    pub fn end_to_end(views: &[(usize, &Self)]) -> Self {
        let to_seen = |&(elements, view): &(usize, &Self)| MapPart {
            len: view.stored_len(elements) + VARIABLE_GAP,
            image_len: elements,
            map: view.to_seen.clone(),
        };
        let to_stored = |&(elements, view): &(usize, &Self)| MapPart {
            len: elements,
            image_len: view.stored_len(elements) + VARIABLE_GAP,
            map: view.to_stored.clone(),
        };
        Self {
            to_stored: IndexMap::end_to_end(views.iter().map(to_stored)),
            to_seen: IndexMap::end_to_end(views.iter().map(to_seen)),
            slice: None,
        }
    }

    /// The length of the variable that holds a tensor of this many elements.
    pub fn stored_len(&self, elements: usize) -> usize {
        self.slice.as_ref().map_or(elements, Slice::stored_len)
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

    /// How many elements at a time are consecutive in both of two orders of storing one tensor.
    pub fn run_length_in(&self, other: &Self) -> usize {
        self.to_order_of(other).run_length()
    }

    /// `to_seen` and then `next`, if strides can do both.
    pub fn stored_through(&self, next: &IndexMap) -> Option<IndexMap> {
        match &self.slice {
            Some(slice) => slice.stored_through(next),
            None => self.to_seen.then(next),
        }
    }

    /// From this order of storing a tensor to another.
    pub fn to_order_of(&self, other: &Self) -> IndexMap {
        let in_one_step = self.stored_through(&other.to_stored);
        in_one_step.unwrap_or_else(|| self.to_seen.chain(&other.to_stored))
    }

    pub fn is_identity(&self) -> bool {
        self.to_stored.is_identity()
    }
}
