//! One element-wise step of `popops`. It runs where its output lives, and each tile is sent the
//! values that it lacks.
//!
//! `output` places the result, `copies` decides whether an input is first copied nearer to it,
//! `reads` finds what each tile reads, `family` picks the vertex and estimates its cycles, and
//! `tiles` places the vertices.

mod copies;
mod cycles;
mod family;
mod output;
mod reads;
mod tiles;

use super::{Operand, Refusal};
use crate::core::index::TensorIndex;
use crate::core::ipu::{ElementType, Op};
use crate::core::layout::{IndexMap, TensorLayout, shape};
use crate::core::program::{
    Elementwise, Formula, Goal, Graph, Kernel, Phase, Port, Routine, VariableName,
};
use crate::core::scenario::{Argument, Map};
use family::Form;
use itertools::Itertools;
use reads::InputReader;
use std::rc::Rc;
use tiles::TileVertices;

/// A map as the caller asks for it.
pub struct MapRequest<'a> {
    pub formula: Formula,
    /// The one or two tensors that it reads, each with its place among the call's operands.
    pub inputs: Vec<(TensorIndex, &'a Operand)>,
    pub shape: Vec<usize>,
    pub element: ElementType,
    pub in_place: bool,
    /// The order in which PopLibs is handed the dimensions.
    pub dim_order: Vec<usize>,
}

pub fn plan(graph: &mut Graph, request: &MapRequest) -> Result<Routine, Refusal> {
    let of_operation = Refusal::of_operation(0);
    let (layout, why) = output::place(request, graph.target.tiles);
    let mut inputs = Vec::new();
    for (place, &(tensor, _)) in request.inputs.iter().enumerate() {
        let operand = copies::prepared(graph, request, place, &layout).map_err(&of_operation)?;
        let declared = operand.declare(graph, VariableName::Operand(place));
        inputs.push(declared.map_err(Refusal::of_tensor(tensor))?.port);
    }
    let output = Port { var: graph.add_output(request.element, layout.mapping.clone()), layout };
    let input_type = graph.element(inputs[0].var);
    graph.begin_stage(Phase::Apply, input_type, request.element);
    graph.decide(why);

    let sources = inputs.iter().map(|input| IndexMap::broadcast(&request.shape, &input.shape));
    let goal = Elementwise {
        formula: request.formula,
        sources: sources.collect(),
        in_place: request.in_place,
    };
    let reader = |(input, source)| InputReader::new(&output, input, source);
    let readers = inputs.iter().zip(&goal.sources).map(reader).collect();
    let kernel = Kernel::plain(Op::Add, input_type, request.element);
    let ports = inputs.iter().chain([&output]);
    let padded_ranges = ports.map(|port| port.mapping.padded_ranges()).max().unwrap_or(0);
    let vertices =
        TileVertices::new(Form::of(request, input_type), kernel, output.clone(), readers);
    vertices.compute(graph, padded_ranges).map_err(&of_operation)?;

    let mut routine = graph.finish(Goal::Map(goal), inputs, vec![output]);
    routine.members[0].reads = request.inputs.iter().map(|&(tensor, _)| tensor).collect();
    Ok(routine)
}

impl<'a> MapRequest<'a> {
    /// `operands` are those of the map's call.
    pub fn new(settings: &Map, operands: &'a [Operand]) -> Self {
        let tensors = std::iter::once(settings.first).chain(settings.second_tensor());
        let inputs = tensors.map(|tensor| (tensor, &operands[tensor.0])).collect_vec();
        let [first, last] = [inputs[0].1, inputs[inputs.len() - 1].1];
        let shape = shape::broadcast(&first.layout.shape, &last.layout.shape).expect("it is valid");
        let number = match settings.second {
            Some(Argument::Number(number)) => Some(number),
            _ => None,
        };
        Self {
            formula: Formula {
                function: settings.function,
                number,
                eps: settings.eps(),
                is_centred: settings.stable,
            },
            element: settings.output_type.unwrap_or(first.element),
            in_place: settings.in_place,
            dim_order: settings.dim_order.clone().unwrap_or_else(|| (0..shape.len()).collect()),
            inputs,
            shape,
        }
    }

    /// An input as it lies once any copy that the caller asks for has been made.
    fn layout(&self, place: usize) -> Rc<TensorLayout> {
        self.inputs[place].1.once_copied().layout
    }

    /// Whether an input has fewer elements than the output, so that its values are repeated.
    fn is_broadcast(&self, place: usize) -> bool {
        self.layout(place).elements() < self.shape.iter().product()
    }
}
