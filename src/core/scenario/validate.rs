//! The rules that a workload must keep, whatever is planned from it.

use super::{Call, Owner, Reduce, Tensor, Workload, limits};
use crate::core::index::OperationIndex;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::words::count;

fn check_length(key: &str, text: Option<&str>, most: usize) -> Result<()> {
    if text.is_some_and(|text| text.chars().count() > most) {
        refuse!(key, "may have at most {} characters", count(most));
    }
    Ok(())
}

impl Workload {
    /// Checks only the target, the names and the sizes, for a workload that is about to take a
    /// file's shape.
    pub fn validate_frame(&self) -> Result<()> {
        check_length("title", self.title.as_deref(), limits::TITLE_CHARACTERS)?;
        check_length("note", self.note.as_deref(), limits::NOTE_CHARACTERS)?;
        self.target.validate().map_err(|problem| self.at(Owner::Target, problem))?;
        self.planner.validate()?;
        self.check_tensors(Tensor::check_shapes)?;
        for (index, tensor) in self.each_tensor() {
            let length = tensor.name.as_ref().map(|name| name.chars().count());
            if length.is_some_and(|length| !(1..=limits::NAME_CHARACTERS).contains(&length)) {
                let place = if tensor.is_result {
                    self.path(Owner::Tensor(index))
                } else {
                    "tensors".into()
                };
                refuse!(place, "a name must have 1 to {} characters", limits::NAME_CHARACTERS);
            }
        }
        Ok(())
    }

    /// Checks all but the mappings.
    pub fn validate(&self) -> Result<()> {
        self.validate_frame()?;
        self.check_tensors(Tensor::validate)?;
        self.check_order()?;
        for (index, operation) in self.operations() {
            for input in operation.inputs() {
                let verdict = operation.check_input(&self[input]);
                verdict.map_err(|problem| self.at_input(index, input, problem))?;
            }
            operation
                .validate(self)
                .map_err(|problem| self.at(Owner::Operation(index), problem))?;
        }
        let mut first = OperationIndex(0);
        for call in &self.calls {
            call.accum().validate().map_err(|problem| self.at(Owner::Operation(first), problem))?;
            if let Call::ReduceMany { reductions, .. } = call {
                self.check_outputs_agree(first, reductions)?;
                self.check_unsegmented(first, reductions)?;
            }
            first = first + call.operation_count();
        }
        Ok(())
    }

    /// Checks what validation leaves to the planners, without planning.
    pub fn check_mappings(&self) -> Result<()> {
        self.check_range_limits()?;
        let tiles = self.target().tiles;
        self.check_tensors(|tensor| {
            tensor.tile_mapping(tiles)?;
            tensor.check_copy_fits(tiles)
        })?;
        for (index, operation) in self.operations() {
            if let Some(reduce) = operation.reduce()
                && let Some(mapping) = &reduce.output_mapping
            {
                let Tensor { shape, element, .. } = &self[reduce.input];
                let verdict = mapping.check_output(
                    &reduce.output_shape(shape),
                    reduce.output_type(*element),
                    tiles,
                );
                verdict.map_err(|problem| self.at_output_mapping(index, problem))?;
            }
        }
        Ok(())
    }

    fn check_tensors(&self, check: impl Fn(&Tensor) -> Result<()>) -> Result<()> {
        self.given_tensors().try_for_each(|(index, tensor)| {
            check(tensor).map_err(|problem| self.at(Owner::Tensor(index), problem))
        })
    }

    /// `reductions` are those of a `reduceMany`, of which `first` is the first.
    fn check_unsegmented(&self, first: OperationIndex, reductions: &[Reduce]) -> Result<()> {
        let Some(place) = reductions.iter().position(|it| it.segments.is_some()) else {
            return Ok(());
        };
        let problem = Problem::at("segments", "works only in a reduce that is a call of its own");
        Err(self.at(Owner::Operation(first + place), problem))
    }

    /// `reductions` are those of a `reduceMany`, of which `first` is the first.
    fn check_outputs_agree(&self, first: OperationIndex, reductions: &[Reduce]) -> Result<()> {
        let is_given = |reduce: &Reduce| reduce.output_mapping.is_some();
        let Some(odd) = reductions.iter().position(|it| is_given(it) != is_given(&reductions[0]))
        else {
            return Ok(());
        };
        let cause = "reduceMany is given all of its outputs or creates them all, so either every \
                     reduction has an output mapping or none has";
        Err(self.at_output_mapping(first + odd, Problem::new(cause)))
    }
}
