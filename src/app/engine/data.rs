//! The values that are in files. They are read only when asked for, and the last are kept so that
//! an edit does not read them again.

use super::{Caller, FileId, Source};
use crate::core::index::TensorIndex;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::{
    Dataset, Files, Owner, Sample, Tensor, Workload, json_problem, limits,
};
use crate::core::words::excerpt;
use crate::present::import::{self, Archive};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

/// It holds the whole files of only the last source, and only the arrays that were last asked for,
/// as each can take hundreds of megabytes.
#[derive(Default)]
pub struct DataCache {
    held: BTreeMap<Location, Rc<Dataset>>,
}

/// Where a tensor's values are.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Location {
    file: FileId,
    /// `None` unless the file is an archive.
    array: Option<String>,
}

impl Location {
    /// `None` unless the tensor has a sample, or a file that is open.
    fn of(tensor: &Tensor, source: &Source) -> Option<Self> {
        if let Some(sample) = tensor.sample {
            return Some(Self { file: FileId::of_sample(sample), array: None });
        }
        let file = source.files.get(tensor.file.as_ref()?)?;
        Some(Self { file: file.clone(), array: tensor.array.clone() })
    }
}

/// The archives that one request has opened. Finding an array in one of them again is quick.
type OpenArchives = BTreeMap<FileId, Archive<'static>>;

impl DataCache {
    /// The values of those of `tensors` that have them in an open file or a sample.
    pub fn files(
        &mut self,
        source: &Source,
        workload: &Workload,
        tensors: impl IntoIterator<Item = TensorIndex>,
        caller: &mut dyn Caller,
    ) -> Result<Files> {
        let locate = |index| Some((index, Location::of(&workload[index], source)?));
        let wanted: Vec<_> = tensors.into_iter().filter_map(locate).collect();
        if !wanted.is_empty() {
            self.held.retain(|held, _| {
                let is_open = held.array.is_none() && source.files().any(|it| *it == held.file);
                is_open || wanted.iter().any(|(_, location)| location == held)
            });
        }
        let mut archives = OpenArchives::new();
        let read = |(index, location)| {
            let blame = |cause: Problem| {
                workload.at(Owner::Tensor(index), Problem::at("data", cause.to_string()))
            };
            Ok((index, self.get(&workload[index], location, &mut archives, caller).map_err(blame)?))
        };
        wanted.into_iter().map(read).collect()
    }

    fn get(
        &mut self,
        tensor: &Tensor,
        location: Location,
        archives: &mut OpenArchives,
        caller: &mut dyn Caller,
    ) -> Result<Rc<Dataset>> {
        if let Some(data) = self.held.get(&location) {
            return Ok(data.clone());
        }
        let data = Rc::new(match &location.array {
            Some(name) => archive(tensor, &location.file, archives, caller)?.read(name)?.values,
            None => whole_file(&location.file, caller)?,
        });
        self.held.insert(location, data.clone());
        Ok(data)
    }

    /// Hands opened values to the caller. Its copy cannot change, as the file on disk may.
    pub fn keep(&mut self, file: &FileId, data: Dataset, caller: &mut dyn Caller) {
        caller.keep(file, &data);
        self.held.insert(Location { file: file.clone(), array: None }, Rc::new(data));
    }
}

/// The archive that a tensor names. A browser does not keep a large one from visit to visit.
fn archive<'a>(
    tensor: &Tensor,
    file: &FileId,
    archives: &'a mut OpenArchives,
    caller: &mut dyn Caller,
) -> Result<&'a mut Archive<'static>> {
    match archives.entry(file.clone()) {
        Entry::Occupied(open) => Ok(open.into_mut()),
        Entry::Vacant(unopened) => {
            let Ok(contents) = caller.open(file) else {
                let name = excerpt(tensor.file.as_deref().unwrap_or_default());
                refuse!("", "\"{name}\" is no longer open; open it again")
            };
            Ok(unopened.insert(Archive::open(contents)?))
        }
    }
}

fn whole_file(file: &FileId, caller: &mut dyn Caller) -> Result<Dataset> {
    let bytes = import::read_whole(&mut *caller.open(file)?, limits::NPY_FILE_BYTES)?;
    Ok(Dataset { labels: labels(file, caller)?, ..import::read_data(&bytes)? })
}

/// The labels that go with a file of values, if that is a sample which has some.
fn labels(values: &FileId, caller: &mut dyn Caller) -> Result<Option<Rc<[String]>>> {
    let sample = Sample::ALL.iter().copied().find(|&it| FileId::of_sample(it) == *values);
    let Some(file) = sample.and_then(FileId::of_labels) else { return Ok(None) };
    let bytes = import::read_whole(&mut *caller.open(&file)?, limits::TEXT_FILE_BYTES)?;
    let words: Vec<String> = json::from_slice(&bytes).map_err(|it| json_problem(&file.0, &it))?;
    Ok(Some(words.into()))
}
