//! The fields that a document has, in their groups.

use super::{Field, FieldKind, Form};
use crate::app::store::document::{COPY, COPY_GROUP_SIZE, GROUP_SIZE};
use crate::app::store::{Document, OperationKind};
use crate::core::ipu::{Chip, ElementType, Kernels};
use crate::core::scenario::{Carry, MappingKind, Order, ReduceOp, StorageOrder};
use crate::core::thresholds::Threshold;
use crate::core::words::count;

const FLOATING_TYPES: &[&str] = &["half", "float"];
const OUTPUT_MAPPINGS: &[&str] = &["linear", "single", "cyclic", "grid", "explicit"];
const SORTABLE_TYPES: &[&str] = &["half", "float", "int", "unsigned"];

pub struct Group {
    pub title: &'static str,
    /// It is folded away until it is wanted.
    pub is_optional: bool,
    pub fields: Vec<Field>,
}

pub fn groups(document: &Document) -> Vec<Group> {
    let (usual, rarer) = match document.operation() {
        OperationKind::Reduce => (reduce(), reduce_options(document)),
        OperationKind::ConvReduce => (conv(), conv_options()),
        OperationKind::TopK => (top_k(), top_k_options(document)),
    };
    let group = |title, fields| Group { title, is_optional: false, fields };
    let options =
        rarer.into_iter().chain(common_options(document)).chain(thresholds(document)).collect();
    vec![
        group("Tensor", tensor(document)),
        group("Operation", usual),
        group("Tile mapping", placement(document)),
        group("Target", target(document)),
        Group { title: "More options", is_optional: true, fields: options },
    ]
}

fn field(path: &str, label: &str, kind: FieldKind, hint: &'static str) -> Field {
    Field { path: path.into(), label: label.into(), hint, kind }
}

fn typed(form: Form, placeholder: &str) -> FieldKind {
    FieldKind::Typed { form, placeholder: placeholder.into() }
}

fn choice(names: &[&'static str], unset: &'static str) -> FieldKind {
    FieldKind::Choice { names: names.into(), unset }
}

const OFF: FieldKind = FieldKind::Flag { default: false };
const ON: FieldKind = FieldKind::Flag { default: true };

fn tensor(document: &Document) -> Vec<Field> {
    let (types, shape_hint) = match document.operation() {
        OperationKind::Reduce => (ElementType::NAMES, "Sizes, outermost first."),
        OperationKind::ConvReduce => (FLOATING_TYPES, "Depth first, channels per group last."),
        OperationKind::TopK => (SORTABLE_TYPES, "One dimension is ranked; the rest are the batch."),
    };
    let mut fields = vec![
        field("tensor.shape", "Shape", typed(Form::Sizes, "a scalar"), shape_hint),
        field("tensor.type", "Type", choice(types, "float"), "The type of each element."),
        field("tensor.view", "Stored", FieldKind::Storage, "The order of dimensions in memory."),
    ];
    if let Some(StorageOrder::Grouped { .. }) = document.storage_order() {
        let hint = "The last group is padded if this does not divide.";
        fields.push(field(GROUP_SIZE, "Group size", typed(Form::Size, "needed"), hint));
    }
    fields.push(field("tensor.data", "Data", FieldKind::Data, "Row-major values, or open a file."));
    fields
}

fn placement(document: &Document) -> Vec<Field> {
    let unset = unset_mapping(document, "tensor");
    let mut fields = mapping(document, "tensor.mapping", MappingKind::NAMES, unset);
    fields.push(field("paste", "", FieldKind::PasteMapping, ""));
    fields.extend(copy(document));
    fields
}

/// The layout that the tensor is copied into before the operation reads it.
fn copy(document: &Document) -> Vec<Field> {
    let hint = "Copy the tensor into another layout, and work on the copy.";
    let mut fields = vec![field(COPY, "Copy first", FieldKind::Presence, hint)];
    if document.get(COPY).is_null() {
        return fields;
    }
    let hint = "The order of the copy's dimensions in memory.";
    fields.push(field("tensor.copy_to.view", "Copy stored", FieldKind::Storage, hint));
    if let Some(StorageOrder::Grouped { .. }) = document.storage_order_of(COPY) {
        let hint = "It must divide its dimension.";
        fields.push(field(COPY_GROUP_SIZE, "Copy group size", typed(Form::Size, "needed"), hint));
    }
    let unset = unset_mapping(document, COPY);
    let mapping = mapping(document, "tensor.copy_to.mapping", OUTPUT_MAPPINGS, unset);
    fields.extend(mapping.into_iter().map(|field| labelled_as("Copy", field)));
    fields
}

/// What it means that the tensor or its copy has no mapping.
fn unset_mapping(document: &Document, owner: &str) -> &'static str {
    let has_view = !document.get(owner)["view"].is_null();
    if document.operation() == OperationKind::TopK && !has_view {
        "createTopKInput"
    } else {
        "linear"
    }
}

fn labelled_as(whose: &str, field: Field) -> Field {
    Field { label: format!("{whose} {}", field.label.to_ascii_lowercase()), ..field }
}

fn mapping(
    document: &Document,
    path: &str,
    kinds: &[&'static str],
    unset: &'static str,
) -> Vec<Field> {
    let key = |key: &str| format!("{path}.{key}");
    let name = document.get(&key("kind")).as_str().unwrap_or(unset);
    let kinds = choice(kinds, unset);
    let mut fields = vec![field(&key("kind"), "Mapping", kinds, "Which tile holds each element.")];
    let grain = |placeholder| {
        let hint = "Elements that stay together on one tile.";
        field(&key("grain"), "Grain", typed(Form::Count, placeholder), hint)
    };
    fields.extend(match name.parse() {
        Ok(MappingKind::Linear) => vec![
            grain("vector width"),
            field(
                &key("min_per_tile"),
                "Min per tile",
                typed(Form::Count, "128 bytes' worth"),
                "mapTensorLinearly's minimum elements per tile.",
            ),
            field(&key("offset"), "First tile", typed(Form::Count, "0"), "Where dealing starts."),
            field(&key("descending"), "Descending", OFF, "Count down from the last tile."),
        ],
        Ok(MappingKind::Single) => {
            vec![field(&key("tile"), "On tile", typed(Form::Count, "needed"), "It holds it all.")]
        }
        Ok(MappingKind::Cyclic) => vec![grain("needed")],
        Ok(MappingKind::Grid) => {
            let hint = "How many parts each stored dimension is cut into.";
            vec![field(&key("split"), "Split", typed(Form::Sizes, "needed"), hint)]
        }
        Ok(MappingKind::Explicit) => {
            let hint = "Each tile's [begin, end) ranges, as from getTileMapping.";
            vec![field(&key("tiles"), "Ranges", typed(Form::Ranges, "needed"), hint)]
        }
        Ok(MappingKind::Regions) => {
            let hint = "Each tile's runs of memory, as from getSortedContiguousRegions.";
            vec![field(&key("tiles"), "Regions", typed(Form::Regions, "needed"), hint)]
        }
        Err(_) => Vec::new(),
    });
    fields
}

fn chip(document: &Document) -> Chip {
    document.get("target.chip").as_str().unwrap_or_default().parse().unwrap_or_default()
}

fn target(document: &Document) -> Vec<Field> {
    let all = format!("all {}", count(chip(document).tiles()));
    vec![
        field("target.chip", "Chip", choice(Chip::NAMES, "mk2"), "Sets tiles, memory and clock."),
        field(
            "target.tiles",
            "Tiles",
            typed(Form::Count, &all),
            "How many are in use on each IPU.",
        ),
        field("target.ipus", "IPUs", typed(Form::Count, "1"), "Tiles are numbered IPU after IPU."),
    ]
}

/// Thresholds are changed beside the choices that they decide, but a choice may have gone from the
/// plan. So once any has been set, all of them are here too.
fn thresholds(document: &Document) -> Vec<Field> {
    let field = |it: &Threshold| {
        field(&it.path(), it.label(), typed(Form::Count, &it.usual().to_string()), it.meaning())
    };
    if document.get("planner").is_null() {
        return Vec::new();
    }
    Threshold::ALL.iter().map(field).collect()
}

fn common_options(document: &Document) -> Vec<Field> {
    let mut fields = Vec::new();
    if document.operation() != OperationKind::ConvReduce {
        let hint = "Count dimensions back from -1, so that they follow a change of rank.";
        fields.push(field("from_end", "From the end", FieldKind::CountFromEnd, hint));
    }
    if !document.get("tensor.view").is_null() {
        let sizes = || typed(Form::Sizes, "");
        fields.extend([
            field("tensor.view.stored_shape", "Stored shape", sizes(), "The variable's own shape."),
            field("tensor.view.shuffle", "dimShuffle", sizes(), "From stored to seen dimensions."),
        ]);
    }
    if !document.get("tensor.view.padded_shape").is_null() {
        let hint = "The shape before its padding is sliced off.";
        fields.push(field(
            "tensor.view.padded_shape",
            "Padded shape",
            typed(Form::Sizes, ""),
            hint,
        ));
    }
    // A seed would do nothing to real values, and must not take their place.
    if !document.has_real_values() {
        let hint = "Chooses the values when none are given.";
        fields.push(field("tensor.seed", "Seed", typed(Form::Count, "0"), hint));
    }
    fields.extend([
        field("tensor.freed", "Input freed", OFF, "Its memory is free once it has been read."),
        field(
            "target.reserved_bytes",
            "Reserved",
            typed(Form::Count, "0 bytes"),
            "Bytes per tile that the rest of the program holds.",
        ),
        field(
            "target.clock_ghz",
            "Clock",
            typed(Form::Real, &chip(document).clock().to_string()),
            "In GHz. It turns cycles into time.",
        ),
        field(
            "target.kernels",
            "Kernels",
            choice(Kernels::NAMES, "chip"),
            "Ties and rounding as on hardware, or as in the portable C++.",
        ),
        field("title", "Title", typed(Form::Text, ""), "Heads exported figures."),
    ]);
    fields
}

fn reduce() -> Vec<Field> {
    let output_types = choice(ElementType::NAMES, "the input's");
    vec![
        field("reduce.dims", "Over dims", FieldKind::Dimensions, "The dimensions to reduce."),
        field("reduce.op", "Op", choice(&ReduceOp::names(), "add"), "How the values are combined."),
        field("reduce.output_type", "Output type", output_types, "The type of the result."),
    ]
}

fn reduce_options(document: &Document) -> Vec<Field> {
    let mapping = mapping(document, "reduce.output_mapping", OUTPUT_MAPPINGS, "the planner's");
    let mut fields: Vec<_> =
        mapping.into_iter().map(|field| labelled_as("Output", field)).collect();
    fields[0].hint = "Giving one makes the call reduceWithOutput.";
    fields.extend([
        field("reduce.scale", "Scale", typed(Form::Real, "none"), "Applied to each result."),
        field("reduce.update", "Update", OFF, "Add the results to the existing output."),
    ]);
    if document.get("reduce.update") == true {
        let values = typed(Form::Numbers, "seeded");
        fields.push(field("reduce.initial", "Old output", values, "The values to add to."));
    }
    let types = || choice(FLOATING_TYPES, "the planner's");
    fields.extend([
        field("reduce.in_vertex_type", "inVertex", types(), "accumType: partials within a tile."),
        field("reduce.inter_tile_type", "interTile", types(), "accumType: partials that are sent."),
    ]);
    fields
}

fn conv() -> Vec<Field> {
    let output_types = choice(FLOATING_TYPES, "the input's");
    vec![
        field("conv_reduce.output_type", "Output type", output_types, "The type of the result."),
        field(
            "conv_reduce.multi_stage",
            "Multi-stage",
            ON,
            "Sum deep partials in stages (enableMultiStageReduce).",
        ),
        field(
            "conv_reduce.fast_reduce",
            "Fast reduce",
            OFF,
            "Prefer the fast vertex (enableFastReduce).",
        ),
    ]
}

fn conv_options() -> Vec<Field> {
    let start = typed(Form::Count, "0");
    vec![
        field("conv_reduce.start_tile", "Start tile", start, "The convolution's first tile."),
        field("conv_reduce.descending", "Tiles descend", OFF, "Its tiles count down from there."),
    ]
}

fn top_k() -> Vec<Field> {
    vec![
        field("top_k.dim", "Along dim", FieldKind::Dimensions, "The dimension to rank."),
        field("top_k.k", "k", typed(Form::Count, "all: a sort"), "How many keys each row keeps."),
        field("top_k.largest", "Largest", ON, "Keep the largest keys, or else the smallest."),
        field("top_k.order", "Order", choice(Order::NAMES, "descending"), "Of the keys kept."),
        field("top_k.carry", "Carry", choice(Carry::NAMES, "nothing"), "What moves with a key."),
        field("top_k.stable", "Stable", OFF, "Equal keys keep their order."),
    ]
}

fn top_k_options(document: &Document) -> Vec<Field> {
    if document.get("top_k.carry") != "values" {
        return Vec::new();
    }
    let types = choice(SORTABLE_TYPES, "unsigned");
    let values = typed(Form::Numbers, "the indices");
    vec![
        field("top_k.value_type", "Carried type", types, "The type of the carried values."),
        field("top_k.values", "Carried values", values, "One for each key, row-major."),
    ]
}
