//! One setting varied, and the cost of each plan.

use super::cores;
use crate::core::cost::Verdict;
use crate::core::index::OperationIndex;
use crate::core::ipu::{Bytes, Cycles};
use crate::core::plan::trial_allowance;
use crate::core::problem::{Result, refuse};
use crate::core::program::Allowance;
use crate::core::scenario::{MappingKind, MappingSpec, Operation, Workload, limits};
use crate::core::study::Study;
use crate::core::thresholds::Threshold;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const POINTS: usize = 40;
/// A plan that needs more entries than this would hold up all the other points.
const POINT_ENTRIES: usize = 7_000_000;
const LARGEST_GRAIN: usize = 8192;
/// A dimension is swept from this fraction of its size, to that multiple of it.
const SMALLER_BY: usize = 16;
const LARGER_BY: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    Tiles,
    Grain,
    Dimension(usize),
    K,
    Ipus,
    Threshold(Threshold),
}

/// Which values are tried. An end that is not given is chosen to suit the scenario.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SweepRange {
    /// The value that the ends were chosen for, once another point has been opened.
    pub around: Option<usize>,
    pub from: Option<usize>,
    pub to: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    pub axis: Axis,
    /// The scenario's own value.
    pub present: usize,
    pub points: Vec<SweepPoint>,
    /// How many values could not be planned.
    pub refused: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepPoint {
    pub value: usize,
    pub figures: Figures,
}

/// What a sweep keeps of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub cycles: Cycles,
    pub start_up: Cycles,
    pub exchanged: Bytes,
    pub worst_tile_bytes: Bytes,
    pub verdict: Verdict,
    pub is_poplibs_plan: bool,
}

impl Figures {
    fn of(Study { program, cost, footprint, .. }: &Study) -> Self {
        Self {
            cycles: cost.cycles(),
            start_up: cost.start_up(),
            exchanged: cost.exchanged(),
            worst_tile_bytes: footprint.worst.bytes,
            verdict: footprint.verdict(),
            is_poplibs_plan: program.planner.is_poplibs(),
        }
    }
}

impl Axis {
    /// The settings of a scenario that can be swept.
    pub fn all_of(workload: &Workload, operation: OperationIndex) -> Vec<Self> {
        let thresholds = match workload.operation(operation) {
            Operation::Reduce(_) | Operation::Layer(_) => Threshold::OF_REDUCTION,
            Operation::Conv(_) => Threshold::OF_CONVOLUTION,
            Operation::TopK(_) | Operation::Map(_) => &[],
        };
        let share = workload.call_of(operation).is_many().then_some(Threshold::MinWorkersPerGroup);
        let thresholds = thresholds.iter().copied().chain(share).map(Self::Threshold);
        let dimensions = (0..workload.input(operation).shape.len()).map(Self::Dimension);
        let axes = [Self::Tiles, Self::Ipus, Self::Grain, Self::K]
            .into_iter()
            .chain(dimensions)
            .chain(thresholds);
        axes.filter(|axis| axis.value_in(workload, operation).is_ok()).collect()
    }

    pub fn name(self) -> String {
        match self {
            Self::Tiles => "tiles".into(),
            Self::Grain => "grain".into(),
            Self::Dimension(dim) => format!("size of dimension {dim}"),
            Self::K => "k".into(),
            Self::Ipus => "IPUs".into(),
            Self::Threshold(threshold) => format!("{} (what if)", threshold.label().to_lowercase()),
        }
    }

    /// The key that `--set` would change.
    pub fn path(self) -> String {
        match self {
            Self::Tiles => "target.tiles".into(),
            Self::Grain => "tensor.mapping.grain".into(),
            Self::Dimension(dim) => format!("tensor.shape[{dim}]"),
            Self::K => "top_k.k".into(),
            Self::Ipus => "target.ipus".into(),
            Self::Threshold(threshold) => threshold.path(),
        }
    }

    fn value_in(self, workload: &Workload, operation: OperationIndex) -> Result<usize> {
        let shape = &workload.input(operation).shape;
        match (self, workload.operation(operation).top_k()) {
            (Self::Tiles, _) => Ok(workload.target().tiles_per_ipu()),
            (Self::Ipus, _) => Ok(workload.target().ipus),
            (Self::Threshold(threshold), _) => Ok(workload.planner.get(threshold)),
            (Self::Grain, _) => grain(workload, operation),
            (Self::Dimension(dim), _) if dim < shape.len() => Ok(shape[dim]),
            (Self::K, Some(top_k)) => Ok(top_k.k(shape)),
            _ => refuse!("", "this scenario has no {}", self.name()),
        }
    }

    fn range(
        self,
        workload: &Workload,
        operation: OperationIndex,
        around: usize,
    ) -> RangeInclusive<usize> {
        let tensor = workload.input(operation);
        match self {
            Self::Tiles => 1..=workload.target.chip.tiles(),
            Self::Ipus => 1..=limits::IPUS,
            Self::Threshold(threshold) => {
                let (least, most) = threshold.range().into_inner();
                least..=most.min(around.max(threshold.usual()) * SMALLER_BY)
            }
            Self::Grain => 1..=tensor.elements().clamp(1, LARGEST_GRAIN).max(around),
            Self::K => {
                1..=workload
                    .operation(operation)
                    .top_k()
                    .map_or(1, |top_k| top_k.n(&tensor.shape).max(1))
            }
            Self::Dimension(_) => {
                (around / SMALLER_BY).max(1)..=around.saturating_mul(LARGER_BY).max(SMALLER_BY)
            }
        }
    }

    /// The workload with this setting changed. A new size takes seeded values, as the old ones
    /// cannot fill it.
    pub fn set(
        self,
        workload: &Workload,
        operation: OperationIndex,
        value: usize,
    ) -> Result<Workload> {
        let mut changed = workload.clone();
        if self.value_in(workload, operation)? == value {
            return Ok(changed);
        }
        match self {
            Self::Tiles => changed.target.tiles = Some(value),
            Self::Ipus => changed.target.ipus = Some(value),
            Self::Threshold(threshold) => changed.planner.set(threshold, value),
            Self::K => changed.top_k_mut(operation).expect("only a top-k has a k").k = Some(value),
            Self::Grain => {
                let mapping = &mut changed.input_mut(operation).mapping;
                mapping.get_or_insert(MappingSpec::of(MappingKind::Linear)).grain = Some(value);
            }
            Self::Dimension(dim) => {
                let input = workload.operation(operation).input();
                let mut shape = workload[input].shape.clone();
                shape[dim] = value;
                changed[input] = workload[input].without_listed_values();
                changed[input].reshape(&shape);
                for reader in workload.readers(input) {
                    changed.operation_mut(reader).drop_values();
                }
            }
        }
        changed.validate()?;
        Ok(changed)
    }
}

/// Only linear and cyclic mappings have a grain. Giving another one would change its kind.
fn grain(workload: &Workload, operation: OperationIndex) -> Result<usize> {
    let tensor = workload.input(operation);
    if workload.has_top_k_layout(workload.operation(operation).input()) {
        refuse!("", "createTopKInput's layout has no grain; choose a linear or cyclic mapping");
    }
    match &tensor.mapping {
        None => Ok(tensor.element.vector_width()),
        Some(mapping) if matches!(mapping.kind, MappingKind::Linear | MappingKind::Cyclic) => {
            Ok(mapping.grain.unwrap_or(tensor.element.vector_width()))
        }
        Some(mapping) => {
            refuse!(
                "",
                "the mapping is {}, which has no grain; choose linear or cyclic",
                mapping.kind
            )
        }
    }
}

/// Plans the whole workload with one operation's setting at each of some values.
pub fn sweep(
    workload: &Workload,
    operation: OperationIndex,
    axis: Axis,
    reach: SweepRange,
    progress: &mut dyn FnMut(f32),
) -> Result<Sweep> {
    let bare = workload.without_values();
    let present = axis.value_in(workload, operation)?;
    let around = reach.around.unwrap_or(present);
    let (low, high) = axis.range(workload, operation, around).into_inner();
    let (from, to) = (reach.from.unwrap_or(low), reach.to.unwrap_or(high));
    if from >= to && (reach.from.is_some() || reach.to.is_some()) {
        refuse!("", "a sweep from {from} to {to} has no room; make To larger than From");
    }
    let values = values(axis, from..=to, [around, present, from, to]);
    let workload_at = |&value: &usize| axis.set(&bare, operation, value);
    let outcomes = plan_each(&values, workload_at, trial_allowance(POINT_ENTRIES), progress);
    let mut points = Vec::new();
    let mut refusal = None;
    for (&value, outcome) in values.iter().zip(outcomes) {
        match outcome {
            Ok(figures) => points.push(SweepPoint { value, figures }),
            Err(problem) => refusal = Some(problem),
        }
    }
    if let Some(problem) = refusal
        && points.len() < 2
    {
        refuse!("", "the {} cannot be varied here: {problem}", axis.name());
    }
    Ok(Sweep { axis, present, refused: values.len() - points.len(), points })
}

/// Values spaced evenly on a log scale, with the powers of two, where cliffs lie.
fn values(axis: Axis, range: RangeInclusive<usize>, included: [usize; 4]) -> Vec<usize> {
    if range.end() - range.start() <= POINTS {
        return range.collect();
    }
    let low = (*range.start()).max(1) as f64;
    let ratio = *range.end() as f64 / low;
    let spaced = (0..=POINTS).map(|point| low * libm::pow(ratio, point as f64 / POINTS as f64));
    let mut values: Vec<_> = spaced.map(|value| value.round() as usize).chain(included).collect();
    for power in (0..i32::BITS - 1).map(|bit| 1 << bit) {
        values.push(power);
        if axis == Axis::K {
            // One key more doubles the network's runs.
            values.push(power + 1);
        }
    }
    values.into_iter().filter(|value| range.contains(value)).sorted().dedup().collect()
}

/// Plans the workload of each point of a sweep, or says why that point is refused.
pub fn plan_each<T: Sync>(
    points: &[T],
    workload_at: impl Fn(&T) -> Result<Workload> + Sync,
    allowance: Allowance,
    progress: &mut dyn FnMut(f32),
) -> Vec<Result<Figures>> {
    let plan = |point: &T| {
        let workload = workload_at(point)?;
        workload.validate()?;
        Ok(Figures::of(&Study::plan_within(workload, allowance, &mut |_| {})?))
    };
    let mut outcomes = Vec::new();
    for batch in points.chunks(cores::count()) {
        outcomes.extend(cores::on_every_core(batch, plan));
        progress(outcomes.len() as f32 / points.len() as f32);
    }
    outcomes
}
