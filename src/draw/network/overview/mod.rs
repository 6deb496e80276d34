//! The whole network: places down and rounds across, as wires where they fit and as a map elsewhere.

mod axes;
mod map;
mod path;
mod plot;
mod riders;
mod wires;

use super::badge::Tag;
use super::model::{Followed, KeyScale, Network};
use crate::draw::builder::{Choice, Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::draw::sizes::{Radius, Space, Weight};
use crate::draw::theme::{key_ramp, tile_ramp};
use crate::draw::{Hit, Pick, ViewOption};
use crate::explain::{self, Jump};
use crate::index::BatchRow;
use crate::scenario::Carry;
use crate::sim::Moment;
use crate::words::{count, plural};
use axes::Axes;
use kurbo::Rect;
use plot::{Column, Plot};

const LEGEND_LINE: f64 = 18.0;
/// A legend takes one line from this width, and two below it.
const ONE_LINE_LEGEND: f64 = 1000.0;

/// Enough for every wire of a small network to carry a key, and about half the picture for a map.
pub fn wanted_height(network: &Network, area: Rect) -> f64 {
    const ROOMY_WIRE: f64 = 29.0;
    const FRAME: f64 = 100.0;
    const MAP_FRACTION: f64 = 0.5;
    let of_map = MAP_FRACTION * area.height();
    if network.ranking.n > 2 * plot::MOST_WHOLE_WIRES {
        return of_map;
    }
    of_map.max(FRAME + ROOMY_WIRE * network.ranking.n as f64)
}

pub fn draw(sheet: &mut SceneBuilder, network: &Network, followed: &Followed, mut area: Rect) {
    heading(sheet, network, &mut area);
    let legend_lines = if area.width() >= ONE_LINE_LEGEND { 1.0 } else { 2.0 };
    let legend_room = area.cut_bottom(legend_lines * LEGEND_LINE);
    area.cut_bottom(Space::HAIR);
    let axes = Axes::cut_from(sheet, network, &mut area);
    let plot = Plot::new(sheet, network, followed, area);

    let mut tag = Tag::Absent;
    sheet.in_pane(plot.pane, |sheet| {
        sheet.aim_at(plot.aim);
        lead_to_rounds(sheet, network, &plot);
        map::draw(sheet, network, &plot);
        mark_this_round(sheet, network, &plot);
        path::underlay(sheet, network, followed, &plot);
        wires::draw(sheet, network, &plot);
        path::overlay(sheet, network, followed, &plot);
        ring_selected_tile(sheet, network, followed, &plot);
        tag = riders::draw(sheet, network, followed, &plot);
    });
    path::marker(sheet, network, followed, &plot);
    axes.draw(sheet, network, &plot);
    let keys = legend(sheet, network, followed, &plot, tag);
    sheet.legend(legend_room, &keys);
}

fn heading(sheet: &mut SceneBuilder, network: &Network, area: &mut Rect) {
    let ranking = network.ranking;
    let mut line = area.cut_top(SceneBuilder::CAPTION_HEIGHT);
    let mut which = String::new();
    if ranking.batch > 1 {
        which = format!("row {} of {}: ", count(network.row), count(ranking.batch));
        row_switch(sheet, network, &mut line);
    }
    let keys = plural(ranking.n, "key");
    let rounds = plural(network.rounds.len(), "round");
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
    sheet.heading(&mut line, "Network", &remarks);
}

fn row_switch(sheet: &mut SceneBuilder, network: &Network, line: &mut Rect) {
    let batch = network.ranking.batch;
    let choice = |label, rows_on: usize| {
        let option = ViewOption::Row(BatchRow((network.row.0 + rows_on) % batch));
        Choice { label, option, is_chosen: false }
    };
    sheet.switch(line, &[choice("‹ row", batch - 1), choice("row ›", 1)]);
}

/// Clicking a column goes to its round.
fn lead_to_rounds(sheet: &mut SceneBuilder, network: &Network, plot: &Plot) {
    let program = &network.study.program;
    for column in plot.visible() {
        let Moment::After(index) = column.moment else { continue };
        let round = network.round(index);
        let Some(step) = program.step(round.step) else { continue };
        let tip = format!(
            "Round {}, {}: {}, compared {} apart",
            index + 1,
            explain::stage_title(program, step.stage),
            plural(column.live, "key"),
            count(round.pairing.distance)
        );
        sheet.add_hit(Hit::new(column.rect, tip).picking(Pick::Jump(Jump::step(round.step))));
    }
}

fn mark_this_round(sheet: &mut SceneBuilder, network: &Network, plot: &Plot) {
    let Some(colour) = axes::activity_colour(sheet, network) else { return };
    let column = plot.of_round(network.now.round);
    if column.is_wired {
        let tint = colour.mix(sheet.theme.paper, 0.91);
        sheet.boxed(column.rect, Radius::CARD, Some(tint), None);
    } else {
        let frame = column.rect.inflate(Weight::THIN, -Weight::THIN);
        sheet.boxed(frame, 0.0, None, sheet.theme.paper.stroke(Weight::BOLD + Weight::THIN));
        sheet.boxed(frame, 0.0, None, colour.stroke(Weight::BOLD));
    }
}

fn ring_selected_tile(
    sheet: &mut SceneBuilder,
    network: &Network,
    followed: &Followed,
    plot: &Plot,
) {
    let Some(tile) = followed.tile else { return };
    let column = plot.of_round(network.now.round);
    for places in network.this_round().places_on(tile) {
        let band = column.band(&places);
        if band.meets(plot.pane.rect) {
            sheet.ring(band.intersect(plot.pane.rect).inflate(-Space::HAIR, -Weight::THIN));
        }
    }
}

fn legend(
    sheet: &SceneBuilder,
    network: &Network,
    followed: &Followed,
    plot: &Plot,
    tag: Tag,
) -> Vec<Key> {
    let tiles = network.study.program.target.tiles;
    let has_wires = plot.visible().iter().any(|column| column.is_wired);
    let has_map = plot.visible().iter().any(|column| !column.is_wired);
    let mut keys = Vec::new();
    if network.keys.is_some() {
        let among = if KeyScale::is_among_survivors(network) { " key left" } else { " key" };
        keys.push(Key::ramp("smallest", key_ramp, format!("largest{among}")));
        let colour = if has_map { sheet.theme.selection } else { path::underlay_colour(sheet) };
        keys.push(Key::Line(colour, followed.name(network).into()));
    }
    if has_wires {
        keys.push(wires::tile_key(tiles));
        keys.push(Key::Remark("↓ the larger key goes to the arrowhead".into()));
    } else if network.keys.is_none() {
        keys.push(Key::ramp("tile 0", tile_ramp, format!("tile {}", tiles - 1)));
    }
    if network.discards() {
        keys.push(Key::Remark("× discard".into()));
    }
    match (tag, network.carry()) {
        (Tag::Brief, Carry::Values) => keys.push(Key::Remark("(…) the value carried".into())),
        (Tag::Brief, _) => keys.push(Key::Remark("[…] index in the input".into())),
        _ => {}
    }
    if plot.visible().iter().any(Column::has_stubs) {
        keys.push(Key::Remark("a stub points to a distant partner".into()));
    }
    if has_map {
        keys.push(Key::Remark("pale: still to come".into()));
    }
    if let Some(lines) = map::sampled_lines(plot) {
        keys.push(Key::Remark(format!("tall columns show a sample of {lines} places")));
    }
    keys
}
