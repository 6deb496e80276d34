//! Sharing the close-up's width among the workers' lanes.

use super::excerpt::{Room, Shown, ShownStrand, excerpt, find, sample};
use crate::core::funnel::{CloseUp, WorkerLane};
use crate::core::ipu::WORKERS;
use crate::present::draw::partials::moment::Wanted;
use crate::present::draw::sizes::Space;
use itertools::Itertools;

pub const ELLIPSIS: f64 = 12.0;
const NAMES: f64 = 51.0;
const NARROWEST_CELL: f64 = 48.0;
const WIDEST_CELL: f64 = 84.0;
/// A lane with no table in it.
const NARROWEST_BLANK: f64 = 14.0;
/// One that has room to say whether it is idle.
const LABELLED_BLANK: f64 = 32.0;
const MOST_STRANDS: usize = 8;

/// Every lane, with what it shows and how wide it is.
pub struct Drafts {
    pub lanes: Vec<Draft>,
    pub cell: f64,
    /// The width of a list of senders, which is 0 if nothing is sent.
    pub names: f64,
}

pub struct Draft {
    pub worker: Option<usize>,
    /// How many strands it has in all.
    pub strands: usize,
    /// Empty if it is idle, or if there is no room to open it.
    pub shown: Vec<Shown<ShownStrand>>,
    pub width: f64,
}

impl Drafts {
    /// Each strand gets so many lines, at most.
    pub fn of(close_up: &CloseUp, wanted: Option<Wanted>, width: f64, lines: usize) -> Self {
        let names = if close_up.piece.senders.is_empty() { 0.0 } else { NAMES };
        let mut drafts = Self { lanes: blank_lanes(close_up), cell: NARROWEST_CELL, names };
        let places = drafts.lanes.len();
        let free = width - Space::TIGHT * (places - 1) as f64;

        let found = close_up.lanes.iter().map(|lane| find(close_up, lane, wanted)).collect_vec();
        let with_row = found.iter().position(|found| found.row.is_some());
        let with_column = found.iter().position(|found| found.strand.is_some());
        let to_open = names + NARROWEST_CELL + ELLIPSIS + 2.0 * Space::TIGHT - NARROWEST_BLANK;
        let most_open = ((free - places as f64 * NARROWEST_BLANK) / to_open) as usize;
        let open = sample(close_up.lanes.len(), most_open.max(1), with_row.or(with_column));
        let open = open.iter().filter_map(Shown::item).copied().collect_vec();

        let blanks = (places - open.len()) as f64;
        let room = (free - blanks * NARROWEST_BLANK) / open.len().max(1) as f64;
        for index in open {
            let lane = &close_up.lanes[index];
            let most = (((room - names) / NARROWEST_CELL) as usize).min(lane.strands);
            let mut strands = most.clamp(1, MOST_STRANDS);
            let mut shown = excerpt(close_up, lane, found[index], Room { strands, lines });
            while strands > 1 && drafts.width_of(&shown) > room {
                strands -= 1;
                shown = excerpt(close_up, lane, found[index], Room { strands, lines });
            }
            if let Some(draft) = drafts.lanes.iter_mut().find(|draft| draft.worker == lane.worker) {
                draft.shown = shown;
            }
        }
        drafts.widen(free);
        drafts
    }

    pub fn strands(&self) -> impl Iterator<Item = &ShownStrand> {
        self.lanes.iter().flat_map(|lane| &lane.shown).filter_map(Shown::item)
    }

    /// What a lane needs.
    pub fn width_of(&self, shown: &[Shown<ShownStrand>]) -> f64 {
        if shown.is_empty() {
            return NARROWEST_BLANK;
        }
        let strands = shown.iter().filter_map(Shown::item).collect_vec();
        let tables = strands.chunk_by(|a, b| a.lines_up_with(b)).count() as f64;
        // A lane of one column shows only that something is left out, and not on which side.
        let gaps = (shown.len() - strands.len()).min(strands.len()) as f64;
        tables * self.names
            + strands.len() as f64 * self.cell
            + gaps * ELLIPSIS
            + 2.0 * Space::TIGHT
    }

    /// Spare room goes first to the cells, and then to the narrowest lanes.
    fn widen(&mut self, free: f64) {
        let needs = |drafts: &Self| {
            drafts.lanes.iter().map(|lane| drafts.width_of(&lane.shown)).collect_vec()
        };
        let blanks = self.lanes.iter().filter(|lane| lane.shown.is_empty()).count() as f64;
        let for_labels = blanks * (LABELLED_BLANK - NARROWEST_BLANK);
        let spare = (free - needs(self).iter().sum::<f64>() - for_labels).max(0.0);
        let cells = self.strands().count().max(1) as f64;
        self.cell = (self.cell + spare / cells).floor().min(WIDEST_CELL);

        let mut left = free;
        let mut sharers = self.lanes.len() as f64;
        let widest_first =
            needs(self).into_iter().enumerate().sorted_by(|a, b| b.1.total_cmp(&a.1));
        for (index, need) in widest_first {
            self.lanes[index].width = need.max(left / sharers);
            left -= self.lanes[index].width;
            sharers -= 1.0;
        }
    }
}

/// One for each worker, unless they all work together.
fn blank_lanes(close_up: &CloseUp) -> Vec<Draft> {
    let blank = |worker, strands| Draft { worker, strands, shown: Vec::new(), width: 0.0 };
    let busy = |lane: &WorkerLane| blank(lane.worker, lane.strands);
    if close_up.lanes.iter().any(|lane| lane.worker.is_none()) {
        return close_up.lanes.iter().map(busy).collect();
    }
    let lane_of = |worker| close_up.lanes.iter().find(|lane| lane.worker == Some(worker));
    (0..WORKERS).map(|worker| lane_of(worker).map_or(blank(Some(worker), 0), busy)).collect()
}
