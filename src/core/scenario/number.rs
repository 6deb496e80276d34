//! Numbers as people write them.

use crate::core::words;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::str::FromStr;

/// A data value. JSON has no non-finite numbers, so those are `"nan"`, `"inf"` and `"-inf"`.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub f64);

/// NaN equals itself here, so that a scenario that lists one still equals its own copy.
impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.0.is_nan() && other.0.is_nan()
    }
}

/// A whole number below this is written without a decimal point.
const LARGEST_WRITTEN_WHOLE: f64 = 1e15;
/// What may stand between and around sizes, besides white space.
const SIZE_SEPARATORS: &str = ",;xX×*()[]{}";

impl FromStr for Number {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Ok(number) = text.parse() {
            return Ok(Self(number));
        }
        if text.eq_ignore_ascii_case("true") {
            return Ok(Self(1.0));
        }
        if text.eq_ignore_ascii_case("false") {
            return Ok(Self(0.0));
        }
        // Typeset numbers have a true minus sign.
        match text.replace('−', "-").parse() {
            Ok(number) => Ok(Self(number)),
            Err(_) => Err(format!("\"{}\" is not a number", words::excerpt(text))),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f64::INFINITY => serializer.serialize_str("inf"),
            f64::NEG_INFINITY => serializer.serialize_str("-inf"),
            x if x.is_nan() => serializer.serialize_str("nan"),
            x if is_written_whole(x) => serializer.serialize_i64(x as i64),
            x => serializer.serialize_f64(x),
        }
    }
}

fn is_written_whole(x: f64) -> bool {
    // An integer would lose the sign.
    let is_negative_zero = x == 0.0 && x.is_sign_negative();
    x.fract() == 0.0 && x.abs() < LARGEST_WRITTEN_WHOLE && !is_negative_zero
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor)
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = Number;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, true, false, \"nan\", \"inf\" or \"-inf\", in one flat list")
    }

    fn visit_f64<E: de::Error>(self, x: f64) -> Result<Number, E> {
        Ok(Number(x))
    }

    fn visit_i64<E: de::Error>(self, x: i64) -> Result<Number, E> {
        Ok(Number(x as f64))
    }

    fn visit_u64<E: de::Error>(self, x: u64) -> Result<Number, E> {
        Ok(Number(x as f64))
    }

    fn visit_bool<E: de::Error>(self, x: bool) -> Result<Number, E> {
        Ok(Number(u8::from(x).into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Number, E> {
        text.parse().map_err(E::custom)
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl schemars::JsonSchema for Number {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Number".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "anyOf": [{"type": ["number", "boolean"]}, {"enum": ["nan", "inf", "-inf"]}],
        })
    }
}

/// Whole numbers as typed in a field: `64x768`, `{64,768}`, `(64, 768)` or `64 768`.
pub fn parse_sizes(text: &str) -> Result<Vec<usize>, String> {
    let is_separator = |c: char| c.is_whitespace() || SIZE_SEPARATORS.contains(c);
    text.split(is_separator).filter(|word| !word.is_empty()).map(parse_size).collect()
}

fn parse_size(word: &str) -> Result<usize, String> {
    let shown = || words::excerpt(word);
    match word.parse::<u32>() {
        // `50,000` would otherwise be read as the two sizes 50 and 0.
        Ok(_) if word.len() > 1 && word.starts_with('0') => {
            Err(format!("\"{}\" starts with 0; write sizes without thousands separators", shown()))
        }
        Ok(size) => Ok(size as usize),
        Err(_) if word.starts_with('-') => {
            Err(format!("\"{}\" is negative; count from 0", shown()))
        }
        Err(_) => {
            let most = words::count(u32::MAX);
            Err(format!("\"{}\" is not a whole number from 0 to {most}", shown()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_is_written_so_that_it_reads_back() {
        let numbers = [3.0, -0.0, 0.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN].map(Number);
        let written = json::to_string(&numbers).unwrap();
        assert_eq!(written, r#"[3,-0.0,0.5,"inf","-inf","nan"]"#);
        let read: Vec<Number> = json::from_str(&written).unwrap();
        assert_eq!(json::to_string(&read).unwrap(), written);
    }

    #[test]
    fn truth_values_and_typeset_minus_signs_are_numbers() {
        for (text, number) in [("True", 1.0), (" false ", 0.0), ("−2.5e−1", -0.25)] {
            assert_eq!(text.parse(), Ok(Number(number)));
        }
        assert!("1..2".parse::<Number>().unwrap_err().contains("not a number"));
    }

    #[test]
    fn shapes_are_read_as_people_type_them() {
        for text in ["64x768", "{64,768}", "(64, 768)", "[64, 768,]", " 64 × 768 "] {
            assert_eq!(parse_sizes(text), Ok(vec![64, 768]), "{text}");
        }
        assert!(parse_sizes("64, -1").unwrap_err().contains("\"-1\""));
        assert!(parse_sizes("50,000").unwrap_err().contains("thousands"));
    }
}
