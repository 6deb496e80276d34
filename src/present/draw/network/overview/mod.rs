//! The whole network: places down and rounds across, as wires where they fit and as a map elsewhere.

mod axes;
mod map;
mod path;
mod plot;
mod riders;
mod wires;
mod zones;

use super::badge::Tag;
use super::model::{Followed, KeyScale, Network, Progress};
use crate::core::index::BatchRow;
use crate::core::program::Ranking;
use crate::core::scenario::Carry;
use crate::core::sim::Moment;
use crate::core::words::{count, plural};
use crate::present::draw::builder::{Choice, Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{NARROW, Radius, Space, Weight};
use crate::present::draw::theme::key_ramp;
use crate::present::draw::{Hit, Pick, ViewOption};
use crate::present::explain::{self, Jump};
use axes::Axes;
use kurbo::Rect;
use plot::{Column, Plot};

const LEGEND_LINE: f64 = 18.0;
/// A legend takes one line from this width, and two below it.
const ONE_LINE_LEGEND: f64 = 1000.0;

/// The height of the heading, the axes and a line of legend.
const FRAME: f64 = 100.0;
/// Every wire of a network this small should be able to carry its key.
const FEW_WIRES: usize = 16;

/// A map takes about half the picture, and wires take more.
pub fn wanted_height(network: &Network, area: Rect) -> f64 {
    const ROOMY_WIRE: f64 = 25.0;
    const MAP_FRACTION: f64 = 0.5;
    const WIRES_FRACTION: f64 = 0.66;
    let wires = network.ranking.n;
    if wires <= FEW_WIRES {
        (FRAME + ROOMY_WIRE * wires as f64).max(MAP_FRACTION * area.height())
    } else if wires <= 2 * plot::MOST_WHOLE_WIRES {
        WIRES_FRACTION * area.height()
    } else {
        MAP_FRACTION * area.height()
    }
}

/// What a small network needs to keep its wires. A map can do with any height.
pub fn least_height(network: &Network, area: Rect) -> f64 {
    const TIGHT_WIRE: f64 = 15.0;
    let wires = network.ranking.n;
    let more_legend = if area.width() >= ONE_LINE_LEGEND { 0.0 } else { LEGEND_LINE };
    if wires <= FEW_WIRES { FRAME + more_legend + TIGHT_WIRE * wires as f64 } else { 0.0 }
}

/// The room that it needs when it is the whole of a figure.
pub fn height_alone(ranking: &Ranking, width: f64) -> f64 {
    let wire = (width / 20.0).clamp(16.0, 26.0);
    let is_wired = ranking.n <= plot::MOST_WHOLE_WIRES;
    let plot = if is_wired { wire * ranking.n.max(6) as f64 } else { (0.4 * width).max(200.0) };
    FRAME - LEGEND_LINE + legend_height(false, width) + plot
}

/// A figure has no pointer to bring back keys that were left out, so it gives them more room.
fn legend_height(is_live: bool, width: f64) -> f64 {
    let lines = match width {
        ..NARROW if !is_live => 4.0,
        ..ONE_LINE_LEGEND => 2.0,
        _ => 1.0,
    };
    lines * LEGEND_LINE
}

pub fn draw(builder: &mut SceneBuilder, network: &Network, followed: &Followed, mut area: Rect) {
    if builder.marks_step {
        heading(builder, network, &mut area);
    }
    let legend_room = area.cut_bottom(legend_height(builder.is_live, area.width()));
    area.cut_bottom(Space::HAIR);
    let axes = Axes::cut_from(builder, network, &mut area);
    let plot = Plot::new(builder, network, followed, area);

    let mut tag = Tag::Absent;
    builder.in_pane(plot.pane, |builder| {
        builder.aim_at(plot.aim);
        lead_to_rounds(builder, network, &plot);
        map::draw(builder, network, &plot);
        mark_this_round(builder, network, &plot);
        path::underlay(builder, network, followed, &plot);
        wires::draw(builder, network, &plot);
        path::overlay(builder, network, followed, &plot);
        ring_selected_tile(builder, network, followed, &plot);
        tag = riders::draw(builder, network, followed, &plot);
    });
    if builder.marks_step {
        path::marker(builder, network, followed, &plot);
    }
    builder.within_part("axes", |builder| axes.draw(builder, network, &plot));
    let keys = legend(builder, network, followed, &plot, tag);
    builder.legend(legend_room, &keys);
}

fn heading(builder: &mut SceneBuilder, network: &Network, area: &mut Rect) {
    let ranking = network.ranking;
    let mut line = area.cut_top(SceneBuilder::CAPTION_HEIGHT);
    let mut which = String::new();
    if ranking.batch > 1 {
        which = format!("row {} of {}: ", count(network.row), count(ranking.batch));
        row_switch(builder, network, &mut line);
    }
    let keys = plural(ranking.n, "key");
    let mut rounds = plural(network.rounds.len(), "round");
    let second_pass = network.rounds.iter().filter(|round| round.is_second_pass()).count();
    if second_pass > 0 {
        rounds += &format!(", with the last {second_pass} as a second pass");
    }
    let mut remarks = Vec::new();
    if network.discards() {
        let best = if ranking.largest { "largest" } else { "smallest" };
        let task = format!("{which}the {best} {} of {keys}, in {rounds}", count(ranking.k));
        remarks
            .push(format!("{task}. After each discard, the survivors spread to fill the height"));
        remarks.push(format!("{task}; survivors fill the height"));
        remarks.push(task);
        remarks.push(format!("{which}{} of {keys}", count(ranking.k)));
    } else {
        remarks.push(format!("{which}{keys} sorted in {rounds}"));
        remarks.push(format!("{which}{keys}"));
    }
    builder.heading(&mut line, "Network", &remarks);
}

fn row_switch(builder: &mut SceneBuilder, network: &Network, line: &mut Rect) {
    let batch = network.ranking.batch;
    let choice = |label, rows_on: usize| {
        let option = ViewOption::Row(BatchRow((network.row.0 + rows_on) % batch));
        Choice { label, option, is_chosen: false }
    };
    builder.switch(line, &[choice("‹ row", batch - 1), choice("row ›", 1)]);
}

/// Clicking a column goes to its round.
fn lead_to_rounds(builder: &mut SceneBuilder, network: &Network, plot: &Plot) {
    let routine = &network.study.routine;
    for column in plot.visible() {
        let Moment::After(index) = column.moment else { continue };
        let round = network.round(index);
        let Some(step) = routine.step(round.step) else { continue };
        let tip = format!(
            "Round {}, {}: {}, compared {} apart",
            index + 1,
            explain::stage_title(routine, step.stage),
            plural(column.live, "key"),
            count(round.pairing.distance)
        );
        builder.add_hit(Hit::new(column.rect, tip).picking(Pick::Jump(Jump::step(round.step))));
    }
}

fn mark_this_round(builder: &mut SceneBuilder, network: &Network, plot: &Plot) {
    let Some(colour) = axes::activity_colour(builder, network) else { return };
    let column = plot.of_round(network.now.round);
    if column.is_wired {
        let tint = colour.mix(builder.theme.paper, 0.91);
        builder.boxed(column.rect, Radius::CARD, Some(tint), None);
    } else {
        let frame = column.rect.inflate(Weight::THIN, -Weight::THIN);
        builder.boxed(frame, 0.0, None, builder.theme.paper.stroke(Weight::BOLD + Weight::THIN));
        builder.boxed(frame, 0.0, None, colour.stroke(Weight::BOLD));
    }
}

fn ring_selected_tile(
    builder: &mut SceneBuilder,
    network: &Network,
    followed: &Followed,
    plot: &Plot,
) {
    let Some(tile) = followed.tile else { return };
    let column = plot.of_round(network.now.round);
    for places in network.this_round().places_on(tile) {
        let band = column.band(&places);
        if band.meets(plot.pane.rect) {
            builder.ring(band.intersect(plot.pane.rect).inflate(-Space::HAIR, -Weight::THIN));
        }
    }
}

fn legend(
    builder: &SceneBuilder,
    network: &Network,
    followed: &Followed,
    plot: &Plot,
    tag: Tag,
) -> Vec<Key> {
    let tiles = network.study.routine.target.tiles;
    let has_wires = plot.visible().iter().any(|column| column.is_wired);
    let has_map = plot.visible().iter().any(|column| !column.is_wired);
    let mut keys = Vec::new();
    if network.keys.is_some() {
        let among = if KeyScale::is_among_survivors(network) { " key left" } else { " key" };
        keys.push(Key::ramp("smallest", key_ramp, format!("largest{among}")));
    }
    if followed.journey.is_some() || followed.knocked_out.is_some() {
        let colour = if has_map { builder.theme.followed } else { path::underlay_colour(builder) };
        let whose = match followed.knocked_out {
            Some(_) if followed.journey.is_none() => "path of the selected key".into(),
            Some(_) => "paths of the winner and the selected key".into(),
            None if has_map => format!("place of {} (not its rank)", followed.name(network)),
            None => format!("path of {}", followed.name(network)),
        };
        keys.push(Key::Line(colour, whose));
    }
    if has_wires {
        keys.push(wires::tile_key(builder.theme, tiles));
        keys.push(Key::Remark("↓ larger key to the arrowhead".into()));
    } else if network.study.awaits_values {
        keys.push(Key::Remark("the keys are being computed".into()));
    } else if network.keys.is_none() {
        keys.push(Key::tiles(builder.theme, tiles));
    }
    if network.discards() {
        // A figure has no heading to say why its wires bend.
        let bends =
            if has_wires && !builder.marks_step { "; the other wires then spread out" } else { "" };
        keys.push(Key::Remark(format!("× discard{bends}")));
    }
    if plot.visible().iter().any(|column| column.is_wired && !column.holds_keys()) {
        keys.push(Key::Remark("a number on top: sorting runs of that length".into()));
    }
    match (tag, network.carry()) {
        (Tag::Brief, Carry::Values) => keys.push(Key::Remark("(…) the value carried".into())),
        (Tag::Brief, _) => keys.push(Key::Remark("[…] index in the input".into())),
        _ => {}
    }
    if has_wires && network.keys.is_some() && network.now.progress == Progress::Exchanging {
        keys.push(Key::Outline(builder.theme.exchange, "changes tile".into()));
    }
    if plot.visible().iter().any(Column::has_stubs) {
        keys.push(Key::Remark("a stub points to a distant partner".into()));
    }

    if let Some(lines) = map::sampled_lines(plot) {
        keys.push(Key::Remark(format!("a column shows at most {lines} keys, sampled")));
    }
    let is_faded = |column: &Column| !column.is_wired && !network.has_reached(column.moment);
    if plot.visible().iter().any(is_faded) {
        let veil = if network.hides_outcome { "blank" } else { "faded" };
        keys.push(Key::Remark(format!("{veil}: still to come")));
    }
    keys
}
