//! The choices in summing a convolution's partials.

use super::Choice;
use crate::core::program::{ConvDecision, ConvStages, Routine, StepReason, TransferStats};
use crate::core::thresholds::Threshold;
use crate::core::words::{self, count, plural};
use crate::present::explain::{Text, text};
use itertools::Itertools;
use std::cmp::Reverse;

pub fn choice(routine: &Routine, decision: &ConvDecision) -> Choice {
    match *decision {
        ConvDecision::NoDepth => Choice::by_rule("An empty sum is zero")
            .count("depth", 0)
            .so("There are no partials, so each output is zero."),
        ConvDecision::Stages(ref stages) => stage_count(routine, stages),
        ConvDecision::Grain { rows_in, rows_out, grain, tile_groups } => {
            Choice::by_rule("The grain is the channel group, rounded up to whole vectors")
                .count("rows in", rows_in)
                .count("rows out", rows_out)
                .count("grain", grain)
                .count("groups of tiles", tile_groups)
                .so(format!(
                    "Columns are dealt out in grains of {}, among the tiles that made their \
                     partials.",
                    count(grain)
                ))
        }
    }
}

fn stage_count(routine: &Routine, stages: &ConvStages) -> Choice {
    let depth = stages.depths[0];
    let planner = routine.planner;
    let two_from = planner.get(Threshold::ConvTwoStageDepth);
    let three_from = planner.get(Threshold::ConvThreeStageDepth);
    let a_depth = format!("A depth of {}", count(depth));
    let why = match stages.count() {
        _ if !stages.multi_stage => "Multi-stage reduction is off, so there is one stage".into(),
        1 => format!("{a_depth} is under {two_from}, so it gets one stage"),
        2 => format!("{a_depth} is from {two_from} to {}, so it gets two stages", three_from - 1),
        _ => format!("{a_depth} is at least {three_from}, so it gets three stages"),
    };
    let depths = words::join(stages.depths.iter().map(count), " → ");
    let guess_for = |count: usize| f64::from(stages.guessed_messages[count - 1]);
    let guess = guess_for(stages.count());
    let messages = if guess == 1.0 { "message" } else { "messages" };
    let beside_guess = format!(
        "{why} ({depths}). PopLibs' own guess, from the depth alone, is ≈{} {messages} per tile; \
         over this whole plan ",
        words::value(guess, 3)
    );
    let outcome = text![beside_guess, most_messages(routine), "."];

    let rule = format!(
        "Use two stages from depth {two_from} and three from {three_from}, to cut \
         the messages that each tile receives"
    );
    Choice::by_rule(rule)
        .set_by(Threshold::OF_CONVOLUTION)
        .count("depth", depth)
        .figure("guessed messages per tile in one stage", guess_for(1))
        .figure("in two", guess_for(2))
        .figure("in three", guess_for(3))
        .so(outcome)
}

/// The real count over all the stages, to set beside the guess.
fn most_messages(routine: &Routine) -> Text {
    let mut received = vec![0_u64; routine.target.tiles];
    for_each_exchanged(routine, |stats| received[stats.to.index()] += u64::from(stats.messages));
    let by_tile = routine.target.each_tile().zip(received);
    let Some((tile, most @ 1..)) = by_tile.min_by_key(|&(_, messages)| Reverse(messages)) else {
        return "no tile receives any".into();
    };
    let mut senders = Vec::new();
    for_each_exchanged(routine, |stats| {
        if stats.to == tile {
            senders.push(stats.from);
        }
    });
    let senders = plural(senders.iter().unique().count(), "tile");
    text![format!("the most is {}, which ", count(most)), tile, " receives from ", senders]
}

fn for_each_exchanged(routine: &Routine, mut visit: impl FnMut(&TransferStats)) {
    for step in routine.steps.iter().filter(|step| step.reason != StepReason::CopyBetweenTiles) {
        routine.for_each_transfer_stats(&step.action, |stats| {
            if stats.from != stats.to {
                visit(stats);
            }
        });
    }
}
