//! Warnings about values: those that changed on the way in, and the first that overflowed.

use crate::core::ipu::ElementType;
use crate::core::scenario::{Notice, Operand};
use crate::core::sim::Overflow;
use crate::core::study::{Selection, Study};
use crate::core::words::{self, plural};
use crate::present::explain::{Jump, JumpLink, Text, about_part};
use itertools::Itertools;

/// Values that lost accuracy on the way in, or why there are none.
pub fn notices(study: &Study) -> Vec<Text> {
    let own =
        |study: &Study| study.notices.iter().map(|it| Text::from(notice_words(it))).collect_vec();
    let of_group = |group| own(group).into_iter().map(move |words| about_part(group, words));
    own(study).into_iter().chain(study.groups.iter().flat_map(of_group)).collect()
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
    let overflows = study.parts().iter().filter_map(|part| Some((part, part.overflow()?)));
    let (part, Overflow { step, cell, value, element }) =
        overflows.min_by_key(|(_, it)| it.step)?;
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
    let jump = Jump::to(step, Selection::Cell(cell)).choosing(part.routine.members[0].operation);
    Some(JumpLink { label: about_part(part, label.into()).to_string(), jump })
}
