//! Room within a tile's card for the cells of its buffers.

use super::{HEADER, TileGrid};
use crate::draw::Subject;
use crate::draw::geometry::RectExt;
use crate::index::StepNumber;
use crate::ipu::Tile;
use crate::layout::VarId;
use crate::program::{Cell, Fold, Goal, Program, Role};
use kurbo::{Point, Rect, Size};
use std::collections::BTreeMap;

pub const LABEL: f64 = 17.0;
const CELL_WIDTHS: [f64; 9] = [88.0, 64.0, 52.0, 44.0, 38.0, 34.0, 31.0, 28.0, 25.0];
const CELL_HEIGHTS: [f64; 9] = [60.0, 46.0, 38.0, 32.0, 28.0, 24.0, 21.0, 18.0, 16.0];
/// For buffers that are shown only in part.
const SAMPLED_CELL: Size = Size::new(40.0, 22.0);
const NARROWEST_SHELF: f64 = 96.0;
const GAP: f64 = 10.0;
const MOST_TILES: usize = 64;

pub struct BufferBox {
    /// Where its label starts; the cells are beneath.
    pub corner: Point,
    pub width: f64,
    wrap: usize,
    /// The cells that there is room for.
    pub room: usize,
}

/// A buffer to be given room: its variable, its cells, and the period at which its columns repeat.
type Buffer = (VarId, usize, Option<usize>);

/// A network shows one buffer on each tile, whichever variable holds the keys; this stands for it.
const KEYS: VarId = VarId(0);

pub struct BufferBoxes {
    cell: Size,
    is_ranking: bool,
    pub all: BTreeMap<(Tile, VarId), BufferBox>,
}

impl BufferBoxes {
    /// The roomiest layout in which every visible tile fits, if values can be read at this size at all.
    pub fn fit(subject: &Subject, floor: &TileGrid) -> Option<Self> {
        let program = &subject.study.program;
        if floor.visible.len() > MOST_TILES || floor.size() < 76.0 {
            return None;
        }
        let sizes = cell_sizes(program);
        // Keeping every buffer's place through all the steps is best, as nothing then jumps.
        let whole = [true, false]
            .into_iter()
            .flat_map(|aligned| sizes.iter().map(move |&cell| (cell, aligned, usize::MAX)));
        let sampled = [16, 8, 4, 2, 1]
            .map(|rows| (SAMPLED_CELL, false, rows))
            .into_iter()
            .chain([(Size::new(30.0, 16.0), false, 1)]);
        let tries =
            [None, Some(subject.step)].map(|only_at| (only_at, whole.clone().collect::<Vec<_>>()));
        tries.into_iter().chain([(Some(subject.step), sampled.collect())]).find_map(
            |(only_at, tries)| {
                let wanted: Vec<_> = floor
                    .visible
                    .iter()
                    .map(|&tile| (tile, buffers(program, tile, only_at)))
                    .collect();
                tries.into_iter().find_map(|(cell, aligned, most_rows)| {
                    let mut shelves =
                        Self { cell, is_ranking: program.is_ranking(), all: BTreeMap::new() };
                    let fits = wanted.iter().all(|(tile, buffers)| {
                        shelves.stack(*tile, floor.card(*tile), buffers, aligned, most_rows)
                    });
                    fits.then_some(shelves)
                })
            },
        )
    }

    /// Sets buffers side by side, in lines. If `aligned`, a row of cells is one of each column.
    fn stack(
        &mut self,
        tile: Tile,
        card: Rect,
        buffers: &[Buffer],
        aligned: bool,
        most_rows: usize,
    ) -> bool {
        let inner = card.shrunk((card.width() * 0.05).min(8.0));
        let across = ((inner.width() / self.cell.width) as usize).max(1);
        let (mut x, mut y, mut bottom) = (inner.x0, inner.y0 + HEADER, inner.y0 + HEADER);
        for &(var, len, period) in buffers {
            let wrap = match period {
                None => across,
                Some(period) if aligned && period > across => return false,
                Some(period) if aligned => period,
                Some(period) => {
                    if period > across {
                        across
                    } else {
                        across - across % period
                    }
                }
            };
            let rows = len.div_ceil(wrap).min(most_rows);
            let width =
                (wrap.min(len) as f64 * self.cell.width).max(NARROWEST_SHELF).min(inner.width());
            if x + width > inner.x1 + 2.0 {
                (x, y) = (inner.x0, bottom);
            }
            self.all.entry((tile, var)).or_insert_with(|| BufferBox {
                corner: Point::new(x, y),
                width,
                wrap,
                room: rows * wrap,
            });
            (x, bottom) =
                (x + width + GAP, bottom.max(y + LABEL + rows as f64 * self.cell.height + 2.0));
        }
        bottom <= inner.y1 + 6.0
    }

    pub fn shelf(&self, tile: Tile, var: VarId) -> Option<&BufferBox> {
        self.all.get(&(tile, if self.is_ranking { KEYS } else { var }))
    }

    pub fn rect(&self, cell: Cell) -> Option<Rect> {
        let BufferBox { corner: Point { x, y }, wrap, .. } =
            self.shelf(cell.tile, cell.var).filter(|shelf| cell.offset.0 < shelf.room)?;
        let (Size { width: w, height: h }, column, row) =
            (self.cell, (cell.offset.0 % wrap) as f64, (cell.offset.0 / wrap) as f64);
        // Keys have arcs between their rows.
        let gap = if self.is_ranking { h * 0.22 } else { 2.0 };
        Some(Rect::at(x + column * w, y + LABEL + row * h, w - 2.0, h - gap))
    }

    /// Where a value comes from or goes to: its cell, or if that is not shown, its tile.
    pub fn point(&self, floor: &TileGrid, cell: Cell) -> Point {
        self.rect(cell).unwrap_or(floor.card(cell.tile)).center()
    }
}

/// From the most readable to the least. Large tensors have long values, which need wide cells.
fn cell_sizes(program: &Program) -> Vec<Size> {
    let wide_by = if program.inputs[0].elements() <= 256 { 1.0 } else { 2.0 };
    let mut sizes: Vec<_> =
        CELL_WIDTHS.into_iter().flat_map(|w| CELL_HEIGHTS.map(|h| Size::new(w, h))).collect();
    sizes.retain(|size| (wide_by * size.height..=3.0 * size.height).contains(&size.width));
    sizes.sort_by_key(|size| std::cmp::Reverse((4.0 * size.height + size.width) as u64));
    sizes
}

fn buffers(program: &Program, tile: Tile, only_at: Option<StepNumber>) -> Vec<Buffer> {
    let wanted = program
        .each_variable()
        .filter(|(_, variable)| only_at.is_none_or(|step| variable.live.contains(&step)));
    let mut sized: Vec<_> = wanted
        .map(|(var, variable)| (var, variable.shard(tile).len()))
        .filter(|&(_, len)| len > 0)
        .collect();
    let Goal::Fold(Fold { matrix, .. }) = &program.goal else {
        return sized
            .iter()
            .map(|&(_, len)| len)
            .max()
            .map(|len| (KEYS, len, None))
            .into_iter()
            .collect();
    };
    sized.sort_by_key(|&(var, _)| {
        (var == program.outputs[0].var, *program.variable(var).live.start())
    });
    let input = &program.inputs[0];
    let line =
        input.shape.last().copied().filter(|_| input.view.is_identity()).unwrap_or(matrix.columns);
    // What a tile receives for the last stage repeats with the outputs that it makes.
    let outputs = program.variable(program.outputs[0].var).shard(tile).len();
    let period = |var, len: usize| match var == input.var {
        true => line,
        false
            if outputs > 0
                && len.is_multiple_of(outputs)
                && program.variable(var).role != Role::Partials =>
        {
            outputs
        }
        false => matrix.columns,
    };
    sized
        .into_iter()
        .map(|(var, len)| (var, len, Some(period(var, len).min(len)).filter(|&period| period > 1)))
        .collect()
}
