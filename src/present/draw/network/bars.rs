//! How long a key's bar is.

use itertools::Itertools;

/// The finite keys that the shortest and the longest bars stand for.
#[derive(Clone, Copy)]
pub struct BarScale {
    least: f64,
    most: f64,
}

impl BarScale {
    pub fn over(keys: impl IntoIterator<Item = f64>) -> Self {
        let finite = keys.into_iter().filter(|key| key.is_finite());
        let (least, most) = finite.minmax().into_option().unwrap_or_default();
        // Bars can be in proportion only if no key is negative.
        Self { least: least.min(0.0), most }
    }

    /// The fraction of the room that a bar takes. The least key still has a bar, and infinities lie
    /// a little beyond the ends.
    pub fn fraction(self, key: f64) -> f64 {
        const SHORTEST: f64 = 0.12;
        const LONGEST: f64 = 0.94;
        let along = (key - self.least) / (self.most - self.least);
        let along = if along.is_nan() { 0.5 } else { along };
        (SHORTEST + along * (LONGEST - SHORTEST)).clamp(SHORTEST / 2.0, 1.0)
    }
}
