//! The settings of calls that the search tries, beside their outputs.

use super::change::{Change, Setting};
use super::layouts::tiles_for_network;
use super::places::tiles_needed;
use crate::core::index::OperationIndex;
use crate::core::ipu::ElementType;
use crate::core::scenario::{CallEdit, Order, Settings, Workload};

/// Other ways to put the reductions into calls.
pub fn regroupings(workload: &Workload) -> Vec<Change> {
    let allows = |edit| workload.entries().any(|(operation, _)| workload.allows(edit, operation));
    let fuse = allows(CallEdit::Fuse).then_some(Change::Fuse);
    let separate = allows(CallEdit::Separate).then_some(Change::Separate);
    fuse.into_iter().chain(separate).collect()
}

/// Virtual graphs that hold the tensors: the smallest, and for a network some larger ones. An IPU
/// after the first is taken whole, as its tiles' numbers would otherwise change.
pub fn fewer_tiles(workload: &Workload) -> Vec<Change> {
    let first = workload.scenario_to_plan(OperationIndex(0));
    let target = first.target();
    let mut fewest = tiles_needed(workload);
    if fewest > target.tiles_per_ipu() {
        fewest = fewest.next_multiple_of(target.tiles_per_ipu());
    }
    let keys = first.top_k.map_or(0, |top_k| top_k.keys.elements());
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
        let operations = workload.entries().map(|(operation, _)| operation);
        let differing = operations.filter(|&operation| differs(workload, operation, setting));
        differing.map(|operation| Change::Set(operation, setting)).collect::<Vec<_>>()
    };
    all.into_iter().map(wherever_it_differs).filter(|changes| !changes.is_empty()).collect()
}

fn differs(workload: &Workload, operation: OperationIndex, setting: Setting) -> bool {
    match (setting, &workload.entry(operation).settings) {
        (Setting::FastReduce(is_on), Settings::Conv(conv)) => conv.fast_reduce != is_on,
        (Setting::MultiStage(is_on), Settings::Conv(conv)) => {
            conv.multi_stage.unwrap_or(true) != is_on
        }
        (Setting::HalfPartials, Settings::Reduce(reduce)) => {
            // The reductions of one call must agree on these types, so all of half tensors change.
            let tensor = &workload.tensors[workload.entry(operation).tensor.0].tensor;
            let half = Some(ElementType::Half);
            tensor.element == ElementType::Half
                && [reduce.in_vertex_type, reduce.inter_tile_type] != [half; 2]
        }
        (Setting::Unstable, Settings::TopK(top_k)) => top_k.stable,
        (Setting::Order(order), Settings::TopK(top_k)) => top_k.order != order,
        _ => false,
    }
}
