//! The lines that explain the page's terms to someone who is new to them.

use super::controls::button;
use crate::app::store::{Message, Store};
use crate::app::ui::AppScope;
use crate::present::explain::Term;
use crate::present::lessons;
use yew::prelude::*;

/// The first example says what a tile is, and leads to the first lesson.
pub fn welcome(store: &Store, scope: &AppScope) -> Option<Html> {
    let open = Message::SetAsideFor(Some(lessons::ALL[0].first));
    store.is_first_example().then(|| {
        html! {
            <p class="welcome">
                {"A Graphcore IPU is a chip of many "}<b>{"tiles"}</b>
                {": small processors, each with its own memory. Press Play to watch four of them add, or "}
                {button("start the first lesson").class("link").sends(scope, open)}{"."}
            </p>
        }
    })
}

/// Any other work has a footnote for the terms that its pictures use.
pub fn terms(store: &Store) -> Option<Html> {
    let outline = store.outline().filter(|_| !store.is_first_example() && !store.shows_table())?;
    let term = |Term { name, meaning }: &Term| html! { <span><b>{name}</b>{": "}{meaning}</span> };
    Some(html! { <p class="terms">{for outline.terms.iter().map(term)}</p> })
}
