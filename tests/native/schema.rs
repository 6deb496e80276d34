//! The JSON Schema, held against the reader.

use crate::generate::{any_scenario, for_all};
use crate::support::example;
use json::{Value, json};
use tilescope::internals::scenario::{Workload, examples, schema};

/// Checks a value by the keywords that the schema uses. It knows no others.
struct Validator {
    root: Value,
}

impl Validator {
    fn new() -> Self {
        Self { root: schema() }
    }

    fn accepts(&self, scenario: &Value) -> bool {
        self.fits(scenario, &self.root)
    }

    fn fits(&self, value: &Value, schema: &Value) -> bool {
        schema.as_object().unwrap().keys().all(|keyword| self.keeps(value, schema, keyword))
    }

    fn keeps(&self, value: &Value, schema: &Value, keyword: &str) -> bool {
        let rule = &schema[keyword];
        let list = || rule.as_array().unwrap().iter();
        let limit = || rule.as_f64().unwrap();
        let length = value.as_array().map(|items| items.len() as f64);
        let mut entries = value.as_object().into_iter().flatten();
        match keyword {
            "$schema" | "$defs" | "title" | "description" | "default" | "format" | "then" => true,
            "$ref" => self.fits(value, self.root.pointer(&rule.as_str().unwrap()[1..]).unwrap()),
            "type" if rule.is_array() => list().any(|name| has_type(value, name)),
            "type" => has_type(value, rule),
            "const" => value == rule,
            "enum" => list().any(|allowed| value == allowed),
            "minimum" => value.as_f64().is_none_or(|number| number >= limit()),
            "maximum" => value.as_f64().is_none_or(|number| number <= limit()),
            "minItems" => length.is_none_or(|length| length >= limit()),
            "maxItems" => length.is_none_or(|length| length <= limit()),
            "minLength" => value.as_str().is_none_or(|text| text.chars().count() as f64 >= limit()),
            "maxLength" => value.as_str().is_none_or(|text| text.chars().count() as f64 <= limit()),
            "items" => value.as_array().into_iter().flatten().all(|item| self.fits(item, rule)),
            "required" => {
                !value.is_object() || list().all(|key| value.get(key.as_str().unwrap()).is_some())
            }
            "properties" => {
                entries.all(|(key, inner)| rule.get(key).is_none_or(|own| self.fits(inner, own)))
            }
            "additionalProperties" if *rule == false => {
                entries.all(|(key, _)| schema["properties"].get(key).is_some())
            }
            "additionalProperties" => entries.all(|(_, inner)| self.fits(inner, rule)),
            "maxProperties" => entries.count() as f64 <= limit(),
            "propertyNames" => entries.all(|(key, _)| self.fits(&key.as_str().into(), rule)),
            "not" => !self.fits(value, rule),
            "allOf" => list().all(|each| self.fits(value, each)),
            "anyOf" => list().any(|each| self.fits(value, each)),
            "oneOf" => list().filter(|each| self.fits(value, each)).count() == 1,
            "if" => !self.fits(value, rule) || self.fits(value, &schema["then"]),
            _ => panic!("the schema now uses {keyword}"),
        }
    }
}

fn has_type(value: &Value, name: &Value) -> bool {
    match name.as_str().unwrap() {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        other => panic!("there is no type {other}"),
    }
}

fn is_read(scenario: &Value) -> bool {
    Workload::parse(&scenario.to_string()).and_then(|read| read.check_mappings()).is_ok()
}

/// A good scenario of one operation, with the key at a path set.
fn with(path: &str, value: Value) -> Value {
    let tensor = json!({"shape": [2, 2]});
    let mut scenario = match path.split_once('.') {
        Some(("conv_reduce", _)) => json!({"conv_reduce": {"partials": tensor}}),
        Some(("top_k", _)) => json!({"top_k": {"keys": tensor}}),
        Some(("map", _)) => json!({"map": {"op": "exp", "inputs": [tensor]}}),
        Some((layer @ ("softmax" | "layer_norm"), _)) => json!({layer: {"input": tensor}}),
        _ => json!({"reduce": {"input": tensor, "dims": [0]}}),
    };
    scenario["version"] = json!(1);
    *path.split('.').fold(&mut scenario, |object, key| &mut object[key]) = value;
    scenario
}

fn with_mapping(mapping: Value) -> Value {
    with("reduce.input.mapping", mapping)
}

fn and(mut scenario: Value, operation: &str, key: &str, value: Value) -> Value {
    scenario[operation][key] = value;
    scenario
}

#[test]
fn the_schema_refuses_what_the_reader_refuses() {
    let validator = Validator::new();
    let refused = [
        with("version", json!(2)),
        with("version", json!(0)),
        json!({"version": 1}),
        with("reduce", Value::Null),
        with("top_k", json!({"keys": {"shape": [4]}})),
        with("title", json!("x".repeat(201))),
        with("target.tiles", json!(0)),
        with("target.tiles", json!(1473)),
        with("target.ipus", json!(0)),
        with("target.ipus", json!(17)),
        with("target", json!({"ipus": 2, "tiles": 2944})),
        with("target", json!({"chip": "mk1", "tiles": 1217})),
        with("target.reserved_bytes", json!(700_000)),
        with("target.clock_ghz", json!(1330)),
        with_mapping(json!({"kind": "linear", "split": [1, 1]})),
        with_mapping(json!({"kind": "cyclic", "grain": 2, "offset": 1})),
        with_mapping(json!({"kind": "cyclic", "grain": 0})),
        with_mapping(json!({"kind": "single"})),
        with_mapping(json!({"kind": "grid", "split": [0, 1]})),
        with_mapping(json!({"kind": "explicit", "tiles": [[[[0, 4]]]]})),
        with("reduce.output_mapping", json!({"kind": "single", "tile": 0, "grain": 1})),
        with_mapping(json!({"kind": "regions", "tiles": [[[0, 4]]]})),
        with("reduce.output_mapping", json!({"kind": "regions", "tiles": [[[[0, 2]]]]})),
        with("reduce.input.shape", json!(vec![1; 17])),
        with("reduce.input", json!({"shape": [1], "data": [1], "sample": "gpt2-hidden"})),
        with("reduce.update", json!(true)),
        with("reduce.initial", json!([1, 2])),
        with("reduce.in_vertex_type", json!("int")),
        with("reduce.result", json!("")),
        with("top_k.carried_result", json!("places")),
        with_mapping(json!({"kind": "spread"})),
        and(with("map.op", json!("cast")), "map", "in_place", json!(true)),
        with("map.op", json!("add")),
        with("map.output_type", json!("half")),
        with("map.eps", json!(0.1)),
        with("softmax.input.type", json!("int")),
        with("layer_norm.input.shape", json!([4])),
        with("layer_norm.eps", json!(-1)),
        and(with("reduce.op", json!("max")), "reduce", "scale", json!(2)),
        and(with("reduce.input.type", json!("int")), "reduce", "op", json!("mean")),
        with("conv_reduce.partials.type", json!("int")),
        with("conv_reduce.partials.shape", json!([])),
        with("top_k.keys.type", json!("bool")),
        with("top_k.values", json!([1, 2, 3, 4])),
        and(with("top_k.carry", json!("values")), "top_k", "stable", json!(true)),
    ];
    for scenario in refused {
        assert!(!is_read(&scenario), "the reader takes {scenario}");
        assert!(!validator.accepts(&scenario), "the schema takes {scenario}");
    }
}

#[test]
fn the_schema_takes_what_the_reader_takes() {
    let validator = Validator::new();
    let taken = |scenario: Value| {
        assert!(is_read(&scenario), "the reader refuses {scenario}");
        assert!(validator.accepts(&scenario), "the schema refuses {scenario}");
    };
    taken(with("top_k", Value::Null));
    taken(with("target", json!({"chip": "mk1", "tiles": 1216, "clock_ghz": 1.3})));
    taken(with("reduce.dims", json!([-1])));
    taken(with("reduce.dims", json!(1)));
    taken(with("reduce.dims", Value::Null));
    taken(with("reduce.output_mapping", json!({"kind": "spread", "offset": 3})));
    taken(and(with("map.op", json!("div")), "map", "inputs", json!([{"shape": [4]}, 0.8])));
    taken(with("softmax.input.seeded_for", json!("positive")));
    taken(with("layer_norm.result", json!("y")));
    taken(with("top_k.dim", json!(-2)));
    taken(and(with("reduce.op", json!("mean")), "reduce", "scale", json!(2)));
    taken(with_mapping(json!({"kind": "single", "tile": 3, "grain": null})));
    taken(with_mapping(json!({"kind": "explicit", "tiles": [[[0, 4]]]})));
    taken(with_mapping(json!({"kind": "regions", "tiles": [[[[2, 4], [0, 2]]]]})));
    for each in examples::ALL {
        taken(example(each.name));
    }
    for_all(100, any_scenario(), taken);
}
