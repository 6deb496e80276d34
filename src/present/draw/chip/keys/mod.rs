//! A network's keys in their tiles: they travel to meet their partners, then swap in place.

mod held;
mod ladder;

pub use ladder::Ladder;

use super::cards::{CardLayout, draw_arrows, draw_frame, draw_label};
use super::grid::TileGrid;
use super::status::Status;
use super::token::{self, Lettering};
use crate::core::ipu::Tile;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::Weight;
use crate::present::draw::{GroupKind, Opacity, Shape, Subject};
use crate::present::explain::{self, Jump};
use held::{HeldKey, HeldKeys, Slot};
use kurbo::Rect;

/// More moving keys than this cannot be repainted at every frame.
const MOST_MOVING: usize = 200;

/// Each card shows the keys that the step leaves on its tile.
pub fn draw_cards(
    builder: &mut SceneBuilder,
    subject: &Subject,
    status: &Status,
    grid: &TileGrid,
    layout: &CardLayout,
) -> Vec<Key> {
    let buffer = |tile| layout.buffers_on(tile).first();
    let rect = |slot: Slot| buffer(slot.tile)?.rect(slot.offset);
    let held = HeldKeys::of(subject, subject.step, |tile| buffer(tile).map_or(0, |own| own.shown));
    let variable = subject.study.routine.variable(held.var);
    for &tile in &grid.visible {
        draw_frame(builder, subject, status, tile, layout.card(grid, tile));
        if let Some(buffer) = buffer(tile) {
            let buffer = buffer.holding(variable.shard(tile).len());
            draw_label(builder, &buffer, "keys", variable.element);
        }
    }
    let arrows = draw_arrows(builder, subject, status, grid, layout);
    let Some(any) = layout.buffers().next() else { return Vec::new() };
    let lettering = Lettering::fit(&held.contents(), &held.types, any.cell_size());

    for (number, (&slot, key)) in held.keys.iter().enumerate() {
        let Some(cell) = rect(slot).filter(|cell| cell.meets(grid.view)) else { continue };
        let shapes = key_token(builder, subject, lettering, key, key.came_from.tile, cell);
        let has_moved = key.came_from != slot;
        if has_moved && builder.layer.actors.len() < MOST_MOVING {
            let from = rect(key.came_from).unwrap_or(layout.card(grid, key.came_from.tile));
            builder.travel(shapes, from.center(), cell.center(), 0.15..0.85, Opacity::SOLID);
        } else {
            builder.extend(shapes);
        }
        if let Some(other) = key.partner.and_then(rect) {
            let partner = GroupKind::Other.one(number);
            builder.highlight(partner.clone(), builder.ring_shapes(other));
            if let Some(hit) = builder.layer.hits.last_mut() {
                hit.lights.push(partner);
            }
        }
        if held.compares && has_moved {
            let underline = Rect::at(cell.x0, cell.y1 + Weight::MEDIUM, cell.width(), Weight::HALO);
            builder.fill(underline, builder.theme.compute);
        }
    }
    let mut keys = common_keys(builder, subject, &held, lettering);
    if held.compares {
        keys.push(Key::Line(builder.theme.compute, "just swapped with its partner".into()));
    }
    keys.extend(arrows);
    keys
}

/// A key in the colour of a tile. It answers the pointer where it comes to rest.
fn key_token(
    builder: &mut SceneBuilder,
    subject: &Subject,
    lettering: Lettering,
    key: &HeldKey,
    coloured_as: Tile,
    rect: Rect,
) -> Vec<Shape> {
    let theme = builder.theme;
    let own = builder.theme.tile_colour(coloured_as, subject.study.routine.target.tiles);
    let colour = if key.is_discarded { token::spent(theme, own) } else { own };
    let mut shapes = lettering.token(theme, rect, colour, key.contents);
    if key.is_followed {
        shapes.extend(builder.ring_shapes(rect));
    }
    let fate = match key {
        HeldKey { is_discarded: true, .. } => "; discarded",
        HeldKey { is_idle: true, .. } => "; it sits this round out",
        _ => "",
    };
    let tip = format!("key{}{fate}", key.contents.suffix());
    builder.hit(rect, tip, Some(Jump { selection: key.selection, ..Jump::default() }));
    shapes
}

fn common_keys(
    builder: &SceneBuilder,
    subject: &Subject,
    held: &HeldKeys,
    lettering: Lettering,
) -> Vec<Key> {
    let routine = &subject.study.routine;
    let mut keys = Vec::new();
    if held.keys.iter().any(|(slot, key)| key.came_from.tile != slot.tile) {
        keys.push(Key::Remark("a key has the colour of the tile that it came from".into()));
    }
    if let (true, Some(carried)) = (lettering.shows_carried(), routine.inputs.get(1)) {
        let name = explain::variable_name(routine, carried.var);
        keys.push(Key::Remark(format!("beneath the keys are their {name}")));
    }
    if held.keys.values().any(|key| key.is_discarded) {
        let pale = token::spent(builder.theme, builder.theme.tile_colour(Tile::new(0), 1));
        keys.push(Key::Swatch(pale, "discarded".into()));
    }
    keys
}
