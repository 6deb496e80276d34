//! Searches and sweeps.

use super::{Link, Msg};
use crate::advise::{Axis, Sweep};
use crate::draw::ViewKind;
use crate::engine::{Edit, Reply, Request};
use crate::ui::App;
use crate::ui::client::{Client, Heard};
use std::rc::Rc;
use wasm_bindgen::JsValue;

impl App {
    /// Sweeps along an axis, or with none, searches.
    pub(super) fn start_advice(&mut self, axis: Option<Axis>, link: &Link) {
        let Some(scenario) =
            self.feed.last_good.as_ref().map(|document| document.scenario.to_string())
        else {
            return;
        };
        let request = match axis {
            Some(axis) => {
                (self.look.view, self.advisor.axis) = (ViewKind::Sweep, Some(axis));
                Request::Sweep(scenario, axis)
            }
            None => Request::Search(scenario),
        };
        (self.advisor.progress, self.advisor.is_sweeping) = (0.0, axis.is_some());
        self.advisor
            .client
            .insert(Client::start(link.callback(Msg::Advised)))
            .ask(&request, &JsValue::UNDEFINED);
    }

    pub(super) fn hear_advice(&mut self, heard: Heard) {
        match heard {
            Heard::Reply(Reply::Progress(share), _) => return self.advisor.progress = share,
            Heard::Reply(Reply::Suggestions(suggestions), _) => {
                self.advisor.suggestions = Some(suggestions)
            }
            Heard::Reply(Reply::Swept(sweep), _) => self.advisor.sweep = Some(Rc::new(sweep)),
            Heard::Reply(Reply::Refused(problem), _) => {
                self.alert = Some(format!("That could not be done: {problem}."))
            }
            _ => {
                self.alert =
                    Some("The worker stopped before it had finished. Your scenario is kept.".into())
            }
        }
        self.advisor.client = None;
    }

    /// Advice is about one scenario. A sweep outlives only the opening of one of its own points.
    pub(super) fn forget_advice(&mut self) {
        let advisor = &mut self.advisor;
        (advisor.client, advisor.suggestions, advisor.before_suggestion) = (None, None, None);
        let moved = |(sweep, present): (Rc<Sweep>, usize)| {
            Rc::new(Sweep { present, ..Rc::unwrap_or_clone(sweep) })
        };
        advisor.sweep = advisor.sweep.take().zip(advisor.opening.take()).map(moved);
    }

    pub(super) fn open_swept(&mut self, value: usize) {
        if let Some(sweep) = self.advisor.sweep.as_ref().filter(|sweep| sweep.present != value) {
            self.advisor.opening = Some(value);
            self.feed.queue(Request::Edit(Edit::Set(sweep.axis, value)), JsValue::UNDEFINED);
        }
    }

    pub(super) fn apply_suggestion(&mut self, index: usize, link: &Link) {
        let Some(suggestion) =
            self.advisor.suggestions.as_ref().and_then(|all| all.get(index)).cloned()
        else {
            return;
        };
        let before = self.document.clone();
        self.change(link, |document| document.with_scenario(&suggestion.scenario));
        (self.look.selection, self.advisor.before_suggestion) = (None, before);
    }

    pub(super) fn compare_with_before(&mut self, link: &Link) {
        self.pinned = self.advisor.before_suggestion.take();
        self.save_edit(link);
    }
}
