//! The order in which a funnel's columns stand.

use crate::core::index::SeenIndex;
use crate::core::layout::{IndexMap, Matrix};

/// A reduction is cut along its input's memory, so its columns stand in the order in which memory
/// meets them. A convolution's partials are cut in the caller's order.
#[derive(Clone)]
pub struct ColumnNumbering {
    pub(super) follows_memory: bool,
    to_output: IndexMap,
    to_column: IndexMap,
}

impl ColumnNumbering {
    pub(super) fn of_memory(matrix: &Matrix) -> Self {
        let to_output = matrix.numbering();
        Self { follows_memory: true, to_column: to_output.inverse(), to_output }
    }

    pub(super) fn callers(columns: usize) -> Self {
        let identity = IndexMap::new([(columns, 1)]);
        Self { follows_memory: false, to_column: identity.clone(), to_output: identity }
    }

    pub fn output(&self, column: usize) -> SeenIndex {
        SeenIndex(self.to_output.at(column))
    }

    pub fn column(&self, SeenIndex(output): SeenIndex) -> usize {
        self.to_column.at(output)
    }
}
