//! What happens to the followed key in the present step, in words.

use super::{Followed, Network, Pair, Progress, Wire};
use crate::core::index::Place;
use crate::core::ipu::ElementType;
use crate::core::program::{Discard, Ties};
use crate::core::scenario::Carry;
use crate::core::sim::{Fate, Journey};
use crate::core::study::RowKeys;
use crate::core::words::{self, count};
use crate::present::draw::numbers::CellNumbers;
use kurbo::Size;

/// Sentences, with the most important first.
pub fn story(network: &Network, followed: &Followed) -> Vec<String> {
    let pair = network.this_round().pair_of(followed.before);
    let has_moved_on = followed.knocked_out.is_some() && followed.journey.is_some();
    let teller = Teller { network, has_moved_on, own: Wire::at(network, followed.before), pair };
    let mut sentences = Vec::new();
    if let Some(journey) = &followed.knocked_out {
        sentences.push(teller.knock_out(journey));
    }
    match network.now.progress {
        Progress::Waiting => sentences.push(teller.waiting()),
        Progress::Exchanging => sentences.push(teller.exchange()),
        Progress::Comparing | Progress::Finished => {
            sentences.push(teller.comparison(followed.after));
            if network.keys.is_some() {
                sentences.extend(teller.sequel(followed.after));
            }
        }
    }
    sentences
}

/// A value with all its digits.
pub fn exact(value: f64, element: ElementType) -> String {
    const AMPLE: Size = Size::new(1000.0, 20.0);
    match CellNumbers::fit(&[value], element, AMPLE) {
        Some(numbers) => numbers.text(value),
        None => words::value(value, f64::DIGITS as usize),
    }
}

struct Teller<'a> {
    network: &'a Network<'a>,
    /// Whether the winner has taken the place of a selected key.
    has_moved_on: bool,
    own: Wire,
    pair: Option<Pair>,
}

impl Teller<'_> {
    fn partner(&self) -> Option<Wire> {
        Some(Wire::at(self.network, self.pair?.other(self.own.place)))
    }

    fn key_name(&self, keys: RowKeys, element: Place) -> String {
        let key = exact(keys.key(element), self.network.study.input().element);
        format!("{key} (index {element})")
    }

    /// The key that a wire holds as the round begins.
    fn name(&self, wire: Wire) -> String {
        match self.network.keys.zip(wire.before) {
            Some((keys, element)) => self.key_name(keys, element),
            None => format!("the key at place {}", count(wire.place)),
        }
    }

    fn subject(&self) -> String {
        match self.network.keys {
            Some(_) if self.has_moved_on => format!("The winner, {},", self.name(self.own)),
            Some(_) => format!("Key {}", self.name(self.own)),
            None => format!("The key at place {}", count(self.own.place)),
        }
    }

    fn knock_out(&self, journey: &Journey) -> String {
        let Some(keys) = self.network.keys else { return String::new() };
        let name = self.key_name(keys, journey.element);
        let round = journey.places.len();
        let rival = match journey.fate {
            Fate::KnockedOut { by: Some(by) } => {
                format!(", after meeting {}", self.key_name(keys, by))
            }
            _ => String::new(),
        };
        format!("The selected key, {name}, was knocked out in round {round}{rival}.")
    }

    fn waiting(&self) -> String {
        let round = self.network.now.round + 1;
        let next = match self.partner() {
            Some(partner) => format!("meet {}", self.name(partner)),
            None => "have no partner".into(),
        };
        let tile = self.own.sender;
        let whereabouts = match self.network.copied_from(self.own.place) {
            Some(original) if original == tile => format!("is copied within {tile}"),
            Some(original) => format!("is copied from {original} to {tile}"),
            None => format!("is on {tile}"),
        };
        format!("{} {whereabouts}. In round {round} it will {next}.", self.subject())
    }

    fn exchange(&self) -> String {
        let subject = self.subject();
        let Wire { sender, tile, .. } = self.own;
        let way = if self.own.is_sent() {
            format!("is sent from {sender} to {tile}")
        } else {
            format!("stays on {tile}")
        };
        let Some(partner) = self.partner() else {
            return format!("{subject} {way}. It has no partner in this round.");
        };
        let whence = if partner.is_sent() {
            format!("comes from {}", partner.sender)
        } else {
            "is there already".into()
        };
        format!("{subject} {way} to meet {}, which {whence}.", self.name(partner))
    }

    fn comparison(&self, after: Place) -> String {
        let subject = self.subject();
        let Wire { place, tile, .. } = self.own;
        let (Some(pair), Some(partner)) = (self.pair, self.partner()) else {
            return format!("{subject} has no partner in this round, and waits on {tile}.");
        };
        let rival = self.name(partner);
        let (Some(keys), Some(own), Some(other)) =
            (self.network.keys, self.own.before, partner.before)
        else {
            let larger = count(pair.larger());
            return format!(
                "{subject} meets {rival} on {tile}. The larger goes to place {larger}."
            );
        };
        let verdict = self.verdict(keys.key(own), keys.key(other));
        let outcome = if after == place {
            format!("They do not swap, so it stays at place {}", count(place))
        } else {
            format!("They swap, so it moves from place {} to {}", count(place), count(after))
        };
        format!("{subject} meets {rival} on {tile}, and {verdict}. {outcome}.")
    }

    fn verdict(&self, own: f64, other: f64) -> String {
        if own == other {
            let is_broken =
                matches!(self.network.this_round().ties, Ties::ByValue | Ties::ByValueReversed);
            return match self.network.carry() {
                Carry::Indices if is_broken => "their indices break the tie".into(),
                Carry::Values if is_broken => "what they carry breaks the tie".into(),
                _ => "they tie".into(),
            };
        }
        let is_larger = own > other;
        let size = if is_larger { "larger" } else { "smaller" };
        if !self.network.discards() {
            format!("is the {size}")
        } else if is_larger == self.network.ranking.largest {
            format!("wins as the {size}")
        } else {
            format!("loses as the {size}")
        }
    }

    /// What becomes of the key once it has been compared, if that is worth a sentence.
    fn sequel(&self, after: Place) -> Option<String> {
        let round = self.network.this_round();
        let Some(survivor) = round.survivor(after) else {
            return Some("Then it is discarded.".into());
        };
        if self.network.now.round.0 + 1 == self.network.rounds.len() {
            Some(format!("It ends at place {} of the result.", count(survivor)))
        } else if survivor != after {
            Some(format!("It survives, and closes up to place {}.", count(survivor)))
        } else if round.discard != Discard::Nothing {
            Some("It survives the discard.".into())
        } else {
            None
        }
    }
}
