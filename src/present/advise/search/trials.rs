//! The candidates that have been judged, each only once.

use super::change::{Change, Changes};
use super::judge::{Score, judge, on_every_core};
use super::places::moves_only_what_it_names;
use crate::core::index::TensorIndex;
use crate::core::scenario::{Call, Workload};

/// A further change is worth asking for if it saves one in this many of the cycles after start-up.
const WORTH_ONE_IN: u64 = 50;

#[derive(Clone, Debug)]
pub struct Trial {
    pub changes: Changes,
    pub score: Score,
}

pub struct Trials<'a> {
    pub base: &'a Workload,
    /// If set, only the operations on this tensor are judged.
    tensor: Option<TensorIndex>,
    /// The workload with no change.
    pub present: Trial,
    tried: Vec<Changes>,
    /// Those that fit, and bring in no new fault of PopLibs'.
    sound: Vec<Trial>,
}

impl Trial {
    /// Whether it is enough faster than another to be worth more trouble.
    pub fn improves_on(&self, other: &Self) -> bool {
        let saved = other.score.cycles.beyond(self.score.cycles);
        saved.0 * WORTH_ONE_IN > other.score.net().0
    }
}

impl<'a> Trials<'a> {
    pub fn of_whole(base: &'a Workload, score: Score) -> Self {
        let present = Trial { changes: Changes::default(), score };
        let sound = Vec::from_iter(present.score.fits.then(|| present.clone()));
        Self { base, tensor: None, present, tried: vec![Changes::default()], sound }
    }

    /// Nothing if those operations are too intricate to judge.
    pub fn of_one_tensor(base: &'a Workload, tensor: TensorIndex) -> Option<Self> {
        let score = judge(&only(base.clone(), tensor))?;
        Some(Self { tensor: Some(tensor), ..Self::of_whole(base, score) })
    }

    /// Some changes and some more.
    pub fn extended(&self, changes: &Changes, more: impl IntoIterator<Item = Change>) -> Changes {
        changes.with(self.base, more)
    }

    /// Judges those that are new, and returns the sound ones among them all, best first.
    pub fn run(&mut self, candidates: Vec<Changes>) -> Vec<Trial> {
        let first_new = self.tried.len();
        for changes in &candidates {
            if !self.tried.contains(changes) {
                self.tried.push(changes.clone());
            }
        }
        let new = &self.tried[first_new..];
        let scores = on_every_core(new, |changes| self.score(changes));
        for (changes, score) in new.iter().zip(scores) {
            self.sound.extend(score.map(|score| Trial { changes: changes.clone(), score }));
        }
        self.sound.sort_by_key(|trial| (trial.score.cycles, trial.changes.count()));
        self.ranked().filter(|trial| candidates.contains(&trial.changes)).cloned().collect()
    }

    /// The candidate if it is worth its trouble, and else the leader. Then it is not kept at all,
    /// so that no suggestion asks for a change that does next to nothing.
    pub fn keep_if_better(&mut self, leader: Trial, candidate: Changes) -> Trial {
        let is_new = !self.tried.contains(&candidate);
        match self.run(vec![candidate]).pop() {
            Some(trial) if trial.improves_on(&leader) => return trial,
            Some(trial) if is_new => self.sound.retain(|kept| kept.changes != trial.changes),
            _ => {}
        }
        leader
    }

    fn score(&self, changes: &Changes) -> Option<Score> {
        let changed = changes.applied_to(self.base);
        if changes.has_fewer_tiles() && !moves_only_what_it_names(changes, self.base, &changed) {
            return None;
        }
        let score = judge(&match self.tensor {
            Some(tensor) => only(changed, tensor),
            None => changed,
        })?;
        let is_known = |caveat| self.present.score.caveats.contains(caveat);
        (score.fits && score.caveats.iter().all(is_known)).then_some(score)
    }

    /// The sound trials, best first.
    pub fn ranked(&self) -> impl Iterator<Item = &Trial> {
        self.sound.iter()
    }

    pub fn best(&self, is_wanted: impl Fn(&Changes) -> bool) -> Option<&Trial> {
        self.ranked().find(|trial| is_wanted(&trial.changes))
    }
}

/// The operations on one tensor, in their calls.
fn only(mut workload: Workload, tensor: TensorIndex) -> Workload {
    for call in &mut workload.calls {
        if let Call::ReduceMany { reductions, .. } = call {
            reductions.retain(|reduce| reduce.input == tensor);
        }
    }
    workload.calls.retain(|call| call.operations().any(|it| it.input() == tensor));
    workload.calls.iter_mut().for_each(|call| call.renumber_inputs(|_| TensorIndex(0)));
    workload.tensors = vec![workload.tensors.swap_remove(tensor.0)];
    workload
}
