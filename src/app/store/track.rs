//! Where each step lies along the scrubber. Places are fractions of the scrubber's width.

use super::ShownPicture;
use crate::app::engine::StepMark;
use crate::core::index::StepNumber;
use crate::present::draw::StepRow;
use std::ops::Range;

/// The part of the scrubber, before the first step, that stands for step 0.
const START: f64 = 0.012;
/// No step is narrower than this fraction of the average, so that each can be hit.
const NARROWEST_STEP: f64 = 0.4;
/// A segment that is narrower than this fraction of the scrubber takes in the next.
const NARROWEST_SEGMENT: f64 = 0.004;
/// Up to this many steps each have a segment. More are drawn a phase at a time.
const FEW_STEPS: usize = 16;

pub struct Track {
    /// The extent of each step, from step 1.
    steps: Vec<Range<f64>>,
    pub segments: Vec<Segment>,
}

/// A step, or a run of steps, as it is drawn.
pub struct Segment {
    pub extent: Range<f64>,
    pub label: String,
    /// Whether all of its steps are exchanges.
    pub is_exchange: bool,
}

impl Segment {
    /// Whether it is too narrow to be seen alone, as each of a model's thousands of calls is.
    fn is_sliver(&self) -> bool {
        self.extent.end - self.extent.start < NARROWEST_SEGMENT
    }
}

impl Track {
    pub fn of(picture: &ShownPicture) -> Self {
        let scene = &picture.frame.scene;
        let marks = &picture.outline.steps[1..];
        match &scene.clock {
            Some(clock) => Self::on_axis(clock, scene.size.width, marks),
            None => Self::by_cycles(marks),
        }
    }

    /// Follows the axis of a scene's picture of the plan.
    fn on_axis(clock: &StepRow, width: f64, marks: &[StepMark]) -> Self {
        let fraction = |pixels: &Range<f64>| pixels.start / width..pixels.end / width;
        let steps: Vec<_> = clock.steps.iter().map(fraction).collect();
        let segment = |(pixels, label): &(Range<f64>, String)| {
            let extent = fraction(pixels);
            let mut own =
                steps.iter().zip(marks).filter(|(step, _)| extent.contains(&middle(step)));
            let is_exchange = own.all(|(_, mark)| mark.is_exchange);
            Segment { extent, label: label.clone(), is_exchange }
        };
        let segments = clock.labels.iter().map(segment).collect();
        Self { steps, segments }
    }

    /// Makes each step as wide as its estimated cycles.
    fn by_cycles(marks: &[StepMark]) -> Self {
        let cycles = || marks.iter().map(|mark| mark.cycles.0.max(1) as f64);
        let least = NARROWEST_STEP * cycles().sum::<f64>() / marks.len() as f64;
        let total: f64 = cycles().map(|cycles| cycles.max(least)).sum();
        let mut track = Self { steps: Vec::new(), segments: Vec::new() };
        let mut start = START;
        for (mark, cycles) in marks.iter().zip(cycles()) {
            let end = start + (1.0 - START) * cycles.max(least) / total;
            track.steps.push(start..end);
            match track.segments.last_mut() {
                Some(phase)
                    if marks.len() > FEW_STEPS && (!mark.opens_phase || phase.is_sliver()) =>
                {
                    phase.extent.end = end;
                    phase.label.clear();
                    phase.is_exchange &= mark.is_exchange;
                }
                _ => {
                    let (label, is_exchange) = (mark.name.clone(), mark.is_exchange);
                    track.segments.push(Segment { extent: start..end, label, is_exchange });
                }
            }
            start = end;
        }
        track
    }

    pub fn last_step(&self) -> StepNumber {
        StepNumber(self.steps.len())
    }

    /// Step 0 is the state before anything has run, so it has no extent.
    pub fn extent(&self, step: StepNumber) -> Option<&Range<f64>> {
        self.steps.get(step.0.checked_sub(1)?)
    }

    /// The part of the scrubber that can be pressed.
    pub fn reach(&self) -> Range<f64> {
        match (self.steps.first(), self.steps.last()) {
            (Some(first), Some(last)) => first.start - START..last.end,
            _ => 0.0..0.0,
        }
    }

    /// The last step that begins at or before a place.
    pub fn step_at(&self, place: f64) -> StepNumber {
        StepNumber(self.steps.partition_point(|step| step.start <= place))
    }
}

fn middle(extent: &Range<f64>) -> f64 {
    extent.start.midpoint(extent.end)
}
