//! The tensors of a chain of calls, each as one group reads or makes it.

use super::{Selection, Study};
use crate::core::index::{CallIndex, GroupIndex, SeenIndex, StepNumber, TensorIndex};
use crate::core::layout::{BatchRows, shape};
use crate::core::program::{Goal, Member};
use itertools::Itertools;
use std::ops::Range;

/// One of the tensors that a member of a group reads, or its result. Elements are counted within
/// that tensor alone.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub study: &'a Study,
    pub group: GroupIndex,
    pub member: &'a Member,
    /// Which of the member's inputs it is. It is `None` for the result.
    pub input: Option<usize>,
}

impl Study {
    /// The result of each member of a group.
    pub fn results_of(&self, group: GroupIndex) -> impl DoubleEndedIterator<Item = Site<'_>> {
        let members = self.program.group(group).members.iter();
        members.map(move |member| Site { study: self, group, member, input: None })
    }

    /// The calls that are pictured with a group. In a long list they are those of its operation, and
    /// of the neighbours that pass results on to each other. Otherwise they are all the calls.
    pub fn calls_around(&self, group: GroupIndex) -> Range<CallIndex> {
        let program = &self.program;
        if !self.is_long_list {
            return CallIndex(0)..CallIndex(program.calls.len());
        }
        let own = program.group(group).members[0].operation;
        let chain = self.workload.chains().into_iter().find(|chain| chain.contains(own));
        let operations = chain.map(|chain| chain.operations).unwrap_or_default();
        let run = operations.chunk_by(|&a, &b| a + 1 == b).find(|run| run.contains(&own));
        let groups = run.into_iter().flatten().flat_map(|&it| program.groups_for(it));
        let calls = groups.map(|group| program.group(group).call).minmax().into_option();
        calls.map(|(first, last)| first..last + 1).unwrap_or_default()
    }

    /// Every result, in the order in which they are made.
    pub fn results(&self) -> impl DoubleEndedIterator<Item = Site<'_>> {
        (0..self.program.groups.len()).flat_map(|group| self.results_of(GroupIndex(group)))
    }
}

impl<'a> Site<'a> {
    /// The tensors that its member reads.
    pub fn inputs(self) -> impl Iterator<Item = Self> {
        (0..self.member.reads.len()).map(move |place| self.input(place))
    }

    pub fn input(self, place: usize) -> Self {
        Self { input: Some(place), ..self }
    }

    pub fn goal(self) -> &'a Goal {
        &self.study.program.group(self.group).plan().goal
    }

    pub fn is_copy(self) -> bool {
        self.study.program.group(self.group).plan().is_only_a_copy()
    }

    /// Whether the caller gives it, so that no call makes it.
    pub fn is_given(self) -> bool {
        let given = &self.study.program.given;
        self.input.is_some_and(|place| given.contains_key(&self.member.reads[place]))
    }

    /// `None` for a result that has no name. A copy stands for the tensor that it copies.
    pub fn tensor(self) -> Option<TensorIndex> {
        match self.input {
            Some(place) => Some(self.member.reads[place]),
            None if self.is_copy() => Some(self.member.reads[0]),
            None => self.member.writes.first().copied().flatten(),
        }
    }

    pub fn shape(self) -> Vec<usize> {
        let expansion = &self.study.expansion;
        match self.tensor() {
            Some(tensor) => expansion.workload[tensor].shape.clone(),
            None => expansion.operation(self.member.primitive).result(&expansion.workload).shape,
        }
    }

    pub fn elements(self) -> usize {
        shape::elements(&self.shape())
    }

    /// The result that this tensor is. It is `None` for a tensor that the caller gives.
    pub fn maker(self) -> Option<Self> {
        let Some(place) = self.input else { return Some(self) };
        let tensor = Some(self.member.reads[place]);
        self.study.results().find(|result| result.member.writes.contains(&tensor))
    }

    /// The step that finishes it, which for a given tensor is the start.
    pub fn made_at(self) -> StepNumber {
        let program = &self.study.program;
        let last_step = |maker: Self| {
            let group = program.group(maker.group);
            let before_call = program.call(group.call).steps.start.previous();
            group.steps.last().copied().unwrap_or(before_call)
        };
        self.maker().map_or(StepNumber::START, last_step)
    }

    /// An element as its group counts it, among the tensors of all its members.
    pub fn in_group(self, SeenIndex(element): SeenIndex) -> SeenIndex {
        match self.input {
            None => self.member.output.first + element,
            Some(0) => self.member.input.first + element,
            Some(_) => SeenIndex(element),
        }
    }

    /// `None` until the study has values.
    pub fn value(self, element: SeenIndex) -> Option<f64> {
        let simulation = self.study.simulated_group(self.group)?.simulation.as_ref()?;
        let values = self.input.map_or(&simulation.outputs[0], |place| &simulation.inputs[place]);
        Some(values.at(self.in_group(element).0))
    }

    /// The word that goes with an element, such as the token that a logit scores.
    pub fn label(self, element: SeenIndex) -> Option<&'a str> {
        let Some(maker) = self.maker().filter(|maker| !maker.is_copy()) else {
            return self.study.label(self.tensor()?, element);
        };
        // Within a layer, a tensor as large as the layer's result has that result's labels.
        let operation = maker.member.operation;
        let is_whole = maker.elements() == self.study.member(operation).output.alone.elements();
        self.study.result_label(operation, element).filter(|_| is_whole)
    }

    /// What selects an element, within its group.
    pub fn selection(self, element: SeenIndex) -> Selection {
        let element = self.in_group(element);
        let ports = &self.study.program.group(self.group).plan().inputs;
        match (self.input, self.goal()) {
            (None, _) => Selection::Output(element),
            (Some(place @ 1..), Goal::Map(_)) => Selection::Cell(ports[place].cell(element)),
            (Some(_), _) => Selection::Input(element),
        }
    }

    /// The dimensions of its first input that a fold reduces.
    fn reduced_dims(self) -> Vec<usize> {
        match self.study.expansion.operation(self.member.primitive).reduce() {
            Some(reduce) => reduce.reduced_dims(&self.input(0).shape()),
            // A convolution's partials are summed over their first dimension.
            None => vec![0],
        }
    }

    /// The shape in which a fold reads its input, and that shape with 1 for each reduced dimension.
    pub fn folded_shapes(self) -> [Vec<usize>; 2] {
        let input = self.input(0).shape();
        let (whole, dims) = match self.study.expansion.operation(self.member.primitive).reduce() {
            Some(reduce) => reduce.handed(&input),
            None => (input, self.reduced_dims()),
        };
        let mut kept = whole.clone();
        dims.into_iter().for_each(|dim| kept[dim] = 1);
        [whole, kept]
    }

    /// Its rows, which run along the dimension that the chain reduces or ranks in tensors of this
    /// shape. What a reduction leaves of a row is a row of one value.
    pub fn rows(self) -> BatchRows {
        let own = self.shape();
        let mut is_reduced = false;
        for result in self.study.results() {
            let input = result.input(0);
            match result.goal() {
                Goal::Ranking(ranking) if input.shape() == own || result.shape() == own => {
                    return BatchRows::along(&own, ranking.dim);
                }
                Goal::Fold(_) if input.shape() == own => {
                    if let Some(dim) = result.reduced_dims().into_iter().rfind(|&it| own[it] > 1) {
                        return BatchRows::along(&own, dim);
                    }
                }
                Goal::Fold(_) => is_reduced |= result.shape() == own,
                Goal::Ranking(_) | Goal::Map(_) => {}
            }
        }
        match own.len().checked_sub(1) {
            Some(last) if !is_reduced => BatchRows::along(&own, last),
            _ => BatchRows::along(&[shape::elements(&own), 1], 1),
        }
    }
}
