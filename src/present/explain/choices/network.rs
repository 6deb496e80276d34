//! The choices behind a bitonic network, and what each round achieves.

use super::Choice;
use crate::core::program::{NetworkDecision, NetworkJob, RoundFigures};
use crate::core::words::{count, plural};
use crate::present::explain::phrases::{per_row, the_best};

pub fn choice(decision: NetworkDecision, batch: usize) -> Choice {
    match decision {
        NetworkDecision::EmptyResult { n, k } => no_network(n, k).so("The result has no elements."),
        NetworkDecision::OnlyCopy { n, k } => no_network(n, k)
            .so("Every key is kept and none needs ordering, so the result is a copy."),
        NetworkDecision::CompareAsFloats => Choice::by_rule(
            "Compare-and-swap works on 4-byte values",
        )
        .so("The compare-and-swap vertex works only on 4-byte values, so halves go through the \
                 network as floats."),
        NetworkDecision::SecondPass => Choice::by_rule(
            "Sort a stable result again if its ties would come out reversed",
        )
        .so("To keep the earliest of any equal keys, the first pass must leave them in reverse \
                 order. So PopLibs sorts the result again, whether or not any are equal."),
        NetworkDecision::Round(figures) => round(figures, batch),
    }
}

fn no_network(n: usize, k: usize) -> Choice {
    let rule = "A network is needed only if something must be chosen or ordered";
    Choice::by_rule(rule).count("n", n).count("k", k)
}

fn round(round: RoundFigures, batch: usize) -> Choice {
    let rule = match round.job {
        NetworkJob::Build { .. } if round.is_first_of_phase => {
            "Double sorted runs until they cover k"
        }
        NetworkJob::Merge => "Merge pairs of runs and keep the better half",
        NetworkJob::Build { .. } | NetworkJob::Resort => {
            "Sort a bitonic run by halving the distance"
        }
    };
    let mut outcome = achievement(round);
    if round.trimmed > 0 {
        outcome += &format!(
            " After it, {}{} can no longer be {}{}.",
            plural(round.trimmed, "key"),
            per_row(batch),
            if round.k > 1 { "among " } else { "" },
            the_best(round.k, round.largest)
        );
    }
    let sitting_out = round.live - round.active;
    if sitting_out > 0 {
        let of_each_row = if batch > 1 { " of each row" } else { "" };
        let they_sit = match sitting_out {
            1 => format!("The last key{of_each_row} sits"),
            _ => format!("The last {} keys{of_each_row} sit", count(sitting_out)),
        };
        outcome += &format!(" {they_sit} out, and will catch up when longer runs are built.");
    }
    Choice::by_rule(rule)
        .count("k", round.k)
        .count("run length", round.full_run)
        .count("live keys per row", round.live)
        .count("active keys per row", round.active)
        .count("distance", round.distance)
        .so(outcome)
}

fn achievement(round: RoundFigures) -> String {
    let better = if round.largest { "larger" } else { "smaller" };
    let distance = count(round.distance);
    match round.job {
        NetworkJob::Merge if round.distance == 1 => format!(
            "Comparing neighbours leaves the {better} key first, so the second is discarded."
        ),
        NetworkJob::Merge => format!(
            "Comparing across two opposite runs of up to {distance} leaves the {better} keys in \
             the first, so the second is discarded."
        ),
        NetworkJob::Build { .. } if round.is_first_of_phase && round.distance == 1 => {
            "Comparing neighbours makes each pair a sorted run.".into()
        }
        NetworkJob::Build { .. } if round.is_first_of_phase => format!(
            "Two neighbouring runs of up to {distance} face opposite ways, so together they are \
             bitonic. Comparing across them parts the low keys from the high ones."
        ),
        _ if round.distance == 1 => {
            "Only neighbours can still be out of order, so comparing them finishes each run.".into()
        }
        _ => format!(
            "Each block of up to {} is bitonic: read as a ring, it rises and falls at most once. \
             So comparing its halves parts its low keys from its high ones.",
            count(2 * round.distance)
        ),
    }
}
