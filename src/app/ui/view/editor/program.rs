//! Several calls, as a short program with a line for each operation.

use crate::app::store::form::{self, CallLine};
use crate::app::store::{Document, Message, Store};
use crate::app::ui::AppScope;
use crate::core::index::OperationIndex;
use itertools::Itertools;
use web_sys::Element;
use yew::prelude::*;

/// The height of each line, in pixels.
const LINE_HEIGHT: usize = 32;
/// There may be thousands of lines, so only this many on each side of the top one are drawn.
const NEARBY: usize = 16;

/// `chosen_line` is the chosen operation, as phrases that can be edited.
pub fn program(store: &Store, scope: &AppScope, chosen_line: Html) -> Html {
    let document = store.work.edition.document.clone();
    let (count, chosen) = (document.workload.operation_count(), document.chosen.0);
    // A long list is gone through in the table of operations.
    if document.workload.is_long_list() {
        let style = format!("--line-height: {LINE_HEIGHT}px");
        let line = line(&document, document.chosen, scope, Some(&chosen_line));
        return html! { <div class="program one-line" {style}><ol aria-label="Calls">{line}</ol></div> };
    }
    let scope = scope.clone();
    let draw = Callback::from(move |index| {
        line(&document, OperationIndex(index), &scope, (index == chosen).then_some(&chosen_line))
    });
    html! { <Lines {count} {chosen} {draw} /> }
}

fn line(
    document: &Document,
    index: OperationIndex,
    scope: &AppScope,
    phrases: Option<&Html>,
) -> Html {
    let workload = &document.workload;
    let CallLine { verb, input, manner } = form::line(workload, index);
    let call = workload.call_of(index);
    let is_first_member = workload.position(index).member == 0;
    let class = classes!(
        phrases.map(|_| "chosen"),
        call.is_many().then_some("member"),
        is_first_member.then_some("first"),
    );
    let name = format!("{} {verb} {input} {manner}", index + 1);
    html! {
        <li key={index.0} {class} style={format!("top: {}px", index.0 * LINE_HEIGHT)}>
            <button type="button" class="choose" aria-label={name.trim_end().to_owned()}
                aria-pressed={phrases.is_some().to_string()} title={workload.operation_label(index)}
                onclick={scope.callback(move |_| Message::Choose(index))}>
                <span class="number">{(index + 1).to_string()}</span>
                if phrases.is_none() {
                    <>{" "}<span>{verb}</span>{" "}<b>{input}</b>{" "}<span>{manner}</span></>
                }
            </button>
            if let Some(phrases) = phrases { {phrases.clone()} }
            if call.is_many() && is_first_member { <small>{call.label()}</small> }
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    count: usize,
    chosen: usize,
    draw: Callback<usize, Html>,
}

#[function_component]
fn Lines(&Props { count, chosen, ref draw }: &Props) -> Html {
    let scroller = use_node_ref();
    let top_line = use_state_eq(|| 0);
    let onscroll = {
        let top_line = top_line.setter();
        move |event: Event| {
            let scrolled = event.target_unchecked_into::<Element>().scroll_top();
            top_line.set(scrolled.max(0) as usize / LINE_HEIGHT);
        }
    };
    {
        let scroller = scroller.clone();
        use_effect_with(chosen, move |&chosen| {
            if let Some(scroller) = scroller.cast::<Element>() {
                let top = (chosen * LINE_HEIGHT) as i32;
                let least = top + LINE_HEIGHT as i32 - scroller.client_height();
                scroller.set_scroll_top(scroller.scroll_top().max(least).min(top));
            }
        });
    }
    let nearby = top_line.saturating_sub(NEARBY)..count.min(*top_line + NEARBY);
    // The chosen line is always drawn, as one of its fields may have the cursor.
    let drawn = nearby.chain([chosen]).sorted().dedup();
    let style = format!("--line-height: {LINE_HEIGHT}px");
    html! {
        <div class="program" ref={scroller} {style} {onscroll}>
            <ol aria-label="Calls" style={format!("height: {}px", count * LINE_HEIGHT)}>
                {for drawn.map(|index| draw.emit(index))}
            </ol>
        </div>
    }
}
