//! Workers that are slow, late or dead, and the proof that one of them makes.

use super::browser::{Tab, set};
use json::json;
use tilescope::internals::cost::Verdict;
use tilescope::internals::engine::Reply;
use tilescope::internals::export::Format;
use tilescope::internals::index::StepNumber;
use tilescope::internals::store::{Direction, Go, Message, Proof, WorkerRole};

fn has_values(tab: &Tab) -> bool {
    tab.store.outline().unwrap().has_values
}

#[test]
fn opening_and_exporting_survive_a_dead_worker() {
    let mut tab = Tab::new();
    tab.start_opening(Some("mine.csv"), "1,2\n3,4");
    tab.act(Message::Died(WorkerRole::Picture));
    assert!(tab.description().contains("[2, 2]"));
    tab.send(Message::Export(Format::Csv.into()));
    tab.act(Message::Died(WorkerRole::Picture));
    assert_eq!(tab.downloads.len(), 1);
}

#[test]
fn a_file_that_keeps_killing_the_worker_is_named_and_costs_the_scenario_nothing() {
    let mut tab = Tab::new();
    for _ in 0..3 {
        tab.start_opening(Some("huge.csv"), "1,2\n3,4");
        tab.send(Message::Died(WorkerRole::Picture));
        tab.act(Message::Died(WorkerRole::Picture));
        assert!(tab.alert().contains("huge.csv: the worker stopped"), "{}", tab.alert());
    }
    assert!(tab.description().contains("[8, 4]") && has_values(&tab));
}

#[test]
fn a_scenario_that_keeps_killing_the_worker_loses_its_values_and_then_its_plan() {
    for deaths in 1..=3 {
        let mut tab = Tab::new();
        tab.send(set("tensor.shape", json!([16, 4])));
        (0..deaths).for_each(|_| tab.send(Message::Died(WorkerRole::Picture)));
        tab.settle();
        assert_eq!(tab.get("tensor.shape"), json!([16, 4]));
        assert_eq!(tab.description().contains("[16, 4]"), deaths < 3);
        assert_eq!(tab.store.were_values_stopped(), deaths == 2);
        assert_eq!(tab.store.problem().is_some(), deaths == 3);
    }
}

#[test]
fn the_last_picture_still_steps_after_planning_is_cancelled() {
    let mut tab = Tab::new();
    tab.send(set("tensor.shape", json!([16, 4])));
    tab.send(Message::Cancel);
    tab.answer_late();
    tab.act(Message::Go(Go::Step(Direction::Forward)));
    assert!(tab.description().contains("[8, 4]"));
    assert_eq!(tab.store.picture.as_ref().unwrap().frame.step, StepNumber(1));
}

#[test]
fn a_slow_plan_is_dropped_for_a_newer_edit() {
    let mut tab = Tab::new();
    tab.send(set("tensor.shape", json!([16, 4])));
    tab.fire_timers();
    tab.send(set("tensor.shape", json!([24, 4])));
    tab.answer(WorkerRole::Picture);
    tab.answer_late();
    assert!(tab.description().contains("[24, 4]") && !tab.store.is_busy());
}

#[test]
fn each_simulated_plan_is_proved_after_its_picture() {
    let mut tab = Tab::of_example("top-3");
    assert_eq!(*tab.store.proof(), Proof::Checking);
    tab.fire_timers();
    assert!(!tab.store.is_busy());
    tab.answer(WorkerRole::Proof);
    assert_eq!(*tab.store.proof(), Proof::Proved);

    // A proof is of one plan only, and a late one does not count for the next.
    tab.set("top_k.k", 4);
    tab.fire_timers();
    tab.set("top_k.k", 5);
    tab.answer_late();
    assert_eq!(*tab.store.proof(), Proof::Checking);

    tab.fire_timers();
    let ticket = tab.asked.remove(&WorkerRole::Proof).unwrap().ticket;
    tab.act(Message::Heard { ticket, reply: Reply::Checked(Some("a mistake".into())) });
    assert_eq!(*tab.store.proof(), Proof::Failed("a mistake".into()));
}

#[test]
fn a_tensor_past_the_simulation_limit_is_planned_without_values() {
    let mut tab = Tab::of_example("long-rows");
    tab.set("tensor.shape", json!([16384, 16384]));
    let outline = tab.store.outline().unwrap();
    assert_eq!(outline.verdict, Verdict::Fits);
    assert!(outline.notices.iter().any(|notice| notice.contains("without values")));
    assert_eq!(*tab.store.proof(), Proof::Unchecked);
}

#[test]
fn playing_runs_to_the_end_and_an_edit_stays_there() {
    let mut tab = Tab::new();
    tab.act(Message::TogglePlay);
    for _ in 0..4 {
        tab.fire_timers();
        tab.settle();
    }
    assert!(!tab.store.playback.is_playing);
    assert_eq!(tab.store.screen.view.step, StepNumber(3));
    tab.set(
        "tensor",
        json!({"shape": [4], "type": "half", "mapping": {"kind": "cyclic", "grain": 1}}),
    );
    assert_eq!(tab.store.screen.view.step, tab.store.last_step());
}
