//! The scenario typed as JSON, and sweeps over a range.

use super::browser::Tab;
use tilescope::internals::advise::{Axis, SweepRange};
use tilescope::internals::export::Format;
use tilescope::internals::store::{Message, SCENARIO};
use tilescope::internals::thresholds::Threshold;

fn retype(tab: &mut Tab, from: &str, to: &str) {
    let text = tab.store.scenario_text().unwrap();
    assert!(text.contains(from), "{text}");
    let text = text.replace(from, to);
    tab.act(Message::Type { field: SCENARIO.into(), text });
}

#[test]
fn typed_json_changes_the_plan_keeps_the_file_and_is_one_undo() {
    let mut tab = Tab::of_example("cast");
    tab.open_file("1 5 3");
    retype(&mut tab, "\"add\"", "\"max\"");
    assert_eq!(tab.result(), [5.0]);

    // The last good text stands, but nothing is saved that differs from what is on screen.
    retype(&mut tab, "\"max\"", "\"mn");
    assert_eq!(tab.get("reduce.op"), "max");
    assert!(tab.save().is_none() && tab.alert().contains("The scenario under Code"));
    retype(&mut tab, "\"mn", "\"min\" /* mended */");
    assert_eq!(tab.result(), [1.0]);

    tab.act(Message::LeaveField);
    tab.act(Message::Undo);
    assert_eq!(tab.result(), [9.0]);
}

#[test]
fn values_that_are_typed_take_the_place_of_a_file() {
    let mut tab = Tab::of_example("cast");
    tab.open_file("1 5 3");
    retype(&mut tab, "\"shape\"", "\"data\": [10, 20, 30], \"shape\"");
    assert_eq!(tab.result(), [60.0]);
    assert!(tab.store.document().files.is_empty());
}

#[test]
fn a_threshold_is_swept_over_a_range_and_exported() {
    let mut tab = Tab::of_example("three-stages");
    tab.act(Message::Sweep(Axis::Threshold(Threshold::MaxPartialsPerColumn)));
    tab.act(Message::SweepOver(SweepRange { from: Some(15), to: Some(17), around: None }));
    let csv = String::from_utf8(tab.export(Format::Sweep).unwrap()).unwrap();
    let rows: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0][..2], ["planner.max_partials_per_column", "cycles"]);
    assert_eq!(rows[1..].iter().map(|row| row[0]).collect::<Vec<_>>(), ["15", "16", "17"]);
    assert!(rows[1][1] != rows[2][1] && rows[2][1] == rows[3][1], "{csv}");

    let reader = Tab::of_link(&tab.share().unwrap());
    assert_eq!(reader.store.advisor.sweep, tab.store.advisor.sweep);
    tab.act(Message::SweepOver(SweepRange { from: Some(9), to: Some(3), around: None }));
    assert!(tab.alert().contains("from 9 to 3"));
}
