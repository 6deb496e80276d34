//! The largest or smallest keys along one dimension, or a sort of them all.

use super::{Reset, Rules};
use crate::core::index::TensorIndex;
use crate::core::ipu::ElementType;
use crate::core::layout::{BatchRows, StorageView, shape};
use crate::core::named::named;
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Dim, Number, SeededFor, Tensor, Tensors, checks, limits};
use crate::core::words::{count, plural};

const NO_BOOL: &str = "must be half, float, int or unsigned: PopLibs cannot sort or carry bool";

/// `popops::topK`, `topKKeyValue` or `topKWithPermutation`.
#[derive(Clone, Debug, PartialEq)]
pub struct TopK {
    /// One dimension is ranked, and the others are the batch.
    pub keys: TensorIndex,
    /// The dimension to rank. `None` means the last.
    pub dim: Option<Dim>,
    /// How many to keep. `None` keeps all, which is a sort.
    pub k: Option<usize>,
    pub largest: bool,
    pub order: Order,
    pub carry: Carry,
    pub value_type: Option<ElementType>,
    pub values: Option<Vec<Number>>,
    pub stable: bool,
    pub result: Option<TensorIndex>,
    /// The result of what it carries.
    pub carried_result: Option<TensorIndex>,
}

named! {
    #[derive(Default)]
    pub enum Order {
        #[default]
        Descending = "descending" | "desc",
        Ascending = "ascending" | "asc",
        None = "none",
    }
}

named! {
    #[derive(Default)]
    pub enum Carry {
        #[default]
        Nothing = "nothing" | "none",
        Values = "values",
        Indices = "indices",
    }
}

/// Each `keys` here is the shape of the keys.
impl TopK {
    /// The dimension to rank, counted from 0.
    pub fn ranked_dim(&self, keys: &[usize]) -> usize {
        // Validation refuses a dimension that the shape lacks. Until then it has no rows.
        self.dim.unwrap_or(Dim::LAST).index(keys.len()).unwrap_or(keys.len())
    }

    /// Whether PopLibs, which ranks only the last dimension, needs the keys shuffled.
    pub fn is_shuffled(&self, keys: &[usize]) -> bool {
        self.ranked_dim(keys) + 1 < keys.len()
    }

    pub fn rows(&self, keys: &[usize]) -> BatchRows {
        BatchRows::along(keys, self.ranked_dim(keys))
    }

    /// How many keys each row has.
    pub fn n(&self, keys: &[usize]) -> usize {
        self.rows(keys).row_len()
    }

    pub fn k(&self, keys: &[usize]) -> usize {
        self.k.unwrap_or(self.n(keys))
    }

    /// The keys' shape, with `k` along the ranked dimension.
    pub fn output_shape(&self, keys: &[usize]) -> Vec<usize> {
        let mut shape = keys.to_vec();
        if let Some(size) = shape.get_mut(self.ranked_dim(keys)) {
            *size = self.k(keys);
        }
        shape
    }

    pub fn carried_type(&self) -> Option<ElementType> {
        match self.carry {
            Carry::Nothing => None,
            Carry::Values => Some(self.value_type.unwrap_or(ElementType::Unsigned)),
            Carry::Indices => Some(ElementType::Unsigned),
        }
    }

    /// A `carried_result` is a lane even where nothing is carried, until validation refuses it.
    fn lanes(&self) -> usize {
        if self.carry == Carry::Nothing && self.carried_result.is_none() { 1 } else { 2 }
    }

    fn selection(&self, keys: &[usize]) -> String {
        if self.k(keys) != self.n(keys) {
            let end = if self.largest { "largest" } else { "smallest" };
            format!("{end} {}", count(self.k(keys)))
        } else if self.order == Order::None {
            "unordered copy".into()
        } else {
            "sort".into()
        }
    }
}

impl Rules for TopK {
    fn key(&self) -> &'static str {
        "top_k"
    }

    fn input_key(&self) -> &'static str {
        "keys"
    }

    fn function(&self) -> &'static str {
        "topK"
    }

    fn inputs(&self) -> Vec<TensorIndex> {
        vec![self.keys]
    }

    fn inputs_mut(&mut self) -> Vec<&mut TensorIndex> {
        vec![&mut self.keys]
    }

    fn results(&self) -> Vec<Option<TensorIndex>> {
        [self.result, self.carried_result].into_iter().take(self.lanes()).collect()
    }

    fn results_mut(&mut self) -> Vec<&mut Option<TensorIndex>> {
        let lanes = self.lanes();
        [&mut self.result, &mut self.carried_result].into_iter().take(lanes).collect()
    }

    fn result(&self, tensors: &dyn Tensors) -> Tensor {
        let keys = &tensors[self.keys];
        // Validation refuses a `k` that is larger than a row.
        let shape = self.output_shape(&keys.shape).min(keys.shape.clone());
        Tensor::new(shape, keys.element)
    }

    fn lane(&self, tensors: &dyn Tensors, lane: usize) -> Tensor {
        let keys = self.result(tensors);
        match self.carried_type() {
            Some(element) if lane > 0 => Tensor { element, ..keys },
            _ => keys,
        }
    }

    fn check_input(&self, keys: &Tensor) -> Result<()> {
        if keys.shape.is_empty() {
            refuse!("shape", "needs at least one dimension to sort along");
        }
        if !self.accepts(keys.element) {
            refuse!("type", "{NO_BOOL}");
        }
        Ok(())
    }

    fn accepts(&self, element: ElementType) -> bool {
        element != ElementType::Bool
    }

    fn validate(&self, tensors: &dyn Tensors) -> Result<()> {
        let keys = &tensors[self.keys].shape;
        if let Some(dim) = self.dim {
            checks::dimension("dim", dim, keys)?;
        }
        if self.k(keys) > self.n(keys) {
            let row = plural(self.n(keys), "key");
            refuse!("k", "is {}, but a row has only {row}", count(self.k(keys)));
        }
        if self.carried_type() == Some(ElementType::Bool) {
            refuse!("value_type", "{NO_BOOL}");
        }
        if self.stable && self.carry == Carry::Values && self.order != Order::None {
            refuse!(
                "stable",
                "PopLibs cannot carry values through a stable, ordered sort; carry indices, or use \
                 the order none"
            );
        }
        if self.values.is_some() && self.carry != Carry::Values {
            refuse!("values", "is used only when carry is values");
        }
        if self.carried_result.is_some() && self.carry == Carry::Nothing {
            refuse!("carried_result", "nothing is carried; set carry to indices or values");
        }
        checks::length("values", self.values.as_ref(), keys)
    }

    fn refit(&mut self, keys: &Tensor, _tiles: usize) -> Vec<Reset> {
        let mut resets = Vec::new();
        if self.dim.take_if(|dim| dim.index(keys.shape.len()).is_none()).is_some() {
            resets.push(Reset::RankedDimension);
        }
        if self.k(&keys.shape) > self.n(&keys.shape) {
            self.k = None;
            resets.push(Reset::K);
        }
        if self.values.take_if(|values| values.len() != keys.elements()).is_some() {
            resets.push(Reset::CarriedValues);
        }
        resets
    }

    fn drop_values(&mut self) {
        self.values = None;
    }

    fn seeded_for(&self, _tensors: &dyn Tensors, _keys: TensorIndex) -> SeededFor {
        SeededFor::TopK { dim: self.dim.unwrap_or(Dim::LAST) }
    }

    fn simulation_limit(&self) -> usize {
        limits::SIMULATED_TOP_K_ELEMENTS
    }

    fn pieces_read(&self, shape: &[usize], view: &StorageView) -> usize {
        // A network takes its keys a line at a time, if one map leads to their positions.
        match view.stored_through(&self.rows(shape).interleaved().to_stored) {
            Some(_) => 1,
            None => shape::elements(shape) / view.run_length(),
        }
    }

    fn describe(&self, tensors: &dyn Tensors) -> String {
        let keys = &tensors[self.keys];
        let mut text = format!("{} of {}", self.selection(&keys.shape), keys.in_words());
        if self.is_shuffled(&keys.shape) {
            text += &format!(" along dimension {}", self.ranked_dim(&keys.shape));
        }
        text
    }

    fn label(&self, tensors: &dyn Tensors) -> String {
        let keys = tensors.label(self.keys);
        match self.k {
            Some(k) => format!("top {} of {keys}", count(k)),
            None => format!("sort of {keys}"),
        }
    }
}
