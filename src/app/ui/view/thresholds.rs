//! A planner's thresholds, to be changed beside the choice that they decided.

use super::controls::{button, mistake};
use crate::app::store::Message;
use crate::app::ui::{AppScope, browser};
use crate::core::thresholds::Threshold;
use crate::core::words::count;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
struct Props {
    threshold: Threshold,
    value: usize,
    /// Hears a new value, or empty text for PopLibs' own.
    on_set: Callback<String>,
}

pub fn thresholds(values: &[(Threshold, usize)], scope: &AppScope) -> Html {
    let field = |&(threshold, value): &(Threshold, usize)| {
        let on_set = scope.callback(move |text| Message::set(threshold.path(), text));
        html! { <ThresholdField key={threshold.name()} {threshold} {value} {on_set} /> }
    };
    html! {
        <fieldset class="thresholds">
            <legend>{"What if"}</legend>
            <>{for values.iter().map(field)}</>
        </fieldset>
    }
}

/// A new value can remove the choice that the field stands beside. So it is set only when Enter is
/// pressed or the field is left, and not at each keystroke.
#[function_component]
fn ThresholdField(&Props { threshold, value, ref on_set }: &Props) -> Html {
    let typed = use_state(|| None::<String>);
    let range = threshold.range();
    let is_allowed = move |text: &str| {
        text.is_empty() || text.trim().parse().is_ok_and(|it| threshold.range().contains(&it))
    };
    let oninput = {
        let typed = typed.setter();
        move |event: InputEvent| typed.set(Some(browser::value(&event)))
    };
    let onchange = {
        let (typed, on_set) = (typed.setter(), on_set.clone());
        move |event: Event| {
            let text = browser::value(&event);
            if is_allowed(&text) {
                typed.set(None);
                on_set.emit(text);
            }
        }
    };
    let is_wrong = typed.as_ref().is_some_and(|text| !is_allowed(text));
    let restore = button(format!("Back to {}", threshold.usual())).class("link");
    html! {
        <div>
            <label title={threshold.meaning()}>
                {threshold.label()}
                <input type="text" inputmode="numeric" {oninput} {onchange}
                    value={(*typed).clone().unwrap_or(value.to_string())}
                    aria-invalid={is_wrong.then_some("true")} />
            </label>
            if is_wrong {
                {mistake(&format!("Write a whole number from {} to {}.", range.start(), count(range.end())))}
            }
            if value != threshold.usual() { {restore.on_click(on_set.reform(|_| String::new()))} }
        </div>
    }
}
