//! Turns the names in a file's calls into the workload's tensors.

use super::tensor_ref::TensorRef;
use crate::core::index::TensorIndex;
use crate::core::ipu::ElementType;
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Owner, Tensor, Workload};
use crate::core::words::{count, excerpt};
use itertools::Itertools;
use std::collections::{HashMap, HashSet};

/// More names than this would bury a message.
const LISTED_NAMES: usize = 8;

/// A workload whose calls are being read. Each `place` here is a key within the call.
pub struct Reader {
    pub workload: Workload,
    /// The tensors that have a name so far.
    by_name: HashMap<String, TensorIndex>,
    /// The names of the results of all of the file's calls, read or not.
    result_names: HashSet<String>,
}

impl Reader {
    pub fn new(workload: Workload, result_names: HashSet<String>) -> Self {
        let named = |(index, tensor): (_, &Tensor)| Some((tensor.name.clone()?, index));
        let by_name = workload.each_tensor().filter_map(named).collect();
        Self { workload, by_name, result_names }
    }

    /// Finds the named tensor, or adds the written one.
    pub fn input(&mut self, place: &str, tensor: TensorRef) -> Result<TensorIndex> {
        let name = match tensor {
            TensorRef::Named(name) => name,
            TensorRef::Written(tensor) => {
                self.workload.tensors.push(*tensor);
                return Ok(TensorIndex(self.workload.tensors.len() - 1));
            }
        };
        let shown = excerpt(&name);
        match self.by_name.get(&name) {
            Some(&found) => Ok(found),
            None if self.result_names.contains(&name) => refuse!(
                place,
                "\"{shown}\" is used before it is made; only the result of an earlier call can be read"
            ),
            None => refuse!(place, "there is no tensor named \"{shown}\": {}", self.known_names()),
        }
    }

    /// Adds the tensor that stands for a result, if that has a name. Its shape is derived later.
    pub fn result(&mut self, place: &str, name: Option<String>) -> Result<Option<TensorIndex>> {
        let Some(name) = name else { return Ok(None) };
        if let Some(&earlier) = self.by_name.get(&name) {
            let owner = match self.workload.maker(earlier) {
                Some(maker) => format!("the result of {}", self.workload.listed_path(maker)),
                None if self.workload[earlier].is_result => "another result of this call".into(),
                None => self.workload.path(Owner::Tensor(earlier)),
            };
            refuse!(place, "\"{}\" is already the name of {owner}; choose another", excerpt(&name));
        }
        let underived = Tensor::new(Vec::new(), ElementType::default());
        let result = self.workload.add_result(name.clone(), underived);
        self.by_name.insert(name, result);
        Ok(Some(result))
    }

    /// Adds the result of an operation that may be in place. Such a result may repeat the name of
    /// the tensor that it overwrites, which says the same as giving no name.
    pub fn result_over(
        &mut self,
        place: &str,
        name: Option<String>,
        overwritten: Option<TensorIndex>,
    ) -> Result<Option<TensorIndex>> {
        let old_name = overwritten.and_then(|tensor| self.workload[tensor].name.as_ref());
        let name = name.filter(|name| Some(name) != old_name);
        self.result(place, name)
    }

    fn known_names(&self) -> String {
        let names = self.workload.tensors.iter().filter_map(|it| it.name.as_deref()).collect_vec();
        let listed = names.iter().take(LISTED_NAMES).map(|name| excerpt(name)).join(", ");
        match names.len() {
            0 => "the scenario has no `tensors`, and no earlier call names its `result`".to_owned(),
            1..=LISTED_NAMES => format!("so far there is {listed}"),
            all => format!("so far there is {listed} and {} more", count(all - LISTED_NAMES)),
        }
    }
}

/// What a file calls a result, if it has a name.
pub fn result_name(workload: &Workload, result: Option<TensorIndex>) -> Option<String> {
    workload[result?].name.clone()
}
