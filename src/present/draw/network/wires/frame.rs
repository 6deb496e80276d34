//! Where the wires, the comparisons and the columns of keys go.

use crate::core::index::{Place, RoundIndex, StepNumber};
use crate::core::program::{Action, Discard, Step};
use crate::core::wires::RoundState;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::network::axis::PlaceAxis;
use crate::present::draw::network::row::ShownRow;
use crate::present::draw::parts::{Lettering, clock_span};
use crate::present::draw::sizes::{NARROW, Space};
use kurbo::{Rect, Size};

pub struct Wires<'w, 'a> {
    pub row: &'w ShownRow<'a>,
    pub room: Rect,
    pub axis: PlaceAxis,
    /// For each round, the height of the wire that each of its places is on.
    pub heights: Vec<Vec<f64>>,
    pub cell: Size,
    pub lettering: Lettering,
}

impl<'w, 'a> Wires<'w, 'a> {
    pub fn new(row: &'w ShownRow<'a>, room: Rect) -> Self {
        let network = &row.network;
        let medium = row.subject.medium;
        let pitch = room.height() / network.ranking.n as f64;
        let mut heights = Vec::new();
        let mut live: Vec<_> =
            room.rows(network.ranking.n, 0.0).iter().map(|it| it.center().y.round()).collect();
        for round in &network.rounds {
            let survivors =
                (0..round.survivors()).map(|place| live[round.discard.before(place)]).collect();
            heights.push(std::mem::replace(&mut live, survivors));
        }

        let roomy = if room.width() < NARROW { 0.0 } else { Space::MEDIUM };
        let width =
            (Lettering::width_for(medium.theme, row.values()) + roomy).min(room.width() / 6.0);
        let cell = Size::new(width, (0.85 * pitch).max(pitch - Space::HAIR).min(26.0).floor());
        let end = (clock_span(medium, room).start - room.x0).max(width + Space::TIGHT);
        // Where there is room, every step is wide enough for its name on the clock.
        let least_weight = if medium.marks_step && room.width() >= NARROW { 3.6 } else { 1.0 };
        // Comparisons that overlap stand side by side, in lanes.
        let weight = |step: &Step| match &step.action {
            Action::Swap(swap) => {
                let pairing = swap.round.arrangement;
                let lanes = pairing.distance.min(pairing.comparisons()) / network.ranking.batch;
                let gaps = if swap.round.discard == Discard::Nothing { 1.0 } else { 1.8 };
                (lanes as f64 + gaps).max(least_weight)
            }
            _ => least_weight,
        };
        let widened = Self::step_with_keys(row).map(|step| (step, width + Space::SMALL));
        let axis =
            PlaceAxis::new(&network.study.routine, room.x0 + end..room.x1 - end, weight, widened);
        Self {
            row,
            room,
            axis,
            heights,
            cell,
            lettering: Lettering::fit(medium, row.values(), cell),
        }
    }

    /// The exchange above which the keys are drawn, unless they are at one end of the wires.
    fn step_with_keys(row: &ShownRow) -> Option<StepNumber> {
        let network = &row.network;
        let next = network.rounds.get(network.rounds_done())?;
        (network.now.progress != RoundState::Waiting).then_some(next.step.previous())
    }

    pub fn span(&self) -> Rect {
        self.axis.over(self.row.network.study.routine.all_steps(), self.room)
    }

    pub fn input_x(&self) -> f64 {
        self.span().x0 - self.cell.width / 2.0
    }

    pub fn result_x(&self) -> f64 {
        self.span().x1 + self.cell.width / 2.0 + Space::TIGHT
    }

    /// Where the keys stand once the present step has run.
    pub fn keys_x(&self) -> f64 {
        match Self::step_with_keys(self.row) {
            Some(step) => self.axis.over(step.alone(), self.room).center().x,
            None if self.row.network.now.has_compared() => self.result_x(),
            None => self.input_x(),
        }
    }

    /// Where the comparison of a place stands, if it has one.
    pub fn comparison_x(&self, RoundIndex(index): RoundIndex, place: Place) -> Option<f64> {
        let round = &self.row.network.rounds[index];
        let lanes = round.pairing.distance.min(round.pairing.comparisons());
        let lane = round.pair_of(place)?.first.0 % round.pairing.distance;
        let room = self.axis.over(round.step.alone(), self.room);
        let pitch = (room.width() / (lanes as f64 + 1.5)).min(Space::SECTION);
        Some((room.center().x + pitch * (lane as f64 - (lanes - 1) as f64 / 2.0)).round())
    }
}
