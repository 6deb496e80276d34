//! The fields of a tile mapping, whether it is that of an input, a copy or an output.

use super::Field;
use super::field::Fields;
use crate::core::layout::shape;
use crate::core::scenario::{Listed, MappingKind, MappingSpec};

/// The kinds of mapping that an output or a copy can have.
pub const ONE_VARIABLE: [MappingKind; 5] = [
    MappingKind::Linear,
    MappingKind::Single,
    MappingKind::Cyclic,
    MappingKind::Grid,
    MappingKind::Explicit,
];

/// `Grain`, or for a copy `Copy grain`.
pub fn label(whose: Option<&str>, label: &str) -> String {
    whose.map_or(label.into(), |whose| format!("{whose} {}", label.to_ascii_lowercase()))
}

/// The fields for the keys that a mapping's kind takes.
pub fn mapping_fields(
    keys: &Fields<MappingSpec>,
    mapping: &MappingSpec,
    whose: Option<&str>,
) -> Vec<Field> {
    let label = |text| label(whose, text);
    let grain = keys
        .field("grain", &label("Grain"), &mapping.grain, |it, grain| it.grain = grain)
        .hint("How many neighbouring elements always stay together on one tile.");
    let lists = |text| keys.field("tiles", &label(text), &mapping.tiles, |it, all| it.tiles = all);
    let needed = match mapping.kind {
        MappingKind::Linear => {
            let least = &mapping.min_per_tile;
            let is_descending = mapping.descending.unwrap_or(false);
            let set_descending =
                |it: &mut MappingSpec, on: bool| it.descending = on.then_some(true);
            return vec![
                grain.placeholder("vector width"),
                keys.field("min_per_tile", &label("Min per tile"), least, |it, n| {
                    it.min_per_tile = n
                })
                .placeholder("128 bytes' worth")
                .hint("The fewest elements that mapTensorLinearly gives a tile."),
                keys.field("offset", &label("First tile"), &mapping.offset, |it, n| it.offset = n)
                    .placeholder("0")
                    .hint("The tile that takes the first elements."),
                keys.field("descending", &label("Descending"), &is_descending, set_descending)
                    .hint("Count down from the last tile."),
            ];
        }
        MappingKind::Single => keys
            .field("tile", &label("On tile"), &mapping.tile, |it, tile| it.tile = tile)
            .hint("The tile that holds every element."),
        MappingKind::Spread => {
            let offset =
                keys.field("offset", &label("Rotation"), &mapping.offset, |it, n| it.offset = n);
            let offset = offset.placeholder("0").hint("Moves every result on by this many tiles.");
            return vec![grain.placeholder("vector width"), offset];
        }
        MappingKind::Cyclic => grain,
        MappingKind::Grid => keys
            .field("split", &label("Split"), &mapping.split, |it, split| it.split = split)
            .hint("How many parts each stored dimension is cut into. Each block goes to one tile."),
        MappingKind::Explicit => {
            lists("Ranges").hint("Each tile's [begin, end) ranges, as getTileMapping returns them.")
        }
        MappingKind::Regions => lists("Regions").hint(
            "Each tile's contiguous regions of memory, as getSortedContiguousRegions returns them.",
        ),
    };
    vec![needed.placeholder("needed")]
}

/// A working mapping of a kind, to start from.
pub fn usual_mapping(kind: MappingKind, shape: &[usize], tiles: usize) -> MappingSpec {
    /// A cyclic mapping starts with about this many chunks, so that it is quick to plan.
    const USUAL_CHUNKS: usize = 4096;
    const MOST_PARTS: usize = 1024;
    let elements = shape::elements(shape);
    let mut mapping = MappingSpec::of(kind);
    match kind {
        MappingKind::Single => mapping.tile = Some(0),
        MappingKind::Cyclic => {
            mapping.grain = Some((elements / USUAL_CHUNKS).max(2).next_power_of_two());
        }
        MappingKind::Grid => {
            let mut split = vec![1; shape.len()];
            if let Some(dim) = shape.iter().position(|&size| size > 1) {
                split[dim] = shape[dim].min(tiles).min(MOST_PARTS);
            }
            mapping.split = Some(split);
        }
        MappingKind::Explicit => mapping.tiles = Some(vec![vec![Listed::range(&(0..elements))]]),
        MappingKind::Linear | MappingKind::Regions | MappingKind::Spread => {}
    }
    mapping
}
