//! The operations that a reduction can apply, and their exact arithmetic.

use super::{ElementType, Word};
use crate::core::named::named;

named! {
    /// A reduction operation. The order is PopLibs' own numbering, which its start-tile hash reads.
    #[derive(Default)]
    pub enum Op {
        #[default]
        Add = "add" | "sum",
        Mul = "mul" | "product" | "prod" | "multiply",
        Min = "min" | "minimum",
        Max = "max" | "maximum",
        LogicalAnd = "logical_and" | "and" | "all",
        LogicalOr = "logical_or" | "or" | "any",
        SquareAdd = "square_add",
        LogAdd = "log_add" | "logsumexp",
    }
}

impl Op {
    /// Whether it runs on the accumulators, which are twice as wide as the data path.
    pub fn accumulates(self) -> bool {
        matches!(self, Self::Add | Self::SquareAdd)
    }

    pub fn allows_scale_and_update(self) -> bool {
        self.accumulates() || self == Self::LogAdd
    }

    /// The operation that combines this one's partial results: squares are not squared again.
    pub fn on_partials(self) -> Self {
        if self == Self::SquareAdd { Self::Add } else { self }
    }

    /// The result of reducing nothing.
    pub fn identity(self) -> f64 {
        match self {
            Self::Add | Self::SquareAdd | Self::LogicalOr => 0.0,
            Self::Mul | Self::LogicalAnd => 1.0,
            Self::Min => f64::INFINITY,
            Self::Max | Self::LogAdd => f64::NEG_INFINITY,
        }
    }

    /// The nearest that a type comes to the identity.
    pub fn identity_in(self, element: ElementType) -> Word {
        match element {
            // The least bool is false, though a cast would make −∞ true.
            ElementType::Bool => element.encode(self.identity().max(0.0)),
            _ => element.encode(self.identity()),
        }
    }

    /// The result of reducing one value. PopLibs passes it through, so nothing is compared with it.
    pub fn of_one(self, x: f64) -> f64 {
        if self == Self::SquareAdd { x * x } else { x }
    }

    /// Takes one more input into a running result, in 64 bits.
    pub fn exactly(self, total: f64, x: f64) -> f64 {
        match self {
            Self::Add => total + x,
            Self::SquareAdd => total + x * x,
            Self::Mul => total * x,
            Self::Min | Self::LogicalAnd => total.min(x),
            Self::Max | Self::LogicalOr => total.max(x),
            Self::LogAdd => log_add(total, x),
        }
    }

    /// Applies a scale, which in the log domain is a sum.
    pub fn scaling(self) -> Self {
        if self == Self::LogAdd { Self::Add } else { Self::Mul }
    }
}

fn log_add(a: f64, b: f64) -> f64 {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    if low.is_infinite() { high } else { high + libm::log1p(libm::exp(low - high)) }
}
