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

use super::excerpt::{Room, Shown, ShownStrand, excerpt, sample};
use crate::draw::geometry::RectExt;
use crate::draw::sizes::Space;
use crate::funnel::{CloseUp, Spotlight, Strand, WorkerLane};
use crate::ipu::WORKERS;
use itertools::Itertools;
use kurbo::Rect;

pub const LINE: f64 = 16.0;
const TALLEST_ROW: f64 = 26.0;
const RESULT: f64 = 20.0;
/// Between a lane's rows and what it makes of them.
const RULE: f64 = 7.0;
/// Between the lanes and a second pass's results.
const SECOND_PASS: f64 = 16.0;
const NARROWEST_CELL: f64 = 50.0;
const WIDEST_CELL: f64 = 84.0;
const NAMES: f64 = 54.0;
const ELLIPSIS: f64 = 14.0;
/// A lane with no table in it.
const NARROWEST_BLANK: f64 = 14.0;
const WIDEST_BLANK: f64 = 76.0;
const MOST_STRANDS: usize = 16;

pub struct Layout {
    pub lanes: Vec<Lane>,
    /// One for each column that is shown, from left to right.
    pub results: Vec<ResultCell>,
    pub has_second_pass: bool,
    pub row_height: f64,
    /// The line under the results.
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
    pub fn of(close_up: &CloseUp, spotlight: Spotlight, mut area: Rect) -> Self {
        let has_names = !close_up.piece.senders.is_empty();
        let names = if has_names { NAMES } else { 0.0 };
        let is_shared = close_up.lanes.iter().any(|lane| lane.worker.is_none());
        let places = if is_shared { close_up.lanes.len() } else { WORKERS };
        let open = open_lanes(close_up, spotlight, area.width(), names, places);
        let blanks = (places - open.len()) as f64;
        let free = area.width() - Space::TIGHT * (places - 1) as f64;
        let most_width = (free - blanks * NARROWEST_BLANK) / open.len().max(1) as f64;

        let second_pass = |lane: &WorkerLane| {
            let ends = [0, lane.strands - 1].map(|index| close_up.strand(lane, index));
            ends.iter().flatten().any(|strand| strand.made != strand.result)
        };
        let may_have_second_pass = close_up.lanes.iter().any(second_pass);
        let below = if may_have_second_pass { SECOND_PASS + RESULT } else { 0.0 };
        let around_rows = 2.0 * LINE + RULE + RESULT + 2.0 * Space::TIGHT;
        let for_rows = (area.height() - around_rows - below - LINE - Space::TIGHT).max(LINE);
        let lines = (for_rows / LINE) as usize;

        let fit =
            |lane: &&WorkerLane| fit_lane(close_up, lane, spotlight, lines, most_width, names);
        let drafts = open.iter().map(fit).collect_vec();
        let shown = || drafts.iter().flatten().filter_map(Shown::item);
        let lines = shown().map(|shown| shown.rows.len()).max().unwrap_or(0);
        let row_height = (for_rows / lines.max(1) as f64).floor().min(TALLEST_ROW);
        let has_second_pass = shown().any(|shown| shown.strand.made != shown.strand.result);

        let fixed: f64 = drafts.iter().map(|draft| width(draft, 0.0, names)).sum();
        let for_cells = free - fixed - blanks * NARROWEST_BLANK;
        let cell = (for_cells / shown().count().max(1) as f64).floor().min(WIDEST_CELL);
        let used: f64 = drafts.iter().map(|draft| width(draft, cell, names)).sum();
        let blank = ((free - used) / blanks.max(1.0)).min(WIDEST_BLANK);
        let spare = (free - used - blanks * blank).max(0.0) / open.len().max(1) as f64;

        let mut strip = area.cut_top(around_rows + lines as f64 * row_height);
        let mut drafts = open.iter().zip(drafts).peekable();
        let mut lanes = Vec::new();
        for place in 0..places {
            let own = if is_shared {
                close_up.lanes.get(place)
            } else {
                close_up.lanes.iter().find(|lane| lane.worker == Some(place))
            };
            let worker = own.map_or(Some(place), |lane| lane.worker);
            let strands = own.map_or(0, |lane| lane.strands);
            let mut lane =
                Lane { rect: strip, worker, strands, tables: Vec::new(), gaps: Vec::new() };
            match drafts.next_if(|(open, _)| open.worker == worker) {
                Some((_, draft)) => {
                    lane.rect = strip.cut_left(width(&draft, cell, names) + spare);
                    lane.set_out(draft, cell, names);
                }
                None => lane.rect = strip.cut_left(blank),
            }
            strip.cut_left(Space::TIGHT);
            lanes.push(lane);
        }

        let mut layout =
            Self { lanes, results: Vec::new(), has_second_pass, row_height, destinations: area };
        if has_second_pass {
            area.cut_top(SECOND_PASS);
            layout.results = layout.second_pass(area.cut_top(RESULT), cell);
        } else {
            let own =
                |column: &Column| ResultCell { strand: column.shown.strand, rect: column.made };
            layout.results = layout.columns().map(own).collect();
        }
        area.cut_top(Space::HAIR);
        layout.destinations = area.cut_top(LINE + Space::HAIR);
        layout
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
    fn set_out(&mut self, draft: Vec<Shown<ShownStrand>>, cell: f64, names: f64) {
        let inner =
            Rect::around(self.rect.center(), width(&draft, cell, names), self.rect.height())
                .shrunk(Space::TIGHT);
        let mut headings = Rect::at(inner.x0, inner.y0 + LINE, inner.width(), LINE);
        for shown in draft {
            let Shown::Item(shown) = shown else {
                self.gaps.push(headings.cut_left(ELLIPSIS));
                continue;
            };
            let last = self.tables.last().and_then(|table| table.columns.last());
            if !last.is_some_and(|last| last.shown.lines_up_with(&shown)) {
                let room = headings.cut_left(names);
                self.tables
                    .push(Table { names: (names > 0.0).then_some(room), columns: Vec::new() });
            }
            let heading = headings.cut_left(cell);
            let made = Rect::at(heading.x0, inner.y1 - RESULT, cell, RESULT);
            if let Some(table) = self.tables.last_mut() {
                table.columns.push(Column { shown, heading, made });
            }
        }
    }
}

/// The lanes that there is room to open, among them any that has the selection.
fn open_lanes<'a>(
    close_up: &'a CloseUp,
    spotlight: Spotlight,
    room: f64,
    names: f64,
    places: usize,
) -> Vec<&'a WorkerLane> {
    let least = names + NARROWEST_CELL + ELLIPSIS + 2.0 * Space::TIGHT;
    let all_blank = places as f64 * (NARROWEST_BLANK + Space::TIGHT) - Space::TIGHT;
    let most = (((room - all_blank) / (least - NARROWEST_BLANK)) as usize).max(1);
    let has_selection = |lane: &WorkerLane| {
        let Some(index) = spotlight.column().and_then(|column| close_up.strand_of(lane, column))
        else {
            return false;
        };
        match (spotlight, close_up.strand(lane, index)) {
            (Spotlight::Trace { marks, .. }, Some(strand)) => {
                close_up.marked_row(&strand, marks).is_some()
            }
            _ => true,
        }
    };
    let wanted = close_up.lanes.iter().position(has_selection);
    let open = sample(close_up.lanes.len(), most, wanted);
    open.iter().filter_map(Shown::item).map(|&index| &close_up.lanes[index]).collect()
}

/// As many of a lane's strands as fit in a width.
fn fit_lane(
    close_up: &CloseUp,
    lane: &WorkerLane,
    spotlight: Spotlight,
    lines: usize,
    room: f64,
    names: f64,
) -> Vec<Shown<ShownStrand>> {
    let mut strands = (((room - names) / NARROWEST_CELL) as usize).clamp(1, MOST_STRANDS);
    loop {
        let draft = excerpt(close_up, lane, spotlight, Room { strands, lines });
        if strands == 1 || width(&draft, NARROWEST_CELL, names) <= room {
            return draft;
        }
        strands = (strands - 1).min(lane.strands).max(1);
    }
}

/// That of a lane, if its cells and its lists of names are so wide.
fn width(draft: &[Shown<ShownStrand>], cell: f64, names: f64) -> f64 {
    let strands = draft.iter().filter_map(Shown::item).collect_vec();
    let tables = strands.chunk_by(|a, b| a.lines_up_with(b)).count();
    let gaps = draft.len() - strands.len();
    tables as f64 * names
        + strands.len() as f64 * cell
        + gaps as f64 * ELLIPSIS
        + 2.0 * Space::TIGHT
}
