//! `poplin::multiStageGroupedReduce`: sums a convolution's partials down their first dimension,
//! on the tiles that made them.

mod depths;
mod sums;
mod vertex;

pub use depths::{DepthPlan, THREE_STAGE_DEPTH, TWO_STAGE_DEPTH, depth_plan, stage_count};

use crate::ipu::{ElementType, Op, Tile};
use crate::layout::{
    IndexMap, Linear, Mapping, Matrix, Regions, Span, Split, VarId, even_cut, ranges, shape,
};
use crate::problem::Result;
use crate::program::{
    Decision, Fold, Goal, Graph, Kernel, Placed, Port, Program, Role, StageKind, TileBuilder,
    TileTask, Vertex, VertexKind,
};
use crate::scenario::ConvReduce;
use crate::words::{self, count};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use sums::Sums;

/// Columns whose original partials lie on the same tiles. Every stage shares a group among those tiles.
struct Group {
    /// In the convolution's order.
    tiles: Vec<Tile>,
    columns: Vec<Range<usize>>,
}

/// A matrix of partials, row-major once seen through `to_stored`.
#[derive(Clone)]
struct Rows {
    var: VarId,
    mapping: Rc<Mapping>,
    to_stored: IndexMap,
    depth: usize,
}

struct Planner<'a> {
    graph: Graph<'a>,
    scenario: &'a ConvReduce,
    columns: usize,
    groups: Vec<Group>,
    /// The last original row of which each tile holds anything.
    last_row: Vec<usize>,
}

pub fn plan<'a>(mut graph: Graph<'a>, scenario: &'a ConvReduce) -> Result<Program> {
    let input = super::add_input(&mut graph, "partials", &scenario.partials)?;
    let (depth, output_shape) = (input.shape[0], input.shape[1..].to_vec());
    let mut planner = Planner {
        last_row: vec![0; graph.target.tiles],
        graph,
        scenario,
        columns: shape::elements(&output_shape),
        groups: Vec::new(),
    };
    let (var, mapping) = if depth == 0 {
        planner.fill_with_zeros()?
    } else {
        planner.find_groups(&input)?;
        let depths = depth_plan(depth, stage_count(depth, scenario.multi_stage())).depths;
        let mut rows = Rows {
            var: input.var,
            mapping: input.mapping.clone(),
            to_stored: input.view.to_stored.clone(),
            depth,
        };
        for &next in &depths {
            rows = planner.stage(&rows, next, scenario.partials.element, &depths)?;
        }
        let Rows { var, mapping, .. } = planner.stage(&rows, 1, scenario.output_type(), &depths)?;
        (var, mapping)
    };
    let output = Port::plain(var, output_shape, mapping);
    let goal = Goal::Fold(Fold {
        matrix: Matrix::new(&input.shape, &[0], &input.view),
        op: Op::Add,
        scale: None,
        update: false,
    });
    Ok(planner.graph.finish(goal, vec![input], vec![output]))
}

impl Planner<'_> {
    fn fill_with_zeros(&mut self) -> Result<(VarId, Rc<Mapping>)> {
        let (graph, kernel) = (
            &mut self.graph,
            Kernel::plain(Op::Add, self.scenario.partials.element, self.scenario.output_type()),
        );
        graph.begin_stage(StageKind::Fill, "Fill the output", kernel.input, kernel.output);
        graph.decide(Decision::new(
            "An empty sum is zero",
            &[("depth", 0)],
            "There are no partials, so each output is zero.",
        ));
        graph.caveats.note("no depth", || "PopLibs 3.4 needs a depth of at least 1, and fails an assertion on a depth of 0. This plan writes zeros.".into());
        let mapping = Rc::new(Mapping::linear(
            self.columns,
            graph.target.tiles,
            Linear::for_type(kernel.output),
        ));
        let var = graph.add_mapped("output", Role::Output, kernel.output, mapping.clone());
        let regions = Regions::of(&mapping);
        let tasks = TileTask::all(regions.tiles());
        let place = move |builder: &mut TileBuilder| {
            let outputs = regions.on(builder.tile).map(|run| Span::new(var, run)).collect();
            let vertex =
                Vertex::elementwise(builder.tile, VertexKind::Fill, kernel, Vec::new(), outputs);
            builder.place(0, Placed { vertex, gather: false })
        };
        graph.compute(&tasks, Box::new(place))?;
        Ok((var, mapping))
    }

    fn find_groups(&mut self, input: &Port) -> Result<()> {
        let (tiles, width, regions) =
            (self.graph.target.tiles, self.columns, Regions::of(&input.mapping));
        let (mut held, holders) = (Vec::new(), input.mapping.tiles_used());
        for tile in self.graph.target.each_tile() {
            let (mut own, mut allowance) = (Vec::new(), self.graph.budget.for_one_tile());
            for seen in regions.on(tile).flat_map(|run| input.view.to_seen.runs(run)) {
                allowance.spend(1)?;
                let (last_row, first) = (&mut self.last_row[tile.index()], seen.start % width);
                *last_row = (*last_row).max((seen.end - 1) / width);
                let end = first + seen.len().min(width);
                ranges::push(&mut own, first..end.min(width));
                ranges::push(&mut own, 0..end.saturating_sub(width));
            }
            let mut own = ranges::merged(own);
            own.shrink_to_fit();
            // Under an even mapping the first tile shows what all will need.
            if input.mapping.is_even() && held.is_empty() {
                self.graph.budget.foresee(own.len().saturating_mul(holders))?;
            }
            self.graph.budget.spend(own.len())?;
            let pieces = allowance.spent();
            // Every tile is likely to have as many pieces, and the first stage has a span for each.
            self.graph.budget.afford(pieces.saturating_mul(2 * holders))?;
            self.graph.progress.note(pieces, tile.index(), tiles);
            held.push(own);
        }
        let start = self.scenario.start_tile;
        let rank = |tile: &Tile| if self.scenario.descending { 2 * tiles - start - tile.index() } else { tiles + tile.index() - start } % tiles;
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (columns, tiles) in ranges::coverage(&held) {
            self.graph
                .budget
                .spend(1 + if groups.contains_key(&tiles) { 0 } else { tiles.len() / 4 })?;
            groups.entry(tiles).or_default().push(columns);
        }
        self.groups = groups.into_iter().map(|(tiles, columns)| Group { tiles, columns }).collect();
        self.groups.iter_mut().for_each(|group| group.tiles.sort_by_key(|tile| rank(tile)));
        self.groups.sort_by_cached_key(|group| group.tiles.iter().map(rank).collect::<Vec<_>>());
        Ok(())
    }

    fn explain(&mut self, depths: &[usize]) {
        let depth = self.scenario.partials.shape[0];
        let messages = [1, 2, 3].map(|stages| f64::from(depth_plan(depth, stages).messages));
        let route = words::join([depth].iter().chain(depths).chain(&[1]).map(count), " → ");
        let why = match depths.len() {
            _ if !self.scenario.multi_stage() => "Multi-stage reduction is switched off".to_owned(),
            0 => format!("A depth of {depth} is under {TWO_STAGE_DEPTH}, so it gets one stage"),
            1 => format!(
                "A depth of {depth} is from {TWO_STAGE_DEPTH} to {}, so it gets two stages",
                THREE_STAGE_DEPTH - 1
            ),
            _ => format!(
                "A depth of {} is at least {THREE_STAGE_DEPTH}, so it gets three stages",
                count(depth)
            ),
        };
        let names = ["messages a tile in one stage", "in two", "in three"];
        self.graph.decide(Decision {
            rule: "Use two stages from depth 16 and three from 125, to cut the messages that each tile receives",
            figures: [("depth", depth as f64)].into_iter().chain(names.into_iter().zip(messages)).collect(),
            outcome: format!("{why} ({route}): about {} messages a tile.", words::value(messages[depths.len()], 3)),
        });
    }

    /// For each tile, the ranges that it makes of the stage's result, row by row.
    fn share_rows(&mut self, depth: usize, grain: usize) -> Result<Vec<Vec<Range<usize>>>> {
        let mut shares = vec![Vec::new(); self.graph.target.tiles];
        for row in 0..depth {
            for Group { tiles, columns } in &self.groups {
                let first = even_cut(tiles.len(), row, depth);
                let tiles = &tiles[first..even_cut(tiles.len(), row + 1, depth).max(first + 1)];
                for (tile, part) in
                    tiles.iter().zip(Split::new(grain, tiles.len()).regions(columns))
                {
                    self.graph.budget.spend(part.len())?;
                    let start = row * self.columns;
                    shares[tile.index()]
                        .extend(part.iter().map(|own| start + own.start..start + own.end));
                }
            }
        }
        Ok(shares)
    }

    fn stage(
        &mut self,
        from: &Rows,
        depth: usize,
        element: ElementType,
        depths: &[usize],
    ) -> Result<Rows> {
        let kernel = Kernel::plain(Op::Add, self.graph.element(from.var), element);
        self.graph.begin_stage(
            StageKind::ConvSum,
            format!("Sum depth {} → {}", count(from.depth), count(depth)),
            kernel.input,
            element,
        );
        self.explain(depths);
        let channels = self.scenario.partials.shape.last().map_or(1, |&last| {
            if self.scenario.partials.shape.len() == 1 { from.depth } else { last }
        });
        let grain = channels.max(1).next_multiple_of(element.vector_width());
        let why = format!(
            "Columns are shared out in grains of {grain}, among the tiles that made their partials."
        );
        self.graph.decide(Decision::new(
            "The grain is the channel group, rounded up to whole vectors",
            &[
                ("rows in", from.depth),
                ("rows out", depth),
                ("grain", grain),
                ("groups of tiles", self.groups.len()),
            ],
            why,
        ));

        let shares = self.share_rows(depth, grain)?;
        let owned = self.graph.target.each_tile().zip(&shares);
        let tasks =
            TileTask::all(owned.clone().filter(|(_, own)| !own.is_empty()).map(|(tile, _)| tile));
        let runs = owned.flat_map(|(tile, own)| own.iter().map(move |range| (range.clone(), tile)));
        let mapping = Rc::new(Mapping::from_ranges(self.graph.target.tiles, runs));
        let name = if self.graph.stage_count() > depths.len() {
            "output".to_owned()
        } else {
            format!("partials {}", self.graph.stage_count())
        };
        let var = self.graph.add_mapped(name, Role::Partials, element, mapping.clone());
        let to =
            Rows { var, mapping, to_stored: IndexMap::new([(depth * self.columns, 1)]), depth };
        let (columns, fast_reduce, last_row) =
            (self.columns, self.scenario.fast_reduce, self.last_row.clone());
        let sums =
            Sums { from: from.clone(), to: to.clone(), columns, kernel, fast_reduce, last_row };
        self.graph.compute(
            &tasks,
            Box::new(move |builder| sums.place(builder, &shares[builder.tile.index()])),
        )?;
        Ok(to)
    }
}
