//! Rows and columns of boxes.

use super::{Block, Height, Layout};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use kurbo::Rect;

/// Boxes one under another. Each gets its least height, and they share the rest in proportion to
/// how much more they would like.
pub fn column<'a>(gap: f64, children: impl IntoIterator<Item = Block<'a>>) -> Block<'a> {
    Box::new(Column { gap, children: children.into_iter().collect() })
}

struct Column<'a> {
    gap: f64,
    children: Vec<Block<'a>>,
}

impl Column<'_> {
    fn total(&self, heights: &[Height]) -> Height {
        let least = heights.iter().map(|height| height.least).sum();
        let best = heights.iter().map(|height| height.best).sum();
        Height { least, best }.plus(self.gap * heights.len().saturating_sub(1) as f64)
    }

    fn heights(&self, width: f64) -> Vec<Height> {
        self.children.iter().map(|child| child.measure(width)).collect()
    }
}

impl Layout for Column<'_> {
    fn measure(&self, width: f64) -> Height {
        self.total(&self.heights(width))
    }

    fn place(&self, builder: &mut SceneBuilder, mut room: Rect) {
        let heights = self.heights(room.width());
        let total = self.total(&heights);
        let spare = (room.height() - total.least).max(0.0);
        let granted = spare / (total.best - total.least).max(1.0);
        for (child, height) in self.children.iter().zip(heights) {
            let extra = (granted * (height.best - height.least)).floor();
            child.place(builder, room.cut_top(height.least + extra));
            room.cut_top(self.gap);
        }
    }
}

/// How much of a row a box takes.
#[derive(Clone, Copy, Debug)]
pub enum Width {
    Pixels(f64),
    /// So many shares of what the boxes of fixed width leave.
    Shares(f64),
}

/// Boxes side by side, which all get the row's whole height.
pub fn row<'a>(gap: f64, children: impl IntoIterator<Item = (Width, Block<'a>)>) -> Block<'a> {
    Box::new(Row { gap, children: children.into_iter().collect() })
}

struct Row<'a> {
    gap: f64,
    children: Vec<(Width, Block<'a>)>,
}

impl Row<'_> {
    fn with_widths(&self, whole: f64) -> impl Iterator<Item = (f64, &dyn Layout)> {
        let mut left = whole - self.gap * self.children.len().saturating_sub(1) as f64;
        let mut all_shares = 0.0;
        for (width, _) in &self.children {
            match width {
                Width::Pixels(pixels) => left -= pixels,
                Width::Shares(shares) => all_shares += shares,
            }
        }
        self.children.iter().map(move |(width, child)| match width {
            Width::Pixels(pixels) => (*pixels, child.as_ref() as &dyn Layout),
            Width::Shares(shares) => {
                ((left.max(0.0) * shares / all_shares).floor(), child.as_ref())
            }
        })
    }
}

impl Layout for Row<'_> {
    fn measure(&self, width: f64) -> Height {
        let heights = self.with_widths(width).map(|(width, child)| child.measure(width));
        heights.fold(Height::default(), |tallest, height| Height {
            least: tallest.least.max(height.least),
            best: tallest.best.max(height.best),
        })
    }

    fn place(&self, builder: &mut SceneBuilder, mut room: Rect) {
        for (width, child) in self.with_widths(room.width()) {
            child.place(builder, room.cut_left(width));
            room.cut_left(self.gap);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::present::draw::layout::canvas;
    use crate::present::draw::{Medium, ViewState};
    use std::cell::RefCell;

    #[test]
    fn spare_height_goes_to_the_boxes_that_can_use_it() {
        let rooms = RefCell::new(Vec::new());
        let child = |height| canvas(move |_| height, |_, room| rooms.borrow_mut().push(room));
        let pair = [
            (Width::Pixels(30.0), child(Height::between(10.0, 50.0))),
            (Width::Shares(1.0), child(Height::fixed(20.0))),
        ];
        let tree = column(5.0, [child(Height::fixed(15.0)), row(10.0, pair)]);
        assert_eq!(tree.measure(100.0), Height { least: 40.0, best: 70.0 });

        let state = ViewState::default();
        let mut builder = SceneBuilder::new(&state, Medium::screen(&state));
        tree.place(&mut builder, Rect::at(0.0, 0.0, 100.0, 55.0));
        let expected = [
            Rect::at(0.0, 0.0, 100.0, 15.0),
            Rect::at(0.0, 20.0, 30.0, 35.0),
            Rect::at(40.0, 20.0, 60.0, 35.0),
        ];
        assert_eq!(*rooms.borrow(), expected);
    }
}
