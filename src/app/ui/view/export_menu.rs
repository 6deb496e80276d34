//! The Export menu, and the list of the formats that fewer people need.

use super::controls::button;
use super::menu::{Menu, entry};
use crate::app::store::{Dialog, Message, Store};
use crate::app::ui::AppScope;
use crate::present::draw::ViewKind;
use crate::present::export::{Export, Format};
use yew::prelude::*;

pub fn export_menu(store: &Store, scope: &AppScope) -> Html {
    let entry = |name, about, message: Message| {
        entry(name, about, scope.callback(move |_| message.clone()))
    };
    let plan = Export::svg(store.screen.view.of_whole_plan(ViewKind::Dataflow));
    let figure = Message::OpenFigure { is_animation: false };
    let animation = Message::OpenFigure { is_animation: true };
    let others = Message::Dialog(Some(Dialog::Formats));
    html! {
        <Menu name="Export">
            {entry("Plan diagram (SVG)", "The whole plan in one picture", Message::Export(plan))}
            {entry("Figure…", "SVG, PDF or PNG, sized for a paper or a slide", figure)}
            {entry("Animation…", "This view playing, as a GIF", animation)}
            {entry("Other formats…", "C++, NumPy, JSON, CSV, DOT or a trace", others)}
            {entry("Save scenario…", "A file that reopens this work, with its data", Message::Export(Format::Scenario.into()))}
        </Menu>
    }
}

pub fn other_formats(store: &Store, scope: &AppScope) -> Html {
    let file = |label: &'static str, export| button(label).sends(scope, Message::Export(export));
    let view = &store.screen.view;
    let has_carried_values = store.picture.as_ref().is_some_and(|it| it.frame.has_carried_values);
    let is_comparing = store.work.pinned.is_some() && view.view != ViewKind::Sweep;
    let this_view = if is_comparing { "This comparison (SVG)" } else { "This view (SVG)" };
    html! {
        <>
            <h3>{"Code and results"}</h3>
            <div class="actions">
                {file("Poplar C++", Format::Cpp.into())}
                {file("Result (NumPy)", Format::Npy.into())}
                if has_carried_values { {file("Carried values (NumPy)", Format::Carried.into())} }
            </div>
            <h3>{"The plan"}</h3>
            <div class="actions">
                {file("Plan (JSON)", Format::Json.into())}
                {file("Graph (DOT)", Format::Dot.into())}
                {file("Tiles (CSV)", Format::Csv.into())}
                {file("Trace (Perfetto)", Format::Trace.into())}
            </div>
            <h3>{"Pictures"}</h3>
            <div class="actions">
                {file(this_view, Export::svg(view.clone()))}
                {button("This view (PNG)").sends(scope, Message::Screenshot)}
                {file("Storyboard (SVG)", Export::svg(view.of_whole_plan(ViewKind::Storyboard)))}
            </div>
        </>
    }
}
