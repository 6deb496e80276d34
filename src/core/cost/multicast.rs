//! An exchange in which several tiles read the same values. A word on the fabric carries no
//! address, and any tile may listen, so its sender puts it there only once.

use crate::core::ipu::{Bytes, Ipu, Tile};
use crate::core::layout::{VarId, ranges};
use crate::core::program::{Action, Routine};
use std::collections::BTreeMap;
use std::ops::Range;

/// What one tile sends to the tiles of one IPU, with each value counted once.
pub struct Broadcast {
    pub from: Tile,
    /// One of the receivers.
    pub to: Tile,
    pub bytes: Bytes,
}

pub struct Multicast {
    /// For each sender, its distinct bytes and the runs of memory that they lie in.
    pub sent: Vec<(Tile, Bytes, usize)>,
    pub by_ipu: Vec<Broadcast>,
}

impl Multicast {
    pub fn of(routine: &Routine, exchange: &Action) -> Self {
        let mut read = BTreeMap::<(Tile, VarId), BTreeMap<Ipu, (Tile, Vec<Range<usize>>)>>::new();
        exchange.for_each_transfer(&|_| true, &mut |transfer| {
            let (var, _) = transfer.lanes[0];
            transfer.moves.for_each(|moved| {
                if moved.is_message() {
                    let by_ipu = read.entry((moved.from, var)).or_default();
                    let ipu = routine.target.ipu_of(moved.to);
                    let (_, offsets) = by_ipu.entry(ipu).or_insert((moved.to, Vec::new()));
                    offsets.extend(moved.source(var).each_row());
                }
            });
        });
        let mut multicast = Self { sent: Vec::new(), by_ipu: Vec::new() };
        for ((from, var), by_ipu) in read {
            let bytes = |offsets: &[Range<usize>]| {
                routine.variable(var).element.bytes(ranges::total(offsets))
            };
            let mut all = Vec::new();
            for (to, offsets) in by_ipu.into_values() {
                let offsets = ranges::merged(offsets);
                multicast.by_ipu.push(Broadcast { from, to, bytes: bytes(&offsets) });
                all.extend(offsets);
            }
            let all = ranges::merged(all);
            multicast.sent.push((from, bytes(&all), all.len()));
        }
        multicast
    }
}
