//! Where each tile is drawn: in rows by number, which is not the chip's floor plan.

use crate::draw::Pane;
use crate::draw::geometry::RectExt;
use crate::ipu::Tile;
use kurbo::{Rect, Size};
use std::ops::Range;

/// Up to this many tiles are laid out to suit what they hold.
pub const FEW_TILES: usize = 16;

pub struct TileGrid {
    pub tiles: usize,
    pub columns: usize,
    /// All the slots, on the screen.
    pub whole: Rect,
    /// The pane that shows some of them.
    pub view: Rect,
    pub visible: Vec<Tile>,
    pitch: Size,
}

impl TileGrid {
    pub fn in_pane(pane: &Pane, tiles: usize, columns: usize) -> Self {
        let whole = pane.content_to_screen().transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        Self::new(whole, pane.rect, tiles, columns)
    }

    pub fn new(whole: Rect, view: Rect, tiles: usize, columns: usize) -> Self {
        let pitch = pitch(whole, tiles, columns);
        let mut grid = Self { tiles, columns, whole, view, visible: Vec::new(), pitch };
        let all = (0..tiles).map(Tile::new);
        grid.visible = all.filter(|&tile| grid.slot(tile).meets(view)).collect();
        grid
    }

    /// The number of columns that makes tiles largest and squarest. Full rows are preferred.
    pub fn squarest_columns(area: Rect, tiles: usize) -> usize {
        let merit = |columns: usize| {
            let bonus = if tiles.is_multiple_of(columns) { 1.1 } else { 1.0 };
            pitch(area, tiles, columns).min_side() * bonus
        };
        (1..=tiles).max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(1)
    }

    pub fn is_one_row(&self) -> bool {
        self.columns >= self.tiles
    }

    /// The shorter side of a slot.
    pub fn size(&self) -> f64 {
        self.pitch.min_side()
    }

    /// A tile's room, less the gaps around it.
    pub fn slot(&self, tile: Tile) -> Rect {
        let column = (tile.index() % self.columns) as f64;
        let row = (tile.index() / self.columns) as f64;
        let corner =
            (self.whole.x0 + column * self.pitch.width, self.whole.y0 + row * self.pitch.height);
        Rect::from_origin_size(corner, self.pitch).shrunk((self.size() * 0.05).clamp(0.5, 6.0))
    }

    /// A run of tiles, as one rectangle for each row that it touches.
    pub fn strips(&self, tiles: Range<usize>) -> Vec<Rect> {
        let mut strips = Vec::new();
        let mut first = tiles.start;
        while first < tiles.end {
            let end = (first + 1).next_multiple_of(self.columns).min(tiles.end);
            strips.push(self.slot(Tile::new(first)).union(self.slot(Tile::new(end - 1))));
            first = end;
        }
        strips
    }
}

fn pitch(whole: Rect, tiles: usize, columns: usize) -> Size {
    Size::new(whole.width() / columns as f64, whole.height() / tiles.div_ceil(columns) as f64)
}
