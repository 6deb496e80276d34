//! The keys of a stretch of the row, and the runs that they make before and after the present round.
//!
//! A *bitonic* run rises and falls once, or would if it were turned round a ring. Comparing its two
//! halves place by place leaves two bitonic runs, with no key of one above any key of the other:
//!
//! ```text
//! 1 4 6 7 | 8 5 3 2      becomes      1 4 3 2 | 8 5 6 7
//! ```

use super::network::RowNetwork;
use super::round::RowRound;
use crate::core::index::Place;
use crate::core::sim::Moment;
use crate::core::study::RowKeys;
use itertools::Itertools;
use std::ops::Range;

/// The places that a profile covers.
#[derive(Clone, Debug)]
pub struct Window {
    pub places: Range<usize>,
    /// One place in so many is looked at. It divides the distance, so a sample's partner is one too.
    pub stride: usize,
}

pub struct Profile {
    /// One for each sample of the window.
    pub elements: Vec<Place>,
    pub keys: Vec<f64>,
    pub runs: Vec<KeyRun>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KeyRun {
    pub places: Range<usize>,
    pub shape: RunShape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunShape {
    Single,
    Rising,
    Falling,
    /// Sorted, with every key equal.
    Level,
    Bitonic,
    /// The half of a block that has just been given its smaller keys.
    Smaller,
    Larger,
    /// It takes no part in the round.
    Idle,
}

const FEWEST_PLACES: usize = 32;
const MOST_SAMPLES: usize = 128;
/// A row this short is shown whole.
const SHORT_ROW: usize = 64;

impl Window {
    /// A whole block of comparisons around a place, and two neighbouring runs if they are short.
    pub fn around(round: &RowRound, place: Place) -> Self {
        let live = round.pairing.live;
        if live <= SHORT_ROW {
            return Self { places: 0..live, stride: 1 };
        }
        let two_runs = round.run_length().saturating_mul(2).clamp(FEWEST_PLACES, MOST_SAMPLES);
        let length = two_runs.max(2 * round.pairing.distance);
        let mut start = place.0 - place.0 % length;
        let end = live.min(start + length);
        // A ragged end may be too short to show anything alone.
        if end - start <= length / 2 {
            start = start.saturating_sub(length);
        }
        Self { places: start..end, stride: length.div_ceil(MOST_SAMPLES) }
    }

    pub fn samples(&self) -> Vec<Place> {
        self.places.clone().step_by(self.stride).map(Place).collect()
    }

    /// Which samples lie within some places.
    pub fn samples_of(&self, places: &Range<usize>) -> Range<usize> {
        let sample = |place: usize| (place - self.places.start).div_ceil(self.stride);
        sample(places.start)..sample(places.end)
    }
}

impl Profile {
    pub fn before(network: &RowNetwork, keys: RowKeys, window: &Window) -> Self {
        let round = network.this_round();
        let distance = round.pairing.distance;
        let mut profile = Self::bare(keys, Moment::Before(network.now.round), window);
        if network.starts_from_sorted_runs() {
            profile.cut(round, window, distance, |_, keys| sorted_shape(keys));
        } else {
            profile.cut(round, window, 2 * distance, |_, _| RunShape::Bitonic);
        }
        profile
    }

    pub fn after(network: &RowNetwork, keys: RowKeys, window: &Window) -> Self {
        let round = network.this_round();
        let distance = round.pairing.distance;
        let mut profile = Self::bare(keys, Moment::After(network.now.round), window);
        if distance == 1 && !round.is_merge() {
            profile.cut(round, window, round.run_length(), |_, keys| sorted_shape(keys));
        } else {
            profile.cut(round, window, distance, |start, _| match round.pair_of(start) {
                Some(pair) if pair.larger() == start => RunShape::Larger,
                Some(_) => RunShape::Smaller,
                None => RunShape::Idle,
            });
        }
        profile
    }

    fn bare(keys: RowKeys, moment: Moment, window: &Window) -> Self {
        let elements = keys.elements_at(moment, &window.samples());
        let keys = elements.iter().map(|&element| keys.key(element)).collect();
        Self { elements, keys, runs: Vec::new() }
    }

    /// Cuts the active places into runs of a length. Whatever sits the round out is one run more.
    fn cut(
        &mut self,
        round: &RowRound,
        window: &Window,
        length: usize,
        shape_of: impl Fn(Place, &[f64]) -> RunShape,
    ) {
        let Range { start, end } = window.places;
        let active_end = round.pairing.active.clamp(start, end);
        let mut first = start;
        while first < active_end {
            let places = first..(first - first % length + length).min(active_end);
            let shape = shape_of(Place(first), &self.keys[window.samples_of(&places)]);
            first = places.end;
            self.runs.push(KeyRun { places, shape });
        }
        if active_end < end {
            self.runs.push(KeyRun { places: active_end..end, shape: RunShape::Idle });
        }
    }
}

/// Which way a run is sorted. A ragged end that has sat out a doubling is only bitonic.
fn sorted_shape(keys: &[f64]) -> RunShape {
    let rises = keys.iter().tuple_windows().any(|(key, next)| key < next);
    let falls = keys.iter().tuple_windows().any(|(key, next)| key > next);
    match (rises, falls) {
        (true, false) => RunShape::Rising,
        (false, true) => RunShape::Falling,
        (true, true) => RunShape::Bitonic,
        (false, false) if keys.len() == 1 => RunShape::Single,
        (false, false) => RunShape::Level,
    }
}
