//! How tall a key's bar is.

use itertools::Itertools;

/// The finite keys that the shortest and the tallest bars stand for.
#[derive(Clone, Copy)]
pub struct Heights {
    pub least: f64,
    pub most: f64,
}

impl Heights {
    pub fn over(keys: impl Iterator<Item = f64>) -> Self {
        let finite = keys.filter(|key| key.is_finite());
        let (least, most) = finite.minmax().into_option().unwrap_or_default();
        Self { least, most }
    }

    /// From 0 for the least to 1 for the most. Infinities lie a little beyond.
    pub fn fraction(self, key: f64) -> f64 {
        const BEYOND: f64 = 0.06;
        let along = (key - self.least) / (self.most - self.least);
        if along.is_nan() { 0.5 } else { along.clamp(-BEYOND, 1.0 + BEYOND) }
    }
}
