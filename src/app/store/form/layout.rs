//! A tensor's layout in the sentence: "mapped linearly, as NHWC", and that of its copy.

use super::field::Fields;
use super::mapping::{ONE_VARIABLE, mapping_fields, usual_mapping};
use super::{Field, FormPart, FormTopic, StorageChoice, tensor};
use crate::app::store::Document;
use crate::core::scenario::{
    CopyTo, MappingKind, MappingSpec, StorageOrder, Tensor, ViewSpec, Workload,
};
use crate::core::words::count;
use itertools::Itertools;

const MAPPING_HINT: &str = "Which tile holds each element. linear gives each tile one consecutive range, cyclic hands out chunks in turn, and grid splits the tensor into blocks.";

pub fn part(document: &Document) -> FormPart {
    let index = document.input();
    let tensor = document.tensor();
    let is_only_ranked = document.workload.is_only_ranked(index);
    let own = tensor::fields_of(index);
    let set_kind = move |workload: &mut Workload, kind: Option<MappingKind>| {
        /// The page itself writes these out, and must not stall.
        const MOST_INTERVALS: usize = 100_000;
        if kind == Some(MappingKind::Regions) {
            return workload.list_regions(index, MOST_INTERVALS);
        }
        let tiles = workload.target().tiles;
        let tensor = &mut workload[index];
        tensor.mapping = kind.map(|kind| usual_mapping(kind, tensor.stored_shape(), tiles));
    };
    let kind = Fields::of_workload("tensor");
    let kind =
        kind.field("mapping.kind", "Mapping", &stated_kind(tensor, is_only_ranked), set_kind);
    let mut mapping = vec![kind_choice(kind, tensor, is_only_ranked, MappingKind::OF_INPUTS)];
    let keys = own.within("mapping", |it| Some(it.mapping.get_or_insert_with(linear)));
    mapping.extend(stated_fields(&keys, tensor, is_only_ranked, None));

    let storage = StorageChoice::of(document);
    let mut order = storage.fields(&own, None, Tensor::set_view);
    order.extend(view_fields(&own, tensor));
    FormPart::new(FormTopic::Layout, summary(tensor, is_only_ranked, &storage), mapping)
        .section("Order in memory", order)
        .section("Copy", copy_fields(document, is_only_ranked))
}

fn summary(tensor: &Tensor, is_only_ranked: bool, storage: &StorageChoice) -> String {
    let mut text = match (stated_kind(tensor, is_only_ranked), &tensor.mapping) {
        (None, _) => "by PopLibs".to_owned(),
        (_, Some(MappingSpec { split: Some(split), .. })) => {
            format!("in {} blocks", split.iter().join(" × "))
        }
        (_, Some(MappingSpec { tile: Some(tile), .. })) => format!("to tile {}", count(tile)),
        (Some(MappingKind::Linear), _) => "linearly".into(),
        (Some(MappingKind::Cyclic), _) => "cyclically".into(),
        (Some(MappingKind::Regions), _) => "in regions".into(),
        (Some(_), _) => "explicitly".into(),
    };
    text += match (storage.present(), tensor.shape.len()) {
        _ if tensor.view.is_none() => "",
        (Some(StorageOrder::Innermost { dim: 1 }), 4) if storage.has_letters => ", as NHWC",
        (Some(StorageOrder::Innermost { .. }), 2) => ", transposed",
        (Some(StorageOrder::Grouped { .. }), _) => ", in groups",
        _ => ", reordered",
    };
    if tensor.copy_to.is_some() {
        text += ", then copied";
    }
    text
}

fn linear() -> MappingSpec {
    MappingSpec::of(MappingKind::Linear)
}

/// The kind of mapping that a tensor is planned with. It is `None` for `createTopKInput`'s.
fn stated_kind(tensor: &Tensor, is_only_ranked: bool) -> Option<MappingKind> {
    let kind = tensor.mapping.as_ref().map_or(MappingKind::Linear, |mapping| mapping.kind);
    (tensor.states_layout() || !is_only_ranked).then_some(kind)
}

fn kind_choice(field: Field, tensor: &Tensor, is_ranked: bool, kinds: &[MappingKind]) -> Field {
    let unset = if is_ranked && tensor.view.is_none() { "createTopKInput" } else { "" };
    field.placeholder(unset).names(kinds).hint(MAPPING_HINT)
}

fn stated_fields(
    keys: &Fields<MappingSpec>,
    tensor: &Tensor,
    is_only_ranked: bool,
    whose: Option<&str>,
) -> Vec<Field> {
    match stated_kind(tensor, is_only_ranked) {
        Some(_) => mapping_fields(keys, tensor.mapping.as_ref().unwrap_or(&linear()), whose),
        None => Vec::new(),
    }
}

/// The keys of a view, for an order in memory that has no name.
fn view_fields(own: &Fields<Tensor>, tensor: &Tensor) -> Vec<Field> {
    let Some(view) = &tensor.view else { return Vec::new() };
    let keys = own.within("view", |it| it.view.as_mut());
    let mut shuffle = keys
        .field("shuffle", "dimShuffle", &view.shuffle, |it, order| it.shuffle = order)
        .hint("The stored dimensions, in the order in which the operation sees them.");
    shuffle.text = Some(view.shuffle.iter().join(", "));
    vec![
        keys.field("stored_shape", "Stored shape", &view.stored_shape, |it, to| {
            it.stored_shape = to
        })
        .hint("The shape of the variable in memory."),
        shuffle,
        keys.field("padded_shape", "Padded shape", &view.padded_shape, |it, to| {
            it.padded_shape = to
        })
        .placeholder("no padding")
        .hint("The tensor's shape before its padding is sliced off."),
    ]
}

/// The layout that the tensor is copied into before the operation reads it.
fn copy_fields(document: &Document, is_only_ranked: bool) -> Vec<Field> {
    const WHOSE: Option<&str> = Some("Copy");
    let tensor = document.tensor();
    let own = tensor::fields_of(document.input());
    let set_copied = |it: &mut Tensor, on: bool| it.copy_to = on.then(CopyTo::default);
    let is_copied = own
        .field("is_copied", "Copy first", &tensor.copy_to.is_some(), set_copied)
        .hint("Copy the tensor into another layout, and work on the copy.");
    let Some(copy) = tensor.copy() else { return vec![is_copied] };

    let keys = own.within("copy_to", |it| it.copy_to.as_mut());
    let (shape, tiles) = (copy.stored_shape().to_vec(), document.workload.target().tiles);
    let set_kind = move |it: &mut CopyTo, kind: Option<MappingKind>| {
        it.mapping = kind.map(|kind| usual_mapping(kind, &shape, tiles));
    };
    let kind = stated_kind(&copy, is_only_ranked);
    let kind = keys.field("mapping.kind", "Copy mapping", &kind, set_kind);
    let mut fields = vec![is_copied, kind_choice(kind, &copy, is_only_ranked, &ONE_VARIABLE)];
    let mapping = keys.within("mapping", |it| Some(it.mapping.get_or_insert_with(linear)));
    fields.extend(stated_fields(&mapping, &copy, is_only_ranked, WHOSE));
    let whole = own.within("copy_to", |tensor| Some(tensor));
    fields.extend(StorageChoice::of_tensor(document, &copy).fields(&whole, WHOSE, set_copy_view));
    fields
}

fn set_copy_view(tensor: &mut Tensor, view: Option<ViewSpec>) {
    if let Some(copy) = &mut tensor.copy_to {
        copy.view = view;
    }
    tensor.fit_split();
}
