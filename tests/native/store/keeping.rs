//! Work that outlives a file, a reload, Back and a restart.

use super::browser::{Profile, Tab, get, typing};
use crate::support::fixture;
use itertools::Itertools;
use json::json;
use tilescope::internals::advise::Axis;
use tilescope::internals::draw::{Colouring, Panel, Pick, ViewKind, ViewOption};
use tilescope::internals::engine::{FileId, SideTab};
use tilescope::internals::explain::Jump;
use tilescope::internals::index::{SeenIndex, StepNumber};
use tilescope::internals::ipu::Tile;
use tilescope::internals::store::{Message, OperationKind, Record, SCENARIO, WorkId, sort_out};
use tilescope::internals::study::Selection;

fn recent(profile: &Profile) -> Vec<String> {
    let parse = |(id, text): (&WorkId, &String)| (id.clone(), Record::parse(text).unwrap());
    let sorted = sort_out(profile.records.iter().map(parse).collect());
    sorted.recent.into_iter().map(|work| work.label).sorted().collect()
}

#[test]
fn the_work_that_a_data_file_replaces_is_kept() {
    let mut tab = Tab::new();
    tab.type_in("tensor.shape", "16, 4");
    tab.open_file("1,2\n3,4");
    assert!(tab.notice().contains("replaced by float [2, 2] from mine.csv"));
    assert_eq!(recent(&tab.profile), ["Reduce [16, 4]", "Reduce [2, 2], mine.csv"]);
    tab.back();
    assert!(tab.description().contains("[16, 4]"));
    assert!(tab.restart().description().contains("[16, 4]"));
}

#[test]
fn a_restart_opens_on_the_same_screen() {
    let mut tab = Tab::new();
    tab.act(Message::ToggleComparison);
    tab.set("reduce.op", "max");
    tab.view(ViewOption::Kind(ViewKind::Timeline));
    tab.act(Message::Pick(Pick::Jump(Jump::to(StepNumber(3), Selection::Output(SeenIndex(1))))));
    let before = tab.store.picture.clone().unwrap().frame;
    let mut tab = tab.restart();
    let after = &tab.store.picture.as_ref().unwrap().frame;
    assert!(after.scene == before.scene && after.sections == before.sections);

    tab.act(Message::Sweep(Axis::Dimension(0)));
    tab.act(Message::Pick(Pick::SweptValue(16)));
    let sweep = tab.store.advisor.sweep.clone().unwrap();
    assert_eq!(tab.restart().store.advisor.sweep, Some(sweep));
}

#[test]
fn opened_data_does_not_depend_on_the_file_on_disk() {
    let mut tab = Tab::new();
    tab.open_file("1,2\n3,4");
    tab.files.retain(|id, _| !id.0.starts_with("disk"));
    tab.open_file("10,20,30\n1,2,3");
    tab.act(Message::Undo);
    assert_eq!(tab.result(), [4.0, 6.0]);
}

#[test]
fn reloading_and_editing_keeps_to_one_record() {
    let mut tab = Tab::new();
    for tiles in 5..10 {
        tab.set("target.tiles", tiles);
        tab = if tiles % 2 == 0 { tab.reload() } else { tab.restart() };
    }
    assert_eq!(tab.profile.records.len(), 1);
    assert!(tab.description().contains("on 9 tiles"));
}

#[test]
fn keystrokes_are_written_once_typing_pauses_or_the_page_is_left() {
    let mut tab = Tab::new();
    let before = tab.profile.writes;
    for text in ["1", "12", "12, 4"] {
        tab.act(typing("tensor.shape", text));
    }
    assert_eq!(tab.profile.writes, before);
    tab.fire_timers();
    assert_eq!(tab.profile.writes, before + 1);
    tab.act(typing("tensor.shape", "12, 40"));
    assert!(tab.reload().description().contains("[12, 40]"));
}

#[test]
fn a_second_tab_copies_the_work_rather_than_overwrite_it() {
    let mut first = Tab::new();
    first.set("reduce.op", "max");
    let claimed_elsewhere = vec![first.store.work.id.clone()];
    let mut second = Tab::open(Profile { claimed_elsewhere, ..first.profile.clone() }, None);
    second.set("target.tiles", 3);
    second.act(Message::Undo);
    second.set("tensor.shape", json!([6, 6]));
    assert_eq!(recent(&second.profile), ["Reduce [6, 6]", "Reduce [8, 4]"]);
    assert!(second.reload().description().starts_with("Maximum of a float [6, 6]"));
}

fn profile_with(record: String) -> Profile {
    let id = WorkId("kept".into());
    let mut profile = Profile { latest: Some(id.clone()), ..Profile::default() };
    profile.records.insert(id, record);
    profile.files.insert(FileId("file-1".into()), "1,2,3\n10,20,30".into());
    profile
}

#[test]
fn a_version_1_record_opens_whole_and_a_newer_one_is_left_alone() {
    let record = String::from_utf8(fixture("version-1/storage.json")).unwrap();
    let mut tab = Tab::open(profile_with(record.clone()), None);
    assert_eq!(tab.result(), [11.0, 22.0, 33.0]);
    let view = &tab.store.screen.view;
    assert_eq!((view.step, view.colouring), (StepNumber(1), Colouring::Memory));
    assert_eq!(view.selection, Some(Selection::Tile(Tile::new(1))));
    let pinned = &tab.store.work.pinned.as_ref().unwrap().document;
    assert_eq!(get(pinned, "tensor.mapping.split"), json!([1, 1]));

    let newer = record.replacen("\"version\": 1", "\"version\": 2", 1);
    let tab = Tab::open(profile_with(newer.clone()), None);
    assert!(tab.alert().contains("format version 2, from a newer tilescope"));
    assert_eq!(tab.profile.records[&WorkId("kept".into())], newer);
}

#[test]
fn what_0_2_0_stored_opens_whole() {
    let text = |name| String::from_utf8(fixture(&format!("version-1/0.2.0/{name}"))).unwrap();
    let mut file: json::Value = json::from_str(&text("calls.json")).unwrap();
    let mut opened = Tab::new();
    opened.open_file(text("calls.json"));
    assert_eq!(opened.result(), [2.0, 50.0]);
    // Saving writes out these defaults.
    file["calls"][0]["reduce_many"][1]["op"] = "add".into();
    for name in ["x", "padded"] {
        file["tensors"][name]["type"] = "float".into();
    }
    assert_eq!(opened.save().unwrap(), file);

    let linked = Tab::of_link(text("link.txt").trim());
    for mut tab in [linked, Tab::open(profile_with(text("storage.json")), None)] {
        assert_eq!(tab.result(), [2.0, 20.0]);
        assert_eq!(tab.store.work.pinned.as_ref().unwrap().document.workload.to_value(), file);
        let screen = &tab.store.screen;
        assert_eq!((screen.view.view, screen.view.step), (ViewKind::Timeline, StepNumber(1)));
        assert_eq!(screen.tab, Some(SideTab::Result));
        assert_eq!(screen.sweep.map(|sweep| sweep.axis), Some(Axis::Tiles));
    }
}

#[test]
fn what_0_3_0_stored_opens_whole() {
    let text = |name| String::from_utf8(fixture(&format!("version-1/0.3.0/{name}"))).unwrap();
    let file = |name| json::from_str::<json::Value>(&text(name)).unwrap();
    for name in ["layers.json", "without-values.json", "comparison.json"] {
        let mut tab = Tab::new();
        tab.open_file(text(name));
        assert_eq!(tab.save().unwrap(), file(name), "{name}");
    }

    let linked = Tab::of_link(text("link.txt").trim());
    let view = &linked.store.screen.view;
    assert_eq!(
        (view.view, view.step, view.panel),
        (ViewKind::Layer, StepNumber(2), Some(Panel::CloseUp))
    );
    for mut tab in [linked, Tab::open(profile_with(text("storage.json")), None)] {
        assert_eq!(tab.result(), [3.0, 30.0]);
        assert_eq!(tab.save().unwrap(), file("comparison.json"));
    }
}

#[test]
fn version_1_files_open_whole() {
    let mut tab = Tab::new();
    let mut file: json::Value = json::from_slice(&fixture("version-1/reduce.json")).unwrap();
    tab.open_file(file.to_string());
    let tensor = file["reduce"]["input"].as_object_mut().unwrap();
    tensor.remove("npy");
    tensor.insert("data".into(), json!([0, 1, 2, 3, 4, 5]));
    assert_eq!(tab.save().unwrap(), file);

    for (name, result) in [("conv_reduce", [4.0, 6.0]), ("top_k", [1.0, 2.0])] {
        tab.open_file(fixture(&format!("version-1/{name}.json")));
        assert_eq!(tab.result(), result);
    }
}

#[test]
fn a_scenario_that_cannot_be_planned_does_not_replace_the_work() {
    let mut tab = Tab::new();
    tab.open_file(r#"{"version": 1, "reduce": {"input": {"shape": [2]}, "dims": [3]}}"#);
    assert!(tab.alert().contains("mine.csv: reduce.dims") && tab.description().contains("[8, 4]"));
}

/// A record of 0.2.0, whose document could be any JSON.
fn old_record(edit: impl FnOnce(&mut json::Value)) -> Profile {
    let mut record: json::Value = json::from_slice(&fixture("version-1/storage.json")).unwrap();
    edit(&mut record["document"]);
    profile_with(record.to_string())
}

#[test]
fn stored_work_with_a_mistake_opens_as_text_and_keeps_its_data() {
    for (wrong, right, cause) in [
        (json!({"target": {"tiles": 9999}}), ("9999", "2"), "must be from 1 to 1,472"),
        (json!({"planner": {"grain_vectors": 0.5}}), ("0.5", "1"), "a whole number"),
        (json!({"reduce": {"dims": [77]}}), ("77", "0"), "there is no dimension 77"),
    ] {
        let profile = old_record(|document| {
            let (object, keys) = wrong.as_object().unwrap().iter().next().unwrap();
            let (key, value) = keys.as_object().unwrap().iter().next().unwrap();
            document["scenario"][object][key] = value.clone();
        });
        let mut tab = Tab::open(profile, None);
        tab.act(Message::ToggleComparison);
        let mut tab = tab.reload();
        assert_eq!(tab.store.screen.tab, Some(SideTab::Code));
        assert!(tab.store.mistake_in_editor().unwrap().cause.contains(cause), "{wrong}");
        assert_eq!(tab.save(), None);
        let text = tab.store.scenario_text().unwrap().replace(right.0, right.1);
        tab.act(typing(SCENARIO, &text));
        assert_eq!(tab.result(), [11.0, 22.0, 33.0]);
    }
}

#[test]
fn settings_that_0_2_0_shelved_come_back() {
    let shelve = |document: &mut json::Value| document["shelved"] = json!({"top_k": {"k": 3}});
    let mut tab = Tab::open(old_record(shelve), None);
    tab.act(Message::SwitchOperation(OperationKind::TopK));
    assert_eq!(tab.get("top_k.k"), 3);
}
