//! The first stage: each tile reduces what it holds, with no exchange.

use super::output::Output;
use super::partials::{Held, Partials};
use super::patterns::{Group, TileLayout};
use super::reduction::Reduction;
use super::vertices::StageWork;
use super::{ColumnOrder, Request, grain, reordering};
use crate::ipu::{WORD_BYTES, WORKERS};
use crate::layout::{Columns, Linear, Mapping, Span, Split, push_span, ranges};
use crate::problem::Result;
use crate::program::{Decision, Graph, Kernel, Role, StageKind};
use crate::words::{self, plural};

/// No column spans tiles, so this is the only stage.
pub fn to_output(graph: &mut Graph, request: &Request, tiles: &[TileLayout], output: &mut Output) -> Result<()> {
    let (kernel, columns) = (request.kernel, request.matrix.columns);
    graph.begin_stage(StageKind::LocalToOutput, "Reduce on each tile", kernel.input, kernel.output);
    let why = "Every column lies on a single tile, so each tile can finish its own outputs.";
    graph.decide(Decision::new(
        "One stage is enough when no column spans tiles",
        &[("columns", columns), ("tiles", tiles.len())],
        why,
    ));
    reordering(output.order).into_iter().for_each(|decision| graph.decide(decision));

    if !output.is_given() && kernel.output.size() < WORD_BYTES && columns == tiles.len() {
        let grain = WORD_BYTES / kernel.output.size();
        let why = format!(
            "One {} output on each tile would be less than a word, so the output is mapped in grains of {grain}.",
            kernel.output
        );
        graph.decide(Decision::new(
            "Outputs smaller than a word are not left one to a tile",
            &[("columns", columns), ("tiles", tiles.len())],
            why,
        ));
        output.create(graph, Mapping::linear(columns, graph.target.tiles, Linear::new(grain, 0)));
    }
    let mut work = StageWork::new(kernel, request.in_vertex, true);
    for tile in tiles {
        let reduction = |group: &Group| {
            Reduction::of_group(output.spans(graph, tile.tile, &group.columns), request.input.var, tile, group)
        };
        let reductions = divide(&tile.groups, kernel).iter().map(reduction).collect();
        work.add_tile(graph, tile.tile, reductions)?;
    }
    work.finish(graph);
    Ok(())
}

/// Each tile leaves one partial for each column of which it holds anything.
pub fn to_partials(
    graph: &mut Graph,
    request: &Request,
    tiles: &[TileLayout],
    order: &ColumnOrder,
) -> Result<Partials> {
    let kernel = Kernel::plain(request.kernel.op, request.kernel.input, request.in_vertex);
    graph.begin_stage(StageKind::Local, "Reduce on each tile", kernel.input, kernel.output);
    let var = graph.add_growing("partials", Role::Partials, kernel.output);
    let mut work = StageWork::new(kernel, request.in_vertex, true);
    let mut held = Vec::new();
    for tile in tiles {
        let columns = ranges::merged(tile.groups.iter().flat_map(|group| group.columns.runs()).cloned().collect());
        let own = Held::end_to_end(tile.tile, &columns, graph.allocate(var, tile.tile, ranges::total(&columns)).offset);
        let output = |columns: &Columns| {
            let mut spans = Vec::new();
            columns
                .runs()
                .iter()
                .flat_map(|run| own.offsets(run.clone()))
                .for_each(|offsets| push_span(&mut spans, Span::new(var, offsets)));
            spans
        };
        let reductions = divide(&tile.groups, kernel)
            .iter()
            .map(|group| Reduction::of_group(output(&group.columns), request.input.var, tile, group))
            .collect();
        work.add_tile(graph, tile.tile, reductions)?;
        held.push(own);
    }
    work.finish(graph);
    let partials = Partials::new(graph, var, held, kernel.op.on_partials(), request.in_vertex)?;
    let (inputs, left) = (request.input.elements(), partials.count());
    let why = format!(
        "Tiles hold several values of a column, so reducing them first leaves {} to exchange instead of {}.",
        plural(left, "partial"),
        words::count(inputs)
    );
    graph.decide(Decision::new(
        "A local stage runs if any tile holds two values of one column",
        &[("inputs", inputs), ("partials", left)],
        why,
    ));
    reordering(order).into_iter().for_each(|decision| graph.decide(decision));
    Ok(partials)
}

/// Cuts groups by column, so that each is one simple reduction and the workers have shares.
fn divide(groups: &[Group], kernel: Kernel) -> Vec<Group> {
    let simple = groups.iter().flat_map(|group| {
        let uniform = group.patterns.iter().all(|pattern| pattern.inner == group.patterns[0].inner);
        let (parts, width) = if uniform { (1, group.columns.len()) } else { (group.columns.len(), 1) };
        (0..parts).map(move |part| group.part(part * width..(part + 1) * width))
    });
    // Three columns, and columns whose values lie together, have schemes of their own later.
    let (shared, mut divided): (Vec<_>, Vec<_>) =
        simple.partition(|group| group.patterns[0].inner == 1 && group.columns.len() != 3);
    let widths: Vec<_> = shared.iter().map(|group| group.columns.len()).collect();
    let split = Split::new(grain(kernel.input, kernel.op), WORKERS.saturating_sub(divided.len()).max(1)).at_least(1);
    divided.extend(split.items(&widths).into_iter().flatten().map(|(group, places)| shared[group].part(places)));
    divided
}
