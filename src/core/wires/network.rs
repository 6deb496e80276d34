//! One batch row of a network at one step.

use super::round::RowRound;
use crate::core::index::{BatchRow, Place, RoundIndex, SeenIndex, StepNumber};
use crate::core::ipu::Tile;
use crate::core::program::{Goal, Ranking};
use crate::core::sim::Moment;
use crate::core::study::{GroupStudy, RowKeys, Study};

pub struct RowNetwork<'a> {
    pub study: &'a GroupStudy,
    pub ranking: Ranking,
    pub row: BatchRow,
    /// There is at least one.
    pub rounds: Vec<RowRound>,
    /// `None` if the plan has no values.
    pub keys: Option<RowKeys<'a>>,
    pub now: Now,
    pub step: StepNumber,
    /// The study that knows the keys' labels, if those are wanted.
    labels: Option<&'a Study>,
}

/// One of the row's keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key<'a> {
    /// Where it began in its row.
    pub element: Place,
    /// Where it began in the whole input.
    pub index: SeenIndex,
    pub value: f64,
    /// Its label, if the tensor has labels.
    pub word: Option<&'a str>,
}

/// The round that a step belongs to, or is nearest, and how far that has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Now {
    pub round: RoundIndex,
    pub progress: RoundState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoundState {
    /// The step is the start, a copy or a cast, and the round is still to come.
    Waiting,
    Exchanging,
    Comparing,
    /// The step is a cast after the last round.
    Finished,
}

impl<'a> RowNetwork<'a> {
    /// `None` if the plan has no rounds. A row past the last stands for the last.
    pub fn new(study: &'a GroupStudy, row: BatchRow, step: StepNumber) -> Option<Self> {
        let Goal::Ranking(ranking) = study.routine.goal else { return None };
        let row = row.min(BatchRow(ranking.batch.saturating_sub(1)));
        let swaps = study.routine.swaps();
        let rounds: Vec<_> =
            swaps.map(|(step, swap)| RowRound::new(step, swap, ranking.batch, row)).collect();
        let now = Now::at(step, &rounds)?;
        Some(Self {
            study,
            ranking,
            row,
            rounds,
            keys: study.row_keys(row),
            now,
            step,
            labels: None,
        })
    }

    /// Gives its keys the labels that they have in the study of the whole program.
    pub fn labelled_by(self, whole: &'a Study) -> Self {
        Self { labels: Some(whole), ..self }
    }

    pub fn this_round(&self) -> &RowRound {
        &self.rounds[self.now.round.0]
    }

    /// How many of the row's keys have not been dropped.
    pub fn keys_left(&self) -> usize {
        let round = self.this_round();
        if self.now.has_compared() { round.survivors() } else { round.pairing.live }
    }

    pub fn discards(&self) -> bool {
        self.ranking.k < self.ranking.n
    }

    /// The key that began at a place, if the plan has values.
    pub fn key(&self, element: Place) -> Option<Key<'a>> {
        let keys = self.keys?;
        let index = keys.index_of(element);
        let word = self.labels.and_then(|whole| whole.label(self.study.operation().input(), index));
        Some(Key { element, index, value: keys.key(element), word })
    }

    pub fn key_at(&self, moment: Moment, place: Place) -> Option<Key<'a>> {
        self.key(self.keys?.element_at(moment, place))
    }

    /// How many rounds have compared, once the present step has run.
    pub fn rounds_done(&self) -> usize {
        self.now.round.0 + usize::from(self.now.has_compared())
    }

    /// Whether the present round opens a phase that follows a sort, as each sort ends at distance 1.
    pub fn starts_from_sorted_runs(&self) -> bool {
        let previous = self.rounds[..self.now.round.0].last();
        previous.is_none_or(|previous| previous.pairing.distance == 1)
    }

    /// The tile that holds a place of the present round before that round's exchange.
    pub fn sender(&self, place: Place) -> Tile {
        match self.rounds[..self.now.round.0].last() {
            Some(previous) => previous.tile(Place(previous.discard.before(place.0))),
            None => self.home(place),
        }
    }

    /// The tile that holds a place of the input.
    pub fn home(&self, place: Place) -> Tile {
        let index = self.ranking.input_rows.element(self.row, place);
        self.study.routine.input_at(self.step).cell(index).tile
    }
}

impl Now {
    fn at(step: StepNumber, rounds: &[RowRound]) -> Option<Self> {
        let last = RoundIndex(rounds.len().checked_sub(1)?);
        let round = RoundIndex(rounds.partition_point(|round| round.step < step));
        let Some(next) = rounds.get(round.0) else {
            return Some(Self { round: last, progress: RoundState::Finished });
        };
        let progress = if step == next.step {
            RoundState::Comparing
        } else if step == next.step.previous() {
            RoundState::Exchanging
        } else {
            RoundState::Waiting
        };
        Some(Self { round, progress })
    }

    pub fn has_compared(self) -> bool {
        matches!(self.progress, RoundState::Comparing | RoundState::Finished)
    }
}
