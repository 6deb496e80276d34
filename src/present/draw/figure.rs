//! A view on a page of its own, laid out afresh for the paper that it is to be printed on.

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::page::{self, Company};
use super::sizes::{NARROW, Space, TextSize};
use super::{Colour, Palette, Paper, Scene, TextStyle, ViewKind, ViewState};
use super::{charts, groups, network, partials, storyboard};
use crate::core::index::StepNumber;
use crate::core::program::Goal;
use crate::core::study::Study;
use crate::present::explain::{self, Block, narrate_for};
use kurbo::{Rect, Size};
use std::ops::RangeInclusive;

const FIGURE_WIDTH: f64 = 1200.0;
const COMPARISON_WIDTH: f64 = 1800.0;
/// This suits a slide and a README.
const ANIMATION_WIDTH: f64 = 960.0;
const ANIMATED_COMPARISON_WIDTH: f64 = 1440.0;
/// A view's height against its width, unless it needs more.
const ASPECT: f64 = 0.59;
const TALLEST_VIEW: f64 = 680.0;
/// Only a very long title in a very narrow figure takes more lines than this.
const MOST_LINES: usize = 12;

/// One picture that stands alone. A bare one of the last step is of the finished plan, in which no
/// step is current.
pub fn figure(study: &Study, company: Company, look: &ViewState, paper: &Paper) -> Scene {
    let usual = if company.pinned.is_some() { COMPARISON_WIDTH } else { FIGURE_WIDTH };
    let is_finished = paper.is_bare && look.step >= company.last_step(study);
    let mut look = on_paper(look, paper);
    if is_finished && look.view == ViewKind::Partials {
        look.view = ViewKind::Dataflow;
    }
    let mut page = Page::new(study, company, &look, paper, usual);
    page.sheet.marks_step = !is_finished;
    if !paper.is_bare {
        page.title();
        page.summary();
        if shows_one_step(study.part(look.operation), look.view) {
            page.caption(look.step..=look.step, page.sheet.style(page.sentence_size()));
        }
    }
    page.picture();
    page.trim_below_legend();
    page.finish()
}

/// The picture of one of some steps. All have the same size, and a caption even if they are bare.
pub fn animated_figure(
    study: &Study,
    company: Company,
    look: &ViewState,
    paper: &Paper,
    steps: RangeInclusive<StepNumber>,
) -> Scene {
    let usual = if company.pinned.is_some() { ANIMATED_COMPARISON_WIDTH } else { ANIMATION_WIDTH };
    let look = on_paper(look, paper);
    let mut page = Page::new(study, company, &look, paper, usual);
    if !paper.is_bare {
        page.title();
    }
    page.caption(steps, page.sheet.style(TextSize::HEADING));
    page.picture();
    page.finish()
}

fn on_paper(look: &ViewState, paper: &Paper) -> ViewState {
    let screen = ViewState { dark: paper.palette == Palette::Dark, ..ViewState::default() };
    look.clone().on_screen_of(&screen)
}

/// A figure that is being filled from the top.
struct Page<'a> {
    study: &'a Study,
    company: Company<'a>,
    paper: &'a Paper,
    sheet: SceneBuilder<'a>,
    margin: f64,
    /// The room that is left, which has no bottom to speak of.
    area: Rect,
}

impl<'a> Page<'a> {
    fn new(
        study: &'a Study,
        company: Company<'a>,
        look: &'a ViewState,
        paper: &'a Paper,
        usual_width: f64,
    ) -> Self {
        const ENDLESS: f64 = 1e6;
        let width = paper.layout_width().unwrap_or(usual_width);
        // A figure in a column has the column's own margins.
        let margin = if width < 1.5 * NARROW { Space::TIGHT } else { Space::SECTION };
        let area = Rect::at(0.0, 0.0, width, ENDLESS).shrunk(margin);
        Self { study, company, paper, sheet: SceneBuilder::for_figure(look, paper), margin, area }
    }

    fn write(&mut self, words: &str, style: TextStyle) {
        self.sheet.paragraph(&mut self.area, words, style, MOST_LINES);
    }

    fn sentence_size(&self) -> f64 {
        if self.area.width() < NARROW { TextSize::SMALL } else { TextSize::BODY }
    }

    fn title(&mut self) {
        self.sheet.begin_part("title");
        let size = if self.area.width() < NARROW { TextSize::HEADING } else { TextSize::TITLE };
        self.write(&self.study.workload.title_or_description(), self.sheet.style(size).bold());
    }

    fn summary(&mut self) {
        let study = self.study;
        let quiet = self.sheet.quiet(self.sentence_size());
        if study.workload.title.is_some() {
            self.write(&study.workload.describe(), quiet);
        }
        let (verdict, _) = explain::memory_verdict(study);
        self.sheet.phrases(&mut self.area, &[explain::headline(study), verdict], quiet);
    }

    /// The present step's sentence, in room that would hold that of any of some steps.
    fn caption(&mut self, steps: RangeInclusive<StepNumber>, style: TextStyle) {
        // Each half of a comparison names its own step.
        if self.company.pinned.is_some() {
            return;
        }
        let look = self.sheet.look;
        let last = self.study.last_step();
        let sentence = |step: StepNumber| {
            let step = step.min(last);
            format!("Step {step} of {last}. {}", narrate_for(self.study, look.operation, step).what)
        };
        let lines_of = |step| style.wrapped(self.area.width(), &sentence(step), MOST_LINES).len();
        // The sentences of a long plan differ only in their figures.
        const MOST_MEASURED: usize = 24;
        let (first, last_shown) = steps.into_inner();
        let all = || StepNumber::each(first..last_shown + 1);
        let measured = all().take(MOST_MEASURED).chain(all().rev().take(MOST_MEASURED));
        let spare = usize::from(all().count() > 2 * MOST_MEASURED);
        let lines = measured.map(lines_of).max().unwrap_or(1) + spare;

        self.sheet.begin_part("caption");
        let mut room = self.area.cut_top(lines as f64 * style.line_height());
        self.sheet.paragraph(&mut room, &sentence(look.step), style, lines);
    }

    fn picture(&mut self) {
        let Self { study, company, .. } = *self;
        if self.area.y0 > self.margin {
            self.area.cut_top(Space::MEDIUM);
        }
        let height_of = |study: &Study, width: f64| view_height(&self.sheet, study, width);
        let height = page::height(&self.sheet, study, company, self.area.width(), height_of);
        let view = self.sheet.look.view;
        self.sheet.begin_part(if view == ViewKind::Dataflow { "plan" } else { view.name() });
        page::views(&mut self.sheet, study, company, self.area.cut_top(height));
    }

    /// A legend has room for the keys of any step, which one picture has no use for.
    fn trim_below_legend(&mut self) {
        let spare = self.sheet.below_legend;
        let spans_the_foot =
            spare.x0 <= self.area.x0 && spare.x1 >= self.area.x1 && spare.y1 >= self.area.y0;
        if spans_the_foot {
            self.area.y0 = spare.y0;
        }
    }

    /// Adds all that goes under the picture.
    fn finish(mut self) -> Scene {
        if let Some(pinned) = self.company.pinned {
            self.differences(pinned);
        }
        if let Some(footnote) = self.footnote() {
            self.sheet.begin_part("footer");
            self.area.cut_top(Space::SMALL);
            self.write(&footnote, self.sheet.quiet(TextSize::SMALL));
        }
        let size = Size::new(self.area.x1 + self.margin, (self.area.y0 + self.margin).ceil());
        let mut scene = self.sheet.finish(size);
        scene.drop_text_below(self.paper.least_text());
        if self.paper.palette == Palette::Grey {
            scene.recolour(Colour::grey);
        }
        scene
    }

    /// The tables that set two plans side by side.
    fn differences(&mut self, pinned: &Study) {
        const WIDEST_COLUMN: f64 = 200.0;
        const MOST_CELL_LINES: usize = 3;
        self.sheet.begin_part("differences");
        let plain = self.sheet.style(TextSize::BODY);
        for block in explain::comparison(pinned, self.study).blocks {
            let Block::Table { head, rows } = block else { continue };
            self.area.cut_top(Space::MEDIUM);
            let width = self.area.width().min(WIDEST_COLUMN * head.len() as f64);
            let rows = rows.into_iter().map(|row| (row.cells, plain));
            for (cells, style) in [(head, plain.bold())].into_iter().chain(rows) {
                let places = self.area.with_width(width).columns(cells.len(), Space::SMALL);
                for (cell, mut place) in cells.iter().zip(places) {
                    self.sheet.paragraph(&mut place, cell, style, MOST_CELL_LINES);
                    self.area.y0 = self.area.y0.max(place.y0);
                }
                self.area.cut_top(Space::HAIR);
            }
        }
    }

    /// Even a bare figure must not pass for PopLibs' plan if it is not.
    fn footnote(&self) -> Option<String> {
        const FOLLOWS: &str = "The plan follows PopLibs 3.4.";
        let departure = |study: &Study| explain::not_poplibs(study.routine.planner);
        let own = departure(self.study);
        let origins = match self.company.pinned.map(departure) {
            Some(of_pinned) if of_pinned != own => {
                let [a, b] = [of_pinned, own].map(|origin| origin.unwrap_or(FOLLOWS.into()));
                Some(format!("A: {a} B: {b}"))
            }
            _ => own,
        };
        if self.paper.is_bare {
            return origins;
        }
        let origins = origins.unwrap_or(FOLLOWS.into());
        Some(format!("{origins} Figures marked ≈ are estimates. Drawn by tilescope."))
    }
}

fn shows_one_step(study: &Study, view: ViewKind) -> bool {
    match view {
        ViewKind::Chip | ViewKind::Network => true,
        ViewKind::Partials => matches!(study.routine.goal, Goal::Fold(_)),
        _ => false,
    }
}

fn view_height(sheet: &SceneBuilder, study: &Study, width: f64) -> f64 {
    let part = study.part(sheet.look.operation);
    match sheet.look.view {
        _ if study.groups.is_empty() => height_of_one(sheet, study, width),
        ViewKind::Dataflow => groups::whole_plan_height(study, width),
        ViewKind::Groups => groups::height(study, part, width),
        ViewKind::Storyboard => {
            let lanes = groups::lanes_height(study, width);
            lanes + groups::STRIP_HEIGHT + storyboard::height(part, width)
        }
        _ => groups::STRIP_HEIGHT + height_of_one(sheet, part, width),
    }
}

fn height_of_one(sheet: &SceneBuilder, study: &Study, width: f64) -> f64 {
    /// A view of several parts needs this much, and more if they must stand one above another.
    const LOWEST_IN_PARTS: f64 = 560.0;
    const LOWEST_CHART: f64 = 340.0;
    let at_least = |least: f64| (ASPECT * width).clamp(least, TALLEST_VIEW);
    match (sheet.look.view, &study.routine.goal) {
        (ViewKind::Storyboard, _) => storyboard::height(study, width),
        (ViewKind::Dataflow | ViewKind::Groups, _) | (ViewKind::Partials, Goal::Ranking(_)) => {
            partials::whole_plan_height(study, width)
        }
        (ViewKind::Network, Goal::Ranking(ranking)) if network::is_overview_alone(sheet, width) => {
            network::overview_height(ranking, width)
        }
        (ViewKind::Charts, _) if width < NARROW => charts::STACKED_HEIGHT,
        (ViewKind::Chip | ViewKind::Partials, _) if width < 1.5 * NARROW => TALLEST_VIEW,
        (ViewKind::Chip | ViewKind::Partials | ViewKind::Network | ViewKind::Charts, _) => {
            at_least(LOWEST_IN_PARTS)
        }
        (ViewKind::Memory | ViewKind::Sweep, _) => at_least(LOWEST_IN_PARTS - 100.0),
        _ => at_least(LOWEST_CHART),
    }
}
