//! The price of copying a tensor into another layout.

use super::{Crossing, Load};
use crate::ipu::{Cycles, ElementType, Target, Tile};
use crate::program::Port;
use std::ops::Range;

/// One exchange. Sub-word shuffling, which a transposition would add, is left out.
pub fn relocation_cycles(target: Target, from: &Port, to: &Port, element: ElementType) -> Cycles {
    let mut loads = vec![Load::default(); target.tiles];
    let mut crossing = Crossing::default();
    let mut send = |sender: Tile, stored: Range<usize>| {
        for landing in to.mapping.runs_within(stored) {
            let bytes = element.bytes(landing.len);
            if landing.tile == sender {
                loads[sender.index()].copied += bytes;
            } else {
                loads[sender.index()].sent += bytes;
                loads[landing.tile.index()].received += bytes;
                crossing.add(target, sender, landing.tile, bytes);
            }
        }
    };
    for run in from.mapping.runs() {
        if from.view == to.view {
            send(run.tile, run.range());
            continue;
        }
        for seen in from.view.to_seen.runs(run.range()) {
            for stored in to.view.to_stored.runs(seen) {
                send(run.tile, stored);
            }
        }
    }
    let loads = target.each_tile().zip(loads);
    let cycles = loads.map(|(tile, load)| load.cycles(crossing.wait(target, tile)));
    crossing.sync(target) + Cycles(cycles.max().unwrap_or(0))
}
