//! A few wires of the present round: keys leave their tiles, meet their partners, and swap.

mod ground;
mod keys;
mod layout;

use super::badge::{Badges, Tag};
use super::model::{Excerpt, Followed, Network, story};
use crate::core::index::Place;
use crate::core::words::{count, plural};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize};
use kurbo::{Point, Rect, Size};
use layout::{Columns, LEAST_ROW, Measures, Rows};

const HEADS_HEIGHT: f64 = 17.0;
const FEWEST_WIRES: usize = 4;
/// How much of its row's height a key takes.
const KEY_FRACTION: f64 = 0.82;
const WIDEST_KEY: f64 = 150.0;
/// The least width of a key, where there is room.
const SLOT: f64 = 88.0;

struct CloseUp<'a> {
    network: &'a Network<'a>,
    followed: &'a Followed,
    excerpt: Excerpt,
    columns: Columns,
    rows: Rows,
    /// The size of a key.
    slot: Size,
}

pub fn draw(builder: &mut SceneBuilder, network: &Network, followed: &Followed, mut area: Rect) {
    let mut heading_line = area.cut_top(SceneBuilder::CAPTION_HEIGHT);
    tell(builder, network, followed, &mut area);
    let heads = area.cut_top(HEADS_HEIGHT);

    let mut most = Excerpt::MOST_WIRES;
    while most > FEWEST_WIRES && Rows::pitch_for(most, area.height()) < LEAST_ROW {
        most /= 2;
    }
    let excerpt = Excerpt::around(network, followed.before, most);
    builder.heading(&mut heading_line, "Close-up", &remarks(network, followed, &excerpt));

    let rows = Rows::of(&excerpt, area);
    let measures = Measures::of(network, builder.quiet(TextSize::SMALL), area.width());
    let width = measures.room_for_key(area.width()).min(WIDEST_KEY);
    let room = Size::new(width, KEY_FRACTION * rows.pitch);
    let elements: Vec<_> = excerpt.wires.iter().filter_map(|wire| wire.before).collect();
    let tags = [Tag::Beside, Tag::Below, Tag::Brief];
    let fit = |keys| {
        Badges::fit(builder, network, followed, keys, &elements, room, &tags)
            .widened(width.min(SLOT))
    };
    let badges = network.keys.map(fit);
    let slot = badges.map_or(Size::new(width.min(SLOT), room.height), |badges| badges.size);
    let columns = measures.columns(area, slot.width);

    let close_up = CloseUp { network, followed, excerpt, columns, rows, slot };
    close_up.heads(builder, heads, badges.map_or(Tag::Absent, |badges| badges.tag));
    close_up.ground(builder);
    match network.keys.zip(badges) {
        Some((keys, badges)) => close_up.keys(builder, keys, badges),
        None => close_up.unknown_keys(builder),
    }
}

fn remarks(network: &Network, followed: &Followed, excerpt: &Excerpt) -> Vec<String> {
    let pass = if network.this_round().is_second_pass() { " (second pass)" } else { "" };
    let round = format!("round {}{pass}", network.now.round + 1);
    let subject = match followed.journey {
        Some(_) => format!("{} in {round}", followed.name(network)),
        None => round,
    };
    let live = network.this_round().pairing.live;
    let wires = if excerpt.wires.len() == live {
        format!("all {}", plural(live, "wire"))
    } else {
        format!("{} of {} wires", excerpt.wires.len(), count(live))
    };
    let apart = count(network.this_round().pairing.distance);
    vec![
        format!("{subject}: {wires}, paired {apart} apart"),
        format!("{subject}: {wires}"),
        subject,
    ]
}

/// As many whole sentences as fit, in room that is the same at every step.
fn tell(builder: &mut SceneBuilder, network: &Network, followed: &Followed, area: &mut Rect) {
    const TWO_LINES_FROM: f64 = 560.0;
    let is_wide = area.width() >= TWO_LINES_FROM;
    let style = builder.style(if is_wide { TextSize::BODY } else { TextSize::LABEL });
    let lines = if is_wide { 2 } else { 3 };
    let mut room = area.cut_top(lines as f64 * style.line_height());
    area.cut_top(Space::TIGHT);

    let mut sentences = story(network, followed);
    let whole = sentences.join(" ");
    while sentences.len() > 1
        && style.wrapped(room.width(), &sentences.join(" "), lines + 1).len() > lines
    {
        sentences.pop();
    }
    let told = sentences.join(" ");
    if told.len() < whole.len() {
        builder.hit(room, whole, None);
    }
    builder.paragraph(&mut room, &told, style, lines);
}

impl CloseUp<'_> {
    /// A key as the last round left it.
    fn left(&self, place: Place) -> Point {
        Point::new(self.columns.left.center().x, self.rows.by_place[&place])
    }

    /// A key beside its partner.
    fn paired(&self, place: Place) -> Point {
        Point::new(self.columns.paired.center().x, self.rows.by_meeting[&place])
    }

    fn compared(&self, place: Place) -> Point {
        Point::new(self.columns.compared.center().x, self.rows.by_meeting[&place])
    }
}
