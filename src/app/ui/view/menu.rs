//! A button that drops a menu.

use web_sys::HtmlElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: &'static str,
    /// The class that draws a sign on the button in place of its name.
    #[prop_or_default]
    pub icon: Option<&'static str>,
    /// Whether it stays open when one of its controls is used, as a menu of settings should.
    #[prop_or_default]
    pub stays_open: bool,
    pub children: Html,
}

#[function_component]
pub fn Menu(&Props { name, icon, stays_open, ref children }: &Props) -> Html {
    let is_open = use_state(|| false);
    let opener = use_node_ref();
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let close = {
        let (is_open, opener) = (is_open.clone(), opener.clone());
        Callback::from(move |()| {
            is_open.set(false);
            opener.cast::<HtmlElement>().map(|opener| opener.focus());
        })
    };
    let on_key = {
        let close = close.clone();
        is_open.then_some(move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                // This tells the page's own Escape not to clear the selection too.
                event.prevent_default();
                close.emit(());
            }
        })
    };
    let close = close.reform(drop::<MouseEvent>);
    html! {
        <div class="menu-holder" onkeydown={on_key}>
            <button type="button" ref={opener} class={icon.unwrap_or("plain")} onclick={toggle}
                aria-label={icon.and(Some(name))} title={icon.and(Some(name))}
                aria-expanded={is_open.to_string()}>
                if icon.is_none() { {name} }
            </button>
            if *is_open {
                <div class="backdrop" onclick={close.clone()} />
                <div class="menu" role="group" aria-label={format!("{name} menu")}
                    onclick={(!stays_open).then_some(close)}>
                    {children.clone()}
                </div>
            }
        </div>
    }
}

/// An entry of a menu, with a line that says what it does.
pub fn entry(name: &'static str, about: &'static str, onclick: Callback<MouseEvent>) -> Html {
    let id = format!("about-{}", name.replace(' ', "-"));
    html! {
        <div class="entry">
            <button type="button" aria-describedby={id.clone()} {onclick}>{name}</button>
            <small {id}>{about}</small>
        </div>
    }
}
