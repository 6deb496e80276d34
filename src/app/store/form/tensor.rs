//! A tensor in the sentence: "an 8 × 4 tensor of half".

use super::field::Fields;
use super::{Control, Field, FormPart, FormPhrase, FormTopic, words};
use crate::core::index::TensorIndex;
use crate::core::ipu::ElementType;
use crate::core::scenario::{Number, Tensor, Workload};
use crate::core::words::clipped;
use itertools::Itertools;

pub const FLOATING_TYPES: [ElementType; 2] = [ElementType::Half, ElementType::Float];

pub const SHAPE_HINT: &str = "The size of each dimension, outermost first, such as 64 × 768.";

pub fn fields_of(index: TensorIndex) -> Fields<Tensor> {
    Fields::new("tensor", move |workload| workload.tensors.get_mut(index.0))
}

pub fn phrases(
    workload: &Workload,
    index: TensorIndex,
    shape_hint: &'static str,
) -> Vec<FormPhrase> {
    let tensor = &workload[index];
    let shape = fields_of(index)
        .field("shape", "Shape", &tensor.shape, |it, shape| it.reshape(&shape))
        .placeholder("scalar")
        .hint(shape_hint);
    let part = FormPart::new(FormTopic::Values, summary(workload, tensor), values(workload, index));
    let noun = if tensor.shape.len() == 1 { "element tensor of" } else { "tensor of" };
    vec![
        words(article(&tensor.shape)),
        FormPhrase::Field(shape),
        words(noun),
        FormPhrase::Part(part),
    ]
}

/// The article that suits the first size as it is spoken: "an 8", "an 11,000", but "a 110".
fn article(shape: &[usize]) -> &'static str {
    let mut leading = shape.first().copied().unwrap_or(0);
    while leading >= 1000 {
        leading /= 1000;
    }
    if matches!(leading, 8 | 11 | 18 | 80..=89 | 800..=899) { "an" } else { "a" }
}

fn source_name(tensor: &Tensor) -> Option<String> {
    tensor.sample.map(|sample| sample.to_string()).or(tensor.file.clone())
}

/// In a long list every tensor has the same file, so that goes without saying.
fn summary(workload: &Workload, tensor: &Tensor) -> String {
    const LONGEST_NAME: usize = 20;
    match tensor.file.as_ref().filter(|_| !workload.is_long_list()) {
        Some(name) => format!("{}, from {}", tensor.element, clipped(name, LONGEST_NAME)),
        None => tensor.element.to_string(),
    }
}

fn values(workload: &Workload, index: TensorIndex) -> Vec<Field> {
    let tensor = &workload[index];
    let own = fields_of(index);
    let readers = workload
        .operations()
        .map(|(_, it)| it)
        .filter(|it| it.inputs().contains(&index))
        .collect_vec();
    let is_offered = |&&element: &&ElementType| {
        element == tensor.element || readers.iter().all(|reader| reader.accepts(element))
    };
    let element = own
        .field("type", "Type", &Some(tensor.element), |it, to| it.element = to.unwrap_or_default())
        .names(ElementType::ALL.iter().filter(is_offered))
        .hint(
            "half is a 16-bit floating-point number, good to about 3 digits and up to 65,504. \
             float has 32 bits.",
        );
    let mut fields = vec![element, data_field(&own, "Data", tensor)];
    // A seed would do nothing to real values.
    if tensor.is_seeded() {
        let seed =
            own.field("seed", "Seed", &Some(tensor.seed), |it, to| it.seed = to.unwrap_or(0));
        fields.push(seed.placeholder("0").hint("Another seed gives other random values."));
    }
    let freed = own.field("freed", "Input freed", &tensor.freed, |it, on| it.freed = on);
    fields.push(freed.hint("The tensor's memory is free once it has been read."));
    let is_temporary =
        own.field("temporary", "Temporary", &tensor.temporary, |it, on| it.temporary = on);
    fields.push(is_temporary.hint(
        "The tensor takes memory only from its first use to its last, as an activation does.",
    ));
    fields
}

pub fn data_field(own: &Fields<Tensor>, label: &str, tensor: &Tensor) -> Field {
    let mut data = own.field("data", label, &tensor.data, set_data).placeholder("seeded");
    match source_name(tensor) {
        Some(name) => {
            data.text = Some(name);
            data.control(Control::File).hint("The file that the values come from.")
        }
        None => data.hint(
            "The values, row by row. Type or paste them, or open a file. Otherwise they are random.",
        ),
    }
}

fn set_data(tensor: &mut Tensor, data: Option<Vec<Number>>) {
    tensor.drop_values();
    tensor.data = data;
}
