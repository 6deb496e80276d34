//! The picture, with the step's sentence as its caption.

use super::controls::{button, progress};
use super::{lesson, section};
use crate::app::store::{Lane, Message, Store};
use crate::app::ui::canvas::{Canvas, Gesture, Motion};
use crate::app::ui::{AppScope, first_picture};
use crate::present::draw::ViewKind;
use crate::present::explain::Narration;
use yew::prelude::*;

pub fn figure(store: &Store, motion: Option<Motion>, scope: &AppScope) -> Html {
    let frame = store.picture.as_ref().map(|picture| picture.frame.clone());
    let motion =
        motion.filter(|motion| frame.as_ref().is_some_and(|frame| frame.step == motion.step));
    let send = scope.callback(|gesture| match gesture {
        Gesture::Pick(pick) => Message::Pick(pick),
        Gesture::ClickedNothing => Message::ClearSelection,
        Gesture::Paint(paint) => Message::Edit(paint),
    });
    let slow_job = store.job(Lane::Picture).filter(|job| job.is_slow);
    let cancel = || button("Cancel").sends(scope, Message::Cancel);
    let brush = store.brush.map(|tile| tile.index());
    let awaits_first_picture = store.picture.is_none() && store.is_first_sight();
    html! {
        <figure>
            <figcaption aria-live={if store.playback.is_playing { "off" } else { "polite" }}>
                {caption(store, scope)}
            </figcaption>
            <div class="frame" id="picture" tabindex="-1">
                <Canvas {frame} view={store.screen.view.clone()} mode={store.mode()} {motion} {brush} {send} />
                <div>{first_picture::stand_in().filter(|_| awaits_first_picture)}</div>
                {lesson::ring(store)}
                <div>{slow_job.map(|job| progress("Working", job.progress, cancel()))}</div>
            </div>
        </figure>
    }
}

fn caption(store: &Store, scope: &AppScope) -> Html {
    let story = store.picture.as_ref().map(|picture| &picture.frame.narration);
    match story {
        _ if store.screen.view.view == ViewKind::Sweep => html! {
            <p class="what">{"Each point is a whole plan. Click one to open it."}</p>
        },
        Some(story) if !store.is_first_sight() => step_caption(story, scope),
        _ => html! {
            <>
                <p class="what welcome">
                    {"See how Graphcore's PopLibs spreads a sum or a sort over the tiles of an IPU. "}
                    {"Press Play, or choose from Examples or Lessons."}
                </p>
                <p class="why">{story.map(|story| story.what.clone())}</p>
            </>
        },
    }
}

/// The Plan tab has room for all the reasons; here there is room for the first.
fn step_caption(story: &Narration, scope: &AppScope) -> Html {
    html! {
        <>
            <p class="what"><b>{&story.heading}{". "}</b>{&story.what}</p>
            <p class="why">
                if let Some(why) = story.why.first() {
                    <span class="reason">{section::text(why, scope)}{" "}</span>
                }
                {section::text(&story.cost, scope)}
            </p>
        </>
    }
}
