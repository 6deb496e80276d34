//! The open tab of the side panel.

use super::controls::{icon, number, paragraph};
use super::section::{self, Blocks, Sender};
use super::{advice, code, sweep};
use crate::app::engine::{Frame, SideTab};
use crate::app::store::{Message, Store};
use crate::app::ui::AppScope;
use crate::core::ipu::Tile;
use crate::core::study::Selection;
use crate::present::draw::Pick;
use crate::present::explain::{Jump, Section};
use yew::prelude::*;

pub fn side(store: &Store, scope: &AppScope) -> Html {
    let Some(tab) = store.screen.tab else { return Html::default() };
    let picture = store.picture.as_ref();
    let frame = picture.map(|picture| &*picture.frame).filter(|frame| frame.tab == Some(tab));
    // A new key makes a new element, which starts at the top, with its tables unsorted.
    let key = format!("{} {tab}", store.work.id.0);
    html! {
        <aside aria-label="Details">
            <div class="scroller" {key} tabindex="0">
                {icon("icon close", "Fold the panel away").sends(scope, Message::Tab(None))}
                if tab == SideTab::Selection { {go_to_tile(store, scope)} }
                if tab == SideTab::Code { {code::scenario(store, scope)} }
                {frame.map(|frame| contents(store, tab, frame, scope))}
            </div>
        </aside>
    }
}

fn contents(store: &Store, tab: SideTab, frame: &Frame, scope: &AppScope) -> Html {
    let sections = frame.sections.iter().filter(|each| !each.blocks.is_empty());
    let sections: Html = sections.map(|each| titled(each, scope)).collect();
    match tab {
        SideTab::Advice => advice::advice(store, &frame.findings, scope),
        SideTab::Sweep => sweep::table(store, scope),
        SideTab::Selection if frame.sections.is_empty() => paragraph(
            "note",
            "Click a tile, a value or a key in the picture to see what happens to it.",
        ),
        SideTab::Comparison if frame.sections.is_empty() => {
            paragraph("note", "Press Compare to keep this plan as A, and edit B beside it.")
        }
        SideTab::Plan => {
            let story = &frame.narration;
            html! {
                <>
                    <section>
                        <h2>{"This step"}</h2>
                        {paragraph("note", story.stage.clone())}
                        <p>{&story.what}</p>
                        {for story.why.iter().map(|why| html! { <p>{section::text(why, scope)}</p> })}
                        <p class="note">{section::text(&story.cost, scope)}</p>
                    </section>
                    {sections}
                </>
            }
        }
        SideTab::Selection
        | SideTab::Result
        | SideTab::Tiles
        | SideTab::Code
        | SideTab::Comparison => sections,
    }
}

fn titled(section: &Section, scope: &AppScope) -> Html {
    html! {
        <section>
            <h2>{&section.title}</h2>
            <Blocks blocks={section.blocks.clone()} scope={Sender(scope.clone())} />
        </section>
    }
}

fn go_to_tile(store: &Store, scope: &AppScope) -> Html {
    let selected = match store.screen.view.selection {
        Some(Selection::Tile(tile)) => Some(tile.index()),
        _ => None,
    };
    let step = store.screen.view.step;
    let choose = scope.callback(move |tile| {
        Message::Pick(Pick::Jump(Jump::to(step, Selection::Tile(Tile::new(tile)))))
    });
    let tiles = store.outline().map_or(1, |outline| outline.tiles);
    number("go-to", "Go to tile", selected, tiles, choose)
}
