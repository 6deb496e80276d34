//! A report's blocks as markup. It is a component, so that blocks which have not changed are not drawn again.

use super::{Link, button, paragraph, table, table_row};
use crate::draw::Pick;
use crate::explain::{Block, Jump, Row, Slot};
use crate::ui::update::Msg;
use yew::prelude::*;

/// There is only one page, so all its links are equal.
pub struct Sender(pub Link);

impl PartialEq for Sender {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub blocks: Vec<Block>,
    pub link: Sender,
}

#[function_component]
pub fn Blocks(Props { blocks, link: Sender(link) }: &Props) -> Html {
    let leading = |label: &str, class, jump: Jump| {
        button(label.to_owned()).class(class).sends(link, move || Msg::Pick(Pick::Jump(jump)))
    };
    let row = |Row { cells, jump }: &Row| {
        let name =
            jump.map_or_else(|| Html::from(&cells[0]), |jump| leading(&cells[0], "link", jump));
        table_row(name, &cells[1..])
    };
    let slot = |Slot { start, len, label, slow }: &Slot| {
        let style = format!("left:{}%;width:{}%", start * 100.0, len * 100.0);
        html! { <span class={classes!(slow.then_some("slow"))} {style} title={label.clone()}>{label}</span> }
    };
    let block = |block: &Block| match block {
        Block::Text(text) => paragraph("", text.clone()),
        Block::Note(text) => paragraph("note", text.clone()),
        Block::Heading(text) => html! { <h3>{text}</h3> },
        Block::Links(links) => {
            html! { <div class="chips">{for links.iter().map(|each| leading(&each.label, "", each.jump))}</div> }
        }
        Block::Table { head, rows } => table(head, rows.iter().map(row).collect()),
        Block::Workers(lanes) => {
            let lane =
                |slots: &Vec<Slot>| html! { <li><div>{for slots.iter().map(slot)}</div></li> };
            html! { <ol class="workers" start="0">{for lanes.iter().map(lane)}</ol> }
        }
    };
    blocks.iter().map(block).collect()
}
