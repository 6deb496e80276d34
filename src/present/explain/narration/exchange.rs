//! The caption of an exchange in a reduction or a copy.

use super::compute::StageOutcome;
use super::{Sentence, crossing};
use crate::core::cost::StepCost;
use crate::core::program::{Fetched, Routine, Spread, Step, StepReason};
use crate::core::words::plural;
use crate::present::explain::phrases::{spread, tiles_do};

pub fn caption(routine: &Routine, step: &Step, cost: &StepCost) -> Sentence {
    let progress = StageOutcome::of(routine, step.stage);
    let operands = progress.as_ref().map_or("inputs", |_| "partials");
    let cargo = match step.reason {
        StepReason::Fetch(Fetched::Operands) => operands.into(),
        StepReason::Fetch(Fetched::OldOutputs) => "old outputs".into(),
        StepReason::Fetch(Fetched::Both) => format!("{operands} and old outputs"),
        StepReason::CopyBetweenTiles => "the input".into(),
        _ => "finished outputs".into(),
    };
    let mut what = format!(
        "{} {} of {cargo} to {}.",
        tiles_do(cost.traffic.senders(), "send"),
        cost.traffic.total,
        receivers(routine, step)
    );
    what += &crossing::share(routine.target, cost);
    if let StepReason::Fetch(Fetched::Operands | Fetched::Both) = step.reason
        && let Some(StageOutcome { output, before, after }) = progress
    {
        what += &format!(" This stage will take {output} from {before} to {after}.");
    }
    Sentence { heading: "Exchange", what }
}

/// `tile 0`, or `31 tiles, each receiving from 11–12 tiles`.
fn receivers(routine: &Routine, step: &Step) -> String {
    // A tile step has one set of figures for each pair of tiles, and no pair is in two.
    let mut senders = vec![0; routine.target.tiles];
    routine.for_each_transfer_stats(&step.action, |stats| {
        if stats.from != stats.to {
            senders[stats.to.index()] += 1;
        }
    });
    let by_tile = routine.target.each_tile().zip(senders);
    let receivers: Vec<_> = by_tile.filter(|&(_, senders)| senders > 0).collect();
    if let [(tile, _)] = receivers[..] {
        return tile.to_string();
    }
    let tiles = plural(receivers.len(), "tile");
    match Spread::of(receivers.iter().map(|&(_, senders)| senders)) {
        Some(senders) => format!("{tiles}, each receiving from {}", spread(senders, "tile")),
        None => tiles,
    }
}
