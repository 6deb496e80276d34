//! What a routine is meant to compute. The checker and the reference go by this alone.

use crate::core::ipu::Op;
use crate::core::layout::{BatchRows, Matrix};

/// What a routine is meant to compute.
#[derive(Clone, Debug)]
pub enum Goal {
    Fold(Box<Fold>),
    Ranking(Ranking),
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
