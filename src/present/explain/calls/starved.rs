//! A group of `reduceMany` that has much of the work and few of the workers.

use super::{group_link, group_name};
use crate::core::index::{GroupIndex, StepNumber};
use crate::core::ipu::{Cycles, Tile, WORKERS};
use crate::core::program::{Schedule, StepReason};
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
        let schedule = study.routine.schedule()?;
        let numbers = StepNumber::each(study.routine.all_steps());
        numbers.filter_map(|step| Self::at(study, schedule, step)).max_by_key(Self::at_stake)
    }

    fn at(study: &Study, schedule: &Schedule, step: StepNumber) -> Option<Self> {
        let shared = schedule.step(step)?;
        let slowest_tile = |&group: &GroupIndex| {
            let cost = study.groups[group.0].cost.step(step)?;
            Some((group, cost.slowest, cost.busy(cost.slowest)))
        };
        let (slowest, tile, cycles) =
            shared.groups.iter().filter_map(slowest_tile).max_by_key(|&(.., cycles)| cycles)?;
        let reason = schedule.group(slowest).routine.step(step)?.reason;
        let group = Fed::of(schedule, slowest).filter(|_| matches!(reason, StepReason::Run(_)))?;
        let others = schedule.groups_of(shared.call).filter_map(|(it, _)| Fed::of(schedule, it));
        let lighter =
            others.filter(|it| it.workers >= group.workers && it.values <= group.values / 2);
        let favoured = lighter.max_by_key(|other| (other.workers, Reverse(other.values)))?;
        // A group that leaves some of its own workers idle would gain nothing from more.
        let vertices = schedule.group(slowest).routine.step(step)?.action.vertex_stats_on(tile);
        let uses_its_share =
            vertices.iter().map(|stats| stats.count).sum::<usize>() >= group.workers;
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

    pub fn briefly(&self, schedule: &Schedule) -> String {
        format!(
            "Workers go by the count of reductions, not by size: {} gets {} for {}, and {} gets {} for {}.",
            group_name(schedule, self.group.index),
            plural(self.group.workers, "worker"),
            plural(self.group.values, "value"),
            group_name(schedule, self.favoured.index),
            self.favoured.workers,
            count(self.favoured.values),
        )
    }

    pub fn in_full(&self, study: &Study, schedule: &Schedule) -> Text {
        let Self { group, favoured, step, tile, cycles } = *self;
        text![
            "reduceMany shares out workers by the count of reductions, not by their size. So ",
            group_link(study, schedule, group.index),
            format!(
                " has {} per tile for {}, while ",
                plural(group.workers, "worker"),
                plural(group.values, "value")
            ),
            group_link(study, schedule, favoured.index),
            format!(" has {} for {}. In ", favoured.workers, count(favoured.values)),
            step,
            format!(" it is the slowest, at ≈{cycles} on "),
            Text::tile_at(tile, step),
            format!(". In a call of its own it would have all {WORKERS}."),
        ]
    }
}

impl Fed {
    fn of(schedule: &Schedule, index: GroupIndex) -> Option<Self> {
        let group = schedule.group(index);
        let workers = group.grouping?.share.workers()?;
        Some(Self { index, values: group.routine.inputs[0].elements(), workers })
    }
}
