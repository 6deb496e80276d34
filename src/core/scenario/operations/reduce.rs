//! A reduction over some dimensions of a tensor.

use super::{ReduceOp, Reset, Rules};
use crate::core::index::TensorIndex;
use crate::core::ipu::{ElementType, Op};
use crate::core::layout::{Matrix, StorageView, shape};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{
    Dim, MappingKind, MappingSpec, Number, SeededFor, Tensor, Tensors, checks,
};
use crate::core::words;
use itertools::Itertools;

/// `popops::reduce`, or `reduceWithOutput` when there is an output mapping.
#[derive(Clone, Debug, PartialEq)]
pub struct Reduce {
    pub input: TensorIndex,
    /// As they were written: they may count from the end, and be unsorted or repeated. `None` means
    /// every dimension.
    pub dims: Option<Vec<Dim>>,
    /// Later calls see the reduced dimensions in the result, with size 1. It changes no plan.
    pub keepdims: bool,
    /// The lowest reduced dimension is cut into this many equal segments, and each is reduced
    /// separately. The result keeps that dimension, with this size.
    pub segments: Option<usize>,
    /// The `dimShuffle` through which PopLibs is handed the input. It changes only the order in
    /// which the planner numbers the outputs.
    pub dim_order: Option<Vec<usize>>,
    pub op: ReduceOp,
    pub output_type: Option<ElementType>,
    pub output_mapping: Option<MappingSpec>,
    pub scale: Option<f64>,
    /// The results are added to the existing output.
    pub update: bool,
    /// With `update`, the output's old values.
    pub initial: Option<Vec<Number>>,
    pub result: Option<TensorIndex>,
}

/// The `accumType` options of a call, which set the types of its partials. `None` leaves a type to
/// the planner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AccumTypes {
    pub in_vertex: Option<ElementType>,
    pub inter_tile: Option<ElementType>,
}

impl AccumTypes {
    pub(in crate::core::scenario) fn validate(self) -> Result<()> {
        checks::floating("in_vertex_type", self.in_vertex)?;
        checks::floating("inter_tile_type", self.inter_tile)
    }
}

impl Reduce {
    pub fn sum(input: TensorIndex, dims: Vec<Dim>) -> Self {
        Self {
            input,
            dims: Some(dims),
            keepdims: false,
            segments: None,
            dim_order: None,
            op: ReduceOp::default(),
            output_type: None,
            output_mapping: None,
            scale: None,
            update: false,
            initial: None,
            result: None,
        }
    }

    /// A sum, or for truth values, which PopLibs cannot add, a logical or.
    pub fn usual(input: TensorIndex, element: ElementType, dims: Vec<Dim>) -> Self {
        let op = if element == ElementType::Bool { Op::LogicalOr } else { Op::Add };
        Self { op: ReduceOp::Plain(op), ..Self::sum(input, dims) }
    }

    pub fn output_type(&self, input: ElementType) -> ElementType {
        self.output_type.unwrap_or(input)
    }

    /// The dimension that is cut into segments, and how many there are.
    fn segmented_dim(&self, input: &[usize]) -> Option<(usize, usize)> {
        let segments = self.segments?;
        let dim = self.reduced_dims(input).into_iter().min()?;
        let size = input[dim];
        ((1..=size).contains(&segments) && size.is_multiple_of(segments)).then_some((dim, segments))
    }

    /// The input's shape and the reduced dimensions as PopLibs is handed them. With segments, the
    /// input is reshaped so that they are a dimension of their own: `[4, 1000]` over `[1]` in 10
    /// segments is `[4, 10, 100]` over `[2]`.
    pub fn handed(&self, input: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let (mut shape, mut dims) = (input.to_vec(), self.reduced_dims(input));
        if let Some((cut, segments)) = self.segmented_dim(input) {
            shape[cut] /= segments;
            shape.insert(cut, segments);
            dims.iter_mut().for_each(|dim| *dim += 1);
        }
        (shape, dims)
    }

    /// The shape that PopLibs gives its output, which never has the reduced dimensions.
    pub fn output_shape(&self, input: &[usize]) -> Vec<usize> {
        let (shape, dims) = self.handed(input);
        shape::without(&shape, &dims)
    }

    /// The shape that later calls see, which depends on `keepdims`.
    pub fn result_shape(&self, input: &[usize]) -> Vec<usize> {
        if !self.keepdims {
            return self.output_shape(input);
        }
        let mut shape = input.to_vec();
        for dim in self.reduced_dims(input) {
            shape[dim] = 1;
        }
        if let Some((cut, segments)) = self.segmented_dim(input) {
            shape[cut] = segments;
        }
        shape
    }

    /// The dimensions to reduce in an input of this rank, as they were written.
    pub fn dims(&self, rank: usize) -> Vec<Dim> {
        self.dims.clone().unwrap_or_else(|| (0..rank).map(Dim::from_start).collect())
    }

    /// The dimensions of an input's shape to reduce, counted from 0.
    pub fn reduced_dims(&self, input: &[usize]) -> Vec<usize> {
        Dim::indices(&self.dims(input.len()), input.len())
    }

    /// How many elements of an input of this shape go into each output.
    pub fn count(&self, input: &[usize]) -> usize {
        let (shape, dims) = self.handed(input);
        dims.into_iter().unique().map(|dim| shape[dim]).product()
    }

    /// The scale that PopLibs is given. That of a mean also divides by the count.
    pub fn planned_scale(&self, input: &[usize]) -> Option<f64> {
        if self.op.is_average() {
            Some(self.scale.unwrap_or(1.0) / self.count(input) as f64)
        } else {
            self.scale
        }
    }

    fn check_segments(&self, input: &[usize]) -> Result<()> {
        let Some(segments) = self.segments else { return Ok(()) };
        let Some(dim) = self.reduced_dims(input).into_iter().min() else {
            refuse!("segments", "needs a reduced dimension to cut, but dims is empty");
        };
        if self.segmented_dim(input).is_none() {
            refuse!(
                "segments",
                "dimension {dim} has size {}, which cannot be cut into {}",
                words::count(input[dim]),
                words::plural(segments, "equal segment")
            );
        }
        if self.dim_order.is_some() {
            refuse!("segments", "cannot be combined with dim_order; remove one of them");
        }
        Ok(())
    }

    /// The words that follow its dimensions in a description.
    fn in_segments(&self) -> String {
        let words = |segments| format!(" in {}", words::plural(segments, "segment"));
        self.segments.map(words).unwrap_or_default()
    }

    fn check_mean(&self, input: &Tensor) -> Result<()> {
        let output = self.output_type(input.element);
        for (side, element) in [("input", input.element), ("output", output)] {
            if !element.is_floating() {
                refuse!(
                    "op",
                    "{} needs half or float, but the {side} is {element}, and PopLibs cannot \
                     scale that by a fraction; make it float, or use {} and divide afterwards",
                    self.op,
                    self.op.planned()
                );
            }
        }
        if self.count(&input.shape) == 0 {
            refuse!("op", "there is no mean of no values: a reduced dimension has size 0");
        }
        Ok(())
    }
}

impl Rules for Reduce {
    fn key(&self) -> &'static str {
        "reduce"
    }

    fn input_key(&self) -> &'static str {
        "input"
    }

    fn function(&self) -> &'static str {
        if self.output_mapping.is_some() { "reduceWithOutput" } else { "reduce" }
    }

    fn inputs(&self) -> Vec<TensorIndex> {
        vec![self.input]
    }

    fn inputs_mut(&mut self) -> Vec<&mut TensorIndex> {
        vec![&mut self.input]
    }

    fn results(&self) -> Vec<Option<TensorIndex>> {
        vec![self.result]
    }

    fn results_mut(&mut self) -> Vec<&mut Option<TensorIndex>> {
        vec![&mut self.result]
    }

    fn result(&self, tensors: &dyn Tensors) -> Tensor {
        let input = &tensors[self.input];
        Tensor::new(self.result_shape(&input.shape), self.output_type(input.element))
    }

    fn output_mapping(&self) -> Option<&MappingSpec> {
        self.output_mapping.as_ref()
    }

    fn accepts(&self, element: ElementType) -> bool {
        element.is_floating() || !self.op.is_average()
    }

    fn validate(&self, tensors: &dyn Tensors) -> Result<()> {
        let input = &tensors[self.input];
        for &dim in self.dims.iter().flatten() {
            checks::dimension("dims", dim, &input.shape)?;
        }
        checks::dim_order(self.dim_order.as_deref(), input.shape.len())?;
        self.check_segments(&input.shape)?;
        if self.op.is_average() {
            self.check_mean(input)?;
        }
        for (key, given) in [("scale", self.scale.is_some()), ("update", self.update)] {
            if given && !self.op.planned().allows_scale_and_update() {
                refuse!(
                    key,
                    "works only with add, square_add, log_add and the means, not {}",
                    self.op
                );
            }
        }
        if self.scale.is_some_and(|scale| ElementType::Float.hold(scale).is_none()) {
            refuse!("scale", "is a float, which holds {}", ElementType::Float.domain());
        }
        if self.update && self.output_mapping.is_none() {
            refuse!(
                "update",
                "needs an output mapping, since it adds to an output that already exists"
            );
        }
        if self.initial.is_some() && !self.update {
            refuse!("initial", "is used only with update");
        }
        checks::length("initial", self.initial.as_ref(), &self.output_shape(&input.shape))
    }

    fn refit(&mut self, input: &Tensor, tiles: usize) -> Vec<Reset> {
        let mut resets = Vec::new();
        let rank = input.shape.len();
        if self.dims.iter().flatten().any(|dim| dim.index(rank).is_none()) {
            self.dims = Some(Vec::from_iter(rank.checked_sub(1).map(Dim::from_start)));
            resets.push(Reset::ReducedDimensions);
        }
        if self.segmented_dim(&input.shape).is_none() && self.segments.take().is_some() {
            resets.push(Reset::ReducedDimensions);
        }
        if self.dim_order.take_if(|order| order.len() != rank).is_some() {
            resets.push(Reset::DimensionOrder);
        }
        let output_shape = self.output_shape(&input.shape);
        let output_type = self.output_type(input.element);
        if self.initial.take_if(|old| old.len() != shape::elements(&output_shape)).is_some() {
            resets.push(Reset::OldOutput);
        }
        if let Some(mapping) = &mut self.output_mapping
            && mapping.check_output(&output_shape, output_type, tiles).is_err()
        {
            *mapping = MappingSpec::of(MappingKind::Linear);
            resets.push(Reset::OutputMapping);
        }
        resets
    }

    fn drop_values(&mut self) {
        self.initial = None;
    }

    fn seeded_for(&self, tensors: &dyn Tensors, input: TensorIndex) -> SeededFor {
        SeededFor::Reduce { op: self.op, dims: self.dims(tensors[input].shape.len()) }
    }

    fn pieces_read(&self, shape: &[usize], view: &StorageView) -> usize {
        let (shape, dims) = self.handed(shape);
        Matrix::new(&shape, &dims, view).rough_blocks()
    }

    fn describe(&self, tensors: &dyn Tensors) -> String {
        let input = &tensors[self.input];
        let dims = match &self.reduced_dims(&input.shape)[..] {
            [] => "no dims".into(),
            [only] => format!("dim {only}"),
            several => format!("dims {}", words::join(several, ", ")),
        };
        let output = self.output_type(input.element);
        let segments = self.in_segments();
        let cast = if output == input.element { String::new() } else { format!(" into {output}") };
        let result = self.op.title().to_lowercase();
        format!("{result} of {} over {dims}{segments}{cast}", input.in_words())
    }

    fn label(&self, tensors: &dyn Tensors) -> String {
        let input = tensors.label(self.input);
        let shape = &tensors[self.input].shape;
        let dims = self.reduced_dims(shape);
        let segments = self.in_segments();
        if (0..shape.len()).all(|dim| dims.contains(&dim)) {
            format!("{} of {input}{segments}", self.op)
        } else {
            format!("{} of {input} over {}{segments}", self.op, words::shape(&dims))
        }
    }
}
