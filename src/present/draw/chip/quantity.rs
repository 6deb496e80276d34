//! The chip shaded by a number that the reader has asked for, such as each tile's memory.

use crate::core::cost::StepCost;
use crate::core::index::{BatchRow, Place, RoundIndex};
use crate::core::ipu::{Bytes, Tile};
use crate::core::study::Focus;
use crate::present::draw::layout::{Block, column, heading};
use crate::present::draw::parts::{ChipMap, TileLabel, legend};
use crate::present::draw::sizes::Space;
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Colouring, Subject, tiles};
use crate::present::explain::Caption;
use crate::present::explain::captions::quantity::Measured;
use crate::present::explain::captions::tiles::name;
use itertools::Itertools;
use std::ops::RangeInclusive;

/// A few classes let small differences show.
const MOST_CLASSES: usize = 5;
/// Swaps are counted for rounds of up to this many comparisons.
const MOST_COMPARISONS: usize = 1 << 18;

pub struct Quantity {
    measured: Measured,
    /// One for each tile.
    amounts: Vec<u64>,
    /// From the least to the most. A tile with none is in no class.
    classes: Vec<RangeInclusive<u64>>,
}

impl Quantity {
    /// `None` unless the reader has chosen a quantity. All but swaps count every group.
    pub fn chosen(subject: &Subject) -> Option<Self> {
        let whole = subject.whole;
        let each_tile = || subject.study.routine.target.each_tile();
        let in_all = |amount: fn(&StepCost, Tile) -> u64| -> Vec<u64> {
            each_tile().map(|tile| whole.cost.tile_total(|step| amount(step, tile))).collect()
        };
        let (measured, amounts) = match subject.state.colouring {
            Colouring::Activity => return None,
            Colouring::Work => match swaps(subject) {
                Some(swaps) => (Measured::Swaps, swaps),
                None => {
                    let cost = whole.cost.step(subject.whole_step);
                    let busy = |tile| cost.map_or(0, |cost| cost.busy(tile).0);
                    (Measured::StepCycles, each_tile().map(busy).collect())
                }
            },
            Colouring::Memory => {
                let held = whole.footprint.at(subject.whole_step);
                (Measured::Memory, held.into_iter().map(|Bytes(bytes)| bytes).collect())
            }
            Colouring::Cycles => (Measured::AllCycles, in_all(|step, tile| step.busy(tile).0)),
            Colouring::Sent => (Measured::Sent, in_all(|step, tile| step.traffic.sent(tile).0)),
            Colouring::Received => {
                (Measured::Received, in_all(|step, tile| step.traffic.received(tile).0))
            }
        };
        let distinct =
            amounts.iter().copied().filter(|&amount| amount > 0).sorted().dedup().collect_vec();
        let per_class = distinct.len().div_ceil(MOST_CLASSES).max(1);
        let classes =
            distinct.chunks(per_class).map(|alike| alike[0]..=alike[alike.len() - 1]).collect();
        Some(Self { measured, amounts, classes })
    }

    pub fn caption(&self) -> Caption {
        self.measured.caption(&self.amounts)
    }

    fn colour(&self, theme: Theme, amount: u64) -> Colour {
        match self.classes.iter().position(|class| class.contains(&amount)) {
            Some(class) => theme.scale((class + 1) as f64 / self.classes.len().max(2) as f64),
            None => theme.idle(),
        }
    }

    pub fn map<'a>(&self, subject: &Subject<'a>) -> Block<'a> {
        let theme = subject.medium.theme;
        let mut still = subject.clone();
        // The colours are not of the exchange, so its messages would only distract.
        still.medium.marks_step = false;
        let fills = self.amounts.iter().map(|&amount| self.colour(theme, amount)).collect();
        let mut map = ChipMap::new(still, fills);
        map.notes = self.amounts.iter().map(|&amount| self.measured.amount(amount)).collect_vec();
        let mut label = |tile: Tile, colour| {
            let words = self.measured.on_tile(tile, self.amounts[tile.index()]);
            map.labels.push(TileLabel { tiles: vec![tile], words, colour });
        };
        let leader = Measured::leader(&self.amounts);
        match *subject.focus {
            Focus::Tile(tile) => {
                label(tile, theme.followed);
                map.followed.push(tile);
            }
            _ => leader.into_iter().for_each(|tile| label(tile, theme.ink)),
        }
        tiles::mark_shortage(&mut map);

        let key = |class: &RangeInclusive<u64>| {
            let tiles = self.amounts.iter().filter(|&amount| class.contains(amount)).count();
            (self.colour(theme, *class.end()), self.measured.class(class, tiles))
        };
        let keys = legend(subject.medium, self.classes.iter().map(key).collect());
        let title = heading(
            theme,
            name(subject.study.routine.target),
            &self.measured.shading(subject.study.routine.target),
        );
        column(Space::SMALL, [title, keys, Box::new(map)])
    }
}

/// How many pairs each tile swaps, if the step is a round of a network that has values.
fn swaps(subject: &Subject) -> Option<Vec<u64>> {
    let routine = &subject.study.routine;
    let (round, (_, swap)) = routine.swaps().find_position(|(step, _)| *step == subject.step)?;
    let history = subject.study.history()?;
    let arrangement = swap.round.arrangement;
    if arrangement.comparisons() > MOST_COMPARISONS {
        return None;
    }
    let batch = routine.batch();
    let has_swapped = |&comparison: &usize| {
        let position = arrangement.left_position(comparison);
        let place = Place(position / batch);
        history.across(RoundIndex(round), BatchRow(position % batch), place) != place
    };
    let mut swaps = vec![0; routine.target.tiles];
    for (tile, comparisons) in arrangement.comparing_tiles() {
        swaps[tile.index()] = comparisons.filter(has_swapped).count() as u64;
    }
    Some(swaps)
}
