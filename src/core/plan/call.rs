//! Handing one call to the planner for its kind.

use super::{Operand, Refusal, conv, many, map, reduce, top_k};
use crate::core::index::TensorIndex;
use crate::core::program::{Batches, Graph, Lane, PlannedGroup, VariableName};
use crate::core::scenario::{AccumTypes, Call, Dim, Reduce};

/// A call apart from its workload. Its inputs are numbered in `operands`, and its operations from 0.
#[derive(Clone, PartialEq)]
pub struct CallRequest {
    pub call: Call,
    pub operands: Vec<Operand>,
}

impl CallRequest {
    pub fn plan(&self, graph: &mut Graph) -> Result<Batches, Refusal> {
        let operands = reduce::regrouped(&self.call, &self.operands, graph.target.tiles);
        let declare = |graph: &mut Graph, input: TensorIndex, name| {
            operands[input.0].declare(graph, name).map_err(Refusal::of_tensor(input))
        };
        let planned = match &self.call {
            Call::ReduceMany { reductions, accum } => {
                return many::plan(graph, reductions, *accum, &operands);
            }
            Call::Reduce { reduce: settings, accum } if settings.segments.is_some() => {
                return unsegmented(settings, *accum, &self.operands[0]).plan(graph);
            }
            Call::Reduce { reduce: settings, accum } => {
                let input = declare(graph, settings.input, VariableName::Input)?.port;
                let as_read = [operands[settings.input.0].once_copied()];
                let reduction = reduce::ReduceRequest::new(settings, *accum, &as_read);
                reduce::plan(graph, reduction, input)
            }
            Call::Conv(settings) => {
                let partials = declare(graph, settings.partials, VariableName::Partials)?.port;
                conv::plan(graph, settings, partials)
            }
            Call::TopK(settings) => {
                let keys = declare(graph, settings.keys, VariableName::Lane(Lane::Keys))?;
                top_k::plan(graph, settings, keys, self.operands[settings.keys.0].is_top_k_input)
            }
            Call::Map(settings) => {
                Ok(map::plan(graph, &map::MapRequest::new(settings, &operands))?)
            }
            Call::Layer(_) => unreachable!("a layer is expanded before it is planned"),
        };
        let routine = planned.map_err(Refusal::of_operation(0))?;
        Ok(vec![vec![PlannedGroup { routine, grouping: None }]])
    }
}

/// A reduction in segments as PopLibs sees it, which is a plain reduction of a reshaped input.
fn unsegmented(settings: &Reduce, accum: AccumTypes, input: &Operand) -> CallRequest {
    let (shape, dims) = settings.handed(&input.layout.shape);
    let dims = Some(dims.into_iter().map(Dim::from_start).collect());
    let reduce = Reduce { dims, segments: None, ..settings.clone() };
    CallRequest { call: Call::Reduce { reduce, accum }, operands: vec![input.reshaped(&shape)] }
}
