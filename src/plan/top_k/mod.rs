//! `popops::topK` and its relatives: a bitonic network, with a rearranging copy before each round.

mod schedule;

use crate::ipu::ElementType;
use crate::layout::{Mapping, StorageView, VarId};
use crate::problem::Result;
use crate::program::{
    Arrangement, Decision, Discard, Goal, Graph, Moves, Origin, Port, Program, Ranking,
    Rearrangement, Role, Round, StageKind, Swap, Ties, Transfer,
};
use crate::scenario::{Carry, Order, TopK};
use crate::words::{count, plural};
use schedule::{RowGoal, RowRound};
use std::rc::Rc;

const LANE_NAMES: [[&str; 2]; 2] = [["keys", "values"], ["keys", "indices"]];

/// The keys, or what they carry.
struct Lane {
    name: &'static str,
    element: ElementType,
    var: VarId,
    origin: Origin,
}

struct Planner<'a> {
    graph: Graph<'a>,
    scenario: &'a TopK,
    lanes: Vec<Lane>,
}

pub fn plan<'a>(mut graph: Graph<'a>, scenario: &'a TopK) -> Result<Program> {
    let (batch, n, k, largest) = (scenario.batch(), scenario.n(), scenario.k(), scenario.largest());
    let inputs = add_inputs(&mut graph, scenario)?;
    let names = LANE_NAMES[usize::from(scenario.carry == Carry::Indices)];
    let lanes = inputs.iter().zip(names).map(|(port, name)| Lane {
        name,
        element: graph.element(port.var),
        var: port.var,
        origin: Origin::Tensor { port: port.clone(), batch },
    });
    let mut planner = Planner { lanes: lanes.collect(), graph, scenario };

    let goal = RowGoal { n, k, largest, ascending: scenario.order != Order::Descending };
    let outputs = if batch * k == 0 {
        planner.nothing()
    } else if n == 1 || (k == n && scenario.order == Order::None) {
        planner.duplicate(&inputs)
    } else {
        // Ties are broken so that the earliest indices are the ones kept; that can leave them in reverse.
        let stable_indices = scenario.stable && scenario.carry == Carry::Indices;
        let reversed = stable_indices && if k == n { !goal.ascending } else { largest };
        planner.pass(goal, 0, reversed);
        if stable_indices && k < n && k > 1 && goal.ascending == largest {
            planner.pass(RowGoal { n: k, ..goal }, 1, !reversed);
        }
        planner.outputs()
    };
    let ascending = (scenario.order != Order::None).then_some(goal.ascending);
    Ok(planner.graph.finish(
        Goal::Ranking(Ranking { batch, n, k, largest, ascending }),
        inputs,
        outputs,
    ))
}

fn add_inputs(graph: &mut Graph, scenario: &TopK) -> Result<Vec<Port>> {
    let (live, tiles) = (scenario.keys.elements(), graph.target.tiles);
    if scenario.n() == 0 && (scenario.has_own_layout() || scenario.carry == Carry::Indices) {
        graph.caveats.note("empty row", || "PopLibs 3.4 divides by the row length here, and so dies on an empty row. This plan gives an empty result.".into());
    }
    // What `createTopKInput` makes: the layout of a first round in which everything takes part.
    let own_layout = |graph: &mut Graph, name, element| {
        let mapping = Rc::new(Arrangement { live, active: live, distance: 1, tiles }.mapping());
        let var = graph.add_mapped(name, Role::Input, element, mapping.clone());
        Port {
            var,
            shape: scenario.keys.shape.clone(),
            view: StorageView::interleaved(scenario.batch(), scenario.n()),
            mapping,
        }
    };
    let keys = if scenario.has_own_layout() {
        own_layout(graph, "keys", scenario.keys.element)
    } else {
        super::add_input(graph, "keys", &scenario.keys)?
    };
    graph.budget.afford(keys.mapping.rough_runs().saturating_mul(2))?;
    let carried = scenario.carried_type().map(|element| match scenario.carry {
        Carry::Indices => own_layout(graph, "indices", element),
        _ => Port { var: graph.add_like(keys.var, "values", Role::Input, element), ..keys.clone() },
    });
    Ok([keys].into_iter().chain(carried).collect())
}

impl Planner<'_> {
    fn output_shape(&self) -> Vec<usize> {
        let batch_shape = &self.scenario.keys.shape[..self.scenario.keys.shape.len() - 1];
        [batch_shape, &[self.scenario.k()]].concat()
    }

    fn begin_trivial(&mut self, kind: StageKind, title: &str, why: &str) {
        self.graph.begin_stage(kind, title, self.lanes[0].element, self.lanes[0].element);
        self.graph.decide(Decision::new(
            "A network is needed only if something must be chosen or ordered",
            &[("n", self.scenario.n()), ("k", self.scenario.k())],
            why,
        ));
    }

    fn nothing(&mut self) -> Vec<Port> {
        self.begin_trivial(StageKind::Empty, "Nothing to do", "The result has no elements.");
        let (shape, mapping) =
            (self.output_shape(), Rc::new(Mapping::empty(self.graph.target.tiles)));
        self.lanes
            .iter()
            .map(|lane| {
                Port::plain(
                    self.graph.add_mapped(lane.name, Role::Output, lane.element, mapping.clone()),
                    shape.clone(),
                    mapping.clone(),
                )
            })
            .collect()
    }

    fn duplicate(&mut self, inputs: &[Port]) -> Vec<Port> {
        self.begin_trivial(
            StageKind::Map,
            "Copy",
            "Every key is kept and none needs ordering, so the result is a copy.",
        );
        let copy = |(lane, input): (&Lane, &Port)| Port {
            var: self.graph.add_like(lane.var, lane.name, Role::Output, lane.element),
            ..input.clone()
        };
        let outputs: Vec<_> = self.lanes.iter().zip(inputs).map(copy).collect();
        let lanes: Vec<_> =
            inputs.iter().zip(&outputs).map(|(input, output)| (input.var, output.var)).collect();
        self.graph.cast(&lanes);
        outputs
    }

    fn outputs(&self) -> Vec<Port> {
        let (view, mapping) = (
            StorageView::interleaved(self.scenario.batch(), self.scenario.k()),
            self.lanes[0].origin.mapping(self.graph.target.tiles),
        );
        self.lanes
            .iter()
            .map(|lane| Port {
                var: lane.var,
                shape: self.output_shape(),
                view: view.clone(),
                mapping: mapping.clone(),
            })
            .collect()
    }

    /// Casts the half lanes where they lie.
    fn cast_halves(&mut self, title: &str, from: ElementType, to: ElementType) {
        let mut casts = Vec::new();
        for lane in self.lanes.iter_mut().filter(|lane| lane.element == ElementType::Half) {
            let cast =
                self.graph.add_like(lane.var, format!("{} as {to}", lane.name), Role::Partials, to);
            casts.push((std::mem::replace(&mut lane.var, cast), cast));
        }
        if !casts.is_empty() {
            self.graph.begin_stage(StageKind::Cast, title, from, to);
            self.graph.decide(Decision::new(
                "Compare-and-swap works on 4-byte values",
                &[],
                "The compare-and-swap vertex works only on 4-byte values, so halves go through the network as floats.",
            ));
            self.graph.cast(&casts);
        }
    }

    fn pass(&mut self, goal: RowGoal, pass: usize, reversed: bool) {
        let ties = match (self.scenario.stable && self.lanes.len() > 1, reversed) {
            (false, _) => Ties::Unbroken,
            (true, false) => Ties::ByValue,
            (true, true) => Ties::ByValueReversed,
        };
        self.cast_halves("Widen to float", ElementType::Half, ElementType::Float);
        for row in goal.rounds() {
            let element = self.graph.element(self.lanes[0].var);
            self.graph.begin_stage(
                row.kind,
                if pass == 0 {
                    row.title.clone()
                } else {
                    format!("Second pass: {}", row.title.to_ascii_lowercase())
                },
                element,
                element,
            );
            self.graph.decide(explain(&row, goal, pass));
            self.round(&row, pass, ties);
        }
        self.cast_halves("Narrow to half", ElementType::Float, ElementType::Half);
    }

    fn round(&mut self, row: &RowRound, pass: usize, ties: Ties) {
        let batch = self.scenario.batch();
        let arrangement = Arrangement {
            live: row.live * batch,
            active: row.active * batch,
            distance: row.distance * batch,
            tiles: self.graph.target.tiles,
        };
        let discard = match row.discard {
            Discard::Nothing => Discard::Nothing,
            Discard::UpperHalves { keep } => Discard::UpperHalves { keep: keep * batch },
            Discard::Stretch { start, len } => {
                Discard::Stretch { start: start * batch, len: len * batch }
            }
        };
        let mut transfers: Vec<Transfer> = Vec::new();
        for lane in &mut self.lanes {
            let next =
                self.graph.add_arranged(lane.name, self.graph.element(lane.var), arrangement);
            let copy = (std::mem::replace(&mut lane.var, next), next);
            match (
                std::mem::replace(&mut lane.origin, Origin::Round(arrangement, discard)),
                transfers.first_mut(),
            ) {
                (Origin::Round(..), Some(keys)) => keys.lanes.push(copy),
                (from, _) => transfers.push(Transfer {
                    lanes: vec![copy],
                    moves: Moves::Rule(Rearrangement { from, to: arrangement }),
                }),
            }
        }
        self.graph.rearrange(transfers);
        let round =
            Round { arrangement, flip: row.flip * batch, ascending: row.ascending, discard, pass };
        self.note_overflow(&round);
        self.graph.swap(Swap {
            keys: self.lanes[0].var,
            carried: self.lanes.get(1).map(|lane| lane.var),
            ties,
            round,
        });
    }

    fn note_overflow(&mut self, round: &Round) {
        // No word can exceed the number of elements that a tile compares.
        if 2 * round.arrangement.per_tile() <= u16::MAX.into() {
            return;
        }
        for (tile, own) in round.arrangement.comparing_tiles() {
            if let Some(word) = round
                .worklists(own)
                .iter()
                .flat_map(|list| list.words())
                .find(|&&word| word > u16::MAX.into())
            {
                let text = || {
                    format!(
                        "On {tile}, a worklist needs the number {}, which PopLibs' 16-bit field would not hold; PopLibs 3.4 does not check, and may give a wrong answer. This plan uses wider words.",
                        count(word)
                    )
                };
                return self.graph.caveats.note("worklist overflow", text);
            }
        }
    }
}

fn explain(row: &RowRound, goal: RowGoal, pass: usize) -> Decision {
    let run = goal.k.next_power_of_two();
    let winners = if goal.largest { "larger" } else { "smaller" };
    let (rule, mut why) = match row.kind {
        _ if pass == 1 => (
            "Sort a stable result again if its ties came out reversed",
            "The first pass kept the earliest of equal keys but left them in reverse, so the result is sorted again."
                .to_owned(),
        ),
        StageKind::Build if row.distance == row.flip => (
            "Double sorted runs until they cover k",
            format!(
                "Neighbouring runs of {} face opposite ways; comparing across them splits each pair of runs into a low half and a high half.",
                count(row.distance)
            ),
        ),
        StageKind::MergeAndDiscard => (
            "Merge pairs of runs and keep the better half",
            format!(
                "Comparing across two sorted runs of {} leaves the {winners} keys in the first, so the second is discarded.",
                count(run)
            ),
        ),
        _ => (
            "Sort a bitonic run by halving the distance",
            format!(
                "Each block of {} rises and falls at most once, so comparing its halves puts every key in the right half.",
                count(2 * row.distance)
            ),
        ),
    };
    if let Discard::Stretch { len, .. } = row.discard {
        why += &format!(" {} can no longer make the top {}.", plural(len, "key"), count(goal.k));
    }
    if row.active < row.live {
        why += &format!(
            " The round leaves out the last {} of a row.",
            plural(row.live - row.active, "key")
        );
    }
    Decision::new(
        rule,
        &[
            ("k", goal.k),
            ("run length", run),
            ("live a row", row.live),
            ("active a row", row.active),
            ("distance", row.distance),
        ],
        why,
    )
}
