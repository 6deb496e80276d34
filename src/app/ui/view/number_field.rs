//! A labelled field for a whole number, which keeps what is typed in it while the page is redrawn.

use crate::app::ui::browser;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub id: &'static str,
    pub label: &'static str,
    pub value: Option<usize>,
    /// A number that is not below this is taken as the last one that is.
    #[prop_or_default]
    pub end: Option<usize>,
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
    /// Hears each keystroke that leaves a number.
    #[prop_or_default]
    pub on_number: Callback<usize>,
    /// Hears the number when Enter is pressed or the field is left, or `None` if it is empty.
    #[prop_or_default]
    pub on_finish: Callback<Option<usize>>,
}

#[function_component]
pub fn NumberField(props: &Props) -> Html {
    let typed = use_state(|| None::<String>);
    let most = props.end.map(|end| end.saturating_sub(1));
    let read = move |text: &str| Some(text.parse::<usize>().ok()?.min(most.unwrap_or(usize::MAX)));
    let oninput = {
        let (typed, on_number) = (typed.clone(), props.on_number.clone());
        move |event: InputEvent| {
            let text = browser::value(&event);
            let number = read(&text);
            typed.set(Some(text));
            if let Some(number) = number {
                on_number.emit(number);
            }
        }
    };
    let onchange = props.on_finish.reform(move |event: Event| read(&browser::value(&event)));
    let value = (*typed).clone().or(props.value.map(|value| value.to_string())).unwrap_or_default();
    let onblur = move |_| typed.set(None);
    html! {
        <span class="labelled">
            <label for={props.id}>{props.label}</label>
            <input id={props.id} type="number" min="0" max={most.map(|most| most.to_string())}
                placeholder={props.placeholder.clone()} {value} {oninput} {onchange} {onblur} />
        </span>
    }
}
