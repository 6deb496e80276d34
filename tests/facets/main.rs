//! Answers `conformance/check`: a scenario a line in, a line of facets out.

mod derive;

use std::io::{BufRead, Write};

fn main() -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    for line in std::io::stdin().lock().lines() {
        writeln!(out, "{}", derive::facets(&line?))?;
        out.flush()?;
    }
    Ok(())
}
