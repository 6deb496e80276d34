//! The keys around the followed one as bars, before and after the round, so that runs show as shapes.

mod chart;
mod heights;
mod labels;

use super::model::{Followed, KeyScale, Network, Profile, Progress, Window, exact};
use crate::core::sim::Moment;
use crate::core::words::count;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::explain;
use chart::Chart;
use heights::Heights;
use kurbo::Rect;

/// Below this height, the two charts stand side by side.
const STACKED_FROM: f64 = 150.0;
const TITLE_HEIGHT: f64 = 17.0;

pub fn draw(builder: &mut SceneBuilder, network: &Network, followed: &Followed, mut area: Rect) {
    let Some(keys) = network.keys else { return without_values(builder, network, area) };
    let window = Window::around(network.this_round(), followed.before);
    let before = Profile::before(network, keys, &window);
    let own_key = followed.element().map(|element| keys.key(element));
    let heights = Heights::over(before.keys.iter().copied().chain(own_key));
    builder.heading(&mut area, "Runs", &remarks(network, &window, heights));

    let scale = KeyScale::at(network, keys, Moment::Before(network.now.round));
    let chart_in = |builder: &mut SceneBuilder, mut area: Rect, titles: &[String]| {
        builder.label(area.cut_top(TITLE_HEIGHT), titles, builder.style(TextSize::LABEL));
        Chart::new(network, followed, &window, &scale, heights, &before.keys, area)
    };
    if network.now.progress == Progress::Waiting {
        let chart = chart_in(builder, area, &labels::before(network, &before));
        return chart.before(builder, &before);
    }
    let halves = if area.height() >= STACKED_FROM {
        area.rows(2, Space::TIGHT)
    } else {
        area.columns(2, Space::LARGE)
    };
    chart_in(builder, halves[0], &labels::before(network, &before)).before(builder, &before);
    if network.now.has_compared() {
        let after = Profile::after(network, keys, &window);
        chart_in(builder, halves[1], &labels::after(network, &after)).after(builder, &after);
    } else {
        chart_in(builder, halves[1], &labels::paired(network)).paired(builder, &before);
    }
}

fn remarks(network: &Network, window: &Window, heights: Heights) -> Vec<String> {
    let mut places = if window.places.len() == network.this_round().pairing.live {
        "the whole row".to_owned()
    } else {
        format!("places {}–{}", count(window.places.start), count(window.places.end - 1))
    };
    if window.stride > 1 {
        places += &format!(", 1 in {}", count(window.stride));
    }
    let element = network.study.input().element;
    let mut span = exact(heights.least, element);
    if heights.most > heights.least {
        span += &format!(" to {}", exact(heights.most, element));
    }
    vec![
        format!("{places}; bar heights are keys, {span}"),
        format!("{places}; keys {span}"),
        places,
    ]
}

fn without_values(builder: &mut SceneBuilder, network: &Network, mut area: Rect) {
    const MOST_LINES: usize = 6;
    let routine = &network.study.routine;
    let Some(step) = routine.step(network.this_round().step) else { return };
    builder.heading(&mut area, "Runs", &explain::stage_titles(routine, step.stage));
    let reason = explain::stage_reason(routine, step.stage);
    builder.paragraph(&mut area, &reason, builder.style(TextSize::BODY), MOST_LINES);
    area.cut_top(Space::SMALL);
    let lack = if network.study.awaits_values {
        "The keys are being computed."
    } else {
        "This plan has no values, so no key can be drawn or followed. Its pairs, tiles and \
         discards are the same whatever the keys are."
    };
    builder.paragraph(&mut area, lack, builder.quiet(TextSize::BODY), MOST_LINES);
}
