//! The rules by which PopLibs' kernels part from plain arithmetic and from a stable sort.
//! `docs/fidelity.md` gives the source of each.

use crate::core::ipu::{ElementType, Kernels, Op};
use crate::core::program::{Routine, Swap, Ties};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KernelRule {
    /// A vertex started from this finite value rather than from an infinity, and it showed.
    FiniteStart {
        op: Op,
        start: f32,
    },
    /// `log_add` is `max + log(1 + exp(min − max))`, with its running value in this type.
    LogAdd {
        working: ElementType,
    },
    /// A `log_add` met the same infinity twice, so that `min − max` was NaN.
    LogAddOfInfinities,
    /// A convolution's vertex summed its last few columns in half, and float would have differed.
    HalfTail,
    Ties(TieRule),
}

/// What a compare-and-swap does with equal keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieRule {
    /// The C++ vertex: a descending comparison swaps them, and an ascending one does not.
    SwapIfDescending,
    /// The chip's own vertex for float keys that carry something.
    NeverSwap,
    /// What they carry is compared instead.
    ByCarried,
    ByCarriedReversed,
}

impl TieRule {
    pub fn of(routine: &Routine, swap: &Swap) -> Self {
        // Halves go through as floats, and whatever is carried is passed off as a float.
        let has_own_kernel = routine.target.kernels == Kernels::Chip
            && routine.variable(swap.keys).element.is_floating()
            && swap.carried.is_some();
        match swap.ties {
            Ties::Unbroken if has_own_kernel => Self::NeverSwap,
            Ties::Unbroken => Self::SwapIfDescending,
            Ties::ByValue => Self::ByCarried,
            Ties::ByValueReversed => Self::ByCarriedReversed,
        }
    }
}
