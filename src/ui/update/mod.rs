//! The one reducer. Each topic's changes are in a file of their own.

mod advice;
mod editing;
mod feed;
mod playback;
mod work;

pub use feed::Feed;
pub use playback::Go;

use super::client::Heard;
use super::storage::{self, Recent, Work};
use super::{App, Popup};
use crate::advise::Axis;
use crate::draw::{Pick, Point, ViewState};
use crate::engine::{Edit, Format, Panel, Request};
use crate::scenario::examples::Example;
use json::Value;
use wasm_bindgen::JsValue;
use web_sys::Blob;
use yew::html::Scope;

type Link = Scope<App>;

pub enum Msg {
    Nothing,
    /// A key path, what was typed for it, and the value that this makes.
    Type(String, String, Result<Value, String>),
    LeaveField,
    Set(String, Value),
    Edit(Edit),
    PaintSelection,
    Brush(Option<usize>),
    Undo,
    Redo,
    TogglePin,

    /// The address or the history entry has changed.
    Arrive,
    Restore(String),
    Restored(String, Result<Option<Box<Work>>, String>),
    Recent(Vec<Recent>),
    Example(&'static Example),
    Operation(&'static str),
    Open(Vec<(String, Blob)>),
    Export(Format),

    Look(Box<dyn FnOnce(&mut ViewState)>),
    Tab(usize),
    Pick(Pick),
    /// Pans by shares of the main pane, and zooms by a factor.
    Steer(Point, f64),
    SelectNext(bool),
    Go(Go),
    TogglePlay,
    Advance,
    Speed(i32),

    TogglePanel(Panel),
    ToggleOptions,
    Popup(Option<Popup>),
    Tour(Option<usize>),
    Escape,
    Alert(Option<String>),
    DismissNotice,

    Heard(Heard),
    /// A request has taken long enough to be worth showing, or abandoning.
    Slow,
    Cancel,
    Search,
    Sweep(Axis),
    Advised(Heard),
    CancelAdvice,
    ApplySuggestion(usize),
    CompareWithBefore,
}

impl Msg {
    pub fn look(change: impl FnOnce(&mut ViewState) + 'static) -> Self {
        Self::Look(Box::new(change))
    }
}

impl App {
    /// Returns whether the page must be drawn again.
    pub(super) fn apply(&mut self, message: Msg, link: &Link) -> bool {
        match message {
            Msg::Nothing => return false,
            Msg::Type(path, text, value) => self.type_in(path, text, value, link),
            Msg::LeaveField => self.leave_field(),
            Msg::Set(path, value) => self.change(link, |document| document.edited(&path, value)),
            Msg::Edit(edit) => self.feed.queue(Request::Edit(edit), JsValue::UNDEFINED),
            Msg::PaintSelection => self.paint_selection(),
            Msg::Brush(brush) => self.take_brush(brush),
            Msg::Undo => self.travel(false, link),
            Msg::Redo => self.travel(true, link),
            Msg::TogglePin => self.toggle_pin(link),

            Msg::Arrive => self.arrive(link),
            Msg::Restore(id) => self.reopen(id, link),
            Msg::Restored(id, work) => self.restore(id, work, link),
            Msg::Recent(recent) => self.recent = recent,
            Msg::Example(example) => self.open_example(example, link),
            Msg::Operation(key) => self.switch_operation(key, link),
            Msg::Open(files) => self.open_files(files),
            Msg::Export(format) => {
                self.popup = None;
                self.feed.queue(Request::Export(format, self.look.clone()), JsValue::UNDEFINED);
            }

            Msg::Tab(at) => {
                self.look.view = self.tabs().nth(at).map_or(self.look.view, |(view, _)| view)
            }
            Msg::Look(change) => change(&mut self.look),
            Msg::Pick(Pick::Jump(jump)) => self.jump(jump),
            Msg::Pick(Pick::SweptValue(value)) => self.open_swept(value),
            Msg::Pick(Pick::Option(option)) => self.look.set(option),
            Msg::Steer(shift, factor) => self.steer(shift, factor),
            Msg::SelectNext(forward) => self.select_next(forward),
            Msg::Go(go) => self.go(go),
            Msg::TogglePlay => self.toggle_play(),
            Msg::Advance => return self.advance(),
            Msg::Speed(speed) => self.playback.speed = speed,

            Msg::TogglePanel(panel) if self.panels.contains(&panel) => {
                self.panels.retain(|open| *open != panel)
            }
            Msg::TogglePanel(panel) => self.panels.push(panel),
            Msg::ToggleOptions => self.shows_options ^= true,
            Msg::Popup(popup) => {
                if popup == Some(Popup::Examples) {
                    link.send_future(async {
                        Msg::Recent(storage::recent().await.unwrap_or_default())
                    });
                }
                self.popup = popup;
            }
            Msg::Tour(stop) => self.tour_to(stop, link),
            Msg::Escape => {
                if self.popup.take().is_none() && self.brush.take().is_none() {
                    self.look.selection = None;
                }
            }
            Msg::Alert(alert) => self.alert = alert,
            Msg::DismissNotice => self.notice = None,

            Msg::Heard(heard) => self.hear(heard, link),
            Msg::Slow => self.feed.is_slow = true,
            Msg::Cancel => self.cancel(),
            Msg::Search => self.start_advice(None, link),
            Msg::Sweep(axis) => self.start_advice(Some(axis), link),
            Msg::Advised(heard) => self.hear_advice(heard),
            Msg::CompareWithBefore => self.compare_with_before(link),
            Msg::CancelAdvice => self.advisor.client = None,
            Msg::ApplySuggestion(index) => self.apply_suggestion(index, link),
        }
        true
    }
}
