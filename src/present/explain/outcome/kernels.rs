//! Why a result parts from the reference, where a rule of PopLibs' kernels is the cause.

use crate::core::ipu::{ElementType, Op};
use crate::core::sim::{KernelRule, TieRule};
use crate::core::study::GroupStudy;
use crate::core::words;
use itertools::Itertools;

/// Storing a result as a half can put it out by this fraction.
const HALF_ROUNDING: f64 = 1.0 / 2048.0;
/// A few roundings to float can put it out by this.
const FLOAT_ROUNDING: f64 = 1e-6;

/// A sentence for each rule that swayed a value, unless the result is as good as the reference.
pub fn kernel_notes(study: &GroupStudy) -> Vec<String> {
    let (Some(simulation), Some(errors)) = (&study.simulation, study.member_errors()) else {
        return Vec::new();
    };
    let is_half = simulation.outputs[0].element == ElementType::Half;
    let rounding = if is_half { HALF_ROUNDING } else { FLOAT_ROUNDING };
    let parts = match study.misplaced() {
        Some(misplaced) => misplaced.among_ties > 0,
        None => errors.iter().any(|errors| errors.from_arithmetic.relative() > rounding),
    };
    if !parts {
        return Vec::new();
    }
    simulation.rules.iter().map(|&rule| rule_words(rule)).unique().collect()
}

fn rule_words(rule: KernelRule) -> String {
    match rule {
        KernelRule::FiniteStart { op, start } => {
            let effect = if op == Op::Min { "lowered" } else { "raised" };
            format!(
                "PopLibs' {op} vertex starts from {} rather than {}, which {effect} a value here.",
                words::value(start.into(), 5),
                words::value(op.identity(), 5)
            )
        }
        KernelRule::LogAdd { working } => format!(
            "PopLibs takes each step of log_add as max + log(1 + exp(min − max)) and keeps the \
             running value in {working}, so a term far below that value is rounded or lost."
        ),
        KernelRule::LogAddOfInfinities => {
            "PopLibs' log_add subtracts the larger of two values from the smaller, which gave NaN \
             here where both were the same infinity."
                .into()
        }
        KernelRule::HalfTail => {
            "On a chip, the vertex that adds half partials sums its last one to three columns in \
             half rather than float, which changed a value here."
                .into()
        }
        KernelRule::Ties(rule) => tie_words(rule).into(),
    }
}

fn tie_words(rule: TieRule) -> &'static str {
    match rule {
        TieRule::NeverSwap => {
            "On a chip, this vertex never swaps equal keys, but other swaps carry them past one \
             another. A stable top-k that carries indices keeps them in order."
        }
        TieRule::SwapIfDescending => {
            "This vertex swaps equal keys in a descending comparison, and not in an ascending one. \
             A stable top-k that carries indices keeps them in order."
        }
        TieRule::ByCarried | TieRule::ByCarriedReversed => {
            "This vertex decides between equal keys by comparing the values that they carry."
        }
    }
}
