//! The simulated results as JSON.

use crate::explain;
use crate::program::Port;
use crate::scenario::{Number, Values};
use crate::study::Study;
use json::{Value, json};

/// The simulated outputs, if there are any.
pub fn result_json(study: &Study) -> Option<Value> {
    let tensor = |(port, values): (&Port, &Values)| json!({"shape": port.shape, "type": values.element, "values": values.iter().map(|x| json!(Number(x))).collect::<Value>()});
    let tensors = study.program.outputs.iter().zip(&study.simulation.as_ref()?.outputs).map(tensor);
    let mut result: Value = ["output", "carried"].into_iter().zip(tensors).collect();
    result["max_error"] = json!(Number(study.error()?.absolute));
    result["notices"] =
        explain::notices(study).into_iter().chain(explain::caveats(&study.program)).collect();
    Some(result)
}
