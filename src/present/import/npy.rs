//! NumPy's `.npy` files, and the packed numbers that safetensors shares with them.
//!
//! The crates that read `.npy` parse its header as any Python literal. NumPy writes only a flat
//! dictionary, which is read here as JSON, within that parser's limit on nesting.

use super::{Data, Remark, unreadable};
use crate::core::ipu::{ElementType, Word};
use crate::core::layout::{StorageView, shape};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::{Dataset, Numbers, Values, limits};
use crate::core::words::{self, count};
use half::{bf16, f16};
use json::Value;
use std::io::Read;

pub const MAGIC: &[u8] = b"\x93NUMPY";
pub(super) const TYPES_READ: &str =
    "only floats of 16 to 64 bits, FP8 (E4M3 and E5M2), integers and bool are read";
/// NumPy's own limit.
const HEADER_BYTES: usize = 10_000;
/// Numbers are read this much at a time, so that a file is never held beside its values.
const BLOCK_BYTES: usize = 1 << 19;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Bool,
    Signed {
        bytes: usize,
    },
    Unsigned {
        bytes: usize,
    },
    /// FP8 with four bits of exponent, three of fraction, and no infinities.
    E4m3,
    /// FP8 that is the upper byte of a half.
    E5m2,
    Half,
    Bfloat16,
    Float,
    Double,
}

#[derive(Clone, Copy)]
enum ByteOrder {
    Little,
    Big,
}

impl Encoding {
    pub fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::E4m3 | Self::E5m2 => 1,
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
            Self::E4m3 | Self::E5m2 | Self::Half => ElementType::Half,
            Self::Bfloat16 | Self::Float | Self::Double => ElementType::Float,
        }
    }
}

/// How an array's numbers are packed.
pub(super) struct NpyHeader {
    encoding: Encoding,
    order: ByteOrder,
    pub shape: Vec<usize>,
    is_column_major: bool,
}

pub fn read(file: &mut dyn Read) -> Result<Data> {
    NpyHeader::read(file)?.read_values(file)
}

impl NpyHeader {
    /// Little-endian numbers in row-major order.
    pub fn plain(encoding: Encoding, shape: Vec<usize>) -> Self {
        Self { encoding, order: ByteOrder::Little, shape, is_column_major: false }
    }

    pub fn read(file: &mut dyn Read) -> Result<Self> {
        let damaged = || Problem::new("the .npy file's header is damaged or cut short");
        let header = read_header(file).ok_or_else(damaged)?;
        let Some(dtype) = header["descr"].as_str() else {
            refuse!("", "the array holds records; save plain numbers")
        };
        let sizes: Vec<u64> = json::from_value(header["shape"].clone()).map_err(|_| damaged())?;
        Ok(Self {
            encoding: encoding(dtype)?,
            order: if dtype.starts_with('>') { ByteOrder::Big } else { ByteOrder::Little },
            shape: checked_shape(sizes.into_iter())?,
            is_column_major: header["fortran_order"].as_bool().ok_or_else(damaged)?,
        })
    }

    pub fn remarks(&self) -> Vec<Remark> {
        match self.encoding {
            Encoding::Bfloat16 => vec![Remark::WidenedFromBfloat16],
            Encoding::E4m3 | Encoding::E5m2 => vec![Remark::WidenedFromFp8],
            _ => Vec::new(),
        }
    }

    /// `file` is at the first of the numbers.
    pub fn read_values(self, file: &mut dyn Read) -> Result<Data> {
        let Self { encoding, order, ref shape, .. } = self;
        require_at_most(
            shape.iter().map(|&size| size as u64),
            limits::SIMULATED_REDUCTION_ELEMENTS,
        )?;
        let mut numbers = decode(encoding, Body { file, order, shape })?;
        if self.is_column_major {
            match &mut numbers {
                Numbers::Typed(values) => values.words = row_major(&values.words, shape).into(),
                Numbers::Wide(wide) => *wide = row_major(wide, shape).into(),
            }
        }
        Ok(Data {
            remarks: self.remarks(),
            values: Dataset::new(self.shape, numbers),
            element: Some(encoding.element()),
            preview: None,
        })
    }
}

/// The header is a Python dictionary, which differs from JSON only in its spelling.
fn read_header(file: &mut dyn Read) -> Option<Value> {
    const SPELLINGS: [(&str, &str); 6] =
        [("'", "\""), ("(", "["), (")", "]"), ("True", "true"), ("False", "false"), ("L", "")];
    let mut start = [0; MAGIC.len() + 2];
    file.read_exact(&mut start).ok()?;
    let length_bytes = match start.strip_prefix(MAGIC)? {
        [1, _minor] => size_of::<u16>(),
        [2 | 3, _minor] => size_of::<u32>(),
        _ => return None,
    };
    let mut length = [0; size_of::<u32>()];
    file.read_exact(&mut length[..length_bytes]).ok()?;
    let length = u32::from_le_bytes(length) as usize;
    if length > HEADER_BYTES {
        return None;
    }
    let mut header = vec![0; length];
    file.read_exact(&mut header).ok()?;
    let mut text = String::from_utf8_lossy(&header).into_owned();
    for (python, json) in SPELLINGS {
        text = text.replace(python, json);
    }
    let header: Value = json::from_str(&text).ok()?;
    header.get("descr").is_some().then_some(header)
}

/// A type such as `<f4` is a byte order, a kind and a size in bytes.
fn encoding(dtype: &str) -> Result<Encoding> {
    Ok(match *dtype.as_bytes() {
        [_, b'b', b'1'] => Encoding::Bool,
        [_, b'f', b'1'] => Encoding::E5m2,
        [_, b'V', b'1'] => refuse!(
            "",
            "the file does not say which 8-bit type the array has; save it as float16, or as \
             safetensors"
        ),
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

/// The shape, if a tensor can have it.
pub(super) fn checked_shape(
    sizes: impl ExactSizeIterator<Item = u64> + Clone,
) -> Result<Vec<usize>> {
    if sizes.len() > limits::RANK {
        refuse!("", "the array has {} dimensions; the limit is {}", sizes.len(), limits::RANK);
    }
    require_at_most(sizes.clone(), limits::ELEMENTS)?;
    Ok(sizes.map(|size| size as usize).collect())
}

fn require_at_most(sizes: impl Iterator<Item = u64> + Clone, most: usize) -> Result<()> {
    let elements = sizes.clone().fold(1_u64, |all, size| all.saturating_mul(size.max(1)));
    if elements > most as u64 {
        let shape = words::join(sizes, ", ");
        refuse!("", "the shape [{shape}] is over the limit of {} values", count(most));
    }
    Ok(())
}

fn decode(encoding: Encoding, body: Body) -> Result<Numbers> {
    let element = encoding.element();
    let typed = |words| Numbers::Typed(Values::new(element, words));
    Ok(match encoding {
        Encoding::Double => Numbers::Wide(body.unpack::<8, _>(f64::from_bits)?.into()),
        Encoding::Signed { bytes: 8 } => {
            Numbers::Wide(body.unpack::<8, _>(|bits| bits as i64 as f64)?.into())
        }
        Encoding::Unsigned { bytes: 8 } => {
            Numbers::Wide(body.unpack::<8, _>(|bits| bits as f64)?.into())
        }
        Encoding::E4m3 => typed(body.unpack::<1, _>(|bits| widen_e4m3(bits as u16).to_bits())?),
        Encoding::E5m2 => typed(
            body.unpack::<1, _>(|bits| f16::from_bits((bits as u16) << 8).to_f32().to_bits())?,
        ),
        Encoding::Half => {
            typed(body.unpack::<2, _>(|bits| f16::from_bits(bits as u16).to_f32().to_bits())?)
        }
        Encoding::Bfloat16 => {
            typed(body.unpack::<2, _>(|bits| bf16::from_bits(bits as u16).to_f32().to_bits())?)
        }
        Encoding::Bool => typed(body.unpack::<1, _>(|bits| Word::from(bits != 0))?),
        Encoding::Signed { bytes: 1 } => typed(body.unpack::<1, _>(|bits| bits as i8 as Word)?),
        Encoding::Signed { bytes: 2 } => typed(body.unpack::<2, _>(|bits| bits as i16 as Word)?),
        Encoding::Unsigned { bytes: 1 } => typed(body.unpack::<1, _>(|bits| bits as Word)?),
        Encoding::Unsigned { bytes: 2 } => typed(body.unpack::<2, _>(|bits| bits as Word)?),
        Encoding::Float | Encoding::Signed { .. } | Encoding::Unsigned { .. } => {
            typed(body.unpack::<4, _>(|bits| bits as Word)?)
        }
    })
}

fn widen_e4m3(bits: u16) -> f32 {
    /// A half's exponent has a bias of 15, and this type's a bias of 7.
    const REBIAS: f32 = 256.0;
    const NAN: u16 = 0x7f;
    let (sign, magnitude) = (bits & 0x80, bits & 0x7f);
    if magnitude == NAN {
        return f32::NAN;
    }
    f16::from_bits(sign << 8 | magnitude << 7).to_f32() * REBIAS
}

/// The packed numbers that follow a header.
struct Body<'a> {
    file: &'a mut dyn Read,
    order: ByteOrder,
    shape: &'a [usize],
}

impl Body<'_> {
    fn unpack<const BYTES: usize, T>(mut self, convert: impl Fn(u64) -> T) -> Result<Vec<T>> {
        let elements = shape::elements(self.shape);
        let mut numbers = Vec::with_capacity(elements);
        let mut block = Vec::with_capacity(BLOCK_BYTES.min(elements * BYTES));
        while numbers.len() < elements {
            self.read_block(&mut block, BYTES, numbers.len())?;
            numbers.extend(block.as_chunks::<BYTES>().0.iter().map(|item| {
                let mut bits = [0; size_of::<u64>()];
                bits[..BYTES].copy_from_slice(item);
                convert(u64::from_le_bytes(bits))
            }));
        }
        Ok(numbers)
    }

    /// Fills `block` with the numbers after the first `done`, each of `size` bytes, little-endian.
    fn read_block(&mut self, block: &mut Vec<u8>, size: usize, done: usize) -> Result<()> {
        let needed = shape::elements(self.shape) * size;
        block.resize(BLOCK_BYTES.min(needed - done * size), 0);
        let mut filled = 0;
        while filled < block.len() {
            match self.file.read(&mut block[filled..]).map_err(unreadable)? {
                0 => refuse!(
                    "",
                    "the file is cut short: the shape {} needs {} bytes, but {} follow the header",
                    words::shape(self.shape),
                    count(needed),
                    count(done * size + filled)
                ),
                more => filled += more,
            }
        }
        if let ByteOrder::Big = self.order {
            block.chunks_mut(size).for_each(<[u8]>::reverse);
        }
        Ok(())
    }
}

fn row_major<T: Copy>(column_major: &[T], shape: &[usize]) -> Vec<T> {
    let stored: Vec<_> = shape.iter().rev().copied().collect();
    let shuffle: Vec<_> = (0..shape.len()).rev().collect();
    let view = StorageView::new(&stored, &shuffle);
    view.to_stored.runs(0..column_major.len()).flatten().map(|at| column_major[at]).collect()
}
