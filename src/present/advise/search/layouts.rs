//! The layouts that the search considers, each with a guess at its cycles.
//!
//! Every one follows the tensor's structure: its grain is a whole number of outputs or one group of
//! them, or its grid cuts dimensions into equal parts or a power of two. None lines up by luck, so
//! each still serves when the batch changes.

use super::axes::{StoredAxes, StoredAxis};
use crate::core::ipu::{Cycles, Target, WORD_BYTES, WORKERS};
use crate::core::layout::Linear;
use crate::core::scenario::{CopyTo, MappingKind, MappingSpec, Tensor};
use crate::core::thresholds::Threshold;
use itertools::Itertools;
use std::iter::successors;

/// Layouts are proposed for PopLibs' own limit. Each is then judged by the scenario's planner.
const MOST_PARTIALS_PER_COLUMN: usize = Threshold::MaxPartialsPerColumn.usual();
/// The most vectors of outputs that lie side by side in a group.
const WIDEST_GROUP: usize = 32;
/// A layer with more elements than this is put into groups only where that is likely to gain.
const MOST_REGROUPED: usize = 1 << 17;
/// No vertex reads faster, nor starts sooner.
const BYTES_PER_CYCLE: u64 = 8;
const SET_UP: u64 = 170;

/// A way to lay a tensor out for a sum.
#[derive(Clone, Debug)]
pub struct CandidateLayout {
    pub spec: CopyTo,
    /// The most tiles that hold values of one output.
    pub depth: usize,
    /// The most elements on a tile.
    pub shard: usize,
    /// Each tile holds all of one output's values, and that output is less than a word.
    pub has_lone_outputs: bool,
    /// The sum cannot take fewer cycles after the start-up.
    pub floor: Cycles,
    /// It only decides which layouts are worth planning.
    pub guess: Cycles,
}

struct Maker<'a> {
    tensor: &'a Tensor,
    tiles: usize,
    storage: StoredAxes,
    /// How many outputs lie side by side.
    width: usize,
}

/// For a tensor with elements, summed over some dimensions. The likeliest come first.
/// `is_broadcast_back` says that a later call applies the results to the whole tensor.
pub fn for_sum(
    tensor: &Tensor,
    reduced: &[usize],
    target: Target,
    is_broadcast_back: bool,
) -> Vec<CandidateLayout> {
    let tiles = target.tiles;
    let present = StoredAxes::of(tensor, reduced);
    let vector = tensor.element.vector_width();
    let kept = present.innermost_kept().map_or(1, |place| present.0[place].size);
    let widths = (1..=WIDEST_GROUP).map(|vectors| vectors * vector);
    let widths = widths.filter(|&width| kept.is_multiple_of(width)).chain([1, kept]);
    // Groups gain little where each output's values lie together already, and a broadcast over
    // groups is planned an element at a time.
    let has_whole_rows = present.0.iter().rfind(|it| it.size > 1).is_some_and(|it| it.is_reduced);
    let is_slow_to_group = is_broadcast_back && tensor.elements() > MOST_REGROUPED;
    let widest = if has_whole_rows && is_slow_to_group { 1 } else { WIDEST_GROUP * vector };
    let mut layouts = Vec::new();
    for width in widths.filter(|&width| width <= widest).sorted().dedup() {
        let maker = Maker { tensor, tiles, storage: present.blocked(width), width };
        // The batch comes first. If it is reduced, a grain would have to change with it.
        if reduced.contains(&0) && maker.groups() <= tiles {
            layouts.push(maker.grid_of_depth(1));
            // Only a small tensor gains by a tile's minimum, which puts several groups together.
            let together = maker.whole_outputs().swap_remove(0);
            layouts.extend((together.shard > width * maker.storage.rows()).then_some(together));
        } else {
            layouts.extend(maker.whole_outputs());
        }
        if target.has_several_ipus() {
            layouts.extend(maker.within_ipus());
        }
        layouts.push(maker.even());
        layouts.extend(maker.grids());
    }
    if !kept.is_multiple_of(vector) {
        layouts.extend(Maker { tensor, tiles, storage: present, width: vector }.strips());
    }
    layouts.sort_by_key(|layout| layout.guess);
    layouts
}

impl Maker<'_> {
    fn groups(&self) -> usize {
        self.storage.columns() / self.width
    }

    fn layout(&self, mapping: MappingSpec, shard: usize, depth: usize) -> CandidateLayout {
        /// An exchange and a compute step, with next to nothing to do.
        const STAGE: u64 = 420;
        const PER_PARTIAL: u64 = 7;
        const PER_VECTOR_OF_OUTPUTS: u64 = 12;
        const PER_GROUP: u64 = 16;
        /// With too few vectors to go round, workers split the rows and then combine their sums.
        const COMBINING: u64 = 100;
        let element = self.tensor.element;
        let floor = SET_UP + element.bytes(shard).0 / BYTES_PER_CYCLE;
        let columns = (shard * depth).div_ceil(self.storage.rows()).max(self.width);
        let vectors = columns.div_ceil(self.width.min(element.vector_width()));
        let mut guess = floor + PER_VECTOR_OF_OUTPUTS * vectors as u64;
        if self.width > 1 && vectors < WORKERS {
            guess += COMBINING;
        }
        if self.width > 1 {
            guess += PER_GROUP * columns.div_ceil(self.width) as u64;
        }
        if depth > 1 {
            guess += STAGE + PER_PARTIAL * depth.min(MOST_PARTIALS_PER_COLUMN) as u64;
        }
        if depth > MOST_PARTIALS_PER_COLUMN {
            guess += STAGE;
        }
        let spec = CopyTo { view: self.storage.view(&self.tensor.shape), mapping: Some(mapping) };
        let has_lone_outputs = shard == self.storage.rows() && element.size() < WORD_BYTES;
        CandidateLayout {
            spec,
            depth,
            shard,
            has_lone_outputs,
            floor: Cycles(floor),
            guess: Cycles(guess),
        }
    }

    /// The most elements that a linear mapping gives a tile.
    fn linear_shard(&self, mapping: &MappingSpec) -> usize {
        let Linear { grain, min_per_tile, .. } = mapping.linear(self.tensor.element);
        let elements = self.tensor.elements();
        elements.div_ceil(self.tiles).max(min_per_tile).next_multiple_of(grain).min(elements)
    }

    /// Each output's values on one tile. Where outputs are few, a tile takes enough to fill a word
    /// or its workers, or else only one.
    fn whole_outputs(&self) -> Vec<CandidateLayout> {
        let together: &[usize] =
            if self.width == 1 && self.groups() <= self.tiles { &[1, 2, WORKERS] } else { &[1] };
        let mut mappings = Vec::new();
        for &groups in together.iter().filter(|&&groups| groups <= self.groups()) {
            mappings.push(linear(groups * self.width * self.storage.rows()));
        }
        let thinnest = MappingSpec { min_per_tile: Some(0), ..mappings[0].clone() };
        if self.linear_shard(&thinnest) < self.linear_shard(&mappings[0]) {
            mappings.push(thinnest);
        }
        let layout = |mapping| {
            let shard = self.linear_shard(&mapping);
            self.layout(mapping, shard, 1)
        };
        mappings.into_iter().map(layout).collect()
    }

    /// Whole outputs, with an equal share of the tiles for each item of the batch. A linear mapping
    /// gives each item about the same tiles, so little of a copy from one has to change IPU.
    fn within_ipus(&self) -> Option<CandidateLayout> {
        let [batch, inner, ..] = self.storage.0[..] else { return None };
        if batch.is_reduced || inner.is_reduced {
            return None;
        }
        let mut split = vec![1; self.storage.0.len()];
        split[0] = tidy_parts(batch.size, self.tiles);
        split[1] = inner.size.min(self.tiles / split[0]);
        Some(self.grid(split))
    }

    /// An equal share for every tile, wherever that cuts a group's rows.
    fn even(&self) -> CandidateLayout {
        let mapping = linear(self.width.max(self.tensor.element.vector_width()));
        let shard = self.linear_shard(&mapping);
        let depth = (self.storage.rows() * self.width).div_ceil(shard) + 1;
        self.layout(mapping, shard, depth)
    }

    /// Each group's rows on as many tiles as there are to spare, then on half as many, and so on.
    fn grids(&self) -> Vec<CandidateLayout> {
        let grid = |depth| self.grid_of_depth(depth);
        let most = self.tiles / self.groups();
        let limited = (most > MOST_PARTIALS_PER_COLUMN).then(|| grid(MOST_PARTIALS_PER_COLUMN));
        let halvings = successors(Some(grid(most)), |last| Some(grid(last.depth / 2)));
        halvings.take_while(|layout| layout.depth > 1).chain(limited).collect()
    }

    /// Each group has tiles of its own, at most this many.
    fn grid_of_depth(&self, depth: usize) -> CandidateLayout {
        let mut split = self.cut_rows(depth);
        let outer = self.storage.0.iter().take_while(|axis| !axis.is_reduced).count();
        split[..outer].copy_from_slice(&self.storage.sizes()[..outer]);
        self.grid(split)
    }

    /// The tensor's own order, with its outputs in strips. It is for a size that no vector divides.
    fn strips(&self) -> Vec<CandidateLayout> {
        let Some(kept) = self.storage.innermost_kept() else { return Vec::new() };
        let size = self.storage.0[kept].size;
        let most = tidy_parts(size, self.tiles.min(size / self.width));
        let strips = |across: usize| {
            let mut split = self.cut_rows((self.tiles / across).min(MOST_PARTIALS_PER_COLUMN));
            split[kept] = across;
            self.grid(split)
        };
        successors(Some(most), |across| (*across >= 8).then(|| tidy_parts(size, across / 8)))
            .map(strips)
            .collect()
    }

    /// A split of the reduced axes into at most this many parts. The outermost takes all it can.
    fn cut_rows(&self, mut parts: usize) -> Vec<usize> {
        let cut = |axis: &StoredAxis| {
            if !axis.is_reduced {
                return 1;
            }
            let own = tidy_parts(axis.size, parts);
            // Cutting further in would part each tile's values, unless this axis is used up.
            parts = if own == axis.size { parts / own } else { 1 };
            own
        };
        self.storage.0.iter().map(cut).collect()
    }

    fn grid(&self, split: Vec<usize>) -> CandidateLayout {
        let axes = || self.storage.0.iter().zip(&split);
        let shard = axes().map(|(axis, &parts)| axis.size.div_ceil(parts)).product();
        let depth = axes().filter(|(axis, _)| axis.is_reduced).map(|(_, parts)| parts).product();
        self.layout(MappingSpec::grid(split.clone()), shard, depth)
    }
}

fn linear(grain: usize) -> MappingSpec {
    MappingSpec { grain: Some(grain), ..MappingSpec::of(MappingKind::Linear) }
}

/// The most parts, up to a limit, that either divide a size or are a power of two.
fn tidy_parts(size: usize, most: usize) -> usize {
    let is_tidy = |&parts: &usize| size.is_multiple_of(parts) || parts.is_power_of_two();
    (1..=most.min(size)).rfind(is_tidy).unwrap_or(1)
}
