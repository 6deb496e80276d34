//! Tensors by name: where an operation gives one, and the object that holds them.

use crate::core::scenario::Tensor;
use crate::core::words::excerpt;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// A tensor, or the name of one of the scenario's `tensors` or of an earlier result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum TensorRef {
    Named(String),
    Written(Box<Tensor>),
}

impl TensorRef {
    pub fn of(tensor: &Tensor) -> Self {
        match &tensor.name {
            Some(name) => Self::Named(name.clone()),
            None => Self::Written(tensor.clone().into()),
        }
    }
}

/// Deriving this would report any mistake within a tensor as matching neither form.
impl<'de> Deserialize<'de> for TensorRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EitherForm;
        impl<'de> Visitor<'de> for EitherForm {
            type Value = TensorRef;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a tensor object with a shape, or the name of one")
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<TensorRef, E> {
                Ok(TensorRef::Named(name.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<TensorRef, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(keys)).map(TensorRef::Written)
            }
        }
        deserializer.deserialize_any(EitherForm)
    }
}

/// One of a map's inputs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum MapInput {
    Tensor(TensorRef),
    Number(f64),
}

/// Deriving this would report any mistake within a tensor as matching neither form.
impl<'de> Deserialize<'de> for MapInput {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct AnyForm;
        impl<'de> Visitor<'de> for AnyForm {
            type Value = MapInput;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("the name of a tensor, a tensor object with a shape, or a number")
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<MapInput, E> {
                Ok(MapInput::Tensor(TensorRef::Named(name.to_owned())))
            }

            fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<MapInput, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(keys)).map(MapInput::Tensor)
            }

            fn visit_f64<E: Error>(self, number: f64) -> Result<MapInput, E> {
                Ok(MapInput::Number(number))
            }

            fn visit_i64<E: Error>(self, number: i64) -> Result<MapInput, E> {
                self.visit_f64(number as f64)
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<MapInput, E> {
                self.visit_f64(number as f64)
            }
        }
        deserializer.deserialize_any(AnyForm)
    }
}

pub type ByName = BTreeMap<String, Tensor>;

/// A plain map would keep the last of two tensors with one name, and say nothing.
pub fn distinct_names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ByName, D::Error> {
    struct Distinct;
    impl<'de> Visitor<'de> for Distinct {
        type Value = ByName;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object with a tensor under each name")
        }

        fn visit_unit<E: Error>(self) -> Result<ByName, E> {
            Ok(ByName::new())
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<ByName, A::Error> {
            let mut tensors = ByName::new();
            while let Some((name, tensor)) = entries.next_entry::<String, Tensor>()? {
                if tensors.contains_key(&name) {
                    let name = excerpt(&name);
                    return Err(Error::custom(format!("two tensors are named \"{name}\"")));
                }
                tensors.insert(name, tensor);
            }
            Ok(tensors)
        }
    }
    deserializer.deserialize_any(Distinct)
}
