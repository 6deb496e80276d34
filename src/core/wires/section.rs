//! A network in a few sections, each of which can be named in a word or two.

use super::network::RowNetwork;
use crate::core::index::StepNumber;
use crate::core::program::{NetworkJob, Phase};
use std::ops::Range;

/// Consecutive steps that do one job.
pub struct NetworkSection {
    pub job: SectionJob,
    pub steps: Range<StepNumber>,
    pub rounds: usize,
    /// The keys in each row as it begins.
    pub keys_before: usize,
    /// The keys in each row as it ends.
    pub keys_after: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionJob {
    Copy,
    Cast,
    /// Builds sorted runs of this length. A full sort has a section for each doubling.
    Sort {
        run: usize,
    },
    /// Merges pairs of runs, drops the losing halves, and sorts the rest into runs again.
    Halve,
    /// The second sort of a stable result.
    SortAgain,
}

impl NetworkSection {
    pub fn all(network: &RowNetwork) -> Vec<Self> {
        let routine = &network.study.routine;
        let mut sections: Vec<Self> = Vec::new();
        for stages in routine.phases() {
            let steps = routine.steps_of(stages.clone());
            if steps.is_empty() {
                continue;
            }
            let keys_before = sections.last().map_or(network.ranking.n, |last| last.keys_after);
            let rounds = network.rounds.iter().filter(|round| steps.contains(&round.step)).count();
            let last_job = sections.last().map(|last| last.job);
            let phase = routine.stage(stages.start).phase;
            let (job, continues) = match phase {
                Phase::Network(phase) if phase.is_second_pass => {
                    (SectionJob::SortAgain, last_job == Some(SectionJob::SortAgain))
                }
                Phase::Network(phase) => match phase.job {
                    NetworkJob::Build { run } => {
                        let follows_sort = matches!(last_job, Some(SectionJob::Sort { .. }));
                        (SectionJob::Sort { run }, follows_sort && network.discards())
                    }
                    NetworkJob::Merge => (SectionJob::Halve, false),
                    NetworkJob::Resort => (SectionJob::Halve, true),
                },
                Phase::Widen | Phase::Narrow => (SectionJob::Cast, false),
                _ => (SectionJob::Copy, false),
            };
            let keys_after = match phase {
                Phase::Network(phase) => phase.keys_after,
                _ => keys_before,
            };
            let mut section = Self { job, steps, rounds, keys_before, keys_after };
            if let Some(beginning) = sections.pop_if(|_| continues) {
                section.steps.start = beginning.steps.start;
                section.rounds += beginning.rounds;
                section.keys_before = beginning.keys_before;
            }
            sections.push(section);
        }
        sections
    }
}
