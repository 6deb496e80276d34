//! Dividing one tile's reductions among its six workers, in one step or two.

use super::reduction::{InputPattern, Reduction};
use super::vertices::{Pass, StageWork};
use crate::ipu::{Op, WORKERS};
use crate::layout::{Span, balanced_partition, cut_spans};
use crate::problem::Result;
use crate::program::TileBuilder;
use crate::words::count;

/// A vertex's rough fixed cost, in cycles.
const OVERHEAD: usize = 30;

/// Each scheme takes the reductions that suit it, and leaves the rest to the next.
pub struct Division<'a> {
    pub work: &'a StageWork,
    pub builder: &'a mut TileBuilder,
    pub free_workers: usize,
}

impl Division<'_> {
    pub fn run(mut self, reductions: Vec<Reduction>) -> Result<()> {
        let rest = self.runs_of_one_column(reductions)?;
        let mut rest = self.repeated_runs(rest)?;
        let limit = self.builder.target.chip.largest_count();
        let long_lists = rest
            .iter()
            .any(|reduction| reduction.regular().is_none() && reduction.list_len() >= limit);
        if !long_lists {
            rest = self.few_columns(rest)?;
        }
        match rest.len() {
            0 => Ok(()),
            many if many >= self.free_workers && !long_lists => self.share_whole(rest),
            _ => self.split_by_row(rest),
        }
    }

    fn emit(&mut self, pass: Pass, reductions: &[Reduction]) -> Result<()> {
        self.work.emit(self.builder, pass, reductions)
    }

    fn scratch(&mut self, len: usize) -> Span {
        self.work.scratch(self.builder, len)
    }

    fn occupy(&mut self, workers: usize) {
        self.free_workers = self.free_workers.saturating_sub(workers);
    }

    /// Separates the reductions that suit a scheme, and says how many workers each of those may have.
    fn take(
        &self,
        reductions: Vec<Reduction>,
        suits: impl Fn(&Reduction) -> bool,
    ) -> (Vec<Reduction>, usize, Vec<Reduction>) {
        let (taken, rest): (Vec<_>, Vec<_>) = reductions.into_iter().partition(suits);
        let each = self.free_workers.saturating_sub(rest.len()) / taken.len().max(1);
        (taken, each.max(1), rest)
    }

    /// `a a a b b b c c c`: each worker takes some whole columns.
    fn runs_of_one_column(&mut self, reductions: Vec<Reduction>) -> Result<Vec<Reduction>> {
        let (taken, workers, rest) = self.take(reductions, |reduction| {
            reduction.inner > 1 && reduction.outer == 1 && reduction.width > 1
        });
        for reduction in taken {
            let mut start = 0;
            for width in fewest_even_shares(reduction.width, workers) {
                self.work.emit_columns(
                    self.builder,
                    Pass::Only,
                    &reduction.some_columns(start..start + width),
                )?;
                self.occupy(1);
                start += width;
            }
        }
        Ok(rest)
    }

    /// `a a b b a a b b`: first down the rows as if there were four columns, then along each run.
    fn repeated_runs(&mut self, reductions: Vec<Reduction>) -> Result<Vec<Reduction>> {
        let (taken, workers, rest) =
            self.take(reductions, |reduction| reduction.inner > 1 && reduction.width > 1);
        let vector = self.work.kernel.input.vector_width();
        for reduction in taken {
            let (width, inner) = (reduction.width, reduction.inner);
            let parts = (2..=workers)
                .rfind(|parts| width % parts == 0 && (width / parts * inner) % vector == 0)
                .unwrap_or(1);
            for start in (0..width).step_by(width / parts) {
                let part = reduction.some_columns(start..start + width / parts);
                let (outputs, runs) = (part.output.clone(), self.scratch(part.width * inner));
                self.emit(Pass::First, &[part.widened(runs)])?;
                self.occupy(1);
                self.finish_runs(&outputs, runs, inner)?;
            }
        }
        Ok(rest)
    }

    /// Reduces each column's run, with a vertex for each contiguous region of the output.
    fn finish_runs(&mut self, outputs: &[Span], runs: Span, inner: usize) -> Result<()> {
        let mut places: Vec<_> = outputs
            .iter()
            .scan(0, |at, span| Some((*span, std::mem::replace(at, *at + span.len))))
            .collect();
        places.sort_by_key(|(span, _)| span.offset);
        let block = |&(output, place): &(Span, usize)| Reduction {
            inner,
            outer: 1,
            ..Reduction::of_one_piece(
                vec![output],
                vec![runs.narrowed(place * inner..(place + output.len) * inner)],
            )
        };
        for region in places.chunk_by(|a, b| a.0.extent().end == b.0.offset) {
            if let [whole] = region {
                self.work.emit_columns(self.builder, Pass::Second, &block(whole))?;
            } else {
                let columns = region.iter().map(block).flat_map(|block| {
                    (0..block.width).map(move |column| block.some_columns(column..column + 1))
                });
                self.emit(Pass::Second, &columns.collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    /// `a b c a b c`: two or three columns fill no vector, so several rows are first read as one.
    fn few_columns(&mut self, reductions: Vec<Reduction>) -> Result<Vec<Reduction>> {
        const FEWEST_ROWS: usize = 4;
        let vector = self.work.kernel.input.vector_width();
        let (taken, workers, mut rest) = self.take(reductions, |reduction| {
            matches!(reduction.width, 2 | 3) && reduction.width % vector != 0
        });
        for reduction in taken {
            let width = reduction.width;
            let fold = if (vector, width) == (4, 2) { 2 } else { vector };
            let wide = width * fold;
            let suits = match &reduction.layout {
                InputPattern::Regular(regular) => {
                    regular.stride == width
                        && reduction.outer != fold
                        && reduction.outer % fold == 0
                }
                InputPattern::Pieces(pieces) => pieces.iter().all(|(size, _)| size % wide == 0),
            };
            if !suits {
                rest.push(reduction);
                continue;
            }
            if fold > 4 {
                let text = || {
                    format!(
                        "On {}, PopLibs 3.4 reads {width} bool columns {fold} rows at a time but then combines only 2 values a column, so it appears to drop rows without an error. This plan combines them all.",
                        self.builder.tile
                    )
                };
                self.builder.caveats.note("dropped rows", text);
            }
            let wide_rows = reduction.elements / wide;
            let parts = if wide_rows > workers * FEWEST_ROWS { workers } else { 1 };
            let mut results = Vec::new();
            for part in 0..parts {
                let end =
                    if part + 1 == parts { wide_rows } else { (part + 1) * (wide_rows / parts) };
                let rows = if parts == 1 {
                    reduction.clone()
                } else {
                    reduction.some_rows(
                        part * (wide_rows / parts) * fold..end * fold,
                        reduction.output.clone(),
                    )
                };
                results.push(self.scratch(wide));
                self.emit(Pass::First, &[rows.widened(results[part])])?;
                self.occupy(1);
            }
            for column in 0..width {
                let partials = results
                    .iter()
                    .map(|result| Span {
                        offset: result.offset + column,
                        len: 1,
                        stride: width,
                        rows: fold,
                        ..*result
                    })
                    .collect();
                self.emit(
                    Pass::Second,
                    &[Reduction::of_one_piece(
                        cut_spans(&reduction.output, column..column + 1),
                        partials,
                    )],
                )?;
            }
        }
        Ok(rest)
    }

    /// PopLibs' rough cost of a reduction, which goes by the output's type.
    fn rough_cycles(&self, reduction: &Reduction) -> usize {
        let (op, element): (Op, _) = (self.work.kernel.op, self.work.kernel.output);
        let widest =
            element.vector_width() * if op.accumulates() && element.is_floating() { 2 } else { 1 };
        let per_cycle = if reduction.width.is_power_of_two() {
            widest
        } else {
            widest.min(1 << reduction.width.trailing_zeros())
        };
        reduction.elements.div_ceil(per_cycle)
    }

    /// There are at least as many reductions as workers, so none is split.
    fn share_whole(&mut self, reductions: Vec<Reduction>) -> Result<()> {
        let costs: Vec<_> =
            reductions.iter().map(|reduction| self.rough_cycles(reduction)).collect();
        let mean = costs.iter().sum::<usize>() as f64 / costs.len() as f64;
        let slack = (0.1 * mean).max(8.0);
        let alike = costs
            .iter()
            .all(|cost| ((mean - slack) as usize..=(mean + slack) as usize).contains(cost));
        let workers = self.free_workers.max(1);
        let mut assigned: Vec<_> = balanced_partition(costs.len(), workers)
            .enumerate()
            .flat_map(|(worker, share)| std::iter::repeat_n(worker, share))
            .collect();
        if !alike {
            // Cheapest first, each to the worker with least so far.
            let mut by_cost: Vec<_> = (0..costs.len()).collect();
            by_cost.sort_by_key(|&index| costs[index]);
            let mut loads = vec![0; workers];
            for index in by_cost {
                assigned[index] = (0..workers).min_by_key(|&worker| loads[worker]).unwrap_or(0);
                loads[assigned[index]] += costs[index];
            }
        }
        let mut shares = vec![Vec::new(); workers];
        reductions
            .into_iter()
            .zip(assigned)
            .for_each(|(reduction, worker)| shares[worker].push(reduction));
        shares.iter().try_for_each(|share| self.emit(Pass::Only, share))
    }

    /// Gives spare workers to the slowest reduction for as long as that repays a second step.
    fn row_splits(&self, reductions: &[Reduction]) -> Vec<usize> {
        const FEWEST_CYCLES: usize = 4;
        let needed: Vec<_> = reductions
            .iter()
            .map(|reduction| {
                reduction.list_len().div_ceil(self.builder.target.chip.largest_count())
            })
            .collect();
        let costs: Vec<_> =
            reductions.iter().map(|reduction| self.rough_cycles(reduction)).collect();
        let mut cycles: Vec<_> = costs.iter().map(|cost| OVERHEAD + cost).collect();
        let (unsplit, mut splits) = (cycles.iter().max().copied(), needed.clone());
        for _ in reductions.len()..self.free_workers {
            let slowest = (0..cycles.len()).rev().max_by_key(|&index| cycles[index]).unwrap_or(0);
            let most =
                (reductions[slowest].rows() / 2).min((OVERHEAD + costs[slowest]) / FEWEST_CYCLES);
            let after = 2 * OVERHEAD + costs[slowest] / (splits[slowest] + 1);
            if splits[slowest] + 1 >= most || after >= cycles[slowest] {
                break;
            }
            cycles[slowest] = after;
            splits[slowest] += 1;
        }
        if cycles.iter().max().copied() == unsplit { needed } else { splits }
    }

    /// Workers each reduce some rows, and a second step combines what they leave.
    fn split_by_row(&mut self, reductions: Vec<Reduction>) -> Result<()> {
        let splits = self.row_splits(&reductions);
        let whole = splits.iter().filter(|&&split| split == 1).count();
        if whole > WORKERS {
            let limit = count(self.builder.target.chip.largest_count());
            let text = || {
                format!(
                    "On {}, a list of at least {limit} partials makes PopLibs 3.4 give {whole} reductions a worker each, which fails an assertion on a six-worker tile. This plan queues them.",
                    self.builder.tile
                )
            };
            self.builder.caveats.note("too many workers", text);
        }
        for (reduction, _) in reductions.iter().zip(&splits).filter(|(_, split)| **split == 1) {
            self.emit(Pass::Only, std::slice::from_ref(reduction))?;
        }
        for (reduction, &split) in reductions.iter().zip(&splits).filter(|(_, split)| **split > 1) {
            let width = reduction.width;
            let shares = row_shares(
                reduction.rows(),
                split,
                if width == 1 { self.work.kernel.input.vector_width() } else { 1 },
            );
            let results = self.scratch(width * shares.len());
            let mut row = 0;
            for (part, rows) in shares.into_iter().enumerate() {
                self.emit(
                    Pass::First,
                    &[reduction.some_rows(
                        row..row + rows,
                        vec![results.narrowed(part * width..(part + 1) * width)],
                    )],
                )?;
                row += rows;
            }
            self.emit(
                Pass::Second,
                &[Reduction::of_one_piece(reduction.output.clone(), vec![results])],
            )?;
        }
        Ok(())
    }
}

/// Even shares, then the last worker's is handed to another while that leaves the largest share as it was.
fn fewest_even_shares(total: usize, workers: usize) -> Vec<usize> {
    let mut shares: Vec<_> = balanced_partition(total, workers.min(total)).collect();
    while let Some(taker) =
        (0..shares.len() - 1).find(|&other| shares[other] + shares[shares.len() - 1] == shares[0])
    {
        shares[taker] = shares[0];
        shares.pop();
    }
    shares
}

/// At least two rows each, in whole grains but for the last, over as few workers as keep the largest share smallest.
fn row_shares(rows: usize, most: usize, grain: usize) -> Vec<usize> {
    let workers = (rows / 2).min(rows.div_ceil(rows.div_ceil(most))).max(1);
    let mut shares: Vec<_> =
        balanced_partition(rows / grain, workers).map(|grains| grains * grain).collect();
    shares[workers - 1] += rows % grain;
    shares.retain(|&share| share > 0);
    shares
}
