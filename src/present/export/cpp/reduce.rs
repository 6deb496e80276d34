//! The C++ of a reduction, alone or as one of a `reduceMany`.

use super::tensors::{declare, variable};
use super::{CallCode, copying, float, list, poplar_type, shuffled};
use crate::core::ipu::ElementType;
use crate::core::layout::shape;
use crate::core::scenario::{AccumTypes, MappingKind, MappingSpec, Reduce, Tensor};
use itertools::Itertools;

/// A reduction as PopLibs is handed it, which is through its `dim_order` or cut into segments.
pub struct Handed<'a> {
    reduce: &'a Reduce,
    input: &'a Tensor,
    /// The name of the input in C++.
    name: &'a str,
    /// The input's shape once any segments are a dimension of their own.
    shape: Vec<usize>,
    /// The dimensions of that shape that are reduced.
    reduced: Vec<usize>,
}

impl<'a> Handed<'a> {
    pub fn new(reduce: &'a Reduce, input: &'a Tensor, name: &'a str) -> Self {
        let (shape, reduced) = reduce.handed(&input.shape);
        Self { reduce, input, name, shape, reduced }
    }

    /// The input in C++, in the shape that `reduced` refers to.
    fn reshaped(&self) -> String {
        match self.reduce.segments {
            Some(_) => format!("{}.reshape({})", self.name, list(&self.shape)),
            None => self.name.to_owned(),
        }
    }

    pub fn input(&self) -> String {
        shuffled(&self.reshaped(), self.reduce.dim_order.as_deref())
    }

    pub fn dims(&self) -> String {
        let Some(order) = &self.reduce.dim_order else { return list(&self.reduced) };
        list(&order.iter().positions(|dim| self.reduced.contains(dim)).collect_vec())
    }

    /// The variable that [`Self::declare_output`] declares.
    pub fn output(&self) -> String {
        shuffled("output", self.output_order().as_deref())
    }

    /// Takes an output as PopLibs has it, and gives it as later calls see it.
    pub fn as_result(&self, output: &str) -> String {
        let back = self.output_order().map(|order| shape::inverse(&order));
        self.with_kept_dims(&shuffled(output, back.as_deref()))
    }

    fn with_kept_dims(&self, output: &str) -> String {
        if !self.reduce.keepdims {
            return output.to_owned();
        }
        format!("{output}.reshape({})", list(&self.reduce.result_shape(&self.input.shape)))
    }

    /// The `dimShuffle` that `dim_order` comes to among the dimensions that are not reduced.
    fn output_order(&self) -> Option<Vec<usize>> {
        let kept = self.kept_dims();
        let order = self.reduce.dim_order.as_ref()?;
        Some(order.iter().filter_map(|dim| kept.binary_search(dim).ok()).collect())
    }

    fn kept_dims(&self) -> Vec<usize> {
        (0..self.shape.len()).filter(|dim| !self.reduced.contains(dim)).collect()
    }

    /// Declares `params`.
    pub fn params(&self) -> String {
        let Self { reduce, input, .. } = self;
        let mut body = String::new();
        let op = reduce.op.planned().name().to_ascii_uppercase();
        let mut params = format!("popops::Operation::{op}, {}", reduce.update);
        if reduce.op.is_average() {
            body += &format!("// A mean is a sum, scaled by 1/{}.\n", reduce.count(&input.shape));
        }
        if let Some(scale) = reduce.planned_scale(&input.shape) {
            body += &format!(
                "auto scale = graph.addConstant(poplar::FLOAT, {{}}, {});\n",
                float(scale)
            );
            body += "graph.setTileMapping(scale, 0);\n";
            params += ", scale";
        }
        body + &format!("const popops::ReduceParams params({params});\n")
    }

    /// Declares `output`, in the caller's order of dimensions.
    pub fn declare_output(&self, spec: &MappingSpec, tiles: usize) -> String {
        let element = self.reduce.output_type(self.input.element);
        let shape = self.reduce.output_shape(&self.input.shape);
        if spec.kind == MappingKind::Spread {
            return self.spread_output(spec, element, &shape);
        }
        variable("output", element, &shape, spec, tiles)
    }

    /// PopLibs spreads along one dimension, with the vector width of a type as its grain.
    fn spread_output(&self, spec: &MappingSpec, element: ElementType, shape: &[usize]) -> String {
        let grain = spec.linear(element).grain;
        let has_grain = |it: &ElementType| it.vector_width() == grain;
        let model = [element].into_iter().chain(ElementType::ALL.iter().copied()).find(has_grain);
        let mut body = match model {
            Some(_) => String::new(),
            None => format!(
                "// PopLibs cannot spread with a grain of {grain}, so this uses a vector.\n"
            ),
        };
        let kept = self.kept_dims();
        let reduced = (0..self.shape.len()).filter(|dim| !kept.contains(dim));
        let kept_last = reduced.chain(kept.iter().copied()).collect_vec();
        let matrix = shuffled(&self.reshaped(), Some(&kept_last));
        let sizes = list(&[self.reduce.count(&self.input.shape), shape::elements(shape)]);
        let model = poplar_type(model.unwrap_or(element));
        body += &format!(
            "auto spread = poputil::createBroadcastOperand(graph, {matrix}.reshape({sizes}), {model}, 1);\n"
        );
        if let Some(offset @ 1..) = spec.offset {
            body += &format!(
                "\
auto mapping = graph.getTileMapping(spread);
std::rotate(mapping.begin(), mapping.end() - {offset}, mapping.end());
graph.setTileMapping(spread, mapping);
"
            );
        }
        let (element, shape) = (poplar_type(element), list(shape));
        body + &format!(
            "auto output = graph.clone({element}, spread, \"output\").reshape({shape});\n"
        )
    }
}

/// Declares `options`.
pub fn options(accum: AccumTypes) -> String {
    let mut body = "poplar::OptionFlags options;\n".to_owned();
    let types = [("inVertex", accum.in_vertex), ("interTile", accum.inter_tile)];
    for (option, element) in types {
        if let Some(element) = element {
            body += &format!("options.set(\"accumType.{option}\", \"{element}\");\n");
        }
    }
    body
}

const HEADER: &str = "#include <popops/Reduce.hpp>";

pub fn reduce(reduce: &Reduce, input: &Tensor, accum: AccumTypes, tiles: usize) -> CallCode {
    let handed = Handed::new(reduce, input, "input");
    let mut body = copying(input, tiles) + &handed.params() + &options(accum);
    let tensor = handed.input();
    let rest = format!("{}, params, prog, \"reduce\", options", handed.dims());
    let result = if let Some(spec) = &reduce.output_mapping {
        body += &handed.declare_output(spec, tiles);
        body +=
            &format!("popops::reduceWithOutput(graph, {tensor}, {}, {rest});\n", handed.output());
        handed.with_kept_dims("output")
    } else {
        let element = poplar_type(reduce.output_type(input.element));
        handed.as_result(&format!("popops::reduce(graph, {tensor}, {element}, {rest})"))
    };
    body += &format!("return {result};");
    CallCode::of_tensor(HEADER, declare("input", input, tiles), body)
}
