//! Several operations: a lane for each group across the steps that they share, and beneath them the
//! chosen group's own plan.

mod columns;
mod lane;
mod strip;

pub(super) use strip::{STRIP_HEIGHT, strip};

use super::builder::{Key, SceneBuilder};
use super::geometry::RectExt;
use super::sizes::{NARROW, Space, TextSize, Weight};
use super::{Pick, partials};
use crate::core::index::{GroupIndex, StepNumber};
use crate::core::program::Schedule;
use crate::core::study::Study;
use crate::core::words::{capitalised, count, plural};
use crate::present::explain::{self, Jump, Starved};
use columns::Columns;
use kurbo::Rect;
use lane::{Lane, LaneStyle};
use std::ops::Range;

/// The chosen group's plan is left out where it would have less room than this.
const LEAST_PLAN: f64 = 230.0;
/// A figure has at most this many lanes, and this many plans.
const MOST_LANES: usize = 48;
const MOST_PLANS: usize = 8;
/// All that the lanes' picture needs besides the lanes.
const FRAME_HEIGHT: f64 = 160.0;
/// From this width, each lane has room for its group's members.
const ROOMY: f64 = 760.0;

/// What the lanes are drawn from.
struct Sheet<'a> {
    study: &'a Study,
    schedule: &'a Schedule,
    /// Nothing in a diagram of the whole plan.
    now: Option<StepNumber>,
    chosen: Option<GroupIndex>,
    starved: Option<Starved>,
}

pub(super) fn draw(sheet: &mut SceneBuilder, study: &Study, step: StepNumber, mut area: Rect) {
    let Some(schedule) = study.routine.schedule() else {
        return partials::whole_plan(sheet, study, area);
    };
    let chosen = study.group_of(sheet.look.operation);
    let lanes = Sheet::new(study, schedule, sheet.marks_step.then_some(step), Some(chosen));
    let least_lanes =
        FRAME_HEIGHT + LaneStyle::Brief.height() * schedule.groups.len().min(8) as f64;
    let has_plan = area.height() >= least_lanes + LEAST_PLAN && area.width() >= NARROW;
    let room = if has_plan { area.height() - LEAST_PLAN } else { area.height() };
    let taken = lanes.draw(sheet, area.with_height(room));
    if has_plan {
        area.cut_top(taken + Space::SMALL);
        plan_of(sheet, study, schedule, chosen, area);
    }
}

/// The room that [`draw`] needs in a figure, when `part` is the chosen group.
pub(super) fn height(study: &Study, part: &Study, width: f64) -> f64 {
    let plan = if width < NARROW { 0.0 } else { plan_height(part, width) };
    lanes_height(study, width) + plan
}

/// The room that [`whole_plan`] needs in a figure.
pub(super) fn whole_plan_height(study: &Study, width: f64) -> f64 {
    let plans = study.groups.iter().take(MOST_PLANS).map(|part| plan_height(part, width));
    lanes_height(study, width) + plans.sum::<f64>() + Space::SECTION
}

/// The room that the lanes alone need in a figure.
pub(super) fn lanes_height(study: &Study, width: f64) -> f64 {
    /// In a narrow picture, the headline and the legend take more lines.
    const MORE_LINES: f64 = 90.0;
    let lanes = study.groups.len().min(MOST_LANES) as f64;
    if width < ROOMY {
        FRAME_HEIGHT + MORE_LINES + lanes * LaneStyle::Brief.height()
    } else {
        FRAME_HEIGHT + lanes * LaneStyle::Full.height()
    }
}

fn plan_height(part: &Study, width: f64) -> f64 {
    Space::SECTION
        + Space::TIGHT
        + SceneBuilder::CAPTION_HEIGHT
        + partials::whole_plan_height(part, width)
}

/// The lanes at no step in particular.
pub(super) fn lanes_alone(sheet: &mut SceneBuilder, study: &Study, area: Rect) {
    if let Some(schedule) = study.routine.schedule() {
        Sheet::new(study, schedule, None, None).draw(sheet, area);
    }
}

/// The plan diagram: the lanes, and then each group's own plan.
pub(super) fn whole_plan(
    sheet: &mut SceneBuilder,
    study: &Study,
    schedule: &Schedule,
    mut area: Rect,
) {
    let width = area.width();
    lanes_alone(sheet, study, area.cut_top(lanes_height(study, width)));
    let mut drawn = 0;
    for ((group, _), part) in schedule.each_group().zip(&study.groups).take(MOST_PLANS) {
        if area.height() < plan_height(part, width) {
            break;
        }
        let mut room = area.cut_top(plan_height(part, width));
        room.cut_top(Space::LARGE);
        plan_of(sheet, study, schedule, group, room);
        drawn += 1;
    }
    if let left_out @ 1.. = study.groups.len() - drawn {
        let note = format!("The plans of {} are not drawn.", plural(left_out, "more group"));
        sheet.paragraph(&mut area, &note, sheet.quiet(TextSize::LABEL), 1);
    }
}

fn plan_of(
    sheet: &mut SceneBuilder,
    study: &Study,
    schedule: &Schedule,
    group: GroupIndex,
    mut area: Rect,
) {
    let part = &study.groups[group.0];
    sheet.begin_part("group");
    sheet.fill(area.cut_top(Weight::THIN), sheet.theme.line);
    area.cut_top(Space::SMALL);
    let labels = explain::group_labels(part);
    let alone = |label: &String| format!("{label}; cycles are as if it ran alone");
    let remarks: Vec<_> = labels.iter().map(alone).chain(labels.clone()).collect();
    sheet.heading(&mut area, &capitalised(&explain::group_name(schedule, group)), &remarks);
    partials::whole_plan(sheet, part, area);
}

impl<'a> Sheet<'a> {
    fn new(
        study: &'a Study,
        schedule: &'a Schedule,
        now: Option<StepNumber>,
        chosen: Option<GroupIndex>,
    ) -> Self {
        Self { study, schedule, now, chosen, starved: Starved::worst(study) }
    }

    /// Returns the height that it took.
    fn draw(&self, sheet: &mut SceneBuilder, mut area: Rect) -> f64 {
        let top = area.y0;
        self.headline(sheet, &mut area);
        let legend_height = sheet.legend_room(&mut area.clone()).height();
        let head = area.cut_top(Columns::HEAD_HEIGHT);
        let for_lanes = area.height() - Columns::FOOT_HEIGHT - legend_height - Space::TIGHT;
        let groups = self.schedule.groups.len();
        let is_roomy =
            area.width() >= ROOMY && groups as f64 * LaneStyle::Full.height() <= for_lanes;
        let style = if is_roomy { LaneStyle::Full } else { LaneStyle::Brief };
        let shown = self.window(((for_lanes / style.height()) as usize).max(1));
        let body = area.cut_top(shown.len() as f64 * style.height());
        let mut foot = area.cut_top(Columns::FOOT_HEIGHT);

        let places = lane::Places::within(body, style);
        let columns = Columns::new(self.study, places.steps, sheet.least_time);
        places.draw_heads(sheet, head);
        for (index, row) in shown.clone().zip(body.rows(shown.len(), 0.0)) {
            let lane =
                Lane { of: self, group: GroupIndex(index), style, places: places.in_row(row) };
            lane.draw(sheet, row, &columns);
        }
        columns.draw(sheet, self, head, foot);
        self.link_to_others(sheet, foot.cut_left(places.steps.x0 - foot.x0), shown);
        area.cut_top(Space::TIGHT);
        sheet.legend(area.cut_top(legend_height), &self.keys(sheet));
        area.y0 - top
    }

    fn headline(&self, sheet: &mut SceneBuilder, area: &mut Rect) {
        let size = if area.width() < ROOMY { TextSize::HEADING } else { TextSize::TITLE };
        let title = explain::schedule_headline(self.study, self.schedule);
        sheet.paragraph(area, &title, sheet.style(size).bold(), 2);
        let has_groups = self.schedule.groups.iter().any(|group| group.grouping.is_some());
        let lesson = match &self.starved {
            Some(starved) => starved.briefly(self.schedule),
            None if has_groups => "Reductions merge if they have the same operation, types, scale \
                                   and number of values per output. Groups share compute sets."
                .into(),
            None => {
                "Calls share nothing but the start-up: each has its own steps and syncs.".into()
            }
        };
        sheet.paragraph(area, &lesson, sheet.quiet(TextSize::BODY), 3);
        area.cut_top(Space::SMALL);
    }

    /// The groups that there is room for, with the chosen one among them.
    fn window(&self, most: usize) -> Range<usize> {
        let first = self.chosen.unwrap_or_default().0 / most * most;
        first..(first + most).min(self.schedule.groups.len())
    }

    fn link_to_others(&self, sheet: &mut SceneBuilder, mut room: Rect, shown: Range<usize>) {
        let all = self.schedule.groups.len();
        let style = sheet.quiet(TextSize::SMALL);
        let before =
            (shown.start > 0).then(|| (format!("↑ {} more", count(shown.start)), shown.start - 1));
        let after =
            (shown.end < all).then(|| (format!("↓ {} more", count(all - shown.end)), shown.end));
        for (words, group) in before.into_iter().chain(after) {
            let width = style.width(&words) + Space::MEDIUM;
            if width <= room.width() {
                let jump = Jump::choose(self.study.groups[group].routine.members[0].operation);
                let place = room.cut_left(width);
                sheet.link((place.x0, place.center().y), &words, style, Pick::Jump(jump));
            }
        }
    }

    fn keys(&self, sheet: &SceneBuilder) -> Vec<Key> {
        let theme = sheet.theme;
        let mut keys = vec![Key::Swatch(theme.compute, "compute".into())];
        if self.study.routine.steps.iter().any(|step| step.action.is_exchange()) {
            keys.push(Key::Swatch(theme.exchange, "exchange".into()));
        }
        keys.push(Key::Remark("a bar is the cycles of a group's slowest tile".into()));
        let schedule = self.study.routine.schedule();
        if schedule.is_some_and(|it| it.steps.iter().any(|step| step.groups.len() > 1)) {
            keys.push(Key::Remark(
                "groups on one tile share its workers, which can take longer".into(),
            ));
        }
        keys
    }
}
