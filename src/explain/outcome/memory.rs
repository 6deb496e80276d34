//! Whether a plan fits.

use crate::cost::Footprint;
use crate::explain::Section;
use crate::index::StepNumber;
use crate::ipu::Tile;
use crate::study::Study;
use crate::words::{self, count};

/// Whether it fits, in a few words, and then in full.
pub fn memory_verdict(Study { program, cost, .. }: &Study) -> (String, String) {
    let (worst, limit) = (cost.footprint.worst, program.target.chip.tile_memory());
    let mut parts: Vec<_> = cost
        .footprint
        .parts(program, worst.tile, worst.step)
        .into_iter()
        .zip(Footprint::PARTS)
        .collect();
    parts.retain(|(bytes, _)| bytes.0 > 0);
    parts.sort_by_key(|&(bytes, _)| std::cmp::Reverse(bytes));
    let mostly = parts
        .first()
        .map(|(_, name)| format!(", chiefly {}", name.trim_end_matches(" (estimated)")))
        .unwrap_or_default();
    let short = match cost.footprint.excess(program) {
        Some(excess) => {
            format!(
                "Does not fit: {} is over by ≈{} at step {}{mostly}",
                worst.tile,
                excess.short(),
                worst.step
            )
        }
        None => format!(
            "Fits: {} peaks at ≈{} at step {}{mostly}",
            worst.tile,
            worst.bytes.short(),
            worst.step
        ),
    };
    let parts =
        words::join(parts.iter().map(|(bytes, name)| format!("{} {name}", bytes.short())), ", ");
    let long = format!(
        "At step {}, {} holds ≈{} of its {limit}: {parts}. Vertex code and the rest of your program are not counted.",
        worst.step, worst.tile, worst.bytes
    );
    (short, long)
}

/// Adds what one tile holds at a step.
pub fn tile_memory(section: &mut Section, study: &Study, tile: Tile, step: StepNumber) {
    let Study { program, cost, .. } = study;
    let parts = cost.footprint.parts(program, tile, step);
    section.heading(format!("Memory: ≈{}", parts.into_iter().sum::<crate::ipu::Bytes>()));
    let rows = Footprint::PARTS.into_iter().zip(parts).filter(|(_, bytes)| bytes.0 > 0);
    section.table(
        &["held for", "bytes"],
        rows.map(|(name, bytes)| (vec![name.into(), count(bytes.0)], None)),
    );
}
