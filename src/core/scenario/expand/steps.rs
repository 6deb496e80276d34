//! The calls that PopLibs makes for each kind of layer.
//!
//! The tensors between them keep the caller's order of dimensions, with size 1 where one is reduced.

use super::names::Names;
use crate::core::index::TensorIndex;
use crate::core::ipu::{ElementType, Function, Op};
use crate::core::layout::{hashed_tile, shape};
use crate::core::scenario::{
    AccumTypes, Call, Layer, LayerKind, Map, MappingKind, MappingSpec, Reduce, ReduceOp, Rules,
    Tensor, Workload,
};

/// A layer's calls. The tensors between them are added to the workload.
pub fn of(layer: &Layer, workload: &mut Workload, names: &mut Names) -> Vec<Call> {
    let input = layer.result(workload);
    let dim_order = dim_order(layer, &input.shape);
    let mut steps = Steps { layer, input, dim_order, workload, names, calls: Vec::new() };
    let last = match layer.kind {
        LayerKind::Softmax => steps.softmax(),
        LayerKind::LogSoftmax => steps.log_softmax(),
        LayerKind::LayerNorm | LayerKind::BatchNorm => steps.norm(),
    };
    let Steps { dim_order, mut calls, .. } = steps;
    calls.push(Call::Map(Map { dim_order, result: layer.result, ..last }));
    calls
}

/// A softmax works along the last dimension, which it swaps with the first. The order is `None`
/// where the plan is the same without it.
fn dim_order(layer: &Layer, input: &[usize]) -> Option<Vec<usize>> {
    if layer.kind.is_norm() {
        return None;
    }
    let mut order = shape::moving_last(layer.reduced_dims(input)[0], input.len());
    order.swap(0, input.len() - 1);
    (!order[1..].is_sorted()).then_some(order)
}

/// The calls so far. Each kind of layer adds all but its last, which it returns.
struct Steps<'a> {
    layer: &'a Layer,
    /// The shape and type of the layer's input.
    input: Tensor,
    dim_order: Option<Vec<usize>>,
    workload: &'a mut Workload,
    names: &'a mut Names,
    calls: Vec<Call>,
}

impl Steps<'_> {
    fn softmax(&mut self) -> Map {
        let exp = if self.layer.stable {
            in_place(Map::unary(Function::Exp, self.less_max()))
        } else {
            Map { in_place: self.layer.in_place, ..Map::unary(Function::Exp, self.layer.input) }
        };
        let exp = self.map("exp", exp);
        let total = self.total(exp);
        let mut scale = self.map("inv_sum", in_place(Map::unary(Function::Inv, total)));
        if self.input.element == ElementType::Half {
            scale = self.map("scale", self.to_input_type(Function::Cast, scale));
        }
        in_place(Map::binary(Function::Mul, exp, scale))
    }

    fn log_softmax(&mut self) -> Map {
        let centred = self.less_max();
        let exp = self.map("exp", Map::unary(Function::Exp, centred));
        let total = self.total(exp);
        let log_total = self.map("log_sum", self.to_input_type(Function::LogCast, total));
        in_place(Map::binary(Function::Sub, centred, log_total))
    }

    /// Subtracts each row's maximum from the input.
    fn less_max(&mut self) -> TensorIndex {
        let input = self.layer.input;
        let max = self.reduce("max", self.reduction(ReduceOp::Plain(Op::Max), input));
        let subtract = Map::binary(Function::Sub, input, max);
        self.map("centred", Map { in_place: self.layer.in_place, ..subtract })
    }

    fn total(&mut self, exp: TensorIndex) -> TensorIndex {
        let sum = self.reduction(ReduceOp::Plain(Op::Add), exp);
        self.reduce("sum", Reduce { output_type: self.widened(), ..sum })
    }

    fn norm(&mut self) -> Map {
        let Layer { input, stable, eps, .. } = *self.layer;
        let (mean, power) = if stable { self.mean_then_power() } else { self.mean_beside_power() };
        let statistics = Map { eps, stable, ..Map::binary(Function::InvStdDev, mean, power) };
        let inv_std_dev = self.map("inv_std_dev", statistics);
        let centred = self.map("centred", Map::binary(Function::Sub, input, mean));
        in_place(Map::binary(Function::Mul, centred, inv_std_dev))
    }

    fn mean_beside_power(&mut self) -> (TensorIndex, TensorIndex) {
        let (mut mean, mut power) = (self.mean(), self.power(self.layer.input));
        let results = (self.name("mean", &mut mean), self.name("mean_square", &mut power));
        let accum = AccumTypes::default();
        self.calls.push(Call::ReduceMany { reductions: vec![mean, power], accum });
        results
    }

    /// PopLibs does not keep these deviations, and subtracts the mean again when it whitens.
    fn mean_then_power(&mut self) -> (TensorIndex, TensorIndex) {
        let mean = self.reduce("mean", self.mean());
        let deviation = self.map("deviation", Map::binary(Function::Sub, self.layer.input, mean));
        (mean, self.reduce("variance", self.power(deviation)))
    }

    fn mean(&self) -> Reduce {
        let mean = self.reduction(ReduceOp::Mean, self.layer.input);
        Reduce { output_mapping: Some(self.spread()), ..mean }
    }

    /// The mean of squares. It shares the mean's tiles, and so the grain of the mean's type.
    fn power(&self, of: TensorIndex) -> Reduce {
        let squares = self.reduction(ReduceOp::MeanSquare, of);
        let output_type = self.widened();
        let grain = output_type.map(|_| self.input.element.vector_width());
        Reduce {
            output_type,
            output_mapping: Some(MappingSpec { grain, ..self.spread() }),
            ..squares
        }
    }

    /// A norm rotates the tiles of its statistics by a hash of the shape that it reduces.
    fn spread(&self) -> MappingSpec {
        let reduced = match (self.layer.kind, &self.input.shape[..]) {
            (LayerKind::LayerNorm, [rows @ .., features]) => vec![*features, shape::elements(rows)],
            (_, whole) => whole.to_vec(),
        };
        let offset = hashed_tile(reduced, self.workload.target().tiles).index();
        MappingSpec { offset: Some(offset), ..MappingSpec::of(MappingKind::Spread) }
    }

    /// The `output_type` of a result that is kept in float.
    fn widened(&self) -> Option<ElementType> {
        (self.input.element != ElementType::Float).then_some(ElementType::Float)
    }

    fn to_input_type(&self, function: Function, of: TensorIndex) -> Map {
        Map { output_type: Some(self.input.element), ..Map::unary(function, of) }
    }

    fn reduction(&self, op: ReduceOp, of: TensorIndex) -> Reduce {
        let sum = Reduce::sum(of, self.layer.dims(self.input.shape.len()));
        // PopLibs reshapes a softmax's vector into a matrix, so the output it plans has shape [1].
        let is_vector =
            !self.layer.kind.is_norm() && matches!(self.input.shape[..], [len] if len > 0);
        let segments = is_vector.then_some(1);
        Reduce { op, keepdims: true, dim_order: self.dim_order.clone(), segments, ..sum }
    }

    fn reduce(&mut self, name: &str, mut reduce: Reduce) -> TensorIndex {
        let result = self.name(name, &mut reduce);
        self.calls.push(Call::reduce(reduce));
        result
    }

    fn map(&mut self, name: &str, mut map: Map) -> TensorIndex {
        let result = self.name(name, &mut map);
        self.calls.push(Call::Map(Map { dim_order: self.dim_order.clone(), ..map }));
        result
    }

    /// Gives an operation's result a name that no other tensor has.
    fn name(&mut self, name: &str, operation: &mut dyn Rules) -> TensorIndex {
        let like = operation.result(self.workload);
        let layer = self.workload[self.layer.result.unwrap_or(self.layer.input)].name.as_deref();
        let name = self.names.within_layer(layer, name);
        let result = self.workload.add_result(name, like);
        *operation.results_mut()[0] = Some(result);
        result
    }
}

fn in_place(map: Map) -> Map {
    Map { in_place: true, ..map }
}
