//! The editor's fields for a scenario, and how their text becomes values.

use crate::ipu::{Chip, ElementType, Op};
use crate::scenario::{Carry, MappingKind, Number, Order, parse_sizes, storage_orders};
use crate::ui::document::{Document, is_plannable};
use crate::words::{self, excerpt};
use json::{Value, json};

pub struct Field {
    pub path: String,
    pub label: String,
    pub kind: Kind,
}

pub enum Kind {
    /// With what it shows while empty.
    Typed(Form, String),
    /// The names, and what no choice means: one of them, or a description.
    Choice(Vec<&'static str>, &'static str),
    /// With its default.
    Flag(bool),
    Storage,
    /// Where the values come from.
    Data,
    PasteMapping,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Count,
    Real,
    Sizes,
    Numbers,
    Ranges,
}

/// Longer lists than this are edited as files, not in a field.
const LONGEST_TEXT: usize = 20_000;

impl Form {
    pub fn read(self, text: &str) -> Result<Value, String> {
        let (trimmed, unlike) =
            (text.trim(), |what: &str| format!("\"{}\" is not {what}", excerpt(text.trim())));
        match self {
            Self::Sizes => parse_sizes(text).map(Value::from),
            _ if trimmed.is_empty() => Ok(Value::Null),
            Self::Text => Ok(text.into()),
            Self::Count => {
                let is_grouped = trimmed.split(',').skip(1).all(|group| group.len() == 3);
                trimmed
                    .replace(',', "")
                    .parse::<u32>()
                    .ok()
                    .filter(|_| is_grouped)
                    .map(Value::from)
                    .ok_or_else(|| unlike("a whole number from 0"))
            }
            Self::Real => trimmed
                .parse()
                .ok()
                .filter(|x: &f64| x.is_finite())
                .map(Value::from)
                .ok_or_else(|| unlike("a number")),
            Self::Numbers => {
                let words = text
                    .split(|c: char| c.is_whitespace() || ",;[](){}".contains(c))
                    .filter(|word| !word.is_empty());
                words.map(|word| word.parse().map(|number: Number| json!(number))).collect()
            }
            Self::Ranges => json::from_str(text).map_err(|_| {
                "write a list of [begin, end) pairs for each tile: [[[0,8]],[[8,16]]]".into()
            }),
        }
    }

    /// Nothing, if it is too long to show.
    pub fn write(self, value: &Value) -> Option<String> {
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let text = match value {
            Value::Null => String::new(),
            Value::Array(lists)
                if lists.iter().map(|list| list.as_array().map_or(1, Vec::len)).sum::<usize>()
                    > LONGEST_TEXT / 4 =>
            {
                return None;
            }
            Value::Array(items) if self != Self::Ranges => {
                words::join(items.iter().map(plain), ", ")
            }
            _ => plain(value),
        };
        Some(text).filter(|text| text.len() <= LONGEST_TEXT)
    }
}

/// The named storage orders by number, and which of them the tensor has.
pub fn storage_options(document: &Document) -> (Vec<(String, String)>, String) {
    let orders = Some(document.shape())
        .filter(|shape| is_plannable(shape))
        .map(|shape| storage_orders(&shape))
        .unwrap_or_default();
    let chosen = orders.iter().position(|(_, view)| *view == document.view());
    let named = orders.into_iter().enumerate().map(|(at, (name, _))| (at.to_string(), name));
    (
        named
            .chain(chosen.is_none().then(|| (String::new(), "a view of its own".into())))
            .collect(),
        chosen.map(|at| at.to_string()).unwrap_or_default(),
    )
}

fn field(path: impl Into<String>, label: impl Into<String>, kind: Kind) -> Field {
    Field { path: path.into(), label: label.into(), kind }
}

fn typed(form: Form, empty: &str) -> Kind {
    Kind::Typed(form, empty.into())
}

fn choice(names: &[&'static str], unset: &'static str) -> Kind {
    Kind::Choice(names.into(), unset)
}

/// The groups of fields, each with its title. The last is folded away until it is wanted.
pub fn groups(document: &Document) -> [(&'static str, Vec<Field>); 5] {
    let (types, operation) = (ElementType::NAMES, document.operation());
    let own_types = match operation {
        "reduce" => types,
        "top_k" => &types[..4],
        _ => &types[..2],
    };
    let mut tensor = vec![
        field(document.in_tensor("shape"), "Shape", typed(Form::Sizes, "a scalar")),
        field(document.in_tensor("type"), "Type", choice(own_types, "float")),
        field(document.in_tensor("view"), "Stored", Kind::Storage),
    ];
    let mut options = vec![
        field("title", "Title", typed(Form::Text, "")),
        field(document.in_tensor("seed"), "Seed", typed(Form::Count, "0")),
    ];
    let view = [("view.stored_shape", "Stored sizes"), ("view.shuffle", "Shuffle")];
    options.extend(
        view.into_iter()
            .filter(|_| document.view().is_some())
            .map(|(key, label)| field(document.in_tensor(key), label, typed(Form::Sizes, ""))),
    );
    tensor.push(field(document.in_tensor("data"), "Data", Kind::Data));
    let settings = match operation {
        "reduce" => reduce(document, &mut options),
        "top_k" => top_k(document, &mut options),
        _ => conv(&mut options),
    };
    let is_own_layout = operation == "top_k" && document.view().is_none();
    let mut mapping = mapping(
        document,
        &document.in_tensor("mapping"),
        "",
        if is_own_layout { "PopLibs' own" } else { "linear" },
    );
    mapping.push(field("paste", "", Kind::PasteMapping));
    let chip: Chip =
        document.get("target.chip").as_str().and_then(|name| name.parse().ok()).unwrap_or_default();
    let target = vec![
        field("target.chip", "Chip", choice(Chip::NAMES, "mk2")),
        field(
            "target.tiles",
            "Tiles",
            typed(Form::Count, &format!("all {}", words::count(chip.tiles()))),
        ),
    ];
    [
        ("Tensor", tensor),
        ("Operation", settings),
        ("Placement", mapping),
        ("Target", target),
        ("More options", options),
    ]
}

fn mapping(document: &Document, path: &str, whose: &str, unset: &'static str) -> Vec<Field> {
    let label = |name: &str| {
        if whose.is_empty() {
            name.to_owned()
        } else {
            format!("{whose} {}", name.to_ascii_lowercase())
        }
    };
    let kind = document.get(path)["kind"].as_str().unwrap_or(unset).parse::<MappingKind>();
    let setting = |&key: &&str| {
        let (name, kind) = match key {
            "grain" => ("Grain", typed(Form::Count, "a vector")),
            "min_per_tile" => ("At least", typed(Form::Count, "128 bytes a tile")),
            "offset" => ("From tile", typed(Form::Count, "0")),
            "descending" => ("Descending", Kind::Flag(false)),
            "tile" => ("On tile", typed(Form::Count, "")),
            "split" => ("Split", typed(Form::Sizes, "")),
            _ => ("Ranges", typed(Form::Ranges, "")),
        };
        field(format!("{path}.{key}"), label(name), kind)
    };
    let first = field(format!("{path}.kind"), label("Mapping"), choice(MappingKind::NAMES, unset));
    [first].into_iter().chain(kind.map_or(&[][..], MappingKind::keys).iter().map(setting)).collect()
}

fn reduce(document: &Document, options: &mut Vec<Field>) -> Vec<Field> {
    options.extend(mapping(document, "reduce.output_mapping", "Output", "the planner's"));
    options.extend([
        field("reduce.scale", "Scale", typed(Form::Real, "none")),
        field("reduce.update", "Update", Kind::Flag(false)),
    ]);
    options.extend(
        (document.get("reduce.update") == true)
            .then(|| field("reduce.initial", "Old output", typed(Form::Numbers, "seeded"))),
    );
    let accumulations =
        [("reduce.in_vertex_type", "In a vertex"), ("reduce.inter_tile_type", "Across tiles")];
    options.extend(accumulations.map(|(path, label)| {
        field(path, label, choice(&ElementType::NAMES[..2], "the planner's"))
    }));
    vec![
        field("reduce.dims", "Over dims", typed(Form::Sizes, "none")),
        field("reduce.op", "Op", choice(Op::NAMES, "add")),
        field("reduce.output_type", "Output type", choice(ElementType::NAMES, "the input's")),
    ]
}

fn conv(options: &mut Vec<Field>) -> Vec<Field> {
    options.extend([
        field("conv_reduce.start_tile", "Start tile", typed(Form::Count, "0")),
        field("conv_reduce.descending", "Tiles descend", Kind::Flag(false)),
    ]);
    vec![
        field(
            "conv_reduce.output_type",
            "Output type",
            choice(&ElementType::NAMES[..2], "the input's"),
        ),
        field("conv_reduce.multi_stage", "Multi-stage", Kind::Flag(true)),
        field("conv_reduce.fast_reduce", "Fast reduce", Kind::Flag(false)),
    ]
}

fn top_k(document: &Document, options: &mut Vec<Field>) -> Vec<Field> {
    if document.get("top_k.carry") == "values" {
        options.push(field(
            "top_k.value_type",
            "Carried type",
            choice(&ElementType::NAMES[..4], "unsigned"),
        ));
        options.push(field("top_k.values", "Carried values", typed(Form::Numbers, "the indices")));
    }
    vec![
        field("top_k.k", "k", typed(Form::Count, "all: a sort")),
        field("top_k.largest", "Largest", Kind::Flag(true)),
        field("top_k.order", "Order", choice(Order::NAMES, "descending")),
        field("top_k.carry", "Carry", choice(Carry::NAMES, "nothing")),
        field("top_k.stable", "Stable", Kind::Flag(false)),
    ]
}
