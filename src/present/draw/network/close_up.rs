//! A few of the present round's comparisons, beginning with the followed key's: where the two keys
//! come from, which is the larger, and whether they swap.

use super::bars::BarScale;
use super::key_cell::{Emphasis, KeyCell};
use super::row::{ShownRow, key_hit};
use crate::core::wires::{Entrant, Meeting, RoundState};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, StyledText, canvas, column, paragraph};
use crate::present::draw::parts::{Arrow, empty_cell, plain_cell};
use crate::present::draw::sizes::{NARROW, Radius, Space, TextSize, Weight};
use crate::present::draw::{Groups, Hit, Opacity, Panel, Pick, Shape, ViewKind, ViewOption};
use crate::present::explain::BriefNumber;
use crate::present::explain::captions::network::{labels, meeting as words, runs};
use kurbo::{Point, Rect};
use std::rc::Rc;

/// The followed key's pair, and one that contrasts with it.
const MOST_CARDS: usize = 2;
/// The line above the cards, which names their columns.
const HEADS: f64 = 16.0;
/// The heights of one pair's card, with the gap beneath it.
const LOWEST_CARD: f64 = 76.0;
const USUAL_CARD: f64 = 88.0;
const TALLEST_CARD: f64 = 108.0;
const WIDEST: f64 = 860.0;

pub fn close_up<'a>(row: &Rc<ShownRow<'a>>) -> Block<'a> {
    let row = row.clone();
    let medium = row.subject.medium;
    let theme = medium.theme;
    let meetings = Meeting::around(&row.network, row.followed.before, MOST_CARDS);
    let has_rounded = values(&meetings).any(|value| BriefNumber::new(value).is_rounded());
    let remark = words::remark(&row.network, has_rounded) + "    ";
    let mut heading = StyledText::heading(theme, words::NAME, &remark);
    if medium.is_live && row.subject.state.view == ViewKind::Network {
        let link = StyledText::new(runs::NAME, theme.text(TextSize::BODY).coloured(theme.followed));
        heading.push(link.picking(Pick::Option(ViewOption::Panel(Some(Panel::Runs)))));
    }
    let height = Height::between(LOWEST_CARD, MOST_CARDS as f64 * USUAL_CARD).plus(HEADS);
    let draw = move |builder: &mut SceneBuilder, mut room: Rect| {
        room = room.with_width(room.width().min(WIDEST));
        let heads = Line::across(room.cut_top(HEADS));
        let quiet = theme.quiet(TextSize::LABEL).centred();
        builder.label(heads.before, &[words::BEFORE], quiet);
        builder.label(heads.after, &[words::AFTER], quiet);
        let shown = &meetings[..meetings.len().min((room.height() / LOWEST_CARD) as usize)];
        let pitch = (room.height() / shown.len() as f64).min(TALLEST_CARD).floor();
        let scale = BarScale::over(values(shown));
        for (nth, meeting) in shown.iter().enumerate() {
            let rect = room.cut_top(pitch).with_height(pitch - Space::SMALL);
            let is_followed = nth == 0 && row.is_marked();
            Card { row: &row, meeting, scale, is_followed }.draw(builder, rect);
        }
    };
    column(Space::SMALL, [paragraph(heading), canvas(move |_| height, draw)])
}

fn values(meetings: &[Meeting]) -> impl Iterator<Item = f64> {
    let entrants = meetings.iter().flat_map(|meeting| &meeting.entrants);
    entrants.filter_map(|entrant| Some(entrant.key?.value))
}

/// One tile's comparison of one pair.
struct Card<'c, 'a> {
    row: &'c ShownRow<'a>,
    meeting: &'c Meeting<'a>,
    scale: BarScale,
    is_followed: bool,
}

/// One of a card's two lines, from left to right.
#[derive(Clone, Copy)]
struct Line {
    source: Rect,
    before: Rect,
    after: Rect,
    remark: Rect,
}

impl Line {
    fn across(mut room: Rect) -> Self {
        let is_narrow = room.width() < NARROW;
        let source = room.cut_left(sources_width(room.width()) + Space::SMALL);
        room.cut_right(Space::SMALL);
        let remark = room.cut_right(if is_narrow { 0.0 } else { 68.0 });
        let cell = 0.42 * room.width();
        Self { source, before: room.cut_left(cell), after: room.cut_right(cell), remark }
    }
}

/// The room to the left of a card, for the tiles that its keys come from.
fn sources_width(width: f64) -> f64 {
    if width < NARROW { 62.0 } else { 128.0 }
}

impl Card<'_, '_> {
    fn draw(&self, builder: &mut SceneBuilder, room: Rect) {
        let theme = builder.theme;
        let rect = Rect { x0: room.x0 + sources_width(room.width()), ..room };
        let outline = if self.is_followed { theme.followed } else { theme.line };
        builder.boxed(rect.shrunk(Weight::HAIR), Radius::CARD, None, outline.stroke(Weight::THIN));
        builder.add_hit(Hit::new(rect, "").lighting(Groups::tile(self.meeting.tile)));

        let mut inner = rect.inflate(-Space::SMALL, -Space::TIGHT);
        self.draw_title(builder, inner.cut_top((0.28 * inner.height()).max(17.0)));
        let strips = Rect { x0: room.x0, x1: room.x1, ..inner }.rows(2, Space::TIGHT);
        let lines: Vec<_> = strips.into_iter().map(Line::across).collect();
        for (nth, entrant) in self.meeting.entrants.iter().enumerate() {
            self.draw_arrival(builder, entrant, lines[nth]);
            let destination = if self.meeting.swaps() { 1 - nth } else { nth };
            self.draw_outcome(builder, entrant, lines[nth], lines[destination]);
        }
    }

    fn draw_title(&self, builder: &mut SceneBuilder, mut room: Rect) {
        let theme = builder.theme;
        let size = if room.width() < NARROW { TextSize::LABEL } else { TextSize::BODY };
        let colour = if self.is_followed { theme.followed } else { theme.ink };
        let style = theme.text(size).bold().coloured(colour);
        let name = self.meeting.tile.to_string();
        builder.label(room.cut_left(style.width(&name) + Space::MEDIUM), &[&name], style);
        let style = match self.row.network.now.progress {
            RoundState::Comparing => theme.text(size).bold().coloured(theme.legible(theme.compute)),
            _ => theme.quiet(size),
        };
        builder.label(room, &words::verdict(&self.row.network, self.meeting), style);
    }

    fn is_followed(&self, entrant: &Entrant) -> bool {
        self.is_followed && entrant.place == self.row.followed.before
    }

    /// Where a key comes from, and the key itself.
    fn draw_arrival(&self, builder: &mut SceneBuilder, entrant: &Entrant, line: Line) {
        let theme = builder.theme;
        let is_sending = self.row.network.now.progress == RoundState::Exchanging;
        let is_sent = entrant.sender != self.meeting.tile;
        let colour = match (is_sending && is_sent, self.is_followed(entrant)) {
            (true, true) => theme.followed,
            (true, false) => theme.exchange,
            (false, _) => theme.solid,
        };
        let mut room = line.source;
        let way = room.cut_right(0.36 * room.width());
        let style = theme.quiet(TextSize::LABEL).at_end();
        let style =
            if is_sending && is_sent { style.coloured(theme.legible(colour)) } else { style };
        if is_sent {
            builder.label(room, &words::source(entrant.sender), style);
            let y = way.center().y;
            let arrow =
                Arrow::straight((way.x0 + Space::TIGHT, y).into(), (way.x1 - 1.0, y).into());
            builder.extend(arrow.shapes(colour, Weight::MEDIUM));
            builder.add_hit(Hit::new(room, "").lighting(Groups::tile(entrant.sender)));
            if is_sending {
                builder.act(arrow.message(Space::SMALL, colour, 0.05..0.9));
            }
        }
        let cell = self.cell(builder, entrant, line.before, false);
        builder.extend(cell);
    }

    /// The key after the comparison, or until that is known, the empty place that waits for one.
    fn draw_outcome(&self, builder: &mut SceneBuilder, entrant: &Entrant, from: Line, to: Line) {
        let theme = builder.theme;
        let network = &self.row.network;
        let slot = |place| self.meeting.larger.map(|larger| words::slot(larger == place));
        let quiet = theme.quiet(TextSize::LABEL);
        if !network.now.has_compared() || entrant.key.is_none() {
            if let Some(slot) = slot(entrant.place) {
                builder.push(empty_cell(from.after, theme.line));
                builder.label(from.after, &[slot], quiet.centred());
            }
            return;
        }
        let start = Point::new(from.before.x1 + Space::HAIR, from.before.center().y);
        let arrow = Arrow::straight(start, (to.after.x0 - Space::HAIR, to.after.center().y).into());
        let colour = if self.is_followed(entrant) { theme.followed } else { theme.compute };
        builder.extend(arrow.shapes(colour, Weight::MEDIUM));
        builder.push(empty_cell(to.after, theme.line));
        let cell = self.cell(builder, entrant, to.after, entrant.is_dropped);
        if network.now.progress == RoundState::Comparing {
            builder.act(arrow.message(Space::SMALL, colour, 0.0..0.2));
            builder.fade(cell, 0.1..0.25, Opacity::APPEARS);
        } else {
            builder.extend(cell);
        }
        let fate = if entrant.is_dropped { words::DROPPED } else { words::KEPT };
        let remark = network.this_round().is_merge().then_some(fate);
        let room = Rect { x0: to.remark.x0 + Space::SMALL, ..to.remark };
        builder.label(room, remark.as_slice(), quiet);
    }

    fn cell(
        &self,
        builder: &mut SceneBuilder,
        entrant: &Entrant,
        rect: Rect,
        is_faded: bool,
    ) -> Vec<Shape> {
        let theme = builder.theme;
        let Some(key) = entrant.key else {
            builder.push(plain_cell(rect, theme.held));
            builder.label(
                rect,
                &[words::place(entrant.place)],
                theme.text(TextSize::LABEL).centred(),
            );
            return Vec::new();
        };
        builder.add_hit(key_hit(rect, key));
        let emphasis = match is_faded {
            _ if self.is_followed(entrant) => Emphasis::Followed,
            true => Emphasis::Faded,
            false => Emphasis::Plain,
        };
        let tag = (key.word.is_some() || self.meeting.is_tie()).then(|| labels::key_tag(key));
        KeyCell { key, tag, scale: self.scale, emphasis }.shapes(theme, rect)
    }
}
