//! The labels of a tensor that is drawn as a table.

use crate::core::ipu::{ElementType, Tile};
use crate::core::layout::shape;
use crate::core::scenario::Side;
use crate::core::words::{self, count, join, plural};
use crate::present::explain::BriefNumber;
use itertools::Itertools;
use std::ops::Range;

pub const TOO_FINE: &str = "Tiles take turns too finely to draw.";

/// What an operation does with one dimension of its input.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DimRole {
    Reduced,
    Kept,
    Ranked,
    Batch,
}

impl DimRole {
    fn word(self) -> &'static str {
        match self {
            Self::Reduced => "reduced",
            Self::Kept => "kept",
            Self::Ranked => "ranked",
            Self::Batch => "batch",
        }
    }
}

/// `label` is the tensor's own name, where there are several.
pub fn name(side: Side, label: Option<String>) -> String {
    let name = if side == Side::Input { "Input" } else { "Output" };
    label.map_or(name.into(), |label| format!("{name} {label}"))
}

/// What follows the input's name.
pub fn input_remark(sizes: &[usize], element: ElementType, has_own_colours: bool) -> String {
    let how = if has_own_colours {
        "coloured by tile"
    } else {
        "shaded by the tile that holds each value"
    };
    format!("{}, {how}", size(sizes, element))
}

/// What follows the output's name.
pub fn output_remark(sizes: &[usize], element: ElementType, is_pending: bool) -> String {
    format!("{}{}", size(sizes, element), if is_pending { ", to come" } else { "" })
}

fn size(sizes: &[usize], element: ElementType) -> String {
    match sizes {
        [] | [1] => format!("1 {element}"),
        _ => format!("{} {element}", join(sizes.iter().map(count), " × ")),
    }
}

/// How to read a table in which one axis is wholly reduced and the other wholly kept.
pub fn simple_axes(down: &[DimRole], across: &[DimRole]) -> Option<String> {
    let line = match [down, across].map(|fates| fates.iter().all_equal_value().ok()) {
        [Some(DimRole::Reduced), Some(DimRole::Kept)] => "column",
        [Some(DimRole::Kept), Some(DimRole::Reduced)] => "row",
        _ => return None,
    };
    Some(format!("Each {line} becomes one output."))
}

/// What becomes of the dimensions that run along one axis: `rows: dim 0 (reduced), dim 1 (kept)`.
pub fn axis(name: &str, dims: Range<usize>, fates: &[DimRole]) -> String {
    let phrase = |fate: DimRole| {
        let own = dims.clone().filter(|&dim| fates[dim] == fate).collect_vec();
        let noun = if own.len() == 1 { "dim" } else { "dims" };
        format!("{noun} {} ({})", join(own, ", "), fate.word())
    };
    format!("{name}: {}", fates[dims.clone()].iter().copied().unique().map(phrase).join(", "))
}

pub fn on(tile: Tile) -> String {
    format!("on {tile}")
}

/// The key to the elements of one tile.
pub fn share(tile: Tile, values: usize) -> String {
    format!("the {} on {tile}", plural(values, "value"))
}

pub fn tip(
    sizes: &[usize],
    element: usize,
    tile: Tile,
    value: Option<f64>,
    carried: Option<f64>,
) -> String {
    let value = value.map(|value| format!(" = {}", words::value(value, 7))).unwrap_or_default();
    let carried =
        carried.map(|it| format!(", carrying {}", words::value(it, 7))).unwrap_or_default();
    format!("{}{value}{carried}, on {tile}", shape::position(sizes, element))
}

/// What a key carries, at the foot of its cell.
pub fn carried(number: &BriefNumber) -> String {
    format!("[{number}]")
}
