//! The drawer beside the picture, which holds either the details or the advice.

use super::controls::{button, icon, paragraph};
use super::number_field::NumberField;
use super::section::titled;
use super::text::text;
use super::{advice, code, cpp, sweep};
use crate::app::engine::{Frame, SideTab};
use crate::app::store::{Message, Proof, ShownPicture, Store};
use crate::app::ui::AppScope;
use crate::core::ipu::Tile;
use crate::core::study::Selection;
use crate::present::draw::{Pick, ViewKind};
use crate::present::explain::{Jump, Narration};
use yew::prelude::*;

pub fn drawer(store: &Store, scope: &AppScope) -> Html {
    let Some(tab) = store.screen.tab else { return Html::default() };
    let picture = store.picture.as_ref().filter(|picture| picture.frame.tab == Some(tab));
    let (name, heading) = match tab {
        SideTab::Advice => ("Advice", html! { <b>{"Make it faster"}</b> }),
        _ => ("Details", topics(store, scope)),
    };
    // Fields stand apart from what the worker sends, so that no reply can make them anew.
    let fields = match tab {
        SideTab::Selection => go_to_tile(store, scope),
        SideTab::Code => code::scenario(store, scope),
        _ => Html::default(),
    };
    // A new key makes a new element, which starts at the top, with its tables unsorted.
    let key = format!("{} {tab}", store.work.id.0);
    html! {
        <aside aria-label={name}>
            <div class="drawer-head">
                {heading}
                {icon("icon close", "Close the drawer").sends(scope, Message::Tab(None))}
            </div>
            <div class="drawer-body">
                <div class="scroller" {key} tabindex="0">
                    <div>{fields}</div>
                    <div>{picture.map(|picture| contents(store, tab, picture, scope))}</div>
                </div>
            </div>
        </aside>
    }
}

fn topics(store: &Store, scope: &AppScope) -> Html {
    let mut topics = vec![
        (SideTab::Plan, "Plan"),
        (SideTab::Selection, "Selection"),
        (SideTab::Result, "Result"),
        (SideTab::Tiles, "All tiles"),
        (SideTab::Code, "Code"),
    ];
    if store.screen.view.view == ViewKind::Sweep {
        topics.push((SideTab::Sweep, "Points"));
    } else if store.work.pinned.is_some() {
        topics.push((SideTab::Comparison, "A and B"));
    }
    let topic = |(tab, label): (SideTab, &'static str)| {
        button(label).pressed(store.screen.tab == Some(tab)).sends(scope, Message::Tab(Some(tab)))
    };
    html! { <div class="tabs" role="group" aria-label="Topic">{for topics.into_iter().map(topic)}</div> }
}

fn contents(store: &Store, tab: SideTab, picture: &ShownPicture, scope: &AppScope) -> Html {
    let Frame { sections, narration, findings, code, .. } = &*picture.frame;
    let filled = sections.iter().filter(|section| !section.blocks.is_empty());
    let titled: Html = filled.map(|section| titled(section, scope)).collect();
    match tab {
        SideTab::Advice => advice::advice(store, findings, scope),
        SideTab::Sweep => sweep::table(store, scope),
        SideTab::Code => cpp::listing(store, code, scope),
        SideTab::Selection if sections.is_empty() => paragraph(
            "note",
            "Click a tile, a value or a key in the picture to see what happens to it.",
        ),
        SideTab::Comparison if sections.is_empty() => {
            paragraph("note", "Choose Compare, under More, to keep this plan as A and edit B.")
        }
        SideTab::Plan => html! {
            <>{this_step(narration, scope)}{whole_plan(store, picture)}{titled}</>
        },
        SideTab::Selection | SideTab::Result | SideTab::Tiles | SideTab::Comparison => titled,
    }
}

fn this_step(story: &Narration, scope: &AppScope) -> Html {
    html! {
        <section class="this-step">
            <h2>{"This step"}</h2>
            {paragraph("note", story.stage.clone())}
            <p><b>{&story.heading}{". "}</b>{&story.what}</p>
            {for story.why.iter().map(|why| html! { <p>{text(why, scope)}</p> })}
            <p class="note">{text(&story.cost, scope)}</p>
        </section>
    }
}

fn whole_plan(store: &Store, picture: &ShownPicture) -> Html {
    let proved = ": each input reaches its own output exactly once, and no tile reads what it does \
                  not hold.";
    html! {
        <section>
            <h2>{"The whole plan"}</h2>
            <p>{&picture.outline.description}</p>
            <p>{&picture.outline.headline}</p>
            if *store.proof() == Proof::Proved && store.mistake().is_none() {
                <p class="note"><span class="fits">{"Dataflow proved"}</span>{proved}</p>
            }
        </section>
    }
}

fn go_to_tile(store: &Store, scope: &AppScope) -> Html {
    let value = match store.screen.view.selection {
        Some(Selection::Tile(tile)) => Some(tile.index()),
        _ => None,
    };
    let step = store.screen.view.step;
    let on_number = scope.callback(move |tile| {
        Message::Pick(Pick::Jump(Jump::to(step, Selection::Tile(Tile::new(tile)))))
    });
    let end = store.outline().map_or(1, |outline| outline.tiles);
    html! { <NumberField id="go-to" label="Go to tile" {value} {end} {on_number} /> }
}
