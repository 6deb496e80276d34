//! `poplin::multiStageGroupedReduce`: sums a convolution's partials down their first dimension,
//! on the tiles that made them.

mod depths;
mod vertex;

pub use depths::{DepthPlan, THREE_STAGE_DEPTH, TWO_STAGE_DEPTH, depth_plan, stage_count};

use crate::ipu::{ElementType, Op, Tile};
use crate::layout::{IndexMap, Linear, Mapping, Matrix, Span, Split, VarId, even_cut, push_span, ranges, shape};
use crate::order::sort_by_number;
use crate::problem::Result;
use crate::program::{Decision, Goal, Graph, Job, Kernel, Placed, Port, Program, Role, StageKind, Vertex, VertexKind};
use crate::scenario::ConvReduce;
use crate::words::{self, count};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// Columns whose original partials lie on the same tiles. Every stage shares a group among those tiles.
struct Group {
    /// In the convolution's order.
    tiles: Vec<Tile>,
    columns: Vec<Range<usize>>,
}

/// A matrix of partials, row-major once seen through `to_stored`.
struct Rows {
    var: VarId,
    to_stored: IndexMap,
    depth: usize,
}

struct Planner<'a> {
    graph: Graph,
    scenario: &'a ConvReduce,
    columns: usize,
    groups: Vec<Group>,
    /// The last original row of which each tile holds anything.
    last_row: Vec<usize>,
}

pub fn plan(mut graph: Graph, scenario: &ConvReduce) -> Result<Program> {
    let input = super::add_input(&mut graph, "partials", &scenario.partials)?;
    let (depth, output_shape) = (input.shape[0], input.shape[1..].to_vec());
    let mut planner = Planner {
        last_row: vec![0; graph.target.tiles],
        graph,
        scenario,
        columns: shape::elements(&output_shape),
        groups: Vec::new(),
    };
    let output = if depth == 0 {
        planner.fill_with_zeros()
    } else {
        planner.find_groups(&input)?;
        let depths = depth_plan(depth, stage_count(depth, scenario.multi_stage())).depths;
        let mut rows = Rows { var: input.var, to_stored: input.view.to_stored.clone(), depth };
        for &next in &depths {
            rows = planner.stage(&rows, next, scenario.partials.element, &depths)?;
        }
        planner.stage(&rows, 1, scenario.output_type(), &depths)?.var
    };
    let output = Port::plain(output, output_shape, planner.graph.mapping(output).clone());
    let goal = Goal::Reduction {
        matrix: Matrix::new(&input.shape, &[0], &input.view),
        op: Op::Add,
        scale: None,
        update: false,
    };
    planner.graph.lower(goal, vec![input], vec![output])
}

impl Planner<'_> {
    fn fill_with_zeros(&mut self) -> VarId {
        let (graph, kernel) =
            (&mut self.graph, Kernel::plain(Op::Add, self.scenario.partials.element, self.scenario.output_type()));
        graph.begin_stage(StageKind::Fill, "Fill the output", kernel.input, kernel.output);
        graph.decide(Decision::new(
            "An empty sum is zero",
            &[("depth", 0)],
            "There are no partials, so each output is zero.",
        ));
        graph.caveat("no depth", || "PopLibs 3.4 needs a depth of at least 1, and fails an assertion on a depth of 0. This plan writes zeros.".into());
        let mapping = Rc::new(Mapping::linear(self.columns, graph.target.tiles, Linear::for_type(kernel.output)));
        let var = graph.add_mapped("output", Role::Output, kernel.output, mapping.clone());
        let fill = |run: &crate::layout::Run| {
            Vertex::elementwise(run.tile, VertexKind::Fill, kernel, Vec::new(), vec![Span::new(var, run.range())])
        };
        graph.compute(mapping.runs().iter().map(|run| Placed { vertex: fill(run), gather: false }).collect());
        var
    }

    fn find_groups(&mut self, input: &Port) -> Result<()> {
        let (tiles, width) = (self.graph.target.tiles, self.columns);
        let mut held = vec![Vec::new(); tiles];
        for run in input.mapping.runs() {
            for seen in input.view.to_seen.runs(run.range()) {
                self.graph.budget.spend(1)?;
                let (tile, first) = (run.tile.index(), seen.start % width);
                self.last_row[tile] = self.last_row[tile].max((seen.end - 1) / width);
                let end = first + seen.len().min(width);
                held[tile].extend([first..end.min(width), 0..end.saturating_sub(width)]);
            }
        }
        let start = self.scenario.start_tile;
        let rank = |tile: &Tile| if self.scenario.descending { 2 * tiles - start - tile.index() } else { tiles + tile.index() - start } % tiles;
        let held = self
            .graph
            .target
            .each_tile()
            .zip(held)
            .flat_map(|(tile, own)| ranges::merged(own).into_iter().map(move |run| (tile, run)));
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (columns, tiles) in ranges::coverage(held) {
            self.graph.budget.spend(tiles.len())?;
            groups.entry(tiles).or_default().push(columns);
        }
        self.groups = groups.into_iter().map(|(tiles, columns)| Group { tiles, columns }).collect();
        self.groups.iter_mut().for_each(|group| sort_by_number(&mut group.tiles, |tile| rank(tile) as u64));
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
            _ => format!("A depth of {} is at least {THREE_STAGE_DEPTH}, so it gets three stages", count(depth)),
        };
        let names = ["messages a tile in one stage", "in two", "in three"];
        self.graph.decide(Decision {
            rule: "Use two stages from depth 16 and three from 125, to cut the messages that each tile receives",
            figures: [("depth", depth as f64)].into_iter().chain(names.into_iter().zip(messages)).collect(),
            outcome: format!("{why} ({route}): about {} messages a tile.", words::value(messages[depths.len()], 3)),
        });
    }

    /// The columns that each tile makes of one output row.
    fn share_row(&self, row: usize, depth: usize, grain: usize) -> BTreeMap<Tile, Vec<Range<usize>>> {
        let mut shares = BTreeMap::<_, Vec<_>>::new();
        for Group { tiles, columns } in &self.groups {
            let first = even_cut(tiles.len(), row, depth);
            let tiles = &tiles[first..even_cut(tiles.len(), row + 1, depth).max(first + 1)];
            for (&tile, part) in tiles.iter().zip(Split::new(grain, tiles.len()).regions(columns)) {
                shares.entry(tile).or_default().extend(part);
            }
        }
        shares
    }

    fn stage(&mut self, from: &Rows, depth: usize, element: ElementType, depths: &[usize]) -> Result<Rows> {
        let kernel = Kernel::plain(Op::Add, self.graph.element(from.var), element);
        self.graph.begin_stage(
            StageKind::ConvSum,
            format!("Sum depth {} → {}", count(from.depth), count(depth)),
            kernel.input,
            element,
        );
        self.explain(depths);
        let channels = self
            .scenario
            .partials
            .shape
            .last()
            .map_or(1, |&last| if self.scenario.partials.shape.len() == 1 { from.depth } else { last });
        let grain = channels.max(1).next_multiple_of(element.vector_width());
        let why = format!("Columns are shared out in grains of {grain}, among the tiles that made their partials.");
        self.graph.decide(Decision::new(
            "The grain is the channel group, rounded up to whole vectors",
            &[("rows in", from.depth), ("rows out", depth), ("grain", grain), ("groups of tiles", self.groups.len())],
            why,
        ));

        self.graph.budget.spend(depth.saturating_mul(self.groups.len()))?;
        let shares: Vec<_> = (0..depth).map(|row| self.share_row(row, depth, grain)).collect();
        let placed =
            |row: usize, columns: &Range<usize>| row * self.columns + columns.start..row * self.columns + columns.end;
        let runs = shares.iter().enumerate().flat_map(|(row, shares)| {
            shares.iter().flat_map(move |(&tile, own)| own.iter().map(move |columns| (placed(row, columns), tile)))
        });
        let name = if self.graph.stage_count() > depths.len() {
            "output".to_owned()
        } else {
            format!("partials {}", self.graph.stage_count())
        };
        let var = self.graph.add_mapped(
            name,
            Role::Partials,
            element,
            Rc::new(Mapping::from_ranges(self.graph.target.tiles, runs)),
        );

        let mut vertices = Vec::new();
        for (row, shares) in shares.iter().enumerate() {
            let rows = even_cut(from.depth, row, depth)..even_cut(from.depth, row + 1, depth);
            for (&tile, own) in shares {
                let (height, width) = (rows.len(), ranges::total(own));
                let (kind, slow) =
                    vertex::choose(self.graph.target.chip, kernel.input, height, width, self.scenario.fast_reduce);
                note_limits(&mut self.graph, tile, height, width);
                // These variants start from the row that PopLibs expects to find on the tile.
                let initial =
                    rows.start + if kind == VertexKind::ConvGeneral { 0 } else { self.last_row[tile.index()] % height };
                let mut inputs = Vec::new();
                for row in [initial].into_iter().chain(rows.clone().filter(|&row| row != initial)) {
                    for stored in own.iter().flat_map(|columns| from.to_stored.runs(placed(row, columns))) {
                        self.graph.budget.spend(1)?;
                        push_span(&mut inputs, Span::new(from.var, stored));
                    }
                }
                let jobs = vec![Job {
                    inputs,
                    outputs: own.iter().map(|columns| Span::new(var, placed(row, columns))).collect(),
                    inner: 1,
                }];
                let vertex =
                    Vertex { tile, kind, kernel, jobs, estimate: vertex::estimate(kind, kernel, height, width), slow };
                vertices.push(Placed { vertex, gather: height > 1 && own.len() > 1 });
            }
        }
        self.graph.compute(vertices);
        Ok(Rows { var, to_stored: IndexMap::new([(depth * self.columns, 1)]), depth })
    }
}

fn note_limits(graph: &mut Graph, tile: Tile, rows: usize, columns: usize) {
    let repeats = graph.target.chip.largest_count();
    if rows > repeats {
        let text = || {
            format!(
                "On {tile}, one vertex adds {} rows, past the hardware's repeat count of {}. PopLibs 3.4 notices but never raises its error. This plan adds them all.",
                count(rows),
                count(repeats)
            )
        };
        graph.caveat("repeat count", text);
    }
    if rows > 1 && columns > u16::MAX.into() {
        let text = || {
            format!(
                "On {tile}, one vertex has {} elements, past the 65,535 that its 16-bit field holds. PopLibs 3.4 neither checks nor splits it. This plan adds them all.",
                count(columns)
            )
        };
        graph.caveat("element count", text);
    }
}
