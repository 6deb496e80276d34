//! Where the time goes, stage by stage.

use super::bar_rows::{self, BarRow, Segment};
use crate::core::index::StepNumber;
use crate::core::ipu::Cycles;
use crate::core::words::{self, count};
use crate::present::draw::Subject;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::timeline::{Spending, TimeSpent};
use crate::present::explain::{self, Jump};
use itertools::Itertools;
use kurbo::Rect;
use std::ops::Range;

const THINNEST_ROW: f64 = 12.5;

pub fn draw(builder: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let study = subject.whole;
    let name = match study.only_group() {
        Some(only) if only.routine.is_ranking() => "Cycles by phase",
        Some(_) => "Cycles by stage",
        None => "Cycles by call and compute set",
    };
    builder.caption(&mut area, name, &format!("≈{} in all", count(study.cost.cycles().0)));
    builder.legend_below(&mut area, &TimeSpent::keys(builder.theme, study));

    let mut rows = vec![row(builder, subject, vec!["Start-up".into()], StepNumber::START.alone())];
    // Phases share rows if there are too many to name.
    let phases = explain::phases(study);
    let most_rows = ((area.height() / THINNEST_ROW) as usize).saturating_sub(1).max(1);
    for shared in phases.chunks(phases.len().div_ceil(most_rows).max(1)) {
        let steps = shared[0].steps.start..shared[shared.len() - 1].steps.end;
        let names = match shared {
            [phase] => phase.titles.clone(),
            _ => vec![format!("Steps {}", words::range(&(steps.start.0..steps.end.0)))],
        };
        rows.push(row(builder, subject, names, steps));
    }
    bar_rows::draw(builder, area, &rows);
}

fn row(
    builder: &SceneBuilder,
    subject: &Subject,
    names: Vec<String>,
    steps: Range<StepNumber>,
) -> BarRow {
    let kinds = TimeSpent::of(subject.whole, steps.clone()).kinds(builder.theme);
    let total: Cycles = kinds.iter().map(|kind| kind.cycles).sum();
    let parts =
        kinds.iter().map(|kind| format!("; ≈{} of {}", count(kind.cycles.0), kind.name)).join("");
    let segment = |kind: &Spending| Segment { length: kind.cycles.0 as f64, colour: kind.colour };
    BarRow {
        segments: kinds.iter().map(segment).collect(),
        figure: format!("≈{}", count(total.0)),
        tip: format!("{}: ≈{total}{parts}", names[0]),
        jump: Some(Jump::step(steps.start)),
        is_marked: builder.marks_step && steps.contains(&subject.whole_step),
        names,
    }
}
