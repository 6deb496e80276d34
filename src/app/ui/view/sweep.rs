//! The sweep's controls, and its points as a table.

use super::advice::working;
use super::controls::{FieldOption, button, labelled, paragraph, select};
use super::number_field::NumberField;
use super::table;
use crate::app::store::{Message, Store};
use crate::app::ui::AppScope;
use crate::core::words::count;
use crate::present::advise::{Axis, Figures, SweepPoint, SweepRange};
use crate::present::draw::Pick;
use crate::present::export::Format;
use yew::prelude::*;

/// Each point can be opened from it.
pub fn table(store: &Store, scope: &AppScope) -> Html {
    let Some(sweep) = &store.advisor.sweep else {
        return paragraph("note", "Run the sweep to list its points here.");
    };
    let row = |&SweepPoint { value, figures }: &SweepPoint| {
        let Figures { cycles, exchanged, worst_tile_bytes, .. } = figures;
        let open = Message::Pick(Pick::SweptValue(value));
        let name = button(count(value)).class("link").sends(scope, open);
        table::row(name, &[cycles.0, exchanged.0, worst_tile_bytes.0].map(count))
    };
    let head = [sweep.axis.name(), "≈ cycles".into(), "bytes sent".into(), "≈ worst tile".into()];
    let head = head.into_iter().map(|name| html! { <th scope="col">{name}</th> }).collect();
    html! {
        <section>
            <h2>{"Sweep"}</h2>
            {table::table(head, sweep.points.iter().map(row).collect())}
        </section>
    }
}

pub fn controls(store: &Store, scope: &AppScope) -> Html {
    let axes = store.sweep_axes();
    let axis = store.screen.sweep.map_or(Axis::Tiles, |setting| setting.axis);
    let chosen = axes.iter().position(|other| *other == axis).unwrap_or(0).to_string();
    let choices = axes.iter().enumerate().map(|(index, axis)| FieldOption::new(index, axis.name()));
    let choices = choices.collect();
    let choose = scope.batch_callback(move |index: String| {
        Some(Message::Sweep(*axes.get(index.parse::<usize>().ok()?)?).into())
    });
    let reach = store.screen.sweep.map(|setting| setting.reach).unwrap_or_default();
    let run = button("Run").class("primary").sends(scope, Message::SweepOver(reach));
    let export = button("Export CSV").sends(scope, Message::Export(Format::Sweep.into()));
    html! {
        <div class="tool">
            {labelled("axis", "Vary", select("axis", choices, &chosen, choose))}
            {range(store, reach, scope)}
            <div>
                if store.advisor.is_sweep_stopped {
                    {run}
                } else if store.advisor.sweep.is_some() {
                    {export}
                } else if store.advisor.is_sweeping {
                    {working(store, "Sweeping", scope)}
                }
            </div>
        </div>
    }
}

/// An end that is left empty is chosen to suit the scenario.
fn range(store: &Store, reach: SweepRange, scope: &AppScope) -> Html {
    let points = store.advisor.sweep.as_ref().map_or(&[][..], |sweep| &sweep.points);
    let shown = |point: Option<&SweepPoint>| point.map(|it| AttrValue::from(it.value.to_string()));
    let set_from = scope.callback(move |from| Message::SweepOver(SweepRange { from, ..reach }));
    let set_to = scope.callback(move |to| Message::SweepOver(SweepRange { to, ..reach }));
    html! {
        <>
            <NumberField id="from" label="From" value={reach.from} placeholder={shown(points.first())}
                on_finish={set_from} />
            <NumberField id="to" label="To" value={reach.to} placeholder={shown(points.last())}
                on_finish={set_to} />
        </>
    }
}
