//! A part of the sentence: a button that opens a few settings beneath it.

use crate::app::ui::browser;
use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, Node};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: &'static str,
    /// What the button says.
    pub summary: String,
    pub has_mistake: bool,
    pub children: Html,
}

#[function_component]
pub fn Popup(Props { name, summary, has_mistake, children }: &Props) -> Html {
    // While it is open, this is the style that says where. It is placed in the window rather than
    // in the sentence, so that it stays still while its settings reword the sentence.
    let place = use_state(|| None::<String>);
    let (holder, opener) = (use_node_ref(), use_node_ref());
    let close = {
        let place = place.setter();
        Callback::from(move |()| place.set(None))
    };
    let toggle = {
        let (place, opener) = (place.clone(), opener.clone());
        move |_| {
            let button = opener.cast::<HtmlElement>().filter(|_| place.is_none());
            let rect = button.map(|button| button.get_bounding_client_rect());
            place.set(rect.map(|it| format!("--left: {}px; --top: {}px", it.left(), it.bottom())));
        }
    };
    let on_key = {
        let (close, opener) = (close.clone(), opener.clone());
        place.is_some().then_some(move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                // This tells the page's own Escape to do nothing more.
                event.prevent_default();
                close.emit(());
                opener.cast::<HtmlElement>().map(|opener| opener.focus());
            }
        })
    };
    {
        let holder = holder.clone();
        use_effect_with(place.is_some(), move |&is_open| {
            let listeners = holder.cast().filter(|_| is_open).map(|it| begin(&it, &close));
            move || drop(listeners)
        });
    }
    html! {
        <div class="part" ref={holder} onkeydown={on_key}>
            <button type="button" id={opener_id(name)} ref={opener} class={classes!(has_mistake.then_some("wrong"))}
                aria-label={format!("{name}: {summary}")} title={summary.clone()}
                aria-expanded={place.is_some().to_string()} onclick={toggle}>
                <span>{summary}</span>
            </button>
            if let Some(style) = &*place {
                <div class="popup" role="group" aria-label={format!("{name} settings")}
                    style={style.clone()} tabindex="-1">
                    <div class="popup-fields">{children.clone()}</div>
                </div>
            }
        </div>
    }
}

fn opener_id(name: &str) -> String {
    format!("part-{}", name.replace(' ', "-"))
}

pub fn focus_opener(name: &str) {
    if let Some(opener) = browser::element::<HtmlElement>(&opener_id(name)) {
        opener.focus().ok();
    }
}

/// Puts the focus on the first setting, whose hint then shows. The listeners that are returned
/// close the settings when the pointer or the focus goes elsewhere.
fn begin(holder: &HtmlElement, close: &Callback<()>) -> [EventListener; 2] {
    browser::settle_controls();
    if let Ok(Some(first)) = holder.query_selector(".field :is(select, input, button)") {
        first.unchecked_into::<HtmlElement>().focus().ok();
    }
    ["pointerdown", "focusin"].map(|kind| {
        let (holder, close) = (holder.clone(), close.clone());
        EventListener::new(&browser::document(), kind, move |event| {
            let target = event.target().and_then(|target| target.dyn_into::<Node>().ok());
            if !holder.contains(target.as_ref()) {
                close.emit(());
            }
        })
    })
}
