//! Links: all that they restore, and all that they refuse.

use super::browser::Tab;
use crate::generate::for_all;
use crate::readers::damaged;
use crate::support::{example, fixture};
use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use json::json;
use tilescope::internals::advise::Axis;
use tilescope::internals::draw::{Pick, ViewKind, ViewOption};
use tilescope::internals::engine::Edit;
use tilescope::internals::explain::Jump;
use tilescope::internals::export::Format;
use tilescope::internals::export::npy;
use tilescope::internals::index::{SeenIndex, StepNumber};
use tilescope::internals::ipu::{ElementType, Tile};
use tilescope::internals::scenario::{Dataset, Numbers, Side, Values};
use tilescope::internals::store::{Dialog, Message};
use tilescope::internals::study::Selection;

fn packed(text: &[u8]) -> String {
    format!("v1.{}", BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(text, 6)))
}

fn shows_the_same(a: &Tab, b: &Tab) -> bool {
    let [a, b] = [a, b].map(|tab| tab.store.picture.clone().unwrap().frame);
    a.scene == b.scene && a.narration == b.narration && a.sections == b.sections
}

#[test]
fn a_link_restores_the_data_view_step_selection_comparison_and_sweep() {
    let mut sender = Tab::of_example("cast");
    sender.open_file("1 2 3 0.5");
    sender.act(Message::ToggleComparison);
    sender.open_file("1 2 3 4 5 6");
    sender.view(ViewOption::Kind(ViewKind::Timeline));
    sender.act(Message::Pick(Pick::Jump(Jump::to(StepNumber(2), Selection::Output(SeenIndex(0))))));
    let mut reader = Tab::of_link(&sender.share().unwrap());
    assert!(shows_the_same(&sender, &reader));
    assert_eq!(reader.result(), [21.0]);

    sender.act(Message::Sweep(Axis::Dimension(0)));
    let reader = Tab::of_link(&sender.share().unwrap());
    assert!(reader.store.advisor.sweep.is_some() && shows_the_same(&sender, &reader));
}

#[test]
fn a_link_ends_the_readers_own_comparison_and_back_returns_to_it() {
    let link = Tab::of_example("cast").share().unwrap();
    let mut tab = Tab::new();
    tab.act(Message::ToggleComparison);
    tab.follow_link(&link);
    assert!(tab.store.work.pinned.is_none() && tab.fragment().is_some());
    tab.set("reduce.op", "max");
    assert_eq!(tab.fragment(), None);
    tab.back();
    assert!(tab.store.work.pinned.is_some() && tab.description().contains("[8, 4]"));
}

#[test]
fn data_too_large_for_a_link_is_said_to_be_left_out_each_time_it_is_passed_on() {
    let mut sender = Tab::new();
    sender.open_file(fixture("../../static/samples/gpt2-hidden.npy"));
    let mut reader = Tab::of_link(&sender.share().unwrap());
    reader.act(Message::Share);
    assert!(matches!(reader.store.dialog, Some(Dialog::Share { data_left_out: true, .. })));
    assert!(Tab::of_link(&reader.share().unwrap()).store.document().data_left_out);
    reader.save().unwrap();
    assert!(reader.notice().contains("random values"));

    reader.open_file(sender.export(Format::Scenario).unwrap());
    assert!(!reader.store.document().data_left_out);
    assert_eq!(reader.result(), sender.result());
}

#[test]
fn a_version_1_link_opens_whole() {
    let mut tab = Tab::of_link(str::from_utf8(&fixture("version-1/link.txt")).unwrap().trim());
    assert_eq!(tab.result(), [3.0, 5.0, 7.0]);
    let view = &tab.store.screen.view;
    assert_eq!((view.view, view.step), (ViewKind::Timeline, StepNumber(2)));
    assert_eq!(view.selection, Some(Selection::Tile(Tile::new(1))));
}

#[test]
fn links_past_the_limits_are_refused_by_name() {
    for (fragment, cause) in [
        ("v2.AAAA", "format version 2, from a newer tilescope"),
        (&packed(&vec![b' '; 5 << 20]), "inflates past the limit of 4 MiB"),
        (&packed(b"{}")[..5], "damaged"),
    ] {
        let tab = Tab::of_link(fragment);
        assert!(tab.alert().contains(cause) && tab.description().contains("[8, 4]"), "{cause}");
    }
}

#[test]
fn a_damaged_link_is_refused_or_shown() {
    let wire = json!({"wire": {"rounds": 1, "row": 0, "place": 2}});
    let network = json!({"view": "network", "step": 3, "row": 1, "selection": wire, "tab": "plan"});
    let cell = json!({"cell": {"var": 1, "tile": 1, "offset": 1}});
    let cameras = vec![json!({"level": 0.5, "corner": [0.1, 0.1]}); 5];
    let chip = json!({"selection": cell, "cameras": cameras, "tab": "selection"});
    let samples = [("top-3", network), ("two-stage", chip)].map(|(name, look)| {
        json!({"scenario": example(name), "look": look, "data_left_out": false}).to_string().into()
    });
    for_all(1000, damaged(samples.into()), |text| {
        let tab = Tab::of_link(&packed(&text));
        let is_refused = tab.alert().starts_with("Could not open the link");
        assert_eq!(tab.fragment().is_none(), is_refused, "{}", tab.alert());
        assert!(tab.store.picture.is_some());
    });
}

#[test]
fn a_small_float32_array_travels_in_a_link() {
    let words = (1..=64 * 64).map(|place| (place as f32).sin().to_bits()).collect();
    let numbers = Numbers::Typed(Values::new(ElementType::Float, words));
    let mut tab = Tab::new();
    tab.open_file(npy(&Dataset::new(vec![64, 64], numbers)));
    let mut other = Tab::of_link(&tab.share().unwrap());
    assert!(!other.store.document().data_left_out);
    assert_eq!(other.result(), tab.result());
}

#[test]
fn a_stroke_of_paint_on_a_full_chip_travels_in_a_link() {
    let (rows, width) = (8192, 96);
    let reduce = json!({"input": {"shape": [rows, width], "type": "half"}, "dims": [1]});
    let mut tab = Tab::new();
    tab.open_file(json!({"version": 1, "reduce": reduce}).to_string());
    let (side, tile) = (Side::Input, Tile::new(700));
    tab.act(Message::Edit(Edit::Paint { side, rows: 0..rows, columns: 8..16, width, tile }));
    let link = tab.share().unwrap();
    assert!(link.len() < 8000, "{} characters", link.len());
    let mut other = Tab::of_link(&link);
    let painted = tab.save().unwrap();
    assert_eq!(painted["reduce"]["input"]["mapping"]["tiles"][700][0], json!([8, 16]));
    assert_eq!(other.save().unwrap(), painted);
}

#[test]
fn a_comparison_whose_link_left_the_data_out_is_mended_by_opening_the_file() {
    let row = json::json!(Vec::from_iter(0..60_000));
    let table = format!("[{row}, {row}]");
    let mut sender = Tab::new();
    sender.open_file(&table);
    sender.act(Message::ToggleComparison);
    sender.set("reduce.op", "max");
    let mut reader = Tab::of_link(&sender.share().unwrap());
    assert!(reader.store.document().data_left_out);
    reader.open_file(&table);
    let pinned = &reader.store.work.pinned.as_ref().unwrap().document;
    assert!(!pinned.data_left_out && !reader.store.document().data_left_out);
    assert_eq!(pinned.files, reader.store.document().files);
}
