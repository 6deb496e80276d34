//! A tensor read as a table, and what its two axes stand for.

use super::elements::FollowedElements;
use crate::core::index::SeenIndex;
use crate::core::ipu::{ElementType, Tile};
use crate::core::layout::shape;
use crate::core::program::{Goal, MemberPort, Port};
use crate::core::scenario::Side;
use crate::core::study::Focus;
use crate::present::draw::{Pane, Subject};
use crate::present::explain::captions::tensor::{DimRole, axis, simple_axes};
use itertools::Itertools;
use kurbo::Rect;
use std::ops::Range;

/// The leading dimensions run down and the rest across, so a cell's place is its row-major index.
pub struct TensorTable<'a> {
    pub subject: Subject<'a>,
    pub side: Side,
    pub port: &'a Port,
    /// Where its elements begin among those of its group.
    pub first: SeenIndex,
    pub rows: usize,
    pub columns: usize,
    /// The followed value's element, if that is in this tensor.
    pub followed: Option<usize>,
    /// Whether that element has gone into a total, which is followed in its place.
    pub is_followed_spent: bool,
    /// The first dimension that runs across.
    cut: usize,
    /// What becomes of each dimension. It is empty for an output.
    fates: Vec<DimRole>,
}

impl<'a> TensorTable<'a> {
    /// It is cut between reduced and kept dimensions if that can be done, and else where it is squarest.
    pub fn of(subject: &Subject<'a>, side: Side, elements: FollowedElements) -> Self {
        let section = subject.member.section(side);
        let MemberPort { alone: port, first } = section;
        let sizes = &port.shape;
        let fates = if side == Side::Input { fates(subject, sizes.len()) } else { Vec::new() };
        let badness = |&cut: &usize| {
            let is_mixed = fates.len() > cut
                && !(fates[..cut].iter().all_equal() && fates[cut..].iter().all_equal());
            (is_mixed, shape::elements(&sizes[..cut]).max(shape::elements(&sizes[cut..])))
        };
        let cut = match subject.study.routine.goal {
            // A ranked dimension that is not the last runs down, with any before it.
            Goal::Ranking(ranking) => (ranking.dim + 1).min(sizes.len() - 1),
            _ => (1..sizes.len()).min_by_key(badness).unwrap_or(0),
        };
        let followed = if side == Side::Input { elements.input } else { elements.output };
        let followed = followed.filter(|element| section.range().contains(&element.0));
        Self {
            subject: subject.clone(),
            side,
            port,
            first: *first,
            rows: shape::elements(&sizes[..cut]),
            columns: shape::elements(&sizes[cut..]),
            followed: followed.map(|element| element.0 - first.0),
            is_followed_spent: side == Side::Input && elements.is_input_spent,
            cut,
            fates,
        }
    }

    pub fn element(&self) -> ElementType {
        self.subject.study.routine.variable(self.port.var).element
    }

    /// Whether it is an output that the plan has yet to finish.
    pub fn is_pending(&self) -> bool {
        self.side != Side::Input && self.subject.step < self.subject.study.last_step()
    }

    pub fn tile_of(&self, element: usize) -> Tile {
        self.port.cell(SeenIndex(element)).tile
    }

    /// The tile whose share is marked: the selected one, or else the one that holds the followed input.
    pub fn shown_tile(&self) -> Option<Tile> {
        match *self.subject.focus {
            Focus::Tile(tile) => Some(tile),
            _ => self
                .followed
                .filter(|_| self.side == Side::Input)
                .map(|element| self.tile_of(element)),
        }
    }

    /// The elements behind the selected value and those that it goes into, in order.
    pub fn traced(&self) -> Option<Vec<usize>> {
        let Focus::Value { elements: [inputs, outputs], .. } = &*self.subject.focus else {
            return None;
        };
        let of_group = if self.side == Side::Input { inputs } else { outputs };
        let own = self.subject.member.section(self.side).range();
        Some(
            of_group
                .iter()
                .filter(|it| own.contains(it))
                .map(|element| element - own.start)
                .collect(),
        )
    }

    /// Words for each axis that has a dimension.
    pub fn axes(&self) -> Vec<String> {
        if let Some(words) = self
            .fates
            .split_at_checked(self.cut)
            .and_then(|(down, across)| simple_axes(down, across))
        {
            return vec![words];
        }
        let is_lone_batch = self.rows == 1 && self.fates.first() == Some(&DimRole::Batch);
        let down = if is_lone_batch { 0..0 } else { 0..self.cut };
        let axes = [("rows", down), ("columns", self.cut..self.fates.len())].into_iter();
        axes.filter(|(_, dims)| !dims.is_empty())
            .map(|(name, dims)| axis(name, dims, &self.fates))
            .collect()
    }

    /// Where some rows and columns are on the screen.
    pub fn block(&self, pane: &Pane, rows: Range<usize>, columns: Range<usize>) -> Rect {
        let x = pane.x_scale(self.columns as f64);
        let y = pane.y_scale(self.rows as f64);
        let [left, right] = [columns.start, columns.end].map(|column| x(column as f64));
        let [top, bottom] = [rows.start, rows.end].map(|row| y(row as f64));
        Rect::new(left, top, right, bottom)
    }

    pub fn cell(&self, pane: &Pane, element: usize) -> Rect {
        let row = element / self.columns;
        let column = element % self.columns;
        self.block(pane, row..row + 1, column..column + 1)
    }
}

fn fates(Subject { study, member, .. }: &Subject, rank: usize) -> Vec<DimRole> {
    let reduce = study.expansion.operation(member.primitive).reduce();
    let reduced = reduce.map(|it| it.handed(&study.expansion.workload[it.input].shape).1);
    let fate = |dim: usize| match (&study.routine.goal, &reduced) {
        (Goal::Ranking(ranking), _) if dim == ranking.dim => DimRole::Ranked,
        (Goal::Ranking(_), _) => DimRole::Batch,
        (Goal::Map(_), _) => DimRole::Kept,
        (_, Some(reduced)) if reduced.contains(&dim) => DimRole::Reduced,
        // A convolution's partials are summed over their first dimension.
        (_, None) if dim == 0 => DimRole::Reduced,
        _ => DimRole::Kept,
    };
    (0..rank).map(fate).collect()
}
