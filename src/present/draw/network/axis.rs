//! Where each step of a network lies from left to right. The clock beneath shares this axis.

use super::row::ShownRow;
use crate::core::index::{RoundIndex, StepNumber};
use crate::core::program::{Routine, Step};
use crate::core::wires::RowRound;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::parts::{clock, clock_labels};
use crate::present::draw::{Hit, Pick, StepRow};
use crate::present::explain::Jump;
use crate::present::explain::captions::network::labels;
use kurbo::Rect;
use std::ops::Range;

pub struct PlaceAxis {
    steps: Vec<StepNumber>,
    /// Where each step begins, and then where the last one ends.
    edges: Vec<f64>,
}

impl PlaceAxis {
    /// Shares a width among the steps by their weights. `widened` names one that needs at least so
    /// many pixels.
    pub fn new(
        routine: &Routine,
        across: Range<f64>,
        weight: impl Fn(&Step) -> f64,
        widened: Option<(StepNumber, f64)>,
    ) -> Self {
        let width = (across.end - across.start).max(0.0);
        let total: f64 = routine.steps.iter().map(&weight).sum();
        let mut scale = width / total;
        let mut wide = None;
        if let Some((number, least)) = widened
            && let Some(own) = routine.step(number).map(&weight)
            && own * scale < least
        {
            scale = (width - least).max(0.0) / (total - own);
            wide = Some((number, least));
        }
        let mut axis = Self { steps: Vec::new(), edges: vec![across.start] };
        let mut x = across.start;
        for (number, step) in routine.numbered_steps() {
            x += match wide {
                Some((wide, pixels)) if wide == number => pixels,
                _ => weight(step) * scale,
            };
            axis.steps.push(number);
            axis.edges.push(x);
        }
        axis
    }

    /// The part of a room that lies above or below some steps.
    pub fn over(&self, steps: Range<StepNumber>, room: Rect) -> Rect {
        let edge = |number| self.edges[self.steps.partition_point(|&step| step < number)];
        Rect { x0: edge(steps.start), x1: edge(steps.end), ..room }
    }

    /// Makes a click on a round go to it.
    pub fn lead_to_rounds(&self, builder: &mut SceneBuilder, row: &ShownRow, room: Rect) {
        for (index, round) in row.network.rounds.iter().enumerate() {
            let tip = labels::round_tip(&row.network, RoundIndex(index));
            let pick = Pick::Jump(Jump::step(round.step));
            builder.add_hit(Hit::new(self.over(steps_of(round), room), tip).picking(pick));
        }
    }

    pub fn draw_clock(&self, builder: &mut SceneBuilder, row: &ShownRow, rect: Rect) {
        let routine = &row.network.study.routine;
        let name = |now| Some((now, vec![labels::step(routine.step(now)?).into()]));
        let span = |steps| {
            let room = self.over(steps, rect);
            room.x0..room.x1
        };
        let present = row.marked_step().and_then(name);
        let labels =
            clock_labels(row.subject.medium, labels::sections(&row.network), present, span);
        let steps = self.edges.windows(2).map(|ends| ends[0]..ends[1]).collect();
        clock(builder, &row.subject, StepRow { rect, steps, labels });
    }
}

/// A round's exchange and its comparisons.
pub fn steps_of(round: &RowRound) -> Range<StepNumber> {
    round.step.previous()..round.step + 1
}
