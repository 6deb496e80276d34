//! Arrows between cards, where they are few enough to follow and pass over nothing.

use super::CardLayout;
use super::writes::Copied;
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::chip::grid::TileGrid;
use crate::present::draw::chip::status::Status;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::{Shape, Subject};
use itertools::Itertools;
use kurbo::{BezPath, Point, Rect, Vec2};

/// More arrows than this are a tangle. The colours of the cells then say who sent them.
const MOST_ARROWS: usize = 6;

/// In a grid of cards, arcs for the selection's messages, or for all if they are few.
pub fn draw_arrows(
    builder: &mut SceneBuilder,
    subject: &Subject,
    status: &Status,
    grid: &TileGrid,
    layout: &CardLayout,
) -> Option<Key> {
    let routes = status.routes.as_ref()?;
    let selected = routes.selected(subject);
    let pairs = selected.as_deref().unwrap_or(&routes.pairs);
    if pairs.is_empty() || pairs.len() > MOST_ARROWS || grid.is_one_row() {
        return None;
    }
    for pair in pairs {
        let from = layout.card(grid, Tile::new(pair.from));
        let to = layout.card(grid, Tile::new(pair.to));
        let start = edge_towards(from, to.center());
        let end = edge_towards(to, from.center());
        builder.extend(builder.arrow_shapes(start, end, builder.theme.exchange, Weight::BOLD));
    }
    Some(Key::Line(builder.theme.exchange, "message".into()))
}

/// The point just inside a card's edge, on the way from its centre to another point.
fn edge_towards(card: Rect, other: Point) -> Point {
    let way = other - card.center();
    let half = card.shrunk(Space::TIGHT).size() / 2.0;
    let reach = (half.width / way.x.abs()).min(half.height / way.y.abs());
    card.center() + way * reach.min(1.0)
}

/// Down from a sender's card, and then across to where its message lands.
struct Elbow {
    step: StepNumber,
    sender: Tile,
    start: Point,
    end: Point,
}

/// In one row of cards, the messages of every step, if all can pass beneath the cards between.
/// Those of other steps are faint, so that the whole plan shows from the start.
pub fn draw_elbows(
    builder: &mut SceneBuilder,
    subject: &Subject,
    grid: &TileGrid,
    layout: &CardLayout,
    copies: &[Copied],
) {
    let sent = copies.iter().filter(|copy| copy.from.tile != copy.to.tile);
    let firsts = sent.unique_by(|copy| (copy.step, copy.from.tile, copy.to.tile));
    let elbows: Option<Vec<_>> = firsts.map(|copy| Elbow::of(grid, layout, copy)).collect();
    let Some(elbows) = elbows else { return };
    if elbows.len() <= MOST_ARROWS && elbows.iter().map(|elbow| elbow.sender).all_unique() {
        for elbow in &elbows {
            elbow.draw(builder, subject.step);
            // Words on a line that several messages share would be true of only one.
            if elbows.iter().filter(|other| other.end.y == elbow.end.y).count() == 1 {
                elbow.name(builder, subject.step);
            }
        }
    }
}

impl Elbow {
    fn of(grid: &TileGrid, layout: &CardLayout, copy: &Copied) -> Option<Self> {
        let from = layout.card(grid, copy.from.tile);
        let to = layout.card(grid, copy.to.tile);
        let y = layout.rect(copy.to)?.center().y;
        let ends = [copy.from.tile, copy.to.tile].map(Tile::index);
        let passed = (ends[0].min(ends[1])..=ends[0].max(ends[1])).map(Tile::new);
        let mut passed = passed.filter(|&tile| tile != copy.to.tile);
        let is_clear = passed.all(|tile| layout.card(grid, tile).y1 + Space::SMALL < y);
        is_clear.then(|| Self {
            step: copy.step,
            sender: copy.from.tile,
            start: Point::new(from.center().x, from.y1),
            end: Point::new(if to.x0 < from.x0 { to.x1 } else { to.x0 }, y),
        })
    }

    fn draw(&self, builder: &mut SceneBuilder, now: StepNumber) {
        let Self { step, start, end, .. } = *self;
        let theme = builder.theme;
        let is_now = step == now;
        let colour = if is_now { theme.exchange } else { theme.line };
        let corner = Point::new(start.x, end.y);
        let radius = (end.y - start.y).min(Space::SECTION);
        let onward = (end.x - start.x).signum();
        let mut path = BezPath::new();
        path.move_to(start);
        path.line_to(corner - Vec2::new(0.0, radius));
        path.quad_to(corner, corner + Vec2::new(onward * radius, 0.0));
        path.line_to(end - Vec2::new(onward * Space::TIGHT, 0.0));
        builder.path(path, colour.stroke(if is_now { Weight::HALO } else { Weight::MEDIUM }));
        builder.push(Shape::arrowhead(corner, end, Space::SMALL + Space::HAIR, colour));
    }

    fn name(&self, builder: &mut SceneBuilder, now: StepNumber) {
        let Self { step, sender, start, end } = *self;
        let (words, style) = if step == now {
            (format!("from {sender}"), builder.style(TextSize::LABEL))
        } else {
            (format!("sent in step {step}"), builder.quiet(TextSize::LABEL))
        };
        let style = if end.x < start.x { style } else { style.at_end() };
        let above = Rect::from_points(end, (start.x, end.y - style.line_height() - Space::HAIR));
        builder.label(above.inflate(-Space::MEDIUM, 0.0), &[words], style);
    }
}
