//! The editor's list of calls. With one operation, it is only a link that adds another.

use super::controls::{Choice, button, select};
use crate::app::store::{Message, Store};
use crate::app::ui::AppScope;
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::scenario::{CallEdit, Workload};
use yew::prelude::*;

/// More operations than this are chosen from a drop-down.
const MOST_LISTED: usize = 5;

pub fn calls(store: &Store, scope: &AppScope) -> Html {
    let document = store.document();
    let Some(workload) = document.has_several().then(|| document.workload()).flatten() else {
        return Html::default();
    };
    let chosen = workload.nearest(document.chosen);
    let action = |label: &'static str, tip: &'static str, edit| {
        let button = button(label).class("link").tip(tip).sends(scope, Message::EditCalls(edit));
        workload.allows(edit, chosen).then_some(button)
    };
    html! {
        <fieldset class="calls">
            <legend>{"Calls"}</legend>
            if workload.operation_count() <= MOST_LISTED {
                {list(&workload, chosen, scope)}
            } else {
                {drop_down(&workload, chosen, scope)}
            }
            <div class="call-actions">
                {action("Add", "Add a call on this tensor", CallEdit::Add)}
                {action("Duplicate", "Copy this operation", CallEdit::Duplicate)}
                {action("Remove", "Remove this operation", CallEdit::Remove)}
                {action("Fuse", "Make one reduceMany of this call and the one before", CallEdit::Fuse)}
                {action("Separate", "Make a call of each reduction of this reduceMany", CallEdit::Separate)}
            </div>
            {tensor_choice(&workload, chosen, scope)}
        </fieldset>
    }
}

pub fn add_link(store: &Store, scope: &AppScope) -> Option<Html> {
    let add = button("Add another call").class("link").tip("Reduce the same tensor again");
    let add = add.sends(scope, Message::EditCalls(CallEdit::Add));
    (!store.document().has_several()).then(|| html! { <div class="field">{add}</div> })
}

fn list(workload: &Workload, chosen: OperationIndex, scope: &AppScope) -> Html {
    let call = |index: usize| {
        let operations = workload.operations().map(|(operation, _)| operation);
        let own = operations.filter(|&it| workload.position(it).call == CallIndex(index));
        let choice = |operation| {
            let label = button(workload.operation_label(operation));
            label.pressed(operation == chosen).sends(scope, Message::Choose(operation))
        };
        html! { <li><span>{workload.call_label(CallIndex(index))}</span>{for own.map(choice)}</li> }
    };
    html! { <ol>{for (0..workload.calls.len()).map(call)}</ol> }
}

fn drop_down(workload: &Workload, chosen: OperationIndex, scope: &AppScope) -> Html {
    let choice = |(operation, _): (OperationIndex, _)| {
        Choice::new(
            operation,
            format!("{}. {}", operation + 1, workload.operation_label(operation)),
        )
    };
    let choose = scope.batch_callback(|index: String| {
        Some(Message::Choose(OperationIndex(index.parse().ok()?)).into())
    });
    let call = workload.position(chosen).call;
    let label = workload.operation_label(chosen);
    html! {
        <div class="field">
            <label for="chosen">{"Editing"}</label>
            {select("chosen", workload.operations().map(choice).collect(), &chosen.to_string(), choose)}
            <p class="hint">{format!("{label}, in call {}: {}.", call + 1, workload.call_label(call))}</p>
        </div>
    }
}

fn tensor_choice(workload: &Workload, chosen: OperationIndex, scope: &AppScope) -> Html {
    const COPY: &str = "copy";
    let own = workload.operation(chosen).input();
    let offered = workload.each_tensor().filter(|&(it, tensor)| it == own || tensor.name.is_some());
    let mut choices: Vec<_> =
        offered.map(|(it, _)| Choice::new(it, workload.tensor_label(it))).collect();
    let hint = match workload.readers(own).count() {
        1 => "No other operation reads it.".to_owned(),
        readers => {
            choices.push(Choice::new(COPY, "a new tensor like it"));
            format!("{readers} operations read it, and an edit reaches them all.")
        }
    };
    let choose = scope.callback(|value: String| {
        let named = value.parse().map(TensorIndex);
        Message::EditCalls(named.map_or(CallEdit::CopyTensor, CallEdit::ReadTensor))
    });
    html! {
        <div class="field">
            <label for="reads">{"Reads"}</label>
            {select("reads", choices, &own.to_string(), choose)}
            <p class="hint">{hint}</p>
        </div>
    }
}
