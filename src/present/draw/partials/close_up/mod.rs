//! One piece with its real values: gathered from its senders, folded on the workers, and sent on.

mod cells;
mod drafts;
mod excerpt;
mod lanes;
mod layout;
mod values;
mod wording;

use super::moment::Moment;
use super::tiles::{Chip, TileGrid};
use crate::core::funnel::{CloseUp, Operand};
use crate::core::study::Selection;
use crate::present::draw::builder::{Choice, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{NARROW, Radius, Space, TextSize};
use crate::present::draw::{Groups, Hit, Pick, PieceChoice, ViewOption};
use crate::present::explain::Jump;
use excerpt::Shown;
use kurbo::Rect;
use layout::{Column, Layout};
use values::Values;

/// With less width than this, there is no room for a table.
const NARROWEST: f64 = 220.0;

/// All that the close-up is drawn from.
struct Card<'a> {
    moment: &'a Moment<'a>,
    close_up: &'a CloseUp<'a>,
    layout: &'a Layout,
    values: &'a Values,
    chip: &'a TileGrid,
}

/// The one value whose way is spelt out.
#[derive(Clone, Copy)]
struct Followed<'a> {
    column: &'a Column,
    /// Its line in the column. A fill has no values to follow, but only results.
    line: Option<usize>,
}

pub fn draw(sheet: &mut SceneBuilder, moment: &Moment, chip: &Chip, mut area: Rect) {
    heading(sheet, moment, &mut area);
    if area.width() < NARROWEST {
        return;
    }
    let close_up = CloseUp::of(moment.funnel, moment.place, moment.piece());
    let story_style =
        sheet.style(if area.width() < NARROW { TextSize::SMALL } else { TextSize::LABEL });
    let story_lines = if area.width() < super::SIDE_BY_SIDE { 2 } else { 1 };
    area.cut_bottom(story_lines as f64 * story_style.line_height() + Space::TIGHT);
    let mut inner = area.shrunk(Space::TIGHT);
    let title = inner.cut_top(layout::LINE + Space::TIGHT);
    let Some(layout) = Layout::of(&close_up, moment.wanted(), inner) else {
        return sheet.notice(area, "The close-up needs a taller picture.");
    };
    let card = Rect { y1: layout.destinations.y1 + Space::TIGHT, ..area };
    sheet.boxed(card, Radius::CARD, Some(sheet.theme.card), None);

    let values = Values::of(moment.study, &layout);
    let drawn =
        Card { moment, close_up: &close_up, layout: &layout, values: &values, chip: &chip.grid };
    drawn.title(sheet, title.inflate(-Space::TIGHT, 0.0));
    drawn.lanes(sheet);
    drawn.destinations(sheet);
    drawn.cells(sheet);
    if let Some(followed) = drawn.followed() {
        drawn.ring(sheet, followed);
        let height = story_lines as f64 * story_style.line_height();
        let mut room = Rect::at(card.x0, card.y1 + Space::TIGHT, card.width(), height);
        sheet.paragraph(&mut room, &drawn.story(followed), story_style, story_lines);
    }
}

fn heading(sheet: &mut SceneBuilder, moment: &Moment, area: &mut Rect) {
    let mut line = area.cut_top(SceneBuilder::CAPTION_HEIGHT);
    let choice = |label, piece| Choice {
        label,
        option: ViewOption::Piece(piece),
        is_chosen: moment.choice == piece,
    };
    let mut choices =
        vec![choice("typical", PieceChoice::Typical), choice("slowest", PieceChoice::Slowest)];
    if moment.choice == PieceChoice::Traced {
        choices.push(choice("traced", PieceChoice::Traced));
    }
    if moment.stage().pieces.len() > 1 && line.width() >= NARROWEST {
        let mut room = line.with_height(line.height() - Space::TIGHT);
        sheet.switch(&mut room, &choices);
        line.x1 = room.x1;
    }
    sheet.heading(&mut line, "Close-up", &wording::remarks(moment));
}

impl<'a> Card<'a> {
    fn title(&self, sheet: &mut SceneBuilder, mut line: Rect) {
        let tile = self.moment.piece().tile;
        let bold = sheet.style(TextSize::BODY).bold();
        let name = line.cut_left(bold.width(&tile.to_string()) + Space::TIGHT);
        sheet.label(name, &[tile.to_string()], bold);
        let select = Pick::Jump(Jump::select(Selection::Tile(tile)));
        sheet.add_hit(Hit::new(name, "").picking(select).lighting(Groups::tile(tile)));
        sheet.highlight(
            Groups::tile(tile),
            sheet.ring_shapes(name.inflate(Space::HAIR, -Space::HAIR)),
        );
        if self.values.are_rounded() {
            const ROUNDED: &str = "values rounded";
            let quiet = sheet.quiet(TextSize::SMALL).at_end();
            sheet.label(line.cut_right(quiet.width(ROUNDED) + Space::SMALL), &[ROUNDED], quiet);
        }
        sheet.label(line, &self.deeds(), sheet.style(TextSize::LABEL));
    }

    /// The wanted value if it is here, and otherwise the first that is sent.
    fn followed(&self) -> Option<Followed<'a>> {
        let wanted = self.moment.wanted().map(|wanted| wanted.column);
        let unlikeness = |column: &&Column| {
            (column.shown.wanted_line.is_none(), Some(column.shown.strand.column) != wanted)
        };
        let column = self.layout.columns().min_by_key(unlikeness)?;
        let rows = &column.shown.rows;
        let own = self.moment.piece().tile;
        let is_sent = |row: &Shown<Operand>| row.item().is_some_and(|it| it.origin.tile != own);
        let first_sent = rows.iter().position(is_sent);
        let first = rows.iter().position(|row| row.item().is_some());
        Some(Followed { column, line: column.shown.wanted_line.or(first_sent).or(first) })
    }
}
