//! A middle stage: the partials are cut into pieces, and the pieces dealt round the chip.

use super::partials::Partials;
use super::reduction::{InputPattern, Reduction};
use super::store::{Held, PartialsStore};
use super::vertices::StageWork;
use super::{ReduceCall, grain, workers};
use crate::core::ipu::{EXCHANGE_BYTES_PER_CYCLE, ElementType, Op, Tile};
use crate::core::layout::{Split, hashed_tile, ranges};
use crate::core::problem::Result;
use crate::core::program::{
    Cut, Depths, Graph, Kernel, Phase, ReduceDecision, TileBuilder, TileTask,
};
use crate::core::thresholds::Threshold;
use std::ops::Range;

/// A piece has at least this many rows, or reducing it would achieve nothing.
const FEWEST_ROWS: usize = 2;

/// Some rows of some columns, for one tile to reduce.
#[derive(Clone)]
struct Piece {
    columns: Range<usize>,
    rows: Range<usize>,
}

/// Equally deep columns, before they are cut into pieces.
struct Strip {
    columns: Range<usize>,
    depth: usize,
}

/// `earlier_stages` counts the middle stages before this one.
pub fn plan(
    graph: &mut Graph,
    call: &ReduceCall,
    mut partials: Partials,
    why: ReduceDecision,
    earlier_stages: usize,
) -> Result<Partials> {
    let cast = partials.reason_to_cast(None);
    let result_type = if cast.is_some() { ElementType::Float } else { call.inter_tile };
    let phase = Phase::Intermediate { number: earlier_stages + 1 };
    partials.begin_stage(graph, phase, result_type, why);
    if let Some(why) = cast {
        partials.cast_to_float(graph, why);
    }

    let tiles = graph.target.tiles;
    let grain = grain(graph.planner, partials.element, partials.op);
    let strips = strips(&partials, grain, result_type);
    let fewest_values = graph.planner.get(Threshold::MaxPartialsPerColumn);
    let pieces = cut(&strips, grain, tiles, fewest_values);
    let start_tile = start_tile(call, partials.op, earlier_stages, tiles);
    graph.decide(ReduceDecision::Cut(Cut {
        grain,
        column_runs: partials.column_runs.len(),
        strips: strips.len(),
        pieces: pieces.len(),
        deepest: pieces.iter().map(|piece| piece.rows.len()).max().unwrap_or(0),
        start_tile,
    }));
    let mut pieces_by_tile = vec![Vec::new(); tiles];
    for (turn, piece) in pieces.into_iter().enumerate() {
        pieces_by_tile[(start_tile.index() + turn) % tiles].push(piece);
    }

    let store = allocate_results(graph, &pieces_by_tile, result_type)?;
    let results = Partials::new(graph, store.clone(), partials.op.on_partials(), call.in_vertex)?;
    let before = partials.column_runs.depths;
    graph.record_depths(Depths { before, after: results.column_runs.depths });

    let work = StageWork {
        kernel: Kernel::plain(partials.op, partials.element, result_type),
        scratch_type: partials.element,
        reads_input: false,
        workers: call.peers.workers,
    };
    let tasks = TileTask::all(store.held.iter().map(|held| held.tile));
    let place = move |builder: &mut TileBuilder| {
        let mut reductions = Vec::new();
        for Piece { columns, rows } in &pieces_by_tile[builder.tile.index()] {
            let output = store.spans(builder.tile, std::slice::from_ref(columns));
            let inputs = partials.spans(columns.clone(), rows.clone(), &mut builder.budget)?;
            let pattern = InputPattern::separate_rows(columns.len(), rows.len());
            reductions.push(Reduction::new(output, inputs, pattern));
        }
        workers::divide(&work, builder, reductions)
    };
    graph.compute(&tasks, Box::new(place))?;
    Ok(results)
}

fn start_tile(call: &ReduceCall, op: Op, earlier_stages: usize, tiles: usize) -> Tile {
    let mut hashed = vec![call.matrix.rows, call.matrix.columns];
    hashed.extend(&call.called_shape);
    hashed.extend([op as usize, call.kernel.update.into(), call.kernel.scale.is_some().into()]);
    hashed.extend([call.peers.index, earlier_stages]);
    hashed_tile(hashed, tiles)
}

/// Room on each tile for one result in each column of its pieces.
fn allocate_results(
    graph: &mut Graph,
    pieces_by_tile: &[Vec<Piece>],
    element: ElementType,
) -> Result<PartialsStore> {
    let var = graph.add_growing(graph.name_for_stage_partials(), element);
    let mut held = Vec::new();
    for (tile, pieces) in graph.target.each_tile().zip(pieces_by_tile) {
        if !pieces.is_empty() {
            let columns = pieces.iter().map(|piece| piece.columns.clone()).collect();
            held.push(Held::allocate(graph, var, tile, &ranges::merged(columns))?);
        }
    }
    Ok(PartialsStore::new(var, held))
}

/// Joins equally deep runs whose border would split a grain, unless it also splits a word.
fn strips(partials: &Partials, grain: usize, element: ElementType) -> Vec<Strip> {
    let mut strips: Vec<Strip> = Vec::new();
    for run in partials.column_runs.all() {
        let border = run.columns.start;
        let splits_grain = !border.is_multiple_of(grain);
        let splits_word = !element.bytes(border).0.is_multiple_of(EXCHANGE_BYTES_PER_CYCLE as u64);
        match strips.last_mut() {
            Some(last) if splits_grain && !splits_word && last.depth == run.depth() => {
                last.columns.end = run.columns.end;
            }
            _ => strips.push(Strip { depth: run.depth(), columns: run.columns }),
        }
    }
    strips
}

/// Cuts by column and then by row, aiming at a piece for each tile.
fn cut(strips: &[Strip], grain: usize, tiles: usize, fewest_values: usize) -> Vec<Piece> {
    let widths: Vec<_> = strips.iter().map(|strip| strip.columns.len()).collect();
    let partials: usize = strips.iter().map(|strip| strip.columns.len() * strip.depth).sum();
    let mean_depth = partials / widths.iter().sum::<usize>();
    // Wide strips are cut less by column, and so more by row. That leaves about the square root of
    // the depth to the next stage.
    let narrowest = widths.iter().min().copied().unwrap_or(0);
    let fewest_grains = (narrowest / grain / mean_depth.isqrt()).max(1);
    let by_column = Split::new(grain, tiles).at_least(grain * fewest_grains);
    let ideal_size = (partials / tiles).max(1);

    let mut pieces = Vec::new();
    for (strip, chunk) in by_column.items(&widths).into_iter().flatten() {
        let Strip { ref columns, depth } = strips[strip];
        let columns = columns.start + chunk.start..columns.start + chunk.end;
        let height = piece_height(depth, columns.len(), ideal_size, fewest_values);
        for row in (0..depth).step_by(height) {
            pieces.push(Piece { columns: columns.clone(), rows: row..(row + height).min(depth) });
        }
    }
    pieces
}

/// The rows that bring a piece near its ideal size, while it stays worth an exchange.
fn piece_height(depth: usize, width: usize, ideal_size: usize, fewest_values: usize) -> usize {
    let size = depth * width;
    let mut pieces = (size / ideal_size).max(1);
    if size / pieces < fewest_values {
        pieces = (size / fewest_values).max(1);
    }
    if depth / pieces < FEWEST_ROWS {
        pieces = (depth / FEWEST_ROWS).max(1);
    }
    depth.div_ceil(pieces).max(FEWEST_ROWS)
}
