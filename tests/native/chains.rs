//! Results that feed later calls: reading them, refusing them and editing around them.

use crate::generate::for_all;
use itertools::Itertools;
use json::{Value, json};
use proptest::collection::vec;
use tilescope::internals::index::{OperationIndex, TensorIndex};
use tilescope::internals::scenario::{CallEdit, Workload};

fn text(calls: Value) -> String {
    let tensors = json!({"x": {"shape": [4, 6], "type": "torch.float16"}});
    json!({"version": 1, "target": {"tiles": 4}, "tensors": tensors, "calls": calls}).to_string()
}

pub fn on_x(calls: Value) -> Workload {
    Workload::parse(&text(calls)).unwrap()
}

/// Each operation as `name = label`.
pub fn listing(workload: &Workload) -> Vec<String> {
    let line = |(index, _)| {
        let (name, label) = (workload.operation_name(index), workload.operation_label(index));
        if name == label { label } else { format!("{name} = {label}") }
    };
    workload.operations().map(line).collect()
}

fn described(workload: &Workload, name: &str) -> String {
    workload[workload.tensor_named(name).unwrap()].describe()
}

fn sampling() -> Workload {
    on_x(json!([
        {"top_k": {"keys": "x", "k": 3, "carry": "indices", "result": "best", "carried_result": "at"}},
        {"map": {"op": "div", "inputs": ["best", 0.8], "in_place": true, "result": "tempered"}},
        {"softmax": {"input": "tempered", "result": "p"}},
        {"reduce": {"input": "p", "dims": -1, "keepdims": true, "output_type": "float", "result": "one"}},
        {"reduce": {"input": "one", "result": "rows"}},
    ]))
}

#[test]
fn results_take_their_shapes_and_types_from_their_calls_and_follow_a_new_shape() {
    let mut workload = sampling();
    let all = |workload: &Workload| ["p", "at", "one", "rows"].map(|it| described(workload, it));
    assert_eq!(all(&workload), ["half [4, 3]", "unsigned [4, 3]", "float [4, 1]", "float []"]);
    assert_eq!(Workload::parse(&workload.to_json()).as_ref(), Ok(&workload));

    workload.make_way_for_data(TensorIndex(0), &[5, 7, 2]);
    assert_eq!(workload.validate(), Ok(()));
    let expected = ["half [5, 7, 2]", "unsigned [5, 7, 2]", "float [5, 7, 1]", "float []"];
    assert_eq!(all(&workload), expected);
}

#[test]
fn mistakes_in_a_chain_name_their_cause_and_place() {
    let refusal = |calls| Workload::parse(&text(calls)).unwrap_err().to_string();
    let map = |op: &str, inputs: Value| json!({"map": {"op": op, "inputs": inputs}});
    let max = json!({"input": "x", "dims": [-1], "op": "max", "result": "m"});
    let overwrite = json!({"map": {"op": "exp", "inputs": ["x"], "in_place": true, "result": "y"}});
    let all = [
        json!([map("sub", json!(["x", "m"])), {"reduce": max}]),
        json!([{"reduce": max}, map("sub", json!(["x", "n"]))]),
        json!([{"reduce": max}, {"reduce": max}]),
        json!([{"reduce_many": [max, max]}]),
        json!([{"softmax": {"input": "x", "result": "x"}}]),
        json!([{"softmax": {"input": "x", "result": ""}}]),
        json!([{"reduce_many": [max, {"input": "m"}]}]),
        json!([{"reduce": max}, map("sub", json!(["x", "m"]))]),
        json!([{"reduce": max}, {"layer_norm": {"input": "m"}}]),
        json!([overwrite, map("add", json!(["y", "x"]))]),
        json!([map("add", json!(["x", {"shape": [6]}]))]),
        json!([map("add", json!(["x", {"shape": [6], "data": [1]}]))]),
        json!([map("add", json!([{"shape": [65_536, 1]}, {"shape": [65_536]}]))]),
        json!([map("add", json!([2, "x"]))]),
        json!([map("add", json!(["x", 1e6]))]),
        json!([map("add", json!(["x"]))]),
        json!([map("cast", json!(["x"]))]),
        json!([map("exp", json!([{"shape": [2], "type": "int"}]))]),
        json!([{"map": {"op": "mul", "inputs": [{"shape": [6], "type": "half"}, "x"], "in_place": true}}]),
        json!([{"top_k": {"keys": "x", "k": 1u32 << 31, "result": "best"}}]),
        json!([{"top_k": {"keys": "x", "carried_result": "at"}}]),
        json!([{"reduce": {"input": "x", "dim_order": [0, 0]}}]),
        json!([{"reduce": {"input": "x", "dims": "last"}}]),
        json!([{"softmax": {"input": "x", "axis": 0}}]),
        json!([{"softmax": {"input": {"shape": [3], "labels": ["a", "b"]}}}]),
        json!([{"batch_norm": {"input": {"shape": [0, 3]}}}]),
    ];
    insta::assert_snapshot!(all.map(refusal).join("\n"));
}

#[test]
fn a_spread_mapping_is_only_for_the_output_of_a_reduction() {
    let spread = json!({"kind": "spread", "offset": 3});
    let output = on_x(json!([{"reduce": {"input": "x", "output_mapping": spread}}]));
    assert_eq!(output.check_mappings(), Ok(()));
    let input = on_x(json!([{"reduce": {"input": {"shape": [4], "mapping": spread}}}]));
    assert_eq!(input.check_mappings().unwrap_err().place, "calls[0].reduce.input.mapping.kind");
}

#[test]
fn removing_a_call_leaves_its_readers_something_to_read() {
    let mut workload = sampling();
    workload.edit_calls(CallEdit::Remove, OperationIndex(1));
    assert_eq!(listing(&workload)[..2], ["best = top 3 of x", "p = softmax of best"]);

    workload.edit_calls(CallEdit::Remove, OperationIndex(0));
    let given = workload.given_tensors().map(|(index, _)| workload.tensor_label(index));
    assert_eq!(given.collect_vec(), ["best"]);
    assert_eq!(described(&workload, "best"), "half [4, 3]");
}

#[test]
fn calls_that_depend_on_each_other_are_not_fused() {
    let mut workload = sampling();
    let last = OperationIndex(4);
    assert!(!workload.allows(CallEdit::Fuse, last));
    workload.edit_calls(CallEdit::ReadTensor(workload.tensor_named("p").unwrap()), last);
    assert!(workload.allows(CallEdit::Fuse, last));
}

#[test]
fn an_operation_alone_reads_a_result_as_a_tensor_of_its_own() {
    let alone = sampling().alone(OperationIndex(2));
    assert!(alone.is_single() && alone.tensors.len() == 1);
    assert_eq!(Workload::parse(&alone.to_json()).map(|it| it.describe()), Ok(alone.describe()));
    assert_eq!(alone.describe(), "Softmax of a half [4, 3] tensor, on 4 tiles of a Mk2");
}

#[test]
fn any_edits_leave_a_chain_that_reads_back_as_it_is() {
    use CallEdit::{Add, CopyTensor, Duplicate, Fuse, Open, ReadTensor, Remove, Separate};
    let start = on_x(json!([
        {"layer_norm": {"input": "x", "result": "n"}},
        {"softmax": {"input": "x", "in_place": true}},
        {"map": {"op": "mul", "inputs": ["n", "x"], "in_place": true, "result": "y"}},
        {"log_softmax": {"input": "y", "in_place": true, "result": "l"}},
        {"reduce": {"input": "l", "dims": [0], "keepdims": true, "result": "s"}},
        {"reduce": {"input": "x", "dims": [0], "keepdims": true, "result": "t"}},
        {"map": {"op": "add", "inputs": ["s", "t"]}},
    ]));
    for_all(200, vec((0..8_usize, 0..30_usize, 0..20_usize), 1..10), |edits| {
        let mut workload = start.clone();
        for (edit, operation, tensor) in edits {
            let read = ReadTensor(TensorIndex(tensor));
            let edit = [Add, CopyTensor, Duplicate, Fuse, Open, read, Remove, Separate][edit];
            let before = workload.clone();
            workload.edit_calls(edit, OperationIndex(operation));
            match workload.validate() {
                // Another tensor may have a shape or a type that does not suit the calls.
                Err(problem) if edit == read => {
                    let is_about_order =
                        ["overwritten", "same call"].map(|it| problem.cause.contains(it));
                    assert_eq!(is_about_order, [false; 2], "{problem}");
                    workload = before;
                }
                verdict => assert_eq!(verdict, Ok(()), "{edit:?}"),
            }
            let reread = Workload::parse(&workload.to_json()).unwrap();
            assert_eq!(listing(&reread), listing(&workload));
            for (_, tensor) in workload.each_tensor() {
                assert_eq!(described(&reread, tensor.name.as_ref().unwrap()), tensor.describe());
            }
        }
    });
}
