//! What Poplar does with a tile's vertices: gives each local copies of what lives elsewhere.

use super::graph::Placement;
use super::{Move, Moves, Placed, Purpose, Role, TileBuilder, TileWork, Transfer};
use crate::ipu::Tile;
use crate::layout::{Span, push_span};
use crate::problem::Result;

/// The steps that each compute set becomes: an exchange, the vertices, and another exchange.
pub(super) const PHASES: [Option<Purpose>; 3] =
    [Some(Purpose::Fetch), None, Some(Purpose::Deliver)];

impl TileBuilder {
    /// The tile's work, each with its place among the phases of all the compute sets.
    pub(super) fn lower(&mut self) -> Result<Vec<(usize, TileWork)>> {
        let mut works = Vec::with_capacity(PHASES.len());
        for set in 0..self.sets.len() {
            if self.sets[set].is_empty() {
                continue;
            }
            let (placed, (fetch, compute, deliver)) =
                (std::mem::take(&mut self.sets[set]), Default::default());
            let phases = Lowering { builder: self, set, fetch, compute, deliver }.run(placed)?;
            for (step, work) in (set * PHASES.len()..).zip(phases) {
                if !work.transfers.is_empty() || !work.vertices.is_empty() {
                    works.push((step, work));
                }
            }
        }
        Ok(works)
    }
}

impl TileWork {
    fn copy(&mut self, from: (Tile, Span), to: (Tile, Span)) {
        let lane = (from.1.var, to.1.var);
        let known =
            self.transfers.iter().position(|transfer| transfer.lanes[0] == lane).unwrap_or_else(
                || {
                    self.transfers.push(Transfer {
                        lanes: vec![lane],
                        moves: Moves::Listed(Vec::with_capacity(8)),
                    });
                    self.transfers.len() - 1
                },
            );
        let Span { offset: from_offset, len, stride, rows, .. } = from.1;
        if let Moves::Listed(moves) = &mut self.transfers[known].moves {
            moves.push(Move {
                from: from.0,
                from_offset,
                to: to.0,
                to_offset: to.1.offset,
                len,
                stride,
                rows,
            });
        }
    }
}

struct Lowering<'a> {
    builder: &'a mut TileBuilder,
    set: usize,
    fetch: TileWork,
    compute: TileWork,
    deliver: TileWork,
}

impl Lowering<'_> {
    fn run(mut self, placed: Vec<Placed>) -> Result<[TileWork; PHASES.len()]> {
        self.compute.vertices.reserve_exact(placed.len());
        for Placed { mut vertex, gather } in placed {
            for job in &mut vertex.jobs {
                self.localise_inputs(&mut job.inputs, gather)?;
                self.localise_outputs(&mut job.outputs, vertex.kernel.update)?;
            }
            self.compute.vertices.push(vertex);
        }
        Ok([self.fetch, self.compute, self.deliver])
    }

    /// Finds the tiles that hold the spans, and their offsets there.
    fn resolve(&mut self, spans: &[Span]) -> Result<()> {
        self.builder.pieces.clear();
        for span in spans {
            let Placement::Mapped(mapping) = &self.builder.variables[span.var.0].placement else {
                let gaps = self.builder.rooms[span.var.0]
                    .starts
                    .partition_point(|&start| start <= span.offset);
                self.builder
                    .pieces
                    .push((self.builder.tile, Span { offset: span.offset - gaps, ..*span }));
                continue;
            };
            let first = mapping.locate(span.offset);
            if span.extent().len() <= first.len {
                self.builder.pieces.push((first.tile, Span { offset: first.offset, ..*span }));
                continue;
            }
            for run in span.each_row().flat_map(|row| mapping.pieces(row)) {
                self.builder.budget.spend(1)?;
                self.builder
                    .pieces
                    .push((run.tile, Span::new(span.var, run.offset..run.offset + run.len)));
            }
        }
        Ok(())
    }

    /// Room on the tile for a copy of `like`, as an offset into the tile's shard.
    fn temporary(&mut self, name: &'static str, role: Role, like: Span) -> Span {
        let var =
            self.builder.temporary(name, Some(self.set), role, self.builder.element(like.var));
        let size = &mut self.builder.rooms[var.0].size;
        *size += like.elements();
        Span::new(var, *size - like.elements()..*size)
    }

    fn localise_inputs(&mut self, spans: &mut Vec<Span>, gather: bool) -> Result<()> {
        self.resolve(spans)?;
        spans.clear();
        for index in 0..self.builder.pieces.len() {
            let ((home, mut span), tile) = (self.builder.pieces[index], self.builder.tile);
            if home != tile || gather {
                let copy = self.temporary("received", Role::Received, span);
                if home == tile { &mut self.compute } else { &mut self.fetch }
                    .copy((home, span), (tile, copy));
                span = copy;
            }
            push_span(spans, span);
        }
        spans.shrink_to(16);
        Ok(())
    }

    fn localise_outputs(&mut self, spans: &mut Vec<Span>, update: bool) -> Result<()> {
        self.resolve(spans)?;
        spans.clear();
        for index in 0..self.builder.pieces.len() {
            let ((home, mut span), tile) = (self.builder.pieces[index], self.builder.tile);
            if home != tile {
                let copy = self.temporary("results to send", Role::Partials, span);
                if update {
                    self.fetch.copy((home, span), (tile, copy));
                }
                self.deliver.copy((tile, copy), (home, span));
                span = copy;
            }
            push_span(spans, span);
        }
        spans.shrink_to(16);
        Ok(())
    }
}
