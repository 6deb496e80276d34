//! The labels of the close-up of one piece.

use super::fold::OpWords;
use crate::core::funnel::{Destination, Hop, WrittenCell};
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::{Op, Tile, WORKERS};
use crate::core::layout::ranges;
use crate::core::program::Kernel;
use crate::core::words::{self, count, plural};
use crate::present::explain::BriefNumber;
use crate::present::explain::phrases::spread;
use std::cmp::Ordering;

pub const SLOWEST: &str = "Show the slowest tile";
pub const OLD_OUTPUT: &str = "old output";

/// What follows the tile's name: `will add up 17 values for each of 4 outputs`.
pub fn remark(hop: &Hop, now: StepNumber) -> String {
    let columns = ranges::total(&hop.close_up.columns());
    let outputs = plural(columns, "output");
    let first = hop.column.accumulators[0].made;
    let op = OpWords::of(first.kernel.op);
    let work = match hop.close_up.piece.size() {
        _ if hop.row.is_none() => return format!("fills {outputs}"),
        Some(size) if columns == 1 => spread(size.rows, "value"),
        Some(size) => format!("{} for each of {outputs}", spread(size.rows, "value")),
        None => format!("{} for output {}", plural(hop.column.rows(), "value"), hop.column.output),
    };
    let verb = if now < first.step { format!("will {}", op.verb) } else { op.does.into() };
    match hop.close_up.workers_used() {
        Some(used) if used < WORKERS && now >= first.step => {
            format!("{verb} {work}, using {used} of its {WORKERS} workers (threads)")
        }
        _ => format!("{verb} {work}"),
    }
}

/// The heading of a column, from the fullest form to the shortest.
pub fn output(output: SeenIndex) -> [String; 2] {
    [format!("output {output}"), output.to_string()]
}

/// Where a row comes from, from the fullest form to the shortest.
pub fn source(from: Tile, to: Tile) -> [String; 2] {
    if from == to {
        ["already on this tile".into(), "its own".into()]
    } else {
        [from.to_string(), from.index().to_string()]
    }
}

pub fn more_rows(rows: usize) -> String {
    format!("{} more {}", count(rows), if rows == 1 { "row" } else { "rows" })
}

pub fn more_outputs(outputs: usize) -> [String; 3] {
    let more = count(outputs);
    [format!("+ {}", plural(outputs, "more output")), format!("+ {more} more"), format!("+ {more}")]
}

/// Who folds some rows, and once they have, what the followed column comes to.
pub fn worker(worker: Option<usize>, subtotal: Option<f64>) -> Vec<String> {
    let name = worker.map_or("workers".into(), |worker| format!("worker {worker}"));
    let with_total = subtotal.map(|subtotal| format!("{name}: {}", BriefNumber::new(subtotal)));
    with_total.into_iter().chain([name]).collect()
}

/// What stands beside the row of results, from the fullest form to the shortest.
pub fn result(
    WrittenCell { kernel, step, .. }: WrittenCell,
    first: Kernel,
    now: StepNumber,
) -> Vec<String> {
    let name = OpWords::of(first.op).result;
    let old = if kernel.update { " + old" } else { "" };
    let scaled = match kernel.scale {
        // In the log domain, a scale is no product and an update no sum.
        _ if kernel.op == Op::LogAdd && (kernel.update || kernel.scale.is_some()) => {
            "result".into()
        }
        Some(scale) => match divisor(scale) {
            Some(divisor) => format!("{name} ÷ {}{old}", count(divisor)),
            None => format!("{} × {name}{old}", BriefNumber::new(scale.into())),
        },
        None => format!("{name}{old}"),
    };
    let mut forms = vec![scaled.clone(), "result".into()];
    if now < step {
        forms.insert(0, format!("{scaled}, to come"));
    }
    forms
}

/// The whole number that a scale is the reciprocal of, as the scale of a mean is.
fn divisor(scale: f32) -> Option<usize> {
    let divisor = scale.recip().round();
    (divisor > 1.0 && divisor.recip() == scale).then_some(divisor as usize)
}

/// Where the results go, from the fullest form to the shortest.
pub fn destination(destination: Destination, now: StepNumber) -> Vec<String> {
    match destination {
        Destination::Output => vec!["the result".into(), "output".into()],
        Destination::Kept => vec!["stays on this tile".into(), "stays".into()],
        Destination::Fetched { tile, step } | Destination::Delivered { tile, step } => {
            let when = match now.cmp(&step) {
                Ordering::Less => "next, to",
                Ordering::Equal | Ordering::Greater => "sent to",
            };
            vec![format!("→ {when} {tile}"), format!("→ {tile}")]
        }
        Destination::Unknown => Vec::new(),
    }
}

/// The tip of a cell, with more digits than the cell has.
pub fn tip(place: String, value: Option<f64>) -> String {
    value.map_or(place.clone(), |value| format!("{place} = {}", words::value(value, 7)))
}

/// The place of a value that the piece reads.
pub fn operand_place(output: SeenIndex, from: Tile) -> String {
    format!("for output {output}, from {from}")
}

/// The place of a value that the piece writes.
pub fn result_place(
    output: SeenIndex,
    WrittenCell { kernel, step, worker, .. }: WrittenCell,
) -> String {
    let maker = worker.map_or("all the workers".into(), |worker| format!("worker {worker}"));
    format!("for output {output}, a {} made by {maker} in step {step}", kernel.output)
}
