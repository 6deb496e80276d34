use super::Bytes;
use crate::named::named;
use half::f16;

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

/// Rounds to the nearest half, ties to even; an overflow becomes infinity.
pub fn round_to_half(x: f32) -> f32 {
    f16::from_f32(x).to_f32()
}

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
        8 / self.size()
    }

    /// Elements that the accumulators add at once. They take only floating-point values.
    pub fn accumulator_width(self) -> usize {
        if self.is_floating() { 2 * self.vector_width() } else { 1 }
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Self::Half | Self::Float)
    }

    /// The nearest value of this type; integers round toward zero, as a cast does.
    pub fn encode(self, x: f64) -> Word {
        match self {
            Self::Half => round_to_half(x as f32).to_bits(),
            Self::Float => (x as f32).to_bits(),
            Self::Int => x as i32 as Word,
            Self::Unsigned => x as Word,
            Self::Bool => Word::from(x != 0.0),
        }
    }

    #[inline(always)]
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
