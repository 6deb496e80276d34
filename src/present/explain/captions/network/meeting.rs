//! The labels of the close-up of a round.

use crate::core::cost::StepCost;
use crate::core::index::Place;
use crate::core::ipu::Tile;
use crate::core::program::{Discard, Ties};
use crate::core::wires::{Meeting, RoundState, RowNetwork};
use crate::core::words::{count, plural};
use crate::present::explain::BriefNumber;
use crate::present::explain::captions::ROUNDED;
use crate::present::explain::captions::cards;
use itertools::Itertools;
use std::cmp::Ordering;

pub const VERSUS: &str = "vs";
pub const BEFORE: &str = "before";
pub const AFTER: &str = "after";
pub const KEPT: &str = "kept";
pub const DROPPED: &str = "× dropped";

pub const NAME: &str = "This round";

pub fn remark(network: &RowNetwork, has_rounded: bool) -> String {
    let pairs = network.this_round().pairing.comparisons() * network.ranking.batch;
    let mut remark = format!("compares {} at once", plural(pairs, "pair"));
    if has_both_directions(network) {
        remark += ", in runs that ascend and descend by turns";
    }
    if network.keys.is_none() && network.study.awaits_values {
        remark += "; the keys are being computed";
    }
    if has_rounded { format!("{remark}; {ROUNDED}") } else { remark }
}

/// Whether some of the round's pairs put the larger key first, and others put it last.
fn has_both_directions(network: &RowNetwork) -> bool {
    let round = network.this_round();
    let pairs = (0..round.pairing.comparisons()).map(|nth| round.pair(nth));
    !round.is_merge() && !pairs.map(|pair| pair.larger() == pair.first).all_equal()
}

/// Where a key comes from, from the fullest form to the shortest.
pub fn source(sender: Tile) -> Vec<String> {
    vec![format!("from {sender}"), sender.to_string(), sender.index().to_string()]
}

/// What a place of a pair is to get.
pub fn slot(gets_larger: bool) -> &'static str {
    if gets_larger { "larger" } else { "smaller" }
}

/// A key in a plan that has no values.
pub fn place(place: Place) -> String {
    format!("place {}", count(place))
}

/// What a tile does with a pair, from the fullest form to the shortest.
pub fn verdict(network: &RowNetwork, meeting: &Meeting) -> Vec<String> {
    let [upper, lower] = meeting.entrants[..] else {
        return vec!["this key has no partner in this round".into(), "no partner".into()];
    };
    let is_larger_on_top = meeting.larger == Some(upper.place);
    let way = if is_larger_on_top { "on top" } else { "below" };
    let keys = upper.key.zip(lower.key).filter(|_| network.now.has_compared());
    let Some((upper, lower)) = keys.map(|(upper, lower)| (upper.value, lower.value)) else {
        let puts = if network.now.has_compared() { "puts" } else { "will put" };
        return vec![format!("{puts} the larger {way}")];
    };
    let outcome = if meeting.swaps() { "swap" } else { "no swap" };
    let [first, second] = told_apart(upper, lower);
    let rule = match network.this_round().ties {
        _ if upper != lower && network.this_round().is_merge() => format!("the larger goes {way}"),
        _ if upper != lower => {
            format!("this run {}", if is_larger_on_top { "descends" } else { "ascends" })
        }
        Ties::Unbroken => "nothing breaks the tie".into(),
        Ties::ByValue | Ties::ByValueReversed => "what they carry breaks the tie".into(),
    };
    let comparison = format!("{first} {} {second}", sign(upper, lower));
    vec![
        format!("{comparison}, and {rule}: {outcome}"),
        format!("{comparison}: {outcome}"),
        outcome.into(),
    ]
}

/// The sign that belongs between two keys.
pub fn sign(first: f64, second: f64) -> &'static str {
    match first.partial_cmp(&second) {
        Some(Ordering::Greater) => ">",
        Some(Ordering::Less) => "<",
        _ => "=",
    }
}

/// How to read cards that show the keys on each tile.
pub fn cards_remark(network: &RowNetwork, has_rounded: bool) -> String {
    let mut remark = match network.now.progress {
        RoundState::Waiting | RoundState::Finished => "each holds some of the keys",
        RoundState::Exchanging => "keys move so that each pair lies on one tile",
        RoundState::Comparing => "each puts its pairs in order",
    }
    .to_owned();
    if network.now.progress == RoundState::Comparing
        && network.this_round().discard != Discard::Nothing
    {
        remark += "; faded keys are dropped";
    }
    if network.ranking.batch > 1 {
        remark += &format!("; only row {} is shown", network.row);
    }
    if has_rounded { format!("{remark}; {ROUNDED}") } else { remark }
}

/// What a tile does in the present step, if anything.
pub fn tile_activity(network: &RowNetwork, cost: &StepCost, tile: Tile) -> Option<&'static str> {
    let verb = if network.now.progress == RoundState::Comparing { "compares" } else { "works" };
    cards::activity(cost, tile, verb)
}

/// Two values as their cells show them, or with more digits if those would look alike.
fn told_apart(first: f64, second: f64) -> [String; 2] {
    let brief = [first, second].map(|value| BriefNumber::new(value).digits().to_owned());
    if first == second || brief[0] != brief[1] {
        return brief;
    }
    [first, second].map(|value| (value as f32).to_string().replace('-', "−"))
}
