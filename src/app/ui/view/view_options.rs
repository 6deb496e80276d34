//! The menu beside the clock: longer jumps, the speed, zoom and the tiles' colours.

use super::controls::{FieldOption, button, icon, labelled, select};
use super::menu::Menu;
use crate::app::store::Direction::{Back, Forward};
use crate::app::store::{Go, Message, OperationKind, Store};
use crate::app::ui::{AppScope, option};
use crate::present::draw::{Colouring, ViewKind, ViewOption};
use std::ops::RangeInclusive;
use yew::prelude::*;

/// The speeds on offer, as doublings of the usual one.
const SPEEDS: RangeInclusive<i32> = -1..=3;
const ZOOM_STEP: f64 = 2.0;

pub fn view_options(store: &Store, scope: &AppScope) -> Html {
    html! {
        <Menu name="View options" icon="icon dots" stays_open=true>
            {jumps(store, scope)}
            {speed(store, scope)}
            {zoom(store, scope)}
            if store.screen.view.view == ViewKind::Chip { {colouring(store, scope)} }
        </Menu>
    }
}

fn row(name: &'static str, buttons: Html) -> Html {
    html! {
        <div class="labelled" role="group" aria-label={name}>
            <span>{name}</span><div class="tools">{buttons}</div>
        </div>
    }
}

fn jumps(store: &Store, scope: &AppScope) -> Html {
    let go = |class, name, go| icon(class, name).sends(scope, Message::Go(go));
    let has_rounds = store.document().operation() == OperationKind::TopK;
    let buttons = html! {
        <>
            {go("icon phase back", "Previous phase", Go::Phase(Back))}
            if has_rounds {
                {go("icon round back", "Previous round", Go::Round(Back))}
                {go("icon round", "Next round", Go::Round(Forward))}
            }
            {go("icon phase", "Next phase", Go::Phase(Forward))}
        </>
    };
    row("Jump", buttons)
}

fn speed(store: &Store, scope: &AppScope) -> Html {
    let choice = |doublings| FieldOption::new(doublings, format!("{}×", 2_f64.powi(doublings)));
    let choose = scope.callback(|speed: String| Message::Speed(speed.parse().unwrap_or(0)));
    let chosen = store.playback.speed.to_string();
    labelled("speed", "Speed", select("speed", SPEEDS.map(choice).collect(), &chosen, choose))
}

fn zoom(store: &Store, scope: &AppScope) -> Html {
    let scene = store.picture.as_ref().map(|picture| &picture.frame.scene);
    let can_zoom = scene.is_some_and(|scene| scene.layers.iter().any(|layer| layer.pane.is_some()));
    let by = |sign, name, zoom| {
        let steer = Message::Steer { across: 0.0, down: 0.0, zoom };
        button(sign).class("icon").named(name).disabled(!can_zoom).sends(scope, steer)
    };
    row(
        "Zoom",
        html! { <>{by("−", "Zoom out", 1.0 / ZOOM_STEP)}{by("+", "Zoom in", ZOOM_STEP)}</> },
    )
}

fn colouring(store: &Store, scope: &AppScope) -> Html {
    let choice = |colouring: &Colouring| FieldOption::new(colouring, colouring.label());
    let choose = |name: String| option(ViewOption::Colouring(name.parse().unwrap_or_default()));
    let choices = Colouring::ALL.iter().map(choice).collect();
    let chosen = store.screen.view.colouring.name();
    labelled("colouring", "Colour by", select("colouring", choices, chosen, scope.callback(choose)))
}
