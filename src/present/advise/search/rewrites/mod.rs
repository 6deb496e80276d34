//! The rewrites, in the order in which they are tried. Most build on the best candidates so far.

mod calls;
pub mod each_part;
mod outputs;
mod relayout;
mod settings;
mod shares;
mod tiles;
mod two_calls;

use super::change::Changes;
use super::original::Original;
use super::trials::Trials;

/// Proposes candidates, given those that have been planned.
pub type Rewrite = fn(&Trials) -> Vec<Changes>;

/// The rewrites that need no more than one part of a workload.
const WITHIN_A_PART: [Rewrite; 10] = [
    relayout::without_copies,
    two_calls::of_deep_reductions,
    relayout::created,
    outputs::of_all,
    outputs::of_one::<0>,
    outputs::of_one::<1>,
    outputs::of_one::<2>,
    outputs::of_one::<3>,
    settings::not_in_place,
    relayout::copied,
];

/// The rewrites that change every call, and so write every layer out.
const OF_ALL_CALLS: [Rewrite; 3] = [calls::regrouped, outputs::of_regrouped, tiles::fewer];

const LAST: [Rewrite; 4] = [
    // Each pass adds one setting to the best so far.
    settings::changed,
    settings::changed,
    settings::changed,
    calls::batch_in_parts,
];

const OF_THE_SHORTLIST: [Rewrite; 5] = [
    shares::copied_there,
    shares::without_one_line,
    shares::line_by_line,
    // Those may have changed the shortlist, so its figures are asked for again.
    shares::copied_there,
    shares::line_by_line,
];

/// The rewrites for a workload whose parts, if it has several, have already been searched alone.
pub fn all(original: &Original) -> Vec<Rewrite> {
    let has_room = original.can_open_every_layer();
    let first: [Rewrite; 2] = [calls::regrouped, tiles::with_new_layout];
    let lists: [(bool, &[Rewrite]); 5] = [
        (has_room, &first),
        (!original.is_model, &WITHIN_A_PART),
        (has_room, &OF_ALL_CALLS),
        (true, &LAST),
        (true, &OF_THE_SHORTLIST),
    ];
    lists.into_iter().filter(|&(applies, _)| applies).flat_map(|(_, list)| list).copied().collect()
}

fn of_a_part() -> Vec<Rewrite> {
    [&WITHIN_A_PART[..], &[shares::without_one_line, shares::line_by_line]].concat()
}
