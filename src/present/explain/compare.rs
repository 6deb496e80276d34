//! Two studies side by side.

use super::settings::{Setting, common_settings, settings};
use super::{Jump, Section, error_words};
use crate::core::index::OperationIndex;
use crate::core::ipu::Word;
use crate::core::program::Goal;
use crate::core::study::Study;
use crate::core::words::{self, count};
use itertools::Itertools;

type TableRow = (Vec<String>, Option<Jump>);

pub fn comparison(a: &Study, b: &Study) -> Section {
    let mut section = Section::new("A against B");
    section.table(&["figure", "A", "B", "change"], figure_rows(a, b));

    let differences = setting_rows(a, b);
    let values_differ = values_differ(a, b);
    if !differences.is_empty() {
        section.table(&["setting", "A", "B"], differences);
    } else if !values_differ {
        section.text("The two scenarios have the same settings; edit B to see a change.");
    }
    if values_differ {
        section.note("Their input values differ.");
    }
    section
}

fn figure_rows(a: &Study, b: &Study) -> Vec<TableRow> {
    let row = |name: &str, figure: fn(&Study) -> u64| {
        let cells =
            vec![name.into(), count(figure(a)), count(figure(b)), change(figure(a), figure(b))];
        (cells, None)
    };
    let is_ranking = |study: &Study| study.only_group().map(|only| only.routine.is_ranking());
    let size = match (is_ranking(a), is_ranking(b)) {
        (Some(false), Some(false)) => row("stages", |it| super::stages(it).len() as u64),
        (Some(true), Some(true)) => {
            row("rounds", |it| it.groups().map(|it| it.routine.swaps().count() as u64).sum())
        }
        (Some(_), Some(_)) => row("steps", |it| it.last_step().0 as u64),
        _ => row("compute sets", |it| it.program.compute_sets() as u64),
    };
    let error = |study: &Study| study.error().map_or("no values".into(), error_words);
    vec![
        size,
        row("bytes moved", |it| it.cost.exchanged().0),
        row("≈ cycles", |it| it.cost.cycles().0),
        row("≈ worst tile, bytes", |it| it.footprint.worst.bytes.0),
        (vec!["worst error (relative)".into(), error(a), error(b), String::new()], None),
    ]
}

fn change(from: u64, to: u64) -> String {
    if from == to {
        return "same".into();
    }
    if from == 0 {
        return format!("+{}", count(to));
    }
    // A small change must not read as none, nor a large fall as all.
    let percent = 100.0 * from.abs_diff(to) as f64 / from as f64;
    let digits = if to > 0 && to < from / 100 { 6 } else { 2 };
    format!("{}{}%", if to > from { "+" } else { "-" }, words::value(percent, digits))
}

/// The settings whose effect differs. One that only A or B has is shown against a dash.
fn setting_rows(a: &Study, b: &Study) -> Vec<TableRow> {
    let mut rows = differing(&common_settings(a), &common_settings(b), "");
    let counts = [a, b].map(|study| study.workload.operation_count());
    for operation in (0..counts[0].min(counts[1])).map(OperationIndex) {
        let whose = match counts {
            [1, 1] => String::new(),
            _ => format!(" ({})", b.workload.operation_label(operation)),
        };
        let of_a = settings(a, operation);
        rows.extend(differing(&of_a, &settings(b, operation), &whose));
    }
    rows
}

fn differing(of_a: &[Setting], of_b: &[Setting], whose: &str) -> Vec<TableRow> {
    let mut rows = Vec::new();
    for name in of_a.iter().chain(of_b).map(|setting| setting.name).unique() {
        let in_a = of_a.iter().find(|setting| setting.name == name);
        let in_b = of_b.iter().find(|setting| setting.name == name);
        let shown = match (in_a, in_b) {
            (Some(in_a), Some(in_b)) => in_a.against(in_b),
            _ => Some([in_a, in_b].map(|setting| setting.map_or("–".into(), Setting::text))),
        };
        if let Some([in_a, in_b]) = shown {
            rows.push((vec![format!("{name}{whose}"), in_a, in_b], None));
        }
    }
    rows
}

/// Whether any operation that both studies have reads other values in one than in the other.
pub fn values_differ(a: &Study, b: &Study) -> bool {
    let operations = a.workload.operation_count().min(b.workload.operation_count());
    (0..operations).map(OperationIndex).any(|operation| {
        inputs(a, operation).into_iter().zip(inputs(b, operation)).any(|(a, b)| a != b)
    })
}

/// An operation's tensor, and then any old output, carried values or second input. It is empty
/// without values.
fn inputs(study: &Study, operation: OperationIndex) -> Vec<&[Word]> {
    let first = study.program.groups_for(operation).next();
    let Some(part) = first.and_then(|group| study.simulated_group(group)) else {
        return Vec::new();
    };
    let member = part.routine.member(operation);
    let all = part.simulation.iter().flat_map(|simulation| &simulation.inputs);
    let own = all.enumerate().map(|(lane, values)| match (member, &part.routine.goal) {
        (Some(member), Goal::Fold(_)) if lane == 0 => &values.words[member.input.range()],
        (Some(member), Goal::Fold(_)) => &values.words[member.output.range()],
        _ => &values.words[..],
    });
    own.collect()
}
