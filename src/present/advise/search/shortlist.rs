//! Chooses which trials to suggest.

use super::change::{Demand, keeps_order};
use super::trials::{Trial, Trials};
use crate::core::ipu::Cycles;
use itertools::Itertools;

/// The model is out by up to one part in this many on the published counts, so a smaller gain
/// cannot be told from none.
pub const ERROR_ONE_IN: u64 = 16;
const MOST_CREATED: usize = 3;

/// The best of each kind that leaves every tensor where it is, if it improves on all that ask less.
pub fn drop_in<'a>(trials: &'a Trials) -> Vec<&'a Trial> {
    let all = gains(trials).filter(|trial| trial.kind.demand < Demand::Creation).collect_vec();
    let leaders = all.iter().unique_by(|trial| trial.kind).sorted_by_key(|trial| trial.kind);
    let mut list: Vec<&Trial> = Vec::new();
    for leader in leaders {
        let mut easier = list.iter().filter(|other| other.kind.asks_no_more_than(leader.kind));
        if easier.all(|other| leader.improves_on(other)) {
            list.push(simplest(leader, &all, |other| other.kind == leader.kind));
        }
    }
    list.sort_by_key(|trial| trial.score.cycles_high);
    list
}

/// The best few layouts that differ in cost, always with the best that keeps the storage order.
pub fn created<'a>(trials: &'a Trials) -> Vec<&'a Trial> {
    let base = trials.base;
    let in_place = trials
        .sound()
        .find(|trial| trial.kind.demand == Demand::Calls && !trial.kind.changes_result);
    let is_offered = |trial: &&Trial| {
        trial.kind.demand == Demand::Creation
            && !trial.changes.moves_given_output(base)
            && in_place.is_none_or(|in_place| trial.improves_on(in_place))
    };
    let all = gains(trials).filter(is_offered).collect_vec();
    let in_order = all.iter().find(|trial| {
        trial.changes.created().all(|(tensor, layout)| keeps_order(&base[tensor], layout))
    });
    let mut list: Vec<&Trial> = Vec::new();
    for &leader in in_order.into_iter().chain(&all) {
        let has_layout = |other: &Trial| other.changes.created().eq(leader.changes.created());
        let differs = |other: &&Trial| {
            !has_layout(other) && (leader.improves_on(other) || other.improves_on(leader))
        };
        // A slower layout is of use only if it spares the reordering.
        let is_far_behind =
            list.iter().any(|other| 4 * leader.score.net().0 > 5 * other.score.net().0);
        if list.len() < MOST_CREATED && list.iter().all(differs) && !is_far_behind {
            list.push(simplest(leader, &all, has_layout));
        }
    }
    list.sort_by_key(|trial| trial.score.cycles_high);
    list
}

/// Of the allowed trials that are about as fast as the fastest, the one that asks least.
pub fn best<'a>(trials: &'a Trials, is_allowed: impl Fn(&Trial) -> bool) -> Option<&'a Trial> {
    let all = gains(trials).filter(|trial| is_allowed(trial)).collect_vec();
    let rivals = all.iter().filter(|other| !all[0].improves_on(other));
    rivals.min_by_key(|other| (other.kind.demand, other.changes.length())).copied()
}

/// The sound trials that are clearly faster than the present plan, at both prices of a copy. If the
/// present plan does not fit, fitting is gain enough.
fn gains<'a>(trials: &'a Trials) -> impl Iterator<Item = &'a Trial> {
    let present = &trials.present.score;
    trials.sound().filter(|trial| {
        let score = &trial.score;
        let at_low = present.cycles.beyond(score.cycles);
        let at_high = present.cycles_high.beyond(score.cycles_high);
        let begins_to_fit = score.fits && !present.fits;
        begins_to_fit || at_low.min(at_high).0 * ERROR_ONE_IN > cycles_in_doubt(trials, trial).0
    })
}

/// The present cycles whose error could hide a trial's gain. The layers of a model that it leaves
/// alone take the same cycles before and after, so they do not count.
fn cycles_in_doubt(trials: &Trials, trial: &Trial) -> Cycles {
    let present = &trials.present.score;
    if !trials.original.is_model || trial.changes.changes_whole_workload() {
        return present.net();
    }
    let kinds = trials.original.kinds.iter();
    let both = kinds.map(|kind| (present.cycles_of(kind), trial.score.cycles_of(kind)));
    both.filter(|(before, after)| before != after).map(|(before, _)| before).sum()
}

/// Of the trials that are like the leader and about as fast, the one with the least to write.
fn simplest<'a>(
    leader: &'a Trial,
    all: &[&'a Trial],
    is_alike: impl Fn(&Trial) -> bool,
) -> &'a Trial {
    let rivals = all.iter().filter(|other| is_alike(other) && !leader.improves_on(other));
    rivals.min_by_key(|other| other.changes.length()).copied().unwrap_or(leader)
}
