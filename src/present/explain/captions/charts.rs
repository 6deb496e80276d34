//! The findings of the charts of memory, traffic and messages, and their labels.

use super::Caption;
use crate::core::cost::{Footprint, Inbox, MemoryUse, Peak, Verdict};
use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Tile};
use crate::core::program::ConvStages;
use crate::core::study::Study;
use crate::core::thresholds::{PlannerOptions, Threshold};
use crate::core::words::{self, count, plural};
use crate::present::explain::{Text, part_name, text};
use itertools::Itertools;
use std::ops::Range;

pub const TILE: &str = "tile";
pub const STEP: &str = "step";
pub const EVERY_TILE: &str = "Every tile";
pub const TRAFFIC: &str = "Who sends to whom";
pub const SENDER: &str = "sending tile";
pub const RECEIVER: &str = "receiving tile";
pub const MESSAGES: &str = "Messages per tile";
pub const GUESSES: &str = "PopLibs guesses from the depth alone";
pub const COUNTED: &str = "this plan, counted";

pub fn memory(footprint: &Footprint) -> Caption {
    let Peak { tile, step, bytes } = footprint.worst;
    let available = footprint.available();
    let headline = match footprint.verdict() {
        Verdict::Over => {
            format!("The fullest tile needs ≈{}, and has {}", bytes.short(), available.short())
        }
        Verdict::Fits | Verdict::Tight => {
            format!("The fullest tile uses ≈{} of its {}", bytes.short(), available.short())
        }
    };
    let chief = footprint.breakdown(tile, step).into_iter().max_by_key(|&(_, bytes)| bytes);
    let chief = chief.map_or("", |(part, _)| part_name(part));
    let reserved = match footprint.target.reserved {
        Bytes(0) => String::new(),
        reserved => format!(" Another {} is reserved.", reserved.short()),
    };
    let why = text![
        "That is ",
        Text::tile_at(tile, step),
        " in ",
        step,
        format!(", when it holds chiefly {chief}.{reserved}")
    ];
    Caption { headline, why }
}

/// How to read the chart of every tile, in which each bar stands for so many.
pub fn at_their_peaks(tiles_each: usize) -> String {
    match tiles_each {
        1 => "each at its own peak".into(),
        _ => format!("at their peaks; a bar is the fullest of {}", plural(tiles_each, "tile")),
    }
}

pub fn fullest(tile: Tile) -> String {
    format!("The fullest, {tile}")
}

/// How to read the chart of every step, in which each bar stands for so many.
pub fn step_by_step(steps_each: usize) -> String {
    match steps_each {
        1 => "step by step".into(),
        _ => format!("sampled at one step in {}", count(steps_each)),
    }
}

/// `parts` are in the order in which they are to be listed.
pub fn memory_tip(tile: Tile, step: StepNumber, parts: &[(MemoryUse, Bytes)]) -> String {
    let total: Bytes = parts.iter().map(|&(_, bytes)| bytes).sum();
    let amount = |&(part, bytes): &(MemoryUse, Bytes)| {
        let mark = if part.is_estimate() { "≈" } else { "" };
        format!("; {mark}{} {}", bytes.short(), part_name(part))
    };
    format!("{tile} at step {step}: ≈{total}{}", parts.iter().rev().map(amount).join(""))
}

pub fn limit(footprint: &Footprint) -> String {
    format!("limit, {}", footprint.available().short())
}

pub fn tight(footprint: &Footprint) -> String {
    format!("tight from {}", footprint.safe().short())
}

pub fn traffic(study: &Study) -> Caption {
    let total = study.cost.exchanged();
    if total == Bytes(0) {
        let why = "Every tile already holds all that it works on.".into();
        return Caption { headline: "Nothing is exchanged".into(), why };
    }
    let mut why = Text::default();
    if let Some((step, cost)) =
        study.cost.numbered_steps().rev().max_by_key(|(_, cost)| cost.traffic.total)
    {
        why += text!["The most, ", cost.traffic.total.short(), ", is sent in ", step, "."];
    }
    if study.program.target.has_several_ipus() {
        let crossing = study.cost.exchanged_between_ipus().short();
        why += format!(" What lies outside the boxes, {crossing} in all, crosses between IPUs.");
    }
    Caption { headline: format!("Tiles send each other {} in all", total.short()), why }
}

/// How to read the traffic, whose cells stand for blocks of so many tiles, and hold so many bytes.
pub fn shading(tiles_each: usize, least: Bytes, most: Bytes) -> String {
    let blocks =
        if tiles_each > 1 { format!("blocks of {tiles_each} tiles; ") } else { String::new() };
    if least == most {
        return format!("{blocks}each cell is {}", most.short());
    }
    format!(
        "{blocks}a stronger colour is more, from {} to {} on a log scale",
        least.short(),
        most.short()
    )
}

pub fn traffic_tip(bytes: Bytes, senders: &Range<usize>, receivers: &Range<usize>) -> String {
    let name = |tiles: &Range<usize>| {
        format!("{} {}", if tiles.len() == 1 { "tile" } else { "tiles" }, words::range(tiles))
    };
    format!("{bytes} from {} to {}", name(senders), name(receivers))
}

pub fn no_convolution() -> Caption {
    let why = "This chart is for a convolution that has partials to add up.".into();
    Caption { headline: "There are no messages to compare".into(), why }
}

pub fn messages(stages: &ConvStages, planner: PlannerOptions, inbox: Inbox) -> Caption {
    let depth = count(stages.depths[0]);
    let why = if stages.multi_stage {
        let two = planner.get(Threshold::ConvTwoStageDepth);
        let three = planner.get(Threshold::ConvThreeStageDepth);
        format!(
            "The depth is {depth}. PopLibs takes two stages from a depth of {two}, and three from {three}."
        )
    } else {
        format!("The depth is {depth}, and one stage was asked for.")
    };
    let received = plural(inbox.messages, "message");
    let headline =
        format!("With {}, the busiest tile receives {received}", plural(stages.count(), "stage"));
    Caption { headline, why: why.into() }
}

/// The name, the figure and the tip of PopLibs' guess for some number of stages.
pub fn guess(stages: usize, messages: f64) -> [String; 3] {
    let name = plural(stages, "stage");
    let figure = format!("≈{}", words::value(messages, 3));
    let tip = format!("With {name}, PopLibs guesses {figure} for each tile");
    [format!("{name}, guessed"), figure, tip]
}

pub fn inbox_tip(Inbox { tile, messages, senders }: Inbox) -> String {
    let received = plural(messages, "message");
    format!("In this plan {tile} receives the most: {received}, from {}", plural(senders, "tile"))
}
