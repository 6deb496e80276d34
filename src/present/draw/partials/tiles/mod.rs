//! The chip, with each tile in the colours of the outputs that it works on.

mod colours;
mod grid;

pub use colours::name as name_tile;
pub use grid::TileGrid;

use super::moment::Moment;
use crate::core::funnel::{PieceKind, Spotlight};
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::{PaneId, Shape};

use crate::core::program::Spread;
use crate::core::words::plural;

use kurbo::{Rect, Vec2};

/// The heading has at least this room, if the chip is narrower.
const HEADING_WIDTH: f64 = 270.0;
/// Zooming in stops at tiles of this size.
const CLOSEST_TILE: f64 = 72.0;
/// Tiles of this size are marked one by one, and smaller ones a run at a time.
const SINGLY_FROM: f64 = 20.0;

/// The chip as it has been drawn.
pub struct Chip {
    pub grid: TileGrid,
    /// The room that it has taken, with its heading.
    pub room: Rect,
    pub keys: Vec<Key>,
}

pub fn draw(sheet: &mut SceneBuilder, moment: &Moment, mut area: Rect) -> Chip {
    let target = moment.study.routine.target;
    let heading = area.cut_top(SceneBuilder::CAPTION_HEIGHT);
    let whole = TileGrid::fit(target, area);
    let bounds = whole.layout.whole();
    let mut heading = heading.with_width(bounds.width().max(HEADING_WIDTH).min(area.width()));
    let room = heading.union(bounds);
    let name = if target.has_several_ipus() { "Chips" } else { "Chip" };
    sheet.heading(&mut heading, name, &remarks(moment));

    let pane = sheet.pane(PaneId::Tiles, bounds, Vec2::splat(CLOSEST_TILE / whole.pitch()));
    let grid = whole.seen_through(&pane);
    let mut keys = vec![Key::Outline(sheet.theme.selection, "in the close-up".into())];
    let unclipped = sheet.in_pane(pane, |sheet| {
        keys.extend(colours::paint(sheet, moment, &grid));
        grid.layout.add_regions(sheet);
        if target.has_several_ipus() {
            frame_ipus(sheet, &grid);
        }
        sheet.aim_at(grid.card(moment.piece().tile).center());
        // Arrows that are made within the pane keep their bends inside it.
        let arrows = arrows(sheet, moment, &grid);
        if !pane.is_zoomed() {
            return Some(arrows);
        }
        outlines(sheet, moment, &grid);
        sheet.extend(arrows);
        None
    });
    // While the whole chip is in view, outlines may reach past its edge.
    if let Some(arrows) = unclipped {
        outlines(sheet, moment, &grid);
        sheet.extend(arrows);
    }
    Chip { grid, room, keys }
}

pub fn frame_ipus(sheet: &mut SceneBuilder, TileGrid { layout, .. }: &TileGrid) {
    for ipu in layout.target.each_ipu() {
        let stroke = sheet.theme.sync.stroke(Weight::THIN);
        sheet.boxed(layout.frame(ipu).round().shrunk(Weight::HAIR), Radius::CELL, None, stroke);
        let forms = [ipu.to_string(), ipu.index().to_string()];
        sheet.label(layout.header(ipu), &forms, sheet.quiet(TextSize::SMALL));
    }
}

/// From the fullest form to the shortest.
fn remarks(moment: &Moment) -> Vec<String> {
    let stage = moment.stage();
    let tiles = plural(stage.tiles(), "tile");
    let is_one = stage.tiles() == 1;
    if moment.is_delivering() {
        return vec!["results go to where the output lives".into(), "results are delivered".into()];
    }
    if let Some(senders) = stage.senders() {
        let receive = if is_one { "receives" } else { "each receive" };
        let others = if senders == Spread::exactly(1) { "other" } else { "others" };
        return vec![
            format!("{tiles} {receive} from {senders} {others}"),
            format!("{senders} send to each receiver"),
        ];
    }
    let work = if is_one { "works" } else { "work" };
    let mut remarks =
        vec![format!("{tiles} {work} alone, with no senders"), format!("{tiles} {work} alone")];
    let outputs = moment.funnel.columns;
    let has_all = |kind: &PieceKind| kind.size.is_some_and(|size| size.columns == outputs);
    if outputs > 1 && !is_one && stage.kinds.iter().all(has_all) {
        remarks.insert(0, format!("{tiles} work alone, each on all {}", plural(outputs, "output")));
    }
    remarks
}

/// The chosen piece's tile, those that it exchanges with, and any that is selected.
fn outlines(sheet: &mut SceneBuilder, moment: &Moment, grid: &TileGrid) {
    let theme = sheet.theme;
    let others = moment.partners(moment.piece());
    if grid.pitch() >= SINGLY_FROM {
        for &other in others {
            sheet.boxed(
                grid.card(other),
                Radius::SWATCH,
                None,
                theme.selection.stroke(Weight::THIN),
            );
        }
    } else {
        let border = grid.border(others);
        sheet.path(border.clone(), theme.paper.stroke(Weight::MEDIUM + Weight::HALO));
        sheet.path(border, theme.selection.stroke(Weight::MEDIUM));
    }
    if let Spotlight::Tile(tile) = moment.spotlight {
        sheet.ring(grid.card(tile));
    }
    sheet.ring(grid.card(moment.piece().tile));
}

/// The way between the chosen piece's tile and those that it exchanges with.
fn arrows(sheet: &SceneBuilder, moment: &Moment, grid: &TileGrid) -> Vec<Shape> {
    const MOST_SINGLY: usize = 8;
    const MOST_ARROWS: usize = 16;
    let others = moment.partners(moment.piece());
    let is_singly = grid.pitch() >= SINGLY_FROM && others.len() <= MOST_SINGLY;
    let ends = if is_singly { others.to_vec() } else { grid.middles(others) };
    // Many scattered tiles keep only their outlines, as arrows would tangle.
    let is_spread = grid.layout.target.has_several_ipus();
    let most = if is_spread { MOST_SINGLY } else { MOST_ARROWS };
    if ends.len() > most {
        return Vec::new();
    }
    let own = grid.card(moment.piece().tile);
    ends.into_iter().flat_map(|other| arrow(sheet, moment, grid.card(other), own)).collect()
}

fn arrow(sheet: &SceneBuilder, moment: &Moment, other: Rect, own: Rect) -> Vec<Shape> {
    let (from, to) = if moment.is_delivering() { (own, other) } else { (other, own) };
    let way = to.center() - sheet.bend(from.center(), to.center());
    // It stops short, to leave its receiver in sight.
    let short = (0.5 * to.width() + Space::HAIR).min(Space::LARGE).min(0.8 * way.length());
    let tip = to.center() - way * (short / way.length().max(1.0));
    sheet.arrow_shapes(from.center(), tip, sheet.theme.selection, Weight::MEDIUM)
}
