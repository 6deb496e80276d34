//! Where each tile is drawn: in rows by number, which is not the chip's floor plan.

use crate::draw::Pane;
use crate::draw::geometry::RectExt;
use crate::ipu::Tile;
use crate::layout::ranges;
use kurbo::{BezPath, Point, Rect, Vec2};
use std::ops::Range;

const LARGEST_TILE: f64 = 150.0;
/// Tiles that are closer than this run together.
const GAPS_FROM: f64 = 4.0;
const FEW_TILES: usize = 32;

#[derive(Clone, Copy)]
pub struct TileGrid {
    /// All the tiles, of which only some may be in view.
    pub rect: Rect,
    pub columns: usize,
    tiles: usize,
    view: Rect,
}

impl TileGrid {
    /// Square tiles, as large as they can be, from the top left of an area.
    pub fn fit(tiles: usize, area: Rect) -> Self {
        /// Full rows are worth slightly smaller tiles.
        const FULL_ROWS: f64 = 1.08;
        let pitch = |columns: usize| {
            let down = area.height() / tiles.div_ceil(columns) as f64;
            let pitch = (area.width() / columns as f64).min(down).min(LARGEST_TILE);
            // On whole pixels, the gaps between tiles are all alike.
            if pitch >= GAPS_FROM { pitch.floor() } else { pitch }
        };
        let merit = |columns: usize| {
            pitch(columns) * if tiles.is_multiple_of(columns) { FULL_ROWS } else { 1.0 }
        };
        // Work is mostly dealt in powers of two, and on rows of other lengths that slants into stripes.
        let unit = if tiles > FEW_TILES { 4 } else { 1 };
        let columns = (unit..=tiles)
            .step_by(unit)
            .max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
            .unwrap_or(1);
        let pitch = pitch(columns);
        let rows = tiles.div_ceil(columns);
        let rect =
            Rect::at(area.x0.round(), area.y0.round(), pitch * columns as f64, pitch * rows as f64);
        Self { rect, columns, tiles, view: rect }
    }

    pub fn seen_through(self, pane: &Pane) -> Self {
        let rect = pane.content_to_screen().transform_rect_bbox(Rect::at(0.0, 0.0, 1.0, 1.0));
        Self { rect, ..self }
    }

    pub fn pitch(&self) -> f64 {
        self.rect.width() / self.columns as f64
    }

    fn square(&self, tile: Tile) -> Rect {
        let pitch = self.pitch();
        let row = tile.index() / self.columns;
        let column = tile.index() % self.columns;
        Rect::at(
            self.rect.x0 + column as f64 * pitch,
            self.rect.y0 + row as f64 * pitch,
            pitch,
            pitch,
        )
    }

    pub fn card(&self, tile: Tile) -> Rect {
        let square = self.square(tile).round();
        let gap =
            if self.pitch() < GAPS_FROM { 0.0 } else { (self.pitch() / 12.0).round().max(1.0) };
        Rect::at(square.x0, square.y0, square.width() - gap, square.height() - gap)
            + Vec2::splat((gap / 2.0).floor())
    }

    pub fn visible(&self) -> impl Iterator<Item = Tile> {
        (0..self.tiles).map(Tile::new).filter(|&tile| self.square(tile).meets(self.view))
    }

    /// A tile's middle, or the nearest point to it that is in view.
    pub fn point(&self, tile: Tile) -> Point {
        let Point { x, y } = self.card(tile).center();
        Point::new(x.clamp(self.view.x0, self.view.x1), y.clamp(self.view.y0, self.view.y1))
    }

    /// A tile in the middle of each block that runs of some tiles make.
    pub fn middles(&self, tiles: &[Tile]) -> Vec<Tile> {
        let middle = |run: Range<usize>| Tile::new(run.start.midpoint(run.end - 1));
        let mut middles = Vec::new();
        for run in ranges::of_tiles(tiles.iter().copied()) {
            let next_row = (run.start + 1).next_multiple_of(self.columns);
            // A short run that passes the end of a row is seen as two.
            if run.len() <= self.columns && next_row < run.end {
                middles.extend([middle(run.start..next_row), middle(next_row..run.end)]);
            } else {
                middles.push(middle(run));
            }
        }
        middles
    }

    /// The edges between some tiles, which are in order, and all the others.
    pub fn border(&self, tiles: &[Tile]) -> BezPath {
        let has = |index: Option<usize>| {
            index.is_some_and(|index| {
                tiles.binary_search_by_key(&index, |tile| tile.index()).is_ok()
            })
        };
        let mut path = BezPath::new();
        for &tile in tiles {
            let index = tile.index();
            let column = index % self.columns;
            let Rect { x0, y0, x1, y1 } = self.square(tile);
            let mut edge = |is_inner: bool, from: (f64, f64), to: (f64, f64)| {
                if !is_inner {
                    path.move_to(from);
                    path.line_to(to);
                }
            };
            edge(has(index.checked_sub(self.columns)), (x0, y0), (x1, y0));
            edge(has(Some(index + self.columns)), (x0, y1), (x1, y1));
            edge(column > 0 && has(Some(index - 1)), (x0, y0), (x0, y1));
            edge(column + 1 < self.columns && has(Some(index + 1)), (x1, y0), (x1, y1));
        }
        path
    }
}
