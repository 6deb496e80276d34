//! The price of copying a tensor into another layout.

use super::{SYNC, exchange_cycles};
use crate::ipu::{Bytes, Cycles, ElementType, Tile};
use crate::program::Port;
use std::ops::Range;

#[derive(Clone, Copy, Default)]
struct Load {
    sent: Bytes,
    received: Bytes,
    copied: Bytes,
}

/// One exchange. Sub-word shuffling, which a transposition would add, is left out.
pub fn relocation_cycles(from: &Port, to: &Port, element: ElementType) -> Cycles {
    let mut loads = vec![Load::default(); from.mapping.tiles().max(to.mapping.tiles())];
    let mut send = |sender: Tile, stored: Range<usize>| {
        for landing in to.mapping.runs_within(stored) {
            let bytes = element.bytes(landing.len);
            if landing.tile == sender {
                loads[sender.index()].copied += bytes;
            } else {
                loads[sender.index()].sent += bytes;
                loads[landing.tile.index()].received += bytes;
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
    let cycles = loads.iter().map(|load| exchange_cycles(load.sent, load.received, load.copied));
    Cycles(SYNC + cycles.max().unwrap_or(0))
}
