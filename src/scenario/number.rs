//! Numbers as people write them.

use crate::words;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::str::FromStr;

/// A data value. JSON has no non-finite numbers, so those are `"nan"`, `"inf"` and `"-inf"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number(pub f64);

impl FromStr for Number {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let truth = ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word));
        let parsed = truth
            .map(|truth| truth as f64)
            .or_else(|| text.parse().ok())
            .or_else(|| text.replace('−', "-").parse().ok());
        parsed.map(Self).ok_or_else(|| format!("\"{}\" is not a number", words::excerpt(text)))
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            x if x.is_nan() => serializer.serialize_str("nan"),
            x if x.is_infinite() => serializer.serialize_str(if x > 0.0 { "inf" } else { "-inf" }),
            x if (x as i64 as f64).to_bits() == x.to_bits() && x.abs() < 1e15 => {
                serializer.serialize_i64(x as i64)
            }
            x => serializer.serialize_f64(x),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(0.0))
    }
}

impl Visitor<'_> for Number {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, true, false, \"nan\", \"inf\" or \"-inf\", in one flat list")
    }

    fn visit_f64<E: de::Error>(self, x: f64) -> Result<Self, E> {
        Ok(Self(x))
    }

    fn visit_i64<E: de::Error>(self, x: i64) -> Result<Self, E> {
        Ok(Self(x as f64))
    }

    fn visit_u64<E: de::Error>(self, x: u64) -> Result<Self, E> {
        Ok(Self(x as f64))
    }

    fn visit_bool<E: de::Error>(self, x: bool) -> Result<Self, E> {
        Ok(Self(u8::from(x).into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        text.parse().map_err(E::custom)
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl schemars::JsonSchema for Number {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Number".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"anyOf": [{"type": ["number", "boolean"]}, {"enum": ["nan", "inf", "-inf"]}]})
    }
}

/// Whole numbers as typed in a field: `64x768`, `{64,768}`, `(64, 768)` or `64 768`.
pub fn parse_sizes(text: &str) -> Result<Vec<usize>, String> {
    let words = text
        .split(|c: char| c.is_whitespace() || ",;xX×*()[]{}".contains(c))
        .filter(|word| !word.is_empty());
    words
        .map(|word| match word.parse::<u32>() {
            // `50,000` would otherwise be read as the two sizes 50 and 0.
            Ok(_) if word.len() > 1 && word.starts_with('0') => {
                Err(format!("\"{word}\" starts with 0; write sizes without thousands separators"))
            }
            Ok(size) => Ok(size as usize),
            Err(_) if word.starts_with('-') => {
                Err(format!("\"{}\" is negative; count from 0", words::excerpt(word)))
            }
            Err(_) => Err(format!(
                "\"{}\" is not a whole number from 0 to {}",
                words::excerpt(word),
                words::count(u32::MAX)
            )),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_are_read_as_people_type_them() {
        for text in ["64x768", "{64,768}", "(64, 768)", "[64, 768,]", " 64 × 768 "] {
            assert_eq!(parse_sizes(text), Ok(vec![64, 768]), "{text}");
        }
        assert!(parse_sizes("64, -1").unwrap_err().contains("\"-1\""));
        assert!(parse_sizes("50,000").unwrap_err().contains("thousands"));
    }
}
