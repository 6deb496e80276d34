//! Colours and how they mix. What each one means is in [`theme`](super::theme).

use serde::{Deserialize, Serialize};
use std::fmt;

/// Red, green, blue and opacity. The default is transparent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Colour(pub [u8; 4]);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f64,
}

impl Colour {
    pub const WHITE: Self = Self::hex(0xff_ffff);
    const NEAR_BLACK: Self = Self::hex(0x0b_0e13);

    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    /// This fraction of the way to `other`.
    pub fn mix(self, other: Self, fraction: f64) -> Self {
        Self(std::array::from_fn(|channel| {
            let from = f64::from(self.0[channel]);
            let to = f64::from(other.0[channel]);
            (from + (to - from) * fraction).round() as u8
        }))
    }

    pub fn faded(self, opacity: f64) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0) as u8])
    }

    pub fn opacity(self) -> f64 {
        let [.., alpha] = self.0;
        f64::from(alpha) / 255.0
    }

    /// Whichever of black and white is easier to read on it.
    pub fn ink(self) -> Self {
        if self.luminance() > 0.23 { Self::NEAR_BLACK } else { Self::WHITE }
    }

    /// The grey that is as light.
    pub fn grey(self) -> Self {
        let level = (self.luminance().sqrt() * 255.0).round() as u8;
        let [.., alpha] = self.0;
        Self([level, level, level, alpha])
    }

    /// Squaring is close enough to sRGB's own curve for choosing inks and greys.
    fn luminance(self) -> f64 {
        let [red, green, blue, _] = self.0.map(|channel| (f64::from(channel) / 255.0).powi(2));
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    pub fn stroke(self, width: f64) -> Option<Stroke> {
        Some(Stroke { colour: self, width })
    }
}

/// `#rrggbb`, or with `{:#}`, `#rrggbbaa`.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rgba = u32::from_be_bytes(self.0);
        if f.alternate() { write!(f, "#{rgba:08x}") } else { write!(f, "#{:06x}", rgba >> 8) }
    }
}
