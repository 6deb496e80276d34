//! The outputs that the search gives to reductions. PopLibs finishes each output on the tile that
//! holds it, so an output that is spread more thinly than its own shares out the last stage.

use super::change::Change;
use crate::core::index::OperationIndex;
use crate::core::ipu::WORD_BYTES;
use crate::core::layout::Mapping;
use crate::core::scenario::{MappingKind, MappingSpec, Rules, Tensor, Workload};

const MANY_PER_TILE: usize = 32;
const USUAL_GRAIN: usize = 4;

/// A rule for the outputs of some reductions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    Planners,
    /// As few whole words on each tile as there can be.
    Words,
    Linear {
        grain: usize,
    },
    Cyclic {
        grain: usize,
    },
}

impl Spread {
    /// Those to try first. PopLibs' own output has at least 8 elements on a tile.
    pub const FIRST: [Self; 6] = [
        Self::Planners,
        Self::Linear { grain: 1 },
        Self::Linear { grain: 2 },
        Self::Linear { grain: 4 },
        Self::Cyclic { grain: 1 },
        Self::Cyclic { grain: 2 },
    ];

    /// Those to try next, if this was the best of the first.
    pub fn neighbours(self) -> Vec<Self> {
        let linear = |grain| Self::Linear { grain };
        let cyclic = |grain| Self::Cyclic { grain };
        match self {
            Self::Words | Self::Linear { grain: 1 | 2 } => vec![linear(3)],
            Self::Cyclic { .. } => vec![cyclic(3), cyclic(4)],
            Self::Planners | Self::Linear { .. } => {
                vec![linear(8), linear(16), cyclic(8), cyclic(16)]
            }
        }
    }

    /// The changes that give some operations such outputs. Those of one call are worked on at once,
    /// so each begins on the tile after the last.
    pub fn changes(self, workload: &Workload, operations: &[OperationIndex]) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut next_tile = 0;
        for &operation in operations {
            let Some(reduce) = workload.operation(operation).reduce() else { continue };
            let result = reduce.result(workload);
            let tiles = workload.target().tiles;
            if workload.position(operation).member == 0 {
                next_tile = 0;
            }
            let mapping = self.mapping(&result, tiles, next_tile);
            if let Some(spec) = &mapping {
                let elements = result.elements();
                let linear = Mapping::linear(elements, tiles, spec.linear(result.element));
                next_tile = (next_tile + linear.tiles_used()) % tiles;
            }
            // An update adds to an output, so it cannot do without one.
            if mapping.is_some() || !reduce.update {
                changes.push(Change::Output(operation, mapping));
            }
        }
        changes
    }

    fn mapping(self, result: &Tensor, tiles: usize, first_tile: usize) -> Option<MappingSpec> {
        let outputs = result.elements().max(1);
        let grain = match self {
            Self::Planners => return None,
            Self::Words => WORD_BYTES / result.element.size(),
            // Until the chunks outnumber the tiles, dealing them round is the same as in a line.
            Self::Cyclic { grain } if outputs > grain * tiles => {
                return Some(MappingSpec {
                    grain: Some(grain),
                    ..MappingSpec::of(MappingKind::Cyclic)
                });
            }
            // With many outputs on every tile, a fine grain would only leave ragged vectors.
            Self::Linear { grain } if outputs > MANY_PER_TILE * tiles => grain.max(USUAL_GRAIN),
            Self::Linear { grain } | Self::Cyclic { grain } => grain,
        };
        Some(MappingSpec {
            grain: Some(grain.min(outputs)),
            min_per_tile: Some(0),
            offset: (first_tile > 0).then_some(first_tile),
            ..MappingSpec::of(MappingKind::Linear)
        })
    }
}
