//! The one way in which a picture, or a caption beside it, writes a value.

use crate::core::words;
use std::fmt;

/// A value written briefly: `12.53` if that is exact, and otherwise `≈0.171`, `≈−124.4` or `≈2.13e−5`.
///
/// The form depends on the value alone, so it reads the same in every cell and sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct BriefNumber {
    digits: String,
    is_rounded: bool,
}

impl BriefNumber {
    pub fn new(value: f64) -> Self {
        /// A value that has no more significant digits than this is written in full.
        const EXACT_DIGITS: usize = 4;
        const ROUNDED_DIGITS: usize = 3;
        let reads_back = |digits: &str| {
            let read = digits.replace(',', "").parse::<f64>();
            // A whole number may have more digits than a float can tell apart.
            read.is_ok_and(|read| {
                read == value || value.fract() != 0.0 && read as f32 == value as f32
            })
        };
        let full = written(value, EXACT_DIGITS);
        let is_exact = !value.is_finite() || reads_back(&full);
        // Values in the hundreds, such as logits, often differ only after the point.
        let digits =
            if is_exact || value.abs() >= 100.0 { full } else { written(value, ROUNDED_DIGITS) };
        Self { digits: digits.replace('-', "−"), is_rounded: !is_exact }
    }

    /// The number without its `≈`, for a table that says once that its values are rounded.
    pub fn digits(&self) -> &str {
        &self.digits
    }

    pub fn is_rounded(&self) -> bool {
        self.is_rounded
    }
}

/// A rounded fraction keeps its final zeros, so that it does not pass for an exact one.
fn written(value: f64, significant: usize) -> String {
    let plain = words::value(value, significant);
    if value == 0.0 || !value.is_finite() {
        plain
    } else if !(1e-3..1e10).contains(&value.abs()) {
        format!("{value:.2e}").replace(".00e", "e")
    } else if value.abs() >= 1000.0 || plain.parse::<f32>() == Ok(value as f32) {
        plain
    } else {
        let whole_digits = libm::log10(value.abs()).floor() as isize + 1;
        format!("{value:.*}", significant.saturating_add_signed(-whole_digits))
    }
}

impl fmt::Display for BriefNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A minus sign would run into the mark.
        let mark = match (self.is_rounded, self.digits.starts_with('−')) {
            (false, _) => "",
            (true, false) => "≈",
            (true, true) => "≈\u{a0}",
        };
        write!(f, "{mark}{}", self.digits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_exact_or_marked_as_rounded() {
        let cases = [
            (-0.5, "−0.5"),
            (f64::from(12.53_f32), "12.53"),
            (2021.0, "2,021"),
            (16_777_217.0, "16,777,217"),
            (0.1708984375, "≈0.171"),
            (2.30078125, "≈2.30"),
            (-124.4375, "≈\u{a0}−124.4"),
            (1234.56, "≈1,235"),
            (0.00002134, "≈2.13e−5"),
            (f64::from(2e-8_f32), "2e−8"),
            (f64::NEG_INFINITY, "−∞"),
        ];
        for (value, expected) in cases {
            assert_eq!(BriefNumber::new(value).to_string(), expected);
        }
    }
}
