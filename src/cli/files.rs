//! Reading the user's files, and writing ours.

use super::{Failure, Input};
use crate::import;
use crate::problem::{Problem, Result, refuse};
use crate::scenario::{Dataset, Sample, Scenario, Side, decode_text, limits};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Reads a file and makes something of it. Any problem names the file.
fn read<T>(path: &Path, make: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let most = limits::NPY_FILE_BYTES as u64;
    let too_large =
        || std::io::Error::other(format!("the file is over the limit of {} MiB", most >> 20));
    let contents = || {
        let source: Box<dyn Read> = match is_standard(path) {
            true => Box::new(std::io::stdin()),
            false if path.metadata()?.len() > most => return Err(too_large()),
            false => Box::new(std::fs::File::open(path)?),
        };
        let mut bytes = Vec::new();
        if source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
            Err(too_large())
        } else {
            Ok(bytes)
        }
    };
    let name = if is_standard(path) { "standard input".into() } else { path.display().to_string() };
    let made =
        contents().map_err(|error| Problem::new(error.to_string())).and_then(|bytes| make(&bytes));
    made.map_err(|problem| Problem::at(name, problem.to_string()))
}

impl Input {
    /// The scenario, and its values if they are in a file.
    pub fn load(&self) -> Result<(Scenario, Option<Dataset>)> {
        if self.paths().filter(|path| is_standard(path)).count() > 1 {
            refuse!("", "only one file can come from standard input");
        }
        let mut scenario = read(&self.file, |bytes| match self.data {
            Some(_) => Scenario::parse_unchecked(decode_text(bytes)?),
            None => Scenario::parse(decode_text(bytes)?),
        })?;
        let data = match (&self.data, scenario.tensor().sample) {
            (Some(path), _) => Some(read(path, |bytes| {
                let data = import::read_data(bytes)?;
                scenario.adopt_shape(&data.shape);
                let shape = crate::words::shape(&scenario.tensor().shape);
                scenario.validate().map_err(|problem| {
                    Problem::new(format!("with its shape, {shape}, {problem}"))
                })?;
                Ok(data)
            })?),
            (None, Some(sample)) => Some(import::npy::read(sample_bytes(sample))?),
            (None, None) => import::take_embedded(&mut scenario)?,
        };
        if let Some(path) = &self.mapping {
            let (elements, tiles) = (scenario.tensor().elements(), scenario.target().tiles);
            let (mapping, _) =
                read(path, |bytes| import::read_mapping(decode_text(bytes)?, elements, tiles))?;
            scenario.map_as_seen(Side::Input, &mapping)?;
        }
        Ok((scenario, data))
    }

    fn paths(&self) -> impl Iterator<Item = &Path> {
        [Some(&self.file), self.data.as_ref(), self.mapping.as_ref()]
            .into_iter()
            .flatten()
            .map(|path| path.as_path())
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> std::result::Result<(), Failure> {
        if is_standard(path) {
            return print(bytes);
        }
        let place = path.display().to_string();
        if path.canonicalize().is_ok_and(|target| {
            self.paths().any(|own| own.canonicalize().is_ok_and(|own| own == target))
        }) {
            return Err(Problem::at(place, "is one of the inputs; write to another file").into());
        }
        Ok(std::fs::write(path, bytes).map_err(|error| Problem::at(place, error.to_string()))?)
    }
}

pub fn print(bytes: impl AsRef<[u8]>) -> std::result::Result<(), Failure> {
    let mut out = std::io::stdout().lock();
    out.write_all(bytes.as_ref()).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::PipeClosed,
        _ => Failure::Other(format!("standard output: {error}")),
    })
}

fn sample_bytes(sample: Sample) -> &'static [u8] {
    match sample {
        Sample::Gpt2Hidden => include_bytes!("../../static/samples/gpt2-hidden.npy"),
        Sample::Gpt2Logits => include_bytes!("../../static/samples/gpt2-logits.npy"),
    }
}
