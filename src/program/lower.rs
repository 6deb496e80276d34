//! What Poplar does with a graph: gives each vertex local copies of what lives elsewhere.

use super::graph::{Placement, Work};
use super::{
    Action, Compute, Exchange, Goal, Graph, Kernel, Move, Moves, Placed, Port, Program, Purpose, Role, Step, Transfer,
    Variable, Vertex, VertexKind,
};
use crate::ipu::{ElementType, Op, Tile};
use crate::layout::{Span, VarId, push_span};
use crate::order::sort_by_number;
use crate::problem::Result;
use std::rc::Rc;

impl Graph {
    pub fn lower(mut self, goal: Goal, inputs: Vec<Port>, outputs: Vec<Port>) -> Result<Program> {
        let mut steps = Vec::new();
        for (stage, work) in std::mem::take(&mut self.work) {
            let actions = match work {
                Work::Vertices(placed) => Lowering::new(&mut self).run(placed)?,
                Work::Cast(lanes) => vec![self.lower_cast(&lanes)],
                Work::Copy(transfers) => vec![Action::Exchange(Exchange { purpose: Purpose::Rearrange, transfers })],
                Work::Swap(swap) => vec![Action::Swap(swap)],
            };
            steps.extend(actions.into_iter().map(|action| Step { stage, action }));
        }
        let variables = self.variables_with_lifetimes(&steps, &inputs, &outputs);
        let caveats = self.caveats.into_iter().map(|(_, text)| text).collect();
        Ok(Program { target: self.target, goal, variables, inputs, outputs, stages: self.stages, steps, caveats })
    }

    fn sizes(&self, var: VarId) -> Vec<usize> {
        match &self.variables[var.0].placement {
            Placement::Mapped(mapping) => mapping.sizes().to_vec(),
            Placement::Arranged(arrangement) => arrangement.sizes(),
        }
    }

    fn lower_cast(&self, lanes: &[(VarId, VarId)]) -> Action {
        let mut vertices = Vec::new();
        for &(from, to) in lanes {
            let kernel = Kernel::plain(Op::Add, self.element(from), self.element(to));
            for (tile, size) in self.target.each_tile().zip(self.sizes(from)).filter(|&(_, size)| size > 0) {
                vertices.push(Vertex::elementwise(
                    tile,
                    VertexKind::Cast,
                    kernel,
                    vec![Span::new(from, 0..size)],
                    vec![Span::new(to, 0..size)],
                ));
            }
        }
        sort_by_number(&mut vertices, |vertex| vertex.tile.index() as u64);
        Action::Compute(Compute { gathers: Vec::new(), vertices })
    }

    fn variables_with_lifetimes(&self, steps: &[Step], inputs: &[Port], outputs: &[Port]) -> Vec<Variable> {
        let mut uses = vec![(usize::MAX, 0); self.variables.len()];
        let mut note = |var: VarId, step: usize| uses[var.0] = (uses[var.0].0.min(step), uses[var.0].1.max(step));
        inputs.iter().for_each(|port| note(port.var, 0));
        outputs.iter().for_each(|port| note(port.var, steps.len()));
        steps.iter().zip(1..).for_each(|(step, number)| step.action.touches(|var| note(var, number)));
        let variables = self.variables.iter().zip(uses).enumerate().map(|(index, (declared, (first, last)))| {
            let totals = self.sizes(VarId(index)).into_iter().scan(0, |total, size| {
                *total += size as u32;
                Some(*total)
            });
            let role = if outputs.iter().any(|port| port.var.0 == index) { Role::Output } else { declared.role };
            let starts: Rc<[u32]> = [0].into_iter().chain(totals).collect();
            Variable { name: declared.name.clone(), role, element: declared.element, live: first..=last, starts }
        });
        variables.collect()
    }
}

/// Moves, listed by the pair of variables that they join.
#[derive(Default)]
struct Transfers(Vec<((VarId, VarId), Vec<Move>)>);

impl Transfers {
    fn add(&mut self, from: (Tile, Span), to: (Tile, Span)) {
        let lane = (from.1.var, to.1.var);
        let known = self.0.iter().position(|(other, _)| *other == lane).unwrap_or_else(|| {
            self.0.push((lane, Vec::new()));
            self.0.len() - 1
        });
        let Span { offset: from_offset, len, stride, rows, .. } = from.1;
        self.0[known].1.push(Move { from: from.0, from_offset, to: to.0, to_offset: to.1.offset, len, stride, rows });
    }

    fn finish(self) -> Vec<Transfer> {
        self.0.into_iter().map(|(lane, moves)| Transfer { lanes: vec![lane], moves: Moves::Listed(moves) }).collect()
    }

    fn exchange(self, purpose: Purpose) -> Option<Action> {
        (!self.0.is_empty()).then(|| Action::Exchange(Exchange { purpose, transfers: self.finish() }))
    }
}

/// Lowers one set of vertices into an exchange, a compute step and another exchange.
struct Lowering<'a> {
    graph: &'a mut Graph,
    temporaries: Vec<(&'static str, ElementType, VarId)>,
    fetches: Transfers,
    gathers: Transfers,
    deliveries: Transfers,
    pieces: Vec<(Tile, Span)>,
}

impl<'a> Lowering<'a> {
    fn new(graph: &'a mut Graph) -> Self {
        Self {
            graph,
            temporaries: Vec::new(),
            fetches: Transfers::default(),
            gathers: Transfers::default(),
            deliveries: Transfers::default(),
            pieces: Vec::new(),
        }
    }

    fn run(mut self, mut placed: Vec<Placed>) -> Result<Vec<Action>> {
        sort_by_number(&mut placed, |placed| placed.vertex.tile.index() as u64);
        let mut vertices = Vec::with_capacity(placed.len());
        for Placed { mut vertex, gather } in placed {
            for job in &mut vertex.jobs {
                self.localise_inputs(vertex.tile, &mut job.inputs, gather)?;
                self.localise_outputs(vertex.tile, &mut job.outputs, vertex.kernel.update)?;
            }
            vertices.push(vertex);
        }
        let compute = Action::Compute(Compute { gathers: self.gathers.finish(), vertices });
        Ok([self.fetches.exchange(Purpose::Fetch), Some(compute), self.deliveries.exchange(Purpose::Deliver)]
            .into_iter()
            .flatten()
            .collect())
    }

    /// Finds the tiles that hold the spans, and their offsets there.
    fn resolve(&mut self, spans: &[Span]) -> Result<()> {
        self.pieces.clear();
        for span in spans {
            let mapping = self.graph.mapping(span.var);
            let first = mapping.locate(span.offset);
            if span.extent().len() <= first.len {
                self.pieces.push((first.tile, Span { offset: first.offset, ..*span }));
            } else {
                let runs = span.each_row().flat_map(|row| mapping.pieces(row));
                self.pieces.extend(runs.map(|run| (run.tile, Span::new(span.var, run.offset..run.offset + run.len))));
            }
        }
        // The planner has paid for one piece of each span.
        self.graph.budget.spend(self.pieces.len().saturating_sub(spans.len()))
    }

    /// Room on the tile for a copy of `like`, as an offset into the tile's share.
    fn temporary(&mut self, name: &'static str, role: Role, tile: Tile, like: Span) -> Span {
        let element = self.graph.element(like.var);
        let known = self.temporaries.iter().find(|known| (known.0, known.1) == (name, element)).map(|known| known.2);
        let var = known.unwrap_or_else(|| {
            let var = self.graph.add_growing(name, role, element);
            self.temporaries.push((name, element, var));
            var
        });
        let offset = self.graph.mapping(var).sizes()[tile.index()];
        self.graph.grow(var, tile, 0, like.elements());
        Span::new(var, offset..offset + like.elements())
    }

    fn localise_inputs(&mut self, tile: Tile, spans: &mut Vec<Span>, gather: bool) -> Result<()> {
        self.resolve(spans)?;
        spans.clear();
        for index in 0..self.pieces.len() {
            let (home, mut span) = self.pieces[index];
            if home != tile || gather {
                let copy = self.temporary("received", Role::Received, tile, span);
                if home == tile { &mut self.gathers } else { &mut self.fetches }.add((home, span), (tile, copy));
                span = copy;
            }
            push_span(spans, span);
        }
        spans.shrink_to(4);
        Ok(())
    }

    fn localise_outputs(&mut self, tile: Tile, spans: &mut Vec<Span>, update: bool) -> Result<()> {
        self.resolve(spans)?;
        spans.clear();
        for index in 0..self.pieces.len() {
            let (home, mut span) = self.pieces[index];
            if home != tile {
                let copy = self.temporary("results to send", Role::Partials, tile, span);
                if update {
                    self.fetches.add((home, span), (tile, copy));
                }
                self.deliveries.add((tile, copy), (home, span));
                span = copy;
            }
            push_span(spans, span);
        }
        Ok(())
    }
}
