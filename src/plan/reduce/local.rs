//! The first stage: each tile reduces what it holds, with no exchange.

use super::output::Output;
use super::partials::Partials;
use super::patterns::Group;
use super::reduction::Reduction;
use super::store::{Held, Store};
use super::survey::Survey;
use super::vertices::StageWork;
use super::{ColumnOrder, ReduceCall, grain};
use crate::ipu::{WORD_BYTES, WORKERS};
use crate::layout::{Columns, Linear, Mapping, Run, Span, Split, push_span, ranges};
use crate::problem::Result;
use crate::program::{Decision, Graph, Kernel, Port, Role, StageKind, TileBuilder, TileTask};
use crate::words::{self, plural};
use std::rc::Rc;

/// Where a reduction writes its columns.
type Destination = dyn Fn(&mut TileBuilder, &Columns) -> Result<Vec<Span>>;

pub struct Local<'a> {
    pub request: &'a ReduceCall<'a>,
    pub survey: Rc<Survey>,
    pub order: Rc<ColumnOrder>,
}

impl Local<'_> {
    /// No column spans tiles, so this is the only stage.
    pub fn reduce_to_output(&self, graph: &mut Graph, given: Option<Output>) -> Result<Port> {
        let (request, tiles) = (self.request, &self.survey.holders);
        let (kernel, columns) = (request.kernel, request.matrix.columns);
        graph.begin_stage(
            StageKind::LocalToOutput,
            "Reduce on each tile",
            kernel.input,
            kernel.output,
        );
        let why = "Every column lies on a single tile, so each tile can finish its own outputs.";
        graph.decide(Decision::new(
            "One stage is enough when no column spans tiles",
            &[("columns", columns), ("tiles", tiles.len())],
            why,
        ));
        self.order.decision().into_iter().for_each(|decision| graph.decide(decision));

        let is_under_a_word = kernel.output.size() < WORD_BYTES && columns == tiles.len();
        let stays_on_tile = given.is_none() && !is_under_a_word;
        let output = if let Some(given) = given {
            given
        } else if is_under_a_word {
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
            let mapping = Mapping::linear(columns, graph.target.tiles, Linear::new(grain, 0));
            Output::mapped(graph, request, &self.order, &Rc::new(mapping))
        } else {
            let mapping = Rc::new(self.results_in_place(graph)?);
            Output::in_pieces(graph, request, &self.order, &mapping)
        };
        let port = output.port.clone();
        self.compute(
            graph,
            kernel,
            stays_on_tile,
            Box::new(move |builder, columns| output.spans(builder, columns)),
        )?;
        Ok(port)
    }

    /// Where the planner's columns lie if each tile keeps its results in the order of its reductions.
    fn results_in_place(&self, graph: &mut Graph) -> Result<Mapping> {
        let mut orders = Vec::<Columns>::new();
        for (done, holder) in self.survey.holders.iter().enumerate() {
            let columns: Columns = match holder.like.filter(|_| self.order.is_memory_order()) {
                Some(model) => orders[model]
                    .runs()
                    .iter()
                    .map(|run| self.survey.shifted(holder, run))
                    .collect(),
                None => {
                    let layout = self.order.renumber(self.survey.layout(holder.tile)?);
                    graph.progress.note(layout.pieces, done, self.survey.holders.len());
                    divide(&layout.groups, self.request.kernel)
                        .iter()
                        .flat_map(|group| group.columns.runs())
                        .cloned()
                        .collect()
                }
            };
            graph.budget.spend(columns.runs().len())?;
            orders.push(columns);
        }
        let mut runs = Vec::with_capacity(orders.iter().map(|columns| columns.runs().len()).sum());
        for (holder, columns) in self.survey.holders.iter().zip(orders) {
            let mut offset = 0;
            for run in columns.runs() {
                runs.push(Run { start: run.start, len: run.len(), tile: holder.tile, offset });
                offset += run.len();
            }
        }
        Ok(Mapping::from_runs(graph.target.tiles, runs))
    }

    fn compute(
        &self,
        graph: &mut Graph,
        kernel: Kernel,
        stays_on_tile: bool,
        destination: Box<Destination>,
    ) -> Result<()> {
        let (survey, order) = (self.survey.clone(), self.order.clone());
        let (input, scratch_type) = (self.request.input.var, self.request.in_vertex);
        let model = |place: usize| survey.holders[place].tile;
        let tasks = survey.holders.iter().map(|holder| TileTask {
            tile: holder.tile,
            like: holder.like.filter(|_| stays_on_tile && order.is_memory_order()).map(model),
        });
        let tasks: Vec<_> = tasks.collect();
        let place = move |builder: &mut TileBuilder| {
            let layout = order.renumber(survey.layout(builder.tile)?);
            let mut reductions = Vec::new();
            for group in divide(&layout.groups, kernel) {
                builder.budget.spend(group.patterns.len())?;
                reductions.push(Reduction::of_group(
                    destination(builder, &group.columns)?,
                    input,
                    &layout,
                    &group,
                ));
            }
            StageWork { kernel, scratch_type, reads_input: true }.place(builder, reductions)
        };
        graph.compute(&tasks, Box::new(place))
    }

    /// Each tile leaves one partial for each column of which it holds anything.
    pub fn reduce_to_partials(&self, graph: &mut Graph) -> Result<Partials> {
        let request = self.request;
        let kernel = Kernel::plain(request.kernel.op, request.kernel.input, request.in_vertex);
        graph.begin_stage(StageKind::Local, "Reduce on each tile", kernel.input, kernel.output);
        let var = graph.add_growing("partials", Role::Partials, kernel.output);
        let mut held = Vec::new();
        for holder in &self.survey.holders {
            let columns = ranges::merged(
                self.survey
                    .numbers(holder)
                    .flat_map(|numbers| self.order.places(numbers))
                    .collect(),
            );
            held.push(Held::allocate(graph, var, holder.tile, &columns)?);
        }
        let partials = Partials::new(
            graph,
            Store::new(var, held),
            kernel.op.on_partials(),
            request.in_vertex,
        )?;
        let store = partials.store.clone();
        let destination = move |builder: &mut TileBuilder, columns: &Columns| {
            let mut spans = Vec::new();
            for run in columns.runs() {
                store.for_each_span(builder.tile, run.clone(), &mut |span| {
                    push_span(&mut spans, span)
                });
            }
            Ok(spans)
        };
        self.compute(graph, kernel, true, Box::new(destination))?;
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
        self.order.decision().into_iter().for_each(|decision| graph.decide(decision));
        Ok(partials)
    }

    /// The input serves as it lies.
    pub fn input_as_partials(&self, graph: &mut Graph) -> Result<Partials> {
        let ReduceCall { input, kernel, .. } = self.request;
        let (mut held, shares) =
            (Vec::new(), Some(input.mapping.clone()).filter(|mapping| mapping.is_even()));
        self.survey.for_each_layout(graph, &mut |graph, tile, layout| {
            held.push(Held::of_input(
                graph,
                tile,
                &self.order.renumber(layout),
                shares.as_deref(),
            )?);
            Ok(())
        })?;
        let mut partials = Partials::new(
            graph,
            Store { shares, ..Store::new(input.var, held) },
            kernel.op,
            kernel.input,
        )?;
        let why = "No tile holds two values of a column, so there is nothing to reduce locally: the inputs are the partials.";
        partials.pending.push(Decision::new(
            "A local stage runs if any tile holds two values of one column",
            &[("inputs", input.elements()), ("partials", partials.count())],
            why,
        ));
        partials.pending.extend(self.order.decision());
        Ok(partials)
    }
}

/// Cuts groups by column, so that each is one simple reduction and the workers have shares.
fn divide(groups: &[Group], kernel: Kernel) -> Vec<Group> {
    let simple = groups.iter().flat_map(|group| {
        let uniform = group.patterns.iter().all(|pattern| pattern.inner == group.patterns[0].inner);
        let (parts, width) =
            if uniform { (1, group.columns.len()) } else { (group.columns.len(), 1) };
        (0..parts).map(move |part| group.part(part * width..(part + 1) * width))
    });
    // Three columns, and columns whose values lie together, have schemes of their own later.
    let (shared, mut divided): (Vec<_>, Vec<_>) =
        simple.partition(|group| group.patterns[0].inner == 1 && group.columns.len() != 3);
    let widths: Vec<_> = shared.iter().map(|group| group.columns.len()).collect();
    let split =
        Split::new(grain(kernel.input, kernel.op), WORKERS.saturating_sub(divided.len()).max(1))
            .at_least(1);
    divided.extend(
        split
            .items(&widths)
            .into_iter()
            .flatten()
            .map(|(group, places)| shared[group].part(places)),
    );
    divided
}
