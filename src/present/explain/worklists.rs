//! One tile's worklists in a round of a network, word by word and in words.

use super::Section;
use crate::core::ipu::{Tile, WORKERS};
use crate::core::program::{Round, Worklist};
use crate::core::words::{self, count, plural};

pub fn describe(section: &mut Section, round: &Round, tile: Tile) {
    let mut comparing = round.arrangement.comparing_tiles();
    let Some((_, comparisons)) = comparing.find(|(each, _)| *each == tile) else { return };
    let lists = round.worklists(comparisons);
    section.heading("Worklists");
    for (worker, list) in lists.iter().enumerate() {
        section.text(format!("Worker {worker} {}", decode(list, round.flip)));
        section.note(format!("Words: {}", words::join(list.words(), " ")));
    }
    section.note(
        "Distances here are within the tile's memory. The words are: entries less one; offset; two \
         for direction; pairs in the first block; then each entry's distance and pairs.",
    );
    if lists.len() < WORKERS {
        section.note(format!("No work for {}.", plural(WORKERS - lists.len(), "other worker")));
    }
}

fn decode(list: &Worklist, flip: usize) -> String {
    let entry = |(distance, pairs)| format!("{} {} apart", plural(pairs, "pair"), count(distance));
    let entries = words::join(list.entries().map(entry), ", then ");
    let direction = if list.ascending() { "ascending" } else { "descending" };

    let pairs: usize = list.entries().map(|(_, pairs)| pairs).sum();
    let until_flip = flip - list.since_flip();
    let reversing = if pairs <= until_flip {
        String::new()
    } else if until_flip == flip {
        format!(", reversing after every {}", count(flip))
    } else {
        format!(", reversing after {} and then every {}", count(until_flip), count(flip))
    };
    let offset = count(list.offset());
    format!("starts at offset {offset} and compares {entries}, {direction}{reversing}.")
}
