//! The labels of the close-up of a round.

use crate::core::index::Place;
use crate::core::ipu::Tile;
use crate::core::program::Ties;
use crate::core::wires::{Meeting, RowNetwork};
use crate::core::words::{count, plural};
use crate::present::explain::Number;
use crate::present::explain::captions::ROUNDED;

pub const KEPT: &str = "kept";
pub const DROPPED: &str = "× dropped";

pub fn name(network: &RowNetwork) -> String {
    format!("Round {} of {}", network.now.round + 1, network.rounds.len())
}

pub fn remark(network: &RowNetwork, has_rounded: bool) -> String {
    let pairs = network.this_round().pairing.comparisons() * network.ranking.batch;
    let mut remark = format!("{} compared at once", plural(pairs, "pair"));
    if network.keys.is_some() {
        remark += "; a longer bar is a larger key";
    }
    if has_rounded { format!("{remark}; {ROUNDED}") } else { remark }
}

/// Where a key comes from, from the fullest form to the shortest.
pub fn source(sender: Tile, tile: Tile) -> Vec<String> {
    if sender == tile {
        vec!["already here".into(), "here".into()]
    } else {
        vec![format!("from {sender}"), sender.to_string(), sender.index().to_string()]
    }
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
    let way = if meeting.larger == Some(upper.place) { "on top" } else { "below" };
    let keys = upper.key.zip(lower.key).filter(|_| network.now.has_compared());
    let Some((upper, lower)) = keys.map(|(upper, lower)| (upper.value, lower.value)) else {
        let puts = if network.now.has_compared() { "puts" } else { "will put" };
        return vec![format!("{puts} the larger {way}")];
    };
    let outcome = if meeting.swaps() { "swap" } else { "no swap" };
    let [first, second] = told_apart(upper, lower);
    let (sign, rule) = match network.this_round().ties {
        _ if upper > lower => ('>', format!("the larger goes {way}")),
        _ if upper < lower => ('<', format!("the larger goes {way}")),
        Ties::Unbroken => ('=', "nothing breaks the tie".into()),
        Ties::ByValue | Ties::ByValueReversed => ('=', "what they carry breaks the tie".into()),
    };
    let comparison = format!("{first} {sign} {second}");
    vec![
        format!("{comparison}, and {rule}: {outcome}"),
        format!("{comparison}: {outcome}"),
        outcome.into(),
    ]
}

/// Two values as their cells show them, or with more digits if those would look alike.
fn told_apart(first: f64, second: f64) -> [String; 2] {
    let brief = [first, second].map(|value| Number::new(value).digits().to_owned());
    if first == second || brief[0] != brief[1] {
        return brief;
    }
    [first, second].map(|value| (value as f32).to_string().replace('-', "−"))
}
