//! Painting a block of a tensor on to a tile.

use crate::app::engine::Edit;
use crate::core::ipu::Tile;
use crate::present::draw::{GridOf, Half, Scene, SceneLayer};
use kurbo::{Line, Rect};

/// What a drag with the brush covers.
pub struct BrushStroke {
    /// The block, on the screen.
    pub rect: Rect,
    pub edit: Edit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Block,
    /// Whole rows or whole columns, whichever the drag crosses more of.
    WholeLines,
}

impl BrushStroke {
    /// There is none unless the drag starts on a tensor of the plan in hand.
    pub fn along(scene: &Scene, drag: Line, tile: Tile, reach: Reach) -> Option<Self> {
        let SceneLayer { pane: Some(pane), grid: Some(grid), half: Half::InHand, .. } =
            scene.pane_layer_at(drag.p0)?
        else {
            return None;
        };
        let GridOf::Elements { side, .. } = grid.of else { return None };
        let first = grid.cell_at(pane, drag.p0);
        let last = grid.cell_at(pane, drag.p1);
        let mut rows = first.row.min(last.row)..first.row.max(last.row) + 1;
        let mut columns = first.column.min(last.column)..first.column.max(last.column) + 1;
        if reach == Reach::WholeLines {
            let way = drag.p1 - drag.p0;
            if way.x.abs() > way.y.abs() {
                rows = 0..grid.rows;
            } else {
                columns = 0..grid.columns;
            }
        }
        let x = pane.x_scale(grid.columns as f64);
        let y = pane.y_scale(grid.rows as f64);
        let block = Rect::new(
            x(columns.start as f64),
            y(rows.start as f64),
            x(columns.end as f64),
            y(rows.end as f64),
        );
        let edit = Edit::Paint { side, rows, columns, width: grid.columns, tile };
        Some(Self { rect: block.intersect(pane.rect), edit })
    }
}
