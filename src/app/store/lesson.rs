//! Walking through the lessons.
//!
//! A lesson has a store of its own, so it cannot disturb the work in hand. The work's store only
//! knows that it has been set aside.

use super::{Assignment, Direction, Document, Effect, Screen, Store, Work, WorkerRole};
use crate::core::scenario::examples::Example;
use crate::present::lessons::{Topic, Variant};
use std::collections::BTreeMap;

/// Where the reader is.
pub struct Walk {
    pub topic: Topic,
    /// The stop's variant that is shown, by its place among them.
    pub variant: usize,
    /// The headline of each variant that has been seen, so that they can be compared.
    pub outcomes: BTreeMap<usize, String>,
    /// The variant's search is still running.
    pub awaits_advice: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum LessonMove {
    To(Topic),
    /// To the neighbouring stop. Going on from the very last one leaves.
    Page(Direction),
    Try(usize),
    Leave,
}

impl Walk {
    fn shown(&self) -> &'static Variant {
        &self.topic.stop().variants[self.variant]
    }
}

impl Document {
    fn of_variant(variant: &Variant) -> Self {
        let example = Example::named(variant.example).expect("lessons visit only examples");
        let mut document = Self::new(&example.json());
        let edits = variant.edits.iter().map(|&(key, text)| Assignment::new(key, text));
        document.assign(&edits.collect::<Vec<_>>()).expect("a lesson's edits are valid");
        document
    }
}

impl Store {
    /// In the work's store: makes way for a lesson that opens at a stop, or takes the page back.
    pub(super) fn set_aside_for(&mut self, topic: Option<Topic>) {
        if topic.is_some() {
            self.pause();
            self.leave_field();
            self.present(false);
            self.dialog = None;
        } else if self.set_aside_for.is_some() {
            self.effects.push(Effect::NameStop(None));
        }
        self.set_aside_for = topic;
    }

    pub(super) fn turn(&mut self, turn: LessonMove) {
        let topic = self.walk.as_ref().map(|walk| walk.topic);
        match turn {
            LessonMove::To(topic) => {
                let outcomes = BTreeMap::new();
                self.walk = Some(Walk { topic, variant: 0, outcomes, awaits_advice: false });
                self.effects.push(Effect::NameStop(Some(topic)));
                self.show_variant(0);
            }
            LessonMove::Page(Direction::Back) => {
                if let Some(previous) = topic.and_then(Topic::previous) {
                    self.turn(LessonMove::To(previous));
                }
            }
            LessonMove::Page(Direction::Forward) => {
                self.turn(topic.and_then(Topic::next).map_or(LessonMove::Leave, LessonMove::To));
            }
            LessonMove::Try(variant) => self.show_variant(variant),
            LessonMove::Leave => self.effects.push(Effect::LeaveLesson),
        }
    }

    fn show_variant(&mut self, index: usize) {
        let Some(walk) = &mut self.walk else { return };
        let stop = walk.topic.stop();
        let Some(variant) = stop.variants.get(index) else { return };
        walk.variant = index;
        walk.awaits_advice = variant.takes_advice;

        let mut work = Work { is_edited: false, ..self.work.clone() };
        let document = Document::of_variant(variant);
        if document != *self.document() {
            work.edition = self.names.edition(document);
        }
        let mut screen = Screen::default();
        screen.view.view = stop.view;
        screen.view.panel = Some(stop.panel);
        self.take_up(work, screen);
        self.has_arrived = true;
        self.alert = None;
        self.animate_to(stop.step);
        if variant.takes_advice {
            self.search();
        }
    }

    /// Takes the advice that a variant has waited for, and notes each variant's outcome.
    pub(super) fn follow_walk(&mut self) {
        let is_searching = self.job(WorkerRole::Advice).is_some();
        let Some(walk) = &mut self.walk else { return };
        if !is_searching && std::mem::take(&mut walk.awaits_advice) {
            // The suggestions that create a tensor in another layout follow the drop-in ones.
            let best_layout = self.advisor.advice.as_ref().map_or(0, |advice| advice.drop_in.len());
            return self.apply_offer(best_layout);
        }
        let is_as_described = !walk.shown().takes_advice || self.work.is_edited;
        if let Some(picture) = &self.picture
            && picture.edition.revision == self.work.edition.revision
            && is_as_described
        {
            walk.outcomes.entry(walk.variant).or_insert_with(|| picture.outline.headline.clone());
        }
    }
}
