//! A row of figures for each tile.

use crate::study::Study;

pub fn tile_csv(Study { program, cost, .. }: &Study) -> Vec<u8> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let columns = [
        "tile",
        "input_bytes",
        "output_bytes",
        "bytes_sent",
        "bytes_received",
        "estimated_compute_cycles",
        "estimated_exchange_cycles",
        "estimated_peak_bytes",
        "peak_step",
    ];
    let mut rows = vec![columns.map(str::to_owned)];
    for (tile, peak) in program.target.each_tile().zip(&cost.footprint.peaks) {
        let held = |ports: &[crate::program::Port]| {
            ports
                .iter()
                .map(|port| {
                    program.variable(port.var).element.bytes(port.mapping.sizes()[tile.index()]).0
                })
                .sum()
        };
        let busy = |exchange: bool| {
            let steps = program
                .steps
                .iter()
                .zip(&cost.steps)
                .filter(|(step, _)| step.action.is_exchange() == exchange);
            steps.map(|(_, cost)| cost.busy(tile).0).sum()
        };
        let (sent, received) = (
            cost.tile_total(|step| step.traffic.sent(tile).0),
            cost.tile_total(|step| step.traffic.received(tile).0),
        );
        let figures: [u64; 9] = [
            tile.index() as u64,
            held(&program.inputs),
            held(&program.outputs),
            sent,
            received,
            busy(false),
            busy(true),
            peak.bytes.0,
            peak.step.0 as u64,
        ];
        rows.push(figures.map(|figure| figure.to_string()));
    }
    rows.iter()
        .try_for_each(|row| table.write_record(row))
        .ok()
        .and(table.into_inner().ok())
        .expect("memory takes every write")
}
