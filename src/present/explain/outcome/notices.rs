//! Warnings about values: those that changed on the way in, and those that overflowed.

use super::result::misplaced_by_rounding;
use crate::core::index::OperationIndex;
use crate::core::ipu::ElementType;
use crate::core::scenario::{DataNotice, DataRole};
use crate::core::sim::Overflow;
use crate::core::study::{GroupStudy, Selection, Study};
use crate::core::words::{self, plural};
use crate::present::explain::{Jump, JumpLink, Text, about_part};
use itertools::Itertools;

/// More notices of rounding than this would bury the others.
const MOST_ROUNDING_NOTICES: usize = 3;

/// Values that lost accuracy on the way in, or why there are none.
pub fn notices(study: &Study) -> Vec<Text> {
    let without = |why| Text::from(format!("The plan is shown without values: {why}."));
    let mut notices = Vec::from_iter(study.too_large().map(without));
    let each = study.simulated_groups().flat_map(|it| it.notices.iter().map(move |own| (it, own)));
    let mut each = each.collect_vec();
    let rounded = each.iter().filter(|(_, notice)| is_rounding(notice)).count();
    if study.is_long_list {
        // Its table of operations gives the error that rounding causes.
        each.retain(|(_, notice)| !is_rounding(notice));
    } else if rounded > MOST_ROUNDING_NOTICES {
        each.retain(|(_, notice)| !is_rounding(notice));
        let tensors = plural(rounded, "tensor");
        notices.push(format!("The values of {tensors} were rounded to their types.").into());
    }
    notices.extend(each.into_iter().map(|(group, it)| about_part(group, notice_words(it).into())));
    notices
}

fn is_rounding(notice: &DataNotice) -> bool {
    matches!(notice, DataNotice::Rounded { .. })
}

fn notice_words(notice: &DataNotice) -> String {
    match notice {
        DataNotice::Rounded { operand, element, count, worst } => {
            let (given, held) = told_apart(worst.given, worst.held);
            let which = if *count == 1 { ":" } else { "; at worst," };
            format!(
                "{} lost accuracy as {element}{which} element {} went from {given} to {held}.",
                plural(count, noun(*operand)),
                words::shape(&worst.position)
            )
        }
        DataNotice::Overflowed { operand, element, count, first } => {
            let which = if *count == 1 { ":" } else { "; for example," };
            format!(
                "{} became infinite, as {element} holds only {}{which} element {} went from {} \
                 to {}.",
                plural(count, noun(*operand)),
                element.domain(),
                words::shape(&first.position),
                words::value(first.given, 7),
                words::value(first.held, 7)
            )
        }
        DataNotice::ScaleRounded { element, given, held } => {
            let (given, held) = told_apart(*given, *held);
            format!("The scale {given} lost accuracy as {element}, and acts as {held}.")
        }
        DataNotice::NanPassedOver(op) => {
            format!("The input has NaN values, which {op} passes over here.")
        }
    }
}

fn noun(operand: DataRole) -> &'static str {
    match operand {
        DataRole::Input => "input value",
        DataRole::Partials => "partial",
        DataRole::Keys => "key",
        DataRole::OldOutput => "old output value",
        DataRole::CarriedValues | DataRole::CarriedIndices => "carried value",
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

/// A sentence for each top-k whose answer changed when its keys were rounded.
pub fn wrong_choices(study: &Study) -> Vec<String> {
    let of_part = |part| Some(about_part(part, misplaced_by_rounding(part)?.into()).to_string());
    study.simulated_groups().filter_map(of_part).collect()
}

/// The first place where a value outgrew its type, and the operations whose results overflowed.
pub fn overflow(study: &Study) -> Option<JumpLink> {
    let operations = study.workload.operations().map(|(operation, _)| operation);
    let spoiled = operations.filter(|&it| study.overflows_of(it) > Some(0)).collect_vec();
    let &earliest = spoiled.first()?;
    let JumpLink { label, jump } = first_overflow_among(study.simulated_groups(), earliest);
    Some(JumpLink { label: format!("{label} {}", spoiled_results(study, &spoiled)), jump })
}

/// The first place where a value of one operation outgrew its type, if that spoiled its result.
pub fn overflow_in(study: &Study, operation: OperationIndex) -> Option<JumpLink> {
    let groups = study.program.groups_for(operation).filter_map(|it| study.simulated_group(it));
    (study.overflows_of(operation)? > 0).then(|| first_overflow_among(groups, operation))
}

/// If the groups' arithmetic has no overflow, it was in the input of the `spoiled` operation.
fn first_overflow_among<'a>(
    groups: impl Iterator<Item = &'a GroupStudy>,
    spoiled: OperationIndex,
) -> JumpLink {
    let overflows = groups.filter_map(|part| Some((part, part.overflow()?)));
    match overflows.min_by_key(|(_, first)| first.step) {
        Some((part, first)) => first_overflow(part, first),
        None => JumpLink {
            label: "Overflow in the input: a value was too large for its type.".into(),
            jump: Jump::choose(spoiled),
        },
    }
}

fn spoiled_results(study: &Study, spoiled: &[OperationIndex]) -> String {
    /// A longer list would fill the page. The table of operations has every operation.
    const MOST_NAMED: usize = 12;
    let share = |operation| {
        let overflows = study.overflows_of(operation).unwrap_or_default();
        let outputs = study.member(operation).output.alone.elements();
        format!("{} of {}", words::count(overflows), plural(outputs, "output"))
    };
    if study.workload.is_single() {
        return format!("{} overflowed.", share(spoiled[0]));
    }
    let name = |&it| format!("{} ({})", study.workload.operation_label(it), share(it));
    let mut names = spoiled.iter().take(MOST_NAMED).map(name).join("; ");
    if spoiled.len() > MOST_NAMED {
        let more = words::count(spoiled.len() - MOST_NAMED);
        names += &format!("; and {more} more, which the table of operations lists");
    }
    format!("{} overflowed: {names}.", plural(spoiled.len(), "operation"))
}

fn first_overflow(
    part: &GroupStudy,
    Overflow { step, cell, value, element }: Overflow,
) -> JumpLink {
    let fate = match element {
        ElementType::Half => {
            "It shows as infinite; a chip would give NaN or clip to 65,504, by a control setting"
        }
        ElementType::Float => "It shows as infinite",
        _ => "It wraps or is clipped",
    };
    let what = if value.is_finite() { words::value(value, 4) } else { "a result".into() };
    let label = format!(
        "Overflow at step {step} on {}: {what} does not fit {element}, which holds {}. {fate}.",
        cell.tile,
        element.domain()
    );
    let jump = Jump::to(step, Selection::Cell(cell))
        .within(part.index)
        .choosing(part.routine.members[0].operation);
    JumpLink { label: about_part(part, label.into()).to_string(), jump }
}
