//! Moving through the steps, and about the picture.

use super::{Link, Msg};
use crate::draw::ViewKind;
use crate::engine::StepMark;
use crate::explain::Jump;
use crate::index::{SeenIndex, StepNumber};
use crate::ipu::Tile;
use crate::scenario::examples::Example;
use crate::study::Selection;
use crate::ui::canvas::Motion;
use crate::ui::{App, browser, tour};
use gloo_timers::callback::Timeout;

/// A whole plan plays in about this long, within the limits on one step.
const PLAY_MS: f64 = 24_000.0;
const STEP_MS: [f64; 2] = [110.0, 1_500.0];

/// Where to go; true is forward.
#[derive(Clone, Copy)]
pub enum Go {
    To(usize),
    Step(bool),
    /// To a compute step.
    Round(bool),
    Phase(bool),
}

impl App {
    fn steps(&self) -> &[StepMark] {
        self.outline.as_ref().map_or(&[], |outline| &outline.steps)
    }

    pub(in crate::ui) fn last_step(&self) -> usize {
        self.steps().len().saturating_sub(1)
    }

    pub(in crate::ui) fn tabs(&self) -> impl Iterator<Item = (ViewKind, &'static str)> + use<> {
        let is_network = self.document.as_ref().is_some_and(|document| document.is_top_k());
        ViewKind::tabs(is_network).into_iter()
    }

    pub(super) fn pause(&mut self) {
        (self.playback.playing, self.playback.timer) = (false, None);
    }

    pub(super) fn go(&mut self, go: Go) {
        self.pause();
        let (steps, last) = (self.steps(), self.last_step());
        let now = self.look.step.0.min(last);
        let seek = |forward: bool, stops: &dyn Fn(usize) -> bool| match forward {
            true => (now + 1..=last).find(|&step| stops(step)).unwrap_or(last),
            false => (0..now).rfind(|&step| stops(step)).unwrap_or(0),
        };
        let step = match go {
            Go::To(step) => step.min(last),
            Go::Step(forward) => seek(forward, &|_| true),
            Go::Round(forward) => seek(forward, &|step| !steps[step].is_exchange),
            Go::Phase(forward) => {
                seek(forward, &|step| steps.get(step + 1).is_none_or(|next| next.opens_phase))
            }
        };
        self.playback.awaited =
            (step > now && matches!(go, Go::Step(_) | Go::Round(_))).then_some(step);
        self.look.step.0 = step;
    }

    pub(super) fn toggle_play(&mut self) {
        if self.playback.playing {
            return self.pause();
        }
        self.playback.playing = true;
        if self.look.step.0 >= self.last_step() {
            self.look.step.0 = 0;
        }
        self.advance();
    }

    /// Returns whether playing has ended, since otherwise nothing changes until the picture comes.
    pub(super) fn advance(&mut self) -> bool {
        if self.look.step.0 >= self.last_step() {
            self.pause();
            return true;
        }
        self.look.step.0 += 1;
        self.playback.awaited = Some(self.look.step.0);
        false
    }

    /// A step's picture has come: animate it if it was stepped to, and if playing, go on after it.
    pub(super) fn picture_came(&mut self, step: usize, link: &Link) {
        if self
            .playback
            .awaited
            .take_if(|awaited| *awaited == step || self.look.step.0 == step)
            .is_none()
        {
            self.playback.motion.take_if(|motion| motion.step.0 != step);
            return;
        }
        let usual = (PLAY_MS / self.last_step().max(1) as f64).clamp(STEP_MS[0], STEP_MS[1]);
        let lasts = if self.playback.playing { usual } else { usual.clamp(500.0, 1_100.0) }
            / 2_f64.powi(self.playback.speed);
        self.playback.motion = (!browser::prefers(browser::REDUCED_MOTION)).then(|| Motion {
            step: StepNumber(step),
            began: browser::now(),
            lasts,
        });
        let link = link.clone();
        self.playback.timer = self
            .playback
            .playing
            .then(|| Timeout::new((1.1 * lasts) as u32, move || link.send_message(Msg::Advance)));
    }

    pub(super) fn jump(&mut self, Jump { step, selection }: Jump) {
        if let Some(step) = step {
            self.go(Go::To(step.0));
        }
        match (selection, self.brush) {
            (Some(Selection::Tile(tile)), Some(_)) => self.brush = Some(tile.index()),
            (Some(_), _) if step.is_none() && selection == self.look.selection => {
                self.look.selection = None
            }
            (Some(_), _) => self.look.selection = selection,
            (None, _) => {}
        }
    }

    pub(super) fn select_next(&mut self, forward: bool) {
        let tiles = self.outline.as_ref().map_or(1, |outline| outline.tiles);
        let beside =
            |index: usize| if forward { index.saturating_add(1) } else { index.saturating_sub(1) };
        self.look.selection = Some(match self.look.selection {
            Some(Selection::Input(SeenIndex(index))) => Selection::Input(SeenIndex(beside(index))),
            Some(Selection::Output(SeenIndex(index))) => {
                Selection::Output(SeenIndex(beside(index)))
            }
            Some(Selection::Tile(tile)) => {
                Selection::Tile(Tile::new(beside(tile.index()).min(tiles - 1)))
            }
            _ => Selection::Tile(Tile::new(0)),
        });
    }

    pub(super) fn steer(&mut self, [across, down]: [f32; 2], factor: f64) {
        if let Some(frame) = &self.frame {
            self.look.steer(&frame.scene, across, down, factor);
        }
    }

    pub(super) fn tour_to(&mut self, stop: Option<usize>, link: &Link) {
        let (from, to) =
            (self.tour.map(|at| &tour::STOPS[at]), stop.and_then(|at| tour::STOPS.get(at)));
        if let Some(to) = to {
            if let Some(example) = Example::named(to.example)
                .filter(|_| from.is_none_or(|from| from.example != to.example))
            {
                self.open_example(example, link);
            }
            self.pause();
            (self.look.view, self.look.step.0, self.playback.awaited) =
                (to.view, to.step, Some(to.step));
        }
        (self.tour, self.popup) = (stop.filter(|_| to.is_some()), None);
    }
}
