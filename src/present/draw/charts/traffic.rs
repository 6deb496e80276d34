//! Who sends to whom, over the whole plan.

use super::plot::{Plot, PlotAxis};
use crate::core::cost::{PairTraffic, all_links};
use crate::core::ipu::{Bytes, Ipu, Target, Tile};
use crate::core::study::{Focus, Selection};
use crate::present::draw::Subject;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{canvas, column, heading, text};
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::view::{Picture, View};
use crate::present::explain::Jump;
use crate::present::explain::captions::charts as words;
use itertools::Itertools;
use kurbo::Rect;
use std::ops::Range;

const MOST_GROUPS: usize = 46;
/// How much wider than tall the chart may be.
const WIDEST: f64 = 2.2;

pub struct TrafficView;

impl View for TrafficView {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn is_timeless(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let study = subject.whole;
        let theme = subject.medium.theme;
        let blocks = Blocks::of(study.program.target);
        let pairs =
            study.traffic_matrix(|| all_links(&study.program, |tile| blocks.number_of(tile)));
        let Some((least, most)) = pairs.iter().map(|pair| pair.bytes).minmax().into_option() else {
            return Picture::whole(words::traffic(study), column(0.0, []));
        };
        let name = heading(theme, words::TRAFFIC, &words::shading(blocks.tiles_each, least, most));
        let selected = match *subject.focus {
            Focus::Tile(tile) => Some(blocks.number_of(tile)),
            _ => None,
        };
        let matrix = Matrix { blocks, pairs, least, most, selected };
        let chart = canvas(Plot::height, move |builder, room| matrix.draw(builder, room));
        let axis_name = text(words::SENDER, theme.quiet(TextSize::SMALL));
        Picture::whole(words::traffic(study), column(Space::TIGHT, [name, axis_name, chart]))
    }
}

struct Matrix<'a> {
    blocks: Blocks,
    pairs: &'a [PairTraffic],
    least: Bytes,
    most: Bytes,
    /// The block that holds the selected tile.
    selected: Option<usize>,
}

impl Matrix<'_> {
    fn draw(&self, builder: &mut SceneBuilder, room: Rect) {
        let theme = builder.theme;
        let target = self.blocks.target;
        let room = room.with_width(room.width().min(WIDEST * room.height()));
        let axis = PlotAxis::counting(target.tiles);
        let Some(plot) = Plot::draw(builder, room, words::RECEIVER, axis.clone(), axis) else {
            return;
        };
        let mut cells = Vec::new();
        for pair in self.pairs {
            let senders = self.blocks.tiles(pair.from);
            let receivers = self.blocks.tiles(pair.to);
            let cell = block(&plot, &senders, &receivers);
            let is_lit = self.selected.is_none_or(|block| [pair.from, pair.to].contains(&block));
            let paleness = 0.75 * (1.0 - log_fraction(pair.bytes, self.least, self.most));
            // Few shades let a painter fill many cells at once.
            let shade = theme.exchange.mix(theme.paper, (paleness * 24.0).round() / 24.0);
            let gap = if cell.height() > Space::MEDIUM { Weight::THIN } else { 0.0 };
            cells.push((cell.shrunk(gap), if is_lit { shade } else { theme.card }));
            let jump = Jump::select(Selection::Tile(Tile::new(senders.start)));
            builder.hit(cell, words::traffic_tip(pair.bytes, &senders, &receivers), Some(jump));
        }
        builder.fill_all(cells.iter().copied());
        for (pair, (cell, fill)) in self.pairs.iter().zip(cells) {
            let style = theme.text(TextSize::SMALL).centred().coloured(fill.ink());
            builder.label(cell.shrunk(Space::HAIR), &[pair.bytes.short()], style);
        }
        if target.has_several_ipus() {
            for own in target.each_ipu().map(|ipu| target.tiles_of(ipu)) {
                builder.boxed(block(&plot, &own, &own), 0.0, None, theme.ink.stroke(Weight::THIN));
            }
        }
    }
}

fn block(plot: &Plot, senders: &Range<usize>, receivers: &Range<usize>) -> Rect {
    let row = plot.row(senders.start as f64 - 0.5..senders.end as f64 - 0.5);
    row.intersect(plot.column(receivers.clone()))
}

/// Runs of tiles that share a row of the chart. None spans two IPUs.
struct Blocks {
    target: Target,
    tiles_each: usize,
    per_ipu: usize,
}

impl Blocks {
    fn of(target: Target) -> Self {
        let tiles_each = target.tiles_per_ipu().div_ceil(MOST_GROUPS / target.ipus);
        Self { target, tiles_each, per_ipu: target.tiles_per_ipu().div_ceil(tiles_each) }
    }

    fn number_of(&self, tile: Tile) -> usize {
        let within_ipu = tile.index() % self.target.tiles_per_ipu();
        self.target.ipu_of(tile).index() * self.per_ipu + within_ipu / self.tiles_each
    }

    fn tiles(&self, number: usize) -> Range<usize> {
        let of_ipu = self.target.tiles_of(Ipu::new(number / self.per_ipu));
        let first = of_ipu.start + number % self.per_ipu * self.tiles_each;
        first..(first + self.tiles_each).min(of_ipu.end)
    }
}

/// A few heavy pairs would otherwise leave all the rest one pale colour.
fn log_fraction(bytes: Bytes, least: Bytes, most: Bytes) -> f64 {
    if least == most {
        return 1.0;
    }
    let above_least = |bytes: Bytes| libm::log(bytes.0 as f64 / least.0 as f64);
    above_least(bytes) / above_least(most)
}
