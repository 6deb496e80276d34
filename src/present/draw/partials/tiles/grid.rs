//! The small chip's square tiles, and the blocks and borders that some of them make.

use crate::core::ipu::{Target, Tile};
use crate::core::layout::ranges;
use crate::present::draw::Pane;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::Space;
use crate::present::draw::tile_layout::{Margins, RowLengths, TileLayout};
use kurbo::{BezPath, Point, Rect, Size, Vec2};
use std::ops::Range;

const LARGEST_TILE: f64 = 150.0;
/// Tiles that are closer than this run together.
const GAPS_FROM: f64 = 4.0;
const FEW_TILES: usize = 32;

#[derive(Clone, Copy)]
pub struct TileGrid {
    /// All the tiles, of which only some may be in view.
    pub layout: TileLayout,
    view: Rect,
}

impl TileGrid {
    /// Square tiles, as large as they can be, from the top left of an area.
    pub fn fit(target: Target, area: Rect) -> Self {
        /// Full rows are worth slightly smaller tiles.
        const FULL_ROWS: f64 = 1.08;
        let area = area.with_origin(area.origin().round());
        let margins = margins(target, area);
        let square = |rows: RowLengths| {
            let mut layout = TileLayout::filling(target, rows, margins, area);
            let pitch = layout.pitch.min_side().min(LARGEST_TILE);
            // On whole pixels, the gaps between tiles are all alike.
            let pitch = if pitch >= GAPS_FROM { pitch.floor() } else { pitch };
            layout.pitch = Size::new(pitch, pitch);
            layout
        };
        // Work is mostly dealt in powers of two, and on rows of other lengths that slants into stripes.
        let unit = if target.tiles_per_ipu() > FEW_TILES { 4 } else { 1 };
        let options = RowLengths::all(target).filter(|rows| rows.tiles.is_multiple_of(unit));
        let options = options.map(|rows| (rows, square(rows).merit(FULL_ROWS)));
        let best = options.max_by(|a, b| a.1.total_cmp(&b.1));
        let layout = square(best.map_or(RowLengths::one_row(target), |best| best.0));
        Self { layout, view: layout.whole() }
    }

    pub fn seen_through(self, pane: &Pane) -> Self {
        Self { layout: self.layout.seen_through(pane), ..self }
    }

    pub fn pitch(&self) -> f64 {
        self.layout.pitch.width
    }

    pub fn card(&self, tile: Tile) -> Rect {
        // A pitch that has been through a camera may fall just short of its whole number.
        let pitch = self.pitch() + 1e-6;
        let square = self.layout.square(tile).round();
        let gap = if pitch < GAPS_FROM { 0.0 } else { (pitch / 12.0).round().max(1.0) };
        Rect::at(square.x0, square.y0, square.width() - gap, square.height() - gap)
            + Vec2::splat((gap / 2.0).floor())
    }

    pub fn visible(&self) -> Vec<Tile> {
        self.layout.tiles_in(self.view)
    }

    /// A tile's middle, or the nearest point to it that is in view.
    pub fn point(&self, tile: Tile) -> Point {
        let Point { x, y } = self.card(tile).center();
        Point::new(x.clamp(self.view.x0, self.view.x1), y.clamp(self.view.y0, self.view.y1))
    }

    /// A tile in the middle of each block that runs of some tiles make.
    pub fn middles(&self, tiles: &[Tile]) -> Vec<Tile> {
        let target = self.layout.target;
        let middle = |run: Range<usize>| Tile::new(run.start.midpoint(run.end - 1));
        let mut middles = Vec::new();
        for own in tiles.chunk_by(|&a, &b| target.ipu_of(a) == target.ipu_of(b)) {
            for run in ranges::of_tiles(own.iter().copied()) {
                // A short run that passes the end of a row is seen as two.
                if run.len() <= self.layout.rows.tiles {
                    middles.extend(self.layout.by_row(run).into_iter().map(middle));
                } else {
                    middles.push(middle(run));
                }
            }
        }
        middles
    }

    /// The edges between some tiles, which are in order, and all the others.
    pub fn border(&self, tiles: &[Tile]) -> BezPath {
        let target = self.layout.target;
        let row_length = self.layout.rows.tiles;
        let has = |index: Option<usize>, within: &Range<usize>| {
            index.filter(|index| within.contains(index)).is_some_and(|index| {
                tiles.binary_search_by_key(&index, |tile| tile.index()).is_ok()
            })
        };
        let mut path = BezPath::new();
        for &tile in tiles {
            let index = tile.index();
            let ipu = target.tiles_of(target.ipu_of(tile));
            let row = self.layout.row_of(tile);
            let Rect { x0, y0, x1, y1 } = self.layout.square(tile);
            let mut edge = |is_inner: bool, from: (f64, f64), to: (f64, f64)| {
                if !is_inner {
                    path.move_to(from);
                    path.line_to(to);
                }
            };
            edge(has(index.checked_sub(row_length), &ipu), (x0, y0), (x1, y0));
            edge(has(Some(index + row_length), &ipu), (x0, y1), (x1, y1));
            edge(has(index.checked_sub(1), &row), (x0, y0), (x0, y1));
            edge(has(Some(index + 1), &row), (x1, y0), (x1, y1));
        }
        path
    }
}

/// IPUs are named only where that leaves their tiles most of the room.
fn margins(target: Target, area: Rect) -> Margins {
    const NAMED_FROM: f64 = 60.0 * 60.0;
    const NAME: f64 = 14.0;
    if area.area() / target.ipus as f64 >= NAMED_FROM {
        Margins {
            header: NAME,
            padding: Space::HAIR + 1.0,
            gap: Size::new(Space::SMALL, Space::TIGHT),
            ..Margins::default()
        }
    } else {
        Margins { padding: 1.0, gap: Size::new(Space::HAIR, Space::HAIR), ..Margins::default() }
    }
}
