//! What layouts need of a rectangle beyond kurbo's own methods.

use kurbo::{Point, Rect, Size};

/// None of these gives a rectangle a negative side, however little room there is.
pub trait RectExt: Sized {
    /// From its top left corner and its size. `Rect::new` takes two corners instead.
    fn at(x: f64, y: f64, width: f64, height: f64) -> Self;
    fn around(centre: impl Into<Point>, width: f64, height: f64) -> Self;
    fn with_width(self, width: f64) -> Self;
    fn with_height(self, height: f64) -> Self;
    /// Smaller by a margin on every side. `Rect::inset` makes it larger instead.
    fn shrunk(self, margin: f64) -> Self;
    /// Whether they share some area. `Rect::overlaps` also counts a shared edge.
    fn meets(self, other: Self) -> bool;
    /// Takes a strip off the top, and returns the strip.
    fn cut_top(&mut self, height: f64) -> Self;
    fn cut_bottom(&mut self, height: f64) -> Self;
    fn cut_left(&mut self, width: f64) -> Self;
    fn cut_right(&mut self, width: f64) -> Self;
    /// Equal parts from left to right, with a gap between neighbours.
    fn columns(self, count: usize, gap: f64) -> Vec<Self>;
    /// Equal parts from top to bottom, with a gap between neighbours.
    fn rows(self, count: usize, gap: f64) -> Vec<Self>;
}

impl RectExt for Rect {
    fn at(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self::new(x, y, x + width.max(0.0), y + height.max(0.0))
    }

    fn around(centre: impl Into<Point>, width: f64, height: f64) -> Self {
        Self::from_center_size(centre, Size::new(width.max(0.0), height.max(0.0)))
    }

    fn with_width(self, width: f64) -> Self {
        Self { x1: self.x0 + width.max(0.0), ..self }
    }

    fn with_height(self, height: f64) -> Self {
        Self { y1: self.y0 + height.max(0.0), ..self }
    }

    fn shrunk(self, margin: f64) -> Self {
        Self::around(self.center(), self.width() - 2.0 * margin, self.height() - 2.0 * margin)
    }

    fn meets(self, other: Self) -> bool {
        self.x0 < other.x1 && other.x0 < self.x1 && self.y0 < other.y1 && other.y0 < self.y1
    }

    fn cut_top(&mut self, height: f64) -> Self {
        let strip = self.with_height(height.min(self.height()));
        self.y0 = strip.y1.min(self.y1);
        strip
    }

    fn cut_bottom(&mut self, height: f64) -> Self {
        let rest = self.cut_top(self.height() - height);
        std::mem::replace(self, rest)
    }

    fn cut_left(&mut self, width: f64) -> Self {
        let strip = self.with_width(width.min(self.width()));
        self.x0 = strip.x1.min(self.x1);
        strip
    }

    fn cut_right(&mut self, width: f64) -> Self {
        let rest = self.cut_left(self.width() - width);
        std::mem::replace(self, rest)
    }

    fn columns(self, count: usize, gap: f64) -> Vec<Self> {
        let pitch = (self.width() + gap) / count as f64;
        let column =
            |at| Self::at(self.x0 + at as f64 * pitch, self.y0, pitch - gap, self.height());
        (0..count).map(column).collect()
    }

    fn rows(self, count: usize, gap: f64) -> Vec<Self> {
        let pitch = (self.height() + gap) / count as f64;
        let row = |at| Self::at(self.x0, self.y0 + at as f64 * pitch, self.width(), pitch - gap);
        (0..count).map(row).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strip_is_never_more_than_is_left() {
        let mut area = Rect::at(10.0, 10.0, 100.0, 50.0);
        assert_eq!(area.cut_right(30.0), Rect::at(80.0, 10.0, 30.0, 50.0));
        assert_eq!(area.cut_bottom(80.0), Rect::at(10.0, 10.0, 70.0, 50.0));
        assert_eq!(area, Rect::at(10.0, 10.0, 70.0, 0.0));
    }
}
