//! Who sends to whom, over the whole plan.

use super::plot::{Axis, Plot};
use crate::core::cost::all_links;
use crate::core::ipu::{Bytes, Ipu, Target, Tile};
use crate::core::study::Selection;
use crate::core::words;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::{Colour, Subject};
use crate::present::explain::Jump;
use itertools::Itertools;
use kurbo::Rect;
use std::ops::Range;

const MOST_GROUPS: usize = 46;
/// How much wider than tall the chart may be.
const WIDEST: f64 = 2.2;

pub fn draw(builder: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let theme = builder.theme;
    let study = subject.whole;
    let program = &study.program;
    let tiles = program.target.tiles;
    let groups = Blocks::of(program.target);
    let per_group = groups.tiles_each;
    let total = study.cost.exchanged().short();
    let crossing = if program.target.has_several_ipus() {
        format!(", {} between IPUs", study.cost.exchanged_between_ipus().short())
    } else {
        String::new()
    };
    let blocks =
        if per_group > 1 { format!(", by blocks of {per_group} tiles") } else { String::new() };
    let remarks = [
        format!("{total} in all steps{crossing}{blocks}"),
        format!("{total}{crossing}{blocks}"),
        format!("{total}{crossing}"),
        total,
    ];
    builder.heading(&mut area, "Traffic", &remarks);
    let pairs = study.traffic_matrix(|| all_links(program, |tile| groups.number_of(tile)));
    let Some((least, most)) = pairs.iter().map(|pair| pair.bytes).minmax().into_option() else {
        return builder.notice(area, "Nothing is exchanged.");
    };
    let shade = |fraction: f64| theme.heat(theme.exchange, fraction.max(f64::EPSILON));
    let key = if least == most {
        Key::Swatch(shade(1.0), most.short())
    } else {
        Key::ramp(least.short(), shade, format!("{}, logarithmic", most.short()))
    };
    let mut keys = vec![key];
    if program.target.has_several_ipus() {
        keys.push(Key::Outline(theme.ink, "within an IPU".into()));
    }
    builder.legend_below(&mut area, &keys);
    builder.label(
        area.cut_top(TextSize::HEADING),
        &["sending tile"],
        builder.quiet(TextSize::SMALL),
    );
    let area = area.with_width(area.width().min(WIDEST * area.height()));
    let axis = Axis::counting(tiles);
    let Some(plot) = Plot::draw(builder, area, "receiving tile", axis.clone(), axis) else {
        return;
    };

    let selected = subject.study.tiles_of(&subject.focus, subject.step);
    let lit: Vec<_> = selected.iter().map(|&tile| groups.number_of(tile)).dedup().collect();
    let mut cells = Vec::new();
    for pair in pairs {
        let senders = groups.tiles(pair.from);
        let receivers = groups.tiles(pair.to);
        let cell = block(&plot, &senders, &receivers);
        let colour = shade(log_fraction(pair.bytes, least, most));
        let is_lit = lit.is_empty() || lit.contains(&pair.from) || lit.contains(&pair.to);
        let gap = if cell.height() > Space::MEDIUM { Weight::THIN } else { 0.0 };
        cells.push((
            cell.shrunk(gap),
            if is_lit { colour } else { theme.dimmed(colour) },
            pair.bytes,
        ));
        let tip = format!("{} from {} to {}", pair.bytes, name(&senders), name(&receivers));
        builder.hit(cell, tip, Some(Jump::select(Selection::Tile(Tile::new(senders.start)))));
    }
    builder.fill_all(cells.iter().map(|&(rect, colour, _)| (rect, colour)));
    for (rect, colour, bytes) in cells {
        label(builder, rect, colour, bytes);
    }
    if program.target.has_several_ipus() {
        for own in program.target.each_ipu().map(|ipu| program.target.tiles_of(ipu)) {
            builder.boxed(block(&plot, &own, &own), 0.0, None, theme.ink.stroke(Weight::THIN));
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

fn label(builder: &mut SceneBuilder, cell: Rect, colour: Colour, bytes: Bytes) {
    if cell.height() >= Space::LARGE {
        let style = builder.style(TextSize::SMALL).centred().coloured(colour.ink());
        builder.label(cell.shrunk(Space::HAIR), &[bytes.short()], style);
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

fn name(tiles: &Range<usize>) -> String {
    format!("{} {}", if tiles.len() == 1 { "tile" } else { "tiles" }, words::range(tiles))
}
