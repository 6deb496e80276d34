//! Keys to colours, for the few marks that cannot be labelled where they are.

use super::plain_cell;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, Layout, named};
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{Colour, Medium, TextStyle};
use kurbo::{Point, Rect};

const SWATCH: f64 = 11.0;
const LINE: f64 = 18.0;

/// Give it only the colours that are in the picture. It is empty in a figure that omits its legend.
pub fn legend<'a>(medium: Medium, mut keys: Vec<(Colour, String)>) -> Block<'a> {
    keys.retain(|_| !medium.omits.legend);
    named("legend", Box::new(Legend { keys, style: medium.theme.quiet(TextSize::LABEL) }))
}

struct Legend {
    keys: Vec<(Colour, String)>,
    style: TextStyle,
}

impl Legend {
    /// Where each key goes when they are set in lines.
    fn places(&self, origin: Point, width: f64) -> Vec<Rect> {
        let mut places = Vec::new();
        let mut next = origin;
        for (_, words) in &self.keys {
            let own = (SWATCH + Space::TIGHT + self.style.width(words).ceil()).min(width);
            if next.x + own > origin.x + width {
                next = Point::new(origin.x, next.y + LINE);
            }
            places.push(Rect::at(next.x, next.y, own, LINE));
            next.x += own + Space::LARGE;
        }
        places
    }
}

impl Layout for Legend {
    fn measure(&self, width: f64) -> Height {
        Height::fixed(self.places(Point::ZERO, width).last().map_or(0.0, |last| last.y1))
    }

    fn place(&self, builder: &mut SceneBuilder, room: Rect) {
        let places = self.places(room.origin(), room.width()).into_iter();
        for ((colour, words), mut place) in
            self.keys.iter().zip(places.take_while(|it| it.y1 <= room.y1 + 1.0))
        {
            builder.push(plain_cell(
                Rect::around(place.cut_left(SWATCH).center(), SWATCH, SWATCH),
                *colour,
            ));
            place.cut_left(Space::TIGHT);
            builder.text_within((place.x0, place.center().y), place.width(), words, self.style);
        }
    }
}
