//! The list of calls, and the data of several tensors.

use super::browser::Tab;
use json::json;
use tilescope::internals::draw::ViewKind;
use tilescope::internals::index::OperationIndex;
use tilescope::internals::scenario::CallEdit;
use tilescope::internals::store::{Message, OperationKind};

fn results(tab: &mut Tab) -> Vec<Vec<f64>> {
    let operations = tab.store.document().workload().unwrap().operation_count();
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
    assert_eq!(tab.store.field_at_fault().unwrap(), "reduce.dims");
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
    assert_eq!(tab.get("reduce.op"), "square_add");

    tab.act(Message::CompareOneByOne);
    let table = tab.store.picture.as_ref().unwrap().frame.sections[0].to_string();
    assert!(table.contains("2 × reduce") && table.contains("reduceMany (2 reductions)"), "{table}");
}
