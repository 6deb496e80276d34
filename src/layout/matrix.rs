use super::{Column, IndexMap, StorageView, shape};
use std::ops::Range;

/// A stored variable read as a matrix: some dimensions run down its rows, the rest along its columns.
///
/// Columns also have *memory numbers*, counted in the order in which memory first meets them, so that
/// a stretch of memory is a few [`Block`]s however many columns it holds.
#[derive(Clone, Debug)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    to_seen: IndexMap,
    seen_to_column: IndexMap,
    /// Absent when a reshape cuts across the stored dimensions; memory is then read an element at a time.
    lattice: Option<Lattice>,
}

/// Memory from the inside out: `pulse` values of one column, for `line` columns, `repeats` times over.
#[derive(Clone, Debug)]
struct Lattice {
    pulse: usize,
    line: usize,
    repeats: usize,
    /// From each such group to the memory number of its first column.
    first_number: IndexMap,
    number_to_column: IndexMap,
    /// The elements in each whole turn of an axis.
    periods: Vec<usize>,
}

/// A stretch of memory in which a run of columns repeats end to end.
///
/// ```text
/// a a b b c c a a b b c c     pulse 2, three columns, repeats 2
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub start: usize,
    pub numbers: Range<usize>,
    pub pulse: usize,
    pub repeats: usize,
}

impl Block {
    pub fn period(&self) -> usize {
        self.pulse * self.numbers.len()
    }
}

impl Matrix {
    pub fn new(seen_shape: &[usize], row_dims: &[usize], view: &StorageView) -> Self {
        let mut columns = 1;
        let axes = seen_shape.iter().enumerate().rev().map(|(dim, &size)| {
            let stride = if row_dims.contains(&dim) { 0 } else { columns };
            columns *= if row_dims.contains(&dim) { 1 } else { size };
            (size, stride)
        });
        let seen_to_column = IndexMap::new(axes.collect::<Vec<_>>());
        let lattice = view.to_seen.then(&seen_to_column).map(|stored| Lattice::new(stored.axes()));
        let rows = shape::elements(seen_shape).checked_div(columns).unwrap_or(0);
        Self { rows, columns, to_seen: view.to_seen.clone(), seen_to_column, lattice }
    }

    /// The lengths of memory after which rows and columns take turns, if they do so regularly.
    pub fn periods(&self) -> Option<&[usize]> {
        Some(&self.lattice.as_ref()?.periods)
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
        self.lattice.as_ref().map_or_else(
            || IndexMap::new([(self.columns, 1)]),
            |lattice| lattice.number_to_column.clone(),
        )
    }

    /// The blocks that make up a range of the stored variable, in order.
    pub fn blocks(&self, range: Range<usize>) -> impl Iterator<Item = Block> {
        let mut at = range.start;
        std::iter::from_fn(move || {
            if at == range.end {
                return None;
            }
            let block = match &self.lattice {
                Some(lattice) => lattice.block(at, range.end - at),
                None => {
                    let column = self.column_of_stored(at);
                    let pulse = (at..range.end)
                        .take_while(|&next| self.column_of_stored(next) == column)
                        .count();
                    Block {
                        start: at,
                        numbers: column.index()..column.index() + 1,
                        pulse,
                        repeats: 1,
                    }
                }
            };
            at += block.period() * block.repeats;
            Some(block)
        })
    }
}

impl Lattice {
    fn new(axes: &[(usize, usize)]) -> Self {
        let mut rest = axes.iter().copied().peekable();
        let mut take = |along_rows: bool| {
            std::iter::from_fn(|| rest.next_if(|axis| (axis.1 == 0) == along_rows))
                .map(|axis| axis.0)
                .product()
        };
        let (pulse, line, repeats): (usize, usize, usize) = (take(true), take(false), take(true));
        let mut numbers = line;
        let first_number = IndexMap::new(rest.map(|(size, stride)| {
            let step = if stride == 0 { 0 } else { numbers };
            numbers *= if stride == 0 { 1 } else { size };
            (size, step)
        }));
        Self {
            pulse,
            line,
            repeats,
            first_number,
            number_to_column: IndexMap::new(axes.iter().copied().filter(|axis| axis.1 > 0)),
            periods: (1..axes.len())
                .map(|turned| axes[..turned].iter().map(|axis| axis.0).product())
                .collect(),
        }
    }

    /// The longest block that starts at `start` and holds at most `most` elements.
    fn block(&self, start: usize, most: usize) -> Block {
        let (in_pulse, pulses) = (start % self.pulse, start / self.pulse);
        let (in_line, lines) = (pulses % self.line, pulses / self.line);
        let first = self.first_number.at(lines / self.repeats) + in_line;
        let pulse = (self.pulse - in_pulse).min(most);
        let width = if pulse == self.pulse { (self.line - in_line).min(most / pulse) } else { 1 };
        let whole_lines = pulse == self.pulse && width == self.line;
        let repeats = if whole_lines {
            (self.repeats - lines % self.repeats).min(most / (pulse * width))
        } else {
            1
        };
        Block { start, numbers: first..first + width, pulse, repeats }
    }
}
