//! The page's markup, from the store.

mod advice;
mod alone;
mod bar;
mod clock;
mod code;
mod controls;
mod copy_button;
mod cpp;
mod dialogs;
mod drawer;
mod editor;
mod export_dialog;
mod export_menu;
mod figure;
mod gallery;
mod header;
mod lesson;
mod menu;
mod newcomer;
mod notices;
mod number_field;
mod operations;
mod reading;
mod section;
mod sweep;
mod table;
mod text;
mod thresholds;
mod tools;
mod view_options;
mod view_tabs;

use super::AppScope;
use super::canvas::Motion;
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
    let options = view_options::view_options(store, scope);
    html! {
        <div class={classes!("page", store.screen.tab.map(|_| "with-drawer"))}>
            {header::header(store, scope)}
            {bar::bar(store, scope)}
            <main aria-busy={store.is_busy().to_string()}>
                <div>{newcomer::welcome(store, scope)}</div>
                <div>{operations::way_back(store, scope)}</div>
                {notices::notices(store, scope)}
                {tools::tools(store, scope)}
                {figure::figure(store, motion, scope, options)}
                <div>{newcomer::terms(store)}</div>
            </main>
            {drawer::drawer(store, scope)}
            {dialogs::dialog(store, scope).unwrap_or_default()}
        </div>
    }
}
