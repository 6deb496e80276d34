//! A row of figures for each tile.

use crate::core::cost::Peak;
use crate::core::ipu::{Bytes, Cycles, Tile};
use crate::core::program::{Port, Routine};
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
    for &peak in &study.cost.footprint.peaks {
        table.serialize(row(study, peak)).expect(INFALLIBLE);
    }
    table.into_inner().expect(INFALLIBLE)
}

fn row(Study { routine, cost, .. }: &Study, peak: Peak) -> Row {
    let tile = peak.tile;
    let mut row = Row {
        tile: tile.index(),
        input_bytes: bytes_held(routine, &routine.inputs, tile),
        output_bytes: bytes_held(routine, &routine.outputs, tile),
        estimated_peak_bytes: peak.bytes,
        peak_step: peak.step.0,
        ..Row::default()
    };
    for (step, cost) in routine.steps.iter().zip(&cost.steps) {
        row.bytes_sent += cost.traffic.sent(tile);
        row.bytes_received += cost.traffic.received(tile);
        if step.action.is_exchange() {
            row.estimated_exchange_cycles += cost.busy(tile);
        } else {
            row.estimated_compute_cycles += cost.busy(tile);
        }
    }
    row
}

fn bytes_held(routine: &Routine, ports: &[Port], tile: Tile) -> Bytes {
    let bytes =
        |port: &Port| routine.variable(port.var).element.bytes(port.mapping.sizes()[tile.index()]);
    ports.iter().map(bytes).sum()
}
