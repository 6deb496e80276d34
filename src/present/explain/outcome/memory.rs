//! Whether a plan fits.

use crate::core::cost::{DOUBTFUL, MemoryUse, NEVER_AVAILABLE, Peak, Shortage, Verdict};
use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Tile};
use crate::core::study::Study;
use crate::core::words::{self, count, plural};
use crate::present::explain::{Jump, JumpLink, Section, Text, text};
use std::cmp::Reverse;

/// Whether it fits, in a line, and then in full.
pub fn memory_verdict(study: &Study) -> (String, Text) {
    (verdict_line(study), verdict_detail(study))
}

/// Whether it fits, in few enough words for the page's bar. A shortage names the worst tile.
pub fn memory_verdict_briefly(Study { footprint, .. }: &Study) -> String {
    let tile = footprint.worst.tile;
    let others = match footprint.shortage {
        Some(Shortage { tiles: tiles @ 2.., .. }) => format!(" and {} more", count(tiles - 1)),
        _ => String::new(),
    };
    match footprint.verdict() {
        Verdict::Fits => "Fits in memory".into(),
        Verdict::Tight => format!("Tight on {tile}{others}"),
        Verdict::Over => format!("Does not fit on {tile}{others}"),
    }
}

/// Says that the plan is short of memory, if this is its worst tile.
pub fn tile_shortage(section: &mut Section, study: &Study, tile: Tile) {
    let footprint = &study.footprint;
    if footprint.shortage.is_some() && footprint.worst.tile == tile {
        section.heading(verdict_line(study) + ".");
        section.text(verdict_detail(study));
    }
}

pub fn part_name(part: MemoryUse) -> &'static str {
    match part {
        MemoryUse::Inputs => "inputs",
        MemoryUse::Partials => "partials",
        MemoryUse::Received => "received copies",
        MemoryUse::Outputs => "outputs",
        MemoryUse::VertexState => "vertex state",
        MemoryUse::ExchangeCode => "exchange code",
    }
}

/// Adds what one tile holds at a step.
pub fn tile_memory(section: &mut Section, study: &Study, tile: Tile, step: StepNumber) {
    let parts = parts_held(study, tile, step);
    let total: Bytes = parts.iter().map(|&(_, bytes)| bytes).sum();
    section.heading(format!("Memory: ≈{total}"));
    let row = |(part, bytes): (MemoryUse, Bytes)| {
        (vec![part_name(part).into(), format!("{}{}", mark(part), count(bytes.0))], None)
    };
    section.table(&["held for", "bytes"], parts.into_iter().map(row));
}

fn verdict_line(study: &Study) -> String {
    let footprint = &study.footprint;
    let Peak { tile, step, bytes } = footprint.worst;
    let when = format!("at {}", moment(step));
    let chiefly = match worst_parts(study).first() {
        Some(&(part, _)) => format!(", chiefly {}", part_name(part)),
        None => String::new(),
    };
    let Some(shortage) = footprint.shortage else {
        return format!("Fits: {tile} peaks at ≈{} {when}{chiefly}", bytes.short());
    };
    let available = footprint.available();
    let (verdict, state, worst) = if footprint.verdict() == Verdict::Over {
        let excess = bytes.beyond(available).short();
        ("Does not fit", "over", format!("is over by ≈{excess} {when}"))
    } else {
        let spare = available.beyond(bytes).short();
        ("Tight", "tight", format!("has only ≈{spare} to spare {when}"))
    };
    let Shortage { tiles, first_step, all_by } = shortage;
    let since = moment(first_step);
    if tiles == 1 {
        let earlier =
            if first_step < step { format!("; it is {state} from {since}") } else { String::new() };
        return format!("{verdict}: {tile} {worst}{chiefly}{earlier}");
    }
    let first = if first_step == all_by { "" } else { ", the first" };
    format!(
        "{verdict}: {} are {state}{first} from {since}; the worst, {tile}, {worst}{chiefly}",
        plural(tiles, "tile")
    )
}

fn verdict_detail(study: &Study) -> Text {
    let footprint = &study.footprint;
    let Peak { tile, step, bytes } = footprint.worst;
    let memory = study.program.target.chip.tile_memory();
    let when = JumpLink { label: moment(step), jump: Jump::step(step) };
    let holds = format!(" holds ≈{bytes} of its {memory}");
    let mut text = text!["At ", when, ", ", Text::tile_at(tile, step), holds];
    let parts = worst_parts(study);
    if !parts.is_empty() {
        let amount = |(part, bytes): (MemoryUse, Bytes)| {
            format!("{}{} {}", mark(part), bytes.short(), part_name(part))
        };
        text += format!(": {}", words::join(parts.into_iter().map(amount), ", "));
    }
    text += format!(
        ". About {} is never available, and a plan that needs the last {} KiB is tight, as vertex \
         code and alignment gaps may take it.",
        NEVER_AVAILABLE.short(),
        DOUBTFUL.0 / 1024
    );
    match study.program.target.reserved {
        Bytes(0) => text += " Nothing is reserved for the rest of your program.",
        reserved => text += format!(" The rest of your program is taken to hold {reserved}."),
    }
    if footprint.shortage.is_some() && footprint.verdict_if_freed() != footprint.verdict() {
        text += " The input has been read by then; if you do not need it again, mark it as freed.";
    }
    text
}

fn moment(step: StepNumber) -> String {
    if step == StepNumber::START { "the start".into() } else { format!("step {step}") }
}

fn mark(part: MemoryUse) -> &'static str {
    if part.is_estimate() { "≈" } else { "" }
}

fn parts_held(study: &Study, tile: Tile, step: StepNumber) -> Vec<(MemoryUse, Bytes)> {
    let parts = study.footprint.breakdown(tile, step);
    parts.into_iter().filter(|&(_, bytes)| bytes > Bytes(0)).collect()
}

/// What the worst tile holds at its peak, largest first.
fn worst_parts(study: &Study) -> Vec<(MemoryUse, Bytes)> {
    let Peak { tile, step, .. } = study.footprint.worst;
    let mut parts = parts_held(study, tile, step);
    parts.sort_by_key(|&(_, bytes)| Reverse(bytes));
    parts
}
