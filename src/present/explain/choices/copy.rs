//! What a copy into another layout does.

use super::Choice;
use crate::core::ipu::WORD_BYTES;
use crate::core::program::{CopyFigures, CopyReason};
use crate::core::words::{count, plural};

pub fn choice(figures: CopyFigures) -> Choice {
    let CopyFigures { reason, element, elements, tiles_before, tiles_after, buffered } = figures;
    let vector = element.bytes(element.vector_width()).0;
    let mut outcome = format!(
        "{} The copy takes it from {} to a new layout on {}.",
        purpose(reason),
        plural(tiles_before, "tile"),
        count(tiles_after)
    );
    if buffered > 0 {
        outcome += &format!(
            " Pieces under {vector} bytes, or that split a {WORD_BYTES}-byte word, cannot land in \
             place, which sends {} through a buffer.",
            plural(buffered, "value")
        );
    }
    Choice::by_rule("A piece lands in place if it is a vector or more, in whole words")
        .count("values", elements)
        .count("values buffered", buffered)
        .so(outcome)
}

/// Why there is a copy.
pub fn purpose(reason: CopyReason) -> &'static str {
    match reason {
        CopyReason::Asked => "The caller copies the tensor into another layout.",
        CopyReason::Broadcast => "PopLibs first moves the small input near the tiles that read it.",
        CopyReason::Regroup => {
            "PopLibs would regroup this input. An ordinary copy stands in, so this step is \
             approximate."
        }
    }
}
