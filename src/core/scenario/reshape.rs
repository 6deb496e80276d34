//! What follows when a tensor's shape changes, whether it is typed, swept or brought by a file.

use super::{
    CopyTo, Dim, MappingKind, MappingSpec, Scenario, StorageOrder, Tensor, ViewSpec, limits,
};
use crate::core::ipu::ElementType;
use crate::core::layout::shape;
use crate::core::problem::Result;

/// A setting that no longer suited the tensor, and went back to its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reset {
    Type,
    StorageOrder,
    Mapping,
    Copy,
    ReducedDimensions,
    OutputMapping,
    OldOutput,
    RankedDimension,
    K,
    CarriedValues,
}

/// Whether a shape is within the limits, so that its elements can be counted.
pub fn is_within_limits(shape: &[usize]) -> bool {
    let elements = shape.iter().try_fold(1_usize, |all, &size| all.checked_mul(size.max(1)));
    shape.len() <= limits::RANK && elements.is_some_and(|elements| elements <= limits::ELEMENTS)
}

/// A named storage order means the same for the new shape, or goes if it has no such meaning.
fn follow_shape(view: &mut Option<ViewSpec>, old: &[usize], new: &[usize]) {
    if let Some(order) = StorageOrder::of(old, view.as_ref()) {
        *view = order.for_rank(old.len(), new.len()).and_then(|order| order.view(new));
    }
}

impl Scenario {
    /// Gives the tensor a new shape. A named storage order and a grid follow it, and a sample that
    /// no longer fills it goes. What the user wrote out in full stays, for them to mend.
    pub fn reshape(&mut self, new: &[usize]) {
        let tensor = self.tensor_mut();
        let old = std::mem::replace(&mut tensor.shape, new.to_vec());
        if !is_within_limits(&old) || !is_within_limits(new) {
            return;
        }
        if shape::elements(&old) != shape::elements(new) {
            tensor.sample = None;
        }
        follow_shape(&mut tensor.view, &old, new);
        if let Some(copy) = &mut tensor.copy_to {
            follow_shape(&mut copy.view, &old, new);
        }
        self.fit_split();
    }

    /// Stores the tensor another way. Regions would contradict that, so they go.
    pub fn set_view(&mut self, view: Option<ViewSpec>) {
        let tensor = self.tensor_mut();
        tensor.view = view;
        if tensor.lists_regions() {
            tensor.mapping = None;
        }
        self.fit_split();
    }

    /// Gives a grid one count for each stored dimension.
    pub fn fit_split(&mut self) {
        let Tensor { shape, view, mapping, copy_to, .. } = self.tensor_mut();
        let of_copy = copy_to.as_mut().map(|CopyTo { view, mapping }| (view, mapping));
        for (view, mapping) in [(view, mapping)].into_iter().chain(of_copy) {
            let rank = view.as_ref().map_or(shape.len(), |view| view.stored_shape.len());
            if let Some(MappingSpec { split: Some(split), .. }) = mapping {
                split.resize(rank, 1);
            }
        }
    }

    /// Makes way for a file's values, and takes on their shape. A list of the right length fills
    /// the present shape.
    pub fn make_way_for_data(&mut self, shape: &[usize]) -> Vec<Reset> {
        let tensor = self.tensor_mut();
        tensor.data = None;
        tensor.sample = None;
        tensor.npy = None;
        let had_view = tensor.view.is_some();
        let is_list = shape.iter().filter(|&&size| size != 1).count() <= 1;
        let fills = is_within_limits(&tensor.shape) && shape::elements(shape) == tensor.elements();
        if !(is_list && fills) {
            self.reshape(shape);
        }
        let lost_view = had_view && self.tensor().view.is_none();
        let mut resets = self.refit();
        if lost_view {
            resets.insert(0, Reset::StorageOrder);
        }
        resets
    }

    /// Resets whatever does not suit the tensor and its operation.
    pub fn refit(&mut self) -> Vec<Reset> {
        let mut resets = Vec::new();
        if self.validate_frame().is_ok() {
            self.refit_tensor(&mut resets);
            self.refit_reduce(&mut resets);
            self.refit_top_k(&mut resets);
        }
        resets
    }

    /// Checks what validation leaves to the planners, without planning.
    pub fn check_mappings(&self) -> Result<()> {
        let input = self.tensor().tile_mapping(self.target().tiles);
        input.map_err(|problem| problem.under(self.tensor_path()))?;
        let copy = self.tensor().check_copy_fits(self.target().tiles);
        copy.map_err(|problem| problem.under(self.tensor_path()))?;
        self.check_output_mapping().map_err(|problem| problem.under("reduce.output_mapping"))
    }

    fn check_output_mapping(&self) -> Result<()> {
        if let Some(reduce) = &self.reduce
            && let Some(mapping) = &reduce.output_mapping
        {
            mapping.build(&reduce.output_shape(), reduce.output_type(), self.target().tiles)?;
        }
        Ok(())
    }

    fn refit_tensor(&mut self, resets: &mut Vec<Reset>) {
        let tiles = self.target().tiles;
        let element = self.tensor().element;
        let is_unsuited = self.conv_reduce.is_some() && !element.is_floating()
            || self.top_k.is_some() && element == ElementType::Bool;
        let tensor = self.tensor_mut();
        if is_unsuited {
            tensor.element = ElementType::Float;
            resets.push(Reset::Type);
        }
        if tensor.check_view().is_err() {
            tensor.view = None;
            resets.push(Reset::StorageOrder);
        }
        if tensor.tile_mapping(tiles).is_err() {
            tensor.mapping = None;
            resets.push(Reset::Mapping);
        }
        if tensor.check_copy_fits(tiles).is_err() {
            tensor.copy_to = None;
            resets.push(Reset::Copy);
        }
    }

    fn refit_reduce(&mut self, resets: &mut Vec<Reset>) {
        let Some(reduce) = &mut self.reduce else { return };
        let rank = reduce.input.shape.len();
        if reduce.dims.iter().any(|dim| dim.index(rank).is_none()) {
            reduce.dims = Vec::from_iter(rank.checked_sub(1).map(Dim::from_start));
            resets.push(Reset::ReducedDimensions);
        }
        let outputs = shape::elements(&reduce.output_shape());
        if reduce.initial.take_if(|old| old.len() != outputs).is_some() {
            resets.push(Reset::OldOutput);
        }
        if self.check_output_mapping().is_err()
            && let Some(reduce) = &mut self.reduce
        {
            reduce.output_mapping = Some(MappingSpec::of(MappingKind::Linear));
            resets.push(Reset::OutputMapping);
        }
    }

    fn refit_top_k(&mut self, resets: &mut Vec<Reset>) {
        let Some(top_k) = &mut self.top_k else { return };
        let rank = top_k.keys.shape.len();
        if top_k.dim.take_if(|dim| dim.index(rank).is_none()).is_some() {
            resets.push(Reset::RankedDimension);
        }
        if top_k.k() > top_k.n() {
            top_k.k = None;
            resets.push(Reset::K);
        }
        let elements = top_k.keys.elements();
        if top_k.values.take_if(|values| values.len() != elements).is_some() {
            resets.push(Reset::CarriedValues);
        }
    }
}
