//! A button that copies text, and says whether it could.

use super::controls::button;
use crate::app::ui::browser;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub text: AttrValue,
}

/// The last press of the button.
struct Attempt {
    text: AttrValue,
    was_copied: bool,
}

#[function_component]
pub fn CopyButton(Props { label, text }: &Props) -> Html {
    let attempt = use_state(|| None::<Attempt>);
    let outcome = match attempt.as_ref().filter(|attempt| attempt.text == *text) {
        Some(Attempt { was_copied: true, .. }) => "Copied",
        Some(_) => "This browser does not allow copying here. Select the text instead.",
        None => "",
    };
    let text = text.clone();
    let copy = move |_| {
        let (attempt, text) = (attempt.clone(), text.clone());
        spawn_local(async move {
            let was_copied = browser::copy(&text).await;
            attempt.set(Some(Attempt { text, was_copied }));
        });
    };
    html! {
        <>
            {button(*label).on_click(copy.into())}
            <span class="note" aria-live="polite">{outcome}</span>
        </>
    }
}
