//! The types of a tensor's elements, and how simulated memory holds them.

use super::Bytes;
use crate::core::named::named;

/// One value in simulated memory. A half is held as the bits of the float that equals it.
pub type Word = u32;

named! {
    #[derive(Default)]
    pub enum ElementType {
        Half = "half" | "float16" | "f16" | "fp16",
        #[default]
        Float = "float" | "float32" | "f32" | "fp32" | "single",
        Int = "int" | "int32" | "i32",
        Unsigned = "unsigned" | "unsigned_int" | "uint32" | "uint" | "u32",
        Bool = "bool" | "boolean",
    }
}

/// The largest finite half.
pub const HALF_MAX: f32 = 65_504.0;
const DATA_PATH_BYTES: usize = 8;

impl ElementType {
    pub fn size(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Half => 2,
            _ => 4,
        }
    }

    pub fn bytes(self, elements: usize) -> Bytes {
        Bytes(elements as u64 * self.size() as u64)
    }

    /// Elements in the 64-bit data path.
    pub fn vector_width(self) -> usize {
        DATA_PATH_BYTES / self.size()
    }

    /// Elements that the accumulators add at once. They take only floating-point values.
    pub fn accumulator_width(self) -> usize {
        if self.is_floating() { 2 * self.vector_width() } else { 1 }
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Self::Half | Self::Float)
    }

    /// Whether a cast between the two types leaves every bit as it is.
    pub fn has_bits_of(self, other: Self) -> bool {
        self == other
            || matches!((self, other), (Self::Int, Self::Unsigned) | (Self::Unsigned, Self::Int))
    }

    /// The nearest value of this type; integers round toward zero, as a cast does.
    pub fn encode(self, x: f64) -> Word {
        match self {
            Self::Half => (nearest_half(x) as f32).to_bits(),
            Self::Float => (x as f32).to_bits(),
            Self::Int => x as i32 as Word,
            Self::Unsigned => x as Word,
            Self::Bool => Word::from(x != 0.0),
        }
    }

    pub fn decode(self, word: Word) -> f64 {
        match self {
            Self::Half | Self::Float => f32::from_bits(word).into(),
            Self::Int => (word as i32).into(),
            Self::Unsigned | Self::Bool => word.into(),
        }
    }

    /// The nearest value, unless `x` is out of range or, for an integer type, not whole.
    pub fn hold(self, x: f64) -> Option<Word> {
        let word = self.encode(x);
        let held = self.decode(word);
        let fits = if self.is_floating() { held.is_finite() || !x.is_finite() } else { held == x };
        fits.then_some(word)
    }

    /// What the type can hold, for messages.
    pub fn domain(self) -> &'static str {
        match self {
            Self::Half => "numbers up to 65,504 in size",
            Self::Float => "numbers up to 3.4e38 in size",
            Self::Int => "whole numbers from -2,147,483,648 to 2,147,483,647",
            Self::Unsigned => "whole numbers from 0 to 4,294,967,295",
            Self::Bool => "only 0 and 1",
        }
    }
}

/// Rounds to the nearest half, ties to even; an overflow becomes infinity.
pub fn round_to_half(x: f32) -> f32 {
    nearest_half(x.into()) as f32
}

/// Rounds once, where going by way of a float would round twice. Adding a large power of two and
/// taking it away again has the processor drop the bits that a half has no room for.
fn nearest_half(x: f64) -> f64 {
    const EXPONENT_BITS: u64 = f64::INFINITY.to_bits();
    /// A half has 10 bits after the point, and a double has 52.
    const SPARE_BITS: f64 = (1_u64 << 42) as f64;
    /// Below this, halves are equally spaced.
    const LEAST_NORMAL: f64 = 1.0 / 16_384.0;
    let size = x.abs();
    let leading_bit = size.clamp(LEAST_NORMAL, HALF_MAX.into()).to_bits() & EXPONENT_BITS;
    let large = f64::from_bits(leading_bit) * SPARE_BITS;
    let rounded = (size + large) - large;
    if rounded > HALF_MAX.into() { f64::INFINITY } else { rounded }.copysign(x)
}

#[cfg(test)]
mod tests {
    use super::*;
    use half::f16;

    fn as_half(x: f64) -> f64 {
        ElementType::Half.decode(ElementType::Half.encode(x))
    }

    #[test]
    fn a_number_is_rounded_to_half_once() {
        for bits in 0..f16::MAX.to_bits() {
            let below = f16::from_bits(bits).to_f64();
            let above = f16::from_bits(bits + 1).to_f64();
            let midway = below.midpoint(above);
            assert_eq!(as_half(midway.next_down()), below);
            assert_eq!(as_half(-midway.next_up()), -above);
            assert_eq!(as_half(midway), if bits % 2 == 0 { below } else { above });
        }
        assert_eq!(as_half(2049.0000001), 2050.0);
    }

    #[test]
    fn only_what_rounds_past_the_largest_half_overflows() {
        assert_eq!(as_half(65_520_f64.next_down()), 65_504.0);
        assert_eq!(as_half(65_520.0), f64::INFINITY);
        assert_eq!(as_half(-1e300), f64::NEG_INFINITY);
        assert!(as_half(f64::NAN).is_nan());
    }
}
