//! A lesson's page: words, beside the one part of a picture that they describe.

use super::alone;
use super::controls::{button, paragraph, progress};
use crate::app::store::Direction::{Back, Forward};
use crate::app::store::{LessonMove, Message, Store, Walk, WorkerRole};
use crate::app::ui::AppScope;
use crate::app::ui::canvas::Motion;
use crate::present::lessons::{Stop, Topic};
use yew::prelude::*;

pub fn lesson(store: &Store, motion: Option<Motion>, scope: &AppScope) -> Html {
    let Some(walk) = &store.walk else { return Html::default() };
    html! {
        <div class="alone lesson">
            {header(walk.topic, scope)}
            <section class="words" aria-label="Lesson">{card(store, walk, scope)}</section>
            {alone::playable(store, motion, scope, Html::default())}
            {paging(walk.topic, scope)}
        </div>
    }
}

fn header(now: Topic, scope: &AppScope) -> Html {
    let stop = |(index, topic): (usize, Topic)| {
        let number = index + 1;
        let stop = button(number.to_string()).named(format!("{number}. {}", topic.stop().title));
        stop.pressed(topic == now).sends(scope, Message::Turn(LessonMove::To(topic)))
    };
    html! {
        <header>
            <h1>{now.lesson().title}</h1>
            <nav class="tools" aria-label="Pages">{for now.lesson().topics().enumerate().map(stop)}</nav>
            <div class="tools last">{button("Leave lesson").class("plain").sends(scope, Message::Turn(LessonMove::Leave))}</div>
        </header>
    }
}

fn card(store: &Store, walk: &Walk, scope: &AppScope) -> Html {
    let stop = walk.topic.stop();
    let teaching = store.picture.as_ref().and_then(|picture| picture.frame.teaching.as_ref());
    let own = teaching.filter(|teaching| teaching.topic == walk.topic);
    let paragraphs = own.into_iter().flat_map(|teaching| &teaching.paragraphs);
    html! {
        <div class="card" tabindex="0">
            <div class="teaching" aria-live="polite">
                <h2>{stop.title}</h2>
                {for paragraphs.map(|words| paragraph("", words.clone()))}
            </div>
            {experiment(store, walk, &stop, scope)}
        </div>
    }
}

fn experiment(store: &Store, walk: &Walk, stop: &Stop, scope: &AppScope) -> Option<Html> {
    let question = stop.question?;
    let label = |index: usize| stop.variants[index].label;
    let variant = |index| {
        let choice = button(label(index)).pressed(index == walk.variant);
        choice.sends(scope, Message::Turn(LessonMove::Try(index)))
    };
    let outcome = |(&index, headline): (&usize, &String)| {
        html! { <li><b>{label(index)}</b>{" "}{headline}</li> }
    };
    let search = store.job(WorkerRole::Advice);
    Some(html! {
        <div class="experiment" role="group" aria-label="Try it">
            <p><b>{"Try it. "}</b>{question}</p>
            <div class="tools">{for (0..stop.variants.len()).map(variant)}</div>
            {search.map(|job| progress("Searching", job.progress, Html::default()))}
            if walk.outcomes.len() > 1 { <ul>{for walk.outcomes.iter().map(outcome)}</ul> }
        </div>
    })
}

fn paging(now: Topic, scope: &AppScope) -> Html {
    let onward = match now.next() {
        Some(next) if next.lesson() == now.lesson() => "Continue",
        Some(_) => "Next lesson",
        None => "Finish",
    };
    let page = |direction| Message::Turn(LessonMove::Page(direction));
    html! {
        <nav class="paging" aria-label="Previous and next page">
            {button("Back").disabled(now.previous().is_none()).sends(scope, page(Back))}
            {button(onward).class("primary").sends(scope, page(Forward))}
        </nav>
    }
}
