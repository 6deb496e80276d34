//! Other people's formats, coming in.

mod mapping;
pub mod npy;
mod numbers;

pub use mapping::{PRINT_MAPPING_CPP, read_mapping};
pub use numbers::read_numbers;

use crate::problem::{Problem, Result, refuse};
use crate::scenario::{Dataset, Scenario, decode_text};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

/// What a file or a paste turned out to be.
pub enum Import {
    Scenario(Box<Scenario>),
    Data(Dataset),
    /// Its storage order must be asked for before it can be used.
    Mapping(String),
}

pub fn read_any(bytes: &[u8]) -> Result<Import> {
    if is_binary(bytes) {
        return read_data(bytes).map(Import::Data);
    }
    let text = decode_text(bytes)?;
    let is_object = text.lines().any(|line| line.trim_start().starts_with('{'))
        || text.trim_start().starts_with("/*");
    if mapping::looks_like_one(text) {
        Ok(Import::Mapping(text.to_owned()))
    } else if is_object && text.contains([':', '"']) {
        Scenario::parse(text).map(|scenario| Import::Scenario(Box::new(scenario)))
    } else {
        read_numbers(text).map(Import::Data)
    }
}

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const PICKLE_MAGIC: &[u8] = b"\x80";

fn is_binary(bytes: &[u8]) -> bool {
    [npy::MAGIC, ZIP_MAGIC, PICKLE_MAGIC].iter().any(|magic| bytes.starts_with(magic))
}

/// An `.npy` file, or numbers as text.
pub fn read_data(bytes: &[u8]) -> Result<Dataset> {
    if bytes.starts_with(ZIP_MAGIC) {
        refuse!(
            "",
            "this is an archive, such as .npz, .pt or .xlsx; save one array with numpy.save, or as CSV"
        );
    }
    if bytes.starts_with(PICKLE_MAGIC) {
        refuse!(
            "",
            "this is a pickle, which could run code and is never read; save the array with numpy.save"
        );
    }
    if bytes.starts_with(npy::MAGIC) { npy::read(bytes) } else { read_numbers(decode_text(bytes)?) }
}

/// Takes out the `.npy` file that a saved scenario may hold.
pub fn take_embedded(scenario: &mut Scenario) -> Result<Option<Dataset>> {
    let place = format!("{}.npy", scenario.tensor_path());
    let Some(text) = scenario.tensor_mut().npy.take() else { return Ok(None) };
    let bytes = BASE64_STANDARD
        .decode(text)
        .map_err(|error| Problem::at(&place, format!("is not base64: {error}")))?;
    npy::read(&bytes).map(Some).map_err(|problem| problem.under(&place))
}
