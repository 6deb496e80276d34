//! A row of figures for each tile.

use crate::core::cost::Peak;
use crate::core::ipu::{Bytes, Cycles};
use crate::core::program::Port;
use crate::core::study::Study;
use serde::Serialize;

/// The fields' names are the table's header.
#[derive(Default, Serialize)]
struct Row {
    tile: usize,
    input_bytes: Bytes,
    output_bytes: Bytes,
    bytes_sent: Bytes,
    bytes_received: Bytes,
    estimated_compute_cycles: Cycles,
    estimated_exchange_cycles: Cycles,
    estimated_peak_bytes: Bytes,
    peak_step: usize,
}

pub fn tile_csv(study: &Study) -> Vec<u8> {
    const INFALLIBLE: &str = "memory takes every write";
    let mut table = csv::Writer::from_writer(Vec::new());
    for &peak in &study.footprint.peaks {
        table.serialize(row(study, peak)).expect(INFALLIBLE);
    }
    table.into_inner().expect(INFALLIBLE)
}

fn row(Study { program, cost, .. }: &Study, peak: Peak) -> Row {
    let tile = peak.tile;
    let mut row = Row {
        tile: tile.index(),
        estimated_peak_bytes: peak.bytes,
        peak_step: peak.step.0,
        ..Row::default()
    };
    for cost in &cost.steps {
        row.bytes_sent += cost.traffic.sent(tile);
        row.bytes_received += cost.traffic.received(tile);
        if cost.is_exchange {
            row.estimated_exchange_cycles += cost.busy(tile);
        } else {
            row.estimated_compute_cycles += cost.busy(tile);
        }
    }
    for tensor in program.given.values() {
        row.input_bytes += tensor.element.bytes(tensor.layout.mapping.sizes()[tile.index()]);
    }
    for group in program.groups.iter().filter(|group| !group.plan().is_only_a_copy()) {
        let plan = group.plan();
        let held = |port: &Port| plan.variable(port).bytes_on(tile);
        row.input_bytes += plan.inputs[group.members[0].reads.len()..].iter().map(held).sum();
        row.output_bytes += plan.outputs.iter().map(held).sum();
    }
    row
}
