//! Rules for mapping the outputs of reductions.

use super::change::{Change, Changes};
use crate::core::index::OperationIndex;
use crate::core::ipu::WORD_BYTES;
use crate::core::layout::Mapping;
use crate::core::scenario::{MappingKind, MappingSpec, Tensor, Workload};

/// PopLibs' own output has at least 8 elements on a tile.
const GRAINS: [usize; 6] = [1, 2, 3, 4, 8, 16];
const THIN_GRAINS: [usize; 3] = [1, 2, 4];
/// With this many outputs on every tile, a grain finer than a vector would only leave ragged ones.
const MANY_PER_TILE: usize = 32;
const VECTOR: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputSpread {
    /// PopLibs creates the output.
    Planners,
    /// As few whole words on each tile as there can be.
    Words,
    /// Each output goes to a tile that holds some of its inputs, where a later call may want it.
    Beside {
        grain: usize,
    },
    Linear {
        grain: usize,
    },
    Cyclic {
        grain: usize,
    },
}

impl OutputSpread {
    /// The likeliest few. Staying beside the input can pay only if a later call reads the output.
    pub fn likeliest(base: &Workload) -> Vec<Self> {
        let thin = THIN_GRAINS.map(|grain| Self::Linear { grain });
        let beside = THIN_GRAINS.map(|grain| Self::Beside { grain });
        [&[Self::Planners][..], &thin, if base.is_chained() { &beside } else { &[] }].concat()
    }

    pub fn usual(base: &Workload) -> Vec<Self> {
        let linear = GRAINS.map(|grain| Self::Linear { grain });
        let cyclic = GRAINS.map(|grain| Self::Cyclic { grain });
        [&Self::likeliest(base)[..], &linear, &cyclic].concat()
    }

    /// Adds to some changes such an output for each chosen reduction. Those of one call are worked
    /// on at once, so each begins on the tile after the last, unless a later call may read them together.
    pub fn given_to(
        self,
        base: &Workload,
        start: &Changes,
        is_chosen: impl Fn(OperationIndex) -> bool,
    ) -> Changes {
        let tiles = start.target(base).tiles;
        let mut outputs = Vec::new();
        for call in start.calls(base) {
            let mut next_tile = 0;
            for index in call.into_iter().filter(|&index| is_chosen(index)) {
                let operation = base.operation(index);
                // An update reads its output's old values, so that is an input, and must stay.
                if operation.reduce().is_none_or(|reduce| reduce.update) {
                    continue;
                }
                let result = operation.result(base);
                let mapping = self.mapping(&result, tiles, next_tile);
                if let (Some(spec), None) = (&mapping, operation.named_results().next()) {
                    let linear =
                        Mapping::linear(result.elements(), tiles, spec.linear(result.element));
                    next_tile = (next_tile + linear.tiles_used()) % tiles;
                }
                outputs.push(Change::Output(index, mapping));
            }
        }
        start.with(base, outputs)
    }

    fn mapping(self, result: &Tensor, tiles: usize, first_tile: usize) -> Option<MappingSpec> {
        let outputs = result.elements().max(1);
        let grain = match self {
            Self::Planners => return None,
            Self::Beside { grain } => {
                return Some(MappingSpec {
                    grain: Some(grain),
                    ..MappingSpec::of(MappingKind::Spread)
                });
            }
            Self::Words => WORD_BYTES / result.element.size(),
            // Until the chunks outnumber the tiles, dealing them round is the same as in a line.
            Self::Cyclic { grain } if outputs > grain * tiles => {
                return Some(MappingSpec {
                    grain: Some(grain),
                    ..MappingSpec::of(MappingKind::Cyclic)
                });
            }
            Self::Linear { grain } if outputs > MANY_PER_TILE * tiles => grain.max(VECTOR),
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
