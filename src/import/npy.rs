//! NumPy's `.npy` files.

use crate::ipu::{ElementType, Word};
use crate::layout::View;
use crate::problem::{Problem, Result, refuse};
use crate::scenario::{Dataset, Numbers, Values, limits};
use crate::words::{self, count};
use half::f16;
use npyz::{DType, NpyFile, Order, TypeChar};

pub const MAGIC: &[u8] = b"\x93NUMPY";
const HEADER_BYTES: usize = 1024;

pub fn read(bytes: &[u8]) -> Result<Dataset> {
    if bytes.len() > limits::NPY_FILE_BYTES {
        refuse!("", "the file is over the limit of {} MiB for .npy", limits::NPY_FILE_BYTES >> 20);
    }
    let body = check_header(bytes)?;
    let file = NpyFile::new(bytes).map_err(|error| damaged(&error))?;
    let DType::Plain(dtype) = file.dtype() else { refuse!("", "the array holds records; save plain numbers") };
    let (kind, size) = (dtype.type_char(), dtype.size_field());
    if file.shape().len() > limits::RANK {
        refuse!("", "the array has {} dimensions; the limit is {}", file.shape().len(), limits::RANK);
    }
    let most = limits::SIMULATED_REDUCTION_ELEMENTS;
    if file.shape().iter().map(|&size| size.max(1)).product::<u64>() > most as u64 {
        refuse!("", "the shape [{}] is over the limit of {} values", words::join(file.shape(), ", "), count(most));
    }
    let (shape, order): (Vec<_>, _) = (file.shape().iter().map(|&size| size as usize).collect(), file.order());
    if file.len().saturating_mul(size) > body as u64 {
        refuse!(
            "",
            "the file is cut short: the shape {} needs {} bytes, but {} follow the header",
            words::shape(&shape),
            count(file.len().saturating_mul(size)),
            count(body)
        );
    }
    let typed = |element, words| Numbers::Typed(Values::new(element, words));
    let mut numbers = match (kind, size) {
        (TypeChar::Float, 2) => typed(ElementType::Half, each(file, |x: f16| x.to_f32().to_bits())?),
        (TypeChar::Float, 4) => typed(ElementType::Float, each(file, f32::to_bits)?),
        (TypeChar::Float, 8) => Numbers::Wide(each(file, |x: f64| x)?),
        (TypeChar::Bool, 1) => typed(ElementType::Bool, each(file, |x: bool| Word::from(x))?),
        (TypeChar::Int, 1) => typed(ElementType::Int, each(file, |x: i8| x as Word)?),
        (TypeChar::Int, 2) => typed(ElementType::Int, each(file, |x: i16| x as Word)?),
        (TypeChar::Int, 4) => typed(ElementType::Int, each(file, |x: i32| x as Word)?),
        (TypeChar::Int, 8) => Numbers::Wide(each(file, |x: i64| x as f64)?),
        (TypeChar::Uint, 1) => typed(ElementType::Unsigned, each(file, |x: u8| Word::from(x))?),
        (TypeChar::Uint, 2) => typed(ElementType::Unsigned, each(file, |x: u16| Word::from(x))?),
        (TypeChar::Uint, 4) => typed(ElementType::Unsigned, each(file, |x: u32| x)?),
        (TypeChar::Uint, 8) => Numbers::Wide(each(file, |x: u64| x as f64)?),
        _ => refuse!("", "the array's type is {dtype}; only floats, integers and bool of up to 64 bits are read"),
    };
    if order == Order::Fortran {
        match &mut numbers {
            Numbers::Typed(values) => values.words = row_major(&values.words, &shape).into(),
            Numbers::Wide(wide) => *wide = row_major(wide, &shape),
        }
    }
    Ok(Dataset { shape, numbers })
}

fn damaged(error: &dyn std::fmt::Display) -> Problem {
    let cause = words::clipped(error.to_string().lines().next().unwrap_or_default(), 120);
    Problem::new(format!("the .npy file is damaged: {cause}"))
}

/// The header is Python source, and its parser trusts its length, nesting and sizes. Returns the bytes after it.
fn check_header(bytes: &[u8]) -> Result<usize> {
    let start = if bytes.get(MAGIC.len()) == Some(&1) { 10 } else { 12 };
    let length =
        bytes.get(8..start).map(|field| field.iter().rev().fold(0_u64, |sum, &byte| sum << 8 | u64::from(byte)));
    let header = length
        .filter(|&length| length <= HEADER_BYTES as u64)
        .and_then(|length| bytes.get(start..start + length as usize));
    let header = header.ok_or_else(|| damaged(&format!("its header is cut short, or over {HEADER_BYTES} bytes")))?;
    let text = String::from_utf8_lossy(header);
    if text.contains("'|O") {
        refuse!("", "the array holds pickled objects, which could run code and are never read; save plain numbers");
    }
    if text.matches(['(', '[', '{']).count() > 2 {
        refuse!("", "the array holds records, or its header is damaged; save plain numbers");
    }
    let sizes = text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<f64>().ok());
    if sizes.map(|size| size.max(1.0)).product::<f64>() > 1e18 {
        refuse!("", "the array's shape is over the limit of {} values", count(limits::SIMULATED_REDUCTION_ELEMENTS));
    }
    Ok(bytes.len() - start - header.len())
}

fn each<T: npyz::Deserialize, U>(file: NpyFile<&[u8]>, convert: impl Fn(T) -> U) -> Result<Vec<U>> {
    let mut converted = Vec::with_capacity(file.len() as usize);
    for value in file.data::<T>().map_err(|error| damaged(&error))? {
        converted.push(convert(value.map_err(|error| damaged(&error))?));
    }
    Ok(converted)
}

fn row_major<T: Copy>(column_major: &[T], shape: &[usize]) -> Vec<T> {
    let (stored, shuffle): (Vec<_>, Vec<_>) = shape.iter().copied().zip(0..shape.len()).rev().unzip();
    View::new(&stored, &shuffle).to_stored.runs(0..column_major.len()).flatten().map(|at| column_major[at]).collect()
}
