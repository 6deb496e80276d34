//! Small services of the browser.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, BlobPropertyBag, Document, Event, FileList, HtmlAnchorElement, HtmlDialogElement,
    HtmlSelectElement, Url, Window,
};

pub const DARK: &str = "(prefers-color-scheme: dark)";
pub const REDUCED_MOTION: &str = "(prefers-reduced-motion: reduce)";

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

pub fn element<T: JsCast>(id: &str) -> Option<T> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

pub fn value_of(control: &JsValue) -> String {
    js_sys::Reflect::get(control, &"value".into())
        .ok()
        .and_then(|value| value.as_string())
        .unwrap_or_default()
}

/// The value of the input, select or text area that an event came from.
pub fn value(event: &Event) -> String {
    value_of(&event.target().into())
}

pub fn blob(contents: &JsValue, media_type: &str) -> Blob {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_buffer_source_sequence_and_options(&Array::of1(contents), &options)
        .unwrap_throw()
}

pub fn download_address(name: &str, address: &str) {
    let anchor: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    anchor.set_href(address);
    anchor.set_download(name);
    anchor.click();
}

pub fn download(name: &str, file: &Blob) {
    let address = Url::create_object_url_with_blob(file).unwrap_throw();
    download_address(name, &address);
    gloo_timers::callback::Timeout::new(60_000, move || drop(Url::revoke_object_url(&address)))
        .forget();
}

/// The page's address without its fragment.
pub fn address() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().to_owned()
}

/// What follows the `#` in the page's address, if anything does.
pub fn fragment() -> Option<String> {
    window().location().hash().ok()?.strip_prefix('#').map(str::to_owned)
}

pub fn files(list: Option<FileList>) -> Vec<(String, Blob)> {
    let each = list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)));
    each.map(|file| (file.name(), file.into())).collect()
}

/// The full address of one of the site's files.
pub fn site_file(path: &str) -> String {
    Url::new_with_base(path, &address()).unwrap_throw().href()
}

/// Copying may be forbidden. The link is shown as well, so that needs no message.
pub fn copy(text: &str) {
    let clipboard = window().navigator().clipboard();
    if !clipboard.is_undefined() {
        let promise = clipboard.write_text(text);
        wasm_bindgen_futures::spawn_local(async {
            drop(wasm_bindgen_futures::JsFuture::from(promise).await)
        });
    }
}

/// Sets the two things that markup cannot: a select's choice, and a dialog's being modal.
pub fn settle_controls() {
    let Ok(controls) = document().query_selector_all("select[data-value], dialog:not([open])")
    else {
        return;
    };
    for control in (0..controls.length()).filter_map(|index| controls.get(index)) {
        if let Some(select) = control.dyn_ref::<HtmlSelectElement>() {
            select
                .get_attribute("data-value")
                .filter(|value| *value != select.value())
                .inspect(|value| select.set_value(value));
        } else {
            control.unchecked_into::<HtmlDialogElement>().show_modal().ok();
        }
    }
}
