//! The JSON Schema of scenario files.
//!
//! Keys and their types come from the model. The rules here add what else the reader refuses,
//! as far as a schema can say it: it cannot, for one, compare a list's length with a shape.

use super::file::{CALL_KEYS, File};
use super::{FORMAT_VERSION, MappingKind, ReduceOp, limits};
use crate::core::ipu::{Chip, ElementType, Function};
use crate::core::thresholds::Threshold;
use itertools::Itertools;
use json::{Value, json};

pub fn schema() -> Value {
    let mut schema = json!(schemars::schema_for!(File));
    scenario_rules(&mut schema);
    let definitions = &mut schema["$defs"];
    call_rules(&mut definitions["Call"]);
    target_rules(&mut definitions["TargetSpec"]);
    planner_rules(&mut definitions["PlannerOptions"]);
    tensor_rules(&mut definitions["Tensor"]);
    copy_rules(&mut definitions["CopyTo"]);
    mapping_rules(&mut definitions["MappingSpec"]);
    reduce_rules(&mut definitions["Reduce"]);
    conv_rules(&mut definitions["ConvReduce"]);
    top_k_rules(&mut definitions["TopK"]);
    map_rules(&mut definitions["Map"]);
    layer_rules(&mut definitions["Softmax"], 1);
    layer_rules(&mut definitions["Norm"], 2);
    for operation in ["Map", "Norm"] {
        definitions[operation]["properties"]["eps"]["minimum"] = json!(0);
    }
    for operation in ["Reduce", "ConvReduce", "TopK", "Map", "Softmax", "Norm"] {
        name_rules(&mut definitions[operation]["properties"]["result"]);
    }
    name_rules(&mut definitions["TopK"]["properties"]["carried_result"]);
    schema
}

fn scenario_rules(scenario: &mut Value) {
    scenario["properties"]["version"]["const"] = json!(FORMAT_VERSION);
    scenario["properties"]["title"]["maxLength"] = json!(limits::TITLE_CHARACTERS);
    scenario["properties"]["note"]["maxLength"] = json!(limits::NOTE_CHARACTERS);
    scenario["properties"]["tensors"]["maxProperties"] = json!(limits::OPERATIONS);
    name_rules(&mut scenario["properties"]["tensors"]["propertyNames"]);
    list_rules(&mut scenario["properties"]["calls"]);
    list_rules(&mut scenario["properties"]["reduce_many"]);
    scenario["oneOf"] = CALL_KEYS.into_iter().chain(["calls"]).map(given).collect();
}

fn call_rules(call: &mut Value) {
    list_rules(&mut call["properties"]["reduce_many"]);
    call["oneOf"] = json!(CALL_KEYS.map(given));
}

fn name_rules(name: &mut Value) {
    name["minLength"] = json!(1);
    name["maxLength"] = json!(limits::NAME_CHARACTERS);
}

fn list_rules(list: &mut Value) {
    list["minItems"] = json!(1);
    list["maxItems"] = json!(limits::OPERATIONS);
}

fn target_rules(target: &mut Value) {
    let keys = &mut target["properties"];
    keys["ipus"]["minimum"] = json!(1);
    keys["ipus"]["maximum"] = json!(limits::IPUS);
    keys["tiles"]["minimum"] = json!(1);
    keys["clock_ghz"]["minimum"] = json!(limits::CLOCK_GHZ.start());
    keys["clock_ghz"]["maximum"] = json!(limits::CLOCK_GHZ.end());
    let mut rules = Vec::new();
    for &chip in Chip::ALL {
        let is_chip = if chip == Chip::default() {
            each_key(json!({"chip": {"const": chip}}))
        } else {
            is("chip", chip.name())
        };
        let most = json!({
            "tiles": {"maximum": chip.tiles()},
            "reserved_bytes": {"maximum": chip.tile_memory()},
        });
        rules.push(implies(is_chip, each_key(most)));
    }
    target["allOf"] = rules.into();
}

fn planner_rules(planner: &mut Value) {
    for threshold in Threshold::ALL {
        let key = &mut planner["properties"][threshold.name()];
        key["description"] = json!(threshold.meaning());
        key["default"] = json!(threshold.usual());
        key["minimum"] = json!(threshold.range().start());
        key["maximum"] = json!(threshold.range().end());
    }
}

fn tensor_rules(tensor: &mut Value) {
    tensor["properties"]["shape"]["maxItems"] = json!(limits::RANK);
    let sources = ["data", "sample", "npy", "file"].into_iter().tuple_combinations();
    let never_both = |(one, other)| json!({"not": {"allOf": [given(one), given(other)]}});
    let mut rules = sources.map(never_both).collect_vec();
    rules.push(implies(given("array"), given("file")));
    let has_regions = json!({"allOf": [given("mapping"), each_key(json!({"mapping": regions()}))]});
    rules.push(implies(has_regions, json!({"not": given("view")})));
    rules.push(each_key(json!({"mapping": {"not": of_kind(MappingKind::Spread)}})));
    tensor["allOf"] = rules.into();
}

fn copy_rules(copy: &mut Value) {
    let unsuited = json!({"anyOf": [regions(), of_kind(MappingKind::Spread)]});
    copy["allOf"] = json!([each_key(json!({"mapping": {"not": unsuited}}))]);
}

fn regions() -> Value {
    of_kind(MappingKind::Regions)
}

fn of_kind(kind: MappingKind) -> Value {
    json!({"allOf": [{"type": "object"}, is("kind", kind.name())]})
}

/// Each kind takes only its own keys.
fn mapping_rules(mapping: &mut Value) {
    mapping["properties"]["grain"]["minimum"] = json!(1);
    mapping["properties"]["split"]["items"]["minimum"] = json!(1);
    let all_keys = MappingKind::ALL.iter().flat_map(|kind| kind.keys()).unique().collect_vec();
    let mut rules = Vec::new();
    for &kind in MappingKind::ALL {
        let foreign = all_keys.iter().filter(|key| !kind.keys().contains(key));
        let left_out = foreign.map(|&&key| (key, json!({"type": "null"}))).collect();
        let mut demands = vec![each_key(left_out)];
        // Only these kinds have defaults.
        if !matches!(kind, MappingKind::Linear | MappingKind::Spread) {
            demands.extend(kind.keys().iter().copied().map(given));
        }
        rules.push(implies(is("kind", kind.name()), json!({"allOf": demands})));
    }
    rules.push(implies(is("kind", MappingKind::Explicit.name()), each_tile_lists("integer")));
    rules.push(implies(regions(), each_tile_lists("array")));
    mapping["allOf"] = rules.into();
}

/// Each entry in a tile's list is itself a list, of things of this type.
fn each_tile_lists(contents: &str) -> Value {
    let entry = json!({"items": {"type": contents}});
    each_key(json!({"tiles": {"items": {"items": entry}}}))
}

fn reduce_rules(reduce: &mut Value) {
    let scalable =
        ReduceOp::all().filter(|op| op.planned().allows_scale_and_update()).collect_vec();
    let is_scalable = each_key(json!({"op": {"enum": scalable}}));
    let is_floating =
        json!({"input": each_key(json!({"type": floating()})), "output_type": floating()});
    reduce["allOf"] = json!([
        implies(json!({"anyOf": [given("scale"), is("update", true)]}), is_scalable),
        implies(is("update", true), given("output_mapping")),
        each_key(json!({"output_mapping": {"not": regions()}})),
        implies(given("initial"), is("update", true)),
        implies(is("op", ReduceOp::Mean.name()), each_key(is_floating.clone())),
        implies(is("op", ReduceOp::MeanSquare.name()), each_key(is_floating)),
        each_key(json!({"in_vertex_type": floating(), "inter_tile_type": floating()})),
    ]);
}

fn conv_rules(conv: &mut Value) {
    let partials = each_key(json!({"shape": {"minItems": 1}, "type": floating()}));
    conv["allOf"] = json!([each_key(json!({"partials": partials, "output_type": floating()}))]);
}

fn top_k_rules(top_k: &mut Value) {
    let not_bool = json!({"not": {"const": ElementType::Bool}});
    let keys = each_key(json!({"shape": {"minItems": 1}, "type": not_bool}));
    let carries_values = || is("carry", "values");
    top_k["allOf"] = json!([
        each_key(json!({"keys": keys})),
        implies(given("values"), carries_values()),
        implies(
            given("carried_result"),
            json!({"anyOf": [carries_values(), is("carry", "indices")]})
        ),
        implies(carries_values(), each_key(json!({"value_type": not_bool}))),
        implies(json!({"allOf": [carries_values(), is("stable", true)]}), is("order", "none")),
    ]);
}

fn map_rules(map: &mut Value) {
    let mut rules = Vec::new();
    for &function in Function::ALL {
        let inputs = json!({"minItems": function.arity(), "maxItems": function.arity()});
        let mut demands = vec![each_key(json!({"inputs": inputs}))];
        let mut foreign = Vec::new();
        if function == Function::Cast {
            demands.push(given("output_type"));
        }
        if !function.casts() {
            foreign.push(given("output_type"));
        }
        if !function.works_in_place() {
            foreign.push(is("in_place", true));
        }
        if function != Function::InvStdDev {
            foreign.extend([given("eps"), is("stable", true)]);
        }
        demands.push(json!({"not": {"anyOf": foreign}}));
        rules.push(implies(is("op", function.name()), json!({"allOf": demands})));
    }
    map["allOf"] = rules.into();
}

fn layer_rules(layer: &mut Value, least_rank: usize) {
    let input = each_key(json!({"shape": {"minItems": least_rank}, "type": floating()}));
    layer["allOf"] = json!([each_key(json!({"input": input}))]);
}

/// The reader takes a key that is null to have been left out.
fn given(key: &str) -> Value {
    json!({"required": [key], "properties": {key: {"not": {"type": "null"}}}})
}

fn is(key: &str, value: impl Into<Value>) -> Value {
    json!({"required": [key], "properties": {key: {"const": value.into()}}})
}

/// Takes a rule for each of some keys, which holds if that key is there.
fn each_key(rules: Value) -> Value {
    json!({"properties": rules})
}

fn implies(condition: Value, demand: Value) -> Value {
    json!({"if": condition, "then": demand})
}

fn floating() -> Value {
    json!({"enum": [ElementType::Half, ElementType::Float, null]})
}
