//! Tensors that are slices, padded groups and concatenations.

use crate::facets::facets;
use crate::generate::{for_all, grouped_and_padded, reduction};
use crate::support::Lone;
use crate::support::{advised, fixture, planned, result_json, simulated, taken};
use itertools::Itertools;
use json::{Value, json};
use proptest::prelude::any;
use tilescope::internals::check::check;
use tilescope::internals::export::cpp;
use tilescope::internals::index::TensorIndex;
use tilescope::internals::plan::{USUAL_ALLOWANCE, trial_allowance};
use tilescope::internals::scenario::Workload;
use tilescope::internals::study::Study;

/// The queries of a `[rows, 3 × 32]` projection, as the paste dialog's C++ prints them.
pub fn q_of_fused_qkv() -> Vec<u8> {
    fixture("printed/q-of-fused-qkv.json")
}

fn summing(input: Value) -> Value {
    json!({"version": 1, "target": {"tiles": 2}, "reduce": {"input": input, "dims": [0]}})
}

fn in_regions(tiles: Value) -> Value {
    summing(json!({"shape": [2, 3], "mapping": {"kind": "regions", "tiles": tiles}}))
}

fn in_padded_pairs() -> Value {
    let view = json!({"stored_shape": [2, 2, 2], "shuffle": [1, 0, 2], "padded_shape": [2, 4]});
    summing(json!({"shape": [2, 3], "view": view, "mapping": {"kind": "grid", "split": [2, 1, 1]}}))
}

#[test]
fn a_layout_written_out_as_regions_has_the_same_plan() {
    for_all(600, reduction(), |scenario| {
        let mut listed = Workload::parse(&scenario.to_string()).unwrap();
        listed.list_regions(Default::default(), usize::MAX);
        assert!(listed.tensors[0].lists_regions());
        assert_eq!(facets(&listed.to_json()), facets(&scenario.to_string()));
    });
}

/// A call on some tiles, and the same call with its tensors written out as regions.
fn padded_and_listed(tiles: usize, mut call: Value) -> [Workload; 2] {
    call["version"] = 1.into();
    call["target"] = json!({"tiles": tiles});
    let padded = Workload::parse(&call.to_string()).unwrap();
    let mut listed = padded.clone();
    for tensor in 0..listed.tensors.len() {
        listed.list_regions(TensorIndex(tensor), usize::MAX);
    }
    [padded, listed]
}

fn with_copy(tensor: &Value) -> Value {
    let mut copied = tensor.clone();
    copied["copy_to"] = json!({});
    copied
}

#[test]
fn a_padded_tensor_is_reduced_copied_and_ranked_as_its_regions_are() {
    for_all(100, (grouped_and_padded(), any::<[bool; 3]>()), |((tiles, x), reduced)| {
        let rank = x["shape"].as_array().unwrap().len();
        let dims: Vec<_> = (0..rank).filter(|&dim| reduced[dim]).collect();
        let sum = |input: &Value| json!({"input": input, "dims": dims});
        for call in [
            json!({"reduce": sum(&x)}),
            json!({"reduce": sum(&with_copy(&x))}),
            json!({"reduce_many": [sum(&x), sum(&x)]}),
            json!({"conv_reduce": {"partials": x}}),
            json!({"top_k": {"keys": x, "k": 1}}),
        ] {
            let both = padded_and_listed(tiles, call.clone());
            assert_eq!(facets(&both[0].to_json()), facets(&both[1].to_json()), "{call}");
            let [padded, listed] = both.map(|it| simulated(Study::plan(it).unwrap()));
            assert_eq!(check(&padded.program), Ok(()), "{call}");
            assert_eq!(result_json(&padded), result_json(&listed), "{call}");
        }
    });
}

#[test]
fn a_padded_tensor_goes_through_maps_and_layers_as_its_regions_do() {
    for_all(60, grouped_and_padded(), |(tiles, x)| {
        for call in [
            json!({"map": {"op": "add", "inputs": [x, with_copy(&x)]}}),
            json!({"softmax": {"input": x}}),
            json!({"softmax": {"input": x, "in_place": true}}),
            json!({"batch_norm": {"input": x}}),
            json!({"layer_norm": {"input": x}}),
        ] {
            let [padded, listed] = padded_and_listed(tiles, json!({"calls": [call]}));
            let mapping = padded.tensors[0].tile_mapping(tiles).unwrap();
            assert_eq!(check(&Study::plan(padded.clone()).unwrap().program), Ok(()), "{call}");
            // PopLibs' choice of copies sees memory that runs on from one tile to another, which
            // regions cannot describe.
            let runs_on = mapping.runs().tuple_windows().any(|(a, b)| a.range().end == b.start);
            if !runs_on {
                assert_eq!(facets(&padded.to_json()), facets(&listed.to_json()), "{call}");
            }
        }
    });
}

#[test]
fn padding_that_breaks_memory_into_millions_of_runs_is_planned() {
    let in_groups = json!({"shape": [64, 24, 56, 56], "type": "half", "view": {
        "stored_shape": [64, 2, 56, 56, 16], "shuffle": [0, 1, 4, 2, 3], "padded_shape": [64, 32, 56, 56],
    }});
    let channels_last = json!({"shape": [512, 3, 224, 224], "type": "half", "view": {
        "stored_shape": [512, 224, 224, 4], "shuffle": [0, 3, 1, 2], "padded_shape": [512, 4, 224, 224],
    }});
    for (input, elements) in [(in_groups, 4_816_896), (channels_last, 77_070_336)] {
        let sum = json!({"input": input, "dims": [0, 2, 3]});
        for (call, settings) in [("reduce", sum.clone()), ("reduce_many", json!([sum, sum]))] {
            let study = planned(&json!({"version": 1, "target": {"tiles": 1472}, call: settings}));
            let held: usize =
                study.program.given[&TensorIndex(0)].layout.mapping.sizes().iter().sum();
            assert_eq!(held, elements);
        }
    }
}

/// Images with three channels padded to four, in 26 million ranges.
fn on_padded_images(calls: Value) -> Value {
    let images = json!({"shape": [512, 3, 224, 224], "type": "half", "view": {
        "stored_shape": [512, 224, 224, 4], "shuffle": [0, 3, 1, 2], "padded_shape": [512, 4, 224, 224],
    }});
    json!({"version": 1, "target": {"tiles": 1472}, "tensors": {"x": images}, "calls": calls})
}

#[test]
fn maps_and_norms_of_a_padded_tensor_are_planned_without_visiting_each_range() {
    let scenario = on_padded_images(json!([
        {"map": {"op": "exp", "inputs": ["x"], "result": "exp"}},
        {"map": {"op": "add", "inputs": ["x", "exp"]}},
        {"batch_norm": {"input": "x"}},
    ]));
    let workload = Workload::parse(&scenario.to_string()).unwrap();
    let study = Study::plan_within(workload, trial_allowance(2_000_000), &mut |_| {});
    assert_eq!(study.err(), None);
}

#[test]
fn an_operation_that_must_visit_millions_of_padded_ranges_is_refused_before_it_starts() {
    for call in [json!({"reduce": {"input": "x", "dims": [0]}}), json!({"softmax": {"input": "x"}})]
    {
        let workload = Workload::parse(&on_padded_images(json!([call])).to_string()).unwrap();
        let mut has_started = false;
        let study = Study::plan_within(workload, USUAL_ALLOWANCE, &mut |_| has_started = true);
        assert!(study.err().unwrap().cause.contains("padding"), "{call}");
        assert!(!has_started, "{call}");
    }
}

#[test]
fn a_padded_view_is_planned_as_its_regions() {
    let regions = in_regions(json!([[[[0, 2], [3, 5]]], [[[2, 3]], [[5, 6]]]]));
    assert_eq!(facets(&in_padded_pairs().to_string()), facets(&regions.to_string()));
}

#[test]
fn intervals_of_one_region_join_but_regions_never_do() {
    let vertices = |regions: Value| {
        let input = json!({"shape": [4, 2], "mapping": {"kind": "regions", "tiles": [regions]}});
        facets(&summing(input).to_string())["vertices"].clone()
    };
    let whole = vertices(json!([[[0, 8]]]));
    assert_eq!(vertices(json!([[[0, 3], [3, 3], [3, 8]], []])), whole);
    assert_ne!(vertices(json!([[[0, 3]], [[3, 8]]])), whole);
}

#[test]
fn bad_regions_are_refused_with_their_cause_and_place() {
    let whole = json!([[[[0, 6]]]]);
    let with = |mut scenario: Value, parent: &str, key: &str, value: Value| {
        scenario.pointer_mut(parent).unwrap()[key] = value;
        scenario
    };
    let view = json!({"stored_shape": [3, 2], "shuffle": [1, 0]});
    let output = json!({"kind": "regions", "tiles": [[[[0, 3]]]]});
    let cases = [
        (
            in_regions(json!([[[[0, 2]], [[3, 6]]]])),
            "mapping.tiles: element 2 is on no tile; the next that is mapped is 3, on region 1 of tile 0",
        ),
        (in_regions(json!([[[[0, 5]]]])), "mapping.tiles: element 5 of 6 is on no tile"),
        (
            in_regions(json!([[[[0, 4]]], [[[3, 6]]]])),
            "mapping.tiles: element 3 is on both region 0 of tile 0 and region 0 of tile 1",
        ),
        (
            in_regions(json!([[[[0, 6], [1, 2]]]])),
            "mapping.tiles: element 1 is listed twice on region 0 of tile 0",
        ),
        (
            in_regions(json!([[[[0, 7]]]])),
            "region 0 of tile 0 has the range [0, 7), but the tensor's elements are [0, 6)",
        ),
        (
            in_regions(json!([[[[6, 0]]]])),
            "region 0 of tile 0 has the range [6, 0), which runs backwards",
        ),
        (
            in_regions(json!([[], [], [[[0, 6]]]])),
            "tile 2 holds elements, but the target has only 2 tiles",
        ),
        (
            in_regions(json!([[[0, 6]]])),
            "mapping.tiles: tile 0 has a bare range where a region should be",
        ),
        (
            in_regions(json!([[[[0, -6]]]])),
            "mapping.tiles[0][0][0]: expected a whole number from 0",
        ),
        (in_regions(json!([[[0, 3, 6]]])), "mapping.tiles[0][0]: a range is two numbers"),
        (in_regions(Value::Null), "mapping.tiles: a regions mapping needs this"),
        (
            with(in_regions(whole.clone()), "/reduce/input/mapping", "kind", json!("explicit")),
            "need the kind regions",
        ),
        (
            with(in_regions(whole.clone()), "/reduce/input", "view", view),
            "reduce.input.view: regions already say",
        ),
        (
            with(in_regions(whole), "/reduce", "output_mapping", output),
            "reduce.output_mapping.kind: regions are only for inputs",
        ),
        (
            with(in_padded_pairs(), "/reduce/input/view", "padded_shape", json!([4, 2])),
            "view.padded_shape: must be at least [2, 3]",
        ),
    ];
    for (scenario, expected) in cases {
        let planned = Workload::parse(&scenario.to_string()).and_then(Study::plan).map(|_| ());
        let refusal = planned.expect_err(expected).to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn advice_replaces_regions_and_says_how_it_stores_the_tensor() {
    let regions: Vec<_> = (0..256).map(|at| [[at, at + 1]]).collect();
    let input = json!({"shape": [16, 16], "mapping": {"kind": "regions", "tiles": [regions]}});
    let present = planned(&summing(input));
    let suggestions = advised(&present).created;
    assert!(!suggestions.is_empty());
    for suggestion in suggestions {
        let study = taken(&present, &suggestion);
        assert!(!study.only().input().lists_regions());
        assert_eq!(study.cost.cycles(), suggestion.cycles);
        assert!(suggestion.cycles_with_copy > Some(suggestion.cycles));
        assert!(suggestion.description().contains(", stored "), "{}", suggestion.description());
    }
}

#[test]
fn exported_cpp_rebuilds_regions_and_slices_off_padding() {
    let regions = cpp(&planned(&in_regions(json!([[[[0, 2], [3, 5]]], [[[2, 3]], [[5, 6]]]]))));
    assert!(regions.contains("    {{{0, 2}, {3, 5}}},\n    {{{2, 3}}, {{5, 6}}},\n"), "{regions}");
    assert!(regions.contains("poplar::concat(ordered).reshape({2, 3});"));
    let padded = cpp(&planned(&in_padded_pairs()));
    assert!(padded.contains("dimShuffle({1, 0, 2}).reshape({2, 4}).slice(0, 3, 1);"), "{padded}");
}
