//! The steps across the lanes: each as wide as it is long, under the name of its compute set.

use super::Sheet;
use crate::core::index::StepNumber;
use crate::core::ipu::Cycles;
use crate::core::study::Study;
use crate::core::words::{compact, count};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::explain::{self, Jump};
use kurbo::Rect;
use std::ops::Range;

/// A step is at least this wide, as long as that leaves most of the room to be shared by time.
const LEAST_STEP: f64 = 36.0;
const MOST_FOR_LEAST: f64 = 0.45;
/// A narrower step has no line, label or tip of its own.
pub const NARROWEST_MARKED: f64 = 6.0;

pub struct Columns {
    /// The room of the lanes' steps.
    body: Rect,
    /// Where each step begins, and where the last ends.
    edges: Vec<f64>,
}

impl Columns {
    pub const HEAD_HEIGHT: f64 = 38.0;
    pub const FOOT_HEIGHT: f64 = 20.0;

    /// `least_time` is that of a longer plan beside this one, whose scale it shares.
    pub fn new(study: &Study, body: Rect, least_time: Cycles) -> Self {
        let steps = &study.cost.steps;
        let time = study.cost.cycles().beyond(study.cost.start_up());
        let scale = least_time.beyond(study.cost.start_up()).max(time).0.max(1) as f64;
        let least = LEAST_STEP.min(MOST_FOR_LEAST * body.width() / steps.len().max(1) as f64);
        let by_time = body.width() - least * steps.len() as f64;
        let mut edges = vec![body.x0];
        for step in steps {
            edges.push(edges[edges.len() - 1] + least + by_time * step.cycles().0 as f64 / scale);
        }
        Self { body, edges }
    }

    /// Some steps' part of a strip.
    pub fn across(&self, steps: Range<StepNumber>, strip: Rect) -> Rect {
        Rect { x0: self.edges[steps.start.0 - 1], x1: self.edges[steps.end.0 - 1], ..strip }
    }

    pub fn draw(&self, builder: &mut SceneBuilder, of: &Sheet, mut head: Rect, foot: Rect) {
        let theme = builder.theme;
        let program = &of.study.program;
        let titles = head.cut_top(head.height() / 2.0);
        for explain::Period { titles: names, steps, .. } in explain::phases(of.study) {
            let room = self.across(steps.clone(), titles).inflate(-Weight::THIN, -Weight::HAIR);
            if room.width() < NARROWEST_MARKED {
                continue;
            }
            builder.boxed(room, Radius::CELL, Some(theme.card), None);
            builder.label(room, &names, builder.style(TextSize::SMALL).centred());
            builder.hit(room, names[0].clone(), Some(Jump::step(steps.start)));
            let mut edge = self.across(steps, self.body);
            builder.fill(edge.cut_left(Weight::THIN), theme.line);
        }
        for number in StepNumber::each(program.all_steps()) {
            self.draw_step(builder, of, number, head, foot);
        }
    }

    fn draw_step(
        &self,
        builder: &mut SceneBuilder,
        of: &Sheet,
        number: StepNumber,
        head: Rect,
        foot: Rect,
    ) {
        let theme = builder.theme;
        let Some(cost) = of.study.cost.step(number) else { return };
        let name = self.across(number.alone(), head).inflate(0.0, -Weight::THIN);
        let mut style = builder.quiet(TextSize::SMALL).centred();
        if of.now == Some(number) {
            let whole = self.across(number.alone(), self.body).union(name);
            builder.boxed(name, Radius::CELL, Some(theme.ink), None);
            builder.boxed(whole, Radius::CELL, None, theme.ink.stroke(Weight::MEDIUM));
            style = style.bold().coloured(theme.paper);
        }
        if name.width() < NARROWEST_MARKED {
            return;
        }
        let padded = |room: Rect| room.inflate(-Space::HAIR, 0.0);
        builder.label(padded(name), &[format!("step {number}"), number.to_string()], style);
        let Cycles(cycles) = cost.cycles();
        let forms = [
            format!("≈{}", cost.cycles()),
            format!("≈{}", count(cycles)),
            format!("≈{}", compact(cycles as f64)),
        ];
        builder.label(
            padded(self.across(number.alone(), foot)),
            &forms,
            builder.quiet(TextSize::SMALL).centred(),
        );
        builder.hit(name, format!("Step {number}: {}", forms[0]), Some(Jump::step(number)));
    }
}
