//! The rewrites, in the order in which they are tried. Most build on the best candidates so far.

mod calls;
mod each_part;
mod outputs;
mod relayout;
mod settings;
mod shares;
mod tiles;

use super::change::Changes;
use super::trials::Trials;

/// Proposes candidates, given those that have been planned.
pub type Rewrite = fn(&Trials) -> Vec<Changes>;

/// The rewrites that change only the layouts and the outputs within one part of a workload.
const OF_A_PART: [Rewrite; 8] = [
    relayout::without_copies,
    relayout::created,
    outputs::of_all,
    outputs::of_one::<0>,
    outputs::of_one::<1>,
    outputs::of_one::<2>,
    outputs::of_one::<3>,
    relayout::copied,
];

pub fn all() -> Vec<Rewrite> {
    let before: [Rewrite; 3] = [calls::regrouped, tiles::with_new_layout, |trials| {
        each_part::searched_alone(trials, &OF_A_PART)
    }];
    let after: [Rewrite; 11] = [
        calls::regrouped,
        outputs::of_regrouped,
        tiles::fewer,
        // Each pass adds one setting to the best so far.
        settings::changed,
        settings::changed,
        settings::changed,
        shares::copied_there,
        shares::without_one_line,
        shares::line_by_line,
        // Those may have changed the shortlist, so its figures are asked for again.
        shares::copied_there,
        shares::line_by_line,
    ];
    [&before[..], &OF_A_PART, &after].concat()
}
