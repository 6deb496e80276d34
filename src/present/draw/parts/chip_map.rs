//! The chip as a grid of squares, with one tile's messages drawn and the rest moving faintly.

use super::tile_labels::{TileLabel, draw_labels};
use super::{Arrow, ChipGrid, plain_cell, value_tag};
use crate::core::ipu::Tile;
use crate::core::layout::even_cut;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Height, Layout};
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::{Colour, GroupKind, Hit, Opacity, PaneId, Shape, Subject};
use crate::present::explain::captions;
use kurbo::{Point, Rect, Vec2};

/// The size of a tile before any zoom, at most, and at full zoom.
const LARGEST_TILE: f64 = 128.0;
const CLOSEST_TILE: f64 = 320.0;
/// From this pitch, tiles are drawn one by one, and from the next they show their numbers.
const ROUNDED_FROM: f64 = 20.0;
const NUMBERED_FROM: f64 = 30.0;
/// More messages than this cannot be repainted at every frame, so an even sample of them moves.
const MOST_MOVING: usize = 240;
const MOST_LINES: usize = 18;

pub struct ChipMap<'a> {
    pub subject: Subject<'a>,
    /// A colour for each tile.
    pub fills: Vec<Colour>,
    /// The tiles that hold the followed value in this step.
    pub followed: Vec<Tile>,
    pub fan: Option<Fan>,
    /// The followed value in words, which travel along the fan.
    pub cargo: Option<String>,
    pub labels: Vec<TileLabel>,
    /// Words for each tile, which it shows if it is large enough. There may be none.
    pub notes: Vec<String>,
    /// Draws what the tiles in view hold, if they are large enough, and says whether it did.
    pub contents: Option<Contents<'a>>,
}

type Contents<'a> = Box<dyn Fn(&mut SceneBuilder, &ChipGrid, &[Tile]) -> bool + 'a>;

/// The messages that are drawn as lines, each from a sender to a receiver.
pub struct Fan {
    pub messages: Vec<(Tile, Tile)>,
    /// The one that carries the followed value.
    pub followed: Option<(Tile, Tile)>,
}

impl<'a> ChipMap<'a> {
    /// A map with nothing singled out.
    pub fn new(subject: Subject<'a>, fills: Vec<Colour>) -> Self {
        Self {
            subject,
            fills,
            followed: Vec::new(),
            fan: None,
            cargo: None,
            labels: Vec::new(),
            notes: Vec::new(),
            contents: None,
        }
    }

    /// It is the same at every step, so that the grid stays put.
    fn gutter(width: f64) -> f64 {
        (0.26 * width).clamp(92.0, 140.0)
    }
}

impl Layout for ChipMap<'_> {
    fn measure(&self, width: f64) -> Height {
        const LEAST: f64 = 130.0;
        const TALLEST: f64 = 520.0;
        let extent = ChipGrid::extent(self.subject.study.routine.target);
        let pitch = ((width - Self::gutter(width)) / extent.width).min(LARGEST_TILE);
        let best = (pitch * extent.height).clamp(0.0, TALLEST).ceil();
        Height::between(best.min(LEAST), best)
    }

    fn place(&self, builder: &mut SceneBuilder, room: Rect) {
        let target = self.subject.study.routine.target;
        let for_grid = room.with_width(room.width() - Self::gutter(room.width()));
        let unzoomed = ChipGrid::fit(target, for_grid, LARGEST_TILE);
        let frame = unzoomed.whole();
        if frame.size().min_side() < Space::LARGE {
            return;
        }
        let pane = builder.pane(PaneId::Tiles, frame, Vec2::splat(CLOSEST_TILE / unzoomed.pitch));
        let grid = unzoomed.seen_through(&pane);
        builder.in_pane(pane, |builder| {
            if let Some(&tile) = self.followed.last() {
                builder.aim_at(grid.square(tile).center());
            }
            self.draw_grid(builder, &grid, frame);
            if target.has_several_ipus() {
                self.name_ipus(builder, &grid);
            }
        });
        // Large tiles say for themselves what they do, but not that they are short of memory.
        let has_notes = grid.pitch >= 2.0 * NUMBERED_FROM && !self.notes.is_empty();
        let is_needed = |label: &&TileLabel| !has_notes || label.colour == builder.theme.danger;
        let labels: Vec<_> = self.labels.iter().filter(is_needed).collect();
        draw_labels(&labels, builder, &grid, frame, Rect { x0: frame.x1, ..room });
    }
}

impl ChipMap<'_> {
    fn draw_grid(&self, builder: &mut SceneBuilder, grid: &ChipGrid, view: Rect) {
        let theme = builder.theme;
        for ipu in grid.target.each_ipu() {
            let tiles = GroupKind::Tile.run(grid.target.tiles_of(ipu));
            builder.region(grid.tiles_of(ipu), grid.columns, tiles);
        }
        if grid.pitch < ROUNDED_FROM {
            self.draw_small_tiles(builder, grid);
        } else {
            let visible = grid.tiles_in(view);
            if self.contents.as_ref().is_some_and(|draw| draw(builder, grid, &visible)) {
                return;
            }
            for tile in visible {
                builder.push(plain_cell(grid.face(tile), self.large_fill(tile)));
            }
        }
        self.draw_fan(builder, grid);
        for &tile in &self.followed {
            let face = grid.face(tile);
            let side = face.width().max(Space::SMALL);
            let mark = Rect::around(face.center(), side, side);
            if grid.pitch < NUMBERED_FROM {
                builder.push(plain_cell(mark.inflate(1.0, 1.0), theme.paper));
                builder.push(plain_cell(mark, theme.followed));
            } else {
                let stroke = theme.followed.stroke(Weight::HALO);
                builder.boxed(face.shrunk(1.0), Space::TIGHT, None, stroke);
            }
        }
        if grid.pitch >= NUMBERED_FROM {
            for tile in grid.tiles_in(view) {
                let style = theme.text(TextSize::SMALL).coloured(self.large_fill(tile).ink());
                let corner = grid.face(tile).shrunk(Space::TIGHT).with_height(style.line_height());
                builder.label(corner, &[tile.to_string(), tile.index().to_string()], style);
                if let Some(note) = self.notes.get(tile.index()) {
                    let foot = grid.face(tile).shrunk(Space::TIGHT).cut_bottom(style.line_height());
                    builder.label(foot, &[note], style.at_end());
                }
            }
        }
        self.play_exchange(builder, grid);
    }

    /// A name that has no room above its IPU goes in the corner of it.
    fn name_ipus(&self, builder: &mut SceneBuilder, grid: &ChipGrid) {
        let style = builder.theme.quiet(TextSize::SMALL);
        let cost = self.subject.study.cost.step(self.subject.step);
        for ipu in grid.target.each_ipu() {
            let forms = captions::tiles::ipu(grid.target, ipu, cost);
            if builder.label(grid.header(ipu), &forms, style).is_none() && grid.pitch < ROUNDED_FROM
            {
                let corner = grid.tiles_of(ipu).shrunk(Space::HAIR).cut_top(style.line_height());
                builder.label(corner, &[ipu.to_string()], style);
            }
            builder.add_hit(Hit::new(grid.header(ipu), &forms[0]));
        }
    }

    /// Strong colours are paler on a large tile, so that arrows show on it.
    fn large_fill(&self, tile: Tile) -> Colour {
        let theme = self.subject.medium.theme;
        let fill = self.fills[tile.index()];
        if fill == theme.exchange || fill == theme.danger {
            fill.mix(theme.paper, 0.68)
        } else {
            fill
        }
    }

    /// A sample for each tile, with the gaps drawn over them, is far cheaper than a shape for each.
    fn draw_small_tiles(&self, builder: &mut SceneBuilder, grid: &ChipGrid) {
        let mut gaps = Vec::new();
        let grout = grid.grout();
        for ipu in grid.target.each_ipu() {
            let rect = grid.tiles_of(ipu);
            let mut samples = self.fills[grid.target.tiles_of(ipu)].to_vec();
            samples.resize(grid.columns * grid.rows(), Colour::default());
            builder.push(Shape::Raster { rect, columns: grid.columns, samples });
            let edges = |count| (1..=count).map(|nth| nth as f64 * grid.pitch - grout);
            let down = |x| Rect::at(rect.x0 + x, rect.y0, grout, rect.height());
            let across = |y| Rect::at(rect.x0, rect.y0 + y, rect.width(), grout);
            gaps.extend(edges(grid.columns).map(down).chain(edges(grid.rows()).map(across)));
        }
        if grout > 0.0 {
            builder.push(Shape::Rects { rects: gaps, fill: builder.theme.paper });
        }
    }

    fn draw_fan(&self, builder: &mut SceneBuilder, grid: &ChipGrid) {
        let Some(fan) = &self.fan else { return };
        let theme = builder.theme;
        let clearance = if grid.pitch < NUMBERED_FROM { Space::TIGHT } else { 0.2 * grid.pitch };
        for message in evenly(&fan.messages, MOST_LINES).filter(|&it| Some(it) != fan.followed) {
            let arrow = way(grid, message).trimmed(clearance);
            if grid.pitch < NUMBERED_FROM {
                builder.push(arrow.shaft(theme.exchange.faded(0.6), Weight::THIN));
            } else {
                builder.extend(arrow.shapes(theme.exchange, Weight::MEDIUM));
            }
        }
        if let Some(message) = fan.followed {
            let arrow = way(grid, message).trimmed(clearance);
            builder.extend(arrow.shapes(theme.followed, Weight::BOLD));
        }
    }

    /// The whole exchange moves faintly, behind the fan's own messages.
    fn play_exchange(&self, builder: &mut SceneBuilder, grid: &ChipGrid) {
        let routine = &self.subject.study.routine;
        let theme = builder.theme;
        let Some(step) = routine.step(self.subject.step) else { return };
        if !step.action.is_exchange() || !self.subject.medium.marks_step {
            return;
        }
        let mut all = Vec::new();
        routine.for_each_transfer_stats(&step.action, |stats| {
            if stats.from != stats.to && all.last() != Some(&(stats.from, stats.to)) {
                all.push((stats.from, stats.to));
            }
        });
        let size = (0.2 * grid.pitch).clamp(2.5, Space::SMALL);
        for (turn, message) in evenly(&all, MOST_MOVING).enumerate() {
            // They set off in a few waves, so that the exchange is seen as a stream.
            let start = 0.06 * (turn % 6) as f64;
            let faint = theme.exchange.faded(0.35);
            builder.act(way(grid, message).message(size, faint, start..start + 0.65));
        }
        let Some(fan) = &self.fan else { return };
        for message in evenly(&fan.messages, MOST_LINES) {
            builder.act(way(grid, message).message(size + 1.5, theme.exchange, 0.05..0.9));
        }
        if let Some(message) = fan.followed {
            let arrow = way(grid, message);
            let shapes = value_tag(theme, arrow.to, self.cargo.as_deref());
            builder.act(arrow.carrying(shapes, 0.05..0.9, Opacity::PASSES));
        }
    }
}

fn way(grid: &ChipGrid, (from, to): (Tile, Tile)) -> Arrow {
    let arc = Arrow::arc(grid.face(from).center(), grid.face(to).center());
    // An arc that would leave the grid is flattened against its edge.
    let whole = grid.whole();
    let via = Point::new(arc.via.x.clamp(whole.x0, whole.x1), arc.via.y.clamp(whole.y0, whole.y1));
    Arrow { via, ..arc }
}

/// At most `most` of some items, one from each of that many even stretches. Its place within the
/// stretch varies, so that the sample cannot keep time with a pattern in the items.
fn evenly<T: Copy>(items: &[T], most: usize) -> impl Iterator<Item = T> {
    let taken = items.len().min(most);
    (0..taken).map(move |nth| {
        let stretch = even_cut(items.len(), nth, taken)..even_cut(items.len(), nth + 1, taken);
        items[stretch.start + nth % stretch.len()]
    })
}
