//! What lights up while something is pointed at.
//!
//! A *group* is one numbered thing, such as tile 5, wherever it is drawn. Hits and the cells of
//! [`CellRegion`]s name groups. Each lit group shows its [`Highlight`]s, and a ring around its cell in
//! every region.

use super::Shape;
use super::geometry::RectExt;
use crate::core::ipu::Tile;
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
}

impl Groups {
    pub fn tile(tile: Tile) -> Self {
        GroupKind::Tile.one(tile.index())
    }

    /// The numbers that both have.
    pub(super) fn shared_with(&self, other: &Self) -> Range<usize> {
        if self.kind != other.kind {
            return 0..0;
        }
        self.numbers.start.max(other.numbers.start)..self.numbers.end.min(other.numbers.end)
    }

    pub(super) fn meets_any(&self, others: &[Self]) -> bool {
        others.iter().any(|other| !self.shared_with(other).is_empty())
    }
}

/// Shapes that are painted over the picture while any of some groups is lit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Highlight {
    pub of: Groups,
    pub shapes: Vec<Shape>,
}

/// A table of equal cells, each of which is a group, counted row by row. The last row may be short.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellRegion {
    pub rect: Rect,
    pub columns: usize,
    pub cells: Groups,
}

impl CellRegion {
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
    pub(super) fn blocks(&self, numbers: Range<usize>) -> Vec<Rect> {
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
