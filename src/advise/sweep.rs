//! One setting varied, and the cost of each plan.

use crate::cost::Cost;
use crate::ipu::{Bytes, Cycles};
use crate::plan::plan_trial;
use crate::problem::{Result, refuse};
use crate::scenario::{MappingKind, MappingSpec, Scenario};
use serde::{Deserialize, Serialize};

const POINTS: usize = 40;
/// A point that breaks into more pieces than this would hold up all the rest.
const POINT_PIECES: usize = 7_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Values that could not be planned.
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
    pub fn name(self) -> String {
        match self {
            Self::Tiles => "tiles".into(),
            Self::Grain => "grain".into(),
            Self::Dimension(dim) => format!("size of dimension {dim}"),
            Self::K => "k".into(),
        }
    }

    /// The present value, and the range to cover.
    fn extent(self, scenario: &Scenario) -> Result<(usize, usize, usize)> {
        let tensor = scenario.tensor();
        Ok(match (self, &scenario.top_k) {
            (Self::Tiles, _) => (scenario.target().tiles, 1, scenario.target.chip.tiles()),
            (Self::Grain, _) => {
                let grain = tensor
                    .mapping
                    .as_ref()
                    .and_then(|mapping| mapping.grain)
                    .unwrap_or(tensor.element.vector_width());
                (grain, 1, tensor.elements().clamp(1, 8192).max(grain))
            }
            (Self::Dimension(dim), _) if dim < tensor.shape.len() => (
                tensor.shape[dim],
                (tensor.shape[dim] / 16).max(1),
                tensor.shape[dim].saturating_mul(4).max(16),
            ),
            (Self::K, Some(top_k)) => (top_k.k(), 1, top_k.n().max(1)),
            _ => refuse!("", "this scenario has no {}", self.name()),
        })
    }

    /// The scenario with this setting changed. A new size takes seeded values, as the old ones cannot fill it.
    pub fn set(self, scenario: &Scenario, value: usize) -> Result<Scenario> {
        self.extent(scenario)?;
        let mut changed = scenario.clone();
        match self {
            Self::Tiles => changed.target.tiles = Some(value),
            Self::K => changed.top_k.iter_mut().for_each(|top_k| top_k.k = Some(value)),
            Self::Grain => {
                let mapping = &mut changed.tensor_mut().mapping;
                mapping.take_if(|mapping| !mapping.kind.keys().contains(&"grain"));
                mapping.get_or_insert(MappingSpec::of(MappingKind::Linear)).grain = Some(value);
            }
            Self::Dimension(dim) if value != scenario.tensor().shape[dim] => {
                changed = scenario.without_values();
                let mut shape = scenario.tensor().shape.clone();
                shape[dim] = value;
                let tensor = changed.tensor_mut();
                tensor.view =
                    tensor.view.as_ref().map(|view| view.for_shape(&tensor.shape, &shape));
                tensor.shape = shape;
            }
            Self::Dimension(_) => {}
        }
        changed.validate()?;
        Ok(changed)
    }
}

/// Values are spaced evenly on a log scale. Each power of two and the value after it are included, as cliffs lie there.
pub fn sweep(scenario: &Scenario, axis: Axis, progress: &mut dyn FnMut(f32)) -> Result<Sweep> {
    let (bare, (present, low, high)) = (scenario.without_values(), axis.extent(scenario)?);
    let spaced = (0..=POINTS).map(|i| {
        (low as f64 * libm::pow(high as f64 / low as f64, i as f64 / POINTS as f64)).round()
            as usize
    });
    let edges = (0..31).flat_map(|bit| [1 << bit, (1 << bit) + usize::from(axis == Axis::K)]);
    let mut values: Vec<_> =
        spaced.chain(edges).chain([present]).filter(|value| (low..=high).contains(value)).collect();
    values.sort_unstable();
    values.dedup();
    let (mut points, mut refusal) = (Vec::new(), None);
    for (done, &value) in values.iter().enumerate() {
        match axis.set(&bare, value).and_then(|changed| plan_trial(&changed, POINT_PIECES)) {
            Ok(program) => {
                let cost = Cost::of(&program);
                points.push(SweepPoint {
                    value,
                    cycles: cost.cycles(),
                    exchanged: cost.exchanged(),
                    worst_tile_bytes: cost.footprint.worst.bytes,
                });
            }
            Err(problem) => refusal = Some(problem),
        }
        progress(done as f32 / values.len() as f32);
    }
    match refusal {
        Some(problem) if points.len() < 2 => {
            refuse!("", "the {} cannot be varied here: {problem}", axis.name())
        }
        _ => Ok(Sweep { axis, present, refused: values.len() - points.len(), points }),
    }
}
