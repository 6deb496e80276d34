//! The functions that an element-wise step can apply.

use super::ElementType;
use crate::core::named::named;

named! {
    /// A function of one element of each of a map's inputs.
    pub enum Function {
        Add = "add",
        Sub = "sub" | "subtract",
        Mul = "mul" | "multiply",
        Div = "div" | "divide",
        Exp = "exp",
        Log = "log",
        Inv = "inv" | "reciprocal",
        Sqrt = "sqrt",
        Rsqrt = "rsqrt",
        Square = "square",
        Cast = "cast" | "astype",
        /// A logarithm and a cast in one vertex, which a log-softmax applies to its totals.
        LogCast = "log_cast",
        /// One over a standard deviation, from a norm's mean and its mean of squares.
        InvStdDev = "inv_std_dev",
    }
}

impl Function {
    /// How many inputs it takes.
    pub fn arity(self) -> usize {
        if self.symbol().is_some() || self == Self::InvStdDev { 2 } else { 1 }
    }

    /// The operator that is written between its inputs, if it is one of the four of arithmetic.
    pub fn symbol(self) -> Option<char> {
        match self {
            Self::Add => Some('+'),
            Self::Sub => Some('-'),
            Self::Mul => Some('*'),
            Self::Div => Some('/'),
            _ => None,
        }
    }

    /// Whether its two inputs can change places without changing the result.
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Mul)
    }

    /// Whether the caller chooses the type of its result.
    pub fn casts(self) -> bool {
        matches!(self, Self::Cast | Self::LogCast)
    }

    /// Whether PopLibs has a form of it that overwrites the first input.
    pub fn works_in_place(self) -> bool {
        !self.casts() && self != Self::InvStdDev
    }

    /// The types of first input that PopLibs has a vertex for.
    pub fn input_types(self) -> &'static [ElementType] {
        use ElementType::{Float, Half, Int, Unsigned};
        match self {
            Self::Cast => ElementType::ALL,
            Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Square => {
                &[Half, Float, Int, Unsigned]
            }
            Self::Sqrt => &[Half, Float, Int],
            Self::Exp | Self::Log | Self::Inv | Self::Rsqrt | Self::LogCast | Self::InvStdDev => {
                &[Half, Float]
            }
        }
    }
}
