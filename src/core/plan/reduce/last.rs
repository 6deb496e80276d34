//! The last stage: every partial of a column meets on one tile.

use super::output::Output;
use super::partials::Partials;
use super::reduction::{InputPattern, Reduction, Regular};
use super::vertices::StageWork;
use super::{ColumnOrder, ReduceCall, grain, workers};
use crate::core::ipu::{Cycles, EXCHANGE_BYTES_PER_CYCLE, ElementType, Tile};
use crate::core::layout::{Linear, Mapping, Shards, Split, hashed_tile};
use crate::core::problem::Result;
use crate::core::program::{
    Budget, Depths, Graph, Kernel, Phase, Port, ReduceDecision, SiteEstimates, Spread, TileBuilder,
    TileTask,
};
use crate::core::thresholds::Threshold;
use std::ops::Range;
use std::rc::Rc;

/// The longest sync, in cycles. Assumed: Poplar's own figure is not public.
const SYNC_DELAY: u64 = 126;

/// Which tile finishes each column.
enum Sites {
    /// The tile where the caller's output has it. The mapping is of the caller's columns.
    Destination(Rc<Mapping>),
    /// The mapping is of places in the planner's order.
    Even(Rc<Mapping>),
}

pub fn plan(
    graph: &mut Graph,
    call: &ReduceCall,
    mut partials: Partials,
    why: ReduceDecision,
    order: &Rc<ColumnOrder>,
    given: Option<Output>,
) -> Result<Port> {
    partials.begin_stage(graph, Phase::Output, call.kernel.output, why);
    graph.record_depths(Depths { before: partials.column_runs.depths, after: Spread::exactly(1) });
    let type_before_cast = partials.element;
    if let Some(why) = partials.reason_to_cast(given.as_ref().map(|given| &*given.port.mapping)) {
        partials.cast_to_float(graph, why);
    }

    let (output, sites) = match given {
        Some(given) => {
            let sites = choose_sites(graph, call, &partials, type_before_cast, &given.port.mapping);
            (given, sites)
        }
        None => {
            let mapping = spread_evenly(graph, &partials, Tile::new(0));
            graph.decide(ReduceDecision::CreateOutput {
                columns: partials.columns(),
                min_per_tile: min_per_tile(graph, &partials),
                tiles: mapping.tiles_used(),
            });
            (Output::mapped(graph, call, order, &mapping), Sites::Even(mapping))
        }
    };

    let work = StageWork {
        kernel: Kernel { op: partials.op, input: partials.element, ..call.kernel },
        scratch_type: partials.grain_type,
        reads_input: false,
        workers: call.peers.workers,
    };
    let (Sites::Destination(mapping) | Sites::Even(mapping)) = &sites;
    let shards = Shards::of(mapping);
    let tasks = TileTask::all(shards.tiles());
    let port = output.port.clone();
    let order = order.clone();
    let grain = grain(graph.planner, partials.grain_type, partials.op);
    let place = move |builder: &mut TileBuilder| {
        let own = shards.on(builder.tile);
        let places = match sites {
            Sites::Destination(_) => order.places_of_callers(own, &mut builder.budget)?,
            Sites::Even(_) => own.collect(),
        };
        let reductions = reductions(builder, &partials, places, &output, grain, work.workers)?;
        workers::divide(&work, builder, reductions)
    };
    graph.compute(&tasks, Box::new(place))?;
    Ok(port)
}

/// The fewest columns that a tile gets where they are spread evenly.
fn min_per_tile(graph: &Graph, partials: &Partials) -> usize {
    graph.planner.get(Threshold::MinOutputVectors) * partials.grain_type.vector_width()
}

fn spread_evenly(graph: &Graph, partials: &Partials, start: Tile) -> Rc<Mapping> {
    let linear = Linear::new(partials.grain_type.vector_width(), min_per_tile(graph, partials));
    let linear = Linear { offset: start.index(), ..linear };
    Rc::new(Mapping::linear(partials.columns(), graph.target.tiles, linear))
}

/// Reduces where the output lives, or else evenly, and then sends the results there.
fn choose_sites(
    graph: &mut Graph,
    call: &ReduceCall,
    partials: &Partials,
    element: ElementType,
    output: &Rc<Mapping>,
) -> Sites {
    let estimates = estimate_sites(partials, element, output);
    if estimates.at_destination < estimates.spread_evenly {
        graph.decide(ReduceDecision::ReduceAtDestination(estimates));
        Sites::Destination(output.clone())
    } else {
        graph.decide(ReduceDecision::ReduceEvenly(estimates));
        let start = hashed_tile([call.peers.index, partials.columns()], graph.target.tiles);
        Sites::Even(spread_evenly(graph, partials, start))
    }
}

/// PopLibs' rough estimates for the two choices. They use the partials' type before any cast.
fn estimate_sites(partials: &Partials, element: ElementType, output: &Mapping) -> SiteEstimates {
    const EVEN_GRAIN: usize = 8;
    // Meant as the most partials of any column, but PopLibs takes the last column's.
    let depth = partials.column_runs.all().last().map_or(0, |run| run.depth()) as u64;
    let exchange = |values: u64, element: ElementType| {
        SYNC_DELAY + (values * element.size() as u64).div_ceil(EXCHANGE_BYTES_PER_CYCLE as u64)
    };
    let compute = |columns: u64| depth * columns.div_ceil(element.vector_width() as u64);

    let most_outputs = output.sizes().iter().max().copied().unwrap_or(0) as u64;
    let at_destination = exchange(most_outputs, element) + compute(most_outputs);

    let grains_per_tile = partials.columns().div_ceil(EVEN_GRAIN).div_ceil(output.tiles());
    let even_columns = (grains_per_tile * EVEN_GRAIN) as u64;
    let spread_evenly = exchange(even_columns * depth, element)
        + compute(even_columns)
        + exchange(most_outputs, partials.grain_type);
    SiteEstimates { at_destination: Cycles(at_destination), spread_evenly: Cycles(spread_evenly) }
}

/// A tile's columns, in chunks for its workers.
fn reductions(
    builder: &mut TileBuilder,
    partials: &Partials,
    places: Vec<Range<usize>>,
    output: &Output,
    grain: usize,
    workers: usize,
) -> Result<Vec<Reduction>> {
    let mut runs = Vec::new();
    for run in places.into_iter().flat_map(|places| partials.column_runs.within(places)) {
        builder.budget.foresee(Budget::ENTRIES_PER_JOB * runs.len())?;
        runs.push(run);
    }
    let widths: Vec<_> = runs.iter().map(|run| run.columns.len()).collect();
    let by_worker = Split::new(grain, workers).at_least(1).items(&widths);
    let chunks: Vec<_> = by_worker.into_iter().flatten().collect();

    // Equally deep chunks of whole grains are received as one block, for a strided vertex to walk.
    let is_one_block = runs.iter().all(|run| run.depth() == runs[0].depth())
        && chunks.iter().all(|(_, chunk)| chunk.len().is_multiple_of(grain));
    let mut in_block = Regular {
        region: 0,
        offset: 0,
        stride: widths.iter().sum(),
        outer_stride: 0,
        repeats: 1,
        gathered: true,
    };
    let mut reductions = Vec::with_capacity(chunks.len());
    for (run, chunk) in chunks {
        let run = &runs[run];
        let columns = run.columns.start + chunk.start..run.columns.start + chunk.end;
        let pattern = if is_one_block {
            InputPattern::Regular(in_block)
        } else {
            InputPattern::separate_rows(columns.len(), run.depth())
        };
        in_block.offset += columns.len();
        let results = output.spans(builder, std::slice::from_ref(&columns))?;
        let inputs = partials.spans(columns, 0..run.depth(), &mut builder.budget)?;
        reductions.push(Reduction::new(results, inputs, pattern));
    }
    Ok(reductions)
}
