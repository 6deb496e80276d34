//! Checks of single keys, which tensors and several kinds of operation share.

use super::{Dim, Number, limits};
use crate::core::ipu::ElementType;
use crate::core::layout::shape;
use crate::core::problem::{Result, refuse};
use crate::core::words::{self, count, plural};

/// Whether a shape is within the limits, so that its elements can be counted.
pub fn is_within_limits(shape: &[usize]) -> bool {
    sizes("", shape).is_ok()
}

pub fn sizes(key: &str, shape: &[usize]) -> Result<()> {
    if shape.len() > limits::RANK {
        refuse!(key, "has {} dimensions; the limit is {}", shape.len(), limits::RANK);
    }
    // An empty dimension hides the others from the product, yet they still size the output.
    let elements =
        shape.iter().try_fold(1_usize, |product, &size| product.checked_mul(size.max(1)));
    if elements.is_none_or(|elements| elements > limits::ELEMENTS) {
        refuse!(
            key,
            "{} is over the limit of {} elements",
            words::shape(shape),
            count(limits::ELEMENTS)
        );
    }
    Ok(())
}

pub fn length(key: &str, values: Option<&Vec<Number>>, shape: &[usize]) -> Result<()> {
    match values {
        Some(values) if values.len() != shape::elements(shape) => {
            refuse!(
                key,
                "has {}, but the shape {} needs {}",
                plural(values.len(), "value"),
                words::shape(shape),
                count(shape::elements(shape))
            )
        }
        _ => Ok(()),
    }
}

pub fn floating(key: &str, element: Option<ElementType>) -> Result<()> {
    match element {
        Some(element) if !element.is_floating() => {
            refuse!(key, "must be half or float, not {element}")
        }
        _ => Ok(()),
    }
}

pub fn dimension(key: &str, dim: Dim, shape: &[usize]) -> Result<()> {
    let rank = shape.len();
    match dim.index(rank) {
        Some(_) => Ok(()),
        None if rank == 0 => refuse!(key, "there is no dimension {dim}: a scalar has none"),
        None if rank == 1 => refuse!(key, "there is no dimension {dim}: the only one is 0, or -1"),
        None => refuse!(
            key,
            "there is no dimension {dim}: the shape has 0 to {}, or -{rank} to -1 from the end",
            rank - 1
        ),
    }
}

pub fn dim_order(order: Option<&[usize]>, rank: usize) -> Result<()> {
    match order {
        Some(order) if order.len() != rank || !(0..rank).all(|dim| order.contains(&dim)) => {
            let dimensions = plural(rank, "dimension");
            refuse!("dim_order", "must name each of the {dimensions} once, counting from 0")
        }
        _ => Ok(()),
    }
}

pub fn eps(eps: f64) -> Result<()> {
    if eps < 0.0 || ElementType::Float.hold(eps).is_none() {
        refuse!("eps", "must be 0 or a positive number that a float holds, such as 1e-5");
    }
    Ok(())
}
