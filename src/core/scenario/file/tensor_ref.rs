//! Tensors by name: where an operation gives one, and the object that holds them.

use crate::core::index::TensorIndex;
use crate::core::problem::{self, refuse};
use crate::core::scenario::{Tensor, Workload};
use crate::core::words::{count, excerpt};
use itertools::Itertools;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// A tensor, or the name of one of the scenario's `tensors`.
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

    /// Finds the named tensor, or adds the written one. `place` is the key that gives it.
    pub fn read(self, place: &str, workload: &mut Workload) -> problem::Result<TensorIndex> {
        /// More names than this would bury the message.
        const LISTED_NAMES: usize = 8;
        let name = match self {
            Self::Named(name) => name,
            Self::Written(tensor) => {
                workload.tensors.push(*tensor);
                return Ok(TensorIndex(workload.tensors.len() - 1));
            }
        };
        if let Some(found) = workload.tensor_named(&name) {
            return Ok(found);
        }
        let names = workload.tensors.iter().filter_map(|it| it.name.as_deref()).collect_vec();
        let listed = names.iter().take(LISTED_NAMES).map(|name| excerpt(name)).join(", ");
        let known = match names.len() {
            0 => "the scenario has no `tensors`".to_owned(),
            1..=LISTED_NAMES => format!("`tensors` has {listed}"),
            all => format!("`tensors` has {listed} and {} more", count(all - LISTED_NAMES)),
        };
        refuse!(
            place,
            "there is no tensor named \"{}\": {known}. Results have no names, as one cannot be \
             the input of a later call",
            excerpt(&name)
        )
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
