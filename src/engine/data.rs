//! The data files last read, so that an edit does not read them again.

use super::{Caller, FileId};
use crate::import;
use crate::problem::Result;
use crate::scenario::{Dataset, limits};
use std::rc::Rc;

/// Only the last file is held, as one can take hundreds of megabytes.
#[derive(Default)]
pub struct DataCache {
    last: Option<(FileId, Rc<Dataset>)>,
}

impl DataCache {
    pub fn get(&mut self, file: &FileId, caller: &mut dyn Caller) -> Result<Rc<Dataset>> {
        self.last.take_if(|(known, _)| known != file);
        if let Some((_, data)) = &self.last {
            return Ok(data.clone());
        }
        let bytes = import::read_whole(&mut *caller.open(file)?, limits::NPY_FILE_BYTES)?;
        let data = Rc::new(import::read_data(&bytes)?);
        self.last = Some((file.clone(), data.clone()));
        Ok(data)
    }

    /// Hands opened values to the caller. Its copy cannot change, as the file on disk may.
    pub fn keep(&mut self, file: &FileId, data: Dataset, caller: &mut dyn Caller) {
        caller.keep(file, &data);
        self.last = Some((file.clone(), Rc::new(data)));
    }
}
