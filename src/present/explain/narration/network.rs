//! The captions of a network's steps.

use super::{Caption, crossing};
use crate::core::cost::StepCost;
use crate::core::index::StepNumber;
use crate::core::program::{Program, Swap};
use crate::core::words::{count, plural};
use crate::present::explain::phrases::tiles_do;

pub fn rearranging(program: &Program, number: StepNumber, cost: &StepCost) -> Caption {
    let round = round_number(program, number);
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
    Caption { heading: "Rearrange", what: what + &crossing::share(program.target, cost) }
}

pub fn comparing(program: &Program, number: StepNumber, swap: &Swap) -> Caption {
    let arrangement = swap.round.arrangement;
    let batch = program.batch();
    let mut what = format!(
        "Round {} of {}: {} {} of keys, {} apart.",
        round_number(program, number),
        program.swaps().count(),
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
    Caption { heading: "Compare and swap", what }
}

/// The round that a step makes or prepares, counted from 1.
fn round_number(program: &Program, step: StepNumber) -> usize {
    program.swaps().take_while(|&(round, _)| round < step).count() + 1
}
