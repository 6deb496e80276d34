//! The options of calls.

use super::relayout::{MOST_COPIES, worth_copying_into};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::ElementType;
use crate::core::scenario::{Carry, Operation, Order, Workload};
use crate::present::advise::search::change::{CallOption, Change, Changes, Demand};
use crate::present::advise::search::trials::{Trial, Trials};
use itertools::{Itertools, chain, iproduct};

/// Each leader with one more setting, changed in every operation that has it otherwise.
pub fn changed(trials: &Trials) -> Vec<Changes> {
    let base = trials.base;
    let settings: Vec<_> = chain!(
        [true, false].map(CallOption::FastReduce),
        [true, false].map(CallOption::MultiStage),
        [
            CallOption::CarryIndices,
            CallOption::SwapInputs,
            CallOption::HalfPartials,
            CallOption::Unstable
        ],
        Order::ALL.iter().copied().map(CallOption::Order),
    )
    .collect();
    let mut candidates = Vec::new();
    for (leader, setting) in iproduct!(trials.leaders(), settings) {
        let may_change_result =
            trials.freedom.may_change_result && leader.kind.demand < Demand::Creation;
        if may_change_result || !setting.changes_result() {
            let differing = base.operations().filter(|&own| differs(base, own, setting));
            let changes = differing.map(|(index, _)| Change::Set(index, setting));
            candidates.push(leader.changes.with(base, changes));
        }
    }
    candidates
}

/// Each leader with its maps writing new tensors: first those of one input, and then all of them.
/// By PopLibs' estimates, most vertices that work in place take longer to start.
pub fn not_in_place(trials: &Trials) -> Vec<Changes> {
    let base = trials.base;
    let all = base.operations().filter(|&own| differs(base, own, CallOption::NotInPlace));
    let all = all.collect_vec();
    let unary = all.iter().copied().filter(|(_, map)| map.inputs().len() == 1).collect_vec();
    let starts = trials.leaders().chain(worth_copying_into(trials).into_iter().take(MOST_COPIES));
    let candidate = |(start, maps): (&Trial, &Vec<(OperationIndex, _)>)| {
        let changes = maps.iter().map(|(index, _)| Change::Set(*index, CallOption::NotInPlace));
        start.changes.with(base, changes)
    };
    iproduct!(starts, [&unary, &all]).map(candidate).collect()
}

fn differs(
    workload: &Workload,
    (index, operation): (OperationIndex, Operation),
    setting: CallOption,
) -> bool {
    match (setting, operation) {
        (CallOption::FastReduce(is_on), Operation::Conv(conv)) => conv.fast_reduce != is_on,
        (CallOption::MultiStage(is_on), Operation::Conv(conv)) => conv.multi_stage != is_on,
        (CallOption::HalfPartials, Operation::Reduce(_)) => {
            let call = workload.call_of(index);
            let accum = call.accum();
            let half = Some(ElementType::Half);
            call.operations().all(|it| workload[it.input()].element == ElementType::Half)
                && [accum.in_vertex, accum.inter_tile] != [half; 2]
        }
        (CallOption::CarryIndices, Operation::TopK(top_k)) => top_k.carry == Carry::Nothing,
        // PopLibs has fast vertices for a broadcast input only where it comes second.
        (CallOption::SwapInputs, Operation::Map(map)) => {
            map.with_broadcast_second(workload).is_some()
        }
        // The caller may expect its own tensor to change, and a later call the name that it reads.
        (CallOption::NotInPlace, Operation::Map(map)) => {
            let is_read_again = || workload.readers(map.first).any(|reader| reader > index);
            map.in_place && !overwrites_given_tensor(workload, map.first) && !is_read_again()
        }
        (CallOption::Unstable, Operation::TopK(top_k)) => top_k.stable,
        (CallOption::Order(order), Operation::TopK(top_k)) => top_k.order != order,
        _ => false,
    }
}

/// Whether a tensor's memory is that of a tensor that the caller gave, through any maps in place.
fn overwrites_given_tensor(workload: &Workload, tensor: TensorIndex) -> bool {
    let Some(maker) = workload.maker(tensor) else { return true };
    let earlier = workload.operation(maker).overwrites();
    earlier.is_some_and(|earlier| overwrites_given_tensor(workload, earlier))
}
