//! What lies under the pointer.

use super::{Grid, GridOf, GroupKind, Groups, Half, Pane, Pick, Scene, SceneLayer, Shape};
use crate::core::ipu::Tile;
use crate::core::scenario::Side;
use crate::core::study::Selection;
use crate::present::explain::Jump;
use itertools::Itertools;
use kurbo::Point;

/// What a point of a scene says, does and lights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pointed {
    pub tip: Option<String>,
    pub pick: Option<Pick>,
    pub lit: Vec<Lit>,
}

/// Shapes to paint over one of a scene's layers.
#[derive(Clone, Debug, PartialEq)]
pub struct Lit {
    pub layer: usize,
    pub shapes: Vec<Shape>,
}

impl Scene {
    /// What to paint while some groups of one half are pointed at.
    fn lit_by(&self, half: Half, groups: &[Groups]) -> Vec<Lit> {
        let mut lit = Vec::new();
        for (index, layer) in self.layers.iter().enumerate().filter(|(_, it)| it.half == half) {
            let mut shapes = Vec::new();
            for (region, run) in layer.regions.iter().cartesian_product(groups) {
                let numbers = region.cells.shared_with(run);
                if !numbers.is_empty() {
                    let ring = |block| Shape::ring(block, self.selection, self.background);
                    shapes.extend(region.blocks(numbers).into_iter().flat_map(ring));
                }
            }
            for highlight in layer.highlights.iter().filter(|it| it.of.meets_any(groups)) {
                shapes.extend_from_slice(&highlight.shapes);
            }
            if !shapes.is_empty() {
                lit.push(Lit { layer: index, shapes });
            }
        }
        lit
    }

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
        if let Some(SceneLayer { pane: Some(pane), grid: Some(grid), .. }) =
            self.pane_layer_at(point)
        {
            pointed.add_cell(*grid, grid.cell_at(pane, point));
        }
        if !groups.is_empty() {
            pointed.lit = self.lit_by(half, &groups);
        }
        pointed
    }

    /// The layer whose pane holds a point.
    pub fn pane_layer_at(&self, point: Point) -> Option<&SceneLayer> {
        self.layers.iter().find(|layer| layer.pane.is_some() && layer.shows(point))
    }
}

impl SceneLayer {
    fn shows(&self, point: Point) -> bool {
        self.pane.is_none_or(|pane| pane.rect.contains(point))
    }
}

impl Pointed {
    fn add_group(&mut self, kind: GroupKind, number: usize) {
        if kind == GroupKind::Tile {
            let tile = Tile::new(number);
            self.tip.get_or_insert_with(|| tile.to_string());
            self.pick.get_or_insert(Pick::select(Selection::Tile(tile)));
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::present::draw::geometry::RectExt;
    use crate::present::draw::{CellRegion, Hit};
    use kurbo::Rect;

    /// 16 tiles in rows of 4, and beneath them a mark that lights tiles 3 to 12.
    fn mark_and_chip(half: Half, left: f64) -> SceneLayer {
        let mark = Hit::new(Rect::at(left, 50.0, 10.0, 10.0), "");
        let rect = Rect::at(left, 0.0, 40.0, 40.0);
        SceneLayer {
            half,
            hits: vec![mark.lighting(GroupKind::Tile.run(3..13))],
            regions: vec![CellRegion { rect, columns: 4, cells: GroupKind::Tile.run(0..16) }],
            ..SceneLayer::default()
        }
    }

    #[test]
    fn pointing_rings_what_is_lit_in_its_own_half_only() {
        let layers = vec![mark_and_chip(Half::Pinned, 0.0), mark_and_chip(Half::InHand, 100.0)];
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
        let at_mark = scene.pointed(Point::new(105.0, 55.0));
        assert_eq!(at_mark.lit, [Lit { layer: 1, shapes: rings(&tiles_3_to_12) }]);

        let at_tile = scene.pointed(Point::new(15.0, 15.0));
        assert_eq!(at_tile.tip.as_deref(), Some("tile 5"));
        let tile_5 = [Rect::at(10.0, 10.0, 10.0, 10.0)];
        assert_eq!(at_tile.lit, [Lit { layer: 0, shapes: rings(&tile_5) }]);
    }
}
