//! The examples, each with a thumbnail, the user's recent work, and the lessons.

use crate::app::store::{Message, OperationKind, Recent, Store};
use crate::app::ui::AppScope;
use crate::core::scenario::examples::{self, Example};
use crate::present::lessons::{self, Lesson};
use wasm_bindgen::JsValue;
use yew::prelude::*;

pub fn gallery(store: &Store, scope: &AppScope) -> Html {
    let shelf = |(key, label): (&str, &'static str)| {
        let own = examples::ALL.iter().filter(|example| example.operation == key);
        group(label, "cards", own.map(|each| example(each, scope)).collect())
    };
    let kinds = [OperationKind::Reduce, OperationKind::ConvReduce, OperationKind::TopK];
    let recent = store.recent.iter().map(|work| recent(work, scope)).collect();
    html! {
        <div class="gallery">
            {for kinds.map(|kind| (kind.keys()[0], kind.label())).map(shelf)}
            {shelf((examples::LAYER, "Whole layers"))}
            {shelf((examples::MODEL, "Whole models"))}
            {recorder()}
            {shelf((examples::SEVERAL, "Several at once"))}
            if !store.recent.is_empty() { {group("Your recent work", "recent", recent)} }
        </div>
    }
}

fn group(title: &'static str, class: &'static str, items: Html) -> Html {
    html! { <div role="group" aria-label={title}><h3>{title}</h3><div {class}>{items}</div></div> }
}

fn example(example: &'static Example, scope: &AppScope) -> Html {
    let name = example.name;
    let style =
        format!("--light:url(thumbnails/{name}.webp);--dark:url(thumbnails/{name}-dark.webp)");
    html! {
        <button type="button" onclick={scope.callback(move |_| Message::Example(example))}>
            <span class="thumbnail" {style} />
            <b>{example.title}</b>{" "}<span>{example.lesson}</span>
        </button>
    }
}

fn recent(Recent { id, label, saved }: &Recent, scope: &AppScope) -> Html {
    let when = js_sys::Date::new(&(*saved).into()).to_locale_string("default", &JsValue::UNDEFINED);
    let reopen = Message::Reopen(id.clone());
    html! {
        <button type="button" onclick={scope.callback(move |_| reopen.clone())}>
            <b>{label}</b>{" "}<span>{String::from(when)}</span>
        </button>
    }
}

/// The lessons, to choose from.
pub fn lessons(scope: &AppScope) -> Html {
    let choice = |lesson: &Lesson| {
        let open = Message::SetAsideFor(Some(lesson.first));
        html! {
            <button type="button" onclick={scope.callback(move |_| open.clone())}>
                <b>{lesson.title}</b>{" "}<span>{lesson.about}</span>
            </button>
        }
    };
    html! {
        <>
            <div class="gallery lessons">{for lessons::ALL.iter().map(choice)}</div>
            <p class="note">{"Your work stays as it is. For reference, see "}{manual("the manual")}{"."}</p>
        </>
    }
}

/// Offers the Python file that records a model.
pub fn recorder() -> Html {
    const FILE: &str = "tilescope_recorder.py";
    html! {
        <p class="note">
            {"To bring your own PyTorch model, download "}<a href={FILE} download={FILE}>{FILE}</a>
            {", call its "}<code>{"record(model, inputs, \"model\")"}</code>
            {", and drop the two files that it writes on this page."}
        </p>
    }
}

pub fn manual(label: &'static str) -> Html {
    html! { <a href="manual/index.html" target="_blank" rel="noopener">{label}</a> }
}
