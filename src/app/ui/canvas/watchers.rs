//! Listens for what yew's own attributes cannot: a change of size, and a wheel that must not scroll.

use super::Event;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::Callback;

/// They listen until this is dropped.
pub struct Watchers {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _on_wheel: EventListener,
}

impl Watchers {
    pub fn new(stage: &Element, send: Callback<Event>) -> Self {
        let send_resize = send.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || send_resize.emit(Event::Resized));
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(stage);
        let options = EventListenerOptions::enable_prevent_default();
        let on_wheel = EventListener::new_with_options(stage, "wheel", options, move |event| {
            send.emit(Event::Wheel(event.clone().unchecked_into()));
        });
        Self { observer, _on_resize: on_resize, _on_wheel: on_wheel }
    }
}

impl Drop for Watchers {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
