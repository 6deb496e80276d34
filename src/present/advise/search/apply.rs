//! Making a suggestion's changes in a workload.

use super::batch;
use super::change::{CallOption, Change, Changes, FirstCall};
use super::original::origins;
use crate::core::index::OperationIndex;
use crate::core::ipu::{ElementType, Op};
use crate::core::scenario::{
    AccumTypes, Argument, Call, Carry, CopyTo, Dim, OperationMut, Reduce, ReduceOp, Workload,
};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};

impl Changes {
    /// The workload with the changes made. A layer is written out only if its calls must change.
    pub fn applied_to(&self, written: &Workload) -> Workload {
        let (mut changed, places) = self.opened(written);
        let mut first_calls = BTreeMap::new();
        for change in self.iter() {
            match change {
                Change::Create(tensor, CopyTo { view, mapping }) => {
                    let tensor = &mut changed[*tensor];
                    tensor.view.clone_from(view);
                    tensor.mapping.clone_from(mapping);
                    tensor.copy_to = None;
                }
                Change::Copy(tensor, copy) => changed[*tensor].copy_to.clone_from(copy),
                Change::TwoCalls(operation, first) => {
                    first_calls.insert(places[operation.0], first);
                }
                Change::Output(operation, mapping) => {
                    if let Some(reduce) = changed.reduce_mut(places[operation.0]) {
                        reduce.output_mapping.clone_from(mapping);
                    }
                }
                Change::Set(operation, option) => set(&mut changed, places[operation.0], *option),
                Change::Tiles(tiles) => changed.target.shrink(*tiles),
                Change::Batch(parts) => changed = batch::in_parts(&changed, *parts),
                Change::Regroup(_, calls) => {
                    let separate = changed.one_by_one().calls;
                    changed.calls = calls.iter().map(|own| joined(&separate, own)).collect();
                    first_calls = following(calls, &first_calls);
                }
            }
        }
        add_first_calls(&mut changed, &first_calls);
        changed
    }

    /// The operation that makes the same result as one of `written`'s, once the changes are made.
    pub fn successor(&self, written: &Workload, operation: OperationIndex) -> OperationIndex {
        let origins = origins(written);
        let Some(last) = origins.iter().rposition(|&origin| origin == operation) else {
            return operation;
        };
        let (opened, places) = self.opened(written);
        let place = |own: OperationIndex| places.get(own.0).copied().unwrap_or(operation);
        let split: BTreeSet<_> = self.in_two_calls().map(place).collect();
        let mut order = self.calls(&opened).into_iter().flatten();
        let target = place(OperationIndex(last));
        let earlier = order.by_ref().take_while_inclusive(|&own| own != target);
        OperationIndex(earlier.map(|own| 1 + usize::from(split.contains(&own))).sum::<usize>() - 1)
    }

    /// The workload with the layers that change written out. Beside it is the place in that workload
    /// of each operation that a change can name.
    fn opened(&self, written: &Workload) -> (Workload, Vec<OperationIndex>) {
        if !self.changes_calls() {
            return (written.clone(), Vec::new());
        }
        let origins = origins(written);
        let named: BTreeSet<_> =
            self.iter().filter_map(Change::operation).map(|it| origins[it.0]).collect();
        let changes_all = self.changes_whole_workload();
        let is_opened = |operation| changes_all || named.contains(&operation);
        let mut places = vec![OperationIndex(0)];
        for (&before, &origin) in origins.iter().tuple_windows() {
            let is_new = origin != before || is_opened(origin);
            places.push(places[places.len() - 1] + usize::from(is_new));
        }
        let opens_any = places.last() != origins.last();
        let opened =
            if opens_any { written.expanded_where(is_opened).workload } else { written.clone() };
        (opened, places)
    }
}

/// One call of some operations. `separate` has a call for each operation of the workload.
fn joined(separate: &[Call], members: &[OperationIndex]) -> Call {
    let first = &separate[members[0].0];
    if members.len() == 1 {
        return first.clone();
    }
    let operations = members.iter().flat_map(|member| separate[member.0].operations());
    let reductions = operations.filter_map(|operation| operation.reduce().cloned()).collect();
    Call::ReduceMany { reductions, accum: first.accum() }
}

/// Renumbers the keys of a table to follow their operations into other calls.
fn following<T: Copy>(
    calls: &[Vec<OperationIndex>],
    table: &BTreeMap<OperationIndex, T>,
) -> BTreeMap<OperationIndex, T> {
    let order = calls.iter().flatten().enumerate();
    order.filter_map(|(new, old)| Some((OperationIndex(new), *table.get(old)?))).collect()
}

fn set(workload: &mut Workload, operation: OperationIndex, option: CallOption) {
    match (option, workload.operation_mut(operation)) {
        (CallOption::MultiStage(is_on), OperationMut::Conv(conv)) => conv.multi_stage = is_on,
        (CallOption::FastReduce(is_on), OperationMut::Conv(conv)) => conv.fast_reduce = is_on,
        (CallOption::CarryIndices, OperationMut::TopK(top_k)) => top_k.carry = Carry::Indices,
        (CallOption::Unstable, OperationMut::TopK(top_k)) => top_k.stable = false,
        (CallOption::Order(order), OperationMut::TopK(top_k)) => top_k.order = order,
        (CallOption::NotInPlace, OperationMut::Map(map)) => map.in_place = false,
        (CallOption::SwapInputs, OperationMut::Map(map)) => {
            if let Some(Argument::Tensor(second)) = &mut map.second {
                std::mem::swap(&mut map.first, second);
            }
        }
        (CallOption::HalfPartials, _) => {
            if let Some(accum) = workload.call_of_mut(operation).accum_mut() {
                let half = Some(ElementType::Half);
                *accum = AccumTypes { in_vertex: half, inter_tile: half };
            }
        }
        _ => {}
    }
}

/// Puts a first call before each of some reductions, which then finishes what that call left.
/// A `reduceMany` that has such a reduction becomes separate calls.
fn add_first_calls(workload: &mut Workload, first_calls: &BTreeMap<OperationIndex, &FirstCall>) {
    if first_calls.is_empty() {
        return;
    }
    let mut firsts = BTreeMap::new();
    for (&operation, first_call) in first_calls {
        let Some(whole) = workload.operation(operation).reduce() else { continue };
        let stem = match whole.result {
            Some(result) => format!("{}_partial", workload.tensor_label(result)),
            None => "partial".into(),
        };
        firsts.insert(operation, (first_of_two(whole, first_call, workload), stem));
    }
    workload.name_results(firsts.values_mut().map(|(first, stem)| (first, stem.clone())));
    let mut separate = workload.one_by_one().calls.into_iter().zip((0..).map(OperationIndex));
    for call in std::mem::take(&mut workload.calls) {
        let members = separate.by_ref().take(call.operation_count()).collect_vec();
        if members.iter().all(|(_, operation)| !firsts.contains_key(operation)) {
            workload.calls.push(call);
            continue;
        }
        for (mut member, operation) in members {
            if let (Some((first, _)), Call::Reduce { reduce, accum }) =
                (firsts.remove(&operation), &mut member)
            {
                *reduce = second_of_two(reduce, &first, workload);
                workload.calls.push(Call::Reduce { reduce: first, accum: *accum });
            }
            workload.calls.push(member);
        }
    }
}

/// Its result keeps the input's rank, so the second call reduces the same dimensions as the whole.
fn first_of_two(whole: &Reduce, first_call: &FirstCall, workload: &Workload) -> Reduce {
    let FirstCall { dims, segments } = first_call;
    // A sum of halves stays in float between the calls, as it does between PopLibs' own stages.
    let only_chooses = matches!(whole.op.planned(), Op::Min | Op::Max);
    let widens = workload[whole.input].element == ElementType::Half && !only_chooses;
    Reduce {
        op: whole.op,
        keepdims: true,
        segments: *segments,
        output_type: widens.then_some(ElementType::Float),
        output_mapping: Some(FirstCall::output_mapping()),
        ..Reduce::sum(whole.input, dims.iter().copied().map(Dim::from_start).collect())
    }
}

fn second_of_two(whole: &Reduce, first: &Reduce, workload: &Workload) -> Reduce {
    let input = first.result.expect("the first call's result has been named");
    let op = match whole.op {
        ReduceOp::Plain(Op::SquareAdd) => ReduceOp::Plain(Op::Add),
        ReduceOp::MeanSquare => ReduceOp::Mean,
        op => op,
    };
    let element = whole.output_type(workload[whole.input].element);
    let output_type = (element != workload[input].element).then_some(element);
    Reduce { input, op, output_type, ..whole.clone() }
}
