//! The tiles' slots in the chip view, and which of them are in sight.

use super::ipus;
use crate::core::ipu::{Target, Tile};
use crate::present::draw::Pane;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::tile_layout::{RowLengths, TileLayout};
use kurbo::Rect;
use std::ops::Range;

/// Up to this many tiles are laid out to suit what they hold.
pub const FEW_TILES: usize = 16;
/// With more tiles in sight than the largest chip has, like neighbours are drawn as one.
const MOST_SINGLY: usize = 1472;

pub struct TileGrid {
    pub tiles: usize,
    pub layout: TileLayout,
    /// The pane that shows some of them.
    pub view: Rect,
    pub visible: Vec<Tile>,
}

impl TileGrid {
    /// Tiles that fill an area, with none out of sight.
    pub fn new(target: Target, rows: RowLengths, area: Rect) -> Self {
        Self::of(Self::layout(target, rows, area), area)
    }

    pub fn in_pane(layout: TileLayout, pane: &Pane) -> Self {
        Self::of(layout.seen_through(pane), pane.rect)
    }

    fn of(layout: TileLayout, view: Rect) -> Self {
        Self { tiles: layout.target.tiles, layout, view, visible: layout.tiles_in(view) }
    }

    pub fn layout(target: Target, rows: RowLengths, area: Rect) -> TileLayout {
        TileLayout::filling(target, rows, ipus::margins(target, area), area)
    }

    /// The rows that make tiles largest and squarest. Full rows are preferred.
    pub fn squarest_rows(area: Rect, target: Target) -> RowLengths {
        const FULL_ROWS: f64 = 1.1;
        let merit = |rows| Self::layout(target, rows, area).merit(FULL_ROWS);
        let options = RowLengths::all(target).map(|rows| (rows, merit(rows)));
        options
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(RowLengths::one_row(target), |best| best.0)
    }

    pub fn is_one_row(&self) -> bool {
        self.layout.is_one_row()
    }

    pub fn is_crowded(&self) -> bool {
        self.visible.len() > MOST_SINGLY
    }

    /// The shorter side of a slot.
    pub fn size(&self) -> f64 {
        self.layout.pitch.min_side()
    }

    /// A tile's room, less the gaps around it.
    pub fn slot(&self, tile: Tile) -> Rect {
        self.layout.square(tile).shrunk(self.margin())
    }

    /// Half the gap between slots. The smallest have none, as it would hide them.
    pub fn margin(&self) -> f64 {
        const GAPS_FROM: f64 = 5.0;
        if self.size() < GAPS_FROM && self.layout.target.has_several_ipus() {
            0.0
        } else {
            (self.size() * 0.05).clamp(0.5, 6.0)
        }
    }

    /// A run of tiles, as one rectangle for each row that it touches.
    pub fn strips(&self, tiles: Range<usize>) -> Vec<Rect> {
        self.layout.by_row(tiles).iter().map(|part| self.strip(part)).collect()
    }

    /// Neighbours in one row.
    pub fn strip(&self, tiles: &Range<usize>) -> Rect {
        self.slot(Tile::new(tiles.start)).union(self.slot(Tile::new(tiles.end - 1)))
    }

    /// The visible tiles with some property of each. If they are crowded, neighbours in a row that
    /// share it are one run.
    pub fn runs<T: PartialEq>(&self, property: impl Fn(Tile) -> T) -> Vec<(Range<usize>, T)> {
        let mut runs: Vec<(Range<usize>, T)> = Vec::new();
        let mut row_end = 0;
        for &tile in &self.visible {
            let own = property(tile);
            let index = tile.index();
            match runs.last_mut() {
                Some((run, last)) if index < row_end && run.end == index && *last == own => {
                    run.end += 1;
                }
                _ => runs.push((index..index + 1, own)),
            }
            if index >= row_end && self.is_crowded() {
                row_end = self.layout.row_of(tile).end;
            }
        }
        runs
    }
}
