//! The layout that `createTopKInput` gives keys: that of a first round in which every key takes part.

use crate::core::layout::{BatchRows, Mapping, TensorLayout, shape};
use crate::core::program::Arrangement;
use std::rc::Rc;

pub fn top_k_mapping(keys: usize, tiles: usize) -> Mapping {
    Arrangement { live: keys, active: keys, distance: 1, tiles }.mapping()
}

pub fn top_k_layout(shape: &[usize], rows: BatchRows, tiles: usize) -> TensorLayout {
    let mapping = Rc::new(top_k_mapping(shape::elements(shape), tiles));
    TensorLayout::new(shape.to_vec(), rows.interleaved(), mapping)
}
