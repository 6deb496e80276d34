//! The bar under the header: the scenario, what its plan costs, and the way to improve it.

use super::controls::{button, jump_button};
use super::editor::editor;
use crate::app::engine::{Outline, SideTab};
use crate::app::store::{Message, Store};
use crate::app::ui::AppScope;
use crate::core::cost::Verdict;
use yew::prelude::*;

pub fn bar(store: &Store, scope: &AppScope) -> Html {
    // The cost of an earlier plan must not stand beside a scenario that has a mistake.
    let outline = store.outline().filter(|_| store.mistake().is_none());
    let is_advising = store.screen.tab == Some(SideTab::Advice);
    let advise = if is_advising { Message::Tab(None) } else { Message::Advise };
    let faster = button("Make it faster").class("faster").expanded(is_advising);
    html! {
        <section class="bar" aria-label="Scenario and cost">
            {editor(store, scope)}
            <div class="outcome">
                <p class="cost">{outline.map(|outline| cost(outline, scope))}</p>
                {faster.disabled(outline.is_none()).sends(scope, advise)}
            </div>
        </section>
    }
}

/// A plan that is short of memory leads to its worst tile.
fn cost(outline: &Outline, scope: &AppScope) -> Html {
    let verdict = match outline.verdict {
        Verdict::Fits => html! { <span class="fits">{&outline.memory.label}</span> },
        Verdict::Tight => jump_button(scope, "link tight", &outline.memory),
        Verdict::Over => jump_button(scope, "link over", &outline.memory),
    };
    html! {
        <>
            <span title={outline.headline.clone()}>{format!("≈{}", outline.cycles)}</span>
            <span title={outline.memory_detail.clone()}>{verdict}</span>
        </>
    }
}
