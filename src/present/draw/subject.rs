//! What one picture is of.

use super::{Medium, ViewState};
use crate::core::index::StepNumber;
use crate::core::program::Member;
use crate::core::study::{Focus, GroupStudy, Study};
use crate::present::advise::Sweep;
use std::rc::Rc;

/// All that a view may draw from. It is cheap to clone, so a canvas can keep its own copy.
#[derive(Clone)]
pub struct Subject<'a> {
    /// The chosen operation's group.
    pub study: &'a GroupStudy,
    pub focus: Rc<Focus>,
    /// The latest step in which `study` has had work.
    pub step: StepNumber,
    pub whole: &'a Study,
    pub whole_step: StepNumber,
    /// The chosen operation.
    pub member: &'a Member,
    pub sweep: Option<&'a Sweep>,
    pub state: &'a ViewState,
    pub medium: Medium,
}

impl<'a> Subject<'a> {
    pub fn new(whole: &'a Study, state: &'a ViewState, medium: Medium) -> Self {
        let whole_step = state.step.min(whole.last_step());
        let study = whole.kept_group(whole.group_at(state.operation, whole_step, None));
        let members = &study.routine.members;
        Self {
            study,
            focus: study.focus(state.selection),
            step: study.routine.latest_step(whole_step),
            whole,
            whole_step,
            member: study
                .routine
                .member(whole.workload.nearest(state.operation))
                .unwrap_or(&members[0]),
            sweep: None,
            state,
            medium,
        }
    }

    /// This subject at another of its steps.
    pub fn at(&self, step: StepNumber) -> Self {
        Self { step, whole_step: step, ..self.clone() }
    }

    /// One group of the whole, with nothing selected in it.
    pub fn of_group(&self, group: &'a GroupStudy) -> Self {
        Self {
            study: group,
            focus: Rc::new(Focus::Nothing),
            step: group.routine.latest_step(self.whole_step),
            member: &group.routine.members[0],
            ..self.clone()
        }
    }

    /// Whether its group has no work in the present step of the whole.
    pub fn is_waiting(&self) -> bool {
        self.step < self.whole_step
    }
}
