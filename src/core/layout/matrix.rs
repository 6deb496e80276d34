//! A stored variable read as a matrix: some dimensions run down its rows, the rest along its columns.

use super::mask::Mask;
use super::slice::PaddedColumns;
use super::{Column, ColumnBlock, IndexMap, MapPart, Slice, StorageView, VARIABLE_GAP, shape};
use itertools::Itertools;
use std::ops::Range;
use std::sync::Arc;

/// Columns also have *memory numbers*, counted in the order in which memory first meets them, so that
/// a stretch of memory is a few [`ColumnBlock`]s however many columns it holds.
#[derive(Clone, Debug)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    /// The elements of the variable, with any padding.
    stored_len: usize,
    to_seen: IndexMap,
    seen_to_column: IndexMap,
    /// From memory numbers to columns.
    numbering: IndexMap,
    reading: MatrixReader,
}

/// How memory is read as blocks.
#[derive(Clone, Debug)]
enum MatrixReader {
    Lattice(Lattice),
    /// A reshape cuts across the stored dimensions.
    ByElement,
    /// It is several matrices side by side, whose variables lie end to end.
    ByPart(Arc<[Part]>),
}

#[derive(Clone, Debug)]
struct Part {
    first_element: usize,
    first_column: usize,
    matrix: Matrix,
}

/// Memory from the inside out: `pulse` values of one column, for `line` columns, `repeats` times over.
#[derive(Clone, Debug)]
struct Lattice {
    pulse: usize,
    line: usize,
    repeats: usize,
    /// From each such group to the memory number of its first column.
    first_number: IndexMap,
    /// If some columns are padding, `first_number` counts those too, and this tells them apart.
    kept_columns: Option<Arc<Mask>>,
    number_to_column: IndexMap,
    /// The elements in each whole turn of an axis.
    periods: Vec<usize>,
}

/// A step down the rows stays in the same column.
const ROW_STRIDE: usize = 0;

impl Matrix {
    pub fn new(seen_shape: &[usize], row_dims: &[usize], view: &StorageView) -> Self {
        Self::in_order(seen_shape, row_dims, &(0..seen_shape.len()).collect_vec(), view)
    }

    /// The columns are numbered as they would be after `dimShuffle(order)`.
    pub fn in_order(
        seen_shape: &[usize],
        row_dims: &[usize],
        order: &[usize],
        view: &StorageView,
    ) -> Self {
        let mut columns = 1;
        let mut strides = vec![ROW_STRIDE; seen_shape.len()];
        for &dim in order.iter().rev().filter(|dim| !row_dims.contains(dim)) {
            strides[dim] = columns;
            columns *= seen_shape[dim];
        }
        let axes = seen_shape.iter().copied().zip(strides).rev();
        let seen_to_column = IndexMap::new(axes);
        let lattice = match &view.slice {
            Some(slice) => slice.columns(&seen_to_column).map(Lattice::padded),
            None => view.to_seen.then(&seen_to_column).map(|stored| Lattice::new(stored.axes())),
        };
        let rows = shape::elements(seen_shape).checked_div(columns).unwrap_or(0);
        let (numbering, reading) = match lattice {
            Some(lattice) => (lattice.number_to_column.clone(), MatrixReader::Lattice(lattice)),
            None => (IndexMap::new([(columns, 1)]), MatrixReader::ByElement),
        };
        let stored_len = view.stored_len(rows * columns);
        let to_seen = view.to_seen.clone();
        Self { rows, columns, stored_len, to_seen, seen_to_column, numbering, reading }
    }

    /// Takes matrices with equal rows. Where there are several, none may be empty.
    pub fn side_by_side(mut matrices: Vec<Self>) -> Self {
        if matrices.len() == 1 {
            return matrices.remove(0);
        }
        let join = |part: fn(&Self) -> MapPart| IndexMap::end_to_end(matrices.iter().map(part));
        let to_seen = join(|it| MapPart {
            len: it.stored_len + VARIABLE_GAP,
            image_len: it.len(),
            map: it.to_seen.clone(),
        });
        let seen_to_column = join(|it| MapPart {
            len: it.len(),
            image_len: it.columns,
            map: it.seen_to_column.clone(),
        });
        let numbering =
            join(|it| MapPart { len: it.columns, image_len: it.columns, map: it.numbering() });
        let rows = matrices[0].rows;
        let mut columns = 0;
        let mut stored_len = 0;
        let mut parts = Vec::new();
        for matrix in matrices {
            let first_column = columns;
            let first_element = stored_len;
            columns += matrix.columns;
            stored_len += matrix.stored_len + VARIABLE_GAP;
            parts.push(Part { first_element, first_column, matrix });
        }
        Self {
            rows,
            columns,
            stored_len,
            to_seen,
            seen_to_column,
            numbering,
            reading: MatrixReader::ByPart(parts.into()),
        }
    }

    fn len(&self) -> usize {
        self.rows * self.columns
    }

    /// The matrices that lie side by side in it, or else just itself.
    pub fn parts(&self) -> Vec<&Self> {
        match &self.reading {
            MatrixReader::ByPart(parts) => parts.iter().map(|part| &part.matrix).collect(),
            MatrixReader::Lattice(_) | MatrixReader::ByElement => vec![self],
        }
    }

    /// The memory number of the column with which a range of the stored variable begins.
    pub fn first_number(&self, range: Range<usize>) -> usize {
        self.blocks(range).next().map_or(0, |block| block.numbers.start)
    }

    /// Whether reading its blocks takes as long as there are elements.
    pub fn is_read_by_element(&self) -> bool {
        match &self.reading {
            MatrixReader::Lattice(_) => false,
            MatrixReader::ByElement => true,
            MatrixReader::ByPart(parts) => {
                parts.iter().any(|part| part.matrix.is_read_by_element())
            }
        }
    }

    /// About how many blocks the whole variable is read in.
    pub fn rough_blocks(&self) -> usize {
        match &self.reading {
            MatrixReader::Lattice(lattice) => {
                self.len() / (lattice.pulse * lattice.line * lattice.repeats)
            }
            MatrixReader::ByElement => self.len(),
            MatrixReader::ByPart(parts) => {
                parts.iter().map(|part| part.matrix.rough_blocks()).sum()
            }
        }
    }

    /// The number of elements in a whole turn of each stored axis, or `None` if there is no such rule.
    pub fn periods(&self) -> Option<&[usize]> {
        match &self.reading {
            MatrixReader::Lattice(lattice) => Some(&lattice.periods),
            MatrixReader::ByElement | MatrixReader::ByPart(_) => None,
        }
    }

    pub fn column_of_stored(&self, stored: usize) -> Column {
        Column::new(self.seen_to_column.at(self.to_seen.at(stored)))
    }

    /// From an index into the tensor as seen to its column.
    pub fn seen_to_column(&self) -> &IndexMap {
        &self.seen_to_column
    }

    /// From memory numbers to columns.
    pub fn numbering(&self) -> IndexMap {
        self.numbering.clone()
    }

    /// The blocks that make up a range of the stored variable, in order. It must hold no padding.
    pub fn blocks(&self, mut range: Range<usize>) -> impl Iterator<Item = ColumnBlock> {
        std::iter::from_fn(move || {
            if range.is_empty() {
                return None;
            }
            let block = self.first_block(&range);
            range.start = block.end();
            Some(block)
        })
    }

    fn first_block(&self, range: &Range<usize>) -> ColumnBlock {
        let parts = match &self.reading {
            MatrixReader::Lattice(lattice) => return lattice.first_block(range),
            MatrixReader::ByElement => return self.first_pulse(range),
            MatrixReader::ByPart(parts) => parts,
        };
        let later = parts.partition_point(|part| part.first_element <= range.start);
        let Part { first_element, first_column, matrix } = &parts[later - 1];
        let own = range.start - first_element..(range.end - first_element).min(matrix.stored_len);
        let block = matrix.first_block(&own);
        let numbers = first_column + block.numbers.start..first_column + block.numbers.end;
        ColumnBlock { start: range.start, numbers, ..block }
    }

    fn first_pulse(&self, range: &Range<usize>) -> ColumnBlock {
        let column = self.column_of_stored(range.start);
        let pulse = range.clone().take_while(|&at| self.column_of_stored(at) == column).count();
        ColumnBlock {
            start: range.start,
            numbers: column.index()..column.index() + 1,
            pulse,
            repeats: 1,
        }
    }
}

impl Lattice {
    /// Takes each stored axis's size and its stride in columns, innermost first.
    fn new(axes: &[(usize, usize)]) -> Self {
        let down_rows = |&(_, stride): &(usize, usize)| stride == ROW_STRIDE;
        let size = |(size, _): (usize, usize)| size;
        let mut rest = axes.iter().copied().peekable();
        let pulse = rest.peeking_take_while(down_rows).map(size).product();
        let line = rest.peeking_take_while(|axis| !down_rows(axis)).map(size).product();
        let repeats = rest.peeking_take_while(down_rows).map(size).product();

        let mut outer_axes = Vec::new();
        let mut numbers = line;
        for axis in rest {
            if down_rows(&axis) {
                outer_axes.push(axis);
            } else {
                outer_axes.push((size(axis), numbers));
                numbers *= size(axis);
            }
        }
        let period = |turned: usize| axes[..turned].iter().copied().map(size).product();
        Self {
            pulse,
            line,
            repeats,
            first_number: IndexMap::new(outer_axes),
            kept_columns: None,
            number_to_column: IndexMap::new(axes.iter().copied().filter(|axis| !down_rows(axis))),
            periods: (1..axes.len()).map(period).collect(),
        }
    }

    /// Memory numbers pass over the columns that are padding.
    fn padded(PaddedColumns { shape, padded_shape, from_stored }: PaddedColumns) -> Self {
        let whole = Self::new(from_stored.axes());
        if shape == padded_shape {
            return whole;
        }
        let columns = Slice::new(&shape, &padded_shape, whole.number_to_column);
        let mask = columns.mask();
        Self {
            number_to_column: columns.numbering(mask.clone()),
            kept_columns: Some(mask),
            ..whole
        }
    }

    /// The longest block with which a range begins.
    fn first_block(&self, range: &Range<usize>) -> ColumnBlock {
        let start = range.start;
        let pulses_before = start / self.pulse;
        let lines_before = pulses_before / self.line;
        let in_line = pulses_before % self.line;
        let first = self.first_number.at(lines_before / self.repeats) + in_line;
        let first = self.kept_columns.as_ref().map_or(first, |mask| mask.rank(first));

        let pulse = (self.pulse - start % self.pulse).min(range.len());
        let mut width = 1;
        let mut repeats = 1;
        if pulse == self.pulse {
            width = (self.line - in_line).min(range.len() / pulse);
            if width == self.line {
                let lines_left = self.repeats - lines_before % self.repeats;
                repeats = lines_left.min(range.len() / (pulse * width));
            }
        }
        ColumnBlock { start, numbers: first..first + width, pulse, repeats }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_spell_out_the_column_of_every_stored_element() {
        let views = [
            StorageView::identity(24),
            StorageView::new(&[4, 2, 3], &[1, 2, 0]),
            // This one cuts across the dimensions, and so has no lattice.
            StorageView::new(&[3, 8], &[1, 0]),
        ];
        for (view, row_dims) in views.iter().cartesian_product([&[0][..], &[1], &[0, 2], &[]]) {
            let matrix = Matrix::new(&[2, 3, 4], row_dims, view);
            let mut columns = Vec::new();
            for block in matrix.blocks(1..22) {
                for number in std::iter::repeat_n(block.numbers, block.repeats).flatten() {
                    columns.extend(vec![matrix.numbering().at(number); block.pulse]);
                }
            }
            let expected: Vec<_> = (1..22).map(|at| matrix.column_of_stored(at).index()).collect();
            assert_eq!(columns, expected, "{view:?} over {row_dims:?}");
        }
    }
}
