//! The C++ that is exported for maps, layers and the results that pass between calls.

use crate::chains::on_x;
use json::json;
use tilescope::internals::export::statements;
use tilescope::internals::index::OperationIndex;
use tilescope::internals::scenario::examples::Example;
use tilescope::internals::scenario::{CallEdit, Workload};

/// The function alone, without the standard includes.
fn code(workload: &Workload) -> String {
    statements(workload).split_once("TileMapping.hpp>\n").unwrap().1.to_owned()
}

#[test]
fn a_layer_is_a_call_of_popnn() {
    let cube = json!({"shape": [2, 3, 4]});
    let layers = [
        json!({"softmax": {"input": cube, "dim": 0}}),
        json!({"log_softmax": {"input": cube, "in_place": true}}),
        json!({"layer_norm": {"input": cube, "eps": 0.001}}),
        json!({"batch_norm": {"input": cube, "stable": true}}),
    ];
    let each = layers.map(|mut scenario| {
        scenario["version"] = json!(1);
        code(&Workload::parse(&scenario.to_string()).unwrap())
    });
    insta::assert_snapshot!(each.join("\n"));
}

#[test]
fn results_feed_later_calls() {
    let sampling = Workload::parse(&Example::named("gpt2-sampling").unwrap().json()).unwrap();
    insta::assert_snapshot!(code(&sampling));
}

#[test]
fn an_opened_layer_is_calls_of_popops() {
    let softmax = json!({"softmax": {"input": {"shape": [2, 3, 4]}, "stable": false}});
    let mut workload = on_x(json!([{"layer_norm": {"input": "x"}}, softmax]));
    for layer in [1, 0] {
        workload.edit_calls(CallEdit::Open, OperationIndex(layer));
    }
    insta::assert_snapshot!(code(&workload));
}
