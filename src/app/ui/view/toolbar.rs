//! The choice of view, the tools for exploring, and the tabs of the side panel.

use super::controls::{Choice, button, icon, labelled, number, select};
use crate::app::engine::SideTab;
use crate::app::store::{Message, OperationKind, Store};
use crate::app::ui::{AppScope, option};
use crate::core::index::BatchRow;
use crate::core::ipu::Tile;
use crate::present::advise::Axis;
use crate::present::draw::{Colouring, ViewKind, ViewOption};
use yew::prelude::*;

/// The views that the Charts tab stands for, with their labels.
const CHARTS: [(ViewKind, &str); 5] = [
    (ViewKind::Charts, "all"),
    (ViewKind::Memory, "memory"),
    (ViewKind::Cycles, "cycles by stage"),
    (ViewKind::Traffic, "traffic"),
    (ViewKind::Messages, "messages per tile"),
];

fn is_chart(view: ViewKind) -> bool {
    CHARTS.iter().any(|(chart, _)| *chart == view)
}

pub fn toolbar(store: &Store, scope: &AppScope) -> Html {
    let shown = store.screen.view.view;
    let view_tab = |(kind, label): (ViewKind, &'static str)| {
        let is_shown = shown == kind || kind == ViewKind::Charts && is_chart(shown);
        button(label).pressed(is_shown).sends(scope, option(ViewOption::Kind(kind)))
    };
    let is_folded = store.screen.is_editor_folded;
    html! {
        <nav class="toolbar" aria-label="Views and panels">
            {icon("icon panel", "Editor").expanded(!is_folded).sends(scope, Message::FoldEditor(!is_folded))}
            <div class="segments" role="group" aria-label="View">
                {for store.view_tabs().into_iter().map(view_tab)}
            </div>
            {view_options(store, scope)}
            {tools(store, scope)}
            {side_tabs(store, scope)}
        </nav>
    }
}

fn tools(store: &Store, scope: &AppScope) -> Html {
    let brush = if store.brush.is_some() { None } else { Some(Tile::new(0)) };
    let is_sweeping = store.screen.view.view == ViewKind::Sweep;
    let sweep = match store.screen.sweep {
        _ if is_sweeping => Message::NthView(0),
        Some(setting) => Message::SweepOver(setting.reach),
        None => Message::Sweep(Axis::Tiles),
    };
    let paint = button("Paint").tip("Drag over a tensor to give its elements to a tile");
    let compare = button("Compare").tip("Keep this plan as A, and edit B beside it");
    let one_by_one = button("One by one").tip("Compare with a separate call for each reduction");
    html! {
        <div class="tools explore" role="group" aria-label="Explore">
            {paint.pressed(store.brush.is_some()).sends(scope, Message::Brush(brush))}
            {compare.pressed(store.work.pinned.is_some()).sends(scope, Message::ToggleComparison)}
            if store.document().has_reduce_many() {
                {one_by_one.sends(scope, Message::CompareOneByOne)}
            }
            {button("Sweep").tip("Vary one setting").pressed(is_sweeping).sends(scope, sweep)}
        </div>
    }
}

/// Pressing the open tab folds the panel away.
fn side_tabs(store: &Store, scope: &AppScope) -> Html {
    let mut tabs = vec![
        (SideTab::Selection, "Selection"),
        (SideTab::Result, "Result"),
        (SideTab::Plan, "Plan"),
        (SideTab::Tiles, "All tiles"),
        (SideTab::Advice, "Advice"),
        (SideTab::Code, "Code"),
    ];
    if store.screen.view.view == ViewKind::Sweep {
        tabs.insert(0, (SideTab::Sweep, "Points"));
    } else if store.work.pinned.is_some() {
        tabs.insert(0, (SideTab::Comparison, "A and B"));
    }
    let side_tab = |(tab, label): (SideTab, &'static str)| {
        let is_open = store.screen.tab == Some(tab);
        button(label).expanded(is_open).sends(scope, Message::Tab((!is_open).then_some(tab)))
    };
    html! {
        <div class="side-tabs" role="group" aria-label="Details">
            {for tabs.into_iter().map(side_tab)}
        </div>
    }
}

fn view_options(store: &Store, scope: &AppScope) -> Html {
    match store.screen.view.view {
        ViewKind::Chip => colouring(store, scope),
        ViewKind::Network => batch_row(store, scope),
        view if is_chart(view) => chart(store, scope),
        _ => Html::default(),
    }
}

fn colouring(store: &Store, scope: &AppScope) -> Html {
    let choice = |colouring: &Colouring| Choice::new(colouring, colouring.label());
    let choose = |name: String| option(ViewOption::Colouring(name.parse().unwrap_or_default()));
    let choices = Colouring::ALL.iter().map(choice).collect();
    let chosen = store.screen.view.colouring.name();
    labelled("colouring", "Colour by", select("colouring", choices, chosen, scope.callback(choose)))
}

fn batch_row(store: &Store, scope: &AppScope) -> Html {
    let batch = store.picture.as_ref().map_or(1, |picture| picture.frame.batch);
    if batch == 1 {
        return Html::default();
    }
    let choose = scope.callback(|row| option(ViewOption::Row(BatchRow(row))));
    number("row", "Batch row", Some(store.screen.view.row.0), batch, choose)
}

fn chart(store: &Store, scope: &AppScope) -> Html {
    let is_conv = store.document().operation() == OperationKind::ConvReduce;
    let charts = CHARTS.iter().filter(|(chart, _)| is_conv || *chart != ViewKind::Messages);
    let choices = charts.map(|(chart, label)| Choice::new(chart, label)).collect();
    let choose = |name: String| option(ViewOption::Kind(name.parse().unwrap_or_default()));
    let chosen = store.screen.view.view.name();
    labelled("chart", "Show", select("chart", choices, chosen, scope.callback(choose)))
}
