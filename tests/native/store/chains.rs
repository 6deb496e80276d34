//! Editing calls whose results feed later ones.

use super::browser::Tab;
use crate::support::fixture;
use tilescope::internals::index::OperationIndex;
use tilescope::internals::scenario::CallEdit;
use tilescope::internals::store::form::{self, CallLine, Control};
use tilescope::internals::store::{Message, OperationKind};

fn lines(tab: &Tab) -> Vec<String> {
    let workload = &tab.store.document().workload;
    let line = |(index, _)| {
        let CallLine { verb, input, manner } = form::line(workload, index);
        format!("{verb} {input} {manner}").trim_end().to_owned()
    };
    workload.operations().map(line).collect()
}

fn choose_option(tab: &mut Tab, id: &str, label: &str) {
    let Control::Choice(choices) = tab.field(id).control else { panic!("{id} is no drop-down") };
    let choice = choices.iter().find(|choice| choice.label == label).unwrap();
    tab.act(Message::set(id, &choice.value));
}

/// Each row less its own maximum, built as a user would build it.
fn shifted_rows() -> Tab {
    let mut tab = Tab::of_example("tile-local");
    tab.open_file("[[1, 5], [7, 4]]");
    tab.set("reduce.op", "max");
    tab.set("reduce.keepdims", true);
    tab.act(Message::EditCalls(CallEdit::Add));
    tab.act(Message::SwitchOperation(OperationKind::Map));
    tab.set("map.op", "sub");
    tab.act(Message::Choose(OperationIndex(0)));
    tab.type_in("reduce.result", "most");
    tab.act(Message::Choose(OperationIndex(1)));
    choose_option(&mut tab, "map.second", "most");
    tab
}

#[test]
fn a_chain_is_built_in_the_sentence() {
    let mut tab = shifted_rows();
    assert_eq!(lines(&tab), ["Maximum of x over dim 1 → most", "Take x minus most"]);
    assert_eq!(tab.result(), [-4.0, 0.0, 0.0, -3.0]);
}

#[test]
fn a_result_that_is_read_can_be_renamed_but_not_left_nameless() {
    let mut tab = shifted_rows();
    tab.act(Message::Choose(OperationIndex(0)));
    tab.type_in("reduce.result", "xs");
    assert_eq!(lines(&tab)[1], "Take x minus xs");
    for wrong in ["", "x"] {
        tab.act(super::browser::typing("reduce.result", wrong));
        assert_eq!(tab.field_at_fault().unwrap(), "reduce.result");
        assert_eq!(lines(&tab)[1], "Take x minus xs");
    }
}

#[test]
fn a_tensor_is_renamed_in_every_call_but_cannot_take_anothers_name() {
    let mut tab = shifted_rows();
    tab.type_in("tensor.name", "logits");
    let renamed = ["Maximum of logits over dim 1 → most", "Take logits minus most"];
    assert_eq!(lines(&tab), renamed);
    tab.act(super::browser::typing("tensor.name", "most"));
    assert_eq!(tab.field_at_fault().unwrap(), "tensor.name");
    assert_eq!(lines(&tab), renamed);
}

#[test]
fn shape_and_data_reach_the_tensor_that_a_result_comes_from() {
    let mut tab = shifted_rows();
    choose_option(&mut tab, "map.second", "a number");
    choose_option(&mut tab, "reads", "most");
    tab.open_file("[[1, 5, 6], [7, 4, 0], [2, 2, 3]]");
    assert_eq!(tab.field("tensor.shape").text.unwrap(), "3 × 3");
    assert_eq!(tab.result(), [4.0, 5.0, 1.0]);
}

#[test]
fn a_layer_is_opened_into_lines_that_give_the_same_result() {
    let mut tab = Tab::new();
    tab.act(Message::SwitchOperation(OperationKind::Layer));
    assert_eq!(lines(&tab), ["Softmax of tensor 1 over dim −1"]);
    let whole = tab.result();
    tab.act(Message::EditCalls(CallEdit::Open));
    let opened = lines(&tab);
    assert!(opened[0].starts_with("Maximum of"), "{opened:?}");
    tab.act(Message::Choose(OperationIndex(opened.len() - 1)));
    assert_eq!(tab.result(), whole);
}

#[test]
fn every_function_and_layer_that_can_be_chosen_gives_a_valid_scenario() {
    for (kind, id) in [(OperationKind::Map, "map.op"), (OperationKind::Layer, "layer.kind")] {
        let mut tab = Tab::new();
        tab.act(Message::SwitchOperation(kind));
        let Control::Choice(choices) = tab.field(id).control else { panic!("no drop-down") };
        for choice in choices.iter().chain(choices.iter().rev()) {
            tab.act(Message::set(id, &choice.value));
            assert_eq!(
                (tab.store.problem(), tab.alert()),
                (None, String::new()),
                "{}",
                choice.label
            );
            assert_eq!(tab.field(id).text.as_ref(), Some(&choice.value));
        }
    }
}

#[test]
fn an_archive_fills_each_named_tensor_in_one_step_and_survives_a_restart() {
    let mut tab = Tab::new();
    tab.open_file(
        r#"{"version": 1, "tensors": {"x": {"shape": [2, 2]}, "gain": {"shape": [2]}},
            "map": {"op": "mul", "inputs": ["x", "gain"]}}"#,
    );
    let seeded = tab.result();
    tab.open_file(fixture("layers/named.npz"));
    let products = [1.0, 20.0, 300.0, 4.0, 50.0, 600.0];
    assert_eq!(tab.result(), products);
    tab.act(Message::Undo);
    assert_eq!(tab.result(), seeded);
    tab.act(Message::Redo);
    assert_eq!(tab.restart().result(), products);
}
