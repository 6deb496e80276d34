//! The small controls that every part of the page uses.

pub use crate::app::store::form::FieldOption;

use crate::app::store::Message;
use crate::app::ui::{AppScope, browser};
use crate::present::draw::Pick;
use crate::present::explain::{Jump, JumpLink};
use yew::prelude::*;

/// A button that is still to be given its last details.
#[derive(Default)]
pub struct Button {
    label: AttrValue,
    class: &'static str,
    name: Option<AttrValue>,
    tip: Option<AttrValue>,
    pressed: Option<bool>,
    expanded: Option<bool>,
    disabled: bool,
}

pub fn button(label: impl Into<AttrValue>) -> Button {
    Button { label: label.into(), ..Button::default() }
}

/// A button that shows only a sign, which its class draws.
pub fn icon(class: &'static str, name: &'static str) -> Button {
    Button { class, ..Button::default() }.named(name)
}

impl Button {
    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    /// For one whose label does not say what it does.
    pub fn named(self, name: impl Into<AttrValue>) -> Self {
        let name = Some(name.into());
        Self { tip: name.clone(), name, ..self }
    }

    pub fn tip(self, tip: impl Into<AttrValue>) -> Self {
        Self { tip: Some(tip.into()), ..self }
    }

    pub fn pressed(self, pressed: bool) -> Self {
        Self { pressed: Some(pressed), ..self }
    }

    pub fn expanded(self, expanded: bool) -> Self {
        Self { expanded: Some(expanded), ..self }
    }

    pub fn disabled(self, disabled: bool) -> Self {
        Self { disabled, ..self }
    }

    pub fn sends(self, scope: &AppScope, message: Message) -> Html {
        self.on_click(scope.callback(move |_| message.clone()))
    }

    pub fn jumps(self, scope: &AppScope, jump: Jump) -> Html {
        self.sends(scope, Message::Pick(Pick::Jump(jump)))
    }

    pub fn on_click(self, onclick: Callback<MouseEvent>) -> Html {
        html! {
            <button type="button" class={self.class} aria-label={self.name} title={self.tip}
                aria-pressed={self.pressed.map(|pressed| pressed.to_string())}
                aria-expanded={self.expanded.map(|expanded| expanded.to_string())}
                disabled={self.disabled} {onclick}>
                {self.label}
            </button>
        }
    }
}

pub fn jump_button(scope: &AppScope, class: &'static str, link: &JumpLink) -> Html {
    button(link.label.clone()).class(class).jumps(scope, link.jump)
}

pub fn select(
    id: &str,
    choices: Vec<FieldOption>,
    chosen: &str,
    on_choice: Callback<String>,
) -> Html {
    let option = |FieldOption { value, label }| html! { <option {value}>{label}</option> };
    let onchange = on_choice.reform(|event: Event| browser::value(&event));
    html! {
        <select id={id.to_owned()} data-value={chosen.to_owned()} {onchange}>
            {for choices.into_iter().map(option)}
        </select>
    }
}

pub fn labelled(id: &str, label: &str, control: Html) -> Html {
    html! { <span class="labelled"><label for={id.to_owned()}>{label}</label>{control}</span> }
}

pub fn paragraph(class: &'static str, text: impl Into<AttrValue>) -> Html {
    html! { <p {class}>{text.into()}</p> }
}

pub fn mistake(text: &str) -> Html {
    html! { <p class="mistake" role="alert">{text}</p> }
}

pub fn progress(label: &'static str, fraction: Option<f32>, cancel: Html) -> Html {
    html! {
        <div class="progress">
            <span>{label}</span>
            <progress aria-label={label} value={fraction.map(|fraction| fraction.to_string())} />
            {cancel}
        </div>
    }
}
