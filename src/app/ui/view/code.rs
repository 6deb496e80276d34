//! Code beside the plan: the scenario's JSON, its C++, and the lines that a suggestion changes.

use super::controls::{button, mistake, paragraph};
use crate::app::store::form::Form;
use crate::app::store::{Message, SCENARIO, Store};
use crate::app::ui::{AppScope, browser};
use crate::core::scenario::Workload;
use crate::core::words::{clipped, plural};
use crate::present::export::{ChangedLine, changed_lines};
use yew::prelude::*;

/// A mapping can run to megabytes, which the page would be slow to lay out.
const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 400;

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

#[derive(PartialEq, Properties)]
pub struct ListingProps {
    pub code: AttrValue,
}

#[function_component]
pub fn Listing(ListingProps { code }: &ListingProps) -> Html {
    let copied = use_state(|| None);
    let is_copied = copied.as_ref() == Some(code);
    let whole = code.clone();
    let copy = move |_| {
        browser::copy(&whole);
        copied.set(Some(whole.clone()));
    };
    // The comments and includes above the function would fill the panel.
    let from_last_include = code.rfind("\n#include").map_or(&**code, |start| &code[start + 1..]);
    let function = from_last_include.lines().skip(1).skip_while(|line| line.is_empty());
    let lines = function.clone().take(MOST_LINES).map(|line| clipped(line, LONGEST_LINE) + "\n");
    html! {
        <>
            <div class="actions">
                {button("Copy C++").on_click(copy.into())}
                <span class="note" aria-live="polite">{if is_copied { "Copied" } else { "with its includes" }}</span>
            </div>
            <pre class="code" tabindex="0">{lines.collect::<String>()}</pre>
            {rest(function.count())}
        </>
    }
}

fn rest(lines: usize) -> Html {
    let unshown = lines.saturating_sub(MOST_LINES);
    html! { if unshown > 0 { {paragraph("note", format!("And {}.", plural(unshown, "more line")))} } }
}

/// The two workloads are made only once their lines are asked for.
#[derive(PartialEq, Properties)]
pub struct ChangesProps {
    pub before_and_after: Callback<(), Option<[Workload; 2]>>,
}

#[function_component]
pub fn Changes(ChangesProps { before_and_after }: &ChangesProps) -> Html {
    let lines = use_state(|| None::<Vec<ChangedLine>>);
    let toggle = {
        let (lines, before_and_after) = (lines.clone(), before_and_after.clone());
        move |_| {
            let workloads = lines.is_none().then(|| before_and_after.emit(())).flatten();
            lines.set(workloads.map(|[before, after]| changed_lines(&before, &after)));
        }
    };
    let line = |ChangedLine { is_added, text }: &ChangedLine| {
        let text = clipped(text, LONGEST_LINE);
        if *is_added {
            html! { <ins>{"+ "}{text}</ins> }
        } else {
            html! { <del>{"− "}{text}</del> }
        }
    };
    html! {
        <div class="changes">
            {button("C++ changes").class("fold").expanded(lines.is_some()).on_click(toggle.into())}
            if let Some(lines) = &*lines {
                <pre class="code">{for lines.iter().take(MOST_LINES).map(line)}</pre>
                {rest(lines.len())}
            }
        </div>
    }
}
