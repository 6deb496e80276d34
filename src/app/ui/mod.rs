//! The page. It draws the [`Store`], passes it what the user does, and performs its effects.

mod browser;
mod canvas;
mod client;
mod effects;
mod files;
mod first_picture;
mod focus;
mod keys;
mod storage;
mod view;
mod window;

use crate::app::store::{LessonMove, Message, Mode, Restored, Store, WorkId, WorkerRole};
use crate::present::draw::{Pick, ViewOption};
use crate::present::lessons::Topic;
use client::{Client, Heard};
use files::OpenedFiles;
use focus::FocusKeeper;
use gloo_events::EventListener;
use std::collections::BTreeMap;
use storage::Storage;
use yew::prelude::*;

/// Replaces the HTML's placeholder with the page.
pub fn start_page() {
    first_picture::take_from_html();
    yew::Renderer::<App>::new().render();
}

/// The root component. A lesson is a second one within it, with a store and workers of its own.
struct App {
    store: Store,
    workers: BTreeMap<WorkerRole, Client>,
    files: OpenedFiles,
    storage: Storage,
    motion: Option<canvas::Motion>,
    focus: FocusKeeper,
    on_leave: Callback<()>,
    _listeners: Vec<EventListener>,
}

/// The root has none of these.
#[derive(Default, PartialEq, Properties)]
struct LessonProps {
    opens_at: Option<Topic>,
    on_leave: Callback<()>,
}

/// What happens to the page. All but the first hold something of the browser's.
struct Event(Happening);

enum Happening {
    Message(Message),
    Heard(WorkerRole, Heard),
    /// Files or pasted text, to be opened.
    Brought(Vec<files::Brought>),
    Read {
        id: WorkId,
        outcome: Result<Option<Box<Restored>>, String>,
        files: Vec<files::Stored>,
    },
}

impl From<Message> for Event {
    fn from(message: Message) -> Self {
        Self(Happening::Message(message))
    }
}

impl From<Happening> for Event {
    fn from(happening: Happening) -> Self {
        Self(happening)
    }
}

type AppScope = yew::html::Scope<App>;

/// A scope as a component's property. There is only one page, so all its scopes are equal.
#[derive(Clone)]
struct Sender(AppScope);

impl PartialEq for Sender {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The mode of a store that is on screen. One that a lesson has set aside must not hear the reader.
fn mode_on_screen(scope: &AppScope) -> Option<Mode> {
    let store = &scope.get_component()?.store;
    store.set_aside_for.is_none().then(|| store.mode())
}

fn option(option: ViewOption) -> Message {
    Message::Pick(Pick::Option(option))
}

impl Component for App {
    type Message = Event;
    type Properties = LessonProps;

    fn create(context: &Context<Self>) -> Self {
        let scope = context.link();
        let name = browser::unique_name();
        let LessonProps { opens_at, on_leave } = context.props();
        let mode = match opens_at {
            Some(_) => Mode::Lesson,
            None if browser::query(browser::EMBED).is_some() => Mode::Embedded,
            None => Mode::Workbench,
        };
        let mut app = Self {
            store: Store::in_mode(name.clone(), mode),
            workers: BTreeMap::new(),
            files: OpenedFiles::default(),
            storage: Storage::new(name, scope.clone()),
            motion: None,
            focus: FocusKeeper::new(),
            on_leave: on_leave.clone(),
            _listeners: window::listen(mode, scope),
        };
        app.tell(option(ViewOption::Dark(browser::prefers(browser::DARK))), scope);
        if let Some(topic) = *opens_at {
            app.tell(Message::Turn(LessonMove::To(topic)), scope);
        } else {
            app.tell(window::arrival(mode), scope);
            app.tell(window::lesson_in_address(), scope);
            if first_picture::was_play_pressed() {
                app.tell(Message::TogglePlay, scope);
            }
        }
        app
    }

    fn update(&mut self, context: &Context<Self>, Event(happening): Event) -> bool {
        let scope = context.link();
        match happening {
            Happening::Message(message) => self.tell(message, scope),
            Happening::Heard(role, heard) => self.hear(role, heard, scope),
            Happening::Brought(brought) => {
                let incoming = brought.into_iter().map(|each| self.files.bring(each)).collect();
                self.tell(Message::Open(incoming), scope);
            }
            Happening::Read { id, outcome, files } => {
                self.files.hold(files);
                self.tell(Message::Read { id, outcome }, scope);
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        if let Some(topic) = self.store.set_aside_for {
            let on_leave = context.link().callback(|()| Message::SetAsideFor(None));
            return html! { <App opens_at={Some(topic)} {on_leave} /> };
        }
        view::page(&self.store, self.motion, context.link())
    }

    fn rendered(&mut self, _: &Context<Self>, _first: bool) {
        browser::settle_controls();
        self.focus.settle();
    }
}
