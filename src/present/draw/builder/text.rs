//! Text that keeps within the room that it is given.

use super::SceneBuilder;
use crate::core::words;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize};
use crate::present::draw::{Anchor, Hit, Pick, Shape, TextStyle, ViewOption, font};
use itertools::Itertools;
use kurbo::{Point, Rect, Vec2};

/// One side of a switch within a picture.
pub struct Choice<'a> {
    pub label: &'a str,
    pub option: ViewOption,
    pub is_chosen: bool,
}

impl SceneBuilder<'_> {
    /// The height of the line that a [`caption`](Self::caption) takes.
    pub const CAPTION_HEIGHT: f64 = 22.0;

    pub fn style(&self, size: f64) -> TextStyle {
        self.theme.text(size)
    }

    pub fn quiet(&self, size: f64) -> TextStyle {
        self.theme.quiet(size)
    }

    /// Draws text whatever its width, and returns its bounds. `at` is halfway up the text.
    pub fn text(
        &mut self,
        at: impl Into<Point>,
        words: impl Into<String>,
        style: TextStyle,
    ) -> Rect {
        let at = at.into();
        let words = words.into();
        let bounds = Self::text_bounds(at, &words, style);
        self.push(Shape::text(at, words, style));
        bounds
    }

    /// The room that [`text`](Self::text) would take.
    pub fn text_bounds(at: impl Into<Point>, words: &str, style: TextStyle) -> Rect {
        style.bounds(at.into() + Vec2::new(0.0, font::MIDDLE * style.size), words)
    }

    /// Text that is cut short if it would be wider than `room`. Returns its bounds if any is drawn.
    pub fn text_within(
        &mut self,
        at: impl Into<Point>,
        room: f64,
        words: &str,
        style: TextStyle,
    ) -> Option<Rect> {
        if words.is_empty() {
            return None;
        }
        let fitted = style.shortened(room, &words::printable(words))?;
        Some(self.text(at, fitted, style))
    }

    /// The first of several forms that fits in a rectangle, placed by the style's anchor; or nothing.
    pub fn label(
        &mut self,
        room: Rect,
        forms: &[impl AsRef<str>],
        style: TextStyle,
    ) -> Option<Rect> {
        if room.height() < style.size {
            return None;
        }
        let form = style.first_fitting(room.width(), forms)?;
        Some(self.text(anchor_in(room, style), words::printable(form), style))
    }

    /// Wraps text into at most `most` lines at the top of `area`, and takes their room from it.
    pub fn paragraph(&mut self, area: &mut Rect, words: &str, style: TextStyle, most: usize) {
        let room_for = ((area.height() + Space::HAIR) / style.line_height()) as usize;
        if room_for == 0 {
            return;
        }
        for line in style.wrapped(area.width(), words, most.min(room_for)) {
            let strip = area.cut_top(style.line_height());
            self.text_within(anchor_in(strip, style), strip.width(), &line, style);
        }
    }

    /// Phrases with dots between them, broken between phrases where that is enough.
    pub fn phrases(&mut self, area: &mut Rect, phrases: &[String], style: TextStyle) {
        let width = area.width();
        let join = |line: String, next: String| match format!("{line} · {next}") {
            both if style.width(&both) <= width => Ok(both),
            _ => Err((line, next)),
        };
        for line in phrases.iter().cloned().coalesce(join) {
            self.paragraph(area, &line, style, usize::MAX);
        }
    }

    /// A bold name and a quiet remark, on a line taken from the top of `area`.
    pub fn caption(&mut self, area: &mut Rect, name: &str, remark: &str) {
        self.heading(area, name, &[remark]);
    }

    /// A [`caption`](Self::caption) with the first of several remarks that fits, or the last cut short.
    pub fn heading(&mut self, area: &mut Rect, name: &str, remarks: &[impl AsRef<str>]) {
        let mut line = area.cut_top(Self::CAPTION_HEIGHT);
        line.cut_bottom(Space::TIGHT);
        if line.height() < TextSize::HEADING {
            return;
        }
        let bold = self.style(TextSize::HEADING).bold();
        self.text_within(anchor_in(line, bold), line.width(), name, bold);
        line.cut_left(bold.width(name) + Space::SMALL);

        let quiet = self.quiet(TextSize::LABEL);
        let shortest = remarks.last().map_or("", AsRef::as_ref);
        let remark = quiet.first_fitting(line.width(), remarks).unwrap_or(shortest);
        let shared_baseline = Vec2::new(0.0, font::MIDDLE * (bold.size - quiet.size));
        self.text_within(anchor_in(line, quiet) + shared_baseline, line.width(), remark, quiet);
    }

    /// A sentence in place of a picture.
    pub fn notice(&mut self, area: Rect, words: &str) {
        const WIDEST: f64 = 420.0;
        const MOST_LINES: usize = 4;
        let style = self.quiet(TextSize::HEADING).centred();
        let height = (MOST_LINES as f64 * style.line_height()).min(area.height());
        let mut middle = Rect::around(area.center(), area.width().min(WIDEST), height);
        self.paragraph(&mut middle, words, style, MOST_LINES);
    }

    /// Text that can be clicked. In a figure it is plain. Returns its bounds.
    pub fn link(
        &mut self,
        at: impl Into<Point>,
        words: &str,
        style: TextStyle,
        pick: Pick,
    ) -> Rect {
        let style = if self.is_live { style.coloured(self.theme.followed) } else { style };
        let bounds = self.text(at, words, style);
        self.add_hit(Hit::new(bounds.inflate(Space::TIGHT, Space::TIGHT), "").picking(pick));
        bounds
    }

    /// A switch, in room taken from the right of `line`. It is left out of a figure, or if it is too wide.
    pub fn switch(&mut self, line: &mut Rect, choices: &[Choice]) {
        let style = self.style(TextSize::LABEL).centred();
        let width_of = |choice: &Choice| style.width(choice.label) + Space::MEDIUM;
        let width: f64 = choices.iter().map(width_of).sum();
        if !self.is_live || width > line.width() {
            return;
        }
        let mut room = line.cut_right(width);
        line.cut_right(Space::SMALL);
        for choice in choices {
            let button = room.cut_left(width_of(choice));
            let colour = if choice.is_chosen { self.theme.ink } else { self.theme.followed };
            if choice.is_chosen {
                self.boxed(button, Radius::CARD, Some(self.theme.wash(self.theme.followed)), None);
            }
            self.text(button.center(), choice.label, style.coloured(colour));
            self.add_hit(Hit::new(button, "").picking(Pick::Option(choice.option)));
        }
    }
}

/// Where text in a style is anchored, halfway up a rectangle.
fn anchor_in(room: Rect, style: TextStyle) -> Point {
    let centre = room.center();
    match style.anchor {
        Anchor::Start => Point::new(room.x0, centre.y),
        Anchor::Middle => centre,
        Anchor::End => Point::new(room.x1, centre.y),
    }
}
