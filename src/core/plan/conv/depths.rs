//! How many stages a depth gets, and how deep each leaves the partials.

use crate::core::thresholds::{PlannerOptions, Threshold};

pub fn stage_count(depth: usize, multi_stage: bool, planner: PlannerOptions) -> usize {
    if !multi_stage || depth < planner.get(Threshold::ConvTwoStageDepth) {
        1
    } else if depth < planner.get(Threshold::ConvThreeStageDepth) {
        2
    } else {
        3
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct DepthPlan {
    /// The depth after each stage but the last.
    pub depths: Vec<usize>,
    /// PopLibs' guess at the messages that a tile receives: one for each row that it adds, whether
    /// or not another tile holds that row. Its ties depend on this being 32 bits wide.
    pub messages: f32,
}

/// Each stage tries the two whole depths around an even geometric step; a tie goes to the larger.
pub fn depth_plan(depth: usize, stages: usize) -> DepthPlan {
    if stages == 1 {
        return DepthPlan { depths: Vec::new(), messages: depth as f32 };
    }
    let through = |next: usize| {
        let mut plan = depth_plan(next, stages - 1);
        plan.depths.insert(0, next);
        plan.messages += depth as f32 / next as f32;
        plan
    };
    let rounded_down = floor_root((depth as u128).pow(stages as u32 - 1), stages as u32);
    let lower = through(rounded_down);
    let upper = through(rounded_down + 1);
    if lower.messages < upper.messages { lower } else { upper }
}

/// Found bit by bit, since floating point could land on the wrong side of a whole root.
fn floor_root(value: u128, degree: u32) -> usize {
    let mut root = 0;
    for bit in (0..31).rev() {
        let larger = root | 1 << bit;
        if (larger as u128).pow(degree) <= value {
            root = larger;
        }
    }
    root
}
