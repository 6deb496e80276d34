//! A file that can be read in more than one way, with each way a click away.

use crate::app::store::{Incoming, Message};
use crate::app::ui::AppScope;
use crate::core::words;
use crate::present::import::{Answer, Question};
use yew::prelude::*;

const DIGITS: usize = 6;

pub fn question(incoming: &Incoming, question: &Question, scope: &AppScope) -> Html {
    let name = incoming.name.as_deref().unwrap_or("The pasted text");
    let answer = |answer: &Answer| {
        let reading = answer.reading.clone();
        let open = Message::Open(vec![Incoming { reading, ..incoming.clone() }]);
        html! {
            <button type="button" onclick={scope.callback(move |_| open.clone())}>
                <b>{question.label(answer)}</b>{" "}
                <span class="note">{answer.shape.as_deref().map(words::shape)}</span>
                if !answer.corner.is_empty() { {corner(&answer.corner)} }
            </button>
        }
    };
    html! {
        <>
            <p>{format!("{name}: {}.", question.cause())}</p>
            if !question.lines.is_empty() { <pre tabindex="0">{question.lines.join("\n")}</pre> }
            <div class="answers">{for question.answers.iter().map(answer)}</div>
        </>
    }
}

fn corner(rows: &[Vec<f64>]) -> Html {
    let cell = |value: &f64| html! { <span>{words::value(*value, DIGITS)}</span> };
    let row = |row: &Vec<f64>| html! { <span>{for row.iter().map(cell)}</span> };
    html! { <span class="corner" aria-hidden="true">{for rows.iter().map(row)}</span> }
}
