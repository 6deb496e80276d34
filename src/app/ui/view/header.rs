//! The top row: the ways in and out, and the tools that are not needed at first.

use super::controls::button;
use super::export_menu::export_menu;
use super::menu::{Menu, entry};
use crate::app::store::{Dialog, Message, Store};
use crate::app::ui::files::Brought;
use crate::app::ui::{AppScope, Happening, option};
use crate::core::ipu::Tile;
use crate::present::advise::Axis;
use crate::present::draw::{ViewKind, ViewOption};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn header(store: &Store, scope: &AppScope) -> Html {
    let plain = |label| button(label).class("plain");
    let show = |dialog| Message::Dialog(Some(dialog));
    html! {
        <header>
            <h1>{"tilescope"}</h1>
            <div class="tools">
                {plain("Examples").sends(scope, show(Dialog::Examples))}
                {plain("Lessons").sends(scope, show(Dialog::Lessons))}
                {open_file(scope)}
            </div>
            <p class="title">{store.document().title()}</p>
            <div class="tools last">
                {plain("Undo").disabled(!store.can_undo()).sends(scope, Message::Undo)}
                if store.can_redo() { {plain("Redo").sends(scope, Message::Redo)} }
                {plain("Share").sends(scope, Message::Share)}
                {export_menu(store, scope)}
                {more_menu(store, scope)}
            </div>
        </header>
    }
}

fn open_file(scope: &AppScope) -> Html {
    let onchange = scope.callback(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = Brought::files(input.files());
        // Otherwise choosing the same file again would do nothing.
        input.set_value("");
        Happening::Brought(files)
    });
    html! {
        <label class="button plain">
            {"Open file"}<input id="open" type="file" multiple=true {onchange} />
        </label>
    }
}

fn more_menu(store: &Store, scope: &AppScope) -> Html {
    let entry = |name, about, message: Message| {
        entry(name, about, scope.callback(move |_| message.clone()))
    };
    let compare = match store.work.pinned {
        Some(_) => "Stop comparing, and keep B",
        None => "Keep this plan as A, and edit B beside it",
    };
    let sweep = match store.screen.sweep {
        Some(setting) => Message::SweepOver(setting.reach),
        None => Message::Sweep(Axis::Tiles),
    };
    let paint = Message::Brush(store.brush.or(Some(Tile::new(0))));
    let charts = option(ViewOption::Kind(ViewKind::Memory));
    html! {
        <Menu name="More">
            {entry("Compare", compare, Message::ToggleComparison)}
            if store.document().has_reduce_many() {
                {entry("One by one", "Compare with a call for each reduction", Message::CompareOneByOne)}
            }
            {entry("Sweep", "Vary one setting, and plot the cost", sweep)}
            if !ViewKind::has_chip_tab(&store.document().workload) {
                {entry("Chip", "Which tile holds which element", option(ViewOption::Kind(ViewKind::Chip)))}
            }
            if store.table().is_some_and(|table| !table.is_long) {
                {entry("Table", "Each operation's cycles, and its error in half", Message::ShowTable)}
            }
            {entry("Paint", "Assign elements to tiles by hand", paint)}
            {entry("Charts", "Memory and traffic", charts)}
            {entry("Present", "Give the picture the whole screen", Message::Present(true))}
            {entry("Help", "Keyboard shortcuts and the manual", Message::Dialog(Some(Dialog::Help)))}
        </Menu>
    }
}
