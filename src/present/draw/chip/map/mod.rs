//! Tiles as a map of small squares, for when there are too many to show their values.

mod exchange;
mod lines;
mod painting;

use super::grid::TileGrid;
use super::measure::Measure;
use super::status::Status;
use super::tiles::Drawn;
use crate::core::cost::{StepCost, Verdict};
use crate::core::ipu::Tile;
use crate::core::program::Goal;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::timeline::diamond;
use crate::present::draw::{Colour, Hit, Opacity, Shape, Subject};
use kurbo::{BezPath, Point, Rect, Shape as _};
use painting::Painting;
use std::ops::Range;

/// The least size of a tile that shows its number.
const NUMBERED_FROM: f64 = 34.0;

pub fn draw(
    builder: &mut SceneBuilder,
    subject: &Subject,
    status: &Status,
    grid: &TileGrid,
) -> Drawn {
    let mut of_compute = None;
    let mut painting = match (&status.chosen, &status.routes, status.cost) {
        (Some(measure), ..) => Painting::of_measure(builder, grid, measure),
        (None, Some(routes), Some(cost)) if routes.pairs.is_empty() => {
            Painting::of_silence(builder.theme, grid, cost)
        }
        (None, Some(routes), cost) => match subject.study.routine.goal {
            Goal::Fold(_) if cost.is_some_and(is_wide_crossing) => {
                exchange::leaving(builder.theme, grid.layout.target, routes)
            }
            Goal::Fold(_) => exchange::gathering(builder.theme, routes),
            Goal::Ranking(_) => exchange::trading(builder.theme, routes),
        },
        (None, None, Some(cost)) => Painting::of_compute(
            builder,
            grid,
            of_compute.insert(Measure::of_compute(subject, cost)),
        ),
        (None, None, None) => Painting::of_input(builder.theme, subject),
    };
    let colour_of = fill_tiles(builder, status, grid, &painting);
    draw_dots(builder, status, grid, &painting.dots);
    if grid.size() >= NUMBERED_FROM {
        label_tiles(builder, grid, &colour_of, status.chosen.as_ref().or(of_compute.as_ref()));
    }
    if let (Some(_), Some(cost)) = (&of_compute, status.cost) {
        reveal_as_they_finish(builder, grid, cost);
    }
    if painting.fills.contains(&None) {
        painting.keys.push(Key::Swatch(builder.theme.card, painting.blank.into()));
    }
    add_tips(builder, status, grid);
    grid.layout.add_regions(builder);
    if let (None, Some(routes)) = (&status.chosen, &status.routes) {
        lines::tie_partners(builder, routes);
        painting.keys.extend(lines::draw(builder, subject, status, routes, grid));
    }
    mark_tiles(builder, status, grid);
    let Painting { keys, has_tile_colours, remarks, .. } = painting;
    Drawn { keys, has_tile_colours, remarks }
}

/// Whether an exchange crosses between IPUs, and has more receivers than dots could tell apart.
fn is_wide_crossing(cost: &StepCost) -> bool {
    const MOST_DOTS: usize = 400;
    !cost.traffic.crossing.is_empty() && cost.traffic.receivers() > MOST_DOTS
}

/// Where crowded tiles differ too much to share tips, they have only their names.
fn add_tips(builder: &mut SceneBuilder, status: &Status, grid: &TileGrid) {
    /// More tips than this make a scene slow to send.
    const MOST_TIPS: usize = 2000;
    let runs = grid.runs(|tile| status.facts(tile));
    if runs.len() <= MOST_TIPS {
        for (tiles, _) in runs {
            builder.add_hit(Hit::new(grid.strip(&tiles), status.tip_of_alike(tiles)));
        }
    }
}

/// Returns the colour that each tile was given.
fn fill_tiles(
    builder: &mut SceneBuilder,
    status: &Status,
    grid: &TileGrid,
    painting: &Painting,
) -> Vec<Colour> {
    let theme = builder.theme;
    let colour = |tile: Tile| match (status.verdict(tile), painting.fills[tile.index()]) {
        (Verdict::Over, _) => theme.danger,
        (_, Some(fill)) => status.dim(theme, tile, fill),
        (_, None) => theme.card,
    };
    let colours: Vec<_> = (0..grid.tiles).map(Tile::new).map(colour).collect();
    let group = |tile: usize| painting.joined.get(tile).copied().flatten();
    let strip = |(tiles, (colour, own)): (Range<usize>, (Colour, Option<usize>))| {
        let mut rect = grid.strip(&tiles);
        let joins = own.is_some() && group(tiles.end) == own && grid.size() < NUMBERED_FROM;
        if joins && tiles.end < grid.layout.row_of(Tile::new(tiles.start)).end {
            // The overlap leaves no seam.
            rect.x1 = grid.slot(Tile::new(tiles.end)).x0 + Weight::THIN;
        }
        (on_whole_pixels(grid, rect), colour)
    };
    let runs = grid.runs(|tile| (colours[tile.index()], group(tile.index())));
    builder.fill_all(runs.into_iter().map(strip));
    if grid.is_crowded() && grid.margin() > 0.0 && painting.joined.is_empty() {
        part_columns(builder, grid);
    }
    colours
}

/// Rectangles that touch would otherwise show seams.
fn on_whole_pixels(grid: &TileGrid, rect: Rect) -> Rect {
    if grid.margin() > 0.0 { rect } else { rect.round() }
}

/// Draws the gaps back in, over neighbours that were filled as one.
fn part_columns(builder: &mut SceneBuilder, grid: &TileGrid) {
    let layout = &grid.layout;
    let mut rects = Vec::new();
    for tiles in layout.target.each_ipu().map(|ipu| layout.tiles_of(ipu)) {
        for column in 1..layout.rows.tiles {
            let x = tiles.x0 + column as f64 * layout.pitch.width;
            rects.push(Rect { x0: x - grid.margin(), x1: x + grid.margin(), ..tiles });
        }
    }
    builder.push(Shape::Rects { rects, fill: builder.theme.paper });
}

/// The dots appear as the messages arrive.
fn draw_dots(
    builder: &mut SceneBuilder,
    status: &Status,
    grid: &TileGrid,
    dots: &[Option<Colour>],
) {
    let theme = builder.theme;
    let radius = (grid.size() * 0.27).min(Space::SMALL);
    let dot = |&tile: &Tile| Some((tile, status.dim(theme, tile, (*dots.get(tile.index())?)?)));
    let dots: Vec<_> = grid.visible.iter().filter_map(dot).collect();
    // Past this many, or below this size, dots are plain squares, which are painted together.
    const MOST_ROUND: usize = 1472;
    const ROUND_FROM: f64 = 5.0;
    if grid.is_crowded() && (dots.len() > MOST_ROUND || grid.size() < ROUND_FROM) {
        let side = (2.0 * radius).max(Weight::BOLD);
        let square = |tile| Rect::around(grid.slot(tile).center(), side, side).round();
        let darkened = |colour: Colour| colour.mix(theme.ink, 0.4);
        return builder
            .fill_all(dots.into_iter().map(|(tile, colour)| (square(tile), darkened(colour))));
    }
    let mut filled = Vec::new();
    for (tile, colour) in dots {
        let slot = grid.slot(tile);
        let lower = if grid.size() >= NUMBERED_FROM { Space::TIGHT + Space::HAIR } else { 0.0 };
        let centre = Point::new(slot.center().x, slot.center().y + lower);
        filled.push(Shape::Box {
            rect: Rect::around(centre, 2.0 * radius, 2.0 * radius),
            radius,
            fill: Some(colour),
            stroke: theme.ink.faded(0.55).stroke(Weight::HAIR),
        });
    }
    // More curves than this cannot be repainted at every frame.
    const MOST_ANIMATED: usize = 200;
    if filled.len() <= MOST_ANIMATED {
        builder.fade(filled, 0.4..0.85, Opacity::APPEARS);
    } else {
        builder.extend(filled);
    }
}

fn label_tiles(
    builder: &mut SceneBuilder,
    grid: &TileGrid,
    colours: &[Colour],
    measure: Option<&Measure>,
) {
    for &tile in &grid.visible {
        let style = builder.style(TextSize::SMALL).centred().coloured(colours[tile.index()].ink());
        let mut room = grid.slot(tile).shrunk(Weight::THIN);
        let number = room.cut_top(style.line_height());
        let name = if grid.size() >= 2.0 * NUMBERED_FROM {
            tile.to_string()
        } else {
            tile.index().to_string()
        };
        builder.label(number, &[name], style.bold());
        if let Some(measure) = measure {
            builder.label(room, &measure.forms(tile), style);
        }
    }
}

/// Working tiles take their colour as a compute step runs: those with least to do are first.
fn reveal_as_they_finish(builder: &mut SceneBuilder, grid: &TileGrid, cost: &StepCost) {
    const WAVES: u64 = 4;
    let longest = cost.busy(cost.slowest).0.max(1);
    /// More rectangles than this cannot be repainted at every frame.
    const MOST_VEILS: usize = 1500;
    let mut runs = grid.runs(|tile| (cost.busy(tile).0 * WAVES).div_ceil(longest));
    runs.retain(|&(_, wave)| wave > 0);
    if runs.len() > MOST_VEILS {
        return;
    }
    for wave in 1..=WAVES {
        let due = runs.iter().filter(|&&(_, own)| own == wave);
        let rects = due.map(|(tiles, _)| on_whole_pixels(grid, grid.strip(tiles))).collect();
        let veil = Shape::Rects { rects, fill: builder.theme.card };
        let end = 0.7 * wave as f64 / WAVES as f64;
        builder.fade(vec![veil], 0.0..end, Opacity { before: 0.7, after: 0.0 });
    }
}

/// Marks the tiles that are tight, the leader and the selection.
fn mark_tiles(builder: &mut SceneBuilder, status: &Status, grid: &TileGrid) {
    let theme = builder.theme;
    let mut outlines = BezPath::new();
    for (tiles, verdict) in grid.runs(|tile| status.verdict(tile)) {
        if verdict == Verdict::Tight {
            outlines.extend(grid.strip(&tiles).shrunk(Weight::HAIR).path_elements(1.0));
        }
    }
    if !outlines.is_empty() {
        builder.path(outlines, theme.danger.stroke(Weight::MEDIUM));
    }
    if let Some(tile) = status.selected() {
        builder.ring(grid.slot(tile));
    }
    if let Some(leader) = status.leader() {
        let slot = grid.slot(leader.tile);
        let radius = (grid.size() * 0.42).clamp(Space::TIGHT, Space::SMALL - 1.0);
        let centre = if grid.size() >= NUMBERED_FROM {
            Point::new(slot.x1 - radius, slot.y1 - radius)
        } else {
            slot.center()
        };
        builder.push(diamond(theme, centre, radius));
    }
}
