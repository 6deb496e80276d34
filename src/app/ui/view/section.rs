//! An explanation's blocks as markup.

use super::code::Listing;
use super::controls::{button, jump_button};
use super::table::Table;
use super::thresholds::thresholds;
use crate::app::ui::AppScope;
use crate::core::words::count;
use crate::present::explain::{Block, JumpLink, Phrase, Slot, Text};
use yew::prelude::*;

/// A list of links shows this many until it is unfolded.
const FIRST_LINKS: usize = 24;

/// There is only one page, so all its scopes are equal.
#[derive(Clone)]
pub struct Sender(pub AppScope);

impl PartialEq for Sender {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub blocks: Vec<Block>,
    pub scope: Sender,
}

/// It is a component, so that blocks which have not changed are not drawn again.
#[function_component]
pub fn Blocks(Props { blocks, scope }: &Props) -> Html {
    let block = |block: &Block| match block {
        Block::Text(words) => html! { <p>{text(words, &scope.0)}</p> },
        Block::Note(words) => html! { <p class="note">{text(words, &scope.0)}</p> },
        Block::Heading(words) => html! { <h3>{text(words, &scope.0)}</h3> },
        Block::Links(links) => html! { <Links links={links.clone()} scope={scope.clone()} /> },
        Block::Table { head, rows } => {
            html! { <Table head={head.clone()} rows={rows.clone()} scope={scope.clone()} /> }
        }
        Block::Thresholds(values) => thresholds(values, &scope.0),
        Block::Code(code) => html! { <Listing code={code.clone()} /> },
        Block::Workers(lanes) => workers(lanes),
    };
    blocks.iter().map(block).collect()
}

pub fn text(text: &Text, scope: &AppScope) -> Html {
    let phrase = |Phrase { words, jump }| match jump {
        Some(jump) => button(words.to_owned()).class("link mention").jumps(scope, jump),
        None => words.into(),
    };
    text.phrases().into_iter().map(phrase).collect()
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

fn workers(lanes: &[Vec<Slot>]) -> Html {
    let slot = |Slot { start, len, label, slow }: &Slot| {
        let style = format!("left:{}%;width:{}%", start * 100.0, len * 100.0);
        let class = classes!(slow.then_some("slow"));
        html! { <span {class} {style} title={label.clone()}>{label}</span> }
    };
    let lane = |slots: &Vec<Slot>| html! { <li><div>{for slots.iter().map(slot)}</div></li> };
    html! { <ol class="workers" start="0">{for lanes.iter().map(lane)}</ol> }
}
