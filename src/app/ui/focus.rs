//! Puts the keyboard's focus back when the element that had it is removed.

use super::browser;
use gloo_events::EventListener;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

/// Enough to reach back out of a menu to the button that opened it.
const REMEMBERED: usize = 64;

pub struct FocusKeeper {
    /// The elements that have had the focus, latest last.
    trail: Rc<RefCell<Vec<HtmlElement>>>,
    _listener: EventListener,
}

impl FocusKeeper {
    pub fn new() -> Self {
        let trail = Rc::<RefCell<Vec<HtmlElement>>>::default();
        let recorder = trail.clone();
        let listener = EventListener::new(&browser::document(), "focusin", move |event| {
            let mut trail = recorder.borrow_mut();
            trail.extend(event.target().and_then(|target| target.dyn_into().ok()));
            if trail.len() > REMEMBERED {
                trail.remove(0);
            }
        });
        Self { trail, _listener: listener }
    }

    pub fn settle(&self) {
        let was_removed = self.trail.borrow().last().is_some_and(|last| !last.is_connected());
        if !was_removed {
            return;
        }
        self.trail.borrow_mut().retain(|element| element.is_connected());
        // A field would take the keys that step the picture, so the focus does not return to one.
        let earlier =
            self.trail.borrow().last().filter(|last| last.tag_name() == "BUTTON").cloned();
        match earlier {
            Some(button) => drop(button.focus()),
            None => focus_picture(),
        }
    }
}

pub fn focus_picture() {
    if let Some(picture) = browser::element::<HtmlElement>("picture") {
        picture.focus().ok();
    }
}

/// Selects the field's text too, so that typing replaces it.
pub fn focus_field(id: &str) {
    if let Some(field) = browser::element::<HtmlInputElement>(id) {
        field.focus().ok();
        field.select();
    }
}
