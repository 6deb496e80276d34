//! One tile's part of an element-wise step, set out as a sum on paper: a row for each input, and the
//! results under a line. A value that neighbours share is one wide cell.

use crate::core::index::{SeenIndex, ShardOffset, StepNumber};
use crate::core::program::Elementwise;
use crate::core::study::{MapReads, Selection, Site};
use crate::core::words::capitalised;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, StyledText, canvas, column, paragraph};
use crate::present::draw::parts::{Arrow, Lettering, empty_cell};
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::{Hit, Opacity, Pick, Subject};
use crate::present::explain::captions::{self, map as words};
use crate::present::explain::{element_jump, element_words, site_name};
use itertools::Itertools;
use kurbo::{Rect, Size, Vec2};

const HEADER: f64 = 18.0;
const FOOTER: f64 = 16.0;
const NARROWEST_CELL: f64 = 62.0;
const WIDEST_CELL: f64 = 96.0;
const MOST_COLUMNS: usize = 5;
const LOWEST_ROW: f64 = 30.0;
const TALLEST_ROW: f64 = 52.0;

pub fn close_up<'a>(subject: &Subject<'a>, goal: &'a Elementwise, reading: MapReads) -> Block<'a> {
    let theme = subject.medium.theme;
    let name = format!("{}  ", capitalised(&reading.tile.to_string()));
    let is_pending = subject.step < subject.study.last_step();
    let remark = words::remark(subject.result(), subject.study, reading.tile, is_pending);
    let title = paragraph([
        StyledText::new(name, theme.text(TextSize::HEADING).bold().coloured(theme.followed))
            .picking(Pick::select(Selection::Tile(reading.tile))),
        StyledText::new(remark, theme.quiet(TextSize::BODY)),
    ]);
    let rows = (goal.sources.len() + 1) as f64;
    let height = Height::between(rows * LOWEST_ROW, rows * TALLEST_ROW).plus(HEADER + FOOTER);
    let subject = subject.clone();
    let draw = move |builder: &mut SceneBuilder, room: Rect| {
        if room.height() >= height.least && room.width() > 3.0 * NARROWEST_CELL {
            Sum::fit(&subject, goal, &reading, room).draw(builder);
        }
    };
    column(Space::TIGHT, [title, canvas(move |_| height, draw)])
}

struct Sum<'s, 'a> {
    subject: &'s Subject<'a>,
    goal: &'s Elementwise,
    reading: &'s MapReads,
    /// The tile's outputs that there is room for, in the order of its memory.
    outputs: Vec<SeenIndex>,
    room: Rect,
    /// The width of the rows' names.
    gutter: f64,
    /// From one cell to the next.
    pitch: Size,
    lettering: Lettering,
}

impl<'s, 'a> Sum<'s, 'a> {
    fn fit(
        subject: &'s Subject<'a>,
        goal: &'s Elementwise,
        reading: &'s MapReads,
        room: Rect,
    ) -> Self {
        let gutter = (0.28 * room.width()).clamp(96.0, 170.0);
        let port = &subject.study.routine.outputs[0];
        let held = port.mapping.sizes()[reading.tile.index()];
        let count =
            held.min(((room.width() - gutter) / NARROWEST_CELL) as usize).clamp(1, MOST_COLUMNS);
        let ShardOffset(followed) = port.cell(reading.output).offset;
        let first = followed.saturating_sub(count / 2).min(held - count);
        let stored = |offset| port.mapping.element_at(reading.tile, ShardOffset(offset));
        let outputs = (first..first + count).filter_map(stored).map(|it| port.view.seen(it));
        let outputs = outputs.collect_vec();

        let rows = (goal.sources.len() + 1) as f64;
        let pitch = Size::new(
            ((room.width() - gutter) / count as f64).min(WIDEST_CELL).floor(),
            ((room.height() - HEADER - FOOTER) / rows).min(TALLEST_ROW).floor(),
        );
        let result = subject.result();
        let values = outputs.iter().flat_map(|&output| {
            let sources = goal.sources.iter().map(move |source| SeenIndex(source.at(output.0)));
            let read = result.inputs().zip(sources).map(|(input, source)| input.value(source));
            read.chain([result.value(output)]).flatten()
        });
        let lettering = Lettering::fit(subject.medium, values, cell_size(pitch));
        Self { subject, goal, reading, outputs, room, gutter, pitch, lettering }
    }

    fn cell(&self, row: usize, column: usize) -> Rect {
        let x = self.room.x0 + self.gutter + column as f64 * self.pitch.width;
        let y = self.room.y0 + HEADER + row as f64 * self.pitch.height;
        let below_line = if row == self.goal.sources.len() { Space::TIGHT } else { 0.0 };
        Rect::from_origin_size((x, y + below_line), cell_size(self.pitch))
    }

    fn is_followed(&self, output: SeenIndex) -> bool {
        output == self.reading.output && !self.subject.medium.omits.path
    }

    fn draw(&self, builder: &mut SceneBuilder) {
        let theme = builder.theme;
        let result = self.subject.result();
        for (column, &output) in self.outputs.iter().enumerate() {
            let quiet = theme.quiet(TextSize::LABEL).centred();
            let style =
                if self.is_followed(output) { quiet.bold().coloured(theme.ink) } else { quiet };
            let room = (self.cell(0, column) - Vec2::new(0.0, HEADER)).with_height(HEADER);
            builder.label(room, &words::column(result, output), style);
        }
        for (place, input) in result.inputs().enumerate() {
            self.draw_input(builder, place, input);
        }
        self.draw_results(builder);
        if self.lettering.has_rounded() {
            let last = self.cell(self.goal.sources.len(), self.outputs.len() - 1);
            let room = Rect::new(self.room.x0, last.y1, last.x1, last.y1 + FOOTER);
            builder.label(room, &[captions::ROUNDED], theme.quiet(TextSize::SMALL).at_end());
        }
    }

    /// A row's name, with a remark beneath it if there is one.
    fn name_row(&self, builder: &mut SceneBuilder, row: usize, name: &str, remark: &[String]) {
        let theme = builder.theme;
        let first = self.cell(row, 0);
        let right = first.x0 - Space::MEDIUM;
        let lift = if remark.is_empty() { 0.0 } else { 7.0 };
        let style = theme.text(TextSize::BODY).bold().at_end();
        builder.text_within((right, first.center().y - lift), right - self.room.x0, name, style);
        let under = Rect::new(self.room.x0, first.center().y, right, first.center().y + 15.0);
        builder.label(under, remark, theme.quiet(TextSize::LABEL).at_end());
    }

    fn draw_input(&self, builder: &mut SceneBuilder, place: usize, input: Site) {
        let theme = builder.theme;
        let now = self.subject.step;
        let port = &self.subject.study.routine.inputs[place];
        let source = |output: SeenIndex| SeenIndex(self.goal.sources[place].at(output.0));
        let homes = self.outputs.iter().map(|&output| port.cell(source(output)).tile);
        let name = words::input(self.goal.formula, place, &site_name(input));
        self.name_row(builder, place, &name, &[words::origin(homes, self.reading.tile)]);

        let arrival = self.arrival(place);
        for (element, run) in &self.outputs.iter().enumerate().chunk_by(|&(_, &it)| source(it)) {
            let run = run.collect_vec();
            let rect = self.cell(place, run[0].0).union(self.cell(place, run[run.len() - 1].0));
            let is_followed = run.iter().any(|&(_, &output)| self.is_followed(output));
            let is_sent = port.cell(element).tile != self.reading.tile;
            // While a value travels, it alone is followed.
            let is_followed = is_followed && (is_sent || self.reading.delivery_in(now).is_none());
            let fill = if is_followed { theme.followed } else { theme.held };
            let shapes = self.lettering.cell(rect, fill, input.value(element));
            builder.push(empty_cell(rect, theme.line));
            if is_sent && arrival == now {
                // A longer way would cover the row's name.
                let start = rect.center() - Vec2::new(Space::MEDIUM, 0.0);
                let way = Arrow::straight(start, rect.center());
                builder.act(way.carrying(shapes, 0.0..0.3, Opacity::APPEARS));
            } else if !is_sent || arrival < now {
                builder.extend(shapes);
            }
            let hit = Hit::new(rect, element_words(input, element, input.value(element)));
            builder.add_hit(hit.picking(Pick::Jump(element_jump(input, element))));
        }
    }

    /// The step that brings this tile an input. Where the followed element needs none, its
    /// neighbours are taken to come in the last exchange.
    fn arrival(&self, place: usize) -> StepNumber {
        let steps = self.subject.study.routine.steps.iter();
        let last_exchange = steps.rev().find(|step| step.action.is_exchange()).map(|it| it.number);
        let own = self.reading.arguments[place].moves.last().map(|delivery| delivery.step);
        own.or(last_exchange).unwrap_or(StepNumber::NEVER)
    }

    fn draw_results(&self, builder: &mut SceneBuilder) {
        let theme = builder.theme;
        let (now, made_at) = (self.subject.step, self.subject.study.last_step());
        let result = self.subject.result();
        let row = self.goal.sources.len();
        let strip = self.cell(row, 0).union(self.cell(row, self.outputs.len() - 1));
        let line = Rect::at(strip.x0, strip.y0 - Space::SMALL, strip.width(), Weight::MEDIUM);
        builder.fill(line, if now == made_at { theme.compute } else { theme.muted });
        let remark = words::result_remark(now < made_at);
        self.name_row(builder, row, &site_name(result), remark.as_slice());
        for (column, &output) in self.outputs.iter().enumerate() {
            let rect = self.cell(row, column);
            let is_followed = self.is_followed(output);
            builder.push(empty_cell(rect, if is_followed { theme.followed } else { theme.line }));
            let value = result.value(output).filter(|_| now == made_at);
            if now == made_at {
                let fill = if is_followed { theme.followed } else { theme.wash(theme.compute) };
                builder.fade(self.lettering.cell(rect, fill, value), 0.1..0.3, Opacity::APPEARS);
            }
            let hit = Hit::new(rect, element_words(result, output, value));
            builder.add_hit(hit.picking(Pick::Jump(element_jump(result, output))));
        }
    }
}

fn cell_size(pitch: Size) -> Size {
    Size::new(pitch.width - Space::TIGHT, (0.72 * pitch.height).floor())
}
