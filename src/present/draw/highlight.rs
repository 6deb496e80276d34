//! What lights up while something is pointed at, worked out from the scene alone.
//!
//! A *group* is one numbered thing, such as tile 5, wherever it is drawn. Hits and the cells of
//! [`Region`]s name groups, and [`Tie`]s add the groups that go with those. Each lit group then shows
//! its [`Highlight`]s, and a ring around its cell in every region. Groups are named in runs, so a
//! piece with hundreds of neighbouring senders costs a few bytes.

use super::geometry::RectExt;
use super::{Half, Scene, Shape};
use crate::core::ipu::Tile;
use itertools::Itertools;
use kurbo::{Point, Rect};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A run of groups of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Groups {
    pub kind: GroupKind,
    pub numbers: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum GroupKind {
    Tile,
    /// Elements of the output, counted row-major.
    Output,
    /// Anything else that a view numbers for itself.
    Other,
}

impl GroupKind {
    pub fn one(self, number: usize) -> Groups {
        self.run(number..number + 1)
    }

    pub fn run(self, numbers: Range<usize>) -> Groups {
        Groups { kind: self, numbers }
    }

    /// The fewest runs that hold these numbers.
    pub fn runs(self, numbers: impl IntoIterator<Item = usize>) -> Vec<Groups> {
        merged(numbers.into_iter().map(|number| self.one(number)).collect())
    }
}

impl Groups {
    pub fn tile(tile: Tile) -> Self {
        GroupKind::Tile.one(tile.index())
    }

    /// The numbers that both have.
    fn shared_with(&self, other: &Self) -> Range<usize> {
        if self.kind != other.kind {
            return 0..0;
        }
        self.numbers.start.max(other.numbers.start)..self.numbers.end.min(other.numbers.end)
    }

    fn meets_any(&self, others: &[Self]) -> bool {
        others.iter().any(|other| !self.shared_with(other).is_empty())
    }
}

fn merged(mut runs: Vec<Groups>) -> Vec<Groups> {
    runs.sort_by_key(|run| (run.kind, run.numbers.start));
    let join = |first: Groups, next: Groups| {
        if first.kind == next.kind && next.numbers.start <= first.numbers.end {
            Ok(first.kind.run(first.numbers.start..first.numbers.end.max(next.numbers.end)))
        } else {
            Err((first, next))
        }
    };
    runs.into_iter().coalesce(join).collect()
}

/// Shapes that are painted over the picture while any of some groups is lit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Highlight {
    pub of: Groups,
    pub shapes: Vec<Shape>,
}

/// Pointing at any of `from` also lights all of `to`. What is lit by a tie lights nothing further.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tie {
    pub from: Vec<Groups>,
    pub to: Vec<Groups>,
}

/// A table of equal cells, each of which is a group, counted row by row. The last row may be short.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub rect: Rect,
    pub columns: usize,
    pub cells: Groups,
}

impl Region {
    fn rows(&self) -> usize {
        self.cells.numbers.len().div_ceil(self.columns.max(1))
    }

    /// The number of the group under a point.
    pub(super) fn number_at(&self, point: Point) -> Option<usize> {
        if !self.rect.contains(point) {
            return None;
        }
        let within = point - self.rect.origin();
        let column = (within.x / self.rect.width() * self.columns as f64) as usize;
        let row = (within.y / self.rect.height() * self.rows() as f64) as usize;
        self.cells.numbers.clone().nth(row * self.columns + column)
    }

    /// A run of cells as at most three blocks: the end of a row, whole rows, and the start of a row.
    fn blocks(&self, numbers: Range<usize>) -> Vec<Rect> {
        let columns = self.columns.max(1);
        let width = self.rect.width() / columns as f64;
        let height = self.rect.height() / self.rows() as f64;
        let mut blocks = Vec::new();
        let mut cell = numbers.start - self.cells.numbers.start;
        let mut left = numbers.len();
        while left > 0 {
            let column = cell % columns;
            let across = left.min(columns - column);
            let down = if across == columns { left / columns } else { 1 };
            blocks.push(Rect::at(
                self.rect.x0 + column as f64 * width,
                self.rect.y0 + (cell / columns) as f64 * height,
                across as f64 * width,
                down as f64 * height,
            ));
            cell += across * down;
            left -= across * down;
        }
        blocks
    }
}

/// Shapes to paint over one of a scene's layers.
#[derive(Clone, Debug, PartialEq)]
pub struct Lit {
    pub layer: usize,
    pub shapes: Vec<Shape>,
}

impl Scene {
    /// What to paint while some groups of one half are pointed at.
    pub(super) fn lit_by(&self, half: Half, pointed: &[Groups]) -> Vec<Lit> {
        let layers = || self.layers.iter().enumerate().filter(|(_, layer)| layer.half == half);
        let mut groups = pointed.to_vec();
        for tie in layers().flat_map(|(_, layer)| &layer.ties) {
            if tie.from.iter().any(|from| from.meets_any(pointed)) {
                groups.extend_from_slice(&tie.to);
            }
        }
        let groups = merged(groups);

        let mut lit = Vec::new();
        for (index, layer) in layers() {
            let mut shapes = Vec::new();
            for (region, run) in layer.regions.iter().cartesian_product(&groups) {
                let numbers = region.cells.shared_with(run);
                if !numbers.is_empty() {
                    let ring = |block| Shape::ring(block, self.selection, self.background);
                    shapes.extend(region.blocks(numbers).into_iter().flat_map(ring));
                }
            }
            for highlight in &layer.highlights {
                if highlight.of.meets_any(&groups) {
                    shapes.extend_from_slice(&highlight.shapes);
                }
            }
            if !shapes.is_empty() {
                lit.push(Lit { layer: index, shapes });
            }
        }
        lit
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::present::draw::{Hit, Layer};

    /// A piece beside 16 tiles in rows of 4, tied to tiles 3 to 12.
    fn piece_and_chip(half: Half, left: f64) -> Layer {
        let piece = GroupKind::Other.one(0);
        Layer {
            half,
            hits: vec![Hit::new(Rect::at(left, 50.0, 10.0, 10.0), "").lighting(piece.clone())],
            regions: vec![Region {
                rect: Rect::at(left, 0.0, 40.0, 40.0),
                columns: 4,
                cells: GroupKind::Tile.run(0..16),
            }],
            ties: vec![Tie { from: vec![piece], to: GroupKind::Tile.runs(3..13) }],
            ..Layer::default()
        }
    }

    #[test]
    fn pointing_rings_what_is_tied_in_its_own_half_only() {
        let layers = vec![piece_and_chip(Half::Pinned, 0.0), piece_and_chip(Half::InHand, 100.0)];
        let scene = Scene { layers, ..Scene::default() };
        let rings = |blocks: &[Rect]| {
            let ring = |&block| Shape::ring(block, scene.selection, scene.background);
            blocks.iter().flat_map(ring).collect()
        };

        let tiles_3_to_12 = [
            Rect::at(130.0, 0.0, 10.0, 10.0),
            Rect::at(100.0, 10.0, 40.0, 20.0),
            Rect::at(100.0, 30.0, 10.0, 10.0),
        ];
        let at_piece = scene.pointed(Point::new(105.0, 55.0));
        assert_eq!(at_piece.lit, [Lit { layer: 1, shapes: rings(&tiles_3_to_12) }]);

        let at_tile = scene.pointed(Point::new(15.0, 15.0));
        assert_eq!(at_tile.tip.as_deref(), Some("tile 5"));
        let tile_5 = [Rect::at(10.0, 10.0, 10.0, 10.0)];
        assert_eq!(at_tile.lit, [Lit { layer: 0, shapes: rings(&tile_5) }]);
    }
}
