//! Declares tensors and maps them to tiles.

use super::{list, poplar_type};
use crate::core::ipu::ElementType;
use crate::core::layout::Linear;
use crate::core::scenario::{Listed, MappingKind, MappingSpec, Tensor};
use crate::core::words::join;

/// Declares a tensor: the stored variable itself, a view of it, or for `input`, regions joined.
pub fn declare(name: &str, tensor: &Tensor, tiles: usize) -> String {
    let linear = MappingSpec::of(MappingKind::Linear);
    let spec = tensor.mapping.as_ref().unwrap_or(&linear);
    if tensor.lists_regions() && tensor.elements() > 0 {
        return joined_regions(tensor, spec.tiles.as_deref().unwrap_or_default());
    }
    let Some(view) = &tensor.view else {
        return variable(name, tensor.element, &tensor.shape, spec, tiles);
    };
    let stored_name = if name == "input" { "stored".into() } else { format!("stored_{name}") };
    let stored = variable(&stored_name, tensor.element, &view.stored_shape, spec, tiles);
    let shuffle = list(&view.shuffle);
    let mut seen =
        format!("{stored_name}.dimShuffle({shuffle}).reshape({})", list(tensor.padded_shape()));
    for (dim, (size, padded)) in tensor.shape.iter().zip(tensor.padded_shape()).enumerate() {
        if size < padded {
            seen += &format!(".slice(0, {size}, {dim})");
        }
    }
    format!("{stored}auto {name} = {seen};\n")
}

/// A variable for each region, whose slices are joined in the order of the tensor.
fn joined_regions(tensor: &Tensor, regions_by_tile: &[Vec<Listed>]) -> String {
    let lines = lines_by_tile(regions_by_tile);
    let element = poplar_type(tensor.element);
    let shape = list(&tensor.shape);
    format!(
        "\
const std::vector<std::vector<std::vector<poplar::Interval>>> regions = {{
{lines}}};
std::map<std::size_t, poplar::Tensor> slices;
for (unsigned tile = 0; tile < regions.size(); ++tile) {{
  for (const auto &region : regions[tile]) {{
    std::size_t size = 0, offset = 0;
    for (const auto &interval : region)
      size += interval.size();
    if (size == 0)
      continue;
    auto variable = graph.addVariable({element}, {{size}}, \"input\");
    graph.setTileMapping(variable, tile);
    for (const auto &interval : region) {{
      if (interval.size() > 0)
        slices[interval.begin()] = variable.slice(offset, offset + interval.size());
      offset += interval.size();
    }}
  }}
}}
std::vector<poplar::Tensor> ordered;
for (const auto &slice : slices)
  ordered.push_back(slice.second);
auto input = poplar::concat(ordered).reshape({shape});
"
    )
}

pub fn variable(
    name: &str,
    element: ElementType,
    shape: &[usize],
    spec: &MappingSpec,
    tiles: usize,
) -> String {
    let mapping = match spec.kind {
        MappingKind::Linear => linear(name, spec.linear(element)),
        MappingKind::Single => format!("graph.setTileMapping({name}, {});", spec.tile.unwrap_or(0)),
        MappingKind::Cyclic => cyclic(name, spec.grain.unwrap_or(1), tiles),
        MappingKind::Grid => grid(name, spec.split.as_deref().unwrap_or_default(), tiles),
        MappingKind::Explicit => {
            // Any entries past the target's tiles are empty.
            let listed = spec.tiles.as_deref().unwrap_or_default();
            explicit(name, &listed[..listed.len().min(tiles)])
        }
        // Only a tensor with no elements comes here, and it has nothing to map.
        MappingKind::Regions => String::new(),
        MappingKind::Spread => unreachable!("a spread output is declared from its input"),
    };
    let element = poplar_type(element);
    format!("auto {name} = graph.addVariable({element}, {}, \"{name}\");\n{mapping}\n", list(shape))
}

fn linear(name: &str, Linear { grain, min_per_tile, offset, descending, .. }: Linear) -> String {
    let arguments = format!("graph, {name}, {min_per_tile}, {grain}");
    if offset == 0 && !descending {
        format!("poputil::mapTensorLinearly({arguments});")
    } else {
        format!("poputil::mapTensorLinearlyWithOffset({arguments}, {offset}, {});", !descending)
    }
}

fn cyclic(name: &str, grain: usize, tiles: usize) -> String {
    format!(
        "\
for (std::size_t at = 0, size = {name}.numElements(); at < size; at += {grain})
  graph.setTileMapping({name}.flatten().slice(at, std::min<std::size_t>(at + {grain}, size)), at / {grain} % {tiles});"
    )
}

fn grid(name: &str, split: &[usize], tiles: usize) -> String {
    let blocks = split.iter().fold(1_u64, |blocks, &parts| blocks.saturating_mul(parts as u64));
    let split = list(split);
    format!(
        "\
for (std::size_t block = 0; block < {blocks}; ++block) {{
  const std::vector<std::size_t> split = {split};
  auto part = {name};
  for (std::size_t dim = split.size(), rest = block; dim-- > 0; rest /= split[dim]) {{
    const auto i = rest % split[dim], size = {name}.dim(dim);
    part = part.slice(i * size / split[dim], (i + 1) * size / split[dim], dim);
  }}
  graph.setTileMapping(part, block % {tiles});
}}"
    )
}

/// Each tile's ranges or regions in braces, a tile to a line.
fn lines_by_tile(lists: &[Vec<Listed>]) -> String {
    let item = |item: &Listed| match item {
        Listed::Range(range) => list(range),
        Listed::Region(intervals) => {
            format!("{{{}}}", join(intervals.iter().map(|interval| list(interval)), ", "))
        }
    };
    lists.iter().map(|own| format!("  {{{}}},\n", join(own.iter().map(item), ", "))).collect()
}

fn explicit(name: &str, ranges_by_tile: &[Vec<Listed>]) -> String {
    let lines = lines_by_tile(ranges_by_tile);
    format!("graph.setTileMapping({name}, poplar::Graph::TileToTensorMapping{{\n{lines}}});")
}
