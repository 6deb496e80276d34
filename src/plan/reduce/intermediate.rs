//! A middle stage: the partials are cut into pieces, and the pieces dealt round the chip.

use super::partials::{Partials, STAGE_THRESHOLD};
use super::reduction::{InputPattern, Reduction};
use super::store::{Held, Store};
use super::vertices::StageWork;
use super::{ReduceCall, grain, hashed_tile};
use crate::ipu::{EXCHANGE_BYTES_PER_CYCLE, ElementType};
use crate::layout::{Split, push_span, ranges};
use crate::problem::Result;
use crate::program::{Decision, Graph, Kernel, Role, StageKind, TileBuilder, TileTask};
use crate::words::plural;
use std::ops::Range;

/// Some rows of some columns.
#[derive(Clone)]
struct Piece {
    columns: Range<usize>,
    rows: Range<usize>,
}

pub fn plan(
    graph: &mut Graph,
    request: &ReduceCall,
    mut partials: Partials,
    why: Decision,
    number: usize,
) -> Result<Partials> {
    let cast = partials.reason_to_cast(false);
    let result_type = if cast.is_some() { ElementType::Float } else { request.inter_tile };
    graph.begin_stage(
        StageKind::Intermediate,
        format!("Exchange and reduce {}", number + 1),
        partials.element,
        result_type,
    );
    [why].into_iter().chain(partials.pending.drain(..)).for_each(|decision| graph.decide(decision));
    if let Some(why) = cast {
        partials.cast_to_float(graph, why);
    }

    let (tiles, grain) = (graph.target.tiles, grain(partials.element, partials.op));
    let strips = strips(&partials, grain, result_type);
    let pieces = cut(&strips, grain, tiles);
    let shape = [request.matrix.rows, request.matrix.columns]
        .into_iter()
        .chain(request.scenario.output_shape());
    let start = hashed_tile(
        shape.chain([
            partials.op as usize,
            request.kernel.update.into(),
            request.kernel.scale.is_some().into(),
            0,
            number,
        ]),
        tiles,
    );
    let deepest = pieces.iter().map(|piece| piece.rows.len()).max().unwrap_or(0);
    graph.decide(Decision::new(
        "Cut by column down to the grain, then by row; deal the pieces from a tile picked by a hash of the shape",
        &[
            ("grain", grain),
            ("column ranges", partials.column_runs.all().count()),
            ("after merging to the grain", strips.len()),
            ("pieces", pieces.len()),
            ("start tile", start),
        ],
        format!(
            "They are cut into {} of up to {}, dealt out from tile {start}.",
            plural(pieces.len(), "piece"),
            plural(deepest, "row")
        ),
    ));

    let mut dealt = vec![Vec::new(); tiles];
    pieces.into_iter().zip(start..).for_each(|(piece, tile)| dealt[tile % tiles].push(piece));
    let var =
        graph.add_growing(format!("partials {}", graph.stage_count()), Role::Partials, result_type);
    let (mut held, mut tasks) = (Vec::new(), Vec::new());
    for (tile, pieces) in
        graph.target.each_tile().zip(&dealt).filter(|(_, pieces)| !pieces.is_empty())
    {
        let columns = ranges::merged(pieces.iter().map(|piece| piece.columns.clone()).collect());
        held.push(Held::allocate(graph, var, tile, &columns)?);
        tasks.push(TileTask { tile, like: None });
    }
    let results =
        Partials::new(graph, Store::new(var, held), partials.op.on_partials(), request.in_vertex)?;
    let (kernel, store) =
        (Kernel::plain(partials.op, partials.element, result_type), results.store.clone());
    let place = move |builder: &mut TileBuilder| {
        let mut reductions = Vec::new();
        for Piece { columns, rows } in &dealt[builder.tile.index()] {
            let mut output = Vec::new();
            store.for_each_span(builder.tile, columns.clone(), &mut |span| {
                push_span(&mut output, span)
            });
            let layout = InputPattern::Pieces(vec![(columns.len(), rows.len())]);
            reductions.push(Reduction::new(
                output,
                partials.spans(columns.clone(), rows.clone(), &mut builder.budget)?,
                layout,
            ));
        }
        StageWork { kernel, scratch_type: partials.element, reads_input: false }
            .place(builder, reductions)
    };
    graph.compute(&tasks, Box::new(place))?;
    Ok(results)
}

/// Joins equally deep bands whose border would split a grain, unless the border also splits a word.
fn strips(partials: &Partials, grain: usize, element: ElementType) -> Vec<Piece> {
    let mut strips: Vec<Piece> = Vec::new();
    for (columns, tiles) in partials.column_runs.all() {
        let border = columns.start;
        let awkward = border % grain != 0
            && (border % EXCHANGE_BYTES_PER_CYCLE * element.size())
                .is_multiple_of(EXCHANGE_BYTES_PER_CYCLE);
        match strips.last_mut() {
            Some(last) if awkward && last.rows.len() == tiles.len() => {
                last.columns.end = columns.end
            }
            _ => strips.push(Piece { columns, rows: 0..tiles.len() }),
        }
    }
    strips
}

/// Aims at a piece for each tile, but none under two rows or 64 partials.
fn cut(strips: &[Piece], grain: usize, tiles: usize) -> Vec<Piece> {
    let widths: Vec<_> = strips.iter().map(|strip| strip.columns.len()).collect();
    let total: usize = strips.iter().map(|strip| strip.columns.len() * strip.rows.len()).sum();
    // Wide strips are cut less by column, leaving about the square root of the depth to the next stage.
    let root_depth = (total / widths.iter().sum::<usize>()).isqrt();
    let narrowest = widths.iter().min().copied().unwrap_or(0);
    let split = Split::new(grain, tiles).at_least(grain * (narrowest / grain / root_depth).max(1));
    let ideal = (total / tiles).max(1);

    let mut pieces = Vec::new();
    for (strip, part) in split.items(&widths).into_iter().flatten() {
        let (start, depth) = (strips[strip].columns.start, strips[strip].rows.len());
        let size = depth * part.len();
        let mut cuts = (size / ideal).max(1);
        if size / cuts < STAGE_THRESHOLD {
            cuts = (size / STAGE_THRESHOLD).max(1);
        }
        if depth / cuts < 2 {
            cuts = (depth / 2).max(1);
        }
        let height = depth.div_ceil(cuts).max(2);
        pieces.extend((0..depth).step_by(height).map(|row| Piece {
            columns: start + part.start..start + part.end,
            rows: row..(row + height).min(depth),
        }));
    }
    pieces
}
