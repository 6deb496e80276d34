//! Memory stacked by what fills it: every tile at its peak, and the worst tile step by step.

use super::limits;
use super::plot::{Axis, Plot};
use crate::core::cost::{Part, Peak};
use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Tile};
use crate::core::study::Selection;
use crate::core::words::plural;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{NARROW, Space, Weight};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Subject};
use crate::present::explain::{Jump, part_name};
use itertools::Itertools;
use kurbo::Rect;
use std::ops::Range;

const NARROWEST_BAR: f64 = 4.0;
/// From the bottom of a bar. What never changes is lowest, so that the rest can be compared.
const STACK: [Part; 6] = [
    Part::VertexState,
    Part::ExchangeCode,
    Part::Inputs,
    Part::Outputs,
    Part::Partials,
    Part::Received,
];

/// What one tile holds at one step.
struct Bar {
    tile: Tile,
    step: StepNumber,
    /// The tiles or steps that it stands over.
    over: Range<usize>,
    /// From the bottom, without those that are empty.
    parts: Vec<(Part, Bytes)>,
}

impl Bar {
    fn new(subject: &Subject, tile: Tile, step: StepNumber, over: Range<usize>) -> Self {
        let breakdown = subject.whole.footprint.breakdown(tile, step);
        let in_order =
            STACK.iter().flat_map(|part| breakdown.into_iter().find(|own| own.0 == *part));
        Self { tile, step, over, parts: in_order.filter(|&(_, bytes)| bytes > Bytes(0)).collect() }
    }

    fn tip(&self) -> String {
        let total: Bytes = self.parts.iter().map(|&(_, bytes)| bytes).sum();
        let amount = |&(part, bytes): &(Part, Bytes)| {
            let mark = if part.is_estimate() { "≈" } else { "" };
            format!("; {mark}{} {}", bytes.short(), part_name(part))
        };
        let parts = self.parts.iter().rev().map(amount).join("");
        format!("{} at step {}: ≈{total}{parts}", self.tile, self.step)
    }
}

pub fn draw(builder: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let footprint = &subject.whole.footprint;
    let worst = subject.whole.footprint.worst;
    let is_within_reach = limits::are_within_reach(footprint, worst.bytes);
    let is_stacked = area.width() < NARROW || area.height() > 0.7 * area.width();
    let most_bars = (area.width() / NARROWEST_BAR / if is_stacked { 1.0 } else { 2.0 }) as usize;
    let by_tile = peak_bars(subject, most_bars.max(1));
    let steps = StepNumber::each(StepNumber::START..subject.whole.last_step() + 1);
    let by_step: Vec<_> =
        steps.map(|step| Bar::new(subject, worst.tile, step, step.0..step.0 + 1)).collect();

    let held = |part: &Part| {
        by_tile.iter().chain(&by_step).flat_map(|bar| &bar.parts).any(|own| own.0 == *part)
    };
    let key = |part: Part| Key::Swatch(colour(builder.theme, part), part_name(part).into());
    let mut keys: Vec<_> = STACK.into_iter().rev().filter(held).map(key).collect();
    if is_within_reach {
        keys.extend(limits::keys(builder.theme, footprint));
    } else {
        keys.extend(limits::remarks(footprint, worst.bytes));
    }
    builder.legend_below(&mut area, &keys);

    let places = if is_stacked {
        area.rows(2, Space::SMALL)
    } else {
        area.columns(2, Space::SECTION + Space::SMALL)
    };
    let top = if is_within_reach {
        worst.bytes.max(footprint.target.chip.tile_memory())
    } else {
        worst.bytes
    };
    let up = Axis::up_to(1.04 * top.0 as f64, |bytes| Bytes(bytes as u64).short());
    let chart = Chart { subject, up, is_within_reach };
    chart.draw_by_tile(builder, places[0], &by_tile);
    chart.draw_by_step(builder, places[1], &by_step);
}

/// Where tiles share a bar, it is that of the fullest.
fn peak_bars(subject: &Subject, most: usize) -> Vec<Bar> {
    let peaks = &subject.whole.footprint.peaks;
    let bar = |group: &[Peak]| {
        let fullest = group.iter().rev().max_by_key(|peak| peak.bytes)?;
        let first = group[0].tile.index();
        Some(Bar::new(subject, fullest.tile, fullest.step, first..first + group.len()))
    };
    peaks.chunks(peaks.len().div_ceil(most)).filter_map(bar).collect()
}

fn colour(theme: Theme, part: Part) -> Colour {
    let colours = theme.memory_parts;
    match part {
        Part::Inputs => colours.inputs,
        Part::Partials => colours.partials,
        Part::Received => colours.received,
        Part::Outputs => colours.outputs,
        Part::VertexState => colours.overhead,
        Part::ExchangeCode => colours.overhead.mix(theme.paper, 0.5),
    }
}

/// What the two charts share.
struct Chart<'a> {
    subject: &'a Subject<'a>,
    up: Axis,
    is_within_reach: bool,
}

impl Chart<'_> {
    fn draw_by_tile(&self, builder: &mut SceneBuilder, mut area: Rect, bars: &[Bar]) {
        let remarks = match bars.first().map_or(1, |bar| bar.over.len()) {
            1 => vec!["each at its own peak".to_owned()],
            tiles => vec![
                format!("at their peaks; a bar is the fullest of {}", plural(tiles, "tile")),
                format!("the fullest of each {tiles}"),
            ],
        };
        builder.heading(&mut area, "Memory by tile", &remarks);
        let selected = self.subject.study.tiles_of(&self.subject.focus, self.subject.step);
        let is_lit = |bar: &Bar| {
            selected.is_empty() || selected.iter().any(|tile| bar.over.contains(&tile.index()))
        };
        self.draw_bars(builder, area, "tile", bars, is_lit);
    }

    fn draw_by_step(&self, builder: &mut SceneBuilder, mut area: Rect, bars: &[Bar]) {
        let Peak { tile, step, bytes } = self.subject.whole.footprint.worst;
        let peak = format!("peaks at ≈{}", bytes.short());
        let remarks = [format!("{peak} at step {step}"), peak];
        builder.heading(&mut area, &format!("The fullest, {tile}"), &remarks);
        let Some(plot) = self.draw_bars(builder, area, "step", bars, |_| true) else { return };
        if builder.is_live {
            let now = plot.column(self.subject.whole_step.0..self.subject.whole_step.0 + 1);
            let width = now.width().max(Space::TIGHT);
            builder.fill(
                Rect::around((now.center().x, now.y1 + Weight::BOLD), width, 3.0),
                builder.theme.ink,
            );
        }
    }

    fn draw_bars(
        &self,
        builder: &mut SceneBuilder,
        area: Rect,
        name: &str,
        bars: &[Bar],
        is_lit: impl Fn(&Bar) -> bool,
    ) -> Option<Plot> {
        let theme = builder.theme;
        let across = Axis::counting(bars.last()?.over.end);
        let plot = Plot::draw(builder, area, name, across, self.up.clone())?;
        if self.is_within_reach {
            limits::draw_bands(builder, &plot, &self.subject.whole.footprint);
        }
        let mut rects = Vec::new();
        for bar in bars {
            let column = plot.column(bar.over.clone());
            // Thin bars touch on whole pixels, as a gap or a seam would look like a stripe.
            let sides = if column.width() >= Space::MEDIUM {
                column.inflate(-0.12 * column.width(), 0.0)
            } else {
                column.round()
            };
            let mut floor = Bytes(0);
            for &(part, bytes) in &bar.parts {
                let row = plot.row(floor.0 as f64..(floor + bytes).0 as f64);
                let fill = if is_lit(bar) {
                    colour(theme, part)
                } else {
                    theme.dimmed(colour(theme, part))
                };
                rects.push((Rect { y0: row.y0, y1: row.y1, ..sides }, fill));
                floor += bytes;
            }
            builder.hit(column, bar.tip(), Some(Jump::to(bar.step, Selection::Tile(bar.tile))));
        }
        builder.fill_all(rects);
        if self.is_within_reach {
            limits::draw_line(builder, &plot, &self.subject.whole.footprint);
        }
        Some(plot)
    }
}
