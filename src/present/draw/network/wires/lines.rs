//! The wires, the arrows that compare their keys, and the path of the followed key.

use super::frame::Wires;
use crate::core::index::{Place, RoundIndex};
use crate::core::wires::RoundState;
use crate::present::draw::Colour;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::parts::Arrow;
use crate::present::draw::sizes::{NARROW, Space, Weight};
use kurbo::{Point, Rect};

impl Wires<'_, '_> {
    pub fn draw_wires(&self, builder: &mut SceneBuilder) {
        let theme = builder.theme;
        let colour = if self.row.is_textbook() { theme.ink } else { theme.solid };
        let rounds = &self.row.network.rounds;
        let span = self.span();
        for (index, (round, heights)) in rounds.iter().zip(&self.heights).enumerate() {
            for (place, &y) in heights.iter().enumerate() {
                let is_dropped = round.survivor(Place(place)).is_none();
                if !is_dropped && index + 1 < rounds.len() {
                    continue;
                }
                let end = self.axis.over(round.step.alone(), self.room).x1;
                let end = if is_dropped { end - Space::HAIR } else { span.x1 + Space::TIGHT };
                builder.fill(Rect::new(span.x0, y - 0.5, end, y + 0.5), colour);
                if is_dropped {
                    let cross = Rect::around((end, y), 6.0, 6.0);
                    let stroke = self.ink_of(RoundIndex(index)).stroke(Weight::MEDIUM);
                    builder.line(&[cross.origin(), (cross.x1, cross.y1).into()], stroke);
                    builder
                        .line(&[(cross.x0, cross.y1).into(), (cross.x1, cross.y0).into()], stroke);
                }
            }
        }
    }

    /// The present round stands out from those before it and those to come.
    fn ink_of(&self, round: RoundIndex) -> Colour {
        let theme = self.row.subject.medium.theme;
        let now = self.row.network.now;
        match now.progress {
            _ if self.row.marked_step().is_none() => theme.ink,
            RoundState::Comparing if round == now.round => theme.compute,
            RoundState::Exchanging if round == now.round => theme.ink,
            RoundState::Waiting => theme.muted,
            _ if round <= now.round => theme.muted,
            _ => theme.solid,
        }
    }

    pub fn draw_comparisons(&self, builder: &mut SceneBuilder, index: RoundIndex) {
        let round = &self.row.network.rounds[index.0];
        let colour = self.ink_of(index);
        let is_present = self.row.marked_step() == Some(round.step);
        let weight = match self.room.width() {
            ..NARROW => Weight::THIN,
            _ if is_present => Weight::BOLD,
            _ => Weight::MEDIUM,
        };
        for pair in (0..round.pairing.comparisons()).map(|nth| round.pair(nth)) {
            let Some(x) = self.comparison_x(index, pair.first) else { continue };
            let at = |Place(place)| Point::new(x, self.heights[index.0][place]);
            let tail = at(pair.other(pair.larger()));
            builder.extend(Arrow::straight(tail, at(pair.larger())).shapes(colour, weight));
            let size = Space::HAIR + 2.0 * weight;
            builder.boxed(Rect::around(tail, size, size), size / 2.0, Some(colour), None);
        }
    }

    /// The followed key's way so far.
    pub fn draw_path(&self, builder: &mut SceneBuilder) {
        let journey = self.row.followed.journey.as_ref().filter(|_| self.row.is_marked());
        let Some(journey) =
            journey.filter(|_| self.row.network.now.progress != RoundState::Waiting)
        else {
            return;
        };
        let mut y = self.heights[0][journey.element.0];
        let mut points = vec![Point::new(self.span().x0, y)];
        for (index, &(before, after)) in
            journey.places.iter().enumerate().take(self.row.network.rounds_done())
        {
            if let Some(x) = self.comparison_x(RoundIndex(index), before) {
                points.push(Point::new(x, y));
                y = self.heights[index][after.0];
                points.push(Point::new(x, y));
            }
        }
        points.push(Point::new(self.keys_x() - self.cell.width / 2.0, y));
        builder.line(&points, builder.theme.followed.faded(0.55).stroke(Space::TIGHT + 1.0));
    }
}
