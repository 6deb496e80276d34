//! The page. Views emit [`Msg`]s, `update` applies them, and the worker is then asked for whatever is out of date.

mod browser;
mod canvas;
mod client;
mod document;
mod keys;
mod storage;
mod tour;
mod update;
mod view;

use crate::advise::{Axis, Suggestion, Sweep};
use crate::draw::ViewState;
use crate::engine::{Frame, Outline, Panel};
use crate::problem::Problem;
use client::Client;
use document::Document;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use std::collections::BTreeMap;
use std::rc::Rc;
use update::{Feed, Msg};
use yew::prelude::*;

#[derive(Default)]
pub struct App {
    /// Absent until the stored work or the link has been read.
    document: Option<Rc<Document>>,
    undo: Vec<Rc<Document>>,
    redo: Vec<Rc<Document>>,
    /// What is typed in a field, by key path, and why it cannot be used if it cannot.
    drafts: BTreeMap<String, (String, Option<String>)>,
    /// Keystrokes in this field make one edit.
    typing_in: Option<String>,
    pinned: Option<Rc<Document>>,
    work: storage::WorkId,
    recent: Vec<storage::Recent>,

    look: ViewState,
    panels: Vec<Panel>,
    /// The tile that dragging over a tensor paints.
    brush: Option<usize>,
    popup: Option<Popup>,
    tour: Option<usize>,
    shows_options: bool,

    outline: Option<Rc<Outline>>,
    frame: Option<Rc<Frame>>,
    /// What is wrong with the scenario, and what went wrong with anything else.
    problem: Option<Problem>,
    alert: Option<String>,
    notice: Option<String>,

    playback: Playback,
    feed: Feed,
    advisor: Advisor,
    _listeners: Vec<EventListener>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Popup {
    Examples,
    Export,
    Help,
    Share {
        address: String,
        left_out: Option<String>,
    },
    /// With the text so far, and what was wrong with it.
    Mapping(String, Option<String>),
}

#[derive(Default)]
struct Playback {
    playing: bool,
    /// Doublings of the usual speed.
    speed: i32,
    /// The step that is to be animated when its picture comes.
    awaited: Option<usize>,
    motion: Option<canvas::Motion>,
    timer: Option<Timeout>,
}

/// Searches and sweeps run in a worker of their own, so that the picture stays live.
#[derive(Default)]
struct Advisor {
    client: Option<Client>,
    is_sweeping: bool,
    progress: f32,
    suggestions: Option<Vec<Suggestion>>,
    axis: Option<Axis>,
    sweep: Option<Rc<Sweep>>,
    /// The swept value that is being opened.
    opening: Option<usize>,
    before_suggestion: Option<Rc<Document>>,
}

impl Component for App {
    type Message = Msg;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let mut app = Self { _listeners: keys::listen(context.link()), ..Self::default() };
        // The worker starts up while the page is first laid out.
        app.feed.client(context.link());
        app.look.dark = browser::prefers(browser::DARK);
        app.arrive(context.link());
        app.catch_up(context.link());
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Msg) -> bool {
        let changed = self.apply(message, context.link());
        self.catch_up(context.link());
        changed
    }

    fn view(&self, context: &Context<Self>) -> Html {
        view::page(self, context.link())
    }

    fn rendered(&mut self, _: &Context<Self>, _first: bool) {
        browser::settle_controls();
    }
}
