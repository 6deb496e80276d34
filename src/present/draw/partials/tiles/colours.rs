//! Each tile's colours: strong where it works in this stage, and faint where it only exchanges.

use super::TileGrid;
use crate::core::funnel::{Piece, Spotlight};
use crate::core::ipu::Tile;
use crate::core::layout::ranges;
use crate::present::draw::Colour;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::partials::faintness;
use crate::present::draw::partials::moment::Moment;
use crate::present::draw::sizes::{Radius, Space, TextSize};
use crate::present::draw::theme::output_ramp;
use itertools::Itertools;
use kurbo::Rect;
use std::ops::Range;

type Fill = (Rect, Colour);

/// A tile's part in a stage.
#[derive(Clone, Default)]
struct Part {
    role: Role,
    /// Those of its pieces, or of the partials that it sends. They are not known without a cut.
    columns: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Idle,
    Works,
    Exchanges,
}

/// Returns the keys that its colours need.
pub fn paint(sheet: &mut SceneBuilder, moment: &Moment, grid: &TileGrid) -> Vec<Key> {
    let theme = sheet.theme;
    let mut parts = parts(moment);
    let mut keys = role_keys(sheet, moment, &parts);
    if let Some(column) = moment.spotlight.column() {
        keep_only_selected(moment, column, &mut parts);
    }
    let mut fills = Vec::new();
    let mut grounds = Vec::new();
    let mut is_any_mixed = false;
    let mut is_any_striped = false;
    for tile in grid.visible() {
        let card = grid.card(tile);
        let part = &parts[tile.index()];
        let mut slices = slices(moment, &part.columns, grid.pitch().floor());
        is_any_striped |= slices.len() > 1;
        if slices.is_empty() {
            is_any_mixed |= part.role != Role::Idle;
            slices.push(theme.sync);
        }
        let edge = |slice| (card.x0 + card.width() * slice as f64 / slices.len() as f64).round();
        let tint = |colour| match part.role {
            Role::Idle => theme.card,
            Role::Works => colour,
            Role::Exchanges => faint_tile(sheet, colour),
        };
        for (slice, &colour) in slices.iter().enumerate() {
            fills.push((Rect { x0: edge(slice), x1: edge(slice + 1), ..card }, tint(colour)));
        }
        grounds.push((tile, tint(slices[slices.len() / 2])));
    }
    sheet.fill_all(fills.into_iter().filter(|(rect, _)| rect.area() > 0.0).coalesce(side_by_side));
    for (tile, ground) in grounds {
        name(sheet, tile, grid.card(tile), ground);
    }
    if is_any_mixed {
        keys.push(Key::Swatch(theme.sync, "outputs too mixed to colour".into()));
    }
    if is_any_striped {
        keys.push(Key::Remark("a striped tile has several outputs".into()));
    }
    keys
}

/// Joins rectangles of one colour that touch, so that many tiles make few shapes.
fn side_by_side(left: Fill, right: Fill) -> Result<Fill, (Fill, Fill)> {
    let touch = left.0.x1 == right.0.x0 && left.0.y0 == right.0.y0;
    if touch && left.1 == right.1 {
        Ok((left.0.union(right.0), left.1))
    } else {
        Err((left, right))
    }
}

fn parts(moment: &Moment) -> Vec<Part> {
    let mut parts = vec![Part::default(); moment.study.routine.target.tiles];
    let pieces = &moment.stage().pieces;
    // A partner takes all the colours from the first to the last of those that it exchanges with.
    for piece in pieces {
        let reach = piece.results.first().zip(piece.results.last());
        for tile in moment.partners(piece) {
            let part = &mut parts[tile.index()];
            part.role = Role::Exchanges;
            let Some((first, last)) = reach else { continue };
            match part.columns.first_mut() {
                Some(run) => {
                    *run = run.start.min(first.columns.start)..run.end.max(last.columns.end)
                }
                None => part.columns.push(first.columns.start..last.columns.end),
            }
        }
    }
    // It is more telling to show what a sender has made, where that is known.
    if let Some(before) = moment.previous_stage()
        && before.is_cut
        && !moment.is_delivering()
    {
        for (tile, columns) in columns_by_tile(&before.pieces) {
            parts[tile.index()].columns = columns;
        }
    }
    for (tile, columns) in columns_by_tile(pieces) {
        parts[tile.index()] = Part { role: Role::Works, columns };
    }
    parts
}

fn columns_by_tile(pieces: &[Piece]) -> impl Iterator<Item = (Tile, Vec<Range<usize>>)> {
    let by_tile = pieces.chunk_by(|a, b| a.tile == b.tile);
    by_tile.map(|own| (own[0].tile, ranges::merged(own.iter().flat_map(Piece::columns).collect())))
}

/// Leaves colour only on the tiles that work on the selection in this stage, or send it.
fn keep_only_selected(moment: &Moment, column: usize, parts: &mut [Part]) {
    let stage = moment.stage();
    let lit = moment.lit[moment.place].iter().map(|&index| &stage.pieces[index]).collect_vec();
    if lit.is_empty() {
        return;
    }
    let mut holds_it = vec![true; parts.len()];
    if let Spotlight::Trace { tiles, .. } = moment.spotlight {
        holds_it = tiles.to_vec();
    } else if let Some(before) = moment.previous_stage().filter(|_| !moment.is_delivering()) {
        holds_it.fill(false);
        for &index in &moment.lit[moment.place - 1] {
            holds_it[before.pieces[index].tile.index()] = true;
        }
    }
    let of_column = |role| Part { role, columns: std::iter::once(column..column + 1).collect() };
    parts.fill(Part::default());
    for tile in lit.iter().flat_map(|piece| moment.partners(piece)) {
        if holds_it[tile.index()] {
            parts[tile.index()] = of_column(Role::Exchanges);
        }
    }
    for piece in lit {
        parts[piece.tile.index()] = of_column(Role::Works);
    }
}

/// Colours from left to right across a tile, taken at even steps through its columns. There are
/// none if the tile is too small for any to be fair to them.
fn slices(moment: &Moment, columns: &[Range<usize>], width: f64) -> Vec<Colour> {
    const NARROWEST_SLICE: f64 = 2.0;
    const MOST_SLICES: usize = 8;
    /// Columns within this fraction of the ramp look like one colour.
    const ONE_SHADE: f64 = 1.0 / 7.0;
    let (Some(first), Some(last)) = (columns.first(), columns.last()) else { return Vec::new() };
    let total = ranges::total(columns);
    let reach = (last.end - first.start) as f64 / moment.funnel.columns as f64;
    let wanted = ((reach / ONE_SHADE).ceil() as usize).min(total);
    let room = ((width / NARROWEST_SLICE) as usize).clamp(1, MOST_SLICES);
    if room == 1 && wanted > MOST_SLICES / 2 {
        return Vec::new();
    }
    let slices = wanted.min(room);
    let colour_at = |slice: usize| {
        let mut left = ((slice as f64 + 0.5) / slices as f64 * total as f64) as usize;
        for run in columns {
            if left < run.len() {
                return moment.colour(run.start + left);
            }
            left -= run.len();
        }
        moment.colour(last.end - 1)
    };
    (0..slices).map(colour_at).collect()
}

/// On dark paper it fades towards grey, as the first outputs' colours would be lost among idle tiles.
fn faint_tile(sheet: &SceneBuilder, colour: Colour) -> Colour {
    let ground = if sheet.look.dark { sheet.theme.line } else { sheet.theme.paper };
    colour.mix(ground, faintness(sheet))
}

pub fn name(sheet: &mut SceneBuilder, tile: Tile, card: Rect, ground: Colour) {
    const NUMBERED_FROM: f64 = 24.0;
    const NAMED_FROM: f64 = 60.0;
    let style = sheet.style(TextSize::SMALL).centred();
    if card.width() >= NAMED_FROM {
        let name = tile.to_string();
        let corner = card.shrunk(Space::TIGHT).origin();
        let plate =
            Rect::at(corner.x, corner.y, style.width(&name) + Space::SMALL, style.line_height());
        sheet.boxed(plate, Radius::SWATCH, Some(sheet.theme.paper.faded(0.85)), None);
        sheet.text(plate.center(), name, style);
    } else if card.width() >= NUMBERED_FROM {
        sheet.label(card, &[tile.index().to_string()], style.coloured(ground.ink()));
    }
}

fn role_keys(sheet: &SceneBuilder, moment: &Moment, parts: &[Part]) -> Vec<Key> {
    let has = |role| parts.iter().any(|part| part.role == role);
    let mut keys = Vec::new();
    if has(Role::Exchanges) {
        let role = if moment.is_delivering() { "is sent outputs" } else { "only sends" };
        keys.push(Key::Swatch(faint_tile(sheet, output_ramp(0.5)), format!("a faint tile {role}")));
    }
    if moment.spotlight.column().is_some() {
        keys.push(Key::Swatch(sheet.theme.card, "idle, or not selected".into()));
    } else if has(Role::Idle) {
        keys.push(Key::Swatch(sheet.theme.card, "idle".into()));
    }
    keys
}
