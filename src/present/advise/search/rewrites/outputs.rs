//! Outputs to give to reductions. PopLibs finishes each output on the tile that holds it, so an
//! output that is spread more thinly than its own shares out the last stage.

use crate::core::index::OperationIndex;
use crate::present::advise::search::change::Changes;
use crate::present::advise::search::spread::OutputSpread;
use crate::present::advise::search::trials::{Trial, Trials};
use itertools::{Itertools, iproduct};

use super::relayout::worth_copying_into;

/// Each kind of output, given to every reduction.
pub fn of_all(trials: &Trials) -> Vec<Changes> {
    each_spread(trials, starting_points(trials), OutputSpread::usual(trials.base), |_| true)
}

/// The likeliest outputs, given to one of the reductions, where their results differ.
pub fn of_one<const REDUCTION: usize>(trials: &Trials) -> Vec<Changes> {
    let base = trials.base;
    let reductions = base.operations().filter(|(_, it)| it.reduce().is_some()).collect_vec();
    let results = reductions.iter().map(|(_, reduction)| reduction.result(base));
    let are_alike = results.map(|result| (result.shape, result.element)).all_equal();
    let Some(&(chosen, _)) = reductions.get(REDUCTION) else { return Vec::new() };
    if are_alike || base.call_of(chosen).is_many() || trials.original.has_several_parts() {
        return Vec::new();
    }
    each_spread(trials, starting_points(trials), OutputSpread::likeliest(base), |it| it == chosen)
}

/// The likeliest outputs again, where the calls have changed since the outputs were chosen.
pub fn of_regrouped(trials: &Trials) -> Vec<Changes> {
    let regrouped = trials.leaders().filter(|leader| leader.changes.regrouping().is_some());
    each_spread(trials, regrouped.collect(), OutputSpread::likeliest(trials.base), |_| true)
}

/// The leaders, and the layout that is likeliest to be copied into.
fn starting_points<'a>(trials: &'a Trials) -> Vec<&'a Trial> {
    trials.leaders().chain(worth_copying_into(trials).into_iter().take(1)).collect()
}

fn each_spread(
    trials: &Trials,
    starts: Vec<&Trial>,
    spreads: Vec<OutputSpread>,
    is_chosen: impl Fn(OperationIndex) -> bool,
) -> Vec<Changes> {
    let give = |(start, spread): (&Trial, OutputSpread)| {
        spread.given_to(trials.base, &start.changes, &is_chosen)
    };
    iproduct!(starts, spreads).map(give).collect()
}
