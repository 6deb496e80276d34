//! Plans the variants of the shortlisted candidates that their figures are taken from. A variant
//! that turns out better takes the candidate's place.

use crate::present::advise::search::change::Changes;
use crate::present::advise::search::shortlist;
use crate::present::advise::search::trials::Trials;
use crate::present::advise::search::wording::{ChangeLine, is_told_by_kind, lines, running_totals};

/// Each layout to create, with the tensor copied there instead.
pub fn copied_there(trials: &Trials) -> Vec<Changes> {
    shortlist::created(trials).iter().map(|trial| trial.changes.by_copying(trials.base)).collect()
}

/// Each suggestion without one of its lines, so that none asks for a change that gains nothing.
pub fn without_one_line(trials: &Trials) -> Vec<Changes> {
    let mut candidates = Vec::new();
    for lines in shortlisted_lines(trials) {
        for left_out in 0..lines.len() {
            let others = lines[..left_out].iter().chain(&lines[left_out + 1..]);
            candidates
                .push(Changes::new(trials.base, others.flat_map(|line| line.changes.clone())));
        }
    }
    candidates
}

/// Each suggestion as far as each of its lines, which gives that line's share of the gain.
pub fn line_by_line(trials: &Trials) -> Vec<Changes> {
    shortlisted_lines(trials).iter().flat_map(|lines| running_totals(trials.base, lines)).collect()
}

fn shortlisted_lines(trials: &Trials) -> Vec<Vec<ChangeLine>> {
    let shortlisted = shortlist::drop_in(trials).into_iter().chain(shortlist::created(trials));
    // The shares of a model's kinds of layer all come from the suggestion's own plan.
    let by_line = shortlisted.filter(|trial| !is_told_by_kind(trials.original, &trial.changes));
    by_line.map(|trial| lines(trials.base, &trial.changes)).collect()
}
