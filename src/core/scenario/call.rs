//! One call of PopLibs, and the operations that it carries out.

use super::{AccumTypes, ConvReduce, Layer, Map, Reduce, Rules, TopK};
use crate::core::index::TensorIndex;
use crate::core::words::plural;
use itertools::Itertools;
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

/// Every call has one operation, except `reduceMany`.
#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    Reduce { reduce: Reduce, accum: AccumTypes },
    ReduceMany { reductions: Vec<Reduce>, accum: AccumTypes },
    Conv(ConvReduce),
    TopK(TopK),
    Map(Map),
    Layer(Layer),
}

/// One operation of a call. It dereferences to the [`Rules`] that every kind has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation<'a> {
    Reduce(&'a Reduce),
    Conv(&'a ConvReduce),
    TopK(&'a TopK),
    Map(&'a Map),
    Layer(&'a Layer),
}

/// An [`Operation`] whose settings can be changed.
pub enum OperationMut<'a> {
    Reduce(&'a mut Reduce),
    Conv(&'a mut ConvReduce),
    TopK(&'a mut TopK),
    Map(&'a mut Map),
    Layer(&'a mut Layer),
}

impl Call {
    /// A call of `popops::reduce` with the default options.
    pub fn reduce(reduce: Reduce) -> Self {
        Self::Reduce { reduce, accum: AccumTypes::default() }
    }

    /// Whether it is `reduceMany`, which may be given a single reduction.
    pub fn is_many(&self) -> bool {
        matches!(self, Self::ReduceMany { .. })
    }

    pub fn operation_count(&self) -> usize {
        match self {
            Self::ReduceMany { reductions, .. } => reductions.len(),
            _ => 1,
        }
    }

    pub fn operations(&self) -> impl Iterator<Item = Operation<'_>> {
        (0..self.operation_count()).map(|member| self.operation(member))
    }

    pub(super) fn operation(&self, member: usize) -> Operation<'_> {
        match self {
            Self::Reduce { reduce, .. } => Operation::Reduce(reduce),
            Self::ReduceMany { reductions, .. } => Operation::Reduce(&reductions[member]),
            Self::Conv(conv) => Operation::Conv(conv),
            Self::TopK(top_k) => Operation::TopK(top_k),
            Self::Map(map) => Operation::Map(map),
            Self::Layer(layer) => Operation::Layer(layer),
        }
    }

    pub(super) fn operation_mut(&mut self, member: usize) -> OperationMut<'_> {
        match self {
            Self::Reduce { reduce, .. } => OperationMut::Reduce(reduce),
            Self::ReduceMany { reductions, .. } => OperationMut::Reduce(&mut reductions[member]),
            Self::Conv(conv) => OperationMut::Conv(conv),
            Self::TopK(top_k) => OperationMut::TopK(top_k),
            Self::Map(map) => OperationMut::Map(map),
            Self::Layer(layer) => OperationMut::Layer(layer),
        }
    }

    pub(super) fn for_each_mut(&mut self, mut change: impl FnMut(OperationMut)) {
        for member in 0..self.operation_count() {
            change(self.operation_mut(member));
        }
    }

    /// Suits the call to another list of tensors, which has its inputs and none of its results.
    pub fn renumber_inputs(&mut self, new_index: impl Fn(TensorIndex) -> TensorIndex) {
        self.for_each_mut(|mut operation| operation.unname_results());
        self.renumber_tensors(new_index);
    }

    /// Follows a change in the order of the workload's tensors.
    pub fn renumber_tensors(&mut self, new_index: impl Fn(TensorIndex) -> TensorIndex) {
        self.for_each_mut(|mut operation| {
            for input in operation.inputs_mut() {
                *input = new_index(*input);
            }
            for result in operation.results_mut().into_iter().flatten() {
                *result = new_index(*result);
            }
        });
    }

    /// The call with no listed values, and with its inputs numbered in the list that is returned
    /// beside it, which has each of the tensors that it reads once.
    pub fn standing_alone(&self) -> (Self, Vec<TensorIndex>) {
        let inputs = self.operations().flat_map(|operation| operation.inputs());
        let tensors = inputs.unique().collect_vec();
        let places: HashMap<_, _> = tensors.iter().copied().zip((0..).map(TensorIndex)).collect();
        let mut call = self.clone();
        call.for_each_mut(|mut operation| operation.drop_values());
        call.renumber_inputs(|input| places[&input]);
        (call, tensors)
    }

    /// The `accumType` options. A call that is no reduction has none set.
    pub fn accum(&self) -> AccumTypes {
        match self {
            Self::Reduce { accum, .. } | Self::ReduceMany { accum, .. } => *accum,
            _ => AccumTypes::default(),
        }
    }

    pub fn accum_mut(&mut self) -> Option<&mut AccumTypes> {
        match self {
            Self::Reduce { accum, .. } | Self::ReduceMany { accum, .. } => Some(accum),
            _ => None,
        }
    }

    /// A call for each of its operations.
    pub(super) fn separate(self) -> Vec<Self> {
        match self {
            Self::ReduceMany { reductions, accum } => {
                reductions.into_iter().map(|reduce| Self::Reduce { reduce, accum }).collect()
            }
            call => vec![call],
        }
    }

    /// Its key in a file.
    pub fn key(&self) -> &'static str {
        if self.is_many() { "reduce_many" } else { self.operation(0).key() }
    }

    /// The PopLibs function that it is.
    pub fn label(&self) -> String {
        if self.is_many() {
            format!("reduceMany ({})", plural(self.operation_count(), "reduction"))
        } else {
            self.operation(0).function().into()
        }
    }
}

impl<'a> Operation<'a> {
    /// Its first input.
    pub fn input(self) -> TensorIndex {
        self.inputs()[0]
    }

    pub fn reduce(self) -> Option<&'a Reduce> {
        let Self::Reduce(reduce) = self else { return None };
        Some(reduce)
    }

    pub fn conv(self) -> Option<&'a ConvReduce> {
        let Self::Conv(conv) = self else { return None };
        Some(conv)
    }

    pub fn top_k(self) -> Option<&'a TopK> {
        let Self::TopK(top_k) = self else { return None };
        Some(top_k)
    }

    pub fn layer(self) -> Option<&'a Layer> {
        let Self::Layer(layer) = self else { return None };
        Some(layer)
    }
}

impl Deref for Operation<'_> {
    type Target = dyn Rules;

    fn deref(&self) -> &Self::Target {
        match *self {
            Self::Reduce(reduce) => reduce,
            Self::Conv(conv) => conv,
            Self::TopK(top_k) => top_k,
            Self::Map(map) => map,
            Self::Layer(layer) => layer,
        }
    }
}

impl Deref for OperationMut<'_> {
    type Target = dyn Rules;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Reduce(reduce) => *reduce,
            Self::Conv(conv) => *conv,
            Self::TopK(top_k) => *top_k,
            Self::Map(map) => *map,
            Self::Layer(layer) => *layer,
        }
    }
}

impl DerefMut for OperationMut<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Reduce(reduce) => *reduce,
            Self::Conv(conv) => *conv,
            Self::TopK(top_k) => *top_k,
            Self::Map(map) => *map,
            Self::Layer(layer) => *layer,
        }
    }
}
