//! One matrix of the funnel: its columns in the colours of their outputs, and the cuts across it.

use crate::core::funnel::{FunnelStage, Level, Patch};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::Weight;
use crate::present::draw::theme::output_colour;
use crate::present::draw::{Colour, Shape};
use itertools::Itertools;
use kurbo::{BezPath, Point, Rect};
use std::ops::Range;

/// Cuts closer than this would shimmer into stripes that are not there.
const FINEST_CUT: f64 = 4.0;
/// Single cells are ruled off if they are at least this large.
const SMALLEST_CELL: f64 = 9.0;
/// How many colours a matrix has across it, at most.
const SHADES: usize = 64;

/// Where a matrix is on the screen. Within it, rows and columns are to scale.
#[derive(Clone, Copy)]
pub struct MatrixPlace {
    pub rect: Rect,
    pub rows: usize,
    pub columns: usize,
}

/// Which of a stage's cuts are far enough apart to draw.
#[derive(Clone, Copy)]
pub struct Legible {
    between_columns: bool,
    between_rows: bool,
}

impl Legible {
    pub fn is_all(self) -> bool {
        self.between_columns && self.between_rows
    }
}

impl MatrixPlace {
    fn x(self, column: usize) -> f64 {
        self.rect.x0 + self.rect.width() * column as f64 / self.columns.max(1) as f64
    }

    fn y(self, row: f64) -> f64 {
        self.rect.y0 + self.rect.height() * row / self.rows.max(1) as f64
    }

    pub fn patch(self, patch: &Patch) -> Rect {
        let Patch { columns, rows } = patch;
        Rect::new(
            self.x(columns.start),
            self.y(rows.start as f64),
            self.x(columns.end),
            self.y(rows.end as f64),
        )
    }

    /// The smallest rectangle around some patches.
    pub fn bounds(self, patches: &[Patch]) -> Option<Rect> {
        patches.iter().map(|patch| self.patch(patch)).reduce(|all, next| all.union(next))
    }

    /// Strips of one colour and depth, on whole pixels so that no seam shows between them.
    pub fn strips(self, level: &Level) -> Vec<(Rect, Colour)> {
        let pixels = self.rect.width() as usize;
        let mut strips: Vec<(Rect, Colour)> = Vec::new();
        let mut runs = &level.outline[..];
        let column_at = |pixel: f64| (pixel / pixels as f64 * self.columns as f64) as usize;
        for pixel in 0..pixels {
            let middle = column_at(pixel as f64 + 0.5);
            let columns = if self.columns <= pixels {
                middle..middle + 1
            } else {
                column_at(pixel as f64)..column_at(pixel as f64 + 1.0).min(self.columns)
            };
            runs = &runs[runs.partition_point(|run| run.columns.end <= columns.start)..];
            // A pixel that covers several columns shows their mean depth.
            let mut cells = 0.0;
            for run in runs.iter().take_while(|run| run.columns.start < columns.end) {
                let shared =
                    run.columns.end.min(columns.end) - run.columns.start.max(columns.start);
                cells += shared as f64 * run.rows.end as f64;
            }
            let bottom = self.y(cells / columns.len().max(1) as f64);
            let left = self.rect.x0 + pixel as f64;
            let colour = if self.columns <= SHADES {
                output_colour(middle, self.columns)
            } else {
                output_colour(pixel * SHADES / pixels, SHADES)
            };
            match strips.last_mut() {
                Some((last, same)) if *same == colour && last.y1 == bottom => last.x1 += 1.0,
                _ => strips.push((Rect::new(left, self.rect.y0, left + 1.0, bottom), colour)),
            }
        }
        strips
    }

    pub fn legible(self, stage: &FunnelStage) -> Legible {
        if !stage.is_cut {
            return Legible { between_columns: false, between_rows: false };
        }
        // A few slivers, such as the ends of rows, do not make a cut too fine.
        const MOST_SLIVERS: f64 = 0.25;
        let mut narrow = 0.0;
        let mut shallow = 0.0;
        for piece in &stage.pieces {
            let area: f64 = piece.patches.iter().map(|patch| self.patch(patch).area()).sum();
            let width: f64 = piece.patches.iter().map(|patch| self.patch(patch).width()).sum();
            let runs = piece.columns().len() as f64;
            if width / runs < FINEST_CUT {
                narrow += area;
            }
            if area / width < FINEST_CUT {
                shallow += area;
            }
        }
        let most = MOST_SLIVERS * self.rect.area();
        Legible { between_columns: narrow <= most, between_rows: shallow <= most }
    }

    /// Lines around the pieces that a stage cuts it into, and a texture for those that are too fine.
    pub fn cuts(self, sheet: &SceneBuilder, stage: &FunnelStage) -> Vec<Shape> {
        let paper = sheet.theme.paper;
        let legible = self.legible(stage);
        let mut shapes = Vec::new();
        if legible.is_all() {
            shapes.extend(self.ruling(paper));
        } else {
            shapes.push(Shape::hatch(self.rect, paper.faded(0.55)));
        }
        let mut path = BezPath::new();
        if legible.is_all() {
            for piece in &stage.pieces {
                path.extend(self.border(&piece.patches));
            }
        } else {
            path = self.full_cuts(stage, legible);
        }
        let is_roomy = self.rect.area() / stage.pieces.len() as f64 > (4.0 * FINEST_CUT).powi(2);
        let weight = if is_roomy { Weight::BOLD } else { Weight::THIN };
        shapes.push(Shape::Path { path, fill: None, stroke: paper.stroke(weight) });
        shapes
    }

    /// The cuts that run right across the matrix, as only they can be told from the texture.
    fn full_cuts(self, stage: &FunnelStage, legible: Legible) -> BezPath {
        let mut path = BezPath::new();
        if legible.between_columns {
            for column in clean_breaks(stage.pieces.iter().flat_map(|piece| piece.columns())) {
                path.move_to((self.x(column).round(), self.rect.y0));
                path.line_to((self.x(column).round(), self.rect.y1));
            }
        }
        if legible.between_rows {
            let patches = stage.pieces.iter().flat_map(|piece| &piece.patches);
            for row in clean_breaks(patches.map(|patch| patch.rows.clone())) {
                path.move_to((self.rect.x0, self.y(row as f64).round()));
                path.line_to((self.rect.x1, self.y(row as f64).round()));
            }
        }
        path
    }

    /// Faint lines between single cells, if they are large enough.
    pub fn ruling(self, paper: Colour) -> Option<Shape> {
        let cell = self.patch(&Patch { columns: 0..1, rows: 0..1 });
        if cell.size().min_side() < SMALLEST_CELL {
            return None;
        }
        let mut path = BezPath::new();
        for x in (1..self.columns).map(|column| self.x(column)) {
            path.move_to((x, self.rect.y0));
            path.line_to((x, self.rect.y1));
        }
        for y in (1..self.rows).map(|row| self.y(row as f64)) {
            path.move_to((self.rect.x0, y));
            path.line_to((self.rect.x1, y));
        }
        Some(Shape::Path { path, fill: None, stroke: paper.faded(0.35).stroke(Weight::HAIR) })
    }

    /// One outline for each run of patches that touch. They are in order of column.
    pub fn border(self, patches: &[Patch]) -> BezPath {
        let touch = |a: &Patch, b: &Patch| {
            a.columns.end == b.columns.start
                && a.rows.start < b.rows.end
                && b.rows.start < a.rows.end
        };
        let mut path = BezPath::new();
        for run in patches.chunk_by(touch) {
            let rects = run.iter().map(|patch| self.patch(patch)).collect_vec();
            let top = rects.iter().flat_map(|rect| [(rect.x0, rect.y0), (rect.x1, rect.y0)]);
            let bottom =
                rects.iter().rev().flat_map(|rect| [(rect.x1, rect.y1), (rect.x0, rect.y1)]);
            let mut corners = top.chain(bottom).map(Point::from).dedup();
            if let Some(first) = corners.next() {
                path.move_to(first);
            }
            corners.for_each(|corner| path.line_to(corner));
            path.close_path();
        }
        path
    }

    /// A few rectangles that show where some patches are. Slivers that touch are shown as one.
    pub fn marks(self, patches: &[Patch]) -> Vec<Rect> {
        const MOST_MARKS: usize = 12;
        let rects = patches.iter().map(|patch| self.patch(patch));
        let join = |first: Rect, next: Rect| {
            let both = first.union(next);
            let is_level = both.height() < first.height().min(next.height()) + FINEST_CUT;
            if is_level && next.x0 - first.x1 < FINEST_CUT { Ok(both) } else { Err((first, next)) }
        };
        let marks = rects.coalesce(join).collect_vec();
        if marks.len() <= MOST_MARKS { marks } else { Vec::from_iter(self.bounds(patches)) }
    }

    /// The selection's mark around some patches.
    pub fn ring(self, sheet: &SceneBuilder, patches: &[Patch]) -> Vec<Shape> {
        let marks = self.marks(patches);
        if marks.len() == 1 || marks.iter().any(|mark| mark.size().min_side() < FINEST_CUT) {
            return marks.into_iter().flat_map(|mark| sheet.ring_shapes(mark)).collect();
        }
        let line = |stroke| Shape::Path { path: self.border(patches), fill: None, stroke };
        let halo = sheet.theme.paper.stroke(Weight::BOLD + Weight::HALO);
        vec![line(halo), line(sheet.theme.selection.stroke(Weight::BOLD))]
    }

    /// The whole depth of one column.
    pub fn column(self, level: &Level, column: usize) -> Rect {
        let rect = self
            .patch(&Patch { columns: column..column + 1, rows: 0..level.depth_of(column).most });
        rect.with_height(rect.height().max(Weight::THIN))
    }
}

/// The places at which one run begins and none continues.
fn clean_breaks(runs: impl Iterator<Item = Range<usize>>) -> Vec<usize> {
    let mut breaks = Vec::new();
    let mut reached = 0;
    for run in runs.sorted_by_key(|run| run.start) {
        if reached > 0 && run.start >= reached {
            breaks.push(run.start);
        }
        reached = reached.max(run.end);
    }
    breaks
}
