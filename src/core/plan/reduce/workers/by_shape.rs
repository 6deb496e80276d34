//! Ways of dividing a reduction among workers that apply only to certain layouts of its columns.

use super::Division;
use crate::core::layout::{Span, balanced_partition, cut_spans};
use crate::core::plan::reduce::reduction::{InputPattern, Reduction};
use crate::core::plan::reduce::vertices::Pass;
use crate::core::problem::Result;
use crate::core::program::{Caveat, Scheme};

/// The reductions that suit a scheme, apart from those that do not.
struct Sorted {
    suited: Vec<Reduction>,
    /// How many workers each of those may have, when one is kept for each of the rest.
    workers_each: usize,
    rest: Vec<Reduction>,
}

impl Division<'_> {
    fn sort(&self, reductions: Vec<Reduction>, suits: impl Fn(&Reduction) -> bool) -> Sorted {
        let (suited, rest): (Vec<_>, Vec<_>) = reductions.into_iter().partition(suits);
        let spare = self.free_workers.saturating_sub(rest.len());
        Sorted { workers_each: (spare / suited.len().max(1)).max(1), suited, rest }
    }

    /// `a a a b b b c c c`: each worker takes some whole columns. Returns the other reductions.
    pub fn split_by_column(&mut self, reductions: Vec<Reduction>) -> Result<Vec<Reduction>> {
        let Sorted { suited, workers_each, rest } =
            self.sort(reductions, |each| each.width > 1 && each.inner > 1 && each.outer == 1);
        for reduction in suited {
            self.builder.record_split(Scheme::ByColumn, reduction.width);
            let mut start = 0;
            for width in fewest_even_chunks(reduction.width, workers_each) {
                self.emit_columns(Pass::Only, &reduction.some_columns(start..start + width))?;
                self.occupy_worker();
                start += width;
            }
        }
        Ok(rest)
    }

    /// `a a b b a a b b`: first down the repeats, as if there were four columns, and then along
    /// each column's run. Returns the other reductions.
    pub fn split_repeated_runs(&mut self, reductions: Vec<Reduction>) -> Result<Vec<Reduction>> {
        let Sorted { suited, workers_each, rest } =
            self.sort(reductions, |each| each.width > 1 && each.inner > 1);
        let vector = self.work.kernel.input.vector_width();
        for reduction in suited {
            let Reduction { width, inner, .. } = reduction;
            self.builder.record_split(Scheme::RepeatedRuns, width);
            let gives_whole_vectors = |workers: &usize| {
                width.is_multiple_of(*workers) && (width / workers * inner).is_multiple_of(vector)
            };
            let workers = (2..=workers_each).rfind(gives_whole_vectors).unwrap_or(1);
            let chunk_width = width / workers;
            for start in (0..width).step_by(chunk_width) {
                let chunk = reduction.some_columns(start..start + chunk_width);
                let outputs = chunk.output.clone();
                let runs = self.scratch(chunk_width * inner);
                self.emit(Pass::First, &[chunk.widened(runs)])?;
                self.occupy_worker();
                self.finish_runs(&outputs, runs, inner)?;
            }
        }
        Ok(rest)
    }

    /// Reduces each column's run, with a vertex for each contiguous region of the output.
    fn finish_runs(&mut self, outputs: &[Span], runs: Span, inner: usize) -> Result<()> {
        let mut blocks = Vec::with_capacity(outputs.len());
        let mut column = 0;
        for &output in outputs {
            let own_runs = runs.narrowed(column * inner..(column + output.len) * inner);
            let block = Reduction::of_one_tensor(vec![output], vec![own_runs]);
            blocks.push(Reduction { inner, outer: 1, ..block });
            column += output.len;
        }
        let extent = |block: &Reduction| block.output[0].extent();
        blocks.sort_by_key(|block| extent(block).start);
        for region in blocks.chunk_by(|a, b| extent(a).end == extent(b).start) {
            if let [block] = region {
                self.emit_columns(Pass::Second, block)?;
                continue;
            }
            let mut columns = Vec::new();
            for block in region {
                columns.extend((0..block.width).map(|at| block.some_columns(at..at + 1)));
            }
            self.emit(Pass::Second, &columns)?;
        }
        Ok(())
    }

    /// `a b c a b c`: two or three columns fill no vector, so several rows are first read as one.
    /// Returns the other reductions.
    pub fn widen_rows(&mut self, reductions: Vec<Reduction>) -> Result<Vec<Reduction>> {
        let vector = self.work.kernel.input.vector_width();
        let Sorted { suited, workers_each, mut rest } = self.sort(reductions, |each| {
            matches!(each.width, 2 | 3) && !each.width.is_multiple_of(vector)
        });
        for reduction in suited {
            let two_rows_fill_a_vector = reduction.width == 2 && vector == 4;
            let rows_at_once = if two_rows_fill_a_vector { 2 } else { vector };
            if can_widen(&reduction, rows_at_once) {
                self.builder.record_split(Scheme::WidenedRows, reduction.width);
                let wide_results = self.reduce_wide_rows(&reduction, rows_at_once, workers_each)?;
                self.fold_wide_results(&reduction, rows_at_once, &wide_results)?;
            } else {
                rest.push(reduction);
            }
        }
        Ok(rest)
    }

    /// Returns the wide row that each worker leaves.
    fn reduce_wide_rows(
        &mut self,
        reduction: &Reduction,
        rows_at_once: usize,
        most_workers: usize,
    ) -> Result<Vec<Span>> {
        /// Workers are used only if each would get more wide rows than this.
        const FEW_ROWS: usize = 4;
        let wide = reduction.width * rows_at_once;
        let wide_rows = reduction.elements / wide;
        let workers = if wide_rows > most_workers * FEW_ROWS { most_workers } else { 1 };
        let wide_rows_each = wide_rows / workers;
        let mut results = Vec::new();
        for worker in 0..workers {
            let chunk = if workers == 1 {
                reduction.clone()
            } else {
                let start = worker * wide_rows_each;
                let end = if worker + 1 == workers { wide_rows } else { start + wide_rows_each };
                let rows = start * rows_at_once..end * rows_at_once;
                reduction.some_rows(rows, reduction.output.clone())
            };
            let result = self.scratch(wide);
            self.emit(Pass::First, &[chunk.widened(result)])?;
            self.occupy_worker();
            results.push(result);
        }
        Ok(results)
    }

    /// Each wide result has `rows_at_once` values of each column. A vertex gathers one column's.
    fn fold_wide_results(
        &mut self,
        reduction: &Reduction,
        rows_at_once: usize,
        results: &[Span],
    ) -> Result<()> {
        /// PopLibs' second step knows of halves and floats, but not of the eight rows of bools.
        const MOST_ROWS_COMBINED: usize = 4;
        let columns = reduction.width;
        if rows_at_once > MOST_ROWS_COMBINED {
            let tile = self.builder.tile;
            self.builder.caveats.note(Caveat::DroppedRows { tile, columns, rows_at_once });
        }
        for column in 0..columns {
            let values_in = |result: &Span| Span {
                var: result.var,
                offset: result.offset + column,
                len: 1,
                stride: columns,
                rows: rows_at_once,
            };
            let output = cut_spans(&reduction.output, column..column + 1);
            let partials = results.iter().map(values_in).collect();
            self.emit(Pass::Second, &[Reduction::of_one_tensor(output, partials)])?;
        }
        Ok(())
    }
}

/// Whether the rows touch, and make several whole wide rows.
fn can_widen(reduction: &Reduction, rows_at_once: usize) -> bool {
    match &reduction.pattern {
        InputPattern::Regular(regular) => {
            regular.stride == reduction.width
                && reduction.outer != rows_at_once
                && reduction.outer.is_multiple_of(rows_at_once)
        }
        InputPattern::Listed(list) => {
            list.iter().all(|entries| entries.size.is_multiple_of(reduction.width * rows_at_once))
        }
    }
}

/// Even chunks, and then the last is handed to another worker for as long as that leaves the
/// largest as it was: 7 columns go to six workers as 2 1 1 1 1 1, and so to four as 2 2 2 1.
fn fewest_even_chunks(total: usize, workers: usize) -> Vec<usize> {
    let mut chunks: Vec<_> = balanced_partition(total, workers.min(total)).collect();
    let largest = chunks[0];
    while let [others @ .., last] = &mut chunks[..]
        && let Some(taker) = others.iter_mut().find(|other| **other + *last == largest)
    {
        *taker = largest;
        chunks.pop();
    }
    chunks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn workers_are_spared_while_the_largest_chunk_stays_as_it_was() {
        assert_eq!(fewest_even_chunks(7, 6), [2, 2, 2, 1]);
        assert_eq!(fewest_even_chunks(13, 6), [3, 2, 2, 2, 2, 2]);
        assert_eq!(fewest_even_chunks(2, 6), [1, 1]);
    }
}
