//! Files that hold several arrays: NumPy's `.npz`, and safetensors. Only those that are meant are
//! read.

use super::npy::{self, ByteOrder, Encoding};
use super::{
    Data, Doubt, Import, ListedArray, Question, Remark, SeekableFile, TableAnswers, unreadable,
};
use crate::core::layout::shape;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::limits::{NPY_FILE_BYTES, SIMULATED_REDUCTION_ELEMENTS};
use crate::core::words::{count, excerpt};
use itertools::Itertools;
use serde::Deserialize;
use std::collections::HashSet;
use std::io::{BufReader, Read, SeekFrom};
use zip::ZipArchive;

/// The format's own limit.
const SAFETENSORS_HEADER_BYTES: u64 = 100_000_000;

/// A tensor's entry in a safetensors header. The `safetensors` crate holds its offsets as `usize`,
/// which in a browser cannot reach past 4 GiB.
#[derive(Deserialize)]
struct TensorInfo {
    /// It is kept as text, so that a type from a newer release spoils only its own tensor.
    dtype: String,
    shape: Vec<usize>,
    data_offsets: (u64, u64),
}

/// Reads the arrays that are named after tensors, or else the one that is meant, or asks which that is.
fn choose(
    arrays: Vec<ListedArray>,
    reading: &TableAnswers,
    mut read: impl FnMut(&str) -> Result<Data>,
) -> Result<Import> {
    let mut read = |name: &str| read(name).map_err(|problem| problem.under(&excerpt(name)));
    let listed: HashSet<_> = arrays.iter().map(|array| &array.name).collect();
    let named = reading.tensors.iter().filter(|name| listed.contains(name)).collect_vec();
    if reading.array.is_none() && !named.is_empty() {
        let others = arrays.len() - named.len();
        return Ok(Import::Arrays { named: read_each(named, read)?, others });
    }
    let name = match (&reading.array, &arrays[..]) {
        (_, []) => refuse!("", "the file holds no arrays"),
        (None, [only]) => &only.name,
        (Some(name), _) if arrays.iter().any(|array| array.name == *name) => name,
        (Some(name), _) => {
            let question = Doubt::Array(arrays).with_flags();
            refuse!("", "there is no array \"{}\": {question}", excerpt(name))
        }
        (None, _) => {
            return Ok(Import::Question(Question { doubt: Doubt::Array(arrays), preview: None }));
        }
    };
    let mut data = read(name)?;
    data.remarks.insert(0, Remark::Array { name: name.clone(), others: arrays.len() - 1 });
    Ok(Import::Data(data))
}

/// The arrays are held at once, so they count together against the limit for a file.
fn read_each(
    names: Vec<&String>,
    mut read: impl FnMut(&str) -> Result<Data>,
) -> Result<Vec<(String, Data)>> {
    let mut values = 0;
    let mut all = Vec::new();
    for name in names {
        let data = read(name)?;
        values += shape::elements(&data.values.shape);
        if values > SIMULATED_REDUCTION_ELEMENTS {
            refuse!(
                excerpt(name),
                "with this array, those that are named after tensors come to over {} values, which is the limit",
                count(SIMULATED_REDUCTION_ELEMENTS)
            );
        }
        all.push((name.clone(), data));
    }
    Ok(all)
}

pub fn read_npz(file: &mut dyn SeekableFile, reading: &TableAnswers) -> Result<Import> {
    let damaged = |error: &dyn std::error::Error| {
        Problem::new(format!("the archive is damaged or cut short ({error})"))
    };
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(&error))?;
    let entries: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    if entries.iter().any(|entry| {
        entry.starts_with("xl/workbook.") && !entry.ends_with(".npy") || entry == "content.xml"
    }) {
        refuse!("", "this is a workbook; save the sheet as CSV");
    }
    if entries.iter().any(|entry| entry.ends_with(".pkl")) {
        refuse!(
            "",
            "this is a PyTorch checkpoint, whose pickle could run code and is never read; save \
             the tensor as safetensors, or with numpy.save"
        );
    }
    // macOS adds an entry of its own for each file that it compresses.
    let own = entries.iter().filter(|entry| !entry.starts_with("__MACOSX/"));
    let names = own.filter_map(|entry| entry.strip_suffix(".npy"));
    let arrays = names.map(|name| ListedArray { name: name.to_owned(), shape: None }).collect();
    choose(arrays, reading, |name| {
        let entry = archive.by_name(&format!("{name}.npy")).map_err(|error| damaged(&error))?;
        let stated = entry.size();
        if stated > NPY_FILE_BYTES as u64 {
            refuse!("", "it inflates past the limit of {} MiB", NPY_FILE_BYTES >> 20);
        }
        // The stated size may be false, so no more than that is inflated.
        let mut bytes = Vec::new();
        entry.take(stated + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        npy::read(&mut bytes.as_slice())
    })
}

pub fn read_safetensors(file: &mut dyn SeekableFile, reading: &TableAnswers) -> Result<Import> {
    let mut length = [0; size_of::<u64>()];
    file.read_exact(&mut length).map_err(unreadable)?;
    let header_bytes = u64::from_le_bytes(length);
    if header_bytes > SAFETENSORS_HEADER_BYTES {
        refuse!("", "the safetensors header is damaged: it claims to be over 100 MB");
    }
    seek_to_part(file, length.len() as u64, header_bytes)?;
    let mut header = vec![0; header_bytes as usize];
    file.read_exact(&mut header).map_err(unreadable)?;
    let tensors = list_tensors(&header)?;
    let arrays = tensors
        .iter()
        .map(|(name, info)| ListedArray { name: name.clone(), shape: Some(info.shape.clone()) });
    choose(arrays.collect(), reading, |name| {
        let (_, info) = tensors.iter().find(|(other, _)| other == name).expect("it was listed");
        read_tensor(file, length.len() as u64 + header_bytes, info)
    })
}

fn list_tensors(header: &[u8]) -> Result<Vec<(String, TensorInfo)>> {
    let damaged = |error| Problem::new(format!("the safetensors header is damaged: {error}"));
    let mut entries: json::Map<String, json::Value> = json::from_slice(header).map_err(damaged)?;
    entries.remove("__metadata__");
    let tensor = |(name, entry)| Ok((name, json::from_value(entry).map_err(damaged)?));
    entries.into_iter().map(tensor).collect()
}

fn read_tensor(file: &mut dyn SeekableFile, data_start: u64, info: &TensorInfo) -> Result<Data> {
    let encoding = match info.dtype.as_str() {
        "BOOL" => Encoding::Bool,
        "U8" => Encoding::Unsigned { bytes: 1 },
        "U16" => Encoding::Unsigned { bytes: 2 },
        "U32" => Encoding::Unsigned { bytes: 4 },
        "U64" => Encoding::Unsigned { bytes: 8 },
        "I8" => Encoding::Signed { bytes: 1 },
        "I16" => Encoding::Signed { bytes: 2 },
        "I32" => Encoding::Signed { bytes: 4 },
        "I64" => Encoding::Signed { bytes: 8 },
        "F8_E4M3" => Encoding::E4m3,
        "F8_E5M2" => Encoding::E5m2,
        "F16" => Encoding::Half,
        "BF16" => Encoding::Bfloat16,
        "F32" => Encoding::Float,
        "F64" => Encoding::Double,
        other => refuse!("", "its type is {}; {}", excerpt(other), npy::TYPES_READ),
    };
    let shape = npy::checked_shape(info.shape.iter().map(|&size| size as u64))?;
    let (start, end) = info.data_offsets;
    let len = (shape::elements(&shape) * encoding.bytes()) as u64;
    if end.checked_sub(start) != Some(len) {
        refuse!("", "the safetensors header is damaged: its offsets do not suit its shape");
    }
    seek_to_part(file, data_start.saturating_add(start), len)?;
    npy::decode(encoding, ByteOrder::Little, file, shape)
}

fn seek_to_part(file: &mut dyn SeekableFile, start: u64, len: u64) -> Result<()> {
    let size = file.seek(SeekFrom::End(0)).map_err(unreadable)?;
    if start.saturating_add(len) > size {
        refuse!("", "the file is cut short");
    }
    file.seek(SeekFrom::Start(start)).map(drop).map_err(unreadable)
}
