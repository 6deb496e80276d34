//! A copy into another layout: the chip before and after, each tile in the colours of the outputs
//! that it holds values of.

use super::headline;
use super::stages::FunnelPicture;
use super::tiles::{TileGrid, frame_ipus, name_tile};
use crate::core::funnel::{Funnel, Holding};
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::core::layout::even_cut;
use crate::core::program::{Fold, Relocation, Routine, StepReason};
use crate::core::study::{Focus, Selection};
use crate::core::words::plural;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{NARROW, Space, Weight};
use crate::present::draw::theme::output_colour;
use crate::present::draw::{Colour, Groups, Hit, Opacity, Pick, Shape, Subject};
use crate::present::explain::Jump;
use kurbo::Rect;
use std::cmp::Ordering;

/// No more messages than this are seen to travel. They are picked evenly.
const MOST_MOVING: usize = 160;
/// Each takes this fraction of the step, and they set off one after another.
const FLIGHT: f64 = 0.5;
const SMALLEST_TOKEN: f64 = 5.0;
const LARGEST_TOKEN: f64 = 22.0;
/// The room between the two chips, which an arrow crosses.
const GAP: f64 = 56.0;

/// One of the two chips.
struct Side<'a> {
    grid: TileGrid,
    holdings: &'a [Holding],
}

/// Whether a step comes before the copy is complete, or completes it.
pub fn is_copying(routine: &Routine, step: StepNumber) -> bool {
    step < routine.copy_steps().end && routine.relocation().is_some()
}

/// The whole view, at a step of the copy.
pub fn draw(sheet: &mut SceneBuilder, subject: &Subject, fold: &Fold, mut area: Rect) {
    let study = subject.study;
    let funnel = study.funnel(fold);
    let legend_room = super::legend_room(&mut area);
    headline::draw_titled(sheet, study, subject.step, headline::COPY, &mut area);
    let picture = FunnelPicture::new(study, funnel, super::funnel_room(&mut area));
    picture.draw_ahead(sheet, subject.step);
    let mut keys = vec![super::outputs_key(funnel)];
    keys.extend(chips(sheet, subject, funnel, area));
    keys.extend(picture.keys(sheet));
    sheet.legend(legend_room, &keys);
}

/// The two chips alone. Returns the keys that they need.
pub fn chips(sheet: &mut SceneBuilder, subject: &Subject, funnel: &Funnel, area: Rect) -> Vec<Key> {
    let routine = &subject.study.routine;
    let Some(Relocation { original, copy }) = routine.relocation() else { return Vec::new() };
    let gap = if area.width() < NARROW { Space::SECTION } else { GAP };
    let rooms = area.columns(2, gap);
    let holdings = funnel.holdings();
    let mut side = |mut room: Rect, name: &str, tiles_used: usize, holdings| {
        let mut heading = room.cut_top(SceneBuilder::CAPTION_HEIGHT);
        let mut grid = TileGrid::fit(routine.target, room);
        room.cut_left(((room.width() - grid.layout.whole().width()) / 2.0).floor());
        grid = TileGrid::fit(routine.target, room);
        heading.x0 = grid.layout.whole().x0;
        let on = format!("on {}", plural(tiles_used, "tile"));
        sheet.heading(&mut heading, name, &[on, String::new()]);
        Side { grid, holdings }
    };
    let before = side(rooms[0], "Input", original.mapping.tiles_used(), &holdings.before);
    let after = side(rooms[1], "Copy", copy.mapping.tiles_used(), &holdings.after);

    before.paint(sheet, subject, funnel);
    after.paint(sheet, subject, funnel);
    veil(sheet, subject, &after);
    let middle = rooms[0].x1.midpoint(rooms[1].x0);
    let level = before.grid.layout.whole().center().y;
    let reach = gap / 2.0 - Space::HAIR;
    let (from, to) = ((middle - reach, level).into(), (middle + reach, level).into());
    sheet.extend(sheet.arrow_shapes(from, to, sheet.theme.muted, Weight::BOLD));
    fly(sheet, subject, funnel, &before, &after);

    let mut keys = Vec::new();
    let all = || holdings.before.iter().chain(&holdings.after);
    if all().any(|holding| holding.columns.first() != holding.columns.last()) {
        let is_sampled = all().any(|holding| holding.columns.len() < holding.values);
        let sampled = if is_sampled { " (sampled)" } else { "" };
        keys.push(Key::Remark(format!("a striped tile has several outputs{sampled}")));
    }
    if all().any(|holding| holding.values == 0) {
        keys.push(Key::Swatch(sheet.theme.card, "holds none".into()));
    }
    keys
}

impl Side<'_> {
    fn paint(&self, sheet: &mut SceneBuilder, subject: &Subject, funnel: &Funnel) {
        const NARROWEST_SLICE: f64 = 2.0;
        let theme = sheet.theme;
        let most_slices = ((self.grid.pitch() / NARROWEST_SLICE) as usize).max(1);
        let mut fills = Vec::new();
        let mut grounds = Vec::new();
        for tile in self.grid.visible() {
            let card = self.grid.card(tile);
            let mut colours = colours(&self.holdings[tile.index()], funnel, most_slices);
            if colours.is_empty() {
                colours.push(theme.card);
            } else if matches!(&*subject.focus, Focus::Value { tiles, .. } if !tiles[tile.index()])
            {
                colours.iter_mut().for_each(|colour| *colour = theme.dimmed(*colour));
            }
            let edge =
                |slice| (card.x0 + card.width() * slice as f64 / colours.len() as f64).round();
            for (slice, &colour) in colours.iter().enumerate() {
                fills.push((Rect { x0: edge(slice), x1: edge(slice + 1), ..card }, colour));
            }
            grounds.push((tile, colours[colours.len() / 2]));
        }
        sheet.fill_all(fills);
        for (tile, ground) in grounds {
            let card = self.grid.card(tile);
            name_tile(sheet, tile, card, ground);
            let tip = format!("{tile}: {}", plural(self.holdings[tile.index()].values, "value"));
            let pick = Pick::Jump(Jump::select(Selection::Tile(tile)));
            sheet.add_hit(Hit::new(card, tip).picking(pick).lighting(Groups::tile(tile)));
        }
        if self.grid.layout.target.has_several_ipus() {
            frame_ipus(sheet, &self.grid);
        }
        if let Focus::Tile(tile) = *subject.focus {
            sheet.ring(self.grid.card(tile));
        }
    }
}

/// From left to right across a tile, taken at even steps through its columns.
fn colours(holding: &Holding, funnel: &Funnel, most: usize) -> Vec<Colour> {
    let columns = &holding.columns;
    let slices = most.min(columns.len());
    let middle_of = |slice| columns[(2 * slice + 1) * columns.len() / (2 * slices)];
    (0..slices).map(|slice| output_colour(middle_of(slice), funnel.columns)).collect()
}

/// The copy is pale until it is made, and comes to life in its first step.
fn veil(sheet: &mut SceneBuilder, subject: &Subject, after: &Side) {
    let faintness = super::faintness(sheet);
    let opacity = match subject.step.cmp(&subject.study.routine.copy_steps().start) {
        Ordering::Less => Opacity { before: faintness, after: faintness },
        Ordering::Equal => Opacity { before: faintness, after: 0.0 },
        Ordering::Greater => return,
    };
    let veil = Shape::Rects { rects: vec![after.grid.layout.whole()], fill: sheet.theme.paper };
    sheet.fade(vec![veil], FLIGHT..1.0, opacity);
}

/// Some of the step's moves, each in the colour of the tile that it goes to.
fn fly(sheet: &mut SceneBuilder, subject: &Subject, funnel: &Funnel, before: &Side, after: &Side) {
    let Some(step) = subject.study.routine.step(subject.step) else { return };
    let is_shown = |from: Tile, to: Tile| match *subject.focus {
        Focus::Tile(tile) => tile == from || tile == to,
        _ => true,
    };
    let all = step.action.tile_steps().iter().flat_map(|own| &own.transfer_stats);
    let pairs: Vec<_> = all.filter(|stats| is_shown(stats.from, stats.to)).collect();
    let moving = pairs.len().min(MOST_MOVING);
    let size = (after.grid.pitch() / 2.0).clamp(SMALLEST_TOKEN, LARGEST_TOKEN);
    for turn in 0..moving {
        let stretch = even_cut(pairs.len(), turn, moving)..even_cut(pairs.len(), turn + 1, moving);
        let pair = pairs[stretch.start + turn % stretch.len()];
        let from = before.grid.card(pair.from).center();
        let to = after.grid.card(pair.to).center();
        let token = Rect::around(to, size, size);
        let edge = token.inflate(Weight::THIN, Weight::THIN);
        let mut shapes = vec![Shape::Rects { rects: vec![edge], fill: sheet.theme.paper }];
        for fill in colours(&after.holdings[pair.to.index()], funnel, 1) {
            shapes.push(Shape::Rects { rects: vec![token], fill });
        }
        let start = (1.0 - FLIGHT) * turn as f64 / moving as f64;
        let during = start..start + FLIGHT;
        if step.reason == StepReason::CopyBetweenTiles {
            sheet.travel(shapes, from, to, during, Opacity::PASSES);
        } else {
            sheet.fade(shapes, during, Opacity::PASSES);
        }
    }
}
