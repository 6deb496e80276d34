//! Finding a stage's pieces, and laying them out in its matrix.
//!
//! A column's rows have no numbers of their own, so pieces are stacked in order of the tile that
//! holds their first row. That is also the order in which a reduction deals them.

use super::lineage::Lineage;
use super::skyline::Skyline;
use super::tile_stage::TileStage;
use super::{Piece, Rectangle};
use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::{Bytes, Tile};
use crate::core::layout::{ranges, spans_len};
use crate::core::program::{Cell, Detail, Phase, Routine, Step, StepReason, TileStep};
use itertools::Itertools;

/// The most runs of cells that are followed for a stage. With more, its pieces are too small to see.
const MOST_RUNS: usize = 400_000;
/// The most jobs and messages that are looked through for a stage.
const MOST_DETAIL: usize = 300_000;
/// The most patches that are kept for a stage.
const MOST_PATCHES: usize = 40_000;

pub(super) struct StagePieces {
    pub pieces: Vec<Piece>,
    /// The outline of the matrix that the stage leaves.
    pub outline: Vec<Rectangle>,
}

/// A piece that has not yet been laid out.
struct Loose {
    piece: Piece,
    first_origin: Option<Cell>,
    /// The piece's rows, counted from 0 in each column.
    shape: Vec<Rectangle>,
}

/// Finds a stage's pieces. Returns `None` if the stage is too intricate to follow quickly.
pub(super) fn cut(lineage: &Lineage, stage: StageIndex) -> Option<StagePieces> {
    let routine = lineage.routine();
    let is_copy = |step: &Step| routine.stage(step.stage).phase == Phase::Relocate;
    let steps_so_far = routine.steps.iter().filter(|step| step.stage <= stage && !is_copy(step));
    let mut tile_steps = steps_so_far.flat_map(|step| step.action.tile_steps());
    let detail = tile_steps.try_fold(0, |total: usize, own| total.checked_add(detail_of(own)?))?;
    if detail > MOST_DETAIL {
        return None;
    }
    lineage.allowance.set(MOST_RUNS);
    let mut loose = Vec::new();
    for whole in whole_tiles(routine, stage) {
        loose.extend(pieces_on(lineage, stage, &whole)?);
    }
    lay_out(loose)
}

/// How many jobs and messages a tile has in a step, if they have been kept.
fn detail_of(own: &TileStep) -> Option<usize> {
    if matches!(own.detail, Detail::Remade(..)) {
        return None;
    }
    let jobs: usize = own.vertex_stats.iter().map(|stats| stats.jobs).sum();
    Some(jobs + own.transfer_stats.iter().map(|stats| stats.receives as usize).sum::<usize>())
}

/// A piece with no patches for each tile that works in a stage. This needs only the tiles' statistics.
pub(super) fn whole_tiles(routine: &Routine, stage: StageIndex) -> Vec<Piece> {
    let mut pieces: Vec<Option<Piece>> = vec![None; routine.target.tiles];
    let steps = StepNumber::each(routine.steps_of(stage.alone()));
    for Step { reason, action, .. } in steps.filter_map(|number| routine.step(number)) {
        if *reason == StepReason::Cast {
            continue;
        }
        for own in action.tile_steps() {
            let piece = pieces[own.tile.index()].get_or_insert_with(|| bare_piece(own.tile));
            for stats in own.transfer_stats.iter().filter(|stats| stats.from != stats.to) {
                if stats.to == own.tile {
                    piece.senders.push(stats.from);
                    piece.fetched += stats.bytes;
                } else {
                    piece.homes.push(stats.to);
                    piece.delivered += stats.bytes;
                }
            }
        }
    }
    let mut pieces = pieces.into_iter().flatten().collect_vec();
    for piece in &mut pieces {
        for tiles in [&mut piece.senders, &mut piece.homes] {
            tiles.sort_unstable();
            tiles.dedup();
        }
    }
    pieces
}

fn bare_piece(tile: Tile) -> Piece {
    Piece {
        tile,
        vertex: None,
        patches: Vec::new(),
        results: Vec::new(),
        senders: Vec::new(),
        fetched: Bytes(0),
        delivered: Bytes(0),
        homes: Vec::new(),
    }
}

fn pieces_on(lineage: &Lineage, stage: StageIndex, whole: &Piece) -> Option<Vec<Loose>> {
    let tile = whole.tile;
    let own = TileStage::of(&lineage.provenance, stage, tile);
    let first_pass = own.jobs().filter(|(_, job)| lineage.is_first_pass(stage, tile, job));
    let by_piece = first_pass.chunk_by(|&(id, _)| {
        if own.vertex(id).kind.takes_one_worker() { None } else { Some(id.vertex) }
    });
    let mut pieces = Vec::new();
    for (vertex, jobs) in &by_piece {
        let mut first_origin = None;
        let mut depths = Skyline::default();
        let mut filled = Vec::new();
        for (_, job) in jobs {
            first_origin = first_origin.or_else(|| lineage.first_origin(tile, job));
            let columns = lineage.columns(tile, job, 0..job.width());
            if !lineage.spend(columns.len()) {
                return None;
            }
            // A job may have several accumulators for a column, but has as many for each.
            let rows = spans_len(&job.inputs) / ranges::total(&columns);
            for columns in columns {
                match rows {
                    0 => filled.push(Rectangle { columns, rows: 0..0 }),
                    _ => depths.stack(columns, rows, |_| {}),
                }
            }
        }
        let shape = [depths.outline(), filled].concat();
        let mut piece = Piece { vertex, ..whole.clone() };
        if !pieces.is_empty() {
            piece.fetched = Bytes(0);
            piece.delivered = Bytes(0);
        }
        pieces.push(Loose { piece, first_origin, shape });
    }
    Some(pieces)
}

fn lay_out(mut loose: Vec<Loose>) -> Option<StagePieces> {
    let mut patches = 0;
    let mut after = Skyline::default();
    for Loose { piece, shape, .. } in &mut loose {
        for columns in ranges::merged(shape.iter().map(|part| part.columns.clone()).collect()) {
            after.stack(columns, 1, |patch| piece.results.push(patch));
        }
        patches += piece.results.len();
        if patches > MOST_PATCHES {
            return None;
        }
    }
    let mut before = Skyline::default();
    let first_row = |own: &&mut Loose| own.first_origin.map(|cell| (cell.tile, cell.offset));
    for Loose { piece, shape, .. } in loose.iter_mut().sorted_by_key(first_row) {
        for part in shape.iter().filter(|part| !part.rows.is_empty()) {
            before.stack(part.columns.clone(), part.rows.len(), |patch| piece.patches.push(patch));
        }
        patches += piece.patches.len();
        if patches > MOST_PATCHES {
            return None;
        }
    }
    Some(StagePieces {
        pieces: loose.into_iter().map(|own| own.piece).collect(),
        outline: after.outline(),
    })
}
