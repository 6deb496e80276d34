//! A few tiles as cards, each with the keys that it holds, in the pairs that it compares.

use super::row::{ShownRow, key_hit};
use super::tiles;
use crate::core::index::{Place, RoundIndex};
use crate::core::ipu::Tile;
use crate::core::sim::Moment;
use crate::core::wires::{RoundState, RowRound};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, Layout, heading};
use crate::present::draw::parts::{Arrow, Lettering, TileCard};
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::tiles::titled;
use crate::present::draw::{Colour, Opacity, Shape};
use crate::present::explain::BriefNumber;
use crate::present::explain::captions::{cards, network::meeting as words};
use kurbo::Rect;
use std::rc::Rc;

const MOST_TILES: usize = 16;
/// The room for the sign between the keys of a pair.
const SIGN: f64 = 22.0;
const LOWEST_LINE: f64 = 18.0;
const USUAL_LINE: f64 = 36.0;
const TALLEST_LINE: f64 = 64.0;
/// From this height, a key that has just arrived says where it is from.
const NOTED_FROM: f64 = 48.0;
const WIDEST_CARD: f64 = 300.0;

/// Cards where they can be read, and otherwise the map.
pub fn cards_or_map<'a>(row: &Rc<ShownRow<'a>>) -> Block<'a> {
    let network = &row.network;
    let target = network.study.routine.target;
    let map = titled(tiles::map(row));
    if target.tiles > MOST_TILES || !row.has_few_wires() || network.keys.is_none() {
        return map;
    }
    let has_rounded = row.values().any(|value| BriefNumber::new(value).is_rounded());
    let remark = words::cards_remark(network, has_rounded);
    let title = heading(row.subject.medium.theme, &target.size_in_words(), &remark);
    let rounds = network.rounds.iter().map(|round| Seat::in_round(round, target.tiles));
    let seats = rounds.chain([Seat::at_start(row)]).flatten();
    let lines = seats.map(|seat| seat.line + 1).max().unwrap_or(1);
    Box::new(Cards { row: row.clone(), lines, title, map })
}

/// Where in a card a key is drawn. Each line has room for a pair.
#[derive(Clone, Copy, Default)]
struct Seat {
    tile: Tile,
    line: usize,
    is_second: bool,
}

impl Seat {
    /// A seat for each place. Keys that have no partner come after a tile's pairs.
    fn in_round(round: &RowRound, tiles: usize) -> Vec<Self> {
        let pairs = (0..round.pairing.comparisons()).map(|nth| round.pair(nth));
        let places = (0..round.pairing.live).map(Place);
        let idle = places.filter(|&place| round.pair_of(place).is_none());
        let in_order = pairs.flat_map(|pair| [pair.first, pair.second]).chain(idle);
        Self::dealt(in_order.map(|place| (place, round.tile(place))).collect(), tiles)
    }

    /// A seat for each place of the input.
    fn at_start(row: &ShownRow) -> Vec<Self> {
        let network = &row.network;
        let places = (0..network.ranking.n).map(|place| (Place(place), network.home(Place(place))));
        Self::dealt(places.collect(), network.study.routine.target.tiles)
    }

    fn dealt(places: Vec<(Place, Tile)>, tiles: usize) -> Vec<Self> {
        let mut seats = vec![Self::default(); places.len()];
        let mut taken = vec![0; tiles];
        for (Place(place), tile) in places {
            let nth = &mut taken[tile.index()];
            seats[place] = Self { tile, line: *nth / 2, is_second: *nth % 2 == 1 };
            *nth += 1;
        }
        seats
    }
}

struct Cards<'a> {
    row: Rc<ShownRow<'a>>,
    /// The most lines that a card needs at any step, so that the cards stay put.
    lines: usize,
    title: Block<'a>,
    /// It is drawn if there is no room for the cards.
    map: Block<'a>,
}

impl Cards<'_> {
    fn tiles(&self) -> usize {
        self.row.network.study.routine.target.tiles
    }

    /// The columns and the rows of cards.
    fn grid(&self, width: f64) -> (usize, usize) {
        let cell = Lettering::width_for(self.row.subject.medium.theme, self.row.values());
        let narrowest = (2.0 * (cell + TileCard::padding(WIDEST_CARD)) + SIGN).max(130.0);
        let most = ((width + Space::SECTION) / (narrowest + Space::SECTION)) as usize;
        let squarest = (self.tiles() as f64).sqrt().ceil() as usize;
        let columns = squarest.min(most).max(1);
        (columns, self.tiles().div_ceil(columns))
    }

    fn height(&self, width: f64, line: f64) -> f64 {
        let (_, rows) = self.grid(width);
        let card = TileCard::frame_height(WIDEST_CARD) + self.lines as f64 * line + Space::SECTION;
        self.title.measure(width).least + Space::SMALL + rows as f64 * card - Space::SECTION
    }
}

impl Layout for Cards<'_> {
    fn measure(&self, width: f64) -> Height {
        let least = self.height(width, LOWEST_LINE).min(self.map.measure(width).least.max(280.0));
        Height::between(least, self.height(width, USUAL_LINE))
    }

    fn place(&self, builder: &mut SceneBuilder, room: Rect) {
        let width = room.width();
        if room.height() < self.height(width, LOWEST_LINE) {
            return self.map.place(builder, room);
        }
        let mut room = room.with_height(room.height().min(self.height(width, TALLEST_LINE)));
        self.title.place(builder, room.cut_top(self.title.measure(width).least + Space::SMALL));
        let (columns, rows) = self.grid(width);
        let room = room.with_width(width.min(columns as f64 * (WIDEST_CARD + Space::SECTION)));
        let strips = room.rows(rows, Space::SECTION).into_iter();
        let cards = strips.flat_map(|strip| strip.columns(columns, Space::SECTION));
        let table =
            Table { row: &self.row, cards: cards.take(self.tiles()).collect(), lines: self.lines };
        table.draw_cards(builder);
        table.draw_keys(builder);
    }
}

/// The cards, once they have their places.
struct Table<'t, 'a> {
    row: &'t ShownRow<'a>,
    cards: Vec<Rect>,
    lines: usize,
}

impl Table<'_, '_> {
    fn line(&self, seat: Seat) -> Rect {
        TileCard::inside(self.cards[seat.tile.index()]).rows(self.lines, Space::TIGHT)[seat.line]
    }

    fn cell(&self, seat: Seat) -> Rect {
        self.line(seat).columns(2, SIGN)[usize::from(seat.is_second)]
    }

    fn draw_cards(&self, builder: &mut SceneBuilder) {
        let theme = builder.theme;
        let network = &self.row.network;
        let target = network.study.routine.target;
        for (tile, &card) in target.each_tile().zip(&self.cards) {
            let activity = network.study.cost.step(network.step).zip(self.row.hue());
            let activity =
                activity.map(|(cost, hue)| match words::tile_activity(network, cost, tile) {
                    Some(doing) => (doing, hue),
                    None => (cards::WAITS, theme.muted),
                });
            TileCard { target, tile, activity }.draw(builder, &self.row.subject.focus, card);
        }
    }

    /// The seat that each place of the present round had before its exchange.
    fn seats_before(&self) -> Vec<Seat> {
        let network = &self.row.network;
        let Some(previous) = network.rounds[..network.now.round.0].last() else {
            return Seat::at_start(self.row);
        };
        let seats = Seat::in_round(previous, self.cards.len());
        (0..previous.survivors()).map(|place| seats[previous.discard.before(place)]).collect()
    }

    fn draw_keys(&self, builder: &mut SceneBuilder) {
        let network = &self.row.network;
        let Some(keys) = network.keys else { return };
        let index = network.now.round;
        let round = network.this_round();
        let progress = network.now.progress;
        let before = self.seats_before();
        let seats = match progress {
            RoundState::Waiting => before.clone(),
            _ => Seat::in_round(round, self.cards.len()),
        };
        let lettering =
            Lettering::fit(self.row.subject.medium, self.row.values(), self.cell(seats[0]).size());
        for place in (0..seats.len()).map(Place) {
            let Some(key) = network.key_at(Moment::Before(index), place) else { continue };
            let after = if network.now.has_compared() { keys.across(index, place) } else { place };
            let from =
                if progress == RoundState::Exchanging { before[place.0] } else { seats[place.0] };
            let to = seats[after.0];
            let is_dropped = network.now.has_compared() && round.survivor(after).is_none();
            if is_dropped && progress == RoundState::Finished {
                continue;
            }
            let fill = self.fill(self.row.is_followed(key), from.tile != to.tile, to.tile);
            let rect = self.cell(to);
            builder.add_hit(key_hit(rect, key));
            let mut cell = lettering.cell(rect, fill, Some(key.value));
            if from.tile != to.tile && rect.height() >= NOTED_FROM {
                let style = builder.theme.text(TextSize::SMALL).centred().coloured(fill.ink());
                let forms = words::source(from.tile);
                let at = (rect.center().x, rect.y1 - 0.7 * style.size);
                cell.extend(
                    style
                        .first_fitting(rect.width(), &forms)
                        .map(|note| Shape::text(at, note, style)),
                );
            }
            let way = Arrow::arc(self.cell(from).center(), rect.center());
            if matches!(progress, RoundState::Waiting | RoundState::Finished) {
                builder.extend(cell);
            } else {
                let opacity = Opacity { before: 1.0, after: if is_dropped { 0.3 } else { 1.0 } };
                builder.act(way.carrying(cell, 0.05..0.7, opacity));
            }
        }
        self.draw_signs(builder, index, &seats);
    }

    fn fill(&self, is_followed: bool, is_sent: bool, tile: Tile) -> Colour {
        let theme = self.row.subject.medium.theme;
        match is_sent {
            _ if is_followed => theme.followed,
            true => theme.exchange.mix(theme.paper, 0.45),
            false => theme.tile_tint(tile, self.cards.len()),
        }
    }

    fn draw_signs(&self, builder: &mut SceneBuilder, index: RoundIndex, seats: &[Seat]) {
        let network = &self.row.network;
        if matches!(network.now.progress, RoundState::Waiting | RoundState::Finished) {
            return;
        }
        let round = network.this_round();
        let theme = builder.theme;
        let style = theme.text(TextSize::HEADING).bold().centred().coloured(theme.compute);
        for pair in (0..round.pairing.comparisons()).map(|nth| round.pair(nth)) {
            let value = |place| network.key_at(Moment::After(index), place).map(|key| key.value);
            let room = Rect::around(self.line(seats[pair.first.0]).center(), SIGN, SIGN);
            match value(pair.first).zip(value(pair.second)).filter(|_| network.now.has_compared()) {
                Some((first, second)) => builder.label(room, &[words::sign(first, second)], style),
                None => {
                    builder.label(room, &[words::VERSUS], theme.quiet(TextSize::LABEL).centred())
                }
            };
        }
    }
}
