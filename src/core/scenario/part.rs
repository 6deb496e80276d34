//! The parts of a workload that share no tensor, such as the layers of a recorded model.

use super::{Call, OperationMut, Workload};
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::ipu::ElementType;
use std::collections::BTreeMap;

/// Some calls, and all the tensors that they read or make. No other call touches those tensors, so
/// the part computes the same values alone as it does among the others. Each list is in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    pub calls: Vec<CallIndex>,
    pub operations: Vec<OperationIndex>,
    pub tensors: Vec<TensorIndex>,
}

impl Workload {
    /// The smallest parts that the workload falls into, in the order of their first calls.
    pub fn parts(&self) -> Vec<Part> {
        self.parts_linked_by(|_| true)
    }

    /// The parts that it would fall into if it had only the tensors that are links.
    pub(super) fn parts_linked_by(&self, is_link: impl Fn(&TensorIndex) -> bool) -> Vec<Part> {
        // Each call points to an earlier call of its part, or to itself if it is the first.
        let mut earlier: Vec<_> = (0..self.calls.len()).collect();
        let mut users = BTreeMap::new();
        for (index, call) in self.calls.iter().enumerate() {
            for tensor in tensors_of(call).filter(&is_link) {
                let other = *users.entry(tensor).or_insert(index);
                let firsts = [index, other].map(|call| first_call(&earlier, call));
                earlier[firsts[0].max(firsts[1])] = firsts[0].min(firsts[1]);
            }
        }

        let mut parts = BTreeMap::<usize, Part>::new();
        let mut operations = (0..).map(OperationIndex);
        for (index, call) in self.calls.iter().enumerate() {
            let part = parts.entry(first_call(&earlier, index)).or_default();
            part.calls.push(CallIndex(index));
            part.operations.extend(operations.by_ref().take(call.operation_count()));
        }
        for (tensor, user) in users {
            parts.entry(first_call(&earlier, user)).or_default().tensors.push(tensor);
        }
        parts.into_values().collect()
    }

    /// A workload that has only one of this one's parts.
    pub fn only(&self, part: &Part) -> Self {
        let new_index = |old| TensorIndex(part.tensors.partition_point(|&it| it < old));
        let mut calls: Vec<_> = part.calls.iter().map(|call| self.calls[call.0].clone()).collect();
        for call in &mut calls {
            call.renumber_tensors(new_index);
        }
        self.with_parts(part.tensors.iter().map(|&tensor| self[tensor].clone()).collect(), calls)
    }

    /// Whether a part is given any tensor of floats.
    pub fn reads_floats(&self, part: &Part) -> bool {
        let mut tensors = part.tensors.iter().map(|&tensor| &self[tensor]);
        tensors.any(|tensor| !tensor.is_result && tensor.element == ElementType::Float)
    }

    /// Makes every float tensor of a part half, as `model.half()` does. A part that reads no floats
    /// is left alone, since any float result of its own was chosen to go with its halves.
    pub fn use_half(&mut self, part: &Part) {
        if !self.reads_floats(part) {
            return;
        }
        let narrow = |element: &mut ElementType| {
            if *element == ElementType::Float {
                *element = ElementType::Half;
            }
        };
        for &tensor in &part.tensors {
            narrow(&mut self[tensor].element);
        }
        for call in &part.calls {
            self.calls[call.0].for_each_mut(|operation| {
                let output_type = match operation {
                    OperationMut::Reduce(reduce) => reduce.output_type.as_mut(),
                    OperationMut::Conv(conv) => conv.output_type.as_mut(),
                    OperationMut::Map(map) => map.output_type.as_mut(),
                    OperationMut::TopK(_) | OperationMut::Layer(_) => None,
                };
                output_type.into_iter().for_each(narrow);
            });
        }
        self.derive_results();
    }

    /// Whether it is better read as a table than as a picture: many of its calls begin afresh from
    /// given tensors, or it stands for a model, whose layers read tensors that other work makes.
    pub fn is_long_list(&self) -> bool {
        const MANY_CALLS: usize = 10;
        let temporaries = self.tensors.iter().filter(|tensor| tensor.temporary).count();
        let is_fresh = |call: &&Call| !self[call.operation(0).input()].is_result;
        self.calls.iter().filter(is_fresh).count() >= MANY_CALLS
            || self.calls.len() > 1 && temporaries > 1
    }
}

fn tensors_of(call: &Call) -> impl Iterator<Item = TensorIndex> {
    call.operations().flat_map(|it| it.inputs().into_iter().chain(it.named_results()))
}

fn first_call(earlier: &[usize], mut call: usize) -> usize {
    while earlier[call] != call {
        call = earlier[call];
    }
    call
}
