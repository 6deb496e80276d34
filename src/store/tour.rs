//! A newcomer's way through one reduction and one sort.

use crate::draw::ViewKind;
use crate::index::StepNumber;

pub struct Stop {
    pub example: &'static str,
    pub view: ViewKind,
    pub step: StepNumber,
    pub term: &'static str,
    pub text: &'static str,
}

pub const STOPS: [Stop; 9] = [
    Stop {
        example: "two-stage",
        view: ViewKind::Chip,
        step: StepNumber(0),
        term: "Tiles",
        text: "An IPU is many small processors called tiles, each with its own memory. Here four \
               tiles hold two rows each of a table, and we want the sum of each column.",
    },
    Stop {
        example: "two-stage",
        view: ViewKind::Chip,
        step: StepNumber(1),
        term: "Partials",
        text: "A tile can read only its own memory, so each first adds up its own rows. Its \
               results are partials: parts of the final sums.",
    },
    Stop {
        example: "two-stage",
        view: ViewKind::Chip,
        step: StepNumber(2),
        term: "Exchange",
        text: "To bring the partials together, every tile stops and they send messages. This is \
               an exchange. Each partial keeps the colour of the tile that made it.",
    },
    Stop {
        example: "two-stage",
        view: ViewKind::Chip,
        step: StepNumber(3),
        term: "Grain",
        text: "Tile 0 adds the partials. Work is dealt out in grains, runs of values that stay \
               together because a tile handles several at once; four columns are too few to \
               share.",
    },
    Stop {
        example: "two-stage",
        view: ViewKind::Timeline,
        step: StepNumber(3),
        term: "Supersteps",
        text: "Compute, sync, exchange: one such round is a superstep. Every tile waits for the \
               slowest, so the pale stretches marked as waiting are time lost.",
    },
    Stop {
        example: "sort-8",
        view: ViewKind::Network,
        step: StepNumber(0),
        term: "A sorting network",
        text: "A bitonic sort makes the same comparisons whatever the keys are, so it can be \
               planned ahead. Each wire is a place, coloured by the tile that holds it.",
    },
    Stop {
        example: "sort-8",
        view: ViewKind::Network,
        step: StepNumber(2),
        term: "Compare and swap",
        text: "Each arrow compares two keys and leaves the larger at its head. Neighbouring pairs \
               face opposite ways, so each four keys change direction at most once: a bitonic \
               run.",
    },
    Stop {
        example: "sort-8",
        view: ViewKind::Chip,
        step: StepNumber(3),
        term: "Pairing up",
        text: "The next pairs lie on different tiles, so an exchange brings each together. A \
               round of the network is one superstep.",
    },
    Stop {
        example: "sort-8",
        view: ViewKind::Network,
        step: StepNumber(12),
        term: "Sorted",
        text: "Sorted runs doubled until one was left. Click a key to follow it, or choose a \
               full-chip example to see the same on 1,472 tiles.",
    },
];
