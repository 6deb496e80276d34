//! A scenario file as a whole: its tensors, and the calls that are made on them in order.
//!
//! A file with one operation is a workload of one call. Each operation can be had as a
//! [`Scenario`] of its own, and all that concerns one operation is written against that.

mod describe;
mod edit;
mod file;
mod tensor_ref;
mod validate;

pub use edit::CallEdit;
pub use file::File;

use super::{
    ConvReduce, FORMAT_VERSION, MappingKind, MappingSpec, Reduce, Scenario, TargetSpec, Tensor,
    TopK,
};
use crate::core::index::{CallIndex, OperationIndex, TensorIndex};
use crate::core::problem::Problem;
use crate::core::thresholds::PlannerOptions;

#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    pub schema: Option<String>,
    pub title: Option<String>,
    pub target: TargetSpec,
    pub planner: PlannerOptions,
    pub tensors: Vec<Held>,
    /// There is at least one.
    pub calls: Vec<Call>,
    /// The file has a list of `calls`, even if there is only one.
    lists_calls: bool,
}

/// A tensor that the caller holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Held {
    /// Nothing if it is written out in the one operation that reads it.
    pub name: Option<String>,
    pub tensor: Tensor,
}

/// One call of PopLibs.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// It is `reduceMany`, which may be given a single reduction.
    pub is_many: bool,
    /// One for each of its operations.
    pub entries: Vec<Entry>,
}

/// An operation, apart from the tensor that it reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub tensor: TensorIndex,
    pub settings: Settings,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Settings {
    Reduce(Reduce<()>),
    Conv(ConvReduce<()>),
    TopK(TopK<()>),
}

/// Where an operation stands among the calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub call: CallIndex,
    /// Its place among the entries of that call.
    pub entry: usize,
}

impl Settings {
    /// Its key in a file, and that of its tensor.
    fn keys(&self) -> (&'static str, &'static str) {
        match self {
            Self::Reduce(_) => ("reduce", "input"),
            Self::Conv(_) => ("conv_reduce", "partials"),
            Self::TopK(_) => ("top_k", "keys"),
        }
    }

    fn apart_from_tensor(scenario: Scenario) -> (Self, Tensor) {
        if let Some(reduce) = scenario.reduce {
            let (settings, tensor) = reduce.with_tensor(());
            (Self::Reduce(settings), tensor)
        } else if let Some(conv) = scenario.conv_reduce {
            let (settings, tensor) = conv.with_tensor(());
            (Self::Conv(settings), tensor)
        } else {
            let top_k = scenario.top_k.expect("a scenario has an operation");
            let (settings, tensor) = top_k.with_tensor(());
            (Self::TopK(settings), tensor)
        }
    }
}

impl Call {
    fn of_one(entry: Entry) -> Self {
        Self { is_many: false, entries: vec![entry] }
    }
}

impl From<Scenario> for Workload {
    fn from(scenario: Scenario) -> Self {
        let schema = scenario.schema.clone();
        let title = scenario.title.clone();
        let Scenario { target, planner, .. } = scenario;
        let (settings, tensor) = Settings::apart_from_tensor(scenario);
        Self {
            schema,
            title,
            target,
            planner,
            tensors: vec![Held { name: None, tensor }],
            calls: vec![Call::of_one(Entry { tensor: TensorIndex(0), settings })],
            lists_calls: false,
        }
    }
}

impl Workload {
    /// Whether there is nothing but one operation and its tensor.
    pub fn is_single(&self) -> bool {
        self.tensors.len() == 1 && matches!(self.calls[..], [Call { is_many: false, .. }])
    }

    /// Every operation, in the order of the file.
    pub fn entries(&self) -> impl Iterator<Item = (OperationIndex, &Entry)> {
        let entries = self.calls.iter().flat_map(|call| &call.entries);
        entries.enumerate().map(|(index, entry)| (OperationIndex(index), entry))
    }

    pub fn operation_count(&self) -> usize {
        self.calls.iter().map(|call| call.entries.len()).sum()
    }

    /// The operation itself, or the last if there are not that many, as after an edit.
    pub fn nearest(&self, operation: OperationIndex) -> OperationIndex {
        operation.min(OperationIndex(self.operation_count() - 1))
    }

    pub fn position(&self, operation: OperationIndex) -> Position {
        let OperationIndex(mut entry) = self.nearest(operation);
        let mut call = 0;
        while entry >= self.calls[call].entries.len() {
            entry -= self.calls[call].entries.len();
            call += 1;
        }
        Position { call: CallIndex(call), entry }
    }

    pub fn entry(&self, operation: OperationIndex) -> &Entry {
        let Position { call, entry } = self.position(operation);
        &self.calls[call.0].entries[entry]
    }

    pub fn entry_mut(&mut self, operation: OperationIndex) -> &mut Entry {
        let Position { call, entry } = self.position(operation);
        &mut self.calls[call.0].entries[entry]
    }

    pub fn each_tensor(&self) -> impl Iterator<Item = (TensorIndex, &Held)> {
        self.tensors.iter().enumerate().map(|(index, held)| (TensorIndex(index), held))
    }

    pub fn readers(&self, tensor: TensorIndex) -> impl Iterator<Item = OperationIndex> {
        let reading = self.entries().filter(move |(_, entry)| entry.tensor == tensor);
        reading.map(|(operation, _)| operation)
    }

    /// One operation alone on the target, just as it is written.
    pub fn scenario(&self, operation: OperationIndex) -> Scenario {
        let entry = self.entry(operation);
        self.scenario_on(entry, self.tensors[entry.tensor.0].tensor.clone())
    }

    /// The same as it is planned: without its tensor's listed values, which may be very many.
    pub fn scenario_to_plan(&self, operation: OperationIndex) -> Scenario {
        let entry = self.entry(operation);
        let mut tensor = self.tensors[entry.tensor.0].tensor.without_listed_values();
        if let Settings::TopK(top_k) = &entry.settings
            && !self.is_only_ranked(entry.tensor, top_k)
        {
            // A tensor has one layout, so it cannot be createTopKInput's here and linear elsewhere.
            let linear = || MappingSpec::of(MappingKind::Linear);
            tensor.mapping.get_or_insert_with(linear);
            if let Some(copy) = &mut tensor.copy_to {
                copy.mapping.get_or_insert_with(linear);
            }
        }
        self.scenario_on(entry, tensor)
    }

    /// Whether every operation on a tensor is a top-k along the same dimension as this one.
    fn is_only_ranked(&self, tensor: TensorIndex, top_k: &TopK<()>) -> bool {
        let rank = self.tensors[tensor.0].tensor.shape.len();
        self.entries().filter(|(_, entry)| entry.tensor == tensor).all(|(_, entry)| {
            matches!(&entry.settings, Settings::TopK(other) if other.dim_of(rank) == top_k.dim_of(rank))
        })
    }

    fn scenario_on(&self, entry: &Entry, tensor: Tensor) -> Scenario {
        let mut scenario = Scenario {
            schema: self.schema.clone(),
            version: FORMAT_VERSION,
            title: self.title.clone(),
            target: self.target,
            planner: self.planner,
            reduce: None,
            conv_reduce: None,
            top_k: None,
        };
        match entry.settings.clone() {
            Settings::Reduce(reduce) => scenario.reduce = Some(reduce.with_tensor(tensor).0),
            Settings::Conv(conv) => scenario.conv_reduce = Some(conv.with_tensor(tensor).0),
            Settings::TopK(top_k) => scenario.top_k = Some(top_k.with_tensor(tensor).0),
        }
        scenario
    }

    /// Takes back a changed [`Self::scenario`]. Its tensor changes for every operation that reads it.
    pub fn set_scenario(&mut self, operation: OperationIndex, scenario: Scenario) {
        self.title = scenario.title.clone();
        self.target = scenario.target;
        self.planner = scenario.planner;
        let (settings, tensor) = Settings::apart_from_tensor(scenario);
        let entry = self.entry_mut(operation);
        entry.settings = settings;
        let TensorIndex(held) = entry.tensor;
        self.tensors[held].tensor = tensor;
    }

    /// The workload less every value that it lists or embeds. No plan needs them.
    pub fn without_values(&self) -> Self {
        let bare = |Held { name, tensor }: &Held| Held {
            name: name.clone(),
            tensor: tensor.without_listed_values(),
        };
        let mut calls = self.calls.clone();
        for entry in calls.iter_mut().flat_map(|call| &mut call.entries) {
            match &mut entry.settings {
                Settings::Reduce(reduce) => reduce.initial = None,
                Settings::TopK(top_k) => top_k.values = None,
                Settings::Conv(_) => {}
            }
        }
        Self {
            schema: self.schema.clone(),
            title: self.title.clone(),
            target: self.target,
            planner: self.planner,
            tensors: self.tensors.iter().map(bare).collect(),
            calls,
            lists_calls: self.lists_calls,
        }
    }

    /// The key path of a call, less the key of its kind. It is empty where there is no list.
    fn call_prefix(&self, call: CallIndex) -> String {
        if self.lists_calls { format!("calls[{call}].") } else { String::new() }
    }

    /// The key path of a call.
    pub fn call_path(&self, call: CallIndex) -> String {
        let Call { is_many, entries } = &self.calls[call.0];
        let key = if *is_many { "reduce_many" } else { entries[0].settings.keys().0 };
        self.call_prefix(call) + key
    }

    /// The key path of an operation.
    pub fn operation_path(&self, operation: OperationIndex) -> String {
        let Position { call, entry } = self.position(operation);
        let path = self.call_path(call);
        if self.calls[call.0].is_many { format!("{path}[{entry}]") } else { path }
    }

    /// The key path of a tensor.
    pub fn tensor_path(&self, tensor: TensorIndex) -> String {
        match (&self.tensors[tensor.0].name, self.readers(tensor).next()) {
            (None, Some(reader)) => {
                let (_, key) = self.entry(reader).settings.keys();
                format!("{}.{key}", self.operation_path(reader))
            }
            (name, _) => format!("tensors.{}", name.as_deref().unwrap_or_default()),
        }
    }

    /// Moves a problem of one operation's own scenario to its place in the file.
    pub fn blame(&self, operation: OperationIndex, problem: Problem) -> Problem {
        let entry = self.entry(operation);
        let (key, tensor_key) = entry.settings.keys();
        let place = if let Some(rest) = problem.place.strip_prefix(&format!("{key}.{tensor_key}")) {
            self.tensor_path(entry.tensor) + rest
        } else if let Some(rest) = problem.place.strip_prefix(key) {
            self.operation_path(operation) + rest
        } else {
            return problem;
        };
        Problem { place, ..problem }
    }
}
