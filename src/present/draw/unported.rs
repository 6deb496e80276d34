//! Views that still place their own marks by hand, each wrapped as a single canvas.

use super::builder::SceneBuilder;
use super::layout::{Height, canvas};
use super::sizes::NARROW;
use super::view::{Part, Picture, View};
use super::{Panel, Subject, ViewKind, charts, groups, plan, timeline};
use crate::present::explain::{Caption, narrate};
use kurbo::Rect;

fn wrapped<'a>(
    subject: &Subject<'a>,
    height: impl Fn(f64) -> f64 + 'a,
    draw: fn(&mut SceneBuilder, &Subject, Rect),
) -> Picture<'a> {
    let story = narrate(subject.whole, subject.whole_step);
    let caption = Caption { headline: story.heading, why: story.what.into() };
    let subject = subject.clone();
    let is_live = subject.medium.is_live;
    let measure = move |width| match is_live {
        true => Height::between(0.0, height(width)),
        false => Height::fixed(height(width)),
    };
    Picture::whole(caption, canvas(measure, move |builder, room| draw(builder, &subject, room)))
}

fn at_least(least: f64, width: f64) -> f64 {
    (0.59 * width).clamp(least, 680.0).round()
}

pub struct Timeline;

impl View for Timeline {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        wrapped(subject, |width| at_least(340.0, width), timeline::draw)
    }
}

pub struct Groups;

impl View for Groups {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let whole = subject.whole;
        if whole.only_group().is_some() {
            return plan::PlanDiagram.picture(subject);
        }
        let mut picture =
            wrapped(subject, |width| groups::lanes_height(whole, width), groups::draw);
        let chosen = subject.of_group(whole.part(subject.state.operation));
        let lanes = picture.overview.take();
        picture.details = Vec::from_iter(lanes);
        picture.overview = Some(Part::new(Panel::CloseUp, plan::of_group(&chosen)));
        picture
    }
}

pub struct Charts(pub ViewKind);

impl View for Charts {
    fn shows_one_group(&self) -> bool {
        self.0 == ViewKind::Messages
    }

    fn is_timeless(&self) -> bool {
        matches!(self.0, ViewKind::Traffic | ViewKind::Messages)
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let kind = self.0;
        let height = move |width| match kind {
            ViewKind::Charts if width < NARROW => charts::STACKED_HEIGHT,
            ViewKind::Charts => at_least(560.0, width),
            ViewKind::Memory => at_least(460.0, width),
            _ => at_least(340.0, width),
        };
        wrapped(subject, height, charts::draw)
    }
}

pub struct Sweep;

impl View for Sweep {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn is_timeless(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        wrapped(
            subject,
            |width| at_least(460.0, width),
            |builder, subject, room| charts::sweep(builder, subject.whole, subject.sweep, room),
        )
    }
}
