//! Names for new tensors, which no other tensor has.

use crate::core::scenario::{Workload, limits};
use std::collections::{HashMap, HashSet};

/// Room for an underscore and a number.
const SUFFIX_CHARACTERS: usize = 8;

#[derive(Default)]
pub struct Names {
    /// Each name is its bare stem, though other tensors may have it too.
    may_repeat: bool,
    /// The tensors within a layer are named after it, because there are many layers.
    names_layers: bool,
    taken: HashSet<String>,
    /// The last number that was put after each stem, so that a thousand layers do not each count
    /// up from 2.
    last_numbers: HashMap<String, usize>,
}

impl Names {
    pub fn of(workload: &Workload) -> Self {
        let taken = workload.tensors.iter().filter_map(|tensor| tensor.name.clone()).collect();
        Self { taken, names_layers: workload.is_long_list(), ..Self::default() }
    }

    pub fn repeating() -> Self {
        Self { may_repeat: true, ..Self::default() }
    }

    /// A name for a tensor between a layer's calls, such as `mean`, or in a model `h.0.ln_1:mean`.
    pub fn within_layer(&mut self, layer: Option<&str>, stem: &str) -> String {
        match layer.filter(|_| self.names_layers) {
            Some(layer) => self.unused(&format!("{layer}:{stem}")),
            None => self.unused(stem),
        }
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
