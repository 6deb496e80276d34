//! One piece as a table of its real values: rows arrive from their senders, and are folded into a result.

use super::excerpt::ShownColumn;
use super::table::Table;
use crate::core::funnel::Hop;
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::core::layout::ranges;
use crate::core::program::StepReason;
use crate::core::study::Selection;
use crate::core::words::capitalised;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::followed::Followed;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, StyledText, canvas, column, paragraph};
use crate::present::draw::parts::{Arrow, empty_cell};
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Groups, Hit, Opacity, Pick};
use crate::present::explain::captions::{self, piece as words};
use kurbo::{Point, Rect};
use std::rc::Rc;

pub fn close_up<'a>(followed: &Rc<Followed<'a>>) -> Block<'a> {
    let subject = &followed.subject;
    let theme = subject.medium.theme;
    let hop = followed.hop();
    let name = format!("{}  ", capitalised(&hop.tile().to_string()));
    let colour = if followed.is_marked() { theme.followed } else { theme.ink };
    let title = paragraph([
        StyledText::new(name, theme.text(TextSize::HEADING).bold().coloured(colour))
            .picking(Pick::select(Selection::Tile(hop.tile()))),
        StyledText::new(words::remark(hop, subject.step), theme.quiet(TextSize::BODY)),
    ]);
    let height = Table::height(hop);
    let followed = followed.clone();
    let draw = move |builder: &mut SceneBuilder, room| {
        let table = Table::fit(&followed, room);
        let now = followed.subject.step;
        CloseUp { followed: &followed, hop: followed.hop(), table, now, theme }.draw(builder);
    };
    column(Space::TIGHT, [title, canvas(move |_| height, draw)])
}

struct CloseUp<'t, 'a> {
    followed: &'t Followed<'a>,
    hop: &'t Hop<'a>,
    table: Table,
    now: StepNumber,
    theme: Theme,
}

impl CloseUp<'_, '_> {
    fn draw(&self, builder: &mut SceneBuilder) {
        if self.table.pitch.min_side() < Space::MEDIUM {
            return;
        }
        self.draw_header(builder);
        self.draw_gaps(builder);
        for row in self.table.excerpt.rows.clone() {
            self.draw_row(builder, row);
        }
        self.draw_workers(builder);
        if self.hop.column.result.kernel.update {
            self.draw_old_outputs(builder);
        }
        self.draw_results(builder);
        self.draw_footer(builder);
    }

    fn columns(&self) -> impl Iterator<Item = (usize, &ShownColumn)> {
        self.table.excerpt.columns.iter().enumerate()
    }

    fn draw_header(&self, builder: &mut SceneBuilder) {
        let Self { table, theme, .. } = self;
        let quiet = theme.quiet(TextSize::LABEL);
        for (index, column) in self.columns() {
            let style = if index == 0 { theme.text(TextSize::LABEL).bold() } else { quiet };
            let output = column.whole.output;
            builder.label(table.header(index), &words::output(output), style.centred());
            let hit = Hit::new(table.header(index), "");
            builder.add_hit(hit.picking(Pick::select(Selection::Output(output))));
        }
        if let hidden @ 1.. = table.excerpt.hidden_columns {
            builder.label(table.right_of(table.header(0)), &words::more_outputs(hidden), quiet);
        }
    }

    fn draw_gaps(&self, builder: &mut SceneBuilder) {
        let table = &self.table;
        let rows = &table.excerpt.rows;
        let gaps = [(0, rows.start), (table.line_of(rows.end), self.hop.column.rows() - rows.end)];
        for (line, hidden) in gaps.into_iter().filter(|&(_, hidden)| hidden > 0) {
            let room = table.strip(line).union(table.right_of(table.strip(line)));
            builder.label(room, &[words::more_rows(hidden)], self.theme.quiet(TextSize::SMALL));
        }
    }

    /// The exchange that brings this stage's rows.
    fn arrival(&self) -> Option<StepNumber> {
        let routine = &self.followed.subject.study.routine;
        let steps = self.followed.funnel.stages[self.followed.place].steps.clone();
        let mut steps = StepNumber::each(steps).filter_map(|number| routine.step(number));
        Some(steps.find(|step| matches!(step.reason, StepReason::Fetch(_)))?.number)
    }

    fn is_followed(&self, row: usize) -> bool {
        self.followed.is_marked() && self.hop.row == Some(row)
    }

    fn fill(&self, column: usize, is_followed_row: bool) -> Colour {
        match column {
            0 if is_followed_row => self.theme.followed,
            0 => self.theme.held,
            _ => self.theme.card,
        }
    }

    fn draw_row(&self, builder: &mut SceneBuilder, row: usize) {
        let table = &self.table;
        let line = table.line_of(row);
        let journey = self.arrival().zip(self.draw_sender(builder, row));
        let mut shapes = Vec::new();
        for (index, column) in self.columns() {
            let (operand, value) = column.cells[row - table.excerpt.rows.start];
            let rect = table.cell(line, index);
            shapes.extend(table.lettering.cell(
                rect,
                self.fill(index, self.is_followed(row)),
                value,
            ));
            if journey.is_some_and(|(arrival, _)| self.now == arrival) {
                builder.push(empty_cell(rect, self.theme.line));
            }
            let tip =
                words::tip(words::operand_place(column.whole.output, operand.origin.tile), value);
            builder.add_hit(
                Hit::new(rect, tip).picking(Pick::select(Selection::Cell(operand.origin))),
            );
        }
        match journey {
            Some((arrival, way)) if self.now == arrival => {
                builder.act(way.carrying(shapes, 0.0..0.3, Opacity::APPEARS));
            }
            _ => builder.extend(shapes),
        }
    }

    /// Names the tile that a row comes from. Returns the way that the row takes, if it is sent.
    fn draw_sender(&self, builder: &mut SceneBuilder, row: usize) -> Option<Arrow> {
        let Self { table, theme, .. } = self;
        let sender_of = |row| table.excerpt.operand(row).origin.tile;
        let sender = sender_of(row);
        let is_sent = sender != self.hop.tile();
        let is_followed = is_sent && self.is_followed(row);
        let last = Tile::new(self.followed.subject.study.routine.target.tiles - 1);
        let name_width = theme.text(TextSize::LABEL).bold().width(&last.to_string()).ceil();
        let mut room = table.left_of(table.cell(table.line_of(row), 0));
        let name =
            if is_sent { room.cut_left(name_width) } else { room.inflate(-Space::TIGHT, 0.0) };
        if is_followed || row == table.excerpt.rows.start || sender_of(row - 1) != sender {
            let quiet = theme.quiet(TextSize::LABEL).at_end();
            let style = if is_followed { quiet.bold().coloured(theme.followed) } else { quiet };
            let forms = words::source(sender, self.hop.tile());
            builder.label(name, &forms, style);
            let hit = Hit::new(name, "").picking(Pick::select(Selection::Tile(sender)));
            builder.add_hit(hit.lighting(Groups::tile(sender)));
        }
        if !is_sent {
            return None;
        }
        let level = room.center().y;
        let way =
            Arrow::straight(Point::new(room.x0 + Space::SMALL, level), Point::new(room.x1, level));
        builder.extend(match (is_followed, self.arrival() == Some(self.now)) {
            (true, _) => way.shapes(theme.followed, Weight::MEDIUM),
            (false, true) => way.shapes(theme.exchange, Weight::THIN),
            (false, false) => way.shapes(theme.line, Weight::THIN),
        });
        Some(way)
    }

    /// Where workers share the rows, a bracket shows each one's part of the followed column.
    fn draw_workers(&self, builder: &mut SceneBuilder) {
        let Self { table, theme, .. } = self;
        let accumulators = &self.hop.column.accumulators;
        for accumulator in accumulators.iter().filter(|_| accumulators.len() > 1) {
            let rows = ranges::overlap(&accumulator.rows, &table.excerpt.rows);
            if rows.is_empty() {
                continue;
            }
            let [first, last] =
                [rows.start, rows.end - 1].map(|row| table.strip(table.line_of(row)));
            let mut room = Rect { y0: first.y0, y1: last.y1, ..table.right };
            let made = accumulator.made;
            let colour = if made.step == self.now { theme.compute } else { theme.solid };
            builder.fill(room.cut_left(Weight::BOLD), colour);
            room.cut_left(Space::TIGHT + Space::HAIR);
            let subtotal =
                self.followed.value(made.cell, made.step).filter(|_| made.step <= self.now);
            builder.label(
                room,
                &words::worker(made.worker, subtotal),
                theme.quiet(TextSize::LABEL),
            );
        }
    }

    fn draw_old_outputs(&self, builder: &mut SceneBuilder) {
        let table = &self.table;
        let line = table.lines - 1;
        for (index, column) in self.columns() {
            builder.extend(table.lettering.cell(
                table.cell(line, index),
                self.fill(index, false),
                column.old,
            ));
        }
        let style = self.theme.quiet(TextSize::LABEL).at_end();
        builder.label(table.left_of(table.cell(line, 0)), &[words::OLD_OUTPUT], style);
    }

    fn draw_results(&self, builder: &mut SceneBuilder) {
        let Self { table, theme, hop, now, .. } = self;
        let first = table.result(0);
        let rule = Rect::at(first.x0, first.y0 - 6.0, table.strip(0).width(), Weight::MEDIUM);
        builder
            .fill(rule, if hop.column.result.step == *now { theme.compute } else { theme.muted });
        for (index, column) in self.columns() {
            self.draw_result(builder, index, column);
        }
        let name = words::result(hop.column.result, hop.column.accumulators[0].made.kernel, *now);
        let room = table.left_of(first).inflate(-Space::HAIR, 0.0);
        builder.label(room, &name, theme.text(TextSize::LABEL).at_end());

        // If the columns go their separate ways, the followed one's is written under it.
        let destination = hop.close_up.destination(&hop.column);
        let is_shared =
            self.columns().all(|(_, it)| hop.close_up.destination(&it.whole) == destination);
        let under =
            Rect { x0: first.x0, ..table.footer() }.with_width(table.right.width().min(110.0));
        let room = if is_shared { table.right_of(first) } else { under };
        builder.label(room, &words::destination(destination, *now), theme.quiet(TextSize::LABEL));
    }

    fn draw_result(&self, builder: &mut SceneBuilder, index: usize, column: &ShownColumn) {
        let theme = self.theme;
        let rect = self.table.result(index);
        let made = column.whole.result;
        let is_followed = index == 0 && self.followed.is_marked();
        let value = column.result.filter(|_| made.step <= self.now);
        let tip = words::tip(words::result_place(column.whole.output, made), value);
        builder.add_hit(Hit::new(rect, tip).picking(Pick::select(Selection::Cell(made.cell))));
        builder.push(empty_cell(rect, if is_followed { theme.followed } else { theme.line }));
        let fill = if is_followed { theme.followed } else { theme.wash(theme.compute) };
        let shapes = self.table.lettering.cell(rect, fill, value);
        if made.step == self.now {
            builder.fade(shapes, 0.1..0.3, Opacity::APPEARS);
        } else if made.step < self.now {
            builder.extend(shapes);
        }
    }

    fn draw_footer(&self, builder: &mut SceneBuilder) {
        let style = self.theme.quiet(TextSize::SMALL);
        let footer = self.table.footer();
        if self.table.lettering.has_rounded() {
            let x1 = footer.x1.min(self.table.right.x0 + 124.0);
            builder.label(Rect { x1, ..footer }, &[captions::ROUNDED], style.at_end());
        }
        let Some(cost) = self.followed.subject.study.cost.step(self.now) else { return };
        let is_slower = cost.busy(cost.slowest) > cost.busy(self.hop.tile());
        if is_slower && builder.is_live && style.width(words::SLOWEST) < self.table.left.width() {
            let pick = Pick::select(Selection::Tile(cost.slowest));
            builder.link((footer.x0, footer.center().y), words::SLOWEST, style, pick);
        }
    }
}
