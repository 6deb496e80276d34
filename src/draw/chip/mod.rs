//! The tensor beside the tiles. Detail follows zoom: numbers in cells, then strips, then a heat map.

mod bundles;
mod cells;
mod heat;
mod keys;
mod shelves;
mod tensor;

use super::builder::SceneBuilder;
use super::legend::Key;
use super::theme::tile_colour;
use super::{Colouring, PaneId, Rect, Subject};
use crate::explain::Jump;
use crate::ipu::Tile;
use crate::program::Role;
use crate::scenario::Side;
use crate::study::{Focus, Selection};
use crate::words::plural;
use heat::Heat;
use shelves::BufferBoxes;

/// The least size of a tile at which it shows strips.
const STRIPS_FROM: f32 = 44.0;
const CLOSEST_TILE: f32 = 340.0;
const HEADER: f32 = 22.0;

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let room = sheet.legend_room(&mut area);
    let (input, output) =
        (tensor::table(subject, Side::Input), tensor::table(subject, Side::Output));
    if input[0] <= 4 && input[1] > 8 || area.w < 640.0 {
        let height = (24.0 + 30.0 * input[0] as f32).clamp(60.0, (area.h * 0.24).max(60.0));
        let mut band = area.cut_top(height);
        area.cut_top(12.0);
        tensor::draw(
            sheet,
            subject,
            Side::Input,
            band.cut_left(band.w * if area.w < 640.0 { 0.56 } else { 0.64 }),
        );
        band.cut_left(16.0);
        tensor::draw(sheet, subject, Side::Output, band);
    } else {
        let mut column = area.cut_left((area.w * 0.29).min(64.0 * input[1] as f32).max(200.0));
        area.cut_left(20.0);
        let height = (22.0 + 40.0 * output[0] as f32).min(column.h * 0.3);
        tensor::draw(
            sheet,
            subject,
            Side::Input,
            column.cut_top((column.h - height - 14.0).min(22.0 + 44.0 * input[0] as f32)),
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

    fn size(&self) -> f32 {
        self.cards[0].w.min(self.cards[0].h)
    }
}

/// Returns its legend, and whether that has the tiles' own colours.
fn tiles(sheet: &mut SceneBuilder, subject: &Subject, area: Rect) -> (Vec<Key>, bool) {
    let target = subject.study.program.target;
    let size = |columns: usize| {
        (area.w / columns as f32).min(area.h / target.tiles.div_ceil(columns) as f32)
    };
    let merit = |columns: usize| {
        size(columns) * if target.tiles.is_multiple_of(columns) { 1.2 } else { 1.0 }
    };
    let columns = (1..=target.tiles).max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(1);
    let rows = target.tiles.div_ceil(columns);
    let pane = sheet.pane(PaneId::Tiles, area, [CLOSEST_TILE / size(columns); 2]);
    let (x, y) = (pane.scale(0, columns as f64), pane.scale(1, rows as f64));
    let (w, h) = (x(1.0) - x(0.0), y(1.0) - y(0.0));
    let card = |tile: usize| {
        Rect::new(x((tile % columns) as f64), y((tile / columns) as f64), w, h)
            .inset((w.min(h) * 0.05).clamp(0.5, 12.0))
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
        if let Some(tile) = marked_tile(subject) {
            sheet.ring(floor.card(tile));
        }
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
    sheet.boxed(card, (card.w * 0.06).min(8.0), Some(face), outline);
    let mut inner = card.inset((card.w * 0.05).clamp(3.0, 8.0));
    let header = inner.cut_top((card.h * 0.3).min(HEADER - 3.0));
    let own = heat.dim(tile, tile_colour(tile, program.target.tiles));
    let (fill, name) = (
        if by_figure { heat.colour(tile) } else { own },
        if header.w > 60.0 { tile.to_string() } else { tile.index().to_string() },
    );
    let style = super::TextStyle {
        colour: fill.ink(),
        ..sheet.style((header.h * 0.72).clamp(8.0, 12.5)).bold()
    };
    let badge = if by_figure || with_strips {
        header
    } else {
        Rect { w: style.width(&name) + 12.0, ..header }
    };
    sheet.boxed(badge, 3.0, Some(fill), None);
    sheet.text(badge.centre(), name, style.centred());
    if !with_strips {
        return;
    }
    let live: Vec<_> =
        program.variables.iter().filter(|variable| variable.live.contains(&subject.step)).collect();
    inner.cut_top(2.0);
    let height = (inner.h / live.len().max(1) as f32).min(18.0);
    for variable in live {
        let (strip, len) = (inner.cut_top(height), variable.shard(tile).len());
        if len > 0 {
            let width = strip.w * (libm::log2f(len as f32 + 1.0) / 12.0).clamp(0.1, 1.0);
            let colour =
                if variable.role == Role::Received { heat.dim(tile, theme.exchange) } else { own };
            sheet.fill(Rect::new(strip.x, strip.y + 0.15 * height, width, 0.7 * height), colour);
            if height >= 14.0 {
                let (style, label) = (sheet.quiet(10.0).at_end(), crate::words::count(len));
                sheet.text_within(
                    [strip.right(), strip.centre()[1]],
                    strip.w - width - 2.0,
                    &label,
                    style,
                );
            }
        }
    }
}
