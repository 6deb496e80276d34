//! The funnel while a step plays: pieces lift out of one matrix, and fold into the next.

use super::moment::Moment;
use super::stages::FunnelPicture;
use crate::core::funnel::Patch;
use crate::core::program::{Fetched, StepReason};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::Weight;
use crate::present::draw::{Opacity, Shape};
use kurbo::{Point, Rect};

/// No more pieces than this move. They are picked evenly.
const MOST_MOVING: usize = 48;
/// Each takes this fraction of the step, and they set off one after another.
const FLIGHT: f64 = 0.55;
const SMALLEST: f64 = 3.0;

pub fn play(sheet: &mut SceneBuilder, picture: &FunnelPicture, moment: &Moment) {
    let is_gathering =
        matches!(moment.reason(), Some(StepReason::Fetch(Fetched::Operands | Fetched::Both)));
    let is_folding = moment.step == moment.made_at();
    if !is_gathering && !is_folding {
        return;
    }
    let before = picture.matrices[moment.place];
    let after = picture.matrices[moment.place + 1];
    let was_gathered = moment.stage().senders().is_some();
    let pieces = &moment.stage().pieces;
    let moving = pieces.len().min(MOST_MOVING);
    for turn in 0..moving {
        let piece = &pieces[scattered(turn, moving, pieces.len())];
        let largest = |patches: &[Patch]| patches.iter().max_by_key(|patch| patch.cells()).cloned();
        let (Some(patch), Some(result)) = (largest(&piece.patches), largest(&piece.results)) else {
            continue;
        };
        let from = before.patch(&patch);
        let to = after.patch(&result);
        let halfway = Point::new(
            picture.between(moment.place).center().x,
            from.center().y.midpoint(to.center().y),
        );
        let start = (1.0 - FLIGHT) * turn as f64 / moving as f64;
        let during = start..start + FLIGHT;
        if is_gathering {
            let lifted = Rect::around(halfway, from.width(), from.height());
            let shapes = tile_of(sheet, moment, &patch, lifted);
            sheet.slide(shapes, from.center() - halfway, during, Opacity::PASSES);
        } else {
            let origin = if was_gathered { halfway } else { from.center() };
            let shapes = tile_of(sheet, moment, &result, to);
            sheet.slide(shapes, origin - to.center(), during, Opacity::PASSES);
        }
    }
}

/// One of `all` for each of `turns` stretches, at a place in it that does not line up with the others.
fn scattered(turn: usize, turns: usize, all: usize) -> usize {
    const GOLDEN: f64 = 0.618_033_988_75;
    let within = (turn as f64 * GOLDEN).fract();
    if turns == all { turn } else { ((turn as f64 + within) * all as f64 / turns as f64) as usize }
}

/// A patch in the colours of its columns, with an edge that lifts it off the matrix.
fn tile_of(sheet: &SceneBuilder, moment: &Moment, patch: &Patch, rect: Rect) -> Vec<Shape> {
    const SLICE: f64 = 16.0;
    let rect = Rect::around(rect.center(), rect.width().max(SMALLEST), rect.height().max(SMALLEST));
    let edge = rect.inflate(Weight::THIN, Weight::THIN);
    let mut shapes = vec![Shape::Rects { rects: vec![edge], fill: sheet.theme.paper }];
    let slices = ((rect.width() / SLICE) as usize).clamp(1, patch.columns.len());
    for (slice, part) in rect.columns(slices, 0.0).into_iter().enumerate() {
        let along = (slice as f64 + 0.5) / slices as f64 * patch.columns.len() as f64;
        let fill = moment.colour(patch.columns.start + along as usize);
        shapes.push(Shape::Rects { rects: vec![part], fill });
    }
    shapes
}
