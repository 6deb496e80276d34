//! From cycles and rows to the screen.

use crate::core::cost::Cost;
use crate::core::index::StepNumber;
use crate::core::ipu::Cycles;
use crate::present::draw::Pane;
use crate::present::draw::builder::SceneBuilder;
use kurbo::{Point, Rect};
use std::ops::Range;

pub struct TimelineFrame<'a> {
    pub pane: Pane,
    cost: &'a Cost,
    /// The cycles across the whole content.
    pub span: f64,
    rows: usize,
    /// All of the content on the screen, which is larger than the pane while that is zoomed.
    content: Rect,
}

impl<'a> TimelineFrame<'a> {
    /// `least_time` is that of a longer plan beside this one, whose scale it shares.
    pub fn new(cost: &'a Cost, pane: Pane, least_time: Cycles, rows: usize) -> Self {
        let span = cost.cycles().max(least_time).0 as f64;
        Self { pane, cost, span, rows, content: Rect::ZERO }.under(pane)
    }

    fn under(self, pane: Pane) -> Self {
        let content = pane.content_to_screen().transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        Self { pane, content, ..self }
    }

    /// A zoomed view moves along with the step, and keeps to its rows.
    pub fn following(self, builder: &SceneBuilder, step: StepNumber) -> Self {
        let middle = self.fraction(step).midpoint(self.fraction(step + 1));
        let pane = builder.following(self.pane, Point::new(middle, self.pane.view().center().y));
        self.under(pane)
    }

    /// How far across the content a step begins.
    pub fn fraction(&self, step: StepNumber) -> f64 {
        self.cost.begins(step).0 as f64 / self.span
    }

    pub fn x(&self, time: Cycles) -> f64 {
        self.content.x0 + self.content.width() * time.0 as f64 / self.span
    }

    pub fn y(&self, row: f64) -> f64 {
        self.content.y0 + self.row_height() * row
    }

    pub fn row_height(&self) -> f64 {
        self.content.height() / self.rows as f64
    }

    /// Some steps' stretch of some rows.
    pub fn block(&self, steps: Range<StepNumber>, rows: &Range<usize>) -> Rect {
        let x = |step| self.x(self.cost.begins(step));
        Rect::new(x(steps.start), self.y(rows.start as f64), x(steps.end), self.y(rows.end as f64))
    }

    /// The steps that are in view, after the start-up. Those that are too narrow to be seen alone
    /// are put together.
    pub fn columns(&self) -> Vec<Range<StepNumber>> {
        const NARROWEST: f64 = 1.5;
        let view = self.pane.rect;
        let mut columns: Vec<Range<StepNumber>> = Vec::new();
        for (number, _) in self.cost.numbered_steps() {
            let own = self.block(number.alone(), &(0..0));
            if own.x1 < view.x0 || own.x0 > view.x1 {
                continue;
            }
            match columns.last_mut() {
                Some(last)
                    if self.block(last.start..number + 1, &(0..0)).width() < 2.0 * NARROWEST
                        && own.width() < NARROWEST =>
                {
                    last.end = number + 1
                }
                _ => columns.push(number.alone()),
            }
        }
        columns
    }
}
