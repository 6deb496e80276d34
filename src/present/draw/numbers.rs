//! Values in cells. Each is drawn exactly, visibly rounded, or not at all.

use super::sizes::{Space, TextSize};
use super::{Anchor, Colour, Shape, TextStyle};
use crate::core::ipu::ElementType;
use crate::core::words;
use half::f16;
use itertools::Itertools;
use kurbo::{Rect, Size};

/// One precision and one size of type for a group of cells, so that they can be compared by eye.
#[derive(Clone, Copy, Debug)]
pub struct CellNumbers {
    element: ElementType,
    precision: Precision,
    size: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Precision {
    Exact,
    Decimals(usize),
    /// Significant digits, with an exponent.
    Scientific(usize),
}

/// Rounding must leave half of a group's values distinct, or this many.
const ENOUGH_DISTINCT: usize = 10;

impl CellNumbers {
    /// The most precise way to write all the values in cells of a size, if any can be read.
    pub fn fit(values: &[f64], element: ElementType, cell: Size) -> Option<Self> {
        Self::fit_within(values, element, cell, usize::MAX)
    }

    /// The same with few enough digits to take in at a glance, if that still tells the values apart.
    pub fn fit_briefly(values: &[f64], element: ElementType, cell: Size) -> Option<Self> {
        const MOST_LETTERS: usize = 6;
        Self::fit_within(values, element, cell, MOST_LETTERS)
            .or_else(|| Self::fit(values, element, cell))
    }

    fn fit_within(
        values: &[f64],
        element: ElementType,
        cell: Size,
        letters: usize,
    ) -> Option<Self> {
        let room = cell.width - Space::TIGHT;
        let largest_type = (cell.width * 0.28).clamp(TextSize::HEADING, TextSize::TITLE);
        let ideal = (cell.height * 0.6).clamp(TextSize::SMALL, largest_type).min(cell.height);
        let comfortable = (0.75 * ideal).max(TextSize::TINY);
        let distinct = values.iter().map(|value| value.to_bits()).unique().count();

        let mut cramped = None;
        for precision in precisions(values) {
            let mut numbers = Self { element, precision, size: ideal };
            let style = numbers.style(Colour::default());
            let forms: Vec<_> = values.iter().map(|&value| numbers.text(value)).collect();
            let widest = forms.iter().map(|form| style.width(form)).fold(f64::EPSILON, f64::max);
            numbers.size *= (room / widest).min(1.0);
            let is_long = |form: &String| without_mark(form).chars().count() > letters;
            if numbers.size < TextSize::TINY || forms.iter().any(is_long) {
                continue;
            }
            if forms.iter().unique().count() < (distinct / 2 + 1).min(distinct).min(ENOUGH_DISTINCT)
            {
                continue;
            }
            if numbers.size >= comfortable {
                return Some(numbers);
            }
            cramped.get_or_insert(numbers);
        }
        cramped
    }

    /// Whether every value is written exactly.
    pub fn is_exact(self) -> bool {
        self.precision == Precision::Exact
    }

    /// A value, after `≈` if it has been rounded.
    pub fn text(self, value: f64) -> String {
        let exact = exact(value, self.element);
        let rounded = match self.precision {
            Precision::Exact => return typeset(&exact),
            Precision::Decimals(decimals) => format!("{value:.decimals$}"),
            Precision::Scientific(digits) => format!("{value:.*e}", digits - 1),
        };
        // The sign of rounding takes a letter's room too.
        if exact.chars().count() <= rounded.len() + 1 {
            typeset(&exact)
        } else if rounded.parse() == Ok(value) {
            typeset(&rounded)
        } else {
            // The two signs would run together.
            let gap = if rounded.starts_with('-') { " " } else { "" };
            format!("≈{gap}{}", typeset(&rounded))
        }
    }

    /// A value with no `≈`, for a table that says once that its values are rounded.
    pub fn unmarked(self, value: f64) -> String {
        without_mark(&self.text(value)).to_owned()
    }

    /// One of the group's values, in the middle of its cell.
    pub fn shape(self, cell: Rect, value: f64, colour: Colour) -> Shape {
        Shape::text(cell.center(), self.text(value), self.style(colour))
    }

    pub fn style(self, colour: Colour) -> TextStyle {
        TextStyle { size: self.size, colour, anchor: Anchor::Middle, bold: false }
    }
}

/// From the most precise to the least. All leave the largest value two significant digits or more.
fn precisions(values: &[f64]) -> Vec<Precision> {
    const MOST_DIGITS: i32 = 4;
    let finite = values.iter().filter(|value| value.is_finite());
    let largest = finite.fold(f64::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    let whole_digits = libm::log10(largest).floor() as i32 + 1;
    let mut precisions = vec![Precision::Exact];
    if (-2..=7).contains(&whole_digits) {
        let decimals = (2..=MOST_DIGITS).rev().map(|digits| (digits - whole_digits).max(0));
        precisions.extend(decimals.dedup().map(|decimals| Precision::Decimals(decimals as usize)));
    }
    precisions.extend((2..=MOST_DIGITS as usize).rev().map(Precision::Scientific));
    precisions
}

/// The shortest figure that reads back as this value of its type. A whole number keeps all its digits.
fn exact(value: f64, element: ElementType) -> String {
    const HALF_DIGITS: usize = 5;
    if !value.is_finite() {
        return words::value(value, 1);
    }
    if value.fract() == 0.0 && value.abs() < 1e10 {
        return value.to_string();
    }
    let reads_back = |figure: &f64| match element {
        ElementType::Half => f16::from_f64(*figure).to_f64() == value,
        _ => f64::from(*figure as f32) == value,
    };
    let shortest = if element == ElementType::Half {
        let to_digits = |digits| format!("{value:.*e}", digits - 1).parse().ok();
        (1..=HALF_DIGITS).filter_map(to_digits).find(reads_back)
    } else {
        (value as f32).to_string().parse().ok().filter(reads_back)
    };
    let shortest = shortest.unwrap_or(value);
    if (1e-4..1e10).contains(&value.abs()) { shortest.to_string() } else { format!("{shortest:e}") }
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches(['≈', ' '])
}

fn typeset(figure: &str) -> String {
    figure.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(values: &[f64], element: ElementType, width: f64) -> Option<String> {
        let numbers = CellNumbers::fit(values, element, Size::new(width, 18.0))?;
        Some(values.iter().map(|&value| numbers.text(value)).join(" "))
    }

    #[test]
    fn close_values_are_told_apart_or_left_out() {
        let years = [1969.0, 1984.0, 2021.0];
        assert_eq!(written(&years, ElementType::Float, 26.0).unwrap(), "1969 1984 2021");
        assert_eq!(written(&years, ElementType::Float, 20.0), None);
        let close = [12.53_f32, 12.71].map(f64::from);
        assert_eq!(written(&close, ElementType::Float, 30.0).unwrap(), "12.53 12.71");
        assert_eq!(written(&close, ElementType::Float, 21.0), None);
    }

    #[test]
    fn only_rounded_values_are_marked() {
        let values = [6.123456_f32, -0.5, 3.0].map(f64::from);
        assert_eq!(written(&values, ElementType::Float, 70.0).unwrap(), "6.123456 −0.5 3");
        assert_eq!(written(&values, ElementType::Float, 25.0).unwrap(), "≈6.1 −0.5 3");
        assert_eq!(written(&[-values[0]], ElementType::Float, 34.0).unwrap(), "≈ −6.1");
    }

    #[test]
    fn a_half_is_written_with_the_digits_that_it_has() {
        let tenth = f16::from_f64(0.1).to_f64();
        assert_eq!(written(&[tenth, 2048.0], ElementType::Half, 70.0).unwrap(), "0.1 2048");
    }
}
