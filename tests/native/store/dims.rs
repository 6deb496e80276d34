//! The editor's picker of dimensions.

use super::browser::Tab;
use json::{Value, json};
use tilescope::internals::store::form::{self, Control, DimButton, Field};
use tilescope::internals::store::{Message, OperationKind};

fn of_rank_three() -> Tab {
    let mut tab = Tab::new();
    tab.type_in("tensor.shape", "4, 6, 8");
    tab
}

fn picker(tab: &Tab) -> (String, Vec<DimButton>) {
    let picker = |field: Field| match field.control {
        Control::Dimensions(buttons) => Some((field.id, buttons)),
        _ => None,
    };
    form::fields(tab.store.document()).into_iter().find_map(picker).unwrap()
}

/// Each button's label, with a star if it is chosen.
fn shown(tab: &Tab) -> Vec<String> {
    let buttons = picker(tab).1.into_iter();
    buttons.map(|it| format!("{}{}", it.dim, if it.is_chosen { "*" } else { "" })).collect()
}

fn press(tab: &mut Tab, button: usize) -> Value {
    let (id, buttons) = picker(tab);
    tab.act(Message::set(&id, &buttons[button].pressed));
    tab.get(&id)
}

#[test]
fn the_picker_shows_and_keeps_dimensions_as_they_were_written() {
    let mut tab = of_rank_three();
    tab.set("reduce.dims", json!([-1]));
    assert_eq!(shown(&tab), ["-3", "-2", "-1*"]);
    assert_eq!(press(&mut tab, 0), json!([-3, -1]));
    assert_eq!(tab.save().unwrap()["reduce"]["dims"], json!([-3, -1]));
    tab.set("reduce.from_end", false);
    assert_eq!(tab.get("reduce.dims"), json!([0, 2]));

    tab.set("reduce.dims", json!([0, -1, 2, -9]));
    assert_eq!(shown(&tab), ["0*", "1", "-1*", "-9*"]);
    assert_eq!(press(&mut tab, 3), json!([0, -1, 2]));
    assert_eq!(press(&mut tab, 2), json!([0]));
    tab.set("reduce.from_end", true);
    assert_eq!(tab.get("reduce.dims"), json!([-3]));
}

#[test]
fn a_dimension_counted_from_the_end_follows_a_change_of_rank() {
    let mut tab = of_rank_three();
    tab.set("reduce.dims", json!([-1]));
    tab.type_in("tensor.shape", "5, 7");
    assert_eq!(tab.get("reduce.dims"), json!([-1]));
    assert_eq!(tab.result().len(), 5);
}

#[test]
fn a_top_k_ranks_one_dimension_and_lets_go_of_one_that_a_file_lacks() {
    let mut tab = of_rank_three();
    tab.act(Message::SwitchOperation(OperationKind::TopK));
    assert_eq!(shown(&tab), ["0", "1", "2*"]);
    assert_eq!(press(&mut tab, 1), json!(1));
    assert_eq!(shown(&tab), ["0", "1*", "2"]);
    assert_eq!(tab.result().len(), 4 * 4 * 8);

    tab.set("top_k.dim", -3);
    tab.open_file("[[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]]");
    assert_eq!(tab.get("top_k.dim"), Value::Null);
    assert!(tab.notice().contains("the ranked dimension"), "{}", tab.notice());
}
