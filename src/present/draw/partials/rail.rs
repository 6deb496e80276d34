//! The plan's steps in a row under the funnel: those done, the present one, and those to come.

use crate::core::funnel::Funnel;
use crate::core::index::StepNumber;
use crate::core::program::{ComputeSet, Step, StepReason, VertexKind};
use crate::core::study::Study;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::explain::Jump;
use itertools::Itertools;
use kurbo::{Point, Rect};
use std::cmp::Ordering;
use std::ops::Range;

pub const HEIGHT: f64 = 18.0;
const WIDEST_PILL: f64 = 84.0;

/// `centres` has the middle of each matrix. A stage's steps lie between those on either side of it.
pub fn draw(
    sheet: &mut SceneBuilder,
    study: &Study,
    funnel: &Funnel,
    now: Option<StepNumber>,
    strip: Rect,
    centres: &[f64],
) {
    const DOT: f64 = 7.0;
    let theme = sheet.theme;
    let y = strip.center().y;
    if let Some(&first) = centres.first() {
        let before = Rect { x1: first - DOT - Space::HAIR, ..strip };
        let copy_steps = study.routine.copy_steps();
        if copy_steps.is_empty() {
            sheet.label(before, &["steps"], sheet.quiet(TextSize::SMALL).at_end());
        } else {
            draw_steps(sheet, study, copy_steps, now, before);
        }
    }
    for (stage, (&left, &right)) in funnel.stages.iter().zip(centres.iter().tuple_windows()) {
        sheet.line(&[Point::new(left, y), Point::new(right, y)], theme.line.stroke(Weight::THIN));
        let room = Rect { x0: left + DOT, x1: right - DOT, ..strip };
        draw_steps(sheet, study, stage.steps.clone(), now, room);
    }
    let made_at = [study.routine.copy_steps().end - 1]
        .into_iter()
        .chain(funnel.stages.iter().map(|stage| stage.steps.end - 1));
    for (&x, made_at) in centres.iter().zip(made_at) {
        let fill = if now.is_none_or(|now| made_at <= now) { theme.muted } else { theme.paper };
        let dot = Rect::around((x, y), DOT, DOT);
        sheet.boxed(dot, DOT / 2.0, Some(fill), theme.muted.stroke(Weight::THIN));
    }
}

/// Some steps side by side, in the middle of their room.
fn draw_steps(
    sheet: &mut SceneBuilder,
    study: &Study,
    steps: Range<StepNumber>,
    now: Option<StepNumber>,
    room: Rect,
) {
    let steps = StepNumber::each(steps).collect_vec();
    let width = room.width().min(WIDEST_PILL * steps.len() as f64);
    let room = Rect::around(room.center(), width, room.height());
    for (&number, pill) in steps.iter().zip(room.columns(steps.len(), Space::HAIR)) {
        draw_step(sheet, study, number, now, pill);
    }
}

fn draw_step(
    sheet: &mut SceneBuilder,
    study: &Study,
    number: StepNumber,
    now: Option<StepNumber>,
    pill: Rect,
) {
    let theme = sheet.theme;
    let (Some(step), Some(cost)) = (study.routine.step(number), study.cost.step(number)) else {
        return;
    };
    let hue = if step.action.is_exchange() { theme.exchange } else { theme.compute };
    let plain = sheet.style(TextSize::SMALL).centred();
    let radius = pill.height() / 2.0;
    let style = match now.map_or(Ordering::Less, |now| number.cmp(&now)) {
        Ordering::Less => {
            sheet.boxed(pill, radius, Some(theme.wash(hue)), None);
            plain
        }
        Ordering::Equal => {
            sheet.boxed(pill, radius, Some(hue), None);
            plain.bold().coloured(hue.ink())
        }
        Ordering::Greater => {
            sheet.boxed(pill, radius, Some(theme.paper), theme.line.stroke(Weight::THIN));
            plain.coloured(theme.muted)
        }
    };
    let name = name(step);
    let room = Rect::around(pill.center(), pill.width() - Space::TIGHT, pill.height());
    sheet.label(room, &[format!("{number} {name}"), number.to_string()], style);
    sheet.hit(pill, format!("Step {number}, {name}: ≈{}", cost.cycles()), Some(Jump::step(number)));
}

fn name(step: &Step) -> &'static str {
    match (step.reason, step.action.vertex_stats().next().map(|stats| stats.kind)) {
        (StepReason::CopyBetweenTiles, _) => "copy",
        (StepReason::CopyWithinTiles, _) => "place",
        (StepReason::Deliver, _) => "deliver",
        (StepReason::Run(ComputeSet::Second), _) => "combine",
        (_, None) => "exchange",
        (_, Some(VertexKind::Cast)) => "cast",
        (_, Some(VertexKind::Map)) => "map",
        (_, Some(VertexKind::Fill)) => "fill",
        (_, Some(_)) => "reduce",
    }
}
