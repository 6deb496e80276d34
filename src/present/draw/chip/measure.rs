//! One figure for each tile, sorted into a few classes so that small differences show.

use crate::core::cost::StepCost;
use crate::core::index::{BatchRow, Place, RoundIndex};
use crate::core::ipu::{Bytes, Tile};
use crate::core::study::Study;
use crate::core::words::{count, plural};
use crate::present::draw::builder::Key;
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Colouring, Subject};
use itertools::Itertools;

const MOST_CLASSES: usize = 5;
/// Swaps are counted for rounds of up to this many comparisons.
const MOST_COMPARISONS: usize = 1 << 18;

pub struct Measure {
    pub quantity: Quantity,
    /// Nothing for a tile that takes no part.
    figures: Vec<Option<u64>>,
    /// From the least to the most.
    classes: Vec<Class>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    StepCycles,
    Swaps,
    Held,
    AllCycles,
    Sent,
    Received,
}

struct Class {
    least: u64,
    most: u64,
    tiles: usize,
}

impl Quantity {
    pub fn name(self) -> &'static str {
        match self {
            Self::StepCycles => "cycles in this step",
            Self::Swaps => "pairs swapped in this round",
            Self::Held => "bytes held at this step",
            Self::AllCycles => "cycles of work in all steps",
            Self::Sent => "bytes sent in all steps",
            Self::Received => "bytes received in all steps",
        }
    }

    fn unit(self) -> &'static str {
        match self {
            Self::StepCycles | Self::AllCycles => "cycle",
            Self::Swaps => "swap",
            Self::Held | Self::Sent | Self::Received => "byte",
        }
    }

    fn mark(self) -> &'static str {
        match self {
            Self::StepCycles | Self::AllCycles | Self::Held => "≈",
            Self::Swaps | Self::Sent | Self::Received => "",
        }
    }

    fn hue(self, theme: Theme) -> Colour {
        match self {
            Self::StepCycles | Self::AllCycles | Self::Swaps => theme.compute,
            Self::Held => theme.memory,
            Self::Sent | Self::Received => theme.exchange,
        }
    }
}

impl Measure {
    /// What the reader has chosen to colour by, unless that is the step itself. It counts every group.
    pub fn chosen(subject: &Subject, colouring: Colouring) -> Option<Self> {
        let Study { program: routine, cost, footprint, .. } = subject.whole;
        let in_all = |quantity, figure: fn(&StepCost, Tile) -> u64| {
            let total = |tile| cost.tile_total(|step| figure(step, tile));
            Self::of_all(quantity, routine.target.each_tile().map(total))
        };
        Some(match colouring {
            Colouring::Activity => return None,
            Colouring::Memory => {
                let held = footprint.at(subject.whole_step);
                Self::of_all(Quantity::Held, held.into_iter().map(|Bytes(bytes)| bytes))
            }
            Colouring::Cycles => in_all(Quantity::AllCycles, |step, tile| step.busy(tile).0),
            Colouring::Sent => in_all(Quantity::Sent, |step, tile| step.traffic.sent(tile).0),
            Colouring::Received => {
                in_all(Quantity::Received, |step, tile| step.traffic.received(tile).0)
            }
        })
    }

    /// What tells tiles apart in a compute step. In a network their cycles hardly do.
    pub fn of_compute(subject: &Subject, cost: &StepCost) -> Self {
        let tiles = subject.study.routine.target.each_tile();
        Self::swaps(subject).unwrap_or_else(|| {
            Self::of_all(Quantity::StepCycles, tiles.map(|tile| cost.busy(tile).0))
        })
    }

    fn swaps(subject: &Subject) -> Option<Self> {
        let routine = &subject.study.routine;
        let history = subject.study.history()?;
        let (round, (_, swap)) =
            routine.swaps().find_position(|(step, _)| *step == subject.step)?;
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
        let mut figures = vec![None; routine.target.tiles];
        for (tile, comparisons) in arrangement.comparing_tiles() {
            figures[tile.index()] = Some(comparisons.filter(has_swapped).count() as u64);
        }
        Some(Self::new(Quantity::Swaps, figures))
    }

    fn of_all(quantity: Quantity, figures: impl Iterator<Item = u64>) -> Self {
        Self::new(quantity, figures.map(|figure| (figure > 0).then_some(figure)).collect())
    }

    fn new(quantity: Quantity, figures: Vec<Option<u64>>) -> Self {
        let distinct = figures.iter().flatten().copied().sorted().dedup_with_count();
        let distinct: Vec<_> =
            distinct.map(|(tiles, figure)| Class { least: figure, most: figure, tiles }).collect();
        let join = |alike: &[Class]| Class {
            least: alike[0].least,
            most: alike[alike.len() - 1].most,
            tiles: alike.iter().map(|class| class.tiles).sum(),
        };
        let per_class = distinct.len().div_ceil(MOST_CLASSES).max(1);
        Self { quantity, classes: distinct.chunks(per_class).map(join).collect(), figures }
    }

    /// Nothing for a tile that takes no part.
    pub fn figure(&self, tile: Tile) -> Option<u64> {
        self.figures[tile.index()]
    }

    pub fn takes_part(&self, tile: Tile) -> bool {
        self.figures[tile.index()].is_some()
    }

    /// Whether all the tiles that take part have the same figure.
    pub fn is_even(&self) -> bool {
        self.classes.len() == 1
    }

    /// The lowest of the tiles with the largest figure.
    pub fn leader(&self) -> Option<Tile> {
        let most = self.classes.last()?.most;
        self.figures.iter().position(|&figure| figure == Some(most)).map(Tile::new)
    }

    /// Nothing for a tile that takes no part.
    pub fn colour(&self, theme: Theme, tile: Tile) -> Option<Colour> {
        let figure = self.figures[tile.index()]?;
        Some(self.class_colour(theme, self.classes.partition_point(|class| class.most < figure)))
    }

    /// The strongest colour is kept for a few tiles that stand out, so that it never fills the map.
    fn class_colour(&self, theme: Theme, class: usize) -> Colour {
        let all: usize = self.classes.iter().map(|class| class.tiles).sum();
        let is_top_common = self.classes.last().is_some_and(|top| 2 * top.tiles > all);
        let strongest = if is_top_common { 0.45 } else { 1.0 };
        let fraction = match self.classes.len() {
            1 => 0.5,
            classes => class as f64 / (classes - 1) as f64,
        };
        theme.heat(self.quantity.hue(theme), (strongest * fraction).max(f64::EPSILON))
    }

    /// A tile's figure with its unit, and then without.
    pub fn forms(&self, tile: Tile) -> Vec<String> {
        let Some(figure) = self.figures[tile.index()] else { return Vec::new() };
        let mark = self.quantity.mark();
        vec![
            format!("{mark}{}", plural(figure, self.quantity.unit())),
            format!("{mark}{}", count(figure)),
        ]
    }

    pub fn tip(&self, tile: Tile) -> String {
        let figure = match self.figures[tile.index()] {
            Some(figure) => format!("{}{}", self.quantity.mark(), count(figure)),
            None => "none".into(),
        };
        format!("{}: {figure}", self.quantity.name())
    }

    pub fn keys(&self, theme: Theme) -> Vec<Key> {
        let key = |(index, class): (usize, &Class)| {
            let mut figures = plural(class.most, self.quantity.unit());
            if class.least < class.most {
                figures = format!("{}–{figures}", count(class.least));
            }
            let tiles = plural(class.tiles, "tile");
            let label = format!("{}{figures} ({tiles})", self.quantity.mark());
            Key::Swatch(self.class_colour(theme, index), label)
        };
        self.classes.iter().enumerate().map(key).collect()
    }
}
