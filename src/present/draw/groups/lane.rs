//! One group's lane: who is in it and why, its values and workers, and its time in each step.

use super::Sheet;
use super::columns::{Columns, NARROWEST_MARKED};
use crate::core::index::{GroupIndex, StepNumber};
use crate::core::ipu::WORKERS;
use crate::core::program::{Member, Step};
use crate::core::study::GroupStudy;
use crate::core::words::{self, capitalised, compact, count, plural};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{NARROW, Radius, Space, TextSize, Weight};
use crate::present::explain::{self, Jump};
use kurbo::Rect;

const WORKER_PITCH: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub enum LaneStyle {
    /// With its members, and why it is apart from the others.
    Full,
    /// On one line.
    Brief,
}

impl LaneStyle {
    pub fn height(self) -> f64 {
        match self {
            Self::Full => 58.0,
            Self::Brief => 20.0,
        }
    }
}

/// The columns of the lanes.
#[derive(Clone, Copy)]
pub struct Places {
    words: Rect,
    values: Rect,
    workers: Rect,
    pub steps: Rect,
}

impl Places {
    pub fn within(mut body: Rect, style: LaneStyle) -> Self {
        let is_narrow = body.width() < NARROW;
        let widest = if style == LaneStyle::Full { 400.0 } else { 300.0 };
        let words = body.cut_left((0.35 * body.width()).min(widest));
        let values = body.cut_left(if is_narrow { 0.0 } else { 76.0 });
        body.cut_left(Space::MEDIUM);
        let workers = body.cut_left(WORKERS as f64 * WORKER_PITCH);
        body.cut_left(Space::MEDIUM);
        Self { words, values, workers, steps: body }
    }

    pub fn in_row(self, row: Rect) -> Self {
        let part = |column: Rect| Rect { y0: row.y0, y1: row.y1, ..column };
        Self {
            words: part(self.words),
            values: part(self.values),
            workers: part(self.workers),
            steps: part(self.steps),
        }
    }

    pub fn draw_heads(self, builder: &mut SceneBuilder, mut head: Rect) {
        let style = builder.quiet(TextSize::SMALL);
        let line = self.in_row(head.cut_bottom(head.height() / 2.0));
        builder.label(line.values, &["values"], style.at_end());
        builder.label(line.workers, &["workers"], style);
    }
}

pub struct Lane<'a> {
    pub of: &'a Sheet<'a>,
    pub group: GroupIndex,
    pub style: LaneStyle,
    pub places: Places,
}

impl Lane<'_> {
    fn part(&self) -> &GroupStudy {
        self.of.study.kept_group(self.group)
    }

    pub fn draw(&self, builder: &mut SceneBuilder, row: Rect, columns: &Columns) {
        let theme = builder.theme;
        if self.of.chosen == Some(self.group) {
            builder.fill(row, theme.wash(theme.followed).mix(theme.paper, 0.4));
        }
        builder.fill(row.with_height(Weight::HAIR), theme.line);
        let part = self.part();
        let choose = Jump::choose(part.routine.members[0].operation);
        builder.hit(row, explain::group_labels(self.of.study, self.group).remove(0), Some(choose));

        self.draw_words(builder);
        let values = part.routine.inputs[0].elements();
        let is_starved = self.of.starved.is_some_and(|it| it.group.index == self.group);
        let plain = builder.style(TextSize::LABEL).at_end();
        let style = if is_starved { plain.bold() } else { plain };
        builder.label(self.places.values, &[count(values), compact(values as f64)], style);
        self.draw_workers(builder);
        for step in &part.routine.steps {
            self.draw_bar(builder, step, columns);
        }
    }

    fn draw_words(&self, builder: &mut SceneBuilder) {
        let program = self.of.program;
        let mut room = self.places.words;
        room.cut_left(Space::TIGHT);
        let mut line = match self.style {
            LaneStyle::Full => room.inflate(0.0, -Space::HAIR).with_height(18.0),
            LaneStyle::Brief => room,
        };
        let bold = builder.style(TextSize::LABEL).bold();
        let name = capitalised(&explain::group_name(program, self.group));
        let left = (line.x0, line.center().y);
        let Some(named) = builder.text_within(left, line.width(), &name, bold) else { return };
        line.cut_left(named.width() + Space::SMALL);
        let labels = explain::group_labels(self.of.study, self.group);
        let members = &self.part().routine.members;
        // Where the members are listed beneath, their names need not be given twice.
        let lists_members = self.style == LaneStyle::Full && members.len() > 1;
        builder.label(line, &labels[usize::from(lists_members)..], builder.style(TextSize::LABEL));
        if self.style == LaneStyle::Brief {
            return;
        }
        room.y0 = line.y1;
        self.draw_members(builder, room.cut_top(19.0), members);
        let group = program.group(self.group);
        let why = explain::apart_briefly(program, self.group);
        let why = why.unwrap_or_else(|| self.of.study.workload.call_label(group.call));
        let line = room.cut_top(17.0);
        builder.text_within(
            (line.x0, line.center().y),
            line.width(),
            &why,
            builder.quiet(TextSize::SMALL),
        );
        builder.hit(line, why, Some(Jump::choose(members[0].operation)));
    }

    /// A card for each member's tensor, with its shape if they all have room for one.
    fn draw_members(&self, builder: &mut SceneBuilder, mut line: Rect, members: &[Member]) {
        let theme = builder.theme;
        let workload = &self.of.study.workload;
        let style = builder.style(TextSize::SMALL).centred();
        let name = |member: &Member| {
            words::excerpt(&workload.tensor_label(workload.operation(member.operation).input()))
        };
        let with_shape = |member: &Member| {
            format!("{} {}", name(member), words::shape(&member.input.alone.shape))
        };
        let pitch = |label: &str| style.width(label) + Space::SMALL + Space::HAIR;
        let are_few = members.len() < 8;
        let has_shapes =
            are_few && members.iter().map(|it| pitch(&with_shape(it))).sum::<f64>() <= line.width();
        for (drawn, member) in members.iter().enumerate() {
            let label = if has_shapes { with_shape(member) } else { name(member) };
            let rest = format!("+{}", count(members.len() - drawn));
            let kept_for_rest = if drawn + 1 < members.len() { pitch(&rest) } else { 0.0 };
            if pitch(&label) + kept_for_rest > line.width() && !has_shapes {
                builder.label(line, &[rest], builder.quiet(TextSize::SMALL));
                return;
            }
            let card = line.cut_left(pitch(&label)).inflate(-Weight::THIN, -Weight::THIN);
            let is_chosen = self.of.chosen.is_some()
                && member.operation == workload.nearest(builder.state.operation);
            let border = if is_chosen {
                theme.followed.stroke(Weight::MEDIUM)
            } else {
                theme.line.stroke(Weight::THIN)
            };
            builder.boxed(card, Radius::CELL, Some(theme.paper), border);
            builder.text(card.center(), label, style);
            let tip = format!(
                "{}, {}",
                workload.operation_label(member.operation),
                words::shape(&member.input.alone.shape)
            );
            builder.hit(card, tip, Some(Jump::choose(member.operation)));
        }
    }

    fn draw_workers(&self, builder: &mut SceneBuilder) {
        let theme = builder.theme;
        let grouping = self.of.program.group(self.group).plan().grouping;
        let Some(workers) = grouping.map_or(Some(WORKERS), |it| it.share.workers()) else { return };
        let mut room = self.places.workers;
        if self.style == LaneStyle::Full {
            room = Rect::around(room.center(), room.width(), 30.0);
            let is_starved = self.of.starved.is_some_and(|it| it.group.index == self.group);
            let style = if is_starved {
                builder.style(TextSize::SMALL).bold()
            } else {
                builder.quiet(TextSize::SMALL)
            };
            builder.label(room.cut_bottom(15.0), &[format!("{workers} of {WORKERS}")], style);
        }
        for (worker, place) in room.columns(WORKERS, 0.0).into_iter().enumerate() {
            let dot = Rect::around(
                place.center(),
                WORKER_PITCH - Space::HAIR,
                WORKER_PITCH - Space::HAIR,
            );
            let fill = if worker < workers { theme.ink } else { theme.paper };
            builder.boxed(dot, dot.width() / 2.0, Some(fill), theme.muted.stroke(Weight::HAIR));
        }
        let tip = format!(
            "Its work on each tile is divided for {} of {WORKERS}",
            plural(workers, "worker")
        );
        builder.hit(room, tip, None);
    }

    fn draw_bar(&self, builder: &mut SceneBuilder, step: &Step, columns: &Columns) {
        const TALLEST: f64 = 24.0;
        let theme = builder.theme;
        let part = self.part();
        let (Some(own), Some(whole)) =
            (part.cost.step(step.number), self.of.study.cost.step(step.number))
        else {
            return;
        };
        let cell = columns.across(step.number.alone(), self.places.steps);
        let gap = Space::HAIR.min(cell.width() / 8.0);
        let mut room =
            Rect::around(cell.center(), cell.width() - 2.0 * gap, TALLEST.min(cell.height() - 6.0));
        let fraction = own.cycles().0 as f64 / whole.cycles().0.max(1) as f64;
        let bar = room.cut_left((fraction * room.width()).max(Weight::BOLD));
        let hue = if step.action.is_exchange() { theme.exchange } else { theme.compute };
        let is_to_come =
            self.of.now.is_some_and(|now| now > StepNumber::START && step.number > now);
        let fill = if is_to_come { hue.mix(theme.paper, 0.62) } else { hue };
        builder.fill(bar, fill);
        if cell.width() < NARROWEST_MARKED {
            return;
        }
        let figure = format!("≈{}", count(own.cycles().0));
        let title = explain::stage_title(&part.routine, step.stage);
        let forms = [format!("{figure} · {title}"), figure];
        let style = builder.style(TextSize::SMALL);
        let padded = |room: Rect| {
            Rect::at(
                room.x0 + Space::TIGHT,
                room.y0,
                room.width() - 1.5 * Space::TIGHT,
                room.height(),
            )
        };
        if builder.label(padded(bar), &forms, style.coloured(fill.ink())).is_none() {
            builder.label(padded(room), &forms[1..], builder.quiet(TextSize::SMALL));
        }
        let tip = format!(
            "Step {}: {title}, ≈{} of the step's ≈{}",
            step.number,
            own.cycles(),
            count(whole.cycles().0)
        );
        builder.hit(
            cell,
            tip,
            Some(Jump::step(step.number).choosing(part.routine.members[0].operation)),
        );
    }
}
