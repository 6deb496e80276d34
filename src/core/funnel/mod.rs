//! A fold as a funnel: a matrix of partials before and after each stage, cut into pieces.
//!
//! ```text
//! a b c d
//! a b c d     a b c d                  a column for each output, and a row for each of its partials
//! ───────  →  a b c d  →  a b c d
//! a b c d                              each piece leaves one partial for each of its columns
//! a b c d
//! ```
//!
//! All of it is read from the program's vertices and moves, so it holds for any planner. A network
//! has [`phases`] instead.

mod close_up;
mod counts;
mod cut;
mod lineage;
mod order;
mod phases;
mod piece;
mod route;
mod skyline;
mod tile_stage;
mod workers;

pub use close_up::{CloseUp, Destination, PieceColumn, ReadCell, WrittenCell};
pub use counts::Counts;
pub use order::ColumnNumbering;
pub use phases::phases;
pub use piece::{Piece, PieceKind};
pub use route::{Hop, Route, Through};
pub use skyline::Rectangle;

use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::program::{Depths, Fold, Routine, Spread, StageKind};
use crate::core::words;
use lineage::Lineage;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

pub struct Funnel {
    /// How many outputs there are.
    pub columns: usize,
    pub order: ColumnNumbering,
    /// The input, and then what each stage leaves.
    pub levels: Vec<Level>,
    /// The stages that have steps, except a copy of the input. Stage `i` makes level `i + 1`.
    pub stages: Vec<FunnelStage>,
    /// The input is a convolution's partials.
    pub starts_with_partials: bool,
    lineage: Lineage,
}

/// The matrix between two stages.
pub struct Level {
    /// How many rows its columns have.
    pub depth: Spread,
    /// Runs of equally deep columns, in order. If the cut is not known, all are as deep as the deepest.
    pub outline: Vec<Rectangle>,
}

pub struct FunnelStage {
    pub stage: StageIndex,
    pub steps: Range<StepNumber>,
    /// In order of tile.
    pub pieces: Vec<Piece>,
    /// The commonest first.
    pub kinds: Vec<PieceKind>,
    /// Whether the pieces' patches are known. They are not where a mapping is very fine.
    pub is_cut: bool,
}

impl Funnel {
    pub fn of(routine: &Rc<Routine>, fold: &Fold) -> Self {
        let columns = fold.matrix.columns;
        let is_convolution = routine.stages.iter().any(|stage| stage.kind == StageKind::ConvSum);
        let order = if is_convolution || fold.matrix.rows == 0 {
            ColumnNumbering::callers(columns)
        } else {
            ColumnNumbering::of_memory(&fold.matrix)
        };
        let lineage = Lineage::new(routine, &fold.matrix, order.clone());
        let mut levels = vec![Level::flat(columns, Spread::exactly(fold.matrix.rows))];
        let mut stages: Vec<FunnelStage> = Vec::new();
        for stage in StageIndex::each(routine.all_stages()) {
            let steps = routine.steps_of(stage.alone());
            if steps.is_empty() || routine.stage(stage).kind == StageKind::Relocate {
                continue;
            }
            let depth = match routine.stage(stage).depths {
                Some(Depths { after, .. }) => after,
                None => Spread::exactly(1),
            };
            let cut = cut::cut(&lineage, stage);
            let is_cut = cut.is_some();
            let pieces = match cut {
                Some(cut) => {
                    levels.push(Level { depth, outline: cut.outline });
                    cut.pieces
                }
                None => {
                    levels.push(Level::flat(columns, depth));
                    cut::whole_tiles(routine, stage)
                }
            };
            let kinds = PieceKind::all(&pieces);
            stages.push(FunnelStage { stage, steps, pieces, kinds, is_cut });
        }
        lineage.forget();
        Self { columns, order, levels, stages, starts_with_partials: is_convolution, lineage }
    }

    /// The place among [`Self::stages`] of the one that a step belongs to. Step 0 looks to the first.
    pub fn place_at(&self, step: StepNumber) -> Option<usize> {
        self.stages.iter().position(|stage| step < stage.steps.end)
    }
}

/// `87`, or `359–360`.
impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.least < self.most {
            write!(f, "{}–", words::count(self.least))?;
        }
        f.write_str(&words::count(self.most))
    }
}

impl Level {
    /// How many rows one column has, if the outline says.
    pub fn depth_of(&self, column: usize) -> Spread {
        match &self.outline[..] {
            [_] => self.depth,
            runs => {
                let run = runs.iter().find(|run| run.columns.contains(&column));
                run.map_or(self.depth, |run| Spread::exactly(run.rows.end))
            }
        }
    }

    fn flat(columns: usize, depth: Spread) -> Self {
        Self { depth, outline: vec![Rectangle { columns: 0..columns, rows: 0..depth.most }] }
    }
}

impl FunnelStage {
    /// How many tiles have pieces.
    pub fn tiles(&self) -> usize {
        self.pieces.chunk_by(|a, b| a.tile == b.tile).count()
    }

    /// The pieces that one tile works on.
    pub fn pieces_on(&self, tile: Tile) -> &[Piece] {
        let first = self.pieces.partition_point(|piece| piece.tile < tile);
        &self.pieces[first..self.pieces.partition_point(|piece| piece.tile <= tile)]
    }

    /// How many other tiles send to each tile that has a piece, unless nothing is sent.
    pub fn senders(&self) -> Option<Spread> {
        let senders = Spread::of(self.pieces.iter().map(|piece| piece.senders.len()))?;
        (senders.most > 0).then_some(senders)
    }
}
