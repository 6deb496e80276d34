//! The captions of a network's steps.

use super::{Sentence, crossing};
use crate::core::cost::StepCost;
use crate::core::index::StepNumber;
use crate::core::program::{Routine, Swap};
use crate::core::words::{count, plural};
use crate::present::explain::phrases::tiles_do;

pub fn rearranging(routine: &Routine, number: StepNumber, cost: &StepCost) -> Sentence {
    let round = round_number(routine, number);
    let traffic = &cost.traffic;
    let what = if traffic.total.0 == 0 {
        format!(
            "Every pair of round {round} is already on the tile that compares it, so nothing is \
             sent."
        )
    } else {
        format!(
            "{} {} to {}, so that every pair of round {round} lies on the tile that compares it.",
            tiles_do(traffic.senders(), "send"),
            traffic.total,
            plural(traffic.receivers(), "tile")
        )
    };
    Sentence { heading: "Rearrange", what: what + &crossing::share(routine.target, cost) }
}

pub fn comparing(routine: &Routine, number: StepNumber, swap: &Swap) -> Sentence {
    let arrangement = swap.round.arrangement;
    let batch = routine.batch();
    let mut what = format!(
        "Round {} of {}: {} {} of keys, {} apart.",
        round_number(routine, number),
        routine.swaps().count(),
        tiles_do(arrangement.comparing_tiles().len(), "compare"),
        plural(arrangement.comparisons(), "pair"),
        count(arrangement.distance / batch)
    );
    let survivors = swap.round.discard.survivors(arrangement.live);
    let discarded = arrangement.live - survivors;
    if discarded > 0 {
        let are = if discarded == 1 { "is" } else { "are" };
        what += &format!(" Then {} {are} discarded", plural(discarded, "key"));
        what += &if batch == 1 {
            format!(", leaving {}.", count(survivors))
        } else {
            format!(": {} per row, leaving {}.", count(discarded / batch), count(survivors / batch))
        };
    }
    Sentence { heading: "Compare and swap", what }
}

/// The round that a step makes or prepares, counted from 1.
fn round_number(routine: &Routine, step: StepNumber) -> usize {
    routine.swaps().take_while(|&(round, _)| round < step).count() + 1
}
