//! The one value that every view of a fold follows: the selection, or else a typical value.

use super::Subject;
use crate::core::funnel::{Counts, Funnel, Hop, Route, Through};
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::program::{Cell, Fold, Provenance};
use crate::core::sim::{Derivation, Snapshot};
use crate::core::study::{Focus, Selection};
use crate::present::explain::Caption;
use crate::present::explain::captions::fold::{self, FollowedValue};
use itertools::Itertools;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

/// A fold at one step, with its followed value.
pub struct Followed<'a> {
    pub subject: Subject<'a>,
    pub fold: &'a Fold,
    pub funnel: &'a Funnel,
    /// The place in the funnel of the step's stage. Until the input is in place, it is the first.
    pub place: usize,
    pub route: Route<'a>,
    snapshots: RefCell<BTreeMap<StepNumber, Snapshot<'a>>>,
}

impl<'a> Followed<'a> {
    /// `None` if the plan has nothing to do.
    pub fn of(subject: &Subject<'a>, fold: &'a Fold) -> Option<Rc<Self>> {
        let funnel = subject.study.funnel(fold);
        let place = funnel.place_at(subject.step)?;
        let guide = guide(subject);
        let route = Route::of(funnel, through(subject, &guide, fold, place))?;
        let subject = subject.clone();
        Some(Rc::new(Self { subject, fold, funnel, place, route, snapshots: RefCell::default() }))
    }

    /// Where the value is in the present stage.
    pub fn hop(&self) -> &Hop<'a> {
        &self.route.hops[self.place]
    }

    pub fn counts(&self) -> Counts<'a> {
        match self.is_marked() {
            true => Counts::following(self.funnel, self.hop().column.column),
            false => Counts::of_all(self.funnel),
        }
    }

    /// Whether the value is to be marked. A figure can leave its marks out.
    pub fn is_marked(&self) -> bool {
        !self.subject.medium.omits.path
    }

    /// Whether the input has yet to be copied into another layout, or is being copied now.
    pub fn is_copying(&self) -> bool {
        let routine = &self.subject.study.routine;
        routine.relocation().is_some() && self.subject.step < routine.copy_steps().end
    }

    /// What a cell holds once a step has run, if the plan has values.
    pub fn value(&self, cell: Cell, step: StepNumber) -> Option<f64> {
        let simulation = self.subject.study.simulation.as_ref()?;
        let mut snapshots = self.snapshots.borrow_mut();
        snapshots.entry(step).or_insert_with(|| simulation.snapshot(step)).value(cell)
    }

    /// The value as it is in the present step: an operand, and then the result that it goes into.
    pub fn present_value(&self) -> Option<f64> {
        let hop = self.hop();
        let made = hop.column.result;
        match hop.operand().filter(|_| self.subject.step < made.step) {
            Some(operand) => self.value(operand.cell, operand.read_at),
            None => self.value(made.cell, made.step),
        }
    }

    /// Every cell that holds the value in some of the stages, or a total that it is part of.
    pub fn trail(&self, places: Range<usize>) -> HashSet<Cell> {
        let routine = &self.subject.study.routine;
        let mut trail = HashSet::new();
        if !self.is_marked() {
            return trail;
        }
        let provenance = Provenance::new(routine);
        for hop in &self.route.hops[places.clone()] {
            trail.extend(hop.cells());
            // On its way to the vertex that reads it, a value may be copied or cast several times.
            let last = hop.operand().and_then(|it| provenance.last_write(it.cell, it.read_at));
            let line = provenance.line_from(last);
            trail.extend(line.map_while(|copy| copy.sources().exactly_one().ok()));
        }
        if places.end == self.funnel.stages.len() {
            trail.insert(routine.outputs[0].cell(self.hop().column.output));
        }
        trail
    }

    /// All the values that the followed one is combined with, if they are few enough to write out.
    fn terms(&self) -> Option<Vec<f64>> {
        const MOST_TERMS: usize = 5;
        let hop = self.hop();
        let rows = Some(hop.column.rows()).filter(|rows| (2..=MOST_TERMS).contains(rows))?;
        let operands = (0..rows).map(|row| hop.close_up.operand(&hop.column, row));
        operands.map(|operand| self.value(operand.cell, operand.read_at)).collect()
    }

    pub fn caption(&self) -> Caption {
        let hop = self.hop();
        let made = hop.column.result;
        let followed = self.is_marked().then(|| FollowedValue {
            hop,
            value: hop.operand().and_then(|operand| self.value(operand.cell, operand.read_at)),
            result: self.value(made.cell, made.step),
            terms: self.terms(),
        });
        fold::caption(self.subject.study, self.fold, self.counts(), self.subject.step, followed)
    }
}

/// What the route must keep to: the selection, or else the value that is followed through a chain.
fn guide(subject: &Subject) -> Rc<Focus> {
    /// A trace of more values than this would slow every edit, so only the column is kept to.
    const MOST_TRACED: usize = 4096;
    let input = subject.result().input(0);
    let is_free = matches!(*subject.focus, Focus::Nothing);
    let is_small = subject.study.routine.inputs[0].elements() <= MOST_TRACED;
    match subject.chain.as_ref().and_then(|chain| chain.at(input)) {
        Some(element) if is_free && is_small => subject.study.focus(Some(input.selection(element))),
        _ => subject.focus.clone(),
    }
}

fn through<'s>(subject: &Subject, guide: &'s Focus, fold: &Fold, place: usize) -> Through<'s> {
    let output_of_input = |SeenIndex(input)| SeenIndex(fold.matrix.seen_to_column().at(input));
    let output = match (&*subject.focus, subject.selection) {
        (Focus::Nothing, _) => {
            let result = subject.result();
            subject.chain.as_ref().and_then(|chain| Some(result.in_group(chain.at(result)?)))
        }
        (Focus::Tile(tile), _) => return Through::Tile { tile: *tile, place },
        (_, Some(Selection::Output(output))) => Some(output),
        (_, Some(Selection::Input(input))) => Some(output_of_input(input)),
        (Focus::Value { cell, .. }, _) => Derivation::column(&subject.study.routine, *cell),
        _ => None,
    };
    let Some(output) = output else { return Through::TypicalPieces };
    let marks = match guide {
        Focus::Value { trace, .. } => Some(trace.marks()),
        _ => None,
    };
    Through::Column { column: subject.study.funnel(fold).order.column(output), marks }
}
