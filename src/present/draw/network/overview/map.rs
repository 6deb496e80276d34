//! Columns too fine for wires: each place in the colour of its key, or of its tile if there are no values.

use super::plot::{Column, Plot};
use crate::core::index::Place;
use crate::core::program::Discard;
use crate::core::sim::Moment;
use crate::core::study::Sampling;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::network::badge::answer_for;
use crate::present::draw::network::marks::cross;
use crate::present::draw::network::model::{KeyScale, Network};
use crate::present::draw::sizes::Weight;
use crate::present::draw::theme::{Theme, key_ramp};
use crate::present::draw::{Colour, Shape};
use kurbo::Rect;

const MOST_LINES: usize = 200;
/// Cells this large are set apart by lines.
const LEAST_RULED: f64 = 5.0;
/// How far what is still to come has faded into the paper.
const FADING: f64 = 0.62;

/// How many places a column shows, if any shows only a sample.
pub fn sampled_lines(plot: &Plot) -> Option<usize> {
    let is_sampled = |column: &Column| column.places().len() > MOST_LINES;
    plot.visible().iter().any(is_sampled).then_some(MOST_LINES)
}

pub fn draw(builder: &mut SceneBuilder, network: &Network, plot: &Plot) {
    let visible = plot.visible();
    let columns = &visible[..visible.partition_point(|column| !column.is_wired)];
    // The columns between two discards share their places, and so make one image.
    let blocks: Vec<_> = columns.chunk_by(|one, next| one.live == next.live).collect();
    if network.study.awaits_values {
        // The tiles' colours would flash up for a moment at each edit.
        let rects = columns.iter().map(|column| snapped(column.rect)).collect();
        builder.push(Shape::Rects { rects, fill: key_ramp(0.5).mix(builder.theme.paper, 0.3) });
    } else {
        let samplings: Vec<_> = blocks.iter().map(|block| sampling(block)).collect();
        for (block, colours) in blocks.iter().zip(colours(builder.theme, network, samplings)) {
            image(builder, block, &colours);
        }
    }
    for column in columns {
        if !network.has_reached(column.moment) {
            let theme = builder.theme;
            let veil = if network.hides_outcome { theme.card } else { theme.paper.faded(FADING) };
            builder.fill(snapped(column.rect), veil);
        }
        mark_discards(builder, network, column);
    }
    for block in blocks {
        rule(builder, network, block);
    }
    offer_keys(builder, network, plot);
}

fn sampling(block: &[Column]) -> Sampling {
    Sampling {
        moments: block.iter().map(|column| column.moment).collect(),
        places: KeyScale::spread(block[0].places(), MOST_LINES),
    }
}

/// For each sampling, the colours of its first column and then of each other.
fn colours(theme: Theme, network: &Network, samplings: Vec<Sampling>) -> Vec<Vec<Colour>> {
    let Some(keys) = network.keys else {
        return samplings.iter().map(|sampling| tile_colours(theme, network, sampling)).collect();
    };
    let scale_of = |sampling: &Sampling| KeyScale::at(network, keys, sampling.moments[0]);
    let scales: Vec<_> = samplings.iter().map(scale_of).collect();
    let shade = |(scale, sampled): (&KeyScale, &Vec<f64>)| {
        sampled.iter().map(|&key| key_ramp(scale.fraction(key))).collect()
    };
    scales.iter().zip(keys.sampled(samplings).iter()).map(shade).collect()
}

fn tile_colours(theme: Theme, network: &Network, sampling: &Sampling) -> Vec<Colour> {
    // Few shades keep an exported map small.
    const SHADES: f64 = 31.0;
    let last_tile = (network.study.routine.target.tiles - 1).max(1) as f64;
    let mut colours = Vec::new();
    for &moment in &sampling.moments {
        for &place in &sampling.places {
            let fraction = network.tile(moment, place).index() as f64 / last_tile;
            colours.push(theme.tile_ramp((fraction * SHADES).round() / SHADES));
        }
    }
    colours
}

fn image(builder: &mut SceneBuilder, block: &[Column], by_column: &[Colour]) {
    let lines = by_column.len() / block.len();
    let places = block[0].places();
    // An image's columns are all of one width, which those of a small network are not.
    let is_alike =
        |one: &Column, next: &Column| (one.rect.width() - next.rect.width()).abs() < 0.01;
    let mut first = 0;
    for alike in block.chunk_by(is_alike) {
        let columns = first..first + alike.len();
        let line = |line| columns.clone().map(move |column| by_column[column * lines + line]);
        let samples = (0..lines).flat_map(line).collect();
        let rect = Rect { x1: alike[alike.len() - 1].rect.x1, ..alike[0].band(&places) };
        builder.push(Shape::Raster { rect: snapped(rect), columns: alike.len(), samples });
        first = columns.end;
    }
}

/// With its sides on whole pixels, so that no seam shows between neighbours.
fn snapped(rect: Rect) -> Rect {
    Rect { x0: rect.x0.round(), x1: rect.x1.round(), ..rect }
}

/// Washes out the places that a round discards, where they are large enough to see.
fn mark_discards(builder: &mut SceneBuilder, network: &Network, column: &Column) {
    const LEAST_HEIGHT: f64 = 3.0;
    let Moment::After(round) = column.moment else { return };
    let visible = column.places();
    let mut stretches = Vec::new();
    match network.round(round).discard {
        Discard::UpperHalves { keep } if keep as f64 * column.pitch >= LEAST_HEIGHT => {
            let first_block = visible.start - visible.start % (2 * keep);
            for start in (first_block + keep..visible.end).step_by(2 * keep) {
                stretches.push(start..(start + keep).min(column.live));
            }
        }
        Discard::Stretch { start, len } if len as f64 * column.pitch >= LEAST_HEIGHT => {
            stretches.push(start..start + len);
        }
        _ => {}
    }
    let theme = builder.theme;
    let mark = if network.has_reached(column.moment) { theme.muted } else { theme.sync };
    for stretch in stretches {
        let band = snapped(column.band(&stretch));
        builder.fill(band, theme.paper.faded(0.8));
        let side = (band.size().min_side() - 3.0).min(7.0);
        if side >= LEAST_HEIGHT {
            builder.push(cross(band.center(), side, mark));
        }
    }
}

/// Lines of paper after each merge, and between cells that are large enough.
fn rule(builder: &mut SceneBuilder, network: &Network, block: &[Column]) {
    let first = &block[0];
    let whole = first.rect.union(block[block.len() - 1].rect);
    let upright = |x: f64, width| Rect::at(x.round() - width, whole.y0, width, whole.height());
    let mut rects = Vec::new();
    if block[block.len() - 1].is_merge(network) {
        rects.push(upright(whole.x1, Weight::THIN));
    }
    if first.pitch >= LEAST_RULED && first.rect.width() >= LEAST_RULED {
        rects.extend(block.iter().map(|column| upright(column.rect.x1, Weight::THIN)));
        for place in first.places().skip(1) {
            let y = first.band(&(place..place + 1)).y0;
            rects.push(Rect::around((whole.center().x, y), whole.width(), Weight::HAIR));
        }
    }
    builder.push(Shape::Rects { rects, fill: builder.theme.paper });
}

/// The keys of the present column can be pointed at, if they are few enough.
fn offer_keys(builder: &mut SceneBuilder, network: &Network, plot: &Plot) {
    const MOST_OFFERED: usize = 64;
    let Some(keys) = network.keys else { return };
    let round = network.now.round;
    let column = if network.now.has_compared() { plot.of_round(round) } else { plot.before(round) };
    if column.is_wired || column.places().len() > MOST_OFFERED {
        return;
    }
    let places: Vec<_> = column.places().map(Place).collect();
    for (place, element) in places.iter().zip(keys.elements_at(column.moment, &places)) {
        answer_for(builder, network, column.band(&(place.0..place.0 + 1)), element);
    }
}
