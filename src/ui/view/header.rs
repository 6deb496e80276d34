//! The top bar and its menus.

use super::{Link, button};
use crate::draw::ViewKind;
use crate::engine::Format;
use crate::scenario::examples;
use crate::ui::document::OPERATIONS;
use crate::ui::update::Msg;
use crate::ui::{App, Popup, browser};
use wasm_bindgen::JsValue;
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn header(app: &App, link: &Link) -> Html {
    let operation = app.document.as_ref().map(|document| document.operation());
    let operations = OPERATIONS.map(|[key, _, name]| {
        button(name).pressed(operation == Some(key)).sends(link, move || Msg::Operation(key))
    });
    let on_files = link.callback(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = browser::files(input.files());
        input.set_value("");
        Msg::Open(files)
    });
    html! {
        <header>
            <h1>{"tilescope"}</h1>
            <div class="tabs" role="group" aria-label="Kind of operation">{for operations}</div>
            {menu(app, link, "Examples", Popup::Examples, examples)}
            <span class="spacer" />
            <span class="wide-only">
                {button("").class("icon undo").named("Undo").disabled(app.undo.is_empty()).sends(link, || Msg::Undo)}
                {button("").class("icon redo").named("Redo").disabled(app.redo.is_empty()).sends(link, || Msg::Redo)}
            </span>
            <label class="button">{"Open file"}<input id="open" type="file" multiple=true onchange={on_files} /></label>
            {button("Share").sends(link, || Msg::Export(Format::Link))}
            {menu(app, link, "Export", Popup::Export, exports)}
            {button("Tour").sends(link, || Msg::Tour(Some(0)))}
            {button("?").named("Help").sends(link, || Msg::Popup(Some(Popup::Help)))}
        </header>
    }
}

fn menu(
    app: &App,
    link: &Link,
    name: &'static str,
    popup: Popup,
    items: fn(&App, &Link) -> Html,
) -> Html {
    let is_open = app.popup.as_ref() == Some(&popup);
    let class = classes!("menu", (popup == Popup::Examples).then_some("examples"));
    html! {
        <div class="menu-holder">
            {button(name).class("drops").expanded(is_open).sends(link, move || Msg::Popup((!is_open).then(|| popup.clone())))}
            if is_open {
                <div class="backdrop" onclick={link.callback(|_| Msg::Popup(None))} />
                <div {class}>{items(app, link)}</div>
            }
        </div>
    }
}

fn group(title: &'static str, items: Html) -> Html {
    html! { <div role="group" aria-label={title}><h2>{title}</h2>{items}</div> }
}

fn item(title: &str, remark: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {onclick}><b>{title}</b>{" "}<span>{remark}</span></button> }
}

fn examples(app: &App, link: &Link) -> Html {
    let groups = OPERATIONS.map(|[key, _, name]| {
        let own = examples::ALL.iter().filter(|example| example.operation == key);
        group(
            name,
            own.map(|example| {
                item(example.title, example.lesson, link.callback(move |_| Msg::Example(example)))
            })
            .collect(),
        )
    });
    let recent = app.recent.iter().map(|work| {
        let (id, when) = (
            work.id.clone(),
            js_sys::Date::new(&work.saved.into()).to_locale_string("default", &JsValue::UNDEFINED),
        );
        item(&work.label, &String::from(when), link.callback(move |_| Msg::Restore(id.clone())))
    });
    groups
        .into_iter()
        .chain((!app.recent.is_empty()).then(|| group("Your recent work", recent.collect())))
        .collect()
}

fn exports(app: &App, link: &Link) -> Html {
    let items = |items: &[(&'static str, Format)]| {
        items
            .iter()
            .map(|&(label, format)| button(label).sends(link, move || Msg::Export(format)))
            .collect()
    };
    let this_view = if app.pinned.is_some() && app.look.view != ViewKind::Sweep {
        "This comparison (SVG)"
    } else {
        "This view (SVG)"
    };
    let carries = app.document.as_ref().is_some_and(|document| {
        document.get("top_k.carry").as_str().is_some_and(|carry| carry != "nothing")
    });
    let results = [("Result (NumPy)", Format::Npy), ("Carried values (NumPy)", Format::Carried)];
    let pictures = [
        ("Plan diagram (SVG)", Format::Svg),
        (this_view, Format::View),
        ("This view (PNG)", Format::Png),
        ("Storyboard (SVG)", Format::Storyboard),
    ];
    let plans = [
        ("Plan (JSON)", Format::Json),
        ("Graph (DOT)", Format::Dot),
        ("Tiles (CSV)", Format::Csv),
        ("Trace (Perfetto)", Format::Trace),
        ("Poplar C++", Format::Cpp),
    ];
    let groups = [
        ("Pictures", &pictures[..]),
        ("The plan", &plans),
        ("Values", &results[..1 + usize::from(carries)]),
        ("Your work", &[("Save scenario, with its data", Format::Scenario)]),
    ];
    groups.into_iter().map(|(title, own)| group(title, items(own))).collect()
}
