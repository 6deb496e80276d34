//! Estimated against published cycles, on logarithmic axes.

use super::Point;
use svg::Document;
use svg::node::element::{Circle, Line, Rectangle, Text, Title};
use tilescope::internals::words::count;

/// The plot is a square that spans these powers of ten.
const DECADES: [u32; 4] = [3, 4, 5, 6];
const DECADE: f64 = 120.0;
const SIDE: f64 = 3.0 * DECADE;
const LEFT: f64 = 90.0;
const TOP: f64 = 16.0;
const SIZE: (f64, f64) = (490.0, 426.0);

/// A fitted point is filled, and an independent one is hollow.
pub fn chart(reductions: &[Point], top_ks: &[Point], independent: &[Point]) -> String {
    let series = [
        (reductions, "Fitted: reductions on the IPU Model", "#0072b2", "#0072b2"),
        (top_ks, "Fitted: top-k on a Bow", "#d55e00", "#d55e00"),
        (independent, "Independent: Mk1 hardware", "#222", "none"),
    ];
    let mut chart = axes();
    for (row, (points, label, stroke, fill)) in series.into_iter().enumerate() {
        let mark = |x: f64, y: f64| {
            Circle::new()
                .set("cx", x)
                .set("cy", y)
                .set("r", 3.5)
                .set("stroke", stroke)
                .set("fill", fill)
        };
        for point in points {
            let name = Title::new(&point.name);
            chart = chart.add(mark(across(point.published), up(point.estimated)).add(name));
        }
        let y = TOP + 16.0 + 18.0 * row as f64;
        chart = chart.add(mark(LEFT + 14.0, y)).add(text(label, LEFT + 24.0, y + 4.0, "start"));
    }
    format!("{chart}\n")
}

fn axes() -> Document {
    let (right, bottom) = (LEFT + SIDE, TOP + SIDE);
    let mut chart = Document::new()
        .set("viewBox", (0.0, 0.0, SIZE.0, SIZE.1))
        .set("width", SIZE.0)
        .set("font-family", "Arial, sans-serif")
        .set("font-size", 12)
        .add(Rectangle::new().set("width", SIZE.0).set("height", SIZE.1).set("fill", "white"));
    for cycles in DECADES.map(|power| 10_u64.pow(power)) {
        let (x, y) = (across(cycles), up(cycles));
        chart = chart
            .add(line((x, TOP), (x, bottom), "#e4e4e4"))
            .add(line((LEFT, y), (right, y), "#e4e4e4"))
            .add(text(&count(cycles), x, bottom + 18.0, "middle"))
            .add(text(&count(cycles), LEFT - 8.0, y + 4.0, "end"));
    }
    let upright = text("Estimated cycles", -(TOP + SIDE / 2.0), 18.0, "middle");
    chart
        .add(line((LEFT, bottom), (right, TOP), "#888"))
        .add(text("Published cycles", LEFT + SIDE / 2.0, bottom + 40.0, "middle"))
        .add(upright.set("transform", "rotate(-90)"))
}

fn along(cycles: u64) -> f64 {
    (((cycles as f64).log10() - f64::from(DECADES[0])) * DECADE).round()
}

fn across(cycles: u64) -> f64 {
    LEFT + along(cycles)
}

fn up(cycles: u64) -> f64 {
    TOP + SIDE - along(cycles)
}

fn line(from: (f64, f64), to: (f64, f64), colour: &str) -> Line {
    Line::new()
        .set("x1", from.0)
        .set("y1", from.1)
        .set("x2", to.0)
        .set("y2", to.1)
        .set("stroke", colour)
}

fn text(words: &str, x: f64, y: f64, anchor: &str) -> Text {
    Text::new(words).set("x", x).set("y", y).set("text-anchor", anchor)
}
