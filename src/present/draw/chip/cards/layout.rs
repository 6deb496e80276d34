//! Room within each tile's card for the cells of its buffers. A card is as tall as what it holds.

use crate::core::index::{ShardOffset, StepNumber};
use crate::core::ipu::Tile;
use crate::core::layout::VarId;
use crate::core::program::{Cell, Fold, Goal, Role, Routine};
use crate::core::study::GroupStudy;
use crate::present::draw::Subject;
use crate::present::draw::chip::grid::{FEW_TILES, TileGrid};
use crate::present::draw::chip::token::CARRYING_HEIGHT;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::Space;
use crate::present::draw::tile_layout::RowLengths;
use itertools::Itertools;
use kurbo::{Point, Rect, Size};
use std::collections::BTreeMap;

pub const HEADER: f64 = 22.0;
pub const PADDING: f64 = Space::SMALL - 1.0;
const MOST_CARDS: usize = 64;
const MOST_ACROSS: usize = 48;
const NARROWEST_CARD: f64 = 76.0;
const WIDEST_CELL: f64 = 84.0;
const ROW_HEIGHTS: [f64; 13] =
    [64.0, 60.0, 56.0, 52.0, 48.0, 44.0, 40.0, 35.0, 30.0, 26.0, 22.0, 19.0, 16.0];
/// For buffers that are shown only in part.
const CUT_ROW_HEIGHT: f64 = 23.0;
const MOST_CUT_ROWS: usize = 8;

pub struct CardLayout {
    cards: BTreeMap<Tile, Card>,
    style: Style,
}

struct Card {
    rect: Rect,
    buffers: Vec<BufferBox>,
}

pub struct BufferBox {
    /// In a network it stands for whichever variable holds the keys.
    pub var: VarId,
    pub tile: Tile,
    pub len: usize,
    /// The cells that there is room for.
    pub shown: usize,
    /// The cells are beneath it.
    pub label: Rect,
    wrap: usize,
    pitch: Size,
    row_gap: f64,
}

/// A buffer to be given room.
struct Buffer {
    var: VarId,
    len: usize,
    /// The number of cells after which its columns repeat, if they do.
    period: Option<usize>,
}

#[derive(Clone, Copy)]
struct Style {
    scope: Scope,
    /// From one cell to the next.
    pitch: Size,
    most_rows: usize,
}

/// Which buffers a card shows.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// Those of every step. Each keeps its place, so nothing jumps.
    All,
    LiveAt(StepNumber),
}

impl CardLayout {
    /// The rows in which a few tiles show all that they ever hold, in the largest cells.
    pub fn best_rows(subject: &Subject, area: Rect) -> Option<RowLengths> {
        let target = subject.study.routine.target;
        let cell_area = |rows: RowLengths| {
            let grid = TileGrid::new(target, rows, area);
            let layout = Self::whole(subject, &grid, Scope::All)?;
            // In one row, arrows can pass beneath the cards.
            let bonus = if grid.is_one_row() { 1.5 } else { 1.0 };
            Some((rows, layout.style.pitch.area() * bonus))
        };
        let options = RowLengths::all(target).filter_map(cell_area);
        options.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(rows, _)| rows)
    }

    /// The roomiest layout in which every visible tile fits, if values can be read at this size at all.
    pub fn fit(subject: &Subject, grid: &TileGrid) -> Option<Self> {
        let live = Scope::LiveAt(subject.step);
        if grid.tiles <= FEW_TILES
            && let Some(layout) = Self::whole(subject, grid, Scope::All)
        {
            return Some(layout);
        }
        Self::whole(subject, grid, live).or_else(|| Self::cut_short(subject, grid, live))
    }

    fn whole(subject: &Subject, grid: &TileGrid, scope: Scope) -> Option<Self> {
        let wanted = wanted(subject, grid, scope)?;
        let room = inner_width(grid);
        let narrowest = narrowest_cell(subject.study);
        let buffers = || wanted.iter().flat_map(|(_, buffers)| buffers);
        // Keys are at least in twos, as they are compared.
        let period = buffers().filter_map(|buffer| buffer.period).max().unwrap_or(2);
        let most_across = ((room / narrowest) as usize).min(MOST_ACROSS);
        let least_across = if period <= most_across { period } else { 1 };
        let sizes = (least_across..=most_across).cartesian_product(ROW_HEIGHTS);
        let sizes = sizes.map(|(across, height)| {
            Size::new((room / across as f64).min(WIDEST_CELL).min(height * 4.0), height)
        });
        let is_shapely = |size: &Size| size.width >= narrowest && size.height <= size.width * 1.25;
        let mut sizes = sizes.filter(is_shapely).sorted_by(|a, b| b.area().total_cmp(&a.area()));
        sizes.find_map(|pitch| {
            Self::stack(subject, grid, &wanted, Style { scope, pitch, most_rows: usize::MAX })
        })
    }

    fn cut_short(subject: &Subject, grid: &TileGrid, scope: Scope) -> Option<Self> {
        let wanted = wanted(subject, grid, scope)?;
        let room = inner_width(grid);
        let across = (room / narrowest_cell(subject.study)).floor().clamp(1.0, MOST_ACROSS as f64);
        let carries = subject.study.routine.is_ranking() && subject.study.routine.inputs.len() > 1;
        let height = if carries { CARRYING_HEIGHT + Space::MEDIUM } else { CUT_ROW_HEIGHT };
        let pitch = Size::new(room / across, height);
        let tallest = (grid.slot(Tile::new(0)).height() / height) as usize;
        (1..=tallest.min(MOST_CUT_ROWS)).rev().find_map(|most_rows| {
            Self::stack(subject, grid, &wanted, Style { scope, pitch, most_rows })
        })
    }

    /// Sets each card's buffers one under another, unless some card would outgrow its slot.
    fn stack(
        subject: &Subject,
        grid: &TileGrid,
        wanted: &[(Tile, Vec<Buffer>)],
        style: Style,
    ) -> Option<Self> {
        let Style { pitch, most_rows, .. } = style;
        let across = ((inner_width(grid) / pitch.width + 0.01) as usize).max(1);
        let label_height = (pitch.height * 0.62).clamp(19.0, 32.0);
        // Keys that have swapped are underlined.
        let row_gap = if subject.study.routine.is_ranking() {
            Space::TIGHT + Space::HAIR
        } else {
            Space::HAIR
        };
        let mut cards = BTreeMap::new();
        for (tile, wanted) in wanted {
            let slot = grid.slot(*tile);
            let mut y = slot.y0 + PADDING + HEADER - Space::HAIR;
            let mut buffers = Vec::new();
            for &Buffer { var, len, period } in wanted {
                let wrap = match period {
                    // A row of cells then has one of each column.
                    Some(period) if period <= across && len / period <= most_rows => period,
                    Some(period) if period <= across => across - across % period,
                    _ => across,
                };
                let rows = len.div_ceil(wrap).min(most_rows);
                let label =
                    Rect::at(slot.x0 + PADDING, y, slot.width() - 2.0 * PADDING, label_height);
                let shown = len.min(rows * wrap);
                buffers.push(BufferBox {
                    var,
                    tile: *tile,
                    len,
                    shown,
                    label,
                    wrap,
                    pitch,
                    row_gap,
                });
                y += label_height + rows as f64 * pitch.height;
            }
            let rect = Rect { y1: y + PADDING, ..slot };
            if rect.y1 > slot.y1 {
                return None;
            }
            cards.insert(*tile, Card { rect, buffers });
        }
        Some(Self { cards, style })
    }

    pub fn card(&self, grid: &TileGrid, tile: Tile) -> Rect {
        self.cards.get(&tile).map_or(grid.slot(tile), |card| card.rect)
    }

    /// The height of the tallest card.
    pub fn tallest(&self) -> f64 {
        self.cards.values().map(|card| card.rect.height()).fold(0.0, f64::max)
    }

    pub fn buffers(&self) -> impl Iterator<Item = &BufferBox> {
        self.cards.values().flat_map(|card| &card.buffers)
    }

    pub fn buffers_on(&self, tile: Tile) -> &[BufferBox] {
        self.cards.get(&tile).map_or(&[], |card| &card.buffers)
    }

    /// Whether buffers are shown before and after the steps that use them.
    pub fn shows_all_steps(&self) -> bool {
        self.style.scope == Scope::All
    }

    /// Nothing if the cell is not shown.
    pub fn rect(&self, cell: Cell) -> Option<Rect> {
        let buffer = self.buffers_on(cell.tile).iter().find(|buffer| buffer.var == cell.var)?;
        buffer.rect(cell.offset)
    }
}

impl BufferBox {
    /// The same room, for a variable that may not fill it.
    pub fn holding(&self, len: usize) -> Self {
        Self { len, shown: self.shown.min(len), ..*self }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.shown).map(|offset| Cell {
            var: self.var,
            tile: self.tile,
            offset: ShardOffset(offset),
        })
    }

    pub fn cell_size(&self) -> Size {
        Size::new(self.pitch.width - Space::HAIR, self.pitch.height - self.row_gap)
    }

    /// Nothing if the cell is not shown.
    pub fn rect(&self, ShardOffset(offset): ShardOffset) -> Option<Rect> {
        let corner = Point::new(
            self.label.x0 + (offset % self.wrap) as f64 * self.pitch.width + Space::HAIR / 2.0,
            self.label.y1 + (offset / self.wrap) as f64 * self.pitch.height,
        );
        (offset < self.shown).then(|| Rect::from_origin_size(corner, self.cell_size()))
    }
}

fn inner_width(grid: &TileGrid) -> f64 {
    grid.slot(Tile::new(0)).width() - 2.0 * PADDING
}

/// Small whole numbers need little room. Others need enough for a few digits.
fn narrowest_cell(study: &GroupStudy) -> f64 {
    const DIGIT: f64 = 6.0;
    const FOR_ANY_VALUE: f64 = 54.0;
    const SAMPLED: usize = 64;
    let Some(simulation) = &study.simulation else { return 4.0 * DIGIT };
    let tensors = simulation.inputs.iter().chain(&simulation.outputs);
    let width = |value: f64| match value.fract() {
        0.0 => value.to_string().len() as f64 * DIGIT + Space::TIGHT,
        _ => FOR_ANY_VALUE,
    };
    let widths = tensors.flat_map(|values| values.iter().take(SAMPLED)).map(width);
    widths.fold(2.0 * DIGIT + Space::TIGHT, f64::max).min(FOR_ANY_VALUE)
}

/// Each visible tile's buffers, unless the tiles are too many or too small for cards.
fn wanted(subject: &Subject, grid: &TileGrid, scope: Scope) -> Option<Vec<(Tile, Vec<Buffer>)>> {
    if grid.visible.len() > MOST_CARDS || grid.slot(Tile::new(0)).width() < NARROWEST_CARD {
        return None;
    }
    let routine = &subject.study.routine;
    Some(grid.visible.iter().map(|&tile| (tile, buffers(routine, tile, scope))).collect())
}

fn buffers(routine: &Routine, tile: Tile, scope: Scope) -> Vec<Buffer> {
    let mut buffers = Vec::new();
    for (var, variable) in routine.each_variable() {
        let len = variable.shard(tile).len();
        let is_wanted = match scope {
            Scope::All => true,
            Scope::LiveAt(step) => variable.live.contains(&step),
        };
        if is_wanted && len > 0 {
            buffers.push(Buffer { var, len, period: None });
        }
    }
    let Goal::Fold(fold) = &routine.goal else {
        // A network's keys stay in one place on the card, whichever variable holds them.
        return Vec::from_iter(buffers.into_iter().max_by_key(|buffer| buffer.len));
    };
    buffers.sort_by_key(|buffer| {
        (buffer.var == routine.outputs[0].var, *routine.variable(buffer.var).live.start())
    });
    for buffer in &mut buffers {
        let period = period(routine, fold, tile, buffer).min(buffer.len);
        buffer.period = (period > 1).then_some(period);
    }
    buffers
}

/// The length of row that best lines a buffer's cells up with those above and below.
fn period(routine: &Routine, fold: &Fold, tile: Tile, buffer: &Buffer) -> usize {
    let mut inputs = [&routine.inputs[0], routine.operand()].into_iter();
    if let Some(input) = inputs.find(|input| input.var == buffer.var) {
        return match input.shape.last() {
            Some(&line) if input.view.is_identity() => line,
            _ => fold.matrix.columns,
        };
    }
    // What a tile receives for the last stage repeats with the outputs that it makes.
    let outputs = routine.variable(routine.outputs[0].var).shard(tile).len();
    let is_partials = routine.variable(buffer.var).role == Role::Partials;
    if outputs > 0 && buffer.len.is_multiple_of(outputs) && !is_partials {
        outputs
    } else {
        fold.matrix.columns
    }
}
