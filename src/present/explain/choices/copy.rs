//! What a copy into another layout does.

use super::Choice;
use crate::core::ipu::WORD_BYTES;
use crate::core::program::CopyFigures;
use crate::core::words::{count, plural};

pub fn choice(figures: CopyFigures) -> Choice {
    let CopyFigures { element, elements, tiles_before, tiles_after, buffered } = figures;
    let vector = element.bytes(element.vector_width()).0;
    let mut outcome = format!(
        "The caller asked for a copy, which takes the tensor from {} to a new layout on {}.",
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
