//! What must be painted again to turn one step's picture into the next. Most of a picture's text
//! stays the same from step to step, and text is what takes longest to paint.

use crate::present::draw::{Scene, Shape, Stroke};
use kurbo::{Rect, Shape as _};
use similar::DiffTag;
use similar::algorithms::{Capture, myers};
use std::ops::Range;

pub struct Repaint {
    /// For each row of pixels, whether it may differ from the picture before.
    pub changed_rows: Vec<bool>,
    /// The new picture, with only the shapes that reach into those rows.
    pub scene: Scene,
}

impl Repaint {
    /// Both scenes are still, and are painted on this many rows of pixels.
    pub fn new(before: Option<&Scene>, after: &Scene, rows: usize) -> Self {
        let rows_of = |shape: &Shape| rows_reached(shape, after.size.height, rows);
        let is_alike = |it: &&Scene| (it.size, it.background) == (after.size, after.background);
        let before = before.filter(is_alike);
        let mut changed_rows = vec![before.is_none(); rows];
        for shape in before.iter().flat_map(|before| differing_shapes(before, after)) {
            changed_rows[rows_of(shape)].fill(true);
        }
        let mut scene = after.clone();
        for layer in &mut scene.layers {
            layer.shapes.retain(|shape| changed_rows[rows_of(shape)].contains(&true));
        }
        Self { changed_rows, scene }
    }
}

/// The shapes of either scene that the other lacks, or paints in another order or pane.
fn differing_shapes<'a>(before: &'a Scene, after: &'a Scene) -> Vec<&'a Shape> {
    let (old, new) = (clipped_shapes(before), clipped_shapes(after));
    let mut edits = Capture::new();
    let Ok(()) = myers::diff(&mut edits, &old, 0..old.len(), &new, 0..new.len());
    let edits = edits.ops().iter().filter(|edit| edit.tag() != DiffTag::Equal);
    let differing =
        edits.flat_map(|edit| old[edit.old_range()].iter().chain(&new[edit.new_range()]));
    differing.map(|&(_, shape)| shape).collect()
}

/// Every shape in the order of painting, after the rectangle that it is clipped to.
fn clipped_shapes(scene: &Scene) -> Vec<(Option<Rect>, &Shape)> {
    let mut shapes = Vec::new();
    for layer in &scene.layers {
        shapes.extend(layer.shapes.iter().map(|shape| (layer.pane.map(|pane| pane.rect), shape)));
    }
    shapes
}

/// The rows of pixels that a shape may touch, with one to spare on each side for its soft edge.
fn rows_reached(shape: &Shape, scene_height: f64, rows: usize) -> Range<usize> {
    let outlined = |rect: Rect, stroke: &Option<Stroke>| {
        rect.abs().inflate(0.0, stroke.map_or(0.0, |stroke| stroke.width))
    };
    let bounds = match shape {
        Shape::Rects { rects, .. } => {
            rects.iter().map(Rect::abs).reduce(|all, one| all.union(one)).unwrap_or_default()
        }
        Shape::Box { rect, stroke, .. } => outlined(*rect, stroke),
        Shape::Path { path, stroke, .. } => outlined(path.bounding_box(), stroke),
        // An accent, or a letter from another font, may stand outside the font's own height.
        Shape::Text { at, text, style } => style.bounds(*at, text).inflate(0.0, style.size / 4.0),
        Shape::Raster { rect, .. } => rect.abs(),
    };
    let row = |y: f64| (y / scene_height * rows as f64) as usize;
    row(bounds.y0).saturating_sub(1).min(rows)..row(bounds.y1).saturating_add(2).min(rows)
}
