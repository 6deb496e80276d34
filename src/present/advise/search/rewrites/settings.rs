//! The options of calls.

use crate::core::index::OperationIndex;
use crate::core::ipu::{ElementType, Function};
use crate::core::scenario::{Carry, Operation, Order, Workload};
use crate::present::advise::search::change::{CallOption, Change, Changes, Demand};
use crate::present::advise::search::trials::Trials;
use itertools::{chain, iproduct};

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
            let differing = base.operations().filter(|&(index, _)| differs(base, index, setting));
            let changes = differing.map(|(index, _)| Change::Set(index, setting));
            candidates.push(leader.changes.with(base, changes));
        }
    }
    candidates
}

fn differs(workload: &Workload, operation: OperationIndex, setting: CallOption) -> bool {
    match (setting, workload.operation(operation)) {
        (CallOption::FastReduce(is_on), Operation::Conv(conv)) => conv.fast_reduce != is_on,
        (CallOption::MultiStage(is_on), Operation::Conv(conv)) => conv.multi_stage != is_on,
        (CallOption::HalfPartials, Operation::Reduce(_)) => {
            let call = workload.call_of(operation);
            let accum = call.accum();
            let half = Some(ElementType::Half);
            call.operations().all(|it| workload[it.input()].element == ElementType::Half)
                && [accum.in_vertex, accum.inter_tile] != [half; 2]
        }
        (CallOption::CarryIndices, Operation::TopK(top_k)) => top_k.carry == Carry::Nothing,
        // PopLibs has fast vertices for a broadcast input only where it comes second.
        (CallOption::SwapInputs, Operation::Map(map)) => {
            let can_swap = map.function.commutes() && !map.in_place;
            let is_larger = |second| workload[second].elements() > workload[map.first].elements();
            can_swap && map.second_tensor().is_some_and(is_larger)
        }
        (CallOption::Unstable, Operation::TopK(top_k)) => top_k.stable,
        (CallOption::Order(order), Operation::TopK(top_k)) => top_k.order != order,
        _ => false,
    }
}
