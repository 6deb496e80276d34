//! The data files last read, so that an edit does not read them again.

use super::{Caller, FileId, Source};
use crate::core::problem::{Problem, Result};
use crate::core::scenario::{Dataset, Files, Owner, Sample, Workload, json_problem, limits};
use crate::present::import;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Only the last workload's files are held, as one can take hundreds of megabytes.
#[derive(Default)]
pub struct DataCache {
    held: BTreeMap<FileId, Rc<Dataset>>,
}

impl DataCache {
    /// The values of those of a source's tensors that have them in a file or a sample.
    pub fn files(
        &mut self,
        source: &Source,
        workload: &Workload,
        caller: &mut dyn Caller,
    ) -> Result<Files> {
        let mut wanted = Vec::new();
        for (index, tensor) in workload.each_tensor() {
            let file = tensor.file.as_ref().and_then(|name| source.files.get(name));
            let file = tensor.sample.map(FileId::of_sample).or(file.cloned());
            wanted.extend(file.map(|file| (index, file)));
        }
        if !wanted.is_empty() {
            self.held.retain(|known, _| wanted.iter().any(|(_, file)| file == known));
        }
        let read = |(index, file): (_, FileId)| {
            let blame = |cause: Problem| {
                workload.at(Owner::Tensor(index), Problem::at("data", cause.to_string()))
            };
            Ok((index, self.get(file, caller).map_err(blame)?))
        };
        wanted.into_iter().map(read).collect()
    }

    fn get(&mut self, file: FileId, caller: &mut dyn Caller) -> Result<Rc<Dataset>> {
        if let Some(data) = self.held.get(&file) {
            return Ok(data.clone());
        }
        let bytes = import::read_whole(&mut *caller.open(&file)?, limits::NPY_FILE_BYTES)?;
        let data =
            Rc::new(Dataset { labels: labels(&file, caller)?, ..import::read_data(&bytes)? });
        self.held.insert(file, data.clone());
        Ok(data)
    }

    /// Hands opened values to the caller. Its copy cannot change, as the file on disk may.
    pub fn keep(&mut self, file: &FileId, data: Dataset, caller: &mut dyn Caller) {
        caller.keep(file, &data);
        self.held.insert(file.clone(), Rc::new(data));
    }
}

/// The labels that go with a file of values, if that is a sample which has some.
fn labels(values: &FileId, caller: &mut dyn Caller) -> Result<Option<Rc<[String]>>> {
    let sample = Sample::ALL.iter().copied().find(|&it| FileId::of_sample(it) == *values);
    let Some(file) = sample.and_then(FileId::of_labels) else { return Ok(None) };
    let bytes = import::read_whole(&mut *caller.open(&file)?, limits::TEXT_FILE_BYTES)?;
    let words: Vec<String> = json::from_slice(&bytes).map_err(|it| json_problem(&file.0, &it))?;
    Ok(Some(words.into()))
}
