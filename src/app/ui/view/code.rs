//! The scenario's JSON, to be edited.

use super::controls::{button, paragraph};
use crate::app::store::{Message, SCENARIO, Store};
use crate::app::ui::{AppScope, browser};
use yew::prelude::*;

const MOST_ROWS: usize = 16;

pub fn scenario(store: &Store, scope: &AppScope) -> Html {
    let Some(value) = store.scenario_text() else {
        let words = "This scenario has too many numbers to edit here. To get it as a file, choose Export, then Save scenario.";
        return html! { <section><h2>{"Scenario"}</h2>{paragraph("note", words)}</section> };
    };
    let typed_mistake = store.draft(SCENARIO).and_then(|draft| draft.mistake);
    let can_discard = typed_mistake.is_some() && store.can_undo();
    // The sentence announces the mistake. Here it is only shown beside the text, by its key path.
    let cause = typed_mistake.or(store.problem().map(ToString::to_string));
    let oninput = scope.callback(|event: InputEvent| Message::Type {
        field: SCENARIO.into(),
        text: browser::value(&event),
    });
    let onblur = scope.callback(|_| Message::LeaveField);
    let rows = (value.lines().count() + 1).min(MOST_ROWS).to_string();
    html! {
        <section>
            <h2>{"Scenario"}</h2>
            <textarea class="code" aria-label="Scenario as JSON" {rows} {value} {oninput} {onblur}
                spellcheck="false" wrap="off" aria-invalid={cause.as_ref().map(|_| "true")} />
            if let Some(cause) = cause { {paragraph("mistake", cause)} }
            if can_discard { {button("Discard this text").class("link").sends(scope, Message::Undo)} }
        </section>
    }
}
