//! A network too large for wires: the size of the key at each place after each round.

use super::Network;
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::draw::theme::{key_ramp, tile_colour};
use crate::draw::{Colour, Shape};
use crate::index::BatchRow;
use crate::layout::even_cut;
use crate::sim::Journey;
use kurbo::{Point, Rect};

const MOST_SAMPLES: usize = 200;

pub fn draw(sheet: &mut SceneBuilder, network: &Network, followed: Option<&Journey>) -> Vec<Key> {
    let (theme, study, (columns, places)) = (sheet.theme, network.subject.study, network.visible());
    let (x, y, tiles) = (network.x(), network.y(), study.program.target.tiles);
    let lines = places.len().min(MOST_SAMPLES);
    // Evenly spaced samples would beat against the network's own periods, and show patterns that are not there.
    let place_of = |line: usize| {
        let [first, end] = [line, line + 1].map(|line| even_cut(places.len(), line, lines));
        places.start + first + even_cut(end - first, line * line * 7919 % 1009, 1009)
    };
    let samples: Vec<_> = match study.key_ranks(
        BatchRow(network.row),
        columns.clone(),
        (0..lines).map(place_of).collect(),
    ) {
        Some(ranks) => {
            let shades: Vec<_> =
                (0..=u8::MAX).map(|rank| key_ramp(f64::from(rank) / 255.0)).collect();
            ranks
                .iter()
                .map(|rank| rank.map_or(Colour::default(), |rank| shades[usize::from(rank)]))
                .collect()
        }
        None => {
            let each = (0..lines)
                .map(place_of)
                .flat_map(|place| columns.clone().map(move |column| (column, place)));
            let colour = |(column, place)| {
                (place < network.live(column))
                    .then(|| tile_colour(network.tile(column, place), tiles))
            };
            each.map(|at| colour(at).unwrap_or_default()).collect()
        }
    };
    let (left, top) = (x(columns.start as f64), y(places.start as f64));
    let rect = Rect::at(left, top, x(columns.end as f64) - left, y(places.end as f64) - top);
    sheet.push(Shape::Raster { rect, columns: columns.len(), samples });

    let (view, now) = (network.pane.rect, x(network.done() as f64 + 1.0));
    if network.done() > 0 {
        sheet.fill(Rect::at(now, view.y0, view.x1 - now, view.height()), theme.paper.faded(0.55));
    }
    sheet.fill(Rect::at(now - 1.0, view.y0, 2.0, view.height()), theme.ink);
    if let Some(journey) = followed {
        let stops =
            [journey.element].into_iter().chain(journey.places.iter().map(|&(_, after)| after));
        let points: Vec<_> = stops
            .enumerate()
            .map(|(column, place)| {
                Point::new(x(column as f64 + 0.5), y(place.0 as f64 + 0.5).clamp(-1e5, 1e5))
            })
            .collect();
        sheet.line(&points, theme.paper.stroke(4.5));
        sheet.line(&points, theme.ink.stroke(2.0));
        points.last().into_iter().for_each(|&end| sheet.ring(Rect::around(end, 6.0, 6.0)));
    }
    let colours = if network.history.is_some() {
        Key::ramp("smallest key", key_ramp, "largest")
    } else {
        Key::tiles(tiles)
    };
    let sampled =
        if places.len() > lines { format!("{lines} places are sampled; ") } else { String::new() };
    vec![
        colours,
        Key::Line(theme.ink, "now".into()),
        Key::Remark(format!("{sampled}survivors close up; zoom in for comparators")),
    ]
}
