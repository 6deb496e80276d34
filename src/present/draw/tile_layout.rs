//! Where each tile is drawn: IPUs apart, and the tiles of each in rows by number. It is not the
//! chip's floor plan.

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::{GroupKind, Pane};
use crate::core::ipu::{Ipu, Target, Tile};
use itertools::Itertools;
use kurbo::{Point, Rect, Size, Vec2};
use std::ops::Range;

/// How long the rows are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowLengths {
    pub ipus: usize,
    /// Within one IPU.
    pub tiles: usize,
}

impl RowLengths {
    pub fn one_row(target: Target) -> Self {
        Self { ipus: target.ipus, tiles: target.tiles_per_ipu() }
    }

    /// All that are worth trying. Rows of IPUs are as short as their number allows.
    pub fn all(target: Target) -> impl Iterator<Item = Self> {
        let ipus = (1..=target.ipus).rev().map(move |rows| target.ipus.div_ceil(rows)).dedup();
        ipus.cartesian_product(1..=target.tiles_per_ipu()).map(|(ipus, tiles)| Self { ipus, tiles })
    }

    fn rows_of_ipus(self, target: Target) -> usize {
        target.ipus.div_ceil(self.ipus)
    }

    fn rows_of_tiles(self, target: Target) -> usize {
        target.tiles_per_ipu().div_ceil(self.tiles)
    }
}

/// The room that sets IPUs apart. A lone IPU has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margins {
    /// Above each IPU, for its name.
    pub header: f64,
    /// Between an IPU's edge and its tiles.
    pub padding: f64,
    /// Between neighbouring IPUs.
    pub gap: Size,
    /// To the left of all, if they are in several rows.
    pub indent: f64,
}

#[derive(Clone, Copy)]
pub struct TileLayout {
    pub target: Target,
    pub rows: RowLengths,
    /// From one tile to the next.
    pub pitch: Size,
    margins: Margins,
    origin: Point,
}

impl TileLayout {
    /// Tiles that stretch to fill an area.
    pub fn filling(target: Target, rows: RowLengths, mut margins: Margins, area: Rect) -> Self {
        if !target.has_several_ipus() {
            margins = Margins::default();
        } else if rows.rows_of_ipus(target) == 1 {
            margins.indent = 0.0;
        }
        let bare = Self { target, rows, pitch: Size::ZERO, margins, origin: area.origin() };
        let room = (area.size() - bare.whole().size()).max(Size::ZERO);
        let across = rows.ipus * rows.tiles;
        let down = rows.rows_of_ipus(target) * rows.rows_of_tiles(target);
        Self { pitch: Size::new(room.width / across as f64, room.height / down as f64), ..bare }
    }

    /// The same as a pane's camera shows it, if the pane holds the whole.
    pub fn seen_through(self, pane: &Pane) -> Self {
        let whole = pane.content_to_screen().transform_rect_bbox(Rect::at(0.0, 0.0, 1.0, 1.0));
        let zoom = 1.0 / pane.view().width();
        let Margins { header, padding, gap, indent } = self.margins;
        let margins = Margins {
            header: header * zoom,
            padding: padding * zoom,
            gap: gap * zoom,
            indent: indent * zoom,
        };
        Self::filling(self.target, self.rows, margins, whole)
    }

    /// Every IPU, with its margins.
    pub fn whole(&self) -> Rect {
        let stride = self.stride();
        let Margins { gap, indent, .. } = self.margins;
        let width = indent + stride.width * self.rows.ipus as f64 - gap.width;
        let height = stride.height * self.rows.rows_of_ipus(self.target) as f64 - gap.height;
        Rect::from_origin_size(self.origin, (width, height))
    }

    /// The size of its tiles, which counts `full_rows` times as much where rows are full. It counts
    /// less where IPUs are so narrow that they look like columns of one chip.
    pub fn merit(&self, full_rows: f64) -> f64 {
        const NARROWEST: f64 = 0.6;
        const IF_NARROW: f64 = 0.7;
        let Self { target, rows, .. } = *self;
        let fullness = |all: usize, row| if all.is_multiple_of(row) { full_rows } else { 1.0 };
        let is_narrow = (rows.tiles as f64) < NARROWEST * rows.rows_of_tiles(target) as f64;
        let shape = if is_narrow && target.has_several_ipus() { IF_NARROW } else { 1.0 };
        self.pitch.min_side()
            * fullness(target.ipus, rows.ipus)
            * fullness(target.tiles_per_ipu(), rows.tiles)
            * shape
    }

    pub fn is_one_row(&self) -> bool {
        self.rows == RowLengths::one_row(self.target)
    }

    fn tiles_size(&self) -> Size {
        let down = self.rows.rows_of_tiles(self.target);
        Size::new(self.pitch.width * self.rows.tiles as f64, self.pitch.height * down as f64)
    }

    /// From one IPU to the next.
    fn stride(&self) -> Size {
        let Margins { header, padding, gap, .. } = self.margins;
        self.tiles_size() + Size::new(2.0 * padding, 2.0 * padding + header) + gap
    }

    /// All of an IPU's tiles.
    pub fn tiles_of(&self, ipu: Ipu) -> Rect {
        let Margins { header, padding, indent, .. } = self.margins;
        let first = self.origin + Vec2::new(indent + padding, header + padding);
        Rect::from_origin_size(
            first + place(ipu.index(), self.rows.ipus, self.stride()),
            self.tiles_size(),
        )
    }

    /// An IPU's edge.
    pub fn frame(&self, ipu: Ipu) -> Rect {
        self.tiles_of(ipu).inflate(self.margins.padding, self.margins.padding)
    }

    /// The strip above an IPU.
    pub fn header(&self, ipu: Ipu) -> Rect {
        let frame = self.frame(ipu);
        Rect { y0: frame.y0 - self.margins.header, y1: frame.y0, ..frame }
    }

    /// A tile's room, which touches that of its neighbours.
    pub fn square(&self, tile: Tile) -> Rect {
        let first = self.tiles_of(self.target.ipu_of(tile)).origin();
        let number = tile.index() % self.target.tiles_per_ipu();
        Rect::from_origin_size(first + place(number, self.rows.tiles, self.pitch), self.pitch)
    }

    /// The tiles that show in some part of the screen, in order.
    pub fn tiles_in(&self, view: Rect) -> Vec<Tile> {
        let mut tiles = Vec::new();
        for ipu in self.target.each_ipu() {
            let own = self.target.tiles_of(ipu).map(Tile::new);
            if view.contains_rect(self.tiles_of(ipu).shrunk(0.5)) {
                tiles.extend(own);
            } else if view.meets(self.tiles_of(ipu)) {
                tiles.extend(own.filter(|&tile| self.square(tile).meets(view)));
            }
        }
        tiles
    }

    /// The numbers of the tiles in a tile's row.
    pub fn row_of(&self, tile: Tile) -> Range<usize> {
        let own = self.target.tiles_of(self.target.ipu_of(tile));
        let first = tile.index() - (tile.index() - own.start) % self.rows.tiles;
        first..(first + self.rows.tiles).min(own.end)
    }

    /// A run of tiles, cut where rows end.
    pub fn by_row(&self, tiles: Range<usize>) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut first = tiles.start;
        while first < tiles.end {
            let end = self.row_of(Tile::new(first)).end.min(tiles.end);
            parts.push(first..end);
            first = end;
        }
        parts
    }

    /// Lets each tile be pointed at, clicked and lit.
    pub fn add_regions(&self, builder: &mut SceneBuilder) {
        for ipu in self.target.each_ipu() {
            let tiles = GroupKind::Tile.run(self.target.tiles_of(ipu));
            builder.region(self.tiles_of(ipu), self.rows.tiles, tiles);
        }
    }
}

/// How far a thing lies from the first, in rows of this length.
fn place(number: usize, row_length: usize, pitch: Size) -> Vec2 {
    Vec2::new(
        (number % row_length) as f64 * pitch.width,
        (number / row_length) as f64 * pitch.height,
    )
}
