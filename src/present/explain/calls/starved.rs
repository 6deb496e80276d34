//! A group of `reduceMany` that has much of the work and few of the workers.

use super::group_link;
use crate::core::index::{GroupIndex, StepNumber};
use crate::core::ipu::{Cycles, Tile, WORKERS};
use crate::core::program::Program;
use crate::core::study::Study;
use crate::core::words::{count, plural};
use crate::present::explain::{Text, text};
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Starved {
    pub group: Fed,
    /// One with at least as many workers, and at most half the values.
    pub favoured: Fed,
    /// The compute step in which it is the slowest group, and takes longest.
    pub step: StepNumber,
    pub tile: Tile,
    /// What it takes there.
    pub cycles: Cycles,
}

/// A group's work and its workers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fed {
    pub index: GroupIndex,
    pub values: usize,
    pub workers: usize,
}

impl Starved {
    /// The one with most at stake, if there is any.
    pub fn worst(study: &Study) -> Option<Self> {
        let steps = StepNumber::each(study.program.all_steps());
        steps.filter_map(|step| Self::at(study, step)).max_by_key(Self::at_stake)
    }

    fn at(study: &Study, step: StepNumber) -> Option<Self> {
        let program = &study.program;
        let call = program.call_at(step).filter(|&call| program.call(call).plan.is_many())?;
        let alone =
            |group| Some((group, study.group_cost(group).of_steps(step.alone()).first()?.clone()));
        let (slowest, cost) =
            program.groups_at(step).filter_map(alone).max_by_key(|(_, it)| it.busy(it.slowest))?;
        let (tile, cycles) = (cost.slowest, cost.busy(cost.slowest));
        let reduces = cost.slowest_vertices.iter().any(|stats| stats.kind.takes_one_worker());
        let group = Fed::of(program, slowest).filter(|_| reduces)?;
        let others = program.groups_of(call).filter_map(|(it, _)| Fed::of(program, it));
        let lighter =
            others.filter(|it| it.workers >= group.workers && it.values <= group.values / 2);
        let favoured = lighter.max_by_key(|other| (other.workers, Reverse(other.values)))?;
        // A group that leaves some of its own workers idle would gain nothing from more.
        let uses_its_share =
            cost.slowest_vertices.iter().map(|stats| stats.count).sum::<usize>() >= group.workers;
        (uses_its_share && group.workers < WORKERS).then_some(Self {
            group,
            favoured,
            step,
            tile,
            cycles,
        })
    }

    /// Roughly what all six workers would save.
    pub fn at_stake(&self) -> Cycles {
        Cycles(self.cycles.0 * (WORKERS - self.group.workers) as u64 / WORKERS as u64)
    }

    pub fn in_full(&self, study: &Study) -> Text {
        let Self { group, favoured, step, tile, cycles } = *self;
        text![
            "reduceMany shares out workers by the count of reductions, not by their size. So ",
            group_link(study, group.index),
            format!(
                " has {} per tile for {}, while ",
                plural(group.workers, "worker"),
                plural(group.values, "value")
            ),
            group_link(study, favoured.index),
            format!(" has {} for {}. In ", favoured.workers, count(favoured.values)),
            step,
            format!(" it is the slowest, at ≈{cycles} on "),
            Text::tile_at(tile, step),
            format!(". In a call of its own it would have all {WORKERS}."),
        ]
    }
}

impl Fed {
    fn of(program: &Program, index: GroupIndex) -> Option<Self> {
        let group = program.group(index).plan();
        let workers = group.grouping?.share.workers()?;
        Some(Self { index, values: group.inputs[0].elements(), workers })
    }
}
