//! The widths of letters, read from the fonts in `static/fonts`.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use ttf_parser::Face;

/// The fonts that text is painted in. They all have the letter widths of those that it is measured in.
pub const FAMILIES: &str = "Arial, 'Liberation Sans', 'Tilescope Sans', Helvetica, sans-serif";

pub const REGULAR: &[u8] = include_bytes!("../../../static/fonts/TilescopeSans-Regular.ttf");
pub const BOLD: &[u8] = include_bytes!("../../../static/fonts/TilescopeSans-Bold.ttf");

/// How far letters reach above the baseline, in ems.
pub const ASCENT: f64 = 0.73;
/// How far letters reach below the baseline, in ems.
pub const DESCENT: f64 = 0.21;
/// How far the middle of a figure is above the baseline, in ems.
pub const MIDDLE: f64 = 0.35;
/// From one baseline to the next, in ems.
pub const LEADING: f64 = 1.35;

/// Other letters are painted in whatever font has them. Ideographs are 1 em wide, and emoji a little more.
const UNKNOWN_ADVANCE: f64 = 1.25;

static REGULAR_ADVANCES: LazyLock<Advances> = LazyLock::new(|| Advances::of(REGULAR));
static BOLD_ADVANCES: LazyLock<Advances> = LazyLock::new(|| Advances::of(BOLD));

/// The width of each letter of one font, in ems.
pub(super) struct Advances {
    latin_1: [f64; 256],
    signs: BTreeMap<char, f64>,
}

impl Advances {
    pub fn regular() -> &'static Self {
        &REGULAR_ADVANCES
    }

    pub fn bold() -> &'static Self {
        &BOLD_ADVANCES
    }

    fn of(font: &[u8]) -> Self {
        let face = Face::parse(font, 0).expect("the fonts that are built in are valid");
        let mut advances = Self { latin_1: [UNKNOWN_ADVANCE; 256], signs: BTreeMap::new() };
        for table in face.tables().cmap.iter().flat_map(|cmap| cmap.subtables) {
            table.codepoints(|code| advances.learn(&face, code));
        }
        advances
    }

    fn learn(&mut self, face: &Face, code: u32) {
        let Some(letter) = char::from_u32(code) else { return };
        let Some(glyph) = face.glyph_index(letter) else { return };
        let Some(units) = face.glyph_hor_advance(glyph) else { return };
        let advance = f64::from(units) / f64::from(face.units_per_em());
        if let Some(known) = self.latin_1.get_mut(letter as usize) {
            *known = advance;
        } else {
            self.signs.insert(letter, advance);
        }
    }

    pub fn get(&self, letter: char) -> f64 {
        let known = self.latin_1.get(letter as usize).or_else(|| self.signs.get(&letter));
        known.copied().unwrap_or(UNKNOWN_ADVANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_are_as_wide_as_helvetica_s() {
        let thousandths = |advances: &Advances, letter| (advances.get(letter) * 1000.0).round();
        assert_eq!(thousandths(Advances::regular(), '0'), 556.0);
        assert_eq!(thousandths(Advances::regular(), 'i'), 222.0);
        assert_eq!(thousandths(Advances::bold(), 'i'), 278.0);
    }

    #[test]
    fn only_letters_that_pictures_do_not_use_are_guessed() {
        for sign in "µμ≈×→←−–—…·∞²≤≥‹›“”’".chars() {
            assert!(Advances::regular().get(sign) <= 1.0, "{sign}");
            assert!(Advances::bold().get(sign) <= 1.0, "{sign}");
        }
        assert_eq!(Advances::regular().get('字'), UNKNOWN_ADVANCE);
    }
}
