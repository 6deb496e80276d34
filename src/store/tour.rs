//! A newcomer's way through one reduction and one sort.

use crate::draw::ViewKind;

pub struct Stop {
    pub example: &'static str,
    pub view: ViewKind,
    pub step: usize,
    pub term: &'static str,
    pub text: &'static str,
}

const fn stop(
    example: &'static str,
    view: ViewKind,
    step: usize,
    term: &'static str,
    text: &'static str,
) -> Stop {
    Stop { example, view, step, term, text }
}

pub const STOPS: [Stop; 9] = [
    stop(
        "two-stage",
        ViewKind::Chip,
        0,
        "Tiles",
        "An IPU is many small processors called tiles, each with its own memory. Here four tiles hold two rows each of a table, and we want the sum of each column.",
    ),
    stop(
        "two-stage",
        ViewKind::Chip,
        1,
        "Partials",
        "A tile can read only its own memory, so each first adds up its own rows. Its results are partials: pieces of the final sums.",
    ),
    stop(
        "two-stage",
        ViewKind::Chip,
        2,
        "Exchange",
        "To bring the partials together, every tile stops and they send messages. This is an exchange. Each partial keeps the colour of the tile that made it.",
    ),
    stop(
        "two-stage",
        ViewKind::Chip,
        3,
        "Grain",
        "Tile 0 adds the partials. Work is dealt out in grains, runs of values that stay together because a tile handles several at once; four columns are too few to share.",
    ),
    stop(
        "two-stage",
        ViewKind::Timeline,
        3,
        "Supersteps",
        "Compute, sync, exchange: one such round is a superstep. Every tile waits for the slowest, so the grey here is time lost.",
    ),
    stop(
        "sort-8",
        ViewKind::Network,
        0,
        "A sorting network",
        "A bitonic sort makes the same comparisons whatever the keys are, so it can be planned ahead. Each wire is a place, coloured by the tile that holds it.",
    ),
    stop(
        "sort-8",
        ViewKind::Network,
        2,
        "Compare and swap",
        "Each arrow compares two keys and leaves the larger at its head. The pairs face opposite ways, so that neighbours rise and then fall: a bitonic run.",
    ),
    stop(
        "sort-8",
        ViewKind::Chip,
        3,
        "Pairing up",
        "The next pairs lie on different tiles, so an exchange brings each together. A round of the network is one superstep.",
    ),
    stop(
        "sort-8",
        ViewKind::Network,
        12,
        "Sorted",
        "Sorted runs doubled until one was left. Click a key to follow it, or choose a full-chip example to see the same on 1,472 tiles.",
    ),
];
