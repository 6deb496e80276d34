//! Scenario files in and out.

use super::{FORMAT_VERSION, Scenario, limits};
use crate::problem::{Problem, Result, refuse};
use crate::words;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::borrow::Cow;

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
    let plain = [
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("duplicate field", "repeated key"),
        ("expected usize", "expected a whole number from 0"),
        ("expected u32", "expected a whole number from 0"),
        ("expected f64", "expected a number"),
        ("expected a sequence", "expected a list in square brackets"),
        ("expected a boolean", "expected true or false"),
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
        ("EOF while parsing", "the text ends in the middle of"),
    ];
    let cause = plain.iter().fold(error.to_string(), |text, (rust, ours)| text.replace(rust, ours));
    let is_bare_word = place.contains(".data[") && cause.starts_with("expected value");
    let hint = if is_bare_word { "; write NaN and Infinity as \"nan\" and \"inf\"" } else { "" };
    Problem::at(place, words::clipped(&cause, 400) + hint)
}

impl Scenario {
    /// Reads JSON, with comments and trailing commas allowed, and checks all but the mappings.
    pub fn parse(text: &str) -> Result<Self> {
        let scenario = Self::parse_unchecked(text)?;
        scenario.validate()?;
        Ok(scenario)
    }

    /// Checks only the target and that there is one operation, for a scenario that is about to take a file's shape.
    pub fn parse_unchecked(text: &str) -> Result<Self> {
        let mut reader = json::Deserializer::from_str(text);
        let parsed = serde_path_to_error::deserialize::<_, Self>(&mut reader);
        // A newer file may well have keys that this version lacks; its version is the real cause.
        check_version(
            parsed.as_ref().map_or_else(|_| version_of(text), |scenario| Some(scenario.version)),
        )?;
        if parsed.is_err() && is_exported_plan(text) {
            refuse!(
                "",
                "this is an exported plan, which cannot be opened; open the scenario that it was \
                 made from, or one written by Save scenario"
            );
        }
        let scenario = parsed.map_err(|error| {
            json_problem(error.path().to_string().trim_matches(['.', '?']), error.inner())
        })?;
        reader.end().map_err(|error| json_problem("", &error))?;
        scenario.validate_frame()?;
        Ok(scenario)
    }

    pub fn to_json(&self) -> String {
        json::to_string(self).expect("a scenario holds only what JSON can")
    }

    /// Indented, but with each list on one line.
    pub fn to_readable_json(&self) -> String {
        let (mut out, mut objects, mut lists, mut quoted, mut escaped) =
            (String::new(), 0, 0, false, false);
        let new_line =
            |out: &mut String, depth: usize| *out += &format!("\n{}", "  ".repeat(depth));
        for c in self.to_json().chars() {
            if c == '}' && !quoted {
                objects -= 1;
                new_line(&mut out, objects);
            }
            out.push(c);
            match c {
                '"' if !escaped => quoted = !quoted,
                _ if quoted => {}
                '[' => lists += 1,
                ']' => lists -= 1,
                ',' if lists == 0 => new_line(&mut out, objects),
                ',' | ':' => out.push(' '),
                '{' => {
                    objects += 1;
                    new_line(&mut out, objects);
                }
                _ => {}
            }
            escaped = c == '\\' && !escaped;
        }
        out + "\n"
    }
}

fn is_exported_plan(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Plan {
        stages: Option<IgnoredAny>,
        steps: Option<IgnoredAny>,
    }
    json::from_str::<Plan>(text).is_ok_and(|plan| plan.stages.is_some() && plan.steps.is_some())
}

fn version_of(text: &str) -> Option<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    json::from_str::<Versioned>(text).ok().map(|file| file.version)
}

fn check_version(version: Option<u32>) -> Result<()> {
    match version {
        Some(0) => refuse!("version", "there is no format version 0; write {FORMAT_VERSION}"),
        Some(version) if version > FORMAT_VERSION => refuse!(
            "version",
            "this is format version {version}, from a newer tilescope; this one reads version {FORMAT_VERSION}"
        ),
        _ => Ok(()),
    }
}
