//! What half precision does to each operation, whichever type it was written in.

use super::{GroupStudy, Study};
use crate::core::index::OperationIndex;
use crate::core::ipu::{ElementType, HALF_MAX};
use crate::core::problem::{Problem, Result};
use crate::core::program::{Member, Role};
use crate::core::scenario::{Files, Part, Values, Workload};
use crate::core::sim::Simulation;
use serde::{Deserialize, Serialize};

/// How an operation fares in half, against 64-bit arithmetic on the data as given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HalfRun {
    /// The largest absolute error of any output.
    pub error: f64,
    /// That error as a fraction of the largest true output.
    pub relative_error: f64,
    /// How many outputs an overflow spoiled.
    pub overflows: usize,
    /// How many of a top-k's indices or values are wrong because rounding made their keys equal.
    pub misplaced: usize,
    /// The largest finite magnitude among its half inputs, partials and results.
    pub largest: f64,
}

impl HalfRun {
    /// The run of each of a part's operations. `alone` is the workload of only that part, and
    /// `files` has its values.
    pub fn of_part(
        part: &Part,
        alone: Workload,
        files: Result<Files>,
    ) -> impl Iterator<Item = (OperationIndex, Result<Self>)> {
        let runs = files.and_then(|files| Self::of_each(alone, files));
        let run = move |place: usize| runs.as_ref().map(|runs| runs[place]).map_err(Problem::clone);
        part.operations.iter().copied().zip((0..).map(run))
    }

    fn of_each(mut workload: Workload, files: Files) -> Result<Vec<Self>> {
        for part in workload.parts() {
            workload.use_half(&part);
        }
        workload.validate()?;
        let mut study = Study::plan(workload)?;
        study.simulate(files, &mut |_| {})?;
        let run = |(index, _)| Self::of(&study, index).expect("the study has been simulated");
        Ok(study.workload.operations().map(run).collect())
    }

    fn of(study: &Study, operation: OperationIndex) -> Option<Self> {
        let error = study.errors_of(operation)?.total;
        let misplaced = study.simulated_group(study.group_of(operation))?.misplaced();
        let groups = study.program.groups_for(operation).filter_map(|it| study.simulated_group(it));
        Some(Self {
            error: error.absolute,
            relative_error: error.relative(),
            overflows: study.overflows_of(operation)?,
            misplaced: misplaced.map_or(0, |it| it.by_rounding),
            largest: groups.filter_map(|it| largest_half(it, operation)).fold(0.0, f64::max),
        })
    }

    /// The factor between its largest half and 65,504. It is 0 after an overflow, and `None` if it
    /// holds no half but zero.
    pub fn headroom(&self) -> Option<f64> {
        if self.overflows > 0 {
            return Some(0.0);
        }
        (self.largest > 0.0).then(|| f64::from(HALF_MAX) / self.largest)
    }

    /// The worst of each measure, and the sum of each count.
    pub fn and(self, other: Self) -> Self {
        Self {
            error: self.error.max(other.error),
            relative_error: self.relative_error.max(other.relative_error),
            overflows: self.overflows + other.overflows,
            misplaced: self.misplaced + other.misplaced,
            largest: self.largest.max(other.largest),
        }
    }
}

/// The largest finite half that a group holds for an operation. It is `None` without values.
fn largest_half(group: &GroupStudy, operation: OperationIndex) -> Option<f64> {
    let simulation = group.simulation.as_ref()?;
    let workload = &group.workload;
    let is_softmax = workload.operation(operation).layer().is_some_and(|it| !it.kind.is_norm());
    let largest = |values: Values| {
        // A softmax's very negative scores, such as masked ones, do no harm if they overflow. Its
        // rows' maxima do, and those are in a smaller tensor.
        let is_scores = is_softmax && values.words.len() == workload.input(operation).elements();
        let sizes = values.iter().map(|value| if is_scores { value } else { value.abs() });
        if values.element == ElementType::Half { largest_finite(sizes) } else { 0.0 }
    };
    let is_merged = group.routine.members.len() > 1;
    let tensors = |member: &Member| {
        let first = simulation.inputs[0].part(member.input.range());
        let others = simulation.inputs[1..].iter().filter(|_| !is_merged).cloned();
        others.chain([first, simulation.outputs[0].part(member.output.range())])
    };
    let members = group.routine.members.iter().filter(|member| member.operation == operation);
    let partials = if is_softmax { 0.0 } else { largest_half_partial(simulation) };
    Some(members.flat_map(tensors).map(largest).fold(partials, f64::max))
}

/// Partials can be larger than both the inputs and the result, as those of a mean are.
fn largest_half_partial(simulation: &Simulation) -> f64 {
    let routine = simulation.routine();
    let mut largest = 0.0;
    for (var, variable) in routine.each_variable() {
        if variable.role == Role::Partials && variable.element == ElementType::Half {
            let memory = simulation.snapshot(*variable.live.end());
            let cells = (0..variable.elements()).map(|index| variable.cell(var, index));
            let sizes = cells.filter_map(|cell| memory.value(cell)).map(f64::abs);
            largest = largest_finite(sizes).max(largest);
        }
    }
    largest
}

fn largest_finite(sizes: impl Iterator<Item = f64>) -> f64 {
    sizes.filter(|size| size.is_finite()).fold(0.0, f64::max)
}
