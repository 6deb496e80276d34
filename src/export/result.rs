//! The simulated results as JSON.

use crate::explain;
use crate::index::OperationIndex;
use crate::scenario::Number;
use crate::study::{Outcome, Study};
use itertools::Itertools;
use json::{Value, json};

/// The simulated outputs, if there are any. `output` and `carried` are the first operation's.
pub fn result_json(study: &Study) -> Option<Value> {
    let mut result = json!({"max_error": Number(study.worst_error()?.absolute)});
    for (key, outcome) in ["output", "carried"].into_iter().zip(study.outcomes(OperationIndex(0))) {
        result[key] = tensor_json(&outcome);
    }
    result["outputs"] = study.workload.entries().map(|(it, _)| operation_json(study, it)).collect();
    let linked = [explain::notices(study), explain::caveats(&study.program)].concat();
    let mut notices: Vec<_> = linked.iter().map(ToString::to_string).collect();
    notices.extend(explain::overflow(study).map(|link| link.label));
    notices.extend(study.parts().iter().flat_map(explain::kernel_notes).unique());
    result["notices"] = notices.into();
    Some(result)
}

fn operation_json(study: &Study, operation: OperationIndex) -> Value {
    let outcomes = study.outcomes(operation);
    let mut result = tensor_json(&outcomes[0]);
    if let Some(carried) = outcomes.get(1).filter(|_| !study.workload.is_single()) {
        result["carried"] = tensor_json(carried);
    }
    result
}

fn tensor_json(Outcome { port, element, values }: &Outcome) -> Value {
    let mut tensor = json!({"shape": port.shape, "type": element});
    // The macro would copy the list, which can be very long.
    tensor["values"] =
        values.iter().flat_map(|values| values.iter()).map(|x| json!(Number(x))).collect();
    tensor
}
