//! An exchange's messages as arcs, bundled by neighbourhood until they can be read.

use super::TileGrid;
use crate::cost::links;
use crate::draw::Opacity;
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::draw::sizes::Weight;
use crate::draw::{Shape, Subject};
use crate::ipu::Tile;
use crate::study::Focus;
use crate::words::plural;
use kurbo::{Point, Rect, Vec2};
use std::collections::BTreeMap;

const MOST_ARCS: usize = 110;

#[derive(Default)]
struct Bundle {
    bytes: f64,
    /// Of each end, weighted by bytes.
    ends: [Vec2; 2],
    /// Both ends are in one block.
    is_local: bool,
}

pub fn draw(
    sheet: &mut SceneBuilder,
    subject: &Subject,
    floor: &TileGrid,
    with_dots: bool,
) -> Vec<Key> {
    let (program, step, hue) = (&subject.study.program, subject.step, sheet.theme.exchange);
    let mut messages: Vec<_> = match &*subject.focus {
        Focus::Value { trace, .. } => trace
            .messages(program, step)
            .into_iter()
            .map(|(from, to, bytes)| (from.index(), to.index(), bytes))
            .collect(),
        _ => links(program, step.alone(), Tile::index)
            .into_iter()
            .map(|link| (link.from, link.to, link.bytes))
            .collect(),
    };
    let selected = if let Focus::Tile(tile) = *subject.focus { Some(tile.index()) } else { None };
    let own =
        selected.filter(|&tile| messages.iter().any(|&(from, to, _)| from == tile || to == tile));
    messages.retain(|&(from, to, _)| {
        own.is_none_or(|tile| from == tile || to == tile)
            && (floor.cards[from].meets(floor.view) || floor.cards[to].meets(floor.view))
    });
    if messages.is_empty() {
        return Vec::new();
    }
    let mut side = 1;
    let bundles = loop {
        match bundle(floor, &messages, side) {
            Some(bundles) => break bundles,
            None => side += 1 + side / 3,
        }
    };
    let heaviest = bundles.iter().map(|bundle| bundle.bytes).fold(1.0, f64::max);
    // Over a heat map in the exchange's own colour, arcs take the ink's colour to show.
    let hue = if floor.size() < super::STRIPS_FROM { sheet.theme.ink } else { hue };
    let (colour, widest) = (
        hue.faded(if bundles.len() > 24 { 0.85 } else { 1.0 }),
        if bundles.len() > 24 { 2.0 } else { 3.5 },
    );
    for (at, Bundle { bytes, ends, is_local }) in bundles.iter().enumerate() {
        let [mut from, mut to] = ends.map(|sum| (sum / *bytes).to_point());
        if side == 1 && floor.size() >= super::STRIPS_FROM {
            // Between cards, arcs run from edge to edge and leave the contents clear.
            let bend = sheet.bend(from, to);
            (from, to) =
                (toward(floor.cards[0], from, bend, to), toward(floor.cards[0], to, bend, from));
        }
        let width = 0.6 + widest * (bytes / heaviest).sqrt();
        if *is_local {
            let size = floor.size() * (side as f64 * 0.35).min(2.5);
            let ring = Rect::around(to, size, size);
            sheet.boxed(ring, size / 2.0, None, sheet.theme.paper.stroke(width + Weight::HALO));
            sheet.boxed(ring, size / 2.0, None, colour.stroke(width));
            continue;
        }
        if floor.size() < super::STRIPS_FROM {
            // Stopping short leaves the receivers in sight.
            let way = to - sheet.bend(from, to);
            to -= (0.9 * floor.size() / way.length().max(1.0)).min(0.5) * way;
        }
        sheet.extend(sheet.arrow_shapes(from, to, colour, width));
        for wave in (0..2).filter(|_| with_dots) {
            let (dot, start) = (
                Rect::around(to, 3.0 + width, 3.0 + width),
                0.02 * (at % 7) as f64 + 0.2 * wave as f64,
            );
            sheet.travel(
                vec![Shape::Rects { rects: vec![dot], fill: hue }],
                from,
                to,
                start..start + 0.65,
                Opacity::VANISHES,
            );
        }
    }
    let whose = own.map(|tile| format!(" of tile {tile}")).unwrap_or_default();
    let label = match side {
        1 => format!("messages{whose}, wider for more bytes"),
        _ => format!(
            "{}{whose}, bundled by blocks of {side} × {side} tiles",
            plural(messages.len(), "route")
        ),
    };
    let rings = bundles
        .iter()
        .any(|bundle| bundle.is_local)
        .then(|| Key::Remark("rings are traffic within a block".into()));
    [Key::Line(hue, label)].into_iter().chain(rings).collect()
}

/// Joins messages whose ends lie in the same blocks of tiles, unless that leaves too many.
fn bundle(
    floor: &TileGrid,
    messages: &[(usize, usize, crate::ipu::Bytes)],
    side: usize,
) -> Option<Vec<Bundle>> {
    let block = |tile: usize| (tile / floor.columns / side, tile % floor.columns / side);
    let mut bundles = BTreeMap::<_, Bundle>::new();
    for &(from, to, bytes) in messages {
        let (bundle, bytes) =
            (bundles.entry((block(from), block(to))).or_default(), bytes.0 as f64);
        (bundle.bytes, bundle.is_local) = (bundle.bytes + bytes, block(from) == block(to));
        for (sum, tile) in bundle.ends.iter_mut().zip([from, to]) {
            *sum += bytes * floor.cards[tile].center().to_vec2();
        }
        if bundles.len() > MOST_ARCS {
            return None;
        }
    }
    Some(bundles.into_values().collect())
}

/// The point just inside a card's edge, on the way from its centre to another's.
fn toward(card: Rect, centre: Point, bend: Point, other: Point) -> Point {
    let aim = (other - centre) * 0.9 + (bend - centre) * 0.2;
    let reach =
        ((card.width() / 2.0 - 8.0) / aim.x.abs()).min((card.height() / 2.0 - 8.0) / aim.y.abs());
    centre + aim * reach
}
