use crate::problem::{Result, refuse};
use crate::words;

/// Keeps a plan within what a page can hold. It counts pieces: a range, a span or a message is one.
/// The graph's pays for the mappings that the plan makes, and each tile has its own for its work.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    limit: usize,
    tile_limit: usize,
    spent: usize,
    /// Room for detail, past which it is worked out again when needed. With none, all detail counts to the limit.
    spare: Option<usize>,
}

impl Budget {
    /// A vertex's job takes about as much memory as this many pieces.
    pub const JOB: usize = 8;

    /// Everything is kept, and counts to the one limit.
    pub fn keeping_all(limit: usize) -> Self {
        Self { limit, tile_limit: limit, spent: 0, spare: None }
    }

    pub fn sparing(limit: usize, tile_limit: usize, spare: usize) -> Self {
        Self { limit, tile_limit, spent: 0, spare: Some(spare) }
    }

    pub fn for_one_tile(self) -> Self {
        Self { limit: self.tile_limit, ..self.afresh() }
    }

    /// Another budget with the same limit.
    pub fn afresh(self) -> Self {
        Self { spent: 0, ..self }
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    pub fn spend(&mut self, pieces: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(pieces);
        if self.spent > self.limit {
            refuse!(
                "",
                "this layout breaks the plan into more than {} separate pieces, which is the limit; try a coarser mapping, another storage order or a smaller tensor",
                words::count(self.limit)
            );
        }
        Ok(())
    }

    /// Refuses now what would be refused later.
    pub fn foresee(mut self, pieces: usize) -> Result<()> {
        self.spend(pieces)
    }

    /// For work that takes time but keeps nothing. It matters only where all detail counts.
    pub fn afford(self, pieces: usize) -> Result<()> {
        self.foresee(if self.spare.is_some() { 0 } else { pieces })
    }

    /// Whether there is room to keep this much detail.
    pub fn keeps(&mut self, pieces: usize) -> Result<bool> {
        let Some(spare) = &mut self.spare else { return self.spend(pieces).map(|()| true) };
        Ok(spare.checked_sub(pieces).map(|left| *spare = left).is_some())
    }
}
