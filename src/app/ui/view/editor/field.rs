//! Draws the editor's fields.

use crate::app::store::form::{Control, DimButton, Field};
use crate::app::store::{Message, Mistake, Store};
use crate::app::ui::view::controls::{icon, select};
use crate::app::ui::{AppScope, browser};
use crate::core::words::count;
use yew::prelude::*;

pub struct FieldView<'a> {
    pub store: &'a Store,
    pub scope: &'a AppScope,
    pub mistake: Option<Mistake>,
}

impl<'a> FieldView<'a> {
    pub fn new(store: &'a Store, scope: &'a AppScope) -> Self {
        Self { store, scope, mistake: store.mistake_in_editor() }
    }

    pub fn mistake_in(&self, field: &Field) -> Option<String> {
        let placed = self.mistake.as_ref().filter(|it| it.field.as_ref() == Some(&field.id));
        let typed = self.store.draft(&field.id).and_then(|draft| draft.mistake);
        typed.or(placed.map(|mistake| mistake.cause.clone()))
    }

    /// A text field among the words of the sentence. It is as wide as its text.
    pub fn in_sentence(&self, field: &Field) -> Html {
        let (text, placeholder) = self.text(field);
        let widest = if text.is_empty() { placeholder } else { text };
        html! {
            <span class="typed" data-text={widest}>
                {self.text_box(field, Some(field.label.clone()))}
                {hint(field)}
            </span>
        }
    }

    /// A field beside its label.
    pub fn row(&self, field: &Field) -> Html {
        let id = &field.id;
        let remarks = self.store.draft(&field.id).map(|draft| draft.remarks).unwrap_or_default();
        let (class, remark) = match self.mistake_in(field) {
            Some(cause) => ("mistake", cause),
            None => ("note", remarks),
        };
        let is_labelled = !matches!(field.control, Control::Dimensions(_));
        html! {
            <div class="field" key={id.clone()}>
                if is_labelled { <label for={id.clone()}>{&field.label}</label> }
                {self.control(field)}
                if !remark.is_empty() { <p {class}>{remark}</p> }
                {hint(field)}
            </div>
        }
    }

    fn control(&self, field: &Field) -> Html {
        let id = &field.id;
        let value = field.text.clone().unwrap_or_default();
        let set = {
            let key = field.id.clone();
            self.scope.callback(move |text: String| Message::set(&key, text))
        };
        match &field.control {
            Control::Line | Control::Lines => self.text_box(field, None),
            Control::Flag => {
                let checked = value == "true";
                let onchange = set.reform(move |_| (!checked).to_string());
                html! {
                    <input type="checkbox" id={id.to_owned()} {checked} {onchange}
                        aria-describedby={hint_id(field)} />
                }
            }
            Control::Choice(choices) => select(id, choices.clone(), &value, set),
            Control::Dimensions(buttons) => html! {
                <div class="dims" role="group" aria-label={field.label.clone()}>
                    {for buttons.iter().map(|button| dimension(button, &set))}
                </div>
            },
            Control::File => html! {
                <div class="file">
                    <input type="text" id={id.to_owned()} readonly=true {value} />
                    {icon("icon close", "Use random values").on_click(set.reform(|_| String::new()))}
                </div>
            },
        }
    }

    /// What a text field holds, and its placeholder.
    fn text(&self, field: &Field) -> (String, String) {
        match self.store.draft(&field.id).map(|draft| draft.text).or(field.text.clone()) {
            Some(text) => (text, field.placeholder.clone()),
            None => (String::new(), "too long to show".into()),
        }
    }

    fn text_box(&self, field: &Field, name: Option<String>) -> Html {
        /// A long list scrolls past this many lines, each of about this many characters.
        const MOST_LINES: usize = 8;
        const LINE: usize = 28;
        let (value, placeholder) = self.text(field);
        let key = field.id.clone();
        let oninput = self.scope.callback(move |event: InputEvent| Message::Type {
            field: key.clone(),
            text: browser::value(&event),
        });
        let invalid = self.mistake_in(field).map(|_| "true");
        let (hint, id) = (hint_id(field), field.id.clone());
        if matches!(field.control, Control::Lines) {
            let lines: usize = value.split('\n').map(|line| line.len() / LINE + 1).sum();
            html! {
                <textarea {id} rows={lines.min(MOST_LINES).to_string()} {value} {placeholder}
                    {oninput} spellcheck="false" aria-invalid={invalid} aria-describedby={hint} />
            }
        } else {
            html! {
                <input type="text" {id} {value} {placeholder} {oninput} size="1" autocomplete="off"
                    spellcheck="false" aria-label={name} aria-invalid={invalid}
                    aria-describedby={hint} />
            }
        }
    }
}

fn hint_id(field: &Field) -> String {
    format!("{}-hint", field.id)
}

/// The style sheet shows it while its field has the focus.
fn hint(field: &Field) -> Html {
    html! { <span class="hint" id={hint_id(field)}>{field.hint}</span> }
}

fn dimension(button: &DimButton, set: &Callback<String>) -> Html {
    let size = button.size.map_or("none".into(), count);
    let pressed = button.pressed.clone();
    html! {
        <button type="button" aria-pressed={button.is_chosen.to_string()}
            aria-label={format!("Dimension {} {size}", button.dim)}
            onclick={set.reform(move |_| pressed.clone())}>
            <small>{button.dim.to_string()}</small>{" "}{size}
        </button>
    }
}
