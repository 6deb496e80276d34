//! One batch row of a bitonic network: the whole of it, a close-up of one key, and the runs as shapes.
//!
//! [`model`] says what is drawn, and the other modules say where.

mod badge;
mod close_up;
mod marks;
mod model;
mod overview;
pub(super) mod plan;
mod runs;

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::sizes::{NARROW, Space};
use super::{Landmark, Subject};
use crate::core::index::BatchRow;
use crate::core::program::Goal;
use crate::core::study::Focus;
use crate::present::explain;
use kurbo::Rect;
use model::{Followed, Network, Progress};
pub(super) use overview::height_alone as overview_height;

/// From this width, the close-up and the runs stand side by side.
const WIDE: f64 = 800.0;
/// The close-up's fraction of that width.
const CLOSE_UP_FRACTION: f64 = 0.58;
/// Enough for three columns of keys with their indices.
const LEAST_CLOSE_UP_WIDTH: f64 = 550.0;
/// The least height at which each part is worth drawing.
const LEAST_OVERVIEW: f64 = 170.0;
const LEAST_CLOSE_UP: f64 = 190.0;
const LEAST_RUNS: f64 = 104.0;

/// Where each part goes. One that there is no room for is left out.
struct Parts {
    overview: Rect,
    close_up: Option<Rect>,
    runs: Option<Rect>,
}

pub(super) fn draw(builder: &mut SceneBuilder, subject: &Subject, area: Rect) {
    let routine = &subject.study.routine;
    let Goal::Ranking(ranking) = routine.goal else {
        return builder.notice(area, "This plan compares nothing, so it has no network.");
    };
    let row = match &*subject.focus {
        Focus::Key(journey) => journey.row,
        _ => builder.state.row.min(BatchRow(ranking.batch.saturating_sub(1))),
    };
    let Some(mut network) = Network::new(subject.study, ranking, row, subject.step) else {
        let reason = explain::stage_reason(routine, routine.all_stages().end - 1);
        return builder.notice(area, &format!("This plan needs no network. {reason}"));
    };
    network.hides_outcome = builder.state.hides_outcome && subject.step < routine.last_step();
    if !builder.marks_step {
        network.now.progress = Progress::Finished;
    }
    let followed = Followed::new(&network, &subject.focus);

    let parts = if is_overview_alone(builder, area.width()) {
        Parts { overview: area, close_up: None, runs: None }
    } else {
        Parts::of(&network, area)
    };
    builder.landmark(Landmark::Network, parts.overview);
    overview::draw(builder, &network, &followed, parts.overview);
    if let Some(area) = parts.close_up {
        builder.begin_part("close-up");
        close_up::draw(builder, &network, &followed, area);
    }
    if let Some(area) = parts.runs {
        builder.landmark(Landmark::Runs, area);
        builder.begin_part("runs");
        runs::draw(builder, &network, &followed, area);
    }
}

/// The other parts are about one step, and would make a figure in a column too tall.
pub(super) fn is_overview_alone(builder: &SceneBuilder, width: f64) -> bool {
    !builder.marks_step || !builder.is_live && width < NARROW
}

impl Parts {
    fn of(network: &Network, mut area: Rect) -> Self {
        let least_overview = overview::least_height(network, area).max(LEAST_OVERVIEW);
        if area.height() < least_overview + LEAST_CLOSE_UP {
            return Self { overview: area, close_up: None, runs: None };
        }

        if area.width() >= WIDE {
            let most = area.height() - LEAST_CLOSE_UP - Space::MEDIUM;
            let overview = area.cut_top(overview::wanted_height(network, area).min(most));
            area.cut_top(Space::MEDIUM);
            let close_up =
                area.cut_left(LEAST_CLOSE_UP_WIDTH.max(CLOSE_UP_FRACTION * area.width()));
            area.cut_left(Space::SECTION + Space::TIGHT);
            return Self { overview, close_up: Some(close_up), runs: Some(area) };
        }

        let spare =
            area.height() - least_overview - LEAST_CLOSE_UP - LEAST_RUNS - 2.0 * Space::SMALL;
        let mut runs = None;
        if network.keys.is_some() && spare >= 0.0 {
            runs = Some(area.cut_bottom(LEAST_RUNS + spare / 4.0));
            area.cut_bottom(Space::SMALL);
        }
        let close_up = area.cut_bottom(LEAST_CLOSE_UP);
        area.cut_bottom(Space::SMALL);
        Self { overview: area, close_up: Some(close_up), runs }
    }
}
