//! Looks for changes that make a workload faster: first those that leave its tensors where they
//! are, and then layouts to create them in.
//!
//! A candidate is some [`Changes`], and `judge` is the only source of the figures that are shown.
//! Candidates are chosen in batches that depend only on earlier ones, so the advice is the same on
//! any number of cores.

mod axes;
mod change;
mod judge;
mod layouts;
mod outputs;
mod places;
mod settings;
mod shortlist;
mod tensor;
mod trials;

pub use change::{Change, Changes, Setting};
pub(super) use judge::judge;
pub use shortlist::{Advice, Suggestion};

use crate::core::index::TensorIndex;
use crate::core::scenario::Workload;
use crate::core::study::Study;
use change::Reach;
use itertools::Itertools;
use judge::Score;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use tensor::{TensorSearch, try_outputs};
use trials::{Trial, Trials};

/// Of more tensors than this, only the largest are given other layouts.
const MOST_TENSORS: usize = 16;
/// The fraction of the search that the tensors are taken to be.
const TENSORS_FRACTION: f32 = 0.9;
const REACHES: [Reach; 3] = [Reach::Calls, Reach::Copy, Reach::Creation];

/// What the user allows a search to change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Freedom {
    /// Accumulation types, stability and order may change too.
    pub may_change_result: bool,
}

/// What a search says while it runs.
pub enum News<'a> {
    /// The fraction that is done.
    Progress(f32),
    /// The suggestions so far, whenever they have changed.
    Found(&'a Advice),
}

/// Each suggestion fits without being tight, and is estimated to be clearly faster.
pub fn search(study: &Study, freedom: Freedom, listener: &mut dyn FnMut(News)) -> Advice {
    let base = study.workload.without_values();
    let whole = Trials::of_whole(&base, Score::of(&study.routine, &study.cost));
    let mut search = Search { advice: Advice::of(&whole), whole, listener };
    let start = search.choose_calls();
    if base.tensors.len() == 1 {
        search.explore_only_tensor(&start);
    } else {
        search.explore_each_tensor(&start);
    }
    search.polish(freedom);
    search.report(1.0);
    search.advice
}

struct Search<'a> {
    whole: Trials<'a>,
    /// What the listener was last told.
    advice: Advice,
    listener: &'a mut dyn FnMut(News),
}

impl Search<'_> {
    fn report(&mut self, fraction: f32) {
        let advice = Advice::of(&self.whole);
        if advice != self.advice {
            self.advice = advice;
            (self.listener)(News::Found(&self.advice));
        }
        (self.listener)(News::Progress(fraction));
    }

    /// Some changes with each of some others, as separate candidates.
    fn try_each(&mut self, from: &Changes, others: Vec<Change>) -> Vec<Trial> {
        let candidates = others.into_iter().map(|other| self.whole.extended(from, [other]));
        self.whole.run(candidates.collect())
    }

    /// The way of putting the operations into calls that the rest of the search starts from.
    fn choose_calls(&mut self) -> Changes {
        let regrouped = self.try_each(&Changes::default(), settings::regroupings(self.whole.base));
        self.report(0.0);
        let best =
            regrouped.into_iter().next().filter(|best| best.improves_on(&self.whole.present));
        best.map(|best| best.changes).unwrap_or_default()
    }

    fn explore_only_tensor(&mut self, start: &Changes) {
        let Some(mut tensor) = TensorSearch::new(self.whole.base, TensorIndex(0), start) else {
            return;
        };
        tensor.try_layouts(&mut self.whole);
        self.report(0.3);
        tensor.try_copies(&mut self.whole);
        self.report(0.55);
        tensor.try_calls(&mut self.whole);
        self.report(0.75);
        tensor.refine_layout(&mut self.whole);
        self.report(TENSORS_FRACTION);
    }

    /// Each tensor is searched with only its own operations, and the best for each are then judged
    /// together.
    fn explore_each_tensor(&mut self, start: &Changes) {
        let base = self.whole.base;
        let operations = base.operations().map(|(operation, _)| operation).collect_vec();
        if let Some(from) = self.whole.run(vec![start.clone()]).pop() {
            try_outputs(&mut self.whole, &from, &operations);
        }
        self.report(0.0);

        let by_size = base.each_tensor().sorted_by_key(|(_, tensor)| Reverse(tensor.elements()));
        let tensors = by_size.take(MOST_TENSORS).map(|(tensor, _)| tensor).collect_vec();
        let mut together = REACHES.map(|_| start.clone());
        for (done, &index) in tensors.iter().enumerate() {
            if let Some(own) = explore_alone(base, index, start) {
                for (all, best) in
                    together.iter_mut().zip(REACHES.map(|reach| best_within(&own, reach)))
                {
                    *all = all.with(base, best.iter().cloned());
                }
            }
            (self.listener)(News::Progress(TENSORS_FRACTION * done as f32 / tensors.len() as f32));
        }
        self.whole.run(together.into());
        self.report(TENSORS_FRACTION);
    }

    /// Tries the remaining choices on the best of each reach, and keeps each that helps.
    fn polish(&mut self, freedom: Freedom) {
        let base = self.whole.base;
        for reach in REACHES {
            let leader = self.whole.best(|changes| changes.reach() == reach).cloned();
            let Some(mut leader) = leader else { continue };
            let may_change_result = freedom.may_change_result && reach < Reach::Creation;
            let changed = leader.changes.applied_to(base);
            let alone =
                settings::regroupings(base).into_iter().chain(settings::fewer_tiles(&changed));
            let choices =
                alone.map(|change| vec![change]).chain(settings::settings(base, may_change_result));
            for choice in choices {
                let candidate = self.whole.extended(&leader.changes, choice);
                leader = self.whole.keep_if_better(leader, candidate);
            }
        }
    }
}

fn explore_alone<'a>(
    base: &'a Workload,
    index: TensorIndex,
    start: &Changes,
) -> Option<Trials<'a>> {
    let mut tensor = TensorSearch::new(base, index, start)?;
    let mut trials = Trials::of_one_tensor(base, index)?;
    tensor.try_layouts(&mut trials);
    tensor.try_copies(&mut trials);
    tensor.try_calls(&mut trials);
    Some(trials)
}

/// The best changes for one tensor that reach no further than this.
fn best_within(trials: &Trials, reach: Reach) -> Changes {
    let is_allowed = |changes: &Changes| {
        changes.reach() <= reach
            && (reach < Reach::Creation || !changes.moves_given_output(trials.base))
    };
    let best = trials.best(is_allowed).filter(|best| best.improves_on(&trials.present));
    best.map(|best| best.changes.clone()).unwrap_or_default()
}
