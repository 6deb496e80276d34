//! What lies under the pointer.

use crate::draw::{Grid, GridOf, Hit, Layer, Pane, Pick, Point, Rect, Scene};
use crate::engine::Edit;
use crate::explain::Jump;
use crate::index::{BatchRow, Place, SeenIndex};
use crate::ipu::Tile;
use crate::study::Selection;

pub fn pane_at(scene: &Scene, point: Point) -> Option<(Pane, &Layer)> {
    scene
        .layers
        .iter()
        .find_map(|layer| Some((layer.pane.filter(|pane| pane.rect.contains(point))?, layer)))
}

pub fn hit_at(scene: &Scene, point: Point) -> Option<&Hit> {
    let layers =
        scene.layers.iter().filter(|layer| layer.pane.is_none_or(|pane| pane.rect.contains(point)));
    layers.flat_map(|layer| &layer.hits).rfind(|hit| hit.rect.contains(point))
}

/// The row and column nearest a point.
fn cell(pane: Pane, grid: Grid, point: Point) -> [usize; 2] {
    let [across, down] = pane.to_content(point);
    [(down, grid.rows), (across, grid.columns)]
        .map(|(share, cells)| ((share * cells as f64) as usize).min(cells - 1))
}

fn selection_at(scene: &Scene, point: Point) -> Option<Selection> {
    let (pane, grid) = pane_at(scene, point).and_then(|(pane, layer)| Some((pane, layer.grid?)))?;
    let [row, column] = cell(pane, grid, point);
    Some(match grid.of {
        GridOf::Elements(crate::scenario::Side::Input) => {
            Selection::Input(SeenIndex(row * grid.columns + column))
        }
        GridOf::Elements(_) => Selection::Output(SeenIndex(row * grid.columns + column)),
        GridOf::Wires { row: batch_row } => {
            Selection::Wire { rounds: column, row: BatchRow(batch_row), place: Place(row) }
        }
        GridOf::Tiles => Selection::Tile(Tile::new(row)),
    })
}

pub fn pick_at(scene: &Scene, point: Point) -> Option<Pick> {
    let selection = selection_at(scene, point);
    match hit_at(scene, point).and_then(|hit| hit.pick) {
        Some(Pick::Jump(jump)) => {
            Some(Pick::Jump(Jump { selection: jump.selection.or(selection), ..jump }))
        }
        pick => pick.or(selection.map(|selection| Pick::Jump(Jump::select(selection)))),
    }
}

pub fn tip_at(scene: &Scene, point: Point) -> Option<String> {
    let place = pane_at(scene, point)
        .and_then(|(pane, layer)| layer.grid.map(|grid| (grid.of, cell(pane, grid, point))));
    match (hit_at(scene, point), place) {
        (Some(hit), Some((GridOf::Tiles, [tile, _]))) => Some(format!("tile {tile} · {}", hit.tip)),
        (Some(hit), _) => Some(hit.tip.clone()),
        (None, Some((GridOf::Elements(_), [row, column]))) => {
            Some(format!("row {row}, column {column}"))
        }
        (None, Some((GridOf::Wires { .. }, [place, round]))) => {
            Some(format!("place {place} after round {round}"))
        }
        _ => None,
    }
}

/// The block of a tensor that a drag covers, and the edit that paints it. With `whole`, it spans the
/// rows or the columns, whichever the drag crosses more of.
pub fn stroke(
    scene: &Scene,
    [from, to]: [Point; 2],
    tile: usize,
    whole: bool,
) -> Option<(Rect, Edit)> {
    let (pane, layer) = pane_at(scene, from)?;
    let grid = layer.grid?;
    let GridOf::Elements(side) = grid.of else { return None };
    let (a, b) = (cell(pane, grid, from), cell(pane, grid, to));
    let [mut rows, mut columns] = [0, 1].map(|axis| a[axis].min(b[axis])..a[axis].max(b[axis]) + 1);
    match whole {
        true if (to[0] - from[0]).abs() > (to[1] - from[1]).abs() => rows = 0..grid.rows,
        true => columns = 0..grid.columns,
        false => {}
    }
    let (x, y, view) =
        (pane.scale(0, grid.columns as f64), pane.scale(1, grid.rows as f64), pane.rect);
    let [left, right] =
        [columns.start, columns.end].map(|edge| x(edge as f64).clamp(view.x, view.right()));
    let [top, bottom] =
        [rows.start, rows.end].map(|edge| y(edge as f64).clamp(view.y, view.bottom()));
    Some((
        Rect::new(left, top, right - left, bottom - top),
        Edit::Paint { side, rows, columns, width: grid.columns, tile: Tile::new(tile) },
    ))
}
