//! Boxes that measure themselves. A picture is a tree of rows, columns, text and canvases.
//!
//! Widths are handed down the tree and heights are handed back up. A screen has a fixed height, so
//! its boxes share what there is. A figure takes the height that its boxes ask for.

mod stacks;
mod text;

pub use stacks::{Width, column, row};
pub use text::{StyledText, heading, paragraph, text};

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use kurbo::Rect;

/// Anything that can be measured, and then drawn in a rectangle.
pub trait Layout {
    /// The height that it needs at a width.
    fn measure(&self, width: f64) -> Height;

    /// Draws it. It keeps within `room` if that has at least its least height.
    fn place(&self, builder: &mut SceneBuilder, room: Rect);
}

pub type Block<'a> = Box<dyn Layout + 'a>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Height {
    /// With less than this, it cannot be read.
    pub least: f64,
    /// What it is given in a figure.
    pub best: f64,
}

impl Height {
    pub fn fixed(height: f64) -> Self {
        Self { least: height, best: height }
    }

    pub fn between(least: f64, best: f64) -> Self {
        Self { least, best: best.max(least) }
    }

    pub fn plus(self, more: f64) -> Self {
        Self { least: self.least + more, best: self.best + more }
    }
}

/// A box that draws marks of its own.
pub fn canvas<'a>(
    measure: impl Fn(f64) -> Height + 'a,
    draw: impl Fn(&mut SceneBuilder, Rect) + 'a,
) -> Block<'a> {
    Box::new(Canvas { measure, draw })
}

struct Canvas<M, D> {
    measure: M,
    draw: D,
}

impl<M: Fn(f64) -> Height, D: Fn(&mut SceneBuilder, Rect)> Layout for Canvas<M, D> {
    fn measure(&self, width: f64) -> Height {
        (self.measure)(width)
    }

    fn place(&self, builder: &mut SceneBuilder, room: Rect) {
        (self.draw)(builder, room);
    }
}

/// A box whose contents depend on its width, such as a row that becomes a column on a phone.
pub fn by_width<'a>(build: impl Fn(f64) -> Block<'a> + 'a) -> Block<'a> {
    Box::new(ByWidth(Box::new(build)))
}

struct ByWidth<'a>(Box<dyn Fn(f64) -> Block<'a> + 'a>);

impl Layout for ByWidth<'_> {
    fn measure(&self, width: f64) -> Height {
        self.0(width).measure(width)
    }

    fn place(&self, builder: &mut SceneBuilder, room: Rect) {
        self.0(room.width()).place(builder, room);
    }
}

/// Gives a box a name, which is that of its group in an exported SVG.
pub fn named<'a>(name: &'static str, inner: Block<'a>) -> Block<'a> {
    Box::new(Named { name, inner })
}

struct Named<'a> {
    name: &'static str,
    inner: Block<'a>,
}

impl Layout for Named<'_> {
    fn measure(&self, width: f64) -> Height {
        self.inner.measure(width)
    }

    fn place(&self, builder: &mut SceneBuilder, room: Rect) {
        builder.within_part(self.name, |builder| self.inner.place(builder, room));
    }
}

/// A box that is owned elsewhere, so that it can be tried in several arrangements.
pub fn borrowed<'a>(inner: &'a dyn Layout) -> Block<'a> {
    canvas(|width| inner.measure(width), |builder, room| inner.place(builder, room))
}

/// A box that takes no more than its best height, however much room it is given.
pub fn unstretched<'a>(inner: Block<'a>) -> Block<'a> {
    Box::new(Unstretched(inner))
}

struct Unstretched<'a>(Block<'a>);

impl Layout for Unstretched<'_> {
    fn measure(&self, width: f64) -> Height {
        self.0.measure(width)
    }

    fn place(&self, builder: &mut SceneBuilder, mut room: Rect) {
        self.0.place(builder, room.cut_top(self.measure(room.width()).best));
    }
}

/// A thin line across the whole width.
pub fn rule<'a>() -> Block<'a> {
    canvas(|_| Height::fixed(1.0), |builder, room| builder.fill(room, builder.theme.line))
}
