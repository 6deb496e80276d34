//! Dividing one tile's reductions among its workers, in one compute set or two.
//!
//! Each [`Scheme`](crate::core::program::Scheme) takes the reductions that suit it, and leaves the rest
//! to the next. `by_shape` has those that go by how the columns lie, and `by_cost` the others.

mod by_cost;
mod by_shape;

use super::reduction::Reduction;
use super::vertices::{Pass, StageWork, require_vertex};
use crate::core::layout::Span;
use crate::core::problem::Result;
use crate::core::program::{Kernel, TileBuilder};

/// Places the vertices for all of a tile's reductions in a stage.
pub fn divide(work: &StageWork, builder: &mut TileBuilder, all: Vec<Reduction>) -> Result<()> {
    // PopLibs looks this vertex up whether or not a second compute set comes to need it.
    if let Err(problem) = require_vertex(Kernel { input: work.scratch_type, ..work.kernel }) {
        // The types that the user chose explain the refusal better than the scratch type does.
        return require_vertex(work.kernel).and(Err(problem));
    }
    let list_limit = builder.target.chip.largest_count();
    let mut division = Division { work, builder, free_workers: work.workers };

    let rest = division.split_by_column(all)?;
    let rest = division.split_repeated_runs(rest)?;
    let has_long_list =
        |each: &Reduction| each.regular().is_none() && each.list_len() >= list_limit;
    if rest.iter().any(has_long_list) {
        return division.split_by_row(&rest);
    }
    let rest = division.widen_rows(rest)?;
    if rest.is_empty() {
        Ok(())
    } else if rest.len() >= division.free_workers {
        division.deal_whole(rest)
    } else {
        division.split_by_row(&rest)
    }
}

struct Division<'a> {
    work: &'a StageWork,
    builder: &'a mut TileBuilder,
    /// How many workers do not yet have a vertex in the first compute set.
    free_workers: usize,
}

impl Division<'_> {
    /// Makes the vertices for one worker.
    fn emit(&mut self, pass: Pass, reductions: &[Reduction]) -> Result<()> {
        self.work.emitter(self.builder, pass).emit(reductions)
    }

    fn emit_columns(&mut self, pass: Pass, block: &Reduction) -> Result<()> {
        self.work.emitter(self.builder, pass).emit_columns(block)
    }

    /// Room for what the first compute set leaves for the second.
    fn scratch(&mut self, len: usize) -> Span {
        self.builder.allocate_worker_partials(self.work.scratch_type, len)
    }

    fn occupy_worker(&mut self) {
        self.free_workers = self.free_workers.saturating_sub(1);
    }
}
