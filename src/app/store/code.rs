//! The whole scenario as text, which can be edited beside the plan.

use super::form::Form;
use super::{Document, Store};
use crate::core::index::OperationIndex;
use crate::core::scenario::{Tensor, Workload};
use json::Value;

/// The path of the field that holds the whole scenario.
pub const SCENARIO: &str = "$";

impl Store {
    /// What has been typed, or else the document. Nothing if that is too long to edit in a field.
    pub fn scenario_text(&self) -> Option<String> {
        let typed = self.drafts.get(SCENARIO).map(|draft| draft.text.clone());
        typed.or_else(|| Form::Scenario.write(&self.document().scenario))
    }
}

impl Document {
    /// A file stays with its tensor, unless the text has taken that away or given it other values.
    pub(super) fn replace_scenario(&mut self, scenario: Value) {
        let Some(workload) = Workload::of_value(&scenario) else { return };
        if self.workload().is_some_and(|present| present.to_value() == scenario) {
            return;
        }
        let lacks_values = |tensor: &Tensor| {
            tensor.data.is_none() && tensor.sample.is_none() && tensor.npy.is_none()
        };
        self.named_files.retain(|name, _| {
            workload.tensor_named(name).is_some_and(|it| lacks_values(&workload.tensors[it.0]))
        });
        let first = workload.input(OperationIndex(0));
        self.file.take_if(|_| first.name.is_some() || !lacks_values(first));
        self.chosen = workload.nearest(self.chosen);
        self.scenario = scenario;
    }
}
