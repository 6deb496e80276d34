//! A view on a page of its own, laid out afresh for the paper that it is to be printed on.

use super::builder::SceneBuilder;
use super::compose::{Alternatives, compose};
use super::geometry::RectExt;
use super::layout::{Block, Height, StyledText, canvas, column, named, paragraph, text};
use super::parts::table;
use super::sizes::{NARROW, Space, TextSize};
use super::{Colour, Medium, Palette, Panel, Paper, Scene, ViewKind, ViewState};
use crate::core::study::{Selection, Study};
use crate::present::explain::{self, Caption, captions};
use kurbo::{Rect, Size};

const FIGURE_WIDTH: f64 = 1200.0;
const COMPARISON_WIDTH: f64 = 1800.0;
/// This suits a slide and a README.
const ANIMATION_WIDTH: f64 = 960.0;
const ANIMATED_COMPARISON_WIDTH: f64 = 1440.0;
const ANIMATION_HEIGHT: f64 = 680.0;

/// One picture that stands alone. A bare one of the last step is of the finished plan, in which no
/// step is current.
///
/// If the paper limits its height, it gives up its reasons, its legend and then the words around it
/// until it fits. If even that is too little, it is as low as it can be.
pub fn figure(
    study: &Study,
    alternatives: Alternatives,
    state: &ViewState,
    paper: &Paper,
) -> Scene {
    let usual = if alternatives.pinned.is_some() { COMPARISON_WIDTH } else { FIGURE_WIDTH };
    let width = paper.layout_width().unwrap_or(usual);
    let is_finished = paper.is_bare && state.step >= alternatives.last_step(study);
    let mut state = on_paper(state, paper);
    if is_finished && state.view == ViewKind::Partials {
        state.view = ViewKind::Dataflow;
    }
    if alternatives.pinned.is_some() && width < NARROW {
        // Two whole pictures, one above the other, would be longer than a page.
        state.panel = state.panel.or(Some(Panel::Plan));
    }
    let limit = paper.layout_height().unwrap_or(f64::INFINITY);
    let [first, others @ ..] = paper.ever_barer();
    let page_on = |paper| Page { study, alternatives, state: &state, paper, width, is_finished };
    let mut page = page_on(first);
    let mut contents = page.still();
    for paper in others {
        if page.measure(&contents).least <= limit {
            break;
        }
        page = page_on(paper);
        contents = page.still();
    }
    let height = page.measure(&contents);
    page.draw(&contents, height.best.ceil().min(limit.floor()).max(height.least))
}

/// One step of an animation. Every step has the same size, and a caption even if it is bare.
pub fn animated_figure(
    study: &Study,
    alternatives: Alternatives,
    state: &ViewState,
    paper: &Paper,
) -> Scene {
    let usual =
        if alternatives.pinned.is_some() { ANIMATED_COMPARISON_WIDTH } else { ANIMATION_WIDTH };
    let width = paper.layout_width().unwrap_or(usual);
    let state = on_paper(state, paper);
    let page =
        Page { study, alternatives, state: &state, paper: *paper, width, is_finished: false };
    let limit = paper.layout_height().unwrap_or(f64::INFINITY);
    page.draw(&page.animated(), ANIMATION_HEIGHT.min(limit.floor()))
}

fn on_paper(state: &ViewState, paper: &Paper) -> ViewState {
    let screen = ViewState { dark: paper.palette == Palette::Dark, ..ViewState::default() };
    state.clone().on_screen_of(&screen)
}

struct Page<'a> {
    study: &'a Study,
    alternatives: Alternatives<'a>,
    state: &'a ViewState,
    paper: Paper,
    width: f64,
    is_finished: bool,
}

impl<'a> Page<'a> {
    fn medium(&self) -> Medium {
        Medium { marks_step: !self.is_finished, ..Medium::figure(&self.paper) }
    }

    /// A figure in a column has the column's own margins.
    fn margin(&self) -> f64 {
        if self.width < 1.5 * NARROW { Space::TIGHT } else { Space::SECTION }
    }

    fn inner_width(&self) -> f64 {
        self.width - 2.0 * self.margin()
    }

    /// The sizes of a title and of a sentence.
    fn type_sizes(&self) -> (f64, f64) {
        if self.width < NARROW {
            (TextSize::HEADING, TextSize::SMALL)
        } else {
            (TextSize::TITLE, TextSize::BODY)
        }
    }

    fn measure(&self, contents: &Block) -> Height {
        contents.measure(self.inner_width()).plus(2.0 * self.margin())
    }

    fn draw(&self, contents: &Block, height: f64) -> Scene {
        let size = Size::new(self.width, height);
        let mut builder = SceneBuilder::new(self.state, self.medium());
        contents.place(&mut builder, size.to_rect().shrunk(self.margin()));
        let mut scene = builder.finish(size);
        scene.drop_text_below(self.paper.least_text());
        if self.paper.palette == Palette::Grey {
            scene.recolour(Colour::grey);
        }
        scene
    }

    fn still(&self) -> Block<'a> {
        let composed = compose(self.study, self.alternatives, self.state, self.medium());
        let mut blocks = Vec::new();
        if !self.paper.is_bare {
            blocks.push(self.title());
            // The plan diagram's own headline is the title's line of totals.
            if composed.caption.headline != explain::headline(self.study) {
                blocks.push(self.caption(&composed.caption));
            }
        }
        blocks.push(composed.block);
        blocks.extend(self.alternatives.pinned.map(|pinned| self.differences(pinned)));
        blocks.extend(self.footer());
        column(if self.medium().is_column { Space::TIGHT } else { Space::SMALL }, blocks)
    }

    fn animated(&self) -> Block<'a> {
        /// The width of a long caption on one line.
        const LONG_CAPTION: f64 = 1500.0;
        let composed = compose(self.study, self.alternatives, self.state, self.medium());
        let caption = self.caption(&composed.caption);
        // Each caption has room for a long one, so that the picture stays put from step to step.
        let (title_size, _) = self.type_sizes();
        let usual = (LONG_CAPTION / self.inner_width()).ceil() * 1.3 * title_size;
        let height = caption.measure(self.inner_width()).least.max(usual);
        let caption = canvas(
            move |_| Height::fixed(height),
            move |builder, room: Rect| caption.place(builder, room),
        );
        let title = (!self.paper.is_bare).then(|| self.title());
        let blocks = [title, Some(caption), Some(composed.block), self.footer()];
        column(Space::SMALL, blocks.into_iter().flatten())
    }

    fn title(&self) -> Block<'a> {
        let theme = self.medium().theme;
        let (title_size, sentence_size) = self.type_sizes();
        let workload = &self.study.workload;
        let mut lines = vec![text(workload.title_or_description(), theme.text(title_size).bold())];
        // In a column there is room for totals only if they are a warning.
        if self.medium().is_column {
            let warning = captions::memory_warning(self.study);
            lines.extend(warning.map(|words| text(words, theme.quiet(sentence_size))));
            return named("title", column(0.0, lines));
        }
        if workload.title.is_some() {
            lines.push(text(workload.describe(), theme.quiet(sentence_size)));
        }
        // Each half of a comparison has its own totals.
        if self.alternatives.pinned.is_none() {
            lines.push(text(captions::totals(self.study), theme.quiet(sentence_size)));
        }
        named("title", column(0.0, lines))
    }

    fn caption(&self, caption: &Caption) -> Block<'a> {
        let theme = self.medium().theme;
        let (_, sentence_size) = self.type_sizes();
        let mut headline = caption.headline.clone();
        if !self.state.view.is_timeless() {
            let last = self.alternatives.last_step(self.study);
            headline = captions::at_step(self.state.step.min(last), last, &headline);
        }
        let mut lines = vec![text(headline, theme.text(sentence_size + 1.0).bold())];
        if !self.paper.omits.reasons {
            let quiet = theme.quiet(sentence_size);
            let span = |phrase: explain::Phrase| match phrase.jump.and_then(|jump| jump.selection) {
                None | Some(Selection::Tile(_)) => StyledText::new(phrase.words, quiet),
                Some(_) => StyledText::new(phrase.words, quiet.coloured(theme.followed).bold()),
            };
            lines.push(paragraph(caption.why.phrases().into_iter().map(span)));
        }
        named("caption", column(0.0, lines))
    }

    /// The tables that set two plans side by side, and any warning about comparing them.
    fn differences(&self, pinned: &Study) -> Block<'a> {
        let theme = self.medium().theme;
        let (_, size) = self.type_sizes();
        let block = |block| match block {
            explain::SectionBlock::Table { head, rows } => {
                Some(table(theme, size, head, rows.into_iter().map(|row| row.cells)))
            }
            explain::SectionBlock::Note(note) => Some(text(&*note, theme.text(size).bold())),
            _ => None,
        };
        let blocks = explain::comparison(pinned, self.study).blocks;
        named("differences", column(Space::SMALL, blocks.into_iter().filter_map(block)))
    }

    fn footer(&self) -> Option<Block<'a>> {
        let words = captions::footnote(
            self.study,
            self.alternatives.pinned,
            self.paper.is_bare,
            self.medium().is_column,
        )?;
        Some(named("footer", text(words, self.medium().theme.quiet(TextSize::SMALL))))
    }
}
