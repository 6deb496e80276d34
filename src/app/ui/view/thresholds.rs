//! A planner's thresholds, to be changed beside the choice that they decided.

use super::controls::button;
use crate::app::store::Message;
use crate::app::ui::{AppScope, browser};
use crate::core::thresholds::Threshold;
use json::Value;
use yew::prelude::*;

pub fn thresholds(values: &[(Threshold, usize)], scope: &AppScope) -> Html {
    let field = |&(threshold, value): &(Threshold, usize)| {
        let set = move |value| Message::Set { path: threshold.path(), value };
        // A value that is out of range is the document's mistake, and is named like any other.
        let onchange = scope.callback(move |event: Event| {
            set(json::from_str(&browser::value(&event)).unwrap_or_default())
        });
        let range = threshold.range();
        let restore = button(format!("Back to {}", threshold.usual())).class("link");
        html! {
            <div>
                <label title={threshold.meaning()}>
                    {threshold.label()}
                    <input type="number" value={value.to_string()} {onchange}
                        min={range.start().to_string()} max={range.end().to_string()} />
                </label>
                if value != threshold.usual() { {restore.sends(scope, set(Value::Null))} }
            </div>
        }
    };
    html! {
        <fieldset class="thresholds"><legend>{"What if"}</legend>{for values.iter().map(field)}</fieldset>
    }
}
