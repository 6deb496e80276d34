//! Two studies side by side.

use super::settings::{Setting, settings};
use super::{Jump, Section, error_words};
use crate::program::Goal;
use crate::study::Study;
use crate::words::{self, count};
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
    let size = match (&a.program.goal, &b.program.goal) {
        (Goal::Fold(_), Goal::Fold(_)) => row("stages", |it| it.program.stages.len() as u64),
        (Goal::Ranking(_), Goal::Ranking(_)) => {
            row("rounds", |it| it.program.swaps().count() as u64)
        }
        _ => row("steps", |it| it.program.steps.len() as u64),
    };
    let error = |study: &Study| study.error().map_or("no values".into(), error_words);
    vec![
        size,
        row("bytes moved", |it| it.cost.exchanged().0),
        row("≈ cycles", |it| it.cost.cycles().0),
        row("≈ worst tile, bytes", |it| it.cost.footprint.worst.bytes.0),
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
    let of_a = settings(a);
    let of_b = settings(b);
    let mut rows = Vec::new();
    for name in of_a.iter().chain(&of_b).map(|setting| setting.name).unique() {
        let in_a = of_a.iter().find(|setting| setting.name == name);
        let in_b = of_b.iter().find(|setting| setting.name == name);
        let shown = match (in_a, in_b) {
            (Some(in_a), Some(in_b)) => in_a.against(in_b),
            _ => Some([in_a, in_b].map(|setting| setting.map_or("–".into(), Setting::text))),
        };
        if let Some([in_a, in_b]) = shown {
            rows.push((vec![name.into(), in_a, in_b], None));
        }
    }
    rows
}

fn values_differ(a: &Study, b: &Study) -> bool {
    match (&a.simulation, &b.simulation) {
        (Some(a), Some(b)) => a.inputs.iter().zip(&b.inputs).any(|(a, b)| a.words != b.words),
        _ => false,
    }
}
