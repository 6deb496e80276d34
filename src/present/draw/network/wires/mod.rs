//! A small network as a textbook draws it: a straight wire for each key, and an arrow for each
//! comparison. A wire ends where its key is dropped.

mod frame;
mod keys;
mod lines;

use super::row::ShownRow;
use crate::core::index::RoundIndex;
use crate::core::wires::RoundState;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, canvas, column, heading, named};
use crate::present::draw::parts::clock_height;
use crate::present::draw::sizes::{NARROW, Radius, Space};
use crate::present::explain::BriefNumber;
use crate::present::explain::captions::network::labels;
use frame::Wires;
use kurbo::Rect;
use std::rc::Rc;

/// Up to this many wires always have room to show their keys.
const SHORT_ROW: usize = 16;
/// The line above the wires, which names the columns of keys.
const HEADS: f64 = 20.0;
const WIDEST_PITCH: f64 = 40.0;

pub fn wires<'a>(row: &Rc<ShownRow<'a>>) -> Block<'a> {
    let row = row.clone();
    let medium = row.subject.medium;
    let has_rounded = row.values().any(|value| BriefNumber::new(value).is_rounded());
    let remark = labels::how_to_read_wires(has_rounded);
    let name = heading(medium.theme, &labels::name(&row.network), &remark);
    let name = (!medium.omits.legend).then_some(name);

    let is_short = row.network.ranking.n <= SHORT_ROW;
    let count = row.network.ranking.n as f64;
    let (heads, clock) = if row.is_textbook() { (0.0, 0.0) } else { (HEADS, clock_height(medium)) };
    let measure = move |width: f64| {
        let least = match width {
            _ if !is_short => 7.0,
            ..NARROW => 13.0,
            _ => 15.0,
        };
        let best = if width < NARROW || !is_short { 15.0 } else { 26.0 };
        Height::between(least * count, best * count).plus(heads + clock)
    };
    let place = move |builder: &mut SceneBuilder, room: Rect| {
        if room.height() < measure(room.width()).least {
            return;
        }
        let mut room = room.with_height(room.height().min(WIDEST_PITCH * count + heads + clock));
        let clock_row = room.cut_bottom(clock);
        let heads = room.cut_top(heads);
        let wires = Wires::new(&row, room);
        draw(builder, &wires);
        if !row.is_textbook() {
            wires.draw_heads(builder, heads);
            wires.axis.draw_clock(builder, &row, clock_row);
        }
    };
    column(Space::TIGHT, name.into_iter().chain([named("wires", canvas(measure, place))]))
}

fn draw(builder: &mut SceneBuilder, wires: &Wires) {
    let theme = builder.theme;
    let network = &wires.row.network;
    if let Some(hue) = wires.row.hue() {
        let band = wires.axis.over(network.step.alone(), wires.room);
        builder.boxed(band, Radius::CARD, Some(hue.mix(theme.paper, 0.86)), None);
    }
    wires.axis.lead_to_rounds(builder, wires.row, wires.room);
    wires.draw_wires(builder);
    wires.draw_path(builder);
    for index in 0..network.rounds.len() {
        wires.draw_comparisons(builder, RoundIndex(index));
    }
    wires.draw_inputs(builder);
    if network.now.progress != RoundState::Waiting {
        wires.draw_keys(builder);
    }
}
