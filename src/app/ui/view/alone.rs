//! The figure without the rest of the page: for a room, or within someone else's page.

use super::controls::{icon, mistake};
use super::{dialogs, figure, notices};
use crate::app::store::{Alert, Message, Store};
use crate::app::ui::canvas::Motion;
use crate::app::ui::{AppScope, browser};
use yew::prelude::*;

pub fn presented(store: &Store, motion: Option<Motion>, scope: &AppScope) -> Html {
    let tools = icon("icon close", "Stop presenting").sends(scope, Message::Present(false));
    html! {
        <div class="alone presented">
            {playable(store, motion, scope, tools)}
            {dialogs::dialog(store, scope).unwrap_or_default()}
        </div>
    }
}

pub fn embedded(store: &Store, motion: Option<Motion>, scope: &AppScope) -> Html {
    // The page would fall back on an example, which here would pass for the author's figure.
    if let Some(alert @ Alert::CouldNotOpenLink(_)) = &store.alert {
        return html! { <main class="damaged" aria-busy="false">{mistake(&alert.to_string())}</main> };
    }
    let whole_page = browser::fragment().map_or_else(browser::site, |link| browser::link(&link));
    let link = html! {
        <footer><a href={whole_page} target="_blank" rel="noopener">{"Open in tilescope"}</a></footer>
    };
    html! { <div class="alone embedded">{playable(store, motion, scope, Html::default())}{link}</div> }
}

/// The picture with its caption, and a clock whose row ends in `tools`.
pub fn playable(store: &Store, motion: Option<Motion>, scope: &AppScope, tools: Html) -> Html {
    html! {
        <main aria-busy={store.is_busy().to_string()}>
            {notices::warnings(store, scope)}
            {figure::figure(store, motion, scope, tools)}
        </main>
    }
}
