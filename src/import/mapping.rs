//! A real program's `getTileMapping`, as JSON or as PopLibs prints it.

use crate::ipu::ElementType;
use crate::layout::Mapping;
use crate::problem::{Problem, Result, refuse};
use crate::scenario::{MappingKind, MappingSpec, json_problem};
use crate::words;

/// Prints a tensor's mapping in the form that is read here.
pub const PRINT_MAPPING_CPP: &str = r#"std::cout << "[";
for (const auto &tile : graph.getTileMapping(tensor)) {
  std::cout << "[";
  for (const auto &range : tile)
    std::cout << "[" << range.begin() << "," << range.end() << "],";
  std::cout << "],";
}
std::cout << "]\n";"#;

type Lists = Vec<Vec<[usize; 2]>>;

fn lists(text: &str) -> Result<Lists> {
    let form = "expected a list of [begin, end) ranges for every tile, as [[[0,8],[16,24]],[],…] or {{[0,8),[16,24)},{},…}";
    let problem =
        |error: json::Error| Problem::new(format!("{}; {form}", json_problem("", &error).cause));
    let text = text.trim_start_matches('\u{feff}');
    if !text.contains(':') {
        return json::from_str(&text.replace('{', "[").replace(['}', ')'], "]")).map_err(problem);
    }
    let named: json::Map<String, json::Value> = json::from_str(text).map_err(problem)?;
    if named.len() > 1 {
        refuse!(
            "",
            "this maps {} tensors ({}); keep only one",
            named.len(),
            words::excerpt(&words::join(named.keys(), ", "))
        );
    }
    named
        .values()
        .next()
        .map_or(Ok(Lists::new()), |lists| json::from_str(&lists.to_string()).map_err(problem))
}

/// Half-open intervals are unmistakable. Nested JSON could be data, unless its pairs are ranges that start from 0.
pub(super) fn looks_like_one(text: &str) -> bool {
    let marks: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    if marks == "{{" && text.contains(')') {
        return true;
    }
    marks.starts_with(['[', '{'])
        && lists(text).is_ok_and(|lists| {
            let mut ranges = lists.iter().flatten();
            ranges.clone().any(|range| range[0] == 0) && ranges.all(|range| range[0] <= range[1])
        })
}

/// The mapping of a tensor as seen, and the tiles that the text lists.
pub fn read_mapping(text: &str, elements: usize, chip_tiles: usize) -> Result<(Mapping, usize)> {
    let lists = lists(text)?;
    let listed = lists.len();
    let spec = MappingSpec { tiles: Some(lists), ..MappingSpec::of(MappingKind::Explicit) };
    let mapping = spec
        .build(&[elements], ElementType::Float, chip_tiles)
        .map_err(|problem| Problem::new(problem.cause))?;
    Ok((mapping, listed))
}
