//! A scenario's settings as they take effect, with every default filled in, for comparing two.

use crate::core::index::{CallIndex, OperationIndex, StepNumber};
use crate::core::ipu::{ElementType, Tile};
use crate::core::layout::Mapping;
use crate::core::program::Port;
use crate::core::scenario::{
    AccumTypes, ConvReduce, CopyTo, Listed, MappingKind, MappingSpec, Operation, Reduce, Tensor,
    TopK, ViewSpec,
};
use crate::core::study::Study;
use crate::core::thresholds::Threshold;
use crate::core::words::{self, count, plural};
use itertools::Itertools;
use std::borrow::Cow;
use std::fmt::Display;

pub struct Setting<'a> {
    pub name: &'static str,
    value: Value<'a>,
}

enum Value<'a> {
    Text(String),
    /// An explicit mapping, which is too long to spell out.
    Ranges(Cow<'a, Mapping>),
    /// Each tile's regions, likewise.
    Regions(&'a [Vec<Listed>]),
}

/// Those that all of a workload's operations have in common.
pub fn common_settings(study: &Study) -> Vec<Setting<'_>> {
    let program = &study.program;
    let mut list = List(Vec::new());
    list.add("chip", program.target.chip.title());
    if program.target.has_several_ipus() {
        list.add("IPUs", program.target.ipus);
        list.add("tiles per IPU", count(program.target.tiles_per_ipu()));
    }
    list.add("tiles", count(program.target.tiles));
    list.add("clock", program.target.clock);
    list.add("kernels", program.target.kernels);
    list.add("reserved per tile", program.target.reserved);
    for &threshold in Threshold::ALL {
        list.add(threshold.name(), count(program.planner.get(threshold)));
    }
    let workload = &study.workload;
    let calls = (0..workload.calls.len()).map(|call| workload.call_label(CallIndex(call)));
    let runs = calls.dedup_with_count().map(|(calls, label)| match calls {
        1 => label,
        _ => format!("{} × {label}", count(calls)),
    });
    if !workload.is_single() {
        list.add("calls", words::join(runs, ", "));
    }
    list.0
}

/// One operation's own.
pub fn settings(study: &Study, operation: OperationIndex) -> Vec<Setting<'_>> {
    let workload = &study.workload;
    let member = study.member(operation);
    // The last call of a layer reads what its earlier calls made, and not the layer's input.
    let (group, first_reader) = match workload.operation(operation) {
        Operation::Layer(_) => {
            let first = study.kept_group(study.group_at(operation, StepNumber::START, None));
            (first, &first.routine.members[0])
        }
        _ => (study.part(operation), member),
    };
    let mut list = List(Vec::new());
    let input = workload.operation(operation).input();
    let tensor = &workload[input];
    list.add_tensor(tensor);
    if workload.has_top_k_layout(input) {
        list.add("mapping", "createTopKInput's");
    } else {
        list.add_input_mapping(tensor, &first_reader.input.alone);
    }
    match workload.operation(operation) {
        Operation::Reduce(reduce) => {
            let accum = workload.call_of(operation).accum();
            list.add_reduce(reduce, tensor, accum, &member.output.alone);
        }
        Operation::Conv(conv) => list.add_conv(conv, tensor),
        Operation::TopK(top_k) => list.add_top_k(top_k, &tensor.shape),
        Operation::Map(map) => {
            list.add("operation", workload.operation_label(operation));
            list.add_switch("in place", map.in_place);
            list.add_or("output type", map.output_type, "the input's");
            list.add_or("eps", map.eps, "the default");
            list.add_switch("stable", map.stable);
        }
        Operation::Layer(layer) => {
            list.add("operation", layer.kind);
            list.add("dims", words::shape(&layer.reduced_dims(&tensor.shape)));
            list.add_switch("in place", layer.in_place);
            list.add_or("eps", layer.eps, "the default");
            list.add_switch("stable", layer.stable);
        }
    }
    list.add_copy(tensor, group.routine.operand());
    list.0
}

struct List<'a>(Vec<Setting<'a>>);

impl<'a> List<'a> {
    fn add(&mut self, name: &'static str, value: impl Display) {
        self.0.push(Setting { name, value: Value::Text(value.to_string()) });
    }

    fn add_or(&mut self, name: &'static str, value: Option<impl Display>, unset: &str) {
        match value {
            Some(value) => self.add(name, value),
            None => self.add(name, unset),
        }
    }

    fn add_switch(&mut self, name: &'static str, is_on: bool) {
        self.add(name, if is_on { "yes" } else { "no" });
    }

    fn add_tensor(&mut self, tensor: &Tensor) {
        self.add("shape", words::shape(&tensor.shape));
        self.add("type", tensor.element);
        let storage = tensor.view.as_ref().map(|view| {
            let mut text = view.describe();
            if tensor.is_padded() {
                text += &format!(", padded to {}", words::shape(tensor.padded_shape()));
            }
            text
        });
        let unset = if tensor.lists_regions() { "in regions" } else { "row-major" };
        self.add_or("storage", storage, unset);
        self.add_switch("input freed", tensor.freed);
        self.add("seed", tensor.seed);
        self.add_or("sample", tensor.sample, "none");
    }

    fn add_copy(&mut self, tensor: &Tensor, port: &'a Port) {
        let Some(CopyTo { view, mapping }) = &tensor.copy_to else {
            self.add("copy's storage", "no copy");
            return self.add("copy's mapping", "no copy");
        };
        self.add_or("copy's storage", view.as_ref().map(ViewSpec::describe), "row-major");
        match mapping {
            Some(spec) => self.add_mapping("copy's mapping", spec, tensor.element, port),
            None => self.add("copy's mapping", "the default"),
        }
    }

    fn add_input_mapping(&mut self, tensor: &'a Tensor, port: &'a Port) {
        if let Some(MappingSpec { kind: MappingKind::Regions, tiles: Some(lists), .. }) =
            &tensor.mapping
        {
            return self.0.push(Setting { name: "mapping", value: Value::Regions(lists) });
        }
        let linear = MappingSpec::of(MappingKind::Linear);
        let spec = tensor.mapping.as_ref().unwrap_or(&linear);
        self.add_mapping("mapping", spec, tensor.element, port);
    }

    fn add_mapping(
        &mut self,
        name: &'static str,
        spec: &MappingSpec,
        element: ElementType,
        port: &'a Port,
    ) {
        let value = match spec.kind {
            MappingKind::Explicit => Value::Ranges(port.mapping.unmasked()),
            MappingKind::Linear => {
                let linear = spec.linear(element);
                let filled_in = MappingSpec {
                    grain: Some(linear.grain),
                    min_per_tile: Some(linear.min_per_tile),
                    offset: (linear.offset > 0).then_some(linear.offset),
                    ..spec.clone()
                };
                Value::Text(filled_in.describe())
            }
            _ => Value::Text(spec.describe()),
        };
        self.0.push(Setting { name, value });
    }

    fn add_reduce(&mut self, reduce: &Reduce, input: &Tensor, accum: AccumTypes, output: &'a Port) {
        const PLANNERS: &str = "the planner's";
        self.add("operation", "reduce");
        self.add("dims", words::shape(&reduce.reduced_dims(&input.shape)));
        if let Some(segments) = reduce.segments {
            self.add("segments", segments);
        }
        self.add("op", reduce.op);
        self.add("output type", reduce.output_type(input.element));
        match &reduce.output_mapping {
            Some(spec) => {
                self.add_mapping("output mapping", spec, reduce.output_type(input.element), output)
            }
            None => self.add("output mapping", PLANNERS),
        }
        self.add_or("scale", reduce.scale, "none");
        self.add_switch("update", reduce.update);
        self.add_or("in-vertex type", accum.in_vertex, PLANNERS);
        self.add_or("inter-tile type", accum.inter_tile, PLANNERS);
    }

    fn add_conv(&mut self, conv: &ConvReduce, input: &Tensor) {
        self.add("operation", "convolution partials");
        self.add("output type", conv.output_type(input.element));
        self.add_switch("multi-stage", conv.multi_stage);
        self.add_switch("fast reduce", conv.fast_reduce);
        self.add("start tile", conv.start_tile);
        self.add_switch("descending tiles", conv.descending);
    }

    fn add_top_k(&mut self, top_k: &TopK, shape: &[usize]) {
        self.add("operation", "top-k");
        self.add("dim", top_k.ranked_dim(shape));
        self.add("k", count(top_k.k(shape)));
        self.add("keep", if top_k.largest { "largest" } else { "smallest" });
        self.add("order", top_k.order);
        self.add("carry", top_k.carry);
        self.add_or("carried type", top_k.carried_type(), "none");
        self.add_switch("stable", top_k.stable);
    }
}

impl Setting<'_> {
    pub fn text(&self) -> String {
        match &self.value {
            Value::Text(text) => text.clone(),
            Value::Ranges(mapping) => format!(
                "explicit, {} on {}",
                plural(mapping.runs().count(), "range"),
                plural(mapping.tiles_used(), "tile")
            ),
            Value::Regions(lists) => format!(
                "{} on {}",
                plural(lists.iter().map(Vec::len).sum::<usize>(), "region"),
                plural(lists.iter().filter(|own| !own.is_empty()).count(), "tile")
            ),
        }
    }

    /// How each of the two reads, if they differ.
    pub fn against(&self, other: &Self) -> Option<[String; 2]> {
        match (&self.value, &other.value) {
            (Value::Text(ours), Value::Text(theirs)) if ours == theirs => None,
            (Value::Ranges(ours), Value::Ranges(theirs)) if ours.end() == theirs.end() => {
                let Difference { element, ours, theirs } = first_difference(ours, theirs)?;
                let with = |it: &Self, tile| format!("{}; element {element} on {tile}", it.text());
                Some([with(self, ours), with(other, theirs)])
            }
            (Value::Regions(ours), Value::Regions(theirs)) if self.text() == other.text() => {
                let tile = ours.iter().zip(*theirs).position(|(ours, theirs)| ours != theirs)?;
                Some([self.text(), format!("{}, first differing on tile {tile}", other.text())])
            }
            _ => Some([self.text(), other.text()]),
        }
    }
}

/// A stored element that two mappings put on different tiles.
struct Difference {
    element: usize,
    ours: Tile,
    theirs: Tile,
}

fn first_difference(ours: &Mapping, theirs: &Mapping) -> Option<Difference> {
    let mut element = 0;
    while element < ours.end() {
        let our_run = ours.locate(element);
        let their_run = theirs.locate(element);
        if our_run.tile != their_run.tile {
            return Some(Difference { element, ours: our_run.tile, theirs: their_run.tile });
        }
        element += our_run.len.min(their_run.len);
    }
    None
}
