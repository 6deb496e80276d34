//! The part of a piece that there is room to show: for each worker, a few columns of a few rows.

use crate::funnel::{CloseUp, Operand, Spotlight, Strand, WorkerLane};
use crate::ipu::Tile;

/// One of the things that are shown of a longer list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown<T> {
    Item(T),
    /// So many are left out here.
    Gap(usize),
}

impl<T> Shown<T> {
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
    /// The row that the selection passes through, by its place in `rows`.
    pub traced_row: Option<usize>,
}

impl ShownStrand {
    /// Whether its rows come from the same tiles as another's, so that one list of names does for both.
    pub fn lines_up_with(&self, other: &Self) -> bool {
        let source = |row: &Shown<Operand>| -> Shown<Tile> {
            match row {
                Shown::Item(operand) => Shown::Item(operand.origin.tile),
                Shown::Gap(rows) => Shown::Gap(*rows),
            }
        };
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

pub fn excerpt(
    close_up: &CloseUp,
    lane: &WorkerLane,
    spotlight: Spotlight,
    room: Room,
) -> Vec<Shown<ShownStrand>> {
    let wanted = spotlight.column().and_then(|column| close_up.strand_of(lane, column));
    let wanted_strand = wanted.and_then(|index| close_up.strand(lane, index));
    let wanted_row = match (spotlight, &wanted_strand) {
        (Spotlight::Trace { marks, .. }, Some(strand)) => close_up.marked_row(strand, marks),
        _ => None,
    };
    let show = |index: usize| {
        let strand = close_up.strand(lane, index)?;
        let depth = strand.made.operands;
        let room = if depth <= room.lines { depth } else { room.lines.saturating_sub(1).max(1) };
        let rows = sample(depth, room, wanted_row.filter(|&row| row < depth));
        let traced_row = rows.iter().position(|row| {
            wanted == Some(index) && row.item() == wanted_row.as_ref() && wanted_row.is_some()
        });
        let operand = |row| match row {
            Shown::Item(row) => Shown::Item(close_up.operand(&strand, row)),
            Shown::Gap(rows) => Shown::Gap(rows),
        };
        Some(ShownStrand { strand, rows: rows.into_iter().map(operand).collect(), traced_row })
    };
    let strands =
        sample(lane.strands, room.strands, wanted).into_iter().filter_map(|shown| match shown {
            Shown::Item(index) => show(index).map(Shown::Item),
            Shown::Gap(strands) => Some(Shown::Gap(strands)),
        });
    strands.collect()
}

/// The head and the tail of `count` things, `room` in all. A wanted one that would be left out is
/// shown with its neighbours instead, at the price of a second gap.
pub fn sample(count: usize, room: usize, wanted: Option<usize>) -> Vec<Shown<usize>> {
    if count <= room {
        return (0..count).map(Shown::Item).collect();
    }
    let tail = if room > 2 { (room / 4).max(1) } else { 0 };
    let head = room - tail;
    let kept: Vec<usize> = match wanted {
        Some(wanted) if (head..count - tail).contains(&wanted) => {
            let around = room.saturating_sub(1).max(1);
            let first = wanted.saturating_sub(around / 2).min(count - around);
            (first..first + around).collect()
        }
        _ => (0..head).chain(count - tail..count).collect(),
    };
    let mut shown = Vec::new();
    let mut next = 0;
    for index in kept {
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
        assert_eq!(sample(17, 4, Some(9)), [Gap(8), Item(8), Item(9), Item(10), Gap(6)]);
        assert_eq!(sample(17, 1, Some(16)), [Gap(16), Item(16)]);
    }
}
