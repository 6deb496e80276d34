//! Who sends to whom, over the whole plan.

use super::plot::{Axis, Plot};
use crate::cost::links;
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::draw::sizes::{Space, TextSize, Weight};
use crate::draw::{Colour, Subject};
use crate::explain::Jump;
use crate::ipu::{Bytes, Tile};
use crate::study::Selection;
use crate::words;
use itertools::Itertools;
use kurbo::Rect;
use std::ops::Range;

const MOST_GROUPS: usize = 46;
/// How much wider than tall the chart may be.
const WIDEST: f64 = 2.2;

pub fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let theme = sheet.theme;
    let study = subject.study;
    let program = &study.program;
    let tiles = program.target.tiles;
    let per_group = tiles.div_ceil(MOST_GROUPS);
    let total = study.cost.exchanged().short();
    let blocks =
        if per_group > 1 { format!(", by blocks of {per_group} tiles") } else { String::new() };
    let remarks = [format!("{total} in all steps{blocks}"), format!("{total}{blocks}"), total];
    sheet.heading(&mut area, "Traffic", &remarks);
    let pairs = study
        .traffic_matrix(|| links(program, program.all_steps(), |tile| tile.index() / per_group));
    let Some((least, most)) = pairs.iter().map(|pair| pair.bytes).minmax().into_option() else {
        return sheet.notice(area, "Nothing is exchanged.");
    };
    let shade = |fraction: f64| theme.heat(theme.exchange, fraction.max(f64::EPSILON));
    let key = if least == most {
        Key::Swatch(shade(1.0), most.short())
    } else {
        Key::ramp(least.short(), shade, format!("{}, logarithmic", most.short()))
    };
    sheet.legend_below(&mut area, &[key]);
    sheet.label(area.cut_top(TextSize::HEADING), &["sending tile"], sheet.quiet(TextSize::SMALL));
    let area = area.with_width(area.width().min(WIDEST * area.height()));
    let axis = Axis::counting(tiles);
    let Some(plot) = Plot::draw(sheet, area, "receiving tile", axis.clone(), axis) else { return };

    let group = |number: usize| number * per_group..((number + 1) * per_group).min(tiles);
    let selected = study.tiles_of(&subject.focus, subject.step);
    let lit: Vec<_> = selected.iter().map(|tile| tile.index() / per_group).dedup().collect();
    let mut cells = Vec::new();
    for pair in pairs {
        let senders = group(pair.from);
        let receivers = group(pair.to);
        let row = plot.row(senders.start as f64 - 0.5..senders.end as f64 - 0.5);
        let cell = row.intersect(plot.column(receivers.clone()));
        let colour = shade(log_fraction(pair.bytes, least, most));
        let is_lit = lit.is_empty() || lit.contains(&pair.from) || lit.contains(&pair.to);
        let gap = if cell.height() > Space::MEDIUM { Weight::THIN } else { 0.0 };
        cells.push((
            cell.shrunk(gap),
            if is_lit { colour } else { theme.dimmed(colour) },
            pair.bytes,
        ));
        let tip = format!("{} from {} to {}", pair.bytes, name(&senders), name(&receivers));
        sheet.hit(cell, tip, Some(Jump::select(Selection::Tile(Tile::new(senders.start)))));
    }
    sheet.fill_all(cells.iter().map(|&(rect, colour, _)| (rect, colour)));
    for (rect, colour, bytes) in cells {
        label(sheet, rect, colour, bytes);
    }
}

fn label(sheet: &mut SceneBuilder, cell: Rect, colour: Colour, bytes: Bytes) {
    if cell.height() >= Space::LARGE {
        let style = sheet.style(TextSize::SMALL).centred().coloured(colour.ink());
        sheet.label(cell.shrunk(Space::HAIR), &[bytes.short()], style);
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
