//! Puts a view's picture on the screen, beside that of a pinned plan if there is one.

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::layout::{
    Block, Height, Layout, StyledText, Width, borrowed, by_width, canvas, column, paragraph, row,
    text,
};
use super::sizes::{NARROW, Space, TextSize};
use super::{Half, Medium, Panel, Scene, Subject, ViewKind, ViewState, groups};
use crate::core::index::StepNumber;
use crate::core::study::Study;
use crate::present::advise::Sweep;
use crate::present::explain::{self, Caption, captions};
use kurbo::Rect;

/// From this width, two compared plans stand side by side.
const HALVES_ABREAST: f64 = 640.0;

/// In a column, a picture of one step is at most this many times as high as it is wide.
const COLUMN_ASPECT: f64 = 1.15;

/// The other plans that a study can be shown against: a pinned one, and the points of a sweep.
#[derive(Clone, Copy, Default)]
pub struct Alternatives<'a> {
    pub pinned: Option<&'a Study>,
    pub sweep: Option<&'a Sweep>,
}

impl Alternatives<'_> {
    /// Compared plans step together, to the end of the longer.
    pub fn last_step(self, study: &Study) -> StepNumber {
        study.last_step().max(self.pinned.map(Study::last_step).unwrap_or_default())
    }
}

pub fn screen(study: &Study, alternatives: Alternatives, state: &ViewState) -> Scene {
    let mut medium = Medium::screen(state);
    // The page has one clock, which cannot lie under both of two compared plans.
    medium.has_clock &= alternatives.pinned.is_none();
    medium.clock_has_other_steps = state.view.shows_one_group() && study.program.groups.len() > 1
        || state.view == ViewKind::Layer && study.is_long_list;
    let size = state.screen_size();
    let side = if size.width < NARROW { Space::MEDIUM } else { Space::MARGIN };
    let room = Rect::at(side, Space::TIGHT, size.width - 2.0 * side, size.height - Space::LARGE);

    let Composed { caption, panels, omits_parts, block } =
        compose(study, alternatives, state, medium);
    let mut builder = SceneBuilder::new(state, medium);
    builder.is_cramped = omits_parts && state.panel.is_none();
    block.place(&mut builder, room);
    Scene { caption, panels, ..builder.finish(size) }
}

/// A view of one plan or of two, ready to be given room.
pub(super) struct Composed<'a> {
    pub caption: Caption,
    /// The parts that it has, including any that the reader has hidden.
    pub panels: Vec<Panel>,
    /// Whether it leaves out some of those, however much room there is.
    pub omits_parts: bool,
    pub block: Block<'a>,
}

pub(super) fn compose<'a>(
    study: &'a Study,
    alternatives: Alternatives<'a>,
    state: &'a ViewState,
    mut medium: Medium,
) -> Composed<'a> {
    // A sweep is of one plan only.
    let Some(pinned) = alternatives.pinned.filter(|_| state.view != ViewKind::Sweep) else {
        return one_plan(study, alternatives.sweep, state, medium, false);
    };
    medium.least_time = study.cost.cycles().max(pinned.cost.cycles());
    let in_hand = one_plan(study, None, state, medium, true);
    let (panels, omits_parts) = (in_hand.panels.clone(), in_hand.omits_parts);
    let halves = Halves([
        half(Half::Pinned, pinned, one_plan(pinned, None, state, medium, true), medium),
        half(Half::InHand, study, in_hand, medium),
    ]);
    Composed {
        caption: captions::comparison(pinned, study),
        panels,
        omits_parts,
        block: Box::new(halves),
    }
}

fn one_plan<'a>(
    whole: &'a Study,
    sweep: Option<&'a Sweep>,
    state: &'a ViewState,
    medium: Medium,
    is_compared: bool,
) -> Composed<'a> {
    let subject = Subject { sweep, ..Subject::new(whole, state, medium) };
    let view = state.view.view_of_call(&subject.study.routine.goal);
    let mut picture = view.picture(&subject);
    let panels = picture.panels();
    if let Some(panel) = state.panel {
        picture.keep_only(panel);
    }
    if is_compared && medium.is_live {
        picture.keep_main_parts();
    }
    let omits_parts = picture.panels().len() < panels.len();
    let mut caption = std::mem::take(&mut picture.caption);
    let mut block: Block = if medium.is_column && !view.is_timeless() {
        picture.kept_short(COLUMN_ASPECT)
    } else {
        Box::new(picture)
    };
    if is_compared && state.step > whole.last_step() && !view.is_timeless() {
        caption.headline = captions::finished(whole.last_step());
        block = Box::new(AtRest(block));
    } else if view.shows_one_group() && subject.is_waiting() && !view.is_timeless() {
        caption = captions::waiting(whole, state.operation, subject.whole_step);
        block = Box::new(AtRest(block));
    }
    let is_of_whole_chain = whole.is_chain && state.view == ViewKind::Storyboard;
    let is_one_of_several = view.shows_one_group() && whole.only_group().is_none();
    if is_one_of_several && whole.runs_alone(subject.study.index) && !view.is_timeless() {
        caption = captions::layer::in_chain(whole, subject.study.index, caption);
    } else if is_one_of_several && !is_of_whole_chain {
        block = column(Space::SMALL, [groups::strip(&subject), block]);
    }
    Composed { caption, panels, omits_parts, block }
}

/// A group that is waiting must not play its last step again.
struct AtRest<'a>(Block<'a>);

impl Layout for AtRest<'_> {
    fn measure(&self, width: f64) -> Height {
        self.0.measure(width)
    }

    fn place(&self, builder: &mut SceneBuilder, room: Rect) {
        builder.at_rest(|builder| self.0.place(builder, room));
    }
}

/// One of two compared plans, under its name, its totals and its own headline.
fn half<'a>(half: Half, study: &Study, composed: Composed<'a>, medium: Medium) -> Block<'a> {
    let theme = medium.theme;
    let name = match half {
        Half::Pinned => "A",
        Half::InHand => "B",
    };
    let begin = canvas(|_| Height::fixed(0.0), move |builder, _| builder.begin_half(half));
    let totals = paragraph(StyledText::heading(theme, name, &captions::compared_plan(study)));
    let headline = text(&composed.caption.headline, theme.text(TextSize::BODY));
    let headline = (medium.marks_step && composed.caption.headline != explain::headline(study))
        .then_some(headline);
    let heading = column(0.0, [begin, totals].into_iter().chain(headline));
    column(Space::SMALL, [heading, composed.block])
}

struct Halves<'a>([Block<'a>; 2]);

impl Halves<'_> {
    fn arranged(&self) -> Block<'_> {
        by_width(|width| {
            let halves = self.0.iter().map(|half| borrowed(half.as_ref()));
            if width >= HALVES_ABREAST {
                row(Space::MARGIN, halves.map(|half| (Width::Shares(1.0), half)))
            } else {
                column(Space::LARGE, halves)
            }
        })
    }
}

impl Layout for Halves<'_> {
    fn measure(&self, width: f64) -> Height {
        self.arranged().measure(width)
    }

    fn place(&self, builder: &mut SceneBuilder, room: Rect) {
        self.arranged().place(builder, room);
    }
}
