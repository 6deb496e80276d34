//! Any of the sentence's controls, in any order.

use super::browser::{Tab, typing};
use crate::generate::for_all;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use tilescope::internals::index::OperationIndex;
use tilescope::internals::scenario::CallEdit::{self, *};
use tilescope::internals::store::form::{self, Control};
use tilescope::internals::store::{Message, OperationKind};

const TEXTS: [&str; 10] = ["", "0", "1", "2", "-1", "0.5", "2, 2", "4 × 2 × 3", "x", "y"];

#[derive(Clone, Debug)]
enum Action {
    Set { field: Index, value: Index },
    Switch(OperationKind),
    EditCalls(CallEdit),
    Choose(Index),
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        8 => any::<(Index, Index)>().prop_map(|(field, value)| Action::Set { field, value }),
        2 => select(OperationKind::ALL.to_vec()).prop_map(Action::Switch),
        3 => select(vec![Add, Duplicate, Remove, Fuse, Separate, Open]).prop_map(Action::EditCalls),
        2 => any::<Index>().prop_map(Action::Choose),
    ]
}

fn message(tab: &Tab, action: Action) -> Message {
    let document = tab.store.document();
    match action {
        Action::Set { field, value } => {
            let fields = form::fields(document);
            let field = field.get(&fields);
            match &field.control {
                Control::Choice(choices) => Message::set(&field.id, &value.get(choices).value),
                Control::Flag => Message::set(&field.id, *value.get(&["false", "true"])),
                _ => typing(&field.id, TEXTS[value.index(TEXTS.len())]),
            }
        }
        Action::Switch(kind) => Message::SwitchOperation(kind),
        Action::EditCalls(edit) => Message::EditCalls(edit),
        Action::Choose(index) => {
            Message::Choose(OperationIndex(index.index(document.workload.operation_count())))
        }
    }
}

#[test]
fn every_document_that_it_reaches_has_a_sentence_and_survives_a_reload() {
    for_all(150, proptest::collection::vec(action(), 1..40), |actions| {
        let mut tab = Tab::new();
        for action in actions {
            tab.act(message(&tab, action));
            tab.act(Message::LeaveField);
            let fields = form::fields(tab.store.document());
            let ids = fields.iter().map(|field| &*field.id).collect_vec();
            assert!(ids.iter().all_unique(), "{ids:?}");
            assert!(ids.contains(&"tensor.shape") && ids.contains(&"target.tiles"), "{ids:?}");
            let problem = tab.store.problem().filter(|problem| problem.is_our_fault);
            assert_eq!(problem, None, "{}", tab.store.document().workload.to_json());
        }
        let document = tab.store.document().clone();
        assert_eq!(*tab.reload().store.document(), document);
    });
}
