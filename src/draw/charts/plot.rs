//! One pair of axes and the marks within them.

use super::backend::Backend;
use crate::draw::builder::SceneBuilder;
use crate::draw::geometry::RectExt;
use crate::draw::sizes::TextSize;
use crate::draw::{Colour, Hit, Pick};
use crate::explain::Jump;
use crate::words::compact;
use kurbo::{Point, Rect, Vec2};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use std::ops::Range;

type Label = Box<dyn Fn(f64) -> String>;

pub struct Axis<'a> {
    name: &'a str,
    range: Range<f64>,
    logarithmic: bool,
    label: Label,
}

impl<'a> Axis<'a> {
    /// Things numbered from 0, each centred on its number.
    pub fn counting(name: &'a str, things: usize, label: Label) -> Self {
        Self { name, range: -0.5..things as f64 - 0.5, logarithmic: false, label }
    }

    pub fn up_to(name: &'a str, most: f64, label: Label) -> Self {
        Self { name, range: 0.0..1.05 * most.max(1.0), logarithmic: false, label }
    }

    pub fn logarithmic(name: &'a str, [low, high]: [f64; 2]) -> Self {
        Self { name, range: low..high, logarithmic: true, label: Box::new(compact) }
    }
}

impl Ranged for Axis<'_> {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        let warp = |x: f64| if self.logarithmic { libm::log(x) } else { x };
        RangedCoordf64::from(warp(self.range.start)..warp(self.range.end)).map(&warp(*value), limit)
    }

    /// Every figure charted is a count, so only whole numbers are marked.
    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let most = hint.max_num_points();
        if !self.logarithmic {
            return RangedCoordf64::from(self.range())
                .key_points(most)
                .into_iter()
                .filter(|at| (at - at.round()).abs() < 1e-9)
                .map(|at| at.round() + 0.0)
                .collect();
        }
        let round = |steps: &[f64]| -> Vec<f64> {
            let all =
                (0..12).flat_map(|power| steps.iter().map(move |step| step * 10_f64.powi(power)));
            all.filter(|at| self.range.contains(at)).collect()
        };
        Some(round(&[1.0, 2.0, 5.0]))
            .filter(|fine| fine.len() <= most)
            .unwrap_or_else(|| round(&[1.0]))
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis<'_> {
    fn format_ext(&self, value: &f64) -> String {
        (self.label)(*value)
    }
}

pub enum Mark {
    Bar { corners: [(f64, f64); 2], colour: Colour, tip: String, pick: Option<Pick> },
    Dot { at: (f64, f64), size: i32, colour: Colour, tip: String, pick: Pick },
    Line(Vec<(f64, f64)>, Colour),
    Label((f64, f64), String),
}

impl Mark {
    pub fn bar(x: [f64; 2], y: [f64; 2], colour: Colour, tip: String) -> Self {
        Self::Bar { corners: [(x[0], y[1]), (x[1], y[0])], colour, tip, pick: None }
    }

    pub fn leading_to(mut self, jump: Jump) -> Self {
        if let Self::Bar { pick, .. } = &mut self {
            *pick = Some(Pick::Jump(jump));
        }
        self
    }
}

fn paint(Colour([r, g, b, _]): Colour) -> RGBColor {
    RGBColor(r, g, b)
}

pub fn plot(sheet: &mut SceneBuilder, mut area: Rect, across: Axis, up: Axis, marks: Vec<Mark>) {
    let theme = sheet.theme;
    if area.width() < 90.0 || area.height() < 60.0 {
        return;
    }
    if !up.name.is_empty() {
        sheet.text((area.x0, area.cut_top(14.0).y0 + 5.0), up.name, sheet.quiet(TextSize::SMALL));
    }
    if !across.name.is_empty() {
        sheet.text(
            (area.center().x + 24.0, area.cut_bottom(14.0).center().y),
            across.name,
            sheet.quiet(TextSize::SMALL).centred(),
        );
    }
    let (mut shapes, mut hits, mut labels) = (Vec::new(), Vec::new(), Vec::new());
    let root = Backend { area, shapes: &mut shapes }.into_drawing_area();
    let mut builder = ChartBuilder::on(&root);
    builder.margin_top(6).margin_right(12).x_label_area_size(20).y_label_area_size(52);
    let drawn = builder.build_cartesian_2d(across, up).and_then(|mut chart| {
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(paint(theme.card))
            .axis_style(paint(theme.line));
        mesh.x_labels((area.width() / 55.0) as usize + 2)
            .y_labels((area.height() / 45.0) as usize + 2);
        mesh.label_style(("sans-serif", 11).into_font().color(&paint(theme.muted))).draw()?;
        let plane = chart.plotting_area();
        let point = |at: &(f64, f64)| {
            let (x, y) = plane.map_coordinate(at);
            area.origin() + Vec2::new(x.into(), y.into())
        };
        marks.into_iter().try_for_each(|mark| match mark {
            Mark::Bar { corners, colour, tip, pick } => {
                let [Point { x: left, y: top }, Point { x: right, y: bottom }] =
                    corners.each_ref().map(point);
                let rect = Rect::at(
                    left,
                    top.min(bottom - 6.0),
                    (right - left).max(1.0),
                    (bottom - top).max(6.0),
                );
                hits.push(Hit { pick, ..Hit::new(rect, tip) });
                plane.draw(&Rectangle::new(corners, paint(colour).filled()))
            }
            Mark::Dot { at, size, colour, tip, pick } => {
                hits.push(Hit::new(Rect::around(point(&at), 12.0, 24.0), tip).picking(pick));
                plane.draw(&Circle::new(at, size, paint(colour).filled()))
            }
            Mark::Line(points, colour) => {
                plane.draw(&PathElement::new(points, paint(colour).stroke_width(2)))
            }
            Mark::Label(at, text) => {
                labels.push((point(&at), text));
                Ok(())
            }
        })
    });
    drawn.expect("drawing into a list of shapes cannot fail");
    drop(root);
    sheet.layer.shapes.append(&mut shapes);
    sheet.layer.hits.append(&mut hits);
    for (Point { x, y }, text) in labels {
        sheet.text((x, y - 9.0), text, sheet.style(TextSize::LABEL).centred());
    }
}
