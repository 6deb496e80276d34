//! One value followed from call to call: an element of each tensor that it comes from or goes into.

use super::{Focus, Selection, Site, Study};
use crate::core::index::{
    BatchRow, GroupIndex, OperationIndex, Place, PrimitiveIndex, SeenIndex, StepNumber, TensorIndex,
};
use crate::core::layout::{IndexMap, shape};
use crate::core::program::Goal;
use crate::core::scenario::{Operation, Side};
use crate::core::sim::{Derivation, Fate};
use std::collections::BTreeMap;

/// Of the many values behind the result of a reduction, it holds only one.
#[derive(Default)]
pub struct ChainTrace {
    tensors: BTreeMap<TensorIndex, SeenIndex>,
    /// Results are kept apart from tensors, because one may have no name.
    results: BTreeMap<(GroupIndex, PrimitiveIndex), SeenIndex>,
}

impl Study {
    /// The group that has work in a step, or before the first step, the first group. Of several that
    /// share the step, one that `is_preferred` is taken.
    pub fn running_group(
        &self,
        step: StepNumber,
        is_preferred: impl Fn(GroupIndex) -> bool,
    ) -> GroupIndex {
        let running = || self.program.groups_at(step);
        running().find(|&group| is_preferred(group)).or(running().next()).unwrap_or_default()
    }

    /// Whether a group of a chain has its call to itself.
    pub fn runs_alone(&self, group: GroupIndex) -> bool {
        self.is_chain && self.program.groups_of(self.program.group(group).call).count() == 1
    }

    /// The group that a selected value belongs to. In a chain the selection names it, and otherwise
    /// it is the one that makes the chosen operation's result.
    pub fn selected_group(&self, chosen: OperationIndex, named: Option<GroupIndex>) -> GroupIndex {
        let exists = |group: &GroupIndex| self.is_chain && group.0 < self.program.groups.len();
        named.filter(exists).unwrap_or_else(|| self.group_of(chosen))
    }

    /// Follows a value that is selected in a group. It is `None` if the selection is no value.
    pub fn trace_selection(&self, group: GroupIndex, selection: Selection) -> Option<ChainTrace> {
        let (site, element) = self.selected_element(group, selection)?;
        let mut trace = ChainTrace::default();
        trace.mark(site, element);
        self.results().rev().for_each(|result| trace.go_back(result));
        self.results().for_each(|result| trace.go_on(result));
        // What the value goes into has other inputs too, such as the total of its row.
        self.results().rev().for_each(|result| trace.go_back(result));
        Some(trace)
    }

    /// Follows a telling element of each final result, for a reader who has selected nothing.
    pub fn trace_typical(&self) -> ChainTrace {
        let has_ranking = self.results().any(|result| matches!(result.goal(), Goal::Ranking(_)));
        let mut trace = ChainTrace::default();
        for result in self.results().rev() {
            if trace.at(result).is_none() && result.elements() > 0 {
                trace.mark(result, typical_element(result, has_ranking));
            }
            trace.go_back(result);
        }
        trace
    }

    /// The element of a tensor that a selection is, or is a copy of, or else goes into.
    fn selected_element(
        &self,
        group: GroupIndex,
        selection: Selection,
    ) -> Option<(Site<'_>, SeenIndex)> {
        let on_side = |side: Side, SeenIndex(element)| {
            let holds = |result: &Site| result.member.section(side).range().contains(&element);
            let result = self.results_of(group).find(holds)?;
            let site = if side == Side::Input { result.input(0) } else { result };
            Some((site, SeenIndex(element - result.member.section(side).first.0)))
        };
        let part = self.kept_group(group);
        let routine = &part.routine;
        match (selection, &*part.focus(Some(selection)), &routine.goal) {
            (Selection::Input(element), ..) => on_side(Side::Input, element),
            (Selection::Output(element), ..) => on_side(Side::Output, element),
            (_, Focus::Key(journey), Goal::Ranking(ranking)) => {
                on_side(Side::Input, ranking.input_rows.element(journey.row, journey.element))
            }
            (_, &Focus::Value { cell, .. }, _) => match part.input_behind(cell) {
                Some((0, element)) => on_side(Side::Input, element),
                Some((place, element)) => {
                    Some((self.results_of(group).next()?.input(place), element))
                }
                None => on_side(Side::Output, Derivation::column(routine, cell)?),
            },
            _ => None,
        }
    }
}

/// Where the largest value of the first row is what matters, it is that. Otherwise it lies well
/// along that row, away from the tile that is likely to finish the row's reductions.
fn typical_element(result: Site, has_ranking: bool) -> SeenIndex {
    /// In a softmax of a longer row than this, most values come to almost nothing.
    const LONG_ROW: usize = 32;
    let rows = result.rows();
    let operation = result.study.workload.operation(result.member.operation);
    let is_softmax = matches!(operation, Operation::Layer(layer) if !layer.kind.is_norm());
    let well_along = rows.element(BatchRow(0), Place(2 * rows.row_len() / 3));
    if !(has_ranking || is_softmax && rows.row_len() > LONG_ROW) {
        return well_along;
    }
    let values = rows.elements_of(BatchRow(0)).map_while(|it| Some((it, result.value(it)?)));
    let largest = values.reduce(|best, next| if next.1 > best.1 { next } else { best });
    largest.map_or(rows.element(BatchRow(0), Place(0)), |(element, _)| element)
}

impl ChainTrace {
    /// The followed element of a tensor. It is `None` if the value does not pass through it.
    pub fn at(&self, site: Site) -> Option<SeenIndex> {
        if let Some(place) = site.input {
            return self.tensors.get(&site.member.reads[place]).copied();
        }
        let mut named = site.member.writes.iter().flatten();
        let own = self.results.get(&(site.group, site.member.primitive));
        own.or_else(|| named.find_map(|tensor| self.tensors.get(tensor))).copied()
    }

    /// A tensor keeps the first element that is marked in it.
    fn mark(&mut self, site: Site, element: SeenIndex) {
        if site.input.is_none() {
            self.results.entry((site.group, site.member.primitive)).or_insert(element);
        }
        if let Some(tensor) = site.tensor() {
            self.tensors.entry(tensor).or_insert(element);
        }
    }

    /// Marks what a followed result is made from.
    fn go_back(&mut self, result: Site) {
        let Some(element) = self.at(result) else { return };
        for input in result.inputs().filter(|input| input.elements() > 0) {
            let source = match result.goal() {
                Goal::Map(_) => Some(repeated_at(&input.shape(), &result.shape(), element)),
                Goal::Fold(_) => {
                    let [whole, kept] = result.folded_shapes();
                    Some(first_repeat(&kept, &whole, element))
                }
                Goal::Ranking(_) => {
                    let network = result.study.simulated_group(result.group);
                    network.and_then(|network| network.key_in_result_at(element))
                }
            };
            if let Some(source) = source {
                self.mark(input, source);
            }
        }
    }

    /// Marks the element of a result that its largest followed input goes into.
    fn go_on(&mut self, result: Site) {
        let followed = result.inputs().filter_map(|input| Some((input, self.at(input)?)));
        let Some((input, element)) = followed.max_by_key(|(input, _)| input.elements()) else {
            return;
        };
        let next = match result.goal() {
            _ if result.elements() == 0 => None,
            Goal::Map(_) => Some(first_repeat(&input.shape(), &result.shape(), element)),
            Goal::Fold(_) => {
                let [whole, kept] = result.folded_shapes();
                Some(repeated_at(&kept, &whole, element))
            }
            Goal::Ranking(ranking) => {
                let network = result.study.simulated_group(result.group);
                let row = ranking.input_rows.row_of(element);
                let keys = network.and_then(|network| network.row_keys(row));
                match keys.map(|keys| keys.journey(ranking.input_rows.place_of(element)).fate) {
                    Some(Fate::Ranked(place)) => Some(ranking.output_rows().element(row, place)),
                    Some(Fate::KnockedOut { .. }) | None => None,
                }
            }
        };
        if let Some(next) = next {
            self.mark(result, next);
        }
    }
}

/// The element of a small tensor that a broadcast puts at an element of a large one.
fn repeated_at(small: &[usize], large: &[usize], SeenIndex(element): SeenIndex) -> SeenIndex {
    SeenIndex(IndexMap::broadcast(large, small).at(element))
}

/// The first element of a large tensor at which a broadcast puts an element of a small one.
fn first_repeat(small: &[usize], large: &[usize], SeenIndex(element): SeenIndex) -> SeenIndex {
    let from_last = shape::unflatten_index(small, element).into_iter().rev();
    let strides = shape::strides(large).into_iter().rev();
    SeenIndex(from_last.zip(strides).map(|(index, stride)| index * stride).sum())
}
