//! Rounds the numbers that a user gave to their tensor's type.

use super::{DataNotice, DataRole, Numbers, Rounding, Values};
use crate::core::ipu::ElementType;
use crate::core::layout::shape::{self, position};
use crate::core::problem::{Result, refuse};
use crate::core::words;

/// A float's own rounding is not worth a notice.
pub(super) const TOLERANCE: f64 = 1e-6;
/// Below this a whole number was meant exactly, so any change to it is worth a notice.
const EXACT_WHOLE_NUMBERS: f64 = 1e15;

/// The rounded values, and notices of those that changed. A number too large for a floating-point
/// type becomes infinite, as in NumPy's cast. One that an integer type cannot hold is refused.
pub(super) fn round(
    operand: DataRole,
    numbers: &Numbers,
    shape: &[usize],
    element: ElementType,
) -> Result<(Values, Vec<DataNotice>)> {
    let mut words = Vec::with_capacity(shape::elements(shape));
    let mut rounded = Tally::default();
    let mut overflowed = Tally::default();
    for (index, given) in numbers.iter().enumerate() {
        let word = element.encode(given);
        let held = element.decode(word);
        if !element.is_floating() && held != given {
            refuse!(
                operand.key(),
                "element {} is {}, but {element} holds {}",
                position(shape, index),
                words::value(given, 9),
                element.domain()
            );
        }
        words.push(word);
        let change = relative_change(given, held);
        if change.is_infinite() {
            overflowed.note(index, change);
        } else if change > TOLERANCE || (change > 0.0 && is_whole(given)) {
            rounded.note(index, change);
        }
    }
    let values = Values::new(element, words);
    let rounding_at = |index| Rounding {
        position: shape::unflatten_index(shape, index),
        given: numbers.at(index),
        held: values.at(index),
    };
    let mut notices = Vec::new();
    if let Tally { count: count @ 1.., worst_index, .. } = overflowed {
        notices.push(DataNotice::Overflowed {
            operand,
            element,
            count,
            first: rounding_at(worst_index),
        });
    }
    if let Tally { count: count @ 1.., worst_index, .. } = rounded {
        notices.push(DataNotice::Rounded {
            operand,
            element,
            count,
            worst: rounding_at(worst_index),
        });
    }
    Ok((values, notices))
}

/// A count of the elements that changed, and the first of those that changed most.
#[derive(Default)]
struct Tally {
    count: usize,
    worst_index: usize,
    worst_change: f64,
}

impl Tally {
    fn note(&mut self, index: usize, change: f64) {
        self.count += 1;
        if change > self.worst_change {
            self.worst_change = change;
            self.worst_index = index;
        }
    }
}

fn is_whole(given: f64) -> bool {
    given.fract() == 0.0 && given.abs() < EXACT_WHOLE_NUMBERS
}

/// The change is NaN if `given` is zero or not finite, and so is never over a tolerance.
pub(super) fn relative_change(given: f64, held: f64) -> f64 {
    ((held - given) / given).abs()
}
