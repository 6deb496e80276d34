//! Play, step, scrub and zoom.

use super::controls::{Choice, button, icon, select};
use crate::app::engine::{Outline, StepMark};
use crate::app::store::Direction::{Back, Forward};
use crate::app::store::{Go, Message, OperationKind, Store};
use crate::app::ui::{AppScope, browser, option};
use crate::core::index::StepNumber;
use crate::present::draw::ViewOption;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use yew::prelude::*;

/// The speeds on offer, as doublings of the usual one.
const SPEEDS: RangeInclusive<i32> = -1..=3;
const ZOOM_STEP: f64 = 2.0;
/// On the scrubber no step is narrower than this fraction of the average, so that each can be hit.
const NARROWEST_STEP: f64 = 0.2;
/// Up to this many steps are drawn apart, and named where there is room.
const FEW_STEPS: usize = 12;

pub fn transport(store: &Store, scope: &AppScope) -> Html {
    let go = |class, name, go| icon(class, name).sends(scope, Message::Go(go));
    let has_rounds = store.document().operation() == OperationKind::TopK;
    html! {
        <div class="transport">
            <div class="tools" role="group" aria-label="Steps">
                {go("icon phase back", "Previous phase", Go::Phase(Back))}
                if has_rounds { {go("icon round back", "Previous round", Go::Round(Back))} }
                {play_and_step(store, scope)}
                if has_rounds { {go("icon round", "Next round", Go::Round(Forward))} }
                {go("icon phase", "Next phase", Go::Phase(Forward))}
            </div>
            {position(store, scope)}
            {speed(store, scope)}
            {zoom(store, scope)}
            {button("Present").class("present").tip("Give the picture the whole screen (F)").sends(scope, Message::Present(true))}
        </div>
    }
}

/// For a figure that stands alone. `tools` come last.
pub fn brief(store: &Store, scope: &AppScope, tools: Html) -> Html {
    html! {
        <div class="transport">
            <div class="tools" role="group" aria-label="Steps">{play_and_step(store, scope)}</div>
            {position(store, scope)}
            if store.screen.view.is_zoomed() { {button("Fit").sends(scope, option(ViewOption::Fit))} }
            {tools}
        </div>
    }
}

fn play_and_step(store: &Store, scope: &AppScope) -> Html {
    let play = if store.playback.is_playing {
        icon("icon primary pause", "Pause")
    } else {
        icon("icon primary play", "Play")
    };
    html! {
        <>
            {icon("icon step back", "Previous step").sends(scope, Message::Go(Go::Step(Back)))}
            {play.sends(scope, Message::TogglePlay)}
            {icon("icon step", "Next step").sends(scope, Message::Go(Go::Step(Forward)))}
        </>
    }
}

fn position(store: &Store, scope: &AppScope) -> Html {
    let status = match &store.picture {
        Some(picture) => format!("Step {} of {}", picture.frame.step, store.last_step()),
        None => "Loading".into(),
    };
    let step = store.screen.view.step.min(store.last_step());
    html! {
        <>
            <p role="status">{status}</p>
            <div class="scrubber">{store.outline().map(|outline| scrubber(outline, step, scope))}</div>
        </>
    }
}

fn speed(store: &Store, scope: &AppScope) -> Html {
    let choice = |doublings| Choice::new(doublings, format!("{}×", 2_f64.powi(doublings)));
    let choose = scope.callback(|speed: String| Message::Speed(speed.parse().unwrap_or(0)));
    let chosen = store.playback.speed.to_string();
    html! {
        <span class="speed">
            <label class="unseen" for="speed">{"Speed"}</label>
            {select("speed", SPEEDS.map(choice).collect(), &chosen, choose)}
        </span>
    }
}

fn zoom(store: &Store, scope: &AppScope) -> Html {
    let scene = store.picture.as_ref().map(|picture| &picture.frame.scene);
    let can_zoom = scene.is_some_and(|scene| scene.layers.iter().any(|layer| layer.pane.is_some()));
    let by = |sign, name, zoom| {
        let steer = Message::Steer { across: 0.0, down: 0.0, zoom };
        button(sign).class("icon").named(name).disabled(!can_zoom).sends(scope, steer)
    };
    let fit = button("Fit").disabled(!store.screen.view.is_zoomed());
    html! {
        <div class="tools zoom" role="group" aria-label="Zoom">
            {by("−", "Zoom out", 1.0 / ZOOM_STEP)}
            {by("+", "Zoom in", ZOOM_STEP)}
            {fit.sends(scope, option(ViewOption::Fit))}
        </div>
    }
}

/// Where each step lies along the scrubber, from 0 to 1. Widths follow cycles.
fn extents(outline: &Outline) -> Vec<Range<f64>> {
    let cycles = || outline.steps.iter().map(|step| step.cycles.0 as f64);
    let least = NARROWEST_STEP * cycles().sum::<f64>() / outline.steps.len() as f64;
    let total: f64 = cycles().map(|cycles| cycles.max(least)).sum();
    let mut extents = Vec::new();
    let mut start = 0.0;
    for cycles in cycles() {
        let end = start + cycles.max(least) / total;
        extents.push(start..end);
        start = end;
    }
    extents
}

fn percent(fraction: f64) -> String {
    format!("{}%", fraction * 100.0)
}

fn scrubber(outline: &Rc<Outline>, step: StepNumber, scope: &AppScope) -> Html {
    const MAIN_BUTTON: u16 = 1;
    let extents = extents(outline);
    let Range { start, end } = extents[step.0];
    let seek = scope.batch_callback(move |event: PointerEvent| {
        if event.buttons() != MAIN_BUTTON {
            return None;
        }
        let track = browser::element::<web_sys::Element>("track")?;
        track.set_pointer_capture(event.pointer_id()).ok();
        let bounds = track.get_bounding_client_rect();
        let fraction = (f64::from(event.client_x()) - bounds.x()) / bounds.width();
        let step = StepNumber(extents.partition_point(|extent| extent.end < fraction));
        Some(Message::Go(Go::To(step)).into())
    });
    let oninput = scope.callback(|event: InputEvent| {
        Message::Go(Go::To(StepNumber(browser::value(&event).parse().unwrap_or(0))))
    });
    html! {
        <>
            <input type="range" aria-label="Step" min="0" max={outline.last_step().to_string()}
                value={step.to_string()} {oninput} />
            <div id="track" onpointerdown={seek.clone()} onpointermove={seek} aria-hidden="true"
                title="Compute and exchange steps, as wide as their estimated cycles">
                <Marks outline={outline.clone()} />
                <div class="ahead" style={format!("left:{}", percent(end))} />
                <div class="now" style={format!("left:{};width:{}", percent(start), percent(end - start))} />
            </div>
        </>
    }
}

#[derive(Properties)]
struct MarksProps {
    outline: Rc<Outline>,
}

impl PartialEq for MarksProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.outline, &other.outline)
    }
}

/// A component, as a network's hundreds of marks need not be drawn again at each step.
#[function_component]
fn Marks(MarksProps { outline }: &MarksProps) -> Html {
    let are_few = outline.steps.len() <= FEW_STEPS;
    let mark = |(index, (step, extent)): (usize, (&StepMark, Range<f64>))| {
        let kind = match StepNumber(index) {
            StepNumber::START => "start-up",
            _ if step.is_exchange => "exchange",
            _ => "compute",
        };
        let width = extent.end - extent.start;
        let class = classes!(kind, (are_few || step.opens_phase).then_some("opens"));
        html! {
            <span {class} style={format!("width:{}", percent(width))}>
                if are_few { <i>{kind}</i> }
            </span>
        }
    };
    let marks = outline.steps.iter().zip(extents(outline)).enumerate().map(mark);
    html! { <div class="marks">{for marks}</div> }
}
