//! A softmax or a norm: one call of `popnn`, which makes several reductions and maps.

use super::{DEFAULT_EPS, ReduceOp, Reset, Rules};
use crate::core::index::TensorIndex;
use crate::core::ipu::ElementType;
use crate::core::layout::{Matrix, StorageView};
use crate::core::named::named;
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Dim, SeededFor, Tensor, Tensors, checks};

/// The dimension that a batch norm keeps.
const CHANNELS: usize = 1;

named! {
    /// The name of each kind is its key in a file.
    pub enum LayerKind {
        Softmax = "softmax",
        LogSoftmax = "log_softmax",
        LayerNorm = "layer_norm",
        BatchNorm = "batch_norm",
    }
}

impl LayerKind {
    /// Whether it is a norm. Any other layer is treated as a form of softmax.
    pub fn is_norm(self) -> bool {
        match self {
            Self::LayerNorm | Self::BatchNorm => true,
            Self::Softmax | Self::LogSoftmax => false,
        }
    }

    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Softmax => "softmax",
            Self::LogSoftmax => "log-softmax",
            Self::LayerNorm => "layer norm",
            Self::BatchNorm => "batch norm",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub kind: LayerKind,
    pub input: TensorIndex,
    /// The dimension that a softmax works along. `None` means the last.
    pub dim: Option<Dim>,
    /// A softmax's result takes the memory of its input.
    pub in_place: bool,
    /// A softmax first subtracts the maximum. A norm subtracts the mean before it squares.
    pub stable: bool,
    /// What a norm adds to the variance.
    pub eps: Option<f64>,
    pub result: Option<TensorIndex>,
}

impl Layer {
    /// A layer with every default.
    pub fn usual(kind: LayerKind, input: TensorIndex) -> Self {
        let stable = !kind.is_norm();
        Self { kind, input, dim: None, in_place: false, stable, eps: None, result: None }
    }

    pub fn eps(&self) -> f64 {
        self.eps.unwrap_or(DEFAULT_EPS)
    }

    /// The dimensions that its statistics are taken over, in an input of this rank.
    pub fn dims(&self, rank: usize) -> Vec<Dim> {
        if self.kind == LayerKind::BatchNorm {
            (0..rank).filter(|&dim| dim != CHANNELS).map(Dim::from_start).collect()
        } else {
            vec![self.dim.unwrap_or(Dim::LAST)]
        }
    }

    /// The dimensions of an input's shape that its statistics are taken over, counted from 0.
    pub fn reduced_dims(&self, input: &[usize]) -> Vec<usize> {
        Dim::indices(&self.dims(input.len()), input.len())
    }

    /// The kind of layer and its input, with any setting that changes which calls it makes.
    fn phrase(&self, input: &str) -> String {
        let form = match (self.kind.is_norm(), self.stable) {
            (true, true) => "stable ",
            (false, false) => "unstable ",
            _ => "",
        };
        let along = self.dim.map(|dim| format!(" along dimension {dim}")).unwrap_or_default();
        format!("{form}{} of {input}{along}", self.kind.title())
    }
}

impl Rules for Layer {
    fn key(&self) -> &'static str {
        self.kind.name()
    }

    fn input_key(&self) -> &'static str {
        "input"
    }

    fn function(&self) -> &'static str {
        match (self.kind, self.stable, self.in_place) {
            (LayerKind::Softmax, true, false) => "softmaxStable",
            (LayerKind::Softmax, true, true) => "softmaxStableInPlace",
            (LayerKind::Softmax, false, false) => "softmax",
            (LayerKind::Softmax, false, true) => "softmaxInPlace",
            (LayerKind::LogSoftmax, _, false) => "logSoftmax",
            (LayerKind::LogSoftmax, _, true) => "logSoftmaxInPlace",
            (LayerKind::LayerNorm, ..) => "layerNormStatistics and layerNormWhiten",
            (LayerKind::BatchNorm, ..) => "batchNormStatistics and batchNormWhiten",
        }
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
        Tensor::new(input.shape.clone(), input.element)
    }

    fn overwrites(&self) -> Option<TensorIndex> {
        self.in_place.then_some(self.input)
    }

    fn keeps_layout(&self) -> bool {
        true
    }

    fn check_input(&self, input: &Tensor) -> Result<()> {
        let title = self.kind.title();
        if self.kind.is_norm() && input.shape.len() < 2 {
            refuse!("shape", "needs two dimensions or more for a {title}, such as [1, 768]");
        }
        if input.shape.is_empty() {
            refuse!("shape", "needs at least one dimension for a {title} to work along");
        }
        if self.reduced_dims(&input.shape).iter().any(|&dim| input.shape[dim] == 0) {
            refuse!("shape", "has size 0 in a dimension that the {title} reduces");
        }
        checks::floating("type", Some(input.element))
    }

    fn accepts(&self, element: ElementType) -> bool {
        element.is_floating()
    }

    fn validate(&self, tensors: &dyn Tensors) -> Result<()> {
        if let Some(dim) = self.dim {
            checks::dimension("dim", dim, &tensors[self.input].shape)?;
        }
        if self.kind == LayerKind::LogSoftmax && !self.stable {
            refuse!("stable", "PopLibs' log-softmax always subtracts the maximum; leave this out");
        }
        checks::eps(self.eps())
    }

    fn refit(&mut self, input: &Tensor, _tiles: usize) -> Vec<Reset> {
        let unfit = self.dim.take_if(|dim| dim.index(input.shape.len()).is_none());
        Vec::from_iter(unfit.map(|_| Reset::ReducedDimensions))
    }

    fn seeded_for(&self, tensors: &dyn Tensors, input: TensorIndex) -> SeededFor {
        if self.kind.is_norm() {
            SeededFor::Reduce { op: ReduceOp::Mean, dims: self.dims(tensors[input].shape.len()) }
        } else {
            SeededFor::Exponent
        }
    }

    fn passes(&self) -> usize {
        2
    }

    fn pieces_read(&self, shape: &[usize], view: &StorageView) -> usize {
        Matrix::new(shape, &self.reduced_dims(shape), view).rough_blocks()
    }

    fn describe(&self, tensors: &dyn Tensors) -> String {
        let phrase = self.phrase(&tensors[self.input].in_words());
        if self.in_place { phrase + " in place" } else { phrase }
    }

    fn label(&self, tensors: &dyn Tensors) -> String {
        self.phrase(&tensors.label(self.input))
    }
}
