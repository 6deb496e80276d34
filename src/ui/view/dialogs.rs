//! The examples, help, a shared link, and a pasted mapping.

use super::controls::{Choice, button, labelled, mistake, paragraph};
use super::{editor, gallery};
use crate::engine::{Edit, Expected};
use crate::import::PRINT_MAPPING_CPP;
use crate::problem::Problem;
use crate::scenario::Side;
use crate::store::form::StorageChoice;
use crate::store::{Dialog, Message, OperationKind, Store};
use crate::ui::files::Brought;
use crate::ui::keys::KEYS;
use crate::ui::{AppScope, Happening, browser};
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

pub fn dialog(store: &Store, scope: &AppScope) -> Option<Html> {
    let dialog = store.dialog.as_ref()?;
    let (title, contents) = match dialog {
        Dialog::Examples => ("Examples", gallery::gallery(store, scope)),
        Dialog::Help => ("Keys", help()),
        Dialog::Share { fragment, data_left_out } => {
            ("Link to this picture", share(browser::link(fragment), *data_left_out))
        }
        Dialog::Mapping { text, problem } => {
            ("Use a program's mapping", mapping(store, text, problem.as_ref(), scope))
        }
        Dialog::Question { incoming, question } => {
            ("How should this be read?", super::question::question(incoming, question, scope))
        }
        Dialog::Export => return None,
    };
    let class = classes!((*dialog == Dialog::Examples).then_some("wide"));
    // Closing it natively, rather than removing it, returns the focus to where it was.
    Some(html! {
        <dialog {class} aria-label={title} onclose={scope.callback(|_| Message::Dialog(None))}>
            <h2>{title}</h2>
            {contents}
            <form method="dialog"><button class="icon close" aria-label="Close" /></form>
        </dialog>
    })
}

fn help() -> Html {
    let about = "tilescope plans one operation on one IPU as PopLibs 3.4 does, and simulates that \
                 plan. Stages, placement and bytes are the plan's own; figures marked ≈ are \
                 estimates. Scroll or pinch to zoom the picture, drag to pan, and click to select. \
                 Drop or paste a scenario, an array, a table or a mapping anywhere. Nothing leaves \
                 your browser.";
    let row = |(keys, does): (&str, &str)| {
        html! { <tr><th scope="row"><kbd>{keys}</kbd></th><td>{does}</td></tr> }
    };
    html! { <><table class="keys">{for KEYS.map(row)}</table>{paragraph("note", about)}</> }
}

fn share(address: String, data_left_out: bool) -> Html {
    let holds = "The link holds the scenario and all that is on screen: the view, the step, the \
                 selection, and any comparison or sweep. Nothing is uploaded.";
    let left_out = "The data is too large for a link and was left out, which the link will say.";
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let value = address.clone();
    let copy = move |_| browser::copy(&address);
    html! {
        <>
            {paragraph("", holds)}
            if data_left_out { {paragraph("notice", left_out)} }
            <div class="actions">
                <input type="text" readonly=true aria-label="Link" {value} {onfocus} />
                {button("Copy").class("primary").on_click(copy.into())}
            </div>
        </>
    }
}

fn mapping(store: &Store, text: &str, problem: Option<&Problem>, scope: &AppScope) -> Html {
    let (orders, chosen) = editor::storage_choices(&StorageChoice::of(store.document()));
    let sides = ["input", "output"].map(|side| Choice::new(side, side)).into();
    let oninput = scope.callback(|event: InputEvent| {
        Message::Dialog(Some(Dialog::Mapping { text: browser::value(&event), problem: None }))
    });
    let could_be_values = text.trim_start().starts_with('[') && !text.contains(')');
    let why = "A mapping counts the elements of the tensor as your program sees it, but the plan \
               depends on how they lie in memory. Say how the input is stored.";
    html! {
        <>
            <label for="pasted-mapping">{"What getTileMapping returns, as JSON or in braces"}</label>
            <textarea id="pasted-mapping" rows="5" spellcheck="false" value={text.to_owned()}
                placeholder="[[[0,8],[16,24]],[],[[8,16]]]" {oninput} />
            <div>{problem.map(|problem| mistake(&problem.to_string()))}</div>
            {paragraph("", why)}
            <div class="actions">
                {free_choice("mapped-order", "Stored as", orders, &chosen)}
                if store.document().operation() == OperationKind::Reduce {
                    {free_choice("mapped-side", "It maps the", sides, "input")}
                }
                {button("Use mapping").class("primary").on_click(scope.callback(|_| chosen_mapping()))}
                if could_be_values {
                    {button("Use as data instead").on_click(scope.callback(|_| as_data()))}
                }
            </div>
            <h3>{"To print it from your program"}</h3>
            <pre tabindex="0">{PRINT_MAPPING_CPP}</pre>
        </>
    }
}

/// A drop-down that holds its own choice until the dialog is confirmed.
fn free_choice(id: &'static str, label: &str, choices: Vec<Choice>, first: &str) -> Html {
    let option = |Choice { value, label }| {
        html! { <option selected={value == first} value={value.clone()}>{label}</option> }
    };
    labelled(id, label, html! { <select {id}>{for choices.into_iter().map(option)}</select> })
}

/// Pairs of rising numbers, nested three deep, are a mapping or a tensor.
fn as_data() -> Happening {
    let field = browser::element::<Element>("pasted-mapping");
    let text = field.map(|field| browser::value_of(&field)).unwrap_or_default();
    Happening::Brought(vec![Brought { expected: Expected::Data, ..Brought::text(&text) }])
}

fn chosen_mapping() -> Message {
    let value = |id| browser::element::<Element>(id).map(|control| browser::value_of(&control));
    let text = value("pasted-mapping").unwrap_or_default();
    Message::Edit(match value("mapped-side").as_deref() {
        Some("output") => Edit::Map { side: Side::Output, text, order: None },
        _ => {
            let order = value("mapped-order").and_then(|order| order.parse().ok());
            Edit::Map { side: Side::Input, text, order }
        }
    })
}
