//! What a figure is laid out for: its width, its type and its colours.

use super::sizes::TextSize;
use crate::core::named::named;
use crate::core::problem::{Result, refuse};
use crate::core::words::excerpt;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// The widths that views can be laid out at, in the pixels that [`TextSize`] is measured in.
const LAYOUT_WIDTHS: RangeInclusive<f64> = 260.0..=4000.0;
const FONT_SIZES: RangeInclusive<f64> = 4.0..=72.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paper {
    /// Without one, it is as wide as the picture needs.
    pub width: Option<Length>,
    /// An upper limit. Without one, it is as high as the picture needs.
    pub height: Option<Length>,
    /// That of the smallest text, in points. Without one, text is as it is on screen.
    pub font_size: Option<f64>,
    pub palette: Palette,
    /// It has no title, footer or current step.
    pub is_bare: bool,
    pub omits: Omissions,
}

/// What a figure leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Omissions {
    /// The keys and notes that explain its marks.
    pub legend: bool,
    /// The sentences that say why.
    pub reasons: bool,
    /// The marks of the followed value.
    pub path: bool,
}

/// Reads a list such as `legend,reasons`.
impl FromStr for Omissions {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let mut omits = Self::default();
        for name in text.split([',', ' ']).filter(|name| !name.is_empty()) {
            match name.to_ascii_lowercase().as_str() {
                "legend" => omits.legend = true,
                "reasons" => omits.reasons = true,
                "path" => omits.path = true,
                _ => return Err(format!("\"{}\" is not legend, reasons or path", excerpt(name))),
            }
        }
        Ok(omits)
    }
}

named! {
    #[derive(Default)]
    pub enum Palette {
        #[default]
        Light = "light",
        Dark = "dark",
        /// Meanings differ in lightness alone.
        Grey = "grey" | "gray" | "greyscale" | "grayscale",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Length {
    pub amount: f64,
    pub unit: Unit,
}

named! {
    /// The units of CSS, and so of SVG.
    pub enum Unit {
        Inch = "in" | "inch" | "inches" | "\"",
        Millimetre = "mm",
        Centimetre = "cm",
        Point = "pt",
        Pixel = "px" | "",
    }
}

impl Unit {
    pub fn per_inch(self) -> f64 {
        match self {
            Self::Inch => 1.0,
            Self::Millimetre => 25.4,
            Self::Centimetre => 2.54,
            Self::Point => 72.0,
            Self::Pixel => 96.0,
        }
    }
}

impl Length {
    pub fn pixels(amount: f64) -> Self {
        Self { amount, unit: Unit::Pixel }
    }

    pub fn inches(self) -> f64 {
        self.amount / self.unit.per_inch()
    }

    pub fn times(self, factor: f64) -> Self {
        Self { amount: self.amount * factor, ..self }
    }
}

impl FromStr for Length {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let text = text.trim();
        let number = text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        match (number.parse::<f64>(), text[number.len()..].parse()) {
            (Ok(amount), Ok(unit)) if amount.is_finite() && amount > 0.0 => {
                Ok(Self { amount, unit })
            }
            _ => Err(format!("\"{}\" is not a length such as 3.3in, 85mm or 800px", excerpt(text))),
        }
    }
}

/// Without trailing zeros.
impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = 10_f64.powi(f.precision().unwrap_or(3) as i32);
        write!(f, "{}{}", (self.amount * scale).round() / scale, self.unit)
    }
}

/// A font size in points, with or without its unit.
pub fn parse_points(text: &str) -> std::result::Result<f64, String> {
    let size = text.trim().to_ascii_lowercase().trim_end_matches("pt").trim_end().parse().ok();
    size.filter(|size| FONT_SIZES.contains(size)).ok_or_else(|| {
        let (least, most) = FONT_SIZES.into_inner();
        format!("\"{}\" is not a size from {least} to {most} points", excerpt(text))
    })
}

impl Paper {
    /// How long one of the layout's pixels is, in the width's unit.
    pub fn pixel(&self) -> Length {
        let unit = self.width.map_or(Unit::Pixel, |width| width.unit);
        let inches = match self.font_size {
            Some(points) => points / TextSize::SMALL / Unit::Point.per_inch(),
            None => Length::pixels(1.0).inches(),
        };
        Length { amount: inches * unit.per_inch(), unit }
    }

    /// The width in the layout's pixels.
    pub(super) fn layout_width(&self) -> Option<f64> {
        Some(self.width?.amount / self.pixel().amount)
    }

    /// The greatest height in the layout's pixels.
    pub fn layout_height(&self) -> Option<f64> {
        Some(self.height?.inches() / self.pixel().inches())
    }

    /// This paper, and then the same with less and less on it, for a figure that is too high.
    pub(super) fn ever_barer(self) -> [Self; 4] {
        let without_reasons = Self { omits: Omissions { reasons: true, ..self.omits }, ..self };
        let without_legend =
            Self { omits: Omissions { legend: true, ..without_reasons.omits }, ..self };
        [self, without_reasons, without_legend, Self { is_bare: true, ..without_legend }]
    }

    /// On screen, crowded numbers may be a little smaller than the rest. In a size that was asked
    /// for, nothing may.
    pub(super) fn least_text(&self) -> f64 {
        if self.font_size.is_some() { TextSize::SMALL } else { TextSize::TINY }
    }

    pub fn validate(&self) -> Result<()> {
        let (Some(width), Some(pixels)) = (self.width, self.layout_width()) else { return Ok(()) };
        if LAYOUT_WIDTHS.contains(&pixels) {
            return Ok(());
        }
        let (least, most) = LAYOUT_WIDTHS.into_inner();
        let [mut least, mut most] = [least, most].map(|pixels| self.pixel().times(pixels));
        // The ends are rounded inwards, so that every width that the message allows is accepted.
        least.amount = (least.amount * 100.0).ceil() / 100.0;
        most.amount = (most.amount * 100.0).floor() / 100.0;
        let text = self.font_size.map_or("its usual".into(), |points| format!("{points} pt"));
        refuse!(
            "width",
            "with {text} text a figure can be from {least:.2} to {most:.2} wide, not {width}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_read_as_people_type_them() {
        for text in ["3in", " 3 IN ", "3\"", "76.2mm", "7.62 cm", "216pt", "288px", "288"] {
            assert!((text.parse::<Length>().unwrap().inches() - 3.0).abs() < 1e-9, "{text}");
        }
        for text in ["", "wide", "-3in", "0", "3 miles", "1e999in", "3,3in"] {
            assert!(text.parse::<Length>().is_err(), "{text}");
        }
    }

    #[test]
    fn both_ends_of_the_range_that_a_refusal_states_are_accepted() {
        let sizes = [None, Some(7.0), Some(8.0), Some(11.0)];
        for (width, font_size) in itertools::iproduct!(["99in", "5mm", "20px", "9pt"], sizes) {
            let paper =
                |width: &str| Paper { width: width.parse().ok(), font_size, ..Paper::default() };
            let cause = paper(width).validate().unwrap_err().cause;
            let words: Vec<_> = cause.split(' ').skip_while(|&word| word != "from").collect();
            for end in [words[1], words[3]] {
                assert!(paper(end).width.is_some() && paper(end).validate().is_ok(), "{cause}");
            }
        }
    }

    #[test]
    fn larger_type_leaves_less_room() {
        let paper = |points| Paper {
            width: "3.3in".parse().ok(),
            font_size: Some(points),
            ..Paper::default()
        };
        assert_eq!(paper(8.0).layout_width().map(f64::round), Some(327.0));
        assert!(paper(10.0).validate().is_ok());
        assert!(paper(14.0).validate().unwrap_err().cause.contains("from 4.6in"));
    }
}
