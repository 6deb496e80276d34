//! Moving through the steps.

use super::{Effect, Store, Timer};
use crate::app::engine::StepMark;
use crate::core::index::StepNumber;
use crate::present::draw::pace;
use std::time::Duration;

#[derive(Default)]
pub struct Playback {
    pub is_playing: bool,
    /// Doublings of the usual speed.
    pub speed: i32,
    bookmark: Bookmark,
    /// The step that is to be animated when its picture comes.
    awaited: Option<StepNumber>,
    /// Counts the animations, so that the timer of an earlier one can be told apart.
    run: u64,
}

/// The step that the reader last chose. Each new plan opens there, so a half-typed value whose plan
/// is shorter does not lose the reader's place.
#[derive(Clone, Copy, Default, PartialEq)]
enum Bookmark {
    /// The work has just been opened, and its plan has not been seen yet.
    #[default]
    Opening,
    Step(StepNumber),
    /// The last step, however many there are.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

#[derive(Clone, Copy, Debug)]
pub enum Go {
    To(StepNumber),
    End,
    Step(Direction),
    /// To a compute step.
    Round(Direction),
    /// To the end of a phase.
    Phase(Direction),
}

impl Store {
    pub fn last_step(&self) -> StepNumber {
        self.outline().map_or(StepNumber::START, |outline| outline.last_step())
    }

    fn mark(&self, step: StepNumber) -> Option<&StepMark> {
        self.outline()?.steps.get(step.0)
    }

    /// A press of Play that was made before the first picture holds until that has come.
    pub(super) fn pause(&mut self) {
        self.playback.is_playing &= self.picture.is_none();
        self.playback.awaited = None;
    }

    pub(super) fn begin_opening(&mut self) {
        self.playback.bookmark = Bookmark::Opening;
    }

    pub(super) fn is_opening(&self) -> bool {
        self.playback.bookmark == Bookmark::Opening
    }

    pub(super) fn finish_opening(&mut self) {
        if self.is_opening() {
            self.bookmark_present_step();
        }
    }

    fn bookmark_present_step(&mut self) {
        let step = self.screen.view.step;
        let is_end = step > StepNumber::START && step >= self.last_step();
        self.playback.bookmark = if is_end { Bookmark::End } else { Bookmark::Step(step) };
    }

    /// The engine takes a step past a plan's end as its last.
    pub(super) fn step_for_new_plan(&self) -> StepNumber {
        match self.playback.bookmark {
            Bookmark::Opening => self.screen.view.step,
            Bookmark::Step(step) => step,
            Bookmark::End => StepNumber::NEVER,
        }
    }

    pub(super) fn move_to(&mut self, step: StepNumber) {
        self.screen.view.step = step;
        self.choose_running_operation();
        if !self.is_opening() {
            self.bookmark_present_step();
        }
    }

    pub(super) fn animate_to(&mut self, step: StepNumber) {
        self.move_to(step);
        self.playback.awaited = Some(step);
    }

    pub(super) fn go(&mut self, go: Go) {
        self.pause();
        let now = self.screen.view.step.min(self.last_step());
        let is_compute = |step| self.mark(step).is_some_and(|mark| !mark.is_exchange);
        let ends_phase = |step| self.mark(step + 1).is_none_or(|next| next.opens_phase);
        let step = match go {
            Go::To(step) => step.min(self.last_step()),
            Go::End => self.last_step(),
            Go::Step(direction) => self.seek(now, direction, |_| true),
            Go::Round(direction) => self.seek(now, direction, is_compute),
            Go::Phase(direction) => self.seek(now, direction, ends_phase),
        };
        if step > now && matches!(go, Go::Step(_) | Go::Round(_)) {
            self.animate_to(step);
        } else {
            self.move_to(step);
        }
    }

    /// The nearest step in a direction that is a stop, or else the end that lies that way.
    fn seek(
        &self,
        now: StepNumber,
        direction: Direction,
        is_stop: impl Fn(StepNumber) -> bool,
    ) -> StepNumber {
        let mut earlier = StepNumber::each(StepNumber::START..now);
        let mut later = StepNumber::each(now + 1..self.last_step() + 1);
        match direction {
            Direction::Back => earlier.rfind(|&step| is_stop(step)).unwrap_or(StepNumber::START),
            Direction::Forward => later.find(|&step| is_stop(step)).unwrap_or(self.last_step()),
        }
    }

    pub(super) fn toggle_play(&mut self) {
        self.playback.is_playing ^= true;
        self.playback.awaited = None;
        self.start_if_playing();
    }

    pub(super) fn start_if_playing(&mut self) {
        if !self.playback.is_playing || self.picture.is_none() {
            return;
        }
        if self.screen.view.step >= self.last_step() {
            self.screen.view.step = StepNumber::START;
        }
        self.advance();
    }

    pub(super) fn advance_if_playing(&mut self, run: u64) {
        let playback = &self.playback;
        if playback.is_playing && playback.run == run && playback.awaited.is_none() {
            self.advance();
        }
    }

    fn advance(&mut self) {
        if self.screen.view.step >= self.last_step() {
            self.pause();
        } else {
            self.animate_to(self.screen.view.step + 1);
        }
    }

    /// Animates a step that was stepped to, and if playing, goes on after it.
    pub(super) fn frame_came(&mut self, step: StepNumber) {
        // An edit may have shortened the plan, in which case the screen has been moved back.
        let is_awaited = |awaited: &mut _| *awaited == step || self.screen.view.step == step;
        if self.playback.awaited.take_if(is_awaited).is_none() {
            return;
        }
        let lasts = self.step_duration();
        self.effects.push(Effect::Animate { step, lasts });
        self.playback.run += 1;
        if self.playback.is_playing {
            let timer = Timer::Advance(self.playback.run);
            self.effects.push(Effect::Wake { after: lasts.mul_f64(1.0 + pace::REST), timer });
        }
    }

    fn step_duration(&self) -> Duration {
        let pace = if self.playback.is_playing { pace::played } else { pace::stepped };
        let usual = pace(self.last_step());
        usual.div_f64(2_f64.powi(self.playback.speed))
    }
}
