//! What the window as a whole listens for: keys, drops, pastes and history.

use super::update::{Go, Msg};
use super::{App, Popup, browser};
use crate::engine::Format;
use crate::index::SeenIndex;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Element, Event, KeyboardEvent};
use yew::html::Scope;

pub const KEYS: [[&str; 2]; 14] = [
    ["Space", "Play or pause"],
    ["← →  or  , .", "Previous or next step"],
    ["Shift ← →", "Previous or next round"],
    ["[ ]", "Previous or next phase"],
    ["Home, End", "First or last step"],
    ["1 to 5", "Switch view"],
    ["+ − 0", "Zoom in, out, or to fit"],
    ["W A S D", "Pan"],
    ["J K", "Select the next or previous tile, or element"],
    ["I, O", "Select the first input, or output"],
    ["P", "While painting: give the selected element to the brush's tile"],
    ["Esc", "Close, or clear the selection"],
    ["Ctrl Z, Ctrl Y", "Undo, redo"],
    ["Ctrl O, Ctrl S", "Open, save"],
];

pub fn listen(link: &Scope<App>) -> Vec<EventListener> {
    let on =
        |target: &web_sys::EventTarget, name: &'static str, message: fn(&Event) -> Option<Msg>| {
            let link = link.clone();
            EventListener::new_with_options(
                target,
                name,
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    if let Some(message) = message(event) {
                        event.prevent_default();
                        link.send_message(message);
                    }
                },
            )
        };
    let window = browser::window();
    let mut listeners = vec![
        on(&window, "keydown", |event| event.dyn_ref().and_then(key)),
        on(&window, "dragover", |event| {
            (!within(event, "input, textarea") || has_files(event)).then_some(Msg::Nothing)
        }),
        on(&window, "drop", |event| {
            opened(event, &event.unchecked_ref::<DragEvent>().data_transfer()?)
        }),
        on(&window, "paste", |event| {
            opened(event, &event.unchecked_ref::<ClipboardEvent>().clipboard_data()?)
        }),
        on(&window, "popstate", |_| Some(Msg::Arrive)),
    ];
    let scheme = window.match_media(browser::DARK).ok().flatten();
    listeners.extend(scheme.map(|scheme| {
        on(&scheme, "change", |_| {
            Some(Msg::look(|look| look.dark = browser::prefers(browser::DARK)))
        })
    }));
    listeners
}

fn within(event: &Event, selector: &str) -> bool {
    event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok()?.closest(selector).ok()?)
        .is_some()
}

fn has_files(event: &Event) -> bool {
    event
        .unchecked_ref::<DragEvent>()
        .data_transfer()
        .is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
}

/// Text is preferred, as spreadsheets put a picture of it on the clipboard too. Fields take their own text.
fn opened(event: &Event, transfer: &DataTransfer) -> Option<Msg> {
    let files = browser::files(transfer.files());
    let text = transfer.get_data("text/plain").ok().filter(|text| !text.trim().is_empty());
    match text.filter(|_| files.iter().all(|(_, file)| file.type_().starts_with("image/"))) {
        Some(_) if within(event, "textarea, input[type=text]") => None,
        Some(text) => {
            Some(Msg::Open(vec![("pasted text".into(), browser::blob(&text.into(), "text/plain"))]))
        }
        None => (!files.is_empty()).then_some(Msg::Open(files)),
    }
}

fn key(event: &KeyboardEvent) -> Option<Msg> {
    let (key, shift) = (event.key().to_ascii_lowercase(), event.shift_key());
    if within(event, "dialog") || event.alt_key() {
        return None;
    }
    if event.ctrl_key() || event.meta_key() {
        return Some(match key.as_str() {
            "z" if !shift => Msg::Undo,
            "z" | "y" => Msg::Redo,
            "s" => Msg::Export(Format::Scenario),
            "o" => browser::element::<web_sys::HtmlElement>("open")
                .map(|input| input.click())
                .map(|()| Msg::Nothing)?,
            _ => return None,
        });
    }
    let is_typing = within(event, "textarea, select, input[type=text], input[type=number]");
    let is_native = key == " " && within(event, "button, input:not([type=range]), a")
        || key.len() > 1 && within(event, "input[type=range]");
    if key != "escape" && (is_typing || is_native) {
        return None;
    }
    Some(match key.as_str() {
        " " => Msg::TogglePlay,
        "arrowleft" if shift => Msg::Go(Go::Round(false)),
        "arrowright" if shift => Msg::Go(Go::Round(true)),
        "arrowleft" | "," => Msg::Go(Go::Step(false)),
        "arrowright" | "." => Msg::Go(Go::Step(true)),
        "[" | "]" => Msg::Go(Go::Phase(key == "]")),
        "home" => Msg::Go(Go::To(0)),
        "end" => Msg::Go(Go::To(usize::MAX)),
        "1" | "2" | "3" | "4" | "5" => Msg::Tab(usize::from(key.as_bytes()[0] - b'1')),
        "+" | "=" => Msg::Steer([0.0; 2], 1.6),
        "-" => Msg::Steer([0.0; 2], 1.0 / 1.6),
        "0" => Msg::look(|look| look.cameras = Default::default()),
        "w" => Msg::Steer([0.0, 0.25], 1.0),
        "s" => Msg::Steer([0.0, -0.25], 1.0),
        "a" => Msg::Steer([0.25, 0.0], 1.0),
        "d" => Msg::Steer([-0.25, 0.0], 1.0),
        "j" | "k" => Msg::SelectNext(key == "j"),
        "i" => {
            Msg::look(|look| look.selection = Some(crate::study::Selection::Input(SeenIndex(0))))
        }
        "o" => {
            Msg::look(|look| look.selection = Some(crate::study::Selection::Output(SeenIndex(0))))
        }
        "p" => Msg::PaintSelection,
        "?" => Msg::Popup(Some(Popup::Help)),
        "escape" => Msg::Escape,
        _ => return None,
    })
}
