//! The advice as it is shown: each suggestion, and what each of its changes gains.

use super::change::{Changes, Demand};
use super::rewrites::each_part::MOST_KINDS;
use super::shortlist::{self, ERROR_ONE_IN};
use super::trials::{Trial, Trials};
use super::wording::{is_told_by_kind, line_of_kind, lines, running_totals, title};
use crate::core::ipu::{Bytes, Cycles};
use crate::core::scenario::{Call, limits};
use crate::core::words::{count, percent};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::fmt;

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
    /// What to do, in plain words.
    pub title: String,
    /// A line for each change.
    pub shares: Vec<ChangeSaving>,
    /// [`Changes::applied_to`] gives the suggested scenario.
    #[serde(with = "as_json")]
    pub changes: Changes,
    pub changes_result: bool,
    pub cycles: Cycles,
    /// The cycles with every copy at its high price.
    pub cycles_high: Cycles,
    pub start_up: Cycles,
    /// The cycles if each tensor that it creates were copied there instead. It is `None` if that
    /// copy has too many pieces to plan quickly, or if it cuts a batch into parts.
    pub cycles_with_copy: Option<Cycles>,
    /// Those cycles with the copy at its high price.
    pub cycles_with_copy_high: Option<Cycles>,
    pub worst_tile_bytes: Bytes,
}

/// One change of a suggestion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeSaving {
    pub change: String,
    /// The cycles that it saves once the changes before it are made, so the shares add up to the
    /// whole gain. It is `None` if the change cannot be planned without the next.
    pub saves: Option<i64>,
}

impl Advice {
    pub(super) fn of(trials: &Trials) -> Self {
        let suggest = |trial| Suggestion::of(trials, trial);
        let drop_in = shortlist::drop_in(trials).into_iter().map(suggest).collect();
        let created = shortlist::created(trials).into_iter().map(suggest).collect();
        let present = &trials.present.score;
        let notes = notes(trials);
        Self { cycles: present.cycles, start_up: present.start_up, drop_in, created, notes }
    }

    /// The drop-in suggestions, and then the others.
    pub fn all(&self) -> impl Iterator<Item = &Suggestion> {
        self.drop_in.iter().chain(&self.created)
    }

    /// What a suggestion saves, in a sentence or two.
    pub fn gain_in_words(&self, suggestion: &Suggestion) -> String {
        // Making a top-k's indices is start-up, but any change in it is part of the gain.
        let shared_start_up = self.start_up.min(suggestion.start_up);
        let net = |cycles: Cycles| cycles.beyond(shared_start_up);
        let (before, after) = (net(self.cycles), net(suggestion.cycles));
        let difference = percent(before.0.abs_diff(after.0), before.0);
        // Only a workload that does not fit is offered a slower plan.
        let direction = if after < before { "fewer" } else { "more, but it fits" };
        let mut words =
            format!("≈{} → {after} after start-up, {difference} {direction}.", count(before.0));
        if suggestion.cycles_high > suggestion.cycles {
            let high = count(net(suggestion.cycles_high).0);
            words += &format!(" At the high price of a copy, ≈{high}.");
        }
        if let (Demand::Creation, Some((low, high))) = (
            suggestion.changes.demand(),
            suggestion.cycles_with_copy.zip(suggestion.cycles_with_copy_high),
        ) {
            let [low, high] = [low, high].map(|cycles| count(net(cycles).0));
            words += &format!(" Copied there instead, ≈{low}, or ≈{high} at a copy's high price.");
        }
        if suggestion.changes_result {
            words += " The result may differ.";
        }
        words
    }
}

impl Suggestion {
    fn of(trials: &Trials, trial: &Trial) -> Self {
        let Trial { changes, score, kind } = trial;
        let shares = if is_told_by_kind(trials.original, changes) {
            shares_by_kind(trials, trial)
        } else {
            let change =
                "replace the layer with the separate calls that PopLibs makes for it".into();
            let opening = ChangeSaving { change, saves: Some(0) };
            let opening = trials.original.opens_layers(changes).then_some(opening);
            opening.into_iter().chain(shares_by_line(trials, changes)).collect()
        };
        let copied = trials.of(&changes.by_copying(trials.base));
        let copied = copied.filter(|copied| copied.kind.demand < Demand::Creation);
        Self {
            title: title(trials.original, changes),
            shares,
            changes: changes.clone(),
            changes_result: kind.changes_result,
            cycles: score.cycles,
            cycles_high: score.cycles_high,
            start_up: score.start_up,
            cycles_with_copy: copied.map(|trial| trial.score.cycles),
            cycles_with_copy_high: copied.map(|trial| trial.score.cycles_high),
            worst_tile_bytes: score.worst_tile_bytes,
        }
    }

    /// Every change, in one line.
    pub fn description(&self) -> String {
        self.shares.iter().map(|share| &share.change).join("; ")
    }
}

impl fmt::Display for ChangeSaving {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(saves) = self.saves.filter(|&saves| saves != 0) else {
            return f.write_str(&self.change);
        };
        let verb = if saves < 0 { "costs" } else { "saves" };
        write!(f, "{} ({verb} ≈{})", self.change, Cycles(saves.unsigned_abs()))
    }
}

/// Each line's share comes from a plan of the changes as far as that line.
fn shares_by_line(trials: &Trials, changes: &Changes) -> Vec<ChangeSaving> {
    let lines = lines(trials.base, changes);
    let mut shares = Vec::new();
    let mut before = trials.present.score.cycles;
    for (line, so_far) in lines.iter().zip(running_totals(trials.base, &lines)) {
        let after = trials.of(&so_far).map(|trial| trial.score.cycles);
        let saves = after.map(|after| saving(before, after));
        shares.push(ChangeSaving { change: line.text.clone(), saves });
        before = after.unwrap_or(before);
    }
    shares
}

/// A line for each kind of layer that changes, from the one that saves most.
fn shares_by_kind(trials: &Trials, trial: &Trial) -> Vec<ChangeSaving> {
    let share = |kind| {
        let change = line_of_kind(trials.original, kind, &trial.changes)?;
        let saves = saving(trials.present.score.cycles_of(kind), trial.score.cycles_of(kind));
        Some(ChangeSaving { change, saves: Some(saves) })
    };
    let shares = trials.original.kinds.iter().filter_map(share);
    shares.sorted_by_key(|share| Reverse(share.saves)).collect()
}

fn saving(before: Cycles, after: Cycles) -> i64 {
    before.0 as i64 - after.0 as i64
}

fn notes(trials: &Trials) -> Vec<String> {
    let Trials { original, freedom, .. } = trials;
    let written = &original.written;
    let operations = || written.operations().map(|(_, operation)| operation);
    let mut notes = vec![format!(
        "Cycles are estimates, and a gain under {}% is within their error, so it is not offered.",
        100 / ERROR_ONE_IN
    )];
    if operations().any(|operation| operation.top_k().is_some()) {
        notes.push(
            "The cycles of a top-k are calibrated on hardware only for large batches of half keys \
             that carry indices."
                .into(),
        );
    }
    if operations().any(|operation| operation.conv().is_some()) {
        notes.push("Nothing published checks the cycles of a convolution's sum.".into());
    }
    let is_reduction = |call: &&_| Call::operations(call).all(|it| it.reduce().is_some());
    let has_several = written.calls.iter().filter(is_reduction).count() > 1;
    if has_several && written.given_tensors().count() > 1 && !freedom.are_calls_independent {
        notes.push(
            "Calls on different tensors are fused only if you say that they are independent, \
             because one may need what an earlier one computed."
                .into(),
        );
    }
    if original.kinds.len() > MOST_KINDS {
        notes.push(format!(
            "There are {} kinds of layer, and only the {MOST_KINDS} that take the most cycles were \
             searched.",
            count(original.kinds.len())
        ));
    }
    if !original.can_open_every_layer() {
        notes.push(format!(
            "Writing every layer out would pass the limit of {} operations, so some layers may be \
             offered only another layout. Search such a layer on its own to see its other changes.",
            count(limits::OPERATIONS)
        ));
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
