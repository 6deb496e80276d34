//! The scenario as a sentence, in which the common fields are typed in place and each other part
//! opens its own settings.
//!
//! A field that is made anew loses the cursor. So every phrase and field here has a key, and what
//! comes and goes beside one, such as its mistake, always has a place of its own after it.

mod field;
mod popup;
mod program;

use super::controls::{button, mistake};
use crate::app::store::form::{self, FieldGroup, FormPart, FormPhrase, FormTopic, Sentence};
use crate::app::store::{Dialog, Message, OperationKind, Store};
use crate::app::ui::AppScope;
use crate::core::scenario::CallEdit;
use field::FieldView;
use gloo_timers::callback::Timeout;
use popup::Popup;
use yew::prelude::*;

/// Each change to the list of calls, with its label and what it does.
const CALL_EDITS: [(CallEdit, &str, &str); 6] = [
    (CallEdit::Open, "Open into its calls", "Replace this layer by the calls that PopLibs makes"),
    (CallEdit::Add, "Add another call", "Add a call on the same tensor"),
    (CallEdit::Duplicate, "Duplicate", "Copy this operation"),
    (CallEdit::Remove, "Remove", "Remove this operation"),
    (CallEdit::Fuse, "Fuse", "Merge this call and the previous one into one reduceMany"),
    (CallEdit::Separate, "Separate", "Split this reduceMany into a call for each reduction"),
];

pub fn editor(store: &Store, scope: &AppScope) -> Html {
    let onsubmit = |event: SubmitEvent| event.prevent_default();
    let onfocusout = scope.callback(|_| Message::LeaveField);
    html! {
        <form class="editor" aria-label="Scenario" {onsubmit} {onfocusout}>
            if store.has_arrived() { {contents(&FieldView::new(store, scope))} }
        </form>
    }
}

fn contents(view: &FieldView) -> Html {
    let Sentence { line, rest } = form::sentence(view.store.document());
    html! {
        <>
            if !line.is_empty() { {program::program(view.store, view.scope, phrases(view, &line))} }
            <div class="sentence">{phrases(view, &rest)}</div>
            if let Some(found) = &view.mistake { {mistake(&found.to_string())} }
        </>
    }
}

/// Words share a box with the control after them, so that a line never ends on "over dims".
fn phrases(view: &FieldView, phrases: &[FormPhrase]) -> Html {
    let clause = |clause: &[FormPhrase]| {
        let words = clause.iter().filter_map(|phrase| match phrase {
            FormPhrase::Words(words) => Some(words.as_str()),
            _ => None,
        });
        let words = words.collect::<Vec<_>>().join(" ");
        let (key, control) = match clause.last() {
            Some(FormPhrase::Field(field)) => (field.id.as_str(), view.in_sentence(field)),
            Some(FormPhrase::Part(own)) => (own.topic.label(), part(view, own)),
            _ => ("end", Html::default()),
        };
        html! {
            <div class="clause" {key}>
                if !words.is_empty() { <span class="joining">{words}</span> }
                {control}
            </div>
        }
    };
    let clauses = phrases.split_inclusive(|phrase| !matches!(phrase, FormPhrase::Words(_)));
    clauses.map(clause).collect()
}

fn part(view: &FieldView, FormPart { topic, summary, sections }: &FormPart) -> Html {
    let mut fields = sections.iter().flat_map(|section| &section.fields);
    let has_mistake = fields.any(|field| view.mistake_in(field).is_some());
    html! {
        <Popup name={topic.label()} summary={summary.clone()} {has_mistake}>
            if *topic == FormTopic::Operation { {kinds(view)} }
            <div>{for sections.iter().map(|it| section(view, it))}</div>
            {actions(view, *topic)}
        </Popup>
    }
}

fn section(view: &FieldView, FieldGroup { heading, is_folded, fields }: &FieldGroup) -> Html {
    let rows: Html = fields.iter().map(|field| view.row(field)).collect();
    let key = heading.unwrap_or_default();
    match heading {
        None => html! { <div {key}>{rows}</div> },
        Some(heading) if *is_folded => {
            html! { <details {key}><summary>{*heading}</summary>{rows}</details> }
        }
        Some(heading) => html! { <fieldset {key}><legend>{*heading}</legend>{rows}</fieldset> },
    }
}

/// A reduction of a `reduceMany` can be nothing else.
fn kinds(view: &FieldView) -> Html {
    let document = view.store.document();
    let is_fixed = document.workload.call_of(document.chosen).is_many();
    let kind = |kind: OperationKind| {
        let is_present = kind == document.operation();
        let tab = button(kind.label()).pressed(is_present).disabled(is_fixed && !is_present);
        tab.sends(view.scope, Message::SwitchOperation(kind))
    };
    html! {
        <div class="segments" role="group" aria-label="Kind of operation">
            {for OperationKind::ALL.map(kind)}
        </div>
    }
}

fn actions(view: &FieldView, topic: FormTopic) -> Html {
    let document = view.store.document();
    let links: Html = match topic {
        FormTopic::Operation => {
            let allowed = CALL_EDITS.into_iter();
            let allowed = allowed.filter(|it| document.workload.allows(it.0, document.chosen));
            let link = |(edit, label, tip): (_, &'static str, &'static str)| {
                let scope = view.scope.clone();
                button(label).class("link").tip(tip).on_click(Callback::from(move |_| {
                    scope.send_message(Message::EditCalls(edit));
                    // These settings go with the line that they were in, and would take the focus.
                    Timeout::new(0, || popup::focus_opener(FormTopic::Operation.label())).forget();
                }))
            };
            allowed.map(link).collect()
        }
        FormTopic::Layout => {
            let dialog = Dialog::Mapping { text: String::new(), problem: None };
            let paste = button("Paste from a program…").class("link");
            paste.sends(view.scope, Message::Dialog(Some(dialog)))
        }
        _ => return Html::default(),
    };
    html! { <div class="links">{links}</div> }
}
