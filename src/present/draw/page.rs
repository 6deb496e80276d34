//! Puts a view in the room that it is given, beside that of a pinned plan if there is one.

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::sizes::{NARROW, Space, TextSize, Weight};
use super::{Half, Scene, Subject, ViewKind, ViewState};
use super::{charts, chip, groups, network, partials, storyboard, timeline};
use crate::core::index::StepNumber;
use crate::core::study::Study;
use crate::present::advise::Sweep;
use crate::present::explain;
use kurbo::Rect;

/// The lines that name each half of a comparison.
const HALF_HEADING: f64 = 2.0 * SceneBuilder::CAPTION_HEIGHT;

/// What is shown beside a study.
#[derive(Clone, Copy, Default)]
pub struct Company<'a> {
    pub pinned: Option<&'a Study>,
    pub sweep: Option<&'a Sweep>,
}

impl<'a> Company<'a> {
    /// Compared plans step together, to the end of the longer.
    pub fn last_step(self, study: &Study) -> StepNumber {
        study.last_step().max(self.pinned.map(Study::last_step).unwrap_or_default())
    }

    /// The plan that shares the picture. A sweep is of one plan only.
    fn compared(self, look: &ViewState) -> Option<&'a Study> {
        self.pinned.filter(|_| look.view != ViewKind::Sweep)
    }
}

pub fn screen(study: &Study, company: Company, look: &ViewState) -> Scene {
    on_screen(look, |sheet, area| views(sheet, study, company, area))
}

fn on_screen(look: &ViewState, draw: impl FnOnce(&mut SceneBuilder, Rect)) -> Scene {
    let mut sheet = SceneBuilder::for_screen(look);
    let size = look.screen_size();
    let margin = if size.width < NARROW { Space::SMALL } else { Space::LARGE };
    draw(&mut sheet, size.to_rect().shrunk(margin));
    sheet.finish(size)
}

/// A figure too narrow for two halves abreast has one above the other.
fn is_stacked(sheet: &SceneBuilder, width: f64) -> bool {
    !sheet.is_live && width < 2.0 * NARROW
}

/// The room that [`views`] needs in a figure, given what one plan needs at any width.
pub(super) fn height(
    sheet: &SceneBuilder,
    study: &Study,
    company: Company,
    width: f64,
    height_of: impl Fn(&Study, f64) -> f64,
) -> f64 {
    let Some(pinned) = company.compared(sheet.look) else { return height_of(study, width) };
    let half = |width| HALF_HEADING + height_of(pinned, width).max(height_of(study, width));
    if is_stacked(sheet, width) {
        2.0 * half(width) + Space::SECTION
    } else {
        half((width - Space::SECTION) / 2.0)
    }
}

pub(super) fn views(sheet: &mut SceneBuilder, study: &Study, company: Company, area: Rect) {
    let Some(pinned) = company.compared(sheet.look) else {
        return view(sheet, study, company.sweep, area);
    };
    let (halves, rule) = if is_stacked(sheet, area.width()) {
        (area.rows(2, Space::SECTION), Rect::around(area.center(), area.width(), Weight::THIN))
    } else {
        (area.columns(2, Space::SECTION), Rect::around(area.center(), Weight::THIN, area.height()))
    };
    sheet.fill(rule, sheet.theme.line);
    sheet.least_time = study.cost.cycles().max(pinned.cost.cycles());
    half(sheet, Half::Pinned, pinned, halves[0]);
    half(sheet, Half::InHand, study, halves[1]);
}

fn half(sheet: &mut SceneBuilder, half: Half, study: &Study, mut area: Rect) {
    let name = match half {
        Half::Pinned => "A",
        Half::InHand => "B",
    };
    sheet.begin_half(half);
    let mut heading = area.cut_top(HALF_HEADING);
    let last = study.last_step();
    let step = sheet.marks_step.then(|| format!("step {} of {last}", sheet.look.step.min(last)));
    let mark = (!study.routine.planner.is_poplibs()).then(|| "not PopLibs' plan".to_owned());
    sheet.caption(
        &mut heading,
        name,
        &crate::core::words::join(step.into_iter().chain(mark), " · "),
    );
    sheet.paragraph(&mut heading, &explain::headline(study), sheet.style(TextSize::LABEL), 1);
    view(sheet, study, None, area);
}

fn view(sheet: &mut SceneBuilder, whole: &Study, sweep: Option<&Sweep>, mut area: Rect) {
    if sheet.look.view == ViewKind::Storyboard && !whole.groups.is_empty() {
        let room = area.cut_top(groups::lanes_height(whole, area.width()));
        groups::lanes_alone(sheet, whole, room);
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
        step: study.routine.latest_step(whole_step),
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
        ViewKind::Dataflow => match study.routine.schedule() {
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
