//! Names for new tensors, which no other tensor has.

use crate::core::scenario::{Workload, limits};
use std::collections::{HashMap, HashSet};

/// Room for an underscore and a number.
const SUFFIX_CHARACTERS: usize = 8;

#[derive(Default)]
pub struct Names {
    /// Each name is its bare stem, though other tensors may have it too.
    may_repeat: bool,
    taken: HashSet<String>,
    /// The last number that was put after each stem, so that a thousand layers do not each count
    /// up from 2.
    last_numbers: HashMap<String, usize>,
}

impl Names {
    pub fn of(workload: &Workload) -> Self {
        let taken = workload.tensors.iter().filter_map(|tensor| tensor.name.clone()).collect();
        Self { taken, ..Self::default() }
    }

    pub fn repeating() -> Self {
        Self { may_repeat: true, ..Self::default() }
    }

    /// Takes `stem` itself if it is free, and otherwise `stem_2`, `stem_3` and so on.
    pub fn unused(&mut self, stem: &str) -> String {
        if self.may_repeat {
            return stem.into();
        }
        let stem: String = stem.chars().take(limits::NAME_CHARACTERS - SUFFIX_CHARACTERS).collect();
        let number = self.last_numbers.entry(stem.clone()).or_insert(1);
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }
}
