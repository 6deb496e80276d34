//! The workload that a search starts from.

use super::change::{Change, Changes};
use super::parts::{AlikeParts, alike_parts};
use crate::core::index::OperationIndex;
use crate::core::scenario::{Call, Workload, limits};
use itertools::Itertools;

pub struct Original {
    /// The workload as the user wrote it, without its values.
    pub written: Workload,
    /// That workload with each layer replaced by the calls that PopLibs makes for it. Its plan is
    /// the same, and its tensors keep their indices. Changes refer to its operations.
    pub base: Workload,
    /// For each operation of `base`, the written operation that it is, or is a part of.
    pub origins: Vec<OperationIndex>,
    /// The parts of `base`, with like ones together.
    pub kinds: Vec<AlikeParts>,
    /// It has several parts that share no call, as the layers of a recorded model do. The cycles
    /// of such parts add up.
    pub is_model: bool,
    /// The user's workload has values of its own, rather than only seeded ones.
    pub has_values: bool,
}

impl Original {
    pub fn of(workload: &Workload) -> Self {
        let written = workload.without_values();
        let origins = origins(&written);
        let base = if has_layers(&written) { written.expanded().workload } else { written.clone() };
        let has_values = written.tensors != workload.tensors
            || written.calls != workload.calls
            || written.tensors.iter().any(|tensor| tensor.sample.is_some());
        let kinds = alike_parts(&base);
        let parts = kinds.iter().flat_map(|kind| &kind.parts).collect_vec();
        let is_model = parts.len() > 1 && parts.iter().flat_map(|part| &part.calls).all_unique();
        Self { written, base, origins, kinds, is_model, has_values }
    }

    /// Whether making some changes writes a layer out.
    pub fn opens_layers(&self, changes: &Changes) -> bool {
        let is_in_layer = |operation: OperationIndex| {
            self.written.operation(self.origins[operation.0]).layer().is_some()
        };
        changes.iter().filter_map(Change::operation).any(is_in_layer)
            || (changes.changes_whole_workload() && has_layers(&self.written))
    }

    /// Whether a scenario file has room for every layer to be written out.
    pub fn can_open_every_layer(&self) -> bool {
        let size = self.base.operation_count().max(self.base.tensors.len());
        size <= limits::OPERATIONS || !has_layers(&self.written)
    }

    pub fn has_several_parts(&self) -> bool {
        self.kinds.iter().map(|kind| kind.parts.len()).sum::<usize>() > 1
    }
}

fn has_layers(workload: &Workload) -> bool {
    workload.calls.iter().any(|call| matches!(call, Call::Layer(_)))
}

/// For each operation of a workload with its layers written out, the operation that it comes from.
pub fn origins(written: &Workload) -> Vec<OperationIndex> {
    let expansion = written.without_values().expanded();
    expansion.operations().map(|(primitive, _)| expansion.origin(primitive)).collect()
}
