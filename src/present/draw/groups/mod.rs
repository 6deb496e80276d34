//! Several operations: a lane for each group, across the steps that they share.

mod lane;
mod lanes;
mod strip;

pub(super) use strip::strip;

use super::Subject;
use super::layout::{Block, column, heading};
use super::sizes::Space;
use super::view::{Picture, View};
use crate::present::explain::{Starved, captions::groups as words};

pub struct GroupsView;

impl View for GroupsView {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let starved = Starved::worst(subject.whole);
        Picture::whole(words::caption(subject.whole, starved), titled(subject, starved))
    }
}

/// The lanes at no step in particular.
pub(super) fn lanes<'a>(subject: &Subject<'a>) -> Block<'a> {
    let mut subject = subject.clone();
    subject.medium.marks_step = false;
    // On screen the clock would be the page's own, which shows a step.
    subject.medium.has_clock &= !subject.medium.is_live;
    titled(&subject, Starved::worst(subject.whole))
}

fn titled<'a>(subject: &Subject<'a>, starved: Option<Starved>) -> Block<'a> {
    let medium = subject.medium;
    let name =
        heading(medium.theme, &words::name(subject.whole), words::how_to_read(subject.whole));
    let name = (!medium.omits.legend).then_some(name);
    column(Space::SMALL, name.into_iter().chain([lanes::lanes(subject, starved)]))
}
