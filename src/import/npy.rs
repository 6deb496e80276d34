//! NumPy's `.npy` files. The crates that read them bring a Python parser, a tenth of the page's weight.

use crate::ipu::{ElementType, Word};
use crate::layout::{StorageView, shape};
use crate::problem::{Problem, Result, refuse};
use crate::scenario::{Dataset, Numbers, Values, limits};
use crate::words::{self, count};
use half::f16;
use json::Value;

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const HEADER_BYTES: u64 = 10_000;

pub fn read(bytes: &[u8]) -> Result<Dataset> {
    if bytes.len() > limits::NPY_FILE_BYTES {
        refuse!("", "the file is over the limit of {} MiB for .npy", limits::NPY_FILE_BYTES >> 20);
    }
    let damaged = || Problem::new("the .npy file's header is damaged or cut short");
    let (header, body) = split_header(bytes).ok_or_else(damaged)?;
    let Some(dtype) = header["descr"].as_str() else {
        refuse!("", "the array holds records; save plain numbers")
    };
    let shape = checked_shape(header["shape"].as_array().ok_or_else(damaged)?)?;
    let mut numbers = decode(dtype, body, &shape)?;
    if header["fortran_order"].as_bool().ok_or_else(damaged)? {
        match &mut numbers {
            Numbers::Typed(values) => values.words = row_major(&values.words, &shape).into(),
            Numbers::Wide(wide) => *wide = row_major(wide, &shape),
        }
    }
    Ok(Dataset { shape, numbers })
}

fn unsigned(bytes: &[u8], big_endian: bool) -> u64 {
    let join = |sum: u64, &byte: &u8| sum << 8 | u64::from(byte);
    if big_endian { bytes.iter().fold(0, join) } else { bytes.iter().rfold(0, join) }
}

/// The header is a Python dictionary, which differs from JSON only in its spelling.
fn split_header(bytes: &[u8]) -> Option<(Value, &[u8])> {
    let (length, rest) = match bytes.strip_prefix(MAGIC)? {
        [1, _, rest @ ..] => rest.split_at_checked(2)?,
        [2 | 3, _, rest @ ..] => rest.split_at_checked(4)?,
        _ => return None,
    };
    let length = Some(unsigned(length, false)).filter(|&length| length <= HEADER_BYTES)?;
    let (header, body) = rest.split_at_checked(length as usize)?;
    let spellings =
        [("'", "\""), ("(", "["), (")", "]"), ("True", "true"), ("False", "false"), ("L", "")];
    let respell = |text: String, &(python, json): &(&str, &str)| text.replace(python, json);
    let header: Value =
        json::from_str(&spellings.iter().fold(String::from_utf8_lossy(header).into(), respell))
            .ok()?;
    header.get("descr").is_some().then_some((header, body))
}

fn checked_shape(sizes: &[Value]) -> Result<Vec<usize>> {
    if sizes.len() > limits::RANK {
        refuse!("", "the array has {} dimensions; the limit is {}", sizes.len(), limits::RANK);
    }
    let (most, mut elements, mut shape) = (limits::SIMULATED_REDUCTION_ELEMENTS, 1_u64, Vec::new());
    for size in sizes {
        let Some(size) = size.as_u64() else { refuse!("", "the array's shape is damaged") };
        elements = elements.saturating_mul(size.max(1));
        if elements > most as u64 {
            refuse!(
                "",
                "the shape [{}] is over the limit of {} values",
                words::join(sizes, ", "),
                count(most)
            );
        }
        shape.push(size as usize);
    }
    Ok(shape)
}

fn decode(dtype: &str, body: &[u8], shape: &[usize]) -> Result<Numbers> {
    let (order, kind, size) = match *dtype.as_bytes() {
        [order, kind @ b'f', size @ (b'2' | b'4' | b'8')]
        | [order, kind @ (b'i' | b'u'), size @ (b'1' | b'2' | b'4' | b'8')]
        | [order, kind @ b'b', size @ b'1'] => (order, kind, usize::from(size - b'0')),
        [_, b'O', ..] => {
            refuse!(
                "",
                "the array holds pickled objects, which could run code and are never read; save plain numbers"
            )
        }
        _ => refuse!(
            "",
            "the array's type is {}; only floats, integers and bool of up to 64 bits are read",
            words::excerpt(dtype)
        ),
    };
    let needed = shape::elements(shape) * size;
    let Some(body) = body.get(..needed) else {
        let (shape, needed, found) = (words::shape(shape), count(needed), count(body.len()));
        refuse!(
            "",
            "the file is cut short: the shape {shape} needs {needed} bytes, but {found} follow the header"
        );
    };
    let bits = body.chunks_exact(size).map(|item| unsigned(item, order == b'>'));
    let signed = |bits: u64| (bits << (64 - 8 * size)) as i64 >> (64 - 8 * size);
    let wide = |convert: &dyn Fn(u64) -> f64| Numbers::Wide(bits.clone().map(convert).collect());
    let typed = |element, convert: &dyn Fn(u64) -> Word| {
        Numbers::Typed(Values::new(element, bits.clone().map(convert).collect()))
    };
    Ok(match (kind, size) {
        (b'f', 8) => wide(&f64::from_bits),
        (b'i', 8) => wide(&|bits| signed(bits) as f64),
        (_, 8) => wide(&|bits| bits as f64),
        (b'f', 2) => {
            typed(ElementType::Half, &|bits| f16::from_bits(bits as u16).to_f32().to_bits())
        }
        (b'f', _) => typed(ElementType::Float, &|bits| bits as Word),
        (b'i', _) => typed(ElementType::Int, &|bits| signed(bits) as Word),
        (b'u', _) => typed(ElementType::Unsigned, &|bits| bits as Word),
        _ => typed(ElementType::Bool, &|bits| (bits != 0).into()),
    })
}

fn row_major<T: Copy>(column_major: &[T], shape: &[usize]) -> Vec<T> {
    let (stored, shuffle): (Vec<_>, Vec<_>) =
        shape.iter().copied().zip(0..shape.len()).rev().unzip();
    StorageView::new(&stored, &shuffle)
        .to_stored
        .runs(0..column_major.len())
        .flatten()
        .map(|at| column_major[at])
        .collect()
}
