//! One group's lane: what it reduces, its workers, and its time in each step.

use crate::core::cost::StepCost;
use crate::core::index::{GroupIndex, StepNumber};
use crate::core::ipu::WORKERS;
use crate::present::draw::Subject;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::parts::plain_cell;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::explain::captions::{groups as words, timeline::estimate};
use crate::present::explain::{Jump, choose_group};
use kurbo::Rect;

const TALLEST_BAR: f64 = 36.0;
/// From this height, a lane lists its members on a second line.
const TWO_LINES_FROM: f64 = 38.0;

/// The parts of the lanes, from left to right.
pub struct GroupColumns {
    pub name: Rect,
    pub workers: Rect,
    /// Where each step begins, from step 1, and then where the last ends.
    pub edges: Vec<f64>,
    pub total: Rect,
}

impl GroupColumns {
    /// The part of a room that belongs to a step.
    pub fn over(&self, StepNumber(step): StepNumber, room: Rect) -> Rect {
        Rect { x0: self.edges[step - 1], x1: self.edges[step], ..room }
    }
}

pub struct GroupRow<'l, 'a> {
    pub subject: &'l Subject<'a>,
    pub index: GroupIndex,
    /// Whether it is the group that the headline is about.
    pub is_starved: bool,
    pub columns: &'l GroupColumns,
    pub row: Rect,
}

impl GroupRow<'_, '_> {
    pub fn draw(&self, builder: &mut SceneBuilder) {
        let study = self.subject.whole;
        let theme = builder.theme;
        builder.fill(self.row.with_height(Weight::HAIR), theme.line);
        let choose = choose_group(&study.program, self.index);
        builder.hit(self.row, words::lane_tip(study, self.index), Some(choose));
        self.draw_name(builder);
        self.draw_workers(builder);
        let cost = study.group_cost(self.index);
        for (number, own) in cost.numbered_steps() {
            self.draw_bar(builder, number, own);
        }
        let total = estimate(cost.cycles().beyond(cost.start_up()));
        let style = theme.text(TextSize::BODY).at_end();
        let style = if self.is_starved { style.bold() } else { style };
        builder.label(self.within(self.columns.total), &[total], style);
    }

    fn within(&self, column: Rect) -> Rect {
        Rect { y0: self.row.y0, y1: self.row.y1, ..column }
    }

    fn draw_name(&self, builder: &mut SceneBuilder) {
        let Subject { whole: study, medium, .. } = *self.subject;
        let theme = medium.theme;
        let mut room = self.within(self.columns.name);
        room.cut_right(Space::SMALL);
        let has_members = room.height() >= TWO_LINES_FROM;
        let is_roomy = has_members && room.width() >= 280.0;
        let style = theme.text(if is_roomy { TextSize::HEADING - 1.0 } else { TextSize::LABEL });
        let style = if self.is_starved { style.bold() } else { style };
        if has_members {
            room = Rect::around(room.center(), room.width(), TWO_LINES_FROM - Space::HAIR);
            self.draw_members(builder, room.cut_bottom(room.height() / 2.0));
        }
        builder.label(room, &words::lane_title(study, self.index), style);
    }

    /// Each member can be chosen by its name.
    fn draw_members(&self, builder: &mut SceneBuilder, mut line: Rect) {
        let Subject { whole: study, medium, member: chosen, .. } = *self.subject;
        let quiet = medium.theme.quiet(TextSize::LABEL);
        let members = &study.program.group(self.index).members;
        for (drawn, member) in members.iter().enumerate() {
            let (name, tip) = words::member(study, self.index, member);
            let is_chosen = medium.is_live && member.operation == chosen.operation;
            let style = if is_chosen { quiet.bold() } else { quiet };
            let rest = words::more_members(members.len() - drawn);
            let kept_for_rest = if drawn + 1 < members.len() { quiet.width(&rest) } else { 0.0 };
            let width = style.width(&name) + Space::SMALL;
            if drawn > 0 && width + kept_for_rest > line.width() {
                builder.label(line, &[rest], quiet);
                return;
            }
            let place = line.cut_left(width);
            builder.text_within((place.x0, place.center().y), place.width(), &name, style);
            builder.hit(place, tip, Some(Jump::choose(member.operation)));
        }
    }

    /// A dot for each of a tile's workers, filled if the group may use it.
    fn draw_workers(&self, builder: &mut SceneBuilder) {
        let theme = builder.theme;
        let grouping = self.subject.whole.program.group(self.index).plan().grouping;
        let Some(workers) = grouping.map_or(Some(WORKERS), |it| it.share.workers()) else { return };
        let mut room = self.within(self.columns.workers);
        room.cut_right(Space::SMALL);
        let dots = room.cut_left(room.width().min(90.0));
        if dots.width() < Space::SECTION {
            return;
        }
        for (worker, place) in dots.columns(WORKERS, Space::HAIR).into_iter().enumerate() {
            let dot = Rect::around(place.center(), place.width(), place.width());
            let fill = if worker < workers { theme.ink } else { theme.held };
            builder.boxed(dot, dot.width() / 2.0, Some(fill), None);
        }
        room.cut_left(Space::SMALL);
        let style = if self.is_starved {
            theme.text(TextSize::BODY).bold()
        } else {
            theme.quiet(TextSize::BODY)
        };
        builder.label(room, &[words::workers(workers)], style);
    }

    fn draw_bar(&self, builder: &mut SceneBuilder, number: StepNumber, own: &StepCost) {
        let Subject { whole: study, whole_step, medium, .. } = *self.subject;
        let theme = medium.theme;
        let Some(whole) = study.cost.step(number) else { return };
        let cell = self.columns.over(number, self.row);
        let gap = Space::HAIR.min(cell.width() / 8.0);
        let height = TALLEST_BAR.min(0.7 * cell.height());
        let mut room = Rect::around(cell.center(), (cell.width() - gap).max(Weight::THIN), height);
        let fraction = own.cycles().0 as f64 / whole.cycles().0.max(1) as f64;
        let bar = room.cut_left((fraction * room.width()).max(Weight::BOLD));
        let hue = if own.is_exchange { theme.exchange } else { theme.compute };
        let fill =
            if medium.marks_step && number == whole_step { hue } else { hue.mix(theme.paper, 0.5) };
        if cell.width() < Space::SMALL {
            return builder.fill(bar, fill);
        }
        builder.push(plain_cell(bar, fill));
        let style = theme.text(TextSize::LABEL).centred();
        let forms = words::bar(own.is_exchange, own.cycles());
        builder.label(bar.inflate(-Space::TIGHT, 0.0), &forms, style.coloured(fill.ink()));
        if room.width() > bar.width() {
            room.cut_left(Space::SMALL);
            builder.label(room, &[words::WAITS], theme.quiet(TextSize::LABEL));
        }
        let jump = Jump { step: Some(number), ..choose_group(&study.program, self.index) };
        builder.hit(cell, words::bar_tip(number, own.cycles(), whole.cycles()), Some(jump));
    }
}
