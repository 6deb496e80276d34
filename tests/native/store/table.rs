//! The table of operations in the store: when it is shown, and how it is filled in.

use super::browser::Tab;
use crate::operations::model;
use json::json;
use tilescope::internals::draw::Pick;
use tilescope::internals::engine::Request;
use tilescope::internals::explain::Jump;
use tilescope::internals::index::OperationIndex;
use tilescope::internals::store::{Direction, Go, Message, WorkerRole};

/// Three float layers, of which the second overflows in half.
fn opened() -> Tab {
    let scenario = model(&[
        ("softmax", "softmax", json!({}), &[1.0, 2.0]),
        ("energy", "reduce", json!({"op": "square_add"}), &[300.0, 1.0]),
        ("norm", "layer_norm", json!({}), &[1.0, 2.0]),
    ]);
    let mut tab = Tab::new();
    tab.open_file(scenario.to_string());
    tab
}

fn fill(tab: &mut Tab) {
    tab.fire_timers();
    tab.answer(WorkerRole::Table);
}

fn open_row(tab: &mut Tab, operation: usize) {
    tab.act(Message::Pick(Pick::Jump(Jump::choose(OperationIndex(operation)))));
}

fn is_in_chosen_steps(tab: &Tab) -> bool {
    let own = &tab.store.outline().unwrap().operation_steps[tab.store.document().chosen.0];
    own.contains(&tab.store.picture.as_ref().unwrap().frame.step)
}

#[test]
fn only_a_long_list_opens_on_its_table() {
    assert!(opened().store.shows_table());
    assert!(opened().reload().store.shows_table());

    let mut short = Tab::of_example("max-and-sum");
    short.fire_timers();
    assert!(!short.store.shows_table() && !short.asked.contains_key(&WorkerRole::Table));
    short.act(Message::ShowTable);
    short.answer(WorkerRole::Table);
    assert!(short.store.shows_table());
    assert_eq!(short.store.half_runs().len(), 2);

    let mut single = Tab::new();
    single.act(Message::ShowTable);
    assert!(!single.store.shows_table());
}

#[test]
fn a_row_opens_its_operation_and_the_editor_follows_the_steps() {
    let mut tab = opened();
    tab.fire_timers();
    open_row(&mut tab, 1);
    assert!(!tab.store.shows_table() && is_in_chosen_steps(&tab));
    while tab.store.document().chosen == OperationIndex(1) {
        tab.act(Message::Go(Go::Step(Direction::Forward)));
        assert!(is_in_chosen_steps(&tab));
    }
    assert!(tab.asked.contains_key(&WorkerRole::Table), "stepping did not wait for the table");
    tab.act(Message::Escape);
    assert!(tab.store.shows_table());
}

#[test]
fn an_edit_leaves_the_picture_on_the_chosen_operation() {
    let mut tab = Tab::of_example("gpt2-model");
    open_row(&mut tab, 20);
    tab.set("target.tiles", 1);
    assert_eq!(tab.store.document().chosen, OperationIndex(20));
    assert!(is_in_chosen_steps(&tab));
}

#[test]
fn an_edit_tries_again_only_what_it_changed() {
    let mut tab = opened();
    fill(&mut tab);
    open_row(&mut tab, 1);
    tab.set("reduce.op", "add");
    tab.fire_timers();
    let Request::TryHalf(_, wanted) = &tab.asked[&WorkerRole::Table].request else { panic!() };
    assert_eq!(Vec::from_iter(wanted), [&OperationIndex(1)]);

    tab.act(Message::Undo);
    tab.answer_late();
    assert!(!tab.store.half_runs().contains_key(&OperationIndex(1)));
    fill(&mut tab);
    assert_eq!(tab.store.half_runs()[&OperationIndex(1)].as_ref().unwrap().overflows, 1);

    tab.set("target.tiles", 2);
    assert!(tab.store.half_runs().is_empty());
}

#[test]
fn a_float_layer_can_be_switched_to_half_to_see_it_overflow() {
    let mut tab = opened();
    open_row(&mut tab, 1);
    assert_eq!(tab.result(), [90_001.0]);
    tab.act(Message::UseHalf);
    assert_eq!(tab.result(), [f64::INFINITY]);
    assert!(tab.store.chosen_part_in_float().is_none());
    open_row(&mut tab, 0);
    assert!(tab.store.chosen_part_in_float().is_some());
}

#[test]
fn a_worker_that_dies_leaves_its_reason_in_the_table() {
    let mut tab = opened();
    tab.fire_timers();
    tab.act(Message::Died(WorkerRole::Table));
    assert!(!tab.asked.contains_key(&WorkerRole::Table));
    let about = tab.store.table().unwrap().other_findings(tab.store.half_runs());
    assert!(about.starts_with("softmax and 2 more could not be tried in half: the worker stopped"));
}
