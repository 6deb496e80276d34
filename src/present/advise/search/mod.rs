//! Looks for changes that make a workload faster.
//!
//! The search is one loop over a list of rewrites. Each rewrite looks at the candidates that have
//! been planned so far and proposes some more, and the loop plans them. So every figure that is
//! shown comes from a plan, and the advice is the same on any number of cores.

mod axes;
mod change;
mod judge;
mod layouts;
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
use trials::Trials;

/// What a search says while it runs.
pub enum News<'a> {
    /// The fraction that is done.
    Progress(f32),
    /// The suggestions so far, whenever they have changed.
    Found(&'a Advice),
}

/// Each suggestion fits without being tight, and is estimated to be clearly faster.
pub fn search(study: &Study, freedom: Freedom, listener: &mut dyn FnMut(News)) -> Advice {
    let written = study.workload.without_values();
    let base = change::written_out(&written);
    let mut trials = Trials::new(&base, Score::of(study), freedom);
    let mut advice = Advice::of(&written, &trials);
    let rewrites = rewrites::all();
    for (done, rewrite) in rewrites.iter().enumerate() {
        trials.plan(rewrite(&trials));
        let latest = Advice::of(&written, &trials);
        if latest != advice {
            advice = latest;
            listener(News::Found(&advice));
        }
        listener(News::Progress((done + 1) as f32 / rewrites.len() as f32));
    }
    advice
}
