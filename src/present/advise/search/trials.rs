//! The candidates that have been planned, each only once.

use super::change::{CallGrouping, Change, Changes, Demand};
use super::judge::{Score, judge};
use super::original::Original;
use super::places::moves_only_what_it_names;
use crate::core::scenario::Workload;
use crate::present::advise::cores::on_every_core;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A further change is worth asking for if it saves one in this many of the cycles after start-up.
const WORTH_ONE_IN: u64 = 50;

/// What the user allows a search to change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Freedom {
    /// Accuracy, stability and order may be given up.
    pub may_change_result: bool,
    /// No call needs what an earlier one computed, so calls on different tensors may be fused.
    pub are_calls_independent: bool,
}

pub struct Trials<'a> {
    pub original: &'a Original,
    /// The original with its layers written out, which is what changes refer to.
    pub base: &'a Workload,
    pub freedom: Freedom,
    /// The workload with no change.
    pub present: Trial,
    /// The fastest come first.
    planned: Vec<Trial>,
    refused: Vec<Changes>,
}

/// A candidate and what its plan comes to.
#[derive(Clone, Debug)]
pub struct Trial {
    pub changes: Changes,
    pub score: Score,
    pub kind: CandidateKind,
}

/// What a candidate asks of its user. The search keeps the best of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CandidateKind {
    pub changes_result: bool,
    pub is_fused: bool,
    pub demand: Demand,
}

impl CandidateKind {
    pub fn asks_no_more_than(self, other: Self) -> bool {
        self.changes_result <= other.changes_result
            && self.is_fused <= other.is_fused
            && self.demand <= other.demand
    }
}

impl Trial {
    /// Whether it is enough faster than another to be worth more trouble.
    pub fn improves_on(&self, other: &Self) -> bool {
        let saved = other.score.cycles_high.beyond(self.score.cycles_high);
        saved.0 * WORTH_ONE_IN > other.score.net().0
    }
}

impl<'a> Trials<'a> {
    pub fn new(original: &'a Original, score: Score, freedom: Freedom) -> Self {
        let kind = CandidateKind { changes_result: false, is_fused: false, demand: Demand::Calls };
        let present = Trial { changes: Changes::default(), score, kind };
        let planned = vec![present.clone()];
        Self { original, base: &original.base, freedom, planned, present, refused: Vec::new() }
    }

    /// Plans those of the candidates that are new.
    pub fn plan(&mut self, candidates: Vec<Changes>) {
        let mut new = Vec::new();
        for changes in candidates {
            let is_known = self.of(&changes).is_some() || self.refused.contains(&changes);
            if !is_known && !new.contains(&changes) {
                new.push(changes);
            }
        }
        let trials = on_every_core(&new, |changes| self.trial(changes));
        for (changes, trial) in new.into_iter().zip(trials) {
            match trial {
                Some(trial) => self.planned.push(trial),
                None => self.refused.push(changes),
            }
        }
        self.planned.sort_by_key(|trial| (trial.score.cycles_high, trial.changes.length()));
    }

    fn trial(&self, changes: &Changes) -> Option<Trial> {
        let changed = changes.applied_to(&self.original.written);
        if changes.has_fewer_tiles() && !moves_only_what_it_names(changes, self.base, &changed) {
            return None;
        }
        let score = judge(changed)?.by_source(&changes.sources(self.base));
        let gives_up =
            |change: &Change| matches!(change, Change::Set(_, it) if it.changes_result());
        let kind = CandidateKind {
            changes_result: changes.iter().any(gives_up) || self.is_less_accurate(&score),
            is_fused: changes.regrouping() == Some(CallGrouping::Fuse),
            demand: changes.demand(),
        };
        Some(Trial { changes: changes.clone(), score, kind })
    }

    /// Whether some result would be rounded to half clearly more often on its way.
    fn is_less_accurate(&self, score: &Score) -> bool {
        /// Another stage or two round once each, which is no more than another order of adding.
        const HARMLESS: usize = 2;
        self.present.score.operations.iter().zip(&score.operations).any(|(before, after)| {
            let before = before.half_roundings;
            after.half_roundings > before + before / 4 + HARMLESS
        })
    }

    /// The trial of some changes, if they have been planned. It need not be fit to suggest.
    pub fn of(&self, changes: &Changes) -> Option<&Trial> {
        self.planned.iter().find(|trial| trial.changes == *changes)
    }

    /// The trials that fit, that the user allows, and that meet no new fault of PopLibs. The
    /// fastest come first.
    pub fn sound(&self) -> impl Iterator<Item = &Trial> {
        let is_known = |caveat| self.present.score.caveats.contains(caveat);
        // Each layer's changes fit on their own, so a model that is too large still gets them.
        let is_excused = self.original.is_model && !self.present.score.fits;
        self.planned.iter().filter(move |Trial { score, kind, .. }| {
            let is_allowed = self.freedom.may_change_result || !kind.changes_result;
            (score.fits || is_excused) && is_allowed && score.caveats.iter().all(is_known)
        })
    }

    /// The fastest sound trial of each kind. The unchanged workload stands in for its own kind if
    /// nothing of that kind is sound, since a further change may make it fit.
    pub fn leaders(&self) -> impl Iterator<Item = &Trial> {
        self.sound().chain([&self.present]).unique_by(|trial| trial.kind)
    }
}
