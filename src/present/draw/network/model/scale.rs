//! How large a key is beside the others, which is what its colour shows.

use super::Network;
use crate::core::index::{Place, RoundIndex};
use crate::core::layout::even_cut;
use crate::core::sim::Moment;
use crate::core::study::RowKeys;
use std::ops::Range;

/// Some keys in order, among which any other can be ranked.
pub struct KeyScale(Vec<f64>);

/// In a row this short, keys are known by sight, so each keeps one colour throughout.
const SHORT_ROW: usize = 64;
const MOST_MARKS: usize = 128;

impl KeyScale {
    /// In a long row, keys are ranked among the survivors, or else those would all look alike.
    pub fn is_among_survivors(network: &Network) -> bool {
        network.discards() && network.ranking.n > SHORT_ROW
    }

    pub fn at(network: &Network, keys: RowKeys, moment: Moment) -> Self {
        let live = if Self::is_among_survivors(network) {
            network.live(moment)
        } else {
            network.ranking.n
        };
        // All the rounds between two discards hold the same keys, and so share a scale.
        let first = RoundIndex(network.rounds.partition_point(|round| round.pairing.live > live));
        let mut marks = keys.keys_at(Moment::Before(first), &Self::spread(0..live, MOST_MARKS));
        marks.sort_by(f64::total_cmp);
        Self(marks)
    }

    /// From 0 for the smallest to 1 for the largest. Equal keys take the middle of their ranks.
    pub fn fraction(&self, key: f64) -> f64 {
        let below = self.0.partition_point(|&mark| mark < key);
        let equal = self.0[below..].partition_point(|&mark| mark <= key);
        let rank = below as f64 + (equal as f64 - 1.0) / 2.0;
        (rank / (self.0.len() - 1).max(1) as f64).clamp(0.0, 1.0)
    }

    /// All the places, or if they are too many, one from each of `most` equal stretches.
    ///
    /// Evenly spaced samples would beat against the network's own periods, and show stripes that
    /// are not there. So each lies a haphazard way into its stretch.
    pub fn spread(places: Range<usize>, most: usize) -> Vec<Place> {
        const PRIME: usize = 1009;
        const STRIDE: usize = 7919;
        let count = places.len().min(most);
        let sample = |stretch: usize| {
            let start = even_cut(places.len(), stretch, count);
            let end = even_cut(places.len(), stretch + 1, count);
            let haphazard = stretch * stretch % PRIME * STRIDE % PRIME;
            Place(places.start + start + even_cut(end - start, haphazard, PRIME))
        };
        (0..count).map(sample).collect()
    }
}
