//! What every view provides, and how its parts share the room that there is.

use super::builder::SceneBuilder;
use super::layout::{
    Block, Height, Layout, Width, borrowed, canvas, column, named, row, rule, unstretched,
};
use super::sizes::Space;
use super::{Panel, Subject};
use crate::present::explain::Caption;
use kurbo::Rect;
use std::rc::Rc;

/// From this width, a picture's details stand side by side.
const SIDE_BY_SIDE: f64 = 700.0;

/// One way to look at a study. `views.rs` lists them all.
pub trait View {
    /// Whether it shows only the chosen operation's group, rather than them all.
    fn shows_one_group(&self) -> bool;

    /// Whether it is the same at every step.
    fn is_timeless(&self) -> bool {
        false
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a>;
}

/// A view's words and parts, before they are given room.
pub struct Picture<'a> {
    pub caption: Caption,
    /// It takes the whole width, at the top.
    pub overview: Option<PicturePart<'a>>,
    /// These stand side by side beneath it. Where room is short, the last is the one that stays.
    pub details: Vec<PicturePart<'a>>,
}

/// A part of a picture that can be shown alone.
pub struct PicturePart<'a> {
    panel: Panel,
    width: Width,
    block: Block<'a>,
}

impl<'a> PicturePart<'a> {
    pub fn new(panel: Panel, block: Block<'a>) -> Self {
        Self { panel, width: Width::Shares(1.0), block: named(panel.name(), block) }
    }

    /// Sets how much of the row of details it takes.
    pub fn with_width(self, width: Width) -> Self {
        Self { width, ..self }
    }
}

/// Some of a picture's parts.
#[derive(Clone, Copy)]
struct Chosen<'p, 'a> {
    overview: Option<&'p PicturePart<'a>>,
    details: &'p [PicturePart<'a>],
}

impl<'a> Picture<'a> {
    /// A picture that has only one part.
    pub fn whole(caption: Caption, block: Block<'a>) -> Self {
        Self { caption, overview: Some(PicturePart::new(Panel::Plan, block)), details: Vec::new() }
    }

    /// Leaves only one part, if it has that part.
    pub fn keep_only(&mut self, panel: Panel) {
        if self.panels().contains(&panel) {
            self.overview.take_if(|part| part.panel != panel);
            self.details.retain(|part| part.panel == panel);
        }
    }

    /// Leaves the overview and the last detail, so that two compared plans show the same parts.
    pub fn keep_main_parts(&mut self) {
        self.details.drain(..self.details.len().saturating_sub(1));
    }

    pub fn panels(&self) -> Vec<Panel> {
        self.overview.iter().chain(&self.details).map(|part| part.panel).collect()
    }

    /// The ways to draw it, from the fullest to the barest.
    fn choices(&self) -> [Chosen<'_, 'a>; 4] {
        let overview = self.overview.as_ref();
        let last = &self.details[self.details.len().saturating_sub(1)..];
        let without_overview = overview.filter(|_| self.details.is_empty());
        [
            Chosen { overview, details: &self.details },
            Chosen { overview, details: last },
            Chosen { overview: without_overview, details: &self.details },
            Chosen { overview: without_overview, details: last },
        ]
    }

    /// For a figure in a column, where all the parts one above another would be longer than a page.
    /// It asks only for the parts that fit in a height of `aspect` times its width.
    pub fn kept_short(self, aspect: f64) -> Block<'a> {
        let picture = Rc::new(self);
        let drawn = picture.clone();
        let measure = move |width: f64| {
            let most = aspect * width;
            let chosen = picture.fullest_within(width, most).arranged(width).measure(width);
            Height::between(picture.measure(width).least, chosen.best.min(most))
        };
        canvas(measure, move |builder, room| drawn.place(builder, room))
    }

    fn fullest_within(&self, width: f64, height: f64) -> Chosen<'_, 'a> {
        let fits = |chosen: &Chosen| chosen.arranged(width).measure(width).least <= height;
        let choices @ [.., barest] = self.choices();
        choices.into_iter().find(fits).unwrap_or(barest)
    }
}

impl Layout for Picture<'_> {
    fn measure(&self, width: f64) -> Height {
        let [fullest, .., barest] = self.choices();
        let height = |chosen: Chosen| chosen.arranged(width).measure(width);
        Height::between(height(barest).least, height(fullest).best)
    }

    fn place(&self, builder: &mut SceneBuilder, room: Rect) {
        let width = room.width();
        let chosen = self.fullest_within(width, room.height());
        let drawn = chosen.overview.iter().count() + chosen.details.len();
        builder.is_cramped |= drawn < self.panels().len();
        chosen.arranged(width).place(builder, room);
    }
}

impl<'p> Chosen<'p, '_> {
    fn arranged(self, width: f64) -> Block<'p> {
        let block = |part: &'p PicturePart| borrowed(part.block.as_ref());
        let details = match self.details {
            [] => None,
            [only] => Some(block(only)),
            all if width >= SIDE_BY_SIDE => {
                Some(row(Space::SECTION, all.iter().map(|part| (part.width, block(part)))))
            }
            all => Some(unstretched(column(Space::MEDIUM, all.iter().map(block)))),
        };
        let overview = self.overview.map(block);
        let between = (overview.is_some() && details.is_some()).then(rule);
        column(Space::MEDIUM, [overview, between, details].into_iter().flatten())
    }
}
