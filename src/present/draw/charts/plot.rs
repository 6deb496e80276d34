//! A pair of axes, which plotters lays out and draws, and the way from figures to the screen.

use super::backend::Backend;
use crate::present::draw::Colour;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::Height;
use crate::present::draw::parts::whole_ticks;
use crate::present::draw::sizes::{Space, TextSize};
use kurbo::{Point, Rect};
use plotters::coord::combinators::LogCoord;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::prelude::*;
use std::ops::Range;

const GUTTER: f64 = 52.0;
const TICK_LABELS: f64 = 20.0;
const NAME_HEIGHT: f64 = 14.0;

#[derive(Clone)]
pub struct PlotAxis {
    pub range: Range<f64>,
    is_logarithmic: bool,
    label: fn(f64) -> String,
}

impl PlotAxis {
    /// Things numbered from 0, each centred on its number.
    pub fn counting(things: usize) -> Self {
        Self { range: -0.5..things as f64 - 0.5, is_logarithmic: false, label: |at| at.to_string() }
    }

    pub fn up_to(most: f64, label: fn(f64) -> String) -> Self {
        Self { range: 0.0..most.max(1.0), is_logarithmic: false, label }
    }

    pub fn logarithmic(range: Range<f64>, label: fn(f64) -> String) -> Self {
        Self { range, is_logarithmic: true, label }
    }

    /// How far along the axis a figure lies, from 0 to 1.
    fn fraction(&self, figure: f64) -> f64 {
        let warp = |figure: f64| if self.is_logarithmic { libm::log(figure) } else { figure };
        let start = warp(self.range.start);
        ((warp(figure) - start) / (warp(self.range.end) - start)).clamp(0.0, 1.0)
    }
}

impl Ranged for PlotAxis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, figure: &f64, (start, end): (i32, i32)) -> i32 {
        start + (f64::from(end - start) * self.fraction(*figure)).round() as i32
    }

    /// Every figure charted is a count, so only whole numbers are marked.
    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let most = hint.max_num_points();
        if self.is_logarithmic {
            let mut ticks = LogCoord::from(self.range().log_scale()).key_points(most);
            ticks.retain(|&tick| tick >= 1.0 && self.range.contains(&tick));
            ticks.dedup_by_key(|tick| tick.round());
            if ticks.len() >= 2 {
                return ticks;
            }
        }
        whole_ticks(self.range(), most)
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for PlotAxis {
    fn format_ext(&self, figure: &f64) -> String {
        (self.label)(*figure)
    }
}

pub struct Plot {
    /// Within the axes, on the screen.
    pub plane: Rect,
    across: PlotAxis,
    up: PlotAxis,
}

impl Plot {
    /// The room that a chart needs at a width.
    pub fn height(width: f64) -> Height {
        Height::between(90.0, (0.5 * width).min(380.0))
    }

    /// Draws the axes, with `name` under the one across. `None` if there is no room.
    pub fn draw(
        builder: &mut SceneBuilder,
        mut area: Rect,
        name: &str,
        across: PlotAxis,
        up: PlotAxis,
    ) -> Option<Self> {
        if area.width() < 2.0 * GUTTER || area.height() < 3.0 * TICK_LABELS {
            return None;
        }
        if !name.is_empty() {
            let mut strip = area.cut_bottom(NAME_HEIGHT);
            strip.cut_left(GUTTER);
            builder.label(strip, &[name], builder.theme.quiet(TextSize::SMALL).centred());
        }
        let theme = builder.theme;
        let root = Backend { area, shapes: &mut builder.layer.shapes }.into_drawing_area();
        let mut chart = ChartBuilder::on(&root)
            .margin_top(Space::SMALL)
            .margin_right(Space::MEDIUM)
            .x_label_area_size(TICK_LABELS)
            .y_label_area_size(GUTTER)
            .build_cartesian_2d(across.clone(), up.clone())
            .ok()?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(paint(theme.card))
            .axis_style(paint(theme.line))
            .x_labels((area.width() / 60.0) as usize + 1)
            .y_labels((area.height() / 40.0) as usize + 1)
            .label_style(("sans-serif", TextSize::SMALL).into_font().color(&paint(theme.muted)))
            .draw()
            .ok()?;
        let (x, y) = chart.plotting_area().get_pixel_range();
        let plane = Rect::new(x.start.into(), y.start.into(), x.end.into(), (y.end - 1).into());
        Some(Self { plane: plane + area.origin().to_vec2(), across, up })
    }

    pub fn x(&self, figure: f64) -> f64 {
        self.plane.x0 + self.plane.width() * self.across.fraction(figure)
    }

    pub fn y(&self, figure: f64) -> f64 {
        self.plane.y1 - self.plane.height() * self.up.fraction(figure)
    }

    pub fn point(&self, across: f64, up: f64) -> Point {
        Point::new(self.x(across), self.y(up))
    }

    /// The whole height of the plane, over some of the things that are counted across.
    pub fn column(&self, things: Range<usize>) -> Rect {
        Rect {
            x0: self.x(things.start as f64 - 0.5),
            x1: self.x(things.end as f64 - 0.5),
            ..self.plane
        }
    }

    /// The whole width of the plane, between two figures.
    pub fn row(&self, figures: Range<f64>) -> Rect {
        Rect { y0: self.y(figures.end), y1: self.y(figures.start), ..self.plane }
    }
}

fn paint(Colour([red, green, blue, _]): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}
