//! How a field's text becomes a value, and back.

use crate::core::scenario::{Number, Workload, parse_sizes};
use crate::core::words::excerpt;
use crate::present::import::{self, Data, Doubt, Import, Question, Reading};
use itertools::Itertools;
use json::{Value, json};

/// Longer lists than this are edited as files, not in a field.
const MOST_ITEMS: usize = 5_000;

/// What a field takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text,
    Count,
    /// A count that must be given, and is not 0.
    Size,
    Real,
    Sizes,
    Numbers,
    Ranges,
    Regions,
    /// A whole scenario, as JSON.
    Scenario,
}

/// What has been typed in a field.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub text: String,
    /// Why it is not a value, if it is not.
    pub mistake: Option<String>,
    /// What reading it skipped or changed, in words.
    pub remarks: String,
}

impl Form {
    /// An empty field unsets its key, except that it is a list of no sizes.
    pub fn read(self, text: &str) -> Result<Value, String> {
        match self {
            Self::Sizes => parse_sizes(text).map(Value::from),
            Self::Scenario => match Workload::parse_unchecked(text) {
                Ok(workload) => Ok(workload.to_value()),
                Err(problem) => Err(problem.to_string()),
            },
            Self::Size => match read_count(text.trim()) {
                Ok(size) if size != 0 => Ok(size),
                _ => Err("write a whole number from 1".into()),
            },
            _ if text.trim().is_empty() => Ok(Value::Null),
            Self::Text => Ok(text.into()),
            Self::Count => read_count(text.trim()),
            Self::Real => match text.trim().parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(number.into()),
                _ => Err(format!("\"{}\" is not a number", excerpt(text.trim()))),
            },
            Self::Numbers => {
                Ok(read_values(text)?.values.iter().map(|value| json!(Number(value))).collect())
            }
            Self::Regions => match json::from_str::<Vec<Vec<Vec<[u32; 2]>>>>(text) {
                Ok(tiles) => Ok(json!(tiles)),
                Err(_) => {
                    Err("write a list for each tile, of its regions, each a list of [begin, end) \
                               pairs: [[[[0,2],[4,6]],[[2,4]]]] is one tile with two regions"
                        .into())
                }
            },
            Self::Ranges => match json::from_str::<Vec<Vec<[u32; 2]>>>(text) {
                Ok(tiles) => Ok(json!(tiles)),
                Err(_) => Err("write a list for each tile, of its [begin, end) pairs: \
                               [[[0,8]],[[8,16]]] is two tiles with one range each"
                    .into()),
            },
        }
    }

    /// What reading the text skipped or changed, in words.
    pub fn remarks(self, text: &str) -> String {
        match self {
            Self::Numbers => {
                read_values(text).map(|data| data.remarks.iter().join(" ")).unwrap_or_default()
            }
            _ => String::new(),
        }
    }

    /// Nothing, if it is too long to show.
    pub fn write(self, value: &Value) -> Option<String> {
        if self == Self::Scenario {
            let as_it_is = || format!("{value:#}");
            let write =
                || Workload::of_value(value).map_or_else(as_it_is, |it| it.to_readable_json());
            return fits(value, &mut (2 * MOST_ITEMS)).then(write);
        }
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let Value::Array(items) = value else {
            return Some(if value.is_null() { String::new() } else { plain(value) });
        };
        // An item in these is a pair of numbers.
        let mut room =
            if matches!(self, Self::Ranges | Self::Regions) { 2 * MOST_ITEMS } else { MOST_ITEMS };
        if !fits(value, &mut room) {
            return None;
        }
        Some(match self {
            Self::Ranges | Self::Regions => value.to_string(),
            _ => items.iter().map(plain).join(", "),
        })
    }
}

/// Takes one from `room` for each number in the value, however deep, and stops when it runs out.
fn fits(value: &Value, room: &mut usize) -> bool {
    match value {
        Value::Array(items) => items.iter().all(|item| fits(item, room)),
        Value::Object(keys) => keys.values().all(|item| fits(item, room)),
        _ if *room == 0 => false,
        _ => {
            *room -= 1;
            true
        }
    }
}

fn read_count(text: &str) -> Result<Value, String> {
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    match text.replace(',', "").parse::<u32>() {
        Ok(count) if is_grouped => Ok(count.into()),
        _ => Err(format!("\"{}\" is not a whole number from 0", excerpt(text))),
    }
}

fn read_values(text: &str) -> Result<Data, String> {
    match import::read_text(text, &Reading::default()).map_err(|problem| problem.to_string())? {
        Import::Data(data) => Ok(data),
        Import::Question(Question { doubt: doubt @ Doubt::Mistake(_), .. }) => Err(doubt.cause()),
        Import::Question(question) => Err(format!(
            "{}; put the values in brackets, or paste them outside this field to choose",
            question.doubt.cause()
        )),
        Import::Scenario(_) | Import::Mapping(_) => Err("these are not values".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_separate_values_only_where_they_can_mean_nothing_else() {
        for text in ["1,2,3,4", "1, 2, 3, 4", "1 2 3 4", "[[1,2], [3,4]]", "1,2\n3,4", "1; 2; 3; 4"]
        {
            assert_eq!(Form::Numbers.read(text), Ok(json!([1, 2, 3, 4])), "{text}");
        }
        for text in ["1,000 2,000", "1,000", "1,500 2"] {
            assert!(Form::Numbers.read(text).unwrap_err().contains("comma"), "{text}");
        }
        assert_eq!(Form::Numbers.read("1,5; 2,5"), Ok(json!([1.5, 2.5])));
        assert!(Form::Numbers.remarks("1,5; 2,5").contains("decimal marks"));
    }

    #[test]
    fn ranges_need_a_list_for_each_tile() {
        assert_eq!(Form::Ranges.read("[[[0,16]], []]"), Ok(json!([[[0, 16]], []])));
        assert!(Form::Ranges.read("[[0,16],[16,32]]").unwrap_err().contains("for each tile"));
    }
}
