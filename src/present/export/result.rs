//! The simulated results as JSON. Values are turned into text only as they are written.

use crate::core::index::{OperationIndex, SeenIndex};
use crate::core::ipu::ElementType;
use crate::core::scenario::{Number, Values};
use crate::core::study::{Outcome, Study};
use crate::present::explain;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

#[derive(Serialize)]
struct ResultJson {
    max_error: Number,
    notices: Vec<String>,
    /// The first operation's.
    output: TensorJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    carried: Option<TensorJson>,
    outputs: Vec<OperationJson>,
}

#[derive(Serialize)]
struct OperationJson {
    name: String,
    max_error: Number,
    input_error: Number,
    arithmetic_error: Number,
    overflows: usize,
    #[serde(flatten)]
    output: TensorJson,
    /// The label of each value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    labels: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    carried: Option<TensorJson>,
}

#[derive(Clone, Serialize)]
struct TensorJson {
    shape: Vec<usize>,
    #[serde(rename = "type")]
    element: ElementType,
    #[serde(serialize_with = "as_numbers")]
    values: Values,
}

/// The results of a program, gathered as each of its chains is simulated.
#[derive(Default)]
pub struct GatheredResults {
    outputs: BTreeMap<OperationIndex, OperationJson>,
    notices: Vec<String>,
    is_single: bool,
}

impl GatheredResults {
    /// Takes the results of the chain that a study has simulated.
    pub fn add(&mut self, study: &Study) {
        let result = |&operation| Some((operation, OperationJson::of(study, operation)?));
        self.outputs.extend(study.chain().operations.iter().filter_map(result));
        self.notices.extend(notices(study));
        self.is_single = study.workload.is_single();
    }

    /// `None` if no values were computed.
    pub fn into_json(self) -> Option<impl Serialize> {
        let mut outputs = self.outputs.into_values().collect_vec();
        let errors = outputs.iter().map(|output| output.max_error.0);
        let max_error = Number(errors.fold(0.0, f64::max));
        let first = outputs.first_mut()?;
        // What a lone operation carries is listed only once.
        let carried = if self.is_single { first.carried.take() } else { first.carried.clone() };
        let output = first.output.clone();
        let notices = self.notices.into_iter().unique().collect();
        Some(ResultJson { max_error, notices, output, carried, outputs })
    }
}

fn notices(study: &Study) -> Vec<String> {
    let linked = [explain::notices(study), explain::caveats(&study.program)].concat();
    let mut notices: Vec<_> = linked.iter().map(ToString::to_string).collect();
    notices.extend(explain::overflow(study).map(|link| link.label));
    notices.extend(explain::wrong_choices(study));
    notices.extend(study.simulated_groups().flat_map(explain::kernel_notes).unique());
    notices
}

impl OperationJson {
    fn of(study: &Study, operation: OperationIndex) -> Option<Self> {
        let mut tensors = study.outcomes(operation).into_iter().filter_map(TensorJson::of);
        let errors = study.errors_of(operation)?;
        let output = tensors.next()?;
        let elements = (0..output.values.words.len()).map(SeenIndex);
        let labels = elements.map_while(|element| study.result_label(operation, element));
        Some(Self {
            labels: labels.map(String::from).collect(),
            name: study.workload.operation_name(operation),
            max_error: Number(errors.total.absolute),
            input_error: Number(errors.from_input.absolute),
            arithmetic_error: Number(errors.from_arithmetic.absolute),
            overflows: study.overflows_of(operation)?,
            output,
            carried: tensors.next(),
        })
    }
}

impl TensorJson {
    fn of(Outcome { shape, element, values, .. }: Outcome) -> Option<Self> {
        Some(Self { shape, element, values: values? })
    }
}

fn as_numbers<S: Serializer>(values: &Values, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(Number))
}
