//! Outputs to give to reductions. PopLibs finishes each output on the tile that holds it, so an
//! output that is spread more thinly than its own shares out the last stage.

use crate::core::index::OperationIndex;
use crate::core::scenario::{Call, Operation};
use crate::present::advise::search::change::Changes;
use crate::present::advise::search::spread::OutputSpread;
use crate::present::advise::search::trials::{Trial, Trials};
use itertools::{Itertools, iproduct};

use super::relayout::worth_copying_into;

/// Each kind of output, given to every reduction.
pub fn of_all(trials: &Trials) -> Vec<Changes> {
    let base = trials.base;
    // The separate calls of several tensors were given outputs as each tensor was searched.
    if base.tensors.len() > 1 && !base.calls.iter().any(Call::is_many) {
        return Vec::new();
    }
    each_spread(trials, starting_points(trials), |_| true)
}

/// Each kind of output, given to one of a tensor's reductions, where they differ in shape.
pub fn of_one<const OPERATION: usize>(trials: &Trials) -> Vec<Changes> {
    let base = trials.base;
    let shape = |(_, operation): (_, Operation)| operation.result(base).shape;
    if base.tensors.len() > 1 || base.operations().map(shape).all_equal() {
        return Vec::new();
    }
    each_spread(trials, starting_points(trials), |operation| operation.0 == OPERATION)
}

/// Each kind of output again, where the calls have changed since the outputs were chosen.
pub fn of_regrouped(trials: &Trials) -> Vec<Changes> {
    let regrouped = trials.leaders().filter(|leader| leader.changes.regrouping().is_some());
    each_spread(trials, regrouped.collect(), |_| true)
}

/// The leaders, and the layout that is likeliest to be copied into.
fn starting_points<'a>(trials: &'a Trials) -> Vec<&'a Trial> {
    trials.leaders().chain(worth_copying_into(trials).into_iter().take(1)).collect()
}

fn each_spread(
    trials: &Trials,
    starts: Vec<&Trial>,
    is_chosen: impl Fn(OperationIndex) -> bool,
) -> Vec<Changes> {
    let give = |(start, spread): (&Trial, OutputSpread)| {
        spread.given_to(trials.base, &start.changes, &is_chosen)
    };
    iproduct!(starts, OutputSpread::usual()).map(give).collect()
}
