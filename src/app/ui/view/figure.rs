//! The picture, with its headline above it and the clock within or below it.

use super::controls::{button, progress};
use super::{clock, operations, text, view_tabs};
use crate::app::store::{Message, Mode, Store, WorkerRole};
use crate::app::ui::canvas::{Canvas, Gesture, Motion};
use crate::app::ui::{AppScope, first_picture, option};
use crate::present::draw::ViewOption;
use yew::prelude::*;

/// `tools` end the clock's row.
pub fn figure(store: &Store, motion: Option<Motion>, scope: &AppScope, tools: Html) -> Html {
    let table = store.table().filter(|_| store.shows_table());
    let class = classes!(
        clock::in_scene(store).map(|_| "clock-in-scene"),
        store.mistake().map(|_| "outdated"),
        table.map(|_| "with-table"),
    );
    let has_tabs = matches!(store.mode(), Mode::Workbench | Mode::Presenting);
    html! {
        <figure {class}>
            <figcaption>
                <div class="caption" aria-live={if store.playback.is_playing { "off" } else { "polite" }}>
                    {caption(store, scope)}
                </div>
                <div class="choices">
                    if has_tabs { {view_tabs::tabs(store, scope)} }
                    if store.mode() != Mode::Lesson && table.is_none() { {view_tabs::settings(store, scope)} }
                </div>
            </figcaption>
            <div class="plate">
                {picture(store, motion, scope)}
                {clock::clock(store, scope, tools)}
                {table.map(|table| operations::operations(store, table, scope))}
            </div>
        </figure>
    }
}

fn caption(store: &Store, scope: &AppScope) -> Option<Html> {
    if let Some(table) = store.table().filter(|_| store.shows_table()) {
        return Some(operations::caption(store, table, scope));
    }
    let picture = store.picture.as_ref()?;
    let caption = &picture.frame.scene.caption;
    Some(html! {
        <>
            <h2 class="what" style={format!("--letters: {}", caption.headline.chars().count())}>
                {&caption.headline}
            </h2>
            <p class="why">{text::with_followed_value(&caption.why, scope)}</p>
        </>
    })
}

fn picture(store: &Store, motion: Option<Motion>, scope: &AppScope) -> Html {
    let frame = store.picture.as_ref().map(|picture| picture.frame.clone());
    let motion =
        motion.filter(|motion| frame.as_ref().is_some_and(|frame| frame.step == motion.step));
    let send = scope.callback(|gesture| match gesture {
        Gesture::Pick(pick) => Message::Pick(pick),
        Gesture::ClickedNothing => Message::ClearSelection,
        Gesture::Paint(paint) => Message::Edit(paint),
    });
    let brush = store.brush.map(|tile| tile.index());
    let awaits_first_picture = store.picture.is_none() && store.is_first_example();
    html! {
        <div class="frame" id="picture" tabindex="-1">
            <Canvas {frame} view={store.screen.view.clone()} mode={store.mode()} {motion} {brush} {send} />
            <div>{first_picture::stand_in().filter(|_| awaits_first_picture)}</div>
            <div class="over-picture">{over_picture(store, scope)}</div>
            <p id="about-picture" class="unseen">{about_picture(store)}</p>
        </div>
    }
}

/// What a screen reader says of the picture.
fn about_picture(store: &Store) -> Option<Html> {
    let outline = store.outline()?;
    Some(html! {
        <>
            <span class="description">{&outline.description}</span>{". "}
            <span class="headline">{&outline.headline}</span>
        </>
    })
}

fn over_picture(store: &Store, scope: &AppScope) -> Option<Html> {
    if let Some(job) = store.job(WorkerRole::Picture).filter(|job| job.is_slow) {
        let cancel = button("Cancel").sends(scope, Message::Cancel);
        return Some(progress("Working", job.progress, cancel));
    }
    if store.mistake().is_some() {
        let state = match store.picture {
            Some(_) => "This is the last valid plan.",
            None => "There is no plan to show yet.",
        };
        return Some(html! { <p>{state}</p> });
    }
    let fit = button("Fit").tip("Show the whole picture again (0)");
    store.screen.view.is_zoomed().then(|| fit.sends(scope, option(ViewOption::Fit)))
}
