//! The finding that `reduceMany` has given its heaviest group few workers.

use super::finding::Finding;
use crate::core::study::{Selection, Study};
use crate::present::explain::{Jump, Starved};

pub fn starved_group(study: &Study) -> Option<Finding> {
    let starved = Starved::worst(study)?;
    let operation = study.program.group(starved.group.index).members[0].operation;
    Some(Finding {
        kind: "few workers".into(),
        text: starved.in_full(study),
        cycles: Some(starved.at_stake()),
        culprit: Jump::to(starved.step, Selection::Tile(starved.tile)).choosing(operation),
    })
}
