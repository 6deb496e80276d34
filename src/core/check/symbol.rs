//! A fold's symbol, packed into the room of the value that it stands for, so that checking a plan
//! moves no more memory than simulating it.

use crate::core::layout::Matrix;
use std::num::NonZeroU32;

/// What went into a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Makeup {
    pub column: u32,
    pub inputs: u32,
    pub squarings: u8,
    pub scalings: u8,
    /// The output's old value is in it.
    pub updated: bool,
}

/// A [`Makeup`] in one word. From the highest bit down:
///
/// ```text
/// 1 | squarings | scalings | column | updated | inputs
///     must be alike to be joined      add up when joined
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol(NonZeroU32);

/// The highest bit, which keeps a symbol apart from an empty cell.
const MARK: u32 = 1 << 31;
const SQUARINGS_SHIFT: u32 = 29;
const SCALINGS_SHIFT: u32 = 27;
/// No value should be squared or scaled more than once, so counting stops at this.
const MOST_TIMES: u8 = 3;

impl Symbol {
    /// A total that has taken nothing yet. It lacks the mark, and so is no value's symbol.
    pub const UNBEGUN: Self = Self(NonZeroU32::MIN);
}

/// How one matrix's symbols divide their bits between the column and the count of inputs.
#[derive(Clone, Copy)]
pub struct Packing {
    input_bits: u32,
}

impl Packing {
    /// Returns `None` if the matrix is too large. Any matrix that can be simulated is small enough.
    pub fn of(matrix: &Matrix) -> Option<Self> {
        let bits_for = |most: usize| usize::BITS - most.leading_zeros();
        let packing = Self { input_bits: bits_for(matrix.rows) };
        let column_bits = bits_for(matrix.columns.saturating_sub(1));
        (packing.column_shift() + column_bits <= SCALINGS_SHIFT).then_some(packing)
    }

    fn column_shift(self) -> u32 {
        self.input_bits + 1
    }

    pub fn pack(self, makeup: Makeup) -> Option<Symbol> {
        let word = MARK
            | u32::from(makeup.squarings.min(MOST_TIMES)) << SQUARINGS_SHIFT
            | u32::from(makeup.scalings.min(MOST_TIMES)) << SCALINGS_SHIFT
            | makeup.column << self.column_shift()
            | u32::from(makeup.updated) << self.input_bits
            | makeup.inputs;
        NonZeroU32::new(word).map(Symbol)
    }

    pub fn unpack(self, symbol: Symbol) -> Makeup {
        if symbol == Symbol::UNBEGUN {
            return Makeup::default();
        }
        let word = symbol.0.get();
        Makeup {
            squarings: (word >> SQUARINGS_SHIFT) as u8 & MOST_TIMES,
            scalings: (word >> SCALINGS_SHIFT) as u8 & MOST_TIMES,
            column: lowest(word, SCALINGS_SHIFT) >> self.column_shift(),
            updated: word >> self.input_bits & 1 == 1,
            inputs: lowest(word, self.input_bits),
        }
    }

    /// Adds a cell to a total. The result is the empty symbol if either is empty or they do not match.
    ///
    /// No cell is read twice, so a column's inputs and its one old value cannot overflow their bits.
    pub fn join(self, total: Option<Symbol>, cell: Option<Symbol>) -> Option<Symbol> {
        let word = |symbol: Option<Symbol>| symbol.map_or(0, |symbol| symbol.0.get());
        let counts = lowest(u32::MAX, self.column_shift());
        let are_alike = (word(total) ^ word(cell)) & !counts == 0;
        let sum = if are_alike { word(total).wrapping_add(word(cell) & counts) } else { 0 };
        let joined = if total == Some(Symbol::UNBEGUN) { word(cell) } else { sum };
        NonZeroU32::new(joined).map(Symbol)
    }
}

fn lowest(word: u32, bits: u32) -> u32 {
    word & ((1 << bits) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::layout::StorageView;
    use crate::core::scenario::limits::SIMULATED_REDUCTION_ELEMENTS;

    fn packing(rows: usize, columns: usize) -> Option<Packing> {
        Packing::of(&Matrix::new(&[rows, columns], &[0], &StorageView::identity(rows * columns)))
    }

    #[test]
    fn the_fullest_symbol_of_any_matrix_that_is_simulated_fits() {
        let near_powers = (0..25).flat_map(|bit| [1 << bit, (1 << bit) + 1]);
        for columns in near_powers.chain([SIMULATED_REDUCTION_ELEMENTS]) {
            let rows = SIMULATED_REDUCTION_ELEMENTS / columns;
            let packing = packing(rows, columns).unwrap();
            let column = columns as u32 - 1;
            let fullest =
                Makeup { column, inputs: rows as u32, squarings: 1, scalings: 2, updated: true };
            assert_eq!(packing.unpack(packing.pack(fullest).unwrap()), fullest);
        }
    }

    #[test]
    fn only_symbols_that_are_alike_join_and_a_failure_lasts() {
        let packing = packing(5, 3).unwrap();
        let one = Makeup { column: 2, inputs: 1, ..Makeup::default() };
        let total = |cells: &[Option<Makeup>]| {
            let mut total = Some(Symbol::UNBEGUN);
            for cell in cells {
                total = packing.join(total, cell.and_then(|makeup| packing.pack(makeup)));
            }
            total.map(|total| packing.unpack(total))
        };
        assert_eq!(total(&[Some(one); 5]), Some(Makeup { inputs: 5, ..one }));
        for odd in [None, Some(Makeup { column: 1, ..one }), Some(Makeup { scalings: 1, ..one })] {
            assert_eq!(total(&[odd, Some(one), Some(one)]), None);
            assert_eq!(total(&[Some(one), odd, Some(one)]), None);
        }
    }
}
