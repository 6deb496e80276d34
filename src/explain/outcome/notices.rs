//! Warnings about values: those that changed on the way in, and the first that overflowed.

use crate::explain::{Jump, JumpLink, Text};
use crate::ipu::ElementType;
use crate::scenario::{Notice, Operand};
use crate::sim::Overflow;
use crate::study::{Selection, Study};
use crate::words::{self, plural};

/// Values that lost accuracy on the way in, or why there are none.
pub fn notices(study: &Study) -> Vec<Text> {
    study.notices.iter().map(|notice| notice_words(notice).into()).collect()
}

fn notice_words(notice: &Notice) -> String {
    match notice {
        Notice::Rounded { operand, element, count, worst } => {
            let (given, held) = told_apart(worst.given, worst.held);
            let which = if *count == 1 { ":" } else { "; at worst," };
            format!(
                "{} lost accuracy as {element}{which} element {} went from {given} to {held}.",
                plural(count, noun(*operand)),
                words::shape(&worst.position)
            )
        }
        Notice::ScaleRounded { element, given, held } => {
            let (given, held) = told_apart(*given, *held);
            format!("The scale {given} lost accuracy as {element}, and acts as {held}.")
        }
        Notice::NanPassedOver(op) => {
            format!("The input has NaN values, which {op} passes over here.")
        }
        Notice::WithoutValues(why) => format!("The plan is shown without values: {why}."),
    }
}

fn noun(operand: Operand) -> &'static str {
    match operand {
        Operand::Input => "input value",
        Operand::Partials => "partial",
        Operand::Keys => "key",
        Operand::OldOutput => "old output value",
        Operand::CarriedValues | Operand::CarriedIndices => "carried value",
    }
}

/// Two numbers that differ, with enough digits to show it.
fn told_apart(given: f64, held: f64) -> (String, String) {
    let shown = |x| words::value(x, 7);
    if shown(given) == shown(held) {
        (format!("{given:.6e}"), format!("{held:.6e}"))
    } else {
        (shown(given), shown(held))
    }
}

/// The first place where a value outgrew its type.
pub fn overflow(study: &Study) -> Option<JumpLink> {
    let Overflow { step, cell, value, element } = study.overflow()?;
    let fate = match element {
        ElementType::Half => {
            "It shows as infinite; a chip would give NaN or clip to 65,504, by a control setting"
        }
        ElementType::Float => "It shows as infinite",
        _ => "It wraps or is clipped",
    };
    let label = format!(
        "Overflow at step {step} on {}: {} does not fit {element}, which holds {}. {fate}.",
        cell.tile,
        words::value(value, 4),
        element.domain()
    );
    Some(JumpLink { label, jump: Jump::to(step, Selection::Cell(cell)) })
}
