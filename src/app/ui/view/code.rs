//! The scenario's JSON, to be edited.

use super::controls::{button, mistake, paragraph};
use crate::app::store::form::Form;
use crate::app::store::{Message, SCENARIO, Store};
use crate::app::ui::{AppScope, browser};
use yew::prelude::*;

pub fn scenario(store: &Store, scope: &AppScope) -> Html {
    let Some(value) = store.scenario_text() else {
        let words = "It lists too many numbers to edit here. Export has Save scenario.";
        return html! { <section><h2>{"Scenario"}</h2>{paragraph("note", words)}</section> };
    };
    let typed_mistake = store.drafts.get(SCENARIO).and_then(|draft| draft.mistake.clone());
    let cause = typed_mistake.clone().or(store.problem().map(ToString::to_string));
    let oninput = scope.callback(|event: InputEvent| Message::Type {
        path: SCENARIO.into(),
        form: Form::Scenario,
        text: browser::value(&event),
    });
    let onblur = scope.callback(|_| Message::LeaveField);
    let rows = (value.lines().count() + 1).min(16).to_string();
    html! {
        <section>
            <h2>{"Scenario"}</h2>
            <textarea class="code" aria-label="Scenario as JSON" {rows} {value} {oninput} {onblur}
                spellcheck="false" wrap="off" aria-invalid={cause.as_ref().map(|_| "true")} />
            {cause.as_deref().map(mistake)}
            if typed_mistake.is_some() {
                {button("Discard this text").class("link").sends(scope, Message::Undo)}
            }
        </section>
    }
}
