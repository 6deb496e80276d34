//! What a picture is drawn for: a screen, or a figure that stands alone.

use super::sizes::{NARROW, TextSize};
use super::theme::Theme;
use super::{Omissions, Palette, Paper, ViewState};
use crate::core::ipu::Cycles;

#[derive(Clone, Copy)]
pub struct Medium {
    pub theme: Theme,
    /// It is on screen, where things can be clicked.
    pub is_live: bool,
    /// It is a figure as narrow as one column of a paper, where height is precious.
    pub is_column: bool,
    /// Whether one step is singled out as the present one.
    pub marks_step: bool,
    /// Whether a picture of the plan has a row of steps beneath it.
    pub has_clock: bool,
    /// Whether that row also needs room for steps that the picture does not show.
    pub clock_has_other_steps: bool,
    pub omits: Omissions,
    /// No text may be smaller.
    pub least_text: f64,
    /// Timelines span at least this, so that two can share a scale.
    pub least_time: Cycles,
}

impl Medium {
    pub fn screen(state: &ViewState) -> Self {
        /// In less than this there is no room for buttons beside the steps, so the page puts both
        /// below the picture.
        const CLOCK_FROM: f64 = 700.0;
        Self {
            theme: if state.dark { Theme::DARK } else { Theme::LIGHT },
            is_live: true,
            is_column: false,
            marks_step: true,
            has_clock: state.screen_size().width >= CLOCK_FROM,
            clock_has_other_steps: false,
            omits: Omissions::default(),
            least_text: TextSize::TINY,
            least_time: Cycles(0),
        }
    }

    pub fn figure(paper: &Paper) -> Self {
        Self {
            theme: match paper.palette {
                Palette::Light => Theme::LIGHT,
                Palette::Dark => Theme::DARK,
                Palette::Grey => Theme::GREY,
            },
            is_live: false,
            is_column: paper.layout_width().is_some_and(|width| width < NARROW),
            marks_step: true,
            has_clock: true,
            clock_has_other_steps: false,
            omits: paper.omits,
            least_text: paper.least_text(),
            least_time: Cycles(0),
        }
    }
}
