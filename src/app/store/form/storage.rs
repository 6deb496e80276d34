//! The choice of a tensor's order in memory.

use super::field::Fields;
use super::mapping::label;
use super::{Field, FieldOption};
use crate::app::store::{Document, OperationKind};
use crate::core::scenario::{StorageOrder, Tensor, ViewSpec, limits};
use std::num::NonZeroU32;

/// The storage orders that a tensor can be given.
#[derive(Clone)]
pub struct StorageChoice {
    shape: Vec<usize>,
    orders: Vec<StorageOrder>,
    /// It is `None` if the tensor has a view or regions of its own.
    chosen: Option<usize>,
    lists_regions: bool,
    /// Whether its dimensions can be called N, C, H and W, as a convolution's partials cannot.
    pub(super) has_letters: bool,
}

impl StorageChoice {
    pub fn of(document: &Document) -> Self {
        Self::of_tensor(document, document.tensor())
    }

    /// `tensor` is the chosen operation's, or its copy.
    pub(super) fn of_tensor(document: &Document, tensor: &Tensor) -> Self {
        let shape = tensor.shape.clone();
        let lists_regions = tensor.lists_regions();
        let present = StorageOrder::of(&shape, tensor.view.as_ref()).filter(|_| !lists_regions);
        let orders = StorageOrder::all(&shape, present.and_then(StorageOrder::group_size));
        let chosen = orders.iter().position(|&order| Some(order) == present);
        let has_letters = document.operation() != OperationKind::ConvReduce;
        Self { shape, orders, chosen, lists_regions, has_letters }
    }

    pub(super) fn present(&self) -> Option<StorageOrder> {
        Some(self.orders[self.chosen?])
    }

    /// The named orders by number, and then the tensor's own if that has no name.
    pub fn choices(&self) -> Vec<FieldOption> {
        let name = if self.has_letters { StorageOrder::name } else { StorageOrder::name_by_number };
        let named = self.orders.iter().enumerate();
        let named = named.map(|(index, &order)| FieldOption::new(index, name(order, &self.shape)));
        let own = if self.lists_regions { "as its regions say" } else { "a view of its own" };
        named.chain(self.chosen.is_none().then(|| FieldOption::new("", own))).collect()
    }

    /// The value of the choice that the tensor has.
    pub fn chosen(&self) -> String {
        self.chosen.map(|index| index.to_string()).unwrap_or_default()
    }

    /// The order that a choice's value stands for.
    pub fn order(&self, value: &str) -> Option<StorageOrder> {
        self.orders.get(value.parse::<usize>().ok()?).copied()
    }

    /// A drop-down of the orders, and for a grouped one the size of its groups.
    pub(super) fn fields(
        &self,
        owner: &Fields<Tensor>,
        whose: Option<&str>,
        set_view: fn(&mut Tensor, Option<ViewSpec>),
    ) -> Vec<Field> {
        let storage = self.clone();
        let choose = move |tensor: &mut Tensor, value: String| {
            if let Some(order) = storage.order(&value) {
                set_view(tensor, order.view(&storage.shape));
            }
        };
        let order = owner.field("storage", &label(whose, "Stored"), &self.chosen(), choose);
        let mut fields = vec![order.choices(self.choices()).hint(
            "Which dimension varies fastest in memory. For images, NHWC keeps each pixel's \
             channels together, and NCHW each channel's pixels.",
        )];
        if let Some(StorageOrder::Grouped { dim, size }) = self.present() {
            let resize = move |tensor: &mut Tensor, size: NonZeroU32| {
                let size = (size.get() as usize).min(limits::ELEMENTS);
                set_view(tensor, StorageOrder::Grouped { dim, size }.view(&tensor.shape));
            };
            let size = NonZeroU32::new(size as u32).unwrap_or(NonZeroU32::MIN);
            let size = owner.field("group_size", &label(whose, "Group size"), &size, resize);
            fields.push(size.placeholder("needed").hint(
                "How many of the dimension's elements are stored together. The last group is padded if \
                 this does not divide the dimension.",
            ));
        }
        fields
    }
}
