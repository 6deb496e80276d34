//! A table with more elements than pixels, in blocks that each take their tiles' average colour.
//!
//! Taking one element from each block would turn a regular mapping into stripes that are not there.
//! So all blocks are the same size, and each is probed at scattered places of its own.

use super::table::TensorTable;
use crate::core::index::{SeenIndex, StoredIndex};
use crate::core::ipu::Tile;
use crate::present::draw::Colour;
use crate::present::draw::theme::{PLAIN_TILES, Theme};
use itertools::Itertools;
use kurbo::Size;
use std::ops::Range;

const MOST_BLOCKS: usize = 120;
/// The least size of a block, in pixels.
const SMALLEST_BLOCK: f64 = 2.0;
/// These show whether a block is all of one colour.
const FIRST_PROBES: usize = 4;
/// These are averaged if it is not.
const MOST_PROBES: usize = 32;
/// Tiles within one of this many parts of the ramp look alike.
const DISTINCT_SHADES: usize = 8;

/// One axis of the table, in blocks.
pub struct Blocks {
    /// The elements in each.
    pub size: usize,
    /// Those that are in view.
    pub numbers: Range<usize>,
    elements: usize,
}

impl Blocks {
    fn over(visible: Range<usize>, elements: usize, pixels: f64) -> Self {
        let most = ((pixels / SMALLEST_BLOCK) as usize).clamp(1, MOST_BLOCKS);
        let least = visible.len().div_ceil(most).max(1);
        // A size that divides the axis is likely to keep clear of the mapping's own edges too.
        let divisor = (least..=least + (least / 2).min(MOST_BLOCKS))
            .find(|&size| elements.is_multiple_of(size));
        let size = divisor.unwrap_or(least);
        Self { size, numbers: visible.start / size..visible.end.div_ceil(size), elements }
    }

    /// The elements that the blocks in view span. The last block may pass the end of the table.
    pub fn extent(&self) -> Range<usize> {
        self.numbers.start * self.size..self.numbers.end * self.size
    }

    fn elements_of(&self, number: usize) -> Range<usize> {
        number * self.size..((number + 1) * self.size).min(self.elements)
    }

    fn place_of(&self, element: usize) -> Option<usize> {
        let number = element / self.size;
        self.numbers.contains(&number).then(|| number - self.numbers.start)
    }
}

pub struct Blend {
    pub across: Blocks,
    pub down: Blocks,
    /// Row by row.
    pub colours: Vec<Colour>,
    /// Whether most blocks hold tiles of unlike colours. All then have the average of the whole.
    pub is_too_fine: bool,
}

impl Blend {
    pub fn of(
        theme: Theme,
        table: &TensorTable,
        rows: Range<usize>,
        columns: Range<usize>,
        pixels: Size,
    ) -> Self {
        let across = Blocks::over(columns, table.columns, pixels.width);
        let down = Blocks::over(rows, table.rows, pixels.height);
        let prober = Prober { theme, table, across: &across, down: &down };
        let blocks = down.numbers.clone().cartesian_product(across.numbers.clone());
        let even: Vec<_> = blocks.clone().map(|block| prober.even_colour(block)).collect();
        let is_too_fine = 2 * even.iter().filter(|colour| colour.is_none()).count() > even.len();
        let colours = if is_too_fine {
            let overall = average(blocks.flat_map(|block| prober.colours(block, 1)));
            vec![overall; even.len()]
        } else {
            let blended = |block| average(prober.colours(block, MOST_PROBES));
            even.into_iter()
                .zip(blocks)
                .map(|(even, block)| even.unwrap_or_else(|| blended(block)))
                .collect()
        };
        Self { across, down, colours, is_too_fine }
    }

    /// Which of the colours cover any of a tile's elements. If it has very many, they are those
    /// that cover mostly its own, as far as one probe of each can tell.
    pub fn places_on(&self, table: &TensorTable, tile: Tile) -> Vec<usize> {
        const MOST_LISTED: usize = 1 << 16;
        if table.port.mapping.sizes()[tile.index()] <= MOST_LISTED {
            let elements = elements_on(table, tile).into_iter();
            return elements.filter_map(|element| self.place_of(table, element)).collect();
        }
        let theme = table.subject.medium.theme;
        let prober = Prober { theme, table, across: &self.across, down: &self.down };
        let blocks = self.down.numbers.clone().cartesian_product(self.across.numbers.clone());
        blocks.positions(|block| prober.tiles(block, 1).contains(&tile)).collect()
    }

    /// Which of the colours covers an element, if it is in view.
    pub fn place_of(&self, table: &TensorTable, element: usize) -> Option<usize> {
        let row = self.down.place_of(element / table.columns)?;
        Some(row * self.across.numbers.len() + self.across.place_of(element % table.columns)?)
    }
}

struct Prober<'a> {
    theme: Theme,
    table: &'a TensorTable<'a>,
    across: &'a Blocks,
    down: &'a Blocks,
}

impl Prober<'_> {
    /// The tiles of all a block's elements, or if it has more than `most`, of that many.
    fn tiles(&self, (row, column): (usize, usize), most: usize) -> impl Iterator<Item = Tile> {
        let rows = self.down.elements_of(row);
        let columns = self.across.elements_of(column);
        let elements = rows.len() * columns.len();
        let seed = ((row * MOST_BLOCKS + column) as u64).wrapping_mul(MOST_PROBES as u64);
        (0..elements.min(most)).map(move |probe| {
            let within =
                if elements <= most { probe } else { scattered(seed + probe as u64, elements) };
            let row = rows.start + within / columns.len();
            let column = columns.start + within % columns.len();
            self.table.port.cell(SeenIndex(row * self.table.columns + column)).tile
        })
    }

    fn colour(&self, tile: Tile) -> Colour {
        match self.table.port.mapping.tiles() {
            few @ ..=PLAIN_TILES => self.theme.tile_tint(tile, few),
            many => self.theme.tile_colour(tile, many),
        }
    }

    fn colours(&self, block: (usize, usize), most: usize) -> impl Iterator<Item = Colour> {
        self.tiles(block, most).map(move |tile| self.colour(tile))
    }

    /// A block's colour, if its tiles all look alike.
    fn even_colour(&self, block: (usize, usize)) -> Option<Colour> {
        // Few shades keep an exported picture small.
        const SHADES: f64 = 96.0;
        let tiles = self.table.port.mapping.tiles();
        let probed = self.tiles(block, FIRST_PROBES).map(Tile::index);
        let (least, most) = probed.minmax().into_option()?;
        if (most - least) * DISTINCT_SHADES >= tiles {
            return None;
        }
        if tiles <= PLAIN_TILES {
            return Some(self.colour(Tile::new(least)));
        }
        let fraction = (least + most) as f64 / 2.0 / (tiles - 1) as f64;
        Some(self.theme.tile_ramp((fraction * SHADES).round() / SHADES))
    }
}

fn elements_on(table: &TensorTable, tile: Tile) -> Vec<usize> {
    let port = table.port;
    let offsets = 0..port.mapping.sizes()[tile.index()];
    let stored = port.mapping.elements_at(tile, offsets).flatten();
    stored.map(|element| port.view.seen(StoredIndex(element)).0).collect()
}

/// A number below `limit` that bears no pattern from one seed to the next.
fn scattered(seed: u64, limit: usize) -> usize {
    const ODD_MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (seed + 1).wrapping_mul(ODD_MIXER);
    let mixed = (mixed ^ (mixed >> 29)).wrapping_mul(ODD_MIXER);
    (((mixed >> 32) * limit as u64) >> 32) as usize
}

fn average(colours: impl Iterator<Item = Colour>) -> Colour {
    let mut sums = [0_u32; 4];
    let mut count = 0;
    for Colour(channels) in colours {
        for (sum, channel) in sums.iter_mut().zip(channels) {
            *sum += u32::from(channel);
        }
        count += 1;
    }
    Colour(sums.map(|sum| (sum / count.max(1)) as u8))
}
