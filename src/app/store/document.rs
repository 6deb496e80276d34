//! The user's work: a workload, and the opened files that its tensors name.

use super::OperationKind;
use crate::app::engine::{FileId, Revision, Source};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::ElementType;
use crate::core::problem::Result;
use crate::core::scenario::{Call, Reset, Tensor, Workload, examples};
use crate::present::import::NamedArray;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// Its target, names and sizes are always valid. It may break a rule that involves several
    /// settings, since mending one of those can take more than one edit.
    pub workload: Workload,
    /// The opened files, by the names that tensors give in `file`.
    pub files: BTreeMap<String, FileId>,
    /// The operation that is edited and shown.
    pub chosen: OperationIndex,
    /// It came by a link that was too small for its data.
    pub data_left_out: bool,
    /// What each operation was before it was switched to another kind.
    pub(super) shelves: BTreeMap<OperationIndex, Vec<Workload>>,
    /// The text of stored work that cannot be read. Until that is mended, the workload only stands
    /// in for it.
    pub(super) unread: Option<String>,
}

/// A document as it stood at one revision.
#[derive(Clone, Debug)]
pub struct Edition {
    pub revision: Revision,
    pub document: Rc<Document>,
}

impl Edition {
    pub fn source(&self) -> Source {
        let document = &self.document;
        Source {
            revision: self.revision,
            scenario: document.workload.to_json(),
            operation: document.workload.nearest(document.chosen),
            files: document.files.clone(),
            data_left_out: document.data_left_out,
        }
    }
}

impl Document {
    pub fn of(workload: Workload) -> Self {
        Self {
            workload,
            files: BTreeMap::new(),
            chosen: OperationIndex(0),
            data_left_out: false,
            shelves: BTreeMap::new(),
            unread: None,
        }
    }

    /// `scenario` is an example, or text that the engine has read and written again.
    pub fn new(scenario: &str) -> Self {
        Self::of(Workload::parse_unchecked(scenario).expect("tilescope reads what it writes"))
    }

    /// The kind of the chosen operation.
    pub fn operation(&self) -> OperationKind {
        OperationKind::of(self.workload.operation(self.chosen))
    }

    /// The tensor that the editor shows: the chosen operation's first input or, if that is a
    /// result, the caller's tensor that it comes from.
    pub fn input(&self) -> TensorIndex {
        self.workload.origin(self.chosen)
    }

    pub fn tensor(&self) -> &Tensor {
        &self.workload[self.input()]
    }

    pub fn title(&self) -> Option<&str> {
        self.workload.title.as_deref()
    }

    /// Whether it has more than one operation and its tensor.
    pub fn has_several(&self) -> bool {
        !self.workload.is_single()
    }

    pub fn has_reduce_many(&self) -> bool {
        self.workload.calls.iter().any(Call::is_many)
    }

    /// Whether a mapping that was made for the other's chosen tensor is still one for this one's.
    pub(super) fn edits_same_tensor(&self, other: &Self) -> bool {
        self.chosen == other.chosen && self.tensor().shape == other.tensor().shape
    }

    /// A changed copy. Every edit is made through this, so that no edit can leave a document that
    /// could not be saved and read again.
    pub fn edited(&self, edit: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let mut next = self.clone();
        edit(&mut next)?;
        if next == *self {
            return Ok(next);
        }
        next.workload = next.workload.reread()?;
        next.workload.keep_seeded_values(&self.workload);
        next.chosen = next.workload.nearest(next.chosen);
        next.unread = None;
        let tensors = &next.workload.tensors;
        next.files.retain(|name, _| tensors.iter().any(|it| it.file.as_ref() == Some(name)));
        // An example's title would no longer be true of what it has become.
        next.workload.title.take_if(|title| examples::ALL.iter().any(|it| it.title == title));
        Ok(next)
    }

    /// Gives a tensor the values and the shape of an opened file, and the type if there is one.
    pub(super) fn open_data(
        &mut self,
        tensor: TensorIndex,
        name: &str,
        id: FileId,
        shape: &[usize],
        element: Option<ElementType>,
    ) -> Vec<Reset> {
        if let Some(element) = element {
            self.workload[tensor].element = element;
        }
        let resets = self.workload.make_way_for_data(tensor, shape);
        self.workload[tensor].file = Some(self.add_file(name, id));
        // Which of several tensors lost its data to a link is not known.
        self.data_left_out &= self.has_several();
        resets
    }

    /// Gives each tensor the values and the shape of the array that is named after it. The values
    /// are in `copies`, if there is a file for each array, and otherwise stay in the archive.
    pub(super) fn open_archive(
        &mut self,
        name: &str,
        archive: &FileId,
        arrays: &[NamedArray],
        copies: Option<Vec<FileId>>,
    ) -> Vec<Reset> {
        let places: HashMap<_, _> = arrays.iter().map(|array| &array.name).zip(0..).collect();
        let place_of = |tensor: &Tensor| places.get(tensor.array_name()?).copied();
        let tensors = self.workload.given_tensors();
        let filled: Vec<(_, usize)> =
            tensors.filter_map(|(index, tensor)| Some((index, place_of(tensor)?))).collect();
        let mut resets = Vec::new();
        for &(tensor, place) in &filled {
            // Fitting looks at every call, which for each of a model's tensors would take long.
            if self.workload[tensor].shape == arrays[place].shape {
                self.workload[tensor].drop_values();
                self.workload[tensor].seeded_for = None;
            } else {
                resets.extend(self.workload.make_way_for_data(tensor, &arrays[place].shape));
            }
        }
        let archive_name = self.add_file(name, archive.clone());
        for (tensor, place) in filled {
            let array = &arrays[place].name;
            if let Some(copies) = &copies {
                let copy = self.add_file(&format!("{array} in {name}"), copies[place].clone());
                self.workload[tensor].file = Some(copy);
            } else {
                self.workload[tensor].file = Some(archive_name.clone());
                self.workload[tensor].array = Some(array.clone());
            }
        }
        self.data_left_out &= self.workload.given_tensors().any(|(_, tensor)| tensor.is_seeded());
        resets
    }

    /// Returns the name that the file is known by, which is numbered if a tensor's file has it.
    fn add_file(&mut self, name: &str, id: FileId) -> String {
        let tensors = &self.workload.tensors;
        let is_free = |name: &String| tensors.iter().all(|it| it.file.as_ref() != Some(name));
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let name = [name.to_owned()].into_iter().chain(numbered).find(is_free);
        let name = name.expect("the numbers never end");
        self.files.insert(name.clone(), id);
        name
    }
}
