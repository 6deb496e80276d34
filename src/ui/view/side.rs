//! The words beside the picture.

use super::section::Blocks;
use super::{Link, advice, button, paragraph};
use crate::engine::Panel;
use crate::explain::Section;
use crate::ui::update::Msg;
use crate::ui::{App, tour};
use yew::prelude::*;

const PANELS: [(Panel, &str); 3] = [
    (Panel::Choices, "The planner's choices"),
    (Panel::Rounding, "Rounding by stage"),
    (Panel::Tiles, "Every tile, as a table"),
];

pub fn side(app: &App, link: &Link) -> Html {
    let contents = app.outline.as_ref().zip(app.frame.as_ref()).map(|(outline, frame)| {
        let blocks = |section: &Section| html! { <Blocks blocks={section.blocks.clone()} link={super::section::Sender(link.clone())} /> };
        let titled = |class: &'static str, section: &Section, close: Option<Html>| {
            html! { <section {class}><div class="title"><h2>{&section.title}</h2>{close}</div>{blocks(section)}</section> }
        };
        let close = |name, message: fn() -> Msg| Some(button("×").class("icon").named(name).sends(link, message));
        let panels = PANELS.map(|(panel, name)| {
            let toggle = button(name).class("fold").expanded(app.panels.contains(&panel)).sends(link, move || Msg::TogglePanel(panel));
            html! { <section><h2>{toggle}</h2>{frame.panels.iter().find(|(open, _)| *open == panel).map(|(_, section)| blocks(section)).unwrap_or_default()}</section> }
        });
        let story = &frame.narration;
        html! {
            <>
                <section class="story" aria-live={if app.playback.playing { "off" } else { "polite" }}>
                    {paragraph("note", story.stage.clone())}
                    <h2>{&story.heading}</h2>
                    {paragraph("what", story.what.clone())}
                    if !story.why.is_empty() { <p><b>{"Why: "}</b>{story.why.join(" ")}</p> }
                    {paragraph("note", story.cost.clone())}
                </section>
                {frame.selected.as_ref().map(|section| titled("chosen", section, close("Clear the selection", || Msg::look(|look| look.selection = None)))).unwrap_or_default()}
                {frame.comparison.as_ref().map(|section| titled("chosen", section, close("Stop comparing", || Msg::TogglePin))).unwrap_or_default()}
                {advice::sweep_table(app, link).unwrap_or_default()}
                {advice::advice(app, link).unwrap_or_default()}
                <section class="capped"><h2>{&outline.result.title}</h2>{blocks(&outline.result)}{blocks(&frame.outputs)}</section>
                {titled("capped", &outline.stages, None)}
                {for panels}
            </>
        }
    });
    html! { <aside aria-label="Explanation" tabindex="0">{app.tour.map(|stop| tour_card(stop, link))}{contents}</aside> }
}

fn tour_card(at: usize, link: &Link) -> Html {
    let (stop, stops) = (&tour::STOPS[at], tour::STOPS.len());
    html! {
        <section class="tour" aria-live="polite">
            <div class="title"><h2>{stop.term}</h2>{button("×").class("icon").named("End the tour").sends(link, || Msg::Tour(None))}</div>
            {paragraph("", stop.text)}
            <div class="actions">
                {button("Back").disabled(at == 0).sends(link, move || Msg::Tour(at.checked_sub(1)))}
                {button(if at + 1 == stops { "Finish" } else { "Continue" }).class("primary").sends(link, move || Msg::Tour(Some(at + 1)))}
                {paragraph("note", format!("{} of {stops}", at + 1))}
            </div>
        </section>
    }
}
