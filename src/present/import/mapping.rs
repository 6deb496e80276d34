//! What a real program prints: its `getTileMapping`, as JSON or in braces, or a whole scenario.

use crate::core::ipu::ElementType;
use crate::core::layout::Mapping;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::{Listed, MappingKind, MappingSpec, json_problem};
use crate::core::words;

/// Poplar C++ that prints a tensor's shape, type and regions as a whole scenario.
pub const PRINT_SCENARIO_CPP: &str = include_str!("print_scenario.cpp");

type Lists = Vec<Vec<[usize; 2]>>;

/// The value of an assignment such as `mapping = […];`, or else all of the text.
fn without_name(text: &str) -> &str {
    let opening = text.find(['[', '{']).unwrap_or(0);
    let is_assigned = text[..opening].trim_end().ends_with('=');
    let value = if is_assigned { &text[opening..] } else { text };
    value.trim_start_matches('\u{feff}').trim_end().trim_end_matches(';')
}

fn lists(text: &str) -> Result<Lists> {
    let form = "expected a list of [begin, end) ranges for every tile, as [[[0,8],[16,24]],[],…] or {{[0,8),[16,24)},{},…}";
    let problem =
        |error: json::Error| Problem::new(format!("{}; {form}", json_problem("", &error).cause));
    let text = without_name(text).replace('(', "[").replace(')', "]").replace('\'', "\"");
    if !text.contains(':') {
        return json::from_str(&text.replace('{', "[").replace('}', "]")).map_err(problem);
    }
    let named: json::Map<String, json::Value> = json::from_str(&text).map_err(problem)?;
    if named.len() > 1 {
        refuse!(
            "",
            "this maps {} tensors ({}); keep only one",
            named.len(),
            words::excerpt(&words::join(named.keys(), ", "))
        );
    }
    match named.values().next() {
        Some(lists) => json::from_str(&lists.to_string()).map_err(problem),
        None => Ok(Lists::new()),
    }
}

/// Whether a paste is a whole scenario, which needs no questions, and not just a mapping.
pub fn is_whole_scenario(text: &str) -> bool {
    json::from_str::<json::Map<String, json::Value>>(text)
        .is_ok_and(|keys| keys.contains_key("version"))
}

/// Half-open intervals are unmistakable. Nested JSON could be data, unless its pairs are ranges that start from 0.
pub(super) fn looks_like_one(text: &str) -> bool {
    let text = without_name(text);
    let marks: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    if marks == "{{" && text.contains('[') && text.contains(')') {
        return true;
    }
    marks.starts_with(['[', '{'])
        && lists(text).is_ok_and(|lists| {
            let mut ranges = lists.iter().flatten();
            ranges.clone().any(|&[begin, _]| begin == 0) && ranges.all(|[begin, end]| begin <= end)
        })
}

/// The mapping of a tensor as seen, and the tiles that the text lists.
pub fn read_mapping(text: &str, elements: usize, most_tiles: usize) -> Result<(Mapping, usize)> {
    let lists = lists(text)?;
    let listed = lists.len();
    let lists = lists.into_iter().map(|own| own.into_iter().map(Listed::Range).collect());
    let spec =
        MappingSpec { tiles: Some(lists.collect()), ..MappingSpec::of(MappingKind::Explicit) };
    let mapping = spec
        .build(&[elements], ElementType::Float, most_tiles)
        .map_err(|problem| Problem::new(problem.cause))?;
    Ok((mapping, listed))
}
