//! Ticks at round figures, as plotters chooses them, and their labels.

use super::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize};
use kurbo::Rect;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::{RangedCoordf64, RangedCoordi64};
use std::ops::Range;

/// At most `most` round figures within a range, ends included.
pub fn ticks(range: Range<f64>, most: usize) -> Vec<f64> {
    let span = range.end - range.start;
    if most == 0 || !span.is_normal() || span < 0.0 {
        return Vec::new();
    }
    RangedCoordf64::from(range).key_points(most)
}

/// The same for things that are counted, so that no tick falls between two of them.
pub fn whole_ticks(range: Range<f64>, most: usize) -> Vec<f64> {
    let first = range.start.ceil() as i64;
    let last = range.end.floor() as i64;
    if most == 0 || last < first {
        return Vec::new();
    }
    let ticks = RangedCoordi64::from(first..last).key_points(most);
    ticks.into_iter().map(|tick| tick as f64).collect()
}

impl SceneBuilder<'_> {
    /// Labels along a strip, each centred on its `x`, from left to right. Any that would collide is left out.
    pub fn x_labels(&mut self, strip: Rect, labels: impl IntoIterator<Item = (f64, String)>) {
        let style = self.quiet(TextSize::SMALL);
        let mut free = strip;
        for (x, label) in labels {
            let width = style.width(&label);
            let left = (x - width / 2.0).min(strip.x1 - width).max(strip.x0);
            let is_on_axis = (strip.x0 - 1.0..=strip.x1 + 1.0).contains(&x);
            if is_on_axis && left >= free.x0 && width <= free.width() {
                self.text((left, strip.center().y), label, style);
                free.cut_left(left + width + Space::SMALL - free.x0);
            }
        }
    }

    /// Labels down the right edge of a gutter, each centred on its `y`. Any that would collide is left out.
    pub fn y_labels(&mut self, gutter: Rect, labels: impl IntoIterator<Item = (f64, String)>) {
        let style = self.quiet(TextSize::SMALL).at_end();
        let mut previous = f64::NEG_INFINITY;
        for (y, label) in labels {
            let is_clear = (y - previous).abs() >= style.size;
            if is_clear && (gutter.y0..=gutter.y1).contains(&y) {
                self.text((gutter.x1 - Space::TIGHT, y), label, style);
                previous = y;
            }
        }
    }

    /// Round row numbers down a gutter, each at the middle of its row. `y` places the top of a row.
    pub fn row_numbers(&mut self, gutter: Rect, rows: Range<usize>, y: impl Fn(f64) -> f64) {
        let most = (gutter.height() / Space::SECTION) as usize;
        let ticks = whole_ticks(rows.start as f64..rows.end as f64 - 1.0, most.max(1));
        self.y_labels(gutter, ticks.into_iter().map(|row| (y(row + 0.5), row.to_string())));
    }
}
