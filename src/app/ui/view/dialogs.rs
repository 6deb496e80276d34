//! The examples, help, a shared link, and a pasted mapping.

use super::controls::{FieldOption, button, labelled, mistake, paragraph};
use super::copy_button::CopyButton;
use super::{export_dialog, export_menu, gallery};
use crate::app::engine::{Edit, Expected};
use crate::app::store::form::StorageChoice;
use crate::app::store::{Dialog, Message, OperationKind, Store};
use crate::app::ui::files::Brought;
use crate::app::ui::keys::KEYS;
use crate::app::ui::{AppScope, Happening, browser};
use crate::core::problem::Problem;
use crate::core::scenario::Side;
use crate::present::export::iframe;
use crate::present::import::{PRINT_SCENARIO_CPP, is_whole_scenario};
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

pub fn dialog(store: &Store, scope: &AppScope) -> Option<Html> {
    let dialog = store.dialog.as_ref()?;
    let (title, contents) = match dialog {
        Dialog::Examples => ("Examples", gallery::gallery(store, scope)),
        Dialog::Figure => ("Export a figure", export_dialog::export_dialog(store, scope)),
        Dialog::Help => ("Keys", help()),
        Dialog::Lessons => ("Lessons", gallery::lessons(scope)),
        Dialog::Share { fragment, data_left_out } => {
            ("Link to this picture", share(store, fragment, *data_left_out))
        }
        Dialog::Mapping { text, problem } => {
            ("Paste from a program", mapping(store, text, problem.as_ref(), scope))
        }
        Dialog::Reading => super::reading::dialog(store, scope)?,
        Dialog::Formats => ("Other formats", export_menu::other_formats(store, scope)),
    };
    let class = classes!(matches!(dialog, Dialog::Examples | Dialog::Figure).then_some("wide"));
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
    let about = "tilescope plans reductions and sorts on IPUs as PopLibs 3.4 does, and simulates that \
                 plan. Stages, placement and bytes are exact, and numbers marked ≈ are estimates. Scroll or pinch to zoom the picture, drag to pan, and click to select. \
                 Drop or paste a scenario, an array, a table or a mapping anywhere. Nothing leaves \
                 your browser.";
    let row = |(keys, does): (&str, &str)| {
        html! { <tr><th scope="row"><kbd>{keys}</kbd></th><td>{does}</td></tr> }
    };
    html! {
        <>
            <table class="keys">{for KEYS.map(row)}</table>
            {paragraph("note", about)}
            <p>{gallery::manual("Read the manual")}</p>
        </>
    }
}

fn share(store: &Store, fragment: &str, data_left_out: bool) -> Html {
    let holds = "The link holds the scenario and all that is on screen: the view, the step, the \
                 selection, and any comparison or sweep. Nothing is uploaded.";
    let left_out = "The data is too large for a link and was left out, which the link will say.";
    let embeds = "This shows the figure alone, with its caption and buttons to play and step.";
    let description = store.outline().map(|outline| outline.description.as_str());
    let title = store.document().title().or(description).unwrap_or("tilescope");
    let markup = iframe(&browser::embedded_link(fragment), title);
    html! {
        <>
            {paragraph("", holds)}
            if data_left_out { {paragraph("notice", left_out)} }
            {to_copy("Link", browser::link(fragment), "Copy")}
            <h3>{"To embed it in a page"}</h3>
            {paragraph("", embeds)}
            {to_copy("Iframe", markup, "Copy iframe")}
        </>
    }
}

fn to_copy(name: &'static str, text: String, label: &'static str) -> Html {
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <div class="actions">
            <input type="text" readonly=true aria-label={name} value={text.clone()} {onfocus} />
            <CopyButton {label} {text} />
        </div>
    }
}

fn mapping(store: &Store, text: &str, problem: Option<&Problem>, scope: &AppScope) -> Html {
    let oninput = scope.callback(|event: InputEvent| pasted(browser::value(&event)));
    let how = "This prints a tensor's shape, type and order in memory as a whole scenario. It has \
               not been compiled against the SDK.";
    html! {
        <>
            <label for="pasted-mapping">
                {"What the code below prints, or what getTileMapping returns"}
            </label>
            <textarea id="pasted-mapping" rows="4" spellcheck="false" value={text.to_owned()} {oninput} />
            <div>{problem.map(|problem| mistake(&problem.to_string()))}</div>
            <div>if !text.trim().is_empty() { {mapping_questions(store, text, scope)} }</div>
            <h3>{"To print it from your program"}</h3>
            {paragraph("", how)}
            <div class="actions"><CopyButton label="Copy code" text={PRINT_SCENARIO_CPP} /></div>
            <pre tabindex="0">{PRINT_SCENARIO_CPP}</pre>
            <h3>{"To record a PyTorch model"}</h3>
            {gallery::recorder()}
        </>
    }
}

/// A whole scenario opens at once, as it leaves nothing to ask.
fn pasted(text: String) -> Happening {
    if is_whole_scenario(&text) {
        Happening::Brought(vec![Brought::text(&text)])
    } else {
        Happening::Message(Message::Dialog(Some(Dialog::Mapping { text, problem: None })))
    }
}

/// What a bare tile mapping leaves unsaid.
fn mapping_questions(store: &Store, text: &str, scope: &AppScope) -> Html {
    let storage = StorageChoice::of(store.document());
    let (orders, chosen) = (storage.choices(), storage.chosen());
    let use_mapping = scope.callback(move |_| chosen_mapping(&storage));
    let sides = ["input", "output"].map(|side| FieldOption::new(side, side)).into();
    let could_be_values = text.trim_start().starts_with('[') && !text.contains(')');
    let why = "A mapping counts the elements of the tensor as your program sees it, but the plan \
               depends on how they lie in memory. Say how the input is stored.";
    html! {
        <>
            {paragraph("", why)}
            <div class="actions">
                {free_choice("mapped-order", "Stored as", orders, &chosen)}
                if store.document().operation() == OperationKind::Reduce {
                    {free_choice("mapped-side", "It maps the", sides, "input")}
                }
                {button("Use mapping").class("primary").on_click(use_mapping)}
                if could_be_values {
                    {button("Use as data instead").on_click(scope.callback(|_| as_data()))}
                }
            </div>
        </>
    }
}

/// A drop-down that holds its own choice until the dialog is confirmed.
fn free_choice(id: &'static str, label: &str, choices: Vec<FieldOption>, first: &str) -> Html {
    let option = |FieldOption { value, label }| {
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

fn chosen_mapping(storage: &StorageChoice) -> Message {
    let value = |id| browser::element::<Element>(id).map(|control| browser::value_of(&control));
    let text = value("pasted-mapping").unwrap_or_default();
    Message::Edit(match value("mapped-side").as_deref() {
        Some("output") => Edit::Map { side: Side::Output, text, order: None },
        _ => {
            let order = value("mapped-order").and_then(|index| storage.order(&index));
            Edit::Map { side: Side::Input, text, order }
        }
    })
}
