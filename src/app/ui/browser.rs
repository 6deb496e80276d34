//! Small services of the browser.

use gloo_file::{Blob, ObjectUrl};
use gloo_timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Document, Element, Event, HtmlAnchorElement, HtmlDialogElement, HtmlSelectElement, Url, Window,
};

pub const DARK: &str = "(prefers-color-scheme: dark)";
pub const REDUCED_MOTION: &str = "(prefers-reduced-motion: reduce)";

/// The query that asks for the figure alone.
pub const EMBED: &str = "embed";
/// The query's key that names a lesson's stop.
pub const LESSON: &str = "lesson";

pub fn window() -> Window {
    web_sys::window().unwrap_throw()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

pub fn prefers(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

/// Milliseconds since the page opened.
pub fn now() -> f64 {
    window().performance().map_or(0.0, |clock| clock.now())
}

/// A name that no other tab or visit will make.
pub fn unique_name() -> String {
    const RANDOM_RANGE: f64 = 1e15;
    let random = (js_sys::Math::random() * RANDOM_RANGE) as u64;
    format!("{:x}-{random:x}", js_sys::Date::now() as u64)
}

pub fn element<T: JsCast>(id: &str) -> Option<T> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

/// Whether an event happened in an element that matches a selector.
pub fn is_within(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

/// The value of an input, select or text area.
pub fn value_of(control: &JsValue) -> String {
    let value = js_sys::Reflect::get(control, &"value".into());
    value.ok().and_then(|value| value.as_string()).unwrap_or_default()
}

/// The value of the control that an event came from.
pub fn value(event: &Event) -> String {
    value_of(&event.target().into())
}

pub fn download_address(name: &str, address: &str) {
    let anchor: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    anchor.set_href(address);
    anchor.set_download(name);
    anchor.click();
}

pub fn download(name: &str, media_type: &str, contents: &Blob) {
    /// The browser has long since begun to read the file by then.
    const RELEASE_MS: u32 = 60_000;
    let address = ObjectUrl::from(Blob::new_with_options(contents.clone(), Some(media_type)));
    download_address(name, &address);
    Timeout::new(RELEASE_MS, move || drop(address)).forget();
}

/// The page's address without its fragment.
fn address() -> String {
    let whole = window().location().href().unwrap_or_default();
    whole.split('#').next().unwrap_or_default().to_owned()
}

/// What follows the `#` in the page's address, if anything does.
pub fn fragment() -> Option<String> {
    window().location().hash().ok()?.strip_prefix('#').map(str::to_owned)
}

/// The address of the whole page, with no query or fragment.
pub fn site() -> String {
    address().split('?').next().unwrap_or_default().to_owned()
}

/// What the address's query gives a key. A bare key has an empty value.
pub fn query(key: &str) -> Option<String> {
    let query = window().location().search().ok()?;
    let mut pairs = query.split(['?', '&']).map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.find(|(each, _)| *each == key).map(|(_, value)| value.to_owned())
}

pub fn link(fragment: &str) -> String {
    format!("{}#{fragment}", site())
}

pub fn embedded_link(fragment: &str) -> String {
    format!("{}?{EMBED}#{fragment}", site())
}

/// Where the browser forbids this, the picture still fills the window.
pub fn fill_screen(fills: bool) {
    let document = document();
    if !fills && fills_screen() {
        document.exit_fullscreen();
    } else if let Some(root) = document.document_element()
        && fills
        && document.fullscreen_enabled()
    {
        root.request_fullscreen().ok();
    }
}

pub fn fills_screen() -> bool {
    document().fullscreen_element().is_some()
}

/// The full address of one of the site's files.
pub fn site_file(path: &str) -> String {
    Url::new_with_base(path, &address()).unwrap_throw().href()
}

/// The name that the present history entry holds.
pub fn entry() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

pub fn name_entry(name: &str, keeps_fragment: bool) {
    let address = (!keeps_fragment).then(address);
    if let Ok(history) = window().history() {
        history.replace_state_with_url(&name.into(), "", address.as_deref()).ok();
    }
}

/// Adds a history entry that differs from the present one only in its query, unless that is the
/// query already.
pub fn push_query(query: &str) {
    let location = window().location();
    if location.search().is_ok_and(|present| present != query)
        && let Ok(history) = window().history()
    {
        let state = history.state().unwrap_or_default();
        let address = format!("{}{query}{}", site(), location.hash().unwrap_or_default());
        history.push_state_with_url(&state, "", Some(&address)).ok();
    }
}

pub fn push_entry(name: &str) {
    if let Ok(history) = window().history() {
        history.push_state_with_url(&name.into(), "", Some(&address())).ok();
    }
}

/// Returns whether the text was copied. The browser may have no clipboard, or forbid its use.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

/// Sets the two things that markup cannot: a select's choice, and a dialog's being modal.
pub fn settle_controls() {
    let unsettled = "select[data-value], dialog:not([open])";
    let Ok(controls) = document().query_selector_all(unsettled) else { return };
    for control in (0..controls.length()).filter_map(|index| controls.get(index)) {
        if let Some(select) = control.dyn_ref::<HtmlSelectElement>() {
            let chosen = select.get_attribute("data-value").unwrap_or_default();
            if chosen != select.value() {
                select.set_value(&chosen);
            }
        } else {
            control.unchecked_into::<HtmlDialogElement>().show_modal().ok();
        }
    }
}
