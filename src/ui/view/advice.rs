//! Findings, the search for a better mapping, and the sweep's controls.

use super::{Link, button, labelled, paragraph, progress, select, table, table_row};
use crate::advise::{Axis, Finding, Suggestion, SweepPoint};
use crate::draw::{Pick, ViewKind};
use crate::engine::Panel;
use crate::ui::App;
use crate::ui::update::Msg;
use crate::words::count;
use yew::prelude::*;

fn working(app: &App, link: &Link, sweeping: bool) -> Option<Html> {
    let label = if sweeping { "Sweeping" } else { "Searching" };
    let is_running = app.advisor.client.is_some() && app.advisor.is_sweeping == sweeping;
    is_running.then(|| {
        progress(
            label,
            Some(app.advisor.progress),
            button("Cancel").sends(link, || Msg::CancelAdvice),
        )
    })
}

pub fn advice(app: &App, link: &Link) -> Option<Html> {
    let findings =
        app.frame.as_ref().filter(|_| app.panels.contains(&Panel::Findings))?.findings.as_ref()?;
    let finding = |Finding { text, cycles, culprit, .. }: &Finding| {
        let (culprit, stake) =
            (*culprit, cycles.map_or("Fault".into(), |cycles| format!("≈{cycles} at stake")));
        html! { <li><button type="button" onclick={link.callback(move |_| Msg::Pick(Pick::Jump(culprit)))}><b>{stake}</b>{" "}{text}</button></li> }
    };
    let suggestion = |(index, each): (usize, &Suggestion)| {
        let costs = format!(
            "≈{} if created this way; ≈{} if copied there first.",
            each.cycles, each.cycles_with_copy
        );
        html! { <li><p><b>{&each.description}</b>{" "}{costs}</p>{button("Apply").sends(link, move || Msg::ApplySuggestion(index))}</li> }
    };
    let search = working(app, link, false).unwrap_or_else(|| match &app.advisor.suggestions {
        Some(found) if found.is_empty() => {
            paragraph("", "No mapping was found that fits and is faster.")
        }
        Some(found) => {
            html! { <ol class="suggestions">{for found.iter().enumerate().map(suggestion)}</ol> }
        }
        None => button("Find a better mapping")
            .class("primary")
            .disabled(app.problem.is_some())
            .sends(link, || Msg::Search),
    });
    let compare = app
        .advisor
        .before_suggestion
        .as_ref()
        .map(|_| button("Show before and after").sends(link, || Msg::CompareWithBefore));
    Some(html! {
        <section>
            <h2>{"Advice"}</h2>
            <div class="actions">{compare}{search}</div>
            <h3>{"Where the cycles go"}</h3>
            if findings.is_empty() { {paragraph("", "Nothing stands out in this plan.")} }
            <ol class="findings">{for findings.iter().map(finding)}</ol>
        </section>
    })
}

/// The sweep's points as a table, from which each can be opened.
pub fn sweep_table(app: &App, link: &Link) -> Option<Html> {
    let sweep = app.advisor.sweep.as_ref().filter(|_| app.look.view == ViewKind::Sweep)?;
    let row = |&SweepPoint { value, cycles, exchanged, worst_tile_bytes }: &SweepPoint| {
        let open = button(count(value))
            .class("link")
            .sends(link, move || Msg::Pick(Pick::SweptValue(value)));
        table_row(open, &[cycles.0, exchanged.0, worst_tile_bytes.0].map(count))
    };
    let head = [sweep.axis.name(), "≈ cycles".into(), "bytes".into(), "≈ worst tile".into()];
    Some(
        html! { <section><h2>{"Sweep"}</h2>{table(&head, sweep.points.iter().map(row).collect())}</section> },
    )
}

pub fn sweep_options(app: &App, link: &Link) -> Html {
    let Some(document) = &app.feed.last_good else { return Html::default() };
    let dimensions = (0..document.shape().len()).map(Axis::Dimension);
    let axes: Vec<_> = [Axis::Tiles, Axis::Grain]
        .into_iter()
        .chain(document.is_top_k().then_some(Axis::K))
        .chain(dimensions)
        .collect();
    let axis = app.advisor.axis.filter(|axis| axes.contains(axis)).unwrap_or(Axis::Tiles);
    let options = axes.iter().map(|axis| (axis.name(), axis.name())).collect();
    let choose = link.callback(move |name: String| {
        axes.iter().find(|axis| axis.name() == name).map_or(Msg::Nothing, |&axis| Msg::Sweep(axis))
    });
    let again = app
        .advisor
        .sweep
        .is_none()
        .then(|| button("Run").class("primary").sends(link, move || Msg::Sweep(axis)));
    html! { <>{labelled("axis", "Vary", select("axis", options, &axis.name(), choose))}{working(app, link, true).or(again)}</> }
}
