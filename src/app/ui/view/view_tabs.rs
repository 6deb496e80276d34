//! The choice of view, and the settings of the one that is shown.

use super::controls::{FieldOption, button, labelled, select};
use super::number_field::NumberField;
use crate::app::engine::SideTab;
use crate::app::store::{Message, Mode, OperationKind, Store};
use crate::app::ui::{AppScope, option};
use crate::core::index::BatchRow;
use crate::present::draw::{Panel, ViewKind, ViewOption};
use yew::prelude::*;

/// The views that the Charts tab stands for, with their labels.
const CHARTS: [(ViewKind, &str); 3] = [
    (ViewKind::Memory, "memory"),
    (ViewKind::Traffic, "traffic"),
    (ViewKind::Messages, "messages per tile"),
];

fn is_chart(view: ViewKind) -> bool {
    CHARTS.iter().any(|(chart, _)| *chart == view)
}

/// Charts, Sweep and a short program's table are opened from the More menu, and have a tab only
/// while they are shown.
pub fn tabs(store: &Store, scope: &AppScope) -> Html {
    let shown = store.screen.view.view;
    let mut tabs = store.view_tabs();
    tabs.retain(|&(kind, _)| !is_chart(kind));
    if is_chart(shown) {
        tabs.push((shown, "Charts"));
    } else if shown == ViewKind::Sweep {
        tabs.push((shown, "Sweep"));
    }
    let tab = |(kind, label): (ViewKind, &'static str)| {
        button(label)
            .pressed(kind == shown && !store.shows_table())
            .sends(scope, option(ViewOption::Kind(kind)))
    };
    html! {
        <nav class="tabs" aria-label="Views">
            if store.mode() == Mode::Workbench && (store.is_long_list() || store.shows_table()) {
                {button("Table").pressed(store.shows_table()).sends(scope, Message::ShowTable)}
            }
            <div role="group" aria-label="View">{for tabs.into_iter().map(tab)}</div>
            if store.mode() == Mode::Workbench { {details(store, scope)} }
        </nav>
    }
}

fn details(store: &Store, scope: &AppScope) -> Html {
    let is_open = store.screen.tab.is_some_and(|tab| tab != SideTab::Advice);
    let first = match store.screen.view.selection {
        Some(_) => SideTab::Selection,
        None => SideTab::Plan,
    };
    let toggle = Message::Tab((!is_open).then_some(first));
    button("Details").class("details").expanded(is_open).sends(scope, toggle)
}

/// The settings that say what the picture is of. Most views have none.
pub fn settings(store: &Store, scope: &AppScope) -> Html {
    let own = match store.screen.view.view {
        ViewKind::Network => batch_row(store, scope),
        view if is_chart(view) => Some(chart(store, scope)),
        _ => None,
    };
    html! {
        <div class="view-settings">
            <div>{own.filter(|_| store.mode() == Mode::Workbench)}</div>
            <div>{panels(store, scope)}</div>
        </div>
    }
}

/// Where a view has no room for all of its parts, each can be asked for alone.
fn panels(store: &Store, scope: &AppScope) -> Option<Html> {
    let scene = &store.picture.as_ref()?.frame.scene;
    let chosen = store.screen.view.panel.filter(|panel| scene.panels.contains(panel));
    let choice = |label, panel: Option<Panel>| {
        button(label).pressed(panel == chosen).sends(scope, option(ViewOption::Panel(panel)))
    };
    (scene.is_cramped || chosen.is_some()).then(|| {
        html! {
            <div class="segments" role="group" aria-label="Part of the picture">
                {choice("Overview", None)}
                {for scene.panels.iter().map(|&panel| choice(panel.label(), Some(panel)))}
            </div>
        }
    })
}

fn batch_row(store: &Store, scope: &AppScope) -> Option<Html> {
    let end = store.picture.as_ref()?.frame.batch;
    let value = store.screen.view.row.0;
    let on_number = scope.callback(|row| option(ViewOption::Row(BatchRow(row))));
    (end > 1)
        .then(|| html! { <NumberField id="row" label="Batch row" {value} {end} {on_number} /> })
}

fn chart(store: &Store, scope: &AppScope) -> Html {
    let is_conv = store.document().operation() == OperationKind::ConvReduce;
    let charts = CHARTS.iter().filter(|(chart, _)| is_conv || *chart != ViewKind::Messages);
    let choices = charts.map(|(chart, label)| FieldOption::new(chart, label)).collect();
    let choose = |name: String| option(ViewOption::Kind(name.parse().unwrap_or_default()));
    let chosen = store.screen.view.view.name();
    labelled("chart", "Show", select("chart", choices, chosen, scope.callback(choose)))
}
