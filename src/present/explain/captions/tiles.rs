//! The labels of the map of tiles.

use super::cards;
use crate::core::cost::StepCost;
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::{Ipu, Target, Tile};
use crate::core::study::GroupStudy;
use crate::core::words::{count, counted, plural, range};
use crate::present::explain::BriefNumber;
use crate::present::explain::phrases::tiles_do;

pub const AFTER_COPY: &str = "After the copy";
pub const OVER: &str = "out of memory";
pub const TIGHT: &str = "memory is tight";

pub fn name(target: Target) -> &'static str {
    if target.has_several_ipus() { "The chips" } else { "The chip" }
}

/// What stands above one of several IPUs, from the fullest form to the shortest.
pub fn ipu(target: Target, ipu: Ipu, step: Option<&StepCost>) -> Vec<String> {
    let tiles = format!("{ipu}: tiles {}", range(&target.tiles_of(ipu)));
    let crossing = step.map(|cost| &cost.traffic.crossing).filter(|crossing| !crossing.is_empty());
    let Some(crossing) = crossing else { return vec![tiles, ipu.to_string()] };
    let (sent, received) = (crossing.sent(ipu), crossing.received(ipu));
    vec![
        format!("{tiles}; sends {sent} to other IPUs, and receives {received} from them"),
        format!("{ipu}: {} out, {} in", sent.short(), received.short()),
        ipu.to_string(),
    ]
}

/// How to read the map.
pub fn key(target: Target) -> String {
    match target.has_several_ipus() {
        true => format!("each block is an IPU of {}", plural(target.tiles_per_ipu(), "tile")),
        false => "each square is a tile".into(),
    }
}

/// What the tiles are doing in a step.
pub fn activity(study: &GroupStudy, step: StepNumber) -> String {
    let target = study.routine.target;
    let all = target.tiles;
    let key = key(target);
    let Some(cost) = study.cost.step(step) else {
        let holding = study.routine.inputs[0].mapping.tiles_used();
        return format!("{key}; {} the input", some_do(holding, all, "hold"));
    };
    let traffic = &cost.traffic;
    if traffic.messages == 0 {
        return format!("{key}; {}", some_do(cost.tiles_busy(), all, "work"));
    }
    if traffic.receivers() == 1 {
        return format!("{key}; {} to one", tiles_do(traffic.senders(), "send"));
    }
    if traffic.senders() == 1 {
        return format!("{key}; one sends to {}", count(traffic.receivers()));
    }
    format!("{key}; {} at once", some_do(traffic.receivers(), all, "receive"))
}

/// `1,392 of 1,472 work`, or `all 4 work`.
fn some_do(some: usize, all: usize, verb: &str) -> String {
    match some {
        1 => format!("1 of {} {verb}s", count(all)),
        _ if some == all => format!("all {} {verb}", count(all)),
        _ => format!("{} of {} {verb}", count(some), count(all)),
    }
}

/// What one tile does in a step.
pub fn doing(cost: &StepCost, tile: Tile) -> &'static str {
    cards::activity(cost, tile, "works").unwrap_or(cards::WAITS)
}

/// The followed value, on its way between tiles.
pub fn cargo(value: f64) -> String {
    BriefNumber::new(value).to_string()
}

pub fn holding_copy(tiles: usize) -> String {
    format!("{} the input", tiles_do(tiles, "hold"))
}

pub fn senders(tiles: usize) -> String {
    plural(tiles, "sender")
}

/// The tiles that send a receiver anything but the followed output's rows. In an update, that may be old outputs.
pub fn other_senders(tiles: usize, is_update: bool) -> String {
    if is_update {
        plural(tiles, "other sender")
    } else {
        format!("{} of other outputs", senders(tiles))
    }
}

pub fn receiver(tile: Tile) -> String {
    format!("{tile} receives")
}

pub fn holders(tiles: usize, output: SeenIndex) -> String {
    format!("{} values of output {output}", tiles_do(tiles, "hold"))
}

pub fn idle(tiles: usize) -> String {
    format!("{} idle", count(tiles))
}

pub fn working(tiles: usize) -> String {
    format!("{} working", count(tiles))
}

pub fn receivers(tiles: usize, sender: Tile) -> String {
    format!("{} from {sender}", counted(tiles, "receives", "receive"))
}
