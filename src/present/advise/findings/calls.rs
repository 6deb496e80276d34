//! The finding that one call of several takes most of the time.

use super::finding::Finding;
use crate::core::study::Study;
use crate::core::words::percent;
use crate::present::explain::Jump;

pub fn longest_call(study: &Study) -> Option<Finding> {
    let workload = &study.workload;
    let operations = workload.operations().map(|(operation, _)| operation);
    let longest = operations.max_by_key(|&operation| study.cycles_of(operation))?;
    let cycles = study.cycles_of(longest);
    let all = study.cost.cycles().beyond(study.cost.start_up());
    // One of two calls always takes half, so it must take well over an equal share too.
    let is_over_its_share = 2 * cycles.0 * workload.calls.len() as u64 > 3 * all.0;
    if 2 * cycles.0 <= all.0 || !is_over_its_share {
        return None;
    }
    let call = workload.call_of(longest);
    let name = if call.is_many() { call.label() } else { workload.operation_label(longest) };
    let share = percent(cycles.0, all.0);
    Some(Finding {
        kind: "longest call".into(),
        text: format!("One call, {name}, takes {share} of the cycles after start-up.").into(),
        cycles: Some(cycles),
        culprit: Jump::choose(longest),
    })
}
