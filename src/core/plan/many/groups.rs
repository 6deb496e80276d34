//! Sorting a call's reductions, merging equal neighbours, and sharing out the workers.

use crate::core::ipu::{ElementType, WORKERS};
use crate::core::plan::reduce::ReduceRequest;
use crate::core::program::{Caveat, Difference, Grouping, MergeKey, WorkerShare};
use crate::core::thresholds::{PlannerOptions, Threshold};
use itertools::Itertools;

/// With more groups than workers, each group gets this many.
const FIXED_SHARE: usize = 2;

/// Reductions that merge.
pub struct Merged {
    /// Their places in the call, ascending.
    pub places: Vec<usize>,
    pub grouping: Grouping,
}

/// The groups, in the order in which PopLibs plans them.
pub fn merge(reductions: &[ReduceRequest], planner: PlannerOptions) -> Vec<Merged> {
    let keys = reductions.iter().map(key).collect_vec();
    let rank = |&place: &usize| Rank::of(&reductions[place], &keys[place], &keys);
    let sorted = (0..keys.len()).sorted_by_cached_key(rank).collect_vec();
    let merges = |&a: &usize, &b: &usize| keys[a].differences(&keys[b]).is_empty();
    let groups = sorted.chunk_by(merges).collect_vec();
    let merged = |places: &&[usize]| {
        let key = keys[places[0]];
        let share = share(&key, places.len(), keys.len(), groups.len());
        let share = match planner.get(Threshold::MinWorkersPerGroup) {
            workers if share.workers().is_some_and(|own| own < workers) => {
                WorkerShare::Raised { workers }
            }
            _ => share,
        };
        Merged { places: places.to_vec(), grouping: Grouping { key, share } }
    };
    groups.iter().map(merged).collect()
}

fn key(reduce: &ReduceRequest) -> MergeKey {
    MergeKey {
        input: reduce.input.element,
        rows: reduce.settings.count(&reduce.input.layout.shape),
        output: reduce.output_type(),
        is_empty: reduce.input.layout.elements() == 0,
        op: reduce.settings.op.planned(),
        update: reduce.settings.update,
        scale: reduce.planned_scale().map(|scale| scale as f32),
        states_output_type: reduce.settings.output_type.is_some(),
    }
}

/// What PopLibs sorts by, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    input: usize,
    /// An empty input is not flattened to a matrix, so it goes by its first dimension.
    rows: usize,
    output: usize,
    is_empty: bool,
    /// Only an empty input keeps its own.
    dims: Vec<usize>,
    op: usize,
    update: bool,
    /// The place of the first reduction with an equal scale.
    scale: Option<usize>,
    states_output_type: bool,
}

impl Rank {
    fn of(reduce: &ReduceRequest, key: &MergeKey, all: &[MergeKey]) -> Self {
        Self {
            input: type_rank(key.input),
            rows: if key.is_empty { reduce.input.layout.shape[0] } else { key.rows },
            output: type_rank(key.output),
            is_empty: key.is_empty,
            dims: if key.is_empty { reduce.reduced_dims() } else { Vec::new() },
            op: key.op as usize,
            update: key.update,
            scale: all.iter().position(|other| other.scale == key.scale),
            states_output_type: key.states_output_type,
        }
    }
}

/// Assumed: the comparison is Poplar's, and is not public.
fn type_rank(element: ElementType) -> usize {
    match element {
        ElementType::Bool => 0,
        ElementType::Unsigned => 1,
        ElementType::Int => 2,
        ElementType::Half => 3,
        ElementType::Float => 4,
    }
}

fn share(key: &MergeKey, members: usize, reductions: usize, groups: usize) -> WorkerShare {
    if key.is_empty || key.rows == 1 {
        WorkerShare::NotNeeded
    } else if groups > WORKERS {
        WorkerShare::Fixed { workers: FIXED_SHARE, groups }
    } else {
        let workers = (WORKERS * members).div_ceil(reductions);
        WorkerShare::ByCount { workers, members, reductions }
    }
}

/// PopLibs numbers the scales, but leaves an empty input's number unset, and a later reduction with
/// an equal scale copies it. That one may then merge with another that differs only in its scale.
pub fn borrowed_scale(reductions: &[ReduceRequest]) -> Option<Caveat> {
    let keys = reductions.iter().map(key).collect_vec();
    let borrows = |key: &&MergeKey| {
        let lender = keys.iter().find(|other| other.scale == key.scale);
        !key.is_empty && lender.is_some_and(|lender| lender.is_empty)
    };
    let has_twin =
        |key: &MergeKey| keys.iter().any(|other| other.differences(key) == [Difference::Scale]);
    keys.iter().filter(borrows).any(has_twin).then_some(Caveat::UnsetScale)
}
