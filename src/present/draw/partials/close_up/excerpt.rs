//! The part of a piece that there is room to show: for each worker, a few columns of a few rows.

use crate::core::funnel::{CloseUp, Operand, Strand, WorkerLane};
use crate::present::draw::partials::moment::{Wanted, WantedRow};

/// One of the things that are shown of a longer list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown<T> {
    Item(T),
    /// So many are left out here.
    Gap(usize),
}

impl<T> Shown<T> {
    fn map<U>(&self, change: impl FnOnce(&T) -> U) -> Shown<U> {
        match self {
            Self::Item(item) => Shown::Item(change(item)),
            Self::Gap(count) => Shown::Gap(*count),
        }
    }

    pub fn item(&self) -> Option<&T> {
        match self {
            Self::Item(item) => Some(item),
            Self::Gap(_) => None,
        }
    }
}

/// A strand, with the rows of it that are shown.
pub struct ShownStrand {
    pub strand: Strand,
    pub rows: Vec<Shown<Operand>>,
    /// The place in `rows` of the wanted value, if it is here.
    pub wanted_line: Option<usize>,
}

impl ShownStrand {
    /// Whether its rows come from the same tiles as another's, so that one list names both.
    pub fn lines_up_with(&self, other: &Self) -> bool {
        let source = |row: &Shown<Operand>| row.map(|operand| operand.origin.tile);
        self.rows.iter().map(source).eq(other.rows.iter().map(source))
    }
}

/// How much there is room for.
#[derive(Clone, Copy)]
pub struct Room {
    pub strands: usize,
    /// Gaps take a line too.
    pub lines: usize,
}

/// Where the wanted value is in a lane.
#[derive(Clone, Copy, Default)]
pub struct Found {
    pub strand: Option<usize>,
    pub row: Option<usize>,
}

pub fn find(close_up: &CloseUp, lane: &WorkerLane, wanted: Option<Wanted>) -> Found {
    /// A worker's accumulators of one column lie within this many of each other, or go unsearched.
    const NEARBY: usize = 64;
    let Some(wanted) = wanted else { return Found::default() };
    let Some(first) = close_up.strand_of(lane, wanted.column) else { return Found::default() };
    for index in first..lane.strands.min(first + NEARBY) {
        let Some(strand) = close_up.strand(lane, index) else { break };
        let row = match wanted.row {
            WantedRow::Any => break,
            _ if strand.column != wanted.column => None,
            WantedRow::From(tile) => close_up.row_from(&strand, tile),
            WantedRow::Marked(marks) => close_up.marked_row(&strand, marks),
        };
        if row.is_some() {
            return Found { strand: Some(index), row };
        }
        // Only a second pass lets a column have several.
        if strand.made == strand.result {
            break;
        }
    }
    Found { strand: Some(first), row: None }
}

pub fn excerpt(
    close_up: &CloseUp,
    lane: &WorkerLane,
    found: Found,
    room: Room,
) -> Vec<Shown<ShownStrand>> {
    let mut shown = Vec::new();
    for index in sample(lane.strands, room.strands, found.strand) {
        match index {
            Shown::Gap(strands) => shown.push(Shown::Gap(strands)),
            Shown::Item(index) => {
                let Some(strand) = close_up.strand(lane, index) else { continue };
                let rows = rows(strand.made.operands, room.lines, found.row);
                let wanted_line = match found {
                    Found { strand: Some(wanted), row: Some(row) } if wanted == index => {
                        rows.iter().position(|&shown| shown == Shown::Item(row))
                    }
                    _ => None,
                };
                let operand = |row: Shown<usize>| row.map(|&row| close_up.operand(&strand, row));
                let rows = rows.into_iter().map(operand).collect();
                shown.push(Shown::Item(ShownStrand { strand, rows, wanted_line }));
            }
        }
    }
    shown
}

/// As many of `depth` rows as fit in some lines, of which each gap takes one.
fn rows(depth: usize, lines: usize, wanted: Option<usize>) -> Vec<Shown<usize>> {
    let mut room = lines;
    loop {
        let rows = sample(depth, room, wanted.filter(|&row| row < depth));
        if rows.len() <= lines {
            return without_lone_gaps(rows);
        }
        if room == 1 {
            return sample(depth, room, None);
        }
        room -= 1;
    }
}

/// A single row takes no more room than saying that it is left out.
fn without_lone_gaps(mut rows: Vec<Shown<usize>>) -> Vec<Shown<usize>> {
    let mut next = 0;
    for row in &mut rows {
        if *row == Shown::Gap(1) {
            *row = Shown::Item(next);
        }
        next += match *row {
            Shown::Item(_) => 1,
            Shown::Gap(count) => count,
        };
    }
    rows
}

/// The head and the tail of `count` things, `room` in all. A wanted one that would be left out
/// takes the place of the last of the head.
pub fn sample(count: usize, room: usize, wanted: Option<usize>) -> Vec<Shown<usize>> {
    if count <= room {
        return (0..count).map(Shown::Item).collect();
    }
    let tail = if room > 2 { (room / 4).max(1) } else { 0 };
    let head = room - tail;
    let last_of_head =
        wanted.filter(|wanted| (head..count - tail).contains(wanted)).unwrap_or(head - 1);
    let mut shown = Vec::new();
    let mut next = 0;
    for index in (0..head - 1).chain([last_of_head]).chain(count - tail..count) {
        if index > next {
            shown.push(Shown::Gap(index - next));
        }
        shown.push(Shown::Item(index));
        next = index + 1;
    }
    if count > next {
        shown.push(Shown::Gap(count - next));
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::Shown::{Gap, Item};
    use super::*;

    #[test]
    fn a_sample_counts_all_that_it_leaves_out() {
        assert_eq!(sample(2, 4, None), [Item(0), Item(1)]);
        assert_eq!(sample(17, 4, None), [Item(0), Item(1), Item(2), Gap(13), Item(16)]);
        assert_eq!(sample(17, 4, Some(9)), [Item(0), Item(1), Gap(7), Item(9), Gap(6), Item(16)]);
        assert_eq!(sample(17, 1, Some(16)), [Gap(16), Item(16)]);
    }
}
