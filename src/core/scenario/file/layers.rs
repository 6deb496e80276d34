//! Maps and layers as a file has them. The comments on their keys become the schema's descriptions.

use super::reader::{Reader, result_name};
use super::tensor_ref::{MapInput, TensorRef};
use crate::core::ipu::{ElementType, Function};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Argument, Call, Dim, Layer, LayerKind, Map, Workload, is_default};
use serde::{Deserialize, Serialize};

/// One element-wise step. The shapes of its inputs broadcast as in NumPy.
#[derive(Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "Map", deny_unknown_fields, expecting = "an object with op and inputs")]
pub struct WrittenMap {
    op: Function,
    /// One or two tensors. The second may be a number instead.
    inputs: Vec<MapInput>,
    /// Overwrite the first input.
    #[serde(default, skip_serializing_if = "is_default")]
    in_place: bool,
    /// The type that a `cast` or a `log_cast` gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    output_type: Option<ElementType>,
    /// What an `inv_std_dev` adds to the variance; by default, 1e-5.
    #[serde(skip_serializing_if = "Option::is_none")]
    eps: Option<f64>,
    /// The second input of an `inv_std_dev` is already the variance.
    #[serde(default, skip_serializing_if = "is_default")]
    stable: bool,
    /// The `dimShuffle` through which PopLibs is handed the inputs. It changes no value.
    #[serde(skip_serializing_if = "Option::is_none")]
    dim_order: Option<Vec<usize>>,
    /// A name by which later calls can read the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
}

impl WrittenMap {
    pub fn read(self, reader: &mut Reader) -> Result<Call> {
        let Self { op: function, inputs, in_place, output_type, eps, stable, dim_order, result } =
            self;
        if inputs.len() > 2 {
            refuse!("map.inputs", "a map takes one or two inputs; write a map for each step");
        }
        let mut inputs = inputs.into_iter();
        let first = match inputs.next() {
            Some(MapInput::Tensor(tensor)) => reader.input("map.inputs[0]", tensor)?,
            Some(MapInput::Number(_)) => {
                refuse!("map.inputs[0]", "must be a tensor; only the second input may be a number")
            }
            None => refuse!("map.inputs", "the list is empty; give the tensor to work on"),
        };
        let second = match inputs.next() {
            Some(MapInput::Tensor(tensor)) => {
                Some(Argument::Tensor(reader.input("map.inputs[1]", tensor)?))
            }
            Some(MapInput::Number(number)) => Some(Argument::Number(number)),
            None => None,
        };
        let result = reader.result_over("map.result", result, in_place.then_some(first))?;
        let map =
            Map { function, first, second, in_place, output_type, eps, stable, dim_order, result };
        Ok(Call::Map(map))
    }

    pub fn of(map: &Map, workload: &Workload) -> Self {
        let written = |argument| match argument {
            Argument::Tensor(tensor) => MapInput::Tensor(TensorRef::of(&workload[tensor])),
            Argument::Number(number) => MapInput::Number(number),
        };
        let inputs = [Argument::Tensor(map.first)].into_iter().chain(map.second);
        Self {
            op: map.function,
            inputs: inputs.map(written).collect(),
            in_place: map.in_place,
            output_type: map.output_type,
            eps: map.eps,
            stable: map.stable,
            dim_order: map.dim_order.clone(),
            result: result_name(workload, map.result),
        }
    }
}

/// `popnn::softmaxStable`, `softmax` or `logSoftmax`.
#[derive(Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "Softmax", deny_unknown_fields, expecting = "an object with input")]
pub struct WrittenSoftmax {
    input: TensorRef,
    /// The dimension to work along; by default, the last. A negative one counts from the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    dim: Option<Dim>,
    /// Overwrite the input.
    #[serde(default, skip_serializing_if = "is_default")]
    in_place: bool,
    /// Subtract each row's maximum first. True unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    stable: Option<bool>,
    /// A name by which later calls can read the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
}

impl WrittenSoftmax {
    pub fn read(self, kind: LayerKind, reader: &mut Reader) -> Result<Call> {
        let Self { input, dim, in_place, stable, result } = self;
        let input = reader.input(&format!("{kind}.input"), input)?;
        let overwritten = in_place.then_some(input);
        let result = reader.result_over(&format!("{kind}.result"), result, overwritten)?;
        let stable = stable.unwrap_or(true);
        Ok(Call::Layer(Layer { kind, input, dim, in_place, stable, eps: None, result }))
    }

    pub fn of(layer: &Layer, workload: &Workload) -> Self {
        Self {
            input: TensorRef::of(&workload[layer.input]),
            dim: layer.dim,
            in_place: layer.in_place,
            stable: (!layer.stable).then_some(false),
            result: result_name(workload, layer.result),
        }
    }
}

/// A norm's statistics and its whitening, with the biased variance. A layer norm works over the
/// last dimension, and a batch norm keeps dimension 1.
#[derive(Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename = "Norm", deny_unknown_fields, expecting = "an object with input")]
pub struct WrittenNorm {
    input: TensorRef,
    /// What is added to the variance; by default, 1e-5.
    #[serde(skip_serializing_if = "Option::is_none")]
    eps: Option<f64>,
    /// Subtract the mean before squaring.
    #[serde(default, skip_serializing_if = "is_default")]
    stable: bool,
    /// A name by which later calls can read the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
}

impl WrittenNorm {
    pub fn read(self, kind: LayerKind, reader: &mut Reader) -> Result<Call> {
        let Self { input, eps, stable, result } = self;
        let input = reader.input(&format!("{kind}.input"), input)?;
        let result = reader.result(&format!("{kind}.result"), result)?;
        Ok(Call::Layer(Layer { kind, input, dim: None, in_place: false, stable, eps, result }))
    }

    pub fn of(layer: &Layer, workload: &Workload) -> Self {
        Self {
            input: TensorRef::of(&workload[layer.input]),
            eps: layer.eps,
            stable: layer.stable,
            result: result_name(workload, layer.result),
        }
    }
}
