//! The indices or values of a top-k that are not where a stable sort of the given keys puts them.

use super::Simulation;
use super::reference::choose;
use crate::core::index::BatchRow;
use crate::core::program::Goal;
use crate::core::scenario::{Numbers, Values};
use std::collections::{HashMap, HashSet};

/// Counts of the carried values that differ from a stable sort's, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Misplaced {
    /// Their keys were different as given, and became equal when they were rounded.
    pub by_rounding: usize,
    /// Their keys were equal as given, so either order is a correct answer.
    pub among_ties: usize,
}

impl Misplaced {
    /// `None` unless the routine is a top-k that carries something.
    pub fn of(simulation: &Simulation, given_keys: &Numbers) -> Option<Self> {
        let Goal::Ranking(ranking) = &simulation.routine().goal else { return None };
        let ([keys, carried], [kept_keys, kept]) =
            (&simulation.inputs[..], &simulation.outputs[..])
        else {
            return None;
        };
        let mut misplaced = Self::default();
        let chosen = choose(ranking, given_keys);
        if chosen.is_empty() {
            return Some(misplaced);
        }
        for row in (0..ranking.batch).map(BatchRow) {
            let outputs = ranking.output_rows().elements_of(row).map(|output| output.0);
            let differing: Vec<_> =
                outputs.filter(|&at| kept.words[at] != carried.words[chosen[at]]).collect();
            if differing.is_empty() {
                continue;
            }
            let row_keys = ranking.input_rows.elements_of(row).map(|key| key.0);
            let merged = merged_by_rounding(row_keys, keys, given_keys);
            for output in differing {
                if merged.contains(&identity(kept_keys.at(output))) {
                    misplaced.by_rounding += 1;
                } else {
                    misplaced.among_ties += 1;
                }
            }
        }
        Some(misplaced)
    }
}

/// The rounded keys of one row that stand for more than one given number.
fn merged_by_rounding(
    row: impl Iterator<Item = usize>,
    rounded: &Values,
    given: &Numbers,
) -> HashSet<u64> {
    let mut first_given = HashMap::new();
    let mut merged = HashSet::new();
    for index in row {
        let key = identity(rounded.at(index));
        if *first_given.entry(key).or_insert(given.at(index)) != given.at(index) {
            merged.insert(key);
        }
    }
    merged
}

/// Bits that equal keys share. Adding zero makes the two zeros one, as they are to the network.
fn identity(key: f64) -> u64 {
    (key + 0.0).to_bits()
}
