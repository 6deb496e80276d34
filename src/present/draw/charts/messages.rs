//! The messages per tile that a convolution's planner guesses at, beside those that really arrive.

use super::bar_rows::{self, BarRow, Segment};
use crate::core::ipu::Tile;
use crate::core::program::{ConvDecision, Decision, Routine, StepReason, TransferStats};
use crate::core::study::Selection;
use crate::core::thresholds::Threshold;
use crate::core::words::{self, count, plural};
use crate::present::draw::Subject;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::explain::Jump;
use itertools::Itertools;
use kurbo::Rect;
use std::cmp::Reverse;
use std::collections::HashSet;

pub fn draw(builder: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let theme = builder.theme;
    let recorded = subject.study.routine.decisions().find_map(|decision| match decision {
        Decision::Conv(ConvDecision::Stages(stages)) => Some(stages),
        _ => None,
    });
    let Some(recorded) = recorded else {
        return builder
            .notice(area, "This chart is for a convolution that has partials to add up.");
    };
    let depth = recorded.depths[0];
    let planner = subject.study.routine.planner;
    let two_from = planner.get(Threshold::ConvTwoStageDepth);
    let three_from = planner.get(Threshold::ConvThreeStageDepth);
    let chosen = recorded.count();
    let rule = if recorded.multi_stage {
        format!("depth {}: two stages from {two_from}, three from {three_from}", count(depth))
    } else {
        format!("depth {}: one stage was asked for", count(depth))
    };
    builder.heading(&mut area, "Messages per tile", &[rule, format!("depth {}", count(depth))]);
    builder.legend_below(
        &mut area,
        &[
            Key::Swatch(theme.sync, "PopLibs' own guess, from the depth alone".into()),
            Key::Swatch(theme.exchange, "counted: the most that a tile receives".into()),
        ],
    );

    let mut rows = Vec::new();
    for (stages, guess) in (1..).zip(recorded.guessed_messages.map(f64::from)) {
        let name = plural(stages, "stage");
        let figure = format!("≈{}", words::value(guess, 3));
        rows.push(BarRow {
            tip: format!("With {name}, PopLibs guesses {figure} for each tile"),
            names: vec![format!("{name}, guessed"), name.clone()],
            segments: vec![Segment { length: guess, colour: theme.sync }],
            figure,
            jump: None,
            is_marked: stages == chosen,
        });
        if stages == chosen {
            let Inbox { tile, messages, senders } = fullest_inbox(&subject.study.routine);
            rows.push(BarRow {
                tip: format!(
                    "In this plan {tile} receives the most: {}, from {}",
                    plural(messages, "message"),
                    plural(senders, "tile")
                ),
                names: vec!["this plan, counted".into(), "this plan".into()],
                segments: vec![Segment { length: messages as f64, colour: theme.exchange }],
                figure: count(messages),
                jump: Some(Jump::select(Selection::Tile(tile))),
                is_marked: true,
            });
        }
    }
    bar_rows::draw(builder, area, &rows);
}

/// What a tile receives over the whole sum, leaving out any copy that comes first.
struct Inbox {
    tile: Tile,
    messages: u64,
    senders: usize,
}

/// That of the lowest tile with most messages.
fn fullest_inbox(routine: &Routine) -> Inbox {
    let mut received = vec![0; routine.target.tiles];
    for_each_sent(routine, |stats| received[stats.to.index()] += u64::from(stats.messages));
    let tile = Tile::new(received.iter().position_min_by_key(|&&sum| Reverse(sum)).unwrap_or(0));
    let mut senders = HashSet::new();
    for_each_sent(routine, |stats| {
        if stats.to == tile {
            senders.insert(stats.from);
        }
    });
    Inbox { tile, messages: received[tile.index()], senders: senders.len() }
}

fn for_each_sent(routine: &Routine, mut visit: impl FnMut(&TransferStats)) {
    for step in routine.steps.iter().filter(|step| step.reason != StepReason::CopyBetweenTiles) {
        routine.for_each_transfer_stats(&step.action, |stats| {
            if stats.from != stats.to {
                visit(stats);
            }
        });
    }
}
