//! The top bar: what is being shown, and the ways in and out.

use super::controls::{button, icon, jump_button};
use crate::app::store::{Dialog, Message, Picture, Proof, Store};
use crate::app::ui::files::Brought;
use crate::app::ui::{AppScope, Happening};
use crate::core::cost::Verdict;
use crate::present::draw::ViewKind;
use crate::present::export::{Export, Format};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn header(store: &Store, scope: &AppScope) -> Html {
    let on_files = scope.callback(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = Brought::files(input.files());
        // Otherwise choosing the same file again would do nothing.
        input.set_value("");
        Happening::Brought(files)
    });
    let show = |dialog| Message::Dialog(Some(dialog));
    html! {
        <header>
            <h1>{"tilescope"}</h1>
            <div class="tools">
                {button("Examples").sends(scope, show(Dialog::Examples))}
                <label class="button">
                    {"Open file"}<input id="open" type="file" multiple=true onchange={on_files} />
                </label>
            </div>
            <div class="summary">
                {store.picture.as_ref().map(|picture| summary(picture, store.proof(), scope))}
            </div>
            <div class="tools">
                {icon("icon undo", "Undo").disabled(!store.can_undo()).sends(scope, Message::Undo)}
                {icon("icon redo", "Redo").disabled(!store.can_redo()).sends(scope, Message::Redo)}
                {button("Share").sends(scope, Message::Share)}
                {export_menu(store, scope)}
                {button("Lessons").sends(scope, show(Dialog::Lessons))}
                {button("?").class("icon").named("Help").sends(scope, show(Dialog::Help))}
            </div>
        </header>
    }
}

fn summary(picture: &Picture, proof: &Proof, scope: &AppScope) -> Html {
    let outline = &picture.outline;
    let verdict = match outline.verdict {
        Verdict::Fits => "link verdict fits",
        Verdict::Tight => "link verdict tight",
        Verdict::Over => "link verdict over",
    };
    let title = picture.edition.document.title().map(|title| html! { <b>{title}{" · "}</b> });
    let proved = "Checked on symbols: each input reaches its own output exactly once, and no tile \
                  reads what it does not hold.";
    html! {
        <>
            <p class="description" title={outline.description.clone()}>
                {title}{&outline.description}
            </p>
            <p class="figures">
                <span class="headline">{&outline.headline}</span>
                <span class="memory" title={outline.memory_detail.clone()}>
                    {jump_button(scope, verdict, &outline.memory)}
                </span>
                if *proof == Proof::Proved {
                    <span class="proved" title={proved}>{"Dataflow proved"}</span>
                }
            </p>
        </>
    }
}

fn export_menu(store: &Store, scope: &AppScope) -> Html {
    let is_open = store.dialog == Some(Dialog::Export);
    let toggle = Message::Dialog((!is_open).then_some(Dialog::Export));
    html! {
        <div class="menu-holder">
            {button("Export").class("drops").expanded(is_open).sends(scope, toggle)}
            if is_open {
                <div class="backdrop" onclick={scope.callback(|_| Message::Dialog(None))} />
                <div class="menu">{exports(store, scope)}</div>
            }
        </div>
    }
}

fn exports(store: &Store, scope: &AppScope) -> Html {
    let group = |title: &'static str, items: &[(&'static str, Format)]| {
        let item = |&(label, format): &(&'static str, Format)| {
            button(label).sends(scope, Message::Export(format.into()))
        };
        html! { <div role="group" aria-label={title}><h2>{title}</h2>{for items.iter().map(item)}</div> }
    };
    let is_comparing = store.work.pinned.is_some() && store.screen.view.view != ViewKind::Sweep;
    let view = &store.screen.view;
    let svg =
        |label: &'static str, view| button(label).sends(scope, Message::Export(Export::svg(view)));
    let plans = [
        ("Plan (JSON)", Format::Json),
        ("Graph (DOT)", Format::Dot),
        ("Tiles (CSV)", Format::Csv),
        ("Trace (Perfetto)", Format::Trace),
        ("Poplar C++", Format::Cpp),
    ];
    let mut results = vec![("Result (NumPy)", Format::Npy)];
    if store.document().get("top_k.carry").as_str().is_some_and(|carry| carry != "nothing") {
        results.push(("Carried values (NumPy)", Format::Carried));
    }
    html! {
        <>
            <div role="group" aria-label="For a paper or a slide">
                <h2>{"For a paper or a slide"}</h2>
                {button("Figure (SVG, PDF, PNG)…").sends(scope, Message::OpenFigure { is_animation: false })}
                {button("Animation (GIF)…").sends(scope, Message::OpenFigure { is_animation: true })}
            </div>
            <div role="group" aria-label="Pictures">
                <h2>{"Pictures"}</h2>
                {svg("Plan diagram (SVG)", view.of_whole_plan(ViewKind::Dataflow))}
                {svg(if is_comparing { "This comparison (SVG)" } else { "This view (SVG)" }, view.clone())}
                {button("This view (PNG)").sends(scope, Message::Screenshot)}
                {svg("Storyboard (SVG)", view.of_whole_plan(ViewKind::Storyboard))}
            </div>
            {group("The plan", &plans)}
            {group("Values", &results)}
            {group("Your work", &[("Save scenario, with its data", Format::Scenario)])}
        </>
    }
}
