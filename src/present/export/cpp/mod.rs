//! The Poplar C++11 that sets up a scenario's mapping and makes its call.

mod calls;
mod changes;
mod elementwise;
mod reduce;
mod tensors;

pub use changes::{ChangedLine, changed_lines};

use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::ElementType;
use crate::core::layout::shape;
use crate::core::scenario::{Carry, ConvReduce, Operation, Tensor, TopK, Workload};
use crate::core::study::Study;
use crate::core::words::join;
use calls::{comment, indented, original_name};
use tensors::declare;

const COMMON_HEADERS: &str = "\
#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include <poplar/Graph.hpp>
#include <poplar/OptionFlags.hpp>
#include <poplar/Program.hpp>
#include <poputil/TileMapping.hpp>";

const CONV_HEADERS: &str = "
// These are private to PopLibs, in lib/poplin, and need its own include paths and C++17.
#include \"ConvOptions.hpp\"
#include \"ConvReduce.hpp\"";

const MAKE_COPY: &str = "prog.add(poplar::program::Copy(input, copy));\ninput = copy;\n";

/// What one operation adds to the file.
struct CallCode {
    headers: String,
    returns: &'static str,
    /// Declares `input`.
    input: String,
    /// Makes the call on it, and returns the result.
    body: String,
}

impl CallCode {
    /// A call that returns one tensor.
    fn of_tensor(headers: &str, input: String, body: String) -> Self {
        Self { headers: headers.into(), returns: "poplar::Tensor", input, body }
    }
}

/// Whether a call's `input` and `body` are in one block.
#[derive(Clone, Copy)]
enum Scope {
    Shared,
    /// Only the tensor, as the scenario sees it, passes from the one to the other.
    Apart,
    /// Likewise, and the tensor is a copy of this one, which was made for this call.
    AfterCopy(TensorIndex),
}

pub fn cpp(study: &Study) -> String {
    let workload = &study.workload;
    let target = study.program.target;
    let tiles = target.tiles;
    let size =
        if target.has_several_ipus() { target.size_in_words() } else { format!("{tiles} tiles") };
    let title = workload.title.as_deref().map(comment).unwrap_or_default();
    let description = workload.describe();
    let what_if = if workload.planner.is_poplibs() {
        ""
    } else {
        "// No option changes PopLibs' thresholds, so this code gets PopLibs' own plan.\n"
    };
    let statements = statements(workload);
    format!(
        "\
{title}// {description}
// Written by tilescope. Exports of reductions and top-ks have been compiled and run against
// PopLibs 3.4 on a stand-in for Poplar, but none has run on an IPU.
// The graph needs {size} and its codelets added.
{what_if}
{statements}"
    )
}

/// The includes and the function. They need no plan.
pub fn statements(workload: &Workload) -> String {
    let only = OperationIndex(0);
    let is_alone = workload.is_single() && workload.operation(only).inputs().len() == 1;
    let CallCode { headers, returns, input, body } = if is_alone {
        call(workload, only, workload.input(only), Scope::Shared)
    } else {
        calls::calls(workload)
    };
    let (graph, set_up) = match virtual_graph(workload) {
        Some(tiles) => ("whole", format!("auto graph = whole.createVirtualGraph({tiles});\n")),
        None => ("graph", String::new()),
    };
    let body = indented(&(set_up + &input + &body));
    format!(
        "\
{COMMON_HEADERS}
{headers}

{returns} build(poplar::Graph &{graph}, poplar::program::Sequence &prog) {{
{body}}}
"
    )
}

/// The arguments of `createVirtualGraph`, unless the calls are made on the whole graph.
///
/// One number counts the tiles of each IPU. A scenario that states its IPUs may be run on a device
/// with more, so it gives a range of tiles instead, where its tiles are one range.
fn virtual_graph(workload: &Workload) -> Option<String> {
    let target = workload.target();
    let has_whole_chips = target.tiles == target.most_tiles();
    if workload.target.ipus.is_some() && (has_whole_chips || !target.has_several_ipus()) {
        return Some(format!("0, {}", target.tiles));
    }
    (!has_whole_chips).then(|| target.tiles_per_ipu().to_string())
}

/// `input` is the operation's tensor, or the copy of it that has already been made.
fn call(workload: &Workload, index: OperationIndex, input: &Tensor, scope: Scope) -> CallCode {
    let tiles = workload.target().tiles;
    match workload.operation(index) {
        Operation::Reduce(it) => reduce::reduce(it, input, workload.call_of(index).accum(), tiles),
        Operation::Conv(it) => conv(it, input, tiles),
        Operation::TopK(it) => top_k(it, input, workload.is_only_ranked(it.keys), tiles, scope),
        Operation::Map(it) => elementwise::map(it, input, workload),
        Operation::Layer(it) => elementwise::layer(it, input, tiles),
    }
}

fn conv(conv: &ConvReduce, partials: &Tensor, tiles: usize) -> CallCode {
    let ConvReduce { multi_stage, fast_reduce, start_tile, .. } = conv;
    let element = poplar_type(conv.output_type(partials.element));
    let ascending = !conv.descending;
    let call = format!(
        "\
poplin::ConvOptions options;
options.enableMultiStageReduce = {multi_stage};
options.enableFastReduce = {fast_reduce};
std::vector<poplar::ComputeSet> sets;
auto output = poplin::multiStageGroupedReduce(graph, input, {element}, sets, options, {start_tile}, {ascending}, {{}});
for (const auto &set : sets)
  prog.add(poplar::program::Execute(set));
return output;"
    );
    CallCode::of_tensor(
        CONV_HEADERS,
        declare("input", partials, tiles),
        copying(partials, tiles) + &call,
    )
}

fn top_k(
    top_k: &TopK,
    keys: &Tensor,
    is_only_ranked: bool,
    tiles: usize,
    scope: Scope,
) -> CallCode {
    let shape = &keys.shape;
    let has_own_layout = |keys: &Tensor| is_only_ranked && !keys.states_layout();
    let arguments = format!(
        "{}, {}, popops::SortOrder::{}, {}",
        top_k.k(shape),
        top_k.largest,
        top_k.order.name().to_ascii_uppercase(),
        top_k.stable
    );
    let ranked_last = shape::moving_last(top_k.ranked_dim(shape), keys.shape.len());
    let shuffle = |name: &str, order: &[usize]| {
        let statement = format!("{name} = {name}.dimShuffle({});\n", list(order));
        if top_k.is_shuffled(shape) { statement } else { String::new() }
    };
    // Either way, the tensor is left with its ranked dimension last.
    let declare_keys = |name: &str, keys: &Tensor| {
        if !has_own_layout(keys) {
            return declare(name, keys, tiles) + &shuffle(name, &ranked_last);
        }
        let sizes: Vec<_> = ranked_last.iter().map(|&dim| keys.shape[dim]).collect();
        let arguments = format!("{}, {}, params", poplar_type(keys.element), list(&sizes));
        format!("auto {name} = popops::createTopKInput(graph, {arguments}, \"{name}\");\n")
    };
    let params = format!("const popops::TopKParams params({arguments});\n");
    let ranked = params.clone() + &declare_keys("input", keys);
    let prepare = params + &shuffle("input", &ranked_last);
    let (input, mut body) = match scope {
        Scope::Shared => (ranked, String::new()),
        Scope::Apart | Scope::AfterCopy(_) if has_own_layout(keys) => {
            (ranked + &shuffle("input", &shape::inverse(&ranked_last)), prepare)
        }
        Scope::Apart | Scope::AfterCopy(_) => (declare("input", keys, tiles), prepare),
    };
    let call = match top_k.carried_type() {
        Some(element) if top_k.carry == Carry::Values => {
            let element = poplar_type(element);
            // What keys carry is not copied, so it lies like the original.
            let model = match scope {
                Scope::AfterCopy(tensor) if top_k.is_shuffled(shape) => {
                    format!("{}.dimShuffle({})", original_name(tensor), list(&ranked_last))
                }
                Scope::AfterCopy(tensor) => original_name(tensor),
                Scope::Shared | Scope::Apart => "input".into(),
            };
            body += &format!("auto values = graph.clone({element}, {model}, \"values\");\n");
            "popops::topKKeyValue(graph, prog, input, values, params)"
        }
        Some(_) => "popops::topKWithPermutation(graph, prog, input, params)",
        None => "popops::topK(graph, prog, input, params)",
    };
    if let Some(copy) = keys.copy() {
        body += &(declare_keys("copy", &copy) + MAKE_COPY);
    }
    body += &return_top_k(top_k, shape, call, &shape::inverse(&ranked_last));
    let returns = match top_k.carry {
        Carry::Nothing => "poplar::Tensor",
        Carry::Values | Carry::Indices => "std::pair<poplar::Tensor, poplar::Tensor>",
    };
    CallCode { headers: "#include <popops/TopK.hpp>".into(), returns, input, body }
}

/// Returns the results of a call, with the ranked dimension back where the caller has it.
fn return_top_k(top_k: &TopK, shape: &[usize], call: &str, shuffle_back: &[usize]) -> String {
    if !top_k.is_shuffled(shape) {
        return format!("return {call};");
    }
    let back = format!("dimShuffle({})", list(shuffle_back));
    let results = match top_k.carry {
        Carry::Nothing => format!("ranked.{back}"),
        Carry::Values | Carry::Indices => format!("{{ranked.first.{back}, ranked.second.{back}}}"),
    };
    let dim = top_k.ranked_dim(shape);
    format!(
        "\
// PopLibs ranks the last dimension, so `input` has dimension {dim} there. It goes back in the results.
auto ranked = {call};
return {results};"
    )
}

/// Leaves `input` naming a copy of it, if there is to be one.
fn copying(tensor: &Tensor, tiles: usize) -> String {
    tensor.copy().map(|copy| declare("copy", &copy, tiles) + MAKE_COPY).unwrap_or_default()
}

fn poplar_type(element: ElementType) -> &'static str {
    match element {
        ElementType::Half => "poplar::HALF",
        ElementType::Float => "poplar::FLOAT",
        ElementType::Int => "poplar::INT",
        ElementType::Unsigned => "poplar::UNSIGNED_INT",
        ElementType::Bool => "poplar::BOOL",
    }
}

/// A tensor seen through a `dimShuffle`, unless that would change nothing.
fn shuffled(tensor: &str, order: Option<&[usize]>) -> String {
    match order {
        Some(order) if !order.is_sorted() => format!("{tensor}.dimShuffle({})", list(order)),
        _ => tensor.to_owned(),
    }
}

fn float(number: f64) -> String {
    format!("{:?}f", number as f32)
}

fn list(sizes: &[usize]) -> String {
    format!("{{{}}}", join(sizes, ", "))
}
