//! Where each cell of the close-up lies.

use super::excerpt::Excerpt;
use crate::core::funnel::Hop;
use crate::present::draw::followed::Followed;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::Height;
use crate::present::draw::parts::Lettering;
use crate::present::draw::sizes::{NARROW, Space};
use kurbo::{Point, Rect, Size, Vec2};

const LOWEST_ROW: f64 = 16.0;
const USUAL_ROW: f64 = 19.0;
const TALLEST_ROW: f64 = 38.0;
const HEADER: f64 = 20.0;
const FOOTER: f64 = 16.0;
/// All the height but that of the rows and the row of results.
const FRAME: f64 = HEADER + Space::SMALL + FOOTER;
const LEAST_LINES: usize = 3;
const MOST_COLUMNS: usize = 4;
const WIDEST_CELL: f64 = 100.0;
const CELL_GAP: Size = Size::new(3.0, 2.0);

pub struct Table {
    pub excerpt: Excerpt,
    pub lettering: Lettering,
    /// The room to the left of the cells, for their senders, and that to their right.
    pub left: Rect,
    pub right: Rect,
    /// How many lines lie above the results.
    pub lines: usize,
    /// From one cell to the next.
    pub pitch: Size,
    /// The top left of the first line, which may be one that counts the rows left out.
    origin: Point,
}

/// An update has a line for the old outputs.
fn extra_lines(hop: &Hop) -> usize {
    usize::from(hop.column.result.kernel.update)
}

/// A long table is worth its room only if it can show every row.
fn most_lines(hop: &Hop) -> usize {
    const LONGEST_WHOLE: usize = 28;
    const EXCERPT: usize = 13;
    if hop.column.rows() <= LONGEST_WHOLE { LONGEST_WHOLE } else { EXCERPT }
}

impl Table {
    /// The least height is the same at every step, so that the same parts are shown at every step.
    pub fn height(hop: &Hop) -> Height {
        let lines = most_lines(hop).min(hop.column.rows()) + extra_lines(hop) + 1;
        let least = FRAME + (LEAST_LINES + 4) as f64 * LOWEST_ROW;
        Height::between(least, (FRAME + lines as f64 * USUAL_ROW).max(least + Space::SECTION))
    }

    pub fn fit(followed: &Followed, mut room: Rect) -> Self {
        let medium = followed.subject.medium;
        let hop = followed.hop();
        let is_narrow = room.width() < NARROW;
        let left = room.cut_left(if is_narrow { 88.0 } else { 160.0 });
        let width = room.width() - if is_narrow { 76.0 } else { 128.0 };
        let height = room.height() - FRAME;

        let room_for = ((height / LOWEST_ROW) as usize).saturating_sub(1 + extra_lines(hop));
        let row_lines = room_for.clamp(LEAST_LINES, most_lines(hop));
        let mut excerpt = Excerpt::of(followed, row_lines, MOST_COLUMNS);
        let for_header: f64 = if is_narrow { 44.0 } else { 76.0 };
        let narrowest = for_header.max(Lettering::width_for(medium.theme, excerpt.values()));
        let columns = ((width / narrowest) as usize).clamp(1, excerpt.columns.len());
        excerpt.hidden_columns += excerpt.columns.drain(columns..).count();

        let lines = hop.column.rows().min(row_lines) + extra_lines(hop);
        let pitch = Size::new(
            (width / columns as f64).min(WIDEST_CELL.max(narrowest)).floor(),
            (height / (lines + 1) as f64).min(TALLEST_ROW).floor(),
        );
        let lettering = Lettering::fit(medium, excerpt.values(), pitch - CELL_GAP);
        let origin = Point::new(room.x0, room.y0 + HEADER);
        room.cut_left(columns as f64 * pitch.width + Space::TIGHT);
        Self { excerpt, lettering, left, right: room, lines, pitch, origin }
    }

    pub fn line_of(&self, row: usize) -> usize {
        row - self.excerpt.rows.start + usize::from(self.excerpt.rows.start > 0)
    }

    pub fn cell(&self, line: usize, column: usize) -> Rect {
        let offset = Vec2::new(column as f64 * self.pitch.width, line as f64 * self.pitch.height);
        Rect::from_origin_size(self.origin + offset, self.pitch - CELL_GAP)
    }

    /// All the cells of a line together.
    pub fn strip(&self, line: usize) -> Rect {
        self.cell(line, 0).union(self.cell(line, self.excerpt.columns.len() - 1))
    }

    pub fn header(&self, column: usize) -> Rect {
        let cell = self.cell(0, column);
        Rect { y0: cell.y0 - HEADER, y1: cell.y0, ..cell }
    }

    pub fn result(&self, column: usize) -> Rect {
        self.cell(self.lines, column) + Vec2::new(0.0, Space::SMALL)
    }

    /// The line under the results, across the whole width.
    pub fn footer(&self) -> Rect {
        let top = self.result(0).y1 + Space::HAIR;
        Rect::new(self.left.x0, top, self.right.x1, top + FOOTER)
    }

    /// The room to the left of a cell's line.
    pub fn left_of(&self, cell: Rect) -> Rect {
        Rect::new(self.left.x0, cell.y0 - 1.0, self.left.x1 - Space::TIGHT, cell.y1 + 1.0)
    }

    /// The room to the right of a cell's line.
    pub fn right_of(&self, cell: Rect) -> Rect {
        Rect { y0: cell.y0 - 1.0, y1: cell.y1 + 1.0, ..self.right }
    }
}
