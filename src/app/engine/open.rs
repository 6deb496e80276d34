//! Files and pastes, read into what they hold.

use super::{Caller, Engine, Expected, FileId, Opened, Reply};
use crate::core::index::TensorIndex;
use crate::core::layout::shape;
use crate::core::problem::Result;
use crate::core::scenario::{Dataset, Owner, Tensor, Workload, limits};
use crate::present::import::{self, Archive, Data, Import, NamedArray, SeekableFile, TableAnswers};
use std::collections::BTreeMap;

/// The page edits a scenario as a whole, so longer lists of values are kept beside it, as a file.
const LISTED_VALUES: usize = 4096;

impl Engine {
    pub(super) fn open_file(
        &mut self,
        file: &mut dyn SeekableFile,
        expected: Expected,
        reading: &TableAnswers,
        keep_as: FileId,
        caller: &mut dyn Caller,
    ) -> Result<Reply> {
        let found = match expected {
            Expected::Anything => import::read_any(file, reading)?,
            Expected::Data => import::read_values(file, reading)?,
            Expected::Scenario => import::read_scenario(file)?,
        };
        match found {
            Import::Mapping(text) => Ok(Reply::OpenedMapping(text)),
            Import::Question(question) => Ok(Reply::Question(question)),
            Import::Data(Data { values, element, remarks, preview }) => {
                let shape = values.shape.clone();
                self.data.keep(&keep_as, values, caller);
                Ok(Reply::OpenedData { file: keep_as, shape, element, remarks, preview })
            }
            Import::Arrays { named, others } => {
                let copies = self.copy_arrays(file, &named, &keep_as, caller)?;
                Ok(Reply::OpenedArrays { arrays: named, copies, others })
            }
            Import::Scenario(mut workload) => {
                let pinned = workload.compared_with.take();
                let pinned = pinned.map(|pinned| self.open_compared(*pinned, &keep_as, caller));
                let pinned =
                    pinned.transpose().map_err(|problem| problem.under("compared_with"))?;
                let work = self.unpack(&mut workload, keep_as, caller)?;
                if expected == Expected::Anything {
                    self.admit(*workload, caller)?;
                }
                Ok(Reply::OpenedScenario { work, pinned })
            }
        }
    }

    /// Gives the caller a copy of each array, if it wants copies and they are small enough to keep.
    fn copy_arrays(
        &mut self,
        file: &mut dyn SeekableFile,
        arrays: &[NamedArray],
        keep_as: &FileId,
        caller: &mut dyn Caller,
    ) -> Result<Option<Vec<FileId>>> {
        let values: u64 = arrays.iter().map(|array| shape::elements(&array.shape) as u64).sum();
        if !caller.keeps_copies() || values > limits::COPIED_ARRAY_ELEMENTS {
            return Ok(None);
        }
        let mut archive = Archive::open(Box::new(file))?;
        let mut copies = Vec::new();
        for (place, array) in arrays.iter().enumerate() {
            let copy = FileId(format!("{}-{place}", keep_as.0));
            self.data.keep(&copy, archive.read(&array.name)?.values, caller);
            copies.push(copy);
        }
        Ok(Some(copies))
    }

    fn open_compared(
        &mut self,
        workload: Workload,
        keep_as: &FileId,
        caller: &mut dyn Caller,
    ) -> Result<Opened> {
        let mut workload = workload.reread()?;
        workload.validate()?;
        self.unpack(&mut workload, FileId(format!("{}-pinned", keep_as.0)), caller)
    }

    /// Moves each tensor's values into a file of their own, if it has many.
    pub(super) fn unpack(
        &mut self,
        workload: &mut Workload,
        keep_as: FileId,
        caller: &mut dyn Caller,
    ) -> Result<Opened> {
        let mut files = BTreeMap::new();
        for index in (0..workload.tensors.len()).map(TensorIndex) {
            let taken = take_values(&mut workload[index]);
            let taken = taken.map_err(|problem| workload.at(Owner::Tensor(index), problem))?;
            let Some(values) = taken else { continue };
            let file = FileId(format!("{}-{index}", keep_as.0));
            self.data.keep(&file, values, caller);
            let name = match &workload[index].name {
                Some(tensor) => format!("saved values of {tensor}"),
                None if workload.given_tensors().count() == 1 => "saved values".to_owned(),
                None => format!("saved values {}", index + 1),
            };
            workload[index].file = Some(name.clone());
            files.insert(name, file);
        }
        Ok(Opened { scenario: workload.to_json(), files, data_left_out: false })
    }

    /// Refuses a scenario that cannot be planned, so that it does not replace the work in hand.
    pub(super) fn admit(&mut self, workload: Workload, caller: &mut dyn Caller) -> Result<()> {
        self.spare = Some(self.plan_workload(workload, caller)?);
        Ok(())
    }
}

/// Values that conflict with each other or with the shape stay, for validation to name.
fn take_values(tensor: &mut Tensor) -> Result<Option<Dataset>> {
    if tensor.sample.is_some() || tensor.data.is_some() && tensor.npy.is_some() {
        return Ok(None);
    }
    let elements = tensor.elements();
    let Some(listed) =
        tensor.data.take_if(|data| data.len() == elements && elements > LISTED_VALUES)
    else {
        return import::take_embedded(tensor);
    };
    let numbers = listed.into_iter().map(|number| number.0).collect();
    Ok(Some(Dataset::new(tensor.shape.clone(), numbers)))
}
