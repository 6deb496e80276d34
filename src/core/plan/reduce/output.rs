//! The output tensor, seen in the planner's column order.

use super::{ColumnOrder, ReduceCall};
use crate::core::layout::{
    IndexMap, Mapping, Span, TensorLayout, TileRun, VarId, push_span, ranges,
};
use crate::core::problem::Result;
use crate::core::program::{Graph, Port, TileBuilder};
use std::ops::Range;
use std::rc::Rc;

/// An output that was mapped before the reduction was planned.
pub struct GivenOutput {
    pub port: Port,
    /// From a column to where spans have it, unless that is the column itself.
    pub to_spans: Option<IndexMap>,
}

#[derive(Clone)]
pub struct Output {
    order: Rc<ColumnOrder>,
    kind: Kind,
    /// In the caller's order.
    pub port: Port,
}

#[derive(Clone, PartialEq)]
enum Kind {
    /// The caller's own variable, with the map from a column to where spans have it.
    Given(IndexMap),
    /// One variable in the planner's order.
    Mapped,
    /// Each reduction allocates its own results on its tile.
    InPlace,
}

impl Output {
    pub fn given(GivenOutput { port, to_spans }: GivenOutput, order: &Rc<ColumnOrder>) -> Self {
        let to_spans = to_spans.unwrap_or_else(|| IndexMap::new([(port.elements(), 1)]));
        Self { order: order.clone(), kind: Kind::Given(to_spans), port }
    }

    /// `by_place` maps the columns in the planner's order.
    pub fn mapped(
        graph: &mut Graph,
        call: &ReduceCall,
        order: &Rc<ColumnOrder>,
        by_place: &Rc<Mapping>,
    ) -> Self {
        let var = graph.add_output(call.kernel.output, by_place.clone());
        Self { order: order.clone(), kind: Kind::Mapped, port: port(var, call, order, by_place) }
    }

    /// `by_place` says where the reductions' allocations will put the columns.
    pub fn in_place(
        graph: &mut Graph,
        call: &ReduceCall,
        order: &Rc<ColumnOrder>,
        by_place: &Rc<Mapping>,
    ) -> Self {
        let var = graph.add_allocated_output(call.kernel.output);
        Self { order: order.clone(), kind: Kind::InPlace, port: port(var, call, order, by_place) }
    }

    pub fn is_in_place(&self) -> bool {
        self.kind == Kind::InPlace
    }

    /// Where a reduction writes the columns at these places.
    pub fn spans(&self, builder: &mut TileBuilder, places: &[Range<usize>]) -> Result<Vec<Span>> {
        let var = self.port.var;
        let mut spans = Vec::new();
        match &self.kind {
            Kind::Given(to_spans) => {
                let columns = places.iter().flat_map(|run| self.order.callers(run.clone()));
                for run in columns.flat_map(|run| to_spans.runs(run)) {
                    builder.budget.spend(1)?;
                    push_span(&mut spans, Span::new(var, run));
                }
            }
            Kind::Mapped => {
                for run in places {
                    push_span(&mut spans, Span::new(var, run.clone()));
                }
            }
            Kind::InPlace => push_span(&mut spans, builder.allocate(var, ranges::total(places))),
        }
        Ok(spans)
    }
}

/// A created output as the caller sees it: stored by memory number, and viewed in its own order.
fn port(var: VarId, call: &ReduceCall, order: &ColumnOrder, by_place: &Rc<Mapping>) -> Port {
    let mapping = if order.is_memory_order() {
        by_place.clone()
    } else {
        let mut by_number = Mapping::empty(by_place.tiles());
        for run in order.places(0..call.matrix.columns).flat_map(|run| by_place.runs_within(run)) {
            by_number.push_run(TileRun { start: by_number.end(), ..run });
        }
        Rc::new(by_number)
    };
    Port::new(var, TensorLayout::new(call.output_shape.clone(), order.view(), mapping))
}
