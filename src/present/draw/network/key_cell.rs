//! A key in a cell: its word if it has one, its value, and a bar as long as that is large.

use super::bars::BarScale;
use crate::core::wires::Key;
use crate::core::words::printable;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::parts::plain_cell;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Shape, TextStyle};
use crate::present::explain::BriefNumber;
use kurbo::Rect;

/// In a narrower cell, the bar runs beneath the words.
const BAR_BESIDE_FROM: f64 = 170.0;

#[derive(Clone, Copy)]
pub enum Emphasis {
    Followed,
    Plain,
    Faded,
}

pub struct KeyCell<'a> {
    pub key: Key<'a>,
    /// Words that tell it from other keys, if it needs any.
    pub tag: Option<String>,
    pub scale: BarScale,
    pub emphasis: Emphasis,
}

impl KeyCell<'_> {
    pub fn shapes(&self, theme: Theme, rect: Rect) -> Vec<Shape> {
        let (fill, ink, bar_fill) = match self.emphasis {
            Emphasis::Followed => (theme.followed, theme.followed.ink(), theme.followed.ink()),
            Emphasis::Plain => (theme.held, theme.ink, theme.solid.mix(theme.ink, 0.25)),
            Emphasis::Faded => (theme.card, theme.muted, theme.line),
        };
        let is_narrow = rect.width() < BAR_BESIDE_FROM;
        let style =
            theme.text(if is_narrow { TextSize::SMALL } else { TextSize::BODY }).coloured(ink);
        let number = BriefNumber::new(self.key.value);
        let mut room = rect.inflate(-Space::TIGHT - Space::HAIR, 0.0);
        let mut track = Rect { y0: room.y1 - Space::TIGHT, y1: room.y1 - 1.0, ..room };
        if is_narrow {
            room.cut_bottom(Space::HAIR);
        }

        // Whatever names the key comes first, in bold: its word, or else its value.
        let whole = room.width();
        let mut shapes = vec![plain_cell(rect, fill)];
        let name = match &self.tag {
            Some(tag) => {
                let width = (style.width(number.digits()) + Space::TIGHT).max(0.2 * whole);
                shapes.extend(written(room.cut_right(width), number.digits(), style.at_end()));
                tag
            }
            None => number.digits(),
        };
        if !is_narrow {
            let rest = room;
            room = room.with_width((0.33 * whole).max(72.0));
            let beside = Rect { x0: room.x1 + Space::TIGHT, ..rest };
            let width = beside.width().min(if self.tag.is_some() { 0.38 * whole } else { whole });
            track = beside.with_width(width).inflate(0.0, -0.27 * rect.height());
        }
        shapes.extend(written(room, name, style.bold()));
        let bar = track.with_width(self.scale.fraction(self.key.value) * track.width());
        shapes.push(Shape::Rects { rects: vec![bar], fill: bar_fill });
        shapes
    }
}

fn written(room: Rect, words: &str, style: TextStyle) -> Option<Shape> {
    let x = if style == style.at_end() { room.x1 } else { room.x0 };
    let words = style.shortened(room.width(), &printable(words))?;
    Some(Shape::text((x, room.center().y), words, style))
}
