//! A change of layout that the engine has worked out, for the store to make.

use crate::core::index::OperationIndex;
use crate::core::scenario::{MappingSpec, ViewSpec, Workload};
use serde::{Deserialize, Serialize};

/// A [`Layout`] as JSON. Its parts leave out unset keys, so they need a format that names them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch(String);

/// All that painting or pasting a mapping can change.
#[derive(Serialize, Deserialize)]
struct Layout {
    tiles: Option<usize>,
    view: Option<ViewSpec>,
    mapping: Option<MappingSpec>,
    output_mapping: Option<MappingSpec>,
}

impl Layout {
    fn of(workload: &Workload, operation: OperationIndex) -> Self {
        let input = workload.input(operation);
        Self {
            tiles: workload.target.tiles,
            view: input.view.clone(),
            mapping: input.mapping.clone(),
            output_mapping: workload.operation(operation).output_mapping().cloned(),
        }
    }
}

impl Patch {
    pub fn to_layout_of(workload: &Workload, operation: OperationIndex) -> Self {
        Self(json::json!(Layout::of(workload, operation)).to_string())
    }

    /// `base` is the workload that the patch was made for. Whatever has been edited since then
    /// keeps that edit.
    pub fn apply(&self, workload: &mut Workload, operation: OperationIndex, base: &Workload) {
        let Ok(new) = json::from_str::<Layout>(&self.0) else { return };
        let old = Layout::of(base, operation);
        if workload.target.tiles == old.tiles {
            workload.target.tiles = new.tiles;
        }
        let input = workload.input_mut(operation);
        if input.view == old.view && input.mapping == old.mapping {
            input.view = new.view;
            input.mapping = new.mapping;
        }
        if workload.operation(operation).output_mapping() == old.output_mapping.as_ref() {
            workload.set_output_mapping(operation, new.output_mapping);
        }
    }
}
