//! The compute sets of a stage, and the up to three steps that each of them becomes.

/// A stage's sets of vertices. PopLibs has two at most. tilescope adds a set before each, to split
/// work that would overflow one of PopLibs' fields, and is nearly always empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComputeSet {
    ChunksForFirst,
    First,
    ChunksForSecond,
    /// Combines what the workers left in the first.
    Second,
}

impl ComputeSet {
    /// In the order in which they run.
    pub(super) const ALL: [Self; 4] =
        [Self::ChunksForFirst, Self::First, Self::ChunksForSecond, Self::Second];

    pub(super) fn index(self) -> usize {
        self as usize
    }
}

/// One of the steps that a stage may have. Each compute set becomes up to three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub(super) set: ComputeSet,
    pub(super) kind: SlotKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SlotKind {
    Fetch,
    Run,
    Deliver,
}

impl Slot {
    pub(super) const KINDS: [SlotKind; 3] = [SlotKind::Fetch, SlotKind::Run, SlotKind::Deliver];

    pub(super) const FETCH: Self = Self { set: ComputeSet::First, kind: SlotKind::Fetch };
    pub(super) const RUN: Self = Self { set: ComputeSet::First, kind: SlotKind::Run };

    /// In the order in which they run.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        ComputeSet::ALL.into_iter().flat_map(|set| Self::KINDS.map(|kind| Self { set, kind }))
    }

    /// Its place in [`Self::all`].
    pub(super) fn index(self) -> usize {
        self.set.index() * Self::KINDS.len() + self.kind as usize
    }
}
