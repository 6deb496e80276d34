//! What each step does, why, and how long it takes, from the plan's own figures.

mod compute;
mod crossing;
mod exchange;
mod map;
mod network;
mod shared;
mod start;

pub use shared::{narrate, narrate_for};

use super::choices::choice;
use super::{Text, stage_title, text, workers};
use crate::core::cost::StepCost;
use crate::core::index::StepNumber;
use crate::core::ipu::{Target, Tile};
use crate::core::program::{
    Action, ComputeSet, Decision, Fetched, Goal, Routine, Step, StepReason,
};
use crate::core::study::GroupStudy;
use crate::core::words::{count, plural};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Narration {
    /// The title of the stage that it belongs to.
    pub stage: String,
    pub heading: String,
    /// The picture's caption.
    pub what: String,
    pub why: Vec<Text>,
    pub cost: Text,
    /// The tile that the step waits for: the first, if several are equally slow.
    pub slowest: Option<Tile>,
}

/// A step's heading and its caption.
struct Sentence {
    heading: &'static str,
    what: String,
}

/// A step of one group, as if that group ran alone.
pub fn narrate_group(study: &GroupStudy, number: StepNumber) -> Narration {
    let routine = &study.routine;
    let (Some(step), Some(cost)) = (routine.step(number), study.cost.step(number)) else {
        return start::narrate(study);
    };
    let Sentence { heading, what } = match (&step.action, step.reason, &routine.goal) {
        (Action::Swap(swap), ..) => network::comparing(routine, number, swap),
        (Action::Compute(_), StepReason::CopyWithinTiles, _) => compute::rearranging(step),
        (Action::Compute(_), _, Goal::Map(goal)) => map::applying(study, goal, step),
        (Action::Compute(_), ..) => compute::caption(routine, number, step),
        (Action::Exchange(_), StepReason::Rearrange, _) => {
            network::rearranging(routine, number, cost)
        }
        (Action::Exchange(_), StepReason::Fetch(_), Goal::Map(_)) => map::fetching(study, cost),
        (Action::Exchange(_), ..) => exchange::caption(routine, step, cost),
    };
    // The page shows only the first reason, and links that set the pace matter most.
    let link_limit = crossing::link_limit(routine.target, cost).map(Text::from);
    let why = link_limit.into_iter().chain(why(routine, number, step)).collect();
    Narration {
        stage: stage_title(routine, step.stage),
        heading: heading.into(),
        what,
        why,
        cost: duration(routine.target, cost),
        slowest: (cost.tiles_busy() > 0).then_some(cost.slowest),
    }
}

/// The stage's choices that bear on this step, and then the step's own reasons.
fn why(routine: &Routine, number: StepNumber, step: &Step) -> Vec<Text> {
    let decisions = decisions_for(routine, number, step);
    let mut why: Vec<_> = decisions.map(|decision| choice(routine, decision).outcome).collect();
    let own = match step.reason {
        StepReason::Fetch(Fetched::Operands | Fetched::Both) => {
            Some("A vertex reads only its own tile's memory, so the rest is sent to it first.")
        }
        StepReason::Fetch(Fetched::OldOutputs) => {
            Some("An update needs the old value on the tile that makes the new one.")
        }
        StepReason::CopyWithinTiles => Some(
            "What a tile held already, or received in a buffer, is moved by its own workers, at \
             most a vector at a time.",
        ),
        StepReason::Deliver => {
            Some("These results were not made on the tiles that the output is mapped to.")
        }
        StepReason::Rearrange => Some(
            "A tile compares only what it holds, so PopLibs lays the keys out afresh for each \
             round, with the pairs spread evenly.",
        ),
        StepReason::Run(ComputeSet::ChunksForFirst | ComputeSet::ChunksForSecond) => Some(
            "One vertex could not count all of these rows, so this plan reduces them in chunks \
             first. PopLibs has no such step.",
        ),
        StepReason::Run(_) if follows_fetch(routine, number) => {
            Some("The exchange has brought each tile the values that it lacked.")
        }
        StepReason::Run(_)
        | StepReason::Cast
        | StepReason::Compare
        | StepReason::CopyBetweenTiles => None,
    };
    why.extend(own.map(Text::from));
    if let StepReason::Run(set) = step.reason {
        let splits = workers::step_splits(step.action.tile_steps(), set);
        why.extend(splits.into_iter().map(Text::from));
    }
    why
}

/// A cast has its own decisions. The others are told at the stage's first step of real work.
fn decisions_for<'a>(
    routine: &'a Routine,
    number: StepNumber,
    step: &Step,
) -> impl Iterator<Item = &'a Decision> + use<'a> {
    let is_preparation =
        |step: &Step| matches!(step.reason, StepReason::Cast | StepReason::Rearrange);
    let mut steps = StepNumber::each(routine.steps_of(step.stage.alone()));
    let first_work = steps.find(|&each| routine.step(each).is_some_and(|it| !is_preparation(it)));
    let tells_others = first_work.is_none_or(|first| first == number);
    let tells_cast = step.reason == StepReason::Cast;
    let decisions = routine.stage(step.stage).decisions.iter();
    decisions.filter(move |decision| if decision.is_to_cast() { tells_cast } else { tells_others })
}

fn follows_fetch(routine: &Routine, number: StepNumber) -> bool {
    let before = routine.step(number.previous());
    before.is_some_and(|step| matches!(step.reason, StepReason::Fetch(_)))
}

/// The step's cycles, as its sync and then its slowest tile.
fn duration(target: Target, cost: &StepCost) -> Text {
    let slowest = cost.slowest;
    let longest = cost.busy(slowest);
    let as_slow = target.each_tile().filter(|&tile| cost.busy(tile) == longest).count();
    let busy = cost.tiles_busy();
    let whose = if busy <= 1 {
        text![slowest]
    } else if as_slow == 1 {
        text![slowest, ", the slowest"]
    } else if as_slow == busy {
        text!["each of ", plural(busy, "tile")]
    } else {
        text![slowest, format!(", one of the {} slowest", count(as_slow))]
    };
    if cost.sync.0 == 0 {
        return text![format!("≈{} on ", cost.cycles()), whose];
    }
    let sync = count(cost.sync.0);
    let work = count(longest.0);
    let syncing = if cost.traffic.crossing.is_empty() {
        format!("≈{sync} to sync")
    } else {
        format!("an assumed ≈{sync} to sync across IPUs")
    };
    text![format!("≈{}: {syncing}, then ≈{work} on ", cost.cycles()), whose]
}
