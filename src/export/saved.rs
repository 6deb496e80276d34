//! A scenario file that holds everything.

use crate::layout::shape;
use crate::problem::{Result, refuse};
use crate::scenario::{Dataset, Number, Scenario, limits};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

/// More values than this are packed rather than listed.
const LISTED_VALUES: usize = 4096;

/// The scenario with an opened file's values written into it.
pub fn with_data(scenario: &Scenario, file: Option<&Dataset>) -> Scenario {
    let mut whole = scenario.clone();
    let tensor = whole.tensor_mut();
    if let Some(file) = file.filter(|_| tensor.sample.is_none()) {
        let elements = shape::elements(&file.shape);
        if elements <= LISTED_VALUES && elements == tensor.elements() {
            tensor.data = Some(file.iter().map(Number).collect());
        } else {
            tensor.npy = Some(BASE64_STANDARD.encode(super::npy(file)));
        }
    }
    whole
}

pub fn self_contained(scenario: &Scenario, file: Option<&Dataset>) -> Result<String> {
    let text = with_data(scenario, file).to_readable_json();
    if text.len() > limits::TEXT_FILE_BYTES {
        refuse!(
            "",
            "with its data, the file would be over the {} MiB that can be opened again; open the data in a 32-bit type",
            limits::TEXT_FILE_BYTES >> 20
        );
    }
    Ok(text)
}
