//! The picker of the dimensions to reduce, or of the one to rank.

use super::control::DimButton;
use super::field::Fields;
use super::{Control, Field, FormPart, FormPhrase, FormTopic, words};
use crate::core::scenario::Dim;
use itertools::Itertools;

/// The dimensions that an operation has chosen, as they were written.
pub struct DimPicker {
    pub shape: Vec<usize>,
    pub written: Vec<Dim>,
    pub takes: Takes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Any,
    /// With none written, it is the last.
    One,
}

impl DimPicker {
    /// The buttons, and a checkbox that counts the dimensions from the other end. `dims` is the
    /// field that sets them, and `set` does the same for the checkbox.
    pub fn fields<T: 'static>(
        &self,
        owner: &Fields<T>,
        dims: Field,
        set: fn(&mut T, Vec<Dim>),
    ) -> Vec<Field> {
        let (chosen, rank) = (self.chosen(), self.rank());
        let recount = move |settings: &mut T, from_end: bool| {
            let count = |&index: &usize| {
                if from_end { Dim::from_end(index, rank) } else { Dim::from_start(index) }
            };
            set(settings, chosen.iter().map(count).collect());
        };
        let from_end = owner.field("from_end", "From the end", &self.counts_from_end(), recount);
        vec![
            dims.control(Control::Dimensions(self.buttons())),
            from_end.hint("Number the dimensions from the end, so that -1 stays the last when the shape changes."),
        ]
    }

    /// `over dims 0, 2`, where the numbers open the fields.
    pub fn phrases(&self, preposition: &str, fields: Vec<Field>) -> Vec<FormPhrase> {
        let (noun, summary) = match &self.written[..] {
            [] => ("dims", "none".to_owned()),
            [only] => ("dim", only.to_string()),
            several => ("dims", several.iter().join(", ")),
        };
        let part = FormPart::new(FormTopic::Dimensions, summary.replace('-', "−"), fields);
        vec![words(format!("{preposition} {noun}")), FormPhrase::Part(part)]
    }

    /// The indices of the chosen dimensions that the shape has.
    fn chosen(&self) -> Vec<usize> {
        match self.takes {
            Takes::One if self.written.is_empty() => Dim::indices(&[Dim::LAST], self.rank()),
            Takes::One | Takes::Any => Dim::indices(&self.written, self.rank()),
        }
    }

    /// A button for each dimension, and for any that is chosen though the shape has lost it.
    fn buttons(&self) -> Vec<DimButton> {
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
    fn counts_from_end(&self) -> bool {
        !self.written.is_empty() && self.written.iter().all(|dim| dim.counts_from_end())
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
            Takes::One if size.is_none() => Vec::new(),
            Takes::One if is_chosen => self.written.clone(),
            Takes::One => vec![dim],
            Takes::Any if is_chosen => self.without(dim),
            Takes::Any => self.with(dim),
        };
        DimButton { dim, size, is_chosen, pressed: pressed.iter().join(", ") }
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
