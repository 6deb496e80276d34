//! The output tensor, seen in the planner's column order.

use super::{ColumnOrder, Request};
use crate::ipu::{ElementType, Tile};
use crate::layout::{Columns, Mapping, Run, Span, VarId, push_span};
use crate::order::sort_by_number;
use crate::program::{Graph, Port, Role};
use std::ops::Range;
use std::rc::Rc;

pub struct Output<'a> {
    pub order: &'a ColumnOrder,
    element: ElementType,
    shape: Vec<usize>,
    place: Place,
}

enum Place {
    /// The caller's own variable.
    Given(Port),
    /// One variable in the planner's order.
    Mapped(VarId),
    /// A piece for each reduction, on its tile: the columns, and where they start in the variable.
    Pieces(Option<VarId>, Vec<(Range<usize>, usize)>),
}

impl<'a> Output<'a> {
    pub fn new(given: Option<Port>, order: &'a ColumnOrder, request: &Request) -> Self {
        let place = given.map_or(Place::Pieces(None, Vec::new()), Place::Given);
        Self { order, element: request.kernel.output, shape: request.scenario.output_shape(), place }
    }

    pub fn is_given(&self) -> bool {
        matches!(self.place, Place::Given(_))
    }

    /// The caller's mapping, if there is one.
    pub fn given_mapping(&self) -> Option<Mapping> {
        let Place::Given(port) = &self.place else { return None };
        let mut mapping = Mapping::empty(port.mapping.tiles());
        for run in self.order.callers(0..port.elements()).flat_map(|columns| port.mapping.pieces(columns)) {
            mapping.push(mapping.end()..mapping.end() + run.len, run.tile);
        }
        Some(mapping)
    }

    pub fn create(&mut self, graph: &mut Graph, mapping: Mapping) {
        self.place = Place::Mapped(graph.add_mapped("output", Role::Output, self.element, Rc::new(mapping)));
    }

    /// Where a reduction on `tile` writes these columns.
    pub fn spans(&mut self, graph: &mut Graph, tile: Tile, columns: &Columns) -> Vec<Span> {
        let mut spans = Vec::new();
        let runs = columns.runs().iter().cloned();
        match &mut self.place {
            Place::Given(port) => runs
                .flat_map(|run| self.order.callers(run))
                .for_each(|run| push_span(&mut spans, Span::new(port.var, run))),
            Place::Mapped(var) => runs.for_each(|run| push_span(&mut spans, Span::new(*var, run))),
            Place::Pieces(var, pieces) => {
                let var = *var.get_or_insert_with(|| graph.add_growing("output", Role::Output, self.element));
                spans.push(graph.allocate(var, tile, columns.len()));
                pieces.extend(
                    runs.scan(spans[0].offset, |at, run| Some((run.clone(), std::mem::replace(at, *at + run.len())))),
                );
            }
        }
        spans
    }

    /// The output in the caller's order.
    pub fn into_port(self, graph: &Graph) -> Port {
        let (var, planners) = match self.place {
            Place::Given(port) => return port,
            Place::Mapped(var) => (var, Mapping::clone(graph.mapping(var))),
            Place::Pieces(var, mut pieces) => {
                let var = var.expect("a reduction with outputs has written some");
                let mut mapping = Mapping::empty(graph.target.tiles);
                sort_by_number(&mut pieces, |(columns, _)| columns.start as u64);
                pieces.into_iter().for_each(|(columns, at)| {
                    mapping.push_run(Run { start: columns.start, len: columns.len(), ..graph.mapping(var).locate(at) })
                });
                (var, mapping)
            }
        };
        let mut callers = Mapping::empty(graph.target.tiles);
        for run in self.order.undone().into_iter().flat_map(|columns| planners.pieces(columns)) {
            callers.push_run(Run { start: callers.end(), ..run });
        }
        Port::plain(var, self.shape, Rc::new(callers))
    }
}
