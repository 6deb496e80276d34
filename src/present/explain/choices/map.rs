//! Where an element-wise step puts its output.

use super::Choice;
use crate::core::program::MapDecision;

pub fn choice(decision: MapDecision) -> Choice {
    let ordinal = |input: usize| if input == 0 { "first" } else { "second" };
    let outcome = match decision {
        MapDecision::InPlace => "The result overwrites the first input, on the same tiles.".into(),
        MapDecision::FollowInput { choices: 1, .. } => {
            "The result is laid out like the input that has the result's shape.".into()
        }
        MapDecision::FollowInput { input, .. } => format!(
            "The result is laid out like the {} input, which is spread at least as evenly as the \
             other.",
            ordinal(input)
        ),
        MapDecision::Linear => {
            "Both inputs are broadcast, so the result is spread evenly over the tiles.".into()
        }
    };
    Choice::by_rule("An element-wise step runs on the tiles that hold its output").so(outcome)
}
