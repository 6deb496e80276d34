//! How a tile's reductions were divided among its six workers.

/// The part of one tile's work in a stage that was divided by one scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkerSplit {
    pub scheme: Scheme,
    /// The outputs that the tile works on in this way.
    pub columns: usize,
}

/// A way to divide reductions among workers. Each is chosen for one reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scheme {
    /// `a a a b b b`: each column's values lie together, so workers take whole columns.
    ByColumn,
    /// `a a b b a a b b`: workers reduce down the repeats, and then along each run.
    RepeatedRuns,
    /// `a b c a b c`: the columns fill no vector, so several rows are read as one and then folded.
    WidenedRows,
    /// There are at least as many reductions as free workers, so each is dealt whole.
    Dealt,
    /// There are fewer, but splitting rows would not repay a second compute set.
    NotWorthSplitting,
    /// There are fewer, and others on the tile were split by row, but these were left whole.
    LeftWhole,
    /// There are fewer, so the spare workers take some of the rows.
    ByRow,
    /// The rows are split because one vertex could not list them all.
    ByRowToFitList,
}
