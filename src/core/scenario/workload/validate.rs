//! The rules that a workload must keep, beyond those of each of its operations.

use super::{Settings, Workload};
use crate::core::index::OperationIndex;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::{Reduce, Scenario, Tensor, limits, validate};

impl Workload {
    /// Checks only the target, the names and the sizes, for a workload that is about to take a
    /// file's shape.
    pub fn validate_frame(&self) -> Result<()> {
        self.check_written_ranges()?;
        self.check_operations(Scenario::validate_frame)?;
        self.check_tensors(validate::shapes)?;
        for name in self.tensors.iter().filter_map(|held| held.name.as_deref()) {
            if !(1..=limits::NAME_CHARACTERS).contains(&name.chars().count()) {
                refuse!("tensors", "a name must have 1 to {} characters", limits::NAME_CHARACTERS);
            }
        }
        Ok(())
    }

    /// Checks all but the mappings.
    pub fn validate(&self) -> Result<()> {
        self.validate_frame()?;
        self.check_tensors(validate::tensor)?;
        self.check_operations(Scenario::validate)?;
        let mut first = OperationIndex(0);
        for call in &self.calls {
            if call.is_many {
                self.check_agreement(first, call.entries.iter().map(|entry| &entry.settings))?;
            }
            first = first + call.entries.len();
        }
        Ok(())
    }

    /// Checks what validation leaves to the planners, without planning.
    pub fn check_mappings(&self) -> Result<()> {
        self.check_range_limits()?;
        self.check_operations(Scenario::check_mappings)
    }

    fn check_operations(&self, check: impl Fn(&Scenario) -> Result<()>) -> Result<()> {
        self.entries().try_for_each(|(operation, _)| {
            check(&self.scenario_to_plan(operation))
                .map_err(|problem| self.blame(operation, problem))
        })
    }

    fn check_tensors(&self, check: impl Fn(&Tensor) -> Result<()>) -> Result<()> {
        self.each_tensor().try_for_each(|(index, held)| {
            check(&held.tensor).map_err(|problem| problem.under(&self.tensor_path(index)))
        })
    }

    /// Some settings belong to the whole of a `reduceMany`, whose first reduction is `first`.
    fn check_agreement<'a>(
        &self,
        first: OperationIndex,
        settings: impl Iterator<Item = &'a Settings>,
    ) -> Result<()> {
        let reductions: Vec<_> = settings.filter_map(Settings::reduce).collect();
        for (index, reduce) in reductions.iter().enumerate() {
            if let Some((key, cause)) = disagreement(reductions[0], reduce) {
                return Err(Problem::at(key, cause).under(&self.operation_path(first + index)));
            }
        }
        Ok(())
    }
}

impl Settings {
    pub fn reduce(&self) -> Option<&Reduce<()>> {
        match self {
            Self::Reduce(reduce) => Some(reduce),
            Self::Conv(_) | Self::TopK(_) => None,
        }
    }
}

/// The key in which a reduction cannot differ from the first of its call, and why.
pub(super) fn disagreement(
    first: &Reduce<()>,
    other: &Reduce<()>,
) -> Option<(&'static str, &'static str)> {
    const IS_AN_OPTION: &str =
        "is an option of the whole reduceMany, so every reduction must give the same, or none";
    if first.output_mapping.is_some() != other.output_mapping.is_some() {
        Some((
            "output_mapping",
            "reduceMany is given all of its outputs or creates them all, so either every \
             reduction has an output mapping or none has",
        ))
    } else if first.in_vertex_type != other.in_vertex_type {
        Some(("in_vertex_type", IS_AN_OPTION))
    } else if first.inter_tile_type != other.inter_tile_type {
        Some(("inter_tile_type", IS_AN_OPTION))
    } else {
        None
    }
}
