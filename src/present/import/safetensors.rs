//! Safetensors files: a header in JSON that gives each tensor's place, and then packed numbers.

use super::npy::{self, Encoding, NpyHeader};
use super::{Data, ListedArray, SeekableFile, unreadable};
use crate::core::layout::shape;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::words::excerpt;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::io::SeekFrom;

/// The format's own limit.
const HEADER_BYTES: u64 = 100_000_000;

pub struct Safetensors<F> {
    file: F,
    /// Where the numbers begin in the file.
    data_start: u64,
    tensors: BTreeMap<String, TensorInfo>,
}

/// A tensor's entry in the header. The `safetensors` crate holds its offsets as `usize`, which in a
/// browser cannot reach past 4 GiB.
#[derive(Deserialize)]
struct TensorInfo {
    /// It is kept as text, so that a type from a newer release spoils only its own tensor.
    dtype: String,
    shape: Vec<usize>,
    data_offsets: (u64, u64),
}

impl<F: SeekableFile> Safetensors<F> {
    pub(super) fn open(mut file: F) -> Result<Self> {
        let mut length = [0; size_of::<u64>()];
        file.read_exact(&mut length).map_err(unreadable)?;
        let header_bytes = u64::from_le_bytes(length);
        if header_bytes > HEADER_BYTES {
            refuse!("", "the safetensors header is damaged: it claims to be over 100 MB");
        }
        seek_to_part(&mut file, length.len() as u64, header_bytes)?;
        let mut header = vec![0; header_bytes as usize];
        file.read_exact(&mut header).map_err(unreadable)?;
        let data_start = length.len() as u64 + header_bytes;
        Ok(Self { file, data_start, tensors: parse_header(&header)? })
    }

    pub(super) fn list(&self) -> Vec<ListedArray> {
        let listed = |(name, info): (&String, &TensorInfo)| ListedArray {
            name: name.clone(),
            shape: Some(info.shape.clone()),
        };
        self.tensors.iter().map(listed).collect()
    }

    pub(super) fn read(&mut self, name: &str) -> Result<Data> {
        self.seek_to(name)?.read_values(&mut self.file)
    }

    /// Goes to the start of a tensor's numbers, and says how they are packed.
    pub(super) fn seek_to(&mut self, name: &str) -> Result<NpyHeader> {
        let Some(info) = self.tensors.get(name) else {
            refuse!("", "the archive has no such array")
        };
        let encoding = encoding(&info.dtype)?;
        let shape = npy::checked_shape(info.shape.iter().map(|&size| size as u64))?;
        let (start, end) = info.data_offsets;
        let len = shape::elements(&shape) as u64 * encoding.bytes() as u64;
        if end.checked_sub(start) != Some(len) {
            refuse!("", "the safetensors header is damaged: its offsets do not suit its shape");
        }
        seek_to_part(&mut self.file, self.data_start.saturating_add(start), len)?;
        Ok(NpyHeader::plain(encoding, shape))
    }
}

fn parse_header(header: &[u8]) -> Result<BTreeMap<String, TensorInfo>> {
    let damaged = |error| Problem::new(format!("the safetensors header is damaged: {error}"));
    let mut entries: json::Map<String, json::Value> = json::from_slice(header).map_err(damaged)?;
    entries.remove("__metadata__");
    let tensor = |(name, entry)| Ok((name, json::from_value(entry).map_err(damaged)?));
    entries.into_iter().map(tensor).collect()
}

fn encoding(dtype: &str) -> Result<Encoding> {
    Ok(match dtype {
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
    })
}

fn seek_to_part(file: &mut dyn SeekableFile, start: u64, len: u64) -> Result<()> {
    let size = file.seek(SeekFrom::End(0)).map_err(unreadable)?;
    if start.saturating_add(len) > size {
        refuse!("", "the file is cut short");
    }
    file.seek(SeekFrom::Start(start)).map(drop).map_err(unreadable)
}
