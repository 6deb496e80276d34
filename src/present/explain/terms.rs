//! The terms that a plan's pictures use, for a reader who is new to them.

use crate::core::ipu::ElementType;
use crate::core::program::Goal;
use crate::core::scenario::{StorageOrder, Tensor};
use crate::core::study::Study;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub name: String,
    pub meaning: String,
}

pub fn terms(study: &Study) -> Vec<Term> {
    let plans = || study.program.groups.iter().map(|group| group.plan());
    let has_sum = plans().any(|plan| matches!(plan.goal, Goal::Fold(_)));
    let has_ranking = plans().any(|plan| matches!(plan.goal, Goal::Ranking(_)));
    let has_half = plans().any(|it| it.variable(&it.inputs[0]).element == ElementType::Half);
    let is_channels_last = |Tensor { shape, view, .. }: &Tensor| {
        shape.len() == 4 && *view == StorageOrder::Innermost { dim: 1 }.view(shape)
    };
    let has_nhwc = study.workload.tensors.iter().any(is_channels_last);
    let all = [
        ("tile", "a processor with its own memory", true),
        ("partial", "a subtotal, such as one tile's share of a sum", has_sum),
        ("key", "a value that is being sorted", has_ranking),
        ("run", "a short list of keys that are in order", has_ranking),
        ("half", "a 16-bit float", has_half),
        ("NHWC", "stored with the channels innermost", has_nhwc),
    ];
    let used = all.into_iter().filter(|&(.., is_used)| is_used);
    used.map(|(name, meaning, _)| Term { name: name.into(), meaning: meaning.into() }).collect()
}
