//! The settings of calls that the search tries, beside their outputs.

use super::change::{Change, Setting};
use super::layouts::tiles_for_network;
use super::places::tiles_needed;
use crate::core::index::OperationIndex;
use crate::core::ipu::ElementType;
use crate::core::scenario::{CallEdit, Operation, Order, Workload};

/// Other ways to put the reductions into calls.
pub fn regroupings(workload: &Workload) -> Vec<Change> {
    let allows =
        |edit| workload.operations().any(|(operation, _)| workload.allows(edit, operation));
    let fuse = allows(CallEdit::Fuse).then_some(Change::Fuse);
    let separate = allows(CallEdit::Separate).then_some(Change::Separate);
    fuse.into_iter().chain(separate).collect()
}

/// Virtual graphs that hold the tensors: the smallest, and for a network some larger ones. An IPU
/// after the first is taken whole, as its tiles' numbers would otherwise change.
pub fn fewer_tiles(workload: &Workload) -> Vec<Change> {
    let target = workload.target();
    let mut fewest = tiles_needed(workload);
    if fewest > target.tiles_per_ipu() {
        fewest = fewest.next_multiple_of(target.tiles_per_ipu());
    }
    let keys =
        workload.operation(OperationIndex(0)).top_k().map_or(0, |it| workload[it.keys].elements());
    let larger =
        tiles_for_network(keys, target.tiles_per_ipu()).into_iter().filter(|&tiles| tiles > fewest);
    [fewest]
        .into_iter()
        .chain(larger)
        .filter(|&tiles| tiles < target.tiles)
        .map(Change::Tiles)
        .collect()
}

/// Each is one setting, changed in every operation that has it otherwise.
pub fn settings(workload: &Workload, may_change_result: bool) -> Vec<Vec<Change>> {
    let mut all = Vec::new();
    all.extend([true, false].map(Setting::FastReduce));
    all.extend([true, false].map(Setting::MultiStage));
    if may_change_result {
        all.extend([Setting::HalfPartials, Setting::Unstable]);
        all.extend(Order::ALL.iter().copied().map(Setting::Order));
    }
    let wherever_it_differs = |setting| {
        let operations = workload.operations().map(|(operation, _)| operation);
        let differing = operations.filter(|&operation| differs(workload, operation, setting));
        differing.map(|operation| Change::Set(operation, setting)).collect::<Vec<_>>()
    };
    all.into_iter().map(wherever_it_differs).filter(|changes| !changes.is_empty()).collect()
}

fn differs(workload: &Workload, operation: OperationIndex, setting: Setting) -> bool {
    match (setting, workload.operation(operation)) {
        (Setting::FastReduce(is_on), Operation::Conv(conv)) => conv.fast_reduce != is_on,
        (Setting::MultiStage(is_on), Operation::Conv(conv)) => conv.multi_stage != is_on,
        (Setting::HalfPartials, Operation::Reduce(_)) => {
            let call = workload.call_of(operation);
            let accum = call.accum();
            let half = Some(ElementType::Half);
            call.operations().all(|it| workload[it.input()].element == ElementType::Half)
                && [accum.in_vertex, accum.inter_tile] != [half; 2]
        }
        (Setting::Unstable, Operation::TopK(top_k)) => top_k.stable,
        (Setting::Order(order), Operation::TopK(top_k)) => top_k.order != order,
        _ => false,
    }
}
