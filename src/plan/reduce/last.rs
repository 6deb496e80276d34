//! The last stage: every partial of a column meets on one tile.

use super::output::Output;
use super::partials::Partials;
use super::reduction::{InputPattern, Reduction, Regular};
use super::vertices::StageWork;
use super::{ColumnOrder, ReduceCall, grain, hashed_tile};
use crate::ipu::{EXCHANGE_BYTES_PER_CYCLE, ElementType, WORKERS};
use crate::layout::{Linear, Mapping, Regions, Split};
use crate::problem::Result;
use crate::program::{Budget, Decision, Graph, Kernel, Port, StageKind, TileBuilder, TileTask};
use crate::words::{count, plural};
use std::ops::Range;
use std::rc::Rc;

/// The longest sync, in cycles. Assumed: Poplar's own figure is not public.
const SYNC_DELAY: u64 = 126;

pub fn plan(
    graph: &mut Graph,
    request: &ReduceCall,
    mut partials: Partials,
    why: Decision,
    order: &Rc<ColumnOrder>,
    given: Option<Output>,
) -> Result<Port> {
    graph.begin_stage(
        StageKind::Output,
        "Exchange and finish",
        partials.element,
        request.kernel.output,
    );
    [why].into_iter().chain(partials.pending.drain(..)).for_each(|decision| graph.decide(decision));
    let handed = partials.element;
    if let Some(why) = partials
        .reason_to_cast(given.as_ref().is_some_and(|given| given.port.mapping.sizes().contains(&1)))
    {
        partials.cast_to_float(graph, why);
    }

    let (columns, tiles, vector) =
        (partials.columns(), graph.target.tiles, partials.grain_type.vector_width());
    let spread = |offset| {
        Rc::new(Mapping::linear(
            columns,
            tiles,
            Linear { offset, ..Linear::new(vector, 4 * vector) },
        ))
    };
    let (output, places, at_destination) = match given {
        Some(given) => {
            let (at_destination, why) = prefers_destination(&partials, handed, &given.port.mapping);
            graph.decide(why);
            let places = if at_destination {
                given.port.mapping.clone()
            } else {
                spread(hashed_tile([0, columns], tiles))
            };
            (given, places, at_destination)
        }
        None => {
            let mapping = spread(0);
            let figures = [
                ("columns", columns),
                ("fewest a tile", 4 * vector),
                ("tiles used", mapping.tiles_used()),
            ];
            let why = format!(
                "The planner creates the output: {} over {}.",
                plural(columns, "column"),
                plural(mapping.tiles_used(), "tile")
            );
            graph.decide(Decision::new(
                "A created output is mapped linearly, at least four vectors to a tile",
                &figures,
                why,
            ));
            (Output::mapped(graph, request, order, &mapping), mapping, false)
        }
    };

    let kernel = Kernel { op: partials.op, input: partials.element, ..request.kernel };
    let (regions, port, order) = (Regions::of(&places), output.port.clone(), order.clone());
    let tasks = TileTask::all(regions.tiles());
    let place = move |builder: &mut TileBuilder| {
        let mut own = regions.on(builder.tile);
        let own = if at_destination {
            order.places_of_callers(&mut own, &mut builder.budget)?
        } else {
            own.collect()
        };
        let reductions = reductions(builder, &partials, own, &output)?;
        StageWork { kernel, scratch_type: partials.grain_type, reads_input: false }
            .place(builder, reductions)
    };
    graph.compute(&tasks, Box::new(place))?;
    Ok(port)
}

/// A tile's columns, in shares for its workers.
fn reductions(
    builder: &mut TileBuilder,
    partials: &Partials,
    own: Vec<Range<usize>>,
    output: &Output,
) -> Result<Vec<Reduction>> {
    let (grain, mut column_runs) = (grain(partials.grain_type, partials.op), Vec::new());
    for column_run in own.into_iter().flat_map(|run| partials.column_runs.within(run)) {
        builder.budget.foresee(Budget::JOB * column_runs.len())?;
        column_runs.push(column_run);
    }
    let widths: Vec<_> = column_runs.iter().map(|(columns, _)| columns.len()).collect();
    let shares: Vec<_> =
        Split::new(grain, WORKERS).at_least(1).items(&widths).into_iter().flatten().collect();
    // Equally deep shares of whole grains are received as one block, which a strided vertex can walk.
    let one_block = shares.iter().all(|(column_run, part)| {
        column_runs[*column_run].1.len() == column_runs[0].1.len() && part.len() % grain == 0
    });
    let mut block = Regular {
        region: 0,
        offset: 0,
        stride: widths.iter().sum(),
        outer_stride: 0,
        repeats: 1,
        gathered: true,
    };
    let mut reductions = Vec::with_capacity(shares.len());
    for (column_run, part) in shares {
        let (start, depth) = (column_runs[column_run].0.start, column_runs[column_run].1.len());
        let columns = start + part.start..start + part.end;
        let layout = if one_block {
            InputPattern::Regular(block)
        } else {
            InputPattern::Pieces(vec![(part.len(), depth)])
        };
        block.offset += part.len();
        let results = output.spans(builder, &std::iter::once(columns.clone()).collect())?;
        reductions.push(Reduction::new(
            results,
            partials.spans(columns, 0..depth, &mut builder.budget)?,
            layout,
        ));
    }
    Ok(reductions)
}

/// PopLibs' rough race between reducing where the output lives and reducing evenly, then sending it there.
fn prefers_destination(
    partials: &Partials,
    handed: ElementType,
    output: &Mapping,
) -> (bool, Decision) {
    const BALANCED_GRAIN: usize = 8;
    // Meant as the most partials of any column, but PopLibs takes the last column's.
    let depth = partials.column_runs.all().last().map_or(0, |(_, tiles)| tiles.len()) as u64;
    let exchange = |values: u64, element: ElementType| {
        (values * element.size() as u64).div_ceil(EXCHANGE_BYTES_PER_CYCLE as u64)
    };
    let compute = |columns: u64| depth * columns.div_ceil(handed.vector_width() as u64);
    let busiest = output.sizes().iter().max().copied().unwrap_or(0) as u64;
    let even = (partials.columns().div_ceil(BALANCED_GRAIN).div_ceil(output.tiles())
        * BALANCED_GRAIN) as u64;

    let destination = exchange(busiest, handed) + compute(busiest) + SYNC_DELAY;
    let balanced = exchange(even * depth, handed)
        + compute(even)
        + exchange(busiest, partials.grain_type)
        + 2 * SYNC_DELAY;
    let outcome = if destination < balanced {
        format!(
            "It runs where the output lives: the planner estimates {} cycles, against {} spread evenly.",
            count(destination),
            count(balanced)
        )
    } else {
        format!(
            "It is spread evenly and the results sent on: the planner estimates {} cycles, against {} where the output lives.",
            count(balanced),
            count(destination)
        )
    };
    let figures = vec![
        ("estimated cycles at the destination", destination as f64),
        ("estimated cycles spread evenly", balanced as f64),
    ];
    (
        destination < balanced,
        Decision {
            rule: "Reduce at the destination only if that is estimated to be faster",
            figures,
            outcome,
        },
    )
}
