//! Puts views on the screen, or on a titled page of their own.

use super::Half;
use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::partials;
use super::sizes::{NARROW, Space, TextSize};
use super::{Scene, Subject, ViewKind, ViewState, charts, chip, dataflow, network, timeline};
use crate::advise::Sweep;
use crate::explain::{self, Block, narrate};
use crate::index::StepNumber;
use crate::layout::even_cut;
use crate::study::Study;
use kurbo::{Rect, Size};

/// The view of a study, beside that of the pinned one if there is one.
pub fn screen(
    study: &Study,
    pinned: Option<&Study>,
    sweep: Option<&Sweep>,
    look: &ViewState,
) -> Scene {
    let mut sheet = SceneBuilder::for_screen(look);
    let size = look.screen_size();
    let margin = if size.width < NARROW { Space::SMALL } else { Space::LARGE };
    views(&mut sheet, study, pinned, sweep, size.to_rect().shrunk(margin));
    sheet.finish(size)
}

/// The same with a title and figures, to stand alone.
pub fn figure(
    study: &Study,
    pinned: Option<&Study>,
    sweep: Option<&Sweep>,
    look: &ViewState,
) -> Scene {
    const ENDLESS: f64 = 1e5;
    let mut sheet = SceneBuilder::for_figure(look);
    let width = if pinned.is_some() { 1800.0 } else { 1200.0 };
    let mut area = Rect::at(24.0, 20.0, width - 48.0, ENDLESS);
    let description = study.scenario.describe();
    sheet.paragraph(
        &mut area,
        study.scenario.title.as_ref().unwrap_or(&description),
        sheet.style(TextSize::TITLE).bold(),
        2,
    );
    let mut lines =
        vec![format!("{} · {}", explain::headline(study), explain::memory_verdict(study).0)];
    if study.scenario.title.is_some() {
        lines.insert(0, description);
    }
    if matches!(look.view, ViewKind::Chip | ViewKind::Network) && pinned.is_none() {
        let step = look.step.min(study.last_step());
        lines.push(format!("Step {step} of {}: {}", study.last_step(), narrate(study, step).what));
    }
    lines.iter().for_each(|line| sheet.paragraph(&mut area, line, sheet.quiet(TextSize::BODY), 2));
    area.cut_top(14.0);
    let height = if look.view == ViewKind::Storyboard {
        520.0 * storyboard_steps(study).len().div_ceil(2) as f64
    } else {
        680.0
    };
    views(&mut sheet, study, pinned, sweep, area.cut_top(height));
    for block in pinned.iter().flat_map(|pinned| explain::comparison(pinned, study).blocks) {
        let Block::Table { head, rows } = block else { continue };
        area.cut_top(12.0);
        for (at, cells) in
            [head].into_iter().chain(rows.into_iter().map(|row| row.cells)).enumerate()
        {
            let (mut line, style) = (
                area.cut_top(19.0),
                if at == 0 {
                    sheet.style(TextSize::BODY).bold()
                } else {
                    sheet.style(TextSize::BODY)
                },
            );
            cells
                .iter()
                .for_each(|cell| sheet.paragraph(&mut line.cut_left(200.0), cell, style, 1));
        }
    }
    area.cut_top(8.0);
    sheet.paragraph(
        &mut area,
        "The plan follows PopLibs 3.4. Figures marked ≈ are estimates. Drawn by tilescope.",
        sheet.quiet(TextSize::SMALL),
        1,
    );
    sheet.finish(Size::new(width, (area.y0 + Space::LARGE).ceil()))
}

fn views(
    sheet: &mut SceneBuilder,
    study: &Study,
    pinned: Option<&Study>,
    sweep: Option<&Sweep>,
    mut area: Rect,
) {
    let Some(pinned) = pinned.filter(|_| sheet.look.view != ViewKind::Sweep) else {
        return view(sheet, study, sweep, area);
    };
    let left = area.cut_left(area.width() / 2.0 - 12.0);
    sheet.fill(Rect::around(area.cut_left(24.0).center(), 1.0, area.height()), sheet.theme.line);
    sheet.least_time = study.cost.cycles().max(pinned.cost.cycles());
    for (which, name, study, mut half) in
        [(Half::Pinned, "A", pinned, left), (Half::InHand, "B", study, area)]
    {
        sheet.begin_half(which);
        let step =
            format!("step {} of {}", sheet.look.step.min(study.last_step()), study.last_step());
        sheet.caption(&mut half, name, &step);
        sheet.paragraph(
            &mut half.cut_top(22.0),
            &explain::headline(study),
            sheet.style(TextSize::LABEL),
            1,
        );
        view(sheet, study, None, half);
    }
}

fn view(sheet: &mut SceneBuilder, study: &Study, sweep: Option<&Sweep>, area: Rect) {
    let look = sheet.look;
    let subject = Subject {
        study,
        focus: study.focus(look.selection),
        step: look.step.min(study.last_step()),
    };
    match look.view {
        ViewKind::Chip => chip::draw(sheet, &subject, area),
        ViewKind::Partials => partials::draw(sheet, &subject, area),
        ViewKind::Dataflow => dataflow::draw(sheet, &subject, area),
        ViewKind::Network => network::draw(sheet, &subject, area),
        ViewKind::Timeline => timeline::draw(sheet, &subject, area),
        ViewKind::Storyboard => storyboard(sheet, &subject, area),
        ViewKind::Sweep => charts::sweep(sheet, study, sweep, area),
        ViewKind::Charts
        | ViewKind::Memory
        | ViewKind::Cycles
        | ViewKind::Traffic
        | ViewKind::Messages => charts::draw(sheet, &subject, area),
    }
}

/// Every step of a short plan; of a long one, the heaviest exchange of evenly chosen stretches, and the end.
fn storyboard_steps(study: &Study) -> Vec<StepNumber> {
    const MOST: usize = 9;
    if study.last_step().0 <= MOST {
        return StepNumber::each(StepNumber::START..study.last_step() + 1).collect();
    }
    let heaviest = |stretch: usize| {
        let [start, end] = [stretch, stretch + 1]
            .map(|edge| StepNumber::FIRST + even_cut(study.last_step().0 - 1, edge, MOST - 1));
        StepNumber::each(start..end).max_by_key(|&step| study.cost.exchanged_in(step.alone()))
    };
    [StepNumber::START]
        .into_iter()
        .chain((0..MOST - 1).filter_map(heaviest))
        .chain([study.last_step()])
        .collect()
}

fn storyboard(sheet: &mut SceneBuilder, subject: &Subject, area: Rect) {
    let steps = storyboard_steps(subject.study);
    let (w, h) = (area.width() / 2.0, area.height() / steps.len().div_ceil(2) as f64);
    for (at, &step) in steps.iter().enumerate() {
        let frame = Rect::at(area.x0 + (at % 2) as f64 * w, area.y0 + (at / 2) as f64 * h, w, h)
            .shrunk(5.0);
        sheet.boxed(frame, 6.0, None, sheet.theme.line.stroke(1.0));
        let (mut inner, story) = (frame.shrunk(10.0), narrate(subject.study, step));
        sheet.caption(&mut inner, &format!("Step {step}: {}", story.heading), &story.stage);
        sheet.paragraph(&mut inner.cut_top(34.0), &story.what, sheet.style(TextSize::LABEL), 2);
        chip::tiles_alone(
            sheet,
            &Subject { study: subject.study, focus: subject.focus.clone(), step },
            inner,
        );
    }
}
