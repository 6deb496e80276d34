//! What is written beside a matrix of the funnel. Each label has forms, from the fullest to the shortest.

use crate::core::funnel::{Funnel, FunnelStage, Level};
use crate::core::program::Spread;
use crate::core::words::{count, plural};
use itertools::Itertools;

/// How many rows the matrix at a place has.
pub fn depth_labels(funnel: &Funnel, place: usize) -> Vec<String> {
    let mut labels = vec![funnel.level_depth(place), funnel.levels[place].depth.to_string()];
    if place == 0 || place == funnel.stages.len() {
        labels.insert(0, format!("{}: {}", funnel.level_name(place), labels[0]));
    }
    labels
}

/// How many outputs have that depth.
pub fn width_labels(funnel: &Funnel, place: usize) -> Vec<String> {
    let outputs = plural(funnel.columns, "output");
    let mut labels = Vec::from_iter(two_depths(&funnel.levels[place]));
    match funnel.columns {
        1 => labels.push("for the one output".into()),
        _ => labels.extend([
            format!("for each of {outputs}"),
            format!("× {outputs}"),
            "per output".into(),
        ]),
    }
    labels
}

/// `16 for 3 outputs, 5 for 1`, if a matrix's columns have just two depths.
fn two_depths(level: &Level) -> Option<String> {
    let Spread { least, most } = level.depth;
    let columns_of = |depth| {
        let runs = level.outline.iter().filter(move |run| run.rows.len() == depth);
        runs.map(|run| run.columns.len()).sum::<usize>()
    };
    let has_two = level.outline.iter().map(|run| run.rows.len()).unique().count() == 2;
    has_two.then(|| {
        let deep = plural(columns_of(most), "output");
        format!("{} for {deep}, {} for {}", count(most), count(least), count(columns_of(least)))
    })
}

/// Each piece leaves one partial for each of its outputs, so pieces of two widths leave two depths.
fn two_widths(stage: &FunnelStage) -> Option<String> {
    let widths = stage.pieces.iter().filter_map(|piece| piece.size()).map(|size| size.columns);
    let [(narrow, narrow_pieces), (wide, wide_pieces)] =
        widths.counts().into_iter().sorted().collect_array()?;
    Some(format!(
        "{} of {}, and {} of {}",
        plural(wide_pieces, "piece"),
        plural(wide, "output"),
        count(narrow_pieces),
        count(narrow)
    ))
}

/// How it is cut. The output is not, nor is an empty input.
pub fn cut_labels(funnel: &Funnel, place: usize) -> Option<Vec<String>> {
    let stage = funnel.stages.get(place).filter(|_| funnel.levels[place].depth.most > 0)?;
    let pieces = plural(stage.pieces.len(), "piece");
    let commonest = &stage.kinds[0];
    let mut labels = Vec::new();
    if two_depths(&funnel.levels[place + 1]).is_some() {
        labels.extend(two_widths(stage));
    }
    if let Some(size) = commonest.size {
        let rows = if size.rows.most == 1 { "row" } else { "rows" };
        let in_full = format!("{} {rows} × {}", size.rows, plural(size.columns, "output"));
        let briefly = format!("{} × {}", size.rows, count(size.columns));
        for size in [in_full, briefly] {
            if stage.kinds.len() == 1 {
                labels.push(format!("{pieces} of {size}"));
            } else if 2 * commonest.pieces.len() > stage.pieces.len() {
                labels.push(format!("{pieces}, mostly {size}"));
            }
        }
    }
    labels.push(format!("cut into {pieces}"));
    labels.push(pieces);
    Some(labels)
}
