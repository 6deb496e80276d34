//! The labels of tiles that are drawn as cards of values.

use super::ROUNDED;
use super::fold::{OpWords, step_name};
use crate::core::cost::StepCost;
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::core::layout::VarId;
use crate::core::program::{Cell, Fold, Routine, Step, VariableName};
use crate::core::words::{self, count};
use crate::present::explain::variable_name;

pub const WAITS: &str = "waits";
pub const OWN_VALUES: [&str; 2] = ["its own partials will go here", "its own"];

pub fn remark(has_rounded: bool) -> String {
    let rounded = if has_rounded { format!("; {ROUNDED}") } else { String::new() };
    format!("each is a processor with its own memory{rounded}")
}

/// The label of arrows whose step is not the present one.
pub fn sent_in(step: StepNumber, now: StepNumber) -> String {
    format!("{} in step {step}", if now < step { "to be sent" } else { "sent" })
}

/// What a tile does in an exchange, if anything.
pub fn exchanging(sends: bool, receives: bool) -> Option<&'static str> {
    match (sends, receives) {
        (true, true) => Some("exchanges"),
        (true, false) => Some("sends"),
        (false, true) => Some("receives"),
        (false, false) => None,
    }
}

/// What a tile does in a step, if anything. `verb` is the word for its work in a compute step.
pub fn activity(cost: &StepCost, tile: Tile, verb: &'static str) -> Option<&'static str> {
    if cost.is_exchange {
        return exchanging(cost.traffic.sent(tile).0 > 0, cost.traffic.received(tile).0 > 0);
    }
    (cost.busy(tile).0 > 0).then_some(verb)
}

/// What a tile that has work does in a compute step.
pub fn computing(fold: &Fold, step: &Step) -> &'static str {
    match step_name(fold, step) {
        "add" => "adds",
        "multiply" => "multiplies",
        "combine" => "combines",
        "cast" => "casts",
        _ => "works",
    }
}

/// The name of some of a tile's memory, from the fullest form to the shortest.
pub fn buffer(routine: &Routine, fold: &Fold, var: VarId, shown: usize, len: usize) -> Vec<String> {
    let short = variable_name(routine, var);
    let full = match routine.variable(var).name {
        _ if var == routine.inputs[0].var => "its part of the input".into(),
        VariableName::Partials => format!("its {}s", OpWords::of(fold.op).partial),
        VariableName::StagePartials(_) => "new partials".into(),
        VariableName::Received => "gathered here".into(),
        _ => short.clone(),
    };
    if shown == len {
        return vec![full, short];
    }
    let part = format!("{shown} of {}", count(len));
    vec![format!("{full}: the first {part}"), format!("{short}: {part}"), part]
}

/// `is_written` is false until the step that fills the cell.
pub fn tip(routine: &Routine, cell: Cell, is_written: bool, value: Option<f64>) -> String {
    let place = format!("{} [{}] on {}", variable_name(routine, cell.var), cell.offset, cell.tile);
    match value {
        _ if !is_written => format!("{place}: not written yet"),
        Some(value) => format!("{place} = {}", words::value(value, 7)),
        None => place,
    }
}
