//! Looks for changes that make a workload faster.
//!
//! The search is one loop over a list of rewrites. Each rewrite looks at the candidates that have
//! been planned so far and proposes some more, and the loop plans them. So every figure that is
//! shown comes from a plan, and the advice is the same on any number of cores.

mod apply;
mod axes;
pub(super) mod batch;
mod change;
mod instructions;
mod judge;
mod layouts;
mod original;
mod parts;
mod places;
mod rewrites;
mod shortlist;
mod spread;
mod suggestion;
mod trials;
mod wording;

#[cfg(feature = "internals")]
pub use change::Demand;
pub(super) use judge::judge;
pub use suggestion::{Advice, Suggestion};
pub use trials::Freedom;

use crate::core::study::Study;
use judge::Score;
use original::Original;
use rewrites::each_part;
use trials::Trials;

/// What a search says while it runs.
pub enum News<'a> {
    /// The fraction that is done.
    Progress(f32),
    /// The suggestions so far, whenever they have changed.
    Found(&'a Advice),
}

/// Each suggestion fits without being tight. It is estimated to be clearly faster too, unless the
/// workload itself does not fit.
pub fn search(study: &Study, freedom: Freedom, listener: &mut dyn FnMut(News)) -> Advice {
    let original = Original::of(&study.workload);
    let mut trials = Trials::new(&original, Score::of(study), freedom);
    let mut advice = Advice::of(&trials);
    let rewrites = rewrites::all(&original);

    // Each kind of part is a search of its own, and the rewrites of the whole are one more.
    let kinds = each_part::kinds_to_search(&trials).len() as f32;
    let progress = |searches: f32| News::Progress(searches / (kinds + 1.0));
    let mut searched = 0.0;
    trials.plan(each_part::searched_alone(&trials, &mut || {
        searched += 1.0;
        listener(progress(searched));
    }));

    for (done, rewrite) in rewrites.iter().enumerate() {
        trials.plan(rewrite(&trials));
        let latest = Advice::of(&trials);
        if latest != advice {
            advice = latest;
            listener(News::Found(&advice));
        }
        listener(progress(kinds + (done + 1) as f32 / rewrites.len() as f32));
    }
    advice
}
