//! `popops::reduce`: the input is a matrix, and each column is reduced to one value.
//!
//! `patterns` finds how columns lie in a tile's memory, `survey` in every tile's, and
//! `column_order` renumbers them. `local` reduces within tiles, `intermediate` exchanges into fewer
//! `partials`, and `last` makes the output. In every stage, `workers` divides a tile's reductions
//! and `vertices` picks the code that runs them.

mod as_called;
mod chains;
mod column_order;
mod column_runs;
mod estimate;
mod intermediate;
mod last;
mod likeness;
mod local;
mod output;
mod partials;
mod patterns;
mod reduction;
mod regroup;
mod store;
mod survey;
mod trivial;
mod vertex_kind;
mod vertices;
mod workers;

pub use output::GivenOutput;
pub use regroup::regrouped;

use super::Operand;
use super::spread::spread;
use crate::core::ipu::{ElementType, Op, WORKERS};
use crate::core::layout::{Linear, Mapping, Matrix, TensorLayout};
use crate::core::problem::Result;
use crate::core::program::{Fold, Goal, Graph, Kernel, Mean, Port, ReduceDecision, Routine};
use crate::core::scenario::{AccumTypes, MappingKind, MappingSpec, Reduce, ReduceOp};
use crate::core::thresholds::{PlannerOptions, Threshold};
use column_order::ColumnOrder;
use local::Local;
use output::Output;
use std::rc::Rc;
use survey::Survey;

/// A reduction as the caller asks for it.
#[derive(Clone, Copy)]
pub struct ReduceRequest<'a> {
    pub settings: &'a Reduce,
    pub input: &'a Operand,
    pub accum: AccumTypes,
}

impl<'a> ReduceRequest<'a> {
    /// `operands` are those of the reduction's call.
    pub fn new(settings: &'a Reduce, accum: AccumTypes, operands: &'a [Operand]) -> Self {
        Self { settings, input: &operands[settings.input.0], accum }
    }

    pub fn output_mapping(&self, graph: &mut Graph, spec: &MappingSpec) -> Result<Mapping> {
        let mapping = if spec.kind == MappingKind::Spread {
            let Linear { grain, offset, .. } = spec.linear(self.output_type());
            spread(graph, &self.input.layout, &self.matrix(), grain, offset)
        } else {
            spec.build(&self.output_shape(), self.output_type(), graph.target.tiles)
        };
        mapping.map_err(|problem| problem.under("output_mapping"))
    }

    pub fn reduced_dims(&self) -> Vec<usize> {
        self.settings.reduced_dims(&self.input.layout.shape)
    }

    pub fn matrix(&self) -> Matrix {
        Matrix::new(&self.input.layout.shape, &self.reduced_dims(), &self.input.layout.view)
    }

    pub fn output_shape(&self) -> Vec<usize> {
        self.settings.output_shape(&self.input.layout.shape)
    }

    pub fn output_type(&self) -> ElementType {
        self.settings.output_type(self.input.element)
    }

    pub fn planned_scale(&self) -> Option<f64> {
        self.settings.planned_scale(&self.input.layout.shape)
    }
}

pub fn plan(graph: &mut Graph, request: ReduceRequest, input: Port) -> Result<Routine> {
    let call =
        ReduceCall::new(&[request], input, request.matrix(), request.output_shape(), Peers::ALONE);
    let call = ReduceCall { called_shape: as_called::output_shape(&request), ..call };
    let given = add_given_output(graph, request)?;
    match as_called::Shuffled::of(&request) {
        Some(shuffled) => shuffled.plan(graph, call),
        None => plan_call(graph, call, given.map(|port| GivenOutput { port, to_spans: None })),
    }
}

/// Plans a reduction whose input, and any output that is given, have been declared.
pub fn plan_call(
    graph: &mut Graph,
    call: ReduceCall,
    given: Option<GivenOutput>,
) -> Result<Routine> {
    let output = if call.matrix.rows < 2 {
        trivial::plan(graph, &call, given.map(|given| given.port))?
    } else {
        reduce(graph, &call, given)?
    };
    Ok(finish(graph, call, output))
}

fn finish(graph: &mut Graph, call: ReduceCall, output: Port) -> Routine {
    let Kernel { op, scale, update, .. } = call.kernel;
    let mut inputs = vec![call.input];
    if update {
        inputs.push(output.clone());
    }
    let goal =
        Goal::Fold(Box::new(Fold { matrix: call.matrix, op, scale, mean: call.mean, update }));
    graph.finish(goal, inputs, vec![output])
}

/// What the caller asked for, with the types settled.
pub struct ReduceCall {
    input: Port,
    /// The layout of the input, or of each tensor that was joined to make it.
    tensors: Vec<Rc<TensorLayout>>,
    pub matrix: Matrix,
    output_shape: Vec<usize>,
    /// The output's shape as PopLibs sees it, which is hashed to choose each stage's first tile.
    called_shape: Vec<usize>,
    /// The caller's operation, from the input's type to the output's.
    kernel: Kernel,
    mean: Option<Mean>,
    /// The type of the local stage's partials, and of what workers leave.
    in_vertex: ElementType,
    /// The type of a middle stage's partials.
    inter_tile: ElementType,
    peers: Peers,
}

/// A reduction's place among those that are planned together.
#[derive(Clone, Copy)]
pub struct Peers {
    /// The reduction's number, from 0, which is hashed to choose each stage's first tile.
    pub index: usize,
    /// How many workers each tile's work is divided for.
    pub workers: usize,
}

impl Peers {
    const ALONE: Self = Self { index: 0, workers: WORKERS };
}

impl ReduceCall {
    /// `members` are one reduction, or several that merge.
    pub fn new(
        members: &[ReduceRequest],
        input: Port,
        matrix: Matrix,
        output_shape: Vec<usize>,
        peers: Peers,
    ) -> Self {
        let first = members[0];
        let kernel = Kernel {
            op: first.settings.op.planned(),
            input: first.input.element,
            output: first.output_type(),
            scale: first.planned_scale().map(|scale| scale as f32),
            update: first.settings.update,
        };
        // A mean may merge with a sum that the caller has scaled likewise.
        let is_like_mean = |other: &ReduceRequest| {
            other.settings.op == ReduceOp::Mean && other.settings.scale == first.settings.scale
        };
        let mean = Mean { scale: first.settings.scale.map(|scale| scale as f32) };
        let tensors = match members {
            [_] => vec![input.layout.clone()],
            several => several.iter().map(|member| member.input.layout.clone()).collect(),
        };
        Self {
            input,
            tensors,
            matrix,
            called_shape: output_shape.clone(),
            output_shape,
            kernel,
            mean: members.iter().all(is_like_mean).then_some(mean),
            in_vertex: partials_type(first.accum.in_vertex, kernel),
            inter_tile: partials_type(first.accum.inter_tile, kernel),
            peers,
        }
    }

    /// Whichever stage comes first reads the input, and leaves results or partials. If PopLibs has
    /// no vertex for any of those, that is known without a look at the tiles.
    fn require_first_vertex(&self) -> Result<()> {
        let can_leave = |output| vertex_kind::exists(Kernel { output, ..self.kernel });
        if can_leave(self.in_vertex) || can_leave(self.inter_tile) {
            return Ok(());
        }
        vertices::require_vertex(self.kernel)
    }

    /// Makes spans of the input count along its memory, and returns its mapping counted that way.
    /// A whole variable is already, but regions must go by address.
    fn count_along_memory(&self, graph: &mut Graph) -> Rc<Mapping> {
        let Some(regions) = &self.input.regions else { return self.input.mapping.clone() };
        let mapping = Rc::new(regions.address_mapping());
        graph.renumber(self.input.var, mapping.clone());
        mapping
    }
}

/// Partials are never narrower than the output, and are float where half would lose accuracy.
fn partials_type(chosen: Option<ElementType>, Kernel { op, output, .. }: Kernel) -> ElementType {
    let rounds = matches!(op, Op::Add | Op::SquareAdd | Op::LogAdd | Op::Mul);
    match chosen {
        Some(chosen) if chosen.size() >= output.size() => chosen,
        None if rounds && output == ElementType::Half => ElementType::Float,
        _ => output,
    }
}

/// The output of `reduceWithOutput`, which the caller has mapped.
fn add_given_output(graph: &mut Graph, request: ReduceRequest) -> Result<Option<Port>> {
    let Some(spec) = &request.settings.output_mapping else { return Ok(None) };
    let shape = request.output_shape();
    let element = request.output_type();
    let mapping = Rc::new(request.output_mapping(graph, spec)?);
    let var = graph.add_output(element, mapping.clone());
    Ok(Some(Port::plain(var, shape, mapping)))
}

fn reduce(graph: &mut Graph, call: &ReduceCall, given: Option<GivenOutput>) -> Result<Port> {
    call.require_first_vertex()?;
    let mapping = call.count_along_memory(graph);
    let classes = likeness::classes(&call.tensors, &call.matrix, graph.target.tiles);
    let regions = call.input.regions.clone();
    let padded_ranges = call.input.mapping.padded_ranges();
    let survey =
        Rc::new(Survey::of(graph, &call.matrix, &mapping, regions, &classes, padded_ranges)?);
    let order = Rc::new(ColumnOrder::follow_memory(graph, &survey, &call.matrix)?);
    let given = given.map(|given| Output::given(given, &order));
    let no_column_spans_tiles = survey.columns_held == call.matrix.columns;
    let some_tile_can_reduce = survey.columns_held < call.input.elements();

    let local = Local { call, survey, order: order.clone() };
    if no_column_spans_tiles {
        return local.reduce_to_output(graph, given);
    }
    let mut partials = if some_tile_can_reduce {
        local.reduce_to_partials(graph)?
    } else {
        local.input_as_partials(graph)?
    };
    // The survey can be large, and the later stages have no use for it.
    drop(local);

    let mut middle_stages = 0;
    loop {
        let why = partials.choose_next_stage(graph.target, graph.planner);
        if !matches!(why, ReduceDecision::MiddleStage(_)) {
            return last::plan(graph, call, partials, why, &order, given);
        }
        partials = intermediate::plan(graph, call, partials, why, middle_stages)?;
        middle_stages += 1;
    }
}

/// The grain in which a type's columns are dealt out: what a worker takes in one cycle.
fn grain(planner: PlannerOptions, element: ElementType, op: Op) -> usize {
    let of_sum = planner.get(Threshold::GrainVectors);
    let vectors = if op.accumulates() { of_sum } else { of_sum.div_ceil(2) };
    vectors * element.vector_width()
}
