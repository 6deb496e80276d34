//! The colour of each tile on the map, and what the colours mean.

use crate::core::cost::StepCost;
use crate::core::ipu::{Cycles, Tile};
use crate::core::words::plural;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::chip::grid::TileGrid;
use crate::present::draw::chip::measure::{Measure, Quantity};
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Subject};

pub struct Painting {
    /// Nothing for a tile that takes no part.
    pub fills: Vec<Option<Colour>>,
    /// Runs of neighbours with the same number are drawn as one strip. It may be empty.
    pub joined: Vec<Option<usize>>,
    /// The dots on receivers. It may be empty.
    pub dots: Vec<Option<Colour>>,
    /// What a tile without a colour is doing.
    pub blank: &'static str,
    pub keys: Vec<Key>,
    pub remarks: Vec<String>,
    pub has_tile_colours: bool,
}

impl Painting {
    pub fn plain(fills: Vec<Option<Colour>>, blank: &'static str, remarks: Vec<String>) -> Self {
        Self {
            fills,
            joined: Vec::new(),
            dots: Vec::new(),
            blank,
            keys: Vec::new(),
            remarks,
            has_tile_colours: false,
        }
    }

    /// Where nothing tells tiles apart, those that take part keep their own colours.
    pub fn of_own_colours(
        theme: Theme,
        tiles: usize,
        takes_part: impl Fn(Tile) -> bool,
        blank: &'static str,
        remarks: Vec<String>,
    ) -> Self {
        let fill = |tile| takes_part(tile).then(|| theme.tile_colour(tile, tiles));
        let fills = (0..tiles).map(Tile::new).map(fill).collect();
        Self { has_tile_colours: true, ..Self::plain(fills, blank, remarks) }
    }

    pub fn of_compute(builder: &SceneBuilder, grid: &TileGrid, measure: &Measure) -> Self {
        let (true, Some(any)) = (measure.is_even(), measure.leader()) else {
            return Self::of_measure(builder, grid, measure);
        };
        let figure = &measure.forms(any)[0];
        let working = (0..grid.tiles).filter(|&tile| measure.takes_part(Tile::new(tile))).count();
        let remarks = vec![
            format!(
                "in their own colours, as the work is even: {figure} on {}",
                plural(working, "tile")
            ),
            format!("even work: {figure} each"),
        ];
        Self::of_own_colours(
            builder.theme,
            grid.tiles,
            |tile| measure.takes_part(tile),
            "waiting",
            remarks,
        )
    }

    pub fn of_silence(theme: Theme, grid: &TileGrid, cost: &StepCost) -> Self {
        let remarks = vec![
            "nothing is sent: each only rearranges what it holds".into(),
            "nothing is sent".into(),
        ];
        Self::of_own_colours(
            theme,
            grid.tiles,
            |tile| cost.busy(tile) > Cycles(0),
            "waiting",
            remarks,
        )
    }

    pub fn of_measure(builder: &SceneBuilder, grid: &TileGrid, measure: &Measure) -> Self {
        let fills = (0..grid.tiles).map(|tile| measure.colour(builder.theme, Tile::new(tile)));
        let is_of_step = matches!(measure.quantity, Quantity::StepCycles | Quantity::Swaps);
        let blank = if is_of_step { "waiting" } else { "none" };
        let remarks = vec![format!("by {}", measure.quantity.name())];
        Self { keys: measure.keys(builder.theme), ..Self::plain(fills.collect(), blank, remarks) }
    }

    pub fn of_input(theme: Theme, subject: &Subject) -> Self {
        let routine = &subject.study.routine;
        let input = routine.variable(routine.inputs[0].var);
        let holds = |tile| !input.shard(tile).is_empty();
        let remarks = vec![
            "in rows by number, each in the colour of its part of the input".into(),
            "in rows by number".into(),
        ];
        Self::of_own_colours(theme, routine.target.tiles, holds, "holds no input", remarks)
    }
}
