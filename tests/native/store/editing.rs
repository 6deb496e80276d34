//! Edits, and what is written while they are wrong or unfinished.

use super::browser::{Tab, get, set, typing};
use crate::support::{Lone, fixture, planned};
use json::json;
use tilescope::internals::advise::Axis;
use tilescope::internals::draw::{Pick, ViewKind};
use tilescope::internals::engine::Edit;
use tilescope::internals::explain::Jump;
use tilescope::internals::export::Format;
use tilescope::internals::import::TableAnswers;
use tilescope::internals::index::{BatchRow, SeenIndex};
use tilescope::internals::ipu::Tile;
use tilescope::internals::scenario::Side;
use tilescope::internals::store::form::{self, Control};
use tilescope::internals::store::{
    Dialog, Direction, FileReading, Incoming, Message, OperationKind, WorkerRole,
};
use tilescope::internals::study::Selection;

pub fn paint_first_row(tile: usize) -> Message {
    let tile = Tile::new(tile);
    Message::Edit(Edit::Paint { side: Side::Input, rows: 0..1, columns: 0..4, width: 4, tile })
}

fn select(selection: Selection) -> Message {
    Message::Pick(Pick::Jump(Jump::select(selection)))
}

#[test]
fn a_wrong_scenario_is_never_saved_or_shared_as_the_last_good_one() {
    let mut tab = Tab::new();
    tab.set("reduce.dims", json!([5]));
    tab.type_in("tensor.shape", "100, 30");
    tab.set("reduce.op", "max");
    assert_eq!((tab.save(), tab.share(), tab.export(Format::Cpp)), (None, None, None));
    assert!(tab.alert().contains("there is no dimension 5"), "{}", tab.alert());

    // The same holds if Save is pressed before the worker has seen the mistake.
    tab.set("reduce.dims", json!([1]));
    tab.send(set("target.tiles", 2));
    tab.send(set("reduce.dims", json!([7])));
    assert_eq!(tab.save(), None);

    tab.set("reduce.dims", json!([1]));
    let saved = tab.save().unwrap();
    assert_eq!(saved["reduce"]["input"]["shape"], json!([100, 30]));
    assert_eq!(saved["reduce"]["op"], "max");
}

#[test]
fn a_search_is_of_the_document_even_before_its_picture_has_come() {
    let mut tab = Tab::new();
    tab.send(typing("tensor.shape", "64, 40"));
    tab.send(Message::Search);
    tab.answer(WorkerRole::Advice);
    let promised = tab.store.advisor.advice.as_ref().unwrap().all().next().unwrap().cycles;
    tab.act(Message::ApplyOffer(0));
    assert_eq!(tab.get("tensor.shape"), json!([64, 40]));
    assert_eq!(planned(&tab.save().unwrap()).cost.cycles(), promised);
}

#[test]
fn edits_made_while_a_file_loads_are_kept() {
    let mut tab = Tab::new();
    tab.start_opening(Some("mine.csv"), "1,20\n3,4\n2,5");
    tab.act(set("reduce.op", "max"));
    assert_eq!(tab.result(), [3.0, 20.0]);

    tab.start_opening(Some("other.csv"), "7,9,8\n3,1,2");
    tab.act(Message::SwitchOperation(OperationKind::TopK));
    assert_eq!(tab.result(), [9.0, 3.0]);
}

#[test]
fn typing_before_a_stroke_is_painted_keeps_both() {
    let mut tab = Tab::new();
    tab.send(paint_first_row(3));
    tab.send(paint_first_row(2));
    tab.act(typing("target.tiles", "8"));
    assert_eq!(tab.get("target.tiles"), 8);
    assert_eq!(tab.get("tensor.mapping.tiles")[2], json!([[0, 4], [16, 24]]));

    // A later choice of mapping is not overwritten by the stroke's reply.
    tab.send(paint_first_row(1));
    tab.act(set("tensor.mapping.kind", "single"));
    assert_eq!(tab.get("tensor.mapping.kind"), "single");
}

#[test]
fn painting_gives_exactly_the_block_to_the_tile() {
    for (side, rows, painted) in
        [(Side::Input, 1..3, vec![5, 6, 9, 10]), (Side::Output, 0..1, vec![1, 2])]
    {
        let mut tab = Tab::new();
        let view = json!({"stored_shape": [4, 2, 3], "shuffle": [1, 2, 0]});
        let mapping = json!({"kind": "single", "tile": 0});
        tab.set("tensor", json!({"shape": [2, 3, 4], "mapping": mapping, "view": view}));
        let tile = Tile::new(3);
        tab.act(Message::Edit(Edit::Paint { side, rows, columns: 1..3, width: 4, tile }));
        let routine = planned(&tab.save().unwrap()).only().routine.clone();
        let port = if side == Side::Input { &routine.inputs[0] } else { &routine.outputs[0] };
        let on_tile = (0..port.elements()).filter(|&at| port.cell(SeenIndex(at)).tile == tile);
        assert_eq!(on_tile.collect::<Vec<_>>(), painted);
    }
}

#[test]
fn compare_after_painting_shows_the_layout_from_before() {
    let mut tab = Tab::new();
    tab.act(paint_first_row(3));
    tab.act(paint_first_row(2));
    tab.act(paint_first_row(1));
    tab.act(Message::Undo);
    tab.act(Message::ToggleComparison);
    let pinned = &tab.store.work.pinned.as_ref().unwrap().document;
    assert_eq!(get(pinned, "tensor.mapping.kind"), "grid");
}

#[test]
fn a_pasted_mapping_mends_a_scenario_whose_shape_has_changed() {
    let mut tab = Tab::new();
    tab.set("tensor.mapping.kind", "explicit");
    tab.type_in("tensor.shape", "2, 3");
    assert_eq!(tab.field_at_fault().unwrap(), "tensor.mapping.tiles");
    let text = "{{[0,3)},{},{},{},{},{[3,6)},{}}".into();
    tab.act(Message::Edit(Edit::Map { side: Side::Input, text, order: None }));
    assert_eq!(tab.store.problem(), None);
    assert!(tab.description().contains("[2, 3] tensor over dim 0, on 7 tiles"));
}

#[test]
fn half_typed_text_stays_in_its_field_and_out_of_the_scenario() {
    for (path, text) in [
        ("tensor.shape", "1,024, 64"),
        ("target.tiles", "1.5k"),
        ("target.tiles", "9999"),
        ("tensor.shape", "65536 65536"),
    ] {
        let mut tab = Tab::new();
        let before = tab.get(path);
        tab.type_in(path, text);
        tab.set("reduce.op", "max");
        assert_eq!(tab.get(path), before);
        assert_eq!(tab.store.drafts[path].text, text);
        assert!(tab.store.drafts[path].mistake.is_some());
        assert_eq!(tab.save(), None);
        assert!(tab.reload().description().starts_with("Maximum of a float [8, 4]"));
    }
}

#[test]
fn the_keystrokes_in_a_field_are_one_edit() {
    let mut tab = Tab::new();
    tab.type_in("tensor.shape", "16, 12");
    tab.act(Message::Undo);
    assert_eq!(tab.get("tensor.shape"), json!([8, 4]));
    assert!(!tab.store.can_undo());
    tab.act(Message::Redo);
    assert!(tab.description().contains("[16, 12]"));
}

#[test]
fn undo_takes_back_a_change_that_has_not_arrived_yet() {
    let mut tab = Tab::new();
    tab.set("reduce.op", "max");
    tab.start_opening(Some("mine.csv"), "1,2\n3,4");
    tab.act(Message::Undo);
    assert!(tab.description().starts_with("Maximum of a float [8, 4]"));
}

#[test]
fn losing_real_values_is_said_and_can_be_undone() {
    let mut tab = Tab::new();
    tab.start_opening(None, "1 2\n3 4\n5 6\n7 8");
    tab.act(Message::Sweep(Axis::Dimension(0)));
    tab.act(Message::Pick(Pick::SweptValue(8)));
    assert_eq!(tab.get("tensor.shape"), json!([8, 2]));
    assert_eq!(tab.store.advisor.sweep.as_ref().unwrap().present, 8);
    assert!(tab.notice().contains("replaced by random values"));
    tab.act(Message::Undo);
    assert_eq!(tab.result(), [16.0, 20.0]);

    tab.example("gpt2-squares");
    tab.set("tensor.seed", 5);
    assert!(tab.store.document().tensor().sample.is_some());
    tab.type_in("tensor.shape", "8, 8");
    assert!(tab.notice().contains("replaced by random values"));
}

#[test]
fn a_stray_paste_of_one_number_changes_nothing() {
    let mut tab = Tab::new();
    tab.start_opening(None, "1472");
    tab.settle();
    assert!(tab.description().contains("[8, 4]") && tab.notice().contains("single pasted number"));
}

#[test]
fn switching_operation_carries_the_tensor_and_returns_to_the_old_settings() {
    let mut tab = Tab::new();
    tab.open_file("1,20\n3,4\n2,5");
    tab.set("reduce.op", "max");
    tab.act(Message::SwitchOperation(OperationKind::TopK));
    assert_eq!(tab.store.screen.view.view, ViewKind::Network);
    assert_eq!(tab.result(), [20.0, 4.0, 5.0]);
    let mut tab = tab.reload();
    tab.act(Message::SwitchOperation(OperationKind::Reduce));
    assert_eq!(tab.result(), [3.0, 20.0]);

    tab.set("tensor.type", "int");
    tab.act(Message::SwitchOperation(OperationKind::ConvReduce));
    assert!(tab.notice().contains("the type"));
    assert_eq!(tab.result(), [6.0, 29.0]);
}

#[test]
fn a_named_storage_order_follows_the_shape_however_that_changes() {
    let transposed = |rows, columns| json!({"stored_shape": [columns, rows], "shuffle": [1, 0]});
    let mut tab = Tab::new();
    tab.set("tensor.view", transposed(8, 4));
    tab.type_in("tensor.shape", "6, 5");
    assert_eq!(tab.get("tensor.view"), transposed(6, 5));
    tab.open_file(fixture("arrays/fortran.npy"));
    assert_eq!(tab.get("tensor.view"), transposed(2, 3));
    tab.act(Message::Sweep(Axis::Dimension(1)));
    tab.act(Message::Pick(Pick::SweptValue(4)));
    assert_eq!(tab.get("tensor.view"), transposed(2, 4));
}

#[test]
fn the_batch_row_follows_the_selected_key() {
    let mut tab = Tab::of_example("top-3");
    tab.set("tensor.shape", json!([3, 12]));
    tab.act(select(Selection::Output(SeenIndex(7))));
    assert_eq!(tab.store.screen.view.row, BatchRow(2));
}

#[test]
fn the_selection_stops_at_the_last_of_its_kind() {
    let mut tab = Tab::new();
    tab.act(select(Selection::Output(SeenIndex(3))));
    tab.act(Message::SelectNext(Direction::Forward));
    assert_eq!(tab.store.screen.view.selection, Some(Selection::Output(SeenIndex(3))));
}

#[test]
fn only_a_mapping_with_a_grain_has_its_grain_swept() {
    let mut tab = Tab::new();
    assert!(!tab.store.sweep_axes().contains(&Axis::Grain));
    let scenario = &tab.store.document().workload;
    let refusal = tilescope::internals::advise::sweep(
        scenario,
        tilescope::internals::index::OperationIndex(0),
        Axis::Grain,
        Default::default(),
        &mut |_| {},
    )
    .unwrap_err();
    assert!(refusal.cause.contains("grid, which has no grain"));

    tab.set("tensor.mapping.kind", "cyclic");
    tab.act(Message::Sweep(Axis::Grain));
    let sweep = tab.store.advisor.sweep.clone().unwrap();
    let present = sweep.points.iter().find(|point| point.value == sweep.present).unwrap();
    assert_eq!(present.figures.cycles, planned(&tab.save().unwrap()).cost.cycles());
}

#[test]
fn a_mistake_is_placed_beside_its_own_field() {
    for (path, value) in [
        ("reduce.output_type", json!("bool")),
        ("reduce.dims", json!([2])),
        ("tensor.mapping.split", json!([4])),
        ("tensor.data", json!([1, 2])),
        ("reduce.scale", json!(1e60)),
    ] {
        let mut tab = Tab::new();
        tab.set(path, value);
        assert_eq!(tab.field_at_fault().as_deref(), Some(path), "{:?}", tab.store.problem());
    }
}

#[test]
fn no_placeholder_offers_a_default_that_is_refused() {
    for kind in ["linear", "single", "cyclic", "explicit", "regions"] {
        let mut tab = Tab::new();
        tab.set("tensor.mapping.kind", kind);
        for field in form::fields(tab.store.document()) {
            if matches!(field.control, Control::Line | Control::Lines) && field.id != "tensor.shape"
            {
                tab.act(typing(&field.id, ""));
                let is_refused = tab.store.mistake().is_some();
                assert_eq!(is_refused, field.placeholder == "needed", "{}", field.id);
                tab.type_in(&field.id, &field.text.unwrap());
            }
        }
    }
}

#[test]
fn a_file_brings_its_type_and_a_doubt_is_settled_with_one_choice() {
    let mut tab = Tab::new();
    tab.open_file(fixture("inputs/half.safetensors"));
    assert_eq!(tab.get("tensor.type"), "half");

    tab.open_file("a,b,c\n0,7,8\n1,10,11");
    assert!(matches!(tab.store.dialog, Some(Dialog::Reading)));
    assert_eq!(tab.get("tensor.shape"), json!([2, 3]));
    let FileReading { incoming, outcome, .. } = tab.store.last_read.clone().unwrap();
    let chosen = outcome.unwrap_err().answers(&incoming.reading).remove(0);
    assert_eq!(chosen.label, "An index");
    tab.act(Message::Open(vec![Incoming { reading: chosen.reading.clone(), ..incoming }]));
    assert_eq!(tab.result(), [17.0, 19.0]);
    assert!(tab.notice().contains("Skipped 1 header row. Skipped 1 label column."));
    assert!(tab.store.dialog.is_none());

    tab.act(Message::ReadAgain(TableAnswers { label_columns: Some(0), ..chosen.reading }));
    assert!(matches!(tab.store.dialog, Some(Dialog::Reading)));
    assert_eq!(tab.result(), [1.0, 17.0, 19.0]);
}
