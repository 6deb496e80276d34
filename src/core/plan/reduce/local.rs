//! The first stage: each tile reduces what it holds, with no exchange.

use super::output::Output;
use super::partials::Partials;
use super::patterns::ColumnGroup;
use super::reduction::Reduction;
use super::store::{Held, PartialsStore};
use super::survey::{Holder, Survey};
use super::vertices::StageWork;
use super::{ColumnOrder, ReduceCall, grain, workers};
use crate::core::ipu::WORD_BYTES;
use crate::core::layout::{Columns, Linear, Mapping, Span, Split, TileRun, ranges};
use crate::core::problem::Result;
use crate::core::program::{
    Depths, Graph, Kernel, Phase, Port, ReduceDecision, Spread, TileBuilder, TileTask, VariableName,
};
use crate::core::thresholds::PlannerOptions;
use std::borrow::Cow;
use std::rc::Rc;

pub struct Local<'a> {
    pub call: &'a ReduceCall,
    pub survey: Rc<Survey>,
    pub order: Rc<ColumnOrder>,
}

/// Where the stage writes its results.
enum Destination {
    Partials(PartialsStore),
    Output(Output),
}

impl Local<'_> {
    /// No column spans tiles, so this is the only stage.
    pub fn reduce_to_output(&self, graph: &mut Graph, given: Option<Output>) -> Result<Port> {
        let ReduceCall { kernel, ref matrix, .. } = *self.call;
        graph.begin_stage(Phase::LocalToOutput, kernel.input, kernel.output);
        let before = Spread::exactly(matrix.rows);
        graph.record_depths(Depths { before, after: Spread::exactly(1) });
        let tiles = self.survey.holders.len();
        graph.decide(ReduceDecision::SingleStage { columns: matrix.columns, tiles });
        if let Some(renumbering) = self.order.decision() {
            graph.decide(renumbering);
        }

        let output = match given {
            Some(given) => given,
            None => self.create_output(graph)?,
        };
        let port = output.port.clone();
        self.compute(graph, kernel, Destination::Output(output))?;
        Ok(port)
    }

    /// Results stay where they are made, unless that would leave each tile less than a word.
    fn create_output(&self, graph: &mut Graph) -> Result<Output> {
        let element = self.call.kernel.output;
        let columns = self.call.matrix.columns;
        if element.size() < WORD_BYTES && columns == self.survey.holders.len() {
            let grain = WORD_BYTES / element.size();
            graph.decide(ReduceDecision::PackOutputs { columns, element, grain });
            let mapping = Mapping::linear(columns, graph.target.tiles, Linear::new(grain, 0));
            return Ok(Output::mapped(graph, self.call, &self.order, &Rc::new(mapping)));
        }
        let mapping = Rc::new(self.results_in_place(graph)?);
        Ok(Output::in_place(graph, self.call, &self.order, &mapping))
    }

    /// Where the columns lie if each tile keeps its results in the order of its reductions.
    fn results_in_place(&self, graph: &mut Graph) -> Result<Mapping> {
        let holders = &self.survey.holders;
        let mut columns_by_holder = Vec::<Columns>::new();
        for (done, holder) in holders.iter().enumerate() {
            let columns: Columns = if let Some(model) = self.model_for(holder) {
                let models = columns_by_holder[model].runs();
                models.iter().map(|run| self.survey.shifted(holder, run)).collect()
            } else {
                let layout = self.order.renumber(self.survey.layout(holder.tile)?);
                graph.progress.note(layout.entries, done, holders.len());
                let groups = cut_by_column(
                    &layout.groups,
                    self.call.kernel,
                    self.call.peers.workers,
                    graph.planner,
                );
                groups.iter().flat_map(|group| group.columns.runs()).cloned().collect()
            };
            graph.usage.spend_ranges(columns.runs().len())?;
            columns_by_holder.push(columns);
        }

        let run_count = columns_by_holder.iter().map(|columns| columns.runs().len()).sum();
        let mut runs = Vec::with_capacity(run_count);
        for (holder, columns) in holders.iter().zip(columns_by_holder) {
            let mut offset = 0;
            for run in columns.runs() {
                runs.push(TileRun { start: run.start, len: run.len(), tile: holder.tile, offset });
                offset += run.len();
            }
        }
        Ok(Mapping::from_runs(graph.target.tiles, runs))
    }

    /// An earlier tile whose groups are cut as this one's are. There is none if columns are renumbered.
    fn model_for(&self, holder: &Holder) -> Option<usize> {
        if self.order.is_memory_order() { holder.like } else { None }
    }

    /// Each tile leaves one partial for each column of which it holds anything.
    pub fn reduce_to_partials(&self, graph: &mut Graph) -> Result<Partials> {
        let call = self.call;
        let kernel = Kernel::plain(call.kernel.op, call.kernel.input, call.in_vertex);
        graph.begin_stage(Phase::Local, kernel.input, kernel.output);
        let var = graph.add_growing(VariableName::Partials, kernel.output);
        let mut held = Vec::new();
        for holder in &self.survey.holders {
            let places = self.survey.numbers(holder).flat_map(|run| self.order.places(run));
            held.push(Held::allocate(graph, var, holder.tile, &ranges::merged(places.collect()))?);
        }
        let store = PartialsStore::new(var, held);
        let partials = Partials::new(graph, store.clone(), kernel.op.on_partials(), kernel.output)?;

        let before = Spread::exactly(call.matrix.rows);
        graph.record_depths(Depths { before, after: partials.column_runs.depths });
        let inputs = call.input.elements();
        graph.decide(ReduceDecision::LocalStage { inputs, partials: partials.count() });
        if let Some(renumbering) = self.order.decision() {
            graph.decide(renumbering);
        }
        self.compute(graph, kernel, Destination::Partials(store))?;
        Ok(partials)
    }

    /// Treats the input itself as the partials, because no tile holds two values of one column.
    pub fn input_as_partials(&self, graph: &mut Graph) -> Result<Partials> {
        let ReduceCall { input, kernel, .. } = self.call;
        // The spans of regions count by address, which their mapping does not.
        let counts_by_rule = input.mapping.is_even() && input.regions.is_none();
        let shard_mapping = counts_by_rule.then(|| input.mapping.clone());
        let mut held = Vec::new();
        self.survey.for_each_layout(graph, &mut |graph, tile, layout| {
            let layout = self.order.renumber(layout);
            held.push(Held::of_input(graph, tile, &layout, shard_mapping.as_deref())?);
            Ok(())
        })?;
        let store = PartialsStore { shard_mapping, ..PartialsStore::new(input.var, held) };
        let mut partials = Partials::new(graph, store, kernel.op, kernel.input)?;
        partials.pending.push(ReduceDecision::InputsArePartials { inputs: input.elements() });
        partials.pending.extend(self.order.decision());
        Ok(partials)
    }

    fn compute(&self, graph: &mut Graph, kernel: Kernel, destination: Destination) -> Result<()> {
        let holders = &self.survey.holders;
        let mut tasks = TileTask::all(holders.iter().map(|holder| holder.tile));
        if destination.stays_on_tile() {
            for (task, holder) in tasks.iter_mut().zip(holders) {
                task.like = self.model_for(holder).map(|model| holders[model].tile);
            }
        }
        self.survey
            .foresee_visits(graph, tasks.iter().filter(|task| task.like.is_none()).count())?;

        let workers = self.call.peers.workers;
        let planner = graph.planner;
        let work =
            StageWork { kernel, scratch_type: self.call.in_vertex, reads_input: true, workers };
        let input = self.call.input.var;
        let survey = self.survey.clone();
        let order = self.order.clone();
        let place = move |builder: &mut TileBuilder| {
            let layout = order.renumber(survey.layout(builder.tile)?);
            let mut reductions = Vec::new();
            for group in cut_by_column(&layout.groups, kernel, workers, planner) {
                builder.budget.spend(group.patterns.len())?;
                let output = destination.spans(builder, &group.columns)?;
                reductions.push(Reduction::of_group(output, input, &layout, &group));
            }
            workers::divide(&work, builder, reductions)
        };
        graph.compute(&tasks, Box::new(place))
    }
}

impl Destination {
    fn stays_on_tile(&self) -> bool {
        match self {
            Self::Partials(_) => true,
            Self::Output(output) => output.is_in_place(),
        }
    }

    fn spans(&self, builder: &mut TileBuilder, columns: &Columns) -> Result<Vec<Span>> {
        match self {
            Self::Partials(store) => Ok(store.spans(builder.tile, columns.runs())),
            Self::Output(output) => output.spans(builder, columns.runs()),
        }
    }
}

/// Cuts groups by column, so that each is one simple reduction and every worker can have one.
fn cut_by_column(
    groups: &[ColumnGroup],
    kernel: Kernel,
    workers: usize,
    planner: PlannerOptions,
) -> Vec<Cow<'_, ColumnGroup>> {
    let mut finished = Vec::new();
    let mut to_split = Vec::new();
    for group in groups {
        let is_simple = group.patterns.iter().all(|each| each.inner == group.patterns[0].inner);
        let width = if is_simple { group.columns.len() } else { 1 };
        // Three columns, and columns whose values lie together, have schemes of their own later.
        let has_own_scheme = group.patterns[0].inner > 1 || width == 3;
        let list = if has_own_scheme { &mut finished } else { &mut to_split };
        if is_simple {
            list.push(Cow::Borrowed(group));
        } else {
            let columns = 0..group.columns.len();
            list.extend(columns.map(|column| Cow::Owned(group.part(column..column + 1))));
        }
    }

    let free_workers = workers.saturating_sub(finished.len()).max(1);
    let by_worker = Split::new(grain(planner, kernel.input, kernel.op), free_workers).at_least(1);
    let widths: Vec<_> = to_split.iter().map(|group| group.columns.len()).collect();
    for (group, chunk) in by_worker.items(&widths).into_iter().flatten() {
        let is_whole = chunk.len() == widths[group];
        let group = &to_split[group];
        finished.push(if is_whole { group.clone() } else { Cow::Owned(group.part(chunk)) });
    }
    finished
}
