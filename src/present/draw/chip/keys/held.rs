//! The keys that tiles hold once a step of a network has run, and what the step did to each.

use crate::core::index::{BatchRow, Place, RoundIndex, SeenIndex, ShardOffset, StepNumber};
use crate::core::ipu::{ElementType, Tile};
use crate::core::layout::{Mapping, VarId};
use crate::core::program::{Action, Cell, Relocation, Routine, Swap};
use crate::core::scenario::Side;
use crate::core::sim::Snapshot;
use crate::core::study::{Focus, GroupStudy, Selection};
use crate::present::draw::Subject;
use crate::present::draw::chip::tensor::lit_elements;
use crate::present::draw::chip::token::Contents;
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap};

pub struct HeldKeys {
    pub keys: BTreeMap<Slot, HeldKey>,
    /// Of the keys, and then of what they carry.
    pub types: Vec<ElementType>,
    /// The variable that holds the keys.
    pub var: VarId,
    /// Whether the step is a round of compare-and-swap.
    pub compares: bool,
}

/// A place for a key on a tile, in whichever variable holds the keys.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    pub tile: Tile,
    pub offset: ShardOffset,
}

pub struct HeldKey {
    pub contents: Contents,
    /// Where it was before the step.
    pub came_from: Slot,
    /// The key that it is compared with, in this step or the next.
    pub partner: Option<Slot>,
    /// Whether it sits out that round.
    pub is_idle: bool,
    pub is_discarded: bool,
    pub is_followed: bool,
    pub selection: Option<Selection>,
}

/// The round that a step compares in, or pairs the keys up for.
struct Round<'a> {
    index: RoundIndex,
    swap: &'a Swap,
    places: Mapping,
    has_compared: bool,
}

impl HeldKeys {
    /// The first `shown(tile)` keys of each tile.
    pub fn of(subject: &Subject, step: StepNumber, shown: impl Fn(Tile) -> usize) -> Self {
        let study = subject.study;
        let routine = &study.routine;
        let lanes = lanes_at(routine, step);
        let var = lanes[0];
        let round = routine.swaps().find_position(|(_, swap)| swap.keys == var);
        let round = round.map(|(index, (number, swap))| Round {
            index: RoundIndex(index),
            swap,
            places: swap.round.arrangement.mapping(),
            has_compared: number <= step,
        });
        let compares =
            matches!(routine.step(step), Some(now) if matches!(now.action, Action::Swap(_)));
        // A copy is shown whole, though its second step is what puts some keys in their places.
        let shown_step =
            if routine.copy_steps().contains(&step) { routine.copy_steps().end - 1 } else { step };
        let snapshot = study.simulation.as_ref().map(|simulation| simulation.snapshot(shown_step));
        let origins = origins(routine, step, &shown);

        let mut keys = BTreeMap::new();
        for tile in routine.target.each_tile() {
            for offset in 0..shown(tile).min(routine.variable(var).shard(tile).len()) {
                let slot = Slot { tile, offset: ShardOffset(offset) };
                let mut key = HeldKey {
                    contents: contents(snapshot.as_ref(), &lanes, slot),
                    came_from: origins.get(&slot).copied().unwrap_or(slot),
                    partner: None,
                    is_idle: false,
                    is_discarded: false,
                    is_followed: false,
                    selection: None,
                };
                match &round {
                    Some(round) => round.describe(subject, slot, &mut key),
                    None => key.selection = study.selection_at(slot.cell(var)),
                }
                if let (None, Some(Selection::Input(element))) = (&round, key.selection) {
                    key.contents.carried = carried_by(study, element);
                }
                if let (None, Focus::Key(_)) = (&round, &*subject.focus) {
                    key.is_followed = is_followed_in_tensor(subject, key.selection);
                }
                keys.insert(slot, key);
            }
        }
        let types = lanes.iter().map(|&lane| routine.variable(lane).element).collect();
        Self { keys, types, var, compares }
    }

    pub fn contents(&self) -> Vec<Contents> {
        self.keys.values().map(|key| key.contents).collect()
    }
}

impl Slot {
    fn of(cell: Cell) -> Self {
        Self { tile: cell.tile, offset: cell.offset }
    }

    fn cell(self, var: VarId) -> Cell {
        Cell { var, tile: self.tile, offset: self.offset }
    }
}

impl Round<'_> {
    fn describe(&self, subject: &Subject, slot: Slot, key: &mut HeldKey) {
        let study = subject.study;
        let Some(position) = self.places.element_at(slot.tile, slot.offset) else { return };
        let batch = study.routine.batch();
        let row = BatchRow(position.0 % batch);
        let place = Place(position.0 / batch);
        let comparison = self.swap.round.arrangement.comparison_of(position.0);
        key.partner = comparison.map(|(_, other)| Slot {
            offset: ShardOffset(self.places.locate(other).offset),
            ..slot
        });
        key.is_idle = comparison.is_none();
        if self.has_compared {
            key.is_discarded = self.swap.round.discard.survivor(position.0).is_none();
            key.selection = Some(Selection::Wire { rounds: self.index.0 + 1, row, place });
        } else {
            key.selection = input_at(study, self.index, row, place);
        }
        if let (true, Some(history), Some(partner)) =
            (self.has_compared, study.history(), key.partner)
            && history.across(self.index, row, place) != place
        {
            key.came_from = partner;
        }
        if let Focus::Key(journey) = &*subject.focus
            && let Some(&(before, after)) = journey.places.get(self.index.0)
        {
            key.is_followed =
                journey.row == row && place == if self.has_compared { after } else { before };
        }
    }
}

/// The element of the input that is at a place as a round begins.
fn input_at(
    study: &GroupStudy,
    round: RoundIndex,
    row: BatchRow,
    place: Place,
) -> Option<Selection> {
    let element = study.history()?.element_before(round, row, place);
    Some(Selection::Input(study.row_keys(row)?.index_of(element)))
}

/// Whether an element of the input or the output is the followed key.
fn is_followed_in_tensor(subject: &Subject, element: Option<Selection>) -> bool {
    let (side, SeenIndex(index)) = match element {
        Some(Selection::Input(index)) => (Side::Input, index),
        Some(Selection::Output(index)) => (Side::Output, index),
        _ => return false,
    };
    lit_elements(subject, side).is_some_and(|lit| lit.contains(&index))
}

fn contents(snapshot: Option<&Snapshot>, lanes: &[VarId], slot: Slot) -> Contents {
    let in_lane = |lane: usize| snapshot?.value(slot.cell(*lanes.get(lane)?));
    Contents { value: in_lane(0), carried: in_lane(1) }
}

/// What an element of the input carries. Until the first round, that may lie on another tile.
fn carried_by(study: &GroupStudy, SeenIndex(element): SeenIndex) -> Option<f64> {
    Some(study.simulation.as_ref()?.inputs.get(1)?.at(element))
}

/// Where each key on show was before an exchange.
fn origins(
    routine: &Routine,
    step: StepNumber,
    shown: impl Fn(Tile) -> usize,
) -> HashMap<Slot, Slot> {
    let mut origins = HashMap::new();
    let Some(now) = routine.step(step) else { return origins };
    if let Some(Relocation { original, copy }) = routine.relocation()
        && routine.copy_steps().contains(&step)
    {
        // The keys are shown in the copy from its first step on.
        for tile in routine.target.each_tile().filter(|_| step == routine.copy_steps().start) {
            for offset in 0..shown(tile).min(routine.variable(copy.var).shard(tile).len()) {
                let slot = Slot { tile, offset: ShardOffset(offset) };
                let element = copy.element_in(slot.cell(copy.var));
                origins.extend(element.map(|element| (slot, Slot::of(original.cell(element)))));
            }
        }
        return origins;
    }
    let work = now.action.works().next();
    if let Some(transfer) = work.as_ref().and_then(|work| work.transfers.first()) {
        transfer.moves.for_each(|moved| {
            let cells = moved.cells(transfer.lanes[0]);
            for (from, to) in cells.take_while(|(_, to)| to.offset.0 < shown(to.tile)) {
                origins.insert(Slot::of(to), Slot::of(from));
            }
        });
    }
    origins
}

/// The variables that hold the keys and what they carry, once a step has run.
fn lanes_at(routine: &Routine, step: StepNumber) -> Vec<VarId> {
    let mut lanes: Vec<_> = routine.inputs.iter().map(|port| port.var).collect();
    lanes[0] = routine.input_at(step).var;
    for step in routine.steps_until(step) {
        // Every tile copies or casts the same lanes, so the first speaks for all.
        let Some(work) = step.action.works().next() else { continue };
        let copied = work.transfers.iter().flat_map(|transfer| &transfer.lanes).copied();
        let jobs = work.vertices.iter().flat_map(|vertex| &vertex.jobs);
        let cast = jobs.filter_map(|job| Some((job.inputs.first()?.var, job.outputs.first()?.var)));
        for (from, to) in copied.chain(cast) {
            if let Some(lane) = lanes.iter_mut().find(|lane| **lane == from) {
                *lane = to;
            }
        }
    }
    lanes
}
