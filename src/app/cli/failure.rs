//! The ways in which a command can fail.

use crate::core::problem::Problem;

pub type CommandResult<T = ()> = Result<T, Failure>;

pub enum Failure {
    BadInput(Problem),
    Other(String),
    /// Whatever reads the output has stopped, as `head` does.
    PipeClosed,
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        if problem.is_our_fault {
            Self::Other(problem.to_string())
        } else {
            Self::BadInput(problem)
        }
    }
}
