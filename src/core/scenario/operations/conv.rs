//! The sum of a convolution's partials.

use super::{Reset, Rules};
use crate::core::index::TensorIndex;
use crate::core::ipu::ElementType;
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Dim, SeededFor, Tensor, Tensors, checks};
use crate::core::words::count;

/// `poplin::multiStageGroupedReduce`.
#[derive(Clone, Debug, PartialEq)]
pub struct ConvReduce {
    /// The first dimension is the depth, and the last the channels per group.
    pub partials: TensorIndex,
    pub output_type: Option<ElementType>,
    pub multi_stage: bool,
    pub fast_reduce: bool,
    pub start_tile: usize,
    pub descending: bool,
    pub result: Option<TensorIndex>,
}

impl ConvReduce {
    pub fn output_type(&self, partials: ElementType) -> ElementType {
        self.output_type.unwrap_or(partials)
    }
}

impl Rules for ConvReduce {
    fn key(&self) -> &'static str {
        "conv_reduce"
    }

    fn input_key(&self) -> &'static str {
        "partials"
    }

    fn function(&self) -> &'static str {
        "multiStageGroupedReduce"
    }

    fn inputs(&self) -> Vec<TensorIndex> {
        vec![self.partials]
    }

    fn inputs_mut(&mut self) -> Vec<&mut TensorIndex> {
        vec![&mut self.partials]
    }

    fn results(&self) -> Vec<Option<TensorIndex>> {
        vec![self.result]
    }

    fn results_mut(&mut self) -> Vec<&mut Option<TensorIndex>> {
        vec![&mut self.result]
    }

    fn result(&self, tensors: &dyn Tensors) -> Tensor {
        let partials = &tensors[self.partials];
        let shape = partials.shape.iter().skip(1).copied().collect();
        Tensor::new(shape, self.output_type(partials.element))
    }

    fn check_input(&self, partials: &Tensor) -> Result<()> {
        if partials.shape.is_empty() {
            refuse!("shape", "needs a first dimension, the depth");
        }
        checks::floating("type", Some(partials.element))
    }

    fn accepts(&self, element: ElementType) -> bool {
        element.is_floating()
    }

    fn validate(&self, tensors: &dyn Tensors) -> Result<()> {
        let tiles = tensors.tiles();
        if self.start_tile >= tiles {
            refuse!("start_tile", "must be from 0 to {}", count(tiles - 1));
        }
        checks::floating("output_type", self.output_type)
    }

    fn refit(&mut self, _partials: &Tensor, _tiles: usize) -> Vec<Reset> {
        Vec::new()
    }

    fn seeded_for(&self, _tensors: &dyn Tensors, _partials: TensorIndex) -> SeededFor {
        SeededFor::sum(vec![Dim::from_start(0)])
    }

    fn describe(&self, tensors: &dyn Tensors) -> String {
        let partials = &tensors[self.partials];
        let output = self.output_type(partials.element);
        let cast =
            if output == partials.element { String::new() } else { format!(" into {output}") };
        format!("sum of the convolution partials in {}{cast}", partials.in_words())
    }

    fn label(&self, tensors: &dyn Tensors) -> String {
        format!("sum of partials {}", tensors.label(self.partials))
    }
}
