//! A tile mapping as a scenario writes it.

use super::limits;
use super::listed::{self, Listed, check_range_count};
use super::range_count::RangeCount;
use crate::core::ipu::{ElementType, Tile};
use crate::core::layout::{Linear, Mapping, Region, Regions, shape};
use crate::core::named::named;
use crate::core::problem::{Result, refuse};
use crate::core::words::{self, count};
use serde::{Deserialize, Serialize};

named! {
    pub enum MappingKind {
        Linear = "linear",
        Single = "single",
        Cyclic = "cyclic",
        Grid = "grid",
        Explicit = "explicit",
        Regions = "regions",
        /// Each output of a reduction goes to one of the tiles that hold its inputs.
        Spread = "spread",
    }
}

/// A tile mapping as written. Each kind takes only its own keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a mapping object with a kind")]
pub struct MappingSpec {
    pub kind: MappingKind,
    /// linear, cyclic and spread: elements that stay together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grain: Option<usize>,
    /// linear: the fewest elements worth a tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_per_tile: Option<usize>,
    /// linear: the first tile. spread: how many tiles further on each output goes.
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
    /// explicit: for each tile from 0, its `[begin, end)` ranges. regions: its regions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<Vec<Vec<Listed>>>,
}

impl MappingKind {
    /// The kinds that a tensor can have.
    pub const OF_INPUTS: &[Self] =
        &[Self::Linear, Self::Single, Self::Cyclic, Self::Grid, Self::Explicit, Self::Regions];

    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Linear => &["grain", "min_per_tile", "offset", "descending"],
            Self::Single => &["tile"],
            Self::Cyclic => &["grain"],
            Self::Grid => &["split"],
            Self::Explicit | Self::Regions => &["tiles"],
            Self::Spread => &["grain", "offset"],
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
        let lists =
            mapping.by_tile().into_iter().map(|own| own.iter().map(Listed::range).collect());
        Self { tiles: Some(lists.collect()), ..Self::of(MappingKind::Explicit) }
    }

    pub fn regions(regions: &Regions) -> Self {
        let listed = |region: &Region| Listed::region(&region.intervals);
        let lists = regions.by_tile().map(|own| own.iter().map(listed).collect());
        Self { tiles: Some(lists.collect()), ..Self::of(MappingKind::Regions) }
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

    /// How many ranges it writes out.
    pub fn listed_ranges(&self) -> usize {
        self.tiles.iter().flatten().flatten().map(|item| item.pairs().len()).sum()
    }

    pub fn describe(&self) -> String {
        let mut text = self.kind.to_string();
        if let Some(split) = &self.split {
            text += &format!(" {}", words::shape(split));
        }
        if let Some(grain) = self.grain {
            text += &format!(", grain {}", count(grain));
        }
        match self.min_per_tile {
            Some(0) => text += ", no minimum",
            Some(least) => text += &format!(", at least {}", count(least)),
            None => {}
        }
        if let Some(offset) = self.offset {
            let how = if self.kind == MappingKind::Spread { "rotated by" } else { "from tile" };
            text += &format!(", {how} {}", count(offset));
        }
        if let Some(tile) = self.tile {
            text += &format!(", tile {}", count(tile));
        }
        if self.descending == Some(true) {
            text += ", descending";
        }
        text
    }

    /// Checks the mapping against its variable, and works out its ranges. Regions are not of
    /// one variable, and are built by [`Self::build_regions`].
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
                count_grid(stored_shape, tiles, split)?;
                Ok(Mapping::grid(stored_shape, tiles, split))
            }
            (MappingKind::Explicit, Self { tiles: Some(lists), .. }) => {
                listed::explicit(lists, elements, tiles)
            }
            (MappingKind::Regions, _) => {
                refuse!(
                    "kind",
                    "regions are only for inputs; an output is one variable, so use explicit"
                )
            }
            (MappingKind::Spread, _) => refuse!(
                "kind",
                "spread follows the layout of a reduction's input, so it is only for the \
                 output_mapping of a reduction"
            ),
            (kind, _) => refuse!(kind.keys()[0], "a {kind} mapping needs this"),
        }
    }

    /// Checks the mapping of a reduction's output. Only the planner can build a spread one.
    pub(super) fn check_output(
        &self,
        shape: &[usize],
        element: ElementType,
        tiles: usize,
    ) -> Result<()> {
        match self.kind {
            MappingKind::Spread => self.check_keys(tiles),
            _ => self.build(shape, element, tiles).map(drop),
        }
    }

    /// The ranges that building it would give, found without doing so.
    pub(super) fn count_ranges(&self, stored_shape: &[usize], tiles: usize) -> Result<RangeCount> {
        self.check_keys(tiles)?;
        Ok(match (self.kind, self) {
            (MappingKind::Cyclic, Self { grain: Some(grain), .. }) if tiles > 1 => {
                RangeCount::by_rule(shape::elements(stored_shape).div_ceil(*grain))
            }
            (_, Self { split: Some(split), .. }) => count_grid(stored_shape, tiles, split)?,
            (_, Self { tiles: Some(lists), .. }) => {
                RangeCount::listed(listed::count_ranges(lists)?)
            }
            // The others have at most one range on a tile, and so never come near a limit.
            _ => RangeCount::default(),
        })
    }

    pub(super) fn build_regions(&self, elements: usize, tiles: usize) -> Result<Regions> {
        self.check_keys(tiles)?;
        let Some(lists) = &self.tiles else { refuse!("tiles", "a regions mapping needs this") };
        listed::regions(lists, elements, tiles)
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

fn count_grid(stored_shape: &[usize], tiles: usize, split: &[usize]) -> Result<RangeCount> {
    if split.len() != stored_shape.len() {
        let counts = words::plural(stored_shape.len(), "count");
        refuse!(
            "split",
            "needs {counts}, one for each dimension of {}",
            words::shape(stored_shape)
        );
    }
    if split.iter().any(|parts| !(1..=limits::ELEMENTS).contains(parts)) {
        refuse!("split", "each count must be from 1 to {}", count(limits::ELEMENTS));
    }
    let ranges = Mapping::grid_ranges(stored_shape, split);
    if Mapping::grid_is_rule(tiles, split) {
        return Ok(RangeCount::by_rule(ranges));
    }
    check_range_count("split", ranges)?;
    Ok(RangeCount::listed(ranges))
}
