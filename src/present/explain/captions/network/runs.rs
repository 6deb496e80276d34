//! The words of "Why this works". Where there are several forms, the fullest comes first.

use crate::core::index::Place;
use crate::core::wires::{KeyRun, Profile, RowNetwork, RowRound, RunShape, Window};
use crate::core::words::count;
use crate::present::explain::choices;
use std::ops::Range;

pub const NAME: &str = "Why this works";
pub const NOT_YET: &str = "After: the comparisons are still to come";

/// Which keys are drawn.
pub fn remark(network: &RowNetwork, window: &Window) -> String {
    let Range { start, end } = window.places;
    let mut remark = "each bar is a key, and taller is larger".to_owned();
    if window.places.len() < network.this_round().pairing.live {
        remark += &format!("; places {}–{}", count(start), count(end - 1));
    }
    if window.stride > 1 {
        remark += &format!(", sampled 1 in {}", count(window.stride));
    }
    remark
}

/// What the present round achieves, and how.
pub fn reason(network: &RowNetwork) -> String {
    let routine = &network.study.routine;
    let stage = routine.step(network.this_round().step).map(|step| step.stage);
    let choice = stage.and_then(|stage| choices(routine, stage).pop());
    choice.map(|choice| choice.outcome.to_string()).unwrap_or_default()
}

/// What stands in for the bars of a plan that has no values.
pub fn without_values(network: &RowNetwork) -> &'static str {
    if network.study.awaits_values {
        "The keys are being computed."
    } else {
        "This plan has no values, so no key can be drawn. Its pairs, tiles and discards are the \
         same whatever the keys are."
    }
}

pub fn before(network: &RowNetwork, profile: &Profile) -> Vec<String> {
    let round = network.this_round();
    let distance = round.pairing.distance;
    let mut forms = Vec::new();
    if profile.runs[0].shape == RunShape::Idle {
        forms.push("Before: these keys sit the round out".into());
    } else if !network.starts_from_sorted_runs() && distance == 1 {
        forms.push("Before: only neighbours can still be out of order".into());
    } else if !network.starts_from_sorted_runs() {
        let runs = format!("bitonic runs of {}", length(2 * distance, profile));
        forms.push(format!("Before: {runs}, each with at most one peak and one dip"));
        forms.push(format!("Before: {runs}"));
    } else if distance == 1 {
        forms.push("Before: each key is a run of its own".into());
    } else {
        let runs = format!("sorted runs of {}", length(distance, profile));
        forms.push(format!("Before: {runs}; two that face opposite ways are bitonic"));
        forms.push(format!("Before: {runs}"));
    }
    forms.push("Before".into());
    forms
}

/// The length of a profile's runs, which a ragged end may fall short of.
fn length(whole: usize, profile: &Profile) -> String {
    let is_short = |run: &KeyRun| run.shape != RunShape::Idle && run.places.len() < whole;
    if profile.runs.iter().any(is_short) { format!("up to {}", count(whole)) } else { count(whole) }
}

pub fn after(network: &RowNetwork, profile: &Profile) -> Vec<String> {
    let round = network.this_round();
    let mut forms = Vec::new();
    if profile.runs[0].shape == RunShape::Idle {
        forms.push("After: they are as they were".into());
    } else if round.is_merge() {
        let best = if network.ranking.largest { "larger" } else { "smaller" };
        forms.push(format!("After: one half has all the {best} keys, so the other is dropped"));
        forms.push(format!("After: the {best} half is kept"));
    } else if round.pairing.distance > 1 {
        forms.push("After: each has split into a smaller half and a larger".into());
        forms.push("After: smaller and larger halves".into());
    } else {
        let longest = round.run_length().min(round.pairing.live);
        if longest == round.pairing.live {
            forms.push("After: one sorted run".into());
        } else {
            forms.push(format!("After: sorted runs of {}", length(longest, profile)));
        }
    }
    forms.push("After".into());
    forms
}

/// `discarding` is the round, once it has compared.
pub fn run(run: &KeyRun, discarding: Option<&RowRound>) -> &'static [&'static str] {
    if let Some(round) = discarding {
        let is_lost = |place| round.survivor(Place(place)).is_none();
        if is_lost(run.places.start) && is_lost(run.places.end - 1) {
            return &["× dropped", "×"];
        }
        if round.is_merge() {
            return &["kept"];
        }
    }
    match run.shape {
        RunShape::Single => &[],
        RunShape::Rising => &["rising", "up"],
        RunShape::Falling => &["falling", "down"],
        RunShape::Level => &["all equal", "="],
        // So few keys are bitonic in any order.
        RunShape::Bitonic if run.places.len() <= 2 => &[],
        RunShape::Bitonic => &["bitonic"],
        RunShape::Smaller => &["smaller half", "smaller", "low"],
        RunShape::Larger => &["larger half", "larger", "high"],
        RunShape::Idle => &["sits out", "idle"],
    }
}
