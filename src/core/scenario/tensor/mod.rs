//! A scenario's tensor: its shape and type, how it is stored and mapped, and its values.

mod copy;
pub(super) mod memory;

pub use copy::CopyTo;

use super::{MappingSpec, Number, SeededFor, checks, is_default};
use crate::core::ipu::ElementType;
use crate::core::layout::shape;
use crate::core::named::named;
use crate::core::problem::{Result, refuse};
use crate::core::words;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a tensor object with a shape")]
pub struct Tensor {
    /// Its key under `tensors`. It is `None` if the one operation that reads it writes it out.
    #[serde(skip)]
    pub name: Option<String>,
    /// An operation makes it. It then has only a name, and the shape and type that
    /// `Workload::derive_results` gives it.
    #[serde(skip)]
    pub is_result: bool,
    /// Sizes, outermost first.
    pub shape: Vec<usize>,
    #[serde(default, rename = "type")]
    pub element: ElementType,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<ViewSpec>,
    /// Which tile holds each element of the stored variable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapping: Option<MappingSpec>,
    /// It is first copied into this layout, and the operation reads the copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy_to: Option<CopyTo>,
    /// The values, flat and row-major over `shape`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Vec<Number>>,
    /// Built-in values, in place of `data`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<Sample>,
    /// An `.npy` file in base64, in place of `data`. Saved files hold large tensors this way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub npy: Option<String>,
    /// The name of a data file that is open in the page, in place of `data`. Saved files and links
    /// hold its values instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// With `file`: which array of that archive holds the values. By default it is the one that is
    /// named after the tensor, once the archive has been opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub array: Option<String>,
    /// Chooses the values when none are given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u32,
    /// The operation whose range those values suit; by default, the first that reads the tensor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeded_for: Option<SeededFor>,
    /// Its memory is free once it has been read. Otherwise the caller keeps it throughout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub freed: bool,
    /// Other work makes it just before its first reader, and it is freed after its last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub temporary: bool,
    /// A word for each place along the last dimension, such as a vocabulary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<Vec<String>>,
}

/// The variable is stored row-major as `stored_shape`, shuffled, then reshaped to the tensor's shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with stored_shape and shuffle")]
pub struct ViewSpec {
    pub stored_shape: Vec<usize>,
    pub shuffle: Vec<usize>,
    /// If given, it is reshaped to this instead, and the tensor is the start of each dimension.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub padded_shape: Option<Vec<usize>>,
}

named! {
    /// A tensor that ships with tilescope.
    pub enum Sample {
        Gpt2Hidden = "gpt2-hidden",
        Gpt2Logits = "gpt2-logits",
        ResnetActivations = "resnet-activations",
    }
}

impl Sample {
    /// The last words of the text that it scores the next token for, if it is such a sample.
    pub fn prompt_ending(self) -> Option<&'static str> {
        const ENDING: &str = "so the programmer tries to spread the";
        (self == Self::Gpt2Logits).then_some(ENDING)
    }

    /// The site's file that holds its values.
    pub fn file(self) -> String {
        format!("samples/{self}.npy")
    }

    /// The site's file that lists its labels in JSON, if it has any.
    pub fn labels_file(self) -> Option<&'static str> {
        (self == Self::Gpt2Logits).then_some("samples/gpt2-vocabulary.json")
    }
}

impl Tensor {
    /// A tensor with no name, the default layout and seeded values.
    pub fn new(shape: Vec<usize>, element: ElementType) -> Self {
        Self {
            name: None,
            is_result: false,
            shape,
            element,
            view: None,
            mapping: None,
            copy_to: None,
            data: None,
            sample: None,
            npy: None,
            file: None,
            array: None,
            seed: 0,
            seeded_for: None,
            freed: false,
            temporary: false,
            labels: None,
        }
    }

    /// A copy that lists, embeds and opens no values and has no labels, made without copying them.
    pub fn without_listed_values(&self) -> Self {
        Self {
            name: self.name.clone(),
            shape: self.shape.clone(),
            view: self.view.clone(),
            mapping: self.mapping.clone(),
            copy_to: self.copy_to.clone(),
            data: None,
            npy: None,
            file: None,
            array: None,
            seeded_for: self.seeded_for.clone(),
            labels: None,
            ..*self
        }
    }

    pub fn elements(&self) -> usize {
        shape::elements(&self.shape)
    }

    /// Whether its values are made from its seed, because it is given none.
    pub fn is_seeded(&self) -> bool {
        let is_given = self.data.is_some()
            || self.sample.is_some()
            || self.npy.is_some()
            || self.file.is_some();
        !is_given && !self.is_result
    }

    /// Removes the values that it is given, in whichever way.
    pub fn drop_values(&mut self) {
        self.data = None;
        self.sample = None;
        self.npy = None;
        self.file = None;
        self.array = None;
    }

    /// The name of the array that fills it when an archive is opened.
    pub fn array_name(&self) -> Option<&String> {
        self.array.as_ref().or(self.name.as_ref())
    }

    /// `half [64, 768]`.
    pub fn describe(&self) -> String {
        format!("{} {}", self.element, words::shape(&self.shape))
    }

    /// The tensor as part of a sentence, such as `a half [64, 768] tensor`.
    pub fn in_words(&self) -> String {
        let starts_with_vowel = matches!(self.element, ElementType::Int | ElementType::Unsigned);
        let article = if starts_with_vowel { "an" } else { "a" };
        format!("{article} {} tensor", self.describe())
    }

    /// Whether it gives a view or a mapping, rather than taking the default layout.
    pub fn states_layout(&self) -> bool {
        self.view.is_some() || self.mapping.is_some()
    }

    /// Checks that every shape is within the limits, which the other checks rely on.
    pub(super) fn check_shapes(&self) -> Result<()> {
        checks::sizes("shape", &self.shape)?;
        checks::sizes("view.padded_shape", self.padded_shape())?;
        checks::sizes("view.stored_shape", self.stored_shape())?;
        let Some(copy) = self.copy() else { return Ok(()) };
        copy.check_shapes().map_err(|problem| problem.under("copy_to"))
    }

    /// Checks all but the mappings.
    pub(super) fn validate(&self) -> Result<()> {
        self.check_view()?;
        self.check_copy()?;
        let sources =
            [self.data.is_some(), self.sample.is_some(), self.npy.is_some(), self.file.is_some()];
        if sources.into_iter().filter(|&is_given| is_given).count() > 1 {
            refuse!("data", "give only one of data, sample, npy and file");
        }
        if self.array.is_some() && self.file.is_none() {
            refuse!("array", "is used only with file");
        }
        for &dim in self.seeded_for.iter().flat_map(SeededFor::dims) {
            checks::dimension("seeded_for", dim, &self.shape)?;
        }
        self.check_labels()?;
        checks::length("data", self.data.as_ref(), &self.shape)
    }

    pub(super) fn check_labels(&self) -> Result<()> {
        match (&self.labels, self.shape.last()) {
            (Some(_), None) => refuse!("labels", "a scalar has no dimension to label"),
            (Some(labels), Some(&size)) if labels.len() != size => refuse!(
                "labels",
                "has {}, but the last dimension has size {}",
                words::plural(labels.len(), "label"),
                words::count(size)
            ),
            _ => Ok(()),
        }
    }
}
