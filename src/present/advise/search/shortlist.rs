//! Choosing which trials to suggest, and saying what each would gain.

use super::change::{Changes, Reach};
use super::judge::Score;
use super::places::{copy_cycles, port};
use super::trials::{Trial, Trials};
use crate::core::ipu::{Bytes, Cycles};
use crate::core::scenario::{Operation, Workload};
use crate::core::words::count;
use serde::{Deserialize, Serialize};

/// The model is out by up to one part in this many on the published counts, so a smaller gain
/// cannot be told from none.
const ERROR_ONE_IN: u64 = 16;
const MOST_CREATED: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// The workload as it is.
    pub cycles: Cycles,
    pub start_up: Cycles,
    /// These leave every tensor where it is. The best comes first.
    pub drop_in: Vec<Suggestion>,
    /// These create a tensor in another layout. The best comes first.
    pub created: Vec<Suggestion>,
    /// What the reader should know of the figures.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub description: String,
    /// [`Changes::applied_to`] gives the suggested scenario.
    #[serde(with = "as_json")]
    pub changes: Changes,
    pub cycles: Cycles,
    pub start_up: Cycles,
    /// About what it would take if each tensor that it creates were copied there instead.
    pub cycles_with_copy: Cycles,
    pub worst_tile_bytes: Bytes,
}

impl Advice {
    pub(super) fn of(trials: &Trials) -> Self {
        let suggest = |trial: &Trial| Suggestion::of(trials.base, trial);
        Self {
            cycles: trials.present.score.cycles,
            start_up: trials.present.score.start_up,
            drop_in: drop_in(trials).into_iter().map(suggest).collect(),
            created: created(trials).into_iter().map(suggest).collect(),
            notes: notes(trials.base),
        }
    }

    /// The drop-in suggestions, and then the others.
    pub fn all(&self) -> impl Iterator<Item = &Suggestion> {
        self.drop_in.iter().chain(&self.created)
    }

    /// What a suggestion saves, in a sentence or two.
    pub fn gain_in_words(&self, suggestion: &Suggestion) -> String {
        let before = self.cycles.beyond(self.start_up);
        let net = |cycles: Cycles| cycles.beyond(suggestion.start_up);
        let after = net(suggestion.cycles);
        let percent = before.beyond(after).0 * 100 / before.0.max(1);
        let mut words = format!("≈{} → {after} after start-up, {percent}% fewer.", count(before.0));
        if suggestion.changes.reach() == Reach::Creation {
            let copied = count(net(suggestion.cycles_with_copy).0);
            words += &format!(" Copied there, ≈{copied}.");
        }
        if suggestion.changes.changes_result() {
            words += " The result may differ.";
        }
        words
    }
}

impl Suggestion {
    fn of(base: &Workload, Trial { changes, score }: &Trial) -> Self {
        let changed = changes.applied_to(base);
        let copy = |(tensor, _)| Some(copy_cycles(base, &changed, tensor, &port(base, tensor)?));
        Self {
            description: changes.describe(base),
            changes: changes.clone(),
            cycles: score.cycles,
            start_up: score.start_up,
            cycles_with_copy: score.cycles + changes.created().filter_map(copy).sum(),
            worst_tile_bytes: score.worst_tile_bytes,
        }
    }
}

pub(super) fn is_clear_gain(from: &Score, to: Cycles) -> bool {
    from.cycles.beyond(to).0 * ERROR_ONE_IN > from.net().0
}

fn is_clearly_faster(trial: &Trial, than: &Trial) -> bool {
    is_clear_gain(&than.score, trial.score.cycles)
}

/// The best of each kind, if it is clearly faster than all that ask less.
fn drop_in<'a>(trials: &'a Trials) -> Vec<&'a Trial> {
    let mut list: Vec<&Trial> = Vec::new();
    for changes_result in [false, true] {
        for reach in [Reach::Calls, Reach::Copy] {
            let is_of_kind =
                |it: &Changes| it.reach() == reach && it.changes_result() == changes_result;
            let Some(best) = trials.best(is_of_kind) else { continue };
            let mut simpler = list.iter().filter(|other| other.changes.reach() <= reach);
            if is_clearly_faster(best, &trials.present)
                && simpler.all(|other| best.improves_on(other))
            {
                list.push(best);
            }
        }
    }
    list.sort_by_key(|trial| trial.score.cycles);
    list
}

/// The best few layouts that differ in cost, always with the best that keeps the storage order.
fn created<'a>(trials: &'a Trials) -> Vec<&'a Trial> {
    let base = trials.base;
    let in_place =
        trials.best(|changes| changes.reach() == Reach::Calls && !changes.changes_result());
    let is_offered = |trial: &&Trial| {
        trial.changes.reach() == Reach::Creation
            && !trial.changes.moves_given_output(base)
            && is_clearly_faster(trial, &trials.present)
            && in_place.is_none_or(|in_place| trial.improves_on(in_place))
    };
    let all: Vec<_> = trials.ranked().filter(is_offered).collect();
    let in_order = all.iter().find(|trial| trial.changes.keeps_order(base));
    let mut list: Vec<&Trial> = Vec::new();
    for &leader in in_order.into_iter().chain(&all) {
        let has_layout = |other: &Trial| other.changes.created().eq(leader.changes.created());
        // Of the trials of a layout that are about as fast, the one that asks least stands for it.
        let alike = all.iter().filter(|other| has_layout(other) && !leader.improves_on(other));
        let simplest = alike.min_by_key(|other| other.changes.count()).unwrap_or(&leader);
        let differs = |other: &&Trial| {
            !has_layout(other) && (leader.improves_on(other) || other.improves_on(leader))
        };
        // A slower layout is of use only if it spares the reordering.
        let is_far_behind =
            list.iter().any(|other| 4 * leader.score.net().0 > 5 * other.score.net().0);
        if list.len() < MOST_CREATED && list.iter().all(differs) && !is_far_behind {
            list.push(simplest);
        }
    }
    list.sort_by_key(|trial| trial.score.cycles);
    list
}

fn notes(workload: &Workload) -> Vec<String> {
    let has = |is: fn(Operation) -> bool| workload.operations().any(|(_, operation)| is(operation));
    let mut notes = vec![format!(
        "Cycles are estimates, and a gain under {}% is within their error, so it is not offered.",
        100 / ERROR_ONE_IN
    )];
    if has(|operation| operation.top_k().is_some()) {
        notes.push("Nothing published checks the cycles of a top-k.".into());
    }
    if has(|operation| operation.conv().is_some()) {
        notes.push("Nothing published checks the cycles of a convolution's sum.".into());
    }
    notes
}

/// Changes hold parts of a scenario, which leave out unset keys and so need a format that names them.
mod as_json {
    use super::Changes;
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    pub fn serialize<S: Serializer>(changes: &Changes, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&json::to_string(changes).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Changes, D::Error> {
        json::from_str(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
