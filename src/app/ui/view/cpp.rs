//! Poplar C++: the plan's own, and the lines that a suggestion changes.

use super::controls::{button, paragraph};
use super::copy_button::CopyButton;
use crate::app::store::{Message, Store};
use crate::app::ui::AppScope;
use crate::core::scenario::Workload;
use crate::core::words::{clipped, plural};
use crate::present::export::{ChangedLine, Format, changed_lines, statements};
use yew::prelude::*;

/// A mapping can run to megabytes, which the page would be slow to lay out.
const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 400;

/// The code is that of the picture, so it can be copied only while that is of the scenario in hand.
pub fn listing(store: &Store, code: &str, scope: &AppScope) -> Html {
    const COPY: &str = "Copy C++";
    let copy = if store.mistake().is_some() {
        // An export of a scenario with a mistake is refused, with the reason.
        button(COPY).sends(scope, Message::Export(Format::Cpp.into()))
    } else if store.is_picture_current() {
        html! { <CopyButton label={COPY} text={code.to_owned()} /> }
    } else {
        button(COPY).disabled(true).on_click(Callback::noop())
    };
    // The comments and includes above the function would fill the drawer.
    let from_last_include = code.rfind("\n#include").map_or(code, |start| &code[start + 1..]);
    let function = from_last_include.lines().skip(1).skip_while(|line| line.is_empty());
    let lines = function.clone().take(MOST_LINES).map(|line| clipped(line, LONGEST_LINE) + "\n");
    html! {
        <section>
            <h2>{"Poplar C++"}</h2>
            <div class="actions">{copy}</div>
            <pre class="code" tabindex="0">{lines.collect::<String>()}</pre>
            {rest(function.count())}
        </section>
    }
}

fn rest(lines: usize) -> Html {
    let unshown = lines.saturating_sub(MOST_LINES);
    html! { if unshown > 0 { {paragraph("note", format!("And {}.", plural(unshown, "more line")))} } }
}

/// The two workloads are made only once their lines are asked for.
#[derive(PartialEq, Properties)]
pub struct ChangesProps {
    pub before_and_after: Callback<(), Option<[Workload; 2]>>,
}

#[function_component]
pub fn Changes(ChangesProps { before_and_after }: &ChangesProps) -> Html {
    // The lines that differ, and the whole of the suggested function.
    let lines = use_state(|| None::<(Vec<ChangedLine>, String)>);
    let toggle = {
        let (lines, before_and_after) = (lines.clone(), before_and_after.clone());
        move |_| {
            let workloads = lines.is_none().then(|| before_and_after.emit(())).flatten();
            lines.set(
                workloads
                    .map(|[before, after]| (changed_lines(&before, &after), statements(&after))),
            );
        }
    };
    let line = |ChangedLine { is_added, text }: &ChangedLine| {
        let text = clipped(text, LONGEST_LINE);
        if *is_added {
            html! { <ins>{"+ "}{text}</ins> }
        } else {
            html! { <del>{"− "}{text}</del> }
        }
    };
    html! {
        <div class="changes">
            {button("C++ changes").class("fold").expanded(lines.is_some()).on_click(toggle.into())}
            if let Some((lines, function)) = &*lines {
                <div class="actions">
                    <CopyButton label="Copy the whole function" text={function.clone()} />
                </div>
                <pre class="code">{for lines.iter().take(MOST_LINES).map(line)}</pre>
                {rest(lines.len())}
            }
        </div>
    }
}
