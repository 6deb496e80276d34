//! The simulated results as JSON.

use crate::explain;
use crate::program::Port;
use crate::scenario::{Number, Values};
use crate::study::Study;
use json::{Value, json};

/// The simulated outputs, if there are any.
pub fn result_json(study: &Study) -> Option<Value> {
    let tensors = study.program.outputs.iter().zip(&study.simulation.as_ref()?.outputs);
    let mut result = json!({});
    for (key, (port, values)) in ["output", "carried"].into_iter().zip(tensors) {
        result[key] = tensor_json(port, values);
    }
    result["max_error"] = json!(Number(study.error()?.absolute));
    let linked = [explain::notices(study), explain::caveats(&study.program)].concat();
    let mut notices: Vec<_> = linked.iter().map(ToString::to_string).collect();
    notices.extend(explain::overflow(study).map(|link| link.label));
    notices.extend(explain::kernel_notes(study));
    result["notices"] = notices.into();
    Some(result)
}

fn tensor_json(port: &Port, values: &Values) -> Value {
    let mut tensor = json!({"shape": port.shape, "type": values.element});
    // The macro would copy the list, which can be very long.
    tensor["values"] = values.iter().map(|x| json!(Number(x))).collect();
    tensor
}
