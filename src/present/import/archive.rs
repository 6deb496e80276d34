//! Files that hold several arrays: NumPy's `.npz`, and safetensors. An array is read only when it
//! is asked for, so an archive may be larger than memory.

use super::npy::{self, NpyHeader};
use super::safetensors::Safetensors;
use super::{
    Container, Data, Doubt, Import, ListedArray, NamedArray, Question, Remark, SeekableFile,
    TableAnswers,
};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::limits::NPY_FILE_BYTES;
use crate::core::words::excerpt;
use std::collections::HashSet;
use std::io::{BufReader, Read};
use zip::ZipArchive;
use zip::result::ZipError;

type Contents<'a> = Box<dyn SeekableFile + 'a>;

pub enum Archive<'a> {
    Npz(ZipArchive<BufReader<Contents<'a>>>),
    Safetensors(Safetensors<Contents<'a>>),
}

impl<'a> Archive<'a> {
    /// Reads only the list of its arrays.
    pub fn open(mut file: Contents<'a>) -> Result<Self> {
        match Container::of(&mut file)? {
            Container::Zip => open_npz(file).map(Self::Npz),
            Container::Safetensors => Safetensors::open(file).map(Self::Safetensors),
            _ => refuse!("", "the file is not an .npz or safetensors, so it has no named arrays"),
        }
    }

    pub fn read(&mut self, name: &str) -> Result<Data> {
        let data = match self {
            Self::Npz(zip) => read_entry(zip, name),
            Self::Safetensors(file) => file.read(name),
        };
        data.map_err(|problem| problem.under(&excerpt(name)))
    }

    /// Describes the arrays that are named after tensors, or else reads the one that is meant, or
    /// asks which that is.
    pub(super) fn choose(&mut self, reading: &TableAnswers) -> Result<Import> {
        let arrays = self.list();
        let listed: HashSet<_> = arrays.iter().map(|array| &array.name).collect();
        let named: Vec<_> = reading.tensors.iter().filter(|name| listed.contains(name)).collect();
        if reading.array.is_none() && !named.is_empty() {
            let others = arrays.len().saturating_sub(named.len());
            let named = named.into_iter().map(|name| self.describe(name)).collect::<Result<_>>()?;
            return Ok(Import::Arrays { named, others });
        }
        let name = match (&reading.array, &arrays[..]) {
            (_, []) => refuse!("", "the file holds no arrays"),
            (None, [only]) => &only.name,
            (Some(name), _) if listed.contains(name) => name,
            (Some(name), _) => {
                let question = Doubt::Array(arrays).with_flags();
                refuse!("", "there is no array \"{}\": {question}", excerpt(name))
            }
            (None, _) => {
                let doubt = Doubt::Array(arrays);
                return Ok(Import::Question(Question { doubt, preview: None }));
            }
        };
        let mut data = self.read(name)?;
        data.remarks.insert(0, Remark::Array { name: name.clone(), others: arrays.len() - 1 });
        Ok(Import::Data(data))
    }

    fn list(&self) -> Vec<ListedArray> {
        match self {
            Self::Npz(zip) => {
                // macOS adds an entry of its own for each file that it compresses.
                let own = zip.file_names().flatten().filter(|it| !it.starts_with("__MACOSX/"));
                let names = own.filter_map(|entry| Some(entry.strip_suffix(".npy")?.to_owned()));
                names.map(|name| ListedArray { name, shape: None }).collect()
            }
            Self::Safetensors(file) => file.list(),
        }
    }

    /// Reads an array's header, and none of its values.
    fn describe(&mut self, name: &str) -> Result<NamedArray> {
        let header = match self {
            Self::Npz(zip) => entry(zip, name).and_then(|(mut it, _)| NpyHeader::read(&mut it)),
            Self::Safetensors(file) => file.seek_to(name),
        };
        let header = header.map_err(|problem| problem.under(&excerpt(name)))?;
        Ok(NamedArray { name: name.to_owned(), remarks: header.remarks(), shape: header.shape })
    }
}

fn open_npz(file: Contents) -> Result<ZipArchive<BufReader<Contents>>> {
    let zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let entries = || zip.file_names().flatten();
    if entries().any(|entry| {
        entry.starts_with("xl/workbook.") && !entry.ends_with(".npy") || entry == "content.xml"
    }) {
        refuse!("", "this is a workbook; save the sheet as CSV");
    }
    if entries().any(|entry| entry.ends_with(".pkl")) {
        refuse!(
            "",
            "this is a PyTorch checkpoint, whose pickle could run code and is never read; save \
             the tensor as safetensors, or with numpy.save"
        );
    }
    Ok(zip)
}

/// An array's `.npy` file, and the size that it is said to inflate to.
fn entry(zip: &mut ZipArchive<impl SeekableFile>, name: &str) -> Result<(impl Read, u64)> {
    match zip.by_name(&format!("{name}.npy")) {
        Ok(entry) => {
            let size = entry.size();
            Ok((entry, size))
        }
        Err(ZipError::FileNotFound) => refuse!("", "the archive has no such array"),
        Err(error) => Err(damaged(error)),
    }
}

fn read_entry(zip: &mut ZipArchive<impl SeekableFile>, name: &str) -> Result<Data> {
    let (entry, stated) = entry(zip, name)?;
    if stated > NPY_FILE_BYTES as u64 {
        refuse!("", "it inflates past the limit of {} MiB", NPY_FILE_BYTES >> 20);
    }
    // The stated size may be false, so no more than that is inflated.
    let mut bytes = Vec::new();
    entry.take(stated + 1).read_to_end(&mut bytes).map_err(damaged)?;
    npy::read(&mut bytes.as_slice())
}

fn damaged(error: impl std::error::Error) -> Problem {
    Problem::new(format!("the archive is damaged or cut short ({error})"))
}
