//! How many stages a depth gets, and how deep each leaves the partials.

pub const TWO_STAGE_DEPTH: usize = 16;
pub const THREE_STAGE_DEPTH: usize = 125;

pub fn stage_count(depth: usize, multi_stage: bool) -> usize {
    if multi_stage {
        1 + usize::from(depth >= TWO_STAGE_DEPTH) + usize::from(depth >= THREE_STAGE_DEPTH)
    } else {
        1
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct DepthPlan {
    /// The depth after each stage but the last.
    pub depths: Vec<usize>,
    /// The average number of messages that a tile receives. PopLibs' ties depend on this being 32 bits wide.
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
    let below = floor_root((depth as u128).pow(stages as u32 - 1), stages as u32);
    let (lower, upper) = (through(below), through(below + 1));
    if lower.messages < upper.messages { lower } else { upper }
}

fn floor_root(value: u128, degree: u32) -> usize {
    (0..31).rev().fold(0, |root, bit| {
        if ((root | 1 << bit) as u128).pow(degree) <= value { root | 1 << bit } else { root }
    })
}
