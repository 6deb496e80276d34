//! A whole program's steps, divided into titled periods.

use super::{recipes, stage_titles};
use crate::core::index::{CallIndex, StageIndex, StepNumber};
use crate::core::program::{Program, Routine};
use crate::core::study::Study;
use crate::core::words::count;
use itertools::Itertools;
use std::ops::Range;

/// Consecutive steps that have one purpose.
pub struct Period {
    /// From the fullest to the shortest.
    pub titles: Vec<String>,
    pub steps: Range<StepNumber>,
    pub kind: PeriodKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PeriodKind {
    /// It begins with this stage of the program's only routine.
    Stage(StageIndex),
    Call(CallIndex),
    /// It is one compute set of a `reduceMany`, with its exchanges.
    ComputeSet(CallIndex),
}

/// The stages of a program that is one routine, in which each round of a network is a stage. Any
/// other program is divided into its calls, and a `reduceMany` into its compute sets.
pub fn stages(study: &Study) -> Vec<Period> {
    periods(study, |routine| {
        StageIndex::each(routine.all_stages()).map(StageIndex::alone).collect()
    })
}

/// As [`stages`], but the rounds of a network that do one job are one period.
pub fn phases(study: &Study) -> Vec<Period> {
    periods(study, Routine::phases)
}

fn periods(study: &Study, divide: impl Fn(&Routine) -> Vec<Range<StageIndex>>) -> Vec<Period> {
    let Some(only) = study.only_group() else {
        let calls = (0..study.program.calls.len()).map(CallIndex);
        return calls.flat_map(|call| of_call(study, call)).collect();
    };
    let period = |stages: Range<StageIndex>| Period {
        titles: stage_titles(&only.routine, stages.start),
        kind: PeriodKind::Stage(stages.start),
        steps: only.routine.steps_of(stages),
    };
    divide(&only.routine).into_iter().map(period).collect()
}

fn of_call(study: &Study, index: CallIndex) -> Vec<Period> {
    let program = &study.program;
    let call = program.call(index);
    let mut periods = Vec::new();
    let mut start = call.steps.start;
    let is_many = call.plan.is_many();
    for (set, steps) in &call.plan.steps.iter().chunk_by(|it| is_many.then_some(it.compute_set)) {
        let end = start + steps.count();
        let kind = if is_many { PeriodKind::ComputeSet(index) } else { PeriodKind::Call(index) };
        let mut titles = call_titles(program, index, set);
        if study.is_chain && !is_many {
            let result = study.results_of(call.groups.start).next();
            titles.splice(..1, result.map(recipes).unwrap_or_default());
        }
        periods.push(Period { titles, steps: start..end, kind });
        start = end;
    }
    periods
}

/// The fullest title of the period that holds a step of a program that has several groups.
pub(super) fn title_at(study: &Study, step: StepNumber) -> Option<String> {
    let periods = of_call(study, study.program.call_at(step)?);
    periods.into_iter().find(|it| it.steps.contains(&step)).map(|mut it| it.titles.remove(0))
}

fn call_titles(program: &Program, call: CallIndex, compute_set: Option<usize>) -> Vec<String> {
    let call = count(call + 1);
    match (compute_set, program.calls.len()) {
        (None, _) => vec![format!("Call {call}"), call],
        (Some(set), 1) => vec![format!("Compute set {set}"), format!("Set {set}"), count(set)],
        (Some(set), _) => vec![
            format!("Call {call}, compute set {set}"),
            format!("Call {call}, set {set}"),
            format!("{call}.{set}"),
        ],
    }
}
