//! The first example's picture, which the HTML holds so that it shows before any module arrives.

use super::browser;
use std::cell::OnceCell;
use web_sys::Element;
use yew::Html;

thread_local!(static PICTURE: OnceCell<Element> = const { OnceCell::new() });

/// Keeps the picture before the page replaces the HTML. `static/start.js` has already removed it if
/// the visit opens on other work.
pub fn take_from_html() {
    if let Some(picture) = browser::element::<Element>("first-picture") {
        PICTURE.with(|kept| kept.set(picture)).ok();
    }
}

/// `static/start.js` notes a press of the HTML's own Play button.
pub fn was_play_pressed() -> bool {
    PICTURE.with(|kept| kept.get().is_some_and(|picture| picture.has_attribute("data-playing")))
}

/// The picture, to stand in until the engine has drawn one.
pub fn stand_in() -> Option<Html> {
    PICTURE.with(|kept| Some(Html::VRef(kept.get()?.clone().into())))
}
