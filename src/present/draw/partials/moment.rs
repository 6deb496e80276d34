//! Where a fold stands at one step, and which piece is in the close-up.

use crate::core::funnel::{Funnel, FunnelStage, Path, Piece, Spotlight};
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::{Cycles, ElementType, Tile};
use crate::core::layout::ranges;
use crate::core::program::{Fold, Memory, StepReason};
use crate::core::sim::Derivation;
use crate::core::study::{Focus, Selection, Study};
use crate::present::draw::theme::output_colour;
use crate::present::draw::{Colour, PieceChoice, Subject, ViewState};
use itertools::Itertools;
use std::cmp::Reverse;

pub struct Moment<'a> {
    pub study: &'a Study,
    pub funnel: &'a Funnel,
    pub step: StepNumber,
    /// The place in the funnel of the stage that the step belongs to.
    pub place: usize,
    pub spotlight: Spotlight<'a>,
    /// For each stage, the places of the pieces that the selection passes through.
    pub lit: Vec<Vec<usize>>,
    /// The place in its stage of the piece in the close-up.
    pub chosen: usize,
    /// Why it is that one. What was asked for may not be in this stage.
    pub choice: PieceChoice,
    path: Path,
}

/// The value that the close-up should make sure to show.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub column: usize,
    pub row: WantedRow<'a>,
}

#[derive(Clone, Copy)]
pub enum WantedRow<'a> {
    Any,
    From(Tile),
    Marked(&'a Memory<bool>),
}

impl<'a> Moment<'a> {
    /// Nothing if the plan has no steps.
    pub fn of(look: &ViewState, subject: &'a Subject, fold: &Fold) -> Option<Self> {
        let Subject { study, step, .. } = *subject;
        let funnel = study.funnel(fold);
        let place = funnel.place_at(step)?;
        let spotlight = spotlight(look.selection, subject, fold);
        let lit = (0..funnel.stages.len()).map(|place| spotlight.pieces(funnel, place)).collect();
        let path = funnel.typical_path();
        let chosen = path.pieces[place];
        let choice = PieceChoice::Typical;
        let mut moment = Self { study, funnel, step, place, spotlight, lit, chosen, choice, path };
        moment.choose(look.piece);
        Some(moment)
    }

    fn choose(&mut self, asked: PieceChoice) {
        let stage = self.stage();
        if let Some(traced) = self.traced_piece() {
            self.chosen = traced;
            self.choice = PieceChoice::Traced;
            return;
        }
        match asked {
            PieceChoice::Slowest => {
                let slowest = |&index: &usize| (self.busy(&stage.pieces[index]), Reverse(index));
                self.chosen = (0..stage.pieces.len()).max_by_key(slowest).unwrap_or(self.chosen);
                self.choice = asked;
            }
            PieceChoice::Numbered(number) if stage.numbers().contains(&number) => {
                self.chosen = number - stage.first_number;
                self.choice = asked;
            }
            _ => {}
        }
    }

    /// The selection's own piece; or for a tile that has none, the first that it sends to.
    fn traced_piece(&self) -> Option<usize> {
        match (&self.lit[self.place][..], self.spotlight) {
            ([first, ..], _) => Some(*first),
            ([], Spotlight::Tile(tile)) => {
                self.stage().pieces.iter().position(|piece| piece.senders.contains(&tile))
            }
            ([], _) => None,
        }
    }

    /// The selection; or without one, the value that the typical pieces pass along.
    pub fn wanted(&self) -> Option<Wanted<'a>> {
        match self.spotlight {
            Spotlight::Trace { column, marks, .. } => {
                Some(Wanted { column, row: WantedRow::Marked(marks) })
            }
            Spotlight::Column(column) => Some(Wanted { column, row: WantedRow::Any }),
            Spotlight::Tile(tile) => {
                Some(Wanted { column: self.column_from(tile)?, row: WantedRow::From(tile) })
            }
            Spotlight::Nothing => {
                let row = match self.previous_stage() {
                    Some(before) => {
                        WantedRow::From(before.pieces[self.path.pieces[self.place - 1]].tile)
                    }
                    None => WantedRow::Any,
                };
                Some(Wanted { column: self.path.column?, row })
            }
        }
    }

    /// A column of the chosen piece of which a tile has made a partial; or else its first.
    fn column_from(&self, tile: Tile) -> Option<usize> {
        let own = self.piece().columns();
        let made = self.previous_stage().into_iter().flat_map(|before| &before.pieces);
        let made = made.filter(|piece| piece.tile == tile).flat_map(Piece::columns);
        let mut shared =
            made.cartesian_product(&own).map(|(made, own)| ranges::overlap(&made, own));
        Some(shared.find(|run| !run.is_empty()).or(own.first().cloned())?.start)
    }

    pub fn previous_stage(&self) -> Option<&'a FunnelStage> {
        self.funnel.stages.get(self.place.checked_sub(1)?)
    }

    pub fn stage(&self) -> &'a FunnelStage {
        &self.funnel.stages[self.place]
    }

    pub fn piece(&self) -> &'a Piece {
        &self.stage().pieces[self.chosen]
    }

    /// Nothing at step 0.
    pub fn reason(&self) -> Option<StepReason> {
        Some(self.study.routine.step(self.step)?.reason)
    }

    /// What the partials are cast to, if that is all that this step does.
    pub fn cast_type(&self) -> Option<ElementType> {
        let step = self.study.routine.step(self.step)?;
        let cast = step.action.vertex_stats().next()?;
        (step.reason == StepReason::Cast).then_some(cast.kernel.output)
    }

    pub fn is_delivering(&self) -> bool {
        self.reason() == Some(StepReason::Deliver)
    }

    /// The tiles that a piece's tile exchanges with at this step.
    pub fn partners<'p>(&self, piece: &'p Piece) -> &'p [Tile] {
        if self.is_delivering() { &piece.homes } else { &piece.senders }
    }

    /// How long a piece's tile works in this stage.
    pub fn busy(&self, piece: &Piece) -> Cycles {
        let steps = self.study.cost.of_steps(self.stage().steps.clone());
        steps.iter().map(|step| step.busy(piece.tile)).sum()
    }

    /// The compute steps of this stage that fold, which a cast does not.
    pub fn folding_steps(&self) -> impl DoubleEndedIterator<Item = StepNumber> {
        StepNumber::each(self.stage().steps.clone()).filter(|&number| {
            let step = self.study.routine.step(number);
            step.is_some_and(|step| matches!(step.reason, StepReason::Run(_)))
        })
    }

    /// The step by which the stage's matrix has all been made.
    pub fn made_at(&self) -> StepNumber {
        self.folding_steps().next_back().unwrap_or(self.stage().steps.start)
    }

    pub fn colour(&self, column: usize) -> Colour {
        output_colour(column, self.funnel.columns)
    }
}

fn spotlight<'a>(selection: Option<Selection>, subject: &'a Subject, fold: &Fold) -> Spotlight<'a> {
    let routine = &subject.study.routine;
    let order = &subject.study.funnel(fold).order;
    let output_of_input = |SeenIndex(input)| SeenIndex(fold.matrix.seen_to_column().at(input));
    let output = match (&*subject.focus, selection) {
        (Focus::Nothing, _) => None,
        (Focus::Tile(tile), _) => return Spotlight::Tile(*tile),
        (_, Some(Selection::Output(output))) => return Spotlight::Column(order.column(output)),
        (_, Some(Selection::Input(input))) => Some(output_of_input(input)),
        (Focus::Value { cell, .. }, _) => Derivation::column(routine, *cell),
        _ => None,
    };
    let Some(column) = output.map(|output| order.column(output)) else { return Spotlight::Nothing };
    match &*subject.focus {
        Focus::Value { trace, tiles, .. } => {
            Spotlight::Trace { column, marks: trace.marks(), tiles }
        }
        _ => Spotlight::Column(column),
    }
}
