//! Room within a tile's card for the cells of its buffers.

use super::{Floor, HEADER};
use crate::draw::{Point, Rect, Subject};
use crate::ipu::Tile;
use crate::layout::VarId;
use crate::program::{Cell, Goal, Program};
use std::collections::BTreeMap;

pub const LABEL: f32 = 17.0;
const CELL_SIZES: [Point; 6] = [[60.0, 40.0], [52.0, 32.0], [46.0, 27.0], [40.0, 23.0], [34.0, 20.0], [29.0, 17.0]];
const MOST_TILES: usize = 64;

pub struct Shelf {
    /// Where its label starts; the cells are beneath.
    pub corner: Point,
    pub width: f32,
    wrap: usize,
    /// The cells that there is room for.
    pub room: usize,
}

/// A buffer to be given room: its variable, its cells, and the period at which its columns repeat.
type Buffer = (VarId, usize, usize);

/// A network shows one buffer on each tile, whichever variable holds the keys; this stands for it.
const KEYS: VarId = VarId(0);

pub struct Shelves {
    cell: Point,
    is_ranking: bool,
    pub all: BTreeMap<(Tile, VarId), Shelf>,
}

impl Shelves {
    /// The roomiest layout in which every visible tile fits, if values can be read at this size at all.
    pub fn fit(subject: &Subject, floor: &Floor) -> Option<Self> {
        let program = &subject.study.program;
        if floor.visible.len() > MOST_TILES || floor.size() < 76.0 {
            return None;
        }
        // Keeping every buffer's place through all the steps is best, as nothing then jumps.
        let whole = CELL_SIZES.iter().flat_map(|&cell| [true, false].map(|aligned| (cell, aligned, usize::MAX)));
        let sampled =
            [16, 8, 4, 2, 1].map(|rows| (CELL_SIZES[3], false, rows)).into_iter().chain([(CELL_SIZES[5], false, 1)]);
        let tries = whole.chain(sampled);
        [None, Some(subject.step)].into_iter().find_map(|only_at| {
            let wanted: Vec<_> = floor.visible.iter().map(|&tile| (tile, buffers(program, tile, only_at))).collect();
            tries.clone().find_map(|(cell, aligned, most_rows)| {
                let mut shelves = Self { cell, is_ranking: program.is_ranking(), all: BTreeMap::new() };
                let fits = wanted
                    .iter()
                    .all(|(tile, buffers)| shelves.stack(*tile, floor.card(*tile), buffers, aligned, most_rows));
                fits.then_some(shelves)
            })
        })
    }

    fn stack(&mut self, tile: Tile, card: Rect, buffers: &[Buffer], aligned: bool, most_rows: usize) -> bool {
        let inner = card.inset((card.w * 0.05).min(8.0));
        let (across, mut y) = (((inner.w / self.cell[0]) as usize).max(1), inner.y + HEADER);
        for &(var, len, period) in buffers {
            let wrap = if period > across {
                across
            } else if aligned {
                period
            } else {
                across - across % period
            };
            let rows = len.div_ceil(wrap).min(most_rows);
            self.all.insert((tile, var), Shelf { corner: [inner.x, y], width: inner.w, wrap, room: rows * wrap });
            y += LABEL + rows as f32 * self.cell[1] + 2.0;
        }
        y <= inner.bottom() + 4.0
    }

    pub fn shelf(&self, tile: Tile, var: VarId) -> Option<&Shelf> {
        self.all.get(&(tile, if self.is_ranking { KEYS } else { var }))
    }

    pub fn rect(&self, cell: Cell) -> Option<Rect> {
        let Shelf { corner: [x, y], wrap, .. } =
            self.shelf(cell.tile, cell.var).filter(|shelf| cell.offset < shelf.room)?;
        let ([w, h], column, row) = (self.cell, (cell.offset % wrap) as f32, (cell.offset / wrap) as f32);
        // Keys have arcs between their rows.
        let gap = if self.is_ranking { h * 0.22 } else { 2.0 };
        Some(Rect::new(x + column * w, y + LABEL + row * h, w - 2.0, h - gap))
    }

    /// Where a value comes from or goes to: its cell, or if that is not shown, its tile.
    pub fn point(&self, floor: &Floor, cell: Cell) -> Point {
        self.rect(cell).unwrap_or(floor.card(cell.tile)).centre()
    }
}

fn buffers(program: &Program, tile: Tile, only_at: Option<usize>) -> Vec<Buffer> {
    let wanted =
        program.each_variable().filter(|(_, variable)| only_at.is_none_or(|step| variable.live.contains(&step)));
    let mut sized: Vec<_> =
        wanted.map(|(var, variable)| (var, variable.share(tile).len())).filter(|&(_, len)| len > 0).collect();
    let Goal::Reduction { matrix, .. } = &program.goal else {
        return sized.iter().map(|&(_, len)| len).max().map(|len| (KEYS, len, usize::MAX)).into_iter().collect();
    };
    sized.sort_by_key(|&(var, _)| (var == program.outputs[0].var, *program.variable(var).live.start()));
    let input = &program.inputs[0];
    let line = input.shape.last().copied().filter(|_| input.view.is_identity()).unwrap_or(matrix.columns);
    let period = |var| {
        Some(if var == input.var { line } else { matrix.columns }).filter(|&period| period > 1).unwrap_or(usize::MAX)
    };
    sized.into_iter().map(|(var, len)| (var, len, period(var))).collect()
}
