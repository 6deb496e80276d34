//! The editor's fields, and which of them a mistake belongs to.

mod dims;
mod layout;
mod text;

pub use dims::{DimButton, DimPicker};
pub use layout::{Group, groups};
pub use text::{Draft, Form};

use super::{Document, OperationKind, SCENARIO, Store};
use crate::core::problem::Problem;
use crate::core::scenario::{StorageOrder, is_within_limits};

pub struct Field {
    /// The key that it edits.
    pub path: String,
    pub label: String,
    /// What it does, in a few words.
    pub hint: &'static str,
    pub kind: FieldKind,
}

pub enum FieldKind {
    Typed {
        form: Form,
        /// What it shows while empty.
        placeholder: String,
    },
    Choice {
        names: Vec<&'static str>,
        /// What no choice means: one of the names, or a description.
        unset: &'static str,
    },
    Flag {
        default: bool,
    },
    /// Whether an object is there at all.
    Presence,
    /// The dimensions to reduce, or the one to rank.
    Dimensions,
    /// Whether those are written as negative numbers.
    CountFromEnd,
    Storage,
    /// Where the values come from.
    Data,
    PasteMapping,
}

pub fn fields(document: &Document) -> Vec<Field> {
    groups(document).into_iter().flat_map(|group| group.fields).collect()
}

/// The storage orders that a tensor can be given.
#[derive(Clone)]
pub struct StorageChoice {
    pub shape: Vec<usize>,
    pub orders: Vec<StorageOrder>,
    /// Nothing if the tensor has a view or regions of its own.
    pub chosen: Option<usize>,
    /// What to call its order then.
    pub own_order: &'static str,
    operation: OperationKind,
}

impl StorageChoice {
    pub fn of(document: &Document) -> Self {
        Self::for_view(document, "tensor.view")
    }

    /// `path` is that of the tensor's view, or of its copy's.
    pub fn for_view(document: &Document, path: &str) -> Self {
        let owner = path.trim_end_matches(".view");
        let shape = document.shape();
        let present = document.storage_order_of(owner);
        let mut orders = Vec::new();
        if is_within_limits(&shape) {
            orders = StorageOrder::all(&shape, present.and_then(StorageOrder::group_size));
        }
        let chosen = orders.iter().position(|&order| Some(order) == present);
        let own_order = if document.get(owner)["mapping"]["kind"] == "regions" {
            "as its regions say"
        } else {
            "a view of its own"
        };
        Self { shape, orders, chosen, own_order, operation: document.operation() }
    }

    pub fn name(&self, order: StorageOrder) -> String {
        if self.operation == OperationKind::ConvReduce {
            order.name_by_number(&self.shape)
        } else {
            order.name(&self.shape)
        }
    }

    /// The order that a drop-down's value stands for.
    pub fn order(&self, index: &str) -> Option<StorageOrder> {
        self.orders.get(index.parse::<usize>().ok()?).copied()
    }
}

impl Store {
    /// The path of the field that the document's problem lies in, if it lies in one.
    pub fn field_at_fault(&self) -> Option<String> {
        let place: Vec<_> =
            self.problem()?.place.split(['.', '[', ']']).filter(|key| !key.is_empty()).collect();
        let mut best: Option<(usize, String)> = None;
        for field in fields(self.document()) {
            let keys = self.document().keys(&field.path);
            let shared = keys.iter().zip(&place).take_while(|(key, part)| key == *part).count();
            // The place is within the field, or is an object, such as a mapping, that holds it.
            let is_within = shared == keys.len();
            let holds_it = shared == place.len() && shared + 1 == keys.len() && shared > 1;
            if (is_within || holds_it) && best.as_ref().is_none_or(|(most, _)| shared > *most) {
                best = Some((shared, field.path));
            }
        }
        best.map(|(_, path)| path)
    }

    /// The first field whose text is not a value, and why.
    pub(super) fn draft_mistake(&self) -> Option<Problem> {
        let fields = fields(self.document()).into_iter().map(|field| (field.path, field.label));
        let whole = (SCENARIO.to_owned(), "The scenario under Code".to_owned());
        fields.chain([whole]).find_map(|(path, label)| {
            Some(Problem::at(label, self.drafts.get(&path)?.mistake.as_ref()?))
        })
    }
}
