//! The lessons' words. Every figure in them is read from the plan that the stop shows.

mod adding;
mod mapping;
mod sorting;

use super::Topic;
use crate::core::program::{Census, Decision, Fold, Goal, ReduceDecision, Routine};
use crate::core::study::Study;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Teaching {
    pub topic: Topic,
    pub paragraphs: Vec<String>,
}

/// `None` if the study does not have what the stop is about, such as its values.
pub fn teach(topic: Topic, study: &Study) -> Option<Teaching> {
    let whole = study;
    let study = whole.only_group()?;
    let step = topic.stop().step.min(study.last_step());
    let paragraphs = match topic {
        Topic::Tiles => adding::tiles(study),
        Topic::Partials => adding::partials(study),
        Topic::Workers => adding::workers(study, step),
        Topic::Superstep => adding::superstep(study, step),
        Topic::BinaryTree => adding::binary_tree(study),
        Topic::Exchange => adding::exchange(study, step),
        Topic::Finish => adding::finish(study, step),
        Topic::Straggler => adding::straggler(study, step),
        Topic::ThirdStage => adding::third_stage(study),
        Topic::MiddleStage => adding::middle_stage(study, step),
        Topic::WholeChip => adding::whole_chip(study),
        Topic::Network => sorting::network(study),
        Topic::Bitonic => sorting::bitonic(study, step),
        Topic::Merge => sorting::merge(study, step),
        Topic::Sorted => sorting::sorted(study),
        Topic::Discard => sorting::discard(study, step),
        Topic::Sampling => sorting::sampling(study),
        Topic::Mapping => mapping::mapping(study),
        Topic::StorageOrder => mapping::storage_order(study),
        Topic::Spread => mapping::spread(study),
        Topic::Advice => mapping::advice(study),
    }?;
    Some(Teaching { topic, paragraphs })
}

fn fold(routine: &Routine) -> Option<&Fold> {
    match &routine.goal {
        Goal::Fold(fold) => Some(fold),
        Goal::Ranking(_) | Goal::Map(_) => None,
    }
}

/// The partials that are left once each tile has reduced what it holds.
fn first_census(routine: &Routine) -> Option<Census> {
    routine.decisions().find_map(|decision| match decision {
        Decision::Reduce(
            ReduceDecision::MiddleStage(census)
            | ReduceDecision::FinishWithinLimit(census)
            | ReduceDecision::FinishWellSpread(census),
        ) => Some(*census),
        _ => None,
    })
}

/// How many tiles hold some of the input.
fn holders(routine: &Routine) -> usize {
    routine.inputs[0].mapping.tiles_used()
}

fn listed(values: impl IntoIterator<Item = f64>) -> String {
    const DIGITS: usize = 7;
    crate::core::words::join(
        values.into_iter().map(|value| crate::core::words::value(value, DIGITS)),
        ", ",
    )
}
