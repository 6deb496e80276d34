//! The scenario as a sentence that can be edited. This is its description as data: the page draws
//! it, and `--set` finds its fields here too.
//!
//! Each kind of operation has a file that gives its [`Clauses`].

mod control;
mod conv;
mod dims;
mod field;
mod inputs;
mod layer;
mod layout;
mod map;
mod mapping;
mod reduce;
mod storage;
mod target;
mod tensor;
mod text;
mod top_k;

pub use control::{Control, DimButton, FieldOption};
pub use field::Field;
pub use storage::StorageChoice;

use super::Document;
use crate::core::index::OperationIndex;
use crate::core::scenario::{Operation, Workload};

/// The heading of an operation's settings that concern its result.
const RESULT: &str = "Result";

/// A stretch of the sentence.
pub enum FormPhrase {
    Words(String),
    /// A field that is typed in place.
    Field(Field),
    /// A button that opens some settings.
    Part(FormPart),
}

pub struct FormPart {
    pub topic: FormTopic,
    /// What its settings come to, as words of the sentence.
    pub summary: String,
    pub sections: Vec<FieldGroup>,
}

/// What a part's settings are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormTopic {
    Operation,
    Input,
    SecondInput,
    Values,
    Dimensions,
    Layout,
    Target,
}

pub struct FieldGroup {
    /// The first section of a part has none.
    pub heading: Option<&'static str>,
    /// Whether its fields are hidden until they are asked for.
    pub is_folded: bool,
    pub fields: Vec<Field>,
}

pub struct Sentence {
    /// With several calls, the chosen operation's line in their list. It is empty otherwise.
    pub line: Vec<FormPhrase>,
    /// The tensor and the target, and the operation too if it is the only one.
    pub rest: Vec<FormPhrase>,
}

/// What one kind of operation puts in the sentence.
struct Clauses {
    /// What comes before its input, as in "Sum".
    verb: Vec<FormPhrase>,
    /// What comes after it, as in "over dim 0".
    manner: Vec<FormPhrase>,
    /// What the dimensions of its input mean.
    shape_hint: &'static str,
}

impl FormTopic {
    pub fn label(self) -> &'static str {
        match self {
            Self::Operation => "Operation",
            Self::Input => "Input",
            Self::SecondInput => "Second input",
            Self::Values => "Values",
            Self::Dimensions => "Dimensions",
            Self::Layout => "Layout",
            Self::Target => "Target",
        }
    }
}

impl FormPart {
    fn new(topic: FormTopic, summary: impl Into<String>, fields: Vec<Field>) -> Self {
        let first = FieldGroup { heading: None, is_folded: false, fields };
        Self { topic, summary: summary.into(), sections: vec![first] }
    }

    fn section(mut self, heading: &'static str, fields: Vec<Field>) -> Self {
        self.sections.push(FieldGroup { heading: Some(heading), is_folded: false, fields });
        self
    }

    fn folded(mut self, heading: &'static str, fields: Vec<Field>) -> Self {
        self.sections.push(FieldGroup { heading: Some(heading), is_folded: true, fields });
        self
    }
}

fn words(text: impl Into<String>) -> FormPhrase {
    FormPhrase::Words(text.into())
}

fn clauses(workload: &Workload, index: OperationIndex) -> Clauses {
    match workload.operation(index) {
        Operation::Reduce(settings) => reduce::clauses(workload, index, settings),
        Operation::Conv(settings) => conv::clauses(workload, index, settings),
        Operation::TopK(settings) => top_k::clauses(workload, index, settings),
        Operation::Map(settings) => map::clauses(workload, index, settings),
        Operation::Layer(settings) => layer::clauses(workload, index, settings),
    }
}

pub fn sentence(document: &Document) -> Sentence {
    let Document { workload, chosen, .. } = document;
    let input = document.input();
    let Clauses { verb, manner, shape_hint } = clauses(workload, *chosen);
    let values = tensor::phrases(workload, input, shape_hint);
    let place = [words("mapped"), FormPhrase::Part(layout::part(document))];
    let place = place.into_iter().chain(target::phrases(workload));
    if document.has_several() {
        let name = FormPhrase::Part(inputs::input_part(workload, *chosen));
        let subject = if workload.is_long_list() && workload.operation(*chosen).input() == input {
            words("Its input is")
        } else {
            words(format!("{} is", inputs::short_name(workload, input)))
        };
        let mut line: Vec<_> = verb.into_iter().chain([name]).chain(manner).collect();
        add_results(&mut line, workload, *chosen);
        Sentence { line, rest: [subject].into_iter().chain(values).chain(place).collect() }
    } else {
        let rest = verb.into_iter().chain(values).chain(manner).chain(place).collect();
        Sentence { line: Vec::new(), rest }
    }
}

/// Ends a line with the names of its results, and lets its operation's settings change them.
fn add_results(line: &mut Vec<FormPhrase>, workload: &Workload, index: OperationIndex) {
    for phrase in line.iter_mut() {
        if let FormPhrase::Part(FormPart { topic: FormTopic::Operation, sections, .. }) = phrase {
            let section = sections.iter().position(|it| it.heading == Some(RESULT)).unwrap_or(0);
            sections[section].fields.extend(inputs::result_fields(workload, index));
        }
    }
    line.extend(results(workload, index));
}

fn results(workload: &Workload, index: OperationIndex) -> Option<FormPhrase> {
    let results = workload.operation(index).named_results();
    let names: Vec<_> = results.map(|result| inputs::short_name(workload, result)).collect();
    (!names.is_empty()).then(|| words(format!("→ {}", names.join(", "))))
}

/// One operation's line in the list of calls, when it is not the chosen one.
pub struct CallLine {
    pub verb: String,
    pub input: String,
    pub manner: String,
}

pub fn line(workload: &Workload, index: OperationIndex) -> CallLine {
    let read = |phrases: Vec<FormPhrase>| {
        let texts = phrases.into_iter().map(|phrase| match phrase {
            FormPhrase::Words(text) => text,
            FormPhrase::Field(field) => field.shown(),
            FormPhrase::Part(part) => part.summary,
        });
        texts.collect::<Vec<_>>().join(" ")
    };
    let Clauses { verb, mut manner, .. } = clauses(workload, index);
    manner.extend(results(workload, index));
    let input = inputs::short_name(workload, workload.operation(index).input());
    CallLine { verb: read(verb), input, manner: read(manner) }
}

/// Every field of the sentence, in order.
pub fn fields(document: &Document) -> Vec<Field> {
    let Sentence { line, rest } = sentence(document);
    let fields = line.into_iter().chain(rest).flat_map(|phrase| match phrase {
        FormPhrase::Words(_) => Vec::new(),
        FormPhrase::Field(field) => vec![field],
        FormPhrase::Part(part) => part.sections.into_iter().flat_map(|it| it.fields).collect(),
    });
    fields.collect()
}
