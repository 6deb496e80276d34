//! A strip for each tool that is in use: Paint, Compare and Sweep.

use super::controls::button;
use super::number_field::NumberField;
use super::sweep;
use crate::app::store::{Message, Store};
use crate::app::ui::AppScope;
use crate::core::ipu::Tile;
use crate::present::draw::ViewKind;
use yew::prelude::*;

/// Each strip has a place of its own, so that none is made anew when another comes or goes.
pub fn tools(store: &Store, scope: &AppScope) -> Html {
    let is_sweeping = store.screen.view.view == ViewKind::Sweep;
    html! {
        <div class="tools-in-use">
            <div>{brush(store, scope)}</div>
            <div>if store.work.pinned.is_some() && !is_sweeping { {comparison(scope)} }</div>
            <div>if is_sweeping { {sweep::controls(store, scope)} }</div>
        </div>
    }
}

fn brush(store: &Store, scope: &AppScope) -> Option<Html> {
    let value = store.brush?.index();
    let end = store.outline()?.tiles;
    let on_number = scope.callback(|tile| Message::Brush(Some(Tile::new(tile))));
    let help = "Drag over the input or the output; hold Shift for whole rows or columns. Click a \
                tile to paint for it.";
    Some(html! {
        <div class="tool">
            <NumberField id="brush" label="Paint for tile" {value} {end} {on_number} />
            <p>{help}</p>
            {button("Stop painting").class("link").sends(scope, Message::Brush(None))}
        </div>
    })
}

fn comparison(scope: &AppScope) -> Html {
    html! {
        <div class="tool">
            <p>{"A stays as it was. Your edits change B."}</p>
            {button("Stop comparing").class("link").sends(scope, Message::ToggleComparison)}
        </div>
    }
}
