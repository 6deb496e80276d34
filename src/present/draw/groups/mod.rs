//! Several operations: a lane for each group across the steps that they share, and beneath them the
//! chosen group's own plan.

mod columns;
mod lane;
mod strip;

pub(super) use strip::{STRIP_HEIGHT, strip};

use super::builder::{Key, SceneBuilder};
use super::geometry::RectExt;
use super::layout::{Block, Height, canvas};
use super::sizes::{Space, TextSize};
use super::{Pick, Subject};
use crate::core::index::{GroupIndex, StepNumber};
use crate::core::program::Program;
use crate::core::study::Study;
use crate::core::words::count;
use crate::present::explain::{self, Starved};
use columns::Columns;
use kurbo::Rect;
use lane::{Lane, LaneStyle};
use std::ops::Range;

/// A figure has at most this many lanes.
const MOST_LANES: usize = 48;
/// All that the lanes' picture needs besides the lanes.
const FRAME_HEIGHT: f64 = 160.0;
/// From this width, each lane has room for its group's members.
const ROOMY: f64 = 760.0;

/// What the lanes are drawn from.
struct Sheet<'a> {
    study: &'a Study,
    program: &'a Program,
    /// Nothing in a diagram of the whole plan.
    now: Option<StepNumber>,
    chosen: Option<GroupIndex>,
    starved: Option<Starved>,
}

pub(super) fn draw(builder: &mut SceneBuilder, subject: &Subject, area: Rect) {
    let study = subject.whole;
    let program = &study.program;
    let chosen = study.group_of(builder.state.operation);
    let now = builder.marks_step.then_some(subject.step);
    Sheet::new(study, program, now, Some(chosen)).draw(builder, area);
}

/// The room that the lanes alone need in a figure.
pub(super) fn lanes_height(study: &Study, width: f64) -> f64 {
    /// In a narrow picture, the headline and the legend take more lines.
    const MORE_LINES: f64 = 90.0;
    let lanes = study.program.groups.len().min(MOST_LANES) as f64;
    if width < ROOMY {
        FRAME_HEIGHT + MORE_LINES + lanes * LaneStyle::Brief.height()
    } else {
        FRAME_HEIGHT + lanes * LaneStyle::Full.height()
    }
}

/// The lanes at no step in particular.
pub(super) fn lanes<'a>(subject: &Subject<'a>) -> Block<'a> {
    let study = subject.whole;
    canvas(
        |width| Height::fixed(lanes_height(study, width)),
        |builder, area| {
            Sheet::new(study, &study.program, None, None).draw(builder, area);
        },
    )
}

impl<'a> Sheet<'a> {
    fn new(
        study: &'a Study,
        program: &'a Program,
        now: Option<StepNumber>,
        chosen: Option<GroupIndex>,
    ) -> Self {
        Self { study, program, now, chosen, starved: Starved::worst(study) }
    }

    /// Returns the height that it took.
    fn draw(&self, builder: &mut SceneBuilder, mut area: Rect) -> f64 {
        let top = area.y0;
        self.headline(builder, &mut area);
        let legend_height = builder.legend_room(&mut area.clone()).height();
        let head = area.cut_top(Columns::HEAD_HEIGHT);
        let for_lanes = area.height() - Columns::FOOT_HEIGHT - legend_height - Space::TIGHT;
        let groups = self.program.groups.len();
        let is_roomy =
            area.width() >= ROOMY && groups as f64 * LaneStyle::Full.height() <= for_lanes;
        let style = if is_roomy { LaneStyle::Full } else { LaneStyle::Brief };
        let shown = self.window(((for_lanes / style.height()) as usize).max(1));
        let body = area.cut_top(shown.len() as f64 * style.height());
        let mut foot = area.cut_top(Columns::FOOT_HEIGHT);

        let places = lane::Places::within(body, style);
        let columns = Columns::new(self.study, places.steps, builder.least_time);
        places.draw_heads(builder, head);
        for (index, row) in shown.clone().zip(body.rows(shown.len(), 0.0)) {
            let lane =
                Lane { of: self, group: GroupIndex(index), style, places: places.in_row(row) };
            lane.draw(builder, row, &columns);
        }
        columns.draw(builder, self, head, foot);
        self.link_to_others(builder, foot.cut_left(places.steps.x0 - foot.x0), shown);
        area.cut_top(Space::TIGHT);
        builder.legend(area.cut_top(legend_height), &self.keys(builder));
        area.y0 - top
    }

    fn headline(&self, builder: &mut SceneBuilder, area: &mut Rect) {
        let size = if area.width() < ROOMY { TextSize::HEADING } else { TextSize::TITLE };
        let title = explain::calls_headline(self.study);
        builder.paragraph(area, &title, builder.style(size).bold(), 2);
        let has_groups = self.program.groups.iter().any(|group| group.plan().grouping.is_some());
        let lesson = match &self.starved {
            Some(starved) => starved.briefly(self.program),
            None if has_groups => "Reductions merge if they have the same operation, types, scale \
                                   and number of values per output. Groups share compute sets."
                .into(),
            None => {
                "Calls share nothing but the start-up: each has its own steps and syncs.".into()
            }
        };
        builder.paragraph(area, &lesson, builder.quiet(TextSize::BODY), 3);
        area.cut_top(Space::SMALL);
    }

    /// The groups that there is room for, with the chosen one among them.
    fn window(&self, most: usize) -> Range<usize> {
        let first = self.chosen.unwrap_or_default().0 / most * most;
        first..(first + most).min(self.program.groups.len())
    }

    fn link_to_others(&self, builder: &mut SceneBuilder, mut room: Rect, shown: Range<usize>) {
        let all = self.program.groups.len();
        let style = builder.quiet(TextSize::SMALL);
        let before =
            (shown.start > 0).then(|| (format!("↑ {} more", count(shown.start)), shown.start - 1));
        let after =
            (shown.end < all).then(|| (format!("↓ {} more", count(all - shown.end)), shown.end));
        for (words, group) in before.into_iter().chain(after) {
            let width = style.width(&words) + Space::MEDIUM;
            if width <= room.width() {
                let jump = explain::choose_group(self.program, GroupIndex(group));
                let place = room.cut_left(width);
                builder.link((place.x0, place.center().y), &words, style, Pick::Jump(jump));
            }
        }
    }

    fn keys(&self, builder: &SceneBuilder) -> Vec<Key> {
        let theme = builder.theme;
        let mut keys = vec![Key::Swatch(theme.compute, "compute".into())];
        if self.study.cost.steps.iter().any(|step| step.is_exchange) {
            keys.push(Key::Swatch(theme.exchange, "exchange".into()));
        }
        keys.push(Key::Remark("a bar is the cycles of a group's slowest tile".into()));
        if self.program.calls.iter().flat_map(|it| &it.plan.steps).any(|step| step.groups.len() > 1)
        {
            keys.push(Key::Remark(
                "groups on one tile share its workers, which can take longer".into(),
            ));
        }
        keys
    }
}
