//! Memory stacked by what fills it: every tile at its peak, and the fullest tile step by step.

use super::limits;
use super::plot::{Plot, PlotAxis};
use crate::core::cost::{Footprint, MemoryUse, Peak};
use crate::core::index::StepNumber;
use crate::core::ipu::{Bytes, Tile};
use crate::core::study::{Focus, Selection};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, canvas, column, heading};
use crate::present::draw::parts::legend;
use crate::present::draw::sizes::Space;
use crate::present::draw::theme::Theme;
use crate::present::draw::view::{self, Picture, View};
use crate::present::draw::{Colour, Panel, Subject};
use crate::present::explain::captions::charts as words;
use crate::present::explain::{Jump, part_name};
use kurbo::Rect;
use std::ops::Range;

const MOST_BARS: usize = 192;
/// From the bottom of a bar. What never changes is lowest, so that the rest can be compared.
const STACK: [MemoryUse; 6] = [
    MemoryUse::VertexState,
    MemoryUse::ExchangeCode,
    MemoryUse::Inputs,
    MemoryUse::Outputs,
    MemoryUse::Partials,
    MemoryUse::Received,
];

pub struct MemoryView;

impl View for MemoryView {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let details = vec![
            view::PicturePart::new(Panel::Chip, by_tile(subject)),
            view::PicturePart::new(Panel::CloseUp, by_step(subject)),
        ];
        Picture { caption: words::memory(&subject.whole.footprint), overview: None, details }
    }
}

/// What one tile holds at one step.
struct Bar {
    tile: Tile,
    step: StepNumber,
    /// The tiles or steps that it stands over.
    over: Range<usize>,
    /// From the bottom, without those that are empty.
    parts: Vec<(MemoryUse, Bytes)>,
}

impl Bar {
    fn new(footprint: &Footprint, tile: Tile, step: StepNumber, over: Range<usize>) -> Self {
        let breakdown = footprint.breakdown(tile, step);
        let in_order =
            STACK.iter().flat_map(|part| breakdown.into_iter().find(|own| own.0 == *part));
        Self { tile, step, over, parts: in_order.filter(|&(_, bytes)| bytes > Bytes(0)).collect() }
    }
}

/// Where tiles share a bar, it is that of the fullest.
fn by_tile<'a>(subject: &Subject<'a>) -> Block<'a> {
    let footprint = &subject.whole.footprint;
    let each = footprint.peaks.len().div_ceil(MOST_BARS);
    let bar = |group: &[Peak]| {
        let fullest = group.iter().rev().max_by_key(|peak| peak.bytes)?;
        let first = group[0].tile.index();
        Some(Bar::new(footprint, fullest.tile, fullest.step, first..first + group.len()))
    };
    let bars = footprint.peaks.chunks(each).filter_map(bar).collect();
    let marked = match *subject.focus {
        Focus::Tile(tile) => Some(tile.index()),
        _ => None,
    };
    let name = heading(subject.medium.theme, words::EVERY_TILE, &words::at_their_peaks(each));
    chart(subject, name, words::TILE, bars, marked)
}

/// Where steps share a bar, it is that of the peak if that is among them, and else of the first.
fn by_step<'a>(subject: &Subject<'a>) -> Block<'a> {
    let footprint = &subject.whole.footprint;
    let Peak { tile, step: peak, .. } = footprint.worst;
    let steps = subject.whole.last_step().0 + 1;
    let each = steps.div_ceil(MOST_BARS);
    let bar = |first: usize| {
        let over = first..(first + each).min(steps);
        let step = if over.contains(&peak.0) { peak } else { StepNumber(first) };
        Bar::new(footprint, tile, step, over)
    };
    let name = heading(subject.medium.theme, &words::fullest(tile), &words::step_by_step(each));
    let marked = subject.medium.is_live.then_some(subject.whole_step.0);
    chart(subject, name, words::STEP, (0..steps).step_by(each).map(bar).collect(), marked)
}

/// `marked` is the tile or the step to underline.
fn chart<'a>(
    subject: &Subject<'a>,
    name: Block<'a>,
    across: &'static str,
    bars: Vec<Bar>,
    marked: Option<usize>,
) -> Block<'a> {
    let footprint = &subject.whole.footprint;
    let theme = subject.medium.theme;
    let is_held =
        |part: &MemoryUse| bars.iter().flat_map(|bar| &bar.parts).any(|own| own.0 == *part);
    let key = |part: MemoryUse| (colour(theme, part), part_name(part).to_owned());
    let mut keys: Vec<_> = STACK.into_iter().rev().filter(is_held).map(key).collect();
    let mut top = footprint.worst.bytes;
    let shows_limits = limits::are_within_reach(footprint, top);
    if shows_limits {
        keys.extend(limits::keys(theme, footprint));
        top = top.max(footprint.available());
    }
    let draw = move |builder: &mut SceneBuilder, room: Rect| {
        let things = PlotAxis::counting(bars.last().map_or(1, |bar| bar.over.end));
        let up = PlotAxis::up_to(1.04 * top.0 as f64, |bytes| Bytes(bytes as u64).short());
        let Some(plot) = Plot::draw(builder, room, across, things, up) else { return };
        draw_bars(builder, &plot, &bars);
        if shows_limits {
            limits::draw(builder, &plot, footprint);
        }
        if let Some(marked) = marked {
            let own = plot.column(marked..marked + 1);
            let width = own.width().max(Space::TIGHT);
            builder.fill(
                Rect::around((own.center().x, own.y1 + Space::HAIR), width, 3.0),
                theme.followed,
            );
        }
    };
    column(Space::TIGHT, [name, canvas(Plot::height, draw), legend(subject.medium, keys)])
}

fn draw_bars(builder: &mut SceneBuilder, plot: &Plot, bars: &[Bar]) {
    let mut rects = Vec::new();
    for bar in bars {
        let column = plot.column(bar.over.clone());
        // Thin bars touch on whole pixels, as a gap or a seam would look like a stripe.
        let is_thin = column.width() < Space::MEDIUM;
        let sides =
            if is_thin { column.round() } else { column.inflate(-0.12 * column.width(), 0.0) };
        let mut floor = Bytes(0);
        for &(part, bytes) in &bar.parts {
            let row = plot.row(floor.0 as f64..(floor + bytes).0 as f64);
            rects.push((Rect { y0: row.y0, y1: row.y1, ..sides }, colour(builder.theme, part)));
            floor += bytes;
        }
        let tip = words::memory_tip(bar.tile, bar.step, &bar.parts);
        builder.hit(column, tip, Some(Jump::to(bar.step, Selection::Tile(bar.tile))));
    }
    builder.fill_all(rects);
}

/// Data is grey, but for what an exchange has brought and what tiles have computed.
fn colour(theme: Theme, part: MemoryUse) -> Colour {
    match part {
        MemoryUse::VertexState => theme.ink.mix(theme.solid, 0.25),
        MemoryUse::ExchangeCode => theme.muted.mix(theme.solid, 0.3),
        MemoryUse::Inputs => theme.held,
        MemoryUse::Outputs => theme.compute,
        MemoryUse::Partials => theme.compute.mix(theme.paper, 0.45),
        MemoryUse::Received => theme.exchange.mix(theme.paper, 0.35),
    }
}
