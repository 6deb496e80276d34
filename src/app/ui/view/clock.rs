//! The page's one clock: buttons to play and step, a scrubber, and the number of the step.
//!
//! A scene that pictures the whole plan leaves a row for the clock and says where each step lies on
//! its axis. For any other scene the clock stands under the picture.

use super::controls::icon;
use crate::app::store::Direction::{Back, Forward};
use crate::app::store::{Go, Message, ShownPicture, Store, Track};
use crate::app::ui::{AppScope, browser};
use crate::core::index::StepNumber;
use crate::present::draw::StepRow;
use std::ops::Range;
use web_sys::Element;
use yew::prelude::*;

/// The row that the scene has left for the clock, if it has.
pub fn in_scene(store: &Store) -> Option<&StepRow> {
    store.picture.as_ref()?.frame.scene.clock.as_ref()
}

/// `tools` come last in the row.
pub fn clock(store: &Store, scope: &AppScope, tools: Html) -> Html {
    let (class, name) = match store.playback.is_playing {
        true => ("icon primary pause", "Pause"),
        false => ("icon primary play", "Play"),
    };
    let status = match &store.picture {
        Some(picture) => format!("Step {} of {}", picture.frame.step, store.last_step()),
        None if store.is_busy() => "Loading".into(),
        None => "No plan".into(),
    };
    let step = store.screen.view.step.min(store.last_step());
    html! {
        <div class="clock" style={store.picture.as_ref().and_then(place_in_scene)}>
            <div class="tools" role="group" aria-label="Steps">
                {icon("icon step back", "Previous step").sends(scope, Message::Go(Go::Step(Back)))}
                {icon(class, name).sends(scope, Message::TogglePlay)}
                {icon("icon step", "Next step").sends(scope, Message::Go(Go::Step(Forward)))}
            </div>
            <div class="scrubber">
                {store.picture.as_ref().map(|picture| scrubber(picture, step, scope))}
            </div>
            <p role="status">{status}</p>
            {tools}
        </div>
    }
}

/// Fractions of the scene stay true when the picture is magnified.
fn place_in_scene(picture: &ShownPicture) -> Option<String> {
    let scene = &picture.frame.scene;
    let middle = scene.clock.as_ref()?.rect.center().y;
    Some(format!("top:{}", percent(middle / scene.size.height)))
}

fn percent(fraction: f64) -> String {
    format!("{:.3}%", fraction * 100.0)
}

fn across(Range { start, end }: &Range<f64>) -> String {
    format!("left:{};width:{}", percent(*start), percent(end - start))
}

fn scrubber(picture: &ShownPicture, step: StepNumber, scope: &AppScope) -> Html {
    const MAIN_BUTTON: u16 = 1;
    let track = Track::of(picture);
    let last = track.last_step();
    let now = track.extent(step).cloned();
    let segments = track.segments.iter().map(|segment| {
        let is_now = now.as_ref() == Some(&segment.extent);
        let class = classes!(kind(segment.is_exchange), is_now.then_some("now"));
        html! { <span {class} style={across(&segment.extent)}><i>{&segment.label}</i></span> }
    });
    let segments: Html = segments.collect();
    // A segment that holds many steps has a mark on the present one.
    let within = now.filter(|now| track.segments.iter().all(|segment| segment.extent != *now));
    let class = classes!(kind(picture.outline.steps[step.0].is_exchange), "now");
    let mark = within.map(|now| html! { <span {class} style={across(&now)} /> });
    let reach = across(&track.reach());

    let seek = scope.batch_callback(move |event: PointerEvent| {
        if event.buttons() != MAIN_BUTTON {
            return None;
        }
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
        let bounds = browser::element::<Element>("track")?.get_bounding_client_rect();
        let fraction = (f64::from(event.client_x()) - bounds.x()) / bounds.width();
        Some(Message::Go(Go::To(track.step_at(fraction))).into())
    });
    let oninput = scope.callback(|event: InputEvent| {
        Message::Go(Go::To(StepNumber(browser::value(&event).parse().unwrap_or(0))))
    });
    html! {
        <>
            <input type="range" aria-label="Step" min="0" max={last.to_string()}
                value={step.to_string()} {oninput} />
            <div id="track" aria-hidden="true">
                <div>{segments}</div>
                <div>{mark}</div>
                <div class="grip" style={reach} onpointerdown={seek.clone()} onpointermove={seek} />
            </div>
        </>
    }
}

fn kind(is_exchange: bool) -> &'static str {
    if is_exchange { "exchange" } else { "compute" }
}
