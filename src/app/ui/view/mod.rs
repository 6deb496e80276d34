//! The page's markup, from the store.

mod advice;
mod alone;
mod calls;
mod code;
mod controls;
mod dialogs;
mod editor;
mod export_dialog;
mod figure;
mod gallery;
mod header;
mod lesson;
mod notices;
mod reading;
mod section;
mod side;
mod sweep;
mod table;
mod thresholds;
mod toolbar;
mod transport;

use super::AppScope;
use super::canvas::Motion;
use crate::app::engine::SideTab;
use crate::app::store::{Mode, Store};
use yew::prelude::*;

pub fn page(store: &Store, motion: Option<Motion>, scope: &AppScope) -> Html {
    match store.mode() {
        Mode::Workbench => workbench(store, motion, scope),
        Mode::Presenting => alone::presented(store, motion, scope),
        Mode::Lesson => lesson::lesson(store, motion, scope),
        Mode::Embedded => alone::embedded(store, motion, scope),
    }
}

/// The parts come in the order in which Tab should reach them.
fn workbench(store: &Store, motion: Option<Motion>, scope: &AppScope) -> Html {
    let class = classes!(
        "page",
        store.screen.is_editor_folded.then_some("editor-folded"),
        store.screen.tab.is_none().then_some("side-folded"),
        (store.screen.tab == Some(SideTab::Code)).then_some("side-wide"),
    );
    html! {
        <div {class}>
            {header::header(store, scope)}
            {editor::editor(store, scope)}
            {toolbar::toolbar(store, scope)}
            <main aria-busy={store.is_busy().to_string()}>
                {notices::notices(store, scope)}
                {figure::figure(store, motion, scope)}
                {transport::transport(store, scope)}
            </main>
            {side::side(store, scope)}
            {dialogs::dialog(store, scope).unwrap_or_default()}
        </div>
    }
}
