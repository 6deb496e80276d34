//! An element-wise function as it would be written on paper.

use super::BriefNumber;
use crate::core::ipu::Function;
use crate::core::program::Formula;
use crate::core::study::GroupStudy;
use crate::core::words;

/// The names of the tensors that a group's first operation reads.
pub fn read_names(study: &GroupStudy) -> Vec<String> {
    let reads = study.routine.members[0].reads.iter();
    reads.map(|&tensor| study.expansion.workload.tensor_label(tensor)).collect()
}

/// `x − max`, or with numbers as the arguments, `2 − 4`. There is an argument for each input.
pub fn formula(formula: Formula, arguments: &[String]) -> String {
    let a = &arguments[0];
    let number = formula.number.map(|number| words::value(number, 7));
    let b = number.as_ref().or(arguments.get(1)).unwrap_or(a);
    let eps = BriefNumber::new(formula.eps);
    match formula.function {
        Function::Add => format!("{a} + {b}"),
        Function::Sub => format!("{a} − {b}"),
        Function::Mul => format!("{a} × {b}"),
        Function::Div => format!("{a} ÷ {b}"),
        Function::Exp => format!("exp({a})"),
        Function::Log | Function::LogCast => format!("log({a})"),
        Function::Inv => format!("1 ÷ {a}"),
        Function::Sqrt => format!("√{a}"),
        Function::Rsqrt => format!("1 ÷ √{a}"),
        Function::Square => format!("{a}²"),
        Function::Cast => format!("cast({a})"),
        Function::InvStdDev if formula.is_centred => format!("1 ÷ √({b} + {eps})"),
        Function::InvStdDev => format!("1 ÷ √({b} − {a}² + {eps})"),
    }
}

/// A formula with numbers for its arguments, as in `2 − (−4)`.
pub fn worked(of: Formula, values: &[f64], write: impl Fn(f64) -> String) -> String {
    let term = |(place, &value): (usize, &f64)| {
        let is_squared = matches!(of.function, Function::Square | Function::InvStdDev);
        if value < 0.0 && (place > 0 || is_squared) {
            format!("({})", write(value))
        } else {
            write(value)
        }
    };
    formula(of, &values.iter().enumerate().map(term).collect::<Vec<_>>())
}
