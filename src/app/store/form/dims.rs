//! The picker of the dimensions to reduce, or of the one to rank.

use crate::app::store::{Document, OperationKind};
use crate::core::scenario::Dim;
use itertools::Itertools;
use json::{Value, json};
use serde::Deserialize;

/// The dimensions that a document has chosen, as they were written.
pub struct DimPicker {
    /// The key that it edits.
    pub path: &'static str,
    shape: Vec<usize>,
    written: Vec<Dim>,
    takes: Takes,
}

#[derive(Clone, Copy)]
enum Takes {
    Any,
    /// With none written, it is the last.
    One,
}

#[derive(Debug, PartialEq)]
pub struct DimButton {
    pub dim: Dim,
    /// Nothing if the shape has no such dimension.
    pub size: Option<usize>,
    pub is_chosen: bool,
    /// The key's value once the button has been pressed.
    pub pressed: Value,
}

impl DimPicker {
    pub fn of(document: &Document) -> Self {
        let shape = document.shape();
        if document.operation() == OperationKind::TopK {
            let path = "top_k.dim";
            let written = Vec::from_iter(Dim::deserialize(document.get(path)).ok());
            Self { path, shape, written, takes: Takes::One }
        } else {
            let path = "reduce.dims";
            let written = Vec::deserialize(document.get(path)).unwrap_or_default();
            Self { path, shape, written, takes: Takes::Any }
        }
    }

    /// The indices of the chosen dimensions that the shape has.
    pub fn chosen(&self) -> Vec<usize> {
        match self.takes {
            Takes::One if self.written.is_empty() => Dim::indices(&[Dim::LAST], self.rank()),
            Takes::One | Takes::Any => Dim::indices(&self.written, self.rank()),
        }
    }

    /// A button for each dimension, and for any that is chosen though the shape has lost it.
    pub fn buttons(&self) -> Vec<DimButton> {
        let chosen = self.chosen();
        let mut buttons = Vec::new();
        for (index, &size) in self.shape.iter().enumerate() {
            let dim = self.spelling(index);
            buttons.push(self.button(dim, Some(size), chosen.contains(&index)));
        }
        for &dim in self.written.iter().sorted().dedup() {
            if dim.index(self.rank()).is_none() {
                buttons.push(self.button(dim, None, true));
            }
        }
        buttons
    }

    /// Whether every chosen dimension is written as a negative number.
    pub fn counts_from_end(&self) -> bool {
        !self.written.is_empty() && self.written.iter().all(|dim| dim.counts_from_end())
    }

    /// The key's value for the same dimensions, counted from the other end.
    pub fn recounted(&self) -> Value {
        let recount = |index| {
            if self.counts_from_end() {
                Dim::from_start(index)
            } else {
                Dim::from_end(index, self.rank())
            }
        };
        let dims = self.chosen().into_iter().map(recount).collect_vec();
        match self.takes {
            Takes::Any => json!(dims),
            Takes::One => json!(dims.first()),
        }
    }

    fn rank(&self) -> usize {
        self.shape.len()
    }

    /// A dimension as it was written, or else counted as the chosen ones are.
    fn spelling(&self, index: usize) -> Dim {
        match self.written.iter().find(|dim| dim.index(self.rank()) == Some(index)) {
            Some(&dim) => dim,
            None if self.counts_from_end() => Dim::from_end(index, self.rank()),
            None => Dim::from_start(index),
        }
    }

    fn button(&self, dim: Dim, size: Option<usize>, is_chosen: bool) -> DimButton {
        let pressed = match self.takes {
            Takes::One if size.is_none() => Value::Null,
            Takes::One if is_chosen => json!(self.written.first()),
            Takes::One => json!(dim),
            Takes::Any if is_chosen => json!(self.without(dim)),
            Takes::Any => json!(self.with(dim)),
        };
        DimButton { dim, size, is_chosen, pressed }
    }

    fn with(&self, dim: Dim) -> Vec<Dim> {
        let all = self.written.iter().copied().chain([dim]);
        all.sorted_by_key(|dim| dim.index(self.rank())).collect()
    }

    /// A dimension may have been written twice, and from both ends.
    fn without(&self, dim: Dim) -> Vec<Dim> {
        let is_same = |other: Dim| match dim.index(self.rank()) {
            Some(index) => other.index(self.rank()) == Some(index),
            None => other == dim,
        };
        self.written.iter().copied().filter(|&other| !is_same(other)).collect()
    }
}
