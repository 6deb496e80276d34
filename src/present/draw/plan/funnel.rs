//! A fold as a funnel: a block for what each output has before and after each stage, a band for
//! each stage between them, and beneath each band its steps.

use super::pieces;
use crate::core::funnel::{Counts, Funnel};
use crate::core::index::StepNumber;
use crate::core::program::Fold;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::followed::Followed;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, Layout, named};
use crate::present::draw::parts::{self, clock, clock_height, clock_span};
use crate::present::draw::sizes::{NARROW, Space, TextSize};
use crate::present::draw::{Hit, Pick, Shape, StepRow, Subject};
use crate::present::explain::{Jump, captions};
use kurbo::Rect;
use std::ops::Range;
use std::rc::Rc;

/// The line above the blocks, which holds their counts.
const LABELS: f64 = 22.0;
const LOWEST_BLOCK: f64 = 12.0;
const TALLEST_BLOCK: f64 = 150.0;
const WIDEST_BLOCK: f64 = 128.0;
/// The blocks' share of the width, if that leaves them narrower than the widest.
const BLOCKS_SHARE: f64 = 0.44;

/// `followed` is `None` in a diagram of no step in particular.
pub fn funnel<'a>(
    subject: &Subject<'a>,
    fold: &'a Fold,
    followed: Option<Rc<Followed<'a>>>,
) -> Block<'a> {
    let routine = &subject.study.routine;
    let funnel = subject.study.funnel(fold);
    let copy = routine.relocation().map(|_| Band { place: None, steps: routine.copy_steps() });
    let stages = funnel.stages.iter().enumerate();
    let stages =
        stages.map(|(place, stage)| Band { place: Some(place), steps: stage.steps.clone() });
    let bands = copy.into_iter().chain(stages).collect();
    named(
        "funnel",
        Box::new(FunnelPicture { subject: subject.clone(), fold, funnel, bands, followed }),
    )
}

struct FunnelPicture<'a> {
    subject: Subject<'a>,
    fold: &'a Fold,
    funnel: &'a Funnel,
    bands: Vec<Band>,
    followed: Option<Rc<Followed<'a>>>,
}

struct Band {
    /// The place of its stage in the funnel. The copy of the input has none.
    place: Option<usize>,
    steps: Range<StepNumber>,
}

impl Layout for FunnelPicture<'_> {
    fn measure(&self, width: f64) -> Height {
        let blocks =
            if width < NARROW { Height::between(36.0, 42.0) } else { Height::between(44.0, 124.0) };
        blocks.plus(LABELS + clock_height(self.subject.medium))
    }

    fn place(&self, builder: &mut SceneBuilder, mut room: Rect) {
        if room.height() < self.measure(room.width()).least {
            return;
        }
        room = room.with_height(
            room.height().min(LABELS + TALLEST_BLOCK + clock_height(self.subject.medium)),
        );
        let clock_row = room.cut_bottom(clock_height(self.subject.medium));
        room.cut_top(LABELS);
        let blocks = self.blocks(room);
        for (band, ends) in self.bands.iter().zip(blocks.windows(2)) {
            self.draw_band(builder, band, ends[0], ends[1]);
        }
        for (index, &block) in blocks.iter().enumerate() {
            self.draw_block(builder, index, block);
            let is_last = index + 1 == blocks.len();
            let right = blocks
                .get(index + 1)
                .map_or(room.x1, |next| next.x0.min(room.x1 - self.label_width(room)));
            let left =
                if is_last { block.x0.min(room.x1 - self.label_width(room)) } else { block.x0 };
            self.label_block(
                builder,
                index,
                Rect::new(left, block.y0 - LABELS, right, block.y0),
                room.width() / blocks.len() as f64,
            );
        }
        clock(builder, &self.subject, self.clock(&blocks, clock_row));
    }
}

impl FunnelPicture<'_> {
    fn counts(&self) -> Counts<'_> {
        self.followed.as_ref().map_or(Counts::of_all(self.funnel), |followed| followed.counts())
    }

    /// The level that a block shows. A copy's two blocks both show the input.
    fn level_of(&self, block: usize) -> usize {
        block.saturating_sub(self.bands.len() - self.funnel.stages.len())
    }

    /// The room that the last block's label needs, which may be more than the block's own width.
    fn label_width(&self, room: Rect) -> f64 {
        if room.width() < NARROW { 42.0 } else { 60.0 }
    }

    fn blocks(&self, room: Rect) -> Vec<Rect> {
        let count = self.bands.len() + 1;
        let width = (BLOCKS_SHARE * room.width() / count as f64).min(WIDEST_BLOCK).round();
        // The first and last blocks fill the room above the page's buttons.
        let end_width =
            width.max(clock_span(self.subject.medium, room).start - room.x0 - Space::TIGHT);
        let band =
            (room.width() - 2.0 * end_width - (count - 2) as f64 * width) / self.bands.len() as f64;
        let log_depth = |level: usize| libm::log(self.counts().depth(level).most.max(1) as f64);
        let deepest = (0..self.funnel.levels.len()).map(log_depth).fold(f64::EPSILON, f64::max);
        let mut x = room.x0;
        let block = |index: usize| {
            let fraction = log_depth(self.level_of(index)) / deepest;
            let height = (LOWEST_BLOCK + fraction * (room.height() - LOWEST_BLOCK)).round();
            let width = if index == 0 || index + 1 == count { end_width } else { width };
            let block =
                Rect::at(x.round(), (room.center().y - height / 2.0).round(), width, height);
            x += width + band;
            block
        };
        (0..count).map(block).collect()
    }

    /// Whether a band's stage is the one that is running.
    fn is_present(&self, band: &Band) -> bool {
        self.followed.is_some() && band.steps.contains(&self.subject.step)
    }

    /// Whether a block is read or written by the running stage, or is the input before any has run.
    fn is_in_play(&self, block: usize) -> bool {
        let beside = &self.bands[block.saturating_sub(1)..(block + 1).min(self.bands.len())];
        let is_start = block == 0 && self.subject.step < self.bands[0].steps.start;
        self.followed.is_none() || is_start || beside.iter().any(|band| self.is_present(band))
    }

    fn draw_band(&self, builder: &mut SceneBuilder, band: &Band, before: Rect, after: Rect) {
        let theme = builder.theme;
        let present =
            self.subject.study.routine.step(self.subject.step).filter(|_| self.is_present(band));
        let fill =
            present.map_or(theme.card.mix(theme.held, 0.3), |step| theme.wash(theme.of_step(step)));
        let (left, right) = (before.x1 + Space::HAIR, after.x0 - Space::HAIR);
        builder.push(parts::band(before, after, fill));

        let room = Rect::new(left, before.y0, right, before.y1)
            .union(Rect::new(left, after.y0, right, after.y1));
        let size = if room.width() < 90.0 { TextSize::SMALL } else { TextSize::HEADING };
        let style = if present.is_some() {
            theme.text(size).bold()
        } else {
            theme.quiet(size.min(TextSize::BODY))
        };
        let forms = captions::plan::band(self.subject.study, self.counts(), band.place);
        builder.label(room.inflate(0.0, Space::TIGHT), &forms, style.centred());
        builder.add_hit(Hit::new(room, "").picking(Pick::Jump(Jump::step(band.steps.start))));
    }

    fn draw_block(&self, builder: &mut SceneBuilder, index: usize, block: Rect) {
        let theme = builder.theme;
        let level = self.level_of(index);
        let last_writer = index.checked_sub(1).map(|band| &self.bands[band].steps);
        let is_made = self.followed.is_none()
            || last_writer.is_none_or(|steps| self.subject.step + 1 >= steps.end);
        let fill = match (self.is_in_play(index), is_made) {
            (true, true) => theme.solid,
            (false, true) => theme.held.mix(theme.solid, 0.4),
            (_, false) => theme.held.mix(theme.solid, 0.1),
        };
        let is_read_by_stage = self.bands.get(index).is_none_or(|band| band.place.is_some());
        let matrix = pieces::PieceMatrix { funnel: self.funnel, level, rect: block };
        // Only the pieces of the stage in hand are drawn, or in a diagram, those of every stage.
        let is_in_hand = self.followed.as_ref().is_none_or(|followed| followed.place == level);
        matrix.draw(builder, fill, is_read_by_stage && is_in_hand);
        if let Some(followed) =
            self.followed.as_ref().filter(|it| it.is_marked() && is_in_hand && is_read_by_stage)
        {
            matrix.mark(builder, followed);
        }
    }

    /// `pitch` is the width that there is for each block and its band.
    fn label_block(&self, builder: &mut SceneBuilder, index: usize, mut room: Rect, pitch: f64) {
        let theme = builder.theme;
        let (depth, noun) = captions::plan::level(self.counts(), self.level_of(index));
        let is_in_play = self.is_in_play(index);
        let size = match pitch {
            ..140.0 => TextSize::SMALL,
            _ if is_in_play && self.followed.is_some() => TextSize::TITLE - 2.0,
            _ => TextSize::HEADING,
        };
        let style = if is_in_play { theme.text(size) } else { theme.quiet(size) }.bold();
        let quiet = theme.quiet(size.min(TextSize::BODY));
        room.cut_bottom(Space::TIGHT + 1.0);
        for (words, style) in [(depth, style), (noun, quiet)] {
            if style.width(&words) > room.width() {
                return;
            }
            let at = (room.x0, room.y1).into();
            room.cut_left(style.width(&format!("{words} ")));
            builder.push(Shape::Text { at, text: words, style });
        }
    }

    /// Each band's steps share its width equally.
    fn clock(&self, blocks: &[Rect], rect: Rect) -> StepRow {
        let routine = &self.subject.study.routine;
        let mut clock = StepRow { rect, steps: Vec::new(), labels: Vec::new() };
        for (band, ends) in self.bands.iter().zip(blocks.windows(2)) {
            let steps: Vec<_> =
                StepNumber::each(band.steps.clone()).filter_map(|it| routine.step(it)).collect();
            // A band that is too narrow for its steps' names borrows from the blocks beside it.
            let lacking = (34.0 * steps.len() as f64 - (ends[1].x0 - ends[0].x1)).max(0.0);
            let reach = (lacking / 2.0)
                .min(ends[0].width().min(ends[1].width()) / 2.0 - Space::HAIR)
                .max(0.0);
            let span = clock_span(self.subject.medium, rect);
            let under = Rect {
                x0: (ends[0].x1 - reach).max(span.start),
                x1: (ends[1].x0 + reach).min(span.end),
                ..rect
            };
            for (step, place) in steps.iter().zip(under.columns(steps.len(), 0.0)) {
                clock.steps.push(place.x0..place.x1);
                clock
                    .labels
                    .push((place.x0..place.x1, captions::fold::step_name(self.fold, step).into()));
            }
        }
        clock
    }
}
