//! A picture as a file: SVG, or by way of the renderer, PNG, PDF or an animated GIF.

use super::repaint::Repaint;
use super::svg;
use crate::core::index::StepNumber;
use crate::core::named::named;
use crate::core::problem::{Result, refuse};
use crate::core::study::Study;
use crate::core::words::{count, excerpt};
use crate::present::draw::{
    self, Alternatives, Length, Paper, Scene, Unit, ViewKind, ViewState, pace,
};
use crate::present::render::{Overlay, Pixels, Render, RenderJob};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::time::Duration;

const RESOLUTIONS: RangeInclusive<u32> = 24..=2400;
const PRINT_RESOLUTION: u32 = 300;
const MOST_PIXELS: f64 = 80e6;
const MOST_PIXELS_PER_FRAME: f64 = 9e6;

const FRAME: Duration = Duration::from_millis(50);
/// A GIF cannot be paused, so the steps share this much time in which to read their captions.
const READING: Duration = Duration::from_secs(12);
const LONGEST_READING: Duration = Duration::from_millis(1_500);
/// The last picture stays this much longer, so that the loop has an end.
const ENDING: Duration = Duration::from_secs(2);

named! {
    #[derive(Default)]
    pub enum FileKind {
        #[default]
        Svg = "svg",
        Pdf = "pdf",
        Png = "png",
        Gif = "gif",
    }
}

impl FileKind {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Svg => "image/svg+xml",
            Self::Pdf => "application/pdf",
            Self::Png => "image/png",
            Self::Gif => "image/gif",
        }
    }

    pub fn has_pixels(self) -> bool {
        matches!(self, Self::Png | Self::Gif)
    }
}

/// What to draw, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub state: ViewState,
    pub paper: Paper,
    pub kind: FileKind,
    /// Without one, a PNG whose width is not in pixels is fit to print.
    pub dpi: Option<u32>,
    /// Those that a GIF plays. Without any, it plays the whole plan.
    pub steps: Option<RangeInclusive<StepNumber>>,
}

/// What a figure will look like. That of an animation is one of its steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub svg: String,
    pub width: Length,
    pub height: Length,
    pub pixels: Option<Pixels>,
    pub lasts: Option<Duration>,
}

pub fn parse_dpi(text: &str) -> std::result::Result<u32, String> {
    let dpi = text.trim().to_ascii_lowercase().trim_end_matches("dpi").trim_end().parse().ok();
    dpi.filter(|dpi| RESOLUTIONS.contains(dpi)).ok_or_else(|| {
        let (least, most) = RESOLUTIONS.into_inner();
        format!("\"{}\" is not a resolution from {least} to {most} dots per inch", excerpt(text))
    })
}

/// `3..7`, `3-7` or `3`, with both ends included.
pub fn parse_steps(text: &str) -> std::result::Result<RangeInclusive<StepNumber>, String> {
    let ends = ["..=", "..", "-", "–", "to"].iter().find_map(|between| text.split_once(between));
    let (first, last) = ends.unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(StepNumber(first)..=StepNumber(last)),
        _ => Err(format!("\"{}\" is not a range of steps such as 3..7", excerpt(text))),
    }
}

impl Figure {
    /// Refuses what no plan could make right.
    pub fn validate(&self) -> Result<()> {
        if self.kind == FileKind::Gif && self.state.view.is_timeless() {
            refuse!(
                "view",
                "{} is the same at every step, so it cannot be played",
                self.state.view
            );
        }
        self.paper.validate()
    }

    pub fn preview(&self, study: &Study, alternatives: Alternatives) -> Result<Preview> {
        self.validate()?;
        let mut lasts = None;
        let scene = if self.kind == FileKind::Gif {
            let steps = self.steps_to_play(study, alternatives)?;
            lasts = Some(Timing::of(&steps).in_all(&steps));
            self.frame(study, alternatives, self.state.step.clamp(*steps.start(), *steps.end()))
        } else {
            self.still(study, alternatives)?
        };
        let pixel = self.paper.pixel();
        Ok(Preview {
            svg: self.untitled(&scene),
            width: pixel.times(scene.size.width),
            height: pixel.times(scene.size.height),
            pixels: self.kind.has_pixels().then(|| self.pixels(&scene)).transpose()?,
            lasts,
        })
    }

    pub fn file(
        &self,
        study: &Study,
        alternatives: Alternatives,
        render: &mut Render,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Vec<u8>> {
        self.validate()?;
        match self.kind {
            FileKind::Svg => Ok(self.svg(study, alternatives)?.into()),
            FileKind::Pdf => {
                render(RenderJob::Pdf { svg: self.untitled(&self.still(study, alternatives)?) })
            }
            FileKind::Png => {
                let scene = self.still(study, alternatives)?;
                let size = self.pixels(&scene)?;
                render(RenderJob::Png { svg: self.untitled(&scene), size, dpi: self.resolution() })
            }
            FileKind::Gif => self.gif(study, alternatives, render, progress),
        }
    }

    pub fn svg(&self, study: &Study, alternatives: Alternatives) -> Result<String> {
        let title = study.workload.title_or_description();
        Ok(svg(&self.still(study, alternatives)?, self.paper.pixel(), &title))
    }

    /// The diagrams of the whole plan are of one plan only.
    pub fn still(&self, study: &Study, alternatives: Alternatives) -> Result<Scene> {
        let is_alone = matches!(self.state.view, ViewKind::Dataflow | ViewKind::Storyboard);
        let alternatives = if is_alone { Alternatives::default() } else { alternatives };
        let scene = draw::figure(study, alternatives, &self.state, &self.paper);
        if let Some(limit) = self.paper.height
            && self.paper.layout_height().is_some_and(|most| scene.size.height > most)
        {
            let inches = self.paper.pixel().inches() * scene.size.height;
            let amount = (inches * limit.unit.per_inch() * 100.0).ceil() / 100.0;
            let least = Length { amount, ..limit };
            refuse!("height", "at this width and font size the figure needs {least}, not {limit}");
        }
        Ok(scene)
    }

    fn frame(&self, study: &Study, alternatives: Alternatives, step: StepNumber) -> Scene {
        let state = ViewState { step, ..self.state.clone() };
        draw::animated_figure(study, alternatives, &state, &self.paper)
    }

    /// For the renderer, which would want a font for a title that is never seen.
    fn untitled(&self, scene: &Scene) -> String {
        svg(scene, self.paper.pixel(), "")
    }

    fn resolution(&self) -> u32 {
        let is_for_print = self.kind == FileKind::Png && self.paper.pixel().unit != Unit::Pixel;
        let usual = if is_for_print { PRINT_RESOLUTION } else { Unit::Pixel.per_inch() as u32 };
        self.dpi.unwrap_or(usual)
    }

    fn pixels(&self, scene: &Scene) -> Result<Pixels> {
        let size = scene.size * self.paper.pixel().inches() * f64::from(self.resolution());
        let (width, height) = size.round().into();
        let most = if self.kind == FileKind::Gif { MOST_PIXELS_PER_FRAME } else { MOST_PIXELS };
        if width * height > most {
            refuse!(
                "dpi",
                "the picture would be {} × {} pixels, and the limit is {} million",
                count(width),
                count(height),
                most / 1e6
            );
        }
        Ok(Pixels { width: width as u32, height: height as u32 })
    }

    fn steps_to_play(
        &self,
        study: &Study,
        alternatives: Alternatives,
    ) -> Result<RangeInclusive<StepNumber>> {
        let last = alternatives.last_step(study);
        let steps = self.steps.clone().unwrap_or(StepNumber::START..=last);
        if *steps.end() > last {
            refuse!("steps", "this plan's steps are 0 to {last}");
        }
        Ok(steps)
    }

    /// Each step is painted as the page paints it: what is still, and then over it what moves.
    fn gif(
        &self,
        study: &Study,
        alternatives: Alternatives,
        render: &mut Render,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Vec<u8>> {
        let steps = self.steps_to_play(study, alternatives)?;
        let timing = Timing::of(&steps);
        let all: Vec<_> = StepNumber::each(*steps.start()..*steps.end() + 1).collect();
        let size = self.pixels(&self.frame(study, alternatives, *steps.start()))?;
        render(RenderJob::BeginGif(size))?;
        let mut last_still = None;
        for (done, &step) in all.iter().enumerate() {
            progress(done as f32 / all.len() as f32);
            let (still, moving) = self.frame(study, alternatives, step).into_still_and_moving();
            let overlay =
                |(time, lasts)| Overlay { svg: self.untitled(&moving.frozen_at(time)), lasts };
            let overlays = timing.frames(step, &steps).map(overlay).collect();
            let Repaint { changed_rows, scene } =
                Repaint::new(last_still.as_ref(), &still, size.height as usize);
            render(RenderJob::AddToGif { still: self.untitled(&scene), changed_rows, overlays })?;
            last_still = Some(still);
        }
        render(RenderJob::FinishGif)
    }
}

/// How each step of an animation is played.
struct Timing {
    frames: u32,
    rest: Duration,
}

impl Timing {
    fn of(steps: &RangeInclusive<StepNumber>) -> Self {
        let played = steps.end().0 - steps.start().0 + 1;
        let motion = pace::played(StepNumber(played));
        let reading = (READING / played as u32).min(LONGEST_READING);
        Self { frames: motion.div_duration_f64(FRAME).round() as u32, rest: reading }
    }

    /// The time within a step, from 0 to 1, of each of its frames, and how long that is shown.
    fn frames(
        &self,
        step: StepNumber,
        steps: &RangeInclusive<StepNumber>,
    ) -> impl Iterator<Item = (f64, Duration)> {
        let moving = if step == StepNumber::START { 0 } else { self.frames - 1 };
        let ending = if step == *steps.end() { ENDING } else { Duration::ZERO };
        let on_its_way = |frame| (f64::from(frame) / f64::from(self.frames), FRAME);
        (1..=moving).map(on_its_way).chain([(1.0, FRAME + self.rest + ending)])
    }

    fn in_all(&self, steps: &RangeInclusive<StepNumber>) -> Duration {
        let all = StepNumber::each(*steps.start()..*steps.end() + 1);
        all.flat_map(|step| self.frames(step, steps)).map(|(_, lasts)| lasts).sum()
    }
}
