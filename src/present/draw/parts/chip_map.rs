//! The chip as a grid of squares, with one tile's messages drawn and the rest moving faintly.

use super::{Arrow, ChipGrid, plain_cell};
use crate::core::ipu::Tile;
use crate::core::layout::even_cut;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Height, Layout};
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::{Colour, GroupKind, Hit, Opacity, PaneId, Shape, Subject};
use crate::present::explain::captions;
use itertools::Itertools;
use kurbo::{Point, Rect, Vec2};

/// The size of a tile before any zoom, at most, and at full zoom.
const LARGEST_TILE: f64 = 96.0;
const CLOSEST_TILE: f64 = 320.0;
/// From this pitch, tiles are drawn one by one, and from the next they show their numbers.
const ROUNDED_FROM: f64 = 20.0;
const NUMBERED_FROM: f64 = 30.0;
/// More messages than this cannot be repainted at every frame, so an even sample of them moves.
const MOST_MOVING: usize = 360;
const MOST_LINES: usize = 40;

pub struct ChipMap<'a> {
    pub subject: Subject<'a>,
    /// A colour for each tile.
    pub fills: Vec<Colour>,
    /// The tiles that hold the followed value in this step.
    pub followed: Vec<Tile>,
    pub fan: Option<Fan>,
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

/// Words beside the grid, with a line to the nearest of the tiles that they are about.
pub struct TileLabel {
    pub tiles: Vec<Tile>,
    pub words: String,
    pub colour: Colour,
}

impl<'a> ChipMap<'a> {
    /// A map with nothing singled out.
    pub fn new(subject: Subject<'a>, fills: Vec<Colour>) -> Self {
        Self {
            subject,
            fills,
            followed: Vec::new(),
            fan: None,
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
        });
        self.draw_labels(builder, &grid, frame, Rect { x0: frame.x1, ..room });
    }
}

impl ChipMap<'_> {
    fn draw_grid(&self, builder: &mut SceneBuilder, grid: &ChipGrid, view: Rect) {
        let theme = builder.theme;
        for ipu in grid.target.each_ipu() {
            let tiles = GroupKind::Tile.run(grid.target.tiles_of(ipu));
            builder.region(grid.tiles_of(ipu), grid.columns, tiles);
            let style = theme.quiet(TextSize::SMALL);
            let cost = self.subject.study.cost.step(self.subject.step);
            let forms = captions::tiles::ipu(grid.target, ipu, cost);
            builder.label(grid.header(ipu), &forms, style);
            builder.add_hit(Hit::new(grid.header(ipu), &forms[0]));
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
                    let rest = Rect { y0: corner.y1, ..grid.face(tile) };
                    builder.label(rest.shrunk(Space::HAIR), &[note], style.centred());
                }
            }
        }
        self.play_exchange(builder, grid);
    }

    /// A large sender is pale, so that its arrow shows on it.
    fn large_fill(&self, tile: Tile) -> Colour {
        let theme = self.subject.medium.theme;
        let fill = self.fills[tile.index()];
        if fill == theme.exchange { fill.mix(theme.paper, 0.68) } else { fill }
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
            let dot = plain_cell(Rect::around(arrow.to, size + 5.0, size + 5.0), theme.followed);
            builder.act(arrow.carrying(vec![dot], 0.05..0.9, Opacity::PASSES));
        }
    }

    fn draw_labels(
        &self,
        builder: &mut SceneBuilder,
        grid: &ChipGrid,
        frame: Rect,
        mut gutter: Rect,
    ) {
        let style = builder.theme.text(TextSize::LABEL);
        let line = style.line_height();
        gutter.cut_left(Space::MEDIUM);
        let in_view = self.labels.iter().filter_map(|label| {
            let faces = label.tiles.iter().map(|&tile| grid.face(tile));
            let nearest = faces
                .filter(|face| frame.contains(face.center()))
                .max_set_by(|a, b| a.x0.total_cmp(&b.x0));
            Some((*nearest.get(nearest.len() / 2)?, label))
        });
        let in_order = in_view.sorted_by(|(a, _), (b, _)| a.y0.total_cmp(&b.y0));
        let wrapped = |(face, label): (Rect, &'_ TileLabel)| {
            (face, label.colour, style.bold().wrapped(gutter.width(), &label.words, 3))
        };
        let labels = in_order.map(wrapped).collect_vec();
        let height = |lines: &Vec<String>| lines.len() as f64 * line + Space::TIGHT;
        let mut to_come: f64 = labels.iter().map(|(_, _, lines)| height(lines)).sum();
        let mut free = gutter.y0;
        for (face, colour, lines) in labels {
            // Each is level with its tile, unless that would crowd those above or below.
            let top = (face.center().y - line / 2.0).min(gutter.y1 - to_come).max(free);
            to_come -= height(&lines);
            free = top + height(&lines);
            if free - Space::TIGHT > gutter.y1 {
                return;
            }
            let level = face.center().y;
            let ends = [
                Point::new(face.x1 + Space::HAIR, level),
                Point::new(frame.x1, level),
                Point::new(gutter.x0 - Space::HAIR, top + line / 2.0),
            ];
            builder.line(&ends, colour.faded(0.5).stroke(Weight::THIN));
            for (index, words) in lines.iter().enumerate() {
                let at = (gutter.x0, top + (index as f64 + 0.5) * line);
                builder.text_within(at, gutter.width(), words, style.bold().coloured(colour));
            }
        }
    }
}

fn way(grid: &ChipGrid, (from, to): (Tile, Tile)) -> Arrow {
    Arrow::arc(grid.face(from).center(), grid.face(to).center())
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
