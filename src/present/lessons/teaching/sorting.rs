//! How a bitonic network sorts.

use super::listed;
use crate::core::index::{BatchRow, Place, RoundIndex, StepNumber};
use crate::core::program::{Decision, NetworkDecision, NetworkJob, Round, RoundFigures, Routine};
use crate::core::sim::Moment;
use crate::core::study::GroupStudy;
use crate::core::words::{self, count, plural};
use crate::present::explain::phrases::the_best;
use itertools::Itertools;

/// A round that has compared, and not yet discarded.
struct Compared {
    index: RoundIndex,
    round: Round,
    keys: Vec<f64>,
}

impl Compared {
    fn by(study: &GroupStudy, step: StepNumber) -> Option<Self> {
        let (index, (_, swap)) =
            study.routine.swaps().find_position(|(number, _)| *number == step)?;
        let index = RoundIndex(index);
        let places = (0..swap.round.arrangement.live).map(Place).collect_vec();
        let keys = study.row_keys(BatchRow(0))?.keys_at(Moment::After(index), &places);
        Some(Self { index, round: swap.round, keys })
    }

    fn halves(&self) -> [String; 2] {
        let (first, second) = self.keys.split_at(self.keys.len() / 2);
        [first, second].map(|half| listed(half.iter().copied()))
    }
}

fn rounds(routine: &Routine) -> impl Iterator<Item = &RoundFigures> {
    routine.decisions().filter_map(|decision| match decision {
        Decision::Network(NetworkDecision::Round(figures)) => Some(figures),
        _ => None,
    })
}

pub fn network(GroupStudy { routine, .. }: &GroupStudy) -> Option<Vec<String>> {
    let comparisons: usize =
        routine.swaps().map(|(_, swap)| swap.round.arrangement.comparisons()).sum();
    Some(vec![
        "Each wire holds one key, a value to be sorted. An arrow compares two keys, and leaves the \
         larger at its head."
            .into(),
        format!(
            "These {} take {} in {}. An IPU's exchanges are fixed before it runs, so the arrows \
             cannot depend on the keys.",
            plural(rounds(routine).next()?.live, "key"),
            plural(comparisons, "comparison"),
            plural(rounds(routine).count(), "round")
        ),
    ])
}

pub fn bitonic(study: &GroupStudy, step: StepNumber) -> Option<Vec<String>> {
    let compared = Compared::by(study, step)?;
    let [first, second] = compared.halves();
    let starts_rising = compared.keys.first()? < compared.keys.get(1)?;
    let shape = if starts_rising { "rise and then fall" } else { "fall and then rise" };
    Some(vec![
        format!(
            "The network builds sorted runs, alternately rising and falling. After {} they are \
             {first} and {second}.",
            plural(compared.index + 1, "round")
        ),
        format!(
            "Together they {shape}. A sequence that turns only once is bitonic, and is easy to \
             merge."
        ),
    ])
}

pub fn merge(study: &GroupStudy, step: StepNumber) -> Option<Vec<String>> {
    let compared = Compared::by(study, step)?;
    let [first, second] = compared.halves();
    Some(vec![
        format!(
            "Each key is compared with the one {} on. One run falls as the other rises, so they \
             cross at most once: one run is larger before that point, and the other after it.",
            plural(compared.round.arrangement.distance, "place")
        ),
        format!(
            "So the larger keys come from the top of each run. One round has separated the smaller \
             keys, {first}, from the larger, {second}."
        ),
    ])
}

pub fn sorted(GroupStudy { routine, .. }: &GroupStudy) -> Option<Vec<String>> {
    let all = rounds(routine).collect_vec();
    let last_merge = &all[all.iter().rposition(|round| round.is_first_of_phase)?..];
    let (last, earlier) = last_merge.split_last()?;
    Some(vec![
        format!(
            "Each half is bitonic too, if read as a ring, so it is split in the same way. The last \
             merge compares keys {} and then {} apart.",
            words::join(earlier.iter().map(|round| round.distance), ", "),
            last.distance
        ),
        format!(
            "Runs double with each merge, and each merge takes one round more than the last: {} \
             need {} and {}.",
            plural(last.live, "key"),
            plural(routine.phases().len(), "merge"),
            plural(all.len(), "round")
        ),
    ])
}

pub fn discard(study: &GroupStudy, step: StepNumber) -> Option<Vec<String>> {
    let Compared { index, round, keys } = Compared::by(study, step)?;
    let figures = rounds(&study.routine).nth(index.0)?;
    let is_discarded = |place: &usize| round.discard.survivor(*place).is_none();
    let losers = (0..keys.len()).filter(is_discarded).map(|place| keys[place]);
    let run = count(figures.full_run);
    Some(vec![
        format!(
            "To find {} of {}, runs need only {run} keys. A merge then splits each pair of runs \
             into winners and losers.",
            the_best(figures.k, figures.largest),
            plural(figures.live, "key")
        ),
        format!(
            "Each loser has {run} winners above it, so it cannot be in the result. This discards \
             {}, and only {} are sorted again.",
            listed(losers),
            plural(round.discard.survivors(keys.len()), "key")
        ),
    ])
}

pub fn sampling(GroupStudy { routine, .. }: &GroupStudy) -> Option<Vec<String>> {
    let first = rounds(routine).next()?;
    let merges = rounds(routine).filter(|round| round.job == NetworkJob::Merge).count();
    Some(vec![
        format!(
            "GPT-2 scores {}, and samples from {}. The wires are now too fine to draw, so each \
             round is a stripe, as tall as the keys that are left.",
            plural(first.live, "token"),
            the_best(first.k, first.largest)
        ),
        format!(
            "Runs have {} keys, which is k rounded up to a power of two. Then {} each drop up to \
             half of the keys. That is {} in all.",
            count(first.full_run),
            plural(merges, "merge"),
            plural(rounds(routine).count(), "round")
        ),
    ])
}
