//! The table of operations, which takes the place of the picture, and the way back to it.

mod grid;

use super::controls::button;
use super::text::text;
use crate::app::store::{Message, Store};
use crate::app::ui::{AppScope, Sender, browser};
use crate::core::index::StepNumber;
use crate::core::words::{count, plural};
use crate::present::explain::{OperationTable, Rearrangement};
use grid::Grid;
use std::rc::Rc;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// The finding, in the place of the picture's headline.
pub fn caption(store: &Store, table: &OperationTable, scope: &AppScope) -> Html {
    let note = store.document().workload.note.as_ref().filter(|_| table.is_long);
    let findings = table.other_findings(store.half_runs());
    html! {
        <>
            <h2 class="what">{table.headline(store.half_runs())}</h2>
            <p class="why">{text(&findings, scope)}</p>
            <p class="why">{table.assumptions()}if let Some(note) = note { {" "}{note} }</p>
        </>
    }
}

pub fn operations(store: &Store, table: &Rc<OperationTable>, scope: &AppScope) -> Html {
    let visited = (store.screen.view.step > StepNumber::START).then_some(store.document().chosen);
    let terms = table.terms(&table.columns(true)).into_iter();
    let term = |(name, meaning)| html! { <span><b>{name}</b>{": "}{meaning}</span> };
    html! {
        <div class="operations">
            {toolbar(store, table, scope)}
            <Grid table={table.clone()} runs={store.half_runs().clone()}
                arrangement={store.screen.arrangement.clone()} {visited}
                scope={Sender(scope.clone())} />
            <p class="note">{for terms.map(term)}</p>
        </div>
    }
}

fn toolbar(store: &Store, table: &OperationTable, scope: &AppScope) -> Html {
    let present = &store.screen.arrangement;
    let oninput = scope.callback(|event: InputEvent| {
        Message::Arrange(Rearrangement::Filter(browser::value(&event)))
    });
    let checkbox = |label: &'static str, checked: bool, change: fn(bool) -> Rearrangement| {
        let onchange = scope.callback(move |event: Event| {
            Message::Arrange(change(event.target_unchecked_into::<HtmlInputElement>().checked()))
        });
        html! { <label><input type="checkbox" {checked} {onchange} />{label}</label> }
    };
    let runs = store.half_runs();
    let has_overflows = runs.values().flatten().any(|run| run.overflows > 0);
    let wanted = table.with_values().count();
    let is_filling = runs.len() < wanted;
    html! {
        <div class="toolbar">
            <input type="text" aria-label="Filter" placeholder="Filter by name, kind or shape"
                value={present.filter.clone()} {oninput} />
            if table.can_fold() {
                {checkbox("Group similar operations", table.is_folded(present), Rearrangement::Folds)}
            }
            if has_overflows || present.only_overflows {
                {checkbox("Only overflows", present.only_overflows, Rearrangement::OnlyOverflows)}
            }
            <p class="tally">
                if is_filling {
                    {format!("Trying half: {} of {}", count(runs.len()), count(wanted))}
                } else {
                    {plural(table.rows.len(), "operation")}
                }
            </p>
            {button("Save as CSV").class("link").disabled(is_filling).sends(scope, Message::SaveTable)}
        </div>
    }
}

/// Stands above the picture of one operation of a long list.
pub fn way_back(store: &Store, scope: &AppScope) -> Option<Html> {
    let table = store.table().filter(|table| table.is_long && !store.shows_table())?;
    let chosen = store.document().chosen;
    let name = &table.rows.get(chosen.0)?.name;
    let run = store.half_runs().get(&chosen).and_then(|run| run.as_ref().ok());
    let back = button(format!("All {}", plural(table.rows.len(), "operation")));
    let use_half = button("Switch it to half").class("link");
    Some(html! {
        <div class="tool">
            {back.class("link way-back").tip("Back to the table (T)").sends(scope, Message::ShowTable)}
            <b>{name}</b>
            if let Some(&run) = run {
                <p>{OperationTable::about_run(run)}</p>
                if store.chosen_part_in_float().is_some() { {use_half.sends(scope, Message::UseHalf)} }
            }
        </div>
    })
}
