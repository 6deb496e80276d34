//! The timeline's rows: one for each tile, or one for each group of tiles that work alike.

use crate::core::cost::StepCost;
use crate::core::ipu::{Cycles, Target, Tile};
use crate::core::study::Study;
use itertools::Itertools;
use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;

const MOST_GROUPS: usize = 14;
/// The least height of a line, in pixels.
const THINNEST_LINE: f64 = 3.0;

#[derive(Clone)]
pub struct TimelineRows {
    pub count: usize,
    pub is_grouped: bool,
    /// What is drawn. Rows that are too thin share a line.
    pub lines: Vec<TimelineRow>,
    /// For each tile.
    row_of: Vec<usize>,
}

#[derive(Clone)]
pub struct TimelineRow {
    pub rows: Range<usize>,
    /// In order.
    pub tiles: Vec<Tile>,
    /// Whether another IPU begins below it.
    pub ends_ipu: bool,
}

/// How long the quickest of some tiles works in a step, and the slowest.
#[derive(Clone, Copy, PartialEq)]
pub struct Busy {
    pub least: Cycles,
    pub most: Cycles,
}

impl TimelineRow {
    /// The first of its tiles that take longest in a step.
    pub fn slowest(&self, cost: &StepCost) -> Tile {
        self.tiles.iter().copied().rev().max_by_key(|&tile| cost.busy(tile)).unwrap_or_default()
    }

    pub fn busy(&self, cost: &StepCost) -> Busy {
        let each = self.tiles.iter().map(|&tile| cost.busy(tile));
        let (least, most) = each.minmax().into_option().unwrap_or_default();
        Busy { least, most }
    }
}

impl TimelineRows {
    pub fn each_tile(study: &Study) -> Self {
        let count = study.program.target.tiles;
        Self { count, is_grouped: false, lines: Vec::new(), row_of: (0..count).collect() }
    }

    /// Tiles that take the same time in every step; or if that makes too many groups, that work in
    /// the same steps; or else that work in about as many steps. The busiest group comes first.
    pub fn alike(study: &Study) -> Self {
        // Like calls share their steps' costs, and a repeat tells no more tiles apart.
        let steps = study.cost.steps.iter().unique_by(|step| Rc::as_ptr(step)).collect_vec();
        let steps = &steps;
        let times = |tile| steps.iter().map(move |step| step.busy(tile).0);
        let works = |tile| times(tile).map(|cycles| cycles > 0);
        let mut groups = group(study, |tile| times(tile).collect_vec())
            .or_else(|| group(study, |tile| works(tile).collect_vec()))
            .or_else(|| {
                let worked = |tile| works(tile).filter(|&works| works).count();
                group(study, |tile| (worked(tile) * (MOST_GROUPS - 1)).div_ceil(steps.len()))
            })
            .unwrap_or_default();
        groups.sort_by_cached_key(|tiles| {
            let all: u64 = tiles.iter().flat_map(|&tile| times(tile)).sum();
            (std::cmp::Reverse(all / tiles.len() as u64), tiles[0])
        });

        let mut row_of = vec![0; study.program.target.tiles];
        let mut lines = Vec::new();
        for (row, tiles) in groups.into_iter().enumerate() {
            for tile in &tiles {
                row_of[tile.index()] = row;
            }
            lines.push(TimelineRow { rows: row..row + 1, tiles, ends_ipu: false });
        }
        Self { count: lines.len(), is_grouped: true, lines, row_of }
    }

    /// Makes lines of the tiles in view, with as many to a line as the height calls for. No line
    /// spans two IPUs.
    pub fn fit(&mut self, target: Target, visible: Range<usize>, height: f64) {
        if self.is_grouped {
            return;
        }
        let per_line =
            ((THINNEST_LINE * visible.len() as f64 / height.max(1.0)).ceil() as usize).max(1);
        self.lines.clear();
        for own in target.each_ipu().map(|ipu| target.tiles_of(ipu)) {
            for first in own.clone().step_by(per_line) {
                let rows = first..(first + per_line).min(own.end);
                if rows.start < visible.end && visible.start < rows.end {
                    let ends_ipu = rows.end == own.end && own.end < self.count;
                    self.lines.push(TimelineRow {
                        tiles: rows.clone().map(Tile::new).collect(),
                        rows,
                        ends_ipu,
                    });
                }
            }
        }
    }

    pub fn row_of(&self, tile: Tile) -> usize {
        self.row_of[tile.index()]
    }
}

/// `None` if there would be too many groups.
fn group<K: Hash + Eq>(study: &Study, key: impl Fn(Tile) -> K) -> Option<Vec<Vec<Tile>>> {
    let mut groups = HashMap::<K, Vec<Tile>>::new();
    for tile in study.program.target.each_tile() {
        groups.entry(key(tile)).or_default().push(tile);
        if groups.len() > MOST_GROUPS {
            return None;
        }
    }
    Some(groups.into_values().collect())
}
