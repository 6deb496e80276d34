//! Where each tile is drawn: IPUs apart, and the tiles of each in rows by number. It is not the
//! chip's floor plan.
//!
//! The grid's shape depends only on the target, never on the room that it is drawn in. A camera
//! therefore shows the same tiles in a window of any size, and in an exported figure.

use crate::core::ipu::{Ipu, Target, Tile};
use crate::present::draw::Pane;
use crate::present::draw::geometry::RectExt;
use kurbo::{Point, Rect, Size, Vec2};

/// Grids are about this much wider than they are high.
const ASPECT: f64 = 1.4;
/// The gap above each of several IPUs, which holds its name, as a fraction of its height.
const IPU_GAP: f64 = 0.14;

#[derive(Clone, Copy)]
pub struct ChipGrid {
    pub target: Target,
    /// The tiles in each row of one IPU.
    pub columns: usize,
    /// From one tile to the next.
    pub pitch: f64,
    origin: Point,
}

impl ChipGrid {
    /// The width and height of the whole grid, in tiles.
    pub fn extent(target: Target) -> Size {
        Self::unit(target).whole().size()
    }

    /// As large as fits in the top left of `room`, up to a pitch of `largest`.
    pub fn fit(target: Target, room: Rect, largest: f64) -> Self {
        /// From this pitch it is worth giving up some room, to put tiles on whole pixels.
        const CRISP_FROM: f64 = 6.0;
        let extent = Self::extent(target);
        let pitch = (room.width() / extent.width).min(room.height() / extent.height).min(largest);
        let pitch = if pitch >= CRISP_FROM { pitch.floor() } else { pitch };
        Self { pitch, origin: room.origin().round(), ..Self::unit(target) }
    }

    fn unit(target: Target) -> Self {
        let columns = row_length(target.tiles_per_ipu());
        Self { target, columns, pitch: 1.0, origin: Point::ZERO }
    }

    /// The grid under the camera of a pane that holds exactly [`Self::whole`].
    pub fn seen_through(self, pane: &Pane) -> Self {
        let origin = pane.content_to_screen() * Point::ZERO;
        Self { origin, pitch: self.pitch / pane.view().width(), ..self }
    }

    pub fn rows(&self) -> usize {
        self.target.tiles_per_ipu().div_ceil(self.columns)
    }

    fn ipus_across(&self) -> usize {
        (1..).find(|across| across * across >= self.target.ipus).unwrap_or(1)
    }

    fn gap(&self) -> f64 {
        if self.target.has_several_ipus() {
            (IPU_GAP * self.rows() as f64).max(0.4) * self.pitch
        } else {
            0.0
        }
    }

    pub fn whole(&self) -> Rect {
        let ipus = self.target.each_ipu().map(|ipu| self.tiles_of(ipu));
        ipus.fold(Rect::from_origin_size(self.origin, Size::ZERO), |all, ipu| all.union(ipu))
    }

    /// All of an IPU's tiles.
    pub fn tiles_of(&self, ipu: Ipu) -> Rect {
        let size = Size::new(self.columns as f64, self.rows() as f64) * self.pitch;
        let gap = self.gap();
        let stride = size + Size::new(gap, gap);
        let offset = place(ipu.index(), self.ipus_across(), stride) + Vec2::new(0.0, gap);
        Rect::from_origin_size(self.origin + offset, size)
    }

    /// The strip above one of several IPUs.
    pub fn header(&self, ipu: Ipu) -> Rect {
        let tiles = self.tiles_of(ipu);
        Rect { y0: tiles.y0 - self.gap(), y1: tiles.y0, ..tiles }
    }

    /// A tile's room, which touches that of its neighbours.
    pub fn square(&self, tile: Tile) -> Rect {
        let first = self.tiles_of(self.target.ipu_of(tile)).origin();
        let size = Size::new(self.pitch, self.pitch);
        let number = tile.index() % self.target.tiles_per_ipu();
        Rect::from_origin_size(first + place(number, self.columns, size), size)
    }

    /// The gap between neighbouring tiles.
    pub fn grout(&self) -> f64 {
        (self.pitch / 7.0).round().min(8.0)
    }

    /// A tile as it is painted.
    pub fn face(&self, tile: Tile) -> Rect {
        let square = self.square(tile);
        Rect::at(square.x0, square.y0, self.pitch - self.grout(), self.pitch - self.grout())
    }

    /// The tiles that show in some part of the screen, in order.
    pub fn tiles_in(&self, view: Rect) -> Vec<Tile> {
        let ipus = self.target.each_ipu().filter(|&ipu| self.tiles_of(ipu).meets(view));
        let tiles = ipus.flat_map(|ipu| self.target.tiles_of(ipu)).map(Tile::new);
        tiles.filter(|&tile| self.face(tile).meets(view)).collect()
    }
}

/// Rows are all full if that takes only a small change of shape.
fn row_length(tiles: usize) -> usize {
    let ideal = (tiles as f64 * ASPECT).sqrt();
    let near = (0.8 * ideal).ceil() as usize..=(1.25 * ideal) as usize;
    let divisors = near.filter(|&length| tiles.is_multiple_of(length));
    let nearest = divisors.min_by_key(|&length| length.abs_diff(ideal.round() as usize));
    nearest.unwrap_or(ideal.ceil() as usize).clamp(1, tiles.max(1))
}

/// How far a thing lies from the first, in rows of this length.
fn place(number: usize, row_length: usize, pitch: Size) -> Vec2 {
    Vec2::new(
        (number % row_length) as f64 * pitch.width,
        (number / row_length) as f64 * pitch.height,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_chips_have_full_rows() {
        assert_eq!([1, 4, 16, 256, 1216, 1472].map(row_length), [1, 2, 4, 16, 38, 46]);
    }
}
