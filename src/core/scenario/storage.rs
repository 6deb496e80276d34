//! The storage orders that people use, as views.

use super::ViewSpec;
use crate::core::layout::shape;
use crate::core::words::{self, count};
use serde::{Deserialize, Serialize};

/// An order of storage that means the same for many shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StorageOrder {
    RowMajor,
    /// One dimension is moved to the end.
    Innermost {
        dim: usize,
    },
    /// One dimension is cut into groups, with a group's members innermost. The last group is padded
    /// if need be. The groups take the dimension's place, as convolutions leave their channels;
    /// or if it was the last they go first, as matrix multiplications leave theirs.
    Grouped {
        dim: usize,
        size: usize,
    },
}

impl StorageOrder {
    /// The orders that have no groups, starting with row-major.
    fn plain(rank: usize) -> impl Iterator<Item = Self> {
        let moved = (0..rank.saturating_sub(1)).rev().map(|dim| Self::Innermost { dim });
        std::iter::once(Self::RowMajor).chain(moved)
    }

    /// Every kind of order. Groups are of `group_size`, or else of a size that suits.
    pub fn all(seen: &[usize], group_size: Option<usize>) -> Vec<Self> {
        let mut orders: Vec<_> = Self::plain(seen.len()).collect();
        if seen.len() > 1 {
            for dim in (0..seen.len()).rev() {
                let size = group_size.unwrap_or_else(|| usual_group_size(seen[dim]));
                orders.push(Self::Grouped { dim, size });
            }
        }
        orders
    }

    /// The order that gives this view, if any does.
    pub fn of(seen: &[usize], view: Option<&ViewSpec>) -> Option<Self> {
        let innermost = view.and_then(|view| view.stored_shape.last().copied());
        let orders = Self::all(seen, innermost.map(|size| size.max(1)));
        orders.into_iter().find(|order| order.view(seen).as_ref() == view)
    }

    /// Adapts this order to a shape of another rank, if that is possible.
    pub fn for_rank(self, old: usize, new: usize) -> Option<Self> {
        match self {
            _ if old == new => Some(self),
            Self::Grouped { dim, size } if dim + 1 == old && new > 1 => {
                Some(Self::Grouped { dim: new - 1, size })
            }
            Self::Grouped { dim, .. } if dim < new && new > 1 => Some(self),
            _ => None,
        }
    }

    pub fn group_size(self) -> Option<usize> {
        match self {
            Self::Grouped { size, .. } => Some(size),
            _ => None,
        }
    }

    /// Whether the shape has such an order.
    pub fn suits(self, seen: &[usize]) -> bool {
        self.group_size() != Some(0) && Self::all(seen, self.group_size()).contains(&self)
    }

    /// Row-major needs no view.
    pub fn view(self, seen: &[usize]) -> Option<ViewSpec> {
        match self {
            Self::RowMajor => None,
            Self::Innermost { dim } => {
                Some(ViewSpec::ordered(seen, &shape::moving_last(dim, seen.len())))
            }
            Self::Grouped { dim, size } => Some(ViewSpec::grouped(seen, dim, size)),
        }
    }

    /// Its name for activations, whose dimensions have usual letters.
    pub fn name(self, seen: &[usize]) -> String {
        match (self, seen.len()) {
            (Self::RowMajor, 4) => "NCHW (row-major)".into(),
            (Self::Innermost { dim: 1 }, 4) => "NHWC (channels last)".into(),
            (_, 2) => self.name_with(seen, &["rows", "C"].map(String::from)),
            // Whoever groups the last of four dimensions more likely has channels there than a width.
            (Self::Grouped { dim: 3, .. }, 4) => self.name_by_number(seen),
            (_, 4) => self.name_with(seen, &["N", "C", "H", "W"].map(String::from)),
            (Self::Grouped { dim, .. }, rank) if dim + 1 == rank => {
                let mut dims = numbered_dims(rank);
                dims[dim] = "C".into();
                self.name_with(seen, &dims)
            }
            _ => self.name_by_number(seen),
        }
    }

    /// Its name for a tensor whose dimensions have no usual letters, such as a convolution's partials.
    pub fn name_by_number(self, seen: &[usize]) -> String {
        self.name_with(seen, &numbered_dims(seen.len()))
    }

    fn name_with(self, seen: &[usize], dims: &[String]) -> String {
        match (self, seen.len()) {
            (Self::RowMajor, _) => "row-major".into(),
            (Self::Innermost { .. }, 2) => "transposed".into(),
            (Self::Innermost { dim }, rank) => {
                format!("dimension order {}", words::join(shape::moving_last(dim, rank), ", "))
            }
            (Self::Grouped { dim, size }, _) => {
                let layout = grouped_layout(dims, dim, size);
                match seen[dim].next_multiple_of(size) {
                    padded if padded > seen[dim] => {
                        format!("{layout} (dim {dim} in groups, padded to {})", count(padded))
                    }
                    _ => format!("{layout} (dim {dim} in groups)"),
                }
            }
        }
    }
}

/// 16, as PopLibs mostly uses, unless that would make a single group.
fn usual_group_size(dimension: usize) -> usize {
    [16, 8, 4].into_iter().find(|&size| size < dimension).unwrap_or(2)
}

fn numbered_dims(rank: usize) -> Vec<String> {
    (0..rank).map(|dim| format!("d{dim}")).collect()
}

/// The stored dimensions by name, such as `[C/16][rows][16]`.
fn grouped_layout(dims: &[String], dim: usize, size: usize) -> String {
    let groups = format!("{}/{size}", dims[dim]);
    let mut names = dims.to_vec();
    if dim + 1 < dims.len() {
        names[dim] = groups;
    } else {
        names = vec![groups, "rows".into()];
    }
    format!("[{}][{size}]", names.join("]["))
}

impl ViewSpec {
    pub fn describe(&self) -> String {
        format!("{} shuffled by {}", words::shape(&self.stored_shape), words::shape(&self.shuffle))
    }

    /// Stores the dimensions in this order, outermost first.
    pub fn ordered(seen: &[usize], order: &[usize]) -> Self {
        Self {
            stored_shape: order.iter().map(|&dim| seen[dim]).collect(),
            shuffle: shape::inverse(order),
            padded_shape: None,
        }
    }

    fn grouped(seen: &[usize], dim: usize, size: usize) -> Self {
        let mut padded = seen.to_vec();
        padded[dim] = seen[dim].next_multiple_of(size);
        // The dimension becomes two: its groups, and then a group's members.
        let factored = shape::factor_dims(&padded, &[size], dim).reshaped;
        let mut order = shape::moving_last(dim + 1, factored.len());
        if dim + 1 == seen.len() {
            order[..=dim].rotate_right(1);
        }
        let padded_shape = (padded != seen).then_some(padded);
        Self { padded_shape, ..Self::ordered(&factored, &order) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_lie_as_convolutions_and_matrix_multiplications_leave_them() {
        let channels = ViewSpec::grouped(&[2, 32, 5, 7], 1, 16);
        assert_eq!(channels.stored_shape, [2, 2, 5, 7, 16]);
        assert_eq!(channels.shuffle, [0, 1, 4, 2, 3]);
        assert_eq!(channels.padded_shape, None);

        let hidden = ViewSpec::grouped(&[2, 5, 40], 2, 16);
        assert_eq!(hidden.stored_shape, [3, 2, 5, 16]);
        assert_eq!(hidden.shuffle, [1, 2, 0, 3]);
        assert_eq!(hidden.padded_shape, Some(vec![2, 5, 48]));
    }

    #[test]
    fn every_order_is_recognised_from_its_view() {
        for seen in [&[][..], &[5], &[4, 4], &[1, 1, 1], &[2, 0, 3], &[2, 32, 5, 7]] {
            for order in
                [None, Some(1), Some(3)].into_iter().flat_map(|size| StorageOrder::all(seen, size))
            {
                assert_eq!(StorageOrder::of(seen, order.view(seen).as_ref()), Some(order));
            }
        }
    }
}
