//! A tensor read as a table, and what its two axes stand for.

use crate::core::index::SeenIndex;
use crate::core::layout::shape;
use crate::core::program::{Goal, Port, Section};
use crate::core::scenario::{Dim, Side};
use crate::core::words;
use crate::present::draw::Subject;
use itertools::Itertools;
use std::ops::Range;

/// The leading dimensions run down and the rest across, so a cell's place is its row-major index.
pub struct Table<'a> {
    pub side: Side,
    pub port: &'a Port,
    /// Where its elements begin among those of its group.
    pub first: SeenIndex,
    pub rows: usize,
    pub columns: usize,
    /// The first dimension that runs across.
    cut: usize,
    /// What becomes of each dimension. It is empty for an output.
    fates: Vec<Fate>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fate {
    Reduced,
    Kept,
    Ranked,
    Batch,
}

impl Fate {
    fn word(self) -> &'static str {
        match self {
            Self::Reduced => "reduced",
            Self::Kept => "kept",
            Self::Ranked => "ranked",
            Self::Batch => "batch",
        }
    }
}

impl<'a> Table<'a> {
    /// It is cut between reduced and kept dimensions if that can be done, and else where it is squarest.
    pub fn of(subject: &'a Subject, side: Side) -> Self {
        let routine = &subject.study.routine;
        let Section { alone: port, first } = subject.member.section(side);
        let sizes = &port.shape;
        let fates = if side == Side::Input { fates(subject, sizes.len()) } else { Vec::new() };
        let badness = |&cut: &usize| {
            let is_mixed = fates.len() > cut
                && !(fates[..cut].iter().all_equal() && fates[cut..].iter().all_equal());
            (is_mixed, shape::elements(&sizes[..cut]).max(shape::elements(&sizes[cut..])))
        };
        let cut = match routine.goal {
            // A ranked dimension that is not the last runs down, with any before it.
            Goal::Ranking(ranking) => (ranking.dim + 1).min(sizes.len() - 1),
            Goal::Fold(_) => (1..sizes.len()).min_by_key(badness).unwrap_or(0),
        };
        let rows = shape::elements(&sizes[..cut]);
        Self {
            side,
            port,
            first: *first,
            rows,
            columns: shape::elements(&sizes[cut..]),
            cut,
            fates,
        }
    }

    /// A line for each axis that has a dimension, from the fullest form to the shortest.
    pub fn axes(&self) -> Vec<[String; 2]> {
        let down = self.axis("↓", 0..self.cut);
        let across = self.axis("→", self.cut..self.port.shape.len());
        down.into_iter().chain(across).collect()
    }

    fn axis(&self, arrow: &str, dims: Range<usize>) -> Option<[String; 2]> {
        let is_lone_batch =
            dims.end == self.cut && self.rows == 1 && self.fates.first() == Some(&Fate::Batch);
        if dims.is_empty() || self.fates.is_empty() || is_lone_batch {
            return None;
        }
        let fates = dims.clone().map(|dim| self.fates[dim]).unique();
        let phrase = |fate: Fate, with_sizes: bool| {
            let own: Vec<_> = dims.clone().filter(|&dim| self.fates[dim] == fate).collect();
            let noun = if own.len() == 1 { "dim" } else { "dims" };
            let sizes = own.iter().map(|&dim| words::count(self.port.shape[dim])).join(" × ");
            let sizes = if with_sizes { format!(" ({sizes})") } else { String::new() };
            format!("{noun} {}{sizes} {}", own.iter().join(", "), fate.word())
        };
        Some([true, false].map(|with_sizes| {
            format!("{arrow} {}", fates.clone().map(|fate| phrase(fate, with_sizes)).join(", "))
        }))
    }
}

fn fates(Subject { study, member, .. }: &Subject, rank: usize) -> Vec<Fate> {
    let reduce = study.workload.operation(member.operation).reduce();
    let fate = |dim: usize| match (&study.routine.goal, reduce) {
        (Goal::Ranking(ranking), _) if dim == ranking.dim => Fate::Ranked,
        (Goal::Ranking(_), _) => Fate::Batch,
        (_, Some(reduce)) if Dim::indices(&reduce.dims, rank).contains(&dim) => Fate::Reduced,
        // A convolution's partials are summed over their first dimension.
        (_, None) if dim == 0 => Fate::Reduced,
        _ => Fate::Kept,
    };
    (0..rank).map(fate).collect()
}
