//! The lessons' words. Every figure in them is read from the plan that the stop shows.

mod adding;
mod mapping;
mod softmax;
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
    let step = topic.stop().step.min(study.last_step());
    let only = study.only_group();
    let paragraphs = match topic {
        Topic::Softmax => softmax::calls(study),
        Topic::RowMaximum => softmax::gathering(study),
        Topic::SendBack => softmax::sending_back(study, step),
        Topic::Overflow => softmax::overflow(study),
        Topic::Tiles => adding::tiles(only?),
        Topic::Partials => adding::partials(only?),
        Topic::Workers => adding::workers(only?, step),
        Topic::Superstep => adding::superstep(only?, step),
        Topic::BinaryTree => adding::binary_tree(only?),
        Topic::Exchange => adding::exchange(only?, step),
        Topic::Finish => adding::finish(only?, step),
        Topic::Straggler => adding::straggler(only?, step),
        Topic::ThirdStage => adding::third_stage(only?),
        Topic::MiddleStage => adding::middle_stage(only?, step),
        Topic::WholeChip => adding::whole_chip(only?),
        Topic::Network => sorting::network(only?),
        Topic::Bitonic => sorting::bitonic(only?, step),
        Topic::Merge => sorting::merge(only?, step),
        Topic::Sorted => sorting::sorted(only?),
        Topic::Discard => sorting::discard(only?, step),
        Topic::Sampling => sorting::sampling(only?),
        Topic::Mapping => mapping::mapping(only?),
        Topic::StorageOrder => mapping::storage_order(only?),
        Topic::Spread => mapping::spread(only?),
        Topic::Advice => mapping::advice(only?),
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
