//! Puts views on the screen, or on a titled page of their own.

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::sizes::{NARROW, Space, TextSize, Weight};
use super::{Half, Scene, Subject, ViewKind, ViewState};
use super::{charts, chip, groups, network, partials, storyboard, timeline};
use crate::advise::Sweep;
use crate::explain::{self, Block, narrate_for};
use crate::program::Goal;
use crate::study::Study;
use kurbo::{Rect, Size};

const FIGURE_WIDTH: f64 = 1200.0;
const COMPARISON_WIDTH: f64 = 1800.0;
/// The height of a view in a figure, unless it needs another.
const VIEW_HEIGHT: f64 = 680.0;
/// The lines that name each half of a comparison.
const HALF_HEADING: f64 = 2.0 * SceneBuilder::CAPTION_HEIGHT;

/// The view of a study, beside that of the pinned one if there is one.
pub fn screen(
    study: &Study,
    pinned: Option<&Study>,
    sweep: Option<&Sweep>,
    look: &ViewState,
) -> Scene {
    on_screen(look, |sheet, area| views(sheet, study, pinned, sweep, area))
}

/// The same for a study alone, in the Chip view. It calls no other view.
pub fn chip_screen(study: &Study, look: &ViewState) -> Scene {
    on_screen(look, |sheet, area| with_subject(sheet, study, area, &chip::draw))
}

fn on_screen(look: &ViewState, draw: impl FnOnce(&mut SceneBuilder, Rect)) -> Scene {
    let mut sheet = SceneBuilder::for_screen(look);
    let size = look.screen_size();
    let margin = if size.width < NARROW { Space::SMALL } else { Space::LARGE };
    draw(&mut sheet, size.to_rect().shrunk(margin));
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
    let width = if pinned.is_some() { COMPARISON_WIDTH } else { FIGURE_WIDTH };
    let mut area = Rect::at(0.0, 0.0, width, ENDLESS).shrunk(Space::SECTION);
    title(&mut sheet, &mut area, study);
    if pinned.is_none() && shows_one_step(study.part(look.operation), look.view) {
        let step = look.step.min(study.last_step());
        let story = format!(
            "Step {step} of {}: {}",
            study.last_step(),
            narrate_for(study, look.operation, step).what
        );
        sheet.paragraph(&mut area, &story, sheet.quiet(TextSize::BODY), 2);
    }
    area.cut_top(Space::LARGE);

    let mut height = view_height(study, look);
    if let Some(pinned) = pinned {
        height = height.max(view_height(pinned, look)) + HALF_HEADING;
    }
    views(&mut sheet, study, pinned, sweep, area.cut_top(height));
    if let Some(pinned) = pinned {
        differences(&mut sheet, &mut area, pinned, study);
    }
    area.cut_top(Space::SMALL);
    sheet.paragraph(&mut area, &footnote(study, pinned), sheet.quiet(TextSize::SMALL), 2);
    sheet.finish(Size::new(width, (area.y0 + Space::LARGE).ceil()))
}

fn footnote(study: &Study, pinned: Option<&Study>) -> String {
    let origin = |study: &Study| {
        explain::not_poplibs(study.program.planner)
            .unwrap_or("The plan follows PopLibs 3.4.".into())
    };
    let origins = match pinned.map(origin) {
        Some(of_pinned) if of_pinned != origin(study) => {
            format!("A: {of_pinned} B: {}", origin(study))
        }
        _ => origin(study),
    };
    format!("{origins} Figures marked ≈ are estimates. Drawn by tilescope.")
}

fn title(sheet: &mut SceneBuilder, area: &mut Rect, study: &Study) {
    let quiet = sheet.quiet(TextSize::BODY);
    let title = study.workload.title_or_description();
    sheet.paragraph(area, &title, sheet.style(TextSize::TITLE).bold(), 2);
    if study.workload.title.is_some() {
        sheet.paragraph(area, &study.workload.describe(), quiet, 2);
    }
    let figures = format!("{} · {}", explain::headline(study), explain::memory_verdict(study).0);
    sheet.paragraph(area, &figures, quiet, 2);
}

fn shows_one_step(study: &Study, view: ViewKind) -> bool {
    match view {
        ViewKind::Chip | ViewKind::Network => true,
        ViewKind::Partials => matches!(study.program.goal, Goal::Fold(_)),
        _ => false,
    }
}

fn view_height(study: &Study, look: &ViewState) -> f64 {
    let part = study.part(look.operation);
    match look.view {
        view if study.groups.is_empty() => height_of_one(study, view),
        ViewKind::Dataflow => groups::whole_plan_height(study),
        ViewKind::Groups => groups::lanes_height(study) + partials::whole_plan_height(part),
        ViewKind::Storyboard => {
            groups::lanes_height(study) + groups::STRIP_HEIGHT + storyboard::height(part)
        }
        view => groups::STRIP_HEIGHT + height_of_one(part, view),
    }
}

fn height_of_one(study: &Study, view: ViewKind) -> f64 {
    match (view, &study.program.goal) {
        (ViewKind::Storyboard, _) => storyboard::height(study),
        (ViewKind::Dataflow | ViewKind::Groups, _) | (ViewKind::Partials, Goal::Ranking(_)) => {
            partials::whole_plan_height(study)
        }
        _ => VIEW_HEIGHT,
    }
}

/// The tables that set two plans side by side.
fn differences(sheet: &mut SceneBuilder, area: &mut Rect, pinned: &Study, study: &Study) {
    const ROW: f64 = 19.0;
    const COLUMN: f64 = 200.0;
    let plain = sheet.style(TextSize::BODY);
    for block in explain::comparison(pinned, study).blocks {
        let Block::Table { head, rows } = block else { continue };
        area.cut_top(Space::MEDIUM);
        let rows = rows.into_iter().map(|row| (row.cells, plain));
        for (cells, style) in [(head, plain.bold())].into_iter().chain(rows) {
            let mut line = area.cut_top(ROW);
            for cell in cells {
                sheet.paragraph(&mut line.cut_left(COLUMN), &cell, style, 1);
            }
        }
    }
}

fn views(
    sheet: &mut SceneBuilder,
    study: &Study,
    pinned: Option<&Study>,
    sweep: Option<&Sweep>,
    mut area: Rect,
) {
    match pinned {
        Some(pinned) if sheet.look.view != ViewKind::Sweep => {
            let left = area.cut_left((area.width() - Space::SECTION) / 2.0);
            let gap = area.cut_left(Space::SECTION);
            sheet.fill(Rect::around(gap.center(), Weight::THIN, gap.height()), sheet.theme.line);
            sheet.least_time = study.cost.cycles().max(pinned.cost.cycles());
            half(sheet, Half::Pinned, pinned, left);
            half(sheet, Half::InHand, study, area);
        }
        _ => view(sheet, study, sweep, area),
    }
}

fn half(sheet: &mut SceneBuilder, half: Half, study: &Study, mut area: Rect) {
    let name = match half {
        Half::Pinned => "A",
        Half::InHand => "B",
    };
    sheet.begin_half(half);
    let mut heading = area.cut_top(HALF_HEADING);
    let mark = if study.program.planner.is_poplibs() { "" } else { " · not PopLibs' plan" };
    let last = study.last_step();
    let step = format!("step {} of {last}{mark}", sheet.look.step.min(last));
    sheet.caption(&mut heading, name, &step);
    sheet.paragraph(&mut heading, &explain::headline(study), sheet.style(TextSize::LABEL), 1);
    view(sheet, study, None, area);
}

fn view(sheet: &mut SceneBuilder, whole: &Study, sweep: Option<&Sweep>, mut area: Rect) {
    if sheet.look.view == ViewKind::Storyboard && !whole.groups.is_empty() {
        groups::lanes_alone(sheet, whole, area.cut_top(groups::lanes_height(whole)));
    }
    with_subject(sheet, whole, area, &|sheet, subject, area| {
        draw_subject(sheet, subject, sweep, area)
    });
}

/// Settles which group and step are shown, and has them drawn.
fn with_subject(
    sheet: &mut SceneBuilder,
    whole: &Study,
    mut area: Rect,
    draw: &dyn Fn(&mut SceneBuilder, &Subject, Rect),
) {
    let look = sheet.look;
    let whole_step = look.step.min(whole.last_step());
    let mut study = whole;
    if look.view.shows_one_group() {
        study = whole.part(look.operation);
        groups::strip(sheet, whole, &mut area);
    }
    let subject = Subject {
        study,
        focus: study.focus(look.selection),
        step: study.program.latest_step(whole_step),
        whole,
        whole_step,
        member: whole.member(look.operation),
    };
    // A group that is waiting must not play its last step again.
    if subject.step < whole_step {
        sheet.at_rest(|sheet| draw(sheet, &subject, area));
    } else {
        draw(sheet, &subject, area);
    }
}

fn draw_subject(sheet: &mut SceneBuilder, subject: &Subject, sweep: Option<&Sweep>, area: Rect) {
    let study = subject.study;
    match sheet.look.view {
        ViewKind::Groups => groups::draw(sheet, study, subject.step, area),
        ViewKind::Chip => chip::draw(sheet, subject, area),
        ViewKind::Partials => partials::draw(sheet, subject, area),
        ViewKind::Dataflow => match study.program.schedule() {
            Some(schedule) => groups::whole_plan(sheet, study, schedule, area),
            None => partials::whole_plan(sheet, study, area),
        },
        ViewKind::Network => network::draw(sheet, subject, area),
        ViewKind::Timeline => timeline::draw(sheet, subject, area),
        ViewKind::Storyboard => storyboard::draw(sheet, subject, area),
        ViewKind::Sweep => charts::sweep(sheet, study, sweep, area),
        ViewKind::Charts
        | ViewKind::Memory
        | ViewKind::Cycles
        | ViewKind::Traffic
        | ViewKind::Messages => charts::draw(sheet, subject, area),
    }
}
