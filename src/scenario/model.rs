use super::{MappingSpec, Number};
use crate::ipu::{Bytes, Chip, ElementType, Kernels, Op, Target};
use crate::layout::{Mapping, StorageView, shape};
use crate::named::named;
use crate::problem::Result;
use crate::words;
use serde::{Deserialize, Serialize};

pub const FORMAT_VERSION: u32 = 1;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One operation on one chip. Exactly one of `reduce`, `conv_reduce` and `top_k` is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a scenario object")]
pub struct Scenario {
    /// For editors that validate against a JSON Schema; tilescope ignores it.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// The format version: 1.
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default)]
    pub target: TargetSpec,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reduce: Option<Reduce>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conv_reduce: Option<ConvReduce>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_k: Option<TopK>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with chip and tiles")]
pub struct TargetSpec {
    #[serde(default)]
    pub chip: Chip,
    /// Tiles in use; by default, the whole chip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<usize>,
    /// Whether ties and rounding follow the kernels that hardware runs, or the portable C++ ones.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kernels: Kernels,
    /// What the rest of the program holds on each tile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reserved_bytes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a tensor object with a shape")]
pub struct Tensor {
    /// Sizes, outermost first.
    pub shape: Vec<usize>,
    #[serde(default, rename = "type")]
    pub element: ElementType,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<ViewSpec>,
    /// Which tile holds each element of the stored variable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mapping: Option<MappingSpec>,
    /// The values, flat and row-major over `shape`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Vec<Number>>,
    /// Built-in values, in place of `data`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<Sample>,
    /// An `.npy` file in base64, in place of `data`. Saved files hold large tensors this way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub npy: Option<String>,
    /// Chooses the values when none are given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u32,
    /// Its memory is free once it has been read. Otherwise the caller keeps it throughout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub freed: bool,
}

/// The variable is stored row-major as `stored_shape`, shuffled, then reshaped to the tensor's shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with stored_shape and shuffle")]
pub struct ViewSpec {
    pub stored_shape: Vec<usize>,
    pub shuffle: Vec<usize>,
}

/// `popops::reduce`, or `reduceWithOutput` when there is an output mapping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with input and dims")]
pub struct Reduce {
    pub input: Tensor,
    pub dims: Vec<usize>,
    #[serde(default)]
    pub op: Op,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_type: Option<ElementType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_mapping: Option<MappingSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
    /// Add to the existing output.
    #[serde(default, skip_serializing_if = "is_default")]
    pub update: bool,
    /// With `update`, the output's old values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial: Option<Vec<Number>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_vertex_type: Option<ElementType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inter_tile_type: Option<ElementType>,
}

/// `poplin::multiStageGroupedReduce`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with partials")]
pub struct ConvReduce {
    /// The first dimension is the depth, and the last the channels per group.
    pub partials: Tensor,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_type: Option<ElementType>,
    /// True unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub multi_stage: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fast_reduce: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start_tile: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub descending: bool,
}

/// `popops::topK`, `topKKeyValue` or `topKWithPermutation`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with keys")]
pub struct TopK {
    /// The last dimension is sorted; the others are the batch.
    pub keys: Tensor,
    /// How many to keep; by default all, which is a sort.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
    /// True unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: Order,
    #[serde(default, skip_serializing_if = "is_default")]
    pub carry: Carry,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_type: Option<ElementType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<Number>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stable: bool,
}

named! {
    #[derive(Default)]
    pub enum Order {
        #[default]
        Descending = "descending" | "desc",
        Ascending = "ascending" | "asc",
        None = "none",
    }
}

named! {
    #[derive(Default)]
    pub enum Carry {
        #[default]
        Nothing = "nothing" | "none",
        Values = "values",
        Indices = "indices",
    }
}

named! {
    /// A tensor that ships with tilescope, as `samples/NAME.npy`.
    pub enum Sample {
        Gpt2Hidden = "gpt2-hidden",
        Gpt2Logits = "gpt2-logits",
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Operation<'a> {
    Reduce(&'a Reduce),
    Conv(&'a ConvReduce),
    TopK(&'a TopK),
}

const ONE_OPERATION: &str = "reading a scenario checks that it has an operation";

impl Scenario {
    pub fn target(&self) -> Target {
        let TargetSpec { chip, tiles, kernels, reserved_bytes } = self.target;
        let reserved = Bytes(reserved_bytes.into());
        Target { chip, tiles: tiles.unwrap_or(chip.tiles()), kernels, reserved }
    }

    pub fn operation(&self) -> Operation<'_> {
        let reduce = self.reduce.as_ref().map(Operation::Reduce);
        reduce
            .or(self.conv_reduce.as_ref().map(Operation::Conv))
            .or(self.top_k.as_ref().map(Operation::TopK))
            .expect(ONE_OPERATION)
    }

    pub fn tensor(&self) -> &Tensor {
        match self.operation() {
            Operation::Reduce(reduce) => &reduce.input,
            Operation::Conv(conv) => &conv.partials,
            Operation::TopK(top_k) => &top_k.keys,
        }
    }

    pub fn tensor_mut(&mut self) -> &mut Tensor {
        let input = self.reduce.as_mut().map(|reduce| &mut reduce.input);
        let partials = self.conv_reduce.as_mut().map(|conv| &mut conv.partials);
        input
            .or(partials)
            .or(self.top_k.as_mut().map(|top_k| &mut top_k.keys))
            .expect(ONE_OPERATION)
    }

    /// The key path of the operation's tensor.
    pub fn tensor_path(&self) -> &'static str {
        match self.operation() {
            Operation::Reduce(_) => "reduce.input",
            Operation::Conv(_) => "conv_reduce.partials",
            Operation::TopK(_) => "top_k.keys",
        }
    }

    pub fn title_or_description(&self) -> String {
        self.title.clone().unwrap_or_else(|| self.describe())
    }

    /// The operation and its target in a line.
    pub fn describe(&self) -> String {
        let tensor = format!("{} {}", self.tensor().element, words::shape(&self.tensor().shape));
        let operation = match self.operation() {
            Operation::Reduce(reduce) => {
                format!(
                    "{} of {tensor} over {} into {}",
                    reduce.op,
                    words::shape(&reduce.dims),
                    reduce.output_type()
                )
            }
            Operation::Conv(conv) => {
                format!("sum of convolution partials {tensor} into {}", conv.output_type())
            }
            Operation::TopK(top_k) if top_k.k() == top_k.n() => format!("sort of {tensor}"),
            Operation::TopK(top_k) => format!(
                "{} {} of {tensor}",
                if top_k.largest() { "largest" } else { "smallest" },
                words::count(top_k.k())
            ),
        };
        format!(
            "{operation} on {} of a {}",
            words::plural(self.target().tiles, "tile"),
            self.target.chip.title()
        )
    }
}

impl Tensor {
    pub fn elements(&self) -> usize {
        shape::elements(&self.shape)
    }

    pub fn stored_shape(&self) -> &[usize] {
        self.view.as_ref().map_or(&self.shape, |view| &view.stored_shape)
    }

    pub fn view(&self) -> StorageView {
        self.view.as_ref().map_or_else(
            || StorageView::identity(self.elements()),
            |view| StorageView::new(&view.stored_shape, &view.shuffle),
        )
    }

    /// The stored variable's mapping, which is linear unless given.
    pub fn tile_mapping(&self, tiles: usize) -> Result<Mapping> {
        let linear = MappingSpec::of(super::MappingKind::Linear);
        self.mapping
            .as_ref()
            .unwrap_or(&linear)
            .build(self.stored_shape(), self.element, tiles)
            .map_err(|problem| problem.under("mapping"))
    }
}

impl Reduce {
    pub fn output_type(&self) -> ElementType {
        self.output_type.unwrap_or(self.input.element)
    }

    pub fn output_shape(&self) -> Vec<usize> {
        shape::without(&self.input.shape, &self.dims)
    }
}

impl ConvReduce {
    pub fn output_type(&self) -> ElementType {
        self.output_type.unwrap_or(self.partials.element)
    }

    pub fn multi_stage(&self) -> bool {
        self.multi_stage.unwrap_or(true)
    }
}

impl TopK {
    pub fn n(&self) -> usize {
        self.keys.shape.last().copied().unwrap_or(0)
    }

    pub fn batch(&self) -> usize {
        self.keys.shape.split_last().map_or(1, |(_, batch)| shape::elements(batch))
    }

    pub fn k(&self) -> usize {
        self.k.unwrap_or(self.n())
    }

    pub fn largest(&self) -> bool {
        self.largest.unwrap_or(true)
    }

    pub fn carried_type(&self) -> Option<ElementType> {
        match self.carry {
            Carry::Nothing => None,
            Carry::Values => Some(self.value_type.unwrap_or(ElementType::Unsigned)),
            Carry::Indices => Some(ElementType::Unsigned),
        }
    }

    /// Whether the keys are laid out by `createTopKInput`.
    pub fn has_own_layout(&self) -> bool {
        self.keys.mapping.is_none() && self.keys.view.is_none()
    }
}
