//! What lies under the pointer.

use super::{Grid, GridOf, GroupKind, Half, Layer, Lit, Pane, Pick, Scene};
use crate::core::index::SeenIndex;
use crate::core::ipu::Tile;
use crate::core::scenario::Side;
use crate::core::study::Selection;
use crate::present::explain::Jump;
use kurbo::Point;

/// What a point of a scene says, does and lights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pointed {
    pub tip: Option<String>,
    pub pick: Option<Pick>,
    pub lit: Vec<Lit>,
}

impl Scene {
    /// A hit has the first say, then a region's cell, then a grid's.
    pub fn pointed(&self, point: Point) -> Pointed {
        let mut pointed = Pointed::default();
        let mut groups = Vec::new();
        let mut half = Half::default();
        let layers = || self.layers.iter().rev().filter(|layer| layer.shows(point));

        for layer in layers() {
            if let Some(hit) = layer.hits.iter().rfind(|hit| hit.rect.contains(point)) {
                pointed.tip = Some(hit.tip.clone()).filter(|tip| !tip.is_empty());
                pointed.pick = hit.pick;
                groups.extend_from_slice(&hit.lights);
                half = layer.half;
                break;
            }
        }
        for layer in layers() {
            for region in &layer.regions {
                if let Some(number) = region.number_at(point) {
                    pointed.add_group(region.cells.kind, number);
                    groups.push(region.cells.kind.one(number));
                    half = layer.half;
                }
            }
        }
        if let Some(Layer { pane: Some(pane), grid: Some(grid), .. }) = self.pane_layer_at(point) {
            pointed.add_cell(*grid, grid.cell_at(pane, point));
        }
        if !groups.is_empty() {
            pointed.lit = self.lit_by(half, &groups);
        }
        pointed
    }

    /// The layer whose pane holds a point.
    pub fn pane_layer_at(&self, point: Point) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.pane.is_some() && layer.shows(point))
    }
}

impl Layer {
    fn shows(&self, point: Point) -> bool {
        self.pane.is_none_or(|pane| pane.rect.contains(point))
    }
}

impl Pointed {
    fn add_group(&mut self, kind: GroupKind, number: usize) {
        let select = |selection| Pick::Jump(Jump::select(selection));
        let (noun, pick) = match kind {
            GroupKind::Tile => ("tile", select(Selection::Tile(Tile::new(number)))),
            GroupKind::Output => ("output", select(Selection::Output(SeenIndex(number)))),
            GroupKind::Other => return,
        };
        self.tip.get_or_insert_with(|| format!("{noun} {number}"));
        self.pick.get_or_insert(pick);
    }

    fn add_cell(&mut self, grid: Grid, cell: GridCell) {
        let GridCell { row, column } = cell;
        self.tip = match (grid.of, self.tip.take()) {
            (GridOf::Tiles, Some(tip)) => Some(format!("tile {row} · {tip}")),
            (GridOf::Elements { .. }, None) => Some(format!("row {row}, column {column}")),
            (_, tip) => tip,
        };
        if let Pick::Jump(jump) = self.pick.get_or_insert(Pick::Jump(Jump::default())) {
            jump.selection.get_or_insert(grid.selection(cell));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridCell {
    pub row: usize,
    pub column: usize,
}

impl Grid {
    /// The cell nearest a point on the screen.
    pub fn cell_at(self, pane: &Pane, point: Point) -> GridCell {
        let content = pane.screen_to_content() * point;
        let nearest = |fraction: f64, cells: usize| {
            ((fraction * cells as f64) as usize).min(cells.saturating_sub(1))
        };
        GridCell { row: nearest(content.y, self.rows), column: nearest(content.x, self.columns) }
    }

    fn selection(self, cell: GridCell) -> Selection {
        let place = cell.row * self.columns + cell.column;
        match self.of {
            GridOf::Elements { side: Side::Input, first } => Selection::Input(first + place),
            GridOf::Elements { side: Side::Output, first } => Selection::Output(first + place),
            GridOf::Tiles => Selection::Tile(Tile::new(cell.row)),
        }
    }
}
