//! The chain from left to right: a column for each tensor, a band for each call between two of
//! them, and beneath each band the call's cycles and its name.

mod diagram;
mod links;
mod row;
mod steps;

pub use diagram::diagram;

use crate::core::index::CallIndex;
use crate::core::program::Goal;
use crate::core::study::Site;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, Layout, heading, named};
use crate::present::draw::parts::{Arrow, band, clock_height, clock_span};
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{Colour, Hit, Opacity, Pick, Subject, ViewKind};
use crate::present::explain::Jump;
use crate::present::explain::captions::layer as words;
use itertools::Itertools;
use kurbo::Rect;
use links::{Link, fullness, links, page};
use row::{LINE, Mark, NAME, RibbonRow, TALLEST_LINE};
use std::ops::Range;

const TITLE: f64 = 22.0;
/// A line of words under a band.
const LABEL: f64 = 16.0;
const COLUMN: f64 = 58.0;
/// The least and the most from the middle of one column to that of the next.
const PITCH: Range<f64> = 92.0..300.0;
/// The same distance where no band joins two columns.
const BREAK: f64 = 92.0;
const FEWEST_LINES: usize = 3;
const MOST_LINES: usize = 8;

pub fn ribbon<'a>(subject: &Subject<'a>) -> Block<'a> {
    let calls = subject.whole.calls_around(subject.study.index);
    let links = links(subject.whole, calls.clone());
    named("layer", Box::new(Ribbon { subject: subject.clone(), calls, links }))
}

struct Ribbon<'a> {
    subject: Subject<'a>,
    calls: Range<CallIndex>,
    /// One for each of those calls.
    links: Vec<Link<'a>>,
}

/// A link with its place: the columns at its two ends.
struct PlacedLink<'r, 'a> {
    link: &'r Link<'a>,
    /// It is empty if the link begins at the results of the one before.
    from: Vec<RibbonRow<'a>>,
    results: Vec<RibbonRow<'a>>,
    /// From the middle of one end to the middle of the other.
    span: Range<f64>,
}

impl Layout for Ribbon<'_> {
    fn measure(&self, width: f64) -> Height {
        let shown = &self.links[self.page(width)];
        let most = self.longest_row(shown).clamp(FEWEST_LINES, MOST_LINES);
        Height::between(FEWEST_LINES as f64 * LINE, most as f64 * LINE).plus(self.frame(width))
    }

    fn place(&self, builder: &mut SceneBuilder, mut room: Rect) {
        let height = self.measure(room.width());
        if room.height() < height.least {
            return;
        }
        room = room.with_height(
            room.height().min(self.frame(room.width()) + MOST_LINES as f64 * TALLEST_LINE),
        );
        let page = self.page(room.width());
        let title = room.cut_top(TITLE);
        let clock_row = room.cut_bottom(self.clock_height(room.width()));
        let labels = room.cut_bottom(self.labels_height(room.width()));
        room.cut_top(NAME);
        let margin = if clock_row.height() > 0.0 { self.margin() } else { PITCH.start / 2.0 };
        let placed = self.arrange(&self.links[page.clone()], room.inflate(-margin, 0.0));

        let mut before: &[RibbonRow] = &[];
        for link in &placed {
            let from = if link.from.is_empty() { before } else { &link.from };
            self.draw_band(builder, link, from, labels);
            before = &link.results;
        }
        let mut has_rounded = false;
        for row in placed.iter().flat_map(|link| link.from.iter().chain(&link.results)) {
            has_rounded |= row.draw(builder, &self.subject, BREAK - Space::TIGHT, self.mark(row));
        }
        for row in placed.iter().take(1).flat_map(|link| &link.from) {
            row.draw_labels(builder, title.x0, self.mark(row));
        }
        let repeated = placed.iter().skip(1).filter_map(|link| link.from.last());
        for row in repeated.filter(|row| !row.site.is_given() && !row.is_named_beneath) {
            let under = Rect::new(row.rect.x0, row.rect.y1, row.rect.x1, labels.y0);
            let under = under.with_height(under.height().min(LABEL)).inflate(Space::SMALL, 0.0);
            builder.label(under, &[words::AGAIN], builder.theme.quiet(TextSize::SMALL).centred());
        }
        let remarks = words::remarks(self.subject.whole, &self.calls, page, has_rounded);
        let name = words::name(self.subject.whole, &self.calls);
        let taken = builder.theme.text(TextSize::HEADING).bold().width(&name) + Space::LARGE;
        let quiet = builder.theme.quiet(TextSize::BODY);
        let remark = quiet.first_fitting(title.width() - taken, &remarks).unwrap_or_default();
        heading(builder.theme, &name, remark).place(builder, title);
        if clock_row.height() > 0.0 {
            let spans = placed.iter().map(|it| (it.link, it.span.clone()));
            builder.clock = Some(steps::clock(&self.subject, spans, clock_row));
        }
    }
}

impl<'a> Ribbon<'a> {
    /// From the side of the room to the middle of an end column, where the page's buttons need it.
    fn margin(&self) -> f64 {
        clock_span(self.subject.medium, Rect::ZERO).start
    }

    fn columns_within(width: f64) -> usize {
        (width / PITCH.start).max(0.0) as usize + 1
    }

    /// The links that are drawn, which are all of them if there is room.
    fn page(&self, width: f64) -> Range<usize> {
        let call = self.subject.whole.program.group(self.subject.study.index).call;
        page(&self.links, call, Self::columns_within(width - PITCH.start))
    }

    /// The page's clock lies under the bands only if every call has one. A figure needs none.
    fn clock_height(&self, width: f64) -> f64 {
        let medium = self.subject.medium;
        let beside_buttons = Self::columns_within(width - 2.0 * self.margin());
        let fits = page(&self.links, Default::default(), beside_buttons).len() == self.links.len();
        if fits && medium.is_live { clock_height(medium) } else { 0.0 }
    }

    /// A call's name is on the clock if there is one, and otherwise above its cycles.
    fn labels_height(&self, width: f64) -> f64 {
        let lines = if self.clock_height(width) > 0.0 { 1.0 } else { 2.0 };
        lines * LABEL + Space::TIGHT
    }

    /// All of its height but that of the values.
    fn frame(&self, width: f64) -> f64 {
        TITLE + NAME + self.labels_height(width) + self.clock_height(width)
    }

    fn longest_row(&self, links: &[Link]) -> usize {
        let ends = links.iter().flat_map(|link| [link.from[0], link.results[0]]);
        ends.map(|site| site.rows().row_len()).max().unwrap_or(0)
    }

    /// The middles of the end columns lie on the sides of `room`, unless the chain is short.
    fn arrange<'r>(&self, links: &'r [Link<'a>], room: Rect) -> Vec<PlacedLink<'r, 'a>> {
        let breaks = links.iter().skip(1).filter(|link| !link.is_joined).count() as f64;
        let pitches = self.pitches(links, room.width() - breaks * BREAK);
        let longest = self.longest_row(links);
        let mut x = room.center().x - (pitches.iter().sum::<f64>() + breaks * BREAK) / 2.0;
        let mut placed = Vec::new();
        for (index, (link, pitch)) in links.iter().zip(pitches).enumerate() {
            let mut from = Vec::new();
            if index == 0 || !link.is_joined {
                x += if index == 0 { 0.0 } else { BREAK };
                from = self.column(&link.from, longest, x, room);
            }
            let results = self.column(&link.results, longest, x + pitch, room);
            placed.push(PlacedLink { link, from, results, span: x..x + pitch });
            x += pitch;
        }
        placed
    }

    /// Each call has the least pitch, and the calls share the rest of a width by their cycles.
    fn pitches(&self, links: &[Link], width: f64) -> Vec<f64> {
        let count = links.len() as f64;
        let least = PITCH.start.min(width / count);
        let spare = width.min(count * PITCH.end) - count * least;
        let cycles = |link: &Link| self.subject.whole.cost.cycles_of(link.steps.clone()).0.max(1);
        let all: u64 = links.iter().map(cycles).sum();
        links.iter().map(|link| least + spare * cycles(link) as f64 / all as f64).collect()
    }

    /// Of several tensors, the first two stand one above the other, with a value each.
    fn column(&self, sites: &[Site<'a>], longest: usize, x: f64, room: Rect) -> Vec<RibbonRow<'a>> {
        let middle = room.center().y;
        let line = (room.height() / MOST_LINES as f64).clamp(LINE + Space::HAIR, TALLEST_LINE);
        let row = |site, y, height| {
            RibbonRow::new(&self.subject, site, Rect::around((x, y), COLUMN, height).round())
        };
        let has_room_for_two = room.height() >= 2.0 * (line + NAME);
        if sites.len() == 1 || !has_room_for_two {
            let site = sites[0];
            let tallest = room.height().min(longest as f64 * TALLEST_LINE).max(line);
            let height = line + fullness(site.rows().row_len(), longest) * (tallest - line);
            return vec![row(site, middle, height)];
        }
        let reach = (line + Space::HAIR) / 2.0;
        let lower = row(sites[1], middle + reach, line).named_beneath();
        vec![row(sites[0], middle - reach, line), lower]
    }

    /// The caption follows a call's chief input until the call has made its result.
    fn mark(&self, row: &RibbonRow) -> Mark {
        let Subject { whole, whole_step, study, medium, .. } = self.subject;
        let CallIndex(call) = whole.program.group(study.index).call;
        let link = &self.links[call - self.calls.start.0];
        let is_finished = whole_step + 1 >= link.steps.end;
        let ends = if is_finished { &link.results } else { &link.from };
        let is_reducing = matches!(study.routine.goal, Goal::Fold(_)) && !is_finished;
        match ends.iter().map(|site| site.tensor()).contains(&row.site.tensor()) {
            _ if !medium.marks_step => Mark::Present,
            true if is_reducing && self.subject.selection.is_none() => Mark::Reduced,
            true => Mark::Present,
            false => Mark::Passed,
        }
    }

    /// The colour of the present step, if it is one of this link's.
    fn hue(&self, link: &Link) -> Option<Colour> {
        let Subject { whole, whole_step, medium, .. } = self.subject;
        let theme = medium.theme;
        let hue =
            if whole.program.is_exchange(whole_step) { theme.exchange } else { theme.compute };
        (medium.marks_step && link.steps.contains(&whole_step)).then_some(hue)
    }

    fn draw_band(
        &self,
        builder: &mut SceneBuilder,
        placed: &PlacedLink,
        from: &[RibbonRow],
        labels: Rect,
    ) {
        let theme = builder.theme;
        let link = placed.link;
        let bounds = |rows: &[RibbonRow]| rows.iter().map(|row| row.rect).reduce(|a, b| a.union(b));
        let (Some(before), Some(after)) = (bounds(from), bounds(&placed.results)) else { return };
        let hue = self.hue(link);
        builder.push(band(before, after, hue.map_or(theme.card, |hue| theme.wash(hue))));
        if hue == Some(theme.exchange) {
            self.send_out(builder, link, from, &placed.results[0]);
        }

        let mut room = Rect::new(placed.span.start, labels.y0, placed.span.end, labels.y1);
        room = room.inflate(-Space::HAIR, 0.0);
        room.cut_top(Space::TIGHT);
        let whole = self.subject.whole;
        let plain = theme.text(TextSize::BODY).centred();
        let style = hue.map_or(plain, |hue| plain.bold().coloured(theme.legible(hue)));
        if room.height() > LABEL {
            builder.label(room.cut_top(LABEL), &words::call(&link.results), style);
        }
        let cycles = words::cycles(whole, &self.calls, link.call);
        builder.label(room, &cycles, theme.quiet(TextSize::LABEL).centred());
        if hue.is_some() {
            let narrowing = words::narrowing(self.subject.study, self.subject.step);
            let within = Rect::new(before.x1, before.y0, after.x0, before.y1);
            builder.label(within, &narrowing, theme.text(TextSize::HEADING).bold().centred());
        }

        let step = link.steps.start.min(whole.last_step());
        let pick = match link.results[0].goal() {
            Goal::Fold(_) => Pick::Open { view: ViewKind::Partials, step },
            Goal::Ranking(_) => Pick::Open { view: ViewKind::Network, step },
            Goal::Map(_) => Pick::Jump(Jump::step(step)),
        };
        let target = Rect::new(before.x1, before.y0.min(after.y0), after.x0, labels.y1);
        builder.add_hit(Hit::new(target, words::tip(&link.results)).picking(pick));
    }

    /// Copies of a value that a whole row reads fan out along the band.
    fn send_out(
        &self,
        builder: &mut SceneBuilder,
        link: &Link,
        from: &[RibbonRow],
        result: &RibbonRow,
    ) {
        let source = from.iter().find(|row| row.site.tensor() == link.from[0].tensor());
        let is_map = matches!(result.site.goal(), Goal::Map(_));
        let is_repeated =
            |row: &&RibbonRow| row.site.rows().row_len() < result.site.rows().row_len();
        let Some(source) = source.filter(is_repeated).filter(|_| is_map) else { return };
        let Some((element, start)) = source.chief_cell() else { return };
        let lettering = source.lettering(&self.subject);
        let reach = (result.rect.height() - start.height()) / 2.0;
        // Copies that lie closer than this would cover each other on the way.
        let has_room = reach >= 2.0 * start.height();
        let offsets = if has_room { vec![-reach, 0.0, reach] } else { vec![0.0] };
        for offset in offsets {
            let centre = (result.rect.center().x, result.rect.center().y + offset);
            let cell = Rect::from_center_size(centre, start.size());
            let shapes = lettering.cell(cell, builder.theme.exchange, source.site.value(element));
            let way = Arrow::straight(start.center(), cell.center());
            builder.act(way.carrying(shapes, 0.0..0.65, Opacity::PASSES));
        }
    }
}
