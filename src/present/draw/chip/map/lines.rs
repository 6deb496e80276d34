//! The few messages of an exchange that are drawn as arrows over the map.

use crate::core::ipu::Tile;
use crate::core::layout::ranges;
use crate::core::study::Focus;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::chip::grid::TileGrid;
use crate::present::draw::chip::routes::{Bundle, Routes, bundles};
use crate::present::draw::chip::status::Status;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, Weight};
use crate::present::draw::{GroupKind, Opacity, Shape, Subject};
use itertools::Itertools;
use kurbo::{Point, Rect};
use std::ops::Range;

/// More arrows than this cannot be followed by eye.
const MOST_ARROWS: usize = 4;
const MOST_OUTLINES: usize = 64;
/// An exchange with more pairs of tiles than this is not searched for a few arrows that show it all.
const MOST_PAIRS: usize = 2000;

/// Draws the selection's messages; or else all, if they are few; or else the slowest tile's.
pub fn draw(
    builder: &mut SceneBuilder,
    subject: &Subject,
    status: &Status,
    routes: &Routes,
    grid: &TileGrid,
) -> Option<Key> {
    let (shown, label) = choose(subject, status, routes)?;
    if shown.is_empty() || shown.len() > MOST_OUTLINES {
        return None;
    }
    let theme = builder.theme;
    let ends = shown.iter().flat_map(|bundle| [&bundle.senders, &bundle.receivers]).unique();
    let strips: Vec<_> = ends.flat_map(|run| grid.strips(run.clone())).collect();
    for stroke in
        [theme.paper.stroke(Weight::THIN + Weight::HALO), theme.ink.stroke(Weight::MEDIUM)]
    {
        for &strip in &strips {
            builder.boxed(strip, Radius::SWATCH, None, stroke);
        }
    }
    // A run that spans IPUs has no middle for an arrow to start from.
    let ipu_of = |tile| grid.layout.target.ipu_of(Tile::new(tile));
    let spans_ipus = |run: &Range<usize>| ipu_of(run.start) != ipu_of(run.end - 1);
    let is_spread = |bundle: &Bundle| spans_ipus(&bundle.senders) || spans_ipus(&bundle.receivers);
    if shown.len() > MOST_ARROWS || shown.iter().any(is_spread) {
        // With no arrowhead to show it, a lone receiver is ringed.
        if let Ok(receivers) = shown.iter().map(|bundle| &bundle.receivers).all_equal_value() {
            for strip in grid.strips(receivers.clone()) {
                builder.ring(strip.inflate(Space::HAIR, Space::HAIR));
            }
        }
        return Some(Key::Outline(theme.ink, label));
    }
    for Bundle { senders, receivers } in &shown {
        let from = middle(grid, senders);
        let aim = middle(grid, receivers);
        // Stopping short leaves the receiver in sight.
        let way = aim - builder.bend(from, aim);
        let to = aim - way * (0.45 * grid.size() / way.length().max(1.0)).min(0.5);
        builder.extend(builder.arrow_shapes(from, to, theme.ink, Weight::MEDIUM));
        for start in [0.0, 0.12, 0.24] {
            let packet = Shape::Box {
                rect: Rect::around(to, Space::SMALL, Space::SMALL),
                radius: Radius::SWATCH,
                fill: Some(theme.ink),
                stroke: theme.paper.stroke(Weight::THIN),
            };
            builder.travel(vec![packet], from, to, start..start + 0.6, Opacity::VANISHES);
        }
    }
    Some(Key::Line(theme.ink, label))
}

fn choose(subject: &Subject, status: &Status, routes: &Routes) -> Option<(Vec<Bundle>, String)> {
    if let Some(pairs) = routes.selected(subject) {
        let label = match (&*subject.focus, status.selected()) {
            (Focus::Value { .. }, _) | (_, None) => "the traced messages".into(),
            (_, Some(tile)) => format!("{tile}'s messages"),
        };
        return Some((bundles(&pairs), label));
    }
    if routes.pairs.len() <= MOST_PAIRS {
        let all = bundles(&routes.pairs);
        if all.len() <= MOST_ARROWS {
            return Some((all, "all the messages".into()));
        }
    }
    // Of tiles that tie, the middle one has most room around it.
    let cost = status.cost?;
    let tiles = subject.study.routine.target.each_tile();
    let tied: Vec<_> = tiles.filter(|&tile| cost.busy(tile) == cost.busy(cost.slowest)).collect();
    let tile = if tied.len() > MOST_OUTLINES { tied[tied.len() / 2] } else { cost.slowest };
    let verb = if routes.incoming[tile.index()].tiles > 0 { "receives" } else { "sends" };
    Some((bundles(&routes.one_way(tile)), format!("one example: what {tile} {verb}")))
}

fn middle(grid: &TileGrid, tiles: &Range<usize>) -> Point {
    grid.slot(Tile::new(tiles.start.midpoint(tiles.end - 1))).center()
}

/// Pointing at a tile lights those that it receives from, or if there are none, those that it sends to.
pub fn tie_partners(builder: &mut SceneBuilder, routes: &Routes) {
    // With more runs than this, the scene would be slow to send.
    const MOST_RUNS: usize = 12_000;
    let mut partners = vec![Vec::new(); routes.incoming.len()];
    for pair in &routes.pairs {
        ranges::push(&mut partners[pair.to], pair.from..pair.from + 1);
        if routes.incoming[pair.from].tiles == 0 {
            ranges::push(&mut partners[pair.from], pair.to..pair.to + 1);
        }
    }
    if partners.iter().map(Vec::len).sum::<usize>() > MOST_RUNS {
        return;
    }
    for (tile, runs) in partners.into_iter().enumerate().filter(|(_, runs)| !runs.is_empty()) {
        let lit = runs.into_iter().map(|run| GroupKind::Tile.run(run)).collect();
        builder.tie(vec![GroupKind::Tile.one(tile)], lit);
    }
}
