//! A tensor read as rows that run along one of its dimensions.

use super::{StorageView, shape};
use crate::core::index::{BatchRow, Place, SeenIndex};
use std::iter::repeat_n;

/// The rows that a top-k ranks. They are numbered as if their dimension had been shuffled last.
///
/// ```text
/// shape [2, 3, 2] along dimension 1:     outer 2, len 3, stride 2
///
/// element   0 1 2 3 4 5   6 7 8 9 10 11
/// row       0 1 0 1 0 1   2 3 2 3  2  3
/// place     0 0 1 1 2 2   0 0 1 1  2  2
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BatchRows {
    /// The product of the sizes before the rows' dimension.
    outer: usize,
    /// The elements in each row.
    len: usize,
    /// The product of the sizes after it, which is how far apart a row's elements are.
    stride: usize,
}

impl BatchRows {
    /// There are no rows along a dimension that the shape lacks.
    pub fn along(sizes: &[usize], dim: usize) -> Self {
        let Some(&len) = sizes.get(dim) else { return Self { outer: 0, len: 0, stride: 1 } };
        let outer = shape::elements(&sizes[..dim]);
        Self { outer, len, stride: shape::elements(&sizes[dim + 1..]) }
    }

    /// Returns these rows as they are in a tensor where each has `len` elements.
    pub fn with_len(self, len: usize) -> Self {
        Self { len, ..self }
    }

    pub fn count(self) -> usize {
        self.outer * self.stride
    }

    pub fn row_len(self) -> usize {
        self.len
    }

    #[inline]
    pub fn element(self, BatchRow(row): BatchRow, Place(place): Place) -> SeenIndex {
        let outer = row / self.stride;
        SeenIndex((outer * self.len + place) * self.stride + row % self.stride)
    }

    /// A row's elements, in order of place.
    pub fn elements_of(self, row: BatchRow) -> impl Iterator<Item = SeenIndex> {
        let first = self.element(row, Place(0));
        (0..self.len).map(move |place| first + place * self.stride)
    }

    #[inline]
    pub fn row_of(self, SeenIndex(element): SeenIndex) -> BatchRow {
        let outer = element / (self.len * self.stride);
        BatchRow(outer * self.stride + element % self.stride)
    }

    #[inline]
    pub fn place_of(self, SeenIndex(element): SeenIndex) -> Place {
        Place(element / self.stride % self.len)
    }

    /// The place of each element of the tensor, row-major.
    pub fn places(self) -> impl Iterator<Item = Place> {
        let block = (0..self.len).flat_map(move |place| repeat_n(Place(place), self.stride));
        let elements = self.count() * self.len;
        block.cycle().take(elements)
    }

    /// Takes values that are listed row after row, and lists them row-major over the tensor.
    pub fn into_tensor_order<T: Copy>(self, by_row: Vec<T>) -> Vec<T> {
        if self.stride == 1 {
            return by_row;
        }
        let value = |element| by_row[self.row_of(element).0 * self.len + self.place_of(element).0];
        (0..by_row.len()).map(SeenIndex).map(value).collect()
    }

    /// The storage that a network works on: the first element of every row, then the second, and
    /// so on.
    pub fn interleaved(self) -> StorageView {
        StorageView::new(&[self.len, self.outer, self.stride], &[1, 0, 2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    #[test]
    fn rows_along_a_middle_dimension_are_numbered_as_in_the_diagram() {
        let rows = BatchRows::along(&[2, 3, 2], 1);
        let elements = || (0..12).map(SeenIndex);
        let row_numbers = elements().map(|element| rows.row_of(element).0).collect_vec();
        assert_eq!(row_numbers, [0, 1, 0, 1, 0, 1, 2, 3, 2, 3, 2, 3]);
        let places = rows.places().map(|Place(place)| place).collect_vec();
        assert_eq!(places, [0, 0, 1, 1, 2, 2, 0, 0, 1, 1, 2, 2]);
        assert_eq!(rows.elements_of(BatchRow(3)).collect_vec(), [7, 9, 11].map(SeenIndex));
        let listed = rows.into_tensor_order((0..12).collect());
        assert_eq!(listed, [0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11]);
    }

    #[test]
    fn interleaving_stores_every_rows_first_place_first() {
        let sizes = [2, 5, 1, 3];
        for dim in 0..sizes.len() {
            let rows = BatchRows::along(&sizes, dim);
            for element in (0..30).map(SeenIndex) {
                let row = rows.row_of(element);
                let place = rows.place_of(element);
                assert_eq!(rows.element(row, place), element);
                assert_eq!(rows.interleaved().stored(element).0, place.0 * rows.count() + row.0);
            }
        }
    }
}
