//! Pasted regions, and the storage menu's groups.

use super::browser::Tab;
use crate::regions::q_of_fused_qkv;
use crate::support::Lone;
use crate::support::planned;
use json::{Value, json};
use tilescope::internals::engine::Edit;
use tilescope::internals::export::Format;
use tilescope::internals::import::is_whole_scenario;
use tilescope::internals::index::{SeenIndex, StepNumber};
use tilescope::internals::ipu::Tile;
use tilescope::internals::scenario::{Side, StorageOrder};
use tilescope::internals::store::form::StorageChoice;
use tilescope::internals::store::{Direction, Go, Message, OperationKind};

const GROUP_SIZE: &str = "tensor.group_size";

fn with_pasted_q() -> Tab {
    let mut tab = Tab::new();
    tab.start_opening(None, q_of_fused_qkv());
    tab.settle();
    tab
}

fn stored_as(tab: &Tab) -> String {
    let storage = StorageChoice::of(tab.store.document());
    storage.choices().into_iter().find(|choice| choice.value == storage.chosen()).unwrap().label
}

fn choose_storage(tab: &mut Tab, name: &str) {
    let choices = StorageChoice::of(tab.store.document()).choices();
    let choice = choices.iter().find(|choice| choice.label.starts_with(name)).unwrap();
    tab.act(Message::set("tensor.storage", &choice.value));
}

fn with_tensor(tensor: Value) -> Tab {
    let mut tab = Tab::new();
    tab.set("tensor", tensor);
    tab
}

#[test]
fn one_paste_reproduces_a_q_cut_from_a_fused_qkv() {
    assert!(is_whole_scenario(str::from_utf8(&q_of_fused_qkv()).unwrap()));
    assert!(!is_whole_scenario(r#"{"q": [[[0, 8]]]}"#));
    let mut tab = with_pasted_q();
    assert!(tab.store.dialog.is_none());
    assert_eq!(tab.description(), "Sum of a half [8, 32] tensor over dim 1, on 8 tiles of a Mk2");
    assert_eq!(stored_as(&tab), "as its regions say");

    tab.set("tensor.data", (0..256).map(|at| at / 32 + at % 2).collect::<Value>());
    assert_eq!(tab.result(), [16.0, 48.0, 80.0, 112.0, 144.0, 176.0, 208.0, 240.0]);
    let last_step = planned(&tab.save().unwrap()).only().routine.last_step();
    assert_eq!(last_step, StepNumber(3));
    for step in 1..=last_step.0 {
        tab.act(Message::Go(Go::Step(Direction::Forward)));
        assert_eq!(tab.store.screen.view.step, StepNumber(step));
    }
}

#[test]
fn regions_go_through_exports_links_and_other_operations() {
    let mut tab = with_pasted_q();
    let regions = tab.get("tensor.mapping");
    // A reduction carries nothing, and nothing has been swept.
    for &format in Format::ALL.iter().filter(|it| ![Format::Carried, Format::Sweep].contains(it)) {
        assert!(tab.export(format).is_some(), "{format}: {}", tab.alert());
    }
    assert_eq!(Tab::of_link(&tab.share().unwrap()).get("tensor.mapping"), regions);
    for operation in [OperationKind::TopK, OperationKind::ConvReduce] {
        tab.act(Message::SwitchOperation(operation));
        assert_eq!(tab.get("tensor.mapping"), regions);
        assert!(!tab.result().is_empty());
    }
}

#[test]
fn painting_regions_moves_elements_but_keeps_their_order_in_memory() {
    let mapping = json!({"kind": "regions", "tiles": [[[[4, 6], [0, 4]]]]});
    let mut tab = with_tensor(json!({"shape": [2, 3], "mapping": mapping}));
    let tile = Tile::new(1);
    tab.act(Message::Edit(Edit::Paint {
        side: Side::Input,
        rows: 0..1,
        columns: 1..3,
        width: 3,
        tile,
    }));
    let expected = json!([[[[4, 6], [0, 1]], [[3, 4]]], [[[1, 3]]]]);
    assert_eq!(tab.get("tensor.mapping.tiles"), expected);
}

#[test]
fn regions_give_way_to_a_file_of_another_shape_and_to_a_storage_order() {
    let mut tab = with_pasted_q();
    tab.open_file("[[1, 2, 3], [4, 5, 6]]");
    assert!(tab.notice().contains("the mapping"), "{}", tab.notice());
    assert_eq!(tab.result(), [6.0, 15.0]);

    let mut tab = with_pasted_q();
    tab.type_in("tensor.shape", "8, 33");
    assert_eq!(tab.field_at_fault().unwrap(), "tensor.mapping.tiles");
    choose_storage(&mut tab, "row-major");
    assert_eq!(tab.store.problem(), None);
}

#[test]
fn groups_are_named_padded_and_kept_through_a_change_of_shape() {
    let mut tab = with_tensor(json!({"shape": [4, 64]}));
    choose_storage(&mut tab, "[C/16][rows][16]");
    assert_eq!(stored_as(&tab), "[C/16][rows][16] (dim 1 in groups)");
    tab.type_in(GROUP_SIZE, "12");
    assert_eq!(stored_as(&tab), "[C/12][rows][12] (dim 1 in groups, padded to 72)");
    tab.type_in("tensor.shape", "2, 3, 24");
    assert_eq!(stored_as(&tab), "[C/12][rows][12] (dim 2 in groups)");
    tab.open_file("[[1, 2, 3], [4, 5, 6]]");
    assert_eq!(stored_as(&tab), "[C/12][rows][12] (dim 1 in groups, padded to 12)");
    assert_eq!(tab.result(), [5.0, 7.0, 9.0]);

    tab.type_in(GROUP_SIZE, "0");
    assert_eq!(tab.field(GROUP_SIZE).text.unwrap(), "12");
    assert_eq!(tab.reload().field(GROUP_SIZE).text.unwrap(), "12");
}

#[test]
fn a_convolution_s_partials_are_not_called_nchw() {
    let mut tab = with_tensor(json!({"shape": [4, 32, 3, 8]}));
    assert_eq!(stored_as(&tab), "NCHW (row-major)");
    tab.act(Message::SwitchOperation(OperationKind::ConvReduce));
    assert_eq!(stored_as(&tab), "row-major");
    choose_storage(&mut tab, "[d0][d1/16]");
    assert_eq!(stored_as(&tab), "[d0][d1/16][d2][d3][16] (dim 1 in groups)");
}

#[test]
fn choosing_regions_writes_out_the_layout_in_hand() {
    let mut tab =
        with_tensor(json!({"shape": [2, 3], "mapping": {"kind": "grid", "split": [2, 1]}}));
    choose_storage(&mut tab, "[C/2][rows][2]");
    tab.set("tensor.mapping.kind", "regions");
    assert_eq!(tab.get("tensor.view"), Value::Null);
    assert_eq!(tab.get("tensor.mapping.tiles"), json!([[[[0, 2], [3, 5]]], [[[2, 3]], [[5, 6]]]]));
}

#[test]
fn a_tile_mapping_pasted_over_padded_groups_becomes_regions() {
    let mut tab = with_tensor(json!({"shape": [2, 3]}));
    let order = Some(StorageOrder::Grouped { dim: 1, size: 2 });
    let text = "{{[0,5)},{[5,6)}}".into();
    tab.act(Message::Edit(Edit::Map { side: Side::Input, text, order }));
    assert_eq!(tab.get("tensor.mapping.tiles"), json!([[[[0, 2], [3, 5], [2, 3]]], [[[5, 6]]]]));
    let input = planned(&tab.save().unwrap()).only().routine.inputs[0].clone();
    assert_eq!(input.cell(SeenIndex(2)).offset.0, 4);
}
