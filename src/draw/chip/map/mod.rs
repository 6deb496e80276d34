//! Tiles as a map of small squares, for when there are too many to show their values.

mod exchange;
mod lines;
mod painting;

use super::grid::TileGrid;
use super::measure::Measure;
use super::status::Status;
use super::tiles::Drawn;
use crate::cost::{StepCost, Verdict};
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::draw::timeline::diamond;
use crate::draw::{Colour, GroupKind, Hit, Opacity, Shape, Subject};
use crate::ipu::Tile;
use crate::program::Goal;
use kurbo::{Point, Rect};
use painting::Painting;

/// The least size of a tile that shows its number.
const NUMBERED_FROM: f64 = 34.0;

pub fn draw(
    sheet: &mut SceneBuilder,
    subject: &Subject,
    status: &Status,
    grid: &TileGrid,
) -> Drawn {
    let mut of_compute = None;
    let mut painting = match (&status.chosen, &status.routes, status.cost) {
        (Some(measure), ..) => Painting::of_measure(sheet, grid, measure),
        (None, Some(routes), Some(cost)) if routes.pairs.is_empty() => {
            Painting::of_silence(grid, cost)
        }
        (None, Some(routes), _) => match subject.study.program.goal {
            Goal::Fold(_) => exchange::gathering(sheet.theme, routes),
            Goal::Ranking(_) => exchange::trading(sheet.theme, routes),
        },
        (None, None, Some(cost)) => {
            Painting::of_compute(sheet, grid, of_compute.insert(Measure::of_compute(subject, cost)))
        }
        (None, None, None) => Painting::of_input(subject),
    };
    let colour_of = fill_tiles(sheet, status, grid, &painting);
    draw_dots(sheet, status, grid, &painting.dots);
    if grid.size() >= NUMBERED_FROM {
        label_tiles(sheet, grid, &colour_of, status.chosen.as_ref().or(of_compute.as_ref()));
    }
    if let (Some(_), Some(cost)) = (&of_compute, status.cost) {
        reveal_as_they_finish(sheet, grid, cost);
    }
    if painting.fills.contains(&None) {
        painting.keys.push(Key::Swatch(sheet.theme.card, painting.blank.into()));
    }
    for &tile in &grid.visible {
        sheet.add_hit(Hit::new(grid.slot(tile), status.tip(tile)));
    }
    sheet.region(grid.whole, grid.columns, GroupKind::Tile.run(0..grid.tiles));
    if let (None, Some(routes)) = (&status.chosen, &status.routes) {
        lines::tie_partners(sheet, routes);
        painting.keys.extend(lines::draw(sheet, subject, status, routes, grid));
    }
    mark_tiles(sheet, status, grid);
    let Painting { keys, has_tile_colours, remarks, .. } = painting;
    Drawn { keys, has_tile_colours, remarks }
}

/// Returns the colour that each tile was given.
fn fill_tiles(
    sheet: &mut SceneBuilder,
    status: &Status,
    grid: &TileGrid,
    painting: &Painting,
) -> Vec<Colour> {
    let theme = sheet.theme;
    let colour = |tile: Tile| match (status.verdict(tile), painting.fills[tile.index()]) {
        (Verdict::Over, _) => theme.danger,
        (_, Some(fill)) => status.dim(theme, tile, fill),
        (_, None) => theme.card,
    };
    let colours: Vec<_> = (0..grid.tiles).map(Tile::new).map(colour).collect();
    let group = |tile: usize| painting.joined.get(tile).copied().flatten();
    let square = |&tile: &Tile| {
        let mut rect = grid.slot(tile);
        let next = tile.index() + 1;
        let joins = group(next).is_some() && group(next) == group(tile.index());
        if joins && !next.is_multiple_of(grid.columns) && grid.size() < NUMBERED_FROM {
            // The overlap leaves no seam.
            rect.x1 = grid.slot(Tile::new(next)).x0 + Weight::THIN;
        }
        (rect, colours[tile.index()])
    };
    sheet.fill_all(grid.visible.iter().map(square));
    colours
}

/// The dots appear as the messages arrive.
fn draw_dots(sheet: &mut SceneBuilder, status: &Status, grid: &TileGrid, dots: &[Option<Colour>]) {
    let theme = sheet.theme;
    let radius = (grid.size() * 0.27).min(Space::SMALL);
    let mut filled = Vec::new();
    for &tile in &grid.visible {
        let Some(&Some(colour)) = dots.get(tile.index()) else { continue };
        let slot = grid.slot(tile);
        let lower = if grid.size() >= NUMBERED_FROM { Space::TIGHT + Space::HAIR } else { 0.0 };
        let centre = Point::new(slot.center().x, slot.center().y + lower);
        filled.push(Shape::Box {
            rect: Rect::around(centre, 2.0 * radius, 2.0 * radius),
            radius,
            fill: Some(status.dim(theme, tile, colour)),
            stroke: theme.ink.faded(0.55).stroke(Weight::HAIR),
        });
    }
    // More curves than this cannot be repainted at every frame.
    const MOST_ANIMATED: usize = 200;
    if filled.len() <= MOST_ANIMATED {
        sheet.fade(filled, 0.4..0.85, Opacity::APPEARS);
    } else {
        sheet.extend(filled);
    }
}

fn label_tiles(
    sheet: &mut SceneBuilder,
    grid: &TileGrid,
    colours: &[Colour],
    measure: Option<&Measure>,
) {
    for &tile in &grid.visible {
        let style = sheet.style(TextSize::SMALL).centred().coloured(colours[tile.index()].ink());
        let mut room = grid.slot(tile).shrunk(Weight::THIN);
        let number = room.cut_top(style.line_height());
        let name = if grid.size() >= 2.0 * NUMBERED_FROM {
            tile.to_string()
        } else {
            tile.index().to_string()
        };
        sheet.label(number, &[name], style.bold());
        if let Some(measure) = measure {
            sheet.label(room, &measure.forms(tile), style);
        }
    }
}

/// Working tiles take their colour as a compute step runs: those with least to do are first.
fn reveal_as_they_finish(sheet: &mut SceneBuilder, grid: &TileGrid, cost: &StepCost) {
    const WAVES: u64 = 4;
    let longest = cost.busy(cost.slowest).0.max(1);
    for wave in 1..=WAVES {
        let is_due = |tile: &&Tile| (cost.busy(**tile).0 * WAVES).div_ceil(longest) == wave;
        let rects = grid.visible.iter().filter(is_due).map(|&tile| grid.slot(tile)).collect();
        let veil = Shape::Rects { rects, fill: sheet.theme.card };
        let end = 0.7 * wave as f64 / WAVES as f64;
        sheet.fade(vec![veil], 0.0..end, Opacity { before: 0.7, after: 0.0 });
    }
}

/// Marks the tiles that are tight, the leader and the selection.
fn mark_tiles(sheet: &mut SceneBuilder, status: &Status, grid: &TileGrid) {
    let theme = sheet.theme;
    for &tile in grid.visible.iter().filter(|&&tile| status.verdict(tile) == Verdict::Tight) {
        let stroke = theme.danger.stroke(Weight::MEDIUM);
        sheet.boxed(grid.slot(tile).shrunk(Weight::HAIR), Radius::SWATCH, None, stroke);
    }
    if let Some(tile) = status.selected() {
        sheet.ring(grid.slot(tile));
    }
    if let Some(leader) = status.leader() {
        let slot = grid.slot(leader.tile);
        let radius = (grid.size() * 0.42).clamp(Space::TIGHT, Space::SMALL - 1.0);
        let centre = if grid.size() >= NUMBERED_FROM {
            Point::new(slot.x1 - radius, slot.y1 - radius)
        } else {
            slot.center()
        };
        sheet.push(diamond(theme, centre, radius));
    }
}
