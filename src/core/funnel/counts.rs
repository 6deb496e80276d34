//! How many rows there are before each stage and in each of its pieces, in the form that captions report.

use super::Funnel;
use crate::core::index::SeenIndex;
use crate::core::program::Spread;
use itertools::Itertools;

/// Counts for all the outputs together, or for just one.
#[derive(Clone, Copy)]
pub struct Counts<'a> {
    pub funnel: &'a Funnel,
    column: Option<usize>,
}

impl<'a> Counts<'a> {
    pub fn of_all(funnel: &'a Funnel) -> Self {
        Self { funnel, column: None }
    }

    /// Where outputs have different numbers of partials, one output's counts are easier to read than
    /// the ranges over them all.
    pub fn following(funnel: &'a Funnel, column: usize) -> Self {
        let is_uneven = funnel.levels.iter().any(|level| level.depth.least < level.depth.most);
        let is_known = funnel.stages.iter().all(|stage| stage.is_cut);
        Self { funnel, column: (is_uneven && is_known).then_some(column) }
    }

    /// The output that the counts describe, or `None` if they describe all the outputs.
    pub fn output(self) -> Option<SeenIndex> {
        Some(self.funnel.order.output(self.column?))
    }

    pub fn depth(self, level: usize) -> Spread {
        let level = &self.funnel.levels[level];
        self.column.map_or(level.depth, |column| level.depth_of(column))
    }

    fn rows_of_pieces(self, place: usize) -> impl Iterator<Item = usize> {
        let patches = self.funnel.stages[place].pieces.iter().flat_map(|piece| &piece.patches);
        let own =
            patches.filter(move |it| self.column.is_none_or(|column| it.columns.contains(&column)));
        own.map(|patch| patch.rows.len())
    }

    /// How many rows the pieces of the stage at a place have. It is `None` if the cut is not known.
    pub fn piece_rows(self, place: usize) -> Option<Spread> {
        Spread::of(self.rows_of_pieces(place))
    }

    /// How many rows go into each result of a stage: the most, if most pieces have that many;
    /// otherwise the whole range; and where the cut is not known, the average.
    pub fn usual_rows(self, place: usize) -> Spread {
        let Some(all) = self.piece_rows(place) else {
            let [before, after] = [place, place + 1].map(|level| self.depth(level).most);
            return Spread::exactly(before.div_ceil(after.max(1)));
        };
        let is_fullest = self.rows_of_pieces(place).counts_by(|rows| rows == all.most);
        if is_fullest.get(&true) > is_fullest.get(&false) { Spread::exactly(all.most) } else { all }
    }
}
