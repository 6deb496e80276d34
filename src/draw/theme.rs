//! One colour for each meaning. `static/style/colours.css` uses the same ones.

use super::Colour;
use crate::ipu::Tile;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub struct Theme {
    pub paper: Colour,
    /// Tiles, and whatever else is there but idle.
    pub card: Colour,
    pub line: Colour,
    pub muted: Colour,
    pub ink: Colour,
    pub compute: Colour,
    pub exchange: Colour,
    pub sync: Colour,
    pub memory: Colour,
    pub danger: Colour,
}

impl Theme {
    pub fn new(dark: bool) -> Self {
        let pick = |light, night| Colour::hex(if dark { night } else { light });
        Self {
            paper: pick(0xff_ffff, 0x14_171d),
            card: pick(0xf1_f3f6, 0x22_2731),
            line: pick(0xd3_d8e0, 0x3a_4250),
            muted: pick(0x5b_6472, 0x9e_a8b8),
            ink: pick(0x1a_1f29, 0xe9_ecf2),
            compute: pick(0xa8_327f, 0xe0_7abd),
            exchange: pick(0xd9_7706, 0xf5_a93c),
            sync: pick(0x9a_a3b2, 0x6b_7585),
            memory: pick(0x3d_5a80, 0x8f_b3e0),
            danger: pick(0xc4_2020, 0xff_6b6b),
        }
    }

    /// A hue at a strength from 0 to 1. Anything above nothing stands out from idle.
    pub fn heat(self, hue: Colour, strength: f32) -> Colour {
        if strength <= 0.0 {
            self.card
        } else {
            self.card.mix(hue, 0.22 + 0.78 * (strength.min(1.0) * 24.0).round() / 24.0)
        }
    }

    /// What is not part of the selection.
    pub fn dimmed(self, colour: Colour) -> Colour {
        colour.mix(self.paper, 0.78)
    }
}

fn sample(gradient: colorous::Gradient, at: f64) -> Colour {
    let (r, g, b) = gradient.eval_continuous(at).as_tuple();
    Colour([r, g, b, 0xff])
}

pub const PLAIN_TILES: usize = 8;

/// Tiles run along one ramp. Where there are many, every other one is paler, so that borders show.
pub fn tile_colour(tile: Tile, tiles: usize) -> Colour {
    let colour = tile_ramp(tile.index() as f32 / (tiles.max(2) - 1) as f32);
    if tiles > PLAIN_TILES && tile.index() % 2 == 1 {
        colour.mix(Colour::hex(0xff_ffff), 0.28)
    } else {
        colour
    }
}

pub fn tile_ramp(at: f32) -> Colour {
    static RAMP: LazyLock<[Colour; 256]> = LazyLock::new(|| {
        std::array::from_fn(|step| sample(colorous::VIRIDIS, 0.2 + 0.76 * step as f64 / 255.0))
    });
    RAMP[usize::from((at * 255.0) as u8)]
}

/// Keys, from the smallest at 0 to the largest at 1.
pub fn key_ramp(at: f32) -> Colour {
    sample(colorous::MAGMA, 0.08 + 0.88 * f64::from((at * 31.0).round() / 31.0))
}
