//! What a reduction is asked to do: one of PopLibs' operations, or a mean.

use crate::core::ipu::Op;
use crate::core::named::{not_one_of, same_name, without_library};
use crate::core::scenario::habits;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

const MEAN: &str = "mean";
const MEAN_SPELLINGS: [&str; 3] = [MEAN, "average", "avg"];
const MEAN_SQUARE: &str = "mean_square";

/// A reduction's `op`, as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum ReduceOp {
    Plain(Op),
    /// PopLibs has no mean, so it is `add` scaled by one over the count.
    Mean,
    /// `square_add`, scaled likewise.
    MeanSquare,
}

impl ReduceOp {
    pub fn all() -> impl Iterator<Item = Self> {
        Op::ALL.iter().copied().map(Self::Plain).chain([Self::Mean, Self::MeanSquare])
    }

    fn names() -> Vec<&'static str> {
        Self::all().map(Self::name).collect()
    }

    /// Whether its results are divided by the count of their inputs.
    pub fn is_average(self) -> bool {
        matches!(self, Self::Mean | Self::MeanSquare)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain(op) => op.name(),
            Self::Mean => MEAN,
            Self::MeanSquare => MEAN_SQUARE,
        }
    }

    /// The result in ordinary words, such as `Sum of squares`.
    pub fn title(self) -> &'static str {
        match self {
            Self::Plain(Op::Add) => "Sum",
            Self::Mean => "Mean",
            Self::Plain(Op::SquareAdd) => "Sum of squares",
            Self::MeanSquare => "Mean square",
            Self::Plain(Op::LogAdd) => "Log-sum-exp",
            Self::Plain(Op::Mul) => "Product",
            Self::Plain(Op::Min) => "Minimum",
            Self::Plain(Op::Max) => "Maximum",
            Self::Plain(Op::LogicalAnd) => "Logical and",
            Self::Plain(Op::LogicalOr) => "Logical or",
        }
    }

    /// The operation that PopLibs is given.
    pub fn planned(self) -> Op {
        match self {
            Self::Plain(op) => op,
            Self::Mean => Op::Add,
            Self::MeanSquare => Op::SquareAdd,
        }
    }
}

impl Default for ReduceOp {
    fn default() -> Self {
        Self::Plain(Op::default())
    }
}

impl FromStr for ReduceOp {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if MEAN_SPELLINGS.iter().any(|spelling| same_name(spelling, without_library(text))) {
            return Ok(Self::Mean);
        }
        if same_name(MEAN_SQUARE, text) {
            return Ok(Self::MeanSquare);
        }
        if let Ok(op) = text.parse() {
            return Ok(Self::Plain(op));
        }
        Err(habits::instead_of_op(text).unwrap_or_else(|| not_one_of(text, &Self::names())))
    }
}

impl TryFrom<String> for ReduceOp {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ReduceOp> for String {
    fn from(op: ReduceOp) -> Self {
        op.name().into()
    }
}

impl fmt::Display for ReduceOp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl schemars::JsonSchema for ReduceOp {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Op".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "enum": Self::names()})
    }
}
