//! A layer norm's statistics, where its input lies in groups that run down the rows.

use crate::core::layout::{Grouped, Linear, Mapping, TensorLayout};
use crate::core::plan::Operand;
use crate::core::program::CopyReason;
use crate::core::scenario::{Call, MappingKind};
use std::rc::Rc;

/// A call's operands, with a row-major copy of any that PopLibs would first transpose. A reduction
/// is taken to be a layer norm's if it is over the last dimension, into a `spread` output.
pub fn regrouped(call: &Call, operands: &[Operand], tiles: usize) -> Vec<Operand> {
    let mut operands = operands.to_vec();
    for reduce in call.operations().filter_map(|operation| operation.reduce()) {
        let operand = &mut operands[reduce.input.0];
        let shape = &operand.layout.shape;
        let Some(last) = shape.len().checked_sub(1) else { continue };
        let is_spread =
            reduce.output_mapping.as_ref().is_some_and(|it| it.kind == MappingKind::Spread);
        let along_rows = Grouped { dim: last, size: shape[last] };
        if is_spread
            && operand.copy.is_none()
            && reduce.reduced_dims(shape) == [last]
            && operand.layout.is_grouped_across(along_rows, operand.element.vector_width())
        {
            let linear = Linear::for_type(operand.element);
            let mapping = Mapping::linear(operand.layout.elements(), tiles, linear);
            let copy = TensorLayout::plain(shape.clone(), Rc::new(mapping));
            *operand = operand.copied_to(Some(Rc::new(copy)), CopyReason::Regroup);
        }
    }
    operands
}
