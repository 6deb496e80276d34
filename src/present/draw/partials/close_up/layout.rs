//! Where everything in the close-up goes: a lane for each worker, and under them the results.
//!
//! ```text
//! ┌ worker 0 ──────────┐ ┌ worker 1 ──────────┐
//! │ from     20    21  │ │ from     20    21  │
//! │ tile 34  6.1  −7.7 │ │ tile 36  0.8   2.0 │
//! │ tile 35  1.4   0.6 │ │ tile 37  1.0   0.1 │
//! │          7.5  −7.1 │ │          1.8   2.1 │     what each worker makes
//! └────────────────────┘ └────────────────────┘
//!                  9.3  −5.0                        what a second pass makes of those
//! ```

use super::drafts::{Draft, Drafts, ELLIPSIS};
use super::excerpt::{Shown, ShownStrand};
use crate::core::funnel::{CloseUp, Strand, WorkerLane};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::partials::moment::Wanted;
use crate::present::draw::sizes::Space;
use itertools::Itertools;
use kurbo::Rect;

pub const LINE: f64 = 16.0;
const LOWEST_ROW: f64 = 15.0;
const TALLEST_ROW: f64 = 28.0;
const RESULT: f64 = 20.0;
/// Between a lane's rows and what it makes of them.
const RULE: f64 = 7.0;
/// A lane's name and headings, and what it makes.
const AROUND_ROWS: f64 = 2.0 * LINE + RULE + RESULT + 2.0 * Space::TIGHT;
/// Between the lanes and a second pass's results.
const SECOND_PASS: f64 = 20.0;
const DESTINATIONS: f64 = 20.0;
/// A row, and a count of the others.
const FEWEST_LINES: usize = 2;
/// Destinations are left to the story below, rather than have fewer lines than this.
const ENOUGH_LINES: f64 = 4.0;

pub struct Layout {
    pub lanes: Vec<Lane>,
    /// One for each column that is shown, from left to right.
    pub results: Vec<ResultCell>,
    pub has_second_pass: bool,
    pub row_height: f64,
    /// The line under the results. It has no height if there is no room for it.
    pub destinations: Rect,
}

pub struct Lane {
    pub rect: Rect,
    pub worker: Option<usize>,
    /// How many strands it has in all. It may show fewer, or none.
    pub strands: usize,
    pub tables: Vec<Table>,
    /// Where strands are left out.
    pub gaps: Vec<Rect>,
}

/// Neighbouring strands whose rows come from the same tiles.
pub struct Table {
    /// The room for the senders' names, in the line of headings.
    pub names: Option<Rect>,
    pub columns: Vec<Column>,
}

pub struct Column {
    pub shown: ShownStrand,
    pub heading: Rect,
    pub made: Rect,
}

pub struct ResultCell {
    pub strand: Strand,
    pub rect: Rect,
}

impl Layout {
    /// Nothing if the area is too low for a table.
    pub fn of(close_up: &CloseUp, wanted: Option<Wanted>, mut area: Rect) -> Option<Self> {
        let is_combined_later = |lane: &WorkerLane| {
            let ends = [0, lane.strands - 1].map(|index| close_up.strand(lane, index));
            ends.iter().flatten().any(|strand| strand.made != strand.result)
        };
        let mut for_rows = area.height() - AROUND_ROWS;
        if close_up.lanes.iter().any(is_combined_later) {
            for_rows -= SECOND_PASS + RESULT;
        }
        let has_destinations = for_rows - DESTINATIONS >= ENOUGH_LINES * LOWEST_ROW;
        let destinations = if has_destinations { DESTINATIONS } else { 0.0 };
        for_rows -= destinations;
        let most_lines = (for_rows / LOWEST_ROW) as usize;
        if most_lines < FEWEST_LINES {
            return None;
        }

        let mut drafts = Drafts::of(close_up, wanted, area.width(), most_lines);
        let lines = drafts.strands().map(|shown| shown.rows.len()).max().unwrap_or(0) as f64;
        let row_height = (for_rows / lines.max(1.0)).floor().min(TALLEST_ROW);
        let has_second_pass =
            drafts.strands().any(|shown| shown.strand.made != shown.strand.result);
        let mut strip = area.cut_top(AROUND_ROWS + lines * row_height);
        let mut lanes = Vec::new();
        for draft in std::mem::take(&mut drafts.lanes) {
            lanes.push(Lane::of(strip.cut_left(draft.width), draft, &drafts));
            strip.cut_left(Space::TIGHT);
        }

        let mut layout =
            Self { lanes, results: Vec::new(), has_second_pass, row_height, destinations: area };
        if has_second_pass {
            area.cut_top(SECOND_PASS);
            layout.results = layout.second_pass(area.cut_top(RESULT), drafts.cell);
        } else {
            let own =
                |column: &Column| ResultCell { strand: column.shown.strand, rect: column.made };
            layout.results = layout.columns().map(own).collect();
        }
        layout.destinations = area.cut_top(destinations);
        Some(layout)
    }

    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.lanes.iter().flat_map(|lane| &lane.tables).flat_map(|table| &table.columns)
    }

    /// A line of a column, counted from the first under its heading.
    pub fn cell(&self, heading: Rect, line: usize) -> Rect {
        Rect::at(
            heading.x0,
            heading.y1 + line as f64 * self.row_height,
            heading.width(),
            self.row_height,
        )
    }

    /// Each result is as near as it can be to the middle of what it is made from.
    fn second_pass(&self, strip: Rect, cell: f64) -> Vec<ResultCell> {
        let mut results = Vec::new();
        for column in self.columns().unique_by(|column| column.shown.strand.result.cell) {
            let strand = column.shown.strand;
            let feeders = self.columns().filter(|other| other.shown.strand.result == strand.result);
            let across = feeders.map(|feeder| feeder.made.center().x).collect_vec();
            let middle = across.iter().sum::<f64>() / across.len() as f64;
            results.push(ResultCell {
                strand,
                rect: Rect::around((middle, strip.center().y), cell, RESULT),
            });
        }
        results.sort_by(|a, b| a.rect.x0.total_cmp(&b.rect.x0));
        let mut free = strip;
        let mut left_to_place = results.len() as f64;
        for result in &mut results {
            let left = result.rect.x0.min(strip.x1 - left_to_place * cell).max(free.x0);
            free.cut_left(left - free.x0);
            result.rect = free.cut_left(cell);
            left_to_place -= 1.0;
        }
        results
    }
}

impl Lane {
    fn of(rect: Rect, draft: Draft, drafts: &Drafts) -> Self {
        let inner = Rect::around(rect.center(), drafts.width_of(&draft.shown), rect.height())
            .shrunk(Space::TIGHT);
        let mut headings = Rect::at(inner.x0, inner.y0 + LINE, inner.width(), LINE);
        let mut tables: Vec<Table> = Vec::new();
        let mut gaps = Vec::new();
        let has_one_column = draft.shown.iter().filter_map(Shown::item).count() == 1;
        for shown in draft.shown {
            let Shown::Item(shown) = shown else {
                if !has_one_column {
                    gaps.push(headings.cut_left(ELLIPSIS));
                }
                continue;
            };
            let last = tables.last().and_then(|table| table.columns.last());
            if !last.is_some_and(|last| last.shown.lines_up_with(&shown)) {
                let room = headings.cut_left(drafts.names);
                tables.push(Table {
                    names: (drafts.names > 0.0).then_some(room),
                    columns: Vec::new(),
                });
            }
            let heading = headings.cut_left(drafts.cell);
            let made = Rect::at(heading.x0, inner.y1 - RESULT, drafts.cell, RESULT);
            if let Some(table) = tables.last_mut() {
                table.columns.push(Column { shown, heading, made });
            }
        }
        if has_one_column && draft.strands > 1 {
            gaps.push(headings.cut_left(ELLIPSIS));
        }
        Self { rect, worker: draft.worker, strands: draft.strands, tables, gaps }
    }
}
