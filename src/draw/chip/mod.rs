//! The tensor beside the tiles. Detail follows zoom: numbers in cells, then strips, then a heat map.

mod bundles;
mod cells;
mod heat;
mod keys;
mod shelves;
mod tensor;

use super::GroupKind;
use super::builder::{Key, SceneBuilder};
use super::geometry::RectExt;
use super::sizes::TextSize;
use super::theme::tile_colour;
use super::{Colouring, PaneId, Subject};
use crate::explain::Jump;
use crate::ipu::Tile;
use crate::program::Role;
use crate::scenario::Side;
use crate::study::{Focus, Selection};
use crate::words::plural;
use heat::Heat;
use kurbo::{Rect, Vec2};
use shelves::BufferBoxes;

/// The least size of a tile at which it shows strips.
const STRIPS_FROM: f64 = 44.0;
const CLOSEST_TILE: f64 = 340.0;
const HEADER: f64 = 22.0;

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let room = sheet.legend_room(&mut area);
    let (input, output) =
        (tensor::table(subject, Side::Input), tensor::table(subject, Side::Output));
    if input[0] <= 4 && input[1] > 8 || area.width() < 640.0 {
        let height = (24.0 + 30.0 * input[0] as f64).clamp(60.0, (area.height() * 0.24).max(60.0));
        let mut band = area.cut_top(height);
        area.cut_top(12.0);
        tensor::draw(
            sheet,
            subject,
            Side::Input,
            band.cut_left(band.width() * if area.width() < 640.0 { 0.56 } else { 0.64 }),
        );
        band.cut_left(16.0);
        tensor::draw(sheet, subject, Side::Output, band);
    } else {
        let mut column =
            area.cut_left((area.width() * 0.29).min(64.0 * input[1] as f64).max(200.0));
        area.cut_left(20.0);
        let height = (22.0 + 40.0 * output[0] as f64).min(column.height() * 0.3);
        tensor::draw(
            sheet,
            subject,
            Side::Input,
            column.cut_top((column.height() - height - 14.0).min(22.0 + 44.0 * input[0] as f64)),
        );
        column.cut_top(14.0);
        tensor::draw(sheet, subject, Side::Output, column.cut_top(height));
    }
    let target = subject.study.program.target;
    sheet.caption(
        &mut area,
        "Tiles",
        &format!("{} of a {}", plural(target.tiles, "tile"), target.chip.title()),
    );
    let (mut keys, has_tile_colours) = tiles(sheet, subject, area);
    keys.splice(..0, (!has_tile_colours).then(|| Key::tiles(target.tiles)));
    sheet.legend(room, &keys);
}

pub(super) fn tiles_alone(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let room = sheet.legend_room(&mut area);
    let (keys, _) = tiles(sheet, subject, area);
    sheet.legend(room, &keys);
}

/// Where each tile is drawn: in rows by number, which is not the chip's floor plan.
struct TileGrid {
    cards: Vec<Rect>,
    columns: usize,
    visible: Vec<Tile>,
    view: Rect,
}

impl TileGrid {
    fn card(&self, tile: Tile) -> Rect {
        self.cards[tile.index()]
    }

    fn size(&self) -> f64 {
        self.cards[0].width().min(self.cards[0].height())
    }
}

/// Returns its legend, and whether that has the tiles' own colours.
fn tiles(sheet: &mut SceneBuilder, subject: &Subject, area: Rect) -> (Vec<Key>, bool) {
    let target = subject.study.program.target;
    let size = |columns: usize| {
        (area.width() / columns as f64).min(area.height() / target.tiles.div_ceil(columns) as f64)
    };
    let merit = |columns: usize| {
        size(columns) * if target.tiles.is_multiple_of(columns) { 1.2 } else { 1.0 }
    };
    let columns = (1..=target.tiles).max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(1);
    let rows = target.tiles.div_ceil(columns);
    let pane = sheet.pane(PaneId::Tiles, area, Vec2::splat(CLOSEST_TILE / size(columns)));
    let (x, y) = (pane.x_scale(columns as f64), pane.y_scale(rows as f64));
    let (w, h) = (x(1.0) - x(0.0), y(1.0) - y(0.0));
    let card = |tile: usize| {
        Rect::at(x((tile % columns) as f64), y((tile / columns) as f64), w, h)
            .shrunk((w.min(h) * 0.05).clamp(0.5, 12.0))
    };
    let cards: Vec<_> = (0..target.tiles).map(card).collect();
    let visible = target.each_tile().filter(|tile| cards[tile.index()].meets(area)).collect();
    let floor = TileGrid { cards, columns, visible, view: area };
    let heat = Heat::of(sheet, subject);
    let has_tile_colours = floor.size() >= STRIPS_FROM || heat.hue.is_none();
    let mut keys = Vec::from_iter(has_tile_colours.then(|| Key::tiles(target.tiles)));
    sheet.in_pane(pane, |sheet| {
        let shelves = BufferBoxes::fit(subject, &floor);
        let plain = floor.size() < STRIPS_FROM;
        if plain {
            sheet.fill_all(floor.visible.iter().map(|&tile| (floor.card(tile), heat.colour(tile))));
        }
        for &tile in &floor.visible {
            if !plain {
                draw_card(sheet, subject, &heat, tile, floor.card(tile), shelves.is_none());
            }
            sheet.hit(floor.card(tile), heat.tip(tile), Some(Jump::select(Selection::Tile(tile))));
        }
        keys.extend(if plain || sheet.look.colouring != Colouring::Activity {
            heat.keys()
        } else {
            heat.outline_key()
        });
        keys.extend(bundles::draw(sheet, subject, &floor, shelves.is_none()));
        match shelves {
            Some(shelves) if subject.study.program.is_ranking() => {
                keys.extend(keys::draw(sheet, subject, &floor, &shelves))
            }
            Some(shelves) => keys.extend(cells::draw(sheet, subject, &floor, &shelves)),
            None if plain => heat.pulse(sheet, subject, &floor),
            None => keys.push(Key::Remark("a strip is a buffer; zoom in for values".into())),
        }
        let whole = Rect::new(x(0.0), y(0.0), x(columns as f64), y(rows as f64));
        if plain {
            sheet.region(whole, columns, GroupKind::Tile.run(0..target.tiles));
        }
        let marked = marked_tile(subject);
        if let Some(tile) = marked {
            sheet.ring(floor.card(tile));
        }
        // Without a selection, the lowest tiles are usually the busiest.
        sheet.aim_at(floor.card(marked.unwrap_or(Tile::new(0))).center());
    });
    (keys, has_tile_colours)
}

/// The selected tile, or the one that holds the followed key.
fn marked_tile(subject: &Subject) -> Option<Tile> {
    match &*subject.focus {
        Focus::Tile(tile) => Some(*tile),
        Focus::Key(_) => subject.study.tiles_of(&subject.focus, subject.step).first().copied(),
        _ => None,
    }
}

fn draw_card(
    sheet: &mut SceneBuilder,
    subject: &Subject,
    heat: &Heat,
    tile: Tile,
    card: Rect,
    with_strips: bool,
) {
    let (theme, program) = (sheet.theme, &subject.study.program);
    let by_figure = sheet.look.colouring != Colouring::Activity;
    let outline = heat
        .outline(tile)
        .filter(|_| !by_figure)
        .map_or(theme.line.stroke(1.0), |hue| hue.stroke(2.0));
    let (face, outline) = match heat.is_over(tile) {
        true => (theme.card.mix(theme.danger, 0.2), theme.danger.stroke(3.0)),
        false => (theme.card, outline),
    };
    sheet.boxed(card, (card.width() * 0.06).min(8.0), Some(face), outline);
    let mut inner = card.shrunk((card.width() * 0.05).clamp(3.0, 8.0));
    let header = inner.cut_top((card.height() * 0.3).min(HEADER - 3.0));
    let own = heat.dim(tile, tile_colour(tile, program.target.tiles));
    let (fill, name) = (
        if by_figure { heat.colour(tile) } else { own },
        if header.width() > 60.0 { tile.to_string() } else { tile.index().to_string() },
    );
    let style = super::TextStyle {
        colour: fill.ink(),
        ..sheet.style((header.height() * 0.72).clamp(8.0, 12.5)).bold()
    };
    let badge = if by_figure || with_strips {
        header
    } else {
        header.with_width(style.width(&name) + 12.0)
    };
    sheet.boxed(badge, 3.0, Some(fill), None);
    sheet.text(badge.center(), name, style.centred());
    if !with_strips {
        return;
    }
    let live: Vec<_> =
        program.variables.iter().filter(|variable| variable.live.contains(&subject.step)).collect();
    inner.cut_top(2.0);
    let height = (inner.height() / live.len().max(1) as f64).min(18.0);
    for variable in live {
        let (strip, len) = (inner.cut_top(height), variable.shard(tile).len());
        if len > 0 {
            let width = strip.width() * (libm::log2(len as f64 + 1.0) / 12.0).clamp(0.1, 1.0);
            let colour =
                if variable.role == Role::Received { heat.dim(tile, theme.exchange) } else { own };
            sheet.fill(Rect::at(strip.x0, strip.y0 + 0.15 * height, width, 0.7 * height), colour);
            if height >= 14.0 {
                let (style, label) =
                    (sheet.quiet(TextSize::TINY).at_end(), crate::words::count(len));
                sheet.text_within(
                    (strip.x1, strip.center().y),
                    strip.width() - width - 2.0,
                    &label,
                    style,
                );
            }
        }
    }
}
