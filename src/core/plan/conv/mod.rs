//! `poplin::multiStageGroupedReduce`: sums a convolution's partials down their first dimension,
//! on the tiles that made them.

mod depths;
mod groups;
mod sums;
mod vertex;

pub use depths::{depth_plan, stage_count};

use super::fill::fill;
use crate::core::ipu::{ElementType, Op};
use crate::core::layout::{IndexMap, Linear, Mapping, Matrix, shape};
use crate::core::problem::Result;
use crate::core::program::{
    Caveat, ConvDecision, ConvStages, Depths, Fold, Goal, Graph, Kernel, Phase, Port, Role,
    Routine, Spread, TileBuilder, TileTask,
};
use crate::core::scenario::ConvReduce;
use groups::TileSets;
use std::rc::Rc;
use sums::{Rows, Sums};

pub fn plan(graph: &mut Graph, settings: &ConvReduce, input: Port) -> Result<Routine> {
    let output = if input.shape[0] == 0 {
        fill_with_zeros(graph, settings, &input)?
    } else {
        sum(graph, settings, &input)?
    };
    let matrix = Matrix::new(&input.shape, &[0], &input.view);
    let goal =
        Goal::Fold(Box::new(Fold { matrix, op: Op::Add, scale: None, mean: None, update: false }));
    Ok(graph.finish(goal, vec![input], vec![output]))
}

fn fill_with_zeros(graph: &mut Graph, settings: &ConvReduce, input: &Port) -> Result<Port> {
    let element = graph.element(input.var);
    let kernel = Kernel::plain(Op::Add, element, settings.output_type(element));
    graph.begin_stage(Phase::Fill, kernel.input, kernel.output);
    graph.decide(ConvDecision::NoDepth);
    graph.caveats.note(Caveat::NoDepth);
    let shape = input.shape[1..].to_vec();
    let linear = Linear::for_type(kernel.output);
    let mapping = Rc::new(Mapping::linear(shape::elements(&shape), graph.target.tiles, linear));
    let output = Port::plain(graph.add_output(kernel.output, mapping.clone()), shape, mapping);
    fill(graph, &output, kernel)?;
    Ok(output)
}

fn sum(graph: &mut Graph, settings: &ConvReduce, input: &Port) -> Result<Port> {
    let depth = input.shape[0];
    let multi_stage = settings.multi_stage;
    let element = graph.element(input.var);
    let middle_depths = depth_plan(depth, stage_count(depth, multi_stage, graph.planner)).depths;
    let guessed_messages = [1, 2, 3].map(|stages| depth_plan(depth, stages).messages);
    let depths = [&[depth], &middle_depths[..], &[1]].concat();
    let columns = shape::elements(&input.shape[1..]);
    let mut planner = Planner {
        groups: TileSets::of(graph, settings, input, columns)?,
        graph,
        settings,
        shape: &input.shape,
        columns,
        stages: ConvStages { multi_stage, depths, guessed_messages },
    };

    let to_stored = input.view.to_stored.clone();
    let mut rows = Rows { var: input.var, mapping: input.mapping.clone(), to_stored, depth };
    for depth in middle_depths {
        rows = planner.stage(rows, depth, element)?;
    }
    let Rows { var, mapping, .. } = planner.stage(rows, 1, settings.output_type(element))?;
    Ok(Port::plain(var, input.shape[1..].to_vec(), mapping))
}

struct Planner<'a, 'p> {
    graph: &'a mut Graph<'p>,
    settings: &'a ConvReduce,
    /// The shape of the original partials.
    shape: &'a [usize],
    columns: usize,
    groups: TileSets,
    stages: ConvStages,
}

impl Planner<'_, '_> {
    /// Sums `from` into `depth` rows of `element`.
    fn stage(&mut self, from: Rows, depth: usize, element: ElementType) -> Result<Rows> {
        let kernel = Kernel::plain(Op::Add, self.graph.element(from.var), element);
        let grain = self.channels(&from).max(1).next_multiple_of(element.vector_width());
        let graph = &mut *self.graph;
        let phase = Phase::ConvSum { depth_in: from.depth, depth_out: depth };
        graph.begin_stage(phase, kernel.input, kernel.output);
        let before = Spread::exactly(from.depth);
        graph.record_depths(Depths { before, after: Spread::exactly(depth) });
        graph.decide(ConvDecision::Stages(self.stages.clone()));
        graph.decide(ConvDecision::Grain {
            rows_in: from.depth,
            rows_out: depth,
            grain,
            tile_groups: self.groups.len(),
        });

        let ranges_by_tile = self.groups.deal(graph, depth, grain)?;
        let owners = graph.target.each_tile().zip(&ranges_by_tile);
        let busy = owners.clone().filter(|(_, ranges)| !ranges.is_empty());
        let tasks = TileTask::all(busy.map(|(tile, _)| tile));
        let owned = owners.flat_map(|(tile, own)| own.iter().map(move |run| (run.clone(), tile)));
        let mapping = Rc::new(Mapping::from_ranges(graph.target.tiles, owned));
        let var = if depth == 1 {
            graph.add_output(element, mapping.clone())
        } else {
            let name = graph.name_for_stage_partials();
            graph.add_mapped(name, Role::Partials, element, mapping.clone())
        };

        let to_stored = IndexMap::new([(depth * self.columns, 1)]);
        let to = Rows { var, mapping, to_stored, depth };
        let sums = Sums {
            from,
            to: to.clone(),
            columns: self.columns,
            kernel,
            fast_reduce: self.settings.fast_reduce,
            last_rows: self.groups.last_rows.clone(),
        };
        let place = move |builder: &mut TileBuilder| {
            sums.place(builder, &ranges_by_tile[builder.tile.index()])
        };
        graph.compute(&tasks, Box::new(place))?;
        Ok(to)
    }

    /// The size of the last dimension. If there is only one, that is the depth of the moment.
    fn channels(&self, from: &Rows) -> usize {
        match self.shape[..] {
            [_, .., last] => last,
            _ => from.depth,
        }
    }
}
