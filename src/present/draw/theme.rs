//! One colour for each meaning. `static/style/colours.css` uses the same ones.
//!
//! Meanings that are seen together differ in lightness or along blue to yellow, so that readers who
//! confuse red and green can tell them apart.

use super::{Anchor, Colour, TextStyle};
use crate::core::ipu::Tile;
use crate::core::program::Step;

#[derive(Clone, Copy)]
pub struct Theme {
    pub paper: Colour,
    /// Tiles, and whatever else is there but idle.
    pub card: Colour,
    pub line: Colour,
    pub muted: Colour,
    pub ink: Colour,
    /// The followed value, the selection and links.
    pub followed: Colour,
    /// A cell or a tile that holds data.
    pub held: Colour,
    /// Data that is being worked on, or that belongs with the followed value.
    pub solid: Colour,
    pub compute: Colour,
    pub exchange: Colour,
    /// An exchange that uses the links between IPUs.
    pub between_ipus: Colour,
    /// Overflow, and memory that does not fit.
    pub danger: Colour,
    /// The shades of the first and the last of many tiles.
    tiles: [Colour; 2],
    has_hues: bool,
}

/// Up to this many tiles each have a colour of their own.
pub const PLAIN_TILES: usize = 8;

/// None of these can be taken for the orange, magenta or blue that have meanings.
const TILE_HUES: [u32; PLAIN_TILES] =
    [0x2a_a198, 0xc9_a800, 0x8a_6fd6, 0x5a_a832, 0x3f_aed6, 0x9c_7250, 0x64_748b, 0x8c_9440];

impl Theme {
    pub const LIGHT: Self = Self {
        paper: Colour::WHITE,
        card: Colour::hex(0xf1_f3f6),
        line: Colour::hex(0xd3_d8e0),
        muted: Colour::hex(0x5b_6472),
        ink: Colour::hex(0x1a_1f29),
        followed: Colour::hex(0x24_56c7),
        held: Colour::hex(0xdb_e1ec),
        solid: Colour::hex(0x98_a5c0),
        compute: Colour::hex(0xa8_327f),
        exchange: Colour::hex(0xe0_8a1e),
        between_ipus: Colour::hex(0xb0_5508),
        danger: Colour::hex(0xc4_2020),
        tiles: [Colour::hex(0xe2_e7f0), Colour::hex(0x6b_7894)],
        has_hues: true,
    };

    pub const DARK: Self = Self {
        paper: Colour::hex(0x14_171d),
        card: Colour::hex(0x22_2731),
        line: Colour::hex(0x3a_4250),
        muted: Colour::hex(0x9e_a8b8),
        ink: Colour::hex(0xe9_ecf2),
        followed: Colour::hex(0x7c_a6ff),
        held: Colour::hex(0x33_3b4b),
        solid: Colour::hex(0x62_6f8b),
        compute: Colour::hex(0xd4_6bb0),
        exchange: Colour::hex(0xf5_a93c),
        between_ipus: Colour::hex(0xd0_6a1c),
        danger: Colour::hex(0xff_6b6b),
        tiles: [Colour::hex(0x2c_3342), Colour::hex(0x8e_9bb6)],
        has_hues: true,
    };

    pub const GREY: Self = Self {
        followed: Colour::hex(0x10_1010),
        compute: Colour::hex(0x3c_3c3c),
        between_ipus: Colour::hex(0x68_6868),
        exchange: Colour::hex(0x96_9696),
        danger: Colour::hex(0),
        has_hues: false,
        ..Self::LIGHT
    };

    /// Tiles, from the first at 0 to the last at 1.
    pub fn tile_ramp(self, fraction: f64) -> Colour {
        let [first, last] = self.tiles;
        first.mix(last, fraction)
    }

    /// A tile's colour for lines and small marks.
    pub fn tile_colour(self, tile: Tile, tiles: usize) -> Colour {
        if tiles <= PLAIN_TILES && self.has_hues {
            return Colour::hex(TILE_HUES[tile.index() % PLAIN_TILES]);
        }
        self.tile_ramp(tile.index() as f64 / (tiles.max(2) - 1) as f64)
    }

    /// A tile's colour as the ground of a cell, which its value can be read on.
    pub fn tile_tint(self, tile: Tile, tiles: usize) -> Colour {
        match tiles {
            ..=PLAIN_TILES if self.has_hues => self.tile_colour(tile, tiles).mix(self.paper, 0.6),
            ..=PLAIN_TILES => self.tile_colour(tile, tiles),
            _ => self.held,
        }
    }

    /// What lies with the followed value, such as the rest of its tile's share.
    pub fn followed_group(self) -> Colour {
        self.followed.mix(self.paper, 0.45)
    }

    /// The one ordered scale, for a quantity that the reader has asked for. It runs from 0 to 1.
    pub fn scale(self, fraction: f64) -> Colour {
        let strongest = self.ink.mix(Colour::hex(0x0e_9f8a), 0.6);
        self.card.mix(strongest, 0.1 + 0.9 * fraction)
    }

    /// A tile that takes no part.
    pub fn idle(self) -> Colour {
        self.card
    }

    /// Orange for an exchange, and magenta for any other step.
    pub fn of_step(self, step: &Step) -> Colour {
        if step.action.is_exchange() { self.exchange } else { self.compute }
    }

    /// A colour drawn towards the ink, so that words in it can be read on the paper.
    pub fn legible(self, colour: Colour) -> Colour {
        colour.mix(self.ink, 0.35)
    }

    pub fn text(self, size: f64) -> TextStyle {
        TextStyle { size, colour: self.ink, anchor: Anchor::Start, bold: false }
    }

    pub fn quiet(self, size: f64) -> TextStyle {
        self.text(size).coloured(self.muted)
    }

    /// A ground that hints at a colour, and that ink can be read on.
    pub fn wash(self, colour: Colour) -> Colour {
        colour.mix(self.paper, 0.8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    fn lightness(colour: Colour) -> u8 {
        colour.grey().0[0]
    }

    #[test]
    fn in_grey_the_meanings_that_are_seen_together_differ_in_lightness() {
        let Theme { compute, exchange, between_ipus, held, .. } = Theme::GREY;
        let levels = [compute, between_ipus, exchange, held].map(lightness).into_iter();
        assert!(levels.tuple_windows().all(|(darker, lighter)| lighter >= darker + 36));
    }

    #[test]
    fn in_grey_the_ramp_of_tiles_runs_one_way() {
        let along = (0..=8).map(|eighths| 1.0 - f64::from(eighths) / 8.0);
        let levels = along.map(|fraction| lightness(Theme::GREY.tile_ramp(fraction)));
        assert!(levels.tuple_windows().all(|(darker, lighter)| lighter > darker + 8));
    }
}
