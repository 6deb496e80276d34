//! What Poplar does with a tile's vertices: gives each local copies of what lives elsewhere.

use super::declared::Placement;
use super::slot::Slot;
use super::tile_builder::{Fetch, Located};
use super::{ComputeSet, Move, Moves, Placed, Role, TileBuilder, TileWork, Transfer, VariableName};
use crate::core::layout::{Span, push_span};
use crate::core::problem::Result;
use std::mem::take;

/// A list of spans is reused as it is lowered, and then keeps at most this much spare room.
const SPARE_SPANS: usize = 16;
/// A transfer starts with room for this many moves.
const USUAL_MOVES: usize = 8;

impl TileBuilder {
    /// The tile's work in each step in which it has any.
    pub(super) fn lower(&mut self) -> Result<Vec<(Slot, TileWork)>> {
        let mut works = Vec::with_capacity(Slot::KINDS.len());
        works.append(&mut self.lowered);
        for set in ComputeSet::ALL {
            let placed = take(&mut self.sets[set.index()]);
            if placed.is_empty() {
                continue;
            }
            let mut lowering = Lowering::new(self, set);
            lowering.lower(placed)?;
            let Lowering { fetch, run, deliver, .. } = lowering;
            for (kind, work) in Slot::KINDS.into_iter().zip([fetch, run, deliver]) {
                if !work.is_empty() {
                    works.push((Slot { set, kind }, work));
                }
            }
        }
        Ok(works)
    }

    /// Fills `self.located` with the tiles that hold these spans, and their offsets there.
    fn locate(&mut self, spans: &[Span]) -> Result<()> {
        self.located.clear();
        for &span in spans {
            let Placement::Mapped(mapping) = &self.variables[span.var.0].placement else {
                let offset = self.rooms[span.var.0].shard_offset(span.offset);
                self.located.push(Located { tile: self.tile, span: Span { offset, ..span } });
                continue;
            };
            let located_before = self.located.len();
            for (first, rows) in mapping.parts_of(span) {
                let stride = if rows == 1 { first.len } else { span.stride };
                let span = Span { offset: first.offset, len: first.len, stride, rows, ..span };
                self.located.push(Located { tile: first.tile, span });
                self.budget.foresee(self.located.len() - located_before)?;
            }
            // The span itself was paid for when it was placed.
            self.budget.spend((self.located.len() - located_before).saturating_sub(1))?;
        }
        Ok(())
    }
}

/// One compute set of one tile, as it is turned into three steps.
struct Lowering<'a> {
    builder: &'a mut TileBuilder,
    set: ComputeSet,
    fetch: TileWork,
    run: TileWork,
    deliver: TileWork,
}

impl<'a> Lowering<'a> {
    fn new(builder: &'a mut TileBuilder, set: ComputeSet) -> Self {
        let empty = TileWork::default;
        Self { builder, set, fetch: empty(), run: empty(), deliver: empty() }
    }

    fn lower(&mut self, placed: Vec<Placed>) -> Result<()> {
        for fetch in take(&mut self.builder.fetches) {
            self.fill_buffer(fetch)?;
        }
        self.run.vertices.reserve_exact(placed.len());
        for Placed { mut vertex, gather } in placed {
            for job in &mut vertex.jobs {
                self.localise_inputs(&mut job.inputs, gather)?;
                self.localise_outputs(&mut job.outputs, vertex.kernel.update)?;
            }
            self.run.vertices.push(vertex);
        }
        Ok(())
    }

    fn fill_buffer(&mut self, Fetch { sources, room }: Fetch) -> Result<()> {
        let tile = self.builder.tile;
        let mut start = self.builder.rooms[room.var.0].shard_offset(room.offset);
        self.builder.locate(&sources)?;
        for &home in &self.builder.located {
            let span = Span::new(room.var, start..start + home.span.elements());
            start += span.len;
            let step = if home.tile == tile { &mut self.run } else { &mut self.fetch };
            step.copy(home, Located { tile, span });
        }
        Ok(())
    }

    fn localise_inputs(&mut self, spans: &mut Vec<Span>, gather: bool) -> Result<()> {
        self.builder.locate(spans)?;
        spans.clear();
        for index in 0..self.builder.located.len() {
            let home = self.builder.located[index];
            let is_remote = home.tile != self.builder.tile;
            if !is_remote && !gather {
                push_span(spans, home.span);
                continue;
            }
            let copy = self.room_for_copy(VariableName::Received, Role::Received, home.span);
            let step = if is_remote { &mut self.fetch } else { &mut self.run };
            step.copy(home, copy);
            push_span(spans, copy.span);
        }
        spans.shrink_to(SPARE_SPANS);
        Ok(())
    }

    fn localise_outputs(&mut self, spans: &mut Vec<Span>, update: bool) -> Result<()> {
        self.builder.locate(spans)?;
        spans.clear();
        for index in 0..self.builder.located.len() {
            let home = self.builder.located[index];
            if home.tile == self.builder.tile {
                push_span(spans, home.span);
                continue;
            }
            let copy = self.room_for_copy(VariableName::ResultsToSend, Role::Partials, home.span);
            if update {
                self.fetch.copy(home, copy);
            }
            self.deliver.copy(copy, home);
            push_span(spans, copy.span);
        }
        spans.shrink_to(SPARE_SPANS);
        Ok(())
    }

    /// Copies lie end to end with no gaps, so that a vertex reads them as one region.
    fn room_for_copy(&mut self, name: VariableName, role: Role, original: Span) -> Located {
        let element = self.builder.element(original.var);
        let var = self.builder.temporary(name, Some(self.set), role, element);
        let room = &mut self.builder.rooms[var.0];
        let start = room.size;
        room.size += original.elements();
        Located { span: Span::new(var, start..room.size), tile: self.builder.tile }
    }
}

impl TileWork {
    /// Adds a move to the transfer between these two variables.
    fn copy(&mut self, from: Located, to: Located) {
        let lane = (from.span.var, to.span.var);
        let known = self.transfers.iter().position(|transfer| transfer.lanes[0] == lane);
        let index = known.unwrap_or(self.transfers.len());
        if known.is_none() {
            let moves = Moves::Listed(Vec::with_capacity(USUAL_MOVES));
            self.transfers.push(Transfer { lanes: vec![lane], moves });
        }
        let Moves::Listed(moves) = &mut self.transfers[index].moves else {
            unreachable!("lowering lists its moves")
        };
        moves.push(Move {
            from: from.tile,
            from_offset: from.span.offset,
            to: to.tile,
            to_offset: to.span.offset,
            len: from.span.len,
            stride: from.span.stride,
            rows: from.span.rows,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::ipu::{Bytes, Chip, ElementType, Kernels, Op, Target, Tile};
    use crate::core::layout::{Mapping, Matrix, StorageView};
    use crate::core::program::{
        Allowance, Fetched, Fold, Goal, Graph, Kernel, Phase, Routine, StepReason, TileTask,
        Vertex, VertexKind,
    };
    use std::rc::Rc;

    const FLOAT: ElementType = ElementType::Float;

    /// Tile 0 maps four floats on one tile onto four on another.
    fn lowered(input_tile: usize, output_tile: usize, update: bool) -> Routine {
        let target = Target {
            chip: Chip::Mk2,
            ipus: 1,
            tiles: 3,
            kernels: Kernels::Chip,
            reserved: Bytes(0),
            clock: Chip::Mk2.clock(),
        };
        let allowance = Allowance {
            ranges: 99,
            padded_ranges: 99,
            tile_entries: 99,
            kept_entries: 99,
            trial_entries: None,
        };
        let mut no_progress = |_| {};
        let mut graph = Graph::new(
            target,
            Default::default(),
            crate::core::program::Usage::new(allowance),
            &mut no_progress,
        );
        let all_on = |tile| Rc::new(Mapping::from_ranges(3, [(0..4, Tile::new(tile))]));
        let input = graph.add_mapped(VariableName::Input, Role::Input, FLOAT, all_on(input_tile));
        let output = graph.add_output(FLOAT, all_on(output_tile));
        graph.begin_stage(Phase::Map, FLOAT, FLOAT);
        let place = move |builder: &mut TileBuilder| {
            let kernel = Kernel { update, ..Kernel::plain(Op::Add, FLOAT, FLOAT) };
            let [inputs, outputs] = [input, output].map(|var| vec![Span::new(var, 0..4)]);
            let vertex =
                Vertex::elementwise(builder.tile, VertexKind::Map, kernel, inputs, outputs);
            builder.place(ComputeSet::First, Placed { vertex, gather: false })
        };
        graph.compute(&TileTask::all([Tile::new(0)]), Box::new(place)).unwrap();
        let matrix = Matrix::new(&[4], &[], &StorageView::identity(4));
        let goal =
            Goal::Fold(Box::new(Fold { matrix, op: Op::Add, scale: None, mean: None, update }));
        graph.finish(goal, Vec::new(), Vec::new())
    }

    fn reasons(routine: &Routine) -> Vec<StepReason> {
        routine.steps.iter().map(|step| step.reason).collect()
    }

    const RUN: StepReason = StepReason::Run(ComputeSet::First);

    #[test]
    fn only_what_lives_elsewhere_is_exchanged() {
        assert_eq!(reasons(&lowered(0, 0, false)), [RUN]);
        assert_eq!(reasons(&lowered(1, 0, true)), [StepReason::Fetch(Fetched::Operands), RUN]);
        assert_eq!(reasons(&lowered(0, 2, false)), [RUN, StepReason::Deliver]);
    }

    #[test]
    fn an_update_elsewhere_fetches_the_old_output() {
        let after_fetching = |fetched| [StepReason::Fetch(fetched), RUN, StepReason::Deliver];
        assert_eq!(reasons(&lowered(0, 2, true)), after_fetching(Fetched::OldOutputs));
        assert_eq!(reasons(&lowered(1, 2, true)), after_fetching(Fetched::Both));
    }

    #[test]
    fn a_vertex_names_only_its_own_tiles_copies() {
        let routine = lowered(1, 2, false);
        let work = routine.steps[1].action.work_on(Tile::new(0)).unwrap();
        let job = &work.vertices[0].jobs[0];
        assert_eq!(routine.variable(job.inputs[0].var).name, VariableName::Received);
        assert_eq!(routine.variable(job.outputs[0].var).name, VariableName::ResultsToSend);
    }

    #[test]
    fn slots_know_their_places() {
        assert!(Slot::all().enumerate().all(|(index, slot)| slot.index() == index));
    }
}
