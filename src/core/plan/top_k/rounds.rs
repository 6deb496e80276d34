//! Turning one row's schedule into steps for the whole batch, whose rows are interleaved.

use super::LaneInput;
use super::schedule::{RowGoal, RowPhase, ScheduledRound};
use crate::core::ipu::ElementType;
use crate::core::layout::{BatchRows, TensorLayout, VarId};
use crate::core::program::{
    Arrangement, CastLane, Caveat, Discard, Graph, Lane, Moves, NetworkDecision, NetworkPhase,
    Origin, Phase, Port, Rearrangement, Role, Round, RoundFigures, Swap, Ties, Transfer,
    VariableName,
};
use std::rc::Rc;

/// A network, as its steps are added to a graph.
pub struct Network<'a, 'p> {
    graph: &'a mut Graph<'p>,
    batch: usize,
    /// The keys, and then anything that they carry.
    lanes: Vec<LaneState>,
}

/// One trip through a network.
#[derive(Clone, Copy)]
pub struct NetworkPass {
    pub goal: RowGoal,
    pub ties: Ties,
    pub is_second: bool,
}

struct LaneState {
    lane: Lane,
    /// Whether the caller's type is half, which must be widened for each pass.
    is_half: bool,
    /// The variable that holds it now.
    var: VarId,
    /// How that variable is laid out.
    origin: Origin,
}

impl<'a, 'p> Network<'a, 'p> {
    pub fn new(graph: &'a mut Graph<'p>, rows: BatchRows, inputs: &[LaneInput]) -> Self {
        let state = |LaneInput { lane, port }: &LaneInput| LaneState {
            lane: *lane,
            is_half: graph.element(port.var) == ElementType::Half,
            var: port.var,
            origin: Origin::Tensor { port: port.clone(), rows },
        };
        Self { lanes: inputs.iter().map(state).collect(), graph, batch: rows.count() }
    }

    pub fn run(&mut self, pass: NetworkPass) {
        self.cast_half_lanes(Phase::Widen, ElementType::Half, ElementType::Float);
        for phase in pass.goal.phases() {
            self.phase(&phase, pass);
        }
        self.cast_half_lanes(Phase::Narrow, ElementType::Float, ElementType::Half);
    }

    /// The result lies where the last round left it.
    pub fn outputs(&self, shape: Vec<usize>, rows: BatchRows) -> Vec<Port> {
        let keys = &self.lanes[0];
        let view = rows.interleaved();
        let Origin::Round(arrangement, discard) = keys.origin else {
            unreachable!("a network has at least one round")
        };
        let mapping = Rc::new(arrangement.mapping_after(discard));
        let port = Port::new(keys.var, TensorLayout::new(shape, view, mapping));
        self.lanes.iter().map(|state| port.in_variable(state.var)).collect()
    }

    fn cast_half_lanes(&mut self, phase: Phase, from: ElementType, to: ElementType) {
        let mut casts = Vec::new();
        for state in self.lanes.iter_mut().filter(|state| state.is_half) {
            let name = VariableName::CastLane(state.lane);
            let cast = self.graph.add_like(state.var, name, Role::Partials, to);
            casts.push(CastLane { from: state.var, to: cast });
            state.var = cast;
        }
        if !casts.is_empty() {
            self.graph.begin_stage(phase, from, to);
            self.graph.decide(NetworkDecision::CompareAsFloats);
            self.graph.cast(&casts);
        }
    }

    fn phase(&mut self, RowPhase { job, rounds }: &RowPhase, pass: NetworkPass) {
        let [first, ..] = rounds[..] else { return };
        let phase = Phase::Network(NetworkPhase {
            job: *job,
            is_second_pass: pass.is_second,
            keys_before: first.live,
            keys_after: rounds[rounds.len() - 1].survivors(),
        });
        let element = self.graph.element(self.lanes[0].var);
        for (index, round) in rounds.iter().enumerate() {
            self.graph.begin_stage(phase, element, element);
            if pass.is_second {
                self.graph.decide(NetworkDecision::SecondPass);
            }
            self.graph.decide(NetworkDecision::Round(RoundFigures {
                job: *job,
                is_first_of_phase: index == 0,
                k: pass.goal.k,
                largest: pass.goal.largest,
                full_run: pass.goal.full_run(),
                live: round.live,
                active: round.active,
                distance: round.distance,
                trimmed: match round.discard {
                    Discard::Stretch { len, .. } => len,
                    Discard::Nothing | Discard::UpperHalves { .. } => 0,
                },
            }));
            let round = self.for_batch(round, pass);
            self.rearrange(&round);
            self.note_worklist_overflow(&round);
            let keys = self.lanes[0].var;
            let carried = self.lanes.get(1).map(|state| state.var);
            self.graph.swap(Swap { keys, carried, ties: pass.ties, round });
        }
    }

    /// Interleaving the rows multiplies every count by the batch.
    fn for_batch(&self, row: &ScheduledRound, pass: NetworkPass) -> Round {
        let batch = self.batch;
        Round {
            arrangement: Arrangement {
                live: row.live * batch,
                active: row.active * batch,
                distance: row.distance * batch,
                tiles: self.graph.target.tiles,
            },
            flip: row.flip * batch,
            ascending: row.ascending,
            discard: match row.discard {
                Discard::Nothing => Discard::Nothing,
                Discard::UpperHalves { keep } => Discard::UpperHalves { keep: keep * batch },
                Discard::Stretch { start, len } => {
                    Discard::Stretch { start: start * batch, len: len * batch }
                }
            },
            pass: usize::from(pass.is_second),
        }
    }

    /// Copies each lane into a new variable that is laid out for the round.
    fn rearrange(&mut self, &Round { arrangement, discard, .. }: &Round) {
        let mut transfers: Vec<Transfer> = Vec::new();
        for state in &mut self.lanes {
            let element = self.graph.element(state.var);
            let next =
                self.graph.add_arranged(VariableName::Lane(state.lane), element, arrangement);
            let copy = (state.var, next);
            state.var = next;
            let from = std::mem::replace(&mut state.origin, Origin::Round(arrangement, discard));
            // After the first round all lanes have one layout, so the keys' moves serve for them all.
            if let Origin::Round(..) = from
                && let Some(of_keys) = transfers.first_mut()
            {
                of_keys.lanes.push(copy);
            } else {
                let moves = Moves::Rule(Rearrangement { from, to: arrangement });
                transfers.push(Transfer { lanes: vec![copy], moves });
            }
        }
        self.graph.rearrange(transfers);
    }

    fn note_worklist_overflow(&mut self, round: &Round) {
        // No word can exceed the number of keys that a tile compares.
        if 2 * round.arrangement.per_tile() <= u16::MAX.into() {
            return;
        }
        for (tile, comparisons) in round.arrangement.comparing_tiles() {
            let lists = round.worklists(comparisons);
            let mut words = lists.iter().flat_map(|list| list.words());
            if let Some(&word) = words.find(|&&word| word > u16::MAX.into()) {
                self.graph.caveats.note(Caveat::WorklistOverflow { tile, word });
                return;
            }
        }
    }
}
