//! What a routine is meant to compute. The checker and the reference go by this alone.

use crate::core::ipu::{Function, Op};
use crate::core::layout::{BatchRows, IndexMap, Matrix};

/// What a routine is meant to compute.
#[derive(Clone, Debug)]
pub enum Goal {
    Fold(Box<Fold>),
    Ranking(Ranking),
    Map(Elementwise),
}

/// Each column of a matrix is folded into one output.
#[derive(Clone, Debug)]
pub struct Fold {
    pub matrix: Matrix,
    pub op: Op,
    /// What the vertices scale each result by.
    pub scale: Option<f32>,
    /// Set if the caller asked for a mean, which the vertices run as a scaled sum.
    pub mean: Option<Mean>,
    /// The results are added to the old output.
    pub update: bool,
}

/// A sum that is divided by the number of rows.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    /// The caller's own scale, which multiplies the mean.
    pub scale: Option<f32>,
}

/// A network keeps the best `k` of the `n` keys in each of `batch` rows.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    pub batch: usize,
    pub n: usize,
    pub k: usize,
    pub largest: bool,
    /// `None` if the caller asked for no order.
    pub ascending: Option<bool>,
    /// The dimension of the caller's tensors that the rows run along.
    pub dim: usize,
    /// Where the rows lie in the keys.
    pub input_rows: BatchRows,
}

impl Ranking {
    /// Where the rows lie in the results.
    pub fn output_rows(&self) -> BatchRows {
        self.input_rows.with_len(self.k)
    }
}

/// Each output is a function of one element of each input.
#[derive(Clone, Debug)]
pub struct Elementwise {
    pub formula: Formula,
    /// For each input, the map from an element of the output to the element that it reads.
    pub sources: Vec<IndexMap>,
    /// The output takes the memory of the first input.
    pub in_place: bool,
}

/// A map's function, with its constants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formula {
    pub function: Function,
    /// The second argument, where that is a number.
    pub number: Option<f64>,
    /// What an inverse standard deviation adds to the variance.
    pub eps: f64,
    /// The second input of an inverse standard deviation is already the variance.
    pub is_centred: bool,
}

impl Formula {
    /// A copy changes no value.
    pub const IDENTITY: Self =
        Self { function: Function::Cast, number: None, eps: 0.0, is_centred: false };

    /// Replaces each first argument by [`Self::exactly`] of it and the second argument in its place.
    pub fn apply_exactly(&self, firsts: &mut [f64], seconds: &[f64]) {
        let pairs = firsts.iter_mut().zip(seconds);
        // A layer spends its time in these, and a loop of its own lets each be vectorised.
        match self.function {
            Function::Sub => pairs.for_each(|(a, b)| *a -= b),
            Function::Mul => pairs.for_each(|(a, b)| *a *= b),
            Function::Exp => pairs.for_each(|(a, _)| *a = libm::exp(*a)),
            _ => pairs.for_each(|(a, &b)| *a = self.exactly(*a, b)),
        }
    }

    /// The function in 64 bits. One that takes a single argument ignores `b`.
    pub fn exactly(&self, a: f64, b: f64) -> f64 {
        match self.function {
            Function::Add => a + b,
            Function::Sub => a - b,
            Function::Mul => a * b,
            Function::Div => a / b,
            Function::Exp => libm::exp(a),
            Function::Log | Function::LogCast => libm::log(a),
            Function::Inv => 1.0 / a,
            Function::Sqrt => a.sqrt(),
            Function::Rsqrt => 1.0 / a.sqrt(),
            Function::Square => a * a,
            Function::Cast => a,
            Function::InvStdDev => {
                let variance = if self.is_centred { b } else { b - a * a };
                1.0 / (if variance < 0.0 { 0.0 } else { variance } + self.eps).sqrt()
            }
        }
    }
}
