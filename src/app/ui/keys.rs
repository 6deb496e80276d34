//! The keyboard.

use super::browser::{self, is_within};
use super::{AppScope, focus, mode_on_screen, option};
use crate::app::engine::SideTab;
use crate::app::store::Direction::{Back, Forward};
use crate::app::store::{Dialog, Go, LessonMove, Message, Mode};
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::study::Selection;
use crate::present::draw::{Pick, ViewOption};
use crate::present::explain::Jump;
use crate::present::export::Format;
use gloo_timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, KeyboardEvent};

/// Each key, and what it does.
pub const KEYS: [(&str, &str); 18] = [
    ("Space", "Play or pause"),
    ("← →  or  , .  or  PageUp PageDown", "Previous or next step"),
    ("Shift ← →", "Previous or next round"),
    ("[ ]", "Previous or next phase"),
    ("Home, End", "First or last step"),
    ("1 to 4", "Switch view"),
    ("T", "Show the table of operations"),
    ("F", "Present, or stop presenting"),
    ("+ − 0", "Zoom in, out, or to fit"),
    ("W A S D", "Pan"),
    ("J K", "Select the next or previous tile, or element"),
    ("I, O", "Select the first input, or output"),
    ("G", "Go to a tile"),
    ("E", "Go to the editor"),
    ("P", "While painting: give the selected element to the brush's tile"),
    ("Esc", "Leave a field, close a menu, or clear the selection"),
    ("Ctrl Z, Ctrl Y", "Undo, redo"),
    ("Ctrl O, Ctrl S", "Open, save"),
];

const ZOOM_STEP: f64 = 1.6;
/// The fraction of the pane that one press pans by.
const PAN_STEP: f32 = 0.25;
const TYPED_IN: &str = "textarea, select, input:is([type=text], [type=number])";

enum Action {
    Tell(Message),
    OpenFile,
    LeaveField,
    GoToShape,
    GoToTile,
}

impl Action {
    /// A key that does nothing in this mode is left to the browser.
    fn suits(&self, mode: Mode) -> bool {
        match self {
            Self::Tell(message) => mode.admits(message),
            Self::OpenFile | Self::LeaveField | Self::GoToShape | Self::GoToTile => {
                mode == Mode::Workbench
            }
        }
    }
}

pub fn press(event: &Event, scope: &AppScope) {
    let Some(mode) = mode_on_screen(scope) else { return };
    let shows_table = scope.get_component().is_some_and(|app| app.store.shows_table());
    let action = event.dyn_ref().and_then(|event| action(event, mode, shows_table));
    let Some(action) = action.filter(|action| action.suits(mode)) else { return };
    event.prevent_default();
    match action {
        Action::Tell(message) => scope.send_message(message),
        Action::LeaveField => focus::focus_picture(),
        Action::OpenFile => {
            if let Some(input) = browser::element::<HtmlElement>("open") {
                input.click();
            }
        }
        Action::GoToShape => focus::focus_field("tensor.shape"),
        Action::GoToTile => {
            scope.send_message(Message::Tab(Some(SideTab::Selection)));
            // The field may not exist until the page has been drawn again.
            Timeout::new(0, || focus::focus_field("go-to")).forget();
        }
    }
}

fn action(event: &KeyboardEvent, mode: Mode, shows_table: bool) -> Option<Action> {
    let key = event.key().to_ascii_lowercase();
    if event.default_prevented() || is_within(event, "dialog") || event.alt_key() {
        return None;
    }
    if event.ctrl_key() || event.meta_key() {
        return with_control(&key, event.shift_key());
    }
    if is_within(event, TYPED_IN) {
        return (key == "escape").then_some(Action::LeaveField);
    }
    match key.as_str() {
        _ if is_the_controls_own(event, &key) => None,
        // These scroll the table.
        " " | "arrowleft" | "arrowright" | "pageup" | "pagedown" | "home" | "end"
            if shows_table =>
        {
            None
        }
        "pageup" if mode == Mode::Lesson => {
            Some(Action::Tell(Message::Turn(LessonMove::Page(Back))))
        }
        "pagedown" if mode == Mode::Lesson => {
            Some(Action::Tell(Message::Turn(LessonMove::Page(Forward))))
        }
        "f" => Some(Action::Tell(Message::Present(mode != Mode::Presenting))),
        "e" => Some(Action::GoToShape),
        "g" => Some(Action::GoToTile),
        _ => plain(&key, event.shift_key()).map(Action::Tell),
    }
}

/// Space presses a button, and the named keys move a slider.
fn is_the_controls_own(event: &Event, key: &str) -> bool {
    match key {
        " " => is_within(event, "button, a, input:not([type=range])"),
        "arrowleft" | "arrowright" | "home" | "end" => is_within(event, "input[type=range]"),
        _ => false,
    }
}

fn with_control(key: &str, shift: bool) -> Option<Action> {
    Some(match key {
        "z" if !shift => Action::Tell(Message::Undo),
        "z" | "y" => Action::Tell(Message::Redo),
        "s" => Action::Tell(Message::Export(Format::Scenario.into())),
        "o" => Action::OpenFile,
        _ => return None,
    })
}

fn plain(key: &str, shift: bool) -> Option<Message> {
    let zoom = |zoom| Message::Steer { across: 0.0, down: 0.0, zoom };
    let pan = |across, down| Message::Steer { across, down, zoom: 1.0 };
    let select = |selection| Message::Pick(Pick::Jump(Jump::select(selection)));
    Some(match key {
        " " => Message::TogglePlay,
        "arrowleft" if shift => Message::Go(Go::Round(Back)),
        "arrowright" if shift => Message::Go(Go::Round(Forward)),
        "arrowleft" | "," | "pageup" => Message::Go(Go::Step(Back)),
        "arrowright" | "." | "pagedown" => Message::Go(Go::Step(Forward)),
        "[" => Message::Go(Go::Phase(Back)),
        "]" => Message::Go(Go::Phase(Forward)),
        "home" => Message::Go(Go::To(StepNumber::START)),
        "end" => Message::Go(Go::End),
        "1" | "2" | "3" | "4" => Message::NthView(key.parse::<usize>().ok()? - 1),
        "+" | "=" => zoom(ZOOM_STEP),
        "-" => zoom(1.0 / ZOOM_STEP),
        "0" => option(ViewOption::Fit),
        "w" => pan(0.0, PAN_STEP),
        "s" => pan(0.0, -PAN_STEP),
        "a" => pan(PAN_STEP, 0.0),
        "d" => pan(-PAN_STEP, 0.0),
        "j" => Message::SelectNext(Forward),
        "k" => Message::SelectNext(Back),
        "i" => select(Selection::Input(SeenIndex(0))),
        "o" => select(Selection::Output(SeenIndex(0))),
        "t" => Message::ShowTable,
        "p" => Message::PaintSelection,
        "?" => Message::Dialog(Some(Dialog::Help)),
        "escape" => Message::Escape,
        _ => return None,
    })
}
