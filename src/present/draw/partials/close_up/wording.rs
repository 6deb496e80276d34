//! The close-up's labels. Where there is a list of forms, it runs from the fullest to the shortest.

use super::values::old_output;
use super::{Card, Followed};
use crate::core::funnel::{Destination, Written};
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::{Bytes, Op};
use crate::core::program::Kernel;
use crate::core::words::{self, count, plural};
use crate::present::draw::PieceChoice;
use crate::present::draw::partials::moment::Moment;
use itertools::Itertools;

/// How the piece stands among the others of its stage.
pub fn remarks(moment: &Moment) -> Vec<String> {
    let stage = moment.stage();
    if stage.pieces.len() == 1 {
        return vec!["the stage's only piece".into(), String::new()];
    }
    let one = format!("one of {}", plural(stage.pieces.len(), "piece"));
    let short = format!("1 of {}", count(stage.pieces.len()));
    if moment.choice == PieceChoice::Slowest {
        let busy = moment.busy(moment.piece());
        return vec![
            format!("{one}, on the tile that is busy longest: ≈{busy}"),
            format!("{short}: ≈{busy}"),
            short,
        ];
    }
    let kind =
        stage.kinds.iter().find(|kind| kind.size.is_some() && kind.pieces.contains(&moment.chosen));
    let likeness = match kind.map(|kind| kind.pieces.len()) {
        None => String::new(),
        Some(1) => ", and the only one of this size".into(),
        Some(alike) if alike == stage.pieces.len() => ", all of this size".into(),
        Some(alike) => format!("; {} are of this size", count(alike)),
    };
    vec![format!("{one}{likeness}"), one, short]
}

impl Card<'_> {
    /// What follows the tile's name.
    pub(super) fn deeds(&self) -> Vec<String> {
        let piece = self.moment.piece();
        if let Some(element) = self.moment.cast_type() {
            return vec![
                format!(
                    "will gather from {} once they have cast to {element}",
                    plural(piece.senders.len(), "tile")
                ),
                format!("waits for a cast to {element}"),
            ];
        }
        let Some(first) = self.layout.columns().next() else { return Vec::new() };
        let strand = first.shown.strand;
        let what = match piece.size() {
            _ if strand.made.operands == 0 => return vec!["fills its outputs".into()],
            Some(size) => {
                let rows = if size.rows.most == 1 { "row" } else { "rows" };
                format!("{} {rows} of {}", size.rows, plural(size.columns, "output"))
            }
            None => "its rows".into(),
        };
        let plain = format!(
            "{} {what}",
            verb(strand.made.kernel.op, strand.result.operands.max(strand.made.operands))
        );
        let full = format!("{plain}{}", extras(strand.result.kernel));
        let study = self.moment.study;
        let lacks_values = study.simulation.is_none() && !study.awaits_values;
        let note = if lacks_values { " (no values were computed)" } else { "" };
        if piece.senders.is_empty() {
            return vec![format!("{full}{note}"), full, plain, what];
        }
        let own = self.moment.stage().pieces.iter().filter(|other| other.tile == piece.tile);
        let bytes: Bytes = own.clone().map(|piece| piece.fetched).sum();
        let senders = plural(piece.senders.len(), "tile");
        let among = match own.count() {
            1 => String::new(),
            pieces => format!(" for {pieces} pieces"),
        };
        let receives = format!("receives {} from {senders}{among}", bytes.short());
        vec![
            format!("{receives}, and {full}{note}"),
            format!("{receives}, and {full}"),
            format!("{receives}, and {plain}"),
            format!("gathers {what} from {senders}{among}"),
            receives,
        ]
    }

    /// The way of the ringed value, as a sentence.
    pub(super) fn story(&self, followed: Followed) -> String {
        let strand = followed.column.shown.strand;
        let moment = self.moment;
        let destination = self.close_up.destination(&strand);
        let mut result = match destination {
            Destination::Output | Destination::Delivered { .. } => {
                format!("output {}", strand.output)
            }
            _ => {
                let depth = moment.funnel.levels[moment.place + 1].depth_of(strand.column);
                match depth.most {
                    1 => format!("output {}'s one partial", strand.output),
                    _ => format!("one of output {}'s {depth} partials", strand.output),
                }
            }
        };
        if moment.step >= strand.result.step
            && let Some(figure) = self.values.get(strand.result.cell)
        {
            result = format!("{result} ({})", figure.text());
        }
        let old = match old_output(moment.study, strand.output) {
            Some(old) if strand.result.kernel.update => {
                format!(" Its old value was {}.", old.text())
            }
            _ => String::new(),
        };
        let onward = match destination {
            Destination::Output => ", which stays on this tile".into(),
            Destination::Delivered { tile, step } => {
                format!(", which is delivered to {tile} in step {step}")
            }
            Destination::Kept => ", which stays here for the next stage".into(),
            Destination::Fetched { tile, step } => {
                format!(", which is sent to {tile} in step {step}")
            }
            Destination::Unknown => String::new(),
        };
        let Some(operand) = followed.line.and_then(|line| followed.column.shown.rows[line].item())
        else {
            return format!("The ringed cell is {result}{onward}.");
        };
        let value = self.values.get(operand.cell).map_or("value".into(), |figure| figure.text());
        let tile = operand.origin.tile;
        let source = if tile == moment.piece().tile { "on" } else { "from" };
        format!("The ringed {value} {source} {tile} goes into {result}{onward}.{old}")
    }
}

fn verb(op: Op, operands: usize) -> &'static str {
    match op {
        Op::SquareAdd if operands == 1 => "squares",
        _ if operands == 1 => "passes on",
        Op::Add => "adds",
        Op::SquareAdd => "squares and adds",
        Op::Mul => "multiplies",
        Op::Min => "takes the minimum of",
        Op::Max => "takes the maximum of",
        Op::LogicalAnd => "takes the logical and of",
        Op::LogicalOr => "takes the logical or of",
        Op::LogAdd => "log-adds",
    }
}

/// What stands beside the row of results.
pub fn result_name(kernel: Kernel) -> &'static str {
    match kernel.op {
        _ if kernel.scale.is_some() || kernel.update => "result",
        Op::Add => "sum",
        Op::SquareAdd => "sum of x²",
        Op::Mul => "product",
        Op::Min => "min",
        Op::Max => "max",
        Op::LogicalAnd => "and",
        Op::LogicalOr => "or",
        Op::LogAdd => "log-sum",
    }
}

fn extras(kernel: Kernel) -> String {
    let mut extras = String::new();
    if let Some(scale) = kernel.scale {
        extras += &format!(", scaled by {}", words::value(scale.into(), 7));
    }
    if kernel.update {
        extras += ", onto the old output";
    }
    extras
}

/// The tip of a cell that a vertex writes.
pub fn made_by(written: Written, output: SeenIndex) -> String {
    let maker =
        written.worker.map_or("all the workers".into(), |worker| format!("worker {worker}"));
    let operands = plural(written.operands, "value");
    let Written { kernel, step, .. } = written;
    format!(
        "for output {output}: a {} made from {operands}{} by {maker} in step {step}",
        kernel.output,
        extras(kernel)
    )
}

/// Who combines what the workers have made, and when.
pub fn second_pass(results: &[Written]) -> Vec<String> {
    let Some(step) = results.iter().map(|result| result.step).max() else { return Vec::new() };
    let short = format!("combined in step {step}");
    let mut forms = vec![short.clone(), format!("step {step}")];
    if let Ok(Some(worker)) = results.iter().map(|result| result.worker).all_equal_value() {
        forms.insert(0, format!("{short} by worker {worker}"));
    }
    forms
}

pub fn destination(destination: Destination, now: StepNumber) -> Vec<String> {
    match destination {
        Destination::Output => vec![
            "the output, which lives on this tile".into(),
            "output, here".into(),
            "here".into(),
        ],
        Destination::Kept => {
            vec!["kept here for the next stage".into(), "kept here".into(), "kept".into()]
        }
        Destination::Fetched { tile, step } | Destination::Delivered { tile, step } => {
            let when = if step == now { "this step".into() } else { format!("step {step}") };
            vec![
                format!("↓ to {tile} in {when}"),
                format!("↓ {tile}"),
                format!("↓ {}", tile.index()),
            ]
        }
        Destination::Unknown => vec!["on to the next stage".into()],
    }
}
