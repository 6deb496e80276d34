//! What one picture is of.

use super::{Medium, ViewKind, ViewState};
use crate::core::index::StepNumber;
use crate::core::program::Member;
use crate::core::study::{ChainTrace, Focus, GroupStudy, Selection, Site, Study};
use crate::present::advise::Sweep;
use std::rc::Rc;

/// All that a view may draw from. It is cheap to clone, so a canvas can keep its own copy.
#[derive(Clone)]
pub struct Subject<'a> {
    /// The chosen operation's group, or in a chain the group that is running.
    pub study: &'a GroupStudy,
    /// What is selected in that group. A value that is selected in another call of a chain selects
    /// its own element here.
    pub selection: Option<Selection>,
    pub focus: Rc<Focus>,
    /// The value that is followed from call to call, if the whole is a chain.
    pub chain: Option<Rc<ChainTrace>>,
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
        let study = whole.kept_group(state.shown_group(whole));
        let owner = whole.selected_group(state.operation, state.group);
        let has_chain = whole.is_chain || state.view == ViewKind::Layer;
        let selected = state.selection.filter(|_| has_chain);
        let traced = selected.and_then(|selection| whole.trace_selection(owner, selection));
        let mut results = whole.results_of(study.index);
        let selection = match (state.selection, &traced) {
            (Some(Selection::Tile(_)), _) => state.selection,
            _ if !has_chain || owner == study.index => state.selection,
            (_, Some(trace)) => {
                results.find_map(|it| Some(it.input(0).selection(trace.at(it.input(0))?)))
            }
            (_, None) => None,
        };
        let members = &study.routine.members;
        Self {
            study,
            selection,
            focus: study.focus(selection),
            chain: has_chain.then(|| Rc::new(traced.unwrap_or_else(|| whole.trace_typical()))),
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
            selection: None,
            focus: Rc::new(Focus::Nothing),
            step: group.routine.latest_step(self.whole_step),
            member: &group.routine.members[0],
            ..self.clone()
        }
    }

    /// The result of its member.
    pub fn result(&self) -> Site<'a> {
        Site { study: self.whole, group: self.study.index, member: self.member, input: None }
    }

    /// Whether its group has no work in the present step of the whole.
    pub fn is_waiting(&self) -> bool {
        self.step < self.whole_step
    }
}
