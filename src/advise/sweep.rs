//! One setting varied, and the cost of each plan.

use crate::cost::Cost;
use crate::index::OperationIndex;
use crate::ipu::{Bytes, Cycles};
use crate::plan::{plan_workload, trial_allowance};
use crate::problem::{Result, refuse};
use crate::scenario::{MappingKind, MappingSpec, Scenario, Workload};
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
    pub cycles: Cycles,
    pub exchanged: Bytes,
    pub worst_tile_bytes: Bytes,
}

impl Axis {
    /// The settings of a scenario that can be swept.
    pub fn all_of(scenario: &Scenario) -> Vec<Self> {
        let dimensions = (0..scenario.tensor().shape.len()).map(Self::Dimension);
        let axes = [Self::Tiles, Self::Grain, Self::K].into_iter().chain(dimensions);
        axes.filter(|axis| axis.value_in(scenario).is_ok()).collect()
    }

    pub fn name(self) -> String {
        match self {
            Self::Tiles => "tiles".into(),
            Self::Grain => "grain".into(),
            Self::Dimension(dim) => format!("size of dimension {dim}"),
            Self::K => "k".into(),
        }
    }

    fn value_in(self, scenario: &Scenario) -> Result<usize> {
        let shape = &scenario.tensor().shape;
        match (self, &scenario.top_k) {
            (Self::Tiles, _) => Ok(scenario.target().tiles_per_ipu()),
            (Self::Grain, _) => grain(scenario),
            (Self::Dimension(dim), _) if dim < shape.len() => Ok(shape[dim]),
            (Self::K, Some(top_k)) => Ok(top_k.k()),
            _ => refuse!("", "this scenario has no {}", self.name()),
        }
    }

    fn range(self, scenario: &Scenario, around: usize) -> RangeInclusive<usize> {
        let tensor = scenario.tensor();
        match self {
            Self::Tiles => 1..=scenario.target.chip.tiles(),
            Self::Grain => 1..=tensor.elements().clamp(1, LARGEST_GRAIN).max(around),
            Self::K => 1..=scenario.top_k.as_ref().map_or(1, |top_k| top_k.n().max(1)),
            Self::Dimension(_) => {
                (around / SMALLER_BY).max(1)..=around.saturating_mul(LARGER_BY).max(SMALLER_BY)
            }
        }
    }

    /// The scenario with this setting changed. A new size takes seeded values, as the old ones
    /// cannot fill it.
    pub fn set(self, scenario: &Scenario, value: usize) -> Result<Scenario> {
        let mut changed = scenario.clone();
        if self.value_in(scenario)? == value {
            return Ok(changed);
        }
        match self {
            Self::Tiles => changed.target.tiles = Some(value),
            Self::K => changed.top_k.as_mut().expect("only a top-k has a k").k = Some(value),
            Self::Grain => {
                let mapping = &mut changed.tensor_mut().mapping;
                mapping.get_or_insert(MappingSpec::of(MappingKind::Linear)).grain = Some(value);
            }
            Self::Dimension(dim) => {
                let mut shape = scenario.tensor().shape.clone();
                shape[dim] = value;
                changed = scenario.without_values();
                changed.reshape(&shape);
            }
        }
        changed.validate()?;
        Ok(changed)
    }
}

/// Only linear and cyclic mappings have a grain. Giving another one would change its kind.
fn grain(scenario: &Scenario) -> Result<usize> {
    let tensor = scenario.tensor();
    if scenario.top_k.as_ref().is_some_and(|top_k| top_k.has_own_layout()) {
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

/// Plans the whole workload with one operation's setting at values around `around`, or its own.
pub fn sweep(
    workload: &Workload,
    operation: OperationIndex,
    axis: Axis,
    around: Option<usize>,
    progress: &mut dyn FnMut(f32),
) -> Result<Sweep> {
    let bare = workload.without_values();
    let scenario = &bare.scenario(operation);
    let present = axis.value_in(scenario)?;
    let around = around.unwrap_or(present);
    let values = values(axis, axis.range(scenario, around), [around, present]);
    let mut points = Vec::new();
    let mut refusal = None;
    for (done, &value) in values.iter().enumerate() {
        match point(&bare, operation, axis, value) {
            Ok(point) => points.push(point),
            Err(problem) => refusal = Some(problem),
        }
        progress(done as f32 / values.len() as f32);
    }
    if let Some(problem) = refusal
        && points.len() < 2
    {
        refuse!("", "the {} cannot be varied here: {problem}", axis.name());
    }
    Ok(Sweep { axis, present, refused: values.len() - points.len(), points })
}

/// Values spaced evenly on a log scale, with the powers of two, where cliffs lie.
fn values(axis: Axis, range: RangeInclusive<usize>, included: [usize; 2]) -> Vec<usize> {
    let low = *range.start() as f64;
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

fn point(
    workload: &Workload,
    operation: OperationIndex,
    axis: Axis,
    value: usize,
) -> Result<SweepPoint> {
    let mut changed = workload.clone();
    changed.set_scenario(operation, axis.set(&workload.scenario(operation), value)?);
    changed.validate()?;
    let cost = Cost::of(&plan_workload(&changed, trial_allowance(POINT_ENTRIES), &mut |_| {})?);
    Ok(SweepPoint {
        value,
        cycles: cost.cycles(),
        exchanged: cost.exchanged(),
        worst_tile_bytes: cost.footprint.worst.bytes,
    })
}
