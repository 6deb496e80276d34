//! The list of calls, and the data of several tensors.

use super::browser::Tab;
use json::{Value, json};
use tilescope::internals::draw::ViewKind;
use tilescope::internals::index::OperationIndex;
use tilescope::internals::scenario::CallEdit;
use tilescope::internals::store::{Message, OperationKind, SCENARIO, form};

fn results(tab: &mut Tab) -> Vec<Vec<f64>> {
    let operations = tab.store.document().workload.operation_count();
    let result = |operation| {
        tab.act(Message::Choose(OperationIndex(operation)));
        tab.result()
    };
    (0..operations).map(result).collect()
}

/// A sum of `1 2 3`, and the largest of `10 20 5`, each from a file.
fn with_two_files() -> Tab {
    let mut tab = Tab::of_example("cast");
    tab.open_file("1 2 3");
    tab.act(Message::EditCalls(CallEdit::Add));
    tab.act(Message::EditCalls(CallEdit::CopyTensor));
    tab.open_file("10 20 5");
    tab.set("reduce.op", "max");
    tab
}

#[test]
fn each_tensor_keeps_its_own_file_through_links_saves_and_restarts() {
    let mut tab = with_two_files();
    let expected = [[6.0], [20.0]];
    assert_eq!(results(&mut tab), expected);
    let mut reader = Tab::of_link(&tab.share().unwrap());
    assert_eq!(reader.store.document().chosen, OperationIndex(1));
    assert_eq!(results(&mut reader), expected);
    reader.open_file(tab.save().unwrap().to_string());
    assert_eq!(results(&mut reader), expected);
    assert_eq!(results(&mut tab.restart()), expected);
}

#[test]
fn removing_a_call_says_that_its_tensor_went_and_can_be_undone() {
    let mut tab = with_two_files();
    tab.act(Message::Choose(OperationIndex(0)));
    tab.act(Message::EditCalls(CallEdit::Remove));
    assert!(tab.notice().contains("tensor was removed"));
    assert_eq!(results(&mut tab), [[20.0]]);
    assert!(!tab.store.document().has_several());
    tab.act(Message::Undo);
    assert_eq!(results(&mut tab), [[6.0], [20.0]]);
}

#[test]
fn edits_reach_the_chosen_operation_and_the_tensor_that_it_shares() {
    let mut tab = Tab::of_example("two-stage");
    tab.act(Message::EditCalls(CallEdit::Duplicate));
    tab.set("reduce.dims", json!([1]));
    tab.set("tensor.shape", json!([6, 4]));
    assert_eq!(results(&mut tab).iter().map(Vec::len).collect::<Vec<_>>(), [4, 6]);

    tab.act(Message::EditCalls(CallEdit::Fuse));
    tab.set("reduce.dims", json!([5]));
    assert_eq!(tab.store.problem().unwrap().place, "reduce_many[1].dims");
    assert_eq!(tab.field_at_fault().unwrap(), "reduce.dims");
    tab.act(Message::Undo);
    tab.act(Message::EditCalls(CallEdit::Separate));
    tab.act(Message::SwitchOperation(OperationKind::TopK));
    let saved = tab.save().unwrap();
    assert_eq!(saved["calls"][1]["top_k"]["keys"], "x");
    assert_eq!(saved["calls"][0]["reduce"]["dims"], json!([0]));
}

#[test]
fn choosing_plans_nothing_and_one_by_one_compares_with_separate_calls() {
    let mut tab = Tab::of_example("mean-and-square");
    assert_eq!(tab.store.screen.view.view, ViewKind::Groups);
    let revision = tab.store.work.edition.revision;
    tab.act(Message::Choose(OperationIndex(1)));
    assert_eq!(tab.store.work.edition.revision, revision);
    assert_eq!(tab.get("reduce.op"), "mean_square");

    tab.act(Message::CompareOneByOne);
    let table = tab.store.picture.as_ref().unwrap().frame.sections[0].to_string();
    assert!(table.contains("2 × reduce") && table.contains("reduceMany (2 reductions)"), "{table}");
}

fn edit_calls(tab: &mut Tab, edits: &[CallEdit]) {
    for &edit in edits {
        tab.act(Message::EditCalls(edit));
    }
}

fn choose(tab: &mut Tab, operation: usize) {
    tab.act(Message::Choose(OperationIndex(operation)));
}

#[test]
fn data_follows_a_tensor_that_is_renamed_and_its_loss_is_said() {
    let mut tab = with_two_files();
    let retype = |tab: &mut Tab, from, to| {
        let text = tab.store.scenario_text().unwrap();
        assert!(text.contains(from), "{text}");
        tab.act(Message::Type { field: SCENARIO.into(), text: text.replace(from, to) });
        tab.act(Message::LeaveField);
    };
    retype(&mut tab, r#""x""#, r#""zebra""#);
    assert_eq!(results(&mut tab), [[6.0], [20.0]]);

    retype(&mut tab, r#""file": "mine.csv""#, r#""seed": 1"#);
    assert!(tab.notice().contains("replaced by random values"));
    tab.act(Message::Undo);
    assert_eq!(results(&mut tab), [[6.0], [20.0]]);

    retype(&mut tab, r#""mine.csv""#, r#""other.csv""#);
    assert!(tab.store.problem().unwrap().cause.contains("is not open"));
}

#[test]
fn adding_changing_or_removing_a_call_changes_no_other_answer() {
    for name in ["top-3", "two-stage"] {
        let mut tab = Tab::of_example(name);
        let first = tab.result();
        edit_calls(&mut tab, &[CallEdit::Add]);
        tab.set("reduce.op", "mul");
        let [now_first, second] = results(&mut tab).try_into().unwrap();
        assert_eq!(now_first, first, "{name}");

        choose(&mut tab, 0);
        tab.act(Message::SwitchOperation(OperationKind::Reduce));
        tab.set("reduce.op", "mul");
        assert_eq!(results(&mut tab)[1], second, "{name}");
        choose(&mut tab, 0);
        edit_calls(&mut tab, &[CallEdit::Remove]);
        assert_eq!(tab.reload().result(), second, "{name}");
    }
}

#[test]
fn each_call_gets_its_own_settings_back_after_a_switch() {
    let mut tab = Tab::of_example("two-stage");
    edit_calls(&mut tab, &[CallEdit::Add, CallEdit::Add]);
    for (operation, op) in [(1, "min"), (2, "max")] {
        choose(&mut tab, operation);
        tab.set("reduce.op", op);
        tab.act(Message::SwitchOperation(OperationKind::TopK));
    }
    choose(&mut tab, 0);
    edit_calls(&mut tab, &[CallEdit::Remove]);
    for (operation, op) in [(0, "min"), (1, "max")] {
        choose(&mut tab, operation);
        tab.act(Message::SwitchOperation(OperationKind::Reduce));
        assert_eq!(tab.get("reduce.op"), op);
    }
}

#[test]
fn the_mapping_shown_for_shared_keys_is_the_one_that_is_planned() {
    let mut tab = Tab::of_example("top-3");
    assert_eq!(tab.field("tensor.mapping.kind").placeholder, "createTopKInput");
    edit_calls(&mut tab, &[CallEdit::Add]);
    choose(&mut tab, 0);
    assert_eq!(tab.field("tensor.mapping.kind").text.unwrap(), "linear");
}

#[test]
fn an_option_of_a_reduce_many_is_set_for_all_its_reductions_at_once() {
    let mut tab = Tab::of_example("two-stage");
    edit_calls(&mut tab, &[CallEdit::Duplicate, CallEdit::Fuse]);
    for (key, value) in [("in_vertex_type", "half"), ("output_mapping.kind", "linear")] {
        let first = format!("reduce_many.0.{key}");
        tab.set(&format!("reduce.{key}"), value);
        assert_eq!((tab.store.problem(), tab.get(&first)), (None, value.into()));
        tab.set(&format!("reduce.{key}"), Value::Null);
        assert_eq!((tab.store.problem(), tab.get(&first)), (None, Value::Null));
    }
}

#[test]
fn the_edits_that_are_offered_leave_a_valid_scenario() {
    let mut tab = Tab::of_example("two-stage");
    tab.set("reduce.op", "logical_and");
    tab.set("tensor.type", "bool");
    edit_calls(&mut tab, &[CallEdit::Add]);
    assert_eq!(tab.store.problem(), None);

    let mut tab = Tab::of_example("two-stage");
    edit_calls(&mut tab, &[CallEdit::Duplicate, CallEdit::CopyTensor]);
    tab.set("tensor.copy_to", json!({}));
    assert!(!tab.store.document().workload.allows(CallEdit::Fuse, OperationIndex(1)));
    tab.set("reduce.op", "max");
    edit_calls(&mut tab, &[CallEdit::Fuse]);
    assert!(tab.store.document().has_reduce_many() && tab.store.problem().is_none());
}

#[test]
fn a_file_in_a_shared_tensor_refits_every_call() {
    let mut tab = Tab::of_example("tile-local");
    edit_calls(&mut tab, &[CallEdit::Add]);
    tab.act(Message::SwitchOperation(OperationKind::TopK));
    tab.set("top_k.k", 4);
    edit_calls(&mut tab, &[CallEdit::Add]);
    tab.open_file("[1, 2, 3]");
    assert_eq!(results(&mut tab), [vec![6.0], vec![3.0, 2.0, 1.0], vec![6.0]]);
}

#[test]
fn a_mistake_in_another_call_names_its_line_and_field() {
    let mut tab = Tab::of_example("tile-local");
    edit_calls(&mut tab, &[CallEdit::Add]);
    tab.type_in("tensor.shape", "32");
    assert_eq!(tab.store.mistake_in_editor().unwrap().place, "Line 1, Over dims");
}

#[test]
fn examples_follow_the_data_that_is_opened_on_them() {
    let mut tab = Tab::of_example("mean-and-square");
    tab.open_file("[[1, 3], [2, 4]]");
    assert_eq!(results(&mut tab), [[2.0, 3.0], [5.0, 10.0]]);

    let mut tab = Tab::of_example("gpt2-squares");
    tab.open_file("[[[1, 2], [3, 4]]]");
    assert_eq!(tab.result(), [5.0, 25.0]);
}

#[test]
fn long_names_are_shown_by_what_tells_them_apart() {
    let name = |layer| format!("model.encoder.layer.{layer}.attention.self.query.weight");
    let tensors: Value = (0..2).map(|layer| (name(layer), json!({"shape": [2]}))).collect();
    let calls = [0, 1].map(|layer| json!({"reduce": {"input": name(layer), "dims": [0]}}));
    let mut tab = Tab::new();
    tab.open_file(json!({"version": 1, "tensors": tensors, "calls": calls}).to_string());
    let line = form::line(&tab.store.document().workload, OperationIndex(1));
    assert_eq!(line.input, "…layer.1.attention…");
}
