//! The schemes for all other reductions, which go by PopLibs' rough cost of each.

use super::Division;
use crate::core::ipu::WORKERS;
use crate::core::layout::balanced_partition;
use crate::core::plan::reduce::reduction::Reduction;
use crate::core::plan::reduce::vertices::Pass;
use crate::core::problem::Result;
use crate::core::program::{Caveat, Kernel, Scheme};
use itertools::{Itertools, izip};

/// A vertex's rough fixed cost, in cycles.
const OVERHEAD: usize = 30;
/// A worker is never given fewer rows than this.
const FEWEST_ROWS: usize = 2;

impl Division<'_> {
    /// There are at least as many reductions as workers, so none is split.
    pub fn deal_whole(&mut self, reductions: Vec<Reduction>) -> Result<()> {
        self.builder.record_split(Scheme::Dealt, reductions.iter().map(|each| each.width).sum());
        let workers = self.free_workers.max(1);
        let costs = self.rough_cycles(&reductions);
        let owners = if are_alike(&costs) {
            deal_in_order(costs.len(), workers)
        } else {
            deal_cheapest_first(&costs, workers)
        };
        let mut by_worker = vec![Vec::new(); workers];
        for (reduction, worker) in reductions.into_iter().zip(owners) {
            by_worker[worker].push(reduction);
        }
        for own in &by_worker {
            self.emit(Pass::Only, own)?;
        }
        Ok(())
    }

    /// Several workers may each reduce some of a reduction's rows, for a second compute set to
    /// combine what they leave.
    pub fn split_by_row(&mut self, reductions: &[Reduction]) -> Result<()> {
        let list_limit = self.builder.target.chip.largest_count();
        let needed: Vec<_> =
            reductions.iter().map(|each| each.list_len().div_ceil(list_limit)).collect();
        let workers = self.hand_out_spare_workers(reductions, &needed);
        self.record_row_splits(reductions, &needed, &workers);

        let unsplit = workers.iter().filter(|&&workers| workers == 1).count();
        if unsplit > WORKERS {
            let tile = self.builder.tile;
            let caveat = Caveat::TooManyWorkers { tile, reductions: unsplit, list_limit };
            self.builder.caveats.note(caveat);
        }
        // The whole ones come first in the compute set.
        for (reduction, &workers) in reductions.iter().zip(&workers) {
            if workers == 1 {
                self.emit(Pass::Only, std::slice::from_ref(reduction))?;
            }
        }
        for (reduction, &workers) in reductions.iter().zip(&workers) {
            if workers > 1 {
                self.emit_split(reduction, workers)?;
            }
        }
        Ok(())
    }

    /// Each reduction's workers. The slowest gets a spare one for as long as that would repay a
    /// second compute set.
    fn hand_out_spare_workers(&self, reductions: &[Reduction], needed: &[usize]) -> Vec<usize> {
        /// A worker is never given less work than this.
        const FEWEST_CYCLES: usize = 4;
        let costs = self.rough_cycles(reductions);
        let mut cycles: Vec<_> = costs.iter().map(|cost| OVERHEAD + cost).collect();
        let longest_before = cycles.iter().max().copied();
        let mut workers = needed.to_vec();
        for _ in reductions.len()..self.free_workers {
            // The first of several that are equally slow.
            let slowest = (0..cycles.len()).rev().max_by_key(|&index| cycles[index]).unwrap_or(0);
            let cost = costs[slowest];
            let too_many =
                (reductions[slowest].rows() / FEWEST_ROWS).min((OVERHEAD + cost) / FEWEST_CYCLES);
            let one_more = workers[slowest] + 1;
            let cycles_after = 2 * OVERHEAD + cost / one_more;
            if one_more >= too_many || cycles_after >= cycles[slowest] {
                break;
            }
            cycles[slowest] = cycles_after;
            workers[slowest] = one_more;
        }
        let gained_nothing = cycles.iter().max().copied() == longest_before;
        if gained_nothing { needed.to_vec() } else { workers }
    }

    fn record_row_splits(&mut self, reductions: &[Reduction], needed: &[usize], given: &[usize]) {
        let any_was_split = given.iter().any(|&workers| workers > 1);
        for (reduction, &needed, &given) in izip!(reductions, needed, given) {
            let scheme = if given > needed {
                Scheme::ByRow
            } else if given > 1 {
                Scheme::ByRowToFitList
            } else if reductions.len() >= self.free_workers {
                Scheme::Dealt
            } else if any_was_split {
                Scheme::LeftWhole
            } else {
                Scheme::NotWorthSplitting
            };
            self.builder.record_split(scheme, reduction.width);
        }
    }

    fn emit_split(&mut self, reduction: &Reduction, most_workers: usize) -> Result<()> {
        let width = reduction.width;
        // A single column is read a vector of rows at a time.
        let grain = if width == 1 { self.work.kernel.input.vector_width() } else { 1 };
        let heights = row_chunks(reduction.rows(), most_workers, grain);
        let results = self.scratch(width * heights.len());
        let mut row = 0;
        for (worker, height) in heights.into_iter().enumerate() {
            let own_results = results.narrowed(worker * width..(worker + 1) * width);
            self.emit(Pass::First, &[reduction.some_rows(row..row + height, vec![own_results])])?;
            row += height;
        }
        let whole = Reduction::of_one_tensor(reduction.output.clone(), vec![results]);
        self.emit(Pass::Second, &[whole])
    }

    /// PopLibs' rough cost of each reduction, which goes by the output's type.
    fn rough_cycles(&self, reductions: &[Reduction]) -> Vec<usize> {
        let Kernel { op, output, .. } = self.work.kernel;
        let uses_accumulators = op.accumulates() && output.is_floating();
        let widest = output.vector_width() * if uses_accumulators { 2 } else { 1 };
        let cycles = |reduction: &Reduction| {
            let values_per_cycle = if reduction.width.is_power_of_two() {
                widest
            } else {
                let largest_power_of_two_in_width = 1 << reduction.width.trailing_zeros();
                widest.min(largest_power_of_two_in_width)
            };
            reduction.elements.div_ceil(values_per_cycle)
        };
        reductions.iter().map(cycles).collect()
    }
}

/// Whether all the costs are near their mean.
fn are_alike(costs: &[usize]) -> bool {
    const SLACK_FRACTION: f64 = 0.1;
    const LEAST_SLACK: f64 = 8.0;
    let mean = costs.iter().sum::<usize>() as f64 / costs.len() as f64;
    let slack = (SLACK_FRACTION * mean).max(LEAST_SLACK);
    let near = (mean - slack) as usize..=(mean + slack) as usize;
    costs.iter().all(|cost| near.contains(cost))
}

/// Each reduction's worker, when neighbours stay together.
fn deal_in_order(reductions: usize, workers: usize) -> Vec<usize> {
    let counts = balanced_partition(reductions, workers).enumerate();
    counts.flat_map(|(worker, count)| std::iter::repeat_n(worker, count)).collect()
}

/// Each reduction's worker, when each in turn goes to the worker with least so far.
fn deal_cheapest_first(costs: &[usize], workers: usize) -> Vec<usize> {
    let mut owners = vec![0; costs.len()];
    let mut loads = vec![0; workers];
    for index in (0..costs.len()).sorted_by_key(|&index| costs[index]) {
        let least_loaded = loads.iter().position_min().unwrap_or(0);
        owners[index] = least_loaded;
        loads[least_loaded] += costs[index];
    }
    owners
}

/// Rows for as few workers as keep the largest chunk smallest, in whole grains but for the last.
fn row_chunks(rows: usize, most_workers: usize, grain: usize) -> Vec<usize> {
    let largest = rows.div_ceil(most_workers);
    let workers = rows.div_ceil(largest).min(rows / FEWEST_ROWS).max(1);
    let mut chunks: Vec<_> =
        balanced_partition(rows / grain, workers).map(|grains| grains * grain).collect();
    chunks[workers - 1] += rows % grain;
    chunks.retain(|&chunk| chunk > 0);
    chunks
}
