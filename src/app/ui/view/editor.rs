//! The scenario's form. A mistake is named beside the field that it is in.

use super::controls::{Choice, button, icon, mistake, select};
use crate::app::engine::SideTab;
use crate::app::store::form::{
    self, DimButton, DimPicker, Field, FieldKind, Form, Group, StorageChoice,
};
use crate::app::store::{Dialog, Message, OperationKind, Store};
use crate::app::ui::{AppScope, browser};
use crate::core::words::count;
use json::{Value, json};
use yew::prelude::*;

struct Editor<'a> {
    store: &'a Store,
    scope: &'a AppScope,
    /// The path of the field that the document's problem lies in.
    at_fault: Option<String>,
}

pub fn editor(store: &Store, scope: &AppScope) -> Html {
    let is_shown = store.has_arrived();
    let editor = Editor { store, scope, at_fault: store.field_at_fault() };
    let onsubmit = |event: SubmitEvent| event.prevent_default();
    let onfocusout = scope.callback(|_| Message::LeaveField);
    html! {
        <form class="editor" aria-label="Scenario" {onsubmit} {onfocusout}>
            if is_shown { {editor.contents()} }
        </form>
    }
}

impl Editor<'_> {
    fn contents(&self) -> Html {
        let document = self.store.document();
        let operation = |kind: OperationKind| {
            let tab = button(kind.label()).pressed(kind == document.operation());
            let is_fixed = document.is_in_reduce_many() && kind != document.operation();
            tab.disabled(is_fixed).sends(self.scope, Message::SwitchOperation(kind))
        };
        // The Code tab names a mistake beside the text that it is in.
        let is_told = self.store.screen.tab == Some(SideTab::Code);
        let unplaced = self.store.problem().filter(|_| self.at_fault.is_none() && !is_told);
        html! {
            <>
                {super::calls::calls(self.store, self.scope)}
                <div class="segments" role="group" aria-label="Kind of operation">
                    {for OperationKind::ALL.map(operation)}
                </div>
                <div>{unplaced.map(|problem| mistake(&problem.to_string()))}</div>
                {for form::groups(document).iter().map(|group| self.group(group))}
                {super::calls::add_link(self.store, self.scope)}
            </>
        }
    }

    fn mistake_in(&self, field: &Field) -> Option<&str> {
        let typed = self.store.drafts.get(&field.path).and_then(|draft| draft.mistake.as_deref());
        if typed.is_none() && self.at_fault.as_ref() == Some(&field.path) {
            return Some(&self.store.problem()?.cause);
        }
        typed
    }

    fn group(&self, Group { title, is_optional, fields }: &Group) -> Html {
        let has_mistake = fields.iter().any(|field| self.mistake_in(field).is_some());
        let is_open = !is_optional || self.store.screen.shows_options || has_mistake;
        let is_set = |field: &&Field| {
            field.path != "title" && !self.store.document().get(&field.path).is_null()
        };
        let label = match fields.iter().filter(is_set).count() {
            set @ 1.. if !is_open => format!("{title} ({set} set)"),
            _ => (*title).to_owned(),
        };
        let legend = if *is_optional {
            button(label).class("fold").expanded(is_open).sends(self.scope, Message::ToggleOptions)
        } else {
            label.into()
        };
        html! {
            <fieldset>
                <legend>{legend}</legend>
                if is_open { {for fields.iter().map(|field| self.row(field))} }
            </fieldset>
        }
    }

    fn row(&self, field: &Field) -> Html {
        let label = match field.kind {
            FieldKind::PasteMapping => Html::default(),
            FieldKind::Dimensions => html! { <span class="label">{&field.label}</span> },
            _ => html! { <label for={field.path.clone()}>{&field.label}</label> },
        };
        let remarks = self.store.drafts.get(&field.path).map_or("", |draft| &draft.remarks);
        let remark = match self.mistake_in(field) {
            Some(cause) => mistake(cause),
            None if !remarks.is_empty() => html! { <p class="hint">{remarks}</p> },
            None if field.hint.is_empty() => Html::default(),
            None => html! { <p class="hint">{field.hint}</p> },
        };
        html! { <div class="field" key={field.path.clone()}>{label}{self.control(field)}{remark}</div> }
    }

    fn control(&self, field: &Field) -> Html {
        match &field.kind {
            FieldKind::Typed { form, placeholder } => self.text_box(field, *form, placeholder),
            FieldKind::Flag { default } => self.flag(field, *default),
            FieldKind::Presence => self.presence(field),
            FieldKind::Choice { names, unset } => self.choice(field, names, unset),
            FieldKind::Dimensions => self.dimensions(field),
            FieldKind::CountFromEnd => self.count_from_end(field),
            FieldKind::Storage => self.storage(field),
            FieldKind::Data => self.data(field),
            FieldKind::PasteMapping => {
                let dialog = Dialog::Mapping { text: String::new(), problem: None };
                let paste = button("Paste from a program…").class("link");
                paste.sends(self.scope, Message::Dialog(Some(dialog)))
            }
        }
    }

    fn value(&self, field: &Field) -> &Value {
        self.store.document().get(&field.path)
    }

    fn text_box(&self, field: &Field, form: Form, placeholder: &str) -> Html {
        let draft = self.store.drafts.get(&field.path).map(|draft| draft.text.clone());
        let text = draft.or_else(|| form.write(self.value(field)));
        let placeholder = if text.is_some() { placeholder } else { "too long to show" }.to_owned();
        let value = text.unwrap_or_default();
        let rows = if value.is_empty() { "1" } else { "3" };
        let id = field.path.clone();
        let path = field.path.clone();
        let oninput = self.scope.callback(move |event: InputEvent| Message::Type {
            path: path.clone(),
            form,
            text: browser::value(&event),
        });
        let invalid = self.mistake_in(field).map(|_| "true");
        match form {
            Form::Numbers | Form::Ranges | Form::Regions | Form::Scenario => html! {
                <textarea {id} {rows} {value} {placeholder}
                    {oninput} spellcheck="false" aria-invalid={invalid} />
            },
            Form::Text | Form::Count | Form::Size | Form::Real | Form::Sizes => html! {
                <input type="text" {id} {value} {placeholder} {oninput} autocomplete="off"
                    spellcheck="false" aria-invalid={invalid} />
            },
        }
    }

    fn flag(&self, field: &Field, default: bool) -> Html {
        let checked = self.value(field).as_bool().unwrap_or(default);
        self.checkbox(
            field,
            checked,
            if checked == default { json!(!default) } else { Value::Null },
        )
    }

    fn presence(&self, field: &Field) -> Html {
        let checked = !self.value(field).is_null();
        self.checkbox(field, checked, if checked { Value::Null } else { json!({}) })
    }

    /// `toggled` is the value that pressing it sets.
    fn checkbox(&self, field: &Field, checked: bool, toggled: Value) -> Html {
        let toggle = set(field, toggled);
        let onchange = self.scope.callback(move |_| toggle.clone());
        html! { <input type="checkbox" id={field.path.clone()} {checked} {onchange} /> }
    }

    fn choice(&self, field: &Field, names: &[&'static str], unset: &'static str) -> Html {
        let mut choices: Vec<_> = names.iter().map(|name| Choice::new(name, name)).collect();
        let mut chosen_if_unset = unset;
        if !names.contains(&unset) {
            choices.insert(0, Choice::new("", unset));
            chosen_if_unset = "";
        }
        let path = field.path.clone();
        let choose = self.scope.callback(move |name: String| Message::Set {
            path: path.clone(),
            value: if name.is_empty() { Value::Null } else { name.into() },
        });
        select(&field.path, choices, self.value(field).as_str().unwrap_or(chosen_if_unset), choose)
    }

    fn dimensions(&self, field: &Field) -> Html {
        let dimension = |DimButton { dim, size, is_chosen, pressed }| {
            let press = set(field, pressed);
            html! {
                <button type="button" aria-pressed={is_chosen.to_string()}
                    aria-label={format!("Dimension {dim} {}", size.map_or("none".into(), count))}
                    onclick={self.scope.callback(move |_| press.clone())}>
                    <small>{dim.to_string()}</small>{" "}{size.map_or("none".into(), count)}
                </button>
            }
        };
        let buttons = DimPicker::of(self.store.document()).buttons();
        html! {
            <div class="dims" role="group" aria-label={field.label.clone()}>
                {for buttons.into_iter().map(dimension)}
            </div>
        }
    }

    fn count_from_end(&self, field: &Field) -> Html {
        let picker = DimPicker::of(self.store.document());
        let checked = picker.counts_from_end();
        let disabled = picker.chosen().is_empty();
        let recount = Message::Set { path: picker.path.into(), value: picker.recounted() };
        let onchange = self.scope.callback(move |_| recount.clone());
        html! { <input type="checkbox" id={field.path.clone()} {checked} {disabled} {onchange} /> }
    }

    fn storage(&self, field: &Field) -> Html {
        let storage = StorageChoice::for_view(self.store.document(), &field.path);
        let (choices, chosen) = storage_choices(&storage);
        let path = field.path.clone();
        let choose = self.scope.batch_callback(move |index: String| {
            let view = storage.order(&index)?.view(&storage.shape);
            Some(Message::Set { path: path.clone(), value: json!(view) }.into())
        });
        select(&field.path, choices, &chosen, choose)
    }

    fn data(&self, field: &Field) -> Html {
        let document = self.store.document();
        let file = document.data_file().map(|file| file.name.clone());
        let Some(name) = document.sample().map(|sample| sample.to_string()).or(file) else {
            return self.text_box(field, Form::Numbers, "seeded");
        };
        html! {
            <div class="file">
                <input type="text" id={field.path.clone()} readonly=true value={name} />
                {icon("icon close", "Use seeded values").sends(self.scope, set(field, Value::Null))}
            </div>
        }
    }
}

fn set(field: &Field, value: Value) -> Message {
    Message::Set { path: field.path.clone(), value }
}

/// The named storage orders by number, and the value of the one that the tensor has.
pub fn storage_choices(storage: &StorageChoice) -> (Vec<Choice>, String) {
    let named = storage.orders.iter().enumerate();
    let mut choices: Vec<_> =
        named.map(|(index, order)| Choice::new(index, storage.name(*order))).collect();
    if storage.chosen.is_none() {
        choices.push(Choice::new("", storage.own_order));
    }
    (choices, storage.chosen.map(|index| index.to_string()).unwrap_or_default())
}
