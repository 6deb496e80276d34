//! A few keys on a few tiles, before the step and after it, with a line for the way that each took.

use super::held::{HeldKey, HeldKeys, Slot};
use super::{common_keys, key_token};
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::chip::cards::{HEADER, PADDING, draw_frame};
use crate::present::draw::chip::grid::{FEW_TILES, TileGrid};
use crate::present::draw::chip::status::Status;
use crate::present::draw::chip::token::{self, Lettering};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::tile_layout::RowLengths;
use crate::present::draw::{Opacity, Shape, Subject};
use kurbo::{BezPath, Point, Rect, Size, Vec2};

const NARROWEST_CELL: f64 = 15.0;
const NARROWEST_CARD: f64 = 66.0;
const WIDEST_CELL: f64 = 96.0;
const TALLEST_CELL: f64 = 68.0;
const SHORTEST_CARD: f64 = 150.0;
const TALLEST_CARD: f64 = 480.0;
/// More lines than this cannot be followed by eye.
const MOST_KEYS: usize = 32;

pub struct Ladder {
    /// From one cell to the next, and the height of a cell.
    pitch: Size,
    height: f64,
    /// The room for the name of each row.
    label: f64,
}

#[derive(Clone, Copy)]
enum Row {
    Before,
    After,
}

impl Ladder {
    /// Nothing unless this is a network whose keys fit side by side.
    pub fn fit(subject: &Subject, area: Rect) -> Option<Self> {
        let routine = &subject.study.routine;
        let tiles = routine.target.tiles;
        if !routine.is_ranking() || tiles > FEW_TILES || routine.inputs[0].elements() > MOST_KEYS {
            return None;
        }
        let shards = routine
            .variables
            .iter()
            .flat_map(|variable| routine.target.each_tile().map(|tile| variable.shard(tile).len()));
        let longest = shards.max().unwrap_or(0).max(1);
        let slot = TileGrid::new(routine.target, RowLengths::one_row(routine.target), area)
            .slot(Tile::new(0));
        let width = ((slot.width() - 2.0 * PADDING) / longest as f64).min(WIDEST_CELL);
        if width < NARROWEST_CELL || slot.width() < NARROWEST_CARD || slot.height() < SHORTEST_CARD
        {
            return None;
        }
        let height = slot.height().min(TALLEST_CARD);
        let pitch = Size::new(width, (height * 0.17).min(1.8 * width).min(TALLEST_CELL));
        Some(Self { pitch, height, label: (height * 0.08).clamp(Space::LARGE, 30.0) })
    }

    pub fn draw(
        &self,
        builder: &mut SceneBuilder,
        subject: &Subject,
        status: &Status,
        grid: &TileGrid,
    ) -> Vec<Key> {
        let before = HeldKeys::of(subject, subject.step.previous(), |_| MOST_KEYS);
        let after = HeldKeys::of(subject, subject.step, |_| MOST_KEYS);
        let is_start = subject.step == StepNumber::START;
        for &tile in &grid.visible {
            let card = self.card(grid, tile);
            let top_row = HEADER + self.label + self.pitch.height + 2.0 * PADDING + Space::TIGHT;
            let is_empty =
                before.keys.keys().chain(after.keys.keys()).all(|slot| slot.tile != tile);
            let frame = if is_start || is_empty { card.with_height(top_row) } else { card };
            draw_frame(builder, subject, status, tile, frame);
            if is_empty {
                let room = Rect { y0: frame.y0 + HEADER, ..frame };
                builder.label(room, &["no keys"], builder.quiet(TextSize::LABEL).centred());
            } else {
                self.name_rows(builder, card, is_start);
            }
        }
        let contents = [before.contents(), after.contents()].concat();
        let lettering = Lettering::fit(&contents, &after.types, self.cell_size());
        let rect = |held: &HeldKeys, row, slot| self.cell(subject, grid, held, row, slot);

        for (&slot, key) in &before.keys {
            let cell = rect(&before, Row::Before, slot);
            let shapes = key_token(builder, subject, lettering, key, slot.tile, cell);
            builder.extend(shapes);
        }
        if is_start {
            return common_keys(builder, subject, &before, lettering);
        }
        for (&slot, key) in &after.keys {
            let from = rect(&before, Row::Before, key.came_from);
            let to = rect(&after, Row::After, slot);
            draw_way(builder, Way::of(&after, slot, key), from, to);
            builder.push(token::empty(to, builder.theme.line));
            let shapes = key_token(builder, subject, lettering, key, key.came_from.tile, to);
            builder.slide(shapes, from.center() - to.center(), 0.1..0.85, Opacity::SOLID);
            if let Some(partner) = key.partner.filter(|&partner| partner > slot) {
                let other = rect(&after, Row::After, partner);
                bracket(builder, to, other, self.label * 0.45);
            }
        }
        let mut keys = common_keys(builder, subject, &after, lettering);
        keys.extend(way_keys(builder, &after));
        keys
    }

    pub fn card(&self, grid: &TileGrid, tile: Tile) -> Rect {
        grid.slot(tile).with_height(self.height)
    }

    fn cell_size(&self) -> Size {
        Size::new(self.pitch.width - (self.pitch.width * 0.08).max(1.0), self.pitch.height)
    }

    /// A tile's keys are centred on its card.
    fn cell(
        &self,
        subject: &Subject,
        grid: &TileGrid,
        held: &HeldKeys,
        row: Row,
        slot: Slot,
    ) -> Rect {
        let card = self.card(grid, slot.tile);
        let len = subject.study.routine.variable(held.var).shard(slot.tile).len();
        let from_middle = slot.offset.0 as f64 - (len as f64 - 1.0) / 2.0;
        let y = match row {
            Row::Before => card.y0 + PADDING + HEADER + self.label + self.pitch.height / 2.0,
            Row::After => card.y1 - 1.5 * self.label - self.pitch.height / 2.0,
        };
        Rect::from_center_size(
            (card.center().x + from_middle * self.pitch.width, y),
            self.cell_size(),
        )
    }

    fn name_rows(&self, builder: &mut SceneBuilder, card: Rect, is_start: bool) {
        let style = builder.quiet(TextSize::SMALL).centred();
        let mut inner = card.shrunk(PADDING);
        inner.cut_top(HEADER);
        let above = inner.cut_top(self.label);
        if is_start {
            builder.label(above, &["keys"], style);
        } else {
            builder.label(above, &["before this step", "before"], style);
            builder.label(inner.cut_bottom(style.size), &["after this step", "after"], style);
        }
    }
}

/// What a step does with a key.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Sent,
    Swapped,
    Stayed,
}

impl Way {
    fn of(held: &HeldKeys, slot: Slot, key: &HeldKey) -> Self {
        if key.came_from.tile != slot.tile {
            Self::Sent
        } else if held.compares && key.came_from != slot {
            Self::Swapped
        } else {
            Self::Stayed
        }
    }
}

fn draw_way(builder: &mut SceneBuilder, way: Way, from: Rect, to: Rect) {
    let theme = builder.theme;
    let (colour, weight) = match way {
        Way::Sent => (theme.exchange, Weight::HALO),
        Way::Swapped => (theme.compute, Weight::HALO),
        Way::Stayed => (theme.sync, Weight::THIN),
    };
    let head = Space::TIGHT + 2.0 * weight;
    let start = Point::new(from.center().x, from.y1 + Space::HAIR);
    let tip = Point::new(to.center().x, to.y0 - Space::HAIR);
    let end = tip - Vec2::new(0.0, head - 1.0);
    let pull = Vec2::new(0.0, (end.y - start.y) * 0.5);
    let mut path = BezPath::new();
    path.move_to(start);
    path.curve_to(start + pull, end - pull, end);
    builder.path(path, colour.stroke(weight));
    builder.push(Shape::arrowhead(end, tip, head, colour));
}

/// Joins the feet of two keys that are compared.
fn bracket(builder: &mut SceneBuilder, left: Rect, right: Rect, depth: f64) {
    let from = Point::new(left.center().x, left.y1 + Space::HAIR);
    let to = Point::new(right.center().x, right.y1 + Space::HAIR);
    let dip = Vec2::new(0.0, depth);
    let mut path = BezPath::new();
    path.move_to(from);
    path.curve_to(from + dip, to + dip, to);
    builder.path(path, builder.theme.ink.stroke(Weight::MEDIUM));
}

fn way_keys(builder: &SceneBuilder, held: &HeldKeys) -> Vec<Key> {
    let theme = builder.theme;
    let has = |way| held.keys.iter().any(|(&slot, key)| Way::of(held, slot, key) == way);
    let mut keys = Vec::new();
    if has(Way::Sent) {
        keys.push(Key::Line(theme.exchange, "sent".into()));
    }
    if has(Way::Swapped) {
        keys.push(Key::Line(theme.compute, "swapped".into()));
    }
    if held.keys.values().any(|key| key.partner.is_some()) {
        let label = if held.compares { "the pair compared" } else { "the pair to compare next" };
        keys.push(Key::Line(theme.ink, label.into()));
    }
    keys
}
