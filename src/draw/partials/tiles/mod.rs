//! The chip, with each tile in the colours of the outputs that it works on.

mod grid;

pub use grid::TileGrid;

use super::moment::Moment;
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::draw::theme::output_ramp;
use crate::draw::{Colour, GroupKind, PaneId, Shape};
use crate::funnel::{Piece, Spotlight};
use crate::ipu::Tile;
use crate::layout::ranges;
use crate::program::StepReason;
use crate::words::plural;
use itertools::Itertools;
use kurbo::{Rect, Vec2};
use std::ops::Range;

/// How much paper is mixed into a tile that only sends, or is only sent outputs.
const PALE: f64 = 0.62;
/// Zooming in stops at tiles of this size.
const CLOSEST_TILE: f64 = 72.0;

/// The chip as it has been drawn.
pub struct Chip {
    pub grid: TileGrid,
    pub keys: Vec<Key>,
}

/// A tile's part in a stage.
#[derive(Clone)]
enum Part {
    Idle,
    /// The columns of its pieces. They are not known if the stage's cut is not.
    Works(Vec<Range<usize>>),
    /// From the first to the last column of the pieces that it exchanges with.
    Exchanges(Vec<Range<usize>>),
}

pub fn draw(sheet: &mut SceneBuilder, moment: &Moment, mut area: Rect) -> Chip {
    let tiles = moment.study.program.target.tiles;
    sheet.heading(&mut area, "Chip", &remarks(moment));
    let whole = TileGrid::fit(tiles, area);
    let pane = sheet.pane(PaneId::Tiles, whole.rect, Vec2::splat(CLOSEST_TILE / whole.pitch()));
    let grid = whole.seen_through(&pane);
    let parts = parts(moment);
    sheet.in_pane(pane, |sheet| {
        paint(sheet, moment, &grid, &parts);
        sheet.region(grid.rect, grid.columns, GroupKind::Tile.run(0..tiles));
        sheet.aim_at(grid.card(moment.piece().tile).center());
    });
    // Rings and arrows may reach past the chip's edge, unless it is zoomed.
    if pane.is_zoomed() {
        sheet.in_pane(pane, |sheet| routes(sheet, moment, &grid));
    } else {
        routes(sheet, moment, &grid);
    }
    Chip { grid, keys: keys(sheet, moment, &parts) }
}

fn is_delivering(moment: &Moment) -> bool {
    moment.reason() == Some(StepReason::Deliver)
}

/// The tiles that a piece's tile exchanges with at this step.
fn partners<'a>(moment: &Moment, piece: &'a Piece) -> &'a [Tile] {
    if is_delivering(moment) { &piece.homes } else { &piece.senders }
}

fn remarks(moment: &Moment) -> Vec<String> {
    let stage = moment.stage();
    let tiles = plural(stage.tiles(), "tile");
    let is_one = stage.tiles() == 1;
    if is_delivering(moment) {
        return vec!["results go to where the output lives".into(), "results are delivered".into()];
    }
    match stage.senders() {
        Some(senders) => {
            let receive = if is_one { "receives" } else { "each receive" };
            let others = if senders.most == 1 { "other" } else { "others" };
            vec![
                format!("{tiles} {receive} from {senders} {others}"),
                format!("{senders} send to one"),
            ]
        }
        None if is_one => vec!["1 tile works on what it holds".into(), tiles],
        None => vec![format!("{tiles} work on what they hold"), tiles],
    }
}

fn parts(moment: &Moment) -> Vec<Part> {
    let mut parts = vec![Part::Idle; moment.study.program.target.tiles];
    for piece in &moment.stage().pieces {
        let columns = piece.columns();
        let reach = columns.first().zip(columns.last()).map(|(first, last)| first.start..last.end);
        for tile in partners(moment, piece) {
            match &mut parts[tile.index()] {
                idle @ Part::Idle => *idle = Part::Exchanges(Vec::from_iter(reach.clone())),
                Part::Exchanges(known) => {
                    if let (Some(known), Some(reach)) = (known.first_mut(), &reach) {
                        *known = known.start.min(reach.start)..known.end.max(reach.end);
                    }
                }
                Part::Works(_) => {}
            }
        }
        match &mut parts[piece.tile.index()] {
            Part::Works(known) => *known = ranges::merged([known.clone(), columns].concat()),
            other => *other = Part::Works(columns),
        }
    }
    parts
}

fn paint(sheet: &mut SceneBuilder, moment: &Moment, grid: &TileGrid, parts: &[Part]) {
    const NAMED_FROM: f64 = 26.0;
    let theme = sheet.theme;
    let is_lit = lit_tiles(moment);
    let mut fills = Vec::new();
    let mut names = Vec::new();
    for tile in grid.visible() {
        let card = grid.card(tile);
        let mut colours = match &parts[tile.index()] {
            Part::Idle => vec![theme.card],
            Part::Works(columns) => colours(sheet, moment, columns, card.width()),
            Part::Exchanges(columns) => {
                let full = colours(sheet, moment, columns, card.width());
                full.into_iter().map(|colour| colour.mix(theme.paper, PALE)).collect()
            }
        };
        if !is_lit[tile.index()] {
            colours = colours.into_iter().map(|colour| colour.mix(theme.card, 0.85)).collect();
        }
        let edge = |slice| (card.x0 + card.width() * slice as f64 / colours.len() as f64).round();
        for (slice, &colour) in colours.iter().enumerate() {
            fills.push((Rect { x0: edge(slice), x1: edge(slice + 1), ..card }, colour));
        }
        if card.width() >= NAMED_FROM {
            names.push(tile);
        }
    }
    sheet.fill_all(fills);
    for tile in names {
        name(sheet, tile, grid.card(tile));
    }
}

fn name(sheet: &mut SceneBuilder, tile: Tile, card: Rect) {
    let style = sheet.style(TextSize::SMALL).centred();
    let forms = [tile.to_string(), tile.index().to_string()];
    let Some(form) = style.first_fitting(card.width() - Space::SMALL, &forms) else { return };
    let inner = card.shrunk(Space::HAIR);
    let plate = Rect::at(inner.x0, inner.y0, style.width(form) + Space::TIGHT, style.line_height());
    sheet.boxed(plate, Radius::SWATCH, Some(sheet.theme.paper.faded(0.85)), None);
    sheet.text(plate.center(), form, style);
}

/// Colours from left to right across a tile, taken at even steps through its columns.
fn colours(
    sheet: &SceneBuilder,
    moment: &Moment,
    columns: &[Range<usize>],
    width: f64,
) -> Vec<Colour> {
    const NARROWEST_SLICE: f64 = 2.0;
    const MOST_SLICES: usize = 8;
    /// Columns within this fraction of the ramp look like one colour.
    const ONE_SHADE: f64 = 1.0 / 7.0;
    let (Some(first), Some(last)) = (columns.first(), columns.last()) else {
        return vec![sheet.theme.sync];
    };
    let total = ranges::total(columns);
    let reach = (last.end - first.start) as f64 / moment.funnel.columns as f64;
    let room = ((width / NARROWEST_SLICE) as usize).clamp(1, MOST_SLICES);
    let slices = ((reach / ONE_SHADE).ceil() as usize).min(room).min(total);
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

/// The tiles that keep their full colour: all of them, unless a value or an output is selected.
fn lit_tiles(moment: &Moment) -> Vec<bool> {
    let tiles = moment.study.program.target.tiles;
    match moment.spotlight {
        Spotlight::Trace { tiles, .. } => tiles.to_vec(),
        Spotlight::Column(_) if moment.stage().is_cut => {
            let mut is_lit = vec![false; tiles];
            for &index in &moment.lit[moment.place] {
                is_lit[moment.stage().pieces[index].tile.index()] = true;
            }
            is_lit
        }
        _ => vec![true; tiles],
    }
}

/// The chosen piece's tile, those that it exchanges with, and the way between them.
fn routes(sheet: &mut SceneBuilder, moment: &Moment, grid: &TileGrid) {
    const MOST_ARROWS: usize = 12;
    let theme = sheet.theme;
    let piece = moment.piece();
    let others = partners(moment, piece);
    let border = grid.border(others);
    sheet.path(border.clone(), theme.paper.stroke(Weight::MEDIUM + Weight::HALO));
    sheet.path(border, theme.selection.stroke(Weight::MEDIUM));
    if let Spotlight::Tile(tile) = moment.spotlight {
        sheet.ring(grid.card(tile));
    }

    // Neighbours share an arrow. Many scattered tiles keep only their outlines, as arrows would tangle.
    let runs = ranges::of_tiles(others.iter().copied());
    let own = grid.card(piece.tile);
    if runs.len() <= MOST_ARROWS {
        let is_roomy = own.width() >= Space::SECTION && others.len() <= MOST_ARROWS;
        let ends = if is_roomy {
            others.to_vec()
        } else {
            runs.iter().map(|run| Tile::new(run.start.midpoint(run.end - 1))).collect_vec()
        };
        for other in ends {
            sheet.extend(arrow(sheet, moment, grid.card(other), own));
        }
    }
    sheet.ring(own);
}

fn arrow(sheet: &SceneBuilder, moment: &Moment, other: Rect, own: Rect) -> Vec<Shape> {
    let (from, to) = if is_delivering(moment) { (own, other) } else { (other, own) };
    let way = to.center() - sheet.bend(from.center(), to.center());
    // It stops short, to leave its receiver in sight.
    let short = (0.5 * to.width() + Space::HAIR).min(Space::LARGE).min(0.8 * way.length());
    let tip = to.center() - way * (short / way.length().max(1.0));
    sheet.arrow_shapes(from.center(), tip, sheet.theme.selection, Weight::MEDIUM)
}

fn keys(sheet: &SceneBuilder, moment: &Moment, parts: &[Part]) -> Vec<Key> {
    let theme = sheet.theme;
    let is_cut = moment.stage().is_cut;
    let mut keys = vec![Key::Outline(theme.selection, "in the close-up".into())];
    if !is_cut {
        keys.push(Key::Swatch(theme.sync, "outputs too scattered to colour".into()));
    }
    if parts.iter().any(|part| matches!(part, Part::Exchanges(_))) {
        let colour = if is_cut { output_ramp(0.5) } else { theme.sync };
        let role = if is_delivering(moment) { "is sent outputs" } else { "only sends" };
        keys.push(Key::Swatch(colour.mix(theme.paper, PALE), format!("a pale tile {role}")));
    }
    if parts.iter().any(|part| matches!(part, Part::Idle)) {
        keys.push(Key::Swatch(theme.card, "idle".into()));
    }
    keys
}
