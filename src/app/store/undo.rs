//! Undo and redo, which cover edits and also whatever replaced the work.

use super::{Edition, Screen, Store, Work, WorkId};

const DEPTH: usize = 200;

#[derive(Default)]
pub(super) struct UndoHistory {
    past: Vec<Moment>,
    future: Vec<Moment>,
    /// The field whose keystrokes make the last edit.
    typing_in: Option<String>,
    /// The edition from before the last edits, if they all only changed the layout.
    before_new_layout: Option<Edition>,
}

struct Moment {
    work: Work,
    /// What was on screen, if other work then took its place.
    screen: Option<Screen>,
    /// What Compare would have shown then.
    before_new_layout: Option<Edition>,
}

impl UndoHistory {
    pub fn works(&self) -> impl Iterator<Item = &Work> {
        self.past.iter().chain(&self.future).map(|moment| &moment.work)
    }

    fn push(&mut self, work: &Work, screen: Option<Screen>) {
        let before_new_layout = self.before_new_layout.take();
        let moment = Moment { work: work.clone(), screen, before_new_layout };
        if self.past.len() == DEPTH {
            self.past.remove(0);
        }
        self.past.push(moment);
        self.future.clear();
        self.typing_in = None;
    }

    pub fn remember(&mut self, work: &Work) {
        self.push(work, None);
    }

    pub fn remember_before_leaving(&mut self, work: &Work, screen: &Screen) {
        self.push(work, Some(screen.clone()));
    }

    pub fn remember_before_typing(&mut self, work: &Work, path: &str) {
        self.remember(work);
        self.typing_in = Some(path.to_owned());
    }

    /// The edition from before the keystrokes in this field, if they made the last edit.
    pub fn before_typing(&self, path: &str) -> Option<&Edition> {
        self.typing_in.as_ref().filter(|field| *field == path)?;
        Some(&self.past.last()?.work.edition)
    }

    /// Takes that edition off the history, and returns it.
    pub fn take_back_typing(&mut self, path: &str) -> Option<Edition> {
        self.typing_in.take().filter(|field| field == path)?;
        Some(self.past.pop()?.work.edition)
    }

    pub fn end_typing(&mut self) {
        self.typing_in = None;
    }

    pub fn before_new_layout(&self) -> Option<&Edition> {
        self.before_new_layout.as_ref()
    }

    pub fn set_before_new_layout(&mut self, edition: Edition) {
        self.before_new_layout = Some(edition);
    }

    /// The work has moved to a record of its own, and its history with it.
    pub fn rename(&mut self, old: &WorkId, new: &WorkId) {
        for moment in self.past.iter_mut().chain(&mut self.future) {
            if moment.work.id == *old {
                moment.work.id = new.clone();
                moment.work.is_own = true;
            }
        }
    }
}

impl Store {
    pub fn can_undo(&self) -> bool {
        !self.history.past.is_empty() || self.has_pending_change() || self.has_draft_mistake()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.future.is_empty()
    }

    /// Whether Compare would show the layout from before a suggestion or painting.
    pub fn has_new_layout(&self) -> bool {
        self.history.before_new_layout.is_some()
    }

    pub(super) fn has_draft_mistake(&self) -> bool {
        self.drafts.values().any(|draft| draft.mistake.is_some())
    }

    /// The last thing done may be one that has not reached the document.
    pub(super) fn undo(&mut self) {
        let had_mistake = self.has_draft_mistake();
        self.drafts.clear();
        if had_mistake || self.withdraw_pending_change() {
            return;
        }
        if let Some(moment) = self.history.past.pop() {
            let left = self.return_to(moment);
            self.history.future.push(left);
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(moment) = self.history.future.pop() {
            let left = self.return_to(moment);
            self.history.past.push(left);
        }
    }

    /// Returns the moment that is left.
    fn return_to(&mut self, moment: Moment) -> Moment {
        let before_new_layout =
            std::mem::replace(&mut self.history.before_new_layout, moment.before_new_layout);
        let mut left = Moment { work: self.work.clone(), screen: None, before_new_layout };
        self.history.typing_in = None;
        self.drafts.clear();
        self.notice = None;
        match moment.screen {
            Some(screen) => {
                left.screen = Some(self.screen.clone());
                self.take_up(moment.work, screen);
                self.name_entry();
                // Its record may hold a later state, if Back has led to it meanwhile.
                if self.work.is_own {
                    self.keep();
                }
            }
            None => {
                self.show_edition(moment.work.edition);
                self.mark_edited();
                self.keep();
            }
        }
        left
    }
}
