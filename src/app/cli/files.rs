//! Reading the user's files, and writing ours.

use super::failure::{CommandResult, Failure};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::examples::Example;
use crate::core::scenario::limits;
use crate::present::import::SeekableFile;
use same_file::Handle;
use std::fmt::Display;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use textwrap::WordSplitter;

/// The width that prose is wrapped to.
pub const LINE_WIDTH: usize = 100;

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn name(path: &Path) -> String {
    if is_standard(path) { "standard input".into() } else { path.display().to_string() }
}

/// Adds the name of the file to a problem that was found in it.
pub fn blame(path: &Path, problem: &Problem) -> Problem {
    Problem::at(name(path), problem.to_string())
}

/// A file that can be opened any number of times.
pub enum Reopenable {
    OnDisk(PathBuf),
    /// A pipe cannot be read twice or in parts, so it is held whole.
    Piped(Rc<[u8]>),
}

impl Reopenable {
    pub fn at(path: &Path) -> Result<Self> {
        Self::find(path).map_err(|error| match path.to_str().and_then(Example::named) {
            Some(Example { name, .. }) if error.kind() == ErrorKind::NotFound => {
                Problem::new(format!(
                    "there is no such file. To use the example: tilescope example {name} | \
                     tilescope plan -"
                ))
            }
            _ => Problem::new(error.to_string()),
        })
    }

    fn find(path: &Path) -> io::Result<Self> {
        let pipe: Box<dyn Read> = if is_standard(path) {
            Box::new(io::stdin())
        } else if path.metadata()?.is_file() {
            return Ok(Self::OnDisk(path.into()));
        } else {
            Box::new(std::fs::File::open(path)?)
        };
        let most = limits::NPY_FILE_BYTES;
        let mut bytes = Vec::new();
        if pipe.take(most as u64 + 1).read_to_end(&mut bytes)? > most {
            return Err(io::Error::other(format!(
                "it is over the limit of {} MiB for a pipe",
                most >> 20
            )));
        }
        Ok(Self::Piped(bytes.into()))
    }

    pub fn open(&self) -> Result<Box<dyn SeekableFile>> {
        Ok(match self {
            Self::OnDisk(path) => {
                Box::new(std::fs::File::open(path).map_err(|it| Problem::new(it.to_string()))?)
            }
            Self::Piped(bytes) => Box::new(io::Cursor::new(bytes.clone())),
        })
    }
}

/// Writes a file, unless it is one of the `inputs`.
pub fn write(path: &Path, bytes: &[u8], inputs: &[&Path]) -> CommandResult {
    if is_standard(path) {
        return print(bytes);
    }
    if let Some(target) = identity(path)
        && inputs.iter().filter_map(|input| identity(input)).any(|own| own == target)
    {
        return Err(Problem::at(name(path), "is one of the inputs; write to another file").into());
    }
    // A name that cannot be opened is the user's to mend. A full disk is not bad input.
    let failure = |error: io::Error| Failure::Other(format!("{}: {error}", name(path)));
    let mut file = std::fs::File::create(path).map_err(|error| match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => failure(error),
        _ => Problem::at(name(path), error.to_string()).into(),
    })?;
    file.write_all(bytes).map_err(failure)
}

/// Refuses a name whose ending promises another kind of file than `extension`.
pub fn check_ending(path: &Path, extension: &str) -> Result<()> {
    const KNOWN: [&str; 18] = [
        "svg", "pdf", "png", "gif", "json", "dot", "csv", "cpp", "npy", "jpg", "jpeg", "webp",
        "eps", "tif", "tiff", "mp4", "xlsx", "npz",
    ];
    if ending(path).is_some_and(|own| own != extension && KNOWN.contains(&own.as_str())) {
        refuse!(name(path), "this format needs a file name that ends in .{extension}");
    }
    Ok(())
}

/// A name's extension in lower case, and in its usual spelling if it has several.
pub fn ending(path: &Path) -> Option<String> {
    let written = path.extension()?.to_str()?.to_ascii_lowercase();
    Some(match written.as_str() {
        "gv" => "dot".into(),
        "cc" | "cxx" | "hpp" => "cpp".into(),
        _ => written,
    })
}

/// The file that a path, a link or standard input leads to. A pipe has none, and must not be opened.
fn identity(path: &Path) -> Option<Handle> {
    if is_standard(path) {
        return Handle::stdin().ok();
    }
    path.is_file().then(|| Handle::from_path(path).ok())?
}

pub fn print(bytes: impl AsRef<[u8]>) -> CommandResult {
    let mut out = io::stdout().lock();
    out.write_all(bytes.as_ref()).and_then(|()| out.flush()).map_err(failure_to_print)
}

pub fn print_json(value: &impl serde::Serialize) -> CommandResult {
    crate::present::export::write_json_line(&mut io::stdout().lock(), value)
        .map_err(failure_to_print)
}

fn failure_to_print(error: io::Error) -> Failure {
    match error.kind() {
        ErrorKind::BrokenPipe => Failure::PipeClosed,
        _ => Failure::Other(format!("standard output: {error}")),
    }
}

/// Prints text for people to read. A long line is wrapped, and keeps its indent.
pub fn print_prose(text: &str) -> CommandResult {
    let wrap = |line: &str| {
        let words = line.trim_start();
        let indent = &line[..line.len() - words.len()];
        let is_table_row = words.contains("  ");
        let width = if is_table_row { usize::MAX } else { LINE_WIDTH };
        let column = textwrap::Options::new(width).word_splitter(WordSplitter::NoHyphenation);
        textwrap::fill(words, column.initial_indent(indent).subsequent_indent(indent)) + "\n"
    };
    print(text.lines().map(wrap).collect::<String>())
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn tell(line: impl Display) {
    writeln!(io::stderr(), "{}", crate::core::words::printable(&line.to_string())).ok();
}

pub fn note(text: impl Display) {
    tell(format_args!("note: {text}"));
}
