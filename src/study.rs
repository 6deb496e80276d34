//! One scenario and all that follows from it. The dearer parts are worked out when first asked for.

use crate::cost::{Cost, Flow, PairTraffic};
use crate::ipu::Tile;
use crate::problem::Result;
use crate::program::{Cell, Goal, Program};
use crate::scenario::{Dataset, Scenario, limits};
use crate::sim::{Accuracy, Error, History, Journey, REFERENCE_BLOCK, Simulation, Trace, reference};
use serde::{Deserialize, Serialize};
use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

/// The one thing that lights up in every view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    Tile(Tile),
    /// An element of the input or the output, counted row-major.
    Input(usize),
    Output(usize),
    Cell(Cell),
    /// The key at a place in a batch row, once this many rounds have compared.
    Wire {
        rounds: usize,
        row: usize,
        place: usize,
    },
}

/// A selection, followed through the program.
pub enum Focus {
    Nothing,
    Tile(Tile),
    /// With the tiles that it touches, and its elements of the input and the output.
    Value {
        cell: Cell,
        trace: Trace,
        tiles: Vec<bool>,
        elements: [Vec<usize>; 2],
    },
    Key(Journey),
    /// A value that cannot be followed, and why.
    Untraced(&'static str),
}

/// A batch row, and the rounds done and places at which it is sampled.
type RankQuery = (usize, Range<usize>, Vec<usize>);
type Ranks = Rc<[Option<u8>]>;
type Reference = Rc<Vec<Vec<f64>>>;

pub struct Study {
    pub scenario: Scenario,
    pub program: Rc<Program>,
    pub cost: Cost,
    pub simulation: Option<Simulation>,
    /// Values that lost accuracy on the way in, or why there are none.
    pub notices: Vec<String>,
    reference: RefCell<Option<(usize, Reference)>>,
    error: OnceCell<Error>,
    accuracy: OnceCell<Accuracy>,
    flow: OnceCell<Flow>,
    traffic_matrix: OnceCell<Vec<PairTraffic>>,
    key_ranks: RefCell<Option<(RankQuery, Ranks)>>,
    focus: RefCell<Option<(Selection, Rc<Focus>)>>,
}

impl Study {
    pub fn plan(scenario: Scenario) -> Result<Self> {
        Ok(Self::of(crate::plan::plan(&scenario)?, scenario))
    }

    pub fn of(program: Program, scenario: Scenario) -> Self {
        let program = Rc::new(program);
        let mut study = Self {
            cost: Cost::of(&program),
            notices: Vec::new(),
            scenario,
            program,
            simulation: None,
            reference: RefCell::default(),
            error: OnceCell::new(),
            accuracy: OnceCell::new(),
            flow: OnceCell::new(),
            traffic_matrix: OnceCell::new(),
            key_ranks: RefCell::default(),
            focus: RefCell::default(),
        };
        study.notices.extend(study.beyond_simulation().map(|why| format!("The plan is shown without values: {why}.")));
        study
    }

    /// Why there is no room for its values, if there is none.
    pub fn beyond_simulation(&self) -> Option<String> {
        let scattered =
            limits::too_many_to_simulate(self.program.pieces, "separate pieces", limits::SIMULATED_PLAN_PIECES);
        self.scenario.beyond_simulation().or(scattered.map(|why| format!("its {why}")))
    }

    pub fn simulate(&mut self, file: Option<&Dataset>, progress: &mut dyn FnMut(f32)) -> Result<()> {
        self.scenario.require_room(self.beyond_simulation())?;
        let inputs = self.scenario.inputs(file)?;
        self.notices = inputs.notices;
        self.simulation = Some(Simulation::run(self.program.clone(), inputs.tensors, progress));
        self.focus.take();
        Ok(())
    }

    pub fn last_step(&self) -> usize {
        self.program.steps.len()
    }

    /// The block of the reference that holds an output. The last one asked for is kept.
    pub fn reference(&self, output: usize) -> Option<Reference> {
        let (inputs, start) = (&self.simulation.as_ref()?.inputs, output - output % REFERENCE_BLOCK);
        let mut known = self.reference.borrow_mut();
        known.take_if(|(other, _)| *other != start);
        Some(known.get_or_insert_with(|| (start, reference(&self.program.goal, inputs, start).into())).1.clone())
    }

    /// The first output's error against the reference.
    pub fn error(&self) -> Option<Error> {
        let output = &self.simulation.as_ref()?.outputs[0];
        Some(*self.error.get_or_init(|| {
            let mut error = Error::default();
            for start in (0..output.words.len()).step_by(REFERENCE_BLOCK).rev() {
                let block = self.reference(start).unwrap_or_default();
                block[0].iter().zip(start..).for_each(|(&exact, index)| error.note(output.at(index), exact));
            }
            error
        }))
    }

    pub fn is_traceable(&self) -> bool {
        self.program.inputs[0].elements().max(self.program.outputs[0].elements()) <= limits::TRACED_ELEMENTS
    }

    pub fn accuracy(&self) -> Option<&Accuracy> {
        let simulation = self.simulation.as_ref().filter(|_| self.is_traceable() && !self.program.is_ranking())?;
        Some(self.accuracy.get_or_init(|| Accuracy::of(simulation)))
    }

    pub fn history(&self) -> Option<&History> {
        let simulation = self.simulation.as_ref().filter(|_| self.program.is_ranking())?;
        Some(&simulation.history)
    }

    pub fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| Flow::of(&self.program, &self.cost))
    }

    pub fn traffic_matrix(&self, work_out: impl FnOnce() -> Vec<PairTraffic>) -> &[PairTraffic] {
        self.traffic_matrix.get_or_init(work_out)
    }

    /// The last answer is kept, as a playing network asks the same at every step.
    pub fn key_ranks(&self, row: usize, rounds: Range<usize>, places: Vec<usize>) -> Option<Ranks> {
        let (simulation, history, query) = (self.simulation.as_ref()?, self.history()?, (row, rounds, places));
        let mut known = self.key_ranks.borrow_mut();
        known.take_if(|(other, _)| *other != query);
        let work_out = || (query.clone(), history.ranks(simulation, row, query.1.clone(), &query.2).into());
        Some(known.get_or_insert_with(work_out).1.clone())
    }

    /// The tiles that a focus lights up at a step, in order.
    pub fn tiles_of(&self, focus: &Focus, step: usize) -> Vec<Tile> {
        let program = &self.program;
        match focus {
            Focus::Tile(tile) => vec![*tile],
            Focus::Value { tiles, .. } => program.target.each_tile().filter(|tile| tiles[tile.index()]).collect(),
            Focus::Key(Journey { row, element, places, .. }) => {
                // A round's keys are in place from its exchange, the step before it.
                let Some((round, (_, swap))) =
                    program.swaps().enumerate().take_while(|(_, (at, _))| *at <= step + 1).last()
                else {
                    return vec![
                        program.inputs[0].cell(row * (program.inputs[0].elements() / program.batch()) + element).tile,
                    ];
                };
                places
                    .get(round)
                    .map(|(before, _)| swap.round.arrangement.tile_of(before * program.batch() + row))
                    .into_iter()
                    .collect()
            }
            Focus::Nothing | Focus::Untraced(_) => Vec::new(),
        }
    }

    /// What choosing a cell selects. In a network that is the key which its round leaves there.
    pub fn selection_at(&self, cell: Cell) -> Option<Selection> {
        let program = &self.program;
        if !program.is_ranking() {
            return Some(Selection::Cell(cell));
        }
        let Some((round, (_, swap))) =
            program.swaps().enumerate().find(|(_, (_, swap))| swap.lanes().any(|var| var == cell.var))
        else {
            let is_late = *program.variable(cell.var).live.end() == self.last_step();
            let (port, select): (_, fn(_) -> _) =
                if is_late { (&program.outputs[0], Selection::Output) } else { (&program.inputs[0], Selection::Input) };
            let placed_alike =
                program.variable(port.var).shard(cell.tile) == program.variable(cell.var).shard(cell.tile);
            return port.element_in(Cell { var: port.var, ..cell }).filter(|_| placed_alike).map(select);
        };
        let position = swap.round.arrangement.mapping().element_at(cell.tile, cell.offset)?;
        Some(Selection::Wire { rounds: round + 1, row: position % program.batch(), place: position / program.batch() })
    }

    /// A selection that names nothing in this program, as after an edit, selects nothing.
    pub fn focus(&self, selection: Option<Selection>) -> Rc<Focus> {
        let Some(selection) = selection else { return Rc::new(Focus::Nothing) };
        let mut known = self.focus.borrow_mut();
        known.take_if(|(other, _)| *other != selection);
        known.get_or_insert_with(|| (selection, Rc::new(self.follow(selection).unwrap_or(Focus::Nothing)))).1.clone()
    }

    fn follow(&self, selection: Selection) -> Option<Focus> {
        let program = &self.program;
        let (input, output) = (&program.inputs[0], &program.outputs[0]);
        let exists = |cell: &Cell| {
            let variable = program.variables.get(cell.var.0).filter(|_| cell.tile.index() < program.target.tiles);
            variable.is_some_and(|variable| cell.offset < variable.shard(cell.tile).len())
        };
        let cell = match (selection, &program.goal) {
            (Selection::Tile(tile), _) => return (tile.index() < program.target.tiles).then_some(Focus::Tile(tile)),
            (_, Goal::Ranking { .. }) => return self.follow_key(selection),
            (Selection::Input(index), _) => (index < input.elements()).then(|| input.cell(index)),
            (Selection::Output(index), _) => (index < output.elements()).then(|| output.cell(index)),
            (Selection::Cell(cell), _) => Some(cell).filter(exists),
            (Selection::Wire { .. }, _) => None,
        }?;
        if !self.is_traceable() {
            return Some(Focus::Untraced("This tensor is too large for its values to be traced one by one."));
        }
        let trace = Trace::of(program, cell);
        let elements = [input, output].map(|port| {
            trace
                .marks()
                .read(program, port)
                .iter()
                .enumerate()
                .filter_map(|(index, marked)| marked.then_some(index))
                .collect()
        });
        Some(Focus::Value {
            cell,
            elements,
            tiles: program.target.each_tile().map(|tile| trace.touches(program, tile)).collect(),
            trace,
        })
    }

    fn follow_key(&self, selection: Selection) -> Option<Focus> {
        let Goal::Ranking { batch, n, k, .. } = self.program.goal else { return None };
        let (Some(simulation), Some(history)) = (&self.simulation, self.history()) else {
            return Some(Focus::Untraced("Without values, a key's way through the network is not known."));
        };
        let (row, element) = match selection {
            Selection::Input(index) if index < batch * n => (index / n, index % n),
            Selection::Output(index) if index < batch * k => {
                (index / k, history.element_before(self.program.swaps().count(), index / k, index % k))
            }
            Selection::Wire { rounds: 0, row, place } if row < batch && place < n => (row, place),
            Selection::Wire { rounds, row, place } if row < batch && rounds > 0 => {
                self.program.swaps().nth(rounds - 1).filter(|(_, swap)| place < swap.round.arrangement.live / batch)?;
                (row, history.element_after(rounds - 1, row, place))
            }
            _ => return None,
        };
        Some(Focus::Key(history.journey(simulation, row, element)))
    }
}
