//! Text that wraps to its width.

use super::{Block, Height, Layout};
use crate::core::words::printable;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Anchor, Hit, Pick, Shape, TextStyle, font};
use kurbo::{Point, Rect};

/// Some words of a paragraph that have one style.
#[derive(Clone)]
pub struct StyledText {
    words: String,
    style: TextStyle,
    pick: Option<Pick>,
}

impl StyledText {
    pub fn new(words: impl AsRef<str>, style: TextStyle) -> Self {
        Self { words: printable(words.as_ref()), style, pick: None }
    }

    /// Makes the words a link.
    pub fn picking(self, pick: Pick) -> Self {
        Self { pick: Some(pick), ..self }
    }
}

pub fn text<'a>(words: impl AsRef<str>, style: TextStyle) -> Block<'a> {
    paragraph([StyledText::new(words, style)])
}

/// The first span's anchor aligns all the lines.
pub fn paragraph<'a>(spans: impl IntoIterator<Item = StyledText>) -> Block<'a> {
    Box::new(Paragraph(spans.into_iter().collect()))
}

/// The bold name of a part of a picture, and then a quiet remark on it.
pub fn heading<'a>(theme: Theme, name: &str, remark: &str) -> Block<'a> {
    paragraph(StyledText::heading(theme, name, remark))
}

impl StyledText {
    /// The spans of a [`heading`], to which a caller can add a link.
    pub fn heading(theme: Theme, name: &str, remark: &str) -> Vec<Self> {
        vec![
            Self::new(format!("{name}  "), theme.text(TextSize::HEADING).bold()),
            Self::new(remark, theme.quiet(TextSize::BODY)),
        ]
    }
}

struct Paragraph(Vec<StyledText>);

impl Paragraph {
    fn largest_size(&self) -> f64 {
        self.0.iter().map(|span| span.style.size).fold(0.0, f64::max)
    }

    fn line_height(&self) -> f64 {
        /// Small type is set closer, as it is used where room is short.
        const TIGHT_LEADING: f64 = 1.2;
        let size = self.largest_size();
        (size * if size <= TextSize::SMALL { TIGHT_LEADING } else { font::LEADING }).round()
    }

    /// The parts of the spans that lie on each line.
    fn lines(&self, width: f64) -> Vec<Vec<StyledText>> {
        let mut lines: Vec<Vec<StyledText>> = Vec::new();
        let mut used = f64::INFINITY;
        for span in &self.0 {
            let mut is_begun = false;
            for word in span.words.split_inclusive(' ') {
                let ink = word.trim_end();
                let is_full = used + span.style.width(ink) > width;
                if lines.is_empty() || is_full && !ink.is_empty() {
                    lines.push(Vec::new());
                    used = 0.0;
                    is_begun = false;
                }
                let last = lines.len() - 1;
                match lines[last].last_mut() {
                    Some(part) if is_begun => part.words.push_str(word),
                    _ => lines[last].push(StyledText { words: word.into(), ..*span }),
                }
                is_begun = true;
                used += span.style.width(word);
            }
        }
        lines
    }

    fn place_line(&self, builder: &mut SceneBuilder, line: &[StyledText], room: Rect) {
        let width: f64 = line.iter().map(|part| part.style.width(&part.words)).sum();
        let spare = (room.width() - width).max(0.0);
        let mut x = match line[0].style.anchor {
            Anchor::Start => room.x0,
            Anchor::Middle => room.x0 + spare / 2.0,
            Anchor::End => room.x0 + spare,
        };
        let baseline = room.center().y + font::MIDDLE * self.largest_size();
        for StyledText { words, style, pick } in line {
            let style = TextStyle { anchor: Anchor::Start, ..*style };
            // SVG drops the spaces at the start of a text, so they are stepped over instead.
            let indent = style.width(words) - style.width(words.trim_start());
            let at = Point::new(x + indent, baseline);
            x += style.width(words);
            let fitted = style.shortened(room.x1 - at.x + Space::HAIR, words.trim());
            let Some(text) = fitted.filter(|text| !text.is_empty()) else { continue };
            if let Some(pick) = *pick {
                let target = style.bounds(at, &text).inflate(Space::TIGHT, Space::TIGHT);
                builder.add_hit(Hit::new(target, "").picking(pick));
            }
            builder.push(Shape::Text { at, text, style });
        }
    }
}

impl Layout for Paragraph {
    fn measure(&self, width: f64) -> Height {
        Height::fixed(self.lines(width).len() as f64 * self.line_height())
    }

    fn place(&self, builder: &mut SceneBuilder, mut room: Rect) {
        for line in self.lines(room.width()) {
            if room.height() + Space::HAIR < self.line_height() {
                return;
            }
            self.place_line(builder, &line, room.cut_top(self.line_height()));
        }
    }
}
