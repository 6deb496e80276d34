//! A row for each operation, from the plan alone.

use crate::core::index::{CallIndex, OperationIndex};
use crate::core::ipu::{Bytes, Cycles, ElementType, Op};
use crate::core::scenario::{Call, Operation, Part, ReduceOp, Workload};
use crate::core::study::Study;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OperationTable {
    /// One for each operation, in the order in which they run.
    pub rows: Vec<OperationRow>,
    /// The sum of the rows' cycles, which is the program's less its start-up.
    pub cycles: Cycles,
    pub start_up: Cycles,
    pub tile_memory: Bytes,
    pub is_long: bool,
    /// Some tensor has no mapping of its own.
    pub assumes_linear: bool,
    pub has_reduce_many: bool,
    pub has_conv_partials: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OperationRow {
    pub name: String,
    /// What it does, such as "layer norm".
    pub kind: String,
    /// The shape of its first input.
    pub shape: Vec<usize>,
    pub element: ElementType,
    /// The reductions of a `reduceMany` divide its cycles between them.
    pub cycles: Cycles,
    /// The most data that any tile holds while it runs.
    pub peak: Bytes,
    /// The first operation that has the same kind, shape and plan, which may be itself.
    pub family: OperationIndex,
    pub values: ValueSource,
}

/// Which values an operation is tried with in half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValueSource {
    Given,
    /// Some of them are seeded.
    Seeded,
    /// It is not tried, because seeded values would say nothing about a model's own.
    Missing,
}

impl OperationTable {
    pub fn of(study: &Study) -> Self {
        let Study { workload, program, footprint, .. } = study;
        let cycles = divided_cycles(study);
        let sources = value_sources(workload);
        let mut families = HashMap::new();
        let mut rows = Vec::new();
        for (index, operation) in workload.operations() {
            let input = &workload[operation.input()];
            let kind = kind_name(workload, operation);
            let calls = program.groups_for(index).map(|it| program.group(it).call).collect_vec();
            let plans = calls.iter().map(|&it| Rc::as_ptr(&program.call(it).plan)).collect_vec();
            let likeness = (kind.clone(), &input.shape, input.element, plans);
            rows.push(OperationRow {
                name: operation.name(workload),
                kind,
                shape: input.shape.clone(),
                element: input.element,
                cycles: cycles[index.0],
                peak: calls.iter().map(|it| footprint.call_peaks[it.0]).max().unwrap_or_default(),
                family: *families.entry(likeness).or_insert(index),
                values: sources[index.0],
            });
        }
        let mut unmapped = workload.given_tensors().filter(|(_, tensor)| tensor.mapping.is_none());
        Self {
            rows,
            cycles: cycles.into_iter().sum(),
            start_up: study.cost.start_up(),
            tile_memory: program.target.chip.tile_memory(),
            is_long: study.is_long_list,
            assumes_linear: unmapped.any(|(tensor, _)| !workload.has_top_k_layout(tensor)),
            has_reduce_many: workload.calls.iter().any(Call::is_many),
            has_conv_partials: workload.operations().any(|(_, it)| it.conv().is_some()),
        }
    }

    pub fn row(&self, operation: OperationIndex) -> &OperationRow {
        &self.rows[operation.0]
    }

    /// The operations that are to be tried in half.
    pub fn with_values(&self) -> impl Iterator<Item = OperationIndex> {
        let has_values = |row: &OperationRow| row.values != ValueSource::Missing;
        self.rows.iter().positions(has_values).map(OperationIndex)
    }
}

/// The cycles of each operation. The reductions of a `reduceMany` run side by side, so its cycles
/// are divided between its groups as they would take alone, and within a group by size.
fn divided_cycles(study: &Study) -> Vec<Cycles> {
    let Study { workload, program, cost, .. } = study;
    let mut cycles = vec![Cycles(0); workload.operation_count()];
    for (index, call) in program.calls.iter().enumerate() {
        let groups = program.groups_of(CallIndex(index)).collect_vec();
        let alone = groups.iter().map(|&(group, _)| {
            let cost = study.group_cost(group);
            cost.cycles().beyond(cost.start_up()).0
        });
        let of_groups = divide(cost.cycles_of(call.steps.clone()), &alone.collect_vec());
        for ((_, group), of_group) in groups.into_iter().zip(of_groups) {
            let sizes = group.members.iter().map(|it| it.input.alone.elements() as u64);
            for (member, own) in group.members.iter().zip(divide(of_group, &sizes.collect_vec())) {
                cycles[member.operation.0] += own;
            }
        }
    }
    cycles
}

/// Divides cycles in proportion to some weights, so that the pieces add up exactly.
fn divide(mut left: Cycles, weights: &[u64]) -> Vec<Cycles> {
    let weights = weights.iter().map(|&weight| u128::from(weight.max(1)));
    let mut weight_left: u128 = weights.clone().sum();
    let take = |weight| {
        let piece = Cycles((u128::from(left.0) * weight / weight_left) as u64);
        left = left.beyond(piece);
        weight_left -= weight;
        piece
    };
    weights.map(take).collect()
}

fn value_sources(workload: &Workload) -> Vec<ValueSource> {
    let unless_given =
        if workload.is_long_list() { ValueSource::Missing } else { ValueSource::Seeded };
    let mut sources = vec![ValueSource::Given; workload.operation_count()];
    for Part { operations, tensors, .. } in workload.parts() {
        let given = tensors.iter().map(|&it| &workload[it]).filter(|it| !it.is_result);
        let source = match given.map(|tensor| tensor.is_seeded()).all_equal_value() {
            Ok(false) => ValueSource::Given,
            Ok(true) => unless_given,
            Err(_) => ValueSource::Seeded,
        };
        for operation in operations {
            sources[operation.0] = source;
        }
    }
    sources
}

fn kind_name(workload: &Workload, operation: Operation) -> String {
    let name = match operation {
        Operation::Layer(layer) => layer.kind.title(),
        Operation::Map(map) => return format!("element-wise {}", map.function),
        Operation::Conv(_) => "sum of partials",
        Operation::TopK(top_k) => {
            let keys = &workload[top_k.keys].shape;
            if top_k.k(keys) < top_k.n(keys) { "top-k" } else { "sort" }
        }
        Operation::Reduce(reduce) => match reduce.op {
            ReduceOp::Plain(Op::Add) => "sum",
            ReduceOp::Plain(Op::Mul) => "product",
            ReduceOp::Plain(Op::Min) => "minimum",
            ReduceOp::Plain(Op::Max) => "maximum",
            ReduceOp::Plain(Op::LogicalAnd) => "logical and",
            ReduceOp::Plain(Op::LogicalOr) => "logical or",
            ReduceOp::Plain(Op::SquareAdd) => "sum of squares",
            ReduceOp::Plain(Op::LogAdd) => "log-sum-exp",
            ReduceOp::Mean => "mean",
            ReduceOp::MeanSquare => "mean square",
        },
    };
    name.into()
}
