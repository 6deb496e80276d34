use super::limits;
use crate::ipu::{ElementType, Tile};
use crate::layout::{Linear, Mapping, shape};
use crate::named::named;
use crate::problem::{Result, refuse};
use crate::words::{self, count};
use serde::{Deserialize, Serialize};

named! {
    pub enum MappingKind {
        Linear = "linear",
        Single = "single",
        Cyclic = "cyclic",
        Grid = "grid",
        Explicit = "explicit",
    }
}

/// A tile mapping as written. Each kind takes only its own keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a mapping object with a kind")]
pub struct MappingSpec {
    pub kind: MappingKind,
    /// linear and cyclic: elements that stay together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grain: Option<usize>,
    /// linear: the fewest elements worth a tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_per_tile: Option<usize>,
    /// linear: the first tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
    /// linear: count down from the last tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub descending: Option<bool>,
    /// single: the tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tile: Option<usize>,
    /// grid: how many parts each stored dimension is cut into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub split: Option<Vec<usize>>,
    /// explicit: for each tile from 0, its `[begin, end)` ranges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<Vec<Vec<[usize; 2]>>>,
}

impl MappingKind {
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Linear => &["grain", "min_per_tile", "offset", "descending"],
            Self::Single => &["tile"],
            Self::Cyclic => &["grain"],
            Self::Grid => &["split"],
            Self::Explicit => &["tiles"],
        }
    }
}

impl MappingSpec {
    pub fn of(kind: MappingKind) -> Self {
        Self {
            kind,
            grain: None,
            min_per_tile: None,
            offset: None,
            descending: None,
            tile: None,
            split: None,
            tiles: None,
        }
    }

    pub fn grid(split: Vec<usize>) -> Self {
        Self { split: Some(split), ..Self::of(MappingKind::Grid) }
    }

    pub fn explicit(mapping: &Mapping) -> Self {
        let tiles = mapping
            .by_tile()
            .iter()
            .map(|ranges| ranges.iter().map(|range| [range.start, range.end]).collect())
            .collect();
        Self { tiles: Some(tiles), ..Self::of(MappingKind::Explicit) }
    }

    pub fn linear(&self, element: ElementType) -> Linear {
        let usual = Linear::for_type(element);
        Linear {
            grain: self.grain.unwrap_or(usual.grain),
            min_per_tile: self.min_per_tile.unwrap_or(usual.min_per_tile),
            offset: self.offset.unwrap_or(0),
            descending: self.descending.unwrap_or(false),
        }
    }

    pub fn describe(&self) -> String {
        let mut text = self.kind.to_string();
        if let Some(split) = &self.split {
            text += &format!(" {}", words::shape(split));
        }
        for (label, figure) in [
            ("grain", self.grain),
            ("at least", self.min_per_tile),
            ("from tile", self.offset),
            ("tile", self.tile),
        ] {
            if let Some(figure) = figure {
                text += &if (label, figure) == ("at least", 0) {
                    ", no minimum".into()
                } else {
                    format!(", {label} {}", count(figure))
                };
            }
        }
        if self.descending == Some(true) {
            text += ", descending";
        }
        text
    }

    /// Checks the mapping against its variable, and works out its ranges.
    pub fn build(
        &self,
        stored_shape: &[usize],
        element: ElementType,
        tiles: usize,
    ) -> Result<Mapping> {
        self.check_keys(tiles)?;
        let elements = shape::elements(stored_shape);
        match (self.kind, self) {
            (MappingKind::Linear, _) => Ok(Mapping::linear(elements, tiles, self.linear(element))),
            (MappingKind::Single, Self { tile: Some(tile), .. }) => {
                Ok(Mapping::from_ranges(tiles, [(0..elements, Tile::new(*tile))]))
            }
            (MappingKind::Cyclic, Self { grain: Some(grain), .. }) => {
                Ok(Mapping::cyclic(elements, tiles, *grain))
            }
            (MappingKind::Grid, Self { split: Some(split), .. }) => {
                if split.len() != stored_shape.len() {
                    refuse!(
                        "split",
                        "needs {}, one for each dimension of {}",
                        words::plural(stored_shape.len(), "count"),
                        words::shape(stored_shape)
                    );
                }
                if split.iter().any(|parts| !(1..=limits::ELEMENTS).contains(parts)) {
                    refuse!("split", "each count must be from 1 to {}", count(limits::ELEMENTS));
                }
                check_ranges("split", Mapping::grid_ranges(stored_shape, tiles, split))?;
                Ok(Mapping::grid(stored_shape, tiles, split))
            }
            (MappingKind::Explicit, Self { tiles: Some(lists), .. }) => {
                explicit(lists, elements, tiles)
            }
            (kind, _) => refuse!(kind.keys()[0], "a {kind} mapping needs this"),
        }
    }

    fn check_keys(&self, tiles: usize) -> Result<()> {
        let given = [
            ("grain", self.grain.is_some()),
            ("min_per_tile", self.min_per_tile.is_some()),
            ("offset", self.offset.is_some()),
            ("descending", self.descending.is_some()),
            ("tile", self.tile.is_some()),
            ("split", self.split.is_some()),
            ("tiles", self.tiles.is_some()),
        ];
        if let Some((key, _)) =
            given.iter().find(|(key, given)| *given && !self.kind.keys().contains(key))
        {
            refuse!(*key, "a {} mapping takes only {}", self.kind, self.kind.keys().join(", "));
        }
        let bounds = [
            ("grain", self.grain, 1..=limits::ELEMENTS),
            ("min_per_tile", self.min_per_tile, 0..=limits::ELEMENTS),
            ("offset", self.offset, 0..=tiles - 1),
            ("tile", self.tile, 0..=tiles - 1),
        ];
        for (key, value, allowed) in bounds {
            if value.is_some_and(|value| !allowed.contains(&value)) {
                refuse!(key, "must be from {} to {}", allowed.start(), count(allowed.end()));
            }
        }
        Ok(())
    }
}

fn check_ranges(key: &str, ranges: usize) -> Result<()> {
    if ranges > limits::MAPPING_RANGES {
        refuse!(
            key,
            "this makes {} separate ranges; the limit is {}",
            count(ranges),
            count(limits::MAPPING_RANGES)
        );
    }
    Ok(())
}

fn explicit(lists: &[Vec<[usize; 2]>], elements: usize, tiles: usize) -> Result<Mapping> {
    check_ranges("tiles", lists.iter().map(Vec::len).sum())?;
    let mut ranges = Vec::new();
    for (tile, list) in lists.iter().enumerate() {
        for &[begin, end] in list {
            if begin > end || end > elements {
                refuse!(
                    "tiles",
                    "tile {tile} has the range [{begin}, {end}), but the tensor's elements are [0, {elements})"
                );
            }
            if tile >= tiles {
                refuse!(
                    "tiles",
                    "tile {tile} holds elements, but the target has only {}",
                    words::plural(tiles, "tile")
                );
            }
            ranges.extend((begin < end).then(|| (begin..end, Tile::new(tile))));
        }
    }
    ranges.sort_by_key(|(range, _)| range.start);
    let mut covered = (0, None);
    for (range, tile) in &ranges {
        match covered {
            (end, Some(before)) if range.start < end => {
                refuse!("tiles", "element {} is on both {before} and {tile}", range.start)
            }
            (end, _) if range.start > end => {
                refuse!(
                    "tiles",
                    "element {end} is on no tile; the next that is mapped is {}, on {tile}",
                    range.start
                )
            }
            _ => covered = (range.end, Some(*tile)),
        }
    }
    if covered.0 < elements {
        let last =
            covered.1.map(|tile| format!("; the mapping ends on {tile}")).unwrap_or_default();
        refuse!("tiles", "element {} of {} is on no tile{last}", covered.0, count(elements));
    }
    Ok(Mapping::from_ranges(tiles, ranges))
}
