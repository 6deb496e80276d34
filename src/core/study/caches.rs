//! What a group's study works out on demand and then keeps.

use super::selection::{Focus, Selection};
use crate::core::scenario::Numbers;
use crate::core::sim::{Accuracy, Errors, Journey, Misplaced, Overflows, ReferenceBlock};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

#[derive(Default)]
pub(super) struct ErrorCache {
    /// Each input as 64-bit arithmetic makes it from the values as given.
    pub given: Vec<Numbers>,
    /// Each input as 64-bit arithmetic makes it from the rounded values.
    pub rounded: Vec<Numbers>,
    /// The block last asked for.
    pub reference: RefCell<Option<Rc<ReferenceBlock>>>,
    pub by_member: OnceCell<Vec<Errors>>,
    pub overflows: OnceCell<Overflows>,
    pub misplaced: OnceCell<Option<Misplaced>>,
    pub accuracy: OnceCell<Accuracy>,
}

/// The last winner, since a network that is playing asks for it at every step.
#[derive(Default)]
pub(super) struct KeyCache {
    pub winner: RefCell<Option<Rc<Journey>>>,
}

/// The selection that was last followed.
#[derive(Default)]
pub(super) struct FocusCache(pub RefCell<Option<(Selection, Rc<Focus>)>>);
