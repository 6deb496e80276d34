//! The output tensor, seen in the planner's column order.

use super::{ColumnOrder, ReduceCall};
use crate::layout::{Columns, Mapping, Run, Span, VarId, push_span};
use crate::problem::Result;
use crate::program::{Graph, Port, Role, TileBuilder};
use std::rc::Rc;

#[derive(Clone)]
pub struct Output {
    order: Rc<ColumnOrder>,
    kind: Kind,
    /// In the caller's order.
    pub port: Port,
}

#[derive(Clone, Copy)]
enum Kind {
    /// The caller's own variable.
    Given,
    /// One variable in the planner's order.
    Mapped,
    /// A piece for each reduction, which it allocates on its tile.
    Pieces,
}

impl Output {
    pub fn given(port: Port, order: &Rc<ColumnOrder>) -> Self {
        Self { order: order.clone(), kind: Kind::Given, port }
    }

    /// `mapping` is of the planner's columns.
    pub fn mapped(
        graph: &mut Graph,
        request: &ReduceCall,
        order: &Rc<ColumnOrder>,
        mapping: &Rc<Mapping>,
    ) -> Self {
        let var = graph.add_mapped("output", Role::Output, request.kernel.output, mapping.clone());
        Self::created(Kind::Mapped, var, request, order, mapping)
    }

    /// `mapping` says where the pieces will put the planner's columns.
    pub fn in_pieces(
        graph: &mut Graph,
        request: &ReduceCall,
        order: &Rc<ColumnOrder>,
        mapping: &Rc<Mapping>,
    ) -> Self {
        let var = graph.add_allocated("output", Role::Output, request.kernel.output);
        Self::created(Kind::Pieces, var, request, order, mapping)
    }

    fn created(
        kind: Kind,
        var: VarId,
        request: &ReduceCall,
        order: &Rc<ColumnOrder>,
        planners: &Rc<Mapping>,
    ) -> Self {
        let mut mapping = planners.clone();
        if !order.is_memory_order() {
            let mut by_number = Mapping::empty(planners.tiles());
            for run in
                order.places(0..request.matrix.columns).flat_map(|places| planners.pieces(places))
            {
                by_number.push_run(Run { start: by_number.end(), ..run });
            }
            mapping = Rc::new(by_number);
        }
        let port =
            Port { var, shape: request.scenario.output_shape(), view: order.view(), mapping };
        Self { order: order.clone(), kind, port }
    }

    /// Where a reduction writes these columns.
    pub fn spans(&self, builder: &mut TileBuilder, columns: &Columns) -> Result<Vec<Span>> {
        let (mut spans, var, runs) = (Vec::new(), self.port.var, columns.runs().iter().cloned());
        match self.kind {
            Kind::Given => {
                for run in runs.flat_map(|run| self.order.callers(run)) {
                    builder.budget.spend(1)?;
                    push_span(&mut spans, Span::new(var, run));
                }
            }
            Kind::Mapped => runs.for_each(|run| push_span(&mut spans, Span::new(var, run))),
            Kind::Pieces => push_span(&mut spans, builder.allocate(var, columns.len())),
        }
        Ok(spans)
    }
}
