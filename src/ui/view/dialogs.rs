//! Help, a shared link, and a pasted mapping.

use super::{Link, button, labelled, mistake, paragraph};
use crate::engine::Edit;
use crate::import::PRINT_MAPPING_CPP;
use crate::scenario::Side;
use crate::ui::keys::KEYS;
use crate::ui::update::Msg;
use crate::ui::{App, Popup, browser};
use yew::prelude::*;

pub fn dialog(app: &App, link: &Link) -> Option<Html> {
    let (title, contents) = match app.popup.as_ref()? {
        Popup::Help => ("Keys", help()),
        Popup::Share { address, left_out } => {
            ("Link to this picture", share(address, left_out.as_deref(), link))
        }
        Popup::Mapping(text, cause) => {
            ("Use a program's mapping", mapping(app, text, cause.as_deref(), link))
        }
        Popup::Examples | Popup::Export => return None,
    };
    // Closing it natively, rather than removing it, returns the focus to where it was.
    Some(html! {
        <dialog aria-label={title} onclose={link.callback(|_| Msg::Popup(None))}>
            <h2>{title}</h2>
            {contents}
            <form method="dialog"><button class="icon" aria-label="Close">{"×"}</button></form>
        </dialog>
    })
}

fn help() -> Html {
    let about = "tilescope plans one operation on one IPU as PopLibs 3.4 does, and simulates that plan. Stages, placement and bytes are \
                 the plan's own; figures marked ≈ are estimates. Scroll over the picture to zoom, drag to pan, and click to select. \
                 Drop or paste a scenario, an .npy file, CSV or a mapping anywhere. Nothing leaves your browser.";
    html! {
        <>
            <table class="keys">{for KEYS.map(|[keys, does]| html! { <tr><th scope="row"><kbd>{keys}</kbd></th><td>{does}</td></tr> })}</table>
            {paragraph("note", about)}
        </>
    }
}

fn share(address: &str, left_out: Option<&str>, link: &Link) -> Html {
    let copied = address.to_owned();
    let copy = move || {
        browser::copy(&copied);
        Msg::Nothing
    };
    let onfocus =
        |event: FocusEvent| event.target_unchecked_into::<web_sys::HtmlInputElement>().select();
    html! {
        <>
            {paragraph("", "The link holds the scenario, the view, the step and the selection. Nothing is uploaded.")}
            {left_out.map(|text| paragraph("notice", text.to_owned()))}
            <div class="actions">
                <input type="text" readonly=true aria-label="Link" value={address.to_owned()} {onfocus} />
                {button("Copy").class("primary").sends(link, copy)}
            </div>
        </>
    }
}

fn mapping(app: &App, text: &str, cause: Option<&str>, link: &Link) -> Html {
    let Some(document) = &app.document else { return Html::default() };
    let (orders, chosen) = super::fields::storage_options(document);
    let choice = |id: &'static str, label, options: Vec<(String, String)>, chosen: &str| {
        let options = options
            .into_iter()
            .map(|(value, label)| html! { <option selected={value == chosen} value={value.clone()}>{label}</option> });
        labelled(id, label, html! { <select {id}>{for options}</select> })
    };
    let sides = ["input", "output"].map(|side| (side.to_owned(), side.to_owned())).into();
    let apply = || {
        let value = |id| {
            browser::element::<web_sys::Element>(id)
                .map(|control| browser::value_of(&control))
                .unwrap_or_default()
        };
        let side = if value("mapped-side") == "output" { Side::Output } else { Side::Input };
        Msg::Edit(Edit::Map {
            side,
            text: value("pasted-mapping"),
            order: value("mapped-order").parse().ok().filter(|_| side == Side::Input),
        })
    };
    let oninput = link.callback(|event: InputEvent| {
        Msg::Popup(Some(Popup::Mapping(browser::value(&event), None)))
    });
    html! {
        <>
            <label for="pasted-mapping">{"What getTileMapping returns, as JSON or in braces"}</label>
            <textarea id="pasted-mapping" rows="5" spellcheck="false" placeholder="[[[0,8],[16,24]],[],[[8,16]]]" value={text.to_owned()} {oninput} />
            {cause.map(mistake).unwrap_or_default()}
            {paragraph("", "A mapping counts the elements of the tensor as your program sees it, but the plan depends on how they lie in memory. Say how the input is stored.")}
            <div class="actions">
                {choice("mapped-order", "Stored as", orders, &chosen)}
                {(document.operation() == "reduce").then(|| choice("mapped-side", "It maps the", sides, "input"))}
                {button("Use mapping").class("primary").sends(link, apply)}
            </div>
            <h3>{"To print it from your program"}</h3>
            <pre tabindex="0">{PRINT_MAPPING_CPP}</pre>
        </>
    }
}
