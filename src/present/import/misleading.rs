//! Text that has numbers in it, but is not the values that it seems to be.

use crate::core::problem::{Result, refuse};

/// Each of these formats shows itself within this many characters.
const TELLING_CHARACTERS: usize = 4096;

pub fn refuse_known(text: &str) -> Result<()> {
    let start: String = text.trim_start().chars().take(TELLING_CHARACTERS).collect();
    if start.starts_with("version https://git-lfs") {
        refuse!("", "this is a Git LFS pointer; fetch the file itself, with git lfs pull");
    }
    if start.starts_with('{') && start.contains("\"weight_map\"") {
        refuse!(
            "",
            "this is the index of a checkpoint; open the shard that its weight_map names for the \
             tensor"
        );
    }
    if start.to_ascii_lowercase().starts_with("%%matrixmarket") {
        refuse!(
            "",
            "this is a Matrix Market file; read it with scipy.io.mmread, and save it as a dense \
             array with numpy.save"
        );
    }
    if start.lines().filter(|line| opens_with_position(line)).count() > 1 {
        refuse!(
            "",
            "this is a vector as R prints it, wrapped over several lines; print it with cat(x), \
             or save it with write.csv"
        );
    }
    Ok(())
}

/// Whether a line is as in `[13] 0.5 0.25`, where R gives the position of the line's first value.
fn opens_with_position(line: &str) -> bool {
    let parts = line.trim_start_matches(['#', '>', ' ']).strip_prefix('[');
    parts.and_then(|rest| rest.split_once("] ")).is_some_and(|(position, values)| {
        position.parse::<usize>().is_ok() && values.contains(char::is_alphanumeric)
    })
}
