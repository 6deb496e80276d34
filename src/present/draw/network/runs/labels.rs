//! What the runs are called, from the fullest form to the shortest.

use crate::core::index::Place;
use crate::core::words::count;
use crate::present::draw::network::model::{Network, Profile, RowRound, Run, RunShape};

pub fn before(network: &Network, profile: &Profile) -> Vec<String> {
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
    let is_short = |run: &Run| run.shape != RunShape::Idle && run.places.len() < whole;
    if profile.runs.iter().any(is_short) { format!("up to {}", count(whole)) } else { count(whole) }
}

pub fn paired(network: &Network) -> Vec<String> {
    let distance = count(network.this_round().pairing.distance);
    vec![
        format!("Paired: a dash marks the key that each will meet, {distance} away"),
        "Paired: a dash marks each key's partner".into(),
        "Dashes: partners".into(),
    ]
}

pub fn after(network: &Network, profile: &Profile) -> Vec<String> {
    let round = network.this_round();
    let mut forms = Vec::new();
    if profile.runs[0].shape == RunShape::Idle {
        forms.push("After: they are as they were".into());
    } else if round.is_merge() {
        let best = if network.ranking.largest { "larger" } else { "smaller" };
        forms.push(format!("After: one half has all the {best} keys, so the other is discarded"));
        forms.push(format!("After: the {best} half is kept"));
    } else if round.pairing.distance > 1 {
        forms.push("After: each splits at the line, into a smaller half and a larger".into());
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
pub fn run(run: &Run, discarding: Option<&RowRound>) -> &'static [&'static str] {
    if let Some(round) = discarding {
        let is_lost = |place| round.survivor(Place(place)).is_none();
        if is_lost(run.places.start) && is_lost(run.places.end - 1) {
            return &["× discarded", "×"];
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
