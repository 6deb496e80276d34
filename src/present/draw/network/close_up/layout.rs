//! Where the close-up's columns and rows lie.
//!
//! ```text
//! place  sender   left     exchange    paired   compare   compared  tile   place  fate
//!    12 [tile 3  [ key ]] ----------- [[ key ] ---\ /--- [ key ]   tile 6]  12
//!    13 [        [ key ]] ---.   .--- [[ key ] ---/ \--- [ key ]         ]  44    ×
//! ```

use crate::core::index::Place;
use crate::core::words::count;
use crate::present::draw::TextStyle;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::network::model::{Excerpt, Network};
use crate::present::draw::sizes::Space;
use kurbo::Rect;
use std::collections::BTreeMap;

const TALLEST_ROW: f64 = 34.0;
/// Fewer wires are shown rather than have rows lower than this.
pub const LEAST_ROW: f64 = 21.0;
/// The room for a count of the places that are left out.
pub const GAP: f64 = 15.0;
/// The room between two cards, or two pairs.
pub const BETWEEN: f64 = 5.0;

const LEAST_EXCHANGE: f64 = 46.0;
const LEAST_COMPARE: f64 = 38.0;
/// Three columns of keys are shown if each can be this wide.
const LEAST_KEY: f64 = 84.0;
const FATE: f64 = 14.0;

/// Upright strips, from left to right. Those of a step that there is no room for have no width.
pub struct Columns {
    pub first_place: Rect,
    pub sender: Rect,
    pub left: Rect,
    pub exchange: Rect,
    pub paired: Rect,
    pub compare: Rect,
    pub compared: Rect,
    pub tile: Rect,
    pub last_place: Rect,
    pub fate: Rect,
    pub shows_exchange: bool,
    pub shows_compare: bool,
}

/// The widths that do not depend on the keys.
pub struct Measures {
    place: f64,
    tile: f64,
    shows_exchange: bool,
    shows_compare: bool,
}

impl Measures {
    /// A narrow picture shows only the half of the round that the step belongs to.
    pub fn of(network: &Network, style: TextStyle, width: f64) -> Self {
        let last_tile = network.study.routine.target.tiles - 1;
        let mut measures = Self {
            place: style.width(&count(network.ranking.n)).max(style.width("place")) + Space::TIGHT,
            tile: style.width(&format!("tile {last_tile}")) + Space::MEDIUM,
            shows_exchange: true,
            shows_compare: true,
        };
        if measures.room_for_key(width) < LEAST_KEY {
            measures.shows_compare = network.now.has_compared();
            measures.shows_exchange = !measures.shows_compare;
        }
        measures
    }

    fn key_columns(&self) -> f64 {
        if self.shows_exchange && self.shows_compare { 3.0 } else { 2.0 }
    }

    fn labels(&self) -> f64 {
        let sender = if self.shows_exchange { self.tile } else { Space::TIGHT };
        2.0 * self.place + sender + self.tile + FATE
    }

    fn least_exchange(&self) -> f64 {
        if self.shows_exchange { LEAST_EXCHANGE } else { 0.0 }
    }

    fn least_compare(&self) -> f64 {
        if self.shows_compare { LEAST_COMPARE } else { 0.0 }
    }

    pub fn room_for_key(&self, width: f64) -> f64 {
        let room = width - self.labels() - self.least_exchange() - self.least_compare();
        (room / self.key_columns()).max(0.0)
    }

    /// Whatever the keys leave goes to the lines between them.
    pub fn columns(&self, mut area: Rect, key: f64) -> Columns {
        let Self { shows_exchange, shows_compare, .. } = *self;
        let for_lines = area.width() - self.labels() - self.key_columns() * key;
        let stretch = for_lines / (self.least_exchange() + self.least_compare());
        let only_if = |is_shown: bool, width: f64| if is_shown { width } else { 0.0 };
        Columns {
            first_place: area.cut_left(self.place),
            sender: area.cut_left(if shows_exchange { self.tile } else { Space::TIGHT }),
            left: area.cut_left(only_if(shows_exchange, key)),
            exchange: area.cut_left(stretch * self.least_exchange()),
            paired: area.cut_left(key),
            compare: area.cut_left(stretch * self.least_compare()),
            compared: area.cut_left(only_if(shows_compare, key)),
            tile: area.cut_left(self.tile),
            last_place: area.cut_left(self.place),
            fate: area,
            shows_exchange,
            shows_compare,
        }
    }
}

/// The middle of each place's row, in order of place and in order of meeting.
pub struct Rows {
    pub pitch: f64,
    pub by_place: BTreeMap<Place, f64>,
    pub by_meeting: BTreeMap<Place, f64>,
}

impl Rows {
    pub fn pitch_for(wires: usize, height: f64) -> f64 {
        let spacing = (wires / 2) as f64 * BETWEEN;
        ((height - spacing.max(GAP)) / wires as f64).clamp(0.0, TALLEST_ROW)
    }

    pub fn of(excerpt: &Excerpt, area: Rect) -> Self {
        let mut by_place = Vec::new();
        for (at, wire) in excerpt.wires.iter().enumerate() {
            let follows_gap = at > 0 && excerpt.wires[at - 1].place + 1 != wire.place;
            by_place
                .push(Row { place: wire.place, space_above: if follows_gap { GAP } else { 0.0 } });
        }
        let mut by_meeting = Vec::new();
        for meeting in &excerpt.meetings {
            for (at, place) in meeting.places().into_iter().enumerate() {
                let opens_next = at == 0 && !by_meeting.is_empty();
                by_meeting.push(Row { place, space_above: if opens_next { BETWEEN } else { 0.0 } });
            }
        }
        let spacing = total_space(&by_place).max(total_space(&by_meeting));
        let wires = excerpt.wires.len() as f64;
        let pitch = ((area.height() - spacing) / wires).clamp(0.0, TALLEST_ROW);
        let middle = area.y0 + (pitch * wires + spacing) / 2.0;
        Self {
            pitch,
            by_place: stacked(&by_place, pitch, middle),
            by_meeting: stacked(&by_meeting, pitch, middle),
        }
    }
}

struct Row {
    place: Place,
    space_above: f64,
}

fn total_space(rows: &[Row]) -> f64 {
    rows.iter().map(|row| row.space_above).sum()
}

fn stacked(rows: &[Row], pitch: f64, middle: f64) -> BTreeMap<Place, f64> {
    let mut top = middle - (pitch * rows.len() as f64 + total_space(rows)) / 2.0;
    let mut middles = BTreeMap::new();
    for row in rows {
        top += row.space_above;
        middles.insert(row.place, top + pitch / 2.0);
        top += pitch;
    }
    middles
}
