//! The page. It draws the [`Store`], passes it what the user does, and performs its effects.

mod browser;
mod canvas;
mod client;
mod effects;
mod files;
mod focus;
mod keys;
mod storage;
mod view;
mod window;

use crate::draw::{Pick, ViewOption};
use crate::store::{Lane, Message, Mode, Restored, Store, WorkId};
use client::{Client, Heard};
use files::Files;
use focus::FocusKeeper;
use gloo_events::EventListener;
use std::collections::BTreeMap;
use storage::Storage;
use yew::prelude::*;

/// The root component.
pub struct App {
    store: Store,
    workers: BTreeMap<Lane, Client>,
    files: Files,
    storage: Storage,
    motion: Option<canvas::Motion>,
    focus: FocusKeeper,
    _listeners: Vec<EventListener>,
}

/// What happens to the page. All but the first hold something of the browser's.
pub struct Event(Happening);

enum Happening {
    Told(Message),
    Heard(Lane, Heard),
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
        Self(Happening::Told(message))
    }
}

impl From<Happening> for Event {
    fn from(happening: Happening) -> Self {
        Self(happening)
    }
}

type AppScope = yew::html::Scope<App>;

fn option(option: ViewOption) -> Message {
    Message::Pick(Pick::Option(option))
}

impl Component for App {
    type Message = Event;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let scope = context.link();
        let name = browser::unique_name();
        let is_embedded = browser::query(browser::EMBED).is_some();
        let mode = if is_embedded { Mode::Embedded } else { Mode::Workbench };
        let mut app = Self {
            store: Store::in_mode(name.clone(), mode),
            workers: BTreeMap::new(),
            files: Files::default(),
            storage: Storage::new(name, scope.clone()),
            motion: None,
            focus: FocusKeeper::new(),
            _listeners: window::listen(mode, scope),
        };
        // The worker starts up while the page is first laid out.
        app.worker(Lane::Picture, scope);
        app.tell(option(ViewOption::Dark(browser::prefers(browser::DARK))), scope);
        app.tell(window::arrival(mode), scope);
        app
    }

    fn update(&mut self, context: &Context<Self>, Event(happening): Event) -> bool {
        let scope = context.link();
        match happening {
            Happening::Told(message) => self.tell(message, scope),
            Happening::Heard(lane, heard) => self.hear(lane, heard, scope),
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
        view::page(&self.store, self.motion, context.link())
    }

    fn rendered(&mut self, _: &Context<Self>, _first: bool) {
        browser::settle_controls();
        self.focus.settle();
    }
}
