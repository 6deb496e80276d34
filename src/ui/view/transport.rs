//! Play, step and scrub.

use super::{Link, button, labelled, select};
use crate::engine::Outline;
use crate::ui::update::{Go, Msg};
use crate::ui::{App, browser};
use std::rc::Rc;
use yew::prelude::*;

pub fn transport(app: &App, link: &Link) -> Html {
    let (last, shown) = (app.last_step(), app.frame.as_ref().map(|frame| frame.step));
    let go =
        |class, name, go: Go| button("").class(class).named(name).sends(link, move || Msg::Go(go));
    let is_network = app.document.as_ref().is_some_and(|document| document.is_top_k());
    let round = |class, name, forward| is_network.then(|| go(class, name, Go::Round(forward)));
    let play = if app.playback.playing {
        button("").class("icon primary pause").named("Pause")
    } else {
        button("").class("icon primary play").named("Play")
    };
    let speeds = (-1..=3)
        .map(|doublings| (doublings.to_string(), format!("{}×", 2_f64.powi(doublings))))
        .collect();
    let speed = select(
        "speed",
        speeds,
        &app.playback.speed.to_string(),
        link.callback(|speed: String| Msg::Speed(speed.parse().unwrap_or(0))),
    );
    html! {
        <footer>
            <div class="tools" role="group" aria-label="Steps">
                {go("icon phase back", "Previous phase", Go::Phase(false))}
                {round("icon round back", "Previous round", false)}
                {go("icon step back", "Previous step", Go::Step(false))}
                {play.sends(link, || Msg::TogglePlay)}
                {go("icon step", "Next step", Go::Step(true))}
                {round("icon round", "Next round", true)}
                {go("icon phase", "Next phase", Go::Phase(true))}
            </div>
            {labelled("speed", "Speed", speed)}
            <p role="status">{shown.map_or("Loading".into(), |step| format!("Step {step} of {last}"))}</p>
            {app.outline.as_ref().map(|outline| scrubber(outline, app.look.step.0.min(last), link))}
        </footer>
    }
}

/// Where each step ends along the scrubber, from 0 to 1. Widths follow cycles, with a floor so that each can be hit.
fn ends(outline: &Outline) -> Vec<f64> {
    let total: f64 = outline.steps.iter().map(|step| step.cycles.0 as f64).sum();
    let widths = || {
        outline
            .steps
            .iter()
            .map(|step| (step.cycles.0 as f64).max(0.2 * total / outline.steps.len() as f64))
    };
    let whole: f64 = widths().sum();
    let mut end = 0.0;
    let further = |width: f64| {
        end += width / whole;
        end
    };
    widths().map(further).collect()
}

fn scrubber(outline: &Rc<Outline>, step: usize, link: &Link) -> Html {
    let ends = Rc::new(ends(outline));
    let (start, end) = (step.checked_sub(1).map_or(0.0, |before| ends[before]), ends[step]);
    let seek = link.batch_callback(move |event: PointerEvent| {
        let track =
            browser::element::<web_sys::Element>("track").filter(|_| event.buttons() == 1)?;
        track.set_pointer_capture(event.pointer_id()).ok();
        let bounds = track.get_bounding_client_rect();
        let share = (f64::from(event.client_x()) - bounds.x()) / bounds.width();
        Some(Msg::Go(Go::To(ends.partition_point(|&end| end < share))))
    });
    let oninput = link
        .callback(|event: InputEvent| Msg::Go(Go::To(browser::value(&event).parse().unwrap_or(0))));
    html! {
        <div class="scrubber">
            <input type="range" aria-label="Step" min="0" max={(outline.steps.len() - 1).to_string()} value={step.to_string()} {oninput} />
            <div id="track" onpointerdown={seek.clone()} onpointermove={seek} aria-hidden="true">
                <Marks outline={outline.clone()} />
                <div class="ahead" style={format!("left:{}%", end * 100.0)} />
                <div class="now" style={format!("left:{}%;width:{}%", start * 100.0, (end - start) * 100.0)} />
            </div>
            <p class="note"><i class="compute" />{"compute"}<i class="exchange" />{"exchange"}<span>{"widths follow estimated cycles"}</span></p>
        </div>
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

#[function_component]
fn Marks(MarksProps { outline }: &MarksProps) -> Html {
    let (mut start, is_roomy) = (0.0, outline.steps.len() <= 12);
    let mark = |((number, step), end): ((usize, &crate::engine::StepMark), f64)| {
        let kind = if number == 0 {
            "start"
        } else if step.is_exchange {
            "exchange"
        } else {
            "compute"
        };
        let width = end - std::mem::replace(&mut start, end);
        let class = classes!(kind, (is_roomy || step.opens_phase).then_some("opens"));
        html! { <span {class} style={format!("width:{}%", width * 100.0)}>{(is_roomy && width > 0.075).then_some(kind)}</span> }
    };
    html! { <div class="marks">{for outline.steps.iter().enumerate().zip(ends(outline)).map(mark)}</div> }
}
