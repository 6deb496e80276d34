//! NumPy's `.npy` files, and the packed numbers that safetensors shares with them.
//!
//! The crates that read `.npy` parse its header as any Python literal. NumPy writes only a flat
//! dictionary, which is read here as JSON, within that parser's limit on nesting.

use super::{Data, Remark};
use crate::ipu::{ElementType, Word};
use crate::layout::{StorageView, shape};
use crate::problem::{Problem, Result, refuse};
use crate::scenario::{Dataset, Numbers, Values, limits};
use crate::words::{self, count};
use half::{bf16, f16};
use json::Value;

pub const MAGIC: &[u8] = b"\x93NUMPY";
pub(super) const TYPES_READ: &str = "only floats of 16 to 64 bits, integers and bool are read";
/// NumPy's own limit.
const HEADER_BYTES: u64 = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Bool,
    Signed { bytes: usize },
    Unsigned { bytes: usize },
    Half,
    Bfloat16,
    Float,
    Double,
}

#[derive(Clone, Copy)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

impl Encoding {
    pub fn bytes(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Signed { bytes } | Self::Unsigned { bytes } => bytes,
            Self::Half | Self::Bfloat16 => 2,
            Self::Float => 4,
            Self::Double => 8,
        }
    }

    /// The IPU's nearest type.
    fn element(self) -> ElementType {
        match self {
            Self::Bool => ElementType::Bool,
            Self::Signed { .. } => ElementType::Int,
            Self::Unsigned { .. } => ElementType::Unsigned,
            Self::Half => ElementType::Half,
            Self::Bfloat16 | Self::Float | Self::Double => ElementType::Float,
        }
    }
}

impl ByteOrder {
    fn read(self, bytes: &[u8]) -> u64 {
        let join = |high: u64, &byte: &u8| high << 8 | u64::from(byte);
        match self {
            Self::Big => bytes.iter().fold(0, join),
            Self::Little => bytes.iter().rfold(0, join),
        }
    }
}

pub fn read(bytes: &[u8]) -> Result<Data> {
    let damaged = || Problem::new("the .npy file's header is damaged or cut short");
    let (header, body) = split_header(bytes).ok_or_else(damaged)?;
    let Some(dtype) = header["descr"].as_str() else {
        refuse!("", "the array holds records; save plain numbers")
    };
    let sizes: Vec<u64> = json::from_value(header["shape"].clone()).map_err(|_| damaged())?;
    let order = if dtype.starts_with('>') { ByteOrder::Big } else { ByteOrder::Little };
    let mut data = decode(encoding(dtype)?, order, body, checked_shape(sizes.into_iter())?)?;
    if header["fortran_order"].as_bool().ok_or_else(damaged)? {
        let Dataset { shape, numbers } = &mut data.values;
        match numbers {
            Numbers::Typed(values) => values.words = row_major(&values.words, shape).into(),
            Numbers::Wide(wide) => *wide = row_major(wide, shape),
        }
    }
    Ok(data)
}

/// The header is a Python dictionary, which differs from JSON only in its spelling.
fn split_header(bytes: &[u8]) -> Option<(Value, &[u8])> {
    const SPELLINGS: [(&str, &str); 6] =
        [("'", "\""), ("(", "["), (")", "]"), ("True", "true"), ("False", "false"), ("L", "")];
    let (length, rest) = match bytes.strip_prefix(MAGIC)? {
        [1, _minor, rest @ ..] => rest.split_at_checked(size_of::<u16>())?,
        [2 | 3, _minor, rest @ ..] => rest.split_at_checked(size_of::<u32>())?,
        _ => return None,
    };
    let length = ByteOrder::Little.read(length);
    if length > HEADER_BYTES {
        return None;
    }
    let (header, body) = rest.split_at_checked(length as usize)?;
    let mut text = String::from_utf8_lossy(header).into_owned();
    for (python, json) in SPELLINGS {
        text = text.replace(python, json);
    }
    let header: Value = json::from_str(&text).ok()?;
    header.get("descr").is_some().then_some((header, body))
}

/// A type such as `<f4` is a byte order, a kind and a size in bytes.
fn encoding(dtype: &str) -> Result<Encoding> {
    Ok(match *dtype.as_bytes() {
        [_, b'b', b'1'] => Encoding::Bool,
        [_, b'f', b'2'] => Encoding::Half,
        [_, b'f', b'4'] => Encoding::Float,
        [_, b'f', b'8'] => Encoding::Double,
        // NumPy has no bfloat16 of its own, and saves its extensions' as two raw bytes.
        [_, b'V', b'2'] => Encoding::Bfloat16,
        [_, kind @ (b'i' | b'u'), size @ (b'1' | b'2' | b'4' | b'8')] => {
            let bytes = usize::from(size - b'0');
            if kind == b'i' { Encoding::Signed { bytes } } else { Encoding::Unsigned { bytes } }
        }
        [_, b'O', ..] => refuse!(
            "",
            "the array holds pickled objects, which could run code and are never read; save plain \
             numbers"
        ),
        _ => refuse!("", "the array's type is {}; {TYPES_READ}", words::excerpt(dtype)),
    })
}

pub(super) fn checked_shape(sizes: impl ExactSizeIterator<Item = u64>) -> Result<Vec<usize>> {
    if sizes.len() > limits::RANK {
        refuse!("", "the array has {} dimensions; the limit is {}", sizes.len(), limits::RANK);
    }
    let sizes: Vec<_> = sizes.collect();
    let most = limits::SIMULATED_REDUCTION_ELEMENTS;
    let elements = sizes.iter().fold(1_u64, |all, &size| all.saturating_mul(size.max(1)));
    if elements > most as u64 {
        let shape = words::join(&sizes, ", ");
        refuse!("", "the shape [{shape}] is over the limit of {} values", count(most));
    }
    Ok(sizes.into_iter().map(|size| size as usize).collect())
}

pub(super) fn decode(
    encoding: Encoding,
    order: ByteOrder,
    body: &[u8],
    shape: Vec<usize>,
) -> Result<Data> {
    let needed = shape::elements(&shape) * encoding.bytes();
    let Some(body) = body.get(..needed) else {
        refuse!(
            "",
            "the file is cut short: the shape {} needs {} bytes, but {} follow the header",
            words::shape(&shape),
            count(needed),
            count(body.len())
        );
    };
    let element = encoding.element();
    let typed = |words| Numbers::Typed(Values::new(element, words));
    let numbers = match encoding {
        Encoding::Double => Numbers::Wide(unpack::<8, _>(body, order, f64::from_bits)),
        Encoding::Signed { bytes: 8 } => {
            Numbers::Wide(unpack::<8, _>(body, order, |bits| bits as i64 as f64))
        }
        Encoding::Unsigned { bytes: 8 } => {
            Numbers::Wide(unpack::<8, _>(body, order, |bits| bits as f64))
        }
        Encoding::Half => typed(unpack::<2, _>(body, order, |bits| {
            f16::from_bits(bits as u16).to_f32().to_bits()
        })),
        Encoding::Bfloat16 => typed(unpack::<2, _>(body, order, |bits| {
            bf16::from_bits(bits as u16).to_f32().to_bits()
        })),
        Encoding::Bool => typed(unpack::<1, _>(body, order, |bits| Word::from(bits != 0))),
        Encoding::Signed { bytes: 1 } => {
            typed(unpack::<1, _>(body, order, |bits| bits as i8 as Word))
        }
        Encoding::Signed { bytes: 2 } => {
            typed(unpack::<2, _>(body, order, |bits| bits as i16 as Word))
        }
        Encoding::Unsigned { bytes: 1 } => typed(unpack::<1, _>(body, order, |bits| bits as Word)),
        Encoding::Unsigned { bytes: 2 } => typed(unpack::<2, _>(body, order, |bits| bits as Word)),
        Encoding::Float | Encoding::Signed { .. } | Encoding::Unsigned { .. } => {
            typed(unpack::<4, _>(body, order, |bits| bits as Word))
        }
    };
    let remarks =
        Vec::from_iter((encoding == Encoding::Bfloat16).then_some(Remark::WidenedFromBfloat16));
    Ok(Data { values: Dataset { shape, numbers }, element: Some(element), remarks })
}

fn unpack<const BYTES: usize, T>(
    body: &[u8],
    order: ByteOrder,
    convert: impl Fn(u64) -> T,
) -> Vec<T> {
    body.as_chunks::<BYTES>().0.iter().map(|item| convert(order.read(item))).collect()
}

fn row_major<T: Copy>(column_major: &[T], shape: &[usize]) -> Vec<T> {
    let stored: Vec<_> = shape.iter().rev().copied().collect();
    let shuffle: Vec<_> = (0..shape.len()).rev().collect();
    let view = StorageView::new(&stored, &shuffle);
    view.to_stored.runs(0..column_major.len()).flatten().map(|at| column_major[at]).collect()
}
