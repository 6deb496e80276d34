//! An explanation's blocks as markup.

use super::controls::{button, jump_button};
use super::table::Table;
use super::text::text;
use super::thresholds::thresholds;
use crate::app::store::Message;
use crate::app::ui::{AppScope, Sender};
use crate::core::words::count;
use crate::present::explain::{JumpLink, Section, SectionBlock, WorkerSlot};
use yew::prelude::*;

/// A list of links shows this many until it is unfolded.
const FIRST_LINKS: usize = 24;

pub fn titled(section: &Section, scope: &AppScope) -> Html {
    html! {
        <section>
            <h2>{&section.title}</h2>
            <Blocks blocks={section.blocks.clone()} scope={Sender(scope.clone())} />
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    blocks: Vec<SectionBlock>,
    scope: Sender,
}

/// It is a component, so that blocks which have not changed are not drawn again.
#[function_component]
fn Blocks(Props { blocks, scope }: &Props) -> Html {
    let block = |block: &SectionBlock| match block {
        SectionBlock::Text(words) => html! { <p>{text(words, &scope.0)}</p> },
        SectionBlock::Note(words) => html! { <p class="note">{text(words, &scope.0)}</p> },
        SectionBlock::Heading(words) => html! { <h3>{text(words, &scope.0)}</h3> },
        SectionBlock::Links(links) => {
            html! { <Links links={links.clone()} scope={scope.clone()} /> }
        }
        SectionBlock::Table { head, rows } => {
            html! { <Table head={head.clone()} rows={rows.clone()} scope={scope.clone()} /> }
        }
        SectionBlock::Thresholds(values) => thresholds(values, &scope.0),
        SectionBlock::Pages(links) => pages(links, &scope.0),
        SectionBlock::Workers(slots) => workers(slots),
    };
    blocks.iter().map(block).collect()
}

fn pages(links: &[JumpLink], scope: &AppScope) -> Html {
    let page =
        |link: &JumpLink| button(link.label.clone()).sends(scope, Message::Follow(link.jump));
    html! { <div class="chips">{for links.iter().map(page)}</div> }
}

#[derive(PartialEq, Properties)]
struct LinksProps {
    links: Vec<JumpLink>,
    scope: Sender,
}

#[function_component]
fn Links(LinksProps { links, scope }: &LinksProps) -> Html {
    let is_unfolded = use_state(|| false);
    let shown = if *is_unfolded { links.len() } else { links.len().min(FIRST_LINKS) };
    let more = button(format!("{} more", count(links.len() - shown))).class("link");
    html! {
        <div class="chips">
            {for links[..shown].iter().map(|link| jump_button(&scope.0, "", link))}
            if shown < links.len() { {more.on_click((move |_| is_unfolded.set(true)).into())} }
        </div>
    }
}

fn workers(slots: &[Vec<WorkerSlot>]) -> Html {
    let slot = |WorkerSlot { start, len, label, slow }: &WorkerSlot| {
        let style = format!("left:{}%;width:{}%", start * 100.0, len * 100.0);
        let class = classes!(slow.then_some("slow"));
        html! { <span {class} {style} title={label.clone()}>{label}</span> }
    };
    let lane = |slots: &Vec<WorkerSlot>| html! { <li><div>{for slots.iter().map(slot)}</div></li> };
    html! { <ol class="workers" start="0">{for slots.iter().map(lane)}</ol> }
}
