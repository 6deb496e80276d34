//! A value in a cell. It is drawn exactly, visibly rounded, or not at all.

use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Medium, Shape, TextStyle};
use crate::present::explain::BriefNumber;
use kurbo::{Point, Rect, Size};

/// One size of type for a group of cells, so that they can be compared by eye.
#[derive(Clone, Copy)]
pub struct Lettering {
    theme: Theme,
    /// `None` if the cells are too small for their values.
    style: Option<TextStyle>,
    has_rounded: bool,
    marks_each: bool,
}

impl Lettering {
    /// The largest type in which all the values fit cells of a size. A mark on each rounded value
    /// would crowd them, so the caller must say once if it [has any](Self::has_rounded).
    pub fn fit(medium: Medium, values: impl IntoIterator<Item = f64>, cell: Size) -> Self {
        Self::new(medium, values, cell, false)
    }

    /// Like [`Self::fit`], for cells that have no heading. Each rounded value is marked with `≈`.
    pub fn fit_marked(medium: Medium, values: impl IntoIterator<Item = f64>, cell: Size) -> Self {
        Self::new(medium, values, cell, true)
    }

    fn new(
        medium: Medium,
        values: impl IntoIterator<Item = f64>,
        cell: Size,
        marks_each: bool,
    ) -> Self {
        let numbers: Vec<_> = values.into_iter().map(BriefNumber::new).collect();
        let ideal = (0.5 * cell.height)
            .clamp(TextSize::LABEL, TextSize::TITLE)
            .min(cell.height - Space::HAIR);
        let mut style = medium.theme.text(ideal).centred();
        let widths = numbers.iter().map(|number| style.bold().width(&written(number, marks_each)));
        let widest = widths.fold(f64::EPSILON, f64::max);
        let room = (cell.width - Space::HAIR).min(0.88 * cell.width);
        style.size = (ideal * room / widest).min(ideal).floor();
        let is_legible = style.size >= medium.least_text;
        Self {
            theme: medium.theme,
            marks_each,
            style: is_legible.then_some(style),
            has_rounded: is_legible && numbers.iter().any(BriefNumber::is_rounded),
        }
    }

    /// The width of a cell that holds any of these values comfortably.
    pub fn width_for(theme: Theme, values: impl IntoIterator<Item = f64>) -> f64 {
        let style = theme.text(TextSize::LABEL).bold();
        let widths = values.into_iter().map(|value| style.width(BriefNumber::new(value).digits()));
        (widths.fold(style.width("00"), f64::max) + Space::SMALL).ceil()
    }

    /// Whether any value is drawn rounded.
    pub fn has_rounded(self) -> bool {
        self.has_rounded
    }

    /// A filled cell with its value, if that is known. A value that is not finite is marked as a fault.
    pub fn cell(self, rect: Rect, fill: Colour, value: Option<f64>) -> Vec<Shape> {
        let is_followed = fill == self.theme.followed;
        let is_faulty = value.is_some_and(|value| !value.is_finite());
        let fill = if is_faulty && !is_followed { self.theme.danger } else { fill };
        let mut shapes = vec![plain_cell(rect, fill)];
        if let Some((style, value)) = self.style.zip(value) {
            let style = TextStyle { bold: is_followed, ..style.coloured(fill.ink()) };
            shapes.push(Shape::text(
                rect.center(),
                written(&BriefNumber::new(value), self.marks_each),
                style,
            ));
        }
        shapes
    }
}

fn written(number: &BriefNumber, is_marked: bool) -> String {
    if is_marked { number.to_string() } else { number.digits().to_owned() }
}

pub fn plain_cell(rect: Rect, fill: Colour) -> Shape {
    Shape::Box { rect, radius: Radius::CELL, fill: Some(fill), stroke: None }
}

/// The followed value as a tag that can move. It is a plain dot if it has no words.
pub fn value_tag(theme: Theme, centre: Point, words: Option<&str>) -> Vec<Shape> {
    let style = theme.text(TextSize::LABEL).bold().centred().coloured(theme.followed.ink());
    let Some(words) = words else {
        return vec![plain_cell(Rect::around(centre, Space::SMALL, Space::SMALL), theme.followed)];
    };
    let rect = Rect::around(centre, style.width(words) + Space::SMALL, style.line_height() + 1.0);
    vec![plain_cell(rect, theme.followed), Shape::text(centre, words, style)]
}

/// A cell that nothing has written yet.
pub fn empty_cell(rect: Rect, outline: Colour) -> Shape {
    let rect = rect.shrunk(Weight::HAIR);
    Shape::Box { rect, radius: Radius::CELL, fill: None, stroke: outline.stroke(Weight::THIN) }
}

/// The outline of a cell that the followed value has passed through.
pub fn trail_mark(rect: Rect, theme: Theme) -> Shape {
    let stroke = theme.followed.stroke(Weight::MEDIUM);
    Shape::Box { rect: rect.shrunk(Weight::THIN), radius: Radius::CELL, fill: None, stroke }
}
