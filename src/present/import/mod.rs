//! Other people's formats, coming in.
//!
//! Nothing is guessed. A file that can be read in more than one way gives a [`Question`], and is
//! read again with the [`TableAnswers`] that answers it.

mod archive;
mod mapping;
mod misleading;
pub mod npy;
mod printed;
mod reading;
mod safetensors;
mod table;
mod wording;

pub use archive::Archive;
pub use mapping::{PRINT_SCENARIO_CPP, is_whole_scenario, read_mapping};
pub use reading::{
    Answer, CellRole, Data, Doubt, ListedArray, NamedArray, PreviewCell, PreviewRow, Question,
    Remark, TableAnswers, TableMistake, TablePreview,
};

use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::{Dataset, Tensor, Workload, decode_text, limits};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use std::io::{Cursor, Read, Seek, SeekFrom};

/// A file that can be read a part at a time, as a checkpoint may be larger than memory.
pub trait SeekableFile: Read + Seek {}

impl<T: Read + Seek> SeekableFile for T {}

/// What a file or a paste turned out to be.
pub enum Import {
    Scenario(Box<Workload>),
    Data(Data),
    /// The arrays of an archive that are named after tensors, unread, and how many others it has.
    Arrays {
        named: Vec<NamedArray>,
        others: usize,
    },
    Question(Question),
    /// Its storage order must be asked for before it can be used.
    Mapping(String),
}

enum Container {
    Npy,
    Zip,
    Pickle,
    Safetensors,
    Text,
}

impl Container {
    fn of(file: &mut dyn SeekableFile) -> Result<Self> {
        /// A safetensors file opens with its header's length in 8 bytes, and then JSON.
        const TELLING_BYTES: u64 = 9;
        let mut start = Vec::new();
        file.rewind().map_err(unreadable)?;
        file.take(TELLING_BYTES).read_to_end(&mut start).map_err(unreadable)?;
        file.rewind().map_err(unreadable)?;
        Ok(match start[..] {
            [_, _, _, _, 0, 0, 0, 0, b'{'] => Self::Safetensors,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0x80, ..] => Self::Pickle,
            _ if start.starts_with(npy::MAGIC) => Self::Npy,
            _ => Self::Text,
        })
    }
}

pub fn read_any(file: &mut dyn SeekableFile, reading: &TableAnswers) -> Result<Import> {
    if !matches!(Container::of(file)?, Container::Text) {
        return read_values(file, reading);
    }
    let bytes = read_whole(file, limits::TEXT_FILE_BYTES)?;
    let text = decode_text(&bytes)?;
    misleading::refuse_known(&text)?;
    if mapping::looks_like_one(&text) {
        Ok(Import::Mapping(text.into_owned()))
    } else if is_json_object(&text) {
        Workload::parse(&text).map(|workload| Import::Scenario(Box::new(workload)))
    } else {
        read_text(&text, reading)
    }
}

/// Reads a file that the command line was given as a scenario. Its shape may yet be changed.
pub fn read_scenario(file: &mut dyn SeekableFile) -> Result<Import> {
    if !matches!(Container::of(file)?, Container::Text) {
        refuse!("", "this is data, not a scenario; give a scenario, and this file after --data");
    }
    let bytes = read_whole(file, limits::TEXT_FILE_BYTES)?;
    Ok(Import::Scenario(Workload::parse_unchecked(&decode_text(&bytes)?)?.into()))
}

/// Reads a file that is known to hold values. The outcome is data or a question.
pub fn read_values(file: &mut dyn SeekableFile, reading: &TableAnswers) -> Result<Import> {
    match Container::of(file)? {
        Container::Npy => {
            rewind_within(file, limits::NPY_FILE_BYTES)?;
            npy::read(file).map(Import::Data)
        }
        Container::Zip | Container::Safetensors => Archive::open(Box::new(file))?.choose(reading),
        Container::Pickle => refuse!(
            "",
            "this is a pickle, which could run code and is never read; save the array with \
             numpy.save, or as safetensors"
        ),
        Container::Text => {
            read_text(&decode_text(&read_whole(file, limits::TEXT_FILE_BYTES)?)?, reading)
        }
    }
}

/// A printed tensor, or else a table. The outcome is data or a question.
pub fn read_text(text: &str, reading: &TableAnswers) -> Result<Import> {
    if text.contains('\0') {
        refuse!("", "this is not text, nor .npy, .npz or safetensors; save it as one of those");
    }
    misleading::refuse_known(text)?;
    match printed::read(text)? {
        Some(data) => Ok(Import::Data(data)),
        None => table::read(text, reading),
    }
}

/// Reads a file that has been opened before, in which every number is a value.
pub fn read_data(bytes: &[u8]) -> Result<Dataset> {
    let mut reading = TableAnswers {
        header: Some(false),
        index: Some(false),
        total_row: Some(false),
        skip_empty_rows: Some(true),
        ..TableAnswers::default()
    };
    loop {
        match read_values(&mut Cursor::new(bytes), &reading)? {
            Import::Data(data) => return Ok(data.values),
            // Such a file was first read by the rule that decimal commas go with semicolons.
            Import::Question(Question { doubt: Doubt::DecimalComma { text, .. }, .. }) => {
                reading.decimal_comma = Some(text.contains(',') && bytes.contains(&b';'));
            }
            Import::Question(question) => refuse!("", "{}", question.doubt.cause()),
            _ => refuse!("", "the file holds no values"),
        }
    }
}

pub fn read_whole(file: &mut dyn SeekableFile, most_bytes: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; rewind_within(file, most_bytes)?];
    file.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Goes to a file's start and returns its size, unless that is over the limit.
fn rewind_within(file: &mut dyn SeekableFile, most_bytes: usize) -> Result<usize> {
    let size = file.seek(SeekFrom::End(0)).map_err(unreadable)?;
    if size > most_bytes as u64 {
        refuse!("", "the file is over the limit of {} MiB for its kind", most_bytes >> 20);
    }
    file.rewind().map_err(unreadable)?;
    Ok(size as usize)
}

fn unreadable(error: std::io::Error) -> Problem {
    Problem::new(format!("the file could not be read ({error})"))
}

/// Braces also enclose printed tensors, but in those no key follows them.
fn is_json_object(text: &str) -> bool {
    let mut rest = text.trim_start();
    if rest.starts_with("/*") {
        return true;
    }
    while let Some(comment) = rest.strip_prefix("//") {
        rest = comment.split_once('\n').unwrap_or_default().1.trim_start();
    }
    let Some(inside) = rest.strip_prefix('{') else { return false };
    let first_item = inside.split([',', '{', '[']).next().unwrap_or_default();
    first_item.contains([':', '"', '/'])
}

/// Takes out the `.npy` file that a saved scenario may hold.
pub fn take_embedded(tensor: &mut Tensor) -> Result<Option<Dataset>> {
    let Some(text) = tensor.npy.take() else { return Ok(None) };
    let not_base64 = |error| {
        Problem::at("npy", format!("must hold a whole .npy file in base64, not its name: {error}"))
    };
    let bytes = BASE64_STANDARD.decode(text).map_err(not_base64)?;
    npy::read(&mut bytes.as_slice())
        .map(|data| Some(data.values))
        .map_err(|problem| problem.under("npy"))
}
