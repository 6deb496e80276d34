//! Scenario files in and out.

use super::file::File;
use super::indent::indented;
use super::{FORMAT_VERSION, Workload, habits, limits};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::words;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::borrow::Cow;

/// A cause quotes the file, which may hold a string of any length.
const LONGEST_CAUSE: usize = 400;

/// The JSON reader's words, and the format's words for the same.
const PLAIN_WORDS: &[(&str, &str)] = &[
    ("unknown field", "unknown key"),
    ("missing field", "missing key"),
    ("duplicate field", "repeated key"),
    ("expected usize", "expected a whole number from 0"),
    ("expected u32", "expected a whole number from 0"),
    ("expected i64", "expected a whole number"),
    ("expected f64", "expected a number"),
    ("expected a sequence", "expected a list in square brackets"),
    ("expected a boolean", "expected true or false"),
    ("invalid type: ", "found "),
    ("invalid value: ", "found "),
    ("EOF while parsing", "the text ends in the middle of"),
];

impl Workload {
    /// Reads JSON, with comments and trailing commas allowed, and checks all but the mappings.
    pub fn parse(text: &str) -> Result<Self> {
        let workload = Self::parse_unchecked(text)?;
        workload.validate()?;
        Ok(workload)
    }

    /// Checks only the target and the list of calls, for a workload that is about to take a
    /// file's shape.
    pub fn parse_unchecked(text: &str) -> Result<Self> {
        let mut reader = json::Deserializer::from_str(text);
        let file: File = match serde_path_to_error::deserialize(&mut reader) {
            Ok(file) => file,
            Err(error) => {
                check_kind_of_file(text)?;
                return Err(key_problem(&error));
            }
        };
        check_version(file.version)?;
        reader.end().map_err(|error| json_problem("", &error))?;
        Self::of_file(file)
    }

    /// As [`Self::parse_unchecked`], for JSON that has no lines to cite.
    pub fn of_value(value: &json::Value) -> Result<Self> {
        let file: File =
            serde_path_to_error::deserialize(value).map_err(|error| key_problem(&error))?;
        check_version(file.version)?;
        Self::of_file(file)
    }

    /// The workload as it would be after saving and opening it. Its tensors are then in the order
    /// in which any reader of its file finds them.
    pub fn reread(&self) -> Result<Self> {
        Self::of_file(File::of(self))
    }

    fn of_file(file: File) -> Result<Self> {
        let workload = file.into_workload()?;
        workload.validate_frame()?;
        Ok(workload)
    }

    pub fn to_value(&self) -> json::Value {
        json::json!(File::of(self))
    }

    pub fn to_json(&self) -> String {
        json::to_string(&File::of(self)).expect("a scenario holds only what JSON can")
    }

    /// Indented, but with each list of numbers on one line.
    pub fn to_readable_json(&self) -> String {
        indented(&self.to_json())
    }
}

/// A text file's contents: UTF-8, unless a byte-order mark says UTF-16. A byte that is neither
/// becomes U+FFFD, which does no harm in a heading and is not a number anywhere else.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.len() > limits::TEXT_FILE_BYTES {
        refuse!("", "the file is over the limit of {} MiB for text", limits::TEXT_FILE_BYTES >> 20);
    }
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(bytes);
    Ok(text)
}

/// A JSON error in the format's words rather than Rust's.
pub fn json_problem(place: &str, error: &json::Error) -> Problem {
    let mut cause = error.to_string();
    for (readers, ours) in PLAIN_WORDS {
        cause = cause.replace(readers, ours);
    }
    let mut cause = words::clipped(&cause, LONGEST_CAUSE);
    // Python writes these two as bare words, which JSON does not have.
    if place.contains(".data[") && cause.starts_with("expected value") {
        cause += "; write NaN and Infinity as \"nan\" and \"inf\"";
    }
    Problem::at(place, cause)
}

/// A JSON error beside its key, with what to write instead if that key is another library's.
fn key_problem(error: &serde_path_to_error::Error<json::Error>) -> Problem {
    let path = error.path().to_string();
    // The path of the whole file is `.`, and a key that could not be read is `?`.
    let place = path.trim_matches(['.', '?']);
    let (object, key) = place.rsplit_once('.').unwrap_or(("", place));
    match habits::instead_of_key(object, key) {
        Some(instead) => {
            let at_line = match error.inner().line() {
                0 => String::new(),
                line => format!(" at line {line}"),
            };
            let key = words::excerpt(key);
            Problem::at(place, format!("unknown key `{key}`{at_line}; {instead}"))
        }
        None => json_problem(place, error.inner()),
    }
}

/// A newer scenario or an exported plan has keys that are unknown here, but they are not the cause.
fn check_kind_of_file(text: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Outline {
        version: Option<u32>,
        stages: Option<IgnoredAny>,
        steps: Option<IgnoredAny>,
    }
    let Ok(outline) = json::from_str::<Outline>(text) else { return Ok(()) };
    if let Some(version) = outline.version {
        check_version(version)?;
    }
    if outline.stages.is_some() && outline.steps.is_some() {
        refuse!(
            "",
            "this is an exported plan, which cannot be opened; open the scenario that it was \
             made from, or one written by Save scenario"
        );
    }
    Ok(())
}

fn check_version(version: u32) -> Result<()> {
    if version == 0 {
        refuse!("version", "there is no format version 0; write {FORMAT_VERSION}");
    }
    if version > FORMAT_VERSION {
        refuse!(
            "version",
            "this is format version {version}, from a newer tilescope; this one reads version \
             {FORMAT_VERSION}"
        );
    }
    Ok(())
}
