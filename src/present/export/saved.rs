//! A scenario file that holds everything.

use crate::core::layout::shape;
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Files, Number, Workload, limits};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

/// More values than this are packed rather than listed.
const LISTED_VALUES: usize = 4096;

/// The workload with its opened files' values written into it.
pub fn with_data(workload: &Workload, files: &Files) -> Workload {
    let mut whole = workload.clone();
    for (&index, file) in files {
        let tensor = &mut whole[index];
        let elements = shape::elements(&file.shape);
        if tensor.sample.is_some() {
            continue;
        }
        tensor.drop_values();
        if elements <= LISTED_VALUES && elements == tensor.elements() {
            tensor.data = Some(file.iter().map(Number).collect());
        } else {
            tensor.npy = Some(BASE64_STANDARD.encode(super::npy(file)));
        }
    }
    whole
}

pub fn self_contained(workload: &Workload, files: &Files) -> Result<String> {
    let text = with_data(workload, files).to_readable_json();
    if text.len() > limits::TEXT_FILE_BYTES {
        refuse!(
            "",
            "with its data, the file would be over the {} MiB that can be opened again; open the data in a 32-bit type",
            limits::TEXT_FILE_BYTES >> 20
        );
    }
    Ok(text)
}
