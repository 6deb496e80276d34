//! The order in which a funnel's columns stand.

use crate::index::SeenIndex;
use crate::layout::{IndexMap, Matrix};
use crate::program::{Program, StageKind};

/// A reduction is cut along its input's memory, so its columns stand in the order in which memory
/// meets them. A convolution's partials are cut in the caller's order.
#[derive(Clone)]
pub struct ColumnOrder {
    pub(super) follows_memory: bool,
    to_output: IndexMap,
    to_column: IndexMap,
}

impl ColumnOrder {
    pub(super) fn of(program: &Program, matrix: &Matrix) -> Self {
        let is_convolution = program.stages.iter().any(|stage| stage.kind == StageKind::ConvSum);
        let follows_memory = matrix.rows > 0 && !is_convolution;
        let to_output =
            if follows_memory { matrix.numbering() } else { IndexMap::new([(matrix.columns, 1)]) };
        Self { follows_memory, to_column: to_output.inverse(), to_output }
    }

    /// Whether column `i` is anything but output `i`.
    pub fn is_shuffled(&self) -> bool {
        !self.to_output.is_identity()
    }

    pub fn output(&self, column: usize) -> SeenIndex {
        SeenIndex(self.to_output.at(column))
    }

    pub fn column(&self, SeenIndex(output): SeenIndex) -> usize {
        self.to_column.at(output)
    }
}
