//! Where each round and each place lies on the screen.
//!
//! Every column has a scale of its own, so that its keys fill the height however few are left.

use super::zones::Zones;
use crate::core::index::{Place, RoundIndex};
use crate::core::program::Discard;
use crate::core::sim::Moment;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::network::model::{Followed, Network};
use crate::present::draw::{Pane, PaneId};
use kurbo::{Point, Rect};
use std::ops::Range;

/// A network of up to this many wires gives each round the width that its comparators need.
pub const MOST_WHOLE_WIRES: usize = 32;

/// A column's width and a place's height at full zoom.
const CLOSEST_COLUMN: f64 = 230.0;
const CLOSEST_PLACE: f64 = 26.0;
/// The least room in which wires are drawn.
const LEAST_WIRED_PLACE: f64 = 10.0;
const LEAST_WIRED_COLUMN: f64 = 20.0;
const LEAST_LANE: f64 = 2.5;

pub struct Plot {
    pub pane: Pane,
    /// The input, each round, and the result if the last round discards.
    pub columns: Vec<Column>,
    /// The followed key, in the present round.
    pub aim: Point,
}

pub struct Column {
    pub moment: Moment,
    pub live: usize,
    /// As high as the pane.
    pub rect: Rect,
    /// The height of a place.
    pub pitch: f64,
    /// Whether it is drawn as wires, rather than as part of the map.
    pub is_wired: bool,
    /// The top of place 0, which may be far out of view.
    top: f64,
    zones: Zones,
}

impl Plot {
    pub fn new(builder: &SceneBuilder, network: &Network, followed: &Followed, area: Rect) -> Self {
        let moments = moments(network);
        let zones = Zones::of_all(builder, network, &moments, area.width());
        let edges = edges(network, &zones);
        let now = network.now.round.0 + 1;
        let live = network.this_round().pairing.live as f64;
        let aim = Point::new(
            edges[now].midpoint(edges[now + 1]),
            (followed.place(network).0 as f64 + 0.5) / live,
        );
        // Full zoom suits the present round, however many keys that has.
        let most_zoom = (
            CLOSEST_COLUMN * moments.len() as f64 / area.width(),
            CLOSEST_PLACE * live / area.height(),
        );
        let pane = builder.following(builder.pane(PaneId::Network, area, most_zoom), aim);

        let x = pane.x_scale(1.0);
        let mut columns = Vec::new();
        for (at, moment) in moments.into_iter().enumerate() {
            let rect = Rect { x0: x(edges[at]), x1: x(edges[at + 1]), ..area };
            columns.push(Column::new(network, moment, zones[at], rect, pane.view()));
        }
        // Between two discards, all columns are drawn alike.
        for alike in columns.chunk_by_mut(|one, next| one.live == next.live) {
            let is_wired = alike.iter().all(Column::has_room_for_wires);
            for column in alike {
                column.is_wired = is_wired;
            }
        }
        // Wires that gave way to a map again would be hard to follow, and a result alone is no diagram.
        if let Some(last_map) = columns.iter().rposition(|column| !column.is_wired) {
            let is_all_map = last_map >= network.rounds.len();
            let end = if is_all_map { columns.len() } else { last_map };
            for column in &mut columns[..end] {
                column.is_wired = false;
            }
        }
        Self { pane, columns, aim: pane.content_to_screen() * aim }
    }

    pub fn visible(&self) -> &[Column] {
        let Rect { x0, x1, .. } = self.pane.rect;
        let first = self.columns.partition_point(|column| column.rect.x1 <= x0);
        let end = self.columns.partition_point(|column| column.rect.x0 < x1);
        &self.columns[first..end.max(first)]
    }

    pub fn of_round(&self, round: RoundIndex) -> &Column {
        &self.columns[round.0 + 1]
    }

    /// The column that a round, or the result, takes its keys from.
    pub fn before(&self, round: RoundIndex) -> &Column {
        &self.columns[round.0]
    }

    pub fn result(&self) -> Option<&Column> {
        self.columns.last().filter(|column| matches!(column.moment, Moment::Before(_)))
    }
}

fn moments(network: &Network) -> Vec<Moment> {
    let rounds = network.rounds.len();
    let mut moments = vec![Moment::Before(RoundIndex(0))];
    moments.extend((0..rounds).map(|round| Moment::After(RoundIndex(round))));
    if network.rounds[rounds - 1].discard != Discard::Nothing {
        moments.push(Moment::Before(RoundIndex(rounds)));
    }
    moments
}

/// The sides of the columns, as fractions of the whole width.
fn edges(network: &Network, columns: &[Zones]) -> Vec<f64> {
    let is_small = network.ranking.n <= MOST_WHOLE_WIRES;
    let mut edges = vec![0.0];
    let mut total = 0.0;
    for zones in columns {
        total += if is_small { zones.units() } else { 1.0 };
        edges.push(total);
    }
    edges.into_iter().map(|edge| edge / total).collect()
}

impl Column {
    fn new(network: &Network, moment: Moment, zones: Zones, rect: Rect, view: Rect) -> Self {
        let live = network.live(moment);
        let height = rect.height().max(1.0);
        // A column with few keys is magnified less, or the view could fall between two of its wires.
        let closest = (height / (CLOSEST_PLACE * live as f64)).min(1.0);
        let shown = view.height().max(closest);
        let hidden_above = (view.center().y - shown / 2.0).min(1.0 - shown).max(0.0);
        Self {
            moment,
            live,
            rect,
            pitch: height / shown / live as f64,
            is_wired: false,
            top: rect.y0 - hidden_above * height / shown,
            zones,
        }
    }

    fn has_room_for_wires(&self) -> bool {
        let is_round = matches!(self.moment, Moment::After(_));
        let is_wide = self.rect.width() >= LEAST_WIRED_COLUMN || !self.holds_keys();
        let has_lanes = is_wide && self.lane_width() >= LEAST_LANE;
        self.pitch >= LEAST_WIRED_PLACE && (has_lanes || !is_round)
    }

    /// The places that are in view.
    pub fn places(&self) -> Range<usize> {
        let first = ((self.rect.y0 - self.top) / self.pitch) as usize;
        let end = ((self.rect.y1 - self.top) / self.pitch).ceil() as usize;
        first.min(self.live - 1)..end.clamp(first.min(self.live - 1) + 1, self.live)
    }

    /// The middle of a place. One that is far out of view is brought nearer, for the painters' sake.
    pub fn y(&self, place: Place) -> f64 {
        self.within_reach(self.top + (place.0 as f64 + 0.5) * self.pitch)
    }

    pub fn band(&self, places: &Range<usize>) -> Rect {
        let y = |place: usize| self.within_reach(self.top + place as f64 * self.pitch);
        Rect::at(self.rect.x0, y(places.start), self.rect.width(), y(places.end) - y(places.start))
    }

    fn within_reach(&self, y: f64) -> f64 {
        const REACH: f64 = 2000.0;
        y.clamp(self.rect.y0 - REACH, self.rect.y1 + REACH)
    }

    fn unit(&self) -> f64 {
        self.rect.width() / self.zones.units()
    }

    pub fn lane_width(&self) -> f64 {
        self.unit() * self.zones.comparators / self.zones.lanes.max(1) as f64
    }

    pub fn is_merge(&self, network: &Network) -> bool {
        matches!(self.moment, Moment::After(round) if network.round(round).is_merge())
    }

    pub fn holds_keys(&self) -> bool {
        self.zones.holds_keys
    }

    pub fn has_stubs(&self) -> bool {
        self.is_wired && self.zones.has_stubs
    }

    /// Where the wires have reached their tiles and their heights, and the comparators begin.
    pub fn lead_end(&self) -> f64 {
        self.rect.x0 + self.zones.lead * self.unit()
    }

    /// The lane of the comparator whose first place this is.
    pub fn lane(&self, first: Place, distance: usize) -> f64 {
        let lane = first.0 % distance % self.zones.lanes.max(1);
        self.lead_end() + (lane as f64 + 0.5) * self.lane_width()
    }

    /// The room after the comparators, where keys rest.
    pub fn key_zone(&self) -> Rect {
        Rect { x0: self.rect.x1 - self.zones.tail * self.unit(), ..self.rect }
    }

    /// Where the key at a place is drawn.
    pub fn rest(&self, place: Place) -> Point {
        let zone = if self.is_wired { self.key_zone() } else { self.rect };
        Point::new(zone.center().x, self.y(place))
    }
}
