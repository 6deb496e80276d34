//! A step's word on the page's clock, which is the same in every view.

use super::captions::{fold, network};
use crate::core::index::StepNumber;
use crate::core::program::Goal;
use crate::core::study::Study;

/// Where several operations share a step, it is named only as a compute step or an exchange.
pub fn step_name(study: &Study, number: StepNumber, is_exchange: bool) -> &'static str {
    let routine = study.only_group().map(|group| &group.routine);
    match routine.and_then(|routine| Some((&routine.goal, routine.step(number)?))) {
        _ if is_exchange => "send",
        Some((Goal::Fold(fold), step)) => fold::step_name(fold, step),
        Some((Goal::Ranking(_), step)) => network::labels::step(step),
        _ => "compute",
    }
}
