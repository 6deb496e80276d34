//! A scenario as a whole: its tensors, and the calls that are made on them in order.

use super::{
    Call, ConvReduce, MappingKind, MappingSpec, Operation, OperationMut, Reduce, TargetSpec,
    Tensor, Tensors, TopK,
};
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::ipu::Target;
use crate::core::thresholds::PlannerOptions;
use itertools::Itertools;
use std::ops::{Index, IndexMut};

#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    pub title: Option<String>,
    /// What the author wants a reader to know, such as what was assumed.
    pub note: Option<String>,
    pub target: TargetSpec,
    pub planner: PlannerOptions,
    /// The tensors that the caller provides, and the results that have names.
    pub tensors: Vec<Tensor>,
    /// There is at least one, and each has at least one operation.
    pub calls: Vec<Call>,
    /// The other half of a comparison that was saved. It changes no plan.
    pub compared_with: Option<Box<Workload>>,
    pub(super) spelling: Spelling,
}

/// What a file says that changes no plan. It is kept so that the file is written as it was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Spelling {
    pub schema: Option<String>,
    /// The file has a list of `calls`, although there is only one.
    pub lists_lone_call: bool,
}

/// Where an operation stands among the calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub call: CallIndex,
    /// Its place among the operations of that call.
    pub member: usize,
}

impl Index<TensorIndex> for Workload {
    type Output = Tensor;

    fn index(&self, TensorIndex(index): TensorIndex) -> &Tensor {
        &self.tensors[index]
    }
}

impl Tensors for Workload {
    fn tiles(&self) -> usize {
        self.target().tiles
    }
}

impl IndexMut<TensorIndex> for Workload {
    fn index_mut(&mut self, TensorIndex(index): TensorIndex) -> &mut Tensor {
        &mut self.tensors[index]
    }
}

impl Workload {
    /// The target with every default filled in.
    pub fn target(&self) -> Target {
        self.target.resolved()
    }

    /// Whether there is nothing but one operation and its tensor.
    pub fn is_single(&self) -> bool {
        matches!(&self.calls[..], [only] if !only.is_many()) && self.given_tensors().count() == 1
    }

    pub fn each_tensor(&self) -> impl Iterator<Item = (TensorIndex, &Tensor)> + Clone {
        self.tensors.iter().enumerate().map(|(index, tensor)| (TensorIndex(index), tensor))
    }

    pub fn tensor_named(&self, name: &str) -> Option<TensorIndex> {
        self.tensors.iter().position(|it| it.name.as_deref() == Some(name)).map(TensorIndex)
    }

    /// Every operation, in the order in which they run.
    pub fn operations(&self) -> impl Iterator<Item = (OperationIndex, Operation<'_>)> {
        let operations = self.calls.iter().flat_map(Call::operations);
        operations.enumerate().map(|(index, operation)| (OperationIndex(index), operation))
    }

    pub fn operation_count(&self) -> usize {
        self.calls.iter().map(Call::operation_count).sum()
    }

    /// The operation itself, or the last if there are not that many, as after an edit.
    pub fn nearest(&self, operation: OperationIndex) -> OperationIndex {
        operation.min(OperationIndex(self.operation_count() - 1))
    }

    pub fn position(&self, operation: OperationIndex) -> Position {
        let OperationIndex(mut member) = self.nearest(operation);
        let mut call = 0;
        while member >= self.calls[call].operation_count() {
            member -= self.calls[call].operation_count();
            call += 1;
        }
        Position { call: CallIndex(call), member }
    }

    /// The call that an operation belongs to.
    pub fn call_of(&self, operation: OperationIndex) -> &Call {
        &self.calls[self.position(operation).call.0]
    }

    pub fn call_of_mut(&mut self, operation: OperationIndex) -> &mut Call {
        let CallIndex(call) = self.position(operation).call;
        &mut self.calls[call]
    }

    pub fn operation(&self, operation: OperationIndex) -> Operation<'_> {
        let Position { call, member } = self.position(operation);
        self.calls[call.0].operation(member)
    }

    pub fn operation_mut(&mut self, operation: OperationIndex) -> OperationMut<'_> {
        let Position { call, member } = self.position(operation);
        self.calls[call.0].operation_mut(member)
    }

    pub fn reduce_mut(&mut self, operation: OperationIndex) -> Option<&mut Reduce> {
        let OperationMut::Reduce(reduce) = self.operation_mut(operation) else { return None };
        Some(reduce)
    }

    pub fn conv_mut(&mut self, operation: OperationIndex) -> Option<&mut ConvReduce> {
        let OperationMut::Conv(conv) = self.operation_mut(operation) else { return None };
        Some(conv)
    }

    pub fn top_k_mut(&mut self, operation: OperationIndex) -> Option<&mut TopK> {
        let OperationMut::TopK(top_k) = self.operation_mut(operation) else { return None };
        Some(top_k)
    }

    /// An operation's first input.
    pub fn input(&self, operation: OperationIndex) -> &Tensor {
        &self[self.operation(operation).input()]
    }

    pub fn input_mut(&mut self, operation: OperationIndex) -> &mut Tensor {
        let input = self.operation(operation).input();
        &mut self[input]
    }

    /// The operations that have a tensor among their inputs.
    pub fn readers(&self, tensor: TensorIndex) -> impl Iterator<Item = OperationIndex> {
        self.reading(tensor).map(|(index, _)| index)
    }

    fn reading(
        &self,
        tensor: TensorIndex,
    ) -> impl Iterator<Item = (OperationIndex, Operation<'_>)> {
        self.operations().filter(move |(_, operation)| operation.inputs().contains(&tensor))
    }

    /// Whether every operation that reads a tensor is a top-k, and along the same dimension. Then
    /// its default layout, and that of its copy, is `createTopKInput`'s rather than linear. A result
    /// has no default layout, so it never is.
    pub fn is_only_ranked(&self, tensor: TensorIndex) -> bool {
        let ranked_dim = |reader: Operation| Some(reader.top_k()?.ranked_dim(&self[tensor].shape));
        let mut dims = self.reading(tensor).map(|(_, reader)| ranked_dim(reader));
        !self[tensor].is_result && matches!(dims.all_equal_value(), Ok(Some(_)))
    }

    /// Whether a tensor is laid out by `createTopKInput`.
    pub fn has_top_k_layout(&self, tensor: TensorIndex) -> bool {
        !self[tensor].states_layout() && self.is_only_ranked(tensor)
    }

    /// One operation as a call of its own, with only the tensors that it reads. They list no values.
    /// The caller's tensors lie as they do here, and a result becomes a tensor that lies linearly.
    pub fn alone(&self, operation: OperationIndex) -> Self {
        let Position { call, member } = self.position(operation);
        let mut call = self.calls[call.0].clone().separate().swap_remove(member);
        let inputs = call.operation(0).inputs().into_iter().unique().collect_vec();
        let mut tensors = Vec::new();
        for &input in &inputs {
            let mut tensor = Tensor { is_result: false, ..self[input].without_listed_values() };
            if call.operation(0).top_k().is_some() && !self.is_only_ranked(input) {
                let linear = || MappingSpec::of(MappingKind::Linear);
                tensor.mapping.get_or_insert_with(linear);
                if let Some(copy) = &mut tensor.copy_to {
                    copy.mapping.get_or_insert_with(linear);
                }
            }
            tensors.push(tensor);
        }
        call.renumber_inputs(|input| {
            TensorIndex(inputs.iter().take_while(|&&it| it != input).count())
        });
        self.with_parts(tensors, vec![call])
    }

    /// The workload less every value that it lists or embeds. No plan needs them.
    pub fn without_values(&self) -> Self {
        let mut calls = self.calls.clone();
        for call in &mut calls {
            call.for_each_mut(|mut operation| operation.drop_values());
        }
        self.with_parts(self.tensors.iter().map(Tensor::without_listed_values).collect(), calls)
    }

    pub(super) fn with_parts(&self, tensors: Vec<Tensor>, calls: Vec<Call>) -> Self {
        let Self { target, planner, .. } = *self;
        let title = self.title.clone();
        Self {
            compared_with: None,
            title,
            note: self.note.clone(),
            target,
            planner,
            tensors,
            calls,
            spelling: self.spelling.clone(),
        }
    }
}
