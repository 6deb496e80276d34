//! Room for each tile's card, and within it for the cells of each of its buffers.

use crate::core::index::ShardOffset;
use crate::core::ipu::Tile;
use crate::core::layout::VarId;
use crate::core::program::{Cell, Role, Variable};
use crate::present::draw::followed::Followed;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::Height;
use crate::present::draw::parts::{ChipGrid, Lettering, TileCard};
use crate::present::draw::sizes::Space;
use crate::present::draw::theme::PLAIN_TILES;
use crate::present::explain::BriefNumber;
use itertools::Itertools;
use kurbo::{Point, Rect, Size, Vec2};
use std::cmp::Ordering;

const LABEL: f64 = 19.0;
const LOWEST_ROW: f64 = 17.0;
const USUAL_ROW: f64 = 30.0;
const TALLEST_ROW: f64 = 48.0;
const WIDEST_CELL: f64 = 76.0;
const NARROWEST_CARD: f64 = 72.0;
const CELL_GAP: Size = Size::new(2.0, 2.0);
/// Buffers are shown whole if they can be, and otherwise cut to the first of these that fits.
const MOST_ROWS: [usize; 4] = [usize::MAX, 4, 2, 1];

/// What some tiles' cards are to hold.
pub struct Contents {
    tiles: Vec<(Tile, Vec<Buffer>)>,
    /// The least width of a cell whose value can be read.
    narrowest: f64,
    pub has_rounded: bool,
}

#[derive(Clone, Copy)]
struct Buffer {
    var: VarId,
    len: usize,
    /// The length of row that puts each output's cells under one another.
    period: usize,
}

pub struct CardLayout {
    pub cards: Vec<Card>,
    pub cell: Size,
    pub is_one_row: bool,
}

pub struct Card {
    pub tile: Tile,
    pub rect: Rect,
    pub buffers: Vec<BufferBox>,
}

pub struct BufferBox {
    pub var: VarId,
    pub len: usize,
    /// How many of its first cells there is room for.
    pub shown: usize,
    /// The cells are beneath it.
    pub label: Rect,
    row_length: usize,
}

impl Contents {
    /// Among many tiles, the first few values of each would say less than the map does.
    fn cuts(&self) -> &'static [usize] {
        if self.tiles.len() <= PLAIN_TILES { &MOST_ROWS } else { &MOST_ROWS[..1] }
    }

    /// Unless `only_live` is set, each card has room for all that it ever holds, so nothing jumps.
    pub fn of(followed: &Followed, tiles: Vec<Tile>, only_live: bool) -> Self {
        const SAMPLED: usize = 16;
        let subject = &followed.subject;
        let routine = &subject.study.routine;
        let mut values = Vec::new();
        let mut buffers_on = |tile| {
            let held = routine.each_variable().filter(|(_, it)| !it.shard(tile).is_empty());
            let held = held.filter(|(_, it)| !only_live || it.live.contains(&subject.step));
            let in_order =
                held.sorted_by_key(|(var, it)| (*var == routine.outputs[0].var, *it.live.start()));
            let buffer = |(var, variable): (VarId, &Variable)| {
                let len = variable.shard(tile).len();
                let step = if only_live {
                    subject.step
                } else {
                    routine.last_step().min(*variable.live.end())
                };
                let cells = (0..len.min(SAMPLED)).map(|offset| Cell {
                    var,
                    tile,
                    offset: ShardOffset(offset),
                });
                values.extend(cells.filter_map(|cell| followed.value(cell, step)));
                Buffer { var, len, period: period(followed, tile, var, len).clamp(1, len) }
            };
            (tile, in_order.map(buffer).collect())
        };
        let tiles = tiles.into_iter().map(&mut buffers_on).collect();
        let has_rounded = values.iter().any(|&value| BriefNumber::new(value).is_rounded());
        let comfortable = Lettering::width_for(subject.medium.theme, values);
        // Cards on the map mark each rounded value.
        let narrowest =
            if only_live { comfortable + Space::MEDIUM } else { comfortable - Space::TIGHT };
        Self { tiles, narrowest, has_rounded }
    }
}

fn period(followed: &Followed, tile: Tile, var: VarId, len: usize) -> usize {
    let routine = &followed.subject.study.routine;
    let columns = followed.funnel.columns;
    if let Some(input) =
        [&routine.inputs[0], routine.operand()].into_iter().find(|input| input.var == var)
    {
        return input.shape.last().copied().filter(|_| input.view.is_identity()).unwrap_or(columns);
    }
    // What a tile receives for the last stage repeats with the outputs that it makes.
    let outputs = routine.variable(routine.outputs[0].var).shard(tile).len();
    let is_partials = routine.variable(var).role == Role::Partials;
    if outputs > 0 && len.is_multiple_of(outputs) && !is_partials { outputs } else { columns }
}

/// How cells are set within cards of one width.
#[derive(Clone, Copy)]
struct Setting {
    card_width: f64,
    /// The most cells in a row.
    across: usize,
    /// Whether those are enough to put each output's cells under one another.
    is_aligned: bool,
    most_rows: usize,
}

impl Setting {
    fn new(contents: &Contents, card_width: f64, most_rows: usize) -> Option<Self> {
        /// A buffer that has no short period is set in rows of about this length.
        const USUAL_ACROSS: usize = 8;
        let room = ((card_width - 2.0 * TileCard::padding(card_width) + CELL_GAP.width)
            / contents.narrowest) as usize;
        let buffers = contents.tiles.iter().flat_map(|(_, buffers)| buffers);
        let wanted = |it: &Buffer| if it.period > 1 { it.period } else { it.len.min(USUAL_ACROSS) };
        let wanted = buffers.map(wanted).max().unwrap_or(1);
        let across = wanted.min(room);
        let is_aligned = across == wanted;
        (across > 0 && card_width >= NARROWEST_CARD).then_some(Self {
            card_width,
            across,
            is_aligned,
            most_rows,
        })
    }

    fn cell_width(self) -> f64 {
        ((self.card_width - 2.0 * TileCard::padding(self.card_width) + CELL_GAP.width)
            / self.across as f64)
            .min(WIDEST_CELL)
            .floor()
    }

    fn row_length(self, buffer: &Buffer) -> usize {
        if (2..=self.across).contains(&buffer.period) { buffer.period } else { self.across }
    }

    fn rows(self, buffer: &Buffer) -> usize {
        buffer.len.div_ceil(self.row_length(buffer)).min(self.most_rows)
    }

    fn card_height(self, buffers: &[Buffer], row: f64) -> f64 {
        let own = buffers.iter().map(|buffer| LABEL + self.rows(buffer) as f64 * row);
        TileCard::frame_height(self.card_width) + own.sum::<f64>()
    }

    fn card(self, tile: Tile, buffers: &[Buffer], corner: Point, row: f64) -> Card {
        let rect =
            Rect::from_origin_size(corner, (self.card_width, self.card_height(buffers, row)));
        let mut inside = TileCard::inside(rect);
        let place = |buffer: &Buffer| {
            let label = inside.cut_top(LABEL);
            let row_length = self.row_length(buffer);
            inside.cut_top(self.rows(buffer) as f64 * row);
            let shown = buffer.len.min(self.rows(buffer) * row_length);
            BufferBox { var: buffer.var, len: buffer.len, shown, label, row_length }
        };
        Card { tile, rect, buffers: buffers.iter().map(place).collect() }
    }
}

/// Cards in rows of one length.
#[derive(Clone, Copy)]
struct Arrangement {
    cards_across: usize,
    gap: f64,
    setting: Setting,
}

impl Arrangement {
    /// Those that suit a width, with the most cards to a row first.
    fn all(contents: &Contents, width: f64, most_rows: usize) -> impl Iterator<Item = Self> {
        let tiles = contents.tiles.len();
        let lengths = (1..=tiles).map(move |rows| tiles.div_ceil(rows)).dedup();
        lengths.filter_map(move |cards_across| {
            let pitch = width / cards_across as f64;
            let gap = (pitch / 10.0 - Space::TIGHT).clamp(Space::TIGHT, Space::SECTION).floor();
            let card_width = ((width + gap) / cards_across as f64 - gap).floor();
            let mut setting = Setting::new(contents, card_width, most_rows)?;
            let needed = setting.across as f64 * WIDEST_CELL + 2.0 * TileCard::padding(card_width)
                - CELL_GAP.width;
            setting.card_width = card_width.min(needed.max(190.0));
            Some(Self { cards_across, gap, setting })
        })
    }

    fn row_heights(self, contents: &Contents, row: f64) -> impl Iterator<Item = f64> {
        contents.tiles.chunks(self.cards_across).map(move |cards| {
            cards
                .iter()
                .map(|(_, buffers)| self.setting.card_height(buffers, row))
                .fold(0.0, f64::max)
        })
    }

    fn height(self, contents: &Contents, row: f64) -> f64 {
        self.row_heights(contents, row).map(|height| height + self.gap).sum::<f64>() - self.gap
    }
}

/// The tallest row of cells for which something fits.
fn tallest_row(cell_width: f64, fits: impl Fn(f64) -> bool) -> Option<f64> {
    let tallest = TALLEST_ROW.min(cell_width.max(LOWEST_ROW + Space::SMALL));
    (LOWEST_ROW as usize..=tallest as usize).rev().map(|row| row as f64).find(|&row| fits(row))
}

impl CardLayout {
    /// `None` if cards cannot be read at this width.
    pub fn height(contents: &Contents, width: f64) -> Option<Height> {
        /// Whole buffers are worth asking for only up to this height.
        const TALLEST: f64 = 620.0;
        let lowest = |most_rows, row| {
            let all = Arrangement::all(contents, width, most_rows)
                .max_set_by_key(|it| it.setting.is_aligned);
            all.into_iter().map(|it| it.height(contents, row)).reduce(f64::min)
        };
        let whole = lowest(usize::MAX, LOWEST_ROW)?;
        let least = if whole <= 0.6 * TALLEST {
            whole
        } else {
            lowest(*contents.cuts().last()?, LOWEST_ROW)?
        };
        let usual = if width < 400.0 { LOWEST_ROW + Space::HAIR } else { USUAL_ROW };
        (least <= TALLEST)
            .then_some(Height::between(least, lowest(usize::MAX, usual)?.min(TALLEST)))
    }

    /// The arrangement in which cells are largest.
    pub fn fit(contents: &Contents, room: Rect) -> Option<Self> {
        let with_row = |it: Arrangement| {
            let row = tallest_row(it.setting.cell_width(), |row| {
                it.height(contents, row) <= room.height()
            })?;
            Some((it, row))
        };
        let merit = |&(it, row): &(Arrangement, f64)| {
            // In one row, arrows can pass beneath the cards.
            let bonus = if it.cards_across == contents.tiles.len() { 2.0 } else { 1.0 };
            (it.setting.is_aligned, bonus * row * it.setting.cell_width().min(2.0 * row))
        };
        let (chosen, row) = contents.cuts().iter().find_map(|&most_rows| {
            let fitting = Arrangement::all(contents, room.width(), most_rows).filter_map(with_row);
            fitting.max_by(|a, b| merit(a).partial_cmp(&merit(b)).unwrap_or(Ordering::Equal))
        })?;
        let Arrangement { cards_across, gap, setting } = chosen;
        let mut cards = Vec::new();
        let mut top = room.y0;
        for (line, height) in
            contents.tiles.chunks(cards_across).zip(chosen.row_heights(contents, row))
        {
            for (nth, (tile, buffers)) in line.iter().enumerate() {
                let corner = Point::new(room.x0 + nth as f64 * (setting.card_width + gap), top);
                cards.push(setting.card(*tile, buffers, corner, row));
            }
            top += height + gap;
        }
        let is_one_row = cards_across == contents.tiles.len();
        Some(Self { cards, cell: Size::new(setting.cell_width(), row), is_one_row })
    }

    /// Cards in the squares of a map that has been zoomed in on.
    pub fn on_grid(contents: &Contents, grid: &ChipGrid) -> Option<Self> {
        let side = grid.pitch - grid.grout();
        let (setting, row) = MOST_ROWS.into_iter().find_map(|most_rows| {
            let setting = Setting::new(contents, side, most_rows)?;
            let fits = |row| {
                contents.tiles.iter().all(|(_, buffers)| setting.card_height(buffers, row) <= side)
            };
            Some((setting, tallest_row(LOWEST_ROW, fits)?))
        })?;
        let card = |(tile, buffers): &(Tile, Vec<Buffer>)| {
            let face = grid.face(*tile);
            Card { rect: face, ..setting.card(*tile, buffers, face.origin(), row) }
        };
        let cell = Size::new(setting.cell_width(), row);
        Some(Self { cards: contents.tiles.iter().map(card).collect(), cell, is_one_row: false })
    }

    pub fn card(&self, tile: Tile) -> Option<&Card> {
        tile.find_in(&self.cards, |card| card.tile)
    }

    /// The size of a cell as it is painted.
    pub fn face(&self) -> Size {
        self.cell - CELL_GAP
    }

    /// `None` if the cell is not shown.
    pub fn rect(&self, cell: Cell) -> Option<Rect> {
        let buffer = self.card(cell.tile)?.buffers.iter().find(|buffer| buffer.var == cell.var)?;
        let ShardOffset(offset) = cell.offset;
        let (line, column) = (offset / buffer.row_length, offset % buffer.row_length);
        let within = Vec2::new(column as f64 * self.cell.width, line as f64 * self.cell.height);
        let corner = Point::new(buffer.label.x0, buffer.label.y1) + within;
        (offset < buffer.shown).then(|| Rect::from_origin_size(corner, self.face()))
    }
}

impl Card {
    pub fn cells(&self, buffer: &BufferBox) -> impl Iterator<Item = Cell> + use<> {
        let (tile, var) = (self.tile, buffer.var);
        (0..buffer.shown).map(move |offset| Cell { var, tile, offset: ShardOffset(offset) })
    }
}
