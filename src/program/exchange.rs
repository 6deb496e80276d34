use super::{Arrangement, Cell, Discard, Port, TileStep};
use crate::index::ShardOffset;
use crate::ipu::Tile;
use crate::layout::{Mapping, Run, Span, StorageView, VarId};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Brings vertices their inputs.
    Fetch,
    /// Takes results to the tiles where they live.
    Deliver,
    /// Puts each pair that a network will compare on one tile.
    Rearrange,
}

#[derive(Clone, Debug)]
pub struct Exchange {
    pub purpose: Purpose,
    /// By the tile that fetches or delivers.
    pub tile_steps: Vec<TileStep>,
}

/// The same moves, made from each lane's first variable to its second.
#[derive(Clone, Debug)]
pub struct Transfer {
    pub lanes: Vec<(VarId, VarId)>,
    pub moves: Moves,
}

impl Transfer {
    /// Visits each cell that is copied, and where it lands, in the lanes that have an end in one of `vars`.
    pub fn for_each_cell_pair(&self, vars: &[VarId], mut visit: impl FnMut(Cell, Cell)) {
        for &lane in
            self.lanes.iter().filter(|lane| vars.contains(&lane.0) || vars.contains(&lane.1))
        {
            self.moves.for_each(|moved| moved.cells(lane).for_each(|(from, to)| visit(from, to)));
        }
    }

    /// The cell that is copied into this one.
    pub fn source_of(&self, cell: Cell) -> Option<Cell> {
        let &(var, _) = self.lanes.iter().find(|lane| lane.1 == cell.var)?;
        let mut source = None;
        self.moves.for_each(|moved| {
            if moved.to == cell.tile
                && (moved.to_offset..moved.to_offset + moved.elements()).contains(&cell.offset.0)
            {
                source = Some(Cell {
                    var,
                    tile: moved.from,
                    offset: ShardOffset(moved.source(var).at(cell.offset.0 - moved.to_offset)),
                });
            }
        });
        source
    }
}

#[derive(Clone, Debug)]
pub enum Moves {
    Listed(Vec<Move>),
    Rule(Rearrangement),
}

/// `rows` pieces of `len` values, `stride` apart, that land end to end. It is a message if the tiles differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Tile,
    pub from_offset: usize,
    pub to: Tile,
    pub to_offset: usize,
    pub len: usize,
    pub stride: usize,
    pub rows: usize,
}

impl Move {
    pub fn elements(&self) -> usize {
        self.len * self.rows
    }

    pub fn source(&self, var: VarId) -> Span {
        Span { var, offset: self.from_offset, len: self.len, stride: self.stride, rows: self.rows }
    }

    pub fn is_message(&self) -> bool {
        self.from != self.to
    }

    /// Each cell that it copies along a lane, and where that lands.
    pub fn cells(self, (from, to): (VarId, VarId)) -> impl Iterator<Item = (Cell, Cell)> {
        self.source(from).each_row().flatten().zip(self.to_offset..).map(move |(source, target)| {
            (
                Cell { var: from, tile: self.from, offset: ShardOffset(source) },
                Cell { var: to, tile: self.to, offset: ShardOffset(target) },
            )
        })
    }
}

impl Moves {
    pub fn for_each(&self, mut visit: impl FnMut(&Move)) {
        match self {
            Self::Listed(moves) => moves.iter().for_each(visit),
            Self::Rule(rule) => rule.for_each(&mut visit),
        }
    }
}

/// Where a network's positions lie before a rearrangement.
#[derive(Clone, Debug)]
pub enum Origin {
    /// In the caller's tensor of `batch` rows.
    Tensor { port: Port, batch: usize },
    /// As the round before left them, less those discarded.
    Round(Arrangement, Discard),
}

/// Every position of a network moves to its place for the next round.
#[derive(Clone, Debug)]
pub struct Rearrangement {
    pub from: Origin,
    pub to: Arrangement,
}

impl Origin {
    /// The pieces of memory that hold the positions, in order, as `(first row, stride, rows)`.
    fn for_each(&self, mut visit: impl FnMut(Run, usize, usize)) {
        match self {
            Self::Round(arrangement, discard) => {
                arrangement.for_each_run(|run| discard.for_each_kept(run, &mut visit))
            }
            Self::Tensor { port, batch } => {
                let positions = StorageView::interleaved(*batch, port.elements() / batch);
                if positions == port.view {
                    return port.mapping.runs().for_each(|run| visit(run, 0, 1));
                }
                let mut each_run =
                    |stored| port.mapping.pieces(stored).for_each(|run| visit(run, 0, 1));
                positions
                    .to_seen
                    .runs(0..port.elements())
                    .for_each(|seen| port.view.to_stored.runs(seen).for_each(&mut each_run));
            }
        }
    }

    /// Where each position lies.
    pub fn mapping(&self, tiles: usize) -> Rc<Mapping> {
        let mut mapping = Mapping::empty(tiles);
        self.for_each(|run, stride, rows| {
            (0..rows).for_each(|row| {
                mapping.push_run(Run {
                    start: mapping.end(),
                    offset: run.offset + row * stride,
                    ..run
                })
            });
        });
        Rc::new(mapping)
    }
}

impl Rearrangement {
    fn for_each(&self, visit: &mut impl FnMut(&Move)) {
        let mut places = self.to.runs();
        let (places, mut next) = (places.as_mut_slice(), 0);
        self.from.for_each(|row, stride, mut rows| {
            let (mut row_offset, mut taken) = (row.offset, 0);
            while rows > 0 {
                let place = &mut places[next];
                let len = (row.len - taken).min(place.len);
                let count = if rows > 1 && len == row.len { rows.min(place.len / len) } else { 1 };
                visit(&Move {
                    from: row.tile,
                    from_offset: row_offset + taken,
                    to: place.tile,
                    to_offset: place.offset,
                    len,
                    stride,
                    rows: count,
                });
                place.offset += len * count;
                place.len -= len * count;
                next += usize::from(place.len == 0);
                taken += len;
                if taken == row.len {
                    (row_offset, taken, rows) = (row_offset + count * stride, 0, rows - count);
                }
            }
        });
    }
}
