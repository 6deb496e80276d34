//! The Poplar C++ that sets up a scenario's mapping and makes its call.

use crate::ipu::ElementType;
use crate::scenario::{Carry, ConvReduce, MappingKind, MappingSpec, Operation, Reduce, TopK};
use crate::study::Study;
use crate::words::{join, printable};

fn poplar_type(element: ElementType) -> &'static str {
    ["poplar::HALF", "poplar::FLOAT", "poplar::INT", "poplar::UNSIGNED_INT", "poplar::BOOL"]
        [element as usize]
}

fn list(sizes: &[usize]) -> String {
    format!("{{{}}}", join(sizes, ", "))
}

pub fn cpp(study: &Study) -> String {
    let (scenario, tiles) = (&study.scenario, study.program.target.tiles);
    let tensor = scenario.tensor();
    let mut body = match scenario.operation() {
        Operation::TopK(top_k) if top_k.has_own_layout() => {
            format!(
                "auto input = popops::createTopKInput(graph, {}, {}, params, \"input\");\n",
                poplar_type(tensor.element),
                list(&tensor.shape)
            )
        }
        _ => {
            let name = if tensor.view.is_some() { "stored" } else { "input" };
            variable(name, tensor.element, tensor.stored_shape(), tensor.mapping.as_ref(), tiles)
        }
    };
    if let Some(view) = &tensor.view {
        body += &format!(
            "auto input = stored.dimShuffle({}).reshape({});\n",
            list(&view.shuffle),
            list(&tensor.shape)
        );
    }
    let (header, body) = match scenario.operation() {
        Operation::Reduce(operation) => ("<popops/Reduce.hpp>", body + &reduce(operation, tiles)),
        Operation::Conv(operation) => {
            ("\"ConvReduce.hpp\" // private to PopLibs: lib/poplin", body + &conv(operation))
        }
        Operation::TopK(operation) => {
            ("<popops/TopK.hpp>", top_k_params(operation) + &body + &top_k(operation))
        }
    };
    // The closing quote keeps a title's last backslash from continuing the comment.
    let title = scenario
        .title
        .as_ref()
        .map(|title| format!("// \"{}\"\n", printable(title)))
        .unwrap_or_default();
    let body: String = body.lines().map(|line| format!("  {line}\n")).collect();
    format!(
        "{title}// {}\n// Written by tilescope, and not compiled against the SDK. The graph needs {tiles} tiles and its codelets added.\n\n\
         #include <poplar/Graph.hpp>\n#include <poputil/TileMapping.hpp>\n#include {header}\n\n\
         auto build(poplar::Graph &graph, poplar::program::Sequence &prog) {{\n{body}}}\n",
        scenario.describe()
    )
}

fn variable(
    name: &str,
    element: ElementType,
    shape: &[usize],
    spec: Option<&MappingSpec>,
    tiles: usize,
) -> String {
    let linear = MappingSpec::of(MappingKind::Linear);
    let spec = spec.unwrap_or(&linear);
    let mapping = match spec.kind {
        MappingKind::Linear => {
            let linear = spec.linear(element);
            let (least, grain) = (linear.min_per_tile, linear.grain);
            match (linear.offset, linear.descending) {
                (0, false) => {
                    format!("poputil::mapTensorLinearly(graph, {name}, {least}, {grain});")
                }
                (offset, descending) => {
                    format!(
                        "poputil::mapTensorLinearlyWithOffset(graph, {name}, {least}, {grain}, {offset}, {});",
                        !descending
                    )
                }
            }
        }
        MappingKind::Single => format!("graph.setTileMapping({name}, {});", spec.tile.unwrap_or(0)),
        MappingKind::Cyclic => {
            let grain = spec.grain.unwrap_or(1);
            format!(
                "for (std::size_t at = 0, size = {name}.numElements(); at < size; at += {grain})\n  \
                 graph.setTileMapping({name}.flatten().slice(at, std::min<std::size_t>(at + {grain}, size)), at / {grain} % {tiles});"
            )
        }
        MappingKind::Grid => {
            let split = spec.split.as_deref().unwrap_or_default();
            let blocks =
                split.iter().fold(1_u64, |blocks, &parts| blocks.saturating_mul(parts as u64));
            format!(
                "for (std::size_t block = 0; block < {blocks}; ++block) {{\n  const std::vector<std::size_t> split = {};\n  auto part = {name};\n  \
                 for (std::size_t dim = split.size(), rest = block; dim-- > 0; rest /= split[dim]) {{\n    \
                 const auto i = rest % split[dim], size = {name}.dim(dim);\n    \
                 part = part.slice(i * size / split[dim], (i + 1) * size / split[dim], dim);\n  }}\n  \
                 graph.setTileMapping(part, block % {tiles});\n}}",
                list(split)
            )
        }
        MappingKind::Explicit => {
            let tile = |own: &Vec<[usize; 2]>| {
                format!("  {{{}}},\n", join(own.iter().map(|range| list(range)), ", "))
            };
            let lists: String = spec.tiles.iter().flatten().map(tile).collect();
            format!(
                "graph.setTileMapping({name}, poplar::Graph::TileToTensorMapping{{\n{lists}}});"
            )
        }
    };
    format!(
        "auto {name} = graph.addVariable({}, {}, \"{name}\");\n{mapping}\n",
        poplar_type(element),
        list(shape)
    )
}

fn reduce(reduce: &Reduce, tiles: usize) -> String {
    let op = format!("popops::Operation::{}", reduce.op.name().to_ascii_uppercase());
    let mut code = match reduce.scale {
        Some(scale) => format!(
            "auto scale = graph.addConstant(poplar::FLOAT, {{}}, {:?}f);\ngraph.setTileMapping(scale, 0);\n\
             const popops::ReduceParams params({op}, {}, scale);\n",
            scale as f32, reduce.update
        ),
        None => format!("const popops::ReduceParams params({op}, {});\n", reduce.update),
    };
    code += "poplar::OptionFlags options;\n";
    for (option, element) in
        [("inVertex", reduce.in_vertex_type), ("interTile", reduce.inter_tile_type)]
    {
        code.extend(
            element.map(|element| format!("options.set(\"accumType.{option}\", \"{element}\");\n")),
        );
    }
    let (dims, element) = (list(&reduce.dims), reduce.output_type());
    code + &match &reduce.output_mapping {
        Some(spec) => {
            variable("output", element, &reduce.output_shape(), Some(spec), tiles)
                + &format!(
                    "popops::reduceWithOutput(graph, input, output, {dims}, params, prog, \"reduce\", options);\nreturn output;"
                )
        }
        None => format!(
            "return popops::reduce(graph, input, {}, {dims}, params, prog, \"reduce\", options);",
            poplar_type(element)
        ),
    }
}

fn conv(conv: &ConvReduce) -> String {
    format!(
        "poplin::ConvOptions options;\noptions.enableMultiStageReduce = {};\noptions.enableFastReduce = {};\n\
         std::vector<poplar::ComputeSet> sets;\n\
         auto output = poplin::multiStageGroupedReduce(graph, input, {}, sets, options, {}, {}, {{}});\n\
         for (const auto &set : sets)\n  prog.add(poplar::program::Execute(set));\nreturn output;",
        conv.multi_stage(),
        conv.fast_reduce,
        poplar_type(conv.output_type()),
        conv.start_tile,
        !conv.descending
    )
}

fn top_k_params(top_k: &TopK) -> String {
    let order = top_k.order.name().to_ascii_uppercase();
    format!(
        "const popops::TopKParams params({}, {}, popops::SortOrder::{order}, {});\n",
        top_k.k(),
        top_k.largest(),
        top_k.stable
    )
}

fn top_k(top_k: &TopK) -> String {
    match (top_k.carry, top_k.carried_type()) {
        (Carry::Values, Some(element)) => format!(
            "auto values = graph.clone({}, input, \"values\");\nreturn popops::topKKeyValue(graph, prog, input, values, params);",
            poplar_type(element)
        ),
        (Carry::Indices, _) => {
            "return popops::topKWithPermutation(graph, prog, input, params);".into()
        }
        _ => "return popops::topK(graph, prog, input, params);".into(),
    }
}
