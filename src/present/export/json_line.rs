//! JSON as one line of text, written as it is made.

use serde::Serialize;
use std::io::{self, BufWriter, Write};

const BUFFER_BYTES: usize = 1 << 16;

pub fn write_json_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    json::to_writer(&mut out, value)?;
    out.write_all(b"\n")?;
    out.flush()
}

pub fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_json_line(&mut bytes, value).expect("an export has only text for keys");
    bytes
}
