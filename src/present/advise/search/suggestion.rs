//! The advice as it is shown: each suggestion, and what each of its changes gains.

use super::change::{Changes, Demand, has_layers};
use super::shortlist::{self, ERROR_ONE_IN};
use super::trials::{Freedom, Trial, Trials};
use super::wording::{lines, running_totals, title};
use crate::core::ipu::{Bytes, Cycles};
use crate::core::scenario::{Call, Workload};
use crate::core::words::{count, percent};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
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
    /// copy has too many pieces to plan quickly.
    pub cycles_with_copy: Option<Cycles>,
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
    /// `written` is the workload as the user wrote it, which may have layers.
    pub(super) fn of(written: &Workload, trials: &Trials) -> Self {
        let suggest = |trial| Suggestion::of(written, trials, trial);
        let drop_in = shortlist::drop_in(trials).into_iter().map(suggest).collect();
        let created = shortlist::created(trials).into_iter().map(suggest).collect();
        let present = &trials.present.score;
        let notes = notes(written, trials.freedom);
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
        let fewer = |after| percent(before.beyond(after).0, before.0);
        let mut words =
            format!("≈{} → {after} after start-up, {} fewer.", count(before.0), fewer(after));
        if suggestion.cycles_high > suggestion.cycles {
            let high = count(net(suggestion.cycles_high).0);
            words += &format!(" At the high price of a copy, ≈{high}.");
        }
        if let (Demand::Creation, Some(copied)) =
            (suggestion.changes.demand(), suggestion.cycles_with_copy)
        {
            words += &format!(" Copied there, ≈{}.", count(net(copied).0));
        }
        if suggestion.changes_result {
            words += " The result may differ.";
        }
        words
    }
}

impl Suggestion {
    fn of(written: &Workload, trials: &Trials, Trial { changes, score, kind }: &Trial) -> Self {
        let base = trials.base;
        let cycles_of = |changes: &Changes| Some(trials.of(changes)?.score.cycles);
        let lines = lines(base, changes);
        let opens_layers = has_layers(written) && changes.changes_calls();
        let opening = ChangeSaving {
            change: "each layer written out as PopLibs' own calls".into(),
            saves: Some(0),
        };
        let mut shares = Vec::from_iter(opens_layers.then_some(opening));
        let mut before = trials.present.score.cycles;
        for (line, so_far) in lines.iter().zip(running_totals(base, &lines)) {
            let after = cycles_of(&so_far);
            let saves = after.map(|after| before.0 as i64 - after.0 as i64);
            shares.push(ChangeSaving { change: line.text.clone(), saves });
            before = after.unwrap_or(before);
        }
        Self {
            title: title(base, changes, opens_layers),
            shares,
            changes: changes.clone(),
            changes_result: kind.changes_result,
            cycles: score.cycles,
            cycles_high: score.cycles_high,
            start_up: score.start_up,
            cycles_with_copy: cycles_of(&changes.by_copying(base)),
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

fn notes(written: &Workload, freedom: Freedom) -> Vec<String> {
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
