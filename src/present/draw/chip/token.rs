//! A cell with its value, and beneath that whatever the value carries.

use crate::core::ipu::ElementType;
use crate::core::words;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::numbers::CellNumbers;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Shape, TextStyle};
use kurbo::{Rect, Size};

/// The least height of a cell that also shows what it carries.
pub const CARRYING_HEIGHT: f64 = 28.0;
const CARRIED_FRACTION: f64 = 0.36;

/// What a cell holds, as far as that is known.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    pub value: Option<f64>,
    pub carried: Option<f64>,
}

impl Contents {
    pub fn plain(value: Option<f64>) -> Self {
        Self { value, carried: None }
    }

    /// The end of a tip.
    pub fn suffix(self) -> String {
        let mut words = String::new();
        if let Some(value) = self.value {
            words += &format!(" = {}", words::value(value, 7));
        }
        if let Some(carried) = self.carried {
            words += &format!(", carrying {}", words::value(carried, 7));
        }
        words
    }
}

/// How a group of cells is written: all to one precision, in one size.
#[derive(Clone, Copy)]
pub struct Lettering {
    values: Option<Figures>,
    carried: Option<Figures>,
}

#[derive(Clone, Copy)]
struct Figures {
    numbers: CellNumbers,
    size: f64,
}

impl Figures {
    /// Short numbers grow to suit a roomy cell, up to `largest`.
    fn fit(values: &[f64], element: ElementType, cell: Size, largest: f64) -> Option<Self> {
        let numbers = CellNumbers::fit(values, element, cell)?;
        let style = numbers.style(Colour::default());
        let widths = values.iter().map(|&value| style.width(&numbers.text(value)));
        let by_width = style.size * 0.6 * cell.width / widths.fold(f64::EPSILON, f64::max);
        let size = by_width.min(0.45 * cell.height).max(style.size).min(largest);
        Some(Self { numbers, size })
    }

    fn shape(self, cell: Rect, value: f64, colour: Colour) -> Shape {
        let style = TextStyle { size: self.size, ..self.numbers.style(colour) };
        Shape::text(cell.center(), self.numbers.text(value), style)
    }
}

impl Lettering {
    /// `types` has the type of the values, and then that of what they carry, if anything.
    pub fn fit(contents: &[Contents], types: &[ElementType], cell: Size) -> Self {
        let mut face = cell.to_rect();
        let carried: Vec<_> = contents.iter().filter_map(|contents| contents.carried).collect();
        let carried = match types.get(1) {
            Some(&element) if !carried.is_empty() && cell.height >= CARRYING_HEIGHT => {
                Figures::fit(&carried, element, cut_tag(&mut face.clone()).size(), TextSize::SMALL)
            }
            _ => None,
        };
        if carried.is_some() {
            cut_tag(&mut face);
        }
        let values: Vec<_> = contents.iter().filter_map(|contents| contents.value).collect();
        Self { values: Figures::fit(&values, types[0], face.size(), TextSize::TITLE), carried }
    }

    pub fn shows_carried(self) -> bool {
        self.carried.is_some()
    }

    /// A value that is not finite is marked as a fault.
    pub fn token(self, theme: Theme, rect: Rect, colour: Colour, contents: Contents) -> Vec<Shape> {
        let is_faulty = contents.value.is_some_and(|value| !value.is_finite());
        let colour = if is_faulty { theme.danger } else { colour };
        let filled =
            |rect, fill| Shape::Box { rect, radius: Radius::CELL, fill: Some(fill), stroke: None };
        let mut shapes = vec![filled(rect, colour)];
        let mut face = rect;
        if let Some((numbers, carried)) = self.carried.zip(contents.carried) {
            let tag = cut_tag(&mut face);
            shapes.push(filled(tag.shrunk(Weight::THIN), theme.wash(colour)));
            shapes.push(numbers.shape(tag, carried, theme.ink));
        }
        if let Some((numbers, value)) = self.values.zip(contents.value) {
            shapes.push(numbers.shape(face, value, colour.ink()));
        }
        shapes
    }
}

fn cut_tag(face: &mut Rect) -> Rect {
    face.cut_bottom((face.height() * CARRIED_FRACTION).min(Space::LARGE + Space::HAIR))
}

/// A cell that nothing has written yet.
pub fn empty(rect: Rect, outline: Colour) -> Shape {
    let rect = rect.shrunk(Weight::HAIR);
    Shape::Box { rect, radius: Radius::CELL, fill: None, stroke: outline.stroke(Weight::THIN) }
}

/// The colour of a value that has no further part to play.
pub fn spent(theme: Theme, colour: Colour) -> Colour {
    colour.mix(theme.card, 0.75)
}
